"""Chooses each journey of a route among the offers, weighing the fare against the hours that it takes."""

import datetime as dt
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from decimal import Decimal
from math import ceil

from backend.domain import words
from backend.domain.details import Flight, Leg, Ride
from backend.domain.money import Money
from backend.domain.offer import Offer
from backend.domain.place import Place
from backend.domain.request import Style
from backend.trip.itinerary.allowances import allowance
from backend.trip.itinerary.clocks import at, clock, each_day, local, minute_of, minutes
from backend.trip.itinerary.findings import Findings
from backend.trip.itinerary.route import (
    Hop,
    Route,
    first_night,
    km_apart,
    label,
    likely_minutes,
    rides_for,
    zone_of,
)
from backend.trip.itinerary.wishes import Wishes

# Minutes at the airport before a flight and after it, by whether it crosses a border.
CHECK_IN, LANDING = {False: 90, True: 150}, {False: 30, True: 60}
TO_STATION, FROM_STATION = 45, 30
USUAL_AIRPORT_KM = 25
HOUR_WORTH = {"cheap": Decimal("0.03"), "value": Decimal("0.25"), "comfort": Decimal("0.6")}
"""What an hour is worth, as a share of a day's food at home."""


@dataclass(frozen=True)
class Passage:
    hop: Hop
    departs: dt.datetime
    arrives: dt.datetime
    title: str
    offer: Offer | None = None
    is_timed: bool = True
    """If not, its times are only room left for it, judged from the distance."""
    leaves_from: str = "the station"
    lead: int = 0
    trail: int = 0
    """Minutes from the door to its departure, and from its arrival to the door."""

    @property
    def sets_off(self) -> dt.datetime:
        return self.departs - minutes(self.lead)

    @property
    def gets_in(self) -> dt.datetime:
        return local(self.arrives + minutes(self.trail), zone_of(self.hop.destination))


@dataclass(frozen=True)
class Travel:
    out: Passage | None
    transfers: tuple[Passage, ...]
    home: Passage | None

    @property
    def passages(self) -> list[Passage]:
        return [passage for passage in (self.out, *self.transfers, self.home) if passage]


def _offers_for(hop: Hop, wishes: Wishes, findings: Findings) -> list[Offer]:
    searches = rides_for(hop, wishes, every_way=True)
    return [offer for search in searches for offer in findings.offers.get(label(search), ())]


def is_served(hop: Hop, route: Route, wishes: Wishes, findings: Findings) -> bool:
    """Whether an offer with a fare would do for it."""
    ways = (way[0] for way in _ways(hop, wishes, findings))
    return any(
        way.offer and way.offer.total and (hop in (route.out, route.home) or _is_by_day(way)) for way in ways
    )


def best_first_night(route: Route, wishes: Wishes, findings: Findings) -> dt.date:
    """The first night of the best outbound journey, among those that leave every stop a night."""
    start, end = wishes.span
    if route.out is None:
        return route.bases[0].first_day
    latest = end - dt.timedelta(min(len(route.bases), wishes.days - 1))
    ways = [way for way in _ways(route.out, wishes, findings) if first_night(way[0].gets_in, start) <= latest]
    style = (
        "cheap" if wishes.limit else wishes.request.fare_style
    )  # so that the cheapest stays open to a repair
    best = _best(ways, route, wishes, findings, style)
    return first_night(best[0].gets_in, start) if best else route.bases[0].first_day


def choose_travel(route: Route, wishes: Wishes, findings: Findings, style: Style) -> Travel:
    start, first = wishes.span[0], route.bases[0]
    out = home = None
    if route.out:
        ways = [
            way
            for way in _ways(route.out, wishes, findings)
            if first_night(way[0].gets_in, start) == first.first_day
        ]
        out, *back = _best(ways, route, wishes, findings, style) or (_guessed(route.out, clock(8)),)
        home = back[0] if back else None
    transfers = []
    for hop in route.transfers:
        ways = [way for way in _ways(hop, wishes, findings) if _is_by_day(way[0])]
        transfers.append((_best(ways, route, wishes, findings, style) or (_guessed(hop, clock(9)),))[0])
    if route.home and home is None:
        there = transfers[-1] if transfers else out
        ways = [
            way for way in _ways(route.home, wishes, findings) if not there or way[0].sets_off > there.gets_in
        ]
        home = (_best(ways, route, wishes, findings, style) or (_guessed_home(route.home),))[0]
    return Travel(out, tuple(transfers), home)


def _is_by_day(passage: Passage) -> bool:
    """Whether a transfer avoids the night, since each night between stops already has a room."""
    day = passage.hop.date
    return minute_of(passage.sets_off, day) >= clock(4) and minute_of(passage.gets_in, day) <= clock(24)


