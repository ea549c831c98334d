"""Runs in the record: each one's result, the evidence behind it, and its messages."""

import time
from collections.abc import Sequence
from dataclasses import dataclass

from sqlalchemy import Connection, delete, func, insert, select, update

from backend.bus import Message
from backend.market.listing import Report
from backend.market.result import Result, Status
from backend.market.trip.plan import Plan
from backend.market.value import Value
from backend.memory.interrupted import THIS_PROCESS
from backend.memory.schema import messages, runs
from backend.memory.store import Store

KIND = "search"
INTERRUPTED = "Vouch stopped before this search ended. Search again."


class Evidence(Value):
    """What a result was decided from, and so all that is needed to revise it."""

    reports: tuple[Report, ...] = ()
    overruled: tuple[str, ...] = ()
    tried: tuple[str, ...] = ()


@dataclass(frozen=True)
class Saved:
    result: Result
    evidence: Evidence
    messages: Sequence[Message] = ()


async def save_run(store: Store, owner: str, run: Saved, started_at: float, due_at: float) -> None:
    await write_run(store, owner, KIND, run.result, run.evidence, run.messages, started_at, due_at)


async def write_run(
    store: Store,
    owner: str,
    kind: str,
    result: Result | Plan,
    evidence: Value | None,
    said: Sequence[Message],
    started_at: float,
    due_at: float,
) -> None:
    await store.run(lambda db: put_run(db, owner, kind, result, evidence, said, started_at, due_at))


def put_run(
    connection: Connection,
    owner: str,
    kind: str,
    result: Result | Plan,
    evidence: Value | None,
    said: Sequence[Message],
    started_at: float,
    due_at: float,
) -> None:
    """Past `due_at`, a run that is still marked as running has lost its process.

    A run's first ending stands, so a worker that was cancelled or replaced cannot undo it.
    """
    progress = {
        "status": result.status.value,
        "due_at": due_at,
        "result": result.model_dump_json(),
        "evidence": evidence.model_dump_json() if evidence else None,
        "process": THIS_PROCESS,
    }
    is_open = (runs.c.id == result.run_id) & (runs.c.status == Status.RUNNING.value)
    if connection.execute(update(runs).where(is_open).values(version=runs.c.version + 1), progress).rowcount:
        last = select(func.max(messages.c.number)).where(messages.c.run_id == result.run_id)
        said = said[connection.scalar(last) or 0 :]
    elif connection.scalar(select(runs.c.id).where(runs.c.id == result.run_id)):
        return
    else:
        # A session's runs are ordered by their start, and a clock can be set back.
        in_session = (runs.c.owner == owner) & (runs.c.session_id == result.session_id)
        before = connection.scalar(select(func.max(runs.c.started_at)).where(in_session)) or 0
        identity = {"id": result.run_id, "owner": owner, "session_id": result.session_id, "kind": kind}
        marks = {
            "demo": result.demo,
            "injected": result.injected,
            "started_at": max(started_at, before + 0.001),
        }
        connection.execute(insert(runs), {**identity, **marks, **progress})
    if said:
        rows = [{"run_id": result.run_id, "number": m.number, "body": m.model_dump_json()} for m in said]
        connection.execute(insert(messages), rows)


def end_run(connection: Connection, answer: Result | Plan) -> None:
    """For a run that is in another process."""
    is_open = (runs.c.id == answer.run_id) & (runs.c.status == Status.RUNNING.value)
    ending = {
        "status": answer.status.value,
        "result": answer.model_dump_json(),
        "version": runs.c.version + 1,
    }
    connection.execute(update(runs).where(is_open).values(ending))


def give_up(connection: Connection, run_id: str) -> None:
    """If it has not ended, it reads as interrupted from now on."""
    connection.execute(update(runs).where(runs.c.id == run_id).values(due_at=time.time()))


def drop_run(connection: Connection, run_id: str) -> None:
    connection.execute(delete(runs).where(runs.c.id == run_id))


async def load_run(store: Store, owner: str, run_id: str) -> Saved | None:
    def read(connection: Connection) -> Saved | None:
        query = select(runs).where(runs.c.id == run_id, runs.c.owner == owner, runs.c.kind == KIND)
        row = connection.execute(query).first()
        if row is None:
            return None
        result = Result.model_validate_json(row.result)
        if result.status is Status.RUNNING and row.due_at < time.time():
            result = result.but(status=Status.FAILED, headline=INTERRUPTED, summary=INTERRUPTED)
        return Saved(result, Evidence.model_validate_json(row.evidence), read_messages(connection, run_id))

    return await store.run(read)


def read_messages(connection: Connection, run_id: str) -> list[Message]:
    query = select(messages.c.body).where(messages.c.run_id == run_id).order_by("number")
    return [*map(Message.model_validate_json, connection.scalars(query))]


async def last_in_session(store: Store, owner: str, session_id: str) -> Result | None:
    query = select(runs.c.result).where(
        runs.c.owner == owner, runs.c.session_id == session_id, runs.c.kind == KIND
    )
    saved = await store.run_or(None, lambda db: db.scalar(query.order_by(runs.c.started_at.desc()).limit(1)))
    return Result.model_validate_json(saved) if saved else None


async def delete_session(store: Store, owner: str, session_id: str) -> None:
    query = delete(runs).where(runs.c.owner == owner, runs.c.session_id == session_id)
    await store.run(lambda connection: connection.execute(query))
