"""Holds an edited plan against the plan before it and the edit: was that done, and was the rest left alone?"""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial

from backend.domain import words
from backend.domain.request import Pin, TripRequest, Window
from backend.trip.itinerary.changes import journey_said
from backend.trip.itinerary.clocks import arrives_within, minute_of
from backend.trip.itinerary.fixtures import span_of
from backend.trip.itinerary.passages import UNKNOWN_MEANS, Passage
from backend.trip.itinerary.plan import Item, Trip
from backend.trip.itinerary.versions import changed_fields

_HOURS_OUT, _HOURS_HOME = {"departs", "arrives"}, {"returns", "lands_home"}
_JOURNEY_HOURS = {*_HOURS_OUT, *_HOURS_HOME, "sets_off_for"}
_OF_DAYS = {
    "pinned", "skipped", "appointments", "free_days", "swapped_days", "kept_free", "most_on_day", "most_sights",
    "starts_on", "meal_times", "lunch", "dinner", "rest", "day_ends", "interests", "dislikes", "fewer", "only_one",
    "unwanted", "not_eaten", "diet", "step_free", "free_sights", "meal_style", "passport", "by_taxi",
    "liked_kinds",
}  # fmt: skip
_OF_STAYS = {
    "room_style", "room_limit", "room_count", "hotel", "avoided_hotels", "amenities", "central_stay", "own_stay",
    "no_hostels", "hostels_ok",
}  # fmt: skip


@dataclass(frozen=True)
class Edit:
    was: TripRequest
    now: TripRequest
    before: Trip
    after: Trip

    @property
    def fields(self) -> set[str]:
        return changed_fields(self.was, self.now)

    @property
    def only_raises_budget(self) -> bool:
        was, now = self.before.budget, self.after.budget
        is_higher = now.limit is None or (was.limit is not None and now.limit > was.limit)
        return self.fields == {"budget"} and was.currency == now.currency and is_higher

    @property
    def dropped(self) -> list[str]:
        """The sights that go from the towns that stay, other than those left out by name."""
        stops = [stop for stop in self.before.route if stop.name in self.after.stops]
        had = (item for item in self.before.items if item.url and item.kind in ("visit", "event"))
        there = (item for item in had if any(stop.arrives <= item.start < stop.leaves for stop in stops))
        accounted_for = {*self.now.skipped, *(item.title for item in self.after.items)}
        return [item.title for item in there if item.title not in accounted_for]

    @property
    def new_pins(self) -> list[Pin]:
        return [pin for pin in self.now.pinned if pin not in self.was.pinned]


def way_out(trip: Trip) -> Item | None:
    return next((item for item in _rides(trip) if item.start < trip.route[0].arrives), None)


def way_home(trip: Trip) -> Item | None:
    return next((item for item in _rides(trip) if item.start >= trip.route[-1].leaves), None)


def journeys_named(edit: Edit, trip: Trip) -> list[Item]:
    """Those of that plan whose hours the edit names."""
    asked, had = edit.now.sets_off_for, edit.was.sets_off_for
    named = [
        way_out(trip) if edit.fields & _HOURS_OUT else None,
        *(_way_to(town, trip) for town in {*asked, *had} if asked.get(town) != had.get(town)),
        way_home(trip) if edit.fields & _HOURS_HOME else None,
    ]
    return [item for item in named if item]


def not_done(edit: Edit, on_offer: Sequence[Passage] = ()) -> Iterator[str]:
    """Why the plan cannot have what the edit asks."""
    was, now, after, fields = edit.was, edit.now, edit.after, edit.fields
    if fields <= _JOURNEY_HOURS:
        yield from _hours_not_met(edit, on_offer)
    for stop in after.route if after.stops == edit.before.stops and len(after.route) > 1 else ():
        asked = now.shares.get(stop.name) if "shares" in fields else None
        if asked not in (None, stop.nights):
            yield f"The journeys would leave {words.count(stop.nights, 'night')} in {stop.name}, not {asked}."
    if fields <= {"meal_times", "starts_on", "kept_free", "pinned"}:
        is_timed = (was.meal_times, was.starts_on) != (now.meal_times, now.starts_on)
        yield from (said for said in after.unmet if is_timed and said not in edit.before.unmet)
    if fields <= {"travel_by", "hotel", "at_stops"} and after.days == edit.before.days:
        yield from (said for said in after.unmet if said not in edit.before.unmet)


