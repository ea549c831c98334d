"""The first steps of a turn: what the message asks for, ideas if it names no place, and the route."""

import datetime as dt
from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from math import ceil

from langgraph.runtime import Runtime

from backend.agents.reading import read_message
from backend.agents.state import Update
from backend.core.threads import off_loop
from backend.domain import words
from backend.domain.answer import Status
from backend.domain.dialogue import Dialogue, Question
from backend.domain.place import Place, is_wide, lies_in
from backend.places import airport
from backend.trip.agents import questions
from backend.trip.agents.research import ask_all
from backend.trip.agents.state import TripContext, TripState
from backend.trip.guides.towns import for_interests
from backend.trip.itinerary import seasons
from backend.trip.itinerary.clocks import each_day
from backend.trip.itinerary.markup import blocks, text
from backend.trip.itinerary.passages import VERBS
from backend.trip.itinerary.plan import Plan
from backend.trip.itinerary.route import (
    choose_towns,
    holding,
    likely_first_night,
    most_bases,
    plan_route,
    stop_count,
)
from backend.trip.itinerary.versions import kept_for, still_assumed
from backend.trip.itinerary.wishes import NOTICE_DAYS, Wishes
from backend.trip.itinerary.writeup import write_options
from backend.trip.messages.names import place_in
from backend.trip.messages.overviews import compared
from backend.trip.messages.shown import situation_for
from backend.trip.messages.turn import restoring, turn_of, versions_in

KINDS = {"new": "A new trip", "refinement": "A change to the plan", "answer": "An answer to the question"}
WHICH = "Which would you like? Give its number or name, or any other place."
UNDONE, BACK_TO = "Undone. Back to", "Back to"
ONE_BASE_KM = 100


async def classify(state: TripState, runtime: Runtime[TripContext]) -> Update:
    researcher = runtime.context.researcher
    researcher.think("classify", "Reading your message")
    if wishes := runtime.context.repeats:
        return {"wishes": wishes, "plan": state.plan.but(request=wishes.request)}
    last, notebook = await runtime.context.recall()
    researcher.restart_deadline()  # it may have waited for the turn before
    if last and last.demo == state.plan.demo:
        researcher.remember(notebook.notes)
    message, context = state.plan.message, runtime.context
    situation = await off_loop(
        lambda: situation_for(message, notebook, last, researcher.settings.buyer, researcher.today)
    )
    reading = await read_message(message, situation, context.models, context.memos)
    versions = versions_in(notebook, last)
    if reading.version:
        old_plan, old_notebook = await context.recall_version(reading.version)
        reading, versions = (
            restoring(reading, old_notebook, situation),
            (*versions, *versions_in(old_notebook, old_plan)[-1:]),
        )
    turn = await off_loop(lambda: turn_of(reading, situation, notebook, last))
    if (
        last
        and last.trip
        and reading.inquiry
        and reading.inquiry.version
        and reading.inquiry.topic == "version"
    ):
        number = reading.inquiry.version
        turn = replace(turn, answer=compared((await context.recall_version(number))[0], last, number))
    researcher.think("classify", "A question about the plan" if turn.answer else KINDS[turn.kind])
    earlier, notebook = (
        last if turn.kind == "refinement" else None,
        notebook.but(versions=versions, numbered=turn.numbered),
    )
    # A turn that changes nothing is a "try again", which looks afresh.
    kept = kept_for(
        turn.wishes.request, versions if earlier and turn.changes else (), is_undo=reading.act == "undo"
    )
    if earlier and turn.changes and notebook.wishes:
        is_undo = reading.act == "undo"
        wishes = (
            turn.wishes.assuming(**kept.assumed) if is_undo else still_assumed(turn.wishes, notebook.wishes)
        )
        turn = replace(turn, wishes=wishes)
    is_accepted = reading.request == situation.dialogue.offered
    is_told = is_accepted and not situation.dialogue.read_from
    update = {
        "standing": notebook if earlier else None,
        "is_trial": turn.is_trial,
        "inquiry": turn.inquiry,
        "is_agreed": reading.act in ("undo", "refresh") or is_told,
        "going_back": (BACK_TO if reading.version else UNDONE) if reading.act == "undo" else "",
        "accepted": last.offer_terms if last and is_accepted else None,
        "kept": kept,
        "savings": kept.savings,
        "wishes": turn.wishes,
        "changes": turn.changes,
        "replaced": turn.replaced,
        "earlier": earlier,
        "dialogue": turn.dialogue,
        "notebook": notebook,
    }
    if not (turn.question or turn.answer):
        return update | {"plan": state.plan.but(title=turn.wishes.title, request=turn.wishes.request)}
    plan = unchanged(state.plan, earlier, turn.wishes).but(
        answer=turn.answer, response=blocks(*map(text, (turn.answer or turn.question or "").splitlines()))
    )
    if turn.question or not earlier:
        plan = plan.but(status=Status.NEEDS_INPUT, question=turn.question or (last and last.question))
        plan = plan.but(options=last.options) if last and reading.refusal else plan
    notebook = notebook.but(wishes=turn.wishes, dialogue=turn.dialogue, pending=turn.pending)
    if turn.offer or not turn.dialogue.offered:  # or else an earlier offer stays open
        plan = plan.but(offer=turn.offer, offer_terms=(turn.offer and turn.question) or "")
    return update | {"plan": plan, "notebook": notebook if earlier else notebook.but(towns=())}


