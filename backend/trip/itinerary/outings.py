"""Day trips: which stop and which day each is made from, and the ways there and back."""

import datetime as dt
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, replace

from backend.domain import words
from backend.domain.place import Place, point_of
from backend.domain.request import DayTrip
from backend.trip.itinerary.clocks import at, clock, local, minute_of, minutes
from backend.trip.itinerary.findings import Findings
from backend.trip.itinerary.passages import Passage, estimated, guessed, land_for
from backend.trip.itinerary.route import Base, Hop, Route, km_apart, likely_minutes, zone_of
from backend.trip.itinerary.timetable import Frame
from backend.trip.itinerary.wishes import Wishes

LONGEST_WAY_MINUTES = 195
LEAST_MINUTES_THERE = 240
LEAVES_BY, BACK_BY = clock(17, 15), clock(20)
TO_THE_DOOR = 30


@dataclass(frozen=True)
class Outing:
    place: Place
    there: Passage
    back: Passage

    @property
    def frame(self) -> Frame:
        day = self.there.hop.date
        return Frame(
            day, minute_of(self.there.arrives, day), minute_of(self.back.departs, day), point_of(self.place)
        )


def base_for(trip: DayTrip, route: Route) -> Base:
    return min(route.bases, key=lambda base: km_apart(base.place, trip.place))


def within_reach(route: Route, wishes: Wishes) -> tuple[DayTrip, ...]:
    trips = wishes.request.day_trips
    return tuple(
        each for each in trips if _minutes(each, base_for(each, route), wishes) <= LONGEST_WAY_MINUTES
    )


def _minutes(trip: DayTrip, base: Base, wishes: Wishes) -> int:
    return likely_minutes(_hop(base.place, trip.place, base.first_day, wishes))


def outing_for(
    trip: DayTrip,
    base: Base,
    frames: Sequence[Frame],
    wishes: Wishes,
    findings: Findings,
    preferred: Collection[dt.date],
) -> Outing | str:
    """Or why there can be none. Of the days that would do, it takes one in `preferred`, or else the last of the longest."""
    name, asked = trip.place.name, wishes.dates_of(trip.days)
    if (length := _minutes(trip, base, wishes)) > LONGEST_WAY_MINUTES:
        return f"{name} is too far for a day trip: about {words.duration(length)} each way from {base.place.name}."
    fitting = [
        (
            frame.day in preferred,
            not frame.is_tiring,
            min(frame.closes, BACK_BY) - frame.opens,
            frame.day,
            outing,
        )
        for frame in frames
        if not asked or frame.day in asked
        for outing in _outings(trip.place, base.place, frame, wishes, findings)
    ]
    if not fitting:
        when = f"on {words.listed(map(words.day, asked), 'or')}" if asked else f"in {base.place.name}"
        return f"There is no whole day free {when} for a day trip to {name}."
    return max(fitting, key=lambda each: each[:4])[4]


def _hop(origin: Place, destination: Place, day: dt.date, wishes: Wishes) -> Hop:
    has_a_car = wishes.request.hire_car or wishes.request.travel_by == "car"
    return Hop(origin, destination, day, by="car" if has_a_car else None)


def _outings(place: Place, base: Place, frame: Frame, wishes: Wishes, findings: Findings) -> Iterator[Outing]:
    def passage(hop: Hop, minute: int) -> Passage:
        if land := land_for(hop, findings):
            return estimated(hop, land, wishes, findings, minute)
        departs = at(hop.date, minute, zone_of(hop.origin))
        arrives = local(departs + minutes(likely_minutes(hop)), zone_of(hop.destination))
        return replace(guessed(hop, wishes), departs=departs, arrives=arrives)

    there = passage(_hop(base, place, frame.day, wishes), 15 * (frame.opens // 15 + 1))
    length = (there.arrives - there.departs) // minutes(1)
    leaves = min(LEAVES_BY, min(frame.closes - TO_THE_DOOR, BACK_BY) - length)
    if leaves - minute_of(there.arrives, frame.day) >= LEAST_MINUTES_THERE:
        yield Outing(place, there, passage(_hop(place, base, frame.day, wishes), leaves))
