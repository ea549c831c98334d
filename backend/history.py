"""A user's past searches and trips: listing, repeating and deleting them."""

import math
from datetime import date
from typing import Any
from zoneinfo import ZoneInfo

from backend.agents.state import SearchState
from backend.ask import NotFound, Refused, Say
from backend.engine import Engine
from backend.jobs import SearchJob
from backend.lifecycle import Lifecycle, RunHandle, new_id
from backend.market import words
from backend.market.request import BOOKINGS, Request
from backend.market.result import Result, Status
from backend.market.trip.plan import Plan
from backend.market.value import Value
from backend.memory import history as record
from backend.memory.history import Entry, Position

PAGE_SIZE = 20


class Page(Value):
    runs: tuple[Entry, ...]
    next: str | None
    """The cursor of the page after this one, if there may be more."""


async def past_runs(
    engine: Engine,
    owner: str,
    limit: int = PAGE_SIZE,
    cursor: str | None = None,
    text: str = "",
    session_id: str | None = None,
) -> Page:
    before = _position(cursor) if cursor else None
    if text.strip() and session_id:
        raise Refused("Give either a text or a session_id, not both.")
    if text.strip():
        found = await record.find_runs(engine.store, owner, text, limit, before)
    else:
        found = await record.list_runs(engine.store, owner, limit, before, session_id)
    return Page(runs=tuple(found.entries), next=f"{found.end[0]!r}_{found.end[1]}" if found.end else None)


async def delete_run(engine: Engine, owner: str, run_id: str, whole_session: bool = False) -> list[str]:
    """The ids of what was deleted. What is still running here is cancelled first."""
    session = await record.session_of(engine.store, owner, run_id) if run_id.isprintable() else None
    if session is None and engine.live(run_id, owner) is None:
        raise NotFound("There is no run with that id.")
    doomed = (
        await record.session_run_ids(engine.store, owner, *session) if session and whole_session else [run_id]
    )
    ours = {each: run for each in doomed if isinstance(run := engine.live(each, owner), Lifecycle)}
    if set(await record.running_among(engine.store, owner, doomed)) - set(ours):
        raise Refused("It is still running in another process. Cancel it or let it end, and then delete it.")
    for run in ours.values():
        await run.cancel()
    await record.delete_runs(engine.store, owner, doomed)
    for each in doomed:
        engine.forget(each)
    return doomed


async def repeat_run(engine: Engine, owner: str, run_id: str) -> RunHandle[Any]:
    """Asks again, in a new session, for what was understood then: "next Friday" stays the day that it was."""
    answer = (await engine.find(run_id, owner)).result
    if answer.status is Status.RUNNING:
        raise Refused("It is still running.")
    buyer = engine.environment.settings().buyer
    zone = answer.timezone if isinstance(answer, Result) and answer.timezone else buyer.timezone
    today = engine.clock.now().astimezone(ZoneInfo(zone)).date()
    if isinstance(answer, Plan):
        return await engine.chat(Say(message=_trip_message(answer, today), demo=answer.demo), owner)
    if answer.question or answer.request.category is None:
        raise Refused(
            "That search was never fully understood, so there is nothing to repeat. Open it instead."
        )
    request = _still_ahead(answer.request, today)
    fresh = Result(
        run_id=new_id(),
        session_id=new_id(),
        query=answer.query,
        request=request,
        timezone=zone,
        demo=answer.demo,
    )
    buyer = buyer.but(country=request.country, currency=request.currency, timezone=zone)
    return await engine.submit(SearchJob(owner=owner, state=SearchState(fresh, refresh=True), buyer=buyer))


def _still_ahead(request: Request, today: date) -> Request:
    """Of flexible dates or an event's range, only the days that are left."""
    if (flexible := request.flexible) and flexible.earliest < today:
        flexible = flexible.but(earliest=today, give_or_take=None)
        if not (left := flexible.combinations()):
            raise Refused(_passed(flexible.latest))
        return request.on(left[0]).but(flexible=flexible)
    if request.start_date is None or request.start_date >= today:
        return request
    if request.category in BOOKINGS or request.end_date is None or request.end_date < today:
        raise Refused(_passed(request.start_date))
    return request.but(start_date=today)


def _trip_message(plan: Plan, today: date) -> str:
    """The trip as its turns left it, in one message."""
    if plan.trip is None:
        raise Refused("That conversation has no plan to repeat. Open it instead.")
    request, first, last = plan.request, plan.trip.days[0].date, plan.trip.days[-1].date
    if first < today:
        raise Refused(_passed(first))
    limit = plan.trip.budget.limit
    parts = (
        f"Plan a trip to {words.listed(plan.trip.stops)}"
        + (f" from {request.origin.name}" if request.origin else ""),
        f"{first} to {last}",
        f"for {words.party(request)}",
        f"budget {limit:f} {plan.trip.budget.currency}" if limit else "",
        f"I love {words.listed(request.interests)}" if request.interests else "",
    )
    return ", ".join(filter(None, parts))


def _passed(day: date) -> str:
    return f"Its date, {words.day(day)} {day.year}, has passed. Open it and ask again with a new date."


def _position(cursor: str) -> Position:
    started, _, run_id = cursor.partition("_")
    try:
        if math.isfinite(float(started)) and run_id and run_id.isprintable():
            return float(started), run_id
    except ValueError:
        pass
    raise Refused("cursor: it is not the `next` of an earlier page.")
