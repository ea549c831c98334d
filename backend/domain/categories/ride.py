"""Comparison rules for journeys by train or bus, which ferries share."""

from abc import abstractmethod
from collections.abc import Hashable, Iterator, Sequence
from datetime import datetime, timedelta
from itertools import takewhile
from math import log
from typing import TypeVar

from backend.domain import words
from backend.domain.categories.base import (
    Alike,
    Finding,
    Identity,
    Rules,
    alike_by,
    fields_of,
    leaves_as_asked,
    outside,
    required,
    uncheckable,
    unmet,
)
from backend.domain.categories.names import mentions
from backend.domain.categories.whereabouts import clock_in, is_in, on_outskirts
from backend.domain.details import Ride, Stop
from backend.domain.exclusion import Exclusion, Reason
from backend.domain.offer import Caveat, Offer, unconfirmed
from backend.domain.request import BusRequest, JourneyRequest, TrainRequest
from backend.domain.worth import Cost, Merit, in_hours, small_hours

J = TypeVar("J", bound=JourneyRequest)
# An hour on a train or a bus is of more use than one spent flying.
SEATED_SHARE, CHANGE_HOURS, UNKNOWN_MINUTES = 0.5, 0.5, 12 * 60
AC_CLASSES = frozenset({"1A", "2A", "3A", "3E", "CC", "EC", "EA"})
FIRST_CLASSES = frozenset({"first", "1A", "EC", "FC", "EA"})


def _ways(offer: Offer) -> tuple[Ride, ...]:
    if not isinstance(ride := offer.details, Ride):
        return ()
    return (ride, ride.back) if ride.back else (ride,)


def _minutes(offer: Offer) -> float | None:
    known = [way.minutes for way in _ways(offer) if way.minutes]
    return sum(known) / len(known) if known else None


def _way_minutes(way: Ride) -> int:
    by_clock = (way.arrives - way.departs) // timedelta(minutes=1) if way.arrives and way.departs else 0
    return way.minutes or (by_clock if by_clock > 0 else UNKNOWN_MINUTES)


def way_back(request: J) -> J:
    """The return, as a single journey of its own."""
    return request.but(
        origin=request.destination,
        destination=request.origin,
        start_date=request.end_date,
        end_date=None,
        departs=request.returns,
        arrives=None,
        returns=None,
        budget=None,
    )


