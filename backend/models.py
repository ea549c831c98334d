"""One run's use of the router: each call is counted, and shown in the feed."""

from collections.abc import Awaitable, Callable, Sequence
from functools import cache, partial
from typing import TypeVar

from pydantic import BaseModel

from backend.core.bus import Bus
from backend.llm import Attempt, NoAnswer, Router, Task, ToolSpec, Turn
from backend.providers.spans import ModelSpans

T = TypeVar("T", bound=BaseModel)
Answer = TypeVar("Answer")
SHORTEST_CALL_SECONDS = 0.2


class Models:
    def __init__(
        self, router: Router, bus: Bus, reroute: Callable[[str, Router], Router] | None = None
    ) -> None:
        """`reroute` may give an agent another router."""
        self.calls = 0
        self._bus = bus
        self._router_for = cache(lambda agent: reroute(agent, router) if reroute else router)

    def can(self, task: Task, agent: str = "") -> bool:
        return self._router_for(agent).has_model(task)

    async def ask(
        self,
        agent: str,
        task: Task,
        turns: Sequence[Turn],
        shape: type[T],
        seconds: float,
        max_tokens: int = 400,
    ) -> T | None:
        """None where no model answers. Every caller has a way on without one."""
        question = partial(self._router_for(agent).structured, task, turns, shape, max_tokens=max_tokens)
        return await self._answer(task, question, seconds, ModelSpans(agent, turns, max_tokens, "json"))

    async def chat(
        self,
        agent: str,
        task: Task,
        turns: Sequence[Turn],
        tools: Sequence[ToolSpec],
        seconds: float,
        max_tokens: int = 400,
    ) -> Turn | None:
        """The model's next turn, which may call some of `tools`. Otherwise as `ask`."""
        question = partial(self._router_for(agent).chat, task, turns, tools, max_tokens=max_tokens)
        return await self._answer(task, question, seconds, ModelSpans(agent, turns, max_tokens, "text"))

    async def _answer(
        self, task: Task, question: Callable[..., Awaitable[Answer]], seconds: float, spans: ModelSpans
    ) -> Answer | None:
        agent = spans.agent

        def observe(attempt: Attempt) -> None:
            self.calls += 1
            text = (
                attempt.detail if attempt.failure else f"{attempt.model} answered in {attempt.seconds:.1f} s."
            )
            self._bus.say(attempt.provider, agent, "model", text, attempt)
            spans.observe(attempt)

        if not self.can(task, agent) or seconds < SHORTEST_CALL_SECONDS:
            return None
        try:
            answer = await question(timeout=seconds, observe=observe)
        except NoAnswer as silence:
            spans.unanswered(silence)
            self._bus.say("router", agent, "warning", f"Carrying on without a model. {silence}")
            return None
        spans.answered(answer)
        return answer
