"""Makes all of the planner's tool calls and searches. It keeps the deadline, shows progress, and caches checked answers."""

import asyncio
import datetime as dt
import logging
from collections.abc import Awaitable, Callable, Iterable, Mapping, Sequence
from contextlib import AbstractAsyncContextManager, AsyncExitStack, suppress
from dataclasses import dataclass
from functools import partial
from typing import Generic, Self, TypeVar
from zoneinfo import ZoneInfo

from pydantic import BaseModel

from backend.agents.context import Deadline
from backend.agents.hooks import Hooks
from backend.core import span_names, tracing
from backend.core.bus import Bus
from backend.core.clock import Clock
from backend.core.settings import Settings
from backend.domain.answer import Status
from backend.domain.offer import Offer
from backend.domain.request import Request
from backend.domain.result import Result
from backend.llm import ToolSpec
from backend.memory.store import digest
from backend.trip.itinerary.findings import Findings
from backend.trip.itinerary.notebook import Note, Span
from backend.trip.itinerary.research import Researched
from backend.trip.tools.client import Toolbox, ToolFailed, shaped

STAGES = 3
"""The stages of a turn (route, research, remaining look-ups), each of which may take as long as a search."""
QUOTE_LIFETIME = dt.timedelta(minutes=20)
GAPPED_LIFETIME = dt.timedelta(minutes=2)
MOST_OFFERS = 25
MOST_NOTES = 80
LATE_SECONDS = 1
WORTH_A_SECOND_TRY = ("cut_off", "no_tool_result")
T = TypeVar("T", bound=BaseModel)
A = TypeVar("A")
R = TypeVar("R", bound=Researched)
Search = Callable[[Request, float], Awaitable[Result]]
"""Runs the search graph on a request, within so many seconds."""
log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Question(Generic[R]):
    """One tool call, and the check that its answer is for this question."""

    label: str
    """Such as "Weather in Kyoto". An answer is remembered under it."""
    tool: str
    arguments: Mapping[str, object]
    shape: type[R]
    vet: Callable[[R], R]
    """Keeps the part of an answer that holds. Raises ToolFailed if none does."""
    lifetime: dt.timedelta
    span: Span | None = None

    @property
    def subject(self) -> str:
        return digest(
            sorted((name, value) for name, value in self.arguments.items() if not name.endswith("_date"))
        )


