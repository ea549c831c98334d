"""Holds a plan against the travellers' wishes: which it does not meet, and which no source can confirm."""

import datetime as dt
from collections.abc import Iterator, Sequence

from backend.domain import words
from backend.domain.categories.names import mentions
from backend.domain.request import Pin, Window
from backend.trip.itinerary import tastes
from backend.trip.itinerary.choosing import sight_named
from backend.trip.itinerary.clocks import clock, minute_of
from backend.trip.itinerary.findings import Findings
from backend.trip.itinerary.fixtures import KEPT_FREE, REST, listing_of, span_of
from backend.trip.itinerary.meals import meal_at
from backend.trip.itinerary.outcome import way_home, way_out
from backend.trip.itinerary.passages import UNKNOWN_MEANS, Passage
from backend.trip.itinerary.plan import Item, Stop, Trip
from backend.trip.itinerary.research import Sight
from backend.trip.itinerary.rests import time_not_kept
from backend.trip.itinerary.stays import has, is_a_hostel
from backend.trip.itinerary.timetable import UNKNOWN_WAY_MINUTES, within
from backend.trip.itinerary.travel import Travel, is_too_early
from backend.trip.itinerary.wishes import Wishes


def unmet_in(trip: Trip, travel: Travel, wishes: Wishes, findings: Findings) -> Iterator[str]:
    for pin in wishes.request.pinned:
        if why := why_not_pinned(pin, trip, wishes, findings):
            yield why
    made = {(item.start.date(), item.start.time()) for item in trip.items if item.is_own}
    for each in (each for each in wishes.request.appointments if (each.date, each.at) not in made):
        yield (
            f"{each.name}, on {words.day(each.date)} at {each.at:%H:%M}, is not in the days: "
            "you are travelling, away or booked elsewhere then."
        )
    yield from _hours_of_days(trip, wishes)
    for passage in travel.passages:
        hop = passage.hop
        way = f"from {hop.origin.name} to {hop.destination.name}"
        if hop.by and passage.mode != hop.by and (hop.km <= 1500 or hop.by == "plane"):
            yield f"No way was found to go {way} by {hop.by}."
        if not passage.is_timed:
            yield from _hours_unconfirmed(passage, way)
        elif missed := passage.hours_missed:
            yield (
                f"Nothing on offer {way} {words.listed(missed)}: this one leaves at {passage.departs:%H:%M} "
                f"and arrives on {words.day(passage.arrives)} at {passage.arrives:%H:%M}."
            )
        elif not passage.is_as_asked:
            yield f"Nothing on offer {way} fits your times or airlines, so this is the best of the rest."
        if is_too_early(passage, wishes):
            yield (
                f"The journey {way} leaves at {passage.departs:%H:%M}, "
                f"which means setting off too early, at {passage.sets_off:%H:%M}. "
                "To look for another, say when you would like to leave."
            )
    for stop in trip.route:
        hotel = wishes.request.at_stop(stop.name).hotel
        is_for_here = stop.name in wishes.request.at_stops or len(trip.route) == 1
        if (
            wishes.request.at_stop(stop.name).no_hostels
            and not hotel
            and stop.stay
            and is_a_hostel(stop.stay)
        ):
            yield f"Only a hostel was on offer in {stop.name}."
        if hotel and is_for_here and stop.stay and not mentions(stop.stay.title, hotel):
            yield f"No room at {hotel} was on offer in {stop.name}."


def _hours_unconfirmed(passage: Passage, way: str) -> Iterator[str]:
    """An estimate by land is put at the hours asked for, and its note says to check the timetable."""
    is_estimate = passage.mode and not passage.offer
    if passage.hours_missed or not is_estimate:
        for what, hours in (("a departure", passage.hop.departs), ("an arrival", passage.hop.arrives)):
            if hours:
                yield f"No source confirms {what} {way} {words.window(hours)}. Find one before you book."


def _hours_of_days(trip: Trip, wishes: Wishes) -> Iterator[str]:
    for number, day in enumerate(trip.days, 1):
        when = words.day(day.date)
        for asked in (each for each in wishes.request.meal_times if each.day == number):
            meals = [i.start.time() for i in day.items if i.kind == "meal" and meal_at(i.start) == asked.meal]
            if asked.at not in meals:
                yield f"{asked.meal} at {asked.at:%H:%M} does not fit on {when}."
        if starts := wishes.request.starts_on.get(number):
            busy = (i for i in day.items if i.kind not in ("free", "stay") and not i.is_own)
            if (first := next(busy, None)) and first.start.time() < starts:
                yield f"{when} cannot start at {starts:%H:%M}: it has “{first.title}” at {first.start:%H:%M}."