def _hours_not_met(edit: Edit, on_offer: Sequence[Passage]) -> Iterator[str]:
    now, stops = edit.now, edit.after.stops
    arriving = {town: [each for each in on_offer if each.hop.destination.name == town] for town in stops}
    homeward = [each for each in on_offer if each.hop.origin.name == stops[-1]]
    asked: tuple[tuple[Callable[[Trip], Item | None], Window | None, Window | None, list[Passage]], ...] = (
        (way_out, now.departs, now.arrives, arriving[stops[0]]),
        (way_home, now.returns, now.lands_home, homeward),
        *((partial(_way_to, t), hours, None, arriving.get(t, [])) for t, hours in now.sets_off_for.items()),
    )
    for way, leaves, arrives, others in asked:
        ride, old = way(edit.after), way(edit.before)
        if not (
            ride and (leaves or arrives) and old and old.url and ride in journeys_named(edit, edit.after)
        ):
            continue
        is_met = (not leaves or leaves.holds(ride.start.time())) and (
            not arrives or arrives_within(arrives, ride.start, ride.end)
        )
        is_lost = ride.title.startswith(UNKNOWN_MEANS) and not old.title.startswith(UNKNOWN_MEANS)
        if is_lost or not is_met:
            hours = (("leaves", leaves), ("arrives", arrives))
            wanted = " and ".join(f"{verb} {words.window(window)}" for verb, window in hours if window)
            nearest = _nearest([each for each in others if each.departs != old.start], leaves, arrives)
            yield f"I found nothing on offer that {wanted}.{nearest} You keep: {journey_said(old)}."


def _nearest(others: Sequence[Passage], leaves: Window | None, arrives: Window | None) -> str:
    first, last = span_of(leaves or arrives or Window())

    def minutes_off(passage: Passage) -> int:
        minute = minute_of(passage.departs if leaves else passage.arrives, passage.departs.date())
        return max(first - minute, minute - last, 0)

    if (best := min(others, key=minutes_off, default=None)) is None:
        return ""
    return f" The nearest other leaves at {best.departs:%H:%M} and arrives at {best.arrives:%H:%M}."


def side_effects(edit: Edit) -> Iterator[str]:
    """What else would change, of the journeys and hotels on which the edit has no bearing."""
    fields, before, after = edit.fields, edit.before, edit.after
    if not fields:
        return
    if (
        edit.was.first_stop
        and edit.was.first_stop == edit.now.last_stop
        and after.stops[0] != before.stops[0]
    ):
        yield f"starting in {after.stops[0]}, as a route stays in each town once"
    has_same_modes = all(
        edit.was.at_stop(town).travel_by == edit.now.at_stop(town).travel_by for town in after.stops
    )
    if fields <= {*_OF_DAYS, *_OF_STAYS, *_JOURNEY_HOURS, "at_stops"} and has_same_modes:
        had, named = {(item.title, item.start) for item in between_beds(before)}, journeys_named(edit, after)
        is_rescheduled = [s.first_day for s in before.route[1:]] != [s.first_day for s in after.route[1:]]
        for ride in between_beds(after):
            is_carried = is_rescheduled and ride not in (way_out(after), way_home(after))
            if (ride.title, ride.start) not in had and ride not in named and not is_carried:
                yield journey_said(ride)
    if fields <= {*_OF_DAYS, *_JOURNEY_HOURS, "at_stops"}:
        hotels = {stop.name: stop.stay.title for stop in before.route if stop.stay}
        for stop in after.route:
            is_named = edit.was.at_stops.get(stop.name) != edit.now.at_stops.get(stop.name)
            if stop.stay and not is_named and hotels.get(stop.name, stop.stay.title) != stop.stay.title:
                yield f"{stop.stay.title} in place of {hotels[stop.name]} in {stop.name}"


def _rides(trip: Trip) -> list[Item]:
    return [
        item
        for item in trip.items
        if item.kind == "travel" and item.start < item.end and not item.title.startswith("To ")
    ]


def between_beds(trip: Trip) -> Sequence[Item]:
    """Without the rides of day trips."""
    return [i for i in _rides(trip) if not any(s.arrives <= i.start < s.leaves for s in trip.route)]


def _way_to(town: str, trip: Trip) -> Item | None:
    stop = next((stop for stop in trip.route if stop.name == town), None)
    return next((item for item in reversed(between_beds(trip)) if stop and item.start < stop.arrives), None)
