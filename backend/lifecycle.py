"""What every run goes through: saved as it starts, worked on, perhaps cancelled, and saved as it ends."""

import asyncio
import logging
import secrets
from abc import ABC, abstractmethod
from collections.abc import Coroutine
from typing import Any, ClassVar, Generic, TypeVar

from backend.bus import Bus
from backend.market.result import Result
from backend.market.trip.plan import Plan
from backend.memory.store import StoreError
from backend.ops import tracing
from backend.settings import Settings

GRACE_SECONDS = 60
"""How long past its deadline a run may be unfinished before its process is taken to have died."""
Answer = TypeVar("Answer", Result, Plan)
log = logging.getLogger(__name__)


def new_id() -> str:
    return secrets.token_hex(16)


class Lifecycle(ABC, Generic[Answer]):
    """Its attributes may be read from any thread. Its methods belong to the event loop."""

    workflow: ClassVar[str]
    """What its span calls it."""

    def __init__(
        self, run_id: str, owner: str, bus: Bus, settings: Settings, work: Coroutine[Any, Any, dict[str, Any]]
    ) -> None:
        self.id, self.owner, self.bus = run_id, owner, bus
        self.error: str | None = None
        """Set if Vouch itself failed."""
        self._settings = settings
        self._final: Answer | None = None
        self._working: asyncio.Future[asyncio.Task[dict[str, Any]]] = asyncio.Future()
        self.task = asyncio.create_task(self._see_through(work))

    @property
    def result(self) -> Answer:
        """The answer so far."""
        return self._final or self._so_far()

    async def finished(self) -> Answer:
        await asyncio.shield(self.task)
        return self.result

    async def cancel(self) -> Answer:
        (await asyncio.shield(self._working)).cancel()
        return await self.finished()

    async def _see_through(self, work: Coroutine[Any, Any, dict[str, Any]]) -> None:
        try:
            with tracing.run_span(self.workflow, self.result, self.owner, self._settings):
                self._working.set_result(asyncio.create_task(work))  # started here, to be part of the trace
                await self._keep(self.result)
                answer = (await self._outcome()).but(trace_id=tracing.trace_id())
                await self._keep(answer)
                tracing.concluded(answer.status, answer.request.category, *self._exchange(answer))
            self._final = answer
        finally:
            self.bus.close()

    async def _outcome(self) -> Answer:
        try:
            state = await self._working.result()
        except asyncio.CancelledError:
            return self._cut_short(None)
        except Exception as error:
            log.debug("The run failed", exc_info=True)
            self.error = self._settings.redact(f"Vouch itself failed ({type(error).__name__}: {error}).")
            return self._cut_short(self.error)
        return await self._concluded(state)

    async def _keep(self, answer: Answer) -> None:
        try:
            await self._save(answer)
        except StoreError as error:
            self.bus.say("monitor", "you", "warning", f"This answer could not be saved: {error}")

    @abstractmethod
    def _so_far(self) -> Answer: ...

    @abstractmethod
    def _exchange(self, answer: Answer) -> tuple[str, str]:
        """What was asked, and what was answered."""

    @abstractmethod
    async def _concluded(self, ended: dict[str, Any]) -> Answer:
        """The answer, from the state in which the graph ended."""

    @abstractmethod
    def _cut_short(self, error: str | None) -> Answer:
        """The answer of a run that failed, or with no error, was cancelled."""

    @abstractmethod
    async def _save(self, answer: Answer) -> None: ...
