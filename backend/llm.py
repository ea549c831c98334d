"""The model router: each task starts at its own provider and fails over down the chain."""

import asyncio
import copy
import threading
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from typing import TypeVar

from pydantic import BaseModel

from backend.core.bus import Bus
from backend.core.clock import Clock
from backend.core.settings import Settings
from backend.providers.catalogue import CATALOGUE, Provider, model_title
from backend.providers.chain import Chains, Choice, Task
from backend.providers.connection import Connection
from backend.providers.conversation import ToolCall, ToolSpec, Turn
from backend.providers.failover import Failover, NoAnswer, Observer
from backend.providers.failures import Failure
from backend.providers.health import Attempt, ProviderState, Rest
from backend.providers.questions import ChatQuestion, Question, ValueQuestion
from backend.providers.spans import ModelSpans
from backend.providers.wire import Adapter, Quota

__all__ = [
    "Attempt",
    "Failure",
    "Models",
    "NoAnswer",
    "ProviderState",
    "Quota",
    "Rest",
    "Router",
    "Task",
    "ToolCall",
    "ToolSpec",
    "Turn",
    "model_title",
]

SHORTEST_CALL_SECONDS = 0.2
T = TypeVar("T")
Model = TypeVar("Model", bound=BaseModel)


class Router:
    """Routes calls to models. Keep one, since it remembers which are paused, and have it `follow` the settings.

    Its clients belong to the event loop that first uses them. `has_model` and `states` suit any thread.
    """

    def __init__(self, settings: Settings, clock: Clock) -> None:
        self._settings, self._clock = settings, clock
        self._chains = Chains(settings)
        self._chain_of: Callable[[Task], list[Choice]] = self._chains.of
        self._connections = {row.name: Connection(row, self._chains, settings, clock) for row in CATALOGUE}
        self._replaced: list[Connection] = []
        self._following = threading.Lock()

    def follow(self, settings: Settings) -> None:
        """Takes up changed settings. A provider whose own have changed starts afresh, and the rest keep their pauses."""
        with self._following:
            if settings is self._settings:
                return
            chains, connections = Chains(settings), dict(self._connections)
            for row in CATALOGUE:
                if _own_settings(row, settings) != _own_settings(row, self._settings):
                    self._replaced.append(connections[row.name])  # a call may still be using it
                    connections[row.name] = Connection(row, chains, settings, self._clock)
            self._settings, self._connections = settings, connections
            self._chains, self._chain_of = chains, chains.of

    def has_model(self, task: Task) -> bool:
        """Whether any provider is set up for the task, paused or not."""
        return bool(self._chain_of(task))

    async def answer(
        self, task: Task, question: Question[T], timeout: float, observe: Observer | None = None
    ) -> T:
        """A valid answer within `timeout` seconds in all, or `NoAnswer`. `observe` sees each request."""
        if not (chain := self._chain_of(task)):
            raise NoAnswer("No model is set up. `vouch doctor` shows how to add one.")
        return await Failover(question, self._connections, self._clock, timeout, observe).answer(chain)

    async def warm(self, task: Task) -> None:
        """Gets the client of the task's first choice ready. A failure is left for a real call to report."""
        for choice in self._chains.of(task):
            connection = self._connections[choice.provider]
            if not connection.health.rest_of(choice.model):
                with suppress(Exception):
                    await connection.adapter()
                return

    def states(self) -> list[ProviderState]:
        choices = [choice for task in Task for choice in self._chains.of(task)]
        states = []
        for name, connection in self._connections.items():
            obstacle = self._chains.obstacle(connection.provider)
            named = [choice.model for choice in choices if choice.provider == name]
            if not named and not obstacle:
                obstacle = "LLM_CHAIN leaves it out"
            models = [*filter(None, named), *connection.listed] if named else connection.provider.models
            states.append(connection.health.state(list(dict.fromkeys(models)), obstacle))
        return states

    def rests(self) -> dict[str, Rest]:
        """The current pauses by `provider:model`, for other processes. A refused key may be only ours, so it is left out."""
        return {
            f"{name}:{model or ''}": rest
            for name, connection in self._connections.items()
            for model, rest in connection.health.rests().items()
            if rest.failure not in (Failure.BAD_KEY, Failure.NO_CREDIT)
        }

    def adopt(self, rests: Mapping[str, Rest]) -> None:
        for name, rest in rests.items():
            provider, _, model = name.partition(":")
            if provider in self._connections:
                self._connections[provider].health.rest(model or None, rest)

    def under(self, settings: Settings) -> "Router":
        """The router for one run's settings: with VOUCH_MODELS off, a copy that has no model."""
        if settings.vouch_models:
            return self
        other = copy.copy(self)
        other._chain_of = lambda task: []
        return other

    def wrapping(self, provider: str, wrap: Callable[[Adapter], Adapter]) -> "Router":
        """A copy that calls one provider through `wrap`, and does not count those failures against the provider."""
        other = copy.copy(self)
        other._connections = self._connections | {provider: self._connections[provider].through(wrap)}
        return other

    async def aclose(self) -> None:
        connections = (*self._connections.values(), *self._replaced)
        await asyncio.gather(*(each.aclose() for each in connections), return_exceptions=True)


def _own_settings(provider: Provider, settings: Settings) -> list[object]:
    """The settings that its client is built from."""
    prefixes = (provider.name, f"llm_{provider.name}", *(("aws_",) if provider.name == "bedrock" else ()))
    own = (value for name, value in settings if name.startswith(prefixes))
    return [*own, settings.base_urls.get(provider.name)]


class Models:
    """One run's use of the router: each call is counted, and shown in the feed."""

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
        shape: type[Model],
        seconds: float,
        max_tokens: int = 400,
    ) -> Model | None:
        """The model's typed answer, or None if no model answers. Every caller can continue without one."""
        question = ValueQuestion(turns, shape, max_tokens)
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
        question = ChatQuestion(turns, tools, max_tokens)
        return await self._answer(task, question, seconds, ModelSpans(agent, turns, max_tokens, "text"))

    async def _answer(self, task: Task, question: Question[T], seconds: float, spans: ModelSpans) -> T | None:
        agent = spans.agent

        def observe(attempt: Attempt) -> None:
            self.calls += 1
            text = (
                attempt.detail if attempt.failure else f"{attempt.model} answered in {attempt.seconds:.1f} s."
            )
            self._bus.say(attempt.provider, agent, "model", text, attempt)
            spans.observe(attempt)

        if not self.can(task) or seconds < SHORTEST_CALL_SECONDS:
            return None
        try:
            answer = await self._router.answer(task, question, seconds, observe)
        except NoAnswer as silence:
            spans.unanswered(silence)
            self._bus.say("router", agent, "warning", f"Carrying on without a model. {silence}")
            return None
        spans.answered(answer)
        return answer
