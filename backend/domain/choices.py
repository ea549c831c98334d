"""The real choices beside the pick: the cheapest that is still acceptable, and a step up."""

from collections.abc import Iterator, Sequence
from typing import Any

from backend.domain import words
from backend.domain.categories import rules_for
from backend.domain.categories.base import Rules
from backend.domain.money import Money
from backend.domain.offer import Choice, Offer, ScorePart
from backend.domain.request import BaseRequest, Goal
from backend.domain.worth import GOOD_RATING, rating_in_words, trusted_rating

WORTH_SAYING_MINUTES = 30
WORTH_SAYING_RATING = 0.15
# An acceptable journey takes at most this many times as long as the pick, and a step up costs at most this many.
LONGEST_SHARE, DEAREST_SHARE = 1.3, 2
# A caveat that costs this many points makes an offer no fair alternative.
SERIOUS_POINTS = -25


def choices(request: BaseRequest, offers: Sequence[Offer]) -> tuple[Choice, ...]:
    """Empty unless there is something to choose between. `offers` are ranked."""
    if not offers or (pick := offers[0]).total is None or not rules_for(request).has_choices:
        return ()
    rules, price = rules_for(request), pick.total
    fair = [
        (offer, offer.total) for offer in offers[1:] if offer.total and _is_acceptable(offer, pick, rules)
    ]
    found = []
    lower = [(offer, total) for offer, total in fair if total.amount < price.amount]
    if cheaper := [pair for pair in lower if pair[0].likely_cost < pick.likely_cost]:
        offer, total = min(cheaper, key=lambda pair: pair[0].likely_cost)
        fact = saving_said(request, offer, pick, price - total)
        found.append(Choice(role="cheapest", offer=offer.id, fact=fact))
    for offer, total in sorted(fair, key=lambda pair: -pair[0].points):
        is_in_reach = price.amount < total.amount and (
            pick.catches or total.amount <= price.amount * DEAREST_SHARE
        )
        if is_in_reach and (gain := next(_gains(request, offer, pick), None)):
            found.append(
                Choice(
                    role="step_up",
                    offer=offer.id,
                    fact=f"{(total - price).written(request.country)} more {gain}",
                )
            )
            break
    return (
        (Choice(role="pick", offer=pick.id, fact=_strength(request, pick, offers)), *found) if found else ()
    )


def _is_acceptable(offer: Offer, pick: Offer, rules: Rules[Any]) -> bool:
    new_caveats = {caveat.kind for caveat in offer.catches} - {caveat.kind for caveat in pick.catches}
    is_sound = not offer.is_in_doubt or pick.is_in_doubt
    is_sound = is_sound and all(rules.caveat_points.get(kind, 0) > SERIOUS_POINTS for kind in new_caveats)
    is_liked = pick.rating is None or (trusted_rating(offer) or 0) >= min(
        GOOD_RATING, trusted_rating(pick) or 0
    )
    minutes = rules.minutes(pick)
    is_bearable = not minutes or (rules.minutes(offer) or 0) <= max(LONGEST_SHARE * minutes, minutes + 120)
    return is_sound and is_liked and is_bearable


def _minutes_saved(request: BaseRequest, offer: Offer, other: Offer) -> tuple[int, str]:
    """Only over the legs that are known for both, since a source may list the way out alone."""
    rules = rules_for(request)
    legs = list(zip(rules.leg_minutes(other), rules.leg_minutes(offer), strict=False))
    where = "" if not request.end_date else " there and back" if len(legs) > 1 else " on the way out"
    return sum(theirs - ours for theirs, ours in legs), where


def _is_better_rated(offer: Offer, other: Offer) -> bool:
    return (
        bool(offer.rating)
        and (trusted_rating(offer) or 0) - (trusted_rating(other) or 0) >= WORTH_SAYING_RATING
    )


def _gains(request: BaseRequest, offer: Offer, pick: Offer) -> Iterator[str]:
    saved, where = _minutes_saved(request, offer, pick)
    if saved >= WORTH_SAYING_MINUTES:
        yield f"saves {words.duration(saved)}{where}"
    if offer.group != pick.group and _is_better_rated(offer, pick):
        yield f"buys a rating of {rating_in_words(offer)}"
    if pick.estimated_fees and not offer.estimated_fees:
        yield "includes the bags"
    stars, had = (getattr(each.details, "stars", None) or 0 for each in (offer, pick))
    if stars > had and not _is_better_rated(pick, offer):
        yield f"buys {words.count(stars, 'star')}"


def saving_said(request: BaseRequest, offer: Offer, pick: Offer, saving: Money) -> str:
    loss = next(losses(request, offer, pick), "")
    return f"{saving.written(request.country)} less{f', but {loss}' if loss else ''}"


def losses(request: BaseRequest, offer: Offer, pick: Offer) -> Iterator[str]:
    """How an offer falls short of the pick, the plainest first."""
    for caveat in offer.catches:
        if not pick.has_caveat(caveat.kind):
            text = f"{caveat.text[0].lower()}{caveat.text[1:].rstrip('.')}"
            yield f"this is {text}" if text.startswith("not confirmed") else f"it has a catch: {text}"
    lost, where = _minutes_saved(request, pick, offer)
    if lost >= WORTH_SAYING_MINUTES:
        yield f"it takes {words.duration(lost)} longer{where}"
    if pick.rating and not offer.rating:
        yield "it has no rating"
    elif offer.rating and pick.rating and offer.rating < pick.rating - WORTH_SAYING_RATING:
        yield f"it is rated {offer.rating:.1f}, against {pick.rating:.1f}"
    elif offer.reviews and pick.reviews and offer.reviews * 3 < pick.reviews:
        yield f"it has {words.count(offer.reviews, 'review')}, against {pick.reviews:,}"
    theirs = {part.name: part for part in offer.score}
    for part in pick.score:
        if part.name not in theirs and part.points > 0 and not part.detail:
            yield f"only the pick has {part.name}"
    if lost > 0:
        yield f"it takes {words.duration(lost)} longer{where}"
    ours = {part.name: part for part in pick.score}
    for part in offer.score:
        if part.detail and _is_behind(part, ours.get(part.name)):
            yield f"it is behind on {part.name} ({part.detail})"


def _is_behind(part: ScorePart, picks: ScorePart | None) -> bool:
    if picks is None:
        return part.points < 0
    if part.burden is not None and picks.burden is not None:
        return part.burden > picks.burden
    return part.points < picks.points and part.detail != picks.detail


def _strength(request: BaseRequest, pick: Offer, offers: Sequence[Offer]) -> str:
    minutes = rules_for(request).leg_minutes(pick)
    if request.goal is Goal.CHEAPEST and all(
        offer.total is None or not pick.total or offer.total.amount >= pick.total.amount for offer in offers
    ):
        return "the lowest total"
    if minutes:
        return f"takes {words.duration(minutes[0])}"
    return f"a rating of {rating_in_words(pick)}" if pick.rating else "the best for its price"
