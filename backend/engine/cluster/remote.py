"""A run in another process, followed by polling the store."""

import asyncio
import time
from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from typing import Any

from sqlalchemy import Connection, select

from backend.core.bus import Bus
from backend.domain.answer import Status
from backend.domain.result import Result
from backend.memory.queued import dequeue
from backend.memory.runs import Saved, SavedRun, end_run, load_run
from backend.memory.schema import runs
from backend.memory.store import Store, StoreError
from backend.runs.lifecycle import CRASHED, AnswerT, RunHandle
from backend.trip.store import SavedPlan, load_plan

POLL_SECONDS = 0.04


class RunPoller:
    """Notifies each followed run when its stored row changes, with one query for all of them."""

    def __init__(self, store: Store) -> None:
        self._store = store
        self._listeners: dict[asyncio.Event, str] = {}
        self._polling: asyncio.Task[None] | None = None

    def listen(self, run_id: str, changed: asyncio.Event) -> Callable[[], object]:
        """Registers a listener, and returns the function that removes it."""
        self._listeners[changed] = run_id
        if self._polling is None or self._polling.done():
            self._polling = asyncio.create_task(self._poll())
        return lambda: self._listeners.pop(changed)

    def close(self) -> None:
        if self._polling:
            self._polling.cancel()

    async def _poll(self) -> None:
        seen: dict[asyncio.Event, int | None] = {}
        while listeners := dict(self._listeners):
            followed = runs.c.id.in_(listeners.values())
            query = select(runs.c.id, runs.c.version).where(followed, runs.c.due_at > time.time())
            with suppress(StoreError):  # the database may be restarting
                versions: dict[str, int] = await self._store.run(lambda db: dict(db.execute(query).all()))  # noqa: B023
                for changed, run_id in listeners.items():
                    if run_id not in versions or seen.get(changed) != versions[run_id]:
                        changed.set()
                seen = {changed: versions.get(run_id) for changed, run_id in listeners.items()}
            await asyncio.sleep(POLL_SECONDS)


class RemoteRun(RunHandle[AnswerT]):
    def __init__(
        self, saved: Saved | SavedPlan, owner: str, bus: Bus, store: Store, poller: RunPoller
    ) -> None:
        super().__init__(saved.result.run_id, owner, bus)
        self._saved, self._store = saved, store
        self._announced: object = None
        self._show(saved)
        self.task = asyncio.create_task(self._follow(poller))

    @property
    def result(self) -> AnswerT:
        return self._saved.result  # type: ignore[return-value]

    def saved(self) -> SavedRun[Any]:
        return self._saved

    async def cancel(self) -> AnswerT:
        """Marks the run as cancelled in the store at once. The worker stops when it sees that."""
        await self._reload()
        if self.result.status is Status.RUNNING:
            answer = self.result.cancelled()

            def end(connection: Connection) -> None:
                end_run(connection, answer)
                dequeue(connection, self.id)

            await self._store.run(end)
        return await self.finished()

    async def _follow(self, poller: RunPoller) -> None:
        stop = poller.listen(self.id, changed := asyncio.Event())
        try:
            while self.result.status is Status.RUNNING:
                await changed.wait()
                changed.clear()
                try:
                    await self._reload()
                except StoreError:
                    await asyncio.sleep(POLL_SECONDS)
                    changed.set()
        finally:
            stop()
            self.bus.close()

    async def _reload(self) -> None:
        load = load_run if isinstance(self._saved, Saved) else load_plan
        saved = await load(self._store, self.owner, self.id)
        if self.result.status is Status.RUNNING:  # a slower read must not undo a later one
            deleted: Any = {"result": self.result.cancelled()}
            self._show(saved or replace(self._saved, **deleted))

    def _show(self, saved: Saved | SavedPlan) -> None:
        self._saved, result = saved, saved.result
        self.bus.repeat(saved.messages[len(self.bus.messages) :])
        if isinstance(result, Result) and result.status is Status.RUNNING and (pick := result.pick):
            if (pick.key, pick.total) != self._announced:
                self._announced = pick.key, pick.total
                self.bus.verdict(result)
        elif result.status is Status.FAILED:
            self.error = next((said.text for said in saved.messages if said.text.startswith(CRASHED)), None)
