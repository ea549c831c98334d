"""The server's side of the job queue: it enqueues runs for the workers."""

import time
from collections.abc import Mapping
from datetime import datetime
from typing import Any

import procrastinate
from pydantic import TypeAdapter
from sqlalchemy import Connection, text

from backend.core.bus import Message
from backend.core.settings import Settings
from backend.engine.active_runs import check_count
from backend.engine.cluster.database import FAILURES, RUN_TASK
from backend.engine.jobs import Job, SearchJob
from backend.memory import runs
from backend.memory.queued import count_under_way, enqueue
from backend.memory.store import Store, StoreError, digest
from backend.trip import store as trips
from backend.trip.itinerary.plan import Plan
from backend.trip.job import TripJob

PATIENCE_SECONDS = 120
"""How long a run waits for a worker before it is given up."""
SILENT_SECONDS = 10
"""A worker that has given no sign of life for this long is taken to have died."""
NO_WORKER = "No worker is running. Start one with `vouch worker`: this run waits two minutes for it."
JOBS: Mapping[str, TypeAdapter[Any]] = {runs.SEARCH: TypeAdapter(SearchJob), runs.TRIP: TypeAdapter(TripJob)}
ROOM_LOCK = 0x766F75636803
A_WORKER = f"SELECT 1 FROM procrastinate_workers WHERE last_heartbeat > now() - interval '{SILENT_SECONDS} s'"


class Queue:
    def __init__(self, app: procrastinate.App, store: Store) -> None:
        self._app, self._store = app, store

    async def put(self, job: Job, settings: Settings, now: datetime) -> runs.Saved | trips.SavedPlan:
        """Enqueues a job. Raises TooBusy past VOUCH_MAX_RUNS, counted over all servers."""
        is_search = isinstance(job, SearchJob)
        answer = job.state.result if isinstance(job, SearchJob) else job.plan
        evidence = runs.Evidence() if is_search else None
        no_worker = Message(number=1, at=now, sender="queue", to="you", kind="warning", text=NO_WORKER)

        def write(connection: Connection) -> list[Message]:
            said = [] if connection.scalar(text(A_WORKER)) else [no_worker]
            connection.execute(text(f"SELECT pg_advisory_xact_lock({ROOM_LOCK})"))
            check_count(count_under_way(connection), settings)
            waiting = runs.Snapshot(answer, evidence, said, due_at=time.time() + PATIENCE_SECONDS)
            runs.add_run(connection, job.owner, now.timestamp(), waiting)
            enqueue(connection, answer.run_id, JOBS[answer.kind].dump_json(job).decode())
            return said

        said = await self._store.run(write)
        # A conversation's turns share a lock, so that they run one at a time and in order.
        lock = None if is_search else digest(job.owner, answer.session_id)
        try:
            await self._app.configure_task(RUN_TASK, lock=lock).defer_async(run_id=answer.run_id)
        except FAILURES as error:
            await self._store.run_or(None, lambda connection: runs.drop_run(connection, answer.run_id))
            raise StoreError(f"The run could not be queued ({type(error).__name__}). Try again.") from error
        if isinstance(answer, Plan):
            return trips.SavedPlan(answer, messages=said)
        return runs.Saved(answer, runs.Evidence(), messages=said)
