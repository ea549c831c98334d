"""What `doctor` says of the queue."""

import asyncio

from backend.features.doctor import checkup
from backend.features.worker import work
from tests.support.waiting import until


async def test_doctor_counts_the_workers(world, postgres, monkeypatch):
    monkeypatch.setattr("backend.memory.index.WordingIndex.prepare", lambda self, download: True)
    world.variables |= {"DATABASE_URL": postgres.new_database(), "VOUCH_QUEUE": "true"}
    engine = await world.engine()

    async def says(words):
        return any(words in check.detail for check in await checkup(engine) if check.name == "Queue")

    assert await says("no worker is running")
    worker = asyncio.create_task(work(engine, concurrency=1))
    try:
        await until(lambda: says("handed to 1 worker."), seconds=30)
    finally:
        worker.cancel()
        await asyncio.wait([worker])
