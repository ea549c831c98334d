"""Which towns to stay in, in what order and for how long."""

import datetime as dt
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from itertools import accumulate, pairwise, permutations
from math import ceil, log1p
from zoneinfo import ZoneInfo

from backend.domain.place import Place, is_wide, km_between, lies_in, point_of
from backend.domain.request import MOST_STOPS, TravelMode, Window
from backend.trip.itinerary.overland import overland
from backend.trip.itinerary.wishes import Wishes

DAY = dt.timedelta(1)
SAME_BASE_KM = 55
"""Nearer than this, a town is a day trip and not worth changing hotels for."""
NIGHTS_A_BASE = 3
WORTH_SAVING_MINUTES = 45
"""A flight must save this much over going by land."""
FURTHEST_OVERLAND_KM = 750
SMALL_HOURS = dt.timedelta(hours=5)
"""Someone who arrives before five needs a room for the night before."""


@dataclass(frozen=True)
class Base:
    place: Place
    first_day: dt.date
    last_day: dt.date
    reached_by: TravelMode | None = None
    left_for: Window | None = None
    """These two are what the user chose for the journey here."""

    @property
    def nights(self) -> int:
        return (self.last_day - self.first_day).days


@dataclass(frozen=True)
class Hop:
    origin: Place
    destination: Place
    date: dt.date
    back_on: dt.date | None = None
    """For a flight out and home on one ticket."""
    by: TravelMode | None = None
    departs: Window | None = None
    arrives: Window | None = None
    returns: Window | None = None
    lands_back: Window | None = None
    """These five are what the user asked for."""
    held: tuple[Window | None, Window | None] = (None, None)
    """When the last plan's flights out and home leave, for each that is to stay as it is."""
    usual: tuple[Window | None, Window | None] = (None, None)
    """About when they left, for a search whose cheapest few have nothing near those hours."""

    @property
    def km(self) -> float:
        return km_apart(self.origin, self.destination)

    @property
    def can_fly(self) -> bool:
        here, there = self.origin.codes, self.destination.codes
        return bool(here and there and set(here).isdisjoint(there))


@dataclass(frozen=True)
class Route:
    bases: tuple[Base, ...] = ()
    out: Hop | None = None
    home: Hop | None = None
    shares: Mapping[str, int] = field(default_factory=dict)
    """The nights that were asked for, if that was of every stop."""

    @property
    def places(self) -> list[Place]:
        return [base.place for base in self.bases]

    @property
    def transfers(self) -> list[Hop]:
        return [
            Hop(a.place, b.place, b.first_day, by=b.reached_by, departs=b.left_for)
            for a, b in pairwise(self.bases)
        ]

    @property
    def hops(self) -> list[Hop]:
        """Those that need a ticket of their own."""
        home = None if self.out and self.out.back_on else self.home
        return [hop for hop in (self.out, *self.transfers, home) if hop]


def zone_of(place: Place) -> dt.tzinfo:
    if place.timezone:
        return ZoneInfo(place.timezone)
    return dt.timezone(dt.timedelta(hours=round(point_of(place)[1] / 15)))


def km_apart(a: Place, b: Place) -> float:
    return km_between(point_of(a), point_of(b))


def stop_count(wishes: Wishes, nights: int) -> int:
    days = wishes.days - 2 * (wishes.request.pace == "slow" or wishes.has_children)
    fitting = 2 if days <= 7 else 3 if days <= 11 else MOST_STOPS
    return max(1, min(wishes.request.city_count or fitting, nights, MOST_STOPS))