class RideRules(Rules[J]):
    needs_price = False

    @abstractmethod
    def comfort(self, request: J, ride: Ride) -> Iterator[Finding]:
        """Checks the class or kind of seat against the request."""

    def route(self, request: J, start: Stop, end: Stop) -> Iterator[Finding]:
        """Checks its two ends against the request's."""
        for stop, place in ((start, request.origin), (end, request.destination)):
            if place and not is_in(stop, place):
                yield wrong_route(start, end)
            elif place:
                yield from on_outskirts(stop, place)

    def inspect(self, request: J, offer: Offer, now: datetime) -> Iterator[Finding]:
        ride = offer.details if isinstance(offer.details, Ride) else Ride()
        yield from self._one_way(request, offer, ride, now)
        if ride.back and request.end_date:
            for finding in self._one_way(way_back(request), offer, ride.back, now):
                if isinstance(finding, Exclusion):
                    yield finding.but(detail=f"The way back: {finding.detail}")
                else:
                    yield finding
        elif ride.back or request.end_date:
            detail = "A return, and you asked for one way." if ride.back else "No way back was found for it."
            yield Exclusion(reason=Reason.WRONG_ROUTE, detail=detail)
        if offer.total is None and offer.reason is None and not ride.timetable_only:
            yield Exclusion(reason=Reason.NO_PRICE, detail="No fare was given.")

    def _one_way(self, request: J, offer: Offer, ride: Ride, now: datetime) -> Iterator[Finding]:
        if ride.origin and ride.destination:
            yield from self.route(request, ride.origin, ride.destination)
        else:
            yield uncheckable("It names no stops, so it cannot be held to your request.")
        yield from _times(request, ride, now)
        yield from _length(request, ride)
        yield from _vehicles(request, offer, ride)
        yield from self.comfort(request, ride)
        yield from _seats(request, ride)
        yield from required(request.refundable, ride.refundable, "refundable")

    def costs(self, request: J, offer: Offer) -> Iterator[Cost]:
        ways = _ways(offer)
        minutes = sum(map(_way_minutes, ways))
        yield from in_hours(
            "time", minutes / 60 * SEATED_SHARE, f"half of {words.duration(minutes)}", offer, request
        )
        hours = sum((way.changes or 0) * CHANGE_HOURS + small_hours(way.departs, way.arrives) for way in ways)
        why = f"changes and the small hours counted as {words.duration(round(hours * 60))}"
        yield from in_hours("trouble", hours, why, offer, request)

    def merits(self, request: J, offer: Offer) -> Iterator[Merit]:
        if any(way.sleeper for way in _ways(offer)):
            yield Merit("a sleeper berth", 15)
        # With no fare to add its hours to, a timetable is ranked by them alone.
        if offer.total is None and (ways := _ways(offer)):
            yield Merit("time", -100 * log(max(60, sum(map(_way_minutes, ways))) / 60))
            yield Merit("changes", -10 * sum(way.changes or 0 for way in ways))

    def alike(self, offers: Sequence[Offer]) -> list[Alike]:
        return alike_by(offers, _rides_taken, "The same departure and arrival.")

    def identity(self, request: J) -> Identity:
        stations = [place.stations for place in (request.origin, request.destination) if place]
        # These choose which way back is paired with each way out.
        unused = ("days",) if request.end_date else ("days", "goal", "max_minutes")
        return Identity(repr(stations) + fields_of(request, without=unused))

    def describe(self, request: J) -> list[str]:
        spans = (("leaving", request.departs), ("arriving", request.arrives), ("back", request.returns))
        most = request.max_stops
        return [
            " → ".join(place.name if place else "?" for place in (request.origin, request.destination)),
            words.dates(request),
            words.party(request),
            "" if most is None else f"at most {_changes(most)}" if most else "direct",
            *(f"{label} {words.window(span)}" for label, span in spans if span),
            f"at most {words.duration(request.max_minutes)}" if request.max_minutes else "",
            "/".join(request.carriers),
            f"not {'/'.join(request.avoided_carriers)}" if request.avoided_carriers else "",
            "refundable" if request.refundable else "",
        ]

    def columns(self, offer: Offer) -> dict[str, str]:
        if not (ways := _ways(offer)):
            return {}
        headings = ("Out", "Back") if len(ways) > 1 else ("Times",)
        seats = [way.seats for way in ways if way.seats is not None]
        changes = (_changes(way.changes) for way in ways if way.changes is not None)
        return dict(zip(headings, map(_timetable, ways), strict=True)) | {
            "Duration": " + ".join(words.duration(way.minutes) for way in ways if way.minutes),
            "Changes": " + ".join(dict.fromkeys(changes)),
            "Class": " + ".join(dict.fromkeys(filter(None, map(_seating, ways)))),
            "Seats": f"{words.count(min(seats), 'seat')} left" if seats else "",
        }

    def minutes(self, offer: Offer) -> float | None:
        return _minutes(offer)

    def leg_minutes(self, offer: Offer) -> tuple[int, ...]:
        return tuple(takewhile(bool, (way.minutes or 0 for way in _ways(offer))))

    def impossible_gap(self, request: J) -> None:
        """No limit, since an unreserved seat can really cost a twentieth of a first-class berth."""


class TrainRules(RideRules[TrainRequest]):
    label = "Train"

    def comfort(self, request: TrainRequest, ride: Ride) -> Iterator[Finding]:
        wanted, offered = request.travel_class, ride.travel_class
        if wanted and not offered:
            yield unconfirmed(_class_name(wanted))
        elif wanted and offered and wanted not in _kinds_of(offered):
            yield unmet(f"In {_class_name(offered)}, and you asked for {_class_name(wanted)}.")

    def describe(self, request: TrainRequest) -> list[str]:
        return [*super().describe(request), _class_name(request.travel_class) if request.travel_class else ""]


class BusRules(RideRules[BusRequest]):
    label = "Bus"

    def comfort(self, request: BusRequest, ride: Ride) -> Iterator[Finding]:
        for wanted, offered, what in (
            (request.sleeper, ride.sleeper, "a sleeper"),
            (request.air_conditioned, ride.air_conditioned, "air-conditioned"),
        ):
            yield from required(wanted is True, offered, what)
            if wanted is False and offered:
                yield unmet(f"It is {what}, and you asked for one that is not.")

    def describe(self, request: BusRequest) -> list[str]:
        asked = Ride(sleeper=request.sleeper, air_conditioned=request.air_conditioned)
        return [*super().describe(request), _seating(asked)]


def wrong_route(start: Stop, end: Stop) -> Exclusion:
    return Exclusion(reason=Reason.WRONG_ROUTE, detail=f"Runs from {start.name} to {end.name}.")


