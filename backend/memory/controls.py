"""Small pieces of state that every process shares and a restart keeps, each with a turn that one process takes."""

import time

from sqlalchemy import Connection, select, update

from backend.memory.schema import controls
from backend.memory.store import Store
from backend.memory.upsert import insert_into

CLOCK_SET_BACK = 60
"""A turn that is due this much later than it can be was set by a clock that has since gone back."""


async def read_control(store: Store, name: str) -> str | None:
    query = select(controls.c.value).where(controls.c.name == name)
    return await store.run(lambda connection: connection.scalar(query))


async def write_control(store: Store, name: str, value: str) -> None:
    """Its next turn is then due at once."""

    def write(connection: Connection) -> None:
        row = {"value": value, "due_at": 0}
        statement = insert_into(connection, controls).values(name=name, **row)
        connection.execute(statement.on_conflict_do_update(index_elements=["name"], set_=row))

    await store.run(write)


async def take_turn(store: Store, name: str, seconds: float) -> bool:
    """True for one caller in each `seconds`, however many processes ask."""

    def take(connection: Connection) -> bool:
        now = time.time()
        connection.execute(
            insert_into(connection, controls).values(name=name, value="", due_at=0).on_conflict_do_nothing()
        )
        due = (controls.c.name == name) & (
            (controls.c.due_at <= now) | (controls.c.due_at > now + seconds + CLOCK_SET_BACK)
        )
        return connection.execute(update(controls).where(due).values(due_at=now + seconds)).rowcount == 1

    return await store.run(take)
