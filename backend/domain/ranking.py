"""Orders the offers that meet the request."""

from collections.abc import Callable, Iterator, Sequence
from decimal import Decimal
from math import inf, log
from typing import Any

from backend.domain.categories.base import FallbackOrder, Rules
from backend.domain.offer import UNCONFIRMED, Offer, ScorePart
from backend.domain.request import BaseRequest, Goal
from backend.domain.worth import trusted_rating

BADGES = {
    Goal.CHEAPEST: "Cheapest",
    Goal.FASTEST: "Fastest",
    Goal.BEST_RATED: "Best rated",
    Goal.BEST_VALUE: "Best value",
}
LOWEST_PRICE_POINTS = 100


def rank(request: BaseRequest, offers: Sequence[Offer], rules: Rules[Any]) -> list[Offer]:
    """Best first, each with its score and the badges that it has won."""
    scored = _scored(request, offers, rules)
    goals = measurable(scored, rules)
    leaders = {aim: min(scored, key=order(aim, rules)) for aim in goals} if len(scored) > 1 else {}
    # An offer may lead only because the others are unconfirmed, with no rating or time of its own.
    winners = {aim: leader.key for aim, leader in leaders.items() if aim in measurable([leader], rules)}
    return [
        offer.but(badges=tuple(BADGES[aim] for aim, key in winners.items() if key == offer.key))
        for offer in sorted(scored, key=order(goal_in_force(request.goal, scored, rules), rules))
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
            Goal.CHEAPEST: offer.likely_cost,
            Goal.FASTEST: minutes,
            Goal.BEST_RATED: -rating,
            Goal.BEST_VALUE: -offer.points,
        }[goal]
        doubt = (
            goal in (Goal.CHEAPEST, Goal.BEST_VALUE) and offer.total is None,
            offer.has_caveat(UNCONFIRMED),
            offer.is_held_back,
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


def _scored(request: BaseRequest, offers: Sequence[Offer], rules: Rules[Any]) -> list[Offer]:
    """An offer's points depend on the others only by one shift that all share, so no third offer reorders two."""
    weight, enough = rules.price_weight(request), rules.cheap_enough(request)

    def points(amount: Decimal) -> int:
        return round(-weight * log(max(amount, enough)))

    shift = LOWEST_PRICE_POINTS - max(
        (points(offer.total.amount) for offer in offers if offer.total), default=0
    )

    def scored(offer: Offer) -> Offer:
        asked = request.on(offer.dates)
        costs = list(rules.costs(asked, offer)) if offer.total else []
        parts = []
        if offer.total:
            spent = offer.total.amount
            parts.append(ScorePart(name="price", points=points(spent) + shift, out_of=LOWEST_PRICE_POINTS))
            for cost in costs:
                lost, spent = points(spent + cost.amount.amount) - points(spent), spent + cost.amount.amount
                detail = f"{cost.amount.written(request.country)}: {cost.detail}"
                parts.append(
                    ScorePart(
                        name=cost.name,
                        points=lost,
                        detail=detail,
                        burden=cost.hours or float(cost.amount.amount),
                    )
                )
        parts += (
            ScorePart(name=m.name, points=round(m.points), detail=m.detail)
            for m in rules.merits(asked, offer)
        )
        fee = next((cost.amount for cost in costs if cost.is_fee), None)
        return offer.but(score=(*parts, *_catches(offer, rules)), estimated_fees=fee)

    return [*map(scored, offers)]


def _catches(offer: Offer, rules: Rules[Any]) -> Iterator[ScorePart]:
    for kind in dict.fromkeys(caveat.kind for caveat in offer.catches):
        if points := rules.caveat_points.get(kind, rules.usual_caveat_points):
            yield ScorePart(name=kind.replace("_", " "), points=points)
