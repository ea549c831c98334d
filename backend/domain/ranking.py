"""Orders the offers that meet the request."""

from collections.abc import Callable, Sequence
from decimal import Decimal
from math import inf
from typing import Any

from backend.domain.categories.base import FallbackOrder, Merit, Rules, trusted_rating
from backend.domain.offer import UNCONFIRMED, Offer, ScorePart
from backend.domain.request import BaseRequest, Goal

BADGES = {
    Goal.CHEAPEST: "Cheapest",
    Goal.FASTEST: "Fastest",
    Goal.BEST_RATED: "Best rated",
    Goal.BEST_VALUE: "Best value",
}
CATCH = ScorePart(name="catch", points=-15, out_of=0)  # so that a dorm bed is not the best-value hotel
UNKNOWN_MERIT = 0.4  # a little below the middle: silence should neither win nor ruin an offer


def rank(offers: Sequence[Offer], goal: Goal, rules: Rules[Any]) -> list[Offer]:
    """Best first, each with its score and the badges that it has won."""
    scored = _scored(offers, rules)
    goals = measurable(scored, rules)
    leaders = {aim: min(scored, key=order(aim, rules)) for aim in goals} if len(scored) > 1 else {}
    # An offer may lead only because the others are unconfirmed, with no rating or time of its own.
    winners = {aim: leader.key for aim, leader in leaders.items() if aim in measurable([leader], rules)}
    return [
        offer.but(badges=tuple(BADGES[aim] for aim, key in winners.items() if key == offer.key))
        for offer in sorted(scored, key=order(goal_in_force(goal, scored, rules), rules))
    ]


def fallback_for(request: BaseRequest, offers: Sequence[Offer], rules: Rules[Any]) -> FallbackOrder | None:
    """The fallback order, where the ranking depends on price and some offers have none."""
    unpriced = [offer for offer in offers if offer.total is None]
    by_price = goal_in_force(request.goal, offers, rules) in (Goal.CHEAPEST, Goal.BEST_VALUE)
    return rules.fallback_order(request, unpriced) if unpriced and by_price else None


def with_unpriced_in_order(request: BaseRequest, ranked: list[Offer], rules: Rules[Any]) -> list[Offer]:
    if (fallback := fallback_for(request, ranked, rules)) is None:
        return ranked
    unpriced = [offer for offer in ranked if offer.total is None]
    unpriced.sort(key=lambda offer: (offer.has_caveat(UNCONFIRMED), fallback.key(offer)))
    return [offer for offer in ranked if offer.total] + unpriced


def measurable(offers: Sequence[Offer], rules: Rules[Any]) -> list[Goal]:
    can_tell = {
        Goal.CHEAPEST: any(offer.total for offer in offers),
        Goal.FASTEST: any(rules.minutes(offer) for offer in offers),
        Goal.BEST_RATED: any(offer.rating for offer in offers),
        Goal.BEST_VALUE: any(offer.total for offer in offers),
    }
    return [goal for goal, possible in can_tell.items() if possible]


def goal_in_force(goal: Goal, offers: Sequence[Offer], rules: Rules[Any]) -> Goal:
    """The goal asked for, or best value where no source gave what it needs."""
    return goal if goal in measurable(offers, rules) else Goal.BEST_VALUE


def order(goal: Goal, rules: Rules[Any]) -> Callable[[Offer], tuple[Any, ...]]:
    def sort_key(offer: Offer) -> tuple[Any, ...]:
        total = offer.total.amount if offer.total else Decimal("Infinity")
        minutes, rating = rules.minutes(offer) or inf, trusted_rating(offer) or 0
        first = {
            Goal.CHEAPEST: total,
            Goal.FASTEST: minutes,
            Goal.BEST_RATED: -rating,
            Goal.BEST_VALUE: -offer.points,
        }[goal]
        doubt = (
            goal in (Goal.CHEAPEST, Goal.BEST_VALUE) and offer.total is None,
            offer.has_caveat(UNCONFIRMED),
        )
        # The last two make the order independent of which platform answered first.
        return (
            doubt,
            first,
            total,
            len(offer.unknown),
            len(offer.catches),
            minutes,
            -rating,
            offer.title,
            offer.key,
        )

    return sort_key


def _scored(offers: Sequence[Offer], rules: Rules[Any]) -> list[Offer]:
    price = Merit("price", 100 - sum(merit.out_of for merit in rules.merits), _total, lower_is_better=True)
    parts = [part for merit in (price, *rules.merits) if (part := _parts(merit, offers))]
    return [
        offer.but(score=(*(part[index] for part in parts), *([CATCH] if offer.catches else [])))
        for index, offer in enumerate(offers)
    ]


def _parts(merit: Merit, offers: Sequence[Offer]) -> list[ScorePart]:
    values = [merit.measure(offer) for offer in offers]
    if all(value is None for value in values):
        return []
    if merit.lower_is_better:
        best = min((value for value in values if value), default=0)
        values = [best / value if value else None for value in values]
    shares = (UNKNOWN_MERIT if value is None else min(value, 1) for value in values)
    return [
        ScorePart(name=merit.name, points=round(share * merit.out_of), out_of=merit.out_of)
        for share in shares
    ]


def _total(offer: Offer) -> float | None:
    return float(offer.total.amount) if offer.total else None  # a ratio for the score, never a sum of money
