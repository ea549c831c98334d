"""Stores runs: each one's result, the evidence behind it, and its messages."""

import asyncio
import time
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Any, Generic, NamedTuple, TypeVar

from sqlalchemy import Connection, Row, bindparam, delete, func, insert, select, update

from backend.core.bus import Message
from backend.core.handed_page import HandedPage
from backend.domain.answer import Answer, Status
from backend.domain.dialogue import Dialogue
from backend.domain.listing import Report
from backend.domain.result import Result
from backend.domain.value import Value
from backend.memory.backlog import RunRow
from backend.memory.interrupted import THIS_PROCESS, is_interrupted
from backend.memory.schema import messages, runs
from backend.memory.store import Store, StoreError

SEARCH, TRIP = "search", "trip"
"""The kinds of run."""
SAVE_SECONDS = 1
AnswerT = TypeVar("AnswerT", bound=Answer, covariant=True)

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
    dialogue: Dialogue = Dialogue()
    unread_pages: tuple[HandedPage, ...] = ()
    """The user's pages that the run did not get to, as when it asked a question. Its follow-up reads them."""


@dataclass(frozen=True)
class SavedRun(Generic[AnswerT]):
    result: AnswerT
    messages: Sequence[Message] = field(default=(), kw_only=True)


@dataclass(frozen=True)
class Saved(SavedRun[Result]):
    """A stored search."""

    evidence: Evidence


class Snapshot(NamedTuple):
    """The current state of a search or a plan."""

    answer: Answer
    evidence: Value | None
    messages: Sequence[Message]
    due_at: float
    """Past this, a run that is still marked as running has lost its process."""


class RunRecord:
    """Writes one run to the store. The first ending written is final, so a replaced worker cannot undo a cancel."""

    def __init__(self, store: Store, owner: str, started_at: float) -> None:
        self._store, self._owner, self._started_at = store, owner, started_at
        self._row: RunRow | None = None
        self.was_added = False

    @property
    def is_unsaved(self) -> bool:
        return self._row is not None and self._store.backlog.holds(self._row)

    @property
    def is_filed(self) -> bool:
        """Whether an answer that the database has not saved is in a backlog file, and so will outlast this process."""
        return self._row is not None and self._row.is_filed

    async def save(self, run: Snapshot) -> None:
        """If this raises StoreError, the run is in the store's backlog, and `save_backlog` will save it."""
        backlog, last = self._store.backlog, self._row
        self._row = row = _row(self._owner, self._started_at, run)
        row.was_added = self.was_added or (last is not None and last.was_added)
        backlog.hold(row)
        # A session's runs are ordered as they are added.
        due = [
            each for each in backlog.in_session(row.owner, row.session_id) if each.is_waiting or each is row
        ]
        await _write(self._store, due, new=None if last else row)

    def let_go(self) -> None:
        """Drops unsaved progress, which must not overwrite that of the worker that has the run now."""
        if self._row and self._row.status == Status.RUNNING:
            self._store.backlog.release([self._row])


async def save_backlog(store: Store) -> None:
    """Saves as much of the backlog as the database will accept now."""
    store.backlog.take_up_files()
    if rows := store.backlog.waiting():
        with suppress(StoreError):
            await _write(store, rows)


async def keep_saving(store: Store) -> None:
    while True:
        await asyncio.sleep(SAVE_SECONDS)
        await save_backlog(store)


async def _write(store: Store, rows: Sequence[RunRow], new: RunRow | None = None) -> None:
    """`new` is one that no earlier write can have added, even a write that seemed to fail."""
    backlog = store.backlog

    def write(connection: Connection) -> None:
        for row in filter(backlog.holds, rows):
            if row is new and not row.was_added:
                _add(connection, row)
                continue
            if _update(connection, row) or row.was_added or connection.scalar(_FIND, {"run": row.id}):
                continue
            # It may have been deleted since the first look. The update has now taken SQLite's lock.
            if backlog.holds(row):
                _add(connection, row)

    try:
        await store.write_now(write, durable=any(row.status != Status.RUNNING for row in rows))
    except StoreError:
        for row in rows:
            row.is_waiting = True
            if row.status != Status.RUNNING:
                backlog.file(row)
        raise
    for row in rows:
        row.was_added = True
    backlog.release(rows)


def add_run(connection: Connection, owner: str, started_at: float, run: Snapshot) -> None:
    _add(connection, _row(owner, started_at, run))


