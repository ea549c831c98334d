"""The critic: what could still be wrong with an answer."""

from collections.abc import Iterator, Sequence
from datetime import datetime
from typing import Literal

from backend.domain import words
from backend.domain.compare import Ranking, compare
from backend.domain.exclusion import Reason
from backend.domain.listing import Listing, Outcome, PlatformStatus, Report
from backend.domain.offer import DOUBTFUL_PRICE, LOW_PRICE, UNSURE, Offer
from backend.domain.request import BaseRequest
from backend.domain.result import Result
from backend.domain.several import is_combined
from backend.domain.totals import aggregate
from backend.domain.value import Value

ENOUGH_PLATFORMS = 2
# Left out, but the right thing: the platform understood the search.
ON_TARGET = (
    Reason.OVER_BUDGET,
    Reason.SOLD_OUT,
    Reason.WAITLIST,
    Reason.CANCELLED,
    Reason.CLOSED,
    Reason.NO_RATE,
    Reason.CONDITION,
    Reason.CONSTRAINT,
)


class Doubt(Value):
    kind: Literal["ungrounded", "unsure", "low_price", "price", "unconfirmed", "empty", "thin"]
    text: str
    platform: str | None = None
    offer: str | None = None
    """Its key."""


def ranking_of(request: BaseRequest, listings: Sequence[Listing], now: datetime) -> Ranking:
    """One platform's listings, held against the request by themselves."""
    report = Report(status=PlatformStatus(id="", name="", outcome=Outcome.OK), listings=tuple(listings))
    return compare(request, aggregate(request, [report]), now)


def has_match(request: BaseRequest, listings: Sequence[Listing], now: datetime) -> bool:
    """Whether any of one platform's listings is the thing asked for."""
    ranking = ranking_of(request, listings, now)
    return bool(ranking.offers) or any(offer.reason in ON_TARGET for offer in ranking.excluded)


def doubts(result: Result) -> Iterator[Doubt]:
    """The doubts about an answer, the most serious first."""
    if is_combined(result.request):  # each part has had its own critic
        return
    for platform in dict.fromkeys(
        offer.platform for offer in result.excluded if offer.reason is Reason.UNGROUNDED
    ):
        text = f"A figure from {platform} is not in its source text, so the true best may be missing."
        yield Doubt(kind="ungrounded", text=text, platform=platform)
    for offer in filter(lambda offer: _could_win(offer, result.pick), (*result.offers, *result.excluded)):
        text = f"The price from {offer.seller} is in doubt, and it may be the best."
        yield Doubt(kind="price", text=text, platform=offer.platform, offer=offer.key)
    if (pick := result.pick) and not pick.includes:
        if pick.has_caveat(UNSURE):
            text = "The rules are not sure that the winner is the thing asked for."
            yield Doubt(kind="unsure", text=text, platform=pick.platform, offer=pick.key)
        if pick.can_open:
            text = "The winner has not been confirmed with its sellers."
            yield Doubt(kind="unconfirmed", text=text, platform=pick.platform, offer=pick.key)
        if pick.has_caveat(LOW_PRICE):
            yield Doubt(
                kind="low_price",
                text="The winner is far below the next.",
                platform=pick.platform,
                offer=pick.key,
            )
    on_target = (*result.offers, *(offer for offer in result.excluded if offer.reason in ON_TARGET))
    useful = {platform for offer in on_target for platform in (offer.platform, *offer.also_on)}
    if len(useful) < ENOUGH_PLATFORMS:
        for status in result.platforms:
            if status.id not in useful and status.outcome.answered:
                yield Doubt(kind="empty", text=f"{status.name} gave no quote for this.", platform=status.id)
        yield Doubt(
            kind="thin", text=f"Coverage is thin: quotes from {words.count(len(useful), 'platform')}."
        )


def _could_win(offer: Offer, pick: Offer | None) -> bool:
    """Whether its price is in doubt, and settling that could change the pick or its total."""
    least = offer.lower_total or offer.total
    if not (least and offer.has_caveat(DOUBTFUL_PRICE)) or offer.reason not in (None, Reason.OVER_BUDGET):
        return False
    return pick is None or pick.total is None or least.amount <= pick.total.amount
