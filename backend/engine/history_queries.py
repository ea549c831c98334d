"""Queries that list and delete past runs in the store."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import UTC, datetime
from functools import partial
from typing import Any, Literal

from pydantic import ValidationError
from pydantic_core import from_json
from sqlalchemy import (
    ColumnElement,
    Connection,
    FromClause,
    Row,
    Select,
    delete,
    exists,
    func,
    select,
    tuple_,
)

from backend.domain.answer import Status
from backend.domain.folding import without_accents
from backend.domain.money import Money
from backend.domain.result import Result
from backend.domain.value import Value
from backend.memory.interrupted import RUN_STOPPED, is_interrupted, is_under_way
from backend.memory.runs import TRIP
from backend.memory.schema import runs
from backend.memory.store import Store
from backend.trip.itinerary.plan import Plan
from backend.trip.store import note_deleted

BATCH = 200
"""Runs per transaction, so that a search never waits long for the store."""
MOST_SCANNED = 5000
"""Sessions that one call of the filter reads."""
HEAD_LENGTH = 1500
"""How much of a stored result the filter reads. What was asked comes first in it."""
ASKED_FIELDS = ("query", "follow_up", "message", "title")
UNREADABLE = "A run that cannot be read"

Position = tuple[float, str]
"""A run's start and id, which together order the list."""


class Entry(Value):
    """A summary of one run."""

    run_id: str
    session_id: str
    kind: Literal["search", "trip"]
    at: datetime
    status: Status
    demo: bool
    steps: int
    """How many runs its session holds: follow-ups and revisions, or turns."""
    title: str = UNREADABLE
    said: str | None = None
    """The follow-up or message that led to it."""
    summary: str = ""
    total: Money | None = None
    country: str = "US"
    """The buyer's, for writing the total."""


@dataclass(frozen=True)
class EntryPage:
    entries: list[Entry]
    end: Position | None
    """Where the next page begins, unless this one reached the oldest run."""


async def list_runs(
    store: Store,
    owners: Sequence[str],
    limit: int,
    before: Position | None = None,
    session_id: str | None = None,
) -> EntryPage:
    """The last run of each session, or with `session_id` every run of that one. Newest first."""
    which = _is_last() if session_id is None else runs.c.session_id == session_id
    query = _newest_first(owners, before).where(which)

    def read(connection: Connection) -> EntryPage:
        rows = connection.execute(query.limit(limit + 1)).all()
        end = _position(rows[limit - 1]) if len(rows) > limit else None
        return EntryPage(_entries(connection, [row.id for row in rows[:limit]]), end)

    return await store.run(read)