def why_not_pinned(pin: Pin, trip: Trip, wishes: Wishes, findings: Findings) -> str | None:
    """None if the plan has it as asked, or if no source lists it, which `cautions` says."""
    if (sight := _sight(pin, findings)) is None:
        return None
    if any(listing_of(each, [sight]) for each in wishes.request.appointments):
        return None
    item, days = (
        next((item for item in trip.items if item.title == sight.name), None),
        wishes.dates_of(pin.days),
    )
    if item and (not days or item.start.date() in days) and _is_in_hours(item, pin):
        return None
    town = next(name for name, listed in findings.sights.items() if sight in listed)
    there = [
        day.date for day in trip.days if town in (day.day_trip, *(s.name for s in _stops_on(trip, day.date)))
    ]
    possible = [day for day in there if day in (days or there)]
    when = (
        f"on {words.listed(map(words.day, possible or days), 'or')}" if days else f"while you are in {town}"
    )
    if not possible:
        why = f"{sight.name} is in {town}, and you are not there {when}."
    elif all(tastes.open_hours(sight.hours, day) == () for day in possible):
        why = f"{sight.name} is closed {when}."
    elif set(possible) <= set(wishes.dates_of(wishes.request.free_days)):
        why = f"{sight.name} does not fit {when}: you keep {words.listed(map(words.day, possible))} free."
    else:
        hours = f" (open {sight.hours_text})" if sight.hours_text else ""
        own = words.listed(dict.fromkeys(_own_time_in_the_way(sight, pin, possible, trip, wishes)))
        why = f"{sight.name}{hours} does not fit {when}{_hours_said(pin)}{f', around {own}' if own else ''}."
        if most := wishes.request.most_sights:
            why = f"{why[:-1]}, with at most {words.count(most, 'sight')} a day."
    return f"{why} It stays on {words.day(item.start)} at {item.start:%H:%M}." if item else why


def _hours_said(pin: Pin) -> str:
    if pin.hours is None:
        return ""
    is_exact = pin.hours.after == pin.hours.before
    return f" at {pin.hours.after:%H:%M}" if is_exact else f", {words.window(pin.hours)}"


def _own_time_in_the_way(
    sight: Sight, pin: Pin, days: Sequence[dt.date], trip: Trip, wishes: Wishes
) -> Iterator[str]:
    """What the travellers have fixed for when the sight is open for the visit, or for the way to it and back."""
    (first, last), length = span_of(pin.hours or Window()), tastes.visit_minutes(sight)
    for item, what in ((each, what) for each in trip.items if (what := _as_fixed(each, wishes))):
        day = item.start.date()
        hours = tastes.open_hours(sight.hours, day)
        possible = within(((0, clock(24)),) if hours is None else hours, (first, last + length), length)
        start, end = minute_of(item.start, day), minute_of(item.end, day)
        if day in days and within(possible, (start - UNKNOWN_WAY_MINUTES, end + UNKNOWN_WAY_MINUTES), 1):
            yield f"{what} ({item.start:%H:%M}–{item.end:%H:%M})"


def _as_fixed(item: Item, wishes: Wishes) -> str | None:
    """What to call an item whose hours the travellers chose."""
    request, day = wishes.request, item.start.date()
    if item.title in (REST, KEPT_FREE):
        return "your daily rest" if item.title == REST else f"the hours kept free on {words.day(day)}"
    if item.is_own:
        return f"your booking, {item.title}"
    meal = meal_at(item.start)
    is_timed = request.meal_time(meal, day) or (request.dinner if meal == "Dinner" else request.lunch)
    return f"your {meal.lower()}" if item.kind == "meal" and is_timed else None


