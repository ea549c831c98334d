"""Answers "is this a good price?" and "should I book now?" from prices that were seen. It forecasts nothing."""

from collections.abc import Sequence
from datetime import date
from decimal import Decimal
from statistics import median
from typing import Literal, NamedTuple

from backend.domain import words
from backend.domain.compare import Ranking
from backend.domain.exclusion import Reason
from backend.domain.insights import past_lows
from backend.domain.listing import Report
from backend.domain.money import Money
from backend.domain.request import BaseRequest, Budget
from backend.domain.result import Advice
from backend.domain.slots import is_own
from backend.domain.totals import ceiling
from backend.domain.trend import DayLow, against_earlier, usual_of

FEWEST_OFFERS = 3
# Shares of the price that it is held against.
AS_GOOD, BELOW_USUAL, ABOVE_USUAL = Decimal("1.02"), Decimal("0.95"), Decimal("1.10")
WATCH = "Watch it, and Vouch will record its price and tell you when it falls."
NO_FORECAST = "Nobody can know where it goes next."
_SAID = {"good": "a good price", "typical": "a typical price", "high": "high"}
Verdict = Literal["good", "typical", "high"]


class History(NamedTuple):
    """Our own record of the pick's price."""

    lows: Sequence[DayLow]
    today: date


def advice_for(
    request: BaseRequest, ranking: Ranking, reports: Sequence[Report], history: History
) -> Advice | None:
    if request.seen_price:
        return _on_their_price(request, request.seen_price, ranking, reports, history)
    if not request.wants_advice:
        return None
    if ranking.pick is None or (total := ranking.pick.total) is None:
        return Advice(
            verdict="unknown", why=f"With no price today, Vouch cannot say whether to wait. {WATCH}"
        )
    if past := _against_the_past(total, request, reports, history):
        verdict, evidence = past
        more = "" if verdict == "good" else f" {WATCH}"
        return Advice(
            verdict=verdict,
            why=f"Today's {total.written(request.country)} is {_SAID[verdict]}: {evidence}. {NO_FORECAST}{more}",
        )
    return Advice(verdict="unknown", why=f"Vouch has too few earlier prices to say whether to wait. {WATCH}")


def _on_their_price(
    request: BaseRequest, theirs: Budget, ranking: Ranking, reports: Sequence[Report], history: History
) -> Advice:
    stated = Money(amount=theirs.amount, currency=theirs.currency)
    seen = ceiling(request.on(ranking.pick.dates if ranking.pick else None).but(budget=theirs)) or stated
    said = stated.written(request.country)
    if seen != stated:
        said = f"{said}{words.basis(theirs)}, or {seen.written(request.country)} in all,"
    too_dear = (offer for offer in ranking.excluded if offer.reason is Reason.OVER_BUDGET)
    totals = sorted(
        offer.total.amount
        for offer in (*ranking.offers, *too_dear)
        if offer.total and offer.total.currency == seen.currency and not offer.is_in_doubt
    )
    past = _against_the_past(seen, request, reports, history)
    if len(totals) < FEWEST_OFFERS and not past:
        found = f"only {words.count(len(totals), 'offer')}" if totals else f"no offer in {seen.currency}"
        return Advice(
            verdict="unknown",
            why=f"Vouch cannot say whether {said} is a good price: it found {found} to hold it against. {WATCH}",
        )
    evidence, verdict = [], past[0] if past else "typical"
    if totals:
        low, middle = (
            seen.but(amount=amount).written(request.country) for amount in (totals[0], median(totals))
        )
        spread = f"today's {len(totals)} offers start at {low}, and the middle one is {middle}"
        evidence.append(spread if len(totals) > 1 else f"today's one offer is {low}")
    if len(totals) >= FEWEST_OFFERS:
        is_high = seen.amount > max(totals[0] * ABOVE_USUAL, median(totals))
        verdict = "good" if seen.amount <= totals[0] * AS_GOOD else "high" if is_high else "typical"
    if totals and verdict == "good" and seen.amount > totals[0] * AS_GOOD:
        verdict = "typical"
    evidence += [past[1]] if past else []
    doubt = (
        " That is so far below them that the seller needs checking."
        if totals and seen.amount * 2 < totals[0]
        else ""
    )
    return Advice(verdict=verdict, why=f"{said} is {_SAID[verdict]}: {'; '.join(evidence)}.{doubt}")


def _against_the_past(
    price: Money, request: BaseRequest, reports: Sequence[Report], history: History
) -> tuple[Verdict, str] | None:
    """By our own record if it is long enough, and otherwise by a source's."""
    own = [report for report in reports if is_own(report)]
    records = [("by Vouch's record", history.lows if price.currency == request.currency else ())]
    records += [(f"by {report.status.name}'s record", past_lows(report, price.currency)) for report in own]
    for whose, lows in records:
        if usual := usual_of(lows, history.today):
            evidence = f"{whose} it is {against_earlier(price, lows, history.today, request.country)}"
            return _placed(price.amount, usual * BELOW_USUAL, usual * ABOVE_USUAL), evidence
    for report in own:
        if (span := report.usual) and span.low.currency == price.currency:
            low, high = (end.written(request.country) for end in (span.low, span.high))
            evidence = f"{report.status.name} says that it usually costs {low} to {high}"
            return _placed(price.amount, span.low.amount, span.high.amount), evidence
    return None


def _placed(amount: Decimal, low: Decimal, high: Decimal) -> Verdict:
    return "good" if amount < low else "high" if amount > high else "typical"
