"""One run's use of the router: each call is counted, and shown in the feed."""

from collections.abc import Awaitable, Callable, Sequence
from functools import partial
from typing import TypeVar

from pydantic import BaseModel

from backend.bus import Bus
from backend.llm import Attempt, NoAnswer, Router, Task, ToolSpec, Turn

T = TypeVar("T", bound=BaseModel)
Answer = TypeVar("Answer")
SHORTEST_CALL_SECONDS = 0.2


class Models:
    def __init__(self, router: Router, bus: Bus) -> None:
        self.calls = 0
        self._router, self._bus = router, bus

    def can(self, task: Task) -> bool:
        return self._router.has_model(task)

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
        question = partial(self._router.structured, task, turns, shape, max_tokens=max_tokens)
        return await self._answer(agent, task, question, seconds)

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
        question = partial(self._router.chat, task, turns, tools, max_tokens=max_tokens)
        return await self._answer(agent, task, question, seconds)

    async def _answer(
        self, agent: str, task: Task, question: Callable[..., Awaitable[Answer]], seconds: float
    ) -> Answer | None:
        def observe(attempt: Attempt) -> None:
            self.calls += 1
            text = (
                attempt.detail if attempt.failure else f"{attempt.model} answered in {attempt.seconds:.1f} s."
            )
            self._bus.say(attempt.provider, agent, "model", text, attempt)

        if not self.can(task) or seconds < SHORTEST_CALL_SECONDS:
            return None
        try:
            return await question(timeout=seconds, observe=observe)
        except NoAnswer as silence:
            self._bus.say("router", agent, "warning", f"Carrying on without a model. {silence}")
            return None


class NoModels(Models):
    """For a search whose prose nobody will read."""

    def can(self, task: Task) -> bool:
        return False
