"""The answer to a search, as every face shows it."""

from enum import StrEnum

from backend.market.listing import Standing
from backend.market.offer import Group, Insight, Offer
from backend.market.request import Request, UnknownRequest
from backend.market.value import Value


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


class Result(Value):
    run_id: str
    session_id: str | None = None
    query: str = ""
    status: Status = Status.RUNNING
    demo: bool = False
    injected: bool = False
    """Faults were injected into this run on purpose."""
    trace_id: str | None = None
    request: Request = UnknownRequest()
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
    platforms: tuple[Standing, ...] = ()
    usage: Usage = Usage()

    @property
    def pick(self) -> Offer | None:
        return self.offer(self.best) if self.best else None

    def offer(self, offer_id: str) -> Offer | None:
        return next((offer for offer in self.offers + self.excluded if offer.id == offer_id), None)
