"""Which towns to stay in, in what order and for how long, and the searches that would price that."""

import datetime as dt
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import accumulate, pairwise, permutations
from math import ceil, log1p
from zoneinfo import ZoneInfo

from backend.domain import words
from backend.domain.place import Place, km_between, point_of
from backend.domain.request import MOST_STOPS, BusRequest, FlightRequest, Goal, HotelRequest, TrainRequest
from backend.trip.itinerary.wishes import Wishes

Journey = FlightRequest | TrainRequest | BusRequest
DAY = dt.timedelta(1)
SAME_BASE_KM = 55
"""Nearer than this, a town is a day trip and not worth changing hotels for."""
WORTH_FLYING_KM = 300
FURTHEST_OVERLAND_KM = 750
SMALL_HOURS = dt.timedelta(hours=5)
"""Someone who arrives before five needs a room for the night before."""
MOST_ON_A_BOOKING = 9


@dataclass(frozen=True)
class Base:
    place: Place
    first_day: dt.date
    last_day: dt.date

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

    @property
    def places(self) -> list[Place]:
        return [base.place for base in self.bases]

    @property
    def transfers(self) -> list[Hop]:
        return [Hop(a.place, b.place, b.first_day) for a, b in pairwise(self.bases)]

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


def in_order(towns: Sequence[Place], origin: Place | None) -> list[Place]:
    """The shortest way through them. Of its two ends, it starts at the one that is earlier in `towns`."""

    def length(order: Sequence[Place]) -> int:
        # From nearby, the ways out and home are a real part of the loop.
        is_near = origin and min(km_apart(origin, town) for town in towns) < FURTHEST_OVERLAND_KM
        path = [origin, *order, origin] if origin and is_near else order
        return round(sum(km_apart(a, b) for a, b in pairwise(path)))

    return list(min(permutations(towns), key=length))


def likely_minutes(hop: Hop) -> int:
    """From the distance alone, centre to centre, for a journey that no source has timed."""
    if is_flown(hop):
        return 15 * ceil((240 + hop.km / 13) / 15)
    return 15 * ceil((20 + hop.km * 1.1) / 15)


def is_flown(hop: Hop) -> bool:
    return hop.km > (500 if hop.can_fly else 2 * FURTHEST_OVERLAND_KM)


def likely_arrival(hop: Hop) -> dt.datetime:
    leaves = dt.datetime.combine(hop.date, dt.time(8), zone_of(hop.origin)).astimezone(dt.UTC)
    return (leaves + dt.timedelta(minutes=likely_minutes(hop))).astimezone(zone_of(hop.destination))


def first_night(arrival: dt.datetime, start: dt.date) -> dt.date:
    return max(start, (arrival - SMALL_HOURS).date())


def likely_first_night(wishes: Wishes, town: Place) -> dt.date:
    start, origin = wishes.span[0], wishes.request.origin
    return first_night(likely_arrival(Hop(origin, town, start)), start) if origin else start


def plan_route(wishes: Wishes, towns: Sequence[Place]) -> Route:
    """`towns` are the most important first."""
    (start, end), origin = wishes.span, wishes.request.origin
    order = in_order(towns, origin)
    out = home = None
    if origin and km_apart(origin, order[0]) > SAME_BASE_KM / 2:
        out = Hop(origin, order[0], start)
    if origin and km_apart(origin, order[-1]) > SAME_BASE_KM / 2:
        home = Hop(order[-1], origin, end)
    if out and home and out.can_fly and out.km > WORTH_FLYING_KM and order[0].codes == order[-1].codes:
        out = replace(out, back_on=end)
    arrival = min(likely_first_night(wishes, order[0]), end)
    return Route(_bases(order, _shares(towns, (end - arrival).days, wishes), arrival), out, home)


def arriving(route: Route, night: dt.date) -> Route:
    """The route for the real first night. Later stops keep their dates, and so their quotes, where they can."""
    nights = {base.place.name: base.nights for base in route.bases}
    first = route.bases[0]
    nights[first.place.name] -= (night - first.first_day).days
    while len(nights) > 1 and nights[first.place.name] < min(2, max(nights.values()) - 1):
        nights[max(nights, key=lambda name: nights[name])] -= 1
        nights[first.place.name] += 1
    return replace(route, bases=_bases(route.places, nights, night))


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
    even = max(1, (nights - sum(asked.values())) / max(1, len(shares) - len(asked)))
    for _ in range(nights):
        shares[min(shares, key=lambda name: shares[name] / (asked.get(name) or even))] += 1
    for name, change in wishes.request.extra_nights.items():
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


def _bases(order: Sequence[Place], nights: Mapping[str, int], arrival: dt.date) -> tuple[Base, ...]:
    days = [arrival + DAY * passed for passed in accumulate((nights[town.name] for town in order), initial=0)]
    return tuple(Base(town, *span) for town, span in zip(order, pairwise(days), strict=True))


def rides_for(hop: Hop, wishes: Wishes, every_way: bool = False) -> list[Journey]:
    """The likeliest searches. `every_way` adds the bus, and a flight for a short hop, which may be over water."""
    kinds: list[type[Journey]] = []
    if (
        hop.can_fly
        and (every_way or hop.km > WORTH_FLYING_KM)
        and wishes.request.travellers <= MOST_ON_A_BOOKING
    ):
        kinds.append(FlightRequest)
    if not hop.back_on and hop.km <= FURTHEST_OVERLAND_KM * (1 if hop.can_fly else 2):
        kinds.append(TrainRequest)
        # Timetable services take one question at a time, and a bus seldom wins unless money is short.
        if every_way or wishes.request.fare_style == "cheap" or wishes.limit:
            kinds.append(BusRequest)
    ends = {
        "origin": hop.origin,
        "destination": hop.destination,
        "start_date": hop.date,
        "end_date": hop.back_on,
    }
    return [kind.model_validate(_party(wishes) | ends) for kind in kinds]


def stay_for(base: Base, wishes: Wishes) -> HotelRequest:
    stay = {
        "destination": base.place,
        "start_date": base.first_day,
        "end_date": base.last_day,
        "rooms": wishes.room_count,
    }
    return HotelRequest.model_validate(_party(wishes) | stay)


def label(request: Journey | HotelRequest) -> str:
    where = " to ".join(place.name for place in (request.origin, request.destination) if place)
    return f"{request.category}: {where}, {words.dates(request)}"


def _party(wishes: Wishes) -> dict[str, object]:
    """The request fields that all searches share. The planner chooses among offers itself, so no budget or taste is sent."""
    shared = {"adults", "children", "child_ages", "infants", "country", "currency"}
    return wishes.request.model_dump(include=shared) | {"goal": Goal.BEST_VALUE}
