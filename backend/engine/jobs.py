"""A search or a turn of a trip that is ready to start. Each is all plain values, so another process can run it."""

from dataclasses import dataclass, replace
from typing import Any, Self

from backend.agents.state import SearchState
from backend.core.faults import Faults
from backend.core.settings import Settings
from backend.domain.request import Request
from backend.trip.job import TripJob


@dataclass(frozen=True, kw_only=True)
class SearchJob:
    owner: str
    state: SearchState
    """Where the graph begins. Any reports in it are already in hand."""
    fault: Faults | None = None
    first_reading: Request | None = None
    """A first parse of a demo search that has no request yet. The demo market needs one to price around the budget."""

    def but(self, **changes: Any) -> Self:
        return replace(self, **changes)

    def adjust(self, settings: Settings) -> Settings:
        buyer = self.state.buyer
        return settings.but(
            vouch_country=buyer.country, vouch_currency=buyer.currency, vouch_timezone=buyer.timezone
        )


Job = SearchJob | TripJob
