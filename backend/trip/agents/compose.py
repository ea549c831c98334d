"""The last steps of a turn: build the days, verify them, repair what can be, and write it all up."""

import datetime as dt
from collections.abc import Iterator, Mapping
from dataclasses import replace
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
from backend.domain.request import Pin
from backend.trip.agents.holding import held_back, is_kept, may_offer_hostels
from backend.trip.agents.state import TripContext, TripState
from backend.trip.agents.understand import unchanged
from backend.trip.itinerary import repair as mend
from backend.trip.itinerary.briefing import entry_rules, safety_said, to_pack
from backend.trip.itinerary.changes import NEW_ROUTE, differences, journey_said
from backend.trip.itinerary.markup import blocks, bullets, text
from backend.trip.itinerary.notebook import Alternatives, Notebook
from backend.trip.itinerary.outcome import journeys_named
from backend.trip.itinerary.outings import within_reach
from backend.trip.itinerary.plan import StopWeather, Trip
from backend.trip.itinerary.research import TownGuide
from backend.trip.itinerary.stays import has, stays_on_offer
from backend.trip.itinerary.unmet import cautions, why_not_pinned
from backend.trip.itinerary.verify import checks_of, find_flaws
from backend.trip.itinerary.versions import ON_ROOMS, ON_SIGHTS, Saving, Version, version_of
from backend.trip.itinerary.writeup import say_yes, write_plan, write_reply
from backend.trip.messages.answers import answer

MOST_REPAIRS = len(Saving) + 2
MOST_IMAGES = 4
MOST_STAYS_KEPT = 8
MOST_CAUSES = 6
"""The most causes listed for a plan that failed outright. With no connection, every stop repeats them."""
NOT_USED = "I could not use {}."
NOTHING_FOR_THE_EDIT = "No tool or platform gave anything for that change, so the plan stays as it is:"
NOTHING_FOUND = 'No tool or platform gave anything to plan with, so there is no plan. Say "try again" once this is mended:'


async def build(state: TripState, runtime: Runtime[TripContext]) -> Update:
    runtime.context.researcher.think("build", "Building the days")
    built = await off_loop(lambda: _built(state, runtime.context.researcher.clock.now()))
    return {"plan": built.plan, "kept": built.kept}


def _built(state: TripState, now: dt.datetime) -> TripState:
    """A higher budget brings no journey or hotel that would cost the plan a sight."""

    def keeping(kept: Version) -> TripState:
        trip = replace(state, kept=kept).builder(now)(state.savings)
        return replace(state, kept=kept, plan=state.plan.but(trip=trip))

    built = keeping(state.kept)
    for part in ("journeys", "stays"):
        if (edit := built.edit) and edit.only_raises_budget and edit.dropped and not state.going_back:
            built = keeping(built.kept.but(**{part: getattr(state.notebook.versions[-1], part)}))
    return built


async def verify(state: TripState, runtime: Runtime[TripContext]) -> Command[Literal["repair", "write"]]:
    runtime.context.researcher.think(
        "verify", "Checking the plan" if state.round == 0 else "Checking it again"
    )
    flaws = find_flaws(state.trip, state.wishes, state.findings)
    return Command(
        update={"flaws": flaws}, goto="repair" if flaws and state.round < MOST_REPAIRS else "write"
    )


async def repair(state: TripState, runtime: Runtime[TripContext]) -> Command[Literal["verify", "write"]]:
    cheaper = await off_loop(lambda: _cheaper(state, runtime.context.researcher.clock.now()))
    trip, savings = cheaper or (mend.struck_out(state.trip, state.flaws), state.savings)
    if trip == state.trip:
        return Command(goto="write")
    runtime.context.researcher.think(
        "repair", "Looking for savings" if cheaper else "Removing what failed a check"
    )
    update = {"plan": state.plan.but(trip=trip), "savings": savings, "round": state.round + 1}
    return Command(update=update, goto="verify")


def _cheaper(state: TripState, now: dt.datetime) -> tuple[Trip, tuple[Saving, ...]] | None:
    def build_with(savings: tuple[Saving, ...], hotels: Mapping[str, str]) -> Trip:
        kept = state.kept.with_savings(savings).but(savings=savings)
        kept = kept.but(stays=hotels) if ON_ROOMS.intersection(savings) else kept
        return replace(state, kept=kept).builder(now)(savings)

    hostels_ok = state.wishes.request.hostels_ok
    cheaper = mend.economised(state.trip, state.savings, lambda each: build_with(each, {}), hostels_ok)
    if cheaper and (limit := cheaper[0].budget.limit) is not None and cheaper[0].budget.total <= limit:
        return mend.only_as_needed(*cheaper, state.kept, build_with)
    return cheaper


async def write(state: TripState, runtime: Runtime[TripContext]) -> Update:
    runtime.context.researcher.think("write", "Writing it up")
    wishes, findings = state.wishes, state.findings
    if held := await off_loop(lambda: held_back(state, runtime.context.researcher.clock.now())):
        return held
    if state.is_trial:
        return _priced(state)
    found = (*findings.sights.values(), *findings.offers.values(), *findings.weather.values())
    if not (any(found) or state.is_from_a_guide or _was_only_a_route(state)):
        return _nothing_found(state)
    rescue = mend.rescue(state.trip, wishes.asking(day_trips=within_reach(state.route, wishes)), state.flaws)
    if may_offer_hostels(state) and _is_pinched(state):
        build_with = state.builder(runtime.context.researcher.clock.now())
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
        offer_terms=rescue.text if rescue else "",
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
    is_asked = state.inquiry and any(each.topic == "entry" for each in (state.inquiry, *state.inquiry.others))
    rules = entry if has_new_passport and not is_asked else ()
    reply = write_reply(plan, (state.replaced, unread, *saved, *news, *rules, *_warnings(state)))
    reply = f"{state.going_back} {reply}".lstrip()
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
    """The failed checks. An unmet wish is told once, and again only after "try again"."""
    edit = state.edit
    told = edit.before.unmet if edit and edit.fields else ()
    flaws = [flaw for flaw in state.flaws if flaw.detail not in told]
    checks = checks_of(state.trip, state.wishes, state.findings, flaws)
    return (check.detail for check in checks if not check.passed)


