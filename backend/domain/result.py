"""The answer to a search, as every interface shows it."""

from collections.abc import Sequence
from typing import Literal, Self

from backend.domain import words
from backend.domain.answer import Answer, Status
from backend.domain.listing import PlatformStatus
from backend.domain.money import Money
from backend.domain.offer import Choice, Group, Insight, Offer
from backend.domain.request import Dates, Request, UnknownRequest
from backend.domain.value import Value

DEMO_LABEL = "Demo market, invented prices."
CANCELLED_SEARCH = "Cancelled before every platform had answered."
INTERRUPTED = "Vouch stopped before this search ended. Search again."
IN_SUMMARY = frozenset(
    {
        "stock",
        "covers",
        "basis",
        "trend",
        "catch",
        "alternative",
        "unranked",
        "break_even",
        "margin",
        "trade_off",
        "calendar",
        "parts",
    }
)


class CalendarDay(Dates):
    """The outcome for one combination of flexible dates."""

    status: Literal["priced", "nothing_found", "could_not_ask", "not_tried"]
    total: Money | None = None
    offer: str | None = None
    """The id of the offer with that lowest total."""
    platforms: tuple[str, ...] = ()
    """Those that answered for these dates."""
    detail: str = ""


class PartResult(Value):
    """One of the searches that a search is made of."""

    label: str
    request: Request
    status: Status
    best: Offer | None = None
    detail: str = ""
    """Why it has no offer, if it has none."""
    url: str | None = None
    """The same search on a platform's own site."""


class Advice(Value):
    verdict: Literal["good", "typical", "high", "unknown"]
    why: str


class Result(Answer):
    kind = "search"
    demo_label = DEMO_LABEL

    query: str = ""
    """A sentence that asks for this search by itself. After a follow-up, it is written from the request."""
    follow_up: str | None = None
    """What the user said to get here from the search before."""
    changes: tuple[str, ...] = ()
    answer: str | None = None
    """To a follow-up that asked why."""
    timezone: str | None = None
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
    choices: tuple[Choice, ...] = ()
    offers: tuple[Offer, ...] = ()
    excluded: tuple[Offer, ...] = ()
    groups: tuple[Group, ...] = ()
    platforms: tuple[PlatformStatus, ...] = ()
    calendar: tuple[CalendarDay, ...] = ()
    parts: tuple[PartResult, ...] = ()
    advice: Advice | None = None

    @property
    def pick(self) -> Offer | None:
        return self.offer(self.best) if self.best else None

    def offer(self, offer_id: str) -> Offer | None:
        return next((offer for offer in self.offers + self.excluded if offer.id == offer_id), None)

    def explained(self, why: Sequence[str] = ()) -> Self:
        """With its summary written out, ending in a model's checked sentences if there are any."""
        silent = [status.name for status in self.platforms if status.outcome.failed]
        resting = [status.name for status in self.platforms if status.rests_until]
        sentences = (
            self.answer,
            DEMO_LABEL if self.demo else "",
            f"Changed: {'; '.join(self.changes)}." if self.changes else "",
            self.advice.why if self.advice else "",
            self.headline,
            *(insight.text for insight in self.insights if insight.kind in IN_SUMMARY),
            f"{words.listed(silent)} did not answer." if silent and self.status is not Status.FAILED else "",
            f"Not asked, after repeated failures: {words.listed(resting)}." if resting else "",
            *why,
        )
        return self.but(why=tuple(why), summary=" ".join(filter(None, sentences)))

    def cancelled(self) -> Self:
        so_far = f" So far: {self.headline}" if self.best else ""
        return self.but(status=Status.CANCELLED, headline=CANCELLED_SEARCH + so_far).explained()

    def interrupted(self) -> Self:
        return self.but(status=Status.FAILED, headline=INTERRUPTED, summary=INTERRUPTED)

    def warned(self, warning: str) -> Self:
        return self.but(headline=f"{self.headline} {warning}", summary=f"{self.summary} {warning}")
