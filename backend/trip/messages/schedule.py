"""Answers a question about how a plan's time is spent: its nights, meals, free time, walking and ways to the airport."""

from collections.abc import Iterator, Sequence
from itertools import pairwise

from backend.domain import words
from backend.domain.inquiry import Inquiry
from backend.domain.place import is_wide, km_between
from backend.trip.itinerary.plan import Day, Item, Plan, Trip
from backend.trip.itinerary.stays import position
from backend.trip.itinerary.timetable import WALKING_KM

TOPICS = ("nights", "meals", "free_time", "busiest", "walking", "airport", "check_in", "free_sights")
_HOURS = {
    "morning": (0, 12),
    "lunch": (11, 17),
    "afternoon": (12, 18),
    "dinner": (17, 24),
    "evening": (17, 24),
}
MOST_LINES = 14


def about_the_days(plan: Plan, trip: Trip, days: Sequence[Day], inquiry: Inquiry) -> Iterator[str]:
    """`days` are those that it names, if any."""
    towns = {place.name for place in inquiry.places} & set(trip.stops) or set(trip.stops)
    meant = days or [day for day in trip.days if day.place in towns]
    items = [item for day in meant for item in in_the_part(day, inquiry)]
    match inquiry.topic:
        case "nights":
            for place in (
                each for each in inquiry.places if not is_wide(each) and each.name not in trip.stops
            ):
                yield f"{place.name} is not a stop of this plan."
            for stop in (each for each in trip.route if each.name in towns):
                if not days or any(stop.first_day <= day.date < stop.last_day for day in days):
                    bed = stop.stay.title if stop.stay else stop.own_stay
                    when = f"from {words.day(stop.first_day)}, leaving on {words.day(stop.last_day)}"
                    yield f"{stop.name}: {words.count(stop.nights, 'night')} {when}{f', at {bed}' if bed else ''}."
        case "meals":
            named = [item for item in items if item.kind == "meal" and (days or item.url)]
            if diet := words.listed(plan.request.diet):
                yield f"Only a listing can confirm {diet} food, and each note says if it does not. Ask before you order."
            meals = [told(item, is_brief=not (days or diet)) for item in named]
            yield from meals[:MOST_LINES] or ["The plan names no place to eat then."]
        case "free_time":
            free = [told(item, is_brief=True) for item in items if item.kind == "free"]
            if days and not free:
                yield from (told(item, is_brief=True) for item in items)
            yield from free[:MOST_LINES] or [
                "The plan marks no other time as free. To keep some, say “keep day 2 afternoon free”."
            ]
        case "check_in":
            yield from [told(item) for item in items if item.kind == "stay"] or ["The plan has no stay then."]
            yield "These are the plan's times. The hotel's own are on its page."
        case "free_sights":
            names = [
                item.title
                for item in items
                if item.kind == "visit" and (item.price or "").lower().startswith("free")
            ]
            yield (
                f"Listed as free: {words.listed(names)}."
                if names
                else "None of the plan's sights is listed as free."
            )
        case "busiest":
            counts = {
                words.day(day.date): sum(i.kind in ("visit", "event") for i in day.items) for day in trip.days
            }
            for name, count in (("fullest", max(counts.values())), ("lightest", min(counts.values()))):
                which = words.listed(day for day, n in counts.items() if n == count)
                yield f"The {name}, with {words.count(count, 'sight')}: {which}."
        case "walking":
            yield from (_walking(day, trip) for day in meant[:MOST_LINES])
            yield "Distances are as the crow flies, and leave out the walking at each sight."
        case "airport":
            rides = [item for item in trip.items if item.kind == "travel"]
            ways = [item for item in rides if item.title.endswith(("airport", "journey home"))]
            if inquiry.leg == "end" and ways:
                yield told(ways[-1], is_brief=True)
                return
            yield "The plan allows time to and from the airport, but does not say how to go. Ask “how do we get around?”."
            yield from (told(item, is_brief=True) for item in ways)


def in_the_part(day: Day, inquiry: Inquiry) -> list[Item]:
    first, last = _HOURS.get(inquiry.part, (0, 24))
    return [item for item in day.items if first <= item.start.hour < last]


def told(item: Item, *, is_brief: bool = False) -> str:
    other_day = f" on {words.day(item.end)}" if item.end.date() != item.start.date() else ""
    ends = "" if item.end == item.start else f" to {item.end:%H:%M}{other_day}"
    return f"{item.title}: {words.day(item.start)}, {item.start:%H:%M}{ends}. {'' if is_brief else item.note}".strip()


def _walking(day: Day, trip: Trip) -> str:
    points = [
        (i.latitude, i.longitude) for i in day.items if i.latitude is not None and i.longitude is not None
    ]
    bed = next(
        (position(s.stay) for s in trip.route if s.first_day < day.date < s.last_day and not day.day_trip),
        None,
    )
    ways = [
        km
        for km in (km_between(*pair) for pair in pairwise([bed, *points, bed] if bed else points))
        if km < 50
    ]
    rides = [km for km in ways if km > WALKING_KM]
    ridden = (
        f", and {words.count(len(rides), 'ride')} by bus, metro or taxi ({sum(rides):.0f} km)"
        if rides
        else ""
    )
    return f"{words.day(day.date)}: about {sum(ways) - sum(rides):.1f} km on foot between places{ridden}."
