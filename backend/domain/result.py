"""The answer to a search, as every face shows it."""

from enum import StrEnum
from typing import Literal

from backend.domain.listing import PlatformStatus
from backend.domain.money import Money
from backend.domain.offer import Group, Insight, Offer
from backend.domain.request import Dates, Request, UnknownRequest
from backend.domain.value import Value


class Status(StrEnum):
    RUNNING = "running"
    COMPLETE = "complete"
    PARTIAL = "partial"
    EMPTY = "empty"
    FAILED = "failed"
    NEEDS_INPUT = "needs_input"
    CANCELLED = "cancelled"


class Usage(Value):
    model_calls: int = 0
    rounds: int = 0


class CalendarDay(Dates):
    """How one combination of flexible dates fared."""

    status: Literal["priced", "nothing_found", "could_not_ask", "not_tried"]
    total: Money | None = None
    offer: str | None = None
    """The id of the offer with that lowest total."""
    platforms: tuple[str, ...] = ()
    """Those that answered for these dates."""
    detail: str = ""


class Result(Value):
    run_id: str
    session_id: str | None = None
    query: str = ""
    """A sentence that asks for this search by itself. After a follow-up, it is written from the request."""
    follow_up: str | None = None
    """What the user said to get here from the search before."""
    changes: tuple[str, ...] = ()
    answer: str | None = None
    """To a follow-up that asked why."""
    timezone: str | None = None
    status: Status = Status.RUNNING
    demo: bool = False
    injected: bool = False
    """Faults were injected into this run on purpose."""
    trace_id: str | None = None
    request: Request = UnknownRequest()
    fetched_for: Request | None = None
    """Where the offers were already in hand, the request that their sources were sent."""
    question: str | None = None
    best: str | None = None
    summary: str = ""
    """The headline, what qualifies it, and the model's reasons, as one paragraph."""
    headline: str = ""
    why: tuple[str, ...] = ()
    """The model's sentences that passed the check."""
    insights: tuple[Insight, ...] = ()
    offers: tuple[Offer, ...] = ()
    excluded: tuple[Offer, ...] = ()
    groups: tuple[Group, ...] = ()
    platforms: tuple[PlatformStatus, ...] = ()
    calendar: tuple[CalendarDay, ...] = ()
    usage: Usage = Usage()

    @property
    def pick(self) -> Offer | None:
        return self.offer(self.best) if self.best else None

    def offer(self, offer_id: str) -> Offer | None:
        return next((offer for offer in self.offers + self.excluded if offer.id == offer_id), None)
