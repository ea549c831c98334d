"""How many paid calls a check may make. The schedule's are counted by the day, across every process."""

from dataclasses import dataclass
from datetime import datetime, timedelta

from sqlalchemy import Connection, func, select, update

from backend.core.clock import Clock
from backend.memory.schema import paid_calls, watches
from backend.memory.store import Store
from backend.memory.upsert import insert_into

LONGEST_QUEUE = timedelta(days=365)


class CallAllowance:
    """An unlimited allowance of paid calls: for a watch that is being added, or a check that the user confirmed."""

    async def for_look(self, watch_id: str, wanted: int) -> int:
        """How many of the calls that it wants a watch may make."""
        return wanted

    async def for_second_look(self) -> bool:
        return True

    def leave(self, watch_id: str) -> None:
        """That watch has been checked, and will ask for nothing more."""


@dataclass
class ManualAllowance(CallAllowance):
    """The allowance of one manual check. The last call is kept for confirming a drop."""

    left: int
    queue: list[str]
    """The watches that have yet to ask, longest waiting first. They run together, so a call is kept for each."""

    async def for_look(self, watch_id: str, wanted: int) -> int:
        ahead = self.queue.index(watch_id) if watch_id in self.queue else 0
        self.leave(watch_id)
        granted = max(min(wanted, self.left - 1 - ahead), 0)
        self.left -= granted
        return granted

    def leave(self, watch_id: str) -> None:
        self.queue = [waiting for waiting in self.queue if waiting != watch_id]

    async def for_second_look(self) -> bool:
        self.left -= 1
        return self.left >= 0


@dataclass
class DailyAllowance(CallAllowance):
    """The daily allowance of the scheduled checks."""

    store: Store
    clock: Clock
    cap: int

    async def for_look(self, watch_id: str, wanted: int) -> int:
        return await self.store.run(
            lambda db: spend_on_look(db, watch_id, wanted, self.cap, self.clock.now())
        )

    async def for_second_look(self) -> bool:
        return await self.store.run(lambda db: spend(db, self.cap, self.clock.now()))


def spend_on_look(connection: Connection, watch_id: str, wanted: int, cap: int, now: datetime) -> int:
    """How many of the calls that it wants a watch may make.

    One is left for confirming a drop, and one for each watch that has waited longer than this one.
    """
    it = watches.c.id == watch_id
    if not wanted:
        connection.execute(update(watches).where(it).values(paid_at=None))
        return 0
    # One watch at a time, or one that has just had its call would still be counted as waiting.
    connection.execute(select(paid_calls).where(paid_calls.c.day == _day(connection, now)).with_for_update())
    # A watch joins the queue when it first asks, ahead of all that have had a turn.
    joining = (now - LONGEST_QUEUE).timestamp()
    connection.execute(update(watches).where(it, watches.c.paid_at.is_(None)).values(paid_at=joining))
    last_turn = connection.scalar(select(watches.c.paid_at).where(it))
    if last_turn is None:
        return 0
    waiting = select(func.count()).where(watches.c.paid_at < last_turn, watches.c.due_at.is_not(None))
    ahead = connection.execute(waiting).scalar_one()
    granted = sum(spend(connection, cap - 1 - ahead, now) for _ in range(wanted))
    if granted:
        connection.execute(update(watches).where(it).values(paid_at=now.timestamp()))
    return granted


def spend(connection: Connection, cap: int, now: datetime) -> bool:
    """Counts one call, unless it would take the day (in UTC) past `cap`."""
    day = _day(connection, now)
    after = paid_calls.c.calls + 1
    spending = update(paid_calls).where(paid_calls.c.day == day, after <= cap).values(calls=after)
    return bool(connection.execute(spending).rowcount)


def _day(connection: Connection, now: datetime) -> str:
    """The key of today's row, which this makes if need be."""
    day = now.date().isoformat()
    connection.execute(insert_into(connection, paid_calls).on_conflict_do_nothing(), {"day": day, "calls": 0})
    return day
