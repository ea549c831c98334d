"""Holds an edit back when it cannot be had, or would change more than it names, and says what could be done."""

import datetime as dt
from collections.abc import Iterator, Sequence
from dataclasses import replace

from backend.agents.state import Update
from backend.domain import words
from backend.domain.answer import Status
from backend.domain.request import Pin, StopWishes, TripRequest
from backend.domain.request.trip import MealTime
from backend.language.plans.hints import granted_by
from backend.trip.agents.state import TripState
from backend.trip.agents.understand import unchanged
from backend.trip.itinerary.changes import MOST_NAMED
from backend.trip.itinerary.choosing import sight_named
from backend.trip.itinerary.losses import losses
from backend.trip.itinerary.markup import text
from backend.trip.itinerary.outcome import Edit, not_done, side_effects
from backend.trip.itinerary.outings import within_reach
from backend.trip.itinerary.passages import ways_for
from backend.trip.itinerary.plan import Trip
from backend.trip.itinerary.stays import choose_stay, is_cheaper
from backend.trip.itinerary.tastes import open_hours
from backend.trip.itinerary.unmet import why_not_pinned
from backend.trip.itinerary.versions import ON_SIGHTS

EARLY_DINNER = dt.time(17, 30)
MOST_EVENINGS_TRIED = 3
WOULD_FIT = "It would fit on {}. Say “yes” for that."
COULD_NOT = "So nothing has changed."
ALSO_CHANGES = "Nothing has changed yet, since that would also mean: {}. Say “yes” to go ahead."
ONLY_HOSTELS = (
    "No private room on offer is cheaper, so nothing has changed. A hostel is: {}. Say “yes” to take it."
)


def held_back(state: TripState, now: dt.datetime) -> Update | None:
    """The plan stands if the edit cannot be had, and until a "yes" if it would change more than it names."""
    if not (state.standing and (edit := state.edit)) or edit.only_raises_budget:
        return None
    if state.is_agreed:
        untold = list(_paid_sights(edit, state)) if state.accepted is not None else []
        return _held(state, _asking_about(untold, edit, state), state.wishes.request) if untold else None
    ways = (way for hop in state.route.hops for way in ways_for(hop, state.wishes, state.findings))
    on_offer = [passage for way in ways for passage in way if passage.is_timed]
    if reasons := [*not_done(edit, on_offer), *_pins_not_had(edit, state), *_too_far(edit, state)]:
        fits, offered = _another_time(edit, state, now) or ("", None)
        said = " ".join((*dict.fromkeys(reasons), COULD_NOT, fits)).rstrip()
        # That time was tried without the savings that it may need, so a "yes" is checked like any edit.
        return _held(state, said, offered, read_from=state.plan.message if offered else "")
    if not state.is_trial and (hostels := _hostels_to_offer(edit, state)):
        return _held(state, *hostels)
    if not state.is_trial and (others := _unasked(edit, state)):
        return _held(state, _asking_about(others, edit, state), state.wishes.request)
    return None


def _asking_about(unasked: Sequence[str], edit: Edit, state: TripState) -> str:
    return " ".join((ALSO_CHANGES.format("; ".join(unasked)), *_other_ways(edit, unasked, state)))


def _held(state: TripState, said: str, offered: TripRequest | None, read_from: str = "") -> Update:
    assert state.standing
    plan = unchanged(state.plan, state.earlier, state.wishes)
    plan = plan.but(
        offer="Make that change" if offered else None, offer_terms=said * bool(offered), response=text(said)
    )
    return {
        "plan": plan.but(answer=said)
        if state.is_trial
        else plan.but(status=Status.NEEDS_INPUT, question=said),
        "notebook": state.standing.but(dialogue=state.standing.dialogue.offering(offered, read_from)),
    }


def _pins_not_had(edit: Edit, state: TripState) -> Iterator[str]:
    """Why, if the edit asks only for sights and gets none of them, or if another sight was to go for one."""
    failed = [pin for pin in edit.new_pins if not is_kept(pin, edit.after, state)]
    is_a_swap = not set(edit.now.skipped) <= set(edit.was.skipped)
    is_all = edit.fields <= {"pinned", "skipped"} and failed == edit.new_pins
    for pin in failed if is_a_swap or is_all else ():
        yield why_not_pinned(pin, edit.after, state.wishes, state.findings) or (
            f"No source lists “{pin.name}” on this route. For a place out of town, say “day trip to” and its name."
        )


def _too_far(edit: Edit, state: TripState) -> Iterator[str]:
    """Why, if the edit asks only for day trips that are out of reach."""
    if edit.fields == {"day_trips"} and within_reach(state.route, state.wishes) == edit.was.day_trips:
        yield from (said for said in edit.after.unmet if said not in edit.before.unmet)


