import asyncio
import subprocess
from contextlib import AsyncExitStack

import httpx
import pytest

from app.api import rest_api
from backend.core.environment import Environment
from backend.engine.engine import Engine
from backend.features.worker import work
from tests.support import ROOT
from tests.support.process import COMMAND


class Team:
    """Servers and workers on one database, each with a data folder of its own, as if on separate machines."""

    def __init__(self, world, exits):
        self.world, self._exits, self._members = world, exits, 0

    async def engine(self, **options):
        engine = await asyncio.to_thread(Engine, Environment(self._variables()), **options)
        return await self._exits.enter_async_context(engine)

    async def server(self):
        transport = httpx.ASGITransport(rest_api(engine := await self.engine(is_server=True), demo=False))
        client = httpx.AsyncClient(transport=transport, base_url="http://127.0.0.1", timeout=90)
        client.engine = engine
        return client

    async def worker(self):
        """In this process, which is quicker to start."""
        task = asyncio.create_task(work(await self.engine(), concurrency=10))
        self._exits.push_async_callback(asyncio.wait, [task])
        self._exits.callback(task.cancel)
        return task

    def worker_process(self):
        process = subprocess.Popen(
            [*COMMAND, "worker"], cwd=ROOT, env=self.world.environ() | self._variables()
        )
        self._exits.callback(process.wait)
        self._exits.callback(process.kill)
        return process

    def _variables(self):
        self._members += 1
        return self.world.variables | {"VOUCH_DATA_DIR": str(self.world.folder / f"machine-{self._members}")}


@pytest.fixture
async def team(world, postgres):
    world.variables |= {"DATABASE_URL": postgres.new_database(), "VOUCH_QUEUE": "true"}
    async with AsyncExitStack() as exits:
        yield Team(world, exits)
