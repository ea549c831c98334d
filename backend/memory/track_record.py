"""Recent success rates of each platform's tiers."""

import asyncio
import time
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from datetime import datetime, timedelta

from sqlalchemy import Connection, bindparam, case, delete, func, insert, select

from backend.domain.listing import Outcome, Tier
from backend.domain.value import Value
from backend.memory.schema import attempts
from backend.memory.store import Store

MEMORY = timedelta(days=7)
TRIES_TO_JUDGE = 5
SECOND_CHANCE = timedelta(days=1)
SHARED_SECONDS = 2
"""How long another process's attempts may go unnoticed."""


class Attempt(Value):
    platform: str
    tier: Tier
    outcome: Outcome
    seconds: float
    at: datetime


@dataclass(frozen=True)
class Tally:
    tries: int = 0
    successes: int = 0
    last_tried: float = 0

    @property
    def success_chance(self) -> float:
        """The chance of a price next time. An untried tier starts at a half."""
        return (self.successes + 1) / (self.tries + 2)

    def is_hopeless(self, now: datetime) -> bool:
        recent = now.timestamp() - self.last_tried < SECOND_CHANCE.total_seconds()
        return self.tries >= TRIES_TO_JUDGE and not self.successes and recent


Record = Mapping[str, Mapping[Tier, Tally]]

_SUCCESSES = func.sum(case((attempts.c.outcome == Outcome.OK.value, 1), else_=0))
_TALLIES = (
    select(attempts.c.platform, attempts.c.tier, func.count(), _SUCCESSES, func.max(attempts.c.at))
    .where(attempts.c.at > bindparam("since"))
    .group_by(attempts.c.platform, attempts.c.tier)
)


class TrackRecords:
    """A week's attempts, added up. The sum is the same for every search, so those that start together share it."""

    def __init__(self, store: Store) -> None:
        self._store = store
        self._known: Record = {}
        self._fresh_until = 0.0
        self._turn = asyncio.Lock()

    async def lately(self, now: datetime) -> Record:
        def read(connection: Connection) -> Record:
            record: dict[str, dict[Tier, Tally]] = {}
            for platform, tier, *tally in connection.execute(_TALLIES, {"since": (now - MEMORY).timestamp()}):
                record.setdefault(platform, {})[Tier(tier)] = Tally(*tally)
            return record

        async with self._turn:
            if time.monotonic() >= self._fresh_until:
                self._known = await self._store.run_or({}, read)
                self._fresh_until = time.monotonic() + SHARED_SECONDS
            return self._known

    async def add(self, made: Sequence[Attempt]) -> None:
        def write(connection: Connection) -> None:
            connection.execute(delete(attempts).where(attempts.c.at < (made[0].at - MEMORY).timestamp()))
            rows = [attempt.model_dump(mode="json") | {"at": attempt.at.timestamp()} for attempt in made]
            connection.execute(insert(attempts), rows)

        # Where nothing at all could be reached, the fault is our own connection's, and no platform's.
        if any(attempt.outcome is not Outcome.UNREACHABLE for attempt in made):
            async with self._turn:
                await self._store.write_soon(write)
                self._fresh_until = 0
