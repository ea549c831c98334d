"""The last steps of a turn: build the days, verify them, repair what can be, and write it all up."""

from collections.abc import Callable, Iterator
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
from backend.trip.agents.state import TripContext, TripState
from backend.trip.itinerary import repair as mend
from backend.trip.itinerary.assemble import assemble
from backend.trip.itinerary.markup import blocks, bullets, text
from backend.trip.itinerary.plan import StopWeather, Trip
from backend.trip.itinerary.verify import checks_of, find_flaws
from backend.trip.itinerary.versions import Saving, version_of
from backend.trip.itinerary.writeup import write_plan

MOST_REPAIRS = len(Saving) + 2
MOST_IMAGES = 4
MOST_CAUSES = 6
"""The most causes listed for a plan that failed outright. With no connection, every stop repeats them."""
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
    cheaper = await off_loop(lambda: mend.economised(state.trip, state.savings, build_with))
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
    trip = state.trip.but(
        checks=checks_of(state.trip, wishes, findings, state.flaws),
        repairs=(*mend.savings_said(state.savings), *state.trip.repairs),
        rescue=mend.rescue(state.trip, wishes, state.flaws),
    )
    gaps = tuple(dict.fromkeys((*findings.gaps, *_lacks(trip, state))))
    plan = state.plan.but(gaps=gaps, usage=state.plan.usage.but(rounds=state.round + 1))
    if not any((*findings.sights.values(), *findings.offers.values(), *findings.weather.values())):
        causes, rest = findings.gaps[:MOST_CAUSES], findings.gaps[MOST_CAUSES:]
        response = blocks(
            text(NOTHING_FOUND), bullets(map(text, causes)), f"And {len(rest)} more." if rest else ""
        )
        return {"plan": plan.but(status=Status.FAILED, trip=None, response=response)}
    pictured = [findings.media[name] for name in trip.stops if name in findings.media]
    credits = (credit.but(url=url) for credit in findings.credits if (url := web_link(credit.url)))
    plan = plan.but(
        status=Status.PARTIAL if gaps or state.flaws else Status.COMPLETE,
        trip=trip,
        weather=tuple(_weather(trip, state)),
        images=tuple(image for found in pictured for image in found.images[: MOST_IMAGES // len(pictured)]),
        video=next((found.video for found in pictured if found.video), None),
        credits=tuple(sorted(set(credits), key=lambda credit: (credit.name, credit.url))),
    )
    plan = plan.but(changes=tuple(_changes(trip, state)))
    earlier = state.notebook.versions if state.earlier else ()
    versions = (*earlier[-MOST_UNDOS:], version_of(wishes.request, state.notebook.towns, state.savings, trip))
    return {
        "plan": plan.but(response=write_plan(plan, wishes, findings)),
        "notebook": state.notebook.but(versions=versions),
    }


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
        idle = sum(all(item.kind not in ("visit", "event") for item in day.items) for day in days)
        if idle and state.findings.sights.get(stop.name):
            yield f"{stop.name} has {words.count(idle, 'free day')}, as the sources list nothing more that fits."


def _changes(trip: Trip, state: TripState) -> Iterator[str]:
    """What the user changed, and what came of it."""
    if not (state.earlier and (before := state.earlier.trip)):
        return
    yield from state.changes
    if set(before.stops) != set(trip.stops) and not state.wishes.request.stops and len(trip.stops) > 1:
        yield f"the route is now {words.listed(trip.stops)}"
    stays = [[stop.stay and stop.stay.key for stop in each.route] for each in (before, trip)]
    if any(change.endswith(" rooms") for change in state.changes) and stays[0] == stays[1]:
        yield "no such room was on offer, so the stays are the same"
    was, now = before.budget, trip.budget
    if (
        was.currency == now.currency
        and was.lacks_essentials == now.lacks_essentials
        and round(now.total - was.total)
    ):
        difference = Money(amount=round(abs(now.total - was.total), 0), currency=now.currency)
        yield f"{difference.written(state.wishes.request.country)} {'more' if now.total > was.total else 'less'} in all"
