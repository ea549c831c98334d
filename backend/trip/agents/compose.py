"""The last steps of a turn: build the days, verify them, repair what can be, and write it all up."""

from collections.abc import Callable, Iterator, Sequence
from functools import partial
from typing import Literal

from langgraph.runtime import Runtime
from langgraph.types import Command

from backend.agents.state import Update
from backend.core.threads import off_loop
from backend.domain import words
from backend.domain.address import web_link
from backend.domain.answer import Status
from backend.domain.dialogue import MOST_UNDOS
from backend.domain.money import Money
from backend.domain.request import Pin, StopWishes, TripRequest
from backend.language.plans.hints import granted_by
from backend.trip.agents.state import TripContext, TripState
from backend.trip.agents.understand import unchanged
from backend.trip.itinerary import repair as mend
from backend.trip.itinerary.assemble import assemble
from backend.trip.itinerary.briefing import entry_rules, safety_said, to_pack
from backend.trip.itinerary.changes import differences, journey_said
from backend.trip.itinerary.choosing import sight_named
from backend.trip.itinerary.losses import losses
from backend.trip.itinerary.markup import blocks, bullets, text
from backend.trip.itinerary.notebook import Alternatives, Notebook
from backend.trip.itinerary.outcome import Edit, journeys_named, not_done, side_effects
from backend.trip.itinerary.outings import within_reach
from backend.trip.itinerary.plan import StopWeather, Trip
from backend.trip.itinerary.research import TownGuide
from backend.trip.itinerary.stays import choose_stay, has, is_cheaper, stays_on_offer
from backend.trip.itinerary.unmet import cautions, why_not_pinned
from backend.trip.itinerary.verify import checks_of, find_flaws
from backend.trip.itinerary.versions import ON_SIGHTS, Saving, version_of
from backend.trip.itinerary.writeup import say_yes, write_plan, write_reply
from backend.trip.messages.answers import answer

MOST_REPAIRS = len(Saving) + 2
MOST_IMAGES = 4
MOST_STAYS_KEPT = 8
MOST_CAUSES = 6
"""The most causes listed for a plan that failed outright. With no connection, every stop repeats them."""
COULD_NOT = "That could not be done, so nothing has changed."
ALSO_CHANGES = "Nothing has changed yet, since that would also mean: {}. Say “yes” to go ahead."
ONLY_HOSTELS = (
    "No private room on offer is cheaper, so nothing has changed. A hostel is: {}. Say “yes” to take it."
)
NOT_USED = "I could not use {}."
NOTHING_FOUND = 'No tool or platform gave anything to plan with, so there is no plan. Say "try again" once this is mended:'


def _builder(state: TripState, context: TripContext) -> Callable[[tuple[Saving, ...]], Trip]:
    return partial(
        assemble, state.route, state.wishes, state.findings, context.researcher.clock.now(), kept=state.kept
    )


async def build(state: TripState, runtime: Runtime[TripContext]) -> Update:
    runtime.context.researcher.think("build", "Building the days")
    return {
        "plan": state.plan.but(trip=await off_loop(lambda: _builder(state, runtime.context)(state.savings)))
    }


async def verify(state: TripState, runtime: Runtime[TripContext]) -> Command[Literal["repair", "write"]]:
    runtime.context.researcher.think(
        "verify", "Checking the plan" if state.round == 0 else "Checking it again"
    )
    flaws = find_flaws(state.trip, state.wishes, state.findings)
    return Command(
        update={"flaws": flaws}, goto="repair" if flaws and state.round < MOST_REPAIRS else "write"
    )


async def repair(state: TripState, runtime: Runtime[TripContext]) -> Command[Literal["verify", "write"]]:
    build_with = _builder(state, runtime.context)
    cheaper = await off_loop(
        lambda: mend.economised(state.trip, state.savings, build_with, state.wishes.request.hostels_ok)
    )
    trip, savings = cheaper or (mend.struck_out(state.trip, state.flaws), state.savings)
    if trip == state.trip:
        return Command(goto="write")
    runtime.context.researcher.think(
        "repair", "Looking for savings" if cheaper else "Removing what failed a check"
    )
    update = {"plan": state.plan.but(trip=trip), "savings": savings, "round": state.round + 1}
    return Command(update=update, goto="verify")


