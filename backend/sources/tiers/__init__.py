"""The tiers that a platform's cascade tries in order, after the cache."""

from collections.abc import Mapping

from backend.domain.listing import Tier
from backend.sources.tiers.api import Api
from backend.sources.tiers.base import TierRunner
from backend.sources.tiers.browser import Browser
from backend.sources.tiers.leads import Leads
from backend.sources.tiers.page import Pages

TIERS: Mapping[Tier, TierRunner] = {
    Tier.API: Api(),
    Tier.PAGE: Pages(),
    Tier.TAVILY: Leads(),
    Tier.BROWSER: Browser(),
}