class Researcher:
    """Use it with `async with`. The tools are not connected to until one is needed."""

    def __init__(
        self,
        settings: Settings,
        clock: Clock,
        bus: Bus,
        toolbox: AbstractAsyncContextManager[Toolbox],
        search: Search,
        hooks: Hooks,
    ) -> None:
        self.settings, self.clock, self.bus, self.hooks = settings, clock, bus, hooks
        self.deadline = Deadline(STAGES * settings.search_timeout_seconds)
        self._opening, self._search = toolbox, search
        self._toolbox: Toolbox | ToolFailed | None = None
        self._connecting, self._exits = asyncio.Lock(), AsyncExitStack()
        self._notes: dict[tuple[str, str], Note] = {}

    async def __aenter__(self) -> Self:
        return self

    async def __aexit__(self, *_: object) -> None:
        await self._exits.aclose()

    @property
    def today(self) -> dt.date:
        return self.clock.now().astimezone(ZoneInfo(self.settings.vouch_timezone)).date()

    @property
    def seconds(self) -> float:
        """The time allowed for any one call."""
        return min(self.settings.search_timeout_seconds, self.deadline.left())

    def restart_deadline(self) -> None:
        self.deadline = Deadline(STAGES * self.settings.search_timeout_seconds)

    def think(self, agent: str, label: str) -> None:
        self.bus.say(agent, "you", "thinking", label)

    def remember(self, notes: Iterable[Note]) -> None:
        self._notes |= {(note.topic, note.subject): note for note in notes}

    def notes(self) -> tuple[Note, ...]:
        now = self.clock.now()
        return tuple(note for note in self._notes.values() if note.holds_for(None, now))[-MOST_NOTES:]

    async def delegate(self, agent: str, work: Callable[[], Awaitable[A]]) -> A | Findings:
        """Runs an agent. Any failure becomes a gap in the plan, and the other agents carry on."""
        with tracing.agent_span(agent):
            try:
                return await self.hooks.agent(agent, work)
            except Exception as error:
                log.debug("The %s agent failed", agent, exc_info=True)
                tracing.failed(type(error).__name__)
                tracing.caught("agent_failed")
                why = (
                    str(error)
                    if isinstance(error, ToolFailed)
                    else f"Its agent failed ({type(error).__name__})."
                )
                self.bus.say(agent, "you", "warning", gap := f"{agent.capitalize()}: missing. {why}")
                return Findings(gaps=(gap,))

    async def specs(self, names: Iterable[str]) -> Sequence[ToolSpec]:
        """Those of the discovered tools that have these names."""
        toolbox, wanted = await self._tools(), set(names)
        return (
            [] if isinstance(toolbox, ToolFailed) else [spec for spec in toolbox.specs if spec.name in wanted]
        )

    async def call(
        self,
        agent: str,
        label: str,
        tool: str,
        arguments: Mapping[str, object],
        shape: type[T],
        vet: Callable[[T], T],
    ) -> T:
        """Raises ToolFailed, also for an answer that fails `vet`."""

        async def ask() -> T:
            if isinstance(toolbox := await self._tools(), ToolFailed):
                raise ToolFailed(str(toolbox))
            tracing.content(span_names.TOOL_ARGUMENTS, lambda: arguments)
            answer = await self.hooks.tool(tool, arguments, toolbox.fetch)
            tracing.content(span_names.TOOL_RESULT, lambda: answer)
            return vet(shaped(tool, answer, shape))

        # Connecting has an allowance of its own: a process's first plan must load the MCP library.
        with suppress(TimeoutError):
            async with asyncio.timeout(self.seconds):
                await self._tools()
        return await self._shown(agent, label, tool, ask, self.seconds)

    async def answer(self, agent: str, question: Question[R]) -> R | ToolFailed:
        """The answer from the notebook, or else from the tool."""
        note = self._notes.get((question.tool, question.subject))
        if note and note.holds_for(question.span, self.clock.now()):
            return question.shape.model_validate(note.answer)
        call = partial(
            self.call, agent, question.label, question.tool, question.arguments, question.shape, question.vet
        )
        try:
            try:
                found = await call()
            except ToolFailed as failure:
                if failure.check not in WORTH_A_SECOND_TRY:
                    raise
                tracing.note({span_names.TOOL_FALLBACK: True})
                found = await call()
        except ToolFailed as failure:
            return failure
        lifetime = GAPPED_LIFETIME if found.gaps else question.lifetime
        self._note(question.tool, question.subject, question.span, lifetime, found)
        return found

    async def search(self, agent: str, label: str, request: Request) -> Result:
        """Raises ToolFailed if no platform could be asked."""
        subject, seconds = digest(request.model_dump_json()), self.seconds
        if (note := self._notes.get(("search", subject))) and note.holds_for(None, self.clock.now()):
            return Result.model_validate(note.answer)

        async def ask() -> Result:
            result = await self._search(request, seconds)
            if result.status in (Status.FAILED, Status.CANCELLED):
                raise ToolFailed(result.headline)
            return result.but(offers=_leading(result), excluded=(), groups=(), insights=())

        result = await self._shown(agent, label, "compare_prices", ask, seconds + LATE_SECONDS)
        if result.offers and self.settings.search_cache_enabled:
            self._note("search", subject, None, QUOTE_LIFETIME, result)
        return result

    def _note(
        self, topic: str, subject: str, span: Span | None, lifetime: dt.timedelta, answer: BaseModel
    ) -> None:
        expires, dumped = self.clock.now() + lifetime, answer.model_dump(mode="json")
        self._notes.pop((topic, subject), None)  # the oldest are forgotten first
        self._notes[topic, subject] = Note(
            topic=topic, subject=subject, span=span, expires=expires, answer=dumped
        )

    async def _shown(
        self, agent: str, label: str, tool: str, ask: Callable[[], Awaitable[T]], seconds: float
    ) -> T:
        self.bus.say(agent, tool, "tool_start", label, {"tool": tool})
        problem: str | None = "It was stopped."
        try:
            with tracing.tool_span(tool):
                answer = await _within(seconds, ask)
            problem = None
            return answer
        except ToolFailed as failure:
            problem = self.settings.redact(str(failure))
            raise ToolFailed(problem, failure.check) from None
        finally:
            self.bus.say(tool, agent, "tool_end", label, {"tool": tool, "problem": problem})

    async def _tools(self) -> Toolbox | ToolFailed:
        async with self._connecting:
            if self._toolbox is None:
                # This stands if the wait is cut short.
                self._toolbox = ToolFailed("The tool server did not answer in time.")
                try:
                    self._toolbox = await self._exits.enter_async_context(self._opening)
                except ToolFailed as failure:
                    self._toolbox = failure
            return self._toolbox


async def _within(seconds: float, ask: Callable[[], Awaitable[T]]) -> T:
    try:
        try:
            async with asyncio.timeout(seconds):
                return await ask()
        except TimeoutError:
            raise ToolFailed("It did not answer in time.", "deadline") from None
    except ToolFailed as failure:
        tracing.caught(failure.check)
        raise


def _leading(result: Result) -> tuple[Offer, ...]:
    """The best by value, and any that is the cheapest, fastest or best rated."""
    return tuple(offer for rank, offer in enumerate(result.offers) if rank < MOST_OFFERS or offer.badges)
