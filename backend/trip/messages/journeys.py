"""Answers a question about a plan's journeys and day trips."""

import datetime as dt
from collections.abc import Iterator, Sequence
from itertools import pairwise

from backend.domain import words
from backend.domain.categories.names import mentions
from backend.domain.inquiry import Inquiry
from backend.domain.place import Place
from backend.trip.itinerary.clocks import minutes
from backend.trip.itinerary.passages import VERBS
from backend.trip.itinerary.plan import Item, Trip
from backend.trip.messages.schedule import told

MOST_ITEMS = 6


def about_journeys(named: Sequence[Item], trip: Trip, inquiry: Inquiry) -> Iterator[str]:
    rides = [item for item in trip.items if item.kind == "travel" and not item.title.startswith("To ")]
    rides = [item for item in rides if item.title.startswith(VERBS.get(inquiry.mode, ""))] or rides
    to_town = [
        item
        for item in rides
        if any(
            item.end.date()
            == (stop.last_day if inquiry.leg == "start" and len(inquiry.places) < 2 else stop.first_day)
            and stop.name == place.name
            for stop in trip.route
            for place in inquiry.places[-1:]
        )
    ]
    stays = [item for item in trip.items if item.kind == "stay"] if inquiry.is_about_the_stay else []
    yield from map(
        told,
        (
            stays
            or (
                rides[-1:]
                if inquiry.leg == "end"
                else to_town or (rides[:1] if inquiry.leg else named or rides)
            )
        )[:MOST_ITEMS],
    )
    if inquiry.topic == "bags" and rides:
        is_unknown = any(line.offer and "bags" in line.offer.unknown for line in trip.budget.lines)
        yield (
            "The sources do not say that checked bags are included."
            if is_unknown
            else "The fares were found without checked bags."
        )


def about_rides(trip: Trip, inquiry: Inquiry) -> Iterator[str]:
    """The journeys by one mode, or the one to the last town that is named."""
    rides = [
        i for i in trip.items if i.kind == "travel" and i.end > i.start and not i.title.startswith("To ")
    ]
    names = [place.name for place in inquiry.places]
    for left, stop in pairwise(trip.route):
        if names and names[-1] == stop.name and set(names) <= {left.name, stop.name}:
            yield from (told(item) for item in rides if left.leaves <= item.start < stop.arrives)
            return
    if len(names) > 1:
        yield f"The plan has no journey from {names[0]} to {names[-1]}. It has these:"
    verb = VERBS.get(inquiry.mode, "")
    found = [item for item in rides if item.title.startswith(verb)]
    found = found[-1:] if inquiry.leg == "end" else found
    yield from list(_with_lengths(found)) or [
        f"The plan has no journey{f' by {inquiry.mode}' if verb else ''}."
    ]


def day_trips_to(places: Sequence[Place], trip: Trip) -> list[str]:
    """The day of each."""
    return [
        f"{day.day_trip} is a day trip from {day.place}, on day {number}, {words.day(day.date)}."
        for number, day in enumerate(trip.days, 1)
        if day.day_trip and any(mentions(place.name, day.day_trip) for place in places)
    ]


def _with_lengths(rides: Sequence[Item]) -> Iterator[str]:
    def length(ride: Item) -> int:
        return (ride.end.astimezone(dt.UTC) - ride.start.astimezone(dt.UTC)) // minutes(1)

    if len(rides) > 1:
        longest = max(rides, key=length)
        yield f"The longest is {words.duration(length(longest))}: {longest.title}, on {words.day(longest.start)}."
    yield from (f"{told(ride, is_brief=True)} It takes {words.duration(length(ride))}." for ride in rides)
