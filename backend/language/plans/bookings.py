"""Wishes about the travellers' own tickets, tables and meetings."""

from collections.abc import Iterator
from dataclasses import replace
from datetime import time, timedelta

from backend.domain.categories.names import mentions
from backend.domain.request import Appointment
from backend.language.claims import Claim
from backend.language.dates.days import Day
from backend.language.learned.tags import Tagged
from backend.language.plans.naming import listed_as
from backend.language.plans.when import dates_in, hours_asked, moment_of
from backend.language.plans.wish import Declined, Handler, Wish, needed, one
from backend.language.sentence import Span, tokens_of
from backend.language.usual_hours import meal_at
from backend.language.values import Booking, minutes_in

_WHEN = (
    "Give its day and time, as in “we have booked {} on day 2 at {}”, and the day will be planned around it."
)


def booking(wish: Wish) -> Iterator[Claim]:
    wish.take("town", "who", "count")
    slot = next(iter(wish.take("what")), None)
    if booked := appointment_in(wish, slot or wish.part):
        said = timed(wish, Booking(booked.name, booked.is_meal))
        yield wish.claim("appointment", said if said.day or said.at else needed(None))
        return
    listed = listed_as(wish, slot) if slot else ()
    is_meal = wish.says("meal") or any(each.kind == "meal" for each in listed[:1])
    name = listed[0].name if len({each.name for each in listed}) == 1 else wish.typed(slot) if slot else ""
    if len(wish.days) > 1:  # a booking is known by its name, so each of these has its own
        for day in wish.single_days():
            each = timed(
                wish, Booking(f"{name[:1].upper() + name[1:] or 'Your appointment'}, day {day}"), (day,)
            )
            yield wish.claim("appointment", each if each.at else needed(None))
        return
    said = timed(wish, Booking(name[:1].upper() + name[1:], is_meal))
    if not (said.day and said.at):
        raise Declined(_WHEN.format(name or "a tour", "8pm" if is_meal else "10am"))
    if is_meal and not (slot and wish.match(slot, "meal")):
        meal = meal_at(said.at)
        is_a_place = name != name.lower() or (slot and wish.scan.before("at [the]", slot.start))
        said = replace(said, name=f"{meal} at {name}" if is_a_place else f"{meal} ({name})" if name else meal)
    yield wish.claim("appointment", replace(said, name=said.name or "Your appointment"))


def appointment_in(wish: Wish, slot: Span) -> Appointment | None:
    said = [wish.typed(Tagged("", at, at + 1)) for at in tokens_of(slot) if wish.scan.is_content(at)]
    is_whole = slot is not wish.part
    for booked in wish.request.appointments:
        hits = [mentions(booked.name, word) for word in said]
        if hits and (all(hits) if is_whole else any(hits) and wish.says("moving")):
            return booked
    return None


def timed(wish: Wish, said: Booking, on: tuple[int, ...] = ()) -> Booking:
    is_late = wish.says("supper | table | show | concert | opera") or said.name.startswith("Dinner")
    if len(days := on or wish.day()) > 1:
        said = replace(said, day=one(dates_in(wish, one(wish.take("day")))).day)
    elif days and (start := wish.request.start_date):
        said = replace(said, day=Day(fixed=start + timedelta(days[0] - 1)))
    hours = hours_asked(wish, is_late=is_late and not wish.says("lunch | brunch | breakfast"))
    if hours is None or not any(wish.match(slot, "any_time") for slot in wish.take("time")):
        return said
    for span in filter(None, (wish.match(slot, "clock_span") for slot in wish.take("count"))):
        said = replace(said, minutes=minutes_in(span))
    if hours.moment and hours.moment < time(8) and not wish.says("am | morning | sunrise | dawn | breakfast"):
        hours = needed(hours_asked(wish, is_late=True))
    after, before = hours.window.after, hours.window.before
    if not hours.moment and after and before and after < before:
        said = replace(said, minutes=60 * (before.hour - after.hour) + before.minute - after.minute)
    return replace(said, at=moment_of(hours))


HANDLERS: dict[str, Handler] = {"booking": booking}