async def find_runs(
    store: Store, owners: Sequence[str], text: str, limit: int, before: Position | None = None
) -> EntryPage:
    """The last run of each session in which any run asked with all these words. It may stop short, with an `end`."""
    wanted = without_accents(text.casefold()).split()
    found: list[str] = []

    def scan(start: Position | None, connection: Connection) -> Position | None:
        lasts = connection.execute(_newest_first(owners, start).where(_is_last()).limit(BATCH)).all()
        step = runs.alias()
        heads = select(runs.c.id, func.substr(step.c.result, 1, HEAD_LENGTH)).join(step, _is_with(step))
        steps = connection.execute(heads.where(runs.c.id.in_([row.id for row in lasts])))
        asked = ((last, _asked(head)) for last, head in steps)
        matching = {last for last, said in asked if all(word in said for word in wanted)}
        for row in lasts:
            if row.id in matching:
                if len(found) == limit:
                    return start
                found.append(row.id)
            start = _position(row)
        return start if len(lasts) == BATCH else None

    for _ in range(MOST_SCANNED // BATCH):
        reached, before = before, await store.run(partial(scan, before))
        if before is None or before == reached:
            break
    return EntryPage(await store.run(lambda db: _entries(db, found)), before)


async def session_run_ids(store: Store, owner: str, session_id: str, kind: str | None = None) -> list[str]:
    """Newest first."""
    query = select(runs.c.id).where(runs.c.owner == owner, runs.c.session_id == session_id)
    query = query.where(runs.c.kind == kind) if kind else query
    held = [row.id for row in reversed(store.backlog.in_session(owner, session_id, kind))]
    saved = await store.run(lambda db: list(db.scalars(query.order_by(runs.c.started_at.desc()))))
    return list(dict.fromkeys((*held, *saved)))


async def session_of(store: Store, owner: str, run_id: str) -> tuple[str, str] | None:
    """The run's session and kind."""
    if held := store.backlog.get(owner, run_id):
        return held.session_id, held.kind
    query = select(runs.c.session_id, runs.c.kind).where(runs.c.id == run_id, runs.c.owner == owner)
    row = await store.run(lambda connection: connection.execute(query).first())
    return (row.session_id, row.kind) if row else None


async def running_among(store: Store, owner: str, run_ids: Sequence[str]) -> list[str]:
    query = select(runs.c.id).where(runs.c.owner == owner, runs.c.id.in_(run_ids), is_under_way())
    return await store.run(lambda connection: list(connection.scalars(query)))


async def delete_runs(store: Store, owner: str, run_ids: Sequence[str]) -> None:
    """Deletes the runs and their messages."""
    held = [row for run_id in run_ids if (row := store.backlog.get(owner, run_id))]
    store.backlog.release(held)  # first, or they could be saved after they were deleted
    deleting = delete(runs).where(runs.c.owner == owner, runs.c.id.in_(run_ids))

    def write(connection: Connection) -> None:
        deleted = connection.execute(deleting.returning(runs.c.session_id, runs.c.kind)).all()
        trips = (row.session_id for rows in (deleted, held) for row in rows if row.kind == TRIP)
        note_deleted(connection, owner, trips)

    await store.run(write)


def titles_of(connection: Connection, owners: Sequence[str], run_ids: Sequence[str]) -> dict[str, str]:
    """What each of these runs asked, by its id. Those of anyone else are left out."""
    heads = select(runs.c.id, func.substr(runs.c.result, 1, HEAD_LENGTH))
    rows = connection.execute(heads.where(runs.c.id.in_(run_ids), runs.c.owner.in_(owners)))
    asked = {run_id: _head_fields(head) for run_id, head in rows}
    return {run_id: str(said.get("query") or said.get("message") or "") for run_id, said in asked.items()}


def _in_session_with(other: FromClause) -> ColumnElement[bool]:
    same_owner = other.c.owner == runs.c.owner
    return same_owner & (other.c.session_id == runs.c.session_id) & (other.c.kind == runs.c.kind)


def _is_with(other: FromClause) -> ColumnElement[bool]:
    """Whether `other` is a step of the same entry."""
    return _in_session_with(other) & ~other.c.injected


def _is_last() -> ColumnElement[bool]:
    later = runs.alias()
    return ~exists().where(_is_with(later), later.c.started_at > runs.c.started_at)


def _newest_first(owners: Sequence[str], before: Position | None) -> Select[Any]:
    query = select(runs.c.id, runs.c.started_at).where(runs.c.owner.in_(owners), ~runs.c.injected)
    if before:
        query = query.where(runs.c.started_at <= before[0], tuple_(runs.c.started_at, runs.c.id) < before)
    return query.order_by(runs.c.started_at.desc(), runs.c.id.desc())


def _position(row: Row[*tuple[Any, ...]]) -> Position:
    return row.started_at, row.id


def _head_fields(head: str) -> dict[str, object]:
    try:
        return dict(from_json(head, allow_partial="trailing-strings"))
    except ValueError:
        return {}


def _asked(head: str) -> str:
    fields = _head_fields(head)
    said = " ".join(str(fields.get(name) or "") for name in ASKED_FIELDS).casefold()
    return said if said.isascii() else without_accents(said)


def _entries(connection: Connection, run_ids: Sequence[str]) -> list[Entry]:
    steps = select(func.count()).where(_in_session_with(runs.alias()))
    columns = [column for column in runs.c if column is not runs.c.evidence]
    query = select(*columns, steps.scalar_subquery().label("steps")).where(runs.c.id.in_(run_ids))
    return [*map(_entry, connection.execute(query.order_by(runs.c.started_at.desc(), runs.c.id.desc())))]


def _entry(row: Row[*tuple[Any, ...]]) -> Entry:
    is_lost = is_interrupted(row.status, row.due_at)
    entry = Entry(
        run_id=row.id,
        session_id=row.session_id,
        kind=row.kind,
        at=datetime.fromtimestamp(row.started_at, UTC),
        status=Status.FAILED if is_lost else row.status,
        demo=row.demo,
        steps=row.steps,
    )
    try:
        entry = _of_plan(entry, row.result) if row.kind == TRIP else _of_search(entry, row.result)
    except ValidationError:  # it is still listed, so that it can be deleted
        return entry
    return entry.but(summary=RUN_STOPPED, total=None) if is_lost else entry


def _of_search(entry: Entry, saved: str) -> Entry:
    result = Result.model_validate_json(saved)
    return entry.but(
        title=result.query,
        said=result.follow_up,
        summary=result.question or result.headline,
        total=result.pick.total if result.pick else None,
        country=result.request.country,
    )


def _of_plan(entry: Entry, saved: str) -> Entry:
    plan = Plan.model_validate_json(saved)
    costs = plan.trip.budget if plan.trip else None
    return entry.but(
        title=plan.title,
        said=plan.message,
        summary=plan.question or (" → ".join(plan.trip.stops) if plan.trip else ""),
        total=Money(amount=costs.total, currency=costs.currency) if costs else None,
        country=plan.request.country,
    )
