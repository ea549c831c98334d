"""A run's lifecycle: saved as it starts, executed, perhaps cancelled, and saved as it ends."""

import asyncio
import logging
import secrets
from abc import ABC, abstractmethod
from collections.abc import AsyncGenerator, Coroutine
from contextlib import suppress
from functools import partial
from typing import Any, ClassVar, Generic, Protocol, TypeVar, cast

from langchain_core.runnables import RunnableConfig
from langgraph.graph.state import CompiledStateGraph

from backend.core import tracing
from backend.core.bus import Bus
from backend.core.settings import Settings
from backend.domain.answer import Answer
from backend.memory.runs import RunRecord, SavedRun
from backend.memory.store import StoreError, StoreLocked

GRACE_SECONDS = 60
"""How long past its deadline a run may be unfinished before its process is taken to have died."""
CRASHED = "Vouch itself failed"
AnswerT = TypeVar("AnswerT", bound=Answer)
log = logging.getLogger(__name__)


class Graph(Protocol):
    """Runs a graph. It yields ("values", the state) after each step, and ("custom", whatever a node streams)."""

    def __call__(self, state: Any, /, *, context: Any) -> AsyncGenerator[tuple[str, Any]]: ...


def streaming(graph: CompiledStateGraph[Any, Any, Any, Any], config: RunnableConfig | None = None) -> Graph:
    return cast(Graph, partial(graph.astream, config=config, stream_mode=["values", "custom"]))


def new_id() -> str:
    return secrets.token_hex(16)


class RunHandle(ABC, Generic[AnswerT]):
    """A run, here or in another process. Read its attributes from any thread; call its methods only on the event loop."""

    task: asyncio.Task[None]
    """Ends when the run does."""

    def __init__(self, run_id: str, owner: str, bus: Bus) -> None:
        self.id, self.owner, self.bus = run_id, owner, bus
        self.error: str | None = None
        """Set if Vouch itself failed."""

    @property
    @abstractmethod
    def result(self) -> AnswerT:
        """The answer so far."""

    @property
    def session_id(self) -> str:
        return self.result.session_id or ""

    @abstractmethod
    def saved(self) -> SavedRun[AnswerT]: ...

    @abstractmethod
    async def cancel(self) -> AnswerT: ...

    async def finished(self) -> AnswerT:
        await asyncio.shield(self.task)
        return self.result


class Lifecycle(RunHandle[AnswerT]):
    """A run in this process."""

    workflow: ClassVar[str]
    """The workflow's name in its span."""
    record: RunRecord

    def __init__(
        self, run_id: str, owner: str, bus: Bus, settings: Settings, work: Coroutine[Any, Any, AnswerT]
    ) -> None:
        super().__init__(run_id, owner, bus)
        self._settings = settings
        self._final: AnswerT | None = None
        self._is_abandoned, self._is_ending = False, False
        self._progress_saved: tuple[int, AnswerT] | None = None
        self._working: asyncio.Future[asyncio.Task[AnswerT]] = asyncio.Future()
        self.task = asyncio.create_task(self._run_and_save(work))

    @property
    def result(self) -> AnswerT:
        return self._final or self._so_far()

    async def cancel(self) -> AnswerT:
        (await asyncio.shield(self._working)).cancel()
        return await self.finished()

    async def abandon(self) -> None:
        """Stops without writing to the store, since another worker has the run now."""
        self._is_abandoned = True
        await self.cancel()
        self.record.let_go()

    async def save_progress(self) -> None:
        """Saves the progress so far, for those who follow the run from another process."""
        progress = len(self.bus.messages), self.result  # either can change without the other
        # Progress saved while the answer is being written would take the answer's place.
        if not self._is_ending and progress != self._progress_saved:
            await self._save(self.result)
            self._progress_saved = progress

    async def _run_and_save(self, work: Coroutine[Any, Any, AnswerT]) -> None:
        try:
            with tracing.run_span(self.workflow, self.result, self.owner, self._settings):
                self._working.set_result(asyncio.create_task(work))  # started here, to be part of the trace
                with suppress(StoreError):  # the user is told if the answer cannot be saved either
                    await self._save(self.result)
                answer = (await self._outcome()).but(trace_id=tracing.trace_id())
                self._is_ending = True
                tracing.concluded(answer.status, answer.request.category, *self._exchange(answer))
                self._final = answer if self._is_abandoned else await self._kept(answer)
        finally:
            self.bus.close()
        await self._after_saving()

    async def _outcome(self) -> AnswerT:
        try:
            return await self._working.result()
        except asyncio.CancelledError:
            return self._cut_short(None)
        except Exception as error:
            log.debug("The run failed", exc_info=True)
            self.error = self._settings.redact(f"{CRASHED} ({type(error).__name__}: {error}).")
            return self._cut_short(self.error)

    async def _kept(self, answer: AnswerT) -> AnswerT:
        try:
            await self._save(answer)
        except StoreError as error:
            if self.record.is_filed and isinstance(error, StoreLocked):
                return answer
            until = "keeps it in a file until it can" if self.record.is_filed else "tries again while it runs"
            warning = f"This answer could not be saved: {error}. Vouch {until}."
            self.bus.say("monitor", "you", "warning", warning)
            return answer.warned(warning)
        return answer

    async def _after_saving(self) -> None:
        """Work that the answer does not depend on."""

    @abstractmethod
    def _so_far(self) -> AnswerT: ...

    @abstractmethod
    def _exchange(self, answer: AnswerT) -> tuple[str, str]:
        """What was asked, and what was answered."""

    @abstractmethod
    def _cut_short(self, error: str | None) -> AnswerT:
        """The answer of a run that failed, or with no error, was cancelled."""

    @abstractmethod
    async def _save(self, answer: AnswerT) -> None: ...
