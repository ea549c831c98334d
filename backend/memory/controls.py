"""Small persistent values that all processes share, each with a periodic turn that only one process takes."""

import time
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass

from sqlalchemy import Connection, select, update

from backend.memory.schema import controls
from backend.memory.store import Store, StoreError, digest
from backend.memory.upsert import insert_into, put_rows

CLOCK_SET_BACK = 60
"""A turn that is due this much later than it can be was set by a clock that has since gone back."""


async def read_control(store: Store, name: str) -> str | None:
    query = select(controls.c.value).where(controls.c.name == name)
    value: str | None = await store.run(lambda connection: connection.scalar(query))
    return value


async def write_control(store: Store, name: str, value: str) -> None:
    """Stores a value, and makes its next turn due at once."""
    row = {"name": name, "value": value, "due_at": 0}
    await store.run(lambda connection: put_rows(connection, controls, [row]))


async def take_turn(store: Store, name: str, seconds: float) -> bool:
    """True for one caller in each `seconds`, however many processes ask."""

    def take(connection: Connection) -> bool:
        now = time.time()
        _ensure(connection, name)
        is_due = (controls.c.due_at <= now) | (controls.c.due_at > now + seconds + CLOCK_SET_BACK)
        due = (controls.c.name == name) & is_due
        return connection.execute(update(controls).where(due).values(due_at=now + seconds)).rowcount == 1

    return await store.run(take)


async def merge_control(store: Store, name: str, merged: Callable[[str], str]) -> str:
    """Replaces its value with `merged` of it, while no other process can, and returns that."""

    def merge(connection: Connection) -> str:
        _ensure(connection, name)
        named = controls.c.name == name
        stored = connection.scalar(select(controls.c.value).where(named).with_for_update()) or ""
        if (value := merged(stored)) != stored:
            connection.execute(update(controls).where(named).values(value=value))
        return value

    return await store.run(merge)


@dataclass(frozen=True)
class SharedTurns:
    """`Pace`'s turns, shared through the store. While that is unreachable, each process keeps only its own count."""

    store: Store

    async def take(self, name: str, seconds: float) -> bool:
        try:
            return await take_turn(self.store, f"pace {digest(name)}", seconds)
        except StoreError:
            return True

    async def give_back(self, name: str) -> None:
        with suppress(StoreError):
            await write_control(self.store, f"pace {digest(name)}", "")


def _ensure(connection: Connection, name: str) -> None:
    add = insert_into(connection, controls).values(name=name, value="", due_at=0)
    connection.execute(add.on_conflict_do_nothing())
