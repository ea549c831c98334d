"""A user's past searches and trips: listing, repeating and deleting them."""

import math
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from datetime import date
from typing import Any
from zoneinfo import ZoneInfo

from backend.agents.carry_over import FollowUp
from backend.agents.state import SearchState
from backend.core.threads import off_loop
from backend.domain import words
from backend.domain.answer import Status
from backend.domain.request import BOOKINGS, Request
from backend.domain.result import Result
from backend.domain.value import Value
from backend.engine import history_queries
from backend.engine.engine import Engine
from backend.engine.history_queries import Entry, Position
from backend.engine.jobs import SearchJob
from backend.memory.runs import Saved
from backend.runs.commands import NotFound, Refused
from backend.runs.lifecycle import Lifecycle, RunHandle, new_id
from backend.trip.itinerary.plan import Plan
from backend.trip.job import TripJob
from backend.trip.store import SavedPlan, load_notebook

PAGE_SIZE = 20


class Page(Value):
    runs: tuple[Entry, ...]
    next: str | None
    """The cursor of the page after this one, if there may be more."""


async def past_runs(
    engine: Engine,
    *owners: str,
    limit: int = PAGE_SIZE,
    cursor: str | None = None,
    text: str = "",
    session_id: str | None = None,
) -> Page:
    before = _position(cursor) if cursor else None
    if text.strip() and session_id:
        raise Refused("Give either a text or a session_id, not both.")
    if text.strip():
        found = await history_queries.find_runs(engine.store, owners, text, limit, before)
    else:
        found = await history_queries.list_runs(engine.store, owners, limit, before, session_id)
    return Page(runs=tuple(found.entries), next=f"{found.end[0]!r}_{found.end[1]}" if found.end else None)


async def whose(engine: Engine, owners: Sequence[str], run_or_session_id: str) -> str | None:
    """The first of `owners` who has a run or a session with that id."""
    for owner in owners if run_or_session_id.isprintable() else ():
        if (
            engine.live(run_or_session_id, owner)
            or await history_queries.session_of(engine.store, owner, run_or_session_id)
            or await history_queries.session_run_ids(engine.store, owner, run_or_session_id)
        ):
            return owner
    return None


async def delete_run(engine: Engine, owner: str, run_id: str, whole_session: bool = False) -> list[str]:
    """Deletes runs and returns their ids. Any that is still running here is cancelled first."""
    session = await history_queries.session_of(engine.store, owner, run_id) if run_id.isprintable() else None
    if session is None and engine.live(run_id, owner) is None:
        raise NotFound("There is no run with that id.")
    run_ids = [run_id]
    if session and whole_session:
        run_ids = await history_queries.session_run_ids(engine.store, owner, *session)
    ours = {each: run for each in run_ids if isinstance(run := engine.live(each, owner), Lifecycle)}
    if set(await history_queries.running_among(engine.store, owner, run_ids)) - set(ours):
        raise Refused("It is still running in another process. Cancel it or let it end, and then delete it.")
    for run in ours.values():
        await run.cancel()
    await history_queries.delete_runs(engine.store, owner, run_ids)
    for each in run_ids:
        engine.forget(each)
    return run_ids


async def repeat_run(engine: Engine, owner: str, run_id: str, asker: str | None = None) -> RunHandle[Any]:
    """Runs the same request again in a new session, which belongs to `asker` or else to the owner."""
    saved = await engine.find(run_id, owner)
    if saved.result.status is Status.RUNNING:
        raise Refused("It is still running.")
    if isinstance(saved, SavedPlan):
        return await engine.submit(await _trip_again(engine, saved.result, owner, asker or owner))
    return await engine.submit(await _search_again(engine, saved, asker or owner))


async def _search_again(engine: Engine, saved: Saved, asker: str) -> SearchJob:
    """Repeats a search as a refresh would, so the user's pages and overruled offers are kept."""
    old, own, now = saved.result, (await engine.settings_of(asker)).buyer, engine.clock.now()
    if old.question or old.request.category is None:
        raise Refused(
            "That search was never fully understood, so there is nothing to repeat. Open it instead."
        )
    zone = old.timezone or own.timezone
    request = _still_ahead(old.request, now.astimezone(ZoneInfo(zone)).date())
    seed = Result(run_id=new_id(), session_id=new_id(), timezone=zone, demo=old.demo)
    buyer = own.but(country=request.country, currency=request.currency, timezone=zone)
    follow_up = FollowUp(saved, SearchState(seed, buyer, refresh=True), now)
    state = await off_loop(lambda: follow_up.edited(request, own.currency))
    return SearchJob(owner=asker, state=replace(state, result=state.result.but(query=old.query, changes=())))


async def _trip_again(engine: Engine, turn: Plan, owner: str, asker: str) -> TripJob:
    """Repeats a trip from the wishes as they were after that turn. None of its research is kept."""
    plan, notebook = await load_notebook(engine.store, owner, turn.session_id, until=turn.run_id)
    if plan is None or plan.trip is None or notebook.wishes is None:
        raise Refused("That conversation has no plan to repeat. Open it instead.")
    zone = ZoneInfo(engine.settings.buyer.timezone)
    if (first := notebook.wishes.span[0]) < engine.clock.now().astimezone(zone).date():
        raise Refused(_passed(first))
    message = f"Plan this again as I left it: {plan.title}, {words.dates(plan.request)}"
    fresh = Plan(run_id=new_id(), session_id=new_id(), message=message, title=plan.title, demo=plan.demo)
    profile = (await engine.settings_of(asker)).profile
    return TripJob(owner=asker, plan=fresh, repeats=notebook.wishes, profile=profile)


def _still_ahead(request: Request, today: date) -> Request:
    """Limits flexible dates or an event's range to the days that are left."""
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


def _passed(day: date) -> str:
    return f"Its date, {words.day(day)} {day.year}, has passed. Open it and ask again with a new date."


def _position(cursor: str) -> Position:
    started, _, run_id = cursor.partition("_")
    with suppress(ValueError):
        if math.isfinite(float(started)) and run_id and run_id.isprintable():
            return float(started), run_id
    raise Refused("cursor: it is not the `next` of an earlier page.")