def _row(owner: str, started_at: float, run: Snapshot) -> RunRow:
    answer = run.answer
    return RunRow(
        id=answer.run_id,
        owner=owner,
        session_id=answer.session_id or "",
        kind=answer.kind,
        status=answer.status.value,
        demo=answer.demo,
        injected=answer.injected,
        started_at=started_at,
        due_at=run.due_at,
        result=answer.model_dump_json(),
        evidence=run.evidence.model_dump_json() if run.evidence else None,
        messages=run.messages,
    )


def _add(connection: Connection, row: RunRow) -> None:
    # A session's runs are ordered by their start, and a clock can be set back.
    before = connection.scalar(_LAST_START, {"owner": row.owner, "session": row.session_id}) or 0
    fixed = {name: getattr(row, name) for name in ("id", "owner", "session_id", "kind", "demo", "injected")}
    fixed["started_at"] = max(row.started_at, before + 0.001)
    connection.execute(insert(runs), fixed | _progress(row))
    _add_messages(connection, row.id, row.messages)


def _update(connection: Connection, row: RunRow) -> bool:
    """Updates a run's row. False if it is not in the store, or has ended there."""
    if not connection.execute(_CHANGE, {"run": row.id, **_progress(row)}).rowcount:
        return False
    last = connection.scalar(_LAST_MESSAGE, {"run": row.id})
    _add_messages(connection, row.id, row.messages[last or 0 :])
    return True


def _progress(row: RunRow) -> dict[str, object]:
    changing = {name: getattr(row, name) for name in ("status", "due_at", "result", "evidence")}
    return changing | {"process": THIS_PROCESS}


def _add_messages(connection: Connection, run_id: str, said: Sequence[Message]) -> None:
    if rows := [{"run_id": run_id, "number": m.number, "body": m.model_dump_json()} for m in said]:
        connection.execute(insert(messages), rows)


def append_message(connection: Connection, run_id: str, message: Message) -> None:
    """Adds a message, numbered after the run's last."""
    last = connection.scalar(_LAST_MESSAGE, {"run": run_id}) or 0
    _add_messages(connection, run_id, [message.model_copy(update={"number": last + 1})])


def end_run(connection: Connection, answer: Answer) -> None:
    """Marks a run that is in another process as ended."""
    ending = {"status": answer.status.value, "result": answer.model_dump_json()}
    connection.execute(_CHANGE, {"run": answer.run_id, **ending})


def give_up(connection: Connection, run_id: str) -> None:
    """Makes a run that has not ended read as interrupted from now on."""
    connection.execute(update(runs).where(runs.c.id == run_id).values(due_at=time.time()))


def drop_run(connection: Connection, run_id: str) -> None:
    connection.execute(delete(runs).where(runs.c.id == run_id))


async def load_run(store: Store, owner: str, run_id: str) -> Saved | None:
    if held := store.backlog.get(owner, run_id):
        return _saved(held, held.messages) if held.kind == SEARCH else None

    def read(connection: Connection) -> Saved | None:
        query = select(runs).where(runs.c.id == run_id, runs.c.owner == owner, runs.c.kind == SEARCH)
        row = connection.execute(query).first()
        return _saved(row, read_messages(connection, run_id)) if row else None

    return await store.run(read)


def _saved(row: RunRow | Row[Any], said: Sequence[Message]) -> Saved:
    result = Result.model_validate_json(row.result)
    if is_interrupted(result.status, row.due_at):
        result = result.interrupted()
    return Saved(result, Evidence.model_validate_json(row.evidence or "{}"), messages=said)


def read_messages(connection: Connection, run_id: str) -> list[Message]:
    query = select(messages.c.body).where(messages.c.run_id == run_id).order_by("number")
    return [*map(Message.model_validate_json, connection.scalars(query))]


async def last_in_session(store: Store, owner: str, session_id: str) -> Result | None:
    if held := store.backlog.in_session(owner, session_id, SEARCH):
        return Result.model_validate_json(held[-1].result)
    query = select(runs.c.result).where(
        runs.c.owner == owner, runs.c.session_id == session_id, runs.c.kind == SEARCH
    )
    saved = await store.run(lambda db: db.scalar(query.order_by(runs.c.started_at.desc()).limit(1)))
    return Result.model_validate_json(saved) if saved else None


async def delete_session(store: Store, owner: str, session_id: str) -> None:
    store.backlog.release(store.backlog.in_session(owner, session_id))
    query = delete(runs).where(runs.c.owner == owner, runs.c.session_id == session_id)
    await store.run(lambda connection: connection.execute(query))
