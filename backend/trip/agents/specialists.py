"""The weather and events agents. A model may choose their calls, but only a tool's checked result is an answer."""

import asyncio
import json
import time
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from math import inf
from typing import Generic, TypeVar

from backend.core import span_names, tracing
from backend.llm import Models, Task, ToolCall, Turn
from backend.trip.agents import prompts
from backend.trip.agents.researcher import Question, Researcher
from backend.trip.itinerary.research import Researched, Sights, Weather
from backend.trip.tools.client import ToolFailed

MODEL_SECONDS = 5
ANSWER_TOKENS = 500
R = TypeVar("R", bound=Researched)


@dataclass(frozen=True)
class Specialist(Generic[R]):
    name: str
    prompt: str
    tools: tuple[str, ...]
    is_whole: Callable[[Question[R], ToolCall, R], bool]
    """Whether a call of the model's own covers all the dates of the question."""

    async def find(
        self, questions: Sequence[Question[R]], researcher: Researcher, models: Models
    ) -> list[R | ToolFailed]:
        """An answer or a failure for each. Whatever the model skips or gets wrong, code asks for itself."""
        due = time.monotonic() + researcher.seconds
        if models.can(Task.PLANNER, self.name) and (
            unknown := [q for q in questions if not researcher.recall(q)]
        ):
            await self._by_model(unknown, researcher, models)
            tracing.note({span_names.TOOL_FALLBACK: not all(map(researcher.recall, unknown))})
        left = due - time.monotonic()
        return await asyncio.gather(
            *(attempt(researcher, self.name, question, left) for question in questions)
        )

    async def _by_model(
        self, questions: Sequence[Question[R]], researcher: Researcher, models: Models
    ) -> None:
        if not (specs := await researcher.specs(self.tools)):
            return
        turns = [
            Turn("system", self.prompt),
            Turn("user", json.dumps([q.arguments for q in questions], default=str)),
        ]
        seconds = min(MODEL_SECONDS, researcher.seconds / 4)
        reply = await models.chat(self.name, Task.PLANNER, turns, specs, seconds, ANSWER_TOKENS)
        calls = [call for call in reply.tool_calls if call.name in self.tools] if reply else []
        if reply and not calls:
            tracing.caught("no_tool_result")
        with suppress(TimeoutError):
            async with asyncio.timeout(researcher.seconds / 2):  # the rest is for code's own try
                await asyncio.gather(
                    *(self._make(call, questions, researcher) for call in calls[: len(questions) + 1])
                )

    async def _make(self, call: ToolCall, questions: Sequence[Question[R]], researcher: Researcher) -> None:
        def vet(found: R) -> R:
            check = "wrong_dates"
            for question in questions:
                try:
                    if not researcher.recall(question) and self.is_whole(
                        question, call, sound := question.vet(found)
                    ):
                        researcher.keep(question, sound)
                        return sound
                except ToolFailed as failure:
                    check = failure.check
            raise ToolFailed(
                "The answer was not for a place and dates of this trip, and was set aside.", check
            )

        asked = (q.label for q in questions if q.arguments["place"] == call.arguments.get("place"))
        with suppress(ToolFailed):
            label = next(asked, f"A look-up by the {self.name} agent")
            await researcher.call(self.name, label, call.name, call.arguments, questions[0].shape, vet)


async def attempt(
    researcher: Researcher, agent: str, question: Question[R], seconds: float = inf
) -> R | ToolFailed:
    try:
        return await researcher.answer(agent, question, seconds)
    except ToolFailed as failure:
        return failure


def _has_every_day(question: Question[Weather], call: ToolCall, found: Weather) -> bool:
    return question.span is not None and len(found.days) > (question.span[1] - question.span[0]).days


def _asks_for_the_dates(question: Question[Sights], call: ToolCall, found: Sights) -> bool:
    first, last = (str(call.arguments.get(name)) for name in ("start_date", "end_date"))
    return question.span is not None and (first, last) == tuple(map(str, question.span))


WEATHER = Specialist("weather", prompts.WEATHER, ("get_climate_data", "fetch_weather_api"), _has_every_day)
EVENTS = Specialist("events", prompts.EVENTS, ("fetch_events_api",), _asks_for_the_dates)
