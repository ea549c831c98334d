"""The context that a tool runs with, and the helpers that all tools share."""

import asyncio
import logging
from collections.abc import Awaitable, Callable, Coroutine, Hashable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from datetime import date, datetime, timedelta
from typing import Any, TypeVar
from zoneinfo import ZoneInfo

from pydantic import BaseModel

from backend.core.failure import SourceFailure, refusal
from backend.core.http import Reply, parse_json
from backend.core.threads import off_loop
from backend.domain.listing import Outcome
from backend.memory.memos import Memos
from backend.memory.store import digest
from backend.sources.context import FetchContext
from backend.sources.source import Service, ServiceClient
from backend.trip.itinerary.research import Credit
from backend.trip.tools.metasearch import Metasearch

SOURCE_SECONDS = 7
TOOL_SECONDS = 20
"""Enough for a source and then its fallback."""
QUICK_TO_PARSE = 100_000
# Less than the span itself, since some of it has passed already.
PAUSE_SECONDS = {"Minutely": 30, "Hourly": 600, "Daily": 3600}
T = TypeVar("T")
M = TypeVar("M", bound=BaseModel)
log = logging.getLogger(__name__)


class ToolFailed(Exception):
    """A tool has no answer. The message is fit to show a user."""

    def __init__(self, message: str = "", check: str = "tool_failed") -> None:
        super().__init__(message)
        self.check = check
        """The check that found the failure, for the trace."""


@dataclass
class SharedToolState:
    """State shared by the calls to one server, including what is too short-lived or secret to store."""

    fetching: dict[Hashable, asyncio.Task[Any]] = field(default_factory=dict)
    resting_until: dict[str, datetime] = field(default_factory=dict)
    tokens: dict[str, tuple[str, datetime]] = field(default_factory=dict)
    """Each with the moment that it lapses, by the client that it was issued to."""


@dataclass(frozen=True, kw_only=True)
class ToolContext(FetchContext):
    memos: Memos
    shared: SharedToolState
    metasearch: Metasearch | None
    """None where VOUCH_OFFLINE forbids it: it has no address that could be moved to loopback."""
    demo_credit: Credit | None = None
    """In a demo, the credit to show, so that no real service is credited with invented data."""

    def today(self, timezone: str | None = None) -> date:
        return self.clock.now().astimezone(ZoneInfo(timezone or self.settings.vouch_timezone)).date()

    def address(self, service: Service) -> str:
        return self.settings.address_of(service.name, service.address)

    def client(self, service: Service) -> ServiceClient:
        if obstacle := service.obstacle(self.settings):
            raise SourceFailure(Outcome.SKIPPED, obstacle)
        return super().client(service)

    async def send(self, service: Service, method: str, path: str = "", **options: Any) -> Reply:
        client = self.client(service)
        with self.honouring_retry_after(client):
            reply = await client.send(method, path, **options)
            if reply.status == 429:
                raise _refusal(reply)
        return reply

    @contextmanager
    def honouring_retry_after(self, client: ServiceClient) -> Iterator[None]:
        """A service that asked for a pause is not called again until it is over, or until its key changes."""
        resting, caller = self.shared.resting_until, digest(client.url, client.key)
        if caller in resting and resting[caller] > self.clock.now():
            raise SourceFailure(Outcome.RATE_LIMITED, "It asked for a pause, which is not over.")
        try:
            yield
        except SourceFailure as failure:
            if failure.retry_after:
                resting[caller] = self.clock.now() + timedelta(seconds=min(failure.retry_after, 86400))
            raise

    async def remembered(
        self, shape: type[M], about: Hashable, lifetime: timedelta, fetch: Callable[[], Awaitable[M]]
    ) -> M:
        """From the memos, or else fetched and kept. Callers who want the same thing share one fetch."""

        async def recall_or_fetch() -> M:
            if known := await self.memos.recall(shape, about):
                return known
            async with asyncio.timeout(TOOL_SECONDS):  # it goes on even if those who wait give up
                fetched = await fetch()
            await self.memos.keep(fetched, about, lifetime)
            return fetched

        def forget(task: asyncio.Task[M]) -> None:
            del fetching[key]
            if not task.cancelled():
                task.exception()  # with nobody left waiting, asyncio would log it

        key, fetching = (self.demo_credit, shape, about), self.shared.fetching
        if key not in fetching:
            fetching[key] = asyncio.create_task(recall_or_fetch())
            fetching[key].add_done_callback(forget)
        result: M = await asyncio.shield(fetching[key])
        return result


class Gaps(list[str]):
    """A sentence for each source that could not be asked."""

    async def attempt(
        self, source: str, asking: Coroutine[Any, Any, T], seconds: float = SOURCE_SECONDS
    ) -> T | None:
        try:
            async with asyncio.timeout(seconds):
                return await asking
        except (SourceFailure, TimeoutError) as failure:
            self.append(f"{source} could not be asked. {str(failure) or 'It did not answer in time.'}")
        except (ValueError, RecursionError):  # one source's odd reply must not cost the others
            log.debug("%s could not be read", source, exc_info=True)
            self.append(f"{source} sent a reply that could not be read.")
        return None

    async def require(self, source: str, asking: Coroutine[Any, Any, T]) -> T:
        if (answer := await self.attempt(source, asking)) is None:
            raise self.failure()
        return answer

    def failure(self) -> ToolFailed:
        return ToolFailed(" ".join(self))


def _refusal(reply: Reply) -> SourceFailure:
    """Open-Meteo gives a `reason`, which for a spent allowance names its span in place of a Retry-After."""
    reason = ""
    with suppress(SourceFailure, KeyError, TypeError):
        reason = str(parse_json(reply.text[:QUICK_TO_PARSE])["reason"])
    failure = refusal(reply.status, reply.headers, reason)
    if reply.status == 429 and failure.retry_after is None:
        failure.retry_after = PAUSE_SECONDS.get(reason.partition(" ")[0])
    return failure


async def data_of(reply: Reply) -> Any:
    if reply.status != 200:
        raise _refusal(reply)
    if len(reply.text) < QUICK_TO_PARSE:
        return reply.json()
    return await off_loop(lambda: parse_json(reply.text))
