"""How each platform's tiers have fared lately."""

from collections import defaultdict
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from datetime import datetime, timedelta

from sqlalchemy import Connection, bindparam, case, delete, func, insert, select

from backend.market.listing import Outcome, Tier
from backend.market.value import Value
from backend.memory.schema import attempts
from backend.memory.store import Store

MEMORY = timedelta(days=7)
TRIES_TO_JUDGE = 5
SECOND_CHANCE = timedelta(days=1)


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
    def promise(self) -> float:
        """The chance of a price next time. An untried tier starts at a half."""
        return (self.successes + 1) / (self.tries + 2)

    def is_hopeless(self, now: datetime) -> bool:
        recent = now.timestamp() - self.last_tried < SECOND_CHANCE.total_seconds()
        return self.tries >= TRIES_TO_JUDGE and not self.successes and recent


Record = Mapping[str, Mapping[Tier, Tally]]

_SUCCESSES = func.sum(case((attempts.c.outcome == Outcome.OK.value, 1), else_=0))
_TALLIES = (
    select(attempts.c.platform, attempts.c.tier, func.count(), _SUCCESSES, func.max(attempts.c.at))
    .where(attempts.c.platform.in_(bindparam("platforms")), attempts.c.at > bindparam("since"))
    .group_by(attempts.c.platform, attempts.c.tier)
)


async def track_record(store: Store, platforms: Collection[str], now: datetime) -> Record:
    among = {"platforms": list(platforms), "since": (now - MEMORY).timestamp()}
    record: dict[str, dict[Tier, Tally]] = defaultdict(dict)

    def read(connection: Connection) -> Record:
        for platform, tier, *tally in connection.execute(_TALLIES, among):
            record[platform][Tier(tier)] = Tally(*tally)
        return record

    return await store.run_or(record, read)


async def record_attempts(store: Store, made: Sequence[Attempt]) -> None:
    def write(connection: Connection) -> None:
        connection.execute(delete(attempts).where(attempts.c.at < (made[0].at - MEMORY).timestamp()))
        rows = [attempt.model_dump(mode="json") | {"at": attempt.at.timestamp()} for attempt in made]
        connection.execute(insert(attempts), rows)

    if made:
        await store.run_or(None, write)
