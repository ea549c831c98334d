"""Stores conversations. Each turn is a run of kind "trip", whose evidence is the notebook that it left."""

from collections.abc import Iterable
from dataclasses import dataclass
from datetime import UTC, datetime
from typing import Any

from sqlalchemy import Connection, Row, Select, func, select

from backend.domain.value import Value
from backend.memory.backlog import RunRow
from backend.memory.controls import read_control
from backend.memory.interrupted import is_interrupted
from backend.memory.runs import TRIP, SavedRun, read_messages
from backend.memory.schema import controls, runs
from backend.memory.store import Store, digest
from backend.memory.upsert import put_rows
from backend.trip.itinerary.notebook import Notebook
from backend.trip.itinerary.plan import Plan

MOST_LISTED = 100
Turn = RunRow | Row[Any]


@dataclass(frozen=True)
class SavedPlan(SavedRun[Plan]):
    pass


class Exchange(Value):
    """One turn of a conversation."""

    message: str
    plan: Plan
    at: datetime


class Conversation(Value):
    session_id: str
    title: str
    at: datetime
    """When it was last added to."""
    demo: bool


async def load_plan(store: Store, owner: str, run_id: str) -> SavedPlan | None:
    if held := store.backlog.get(owner, run_id):
        return SavedPlan(_plan(held), messages=held.messages) if held.kind == TRIP else None

    def read(connection: Connection) -> SavedPlan | None:
        row = connection.execute(_turns(owner).where(runs.c.id == run_id)).first()
        return SavedPlan(_plan(row), messages=read_messages(connection, run_id)) if row else None

    return await store.run(read)


async def load_exchanges(store: Store, owner: str, session_id: str) -> list[Exchange]:
    query = _turns(owner).where(runs.c.session_id == session_id).order_by(runs.c.started_at)
    held = store.backlog.in_session(owner, session_id, TRIP)

    def read(connection: Connection) -> list[Exchange]:
        rows: list[Turn] = [*connection.execute(query), *held]
        return [*map(_exchange, {row.id: row for row in rows}.values())]

    return await store.run(read)


async def latest_turn(store: Store, owner: str, session_id: str) -> Conversation | None:
    if held := store.backlog.in_session(owner, session_id, TRIP):
        return _conversation(held[-1])
    query = _turns(owner).where(runs.c.session_id == session_id).order_by(runs.c.started_at.desc()).limit(1)
    return await store.run(lambda db: next(map(_conversation, db.execute(query)), None))


async def load_notebook(
    store: Store, owner: str, session_id: str, until: str | None = None
) -> tuple[Plan | None, Notebook]:
    """From the last turn, up to the run `until`, that ran to its end. One that was cut off changed nothing."""
    held = store.backlog.in_session(owner, session_id, TRIP)
    if until and (last := store.backlog.get(owner, until)):
        held, until = held[: held.index(last) + 1], None
    for unsaved in reversed([] if until else held):
        if unsaved.evidence:
            return _plan(unsaved), Notebook.model_validate_json(unsaved.evidence)
    query = (
        _turns(owner)
        .add_columns(runs.c.evidence)
        .where(runs.c.session_id == session_id, runs.c.evidence.is_not(None))
        .order_by(runs.c.started_at.desc())
        .limit(1)
    )
    if until:
        turn = runs.alias()
        query = query.where(
            runs.c.started_at <= select(turn.c.started_at).where(turn.c.id == until).scalar_subquery()
        )

    def read(connection: Connection) -> tuple[Plan | None, Notebook]:
        row = connection.execute(query).first()
        return (_plan(row), Notebook.model_validate_json(row.evidence)) if row else (None, Notebook())

    return await store.run(read)


async def load_version(
    store: Store, owner: str, session_id: str, number: int
) -> tuple[Plan | None, Notebook]:
    versions = [turn.plan for turn in await load_exchanges(store, owner, session_id) if turn.plan.is_version]
    number += (len(versions) + 1) * (number < 0)  # counted back from the latest, which is -1
    if not 0 < number <= len(versions):
        return None, Notebook()
    return await load_notebook(store, owner, session_id, until=versions[number - 1].run_id)


def note_deleted(connection: Connection, owner: str, session_ids: Iterable[str]) -> None:
    """Records a deleted conversation as a hash: enough to tell a message to it from the first of a new one."""
    if rows := [{"name": _deleted(owner, each), "value": "", "due_at": 0} for each in set(session_ids)]:
        put_rows(connection, controls, rows)


async def was_deleted(store: Store, owner: str, session_id: str) -> bool:
    return await read_control(store, _deleted(owner, session_id)) is not None


def _deleted(owner: str, session_id: str) -> str:
    return f"deleted {digest(owner, session_id)}"


async def list_conversations(store: Store, owner: str) -> list[Conversation]:
    last = (
        select(runs.c.session_id, func.max(runs.c.started_at).label("at"))
        .where(runs.c.owner == owner, runs.c.kind == TRIP, ~runs.c.injected)
        .group_by(runs.c.session_id)
        .subquery()
    )
    query = (
        _turns(owner)
        .join(last, (runs.c.session_id == last.c.session_id) & (runs.c.started_at == last.c.at))
        .order_by(runs.c.started_at.desc())
        .limit(MOST_LISTED)
    )
    return await store.run(lambda db: [*map(_conversation, db.execute(query))])


def _turns(owner: str) -> Select[Any]:
    columns = runs.c.id, runs.c.result, runs.c.started_at, runs.c.due_at
    return select(*columns).where(runs.c.owner == owner, runs.c.kind == TRIP)


def _plan(row: Turn) -> Plan:
    plan = Plan.model_validate_json(row.result)
    return plan.interrupted() if is_interrupted(plan.status, row.due_at) else plan


def _exchange(row: Turn) -> Exchange:
    plan = _plan(row)
    return Exchange(message=plan.message, plan=plan, at=_when(row))


def _conversation(row: Turn) -> Conversation:
    plan = _plan(row)
    return Conversation(session_id=plan.session_id, title=plan.title, at=_when(row), demo=plan.demo)


def _when(row: Turn) -> datetime:
    return datetime.fromtimestamp(row.started_at, UTC)
