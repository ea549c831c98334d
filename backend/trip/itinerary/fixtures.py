"""The fixed parts of a day: the travellers' own appointments, and their daily rest."""

import datetime as dt
from collections.abc import Sequence
from dataclasses import replace

from backend.domain.categories.names import mentions
from backend.domain.request import Appointment, TripRequest, Window
from backend.trip.itinerary import tastes
from backend.trip.itinerary.clocks import clock
from backend.trip.itinerary.research import Sight
from backend.trip.itinerary.timetable import Fixture, Frame, Slot, inserted, way_minutes

REST, KEPT_FREE = "Time to rest", "Kept free"
LUNCH_FROM, DINNER_FROM = clock(11), clock(17)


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
    """A day starts early or ends late for an appointment, within the minutes that the travellers are `there`."""
    for slot in (_slot(each, listed) for each in appointments_on(frame.day, request)):
        (start, end), way = slot.hours[0], way_minutes(frame.base, slot.point)
        if there[0] <= start - way and end + way <= there[1]:
            frame = replace(frame, opens=min(frame.opens, start - way), closes=max(frame.closes, end + way))
    return frame


def fixed_slots(frame: Frame, request: TripRequest, listed: Sequence[Sight], *, may_rest: bool) -> list[Slot]:
    """Those that fit, in order. The rest gives way to an appointment."""
    wanted = [_slot(each, listed) for each in appointments_on(frame.day, request)]
    for free in (each.hours for each in request.kept_free if each.day == request.number_of(frame.day)):
        start = max(frame.opens, minute_at(free.after or dt.time.min))
        if (end := min(frame.closes, minute_at(free.before or dt.time.max))) > start:
            wanted.append(
                Slot(end - start, ((start, end),), fixture=Fixture(KEPT_FREE, frame.base, is_rest=True))
            )
    if may_rest and (rest := request.rest) and rest.after and rest.before:
        start, end = minute_at(rest.after), minute_at(rest.before)
        wanted.append(Slot(end - start, ((start, end),), fixture=Fixture(REST, frame.base, is_rest=True)))
    slots: list[Slot] = []
    for slot in wanted:
        slots = inserted(slots, slot, frame) or slots
    return slots