def cautions(trip: Trip, wishes: Wishes, findings: Findings) -> Iterator[str]:
    request = wishes.request
    visited = [*trip.stops, *filter(None, (day.day_trip for day in trip.days))]
    pins = [pin for pin in request.pinned if not any(mentions(town, pin.name) for town in visited)]
    if unlisted := [f"“{pin.name}”" for pin in pins if _sight(pin, findings) is None]:
        yield (
            f"No source lists {words.listed(unlisted, 'or')} on this route, so the days do not include it. "
            "For a place out of town, say “day trip to” and its name."
        )
    yield from time_not_kept(trip, request)
    yield from _unserved(trip, request.interests, findings)
    for day in (day for day in trip.days if day.date in wishes.dates_of(request.free_days)):
        for item in day.items:
            if item.kind == "travel" and not item.title.startswith("To ") and item.end > item.start:
                yield f"{words.day(day.date)} is kept free, but it has a journey: {item.title}, at {item.start:%H:%M}."
    for stop in (stop for stop in trip.route if stop.stay):
        if lacking := [each for each in request.at_stop(stop.name).amenities if not has(stop.stay, each)]:
            yield f"No source confirms {words.listed(lacking, 'or')} at the stay in {stop.name}. Ask before you book."
    if request.free_sights:
        yield "Sights that list a fee are left out. One that lists no price may still charge."
    if request.diet:
        yield (
            f"{words.listed(request.diet).capitalize()}: places whose listing says so come first. "
            "Any other has a note that it is not confirmed, so ask when you book."
        )
    if request.not_eaten:
        yield (
            f"Places whose listing mentions {words.listed(request.not_eaten, 'or')} are left out. "
            "A listing is no menu, so ask when you order."
        )
    for stop in (stop for stop in trip.route if stop.stay and 5 <= stop.arrives.hour < 8):
        yield (
            f"You reach {stop.name} at {stop.arrives:%H:%M}, with no room until the afternoon. "
            "To sleep first, book the night before too."
        )
    if request.step_free:
        planned = {item.title for item in trip.items}
        level = [
            s.name
            for town in findings.sights.values()
            for s in town
            if s.name in planned and "level" in tastes.themes(s)
        ]
        yield (
            "Step-free: hikes, and sights whose listing mentions steps or a climb, are left out. No source confirms "
            f"access{f' but at {words.listed(level)}' if level else ''}, so ask each place before you go."
        )
    for way, hours, ride in (("there", request.departs, way_out), ("home", request.lands_home, way_home)):
        if hours and not ((found := ride(trip)) and (found.url or found.title.startswith(UNKNOWN_MEANS))):
            yield f"The plan does not choose your journey {way}, so it cannot hold it to {words.window(hours)}."
    if request.has_tickets:
        missing = [
            said
            for said, time in (
                ("we land at 3 pm", request.arrives or request.is_there),
                ("we fly home at 6 pm", request.returns),
            )
            if not time
        ]
        ends = (
            f" The route starts in {trip.stops[0]} and ends in {trip.stops[-1]}."
            if len(trip.stops) > 1
            else ""
        )
        times = (
            f" To fit the days to it, say, for example, {words.listed(f'“{said}”' for said in missing)}."
            if missing
            else ""
        )
        yield f"Your way there and back is booked, and is not in the total.{ends}{times}"


def _unserved(trip: Trip, interests: Sequence[str], findings: Findings) -> Iterator[str]:
    """Food and romance are met by more than sights."""
    titles = {item.title for item in trip.items}
    listed = [sight for town in findings.sights.values() for sight in town]
    for interest in (each for each in interests if listed and each not in ("food", "romance")):
        names = [sight.name for sight in listed if tastes.suits(sight, [interest])]
        if not names:
            yield f"The sources list nothing for {interest} on this route."
        elif titles.isdisjoint(names):
            yield f"The days have nothing for {interest}. To fit something in, ask “what else is there to see?”."


def _sight(pin: Pin, findings: Findings) -> Sight | None:
    return sight_named(pin.name, (sight for listed in findings.sights.values() for sight in listed))


def _is_in_hours(item: Item, pin: Pin) -> bool:
    """A meal may be at any hour of its mealtime, unless one was named."""
    if pin.hours is None or (item.kind == "meal" and pin.hours.after != pin.hours.before):
        return True
    return pin.hours.holds(item.start.time())


def _stops_on(trip: Trip, day: dt.date) -> list[Stop]:
    return [stop for stop in trip.route if stop.first_day <= day <= stop.last_day]
