"""A key-value cache with expiry: exchange rates, pauses, a model's reading or prose."""

from datetime import datetime, timedelta
from typing import TypeVar

from pydantic import BaseModel, ValidationError
from sqlalchemy import Connection, bindparam, delete, select

from backend.core.clock import Clock
from backend.memory.schema import memos
from backend.memory.store import Store, digest
from backend.memory.upsert import put_rows

CLOCK_SLACK = timedelta(hours=1)
"""A memo kept later than this, as under VOUCH_NOW or a wrong clock, would outlast its lifetime."""
M = TypeVar("M", bound=BaseModel)
_UNEXPIRED = select(memos.c.value).where(
    memos.c.key == bindparam("key"), memos.c.expires_at > bindparam("now")
)


class _Memo(BaseModel):
    kept_at: datetime
    value: str


class Memos:
    def __init__(self, store: Store, clock: Clock, scope: str) -> None:
        """Memos of one `scope` are invisible to another, which keeps the demo apart."""
        self._store, self._clock, self._scope = store, clock, scope

    async def recall(self, shape: type[M], about: object) -> M | None:
        which = {"key": self._key(shape, about), "now": self._clock.now().timestamp()}
        saved = await self._store.run_or(None, lambda connection: connection.scalar(_UNEXPIRED, which))
        try:
            memo = _Memo.model_validate_json(saved or "")
            is_from_the_future = memo.kept_at > self._clock.now() + CLOCK_SLACK
            return None if is_from_the_future else shape.model_validate_json(memo.value)
        except ValidationError:
            return None

    async def keep(self, value: BaseModel, about: object, lifetime: timedelta) -> None:
        key, now = self._key(type(value), about), self._clock.now()
        memo = _Memo(kept_at=now, value=value.model_dump_json())

        def write(connection: Connection) -> None:
            connection.execute(delete(memos).where(memos.c.expires_at < now.timestamp()))
            row = {"key": key, "expires_at": (now + lifetime).timestamp(), "value": memo.model_dump_json()}
            put_rows(connection, memos, [row])

        await self._store.write_soon(write)

    def read_only(self) -> "Memos":
        return _ReadOnlyMemos(self._store, self._clock, self._scope)

    def _key(self, shape: type[BaseModel], about: object) -> str:
        return digest(self._scope, shape.__name__, about)


class _ReadOnlyMemos(Memos):
    async def keep(self, value: BaseModel, about: object, lifetime: timedelta) -> None:
        pass
