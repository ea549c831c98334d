"""A worker: runs queued searches, trips and watch checks, and resumes those of a worker that died."""

import asyncio
import logging
from contextlib import suppress
from typing import Any

import procrastinate
from procrastinate.exceptions import AlreadyEnqueued
from pydantic import ValidationError

from backend.core.bus import Message
from backend.engine.cluster.checkpoints import Checkpoints
from backend.engine.cluster.database import FAILURES, RUN_TASK, Pool, checkpoint_pool, job_queue
from backend.engine.cluster.queue import JOBS, SILENT_SECONDS
from backend.engine.engine import Engine
from backend.engine.jobs import Job
from backend.features.watches import POLL_SECONDS as WATCH_SECONDS
from backend.features.watches import Watches
from backend.memory import queued, runs
from backend.memory.controls import take_turn
from backend.memory.store import StoreError
from backend.runs.lifecycle import Lifecycle

HEARTBEAT_SECONDS = 2
RELAY_SECONDS = 0.25
"""How often a run's progress is written, and how soon its worker sees a cancel. Longer past five runs."""
SHUTDOWN_SECONDS = 5
SAVE_TRIES = 60
MOST_CLAIMS = 3
"""The most workers that may claim one run, since the run may be what killed them."""
WATCH_TASK = "watches"
UNREADABLE_JOB = (
    "The worker could not read this run, so it was given up. Another release of Vouch may have queued it."
    " Run the same release on servers and workers, then ask again."
)
log = logging.getLogger(__name__)


async def work(engine: Engine, concurrency: int) -> None:
    """Runs jobs until it is cancelled. Runs that it then cannot finish go back on the queue."""
    async with (
        job_queue(engine.store) as app,
        checkpoint_pool(engine.store) as pool,
        asyncio.TaskGroup() as group,
    ):

        @app.task(name=RUN_TASK, retry=procrastinate.RetryStrategy(max_attempts=30, wait=1))
        async def run(run_id: str) -> None:
            await _run(engine, pool, run_id)

        @app.task(name=WATCH_TASK)
        async def watches() -> None:
            await Watches(engine).check_due()

        group.create_task(_maintain_queue(engine, app))
        while True:
            with suppress(*FAILURES):
                await app.run_worker_async(
                    concurrency=concurrency,
                    delete_jobs="always",
                    install_signal_handlers=False,
                    fetch_job_polling_interval=0.5,  # a conversation's next turn comes with no notice
                    update_heartbeat_interval=HEARTBEAT_SECONDS,
                    shutdown_graceful_timeout=SHUTDOWN_SECONDS,
                )
            log.warning("The database is away. This worker will keep trying.")
            await asyncio.sleep(HEARTBEAT_SECONDS)


async def _maintain_queue(engine: Engine, app: procrastinate.App) -> None:
    """One worker at a time puts a dead worker's jobs back, and queues the watches' check."""
    while True:
        with suppress(StoreError, AlreadyEnqueued, *FAILURES):
            if await take_turn(engine.store, "stalled jobs", HEARTBEAT_SECONDS):
                for job in await app.job_manager.get_stalled_jobs(seconds_since_heartbeat=SILENT_SECONDS):
                    with suppress(*FAILURES):
                        await app.job_manager.retry_job(job)
            if await take_turn(engine.store, WATCH_TASK, WATCH_SECONDS):
                await app.configure_task(WATCH_TASK).defer_async()
        await asyncio.sleep(1)


async def _run(engine: Engine, pool: Pool, run_id: str) -> None:
    store = engine.store
    claim = await store.run(lambda connection: queued.claim(connection, run_id))
    checkpoints = Checkpoints(pool, run_id, may_exist=claim is None or claim.number > 1)
    is_due = claim and claim.is_due and claim.number <= MOST_CLAIMS
    if claim and is_due and (job := await _read_job(engine, run_id, claim)):
        said = await store.run(lambda connection: runs.read_messages(connection, run_id))
        run = engine.start(job, streamer=checkpoints.keeping)
        run.record.was_added = True  # by the server that queued it
        run.bus.repeat(said)
        if claim.number > 1:
            run.bus.say("queue", "you", "warning", "Its worker stopped. Another is carrying on from there.")
        if not await _relay_progress(engine, run, claim.number, checkpoints):
            return  # the checkpoints are now its next worker's
    elif claim:
        await store.run(lambda connection: runs.give_up(connection, run_id))
    await store.run(lambda connection: queued.dequeue(connection, run_id))
    await checkpoints.delete()


async def _read_job(engine: Engine, run_id: str, claim: queued.Claim) -> Job | None:
    """None if it cannot be read, which the run's feed then says."""
    try:
        job: Job = JOBS[claim.kind].validate_json(claim.job)
    except (ValidationError, KeyError):
        log.warning("Run %s: %s", run_id, UNREADABLE_JOB)
        why = Message(
            number=1, at=engine.clock.now(), sender="queue", to="you", kind="warning", text=UNREADABLE_JOB
        )
        await engine.store.run(lambda connection: runs.append_message(connection, run_id, why))
        return None
    return job


async def _relay_progress(engine: Engine, run: Lifecycle[Any], claim: int, checkpoints: Checkpoints) -> bool:
    """Saves the run's progress to the store until it ends. False if another worker has taken it over."""
    try:
        while not (await asyncio.wait([run.task], timeout=RELAY_SECONDS * max(1, engine.load / 5)))[0]:
            with suppress(StoreError):
                latest = await engine.store.run(lambda connection: queued.latest_claim(connection, run.id))
                if latest != claim:
                    return latest is None
                await checkpoints.flush()
                await run.save_progress()
        for _ in range(SAVE_TRIES):  # the run stays this worker's while its answer waits in the backlog
            if not run.record.is_unsaved:
                break
            await asyncio.sleep(runs.SAVE_SECONDS)
        return True
    finally:
        await run.abandon()
        engine.forget(run.id)
