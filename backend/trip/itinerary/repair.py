"""Repairs a flawed itinerary, or finds the smallest change to the request that would make it possible."""

import datetime as dt
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from decimal import ROUND_CEILING, Decimal
from itertools import combinations
from math import ceil

from backend.domain.money import Money
from backend.domain.request import Budget, TripRequest
from backend.trip.itinerary.budget import total_of
from backend.trip.itinerary.mealtimes import with_every_meal
from backend.trip.itinerary.plan import Item, Line, Trip
from backend.trip.itinerary.verify import Flaw
from backend.trip.itinerary.versions import ON_ROOMS, ON_SIGHTS, Saving, Version
from backend.trip.itinerary.wishes import Wishes

SHORTEST_WORTHWHILE_DAYS = 2
FIXED = ("travel", "stay")
Rebuild = Callable[[tuple[Saving, ...], Mapping[str, str]], Trip]
"""Makes the trip with those savings. One on rooms spares only those towns' hotels."""


def struck_out(trip: Trip, flaws: Sequence[Flaw]) -> Trip:
    """Removes the items that the flaws blame, and sums the costs again. A journey or a stay is never removed."""
    blamed = [
        flaw
        for flaw in flaws
        if flaw.culprit and not (isinstance(flaw.culprit, Item) and flaw.culprit.kind in FIXED)
    ]
    gone = [flaw.culprit for flaw in blamed]
    days = tuple(
        day.but(items=tuple(item for item in day.items if not any(item is other for other in gone)))
        for day in trip.days
    )
    lines = tuple(line for line in trip.budget.lines if line not in gone)
    lost = [line for line in gone if isinstance(line, Line)]
    costs = trip.budget.but(
        lines=lines,
        total=total_of(lines),
        unknown=(*trip.budget.unknown, *(line.label for line in lost)),
        lacks_essentials=trip.budget.lacks_essentials
        or any(line.category in ("travel", "stays") for line in lost),
    )
    # The culprit goes unnamed, since it may be an invention.
    said = (f"Removed an entry that failed the check on {flaw.check}." for flaw in blamed)
    return trip.but(
        days=with_every_meal(days, trip.route),
        budget=costs,
        repairs=tuple(dict.fromkeys((*trip.repairs, *said))),
    )


def economised(
    trip: Trip,
    savings: tuple[Saving, ...],
    build: Callable[[tuple[Saving, ...]], Trip],
    hostels_ok: bool = False,
) -> tuple[Trip, tuple[Saving, ...]] | None:
    """Applies one more saving: the gentlest that helps."""
    if (limit := trip.budget.limit) is None or trip.budget.total <= limit:
        return None
    if ON_ROOMS.intersection(savings) and (cheaper := build(savings)).budget.total < trip.budget.total:
        return cheaper, savings  # the hotels that an earlier cut could spare
    for saving in (each for each in Saving if each not in savings and (hostels_ok or each != Saving.ROOMS)):
        cheaper = build((*savings, saving))
        loses_a_price = cheaper.budget.lacks_essentials and not trip.budget.lacks_essentials
        # Sights are what the trip is for, so they go only if that is enough.
        is_in_vain = saving in ON_SIGHTS and cheaper.budget.total > limit
        if cheaper.budget.total < trip.budget.total and not (loses_a_price or is_in_vain):
            return cheaper, (*savings, saving)
    return None


def only_as_needed(
    trip: Trip, savings: tuple[Saving, ...], kept: Version, build: Rebuild
) -> tuple[Trip, tuple[Saving, ...]]:
    """For a trip that its last saving has brought within the budget: takes back all that it can do without.

    That is any new saving before the last, and then each change of hotel.
    """

    def fits(other: Trip) -> bool:
        costs = other.budget
        is_priced = costs.lacks_essentials <= trip.budget.lacks_essentials
        return costs.limit is not None and costs.total <= costs.limit and is_priced

    spare = [each for each in savings[:-1] if each not in kept.savings]
    undone = (each for count in range(len(spare)) for each in combinations(spare, count + 1))
    fewer = (tuple(each for each in savings if each not in without) for without in undone)
    options = [(trip, savings), *((other, each) for each in fewer if fits(other := build(each, {})))]
    trip, savings = max(options, key=lambda option: option[0].budget.total)
    hotels: dict[str, str] = {}
    for stop in trip.route if ON_ROOMS.intersection(savings) else ():
        old = kept.stays.get(stop.name)
        if (
            old
            and stop.stay
            and stop.stay.title != old
            and fits(other := build(savings, hotels | {stop.name: old}))
        ):
            trip, hotels = other, hotels | {stop.name: old}
    return trip, savings