def most_bases(area: Place, wishes: Wishes, nights: int) -> int:
    """A park or region that has only a few of the trip's nights is seen from one base."""
    request, places = wishes.request, wishes.request.stops or wishes.places
    others = sum(place != area and not lies_in(place, area) for place in places)
    if request.city_count or area.kind == "country" or not (others or area.name in request.nights_at):
        return MOST_STOPS
    return max(1, request.nights_at.get(area.name, nights // (others + 1)) // NIGHTS_A_BASE)


def choose_towns(towns: Sequence[Place], count: int, nights: int, taken: Sequence[Place] = ()) -> list[Place]:
    """Chooses the stops. `towns` are the most notable first. The shorter the trip, the more notable a far one must be."""
    chosen = list(taken)
    while len(chosen) < len(taken) + count:
        left = [town for town in towns if all(town.name != other.name for other in chosen)]
        if not left:
            break

        def drawback(town: Place) -> float:
            km = min((km_apart(town, other) for other in chosen), default=SAME_BASE_KM)
            return towns.index(town) + 20 * (km < SAME_BASE_KM) + 3 * log1p(km / (40 * max(nights, 1)))

        chosen.append(min(left, key=drawback))
    return chosen[len(taken) :]


def in_order(
    towns: Sequence[Place], origin: Place | None, first: str | None = None, last: str | None = None
) -> list[Place]:
    """The shortest way through them. Of its two ends, it starts at the one that is earlier in `towns`."""

    def length(order: Sequence[Place]) -> int:
        # From nearby, the ways out and home are a real part of the loop.
        is_near = origin and min(km_apart(origin, town) for town in towns) < FURTHEST_OVERLAND_KM
        path = [origin, *order, origin] if origin and is_near else order
        return round(sum(km_apart(a, b) for a, b in pairwise(path)))

    def misplaced(order: Sequence[Place]) -> int:
        return (first not in (None, order[0].name)) + (last not in (None, order[-1].name))

    return list(min(permutations(towns), key=lambda order: (misplaced(order), length(order))))


def likely_minutes(hop: Hop) -> int:
    """From the distance alone, centre to centre, for a journey that no source has timed."""
    if is_flown(hop):
        return _flying_minutes(hop)
    land = overland(hop.origin, hop.destination, hop.by) or overland(hop.origin, hop.destination)
    return land.minutes if land else 15 * ceil((20 + hop.km * 1.1) / 15)


def _flying_minutes(hop: Hop) -> int:
    return 15 * ceil((240 + hop.km / 13) / 15)


def is_flown(hop: Hop) -> bool:
    """Whether flying is likeliest: it is asked for, or saves time from centre to centre, or there is no way by land."""
    if hop.by == "plane" and hop.can_fly:
        return True
    if hop.by and overland(hop.origin, hop.destination, hop.by):
        return False
    land = overland(hop.origin, hop.destination)
    if not hop.can_fly:
        return land is None and hop.km > FURTHEST_OVERLAND_KM
    return land is None or _flying_minutes(hop) + WORTH_SAVING_MINUTES < land.minutes


def likely_arrival(hop: Hop) -> dt.datetime:
    hour = (hop.departs and hop.departs.after) or dt.time(8)
    leaves = dt.datetime.combine(hop.date, hour, zone_of(hop.origin)).astimezone(dt.UTC)
    return (leaves + dt.timedelta(minutes=likely_minutes(hop))).astimezone(zone_of(hop.destination))


def first_night(arrival: dt.datetime, start: dt.date) -> dt.date:
    return max(start, (arrival - SMALL_HOURS).date())


def likely_first_night(wishes: Wishes, town: Place) -> dt.date:
    out = _way_out(wishes, town)
    return first_night(likely_arrival(out), out.date) if out else wishes.span[0]


def _way_out(wishes: Wishes, town: Place) -> Hop | None:
    request = wishes.request.at_stop(town.name)
    if request.origin is None or request.has_tickets or km_apart(request.origin, town) <= SAME_BASE_KM / 2:
        return None
    departs = request.departs or request.sets_off_for.get(town.name)
    return Hop(request.origin, town, wishes.span[0], None, request.travel_by, departs, request.arrives)


def plan_route(wishes: Wishes, towns: Sequence[Place]) -> Route:
    """`towns` are the most important first."""
    request, end = wishes.request, wishes.span[1]
    lands_at = towns[0].name if request.has_tickets and towns[0].name != request.last_stop else None
    order = in_order(towns, request.origin, request.first_stop or lands_at, request.last_stop)
    out, home = _way_out(wishes, order[0]), None
    if back := _way_out(wishes, order[-1]):
        by = back.by if len(order) == 1 else request.travel_by
        home = Hop(
            back.destination, back.origin, end, by=by, departs=request.returns, arrives=request.lands_home
        )
    if (
        out
        and home
        and out.can_fly
        and is_flown(out)
        and is_flown(home)
        and order[0].codes == order[-1].codes
    ):
        out = replace(out, back_on=end, returns=request.returns, lands_back=request.lands_home)
    arrival = min(likely_first_night(wishes, order[0]), end)
    driven: TravelMode | None = "car" if request.hire_car else request.travel_by
    modes = ((town, request.but(travel_by=driven).at_stop(town.name).travel_by) for town in order)
    bases = [Base(town, arrival, end, mode, request.sets_off_for.get(town.name)) for town, mode in modes]
    shares = request.shares if request.shares.keys() == {town.name for town in towns} else {}
    nights = (end - arrival).days
    shared = shares if sum(shares.values()) == nights else _shares(towns, nights, wishes)
    return Route(_dated(bases, shared, arrival), out, home, shares)


def holding(route: Route, flights: Sequence[dt.datetime]) -> Route:
    """A search for new hours of one flight on a return ticket may not turn up the other, so that is asked for too."""
    out = route.out
    if not (out and out.back_on and (out.departs or out.arrives or out.returns or out.lands_back)):
        return route

    def held(day: dt.date | None, asked: Window | None) -> Window | None:
        at = next((each.time() for each in flights if each.date() == day), None)
        return Window(after=at, before=at) if at and (asked is None or asked.holds(at)) else None

    both = (
        None if out.arrives else held(out.date, out.departs),
        None if out.lands_back else held(out.back_on, out.returns),
    )
    return replace(route, out=replace(out, held=both))


def on_two_tickets(route: Route) -> Route:
    assert route.out and route.home
    out, home = route.out.held
    return replace(
        route,
        out=replace(route.out, back_on=None, returns=None, lands_back=None, held=(out, None)),
        home=replace(route.home, held=(home, None)),
    )


def arriving(route: Route, night: dt.date) -> Route:
    """The route for the real first night. Later stops keep their dates, and so their quotes, where they can."""
    if route.shares and sum(route.shares.values()) == (route.bases[-1].last_day - night).days:
        return replace(route, bases=_dated(route.bases, route.shares, night))
    nights = {base.place.name: base.nights for base in route.bases}
    first = route.bases[0]
    nights[first.place.name] -= (night - first.first_day).days
    while len(nights) > 1 and nights[first.place.name] < min(2, max(nights.values()) - 1):
        nights[max(nights, key=lambda name: nights[name])] -= 1
        nights[first.place.name] += 1
    return replace(route, bases=_dated(route.bases, nights, night))


def a_night_later(route: Route) -> Route | None:
    """The other likely route, where a long flight that left after lunch would land the next day."""
    first = route.bases[0]
    if not (route.out and is_flown(route.out) and first.nights > 1):
        return None
    night = first_night(likely_arrival(route.out) + dt.timedelta(hours=7), route.out.date)
    return arriving(route, night) if night > first.first_day else None


def _shares(towns: Sequence[Place], nights: int, wishes: Wishes) -> dict[str, int]:
    """Shares out the nights. Each goes to the stop furthest short of what was asked for it, or else of an even share."""
    shares = dict.fromkeys((town.name for town in towns), 0)
    asked = {name: count for name, count in wishes.request.nights_at.items() if name in shares}
    for area in (each for each in wishes.request.stops or wishes.places if is_wide(each)):
        inside = [town.name for town in towns if lies_in(town, area)]
        if len(inside) == 1 and area.name in wishes.request.nights_at:
            asked.setdefault(inside[0], wishes.request.nights_at[area.name])
    even = max(1, (nights - sum(asked.values())) / max(1, len(shares) - len(asked)))
    for _ in range(nights):
        shares[min(shares, key=lambda name: shares[name] / (asked.get(name) or even))] += 1
    extra = {name: change for name, change in wishes.request.extra_nights.items() if name in shares}
    for giver, taker in permutations(extra, 2):  # what one stop is to lose goes first to one that is to gain
        if (wanted := min(-extra[giver], extra[taker])) > 0:
            moved = max(0, min(wanted, shares[giver] - 1))
            shares[giver], shares[taker] = shares[giver] - moved, shares[taker] + moved
            extra[giver], extra[taker] = extra[giver] + wanted, extra[taker] - wanted
    for name, change in extra.items():
        for _ in range(abs(change) if name in shares and len(shares) > 1 else 0):
            others = [other for other in shares if other != name]
            if change > 0:
                giver, taker = max(reversed(others), key=lambda other: shares[other]), name
            else:
                giver, taker = name, min(others, key=lambda other: shares[other])
            if shares[giver] > 1:
                shares[giver] -= 1
                shares[taker] += 1
    return shares


def _dated(bases: Sequence[Base], nights: Mapping[str, int], arrival: dt.date) -> tuple[Base, ...]:
    days = [arrival + DAY * passed for passed in accumulate((nights[b.place.name] for b in bases), initial=0)]
    return tuple(
        replace(base, first_day=a, last_day=b) for base, (a, b) in zip(bases, pairwise(days), strict=True)
    )