def _times(request: JourneyRequest, ride: Ride, now: datetime) -> Iterator[Finding]:
    if (leaves := ride.departs) is None:
        yield uncheckable("It gives no departure, so it cannot be held to your request.")
        return
    if request.origin and request.origin.timezone and leaves < clock_in(request.origin, now):
        yield Exclusion(reason=Reason.WRONG_DATE, detail=f"It left at {leaves:%H:%M}.")
    yield from leaves_as_asked(request.departs, request.start_date, leaves)
    if (span := request.arrives) is None:
        return
    if ride.arrives is None:
        yield unconfirmed(f"arriving {words.window(span)}")
        return
    yield from outside(span, ride.arrives, "Arrives")
    # "By 6 pm" means that same day, unless the ride is too long for it. "By 9 am" allows a night's journey.
    hour = span.before.hour if span.before and not span.after else 0
    nights = (ride.arrives.date() - leaves.date()).days
    if nights and hour >= 12 and (ride.minutes or 0) < hour * 60:
        yield unmet(f"Arrives at {ride.arrives:%H:%M} on {words.day(ride.arrives)}.")
    elif nights:
        yield Caveat(kind="overnight", text=f"It arrives on {words.day(ride.arrives)}.")


def _length(request: JourneyRequest, ride: Ride) -> Iterator[Finding]:
    if (most := request.max_minutes) and not ride.minutes:
        yield unconfirmed("how long it takes")
    elif most and ride.minutes and ride.minutes > most:
        yield unmet(
            f"Takes {words.duration(ride.minutes)}, and you asked for at most {words.duration(most)}."
        )


def _vehicles(request: JourneyRequest, offer: Offer, ride: Ride) -> Iterator[Finding]:
    others = words.listed(dict.fromkeys(mode for mode in ride.modes if mode != request.category))
    if ride.modes and request.category not in ride.modes:
        yield Exclusion(reason=Reason.WRONG_ITEM, detail=f"By {others}, not by {request.category}.")
    elif others:
        yield Caveat(kind="mixed_modes", text=f"Part of the way is by {others}.")
    if request.max_stops is not None and ride.changes is None:
        yield unconfirmed("how many changes it has")
    elif request.max_stops is not None and ride.changes and ride.changes > request.max_stops:
        most = f"at most {request.max_stops}" if request.max_stops else "none"
        yield unmet(f"{_changes(ride.changes)}, and you asked for {most}.")

    def is_among(operator: str, names: Sequence[str]) -> bool:
        # People name a network by its seller's brand, whichever partner drives.
        return any(mentions(operator, name) or mentions(offer.seller, name) for name in names)

    for operator in ride.operators or ("",):
        unwanted = request.carriers and not is_among(operator, request.carriers)
        if is_among(operator, request.avoided_carriers) or (unwanted and operator):
            yield unmet(f"Run by {operator or offer.seller}.")
        elif unwanted or (request.avoided_carriers and not operator):
            yield unconfirmed("who runs it")


def _seats(request: JourneyRequest, ride: Ride) -> Iterator[Finding]:
    needed = request.heads
    if ride.cancelled:
        yield Exclusion(reason=Reason.CANCELLED, detail="Cancelled.")
    if ride.waitlist:
        detail = f"Waitlisted ({ride.waitlist}): the fare does not buy a seat of your own."
        yield Exclusion(reason=Reason.WAITLIST, detail=detail)
    if ride.seats is not None and ride.seats < needed:
        detail = (
            f"{words.count(ride.seats, 'seat')} left, and you need {needed}." if ride.seats else "Sold out."
        )
        yield Exclusion(reason=Reason.SOLD_OUT, detail=detail)


def _rides_taken(offer: Offer) -> Hashable:
    taken = tuple((way.departs, way.arrives, way.changes) for way in _ways(offer))
    return taken or offer.key


def _changes(number: int) -> str:
    return words.count(number, "change") if number else "direct"


def _kinds_of(travel_class: str) -> set[str]:
    """The class, and the wider words that take it in."""
    cooled = {"AC"} if travel_class in AC_CLASSES else set()
    return {travel_class, "first" if travel_class in FIRST_CLASSES else "standard", *cooled}


def _class_name(travel_class: str) -> str:
    return (
        f"{travel_class} class" if travel_class.islower() or travel_class == "AC" else f"class {travel_class}"
    )


def _seating(ride: Ride) -> str:
    cooling = {True: "AC", False: "non-AC", None: ""}[ride.air_conditioned]
    berth = {True: "sleeper", False: "seater", None: ""}[ride.sleeper]
    return _class_name(ride.travel_class) if ride.travel_class else f"{cooling} {berth}".strip()


def _timetable(ride: Ride) -> str:
    ends = (
        " ".join(filter(None, (stop.name if stop else "", f"{when:%H:%M}" if when else "")))
        for stop, when in ((ride.origin, ride.departs), (ride.destination, ride.arrives))
    )
    days = (ride.arrives.date() - ride.departs.date()).days if ride.departs and ride.arrives else 0
    return " – ".join(filter(None, ends)) + (f" ({days:+d} d)" if days else "")
