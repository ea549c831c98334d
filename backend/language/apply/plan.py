"""Writes changes to a trip's days and stays into its request."""

import re
from collections.abc import Sequence
from dataclasses import replace
from datetime import time
from typing import cast

from backend.domain import words
from backend.domain.request import DayTrip, Pin, StopWishes, TripRequest, Window
from backend.domain.request.trip import MealTime
from backend.language.apply.fields import apply_field
from backend.language.apply.form import Form
from backend.language.apply.stops import place_near
from backend.language.claims import Claim, Listed
from backend.language.values import PlanEntry, Sum

FIELDS = ("sight", "day_trip", "free_day", "swapped_days")
_FURTHEST_TOWN_WORDS = 6
_MOST_NAMED = 5
_A_STEP_UP = re.compile(r"\b(better|nicer|upgrade|more comfortable)\b", re.IGNORECASE)


def apply_plan(form: Form, claims: Sequence[Claim]) -> None:
    for claim in claims:
        dict(zip(FIELDS, (_sight, _day_trip, _free_day, _swap), strict=True))[claim.field](
            form, claim, claim.value
        )


def _sight(form: Form, claim: Claim, entry: PlanEntry) -> None:
    """An unclear name is written down as typed, and the answer to our question puts the whole name in its place."""
    is_out, meant = claim.op == "avoid", entry.meant
    meant = tuple(each for each in meant if is_out and each.day in entry.days) or meant
    names = list(dict.fromkeys(each.name for each in meant))
    name, pinned, skipped = (
        names[0] if len(names) == 1 else entry.text,
        form.get("pinned"),
        form.get("skipped"),
    )
    old = next((pin for pin in pinned if pin.name == name), None)
    if claim.op == "add" and form.situation.asked == "sight":
        about = form.situation.dialogue.questions[0].about
        is_out, old = about in skipped, next((pin for pin in pinned if pin.name == about), None)
        pinned, skipped = (
            [pin for pin in pinned if pin.name != about],
            [each for each in skipped if each != about],
        )
        entry = replace(entry, days=old.days, hours=old.hours) if old else entry
    if len(names) > 1:
        form.ask("sight", f"Which do you mean: {words.listed(names[:_MOST_NAMED], 'or')}?", name)
    there = tuple(day for day in entry.days if meant and day in meant[0].days_there) or entry.days
    is_put_back = name in skipped and not (entry.days or entry.hours)
    day = (meant[0].day,) if entry.hours and len(meant) == 1 and meant[0].day else ()
    pin = [] if is_out or is_put_back else [Pin(name=name, days=there or day, hours=entry.hours)]
    at = _hour_of_a_meal(entry.hours) if len(names) == 1 and meant[0].kind == "meal" else None
    if pin and (hours := entry.hours) and len(names) == 1 and meant[0].kind == "meal":
        meal = "" if at else "lunch" if hours.middle.hour < 17 else "dinner"
        pin = [pin[0].but(hours=Window(after=at, before=at) if at else hours, meal=meal)]
    pin = [old] if pin and old and not (entry.days or entry.hours) else pin
    form.put(
        pinned=(*(each for each in pinned if each.name != name), *pin),
        skipped=(*(each for each in skipped if each != name), *[name] * is_out),
    )
    form.stated.add("sight")
    if at and pin and len(pin[0].days) == 1:
        asked = MealTime(day=pin[0].days[0], meal="Lunch" if at.hour < 17 else "Dinner", at=at)
        form.put(meal_times=with_meal_time(form.get("meal_times"), asked))


def _hour_of_a_meal(hours: Window | None) -> time | None:
    """That of "at 8" or "after 8". "In the evening" gives none."""
    is_named = hours and hours.after and hours.before in (None, hours.after) and hours.after != time(17)
    return hours.after if hours and is_named else None


def with_meal_time(times: Sequence[MealTime], new: MealTime) -> tuple[MealTime, ...]:
    return (*(each for each in times if (each.day, each.meal) != (new.day, new.meal)), new)


def _day_trip(form: Form, claim: Claim, entry: PlanEntry) -> None:
    trips, shown = form.get("day_trips"), form.situation.shown
    if entry.place:
        place = place_near(form, entry.place, "day_trip", next(iter(shown.towns), form.request.destination))
    elif trips and (claim.op == "avoid" or entry.days):
        place = trips[-1].place
    elif claim.op == "avoid":
        form.unused.append(claim)
        return
    else:
        ideas = (
            f" The guide suggests {words.listed(shown.nearby[:_MOST_NAMED], 'or')}." if shown.nearby else ""
        )
        form.ask("day_trip", f"A day trip to where?{ideas}")
        return
    if place.latitude is None and shown.towns and not form.questions:
        form.refuse(
            "day_trip", f"I do not know where {place.name} is, so nothing has changed. Name a town near it."
        )
    others = [trip for trip in trips if trip.place.name != place.name]
    is_wanted = claim.op != "avoid" and place.latitude is not None
    form.put(day_trips=(*others, *([DayTrip(place=place, days=entry.days)] if is_wanted else [])))
    form.stated.add("day_trip")
    if is_wanted and len(shown.towns) > 1 and any(town.name == place.name for town in shown.towns):
        form.put(stops=tuple(town for town in shown.towns if town.name != place.name))


