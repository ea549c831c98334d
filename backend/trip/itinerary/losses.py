"""The large losses that an edit would bring without asking for them, for the check of its outcome."""

import datetime as dt
from collections.abc import Collection, Iterator

from backend.domain import words
from backend.domain.categories.names import mentions
from backend.trip.itinerary import tastes
from backend.trip.itinerary.changes import journey_said
from backend.trip.itinerary.clocks import is_overnight
from backend.trip.itinerary.outcome import Edit, between_beds, way_home, way_out
from backend.trip.itinerary.plan import Item, Trip
from backend.trip.itinerary.research import Sight
from backend.trip.itinerary.stays import is_a_hostel

MUCH_LONGER, HALF_AS_LONG_AGAIN = dt.timedelta(hours=2), 1.5
# An edit to one of these asks for some sights to go, without naming them.
_THINS_OUT = {
    "dislikes", "fewer", "unwanted", "only_one", "free_sights", "step_free", "free_days", "kept_free", "children",
}  # fmt: skip


def losses(edit: Edit, granted: Collection[str], listed: Collection[Sight]) -> Iterator[str]:
    """`granted` is what the message's own words ask for, as the pattern `granting` names it."""
    yield from _stops(edit, granted)
    yield from _travellers(edit, granted)
    if set(edit.before.stops).isdisjoint(edit.after.stops):
        return  # it is another trip, with nothing to hold against the last
    yield from _nights(edit)
    yield from _sights(edit, listed)
    yield from _bookings(edit)
    yield from _journeys(edit, granted)
    yield from _hostels(edit)


def _stops(edit: Edit, granted: Collection[str]) -> Iterator[str]:
    for stop in edit.before.route:
        is_refused = stop.name in edit.now.avoided and "removal" in granted
        is_replaced = "other places" in granted and edit.fields & {"destination", "stops", "city_count"}
        if stop.name not in edit.after.stops and not (is_refused or is_replaced):
            yield f"dropping {stop.name} and its {words.count(stop.nights, 'night')}"


def _travellers(edit: Edit, granted: Collection[str]) -> Iterator[str]:
    was, now = edit.was, edit.now
    loses_children = now.travellers - now.adults < was.travellers - was.adults
    is_counted = "headcount" in granted and not loses_children
    if now.travellers < was.travellers and "fewer people" not in granted and not is_counted:
        yield f"going as {words.party(now)}, not {words.party(was)}"


def _nights(edit: Edit) -> Iterator[str]:
    """A shorter trip, or one with a further stop, has to find its nights somewhere."""
    was, now, had = edit.was, edit.now, {stop.name: stop.nights for stop in edit.before.route}
    is_squeezed = now.nights < was.nights or not had.keys() >= set(edit.after.stops)
    for stop in (each for each in edit.after.route if each.nights < had.get(each.name, 0)):
        name = stop.name
        is_named = now.nights_at.get(name) != was.nights_at.get(name)
        is_named |= now.extra_nights.get(name, 0) < was.extra_nights.get(name, 0)
        is_gutted = stop.nights == 1 and had[name] > 2 and len(had) > 1
        if not is_named and (is_gutted or not is_squeezed):
            yield f"{words.count(stop.nights, 'night')} in {name}, not {had[name]}"


def _sights(edit: Edit, listed: Collection[Sight]) -> Iterator[str]:
    """Those that are pinned, a town's best known, the last for an interest, and any that a swap of days loses."""
    known, now = {sight.name: sight for sight in listed}, edit.now
    kept = [known[item.title] for item in edit.after.items if item.title in known]
    last: dict[str, list[str]] = {}
    for stop in (each for each in edit.before.route if each.name in edit.after.stops):
        there = (item for item in edit.before.items if stop.arrives <= item.start < stop.leaves)
        had = [known[item.title] for item in there if item.title in known]
        top = tastes.best_known(had)
        for sight in (each for each in had if each not in kept and each.name not in now.skipped):
            lacking = [
                interest
                for interest in tastes.suits(sight, now.interests)
                if not any(tastes.suits(other, [interest]) for other in kept)
            ]
            if any(mentions(sight.name, pin.name) for pin in now.pinned if pin in edit.was.pinned):
                yield f"dropping {sight.name}, which you asked for"
            elif sight.kind == "eat" or edit.fields & _THINS_OUT:
                continue
            elif "swapped_days" in edit.fields:
                yield f"dropping {sight.name}, which is closed or does not fit on the other day"
            elif sight is top:
                yield f"dropping {sight.name}, the best known of your sights in {stop.name}"
            elif lacking and sight.kind != "event" and now.nights >= edit.was.nights:
                last[sight.name] = lacking
    if last:
        interests = words.listed(dict.fromkeys(each for lacking in last.values() for each in lacking))
        yield f"dropping {words.listed(last)}, your only {'sights' if len(last) > 1 else 'sight'} for {interests}"


def _bookings(edit: Edit) -> Iterator[str]:
    towns = {(item.title, item.start.date()): _town_of(item, edit.before) for item in edit.before.items}
    for item in (each for each in edit.after.items if each.is_own):
        was, now = towns.get((item.title, item.start.date())), _town_of(item, edit.after)
        if was and now and was != now:
            yield f"being in {now}, not {was}, for “{item.title}” on {words.day(item.start)}"


def _town_of(item: Item, trip: Trip) -> str | None:
    return next((stop.name for stop in trip.route if stop.arrives <= item.start < stop.leaves), None)


def _journeys(edit: Edit, granted: Collection[str]) -> Iterator[str]:
    was, now = edit.was, edit.now
    if was.origin != now.origin or was.has_tickets != now.has_tickets:
        return
    for way in () if "night journey" in granted else (way_out, way_home):
        old, new = way(edit.before), way(edit.after)
        if old and new and is_overnight(new.start, new.end) and not is_overnight(old.start, old.end):
            yield f"travelling through the night ({journey_said(new)})"
    if any(was.at_stop(town).travel_by != now.at_stop(town).travel_by for town in edit.after.stops):
        return
    had = _lengths(edit.before)
    for (origin, town), length in () if "hire_car" in edit.fields else _lengths(edit.after).items():
        usual = had.get((origin, town), length)
        if length >= max(usual + MUCH_LONGER, usual * HALF_AS_LONG_AGAIN):
            longer, shorter = (words.duration(each // dt.timedelta(minutes=1)) for each in (length, usual))
            yield f"{longer} from {origin} to {town}, not {shorter}"


def _lengths(trip: Trip) -> dict[tuple[str, str], dt.timedelta]:
    """From door to door, by the two ends."""
    if not (rides := between_beds(trip)):
        return {}
    leaving = [("home", rides[0].start), *((stop.name, stop.leaves) for stop in trip.route)]
    arriving = [*((stop.name, stop.arrives) for stop in trip.route), ("home", rides[-1].end)]
    lengths = {
        (origin, town): end.astimezone(dt.UTC) - start.astimezone(dt.UTC)
        for (origin, start), (town, end) in zip(leaving, arriving, strict=True)
    }
    return {ends: length for ends, length in lengths.items() if length > dt.timedelta()}


def _hostels(edit: Edit) -> Iterator[str]:
    """A new stop may have one if an old stop did."""
    had = {stop.name: is_a_hostel(stop.stay) for stop in edit.before.route if stop.stay}
    for stop in edit.after.route:
        asked = edit.now.at_stop(stop.name)
        is_chosen = asked.hotel or asked.hostels_ok or had.get(stop.name, any(had.values()))
        if stop.stay and is_a_hostel(stop.stay) and not is_chosen:
            yield f"a hostel in {stop.name} ({stop.stay.title})"
