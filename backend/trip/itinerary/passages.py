"""The ways to make one journey of a route: what each offer comes to from door to door, or else an estimate."""

import datetime as dt
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from decimal import Decimal
from math import ceil

from backend.domain import words
from backend.domain.details import Flight, Leg, Ride
from backend.domain.money import Money
from backend.domain.offer import Offer
from backend.domain.place import Place
from backend.domain.request import TravelMode
from backend.trip.itinerary.clocks import arrives_within, at, clock, local, minutes
from backend.trip.itinerary.findings import Findings
from backend.trip.itinerary.overland import Overland, directions, overland
from backend.trip.itinerary.route import Hop, is_flown, km_apart, likely_minutes, zone_of
from backend.trip.itinerary.searches import Journey, by_day, label, relaxed, rides_for
from backend.trip.itinerary.wishes import Wishes

# Minutes at the airport before a flight and after it, by whether it crosses a border.
CHECK_IN, LANDING = {False: 90, True: 150}, {False: 30, True: 60}
TO_STATION, FROM_STATION = 45, 30
USUAL_AIRPORT_KM = 25
SEATS_IN_A_CAR = 5
UNKNOWN_MEANS = "Travel"
VERBS = {"train": "Train", "bus": "Bus", "car": "Drive", "plane": "Fly"}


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
    mode: TravelMode | None = None
    estimate: Money | None = None
    """For the whole party, where no source has a fare."""
    link: str | None = None
    """Where to look it up, if there is no offer."""
    is_as_asked: bool = True

    @property
    def sets_off(self) -> dt.datetime:
        return self.departs - minutes(self.lead)

    @property
    def gets_in(self) -> dt.datetime:
        return local(self.arrives + minutes(self.trail), zone_of(self.hop.destination))

    @property
    def hours_missed(self) -> list[str]:
        """The hours that were asked of it and that it does not keep, as in "leaves after 18:00"."""
        departs, arrives, missed = self.hop.departs, self.hop.arrives, []
        if departs and not departs.holds(self.departs.time()):
            missed.append(f"leaves {words.window(departs)}")
        if arrives and not arrives_within(arrives, self.departs, self.arrives):
            missed.append(f"arrives {words.window(arrives)}")
        return missed


Way = tuple[Passage, ...]
"""One passage, or two for a return ticket."""


def ways_for(hop: Hop, wishes: Wishes, findings: Findings) -> list[Way]:
    """The offers, and an estimate by land unless an offer is about as quick by the same means."""
    searches = rides_for(hop, wishes, every_way=True)
    ways = list(_offered(hop, (*searches, *map(by_day, searches)), wishes, findings)) or [
        (replace(way[0], is_as_asked=False), *way[1:])
        for way in _offered(hop, map(relaxed, searches), wishes, findings)
    ]
    if hop.back_on or (land := land_for(hop, findings)) is None:
        return ways
    guess = estimated(hop, land, wishes, findings)
    alike = [way[0] for way in ways if way[0].mode == land.mode]
    if not any(each.arrives - each.departs <= minutes(2 * land.minutes + 30) for each in alike):
        ways.append((guess,))
    unpriced = [each for each in alike if each.offer and each.offer.total is None]
    return [(replace(way[0], estimate=guess.estimate),) if way[0] in unpriced else way for way in ways]


def land_for(hop: Hop, findings: Findings) -> Overland | None:
    ways_in = [
        findings.guides[end.name].ways_in
        for end in (hop.origin, hop.destination)
        if end.name in findings.guides
    ]
    return overland(hop.origin, hop.destination, hop.by, ways_in) or overland(
        hop.origin, hop.destination, None, ways_in
    )


def estimated(
    hop: Hop, land: Overland, wishes: Wishes, findings: Findings, minute: int | None = None
) -> Passage:
    request, is_driven = wishes.request, land.mode == "car"
    payers = ceil(request.travellers / SEATS_IN_A_CAR) if is_driven else request.heads
    fare = findings.converted(
        Money(amount=max(land.dollars, Decimal(1)) * payers, currency="USD"), request.currency
    )
    lead, trail = (0, 0) if is_driven or minute is not None else (FROM_STATION, FROM_STATION)
    departs = at(
        hop.date, _usual_minute(hop, wishes, land.minutes) if minute is None else minute, zone_of(hop.origin)
    )
    arrives = local(departs + minutes(land.minutes), zone_of(hop.destination))
    title = f"{VERBS[land.mode]} from {hop.origin.name} to {hop.destination.name}"
    fare = fare and fare.but(amount=Decimal(f"{fare.amount:.2g}") + 0)  # more digits would be false precision
    return Passage(
        hop,
        departs,
        arrives,
        title,
        None,
        False,
        lead=lead,
        trail=trail,
        mode=land.mode,
        estimate=fare,
        link=land.link,
    )


def guessed(hop: Hop, wishes: Wishes, offer: Offer | None = None) -> Passage:
    """Room for a journey of which nothing is known. A flight home that is not yet chosen could be at any hour."""
    length = likely_minutes(hop)
    departs = at(
        hop.date,
        clock(9) if offer and not (hop.departs or hop.arrives) else _usual_minute(hop, wishes, length),
        zone_of(hop.origin),
    )
    arrives = local(departs + minutes(length), zone_of(hop.destination))
    title = f"{UNKNOWN_MEANS} from {hop.origin.name} to {hop.destination.name}"
    link = None if is_flown(hop) else directions(hop.origin, hop.destination)
    room = Passage(hop, departs, arrives, title, offer, False, mode="plane" if offer else None, link=link)
    if hop.departs and is_flown(hop):  # that hour is the flight's own
        lead = _road_minutes(hop.origin, None) + CHECK_IN[hop.origin.country != hop.destination.country]
        return replace(room, arrives=arrives - minutes(min(lead, 180)), lead=lead, leaves_from="the airport")
    return room


def _usual_minute(hop: Hop, wishes: Wishes, length: int) -> int:
    if hop.departs:
        return clock(hop.departs.middle.hour, hop.departs.middle.minute)
    if hop.arrives:
        return max(clock(6), clock(hop.arrives.middle.hour, hop.arrives.middle.minute) - length)
    is_homeward = hop.destination == wishes.request.origin
    return clock(16) if is_homeward and length <= 240 else wishes.morning + 30


def _offered(hop: Hop, searches: Iterable[Journey], wishes: Wishes, findings: Findings) -> Iterator[Way]:
    for offer in (
        offer for each in dict.fromkeys(map(label, searches)) for offer in findings.offers.get(each, ())
    ):
        details = offer.details
        if isinstance(details, Flight):
            out = _flown(hop, details.outbound, offer, findings)
            if hop.back_on is None:
                yield (out,)
                continue
            back = Hop(hop.destination, hop.origin, hop.back_on, departs=hop.returns, arrives=hop.lands_back)
            home = (
                _flown(back, details.inbound, offer, findings)
                if details.inbound
                else guessed(back, wishes, offer)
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
            by_land: TravelMode = "train" if "train" in details.modes else "bus"
            if departs < arrives:
                yield (
                    Passage(
                        hop, departs, arrives, title, offer, True, stop, TO_STATION, FROM_STATION, by_land
                    ),
                )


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
        mode="plane",
    )


def _road_minutes(town: Place, airport: Place | None) -> int:
    return 15 * ceil((20 + (km_apart(town, airport) if airport else USUAL_AIRPORT_KM)) / 15)
