"""A search that is ready to start. It is all plain values, so another process can run it."""

from collections.abc import Mapping

from pydantic import Field

from backend.agents.state import SearchState
from backend.ask import HandedPage
from backend.market.request import Buyer
from backend.market.value import Value
from backend.ops.faults import Faults
from backend.settings import Settings


class SearchJob(Value):
    owner: str
    state: SearchState
    """Where the graph begins. Any reports in it are already in hand."""
    buyer: Buyer
    handed: Mapping[str, HandedPage] = Field(default_factory=dict)
    """The pages that the user gave, by the id of the platform that each is read as."""
    fault: Faults | None = None

    def adjust(self, settings: Settings) -> Settings:
        buyer = self.buyer
        return settings.but(
            vouch_country=buyer.country, vouch_currency=buyer.currency, vouch_timezone=buyer.timezone
        )
