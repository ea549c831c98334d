"""`vouch worker`: runs what the servers queue."""

import asyncio
import signal
from contextlib import suppress

import typer

from backend.core.environment import Environment
from backend.core.settings import SettingsError
from backend.engine.engine import Engine


def run_worker(concurrency: int) -> None:
    environment = Environment()
    if not environment.settings().vouch_queue:
        raise SettingsError("A worker needs VOUCH_QUEUE=true, and DATABASE_URL on the servers' PostgreSQL.")
    with suppress(asyncio.CancelledError):
        asyncio.run(_work(environment, concurrency))


async def _work(environment: Environment, concurrency: int) -> None:
    async with Engine(environment) as engine:
        from backend.features.worker import work  # here, since opening the store installs the postgres extra

        await engine.warm()
        working = asyncio.create_task(work(engine, concurrency))
        with suppress(NotImplementedError):  # on Windows
            asyncio.get_running_loop().add_signal_handler(signal.SIGTERM, working.cancel)
        typer.echo(f"This worker takes up to {concurrency} runs at once. Ctrl-C stops it.", err=True)
        await working