def _free_day(form: Form, claim: Claim, entry: PlanEntry) -> None:
    days = set(form.get("free_days")) - set(entry.days)
    form.put(free_days=tuple(sorted(days if claim.op == "avoid" else {*days, *entry.days[:1]})))


def _swap(form: Form, _: Claim, entry: PlanEntry) -> None:
    other = dict(zip(entry.days, reversed(entry.days), strict=True))

    def swapped(days: Sequence[int]) -> tuple[int, ...]:
        return tuple(other.get(day, day) for day in days)

    if not any(all(day in each.days_there for day in entry.days) for each in form.situation.shown.listed):
        form.refuse("swapped_days", "Those days are in different towns, so they cannot change places.")
    form.put(
        swapped_days=(*form.get("swapped_days"), entry.days),
        free_days=swapped(form.get("free_days")),
        **{
            name: tuple(each.but(days=swapped(each.days)) for each in form.get(name))
            for name in ("pinned", "day_trips")
        },
    )


def is_for_a_stop(claim: Claim) -> bool:
    return claim.field in StopWishes.model_fields or (
        isinstance(claim.value, Sum) and claim.value.per == "night"
    )


def apply_at_stops(form: Form, claim: Claim, places: Sequence[Claim]) -> None:
    """ "A cheaper hotel in Kyoto" is about Kyoto alone. Said with no town, it holds for every stop."""
    request = cast(TripRequest, form.request)
    towns = _towns_of(form, claim, places)
    if claim.field == "hotel":
        _hotel(form, claim, claim.value, towns)
        return
    if claim.field == "hostels_ok":
        form.put(no_hostels=False, **({} if towns else {"hostels_ok": True}))
        for town in towns:
            _at(form, town, hostels_ok=True, no_hostels=None, room_style="cheap")
        return
    if claim.field in ("no_hostels", "central_stay"):
        form.put(**({} if towns else {claim.field: True}))
        for town in towns:
            _at(form, town, **{claim.field: True})
        return
    shown = form.situation.shown
    meant = towns or [town.name for town in shown.towns]
    is_a_step_up = (claim.field, claim.value) == ("room_style", "comfort") and _A_STEP_UP.search(claim.quote)
    if is_a_step_up and meant and set(meant) <= set(shown.cheap_stays):  # from a hostel, and not to a palace
        for town in meant:
            _at(form, town, room_style="value", hotel=None)
        return
    for town in towns:
        there = Form(request.at_stop(town), form.situation)
        apply_field(there, claim)
        _at(form, town, **{name: there.get(name) for name in there.stated & StopWishes.model_fields.keys()})
    if not towns:
        apply_field(form, claim)
    name = "room_limit" if claim.field == "budget" else claim.field
    for town in (
        towns or request.at_stops
    ):  # a new wish for the rooms takes the place of a hotel that was chosen
        _at(
            form,
            town,
            **({} if towns else {name: None}),
            **({"hotel": None} if name.startswith("room") else {}),
        )


def _towns_of(form: Form, claim: Claim, places: Sequence[Claim]) -> list[str]:
    """The towns that are named just after it, or in a change, just before. A journey is known by where it goes."""
    if claim.stops is not None:
        return list(claim.stops) if len(form.situation.shown.towns) > 1 else []
    stops, reach = (
        [town.name for town in form.situation.shown.towns],
        _FURTHEST_TOWN_WORDS if form.situation.shown.towns else 2,
    )
    named = [
        each
        for each in places
        if each.field in ("stops", "destination") and each.value and each.op != "avoid"
    ]
    near = [each for each in named if 0 <= each.start - claim.end <= reach]
    near = near or [each for each in named if stops and 0 <= claim.start - each.end <= reach]
    towns = [
        e.name
        for each in near
        for e in each.value.candidates
        if e.name in stops or (not stops and e.kind == "city")
    ]
    if claim.field == "travel_by" and len(set(towns)) > 1 and stops:
        return [max(towns, key=stops.index)]
    return [] if len(stops) == 1 else list(dict.fromkeys(towns))


def _hotel(form: Form, claim: Claim, entry: PlanEntry, towns: Sequence[str]) -> None:
    request = cast(TripRequest, form.request)
    ours = [each for each in form.situation.shown.listed if each.kind == "hotel" and each.day]
    meant: Sequence[Listed] = [
        each for each in entry.meant or (() if entry.text else ours) if each.town in (towns or [each.town])
    ]
    if not meant and entry.text and claim.op != "avoid":
        form.put(hotel=entry.text) if not towns else _at(form, towns[0], hotel=entry.text)
    elif not meant:
        form.unused.append(claim)
    elif len({each.town for each in meant}) > 1 or len({each.name for each in meant}) > 1:
        which = words.listed((f"{each.name} in {each.town}" for each in meant[:_MOST_NAMED]), "or")
        form.refuse("hotel", f"Which hotel do you mean: {which}? Say it again with its town or its name.")
    else:
        name, town = meant[0].name, meant[0].town
        others = [each for each in request.at_stop(town).avoided_hotels if each != name]
        if claim.op == "avoid":
            _at(form, town, hotel="", avoided_hotels=(*others, name))
        else:
            _at(form, town, hotel=name, own_stay="", avoided_hotels=tuple(others))


def _at(form: Form, town: str, **wishes: object) -> None:
    stops = form.get("at_stops")
    form.put(at_stops={**stops, town: stops.get(town, StopWishes()).but(**wishes)})