def _another_time(edit: Edit, state: TripState, now: dt.datetime) -> tuple[str, TripRequest] | None:
    """When the one sight that the edit asks for would fit, and what a "yes" to that asks for."""
    if len(edit.new_pins) != 1 or not edit.fields <= {"pinned", "skipped"}:
        return None
    listed = (sight for town in state.findings.sights.values() for sight in town)
    if (sight := sight_named(edit.new_pins[0].name, listed)) is None:
        return None
    towns = {town for town, sights in state.findings.sights.items() if sight in sights}
    open_days = [
        number
        for number, day in enumerate(edit.after.days, 1)
        if day.place in towns and open_hours(sight.hours, day.date) != ()
    ]
    had = {item.title: item.start for item in edit.before.items if item.kind in ("visit", "event")}
    for request in _looser(edit.now, edit.new_pins[0], open_days):
        trip = replace(state, wishes=state.wishes.but(request=request)).builder(now)(state.savings)
        planned = {item.title: item.start for item in trip.items}
        start = planned.get(sight.name)
        if start and start != had.get(sight.name) and set(trip.unmet) <= set(edit.before.unmet):
            dinner = f", with dinner at {EARLY_DINNER:%H:%M}" * (request.meal_times != edit.now.meal_times)
            gone = [name for name in had if name not in planned]
            instead = f", in place of {words.listed(gone)}" if gone else ""
            when = f"{words.day(start)} at {start:%H:%M}{dinner}{instead}"
            return WOULD_FIT.format(when), request.but(
                skipped=tuple(dict.fromkeys((*request.skipped, *gone)))
            )
    return None


def _looser(request: TripRequest, pin: Pin, open_days: Sequence[int]) -> Iterator[TripRequest]:
    """The nearest to what was asked first: at any hour, after an early dinner, and then on another day."""

    def on(*days: int) -> TripRequest:
        others = (each for each in request.pinned if each != pin)
        return request.but(pinned=(*others, Pin(name=pin.name, days=days)))

    def after_dinner(days: Sequence[int]) -> Iterator[TripRequest]:
        for day in days[:MOST_EVENINGS_TRIED] if request.dinner or request.meal_times else ():
            others = (each for each in request.meal_times if (each.day, each.meal) != (day, "Dinner"))
            yield on(day).but(meal_times=(*others, MealTime(day=day, meal="Dinner", at=EARLY_DINNER)))

    yield from [on(*pin.days)] if pin.hours else ()
    yield from after_dinner([day for day in open_days if day in pin.days])
    yield from [on()] if pin.days else ()
    yield from after_dinner([day for day in open_days if day not in pin.days])


def _hostels_to_offer(edit: Edit, state: TripState) -> tuple[str, TripRequest] | None:
    """The question, and what a "yes" asks for, when an edit for cheaper rooms finds no private one."""
    if not (may_offer_hostels(state) and edit.fields <= {"room_style", "at_stops", "hotel"}):
        return None
    had = {stop.name: stop.stay for stop in edit.before.route}
    hostels, sharing = {}, state.wishes.asking(hostels_ok=True)
    for base, stop in zip(state.route.bases, edit.after.route, strict=True):
        if edit.was.at_stop(stop.name).room_style != "cheap" == edit.now.at_stop(stop.name).room_style:
            if is_cheaper(stop.stay, had.get(stop.name)):
                return None
            if (bed := choose_stay(base, sharing, state.findings)) and is_cheaper(bed, had.get(stop.name)):
                hostels[stop.name] = bed
    if not hostels:
        return None
    beds = words.listed(f"{bed.title} in {town}" for town, bed in hostels.items())
    allowed = {town: edit.now.at_stops.get(town, StopWishes()).but(hostels_ok=True) for town in hostels}
    return ONLY_HOSTELS.format(beds), edit.now.but(at_stops={**edit.now.at_stops, **allowed})


def _unasked(edit: Edit, state: TripState) -> list[str]:
    """The large losses first, and then any other side effect."""
    listed = [sight for town in state.findings.sights.values() for sight in town]
    granted = granted_by(state.plan.message)
    if state.standing and state.standing.dialogue.offered == edit.now:
        granted |= granted_by(state.standing.dialogue.read_from)
    lost = [*losses(edit, granted, listed), *_paid_sights(edit, state)]
    return [*lost, *(each for each in side_effects(edit) if not any(each in loss for loss in lost))]


def _paid_sights(edit: Edit, state: TripState) -> Iterator[str]:
    """A new saving on sights, unless the edit sets the budget or accepts an offer that named the saving."""
    for saving in ON_SIGHTS.intersection(state.new_savings):
        if edit.dropped and "budget" not in edit.fields and saving not in (state.accepted or ""):
            yield f"{saving}, which drops {words.first_few(edit.dropped, MOST_NAMED)}"


def _other_ways(edit: Edit, unasked: Sequence[str], state: TripState) -> Iterator[str]:
    """What could be said in place of "yes"."""
    had = {stop.name: stop.nights for stop in edit.before.route}
    for stop in edit.after.route if edit.now.nights == edit.was.nights and "shares" in edit.fields else ():
        if (more := stop.nights - had.get(stop.name, stop.nights)) > 0:
            yield f"To make the trip longer instead, say “add {words.count(more, 'night')} in {stop.name}”."
    if set(state.savings) - set(state.kept.savings) and "budget" not in edit.fields:
        yield "The savings are for the budget’s sake: to do without them, raise the budget first."
    if any(each.startswith("a hostel") for each in unasked):
        yield "To keep to private rooms, say it again with “no hostels”."


def may_offer_hostels(state: TripState) -> bool:
    request = state.wishes.request
    return not (request.hostels_ok or request.no_hostels or state.wishes.is_careful)


def is_kept(pin: Pin, trip: Trip, state: TripState) -> bool:
    """If not, a caution or the check on wishes says why."""
    listed = (sight for town in state.findings.sights.values() for sight in town)
    return bool(sight_named(pin.name, listed)) and not why_not_pinned(pin, trip, state.wishes, state.findings)
