"""Runs in the record: each one's result, the evidence behind it, and its messages."""

import time
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

from sqlalchemy import Connection, bindparam, delete, func, insert, select, update

from backend.bus import Message
from backend.market.listing import Report
from backend.market.result import Result, Status
from backend.market.trip.plan import Plan
from backend.market.value import Value
from backend.memory.interrupted import THIS_PROCESS, interrupted, is_interrupted
from backend.memory.schema import messages, runs
from backend.memory.store import Store

SEARCH, TRIP = "search", "trip"
"""The kinds of run."""

_THIS_RUN = runs.c.id == bindparam("run")
_FIND = select(runs.c.id).where(_THIS_RUN)
# The new version tells those who follow it from another process to read it again.
_CHANGE = (
    update(runs).where(_THIS_RUN, runs.c.status == Status.RUNNING.value).values(version=runs.c.version + 1)
)
_LAST_MESSAGE = select(func.max(messages.c.number)).where(messages.c.run_id == bindparam("run"))
_LAST_START = select(func.max(runs.c.started_at)).where(
    runs.c.owner == bindparam("owner"), runs.c.session_id == bindparam("session")
)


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


class Snapshot(NamedTuple):
    """A search or a plan as it now stands."""

    answer: Result | Plan
    evidence: Value | None
    messages: Sequence[Message]
    due_at: float
    """Past this, a run that is still marked as running has lost its process."""


@dataclass
class RunRecord:
    """One run's place in the record. Its first ending stands, so a replaced worker cannot undo a cancel."""

    store: Store
    owner: str
    started_at: float
    was_added: bool = False
    """From then on, a run that is missing has been deleted, and must not come back."""

    may_be_there: bool = False
    """A write that seemed to fail may have been committed."""

    async def save(self, run: Snapshot) -> None:
        is_first, self.may_be_there = not (self.was_added or self.may_be_there), True

        def write(connection: Connection) -> None:
            if is_first or not (_update(connection, run) or self.was_added or _exists(connection, run)):
                add_run(connection, self.owner, self.started_at, run)

        await self.store.run(write)
        self.was_added = True


def add_run(connection: Connection, owner: str, started_at: float, run: Snapshot) -> None:
    answer = run.answer
    # A session's runs are ordered by their start, and a clock can be set back.
    before = connection.scalar(_LAST_START, {"owner": owner, "session": answer.session_id}) or 0
    fixed = {
        "id": answer.run_id,
        "owner": owner,
        "session_id": answer.session_id,
        "kind": kind_of(answer),
        "demo": answer.demo,
        "injected": answer.injected,
        "started_at": max(started_at, before + 0.001),
    }
    connection.execute(insert(runs), fixed | _progress(run))
    _add_messages(connection, answer.run_id, run.messages)


def kind_of(answer: Result | Plan) -> str:
    return TRIP if isinstance(answer, Plan) else SEARCH


def _update(connection: Connection, run: Snapshot) -> bool:
    """False if it is not in the record, or has ended there."""
    run_id = run.answer.run_id
    if not connection.execute(_CHANGE, {"run": run_id, **_progress(run)}).rowcount:
        return False
    last = connection.scalar(_LAST_MESSAGE, {"run": run_id})
    _add_messages(connection, run_id, run.messages[last or 0 :])
    return True


def _exists(connection: Connection, run: Snapshot) -> bool:
    return connection.scalar(_FIND, {"run": run.answer.run_id}) is not None


def _progress(run: Snapshot) -> dict[str, object]:
    return {
        "status": run.answer.status.value,
        "due_at": run.due_at,
        "result": run.answer.model_dump_json(),
        "evidence": run.evidence.model_dump_json() if run.evidence else None,
        "process": THIS_PROCESS,
    }


def _add_messages(connection: Connection, run_id: str, said: Sequence[Message]) -> None:
    if rows := [{"run_id": run_id, "number": m.number, "body": m.model_dump_json()} for m in said]:
        connection.execute(insert(messages), rows)


def end_run(connection: Connection, answer: Result | Plan) -> None:
    """For a run that is in another process."""
    ending = {"status": answer.status.value, "result": answer.model_dump_json()}
    connection.execute(_CHANGE, {"run": answer.run_id, **ending})


def give_up(connection: Connection, run_id: str) -> None:
    """If it has not ended, it reads as interrupted from now on."""
    connection.execute(update(runs).where(runs.c.id == run_id).values(due_at=time.time()))


def drop_run(connection: Connection, run_id: str) -> None:
    connection.execute(delete(runs).where(runs.c.id == run_id))


async def load_run(store: Store, owner: str, run_id: str) -> Saved | None:
    def read(connection: Connection) -> Saved | None:
        query = select(runs).where(runs.c.id == run_id, runs.c.owner == owner, runs.c.kind == SEARCH)
        row = connection.execute(query).first()
        if row is None:
            return None
        result = Result.model_validate_json(row.result)
        if is_interrupted(result.status, row.due_at):
            result = interrupted(result)
        return Saved(result, Evidence.model_validate_json(row.evidence), read_messages(connection, run_id))

    return await store.run(read)


def read_messages(connection: Connection, run_id: str) -> list[Message]:
    query = select(messages.c.body).where(messages.c.run_id == run_id).order_by("number")
    return [*map(Message.model_validate_json, connection.scalars(query))]


async def last_in_session(store: Store, owner: str, session_id: str) -> Result | None:
    query = select(runs.c.result).where(
        runs.c.owner == owner, runs.c.session_id == session_id, runs.c.kind == SEARCH
    )
    saved = await store.run_or(None, lambda db: db.scalar(query.order_by(runs.c.started_at.desc()).limit(1)))
    return Result.model_validate_json(saved) if saved else None


async def delete_session(store: Store, owner: str, session_id: str) -> None:
    query = delete(runs).where(runs.c.owner == owner, runs.c.session_id == session_id)
    await store.run(lambda connection: connection.execute(query))
