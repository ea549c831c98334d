"""A search or a turn of a trip that is ready to start. Each is all plain values, so another process can run it."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import Any, Self

from backend.agents.state import SearchState
from backend.core.faults import Faults
from backend.core.handed_page import HandedPage
from backend.core.settings import Settings
from backend.domain.request import Buyer, Request
from backend.trip.job import TripJob


@dataclass(frozen=True, kw_only=True)
class SearchJob:
    owner: str
    state: SearchState
    """Where the graph begins. Any reports in it are already in hand."""
    buyer: Buyer
    handed: Mapping[str, HandedPage] = field(default_factory=dict)
    """The pages that the user gave, by the id of the platform that each is read as."""
    fault: Faults | None = None
    first_reading: Request | None = None
    """Of a demo search that has no request yet. The demo market needs one to price around the budget."""

    def but(self, **changes: Any) -> Self:
        return replace(self, **changes)

    def adjust(self, settings: Settings) -> Settings:
        buyer = self.buyer
        return settings.but(
            vouch_country=buyer.country, vouch_currency=buyer.currency, vouch_timezone=buyer.timezone
        )


Job = SearchJob | TripJob