def unchanged(plan: Plan, earlier: Plan | None, wishes: Wishes) -> Plan:
    """The plan of a turn that plans nothing. An earlier one stands."""
    if earlier and earlier.demo == plan.demo:
        status = Status.PARTIAL if earlier.gaps else Status.COMPLETE
        status = status if earlier.question else earlier.status
        return earlier.but(
            run_id=plan.run_id,
            message=plan.message,
            usage=plan.usage,
            status=status,
            question=None,
            answer=None,
            changes=(),
            reply="",
        )
    return plan.but(request=wishes.request, title=wishes.title if wishes.places else plan.title)


def asking(state: TripState, field: str, question: str) -> Update:
    """Ends the turn with a question about that field."""
    plan, notebook = unchanged(state.plan, state.earlier, state.wishes), state.notebook
    notebook = (
        notebook.but(pending=state.wishes)
        if state.earlier
        else notebook.but(wishes=state.wishes, pending=None, towns=())
    )
    return {
        "plan": plan.but(status=Status.NEEDS_INPUT, question=question, response=text(question)),
        "notebook": notebook.but(
            dialogue=notebook.dialogue.but(questions=(Question(field=field, text=question),))
        ),
    }


async def suggest(state: TripState, runtime: Runtime[TripContext]) -> Update:
    researcher, wishes = runtime.context.researcher, state.wishes
    researcher.think("suggest", "Looking for places that suit the season")
    start = wishes.request.start_date or researcher.today + dt.timedelta(NOTICE_DAYS)
    days = each_day(*(wishes.window or (start, start)))
    names = list(dict.fromkeys(f"{day:%B}" for day in days))
    seen = state.notebook.suggested if state.notebook.wishes == wishes else ()
    months = list(dict.fromkeys(day.month for day in days))
    options = await off_loop(lambda: seasons.suggest(wishes, months, place_in, seen))
    when = " to ".join(dict.fromkeys((names[0], names[-1])))
    plan = state.plan.but(
        status=Status.NEEDS_INPUT,
        title=f"Ideas for {when}",
        question=WHICH,
        options=options,
        response=write_options(options, when, WHICH),
    )
    dialogue = Dialogue(questions=(Question(field="destination", text=WHICH),))
    suggested = (*seen, *(option.name for option in options))
    return {
        "plan": plan,
        "notebook": state.notebook.but(
            wishes=wishes, dialogue=dialogue, pending=None, towns=(), suggested=suggested
        ),
    }


async def route(state: TripState, runtime: Runtime[TripContext]) -> Update:
    researcher, wishes = runtime.context.researcher, state.wishes
    named = wishes.request.stops or wishes.places
    nights = (wishes.span[1] - likely_first_night(wishes, named[0])).days
    if question := _too_short(wishes, named, nights):
        return asking(state, "length", question)
    # Towns that were chosen stay, as long as each can have two nights.
    named = state.kept.towns[: max(len(named), nights // 2)] or named
    areas = [place for place in named if is_wide(place)]
    towns = [place for place in named if place not in areas]
    if not wishes.request.city_count:  # "Japan: Tokyo and Kyoto" is those two
        areas = [area for area in areas if sum(lies_in(town, area) for town in towns) < 2]
    found, notes = await ask_all(researcher, "route", [questions.towns(area) for area in areas])
    room = max(
        stop_count(wishes, nights) - len(towns), sum(not any(lies_in(t, a) for t in towns) for a in areas)
    )
    for left, (area, answer) in zip(range(len(areas), 0, -1), zip(areas, found, strict=True), strict=True):
        known = (answer and answer.towns) or _without_a_guide(area)
        if not (listed := [town for town in known if town.name not in wishes.request.avoided]):
            why = " ".join((*notes.gaps, f"I could find no towns for {area.name}."))
            return asking(state, "destination", f"{why} Which towns would you like to visit?")
        listed = await off_loop(partial(for_interests, listed, wishes.request.interests))
        chosen = choose_towns(listed, min(ceil(room / left), most_bases(area, wishes, nights)), nights, towns)
        towns, room = towns + chosen, room - len(chosen)
    flights = [departs for title, departs in state.kept.journeys if title.startswith(VERBS["plane"])]
    planned = holding(plan_route(wishes, towns), flights)
    researcher.think("route", f"Researching {words.listed(place.name for place in planned.places)}")
    notebook = state.notebook.but(
        wishes=wishes, dialogue=state.dialogue, pending=None, towns=tuple(towns), suggested=()
    )
    is_from_a_guide = any(answer and answer.towns for answer in found) or bool(
        state.kept.towns and len(towns) > 1
    )
    return {"route": planned, "findings": notes, "notebook": notebook, "is_from_a_guide": is_from_a_guide}


def _too_short(wishes: Wishes, named: Sequence[Place], nights: int) -> str | None:
    on_the_way = wishes.days - 1 - nights
    least = max(len(named), 2 if on_the_way else 1)  # a journey of days is not made for one night
    if nights >= least or (wishes.days == 1 and len(named) == 1 and not on_the_way):
        return None
    why = (
        "the journey there takes too long"
        if least > len(named) or least == 1
        else f"each of {len(named)} stops needs a night"
    )
    fewer = ", or drop a stop" if len(named) > 1 else ""
    return (
        f"That cannot work in {words.count(wishes.days, 'day')}, since {why}. "
        f"The smallest change is to make it {on_the_way + least + 1} days{fewer}. How many days shall I plan?"
    )


def _without_a_guide(area: Place) -> Sequence[Place]:
    """Chooses towns with no guide: one base for a small area, and the cities of its main airports for a large one."""
    if (area.radius_km or 0) <= ONE_BASE_KM:
        return [area]
    served = filter(None, map(airport, area.codes))
    cities = filter(None, (place_in(place.name, place.country or "") for place in served))
    return list({city.name: city for city in cities if lies_in(city, area)}.values())
