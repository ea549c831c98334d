"""The fixed parts of a day: the travellers' own appointments, the hours that they keep free, and their daily rest."""

import datetime as dt
from collections.abc import Iterator, Sequence
from dataclasses import replace

from backend.domain.categories.names import mentions
from backend.domain.request import Appointment, TripRequest, Window
from backend.trip.itinerary import tastes
from backend.trip.itinerary.clocks import clock
from backend.trip.itinerary.research import Sight
from backend.trip.itinerary.timetable import Fixture, Frame, Slot, inserted, way_minutes

REST, KEPT_FREE = "Time to rest", "Kept free"
LUNCH_FROM, DINNER_FROM = clock(11), clock(17)
LATEST_END = clock(23, 30)
MEAL_AND_WAY_MINUTES = 75
SHORTEST_REST, REST_PUT_OFF_MINUTES = 60, 150


def minute_at(moment: dt.time) -> int:
    return clock(moment.hour, moment.minute)


def hour_meant(hours: Window) -> dt.time:
    """The window of "at 11 pm" is cut short by midnight, so its middle is too early."""
    is_cut = hours.after and hours.after.hour == 22 and hours.before == dt.time(23, 59)
    return hours.after.replace(hour=23) if hours.after and is_cut else hours.middle


def appointments_on(day: dt.date, request: TripRequest) -> list[Appointment]:
    return [each for each in request.appointments if each.date == day]


def listing_of(appointment: Appointment, listed: Sequence[Sight]) -> Sight | None:
    """The place that it is at, if its name fits only one."""
    name = appointment.name.partition(" at ")[2] if appointment.is_meal else appointment.name
    named = [sight for sight in listed if (sight.kind == "eat") == appointment.is_meal]
    named = [sight for sight in named if sight.name == name] or [s for s in named if mentions(s.name, name)]
    return named[0] if len(named) == 1 else None


def _slot(appointment: Appointment, listed: Sequence[Sight]) -> Slot:
    start, listing = minute_at(appointment.at), listing_of(appointment, listed)
    meal = "Dinner" if start >= DINNER_FROM else "Lunch" if start >= LUNCH_FROM else ""
    fixture = Fixture(appointment.name, tastes.spot(listing) if listing else None, listing)
    hours = ((start, start + appointment.minutes),)
    return Slot(appointment.minutes, hours, meal=meal if appointment.is_meal else "", fixture=fixture)


def stretched(frame: Frame, there: tuple[int, int], request: TripRequest, listed: Sequence[Sight]) -> Frame:
    """A day starts early or ends late for its fixed parts, within the minutes that the travellers are `there`."""
    for slot in (_slot(each, listed) for each in appointments_on(frame.day, request)):
        (start, end), way = slot.hours[0], way_minutes(frame.base, slot.point)
        if there[0] <= start - way and end + way <= there[1]:
            frame = replace(frame, opens=min(frame.opens, start - way), closes=max(frame.closes, end + way))
    ends = (min(end, there[1], LATEST_END) for _, end in _kept_free(frame, request))
    return replace(frame, closes=max((frame.closes, *ends)))


def _kept_free(frame: Frame, request: TripRequest) -> list[tuple[int, int]]:
    return [span_of(each.hours) for each in request.kept_free if each.day == request.number_of(frame.day)]


def fixed_slots(frame: Frame, request: TripRequest, listed: Sequence[Sight], *, may_rest: bool) -> list[Slot]:
    """Those that fit, in order. Hours that are kept free make way for an appointment, and a rest moves for it."""
    slots: list[Slot] = []
    for appointment in appointments_on(frame.day, request):
        slots = inserted(slots, _slot(appointment, listed), frame) or slots
    free = _kept_free(frame, request)
    rest = span_of(request.rest) if may_rest and request.rest else None
    for start, end in (_taking_in(rest, hours) for hours in free):
        for part in _untaken(max(start, frame.opens), min(end, frame.closes), slots, frame):
            slots = inserted(slots, _at_base(KEPT_FREE, part[1] - part[0], part, frame), frame) or slots
    if rest is None or frame.opens >= rest[1]:
        return slots
    if any(_stands_for(rest, hours) for hours in free):
        return slots
    length, later = rest[1] - rest[0], (rest[0], rest[1] + REST_PUT_OFF_MINUTES)
    tries = ((length, rest), (length, later), (min(length, SHORTEST_REST), later))
    return next(filter(None, (inserted(slots, _at_base(REST, *each, frame), frame) for each in tries)), slots)


def _stands_for(rest: tuple[int, int], free: tuple[int, int]) -> bool:
    """Whether so much of the rest falls in those free hours that it needs no time of its own."""
    return min(free[1], rest[1]) - max(free[0], rest[0]) >= min(SHORTEST_REST, rest[1] - rest[0])


def _taking_in(rest: tuple[int, int] | None, free: tuple[int, int]) -> tuple[int, int]:
    """Free hours that stand for the rest cover all of it."""
    return (min(free[0], rest[0]), max(free[1], rest[1])) if rest and _stands_for(rest, free) else free


def with_a_later_rest(slots: Sequence[Slot]) -> list[Slot]:
    """With the daily rest free to begin as much later as a meal takes."""
    return [
        replace(slot, hours=((slot.hours[0][0], slot.hours[0][1] + MEAL_AND_WAY_MINUTES),))
        if slot.fixture and slot.fixture.title == REST
        else slot
        for slot in slots
    ]


def span_of(hours: Window) -> tuple[int, int]:
    """In minutes. Hours that run past midnight end with the day."""
    start, end = minute_at(hours.after or dt.time.min), minute_at(hours.before or dt.time.max)
    return start, end if end >= start else clock(24)


def _at_base(title: str, length: int, hours: tuple[int, int], frame: Frame) -> Slot:
    return Slot(length, (hours,), fixture=Fixture(title, frame.base, is_rest=True))


def _untaken(start: int, end: int, slots: Sequence[Slot], frame: Frame) -> Iterator[tuple[int, int]]:
    """The parts of those minutes that no slot takes, nor the way to it and back."""
    for slot in slots:
        (begins, ends), way = slot.hours[0], way_minutes(frame.base, slot.point)
        if start < min(end, begins - way):
            yield start, min(end, begins - way)
        start = max(start, ends + way)
    if start < end:
        yield start, end
