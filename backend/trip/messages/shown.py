"""What the reader is told of a conversation about a trip: the request so far, and the names on the screen."""

from collections.abc import Iterator
from dataclasses import replace
from datetime import date
from itertools import pairwise

from backend.domain.request import Buyer
from backend.language.claims import Listed, Shown, Situation, Transfer
from backend.language.reader import read
from backend.trip.itinerary.notebook import Alternatives, Notebook
from backend.trip.itinerary.plan import Plan, Trip
from backend.trip.itinerary.tastes import described
from backend.trip.messages.answers import nearby
from backend.trip.messages.names import place_in


def situation_for(text: str, notebook: Notebook, last: Plan | None, buyer: Buyer, today: date) -> Situation:
    if (wishes := notebook.wishes) is None:
        return Situation(buyer, today, only="trip")
    trip, options = (last.trip, last.options) if last else (None, ())
    suggested = tuple(filter(None, (place_in(option.name, option.country) for option in options)))
    shown = Shown(options=suggested)
    if trip:
        rides = [item.start.time() for item in trip.items if item.kind == "travel" and item.url]
        times = {"departs": rides[0], "returns": rides[-1]} if rides and wishes.request.origin else {}
        planned_for = notebook.versions[-1].planned_for if notebook.versions else wishes.request
        shown = replace(
            shown,
            times=times,
            is_unchanged=bool(last and last.question),
            last_message=last.message if last else "",
            towns=notebook.towns,
            cheap_stays=tuple(town for town in trip.stops if planned_for.at_stop(town).room_style == "cheap"),
            nights={stop.name: stop.nights for stop in trip.route},
            listed=tuple(_listed(trip, notebook)),
            transfers=tuple(_transfers(trip)),
            nearby=tuple(page.title for page in nearby(trip.stops, trip, notebook)),
        )
    situation = Situation(buyer, today, wishes.request, notebook.dialogue, shown, only="trip")
    if notebook.pending is None:
        return situation
    # A change that we asked about is dropped unless this message answers.
    asked = replace(situation, request=notebook.pending.request)
    answered = read(text, asked)
    if not answered.refusal and asked.asked in answered.stated:
        return asked
    return replace(situation, dialogue=notebook.dialogue.but(questions=()))


def _transfers(trip: Trip) -> Iterator[Transfer]:
    for left, stop in pairwise(trip.route):
        between = (item for item in trip.items if left.leaves <= item.start < stop.arrives)
        if rides := [item for item in between if item.kind == "travel"]:
            day = (rides[-1].start.date() - trip.days[0].date).days + 1
            yield Transfer(stop.name, rides[-1].start.time(), left.name, day)


def _listed(trip: Trip, notebook: Notebook) -> Iterator[Listed]:
    days = {day.date: number for number, day in enumerate(trip.days, 1)}
    planned, known = set(), {s.name: s for town in notebook.alternatives.values() for s in town.sights}
    for number, day in enumerate(trip.days, 1):
        for item in (each for each in day.items if each.url and each.kind in ("visit", "event", "meal")):
            stop = next((stop for stop in reversed(trip.route) if stop.arrives <= item.start), trip.route[0])
            planned.add(item.title)
            there = range(days[stop.first_day], days[stop.last_day] + 1)
            yield Listed(
                item.title,
                "meal" if item.kind == "meal" else "sight",
                day.day_trip or stop.name,
                number,
                there,
                summary=described(known[item.title]) if item.title in known else item.note,
            )
    stops = {stop.name: stop for stop in trip.route}
    earlier = {item.title for version in notebook.versions for item in version.items}
    for town, others in notebook.alternatives.items():
        there = (
            range(days[stops[town].first_day], days[stops[town].last_day] + 1) if town in stops else range(0)
        )
        for sight in (each for each in others.sights if each.name not in planned):
            yield Listed(
                sight.name,
                "meal" if sight.kind == "eat" else "sight",
                town,
                0,
                there,
                summary=described(sight),
                was_planned=sight.name in earlier,
            )
    for stop in trip.route:
        names = [
            offer.title
            for offer in (stop.stay, *notebook.alternatives.get(stop.name, Alternatives()).stays)
            if offer
        ]
        for name in dict.fromkeys(names):
            first = days[stop.first_day] if stop.stay and name == stop.stay.title else 0
            number = (
                notebook.numbered.index((stop.name, name)) + 1
                if (stop.name, name) in notebook.numbered
                else 0
            )
            yield Listed(name, "hotel", stop.name, first, number=number)
