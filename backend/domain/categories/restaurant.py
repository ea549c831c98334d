"""Comparison rules for restaurants. No source quotes a meal, and a price band is never taken for a price."""

from collections import Counter
from collections.abc import Iterator, Sequence
from datetime import datetime, time, timedelta
from math import inf
from typing import ClassVar

from backend.domain import words
from backend.domain.categories import cuisines
from backend.domain.categories.base import (
    Alike,
    FallbackOrder,
    Finding,
    Identity,
    Rules,
    fields_of,
    rated_at_least,
    rating_column,
    uncheckable,
)
from backend.domain.categories.names import mentions, words_of
from backend.domain.categories.whereabouts import (
    CENTRE,
    CENTRE_KM,
    clock_in,
    held_near,
    is_in,
    km_to,
    located_near,
    on_outskirts,
    with_distances,
)
from backend.domain.details import Eatery, Stop
from backend.domain.exclusion import Exclusion, Reason
from backend.domain.offer import UNCONFIRMED, Offer, Position, unconfirmed
from backend.domain.place import km_between
from backend.domain.request import Goal, RestaurantRequest
from backend.domain.totals import ceiling
from backend.domain.worth import Merit, rating_merit

SAME_DOOR_KM = 0.1
LONGEST_HOURS = 500


def _eatery(offer: Offer) -> Eatery:
    return offer.details if isinstance(offer.details, Eatery) else Eatery()


class RestaurantRules(Rules[RestaurantRequest]):
    label = "Restaurant"
    cache_lifetime = timedelta(minutes=60)
    caveat_points: ClassVar = {UNCONFIRMED: -25}
    needs_price = False

    def inspect(self, request: RestaurantRequest, offer: Offer, now: datetime) -> Iterator[Finding]:
        eatery = _eatery(offer)
        if request.name and not mentions(offer.title, request.name):
            yield Exclusion(reason=Reason.WRONG_ITEM, detail=f"Not {request.name}.")
        yield from _where(request, eatery, offer.position)
        if request.cuisine:
            yield from _food(request.cuisine, offer.title, eatery.cuisine or "")
        yield from rated_at_least(request.min_rating, offer)
        yield from _open(request, eatery, now)
        limit, each = ceiling(request), eatery.spend_from
        diners = request.heads
        if limit and each and limit.currency == each.currency and each.amount * diners > limit.amount:
            detail = f"People spend {eatery.price_band} each, and you have {limit.written(request.country)} in all."
            yield Exclusion(reason=Reason.OVER_BUDGET, detail=detail)

    def merits(self, request: RestaurantRequest, offer: Offer) -> Iterator[Merit]:
        yield rating_merit(offer, per_star=40)
        km = _eatery(offer).km
        yield Merit("nearness", -10 * (0.5 if km is None else km / (CENTRE_KM + km)))

    def alike(self, offers: Sequence[Offer]) -> list[Alike]:
        groups: list[list[int]] = []
        for index, offer in enumerate(offers):
            group = next((group for group in groups if _same_door(offers[group[0]], offer)), None)
            if group is None:
                groups.append(group := [])
            group.append(index)
        return [Alike(tuple(group), "The same name, at the same address.") for group in groups]

    def identity(self, request: RestaurantRequest) -> Identity:
        return Identity(fields_of(request, without=("days", "budget")))

    def describe(self, request: RestaurantRequest) -> list[str]:
        place = request.destination.name if request.destination else None
        return [
            request.cuisine or "",
            ", ".join(filter(None, (request.name, request.area, place))),
            words.dates(request),
            f"open at {request.at:%H:%M}" if request.at else "",
            words.party(request) if request.travellers > 1 else "",
            f"rated {request.min_rating:g}/5 or more" if request.min_rating else "",
        ]

    def annotate(self, request: RestaurantRequest, offers: list[Offer]) -> list[Offer]:
        return with_distances(request, offers)

    def columns(self, offer: Offer) -> dict[str, str]:
        eatery = _eatery(offer)
        return {
            "Cuisine": eatery.cuisine or "",
            "Rating": rating_column(offer),
            "Price band": f"band {eatery.price_band}" if eatery.price_band else "",
            "Hours": eatery.hours or "",
            "Distance": "" if eatery.km is None else f"{eatery.km:.1f} km from the centre",
        }

    def impossible_gap(self, request: RestaurantRequest) -> None:
        """No limit, since real meal prices vary too widely between restaurants."""

    def fallback_order(self, request: RestaurantRequest, unpriced: Sequence[Offer]) -> FallbackOrder | None:
        # "$$" and "$10–20" cannot be set against each other, so only the commoner kind counts.
        scales = Counter(sorted(band[0] for offer in unpriced if (band := _band(offer))))
        if request.goal is not Goal.CHEAPEST or not scales:
            return None
        scale = scales.most_common(1)[0][0]

        def lowest(offer: Offer) -> tuple[float]:
            kind, level = _band(offer) or ("", inf)
            return (level if kind == scale else inf,)

        return FallbackOrder("price band", lowest)


