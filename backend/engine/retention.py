"""How long searches and trips are kept: until they are deleted, unless a retention has been chosen for the store."""

import asyncio
import logging
import time
from contextlib import suppress
from datetime import UTC, date, datetime, timedelta
from functools import partial

from pydantic import ValidationError
from sqlalchemy import ColumnElement, Connection, delete, exists, select, tuple_

from backend.domain import words
from backend.engine.history_queries import BATCH, Position
from backend.memory.controls import merge_control, read_control, take_turn, write_control
from backend.memory.runs import TRIP
from backend.memory.schema import runs
from backend.memory.store import Store, StoreError
from backend.trip.itinerary.plan import Plan

RETENTION, FOREVER = "retention", "forever"
PRUNE_SECONDS = 3600
log = logging.getLogger(__name__)


async def kept_days(store: Store) -> int | None:
    """None if runs are kept until they are deleted."""
    chosen = await read_control(store, RETENTION) or FOREVER
    return None if chosen == FOREVER else int(chosen)


async def choose_retention(store: Store, days: int | None) -> None:
    await write_control(store, RETENTION, str(days or FOREVER))


def retention_in_words(days: int | None) -> str:
    if days is None:
        return "Searches and trips are kept until you delete them."
    return f"Searches and trips are kept for {words.count(days, 'day')}, and a trip until it is over."


async def keep_pruning(store: Store, setting: int | None) -> None:
    while True:
        with suppress(StoreError):
            if setting:
                await _adopt(store, setting)
                setting = None
            await prune(store)
        await asyncio.sleep(PRUNE_SECONDS)


async def _adopt(store: Store, days: int) -> None:
    """Applies VOUCH_KEEP_DAYS, which may set or lengthen the store's retention. One process's setting never shortens it."""

    def longer(chosen: str) -> str:
        return chosen if chosen == FOREVER else str(max(days, int(chosen or 0)))

    if await kept_days(store) != days and await merge_control(store, RETENTION, longer) != str(days):
        log.warning(
            "VOUCH_KEEP_DAYS is ignored, since this store keeps runs for longer. To change that: vouch keep %s",
            days,
        )


async def prune(store: Store) -> int:
    """Deletes the runs that are past the store's retention, and says how many. It acts once an hour, in one process."""
    days = await kept_days(store)
    if days is None or not await take_turn(store, "prune", PRUNE_SECONDS):
        return 0
    # VOUCH_NOW moves a run's `started_at`, so age is judged by the real clock and `due_at`, which follows that.
    # The start only narrows the query to what an index can find: old runs, and those made in a pretended future.
    now = time.time()
    cutoff, pruned = now - days * 86400, 0
    for started in (runs.c.started_at < cutoff, runs.c.started_at > now):
        after: Position | None = (-1e18, "")
        while after:
            count, after = await store.run(partial(_prune_batch, started, cutoff, after))
            pruned += count
    return pruned


def _prune_batch(
    started: ColumnElement[bool], cutoff: float, after: Position, connection: Connection
) -> tuple[int, Position | None]:
    is_old = runs.c.due_at < cutoff
    query = (
        select(runs.c.id, runs.c.started_at, runs.c.kind, runs.c.owner, runs.c.session_id)
        .where(started, is_old, tuple_(runs.c.started_at, runs.c.id) > after)
        .order_by(runs.c.started_at, runs.c.id)
    )
    rows = connection.execute(query.limit(BATCH)).all()
    searches = [row.id for row in rows if row.kind != TRIP]
    count = connection.execute(delete(runs).where(runs.c.id.in_(searches), is_old)).rowcount
    for owner, session_id in {(row.owner, row.session_id) for row in rows if row.kind == TRIP}:
        turns = (runs.c.owner == owner) & (runs.c.session_id == session_id) & (runs.c.kind == TRIP)
        is_recent = ~is_old | runs.c.started_at.between(cutoff, time.time())
        in_use = connection.scalar(select(exists().where(turns, is_recent)))
        if not in_use and not _is_ahead(connection, turns):
            count += connection.execute(delete(runs).where(turns, is_old)).rowcount
    return count, (rows[-1].started_at, rows[-1].id) if len(rows) == BATCH else None


def _is_ahead(connection: Connection, turns: ColumnElement[bool]) -> bool:
    """Whether a trip that the conversation planned has yet to end, anywhere on Earth."""
    yesterday = datetime.now(UTC).date() - timedelta(days=1)
    saved = connection.scalars(select(runs.c.result).where(turns, ~runs.c.injected)).all()
    return any(day >= yesterday for day in filter(None, map(_last_day, saved)))


def _last_day(saved: str) -> date | None:
    try:
        plan = Plan.model_validate_json(saved)
    except ValidationError:
        return None
    return plan.trip.days[-1].date if plan.trip and plan.trip.days else plan.request.end_date