async def write(state: TripState, runtime: Runtime[TripContext]) -> Update:
    runtime.context.researcher.think("write", "Writing it up")
    wishes, findings = state.wishes, state.findings
    if held := _held_back(state):
        return held
    if state.is_trial:
        return _priced(state)
    found = (*findings.sights.values(), *findings.offers.values(), *findings.weather.values())
    if not (any(found) or state.is_from_a_guide):
        causes, rest = findings.gaps[:MOST_CAUSES], findings.gaps[MOST_CAUSES:]
        response = blocks(
            text(NOTHING_FOUND), bullets(map(text, causes)), f"And {len(rest)} more." if rest else ""
        )
        gaps = tuple(dict.fromkeys((*findings.gaps, *_lacks(state.trip, state))))
        return {"plan": state.plan.but(status=Status.FAILED, trip=None, response=response, gaps=gaps)}
    rescue = mend.rescue(state.trip, wishes.asking(day_trips=within_reach(state.route, wishes)), state.flaws)
    if _may_offer_hostels(state) and _is_pinched(state):
        build_with = _builder(state, runtime.context)
        rescue = await off_loop(partial(mend.with_hostels, rescue, state.savings, build_with, wishes.request))
    trip = state.trip.but(
        checks=checks_of(state.trip, wishes, findings, state.flaws),
        repairs=(*mend.savings_said(state.savings), *state.trip.repairs),
        rescue=rescue and rescue.text,
    )
    gaps = tuple(dict.fromkeys((*findings.gaps, *_lacks(trip, state))))
    pictured = [findings.media[name] for name in trip.stops if name in findings.media]
    credits = (credit.but(url=url) for credit in findings.credits if (url := web_link(credit.url)))
    plan = state.plan.but(
        status=Status.PARTIAL if gaps or state.flaws else Status.COMPLETE,
        trip=trip,
        gaps=gaps,
        usage=state.plan.usage.but(rounds=state.round + 1),
        changes=tuple(_changes(trip, state)),
        offer=rescue and rescue.offer,
        weather=tuple(_weather(trip, state)),
        images=tuple(image for found in pictured for image in found.images[: MOST_IMAGES // len(pictured)]),
        video=next((found.video for found in pictured if found.video), None),
        credits=tuple(sorted(set(credits), key=lambda credit: (credit.name, credit.url))),
    )
    said = tuple(cautions(trip, wishes, findings))
    entry = tuple(entry_rules(trip, findings))
    has_new_passport = state.earlier and state.earlier.request.passport != wishes.request.passport
    news = (each for each in said if each not in state.notebook.cautions)
    unused = () if state.earlier else wishes.request.unread
    unread = NOT_USED.format(words.listed(f"“{each}”" for each in unused)) if unused else ""
    saved = () if state.earlier else mend.savings_said(state.savings)
    rules = entry if has_new_passport else ()
    reply = write_reply(plan, (state.replaced, unread, *saved, *news, *rules, *_warnings(state)))
    notebook = _noted(trip, rescue, state).but(
        cautions=said,
        entry=entry,
        advice=tuple(safety_said(trip, wishes, findings)),
        rates=findings.rates,
        packing=to_pack(plan.weather, trip, findings),
    )
    plan = plan.but(reply=reply, response=write_plan(plan, wishes, findings, state.replaced))
    if state.inquiry:
        told, numbered = answer(plan, notebook, state.inquiry)
        response = blocks(*map(text, told.splitlines()), plan.response)
        plan, notebook = (
            plan.but(reply=f"{reply}\n{told}", response=response),
            notebook.but(numbered=numbered),
        )
    return {"plan": plan, "notebook": notebook}


def _warnings(state: TripState) -> Iterator[str]:
    """The failed checks. An unmet wish is told once, and again only where it may be why nothing has changed."""
    edit = _edit(state)
    told = edit.before.unmet if edit and edit.before.days != edit.after.days else ()
    flaws = [flaw for flaw in state.flaws if flaw.detail not in told]
    checks = checks_of(state.trip, state.wishes, state.findings, flaws)
    return (check.detail for check in checks if not check.passed)


def _may_offer_hostels(state: TripState) -> bool:
    request = state.wishes.request
    return not (request.hostels_ok or request.no_hostels or state.wishes.is_careful)


def _is_pinched(state: TripState) -> bool:
    """Whether the plan is over its budget, or has just given up sights to meet it."""
    costs = state.trip.budget
    return (costs.limit is not None and costs.total > costs.limit) or not ON_SIGHTS.isdisjoint(
        _new_savings(state)
    )


def _new_savings(state: TripState) -> list[Saving]:
    last = state.notebook.versions[-1].savings if state.earlier and state.notebook.versions else ()
    return mend.savings_made(state.savings, (*last, *state.kept.savings))


def _edit(state: TripState) -> Edit | None:
    if not (state.earlier and state.earlier.trip and state.standing and state.standing.wishes):
        return None
    return Edit(state.standing.wishes.request, state.wishes.request, state.earlier.trip, state.trip)


def _held_back(state: TripState) -> Update | None:
    """The plan stands if the edit cannot be had, and until a "yes" if it would change more than it names."""
    if state.is_agreed or not (state.standing and (edit := _edit(state))):
        return None
    if reasons := [*not_done(edit), *_half_a_swap(edit, state)]:
        said, offered = " ".join((COULD_NOT, *reasons)), None
    elif not state.is_trial and (hostels := _hostels_to_offer(edit, state)):
        said, offered = hostels
    elif not state.is_trial and (others := _unasked(edit, state)):
        said = " ".join((ALSO_CHANGES.format("; ".join(others)), *_other_ways(edit, others, state)))
        offered = state.wishes.request
    else:
        return None
    plan = unchanged(state.plan, state.earlier, state.wishes)
    plan = plan.but(offer="Make that change" if offered else None, response=text(said))
    return {
        "plan": plan.but(answer=said)
        if state.is_trial
        else plan.but(status=Status.NEEDS_INPUT, question=said),
        "notebook": state.standing.but(dialogue=state.standing.dialogue.offering(offered)),
    }


def _half_a_swap(edit: Edit, state: TripState) -> Iterator[str]:
    """Why a sight that was to come in, as another goes, cannot be had."""
    if set(edit.now.skipped) <= set(edit.was.skipped):
        return
    for pin in (each for each in edit.now.pinned if each not in edit.was.pinned):
        if why := why_not_pinned(pin, edit.after, state.wishes, state.findings):
            yield why
        elif not _is_kept(pin, edit.after, state):
            yield f"No source lists “{pin.name}” on this route."


def _hostels_to_offer(edit: Edit, state: TripState) -> tuple[str, TripRequest] | None:
    """The question, and what a "yes" asks for, when an edit for cheaper rooms finds no private one."""
    if not (_may_offer_hostels(state) and edit.fields <= {"room_style", "at_stops", "hotel"}):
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
    lost = list(losses(edit, granted, listed))
    return [*lost, *(each for each in side_effects(edit) if not any(each in loss for loss in lost))]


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


def _priced(state: TripState) -> Update:
    """Answers "is it cheaper a week later?" with what the change would do, and offers it."""
    plan = unchanged(state.plan, state.earlier, state.wishes)
    standing, edit = state.standing, _edit(state)
    assert plan.trip and standing and edit
    was, now = (
        Money(amount=round(each.budget.total, 0), currency=each.budget.currency)
        for each in (plan.trip, state.trip)
    )
    is_different = any(differences(plan.trip, state.trip, state.wishes.request))
    plan = plan.but(offer="Make that change" if is_different else None)
    lacking = " without what could not be priced" * state.trip.budget.lacks_essentials
    country = plan.request.country
    lines: tuple[str, ...] = (
        f"Nothing has changed. It would come to {now.written(country)}{lacking}, against {was.written(country)} now:",
        *(f"• {change[0].upper()}{change[1:]}" for change in _changes(state.trip, state)),
        *(flaw.detail for flaw in state.flaws),
        say_yes(plan),
    )
    if not is_different and (rides := journeys_named(edit, state.trip)):
        lines = tuple(f"The plan already has one: {journey_said(ride)}." for ride in rides)
    return {
        "plan": plan.but(answer="\n".join(lines), response=blocks(*map(text, lines))),
        "notebook": standing.but(
            dialogue=standing.dialogue.offering(state.wishes.request if is_different else None)
        ),
    }


def _noted(trip: Trip, rescue: mend.Rescue | None, state: TripState) -> Notebook:
    """A day trip that is too far, or a time that a sight could not have, is forgotten once that has been said."""
    wishes, findings, notebook = state.wishes, state.findings, state.notebook
    pins = (
        Pin(name=pin.name) if why_not_pinned(pin, trip, wishes, findings) else pin
        for pin in wishes.request.pinned
    )
    wishes = wishes.asking(pinned=tuple(pins), day_trips=within_reach(state.route, wishes))
    stays = {base.place.name: stays_on_offer(base, wishes, findings) for base in state.route.bases}
    alternatives = {
        town: Alternatives(
            sights=findings.sights.get(town, ()),
            stays=tuple(stays.get(town, ())[:MOST_STAYS_KEPT]),
            guide=findings.guides.get(town, TownGuide()),
        )
        for town in dict.fromkeys((*stays, *findings.sights))
    }
    return notebook.but(
        wishes=wishes,
        versions=(
            *notebook.versions[-MOST_UNDOS:],
            version_of(wishes.request, notebook.towns, state.savings, trip),
        ),
        alternatives=alternatives,
        dialogue=notebook.dialogue.offering(rescue.request if rescue else None),
    )


def _weather(trip: Trip, state: TripState) -> Iterator[StopWeather]:
    for stop in trip.route:
        known = state.findings.weather.get(stop.name, ())
        if days := tuple(day for day in known if stop.first_day <= day.date <= stop.last_day):
            yield StopWeather(place=stop.name, days=days)


def _lacks(trip: Trip, state: TripState) -> Iterator[str]:
    if trip.budget.lacks_essentials:
        yield "Not every fare and stay has a price, so the total is too low."
    for stop in trip.route:
        days = [day for day in trip.days if stop.arrives.date() < day.date < stop.leaves.date()]
        days = [day for day in days if day.date not in state.wishes.dates_of(state.wishes.request.free_days)]
        idle = sum(all(item.kind not in ("visit", "event") for item in day.items) for day in days)
        if idle and state.findings.sights.get(stop.name) and not state.wishes.request.skipped:
            yield f"{stop.name} has {words.count(idle, 'free day')}, as the sources list nothing more that fits."


def _is_kept(pin: Pin, trip: Trip, state: TripState) -> bool:
    """If not, a caution or the check on wishes says why."""
    listed = (sight for town in state.findings.sights.values() for sight in town)
    return bool(sight_named(pin.name, listed)) and not why_not_pinned(pin, trip, state.wishes, state.findings)


def _changes(trip: Trip, state: TripState) -> Iterator[str]:
    """What the user changed, and what came of it."""
    if not (state.earlier and (before := state.earlier.trip)):
        return
    found = list(differences(before, trip, state.wishes.request))
    unkept = {f"pinned {pin.name}" for pin in state.wishes.request.pinned if not _is_kept(pin, trip, state)}
    yield from (each for each in state.changes if not each.startswith(tuple(unkept)))
    if saved := _new_savings(state):
        yield f"for the budget's sake, {words.listed(saved)}"
    yield from (each for each in found if each.removeprefix("the route is now ") not in state.changes)
    stays = [[stop.stay and stop.stay.title for stop in each.route] for each in (before, trip)]
    if any(change.endswith(" rooms") for change in state.changes) and stays[0] == stays[1]:
        yield "no such room was on offer, so the stays are the same"
    elif state.changes and not found and before.days == trip.days:
        yield from _already_had(trip, state)
        yield "the days are as they were"


def _already_had(trip: Trip, state: TripState) -> Iterator[str]:
    """Why an edit that was made has changed nothing."""
    if (edit := _edit(state)) is None or trip.unmet:
        return
    if "shares" in edit.fields:
        yield "the plan already had those nights"
    for stop in trip.route:
        was, now = (each.at_stop(stop.name).amenities for each in (edit.was, edit.now))
        if stop.stay and (there := [each for each in now if each not in was and has(stop.stay, each)]):
            yield f"{stop.stay.title} already lists that: {words.listed(there)}"
