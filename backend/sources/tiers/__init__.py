"""The tiers that a platform's cascade walks, after the cache."""

from collections.abc import Mapping

from backend.market.listing import Tier
from backend.sources.tiers.api import Api
from backend.sources.tiers.base import Way
from backend.sources.tiers.leads import Leads

WAYS: Mapping[Tier, Way] = {Tier.API: Api(), Tier.TAVILY: Leads()}
