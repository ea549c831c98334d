"""The agents that research a route, all at once. Each adds its findings, or says what it could not get."""

import asyncio
from collections.abc import Awaitable, Callable, Sequence
from dataclasses import replace
from functools import partial, wraps
from typing import ParamSpec, TypeVar

from langgraph.runtime import Runtime, get_runtime

from backend.agents.state import Update
from backend.domain.codes import currency_of
from backend.trip.agents import questions
from backend.trip.agents.researcher import Question, Researcher
from backend.trip.agents.state import TripContext, TripState
from backend.trip.itinerary.findings import Findings
from backend.trip.itinerary.markup import plain
from backend.trip.itinerary.research import Researched, Sight
from backend.trip.tools.client import ToolFailed

ISLAND_TOWNS = 3
P = ParamSpec("P")
R = TypeVar("R", bound=Researched)


def noted(asked: Sequence[Question[R]], answers: Sequence[R | ToolFailed]) -> tuple[list[R | None], Findings]:
    """The answers, and their credits and gaps."""
    found = [None if isinstance(answer, ToolFailed) else answer for answer in answers]
    gaps = (
        f"{question.label}: {plain(gap, 300)}"
        for question, answer in zip(asked, answers, strict=True)
        for gap in ([f"missing. {answer}"] if isinstance(answer, ToolFailed) else answer.gaps)
    )
    credits = (credit for answer in found if answer for credit in answer.credits)
    return found, Findings(credits=tuple(credits), gaps=tuple(gaps))


async def ask_all(
    researcher: Researcher, agent: str, asked: Sequence[Question[R]]
) -> tuple[list[R | None], Findings]:
    return noted(asked, await asyncio.gather(*(researcher.answer(agent, question) for question in asked)))


def delegated(agent: Callable[P, Awaitable[Update]]) -> Callable[P, Awaitable[Update]]:
    """Wraps a node so that its failure loses only that agent's findings."""

    @wraps(agent)
    async def node(*args: P.args, **kwargs: P.kwargs) -> Update:
        researcher = get_runtime(TripContext).context.researcher
        found = await researcher.delegate(agent.__name__, partial(agent, *args, **kwargs))
        return {"findings": found} if isinstance(found, Findings) else found

    return node


async def weather(state: TripState, runtime: Runtime[TripContext]) -> Update:
    """Each stop is asked about for the whole trip, so that its answer holds when the nights are shared out anew."""
    researcher, places = runtime.context.researcher, state.route.places
    asked = [questions.weather(place, state.wishes.span, researcher.today) for place in places]
    found, notes = await ask_all(researcher, "weather", asked)
    days = {place.name: answer.days for place, answer in zip(places, found, strict=True) if answer}
    return {"findings": replace(notes, weather=days)}


def _with_planned_events(listed: tuple[Sight, ...], town: str, state: TripState) -> tuple[Sight, ...]:
    """A source gives only a few events for a span, so a trip of another length could lose one that it has."""
    if state.kept.request.dates == state.wishes.request.dates or town not in state.notebook.alternatives:
        return listed
    first, last = state.wishes.span
    planned = {i.title for i in state.kept.items if i.kind == "event" and first <= i.start.date() <= last}
    had = {
        s.name: s for s in state.notebook.alternatives[town].sights if s.kind == "event" and s.name in planned
    }
    return (*(sight for sight in listed if sight.name not in had), *had.values())


async def events(state: TripState, runtime: Runtime[TripContext]) -> Update:
    places = [*state.route.places, *(trip.place for trip in state.wishes.request.day_trips)]
    asked = [questions.sights(place, state.wishes.span) for place in places]
    found, notes = await ask_all(runtime.context.researcher, "events", asked)
    sights = {place.name: answer.sights for place, answer in zip(places, found, strict=True) if answer}
    sights = {town: _with_planned_events(listed, town, state) for town, listed in sights.items()}
    for place, answer in zip(places, found, strict=True):
        if answer and answer.towns and not answer.sights:  # a small island's guide lists them under its towns
            nearby = [questions.sights(town, state.wishes.span) for town in answer.towns[:ISLAND_TOWNS]]
            in_towns, more = await ask_all(runtime.context.researcher, "events", nearby)
            sights[place.name] = tuple(sight for town in in_towns if town for sight in town.sights)
            notes += more
    empty = tuple(
        f"The sources list nothing to see in {name}." for name, listed in sights.items() if not listed
    )
    guides = {place.name: answer.guide for place, answer in zip(places, found, strict=True) if answer}
    return {"findings": notes + Findings(sights=sights, guides=guides, gaps=empty)}


async def advice(state: TripState, runtime: Runtime[TripContext]) -> Update:
    countries = dict.fromkeys(place.country for place in state.route.places if place.country)
    asked = [questions.advice(country, state.wishes.request.passport) for country in countries]
    found, notes = await ask_all(runtime.context.researcher, "advice", asked)
    return {"findings": replace(notes, advice={answer.country: answer for answer in found if answer})}


async def tips(state: TripState, runtime: Runtime[TripContext]) -> Update:
    researcher, wishes = runtime.context.researcher, state.wishes
    tip_questions = (
        [questions.tips(wishes.places[0], "solo female travel")] if wishes.request.for_women else []
    )
    tip_questions += [questions.tips(place) for place in wishes.places]
    reading = [questions.articles(place, wishes.request.interests) for place in state.route.places]
    (threads, said), (pages, read) = await asyncio.gather(
        ask_all(researcher, "tips", tip_questions),
        ask_all(researcher, "tips", reading if wishes.request.interests else []),
    )
    articles = tuple(hit for found in pages if found for hit in found.hits)
    return {"findings": said + read + Findings(threads=tuple(filter(None, threads)), articles=articles)}


async def media(state: TripState, runtime: Runtime[TripContext]) -> Update:
    places = state.route.places
    found, notes = await ask_all(
        runtime.context.researcher, "media", [questions.media(place) for place in places]
    )
    return {
        "findings": replace(
            notes, media={p.name: answer for p, answer in zip(places, found, strict=True) if answer}
        )
    }


async def figures(state: TripState, runtime: Runtime[TripContext]) -> Update:
    """Exchange rates, for the allowances in dollars and the entry fees in local money, and the calendar's count."""
    researcher, wishes = runtime.context.researcher, state.wishes
    own = wishes.request.currency
    foreign = {"USD", *(currency_of(place.country) for place in state.route.places if place.country)}
    limits = (wishes.limit, *(wishes.request.at_stop(place.name).room_limit for place in state.route.places))
    foreign |= {money.currency for money in limits if money}
    (rates, notes), dates = await asyncio.gather(
        ask_all(researcher, "figures", [questions.rate(base, own) for base in sorted(foreign - {own})]),
        researcher.answer("figures", questions.calendar(wishes.span[0], wishes.days)),
    )
    counted = () if isinstance(dates, ToolFailed) else (dates,)
    return {"findings": replace(notes, rates=tuple(found.rate for found in rates if found), calendar=counted)}
