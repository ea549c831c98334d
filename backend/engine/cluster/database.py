"""The connections that procrastinate and LangGraph's checkpoints use, and their own tables."""

import asyncio
import logging
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from typing import Any

import procrastinate
import psycopg
from langgraph.checkpoint.postgres.aio import AsyncPostgresSaver
from psycopg.rows import dict_row
from psycopg_pool import AsyncConnectionPool

from backend.memory.store import CONNECT_SECONDS, Store, StoreError

RUN_TASK = "run"
SCHEMA_LOCK = 0x766F75636802
MOST_CONNECTIONS = 4
FAILURES = (psycopg.Error, procrastinate.exceptions.ConnectorException)
Pool = AsyncConnectionPool[Any]

# While the database is away, these would log each try, with a traceback. The worker says it once.
for chatty in ("procrastinate", "psycopg"):
    logging.getLogger(chatty).setLevel(logging.CRITICAL)


def address_of(store: Store) -> str:
    return store.engine.url.set(drivername="postgresql").render_as_string(hide_password=False)


@asynccontextmanager
async def job_queue(store: Store) -> AsyncIterator[procrastinate.App]:
    connector = procrastinate.PsycopgConnector(
        conninfo=address_of(store), min_size=1, max_size=MOST_CONNECTIONS, timeout=CONNECT_SECONDS
    )
    app = procrastinate.App(connector=connector)
    try:
        await _make_tables(app, address_of(store))
        await app.open_async()
    except FAILURES as error:
        raise StoreError(f"The queue could not be opened ({type(error).__name__}).") from error
    try:
        yield app
    finally:
        await app.close_async()


def checkpoint_pool(store: Store) -> Pool:
    return AsyncConnectionPool(
        address_of(store),
        open=False,
        min_size=1,
        max_size=MOST_CONNECTIONS,
        timeout=CONNECT_SECONDS,
        kwargs={"autocommit": True, "row_factory": dict_row},
        check=AsyncConnectionPool.check_connection,
    )


async def _make_tables(app: procrastinate.App, address: str) -> None:
    """Creates the tables once, however many processes start together."""
    async with await psycopg.AsyncConnection.connect(
        address, autocommit=True, row_factory=dict_row
    ) as connection:

        async def holds(condition: str) -> bool:
            row = await (await connection.execute(f"SELECT {condition} AS holds".encode())).fetchone()
            return bool(row and row["holds"])

        # Waiting inside the database would deadlock with the checkpoints' CREATE INDEX CONCURRENTLY.
        while not await holds(f"pg_try_advisory_lock({SCHEMA_LOCK})"):  # noqa: ASYNC110
            await asyncio.sleep(0.1)
        if await holds("to_regclass('procrastinate_jobs') IS NULL"):
            async with connection.transaction():
                await connection.execute(app.schema_manager.get_schema().encode())
        await AsyncPostgresSaver(connection).setup()