def _band(offer: Offer) -> tuple[str, float] | None:
    """A price band's scale, and its position on that scale."""
    eatery = _eatery(offer)
    if eatery.spend_from:
        return eatery.spend_from.currency, float(eatery.spend_from.amount)
    signs = eatery.price_band or ""
    return ("signs", len(signs)) if len(set(signs)) == 1 else None


def _where(request: RestaurantRequest, eatery: Eatery, position: Position | None) -> Iterator[Finding]:
    yield from held_near(request, position)
    if (place := request.destination) is None or located_near(request):
        return
    spot = Stop(name=eatery.address or "", latitude=eatery.latitude, longitude=eatery.longitude)
    km = km_to(spot, place)
    if not is_in(spot, place):
        if km is None:
            yield uncheckable(f"Nothing shows that it is a restaurant in {place.name}.")
        else:
            yield Exclusion(reason=Reason.WRONG_PLACE, detail=f"{km:,.0f} km from {place.name}.")
    if request.area == CENTRE and km is not None:
        if km > CENTRE_KM:
            yield Exclusion(reason=Reason.WRONG_PLACE, detail=f"{km:.1f} km from the centre of {place.name}.")
    elif request.area and not mentions(eatery.address or "", request.area):
        yield unconfirmed(f"that it is in {request.area}")
    elif not request.area:
        yield from on_outskirts(spot.but(name="It"), place)


def _food(cuisine: str, title: str, label: str) -> Iterator[Finding]:
    if cuisines.serves(cuisine, label, title):
        return
    if cuisines.may_serve(cuisine, label):
        yield unconfirmed(f"{cuisine} on the menu")
    elif cuisines.rules_out(cuisine, label):
        yield Exclusion(reason=Reason.WRONG_ITEM, detail=f"Listed as {label}, not {cuisine}.")
    else:
        yield uncheckable(f"Nothing shows that it serves {cuisine} food.")


def _open(request: RestaurantRequest, eatery: Eatery, now: datetime) -> Iterator[Finding]:
    if eatery.closed_down:
        yield Exclusion(reason=Reason.CLOSED, detail="Listed as closed down, for now or for good.")
    if not (request.at or request.start_date):
        return
    local = clock_in(request.destination, now)
    day = request.start_date or local.date()
    if not request.start_date and request.at and request.at < local.time().replace(second=0, microsecond=0):
        day += timedelta(days=1)  # the next time that the clock shows it
    days = [day + timedelta(days=n) for n in range(min(max(request.nights, 0), 6) + 1)]
    span = timedelta(minutes=1) if request.at else timedelta(days=1)
    answers = {_is_open(eatery.hours, datetime.combine(d, request.at or time.min), span) for d in days}
    when = (f"at {request.at:%H:%M} " if request.at else "") + f"on {words.dates(request) or words.day(day)}"
    if answers == {False}:
        yield Exclusion(reason=Reason.CLOSED, detail=f"Closed {when}.")
    elif True not in answers:
        yield unconfirmed(f"that it is open {when}")


def _is_open(hours: str | None, start: datetime, span: timedelta) -> bool | None:
    """Whether it is open at some point of the span. None where its hours are missing or unreadable."""
    from opening_hours import OpeningHours, State, validate

    if not hours or len(hours) > LONGEST_HOURS or not validate(hours):
        return None
    stretches = OpeningHours(hours).intervals(start, start + span)
    # The small hours of a day off belong to the night before.
    states = {
        state
        for _, ends, state, _ in stretches
        if span < timedelta(days=1) or ends is None or ends > start + timedelta(hours=6)
    }
    return True if State.OPEN in states else None if State.UNKNOWN in states else False


def _same_door(a: Offer, b: Offer) -> bool:
    here, there = _eatery(a), _eatery(b)
    if here.latitude is None or here.longitude is None or there.latitude is None or there.longitude is None:
        return words_of(a.title) == words_of(b.title) and here.address == there.address
    km = km_between((here.latitude, here.longitude), (there.latitude, there.longitude))
    return km <= SAME_DOOR_KM and (mentions(a.title, b.title) or mentions(b.title, a.title))