def _ways(hop: Hop, wishes: Wishes, findings: Findings) -> Iterator[tuple[Passage, ...]]:
    """What each offer comes to: one passage, or two for a return ticket."""
    for offer in _offers_for(hop, wishes, findings):
        details = offer.details
        if isinstance(details, Flight):
            out = _flown(hop, details.outbound, offer, findings)
            if hop.back_on is None:
                yield (out,)
                continue
            back = Hop(hop.destination, hop.origin, hop.back_on)
            home = (
                _flown(back, details.inbound, offer, findings)
                if details.inbound
                else _guessed_home(back, offer)
            )
            if out.gets_in < home.sets_off:
                yield out, home
        elif isinstance(details, Ride) and details.departs and details.arrives and not details.waitlist:
            departs = local(details.departs, zone_of(hop.origin))
            arrives = local(details.arrives, zone_of(hop.destination))
            mode = " and ".join(dict.fromkeys(details.modes)).capitalize() or "Ride"
            by = f" ({words.listed(dict.fromkeys(details.operators))})" if details.operators else ""
            title = f"{mode} from {hop.origin.name} to {hop.destination.name}{by}"
            stop = f"the station ({details.origin.name})" if details.origin else "the station"
            if departs < arrives:
                yield (Passage(hop, departs, arrives, title, offer, True, stop, TO_STATION, FROM_STATION),)


def _flown(hop: Hop, leg: Leg, offer: Offer, findings: Findings) -> Passage:
    here, there = findings.airports.get(leg.first.origin), findings.airports.get(leg.last.destination)
    abroad = hop.origin.country != hop.destination.country
    carriers = words.listed(dict.fromkeys(segment.carrier_name for segment in leg.segments))
    numbers = ", ".join(f"{s.carrier} {s.number.removeprefix(s.carrier).strip()}" for s in leg.segments)
    return Passage(
        hop,
        departs=local(leg.first.departs, zone_of(here or hop.origin)),
        arrives=local(leg.last.arrives, zone_of(there or hop.destination)),
        title=f"Fly {leg.first.origin} to {leg.last.destination} with {carriers} ({numbers}), {words.stops(leg.stops)}",
        offer=offer,
        leaves_from=f"{leg.first.origin} airport",
        lead=_road_minutes(hop.origin, here) + CHECK_IN[abroad],
        trail=LANDING[abroad] + _road_minutes(hop.destination, there),
    )


def _road_minutes(town: Place, airport: Place | None) -> int:
    return 15 * ceil((20 + (km_apart(town, airport) if airport else USUAL_AIRPORT_KM)) / 15)


def _guessed(hop: Hop, minute: int, offer: Offer | None = None) -> Passage:
    departs = at(hop.date, minute, zone_of(hop.origin))
    arrives = local(departs + minutes(likely_minutes(hop)), zone_of(hop.destination))
    return Passage(
        hop, departs, arrives, f"Travel from {hop.origin.name} to {hop.destination.name}", offer, False
    )


def _guessed_home(hop: Hop, offer: Offer | None = None) -> Passage:
    """A placeholder for a return flight that is not yet chosen. It could be at any hour, so nothing is planned before it."""
    return _guessed(hop, clock(16) if likely_minutes(hop) <= 240 and not offer else clock(9), offer)


def _best(
    ways: Sequence[tuple[Passage, ...]], route: Route, wishes: Wishes, findings: Findings, style: Style
) -> tuple[Passage, ...] | None:
    def fare(way: tuple[Passage, ...]) -> Decimal | None:
        total = way[0].offer and way[0].offer.total
        return total.amount if total and total.currency == wishes.request.currency else None

    fares = sorted(amount for amount in map(fare, ways) if amount is not None)
    food = Money(amount=allowance(wishes.request.country).food["value"], currency="USD")
    day = findings.converted(food, wishes.request.currency)
    hour = HOUR_WORTH[style] * (day.amount * wishes.request.heads if day else fares[0] / 4 if fares else 1)

    def burden(way: tuple[Passage, ...]) -> Decimal:
        hours = sum(_hours_lost(passage, route, wishes) for passage in way)
        catches = len(way[0].offer.catches) if way[0].offer else 0
        # A timetable without a fare is taken to be dear, so it wins only by being much quicker.
        price = fare(way) or (fares[-1] if fares else 0)
        return price + hour * Decimal(hours + 2 * catches + 4 * sum(not passage.is_timed for passage in way))

    return min(ways, key=burden, default=None)


def _hours_lost(passage: Passage, route: Route, wishes: Wishes) -> float:
    """The hours that a journey costs: those on the way, daylight lost at the destination, and a penalty for night hours."""
    (start, end), hop = wishes.span, passage.hop
    hours = (passage.gets_in - passage.sets_off) / dt.timedelta(hours=1)
    missed = 0
    if hop == route.out:
        missed = sum(_daylight_before(minute_of(passage.gets_in, day)) for day in each_day(start, end))
    elif route.home and hop.destination == route.home.destination:
        missed = 10 * 60 - _daylight_before(minute_of(passage.sets_off, end))
    at_night = sum(map(_night_penalty, (passage.sets_off, passage.gets_in)))
    # On a weekend, an afternoon is a quarter of the trip.
    return hours + missed / 60 * max(1, 6 / wishes.days) + at_night * (8 if wishes.is_careful else 5)


def _night_penalty(moment: dt.datetime) -> float:
    """The penalty for a night hour: greatest at 02:30, and zero from 06:00 to 23:00."""
    hours_from_worst = abs((moment.hour + moment.minute / 60 - 2.5 + 12) % 24 - 12)
    return max(0, 3.5 - hours_from_worst)


def _daylight_before(minute: int) -> int:
    return min(max(minute - clock(9), 0), 10 * 60)