def savings_made(savings: Sequence[Saving], earlier: Sequence[Saving] = ()) -> list[Saving]:
    """Without those that another goes beyond, or that the last plan made or went beyond."""
    beyond = {Saving.FEWER_TICKETS: Saving.NO_TICKETS, Saving.PRIVATE_ROOMS: Saving.ROOMS}
    new = (each for each in Saving if each in savings and each not in earlier)
    return [each for each in new if beyond.get(each) not in (*savings, *earlier)]


def savings_said(savings: Sequence[Saving]) -> tuple[str, ...]:
    made = savings_made(savings)
    return (f"Saved for the budget's sake: {'; '.join(made)}.",) if made else ()


@dataclass(frozen=True)
class Rescue:
    text: str
    offer: str
    """The first of the changes that `text` names, which `request` has."""
    request: TripRequest


def with_hostels(
    other: Rescue | None,
    savings: Sequence[Saving],
    build: Callable[[tuple[Saving, ...]], Trip],
    request: TripRequest,
) -> Rescue | None:
    """Offers hostels, if they would meet the budget with no sight given up. Otherwise the other rescue stands."""
    costs = build((*(each for each in savings if each not in ON_SIGHTS), Saving.ROOMS)).budget
    if costs.limit is None or costs.total > costs.limit or costs.lacks_essentials:
        return other
    total = Money(amount=round(costs.total, 0), currency=costs.currency).written(request.country)
    said = f"{other.text} Or stay in hostels" if other else "To keep the paid sights, stay in hostels"
    return Rescue(f"{said}, for about {total} in all.", "Stay in hostels", request.but(hostels_ok=True))


def rescue(trip: Trip, wishes: Wishes, flaws: Sequence[Flaw]) -> Rescue | None:
    failed, costs, request = {flaw.check for flaw in flaws}, trip.budget, wishes.request

    def lasting(days: int, more: str = "") -> Rescue:
        longer = request.but(days=days, end_date=wishes.span[0] + dt.timedelta(days - 1))
        return Rescue(f"Make it {days} days{more}.", f"Make it {days} days", longer)

    def rounded_up(amount: Decimal) -> Money:
        step = Decimal(1).scaleb(max(amount.adjusted() - 2, 0))
        return Money(amount=amount.quantize(step, ROUND_CEILING) + 0, currency=costs.currency)

    if "time there" in failed:
        short = min(stop.leaves - stop.arrives for stop in trip.route)
        return lasting(wishes.days + max(1, ceil(-short / dt.timedelta(1))))
    if costs.limit is None or costs.total <= costs.limit:
        made = {day.day_trip for day in trip.days}
        lacking = sum(each.place.name not in made and not each.days for each in request.day_trips)
        return lasting(wishes.days + lacking) if lacking else None
    over, nights, enough = (
        costs.total - costs.limit,
        sum(stop.nights for stop in trip.route),
        rounded_up(costs.total),
    )
    offer = f"Raise the budget to {enough.written(request.country)}"
    more = Rescue(
        f"{offer}.", offer, request.but(budget=Budget(amount=enough.amount, currency=enough.currency))
    )
    fares = total_of([line for line in costs.lines if line.category == "travel"])
    if fares >= costs.limit:
        exactly = Money(amount=fares, currency=costs.currency).written(request.country)
        return replace(more, text=f"{offer}, or go somewhere nearer: the fares alone are {exactly}.")
    stays = total_of([line for line in costs.lines if line.category == "stays"])
    a_day = stays / max(nights, 1) + (costs.total - fares - stays) / (nights + 1)
    cut, is_daily = ceil(over / a_day), request.budget and request.budget.per != "total"
    if is_daily or nights - cut < max(len(trip.route), SHORTEST_WORTHWHILE_DAYS - 1):
        return replace(more, text=f"{offer}. A shorter trip would not be enough.")
    saved = rounded_up(a_day * cut).written(request.country)
    fewer = lasting(wishes.days - cut, f", which should save about {saved} if fares hold")
    first, second = (more, fewer) if over / costs.limit <= Decimal(cut) / wishes.days else (fewer, more)
    return replace(first, text=f"{first.text} Or {second.text[0].lower()}{second.text[1:]}")