def _is_pinched(state: TripState) -> bool:
    """Whether the plan is over its budget, or has just given up sights to meet it."""
    costs = state.trip.budget
    return (costs.limit is not None and costs.total > costs.limit) or not ON_SIGHTS.isdisjoint(
        state.new_savings
    )


def _was_only_a_route(state: TripState) -> bool:
    """Whether the plan that is being edited had no sight or stay either, and so loses nothing."""
    edit = state.edit
    return edit is not None and not any(item.url and item.kind != "travel" for item in edit.before.items)


def _nothing_found(state: TripState) -> Update:
    """A plan that was being edited stands."""
    gaps = state.findings.gaps
    causes, rest = gaps[:MOST_CAUSES], gaps[MOST_CAUSES:]
    said = NOTHING_FOR_THE_EDIT if state.edit else NOTHING_FOUND
    response = blocks(text(said), bullets(map(text, causes)), f"And {len(rest)} more." if rest else "")
    if state.edit:
        plan = unchanged(state.plan, state.earlier, state.wishes)
        question = " ".join((said, *causes))
        return {
            "plan": plan.but(status=Status.NEEDS_INPUT, question=question, response=response),
            "notebook": state.standing,
        }
    gaps = tuple(dict.fromkeys((*gaps, *_lacks(state.trip, state))))
    return {"plan": state.plan.but(status=Status.FAILED, trip=None, response=response, gaps=gaps)}


def _priced(state: TripState) -> Update:
    """Answers "is it cheaper a week later?" with what the change would do, and offers it."""
    plan = unchanged(state.plan, state.earlier, state.wishes)
    standing, edit = state.standing, state.edit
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
    said = "\n".join(lines)
    return {
        "plan": plan.but(answer=said, offer_terms=said * is_different, response=blocks(*map(text, lines))),
        "notebook": standing.but(
            dialogue=standing.dialogue.offering(state.wishes.request if is_different else None)
        ),
    }


def _noted(trip: Trip, rescue: mend.Rescue | None, state: TripState) -> Notebook:
    """A day trip that is too far, or a pin that could not be had, is forgotten once that has been said."""
    wishes, findings, notebook = state.wishes, state.findings, state.notebook
    wishes = wishes.asking(
        pinned=tuple(_pins_to_keep(trip, state)), day_trips=within_reach(state.route, wishes)
    )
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
            version_of(wishes.request, notebook.towns, state.savings, trip).but(assumed=wishes.assumed),
        ),
        alternatives=alternatives,
        dialogue=notebook.dialogue.offering(rescue.request if rescue else None),
    )


def _pins_to_keep(trip: Trip, state: TripState) -> Iterator[Pin]:
    """One that an edit asked for in vain goes back to what it was. Any other loses only its time."""
    edit = state.edit
    for pin in state.wishes.request.pinned:
        if not why_not_pinned(pin, trip, state.wishes, state.findings):
            yield pin
        elif edit and pin in edit.new_pins:
            yield from (each for each in edit.was.pinned if each.name == pin.name)
        else:
            yield Pin(name=pin.name)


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


def _changes(trip: Trip, state: TripState) -> Iterator[str]:
    """What the user changed, and what came of it."""
    if not (state.earlier and (before := state.earlier.trip)):
        return
    found = list(differences(before, trip, state.wishes.request))
    unkept = {f"pinned {pin.name}" for pin in state.wishes.request.pinned if not is_kept(pin, trip, state)}
    # The places that were asked for are not listed beside the route that they make.
    is_rerouted = any(each.startswith(NEW_ROUTE) for each in found)
    places = words.listed(place.name for place in state.wishes.request.stops or state.wishes.places)
    asked = [each for each in state.changes if not (is_rerouted and each == places)]
    yield from (each for each in asked if not each.startswith(tuple(unkept)))
    if saved := state.new_savings:
        yield f"for the budget's sake, {words.listed(saved)}"
    yield from (each for each in found if each not in asked)
    stays = [[stop.stay and stop.stay.title for stop in each.route] for each in (before, trip)]
    if (
        any(change.endswith(" rooms") or " room in " in change for change in state.changes)
        and stays[0] == stays[1]
    ):
        yield "no such room was on offer, so the stays are the same"
    elif state.changes and not found and before.days == trip.days:
        yield from _already_had(trip, state)
        yield "the days are as they were"


def _already_had(trip: Trip, state: TripState) -> Iterator[str]:
    """Why an edit that was made has changed nothing."""
    if (edit := state.edit) is None or trip.unmet:
        return
    if "shares" in edit.fields:
        yield "the plan already had those nights"
    for stop in trip.route:
        was, now = (each.at_stop(stop.name).amenities for each in (edit.was, edit.now))
        if stop.stay and (there := [each for each in now if each not in was and has(stop.stay, each)]):
            yield f"{stop.stay.title} already lists that: {words.listed(there)}"
