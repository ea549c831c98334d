"""Tries one question on each model of a chain in turn, within one time budget."""

import asyncio
import time
from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from typing import Generic, TypeVar

from backend.core.clock import Clock
from backend.providers.chain import Choice
from backend.providers.connection import Connection, within
from backend.providers.conversation import Turn
from backend.providers.failures import Adjusted, Failure, ProviderError
from backend.providers.health import SILENT, Attempt, PassedOver
from backend.providers.questions import Question
from backend.providers.wire import Completion, Prompt

T = TypeVar("T")
Observer = Callable[[Attempt], None]

SHORTEST_TRY = 0.05
QUOTED_REPLY = 2000


class NoAnswer(Exception):
    """Every provider failed, or there is none. The message is fit to show a user."""

    def __init__(self, message: str = "No model answered.", attempts: tuple[Attempt, ...] = ()) -> None:
        super().__init__(message)
        self.attempts = attempts


class _MoveOn(Exception):
    """This model has no answer. Why is already on record."""

    def __init__(self, failure: Failure | None = None) -> None:
        self.failure = failure


@dataclass
class Failover(Generic[T]):
    question: Question[T]
    connections: Mapping[str, Connection]
    clock: Clock
    timeout: float
    observe: Observer | None

    def __post_init__(self) -> None:
        self._deadline = time.monotonic() + self.timeout
        self._queue: list[Choice] = []
        self._asked: list[Choice] = []
        self._corrected: set[str] = set()
        self._attempts: list[Attempt] = []
        self._reasons: list[str] = []
        self._passed_over: PassedOver | None = None

    async def answer(self, chain: list[Choice]) -> T:
        self._queue = sorted(
            chain, key=lambda choice: self.connections[choice.provider].health.was_silent_lately()
        )
        has_waited = False
        while self._queue:
            if self._time_left() < SHORTEST_TRY:
                self._reasons.append("the time ran out")
                break
            try:
                return await self._ask(choice := self._queue.pop(0))
            except _MoveOn as setback:
                if setback.failure:
                    self._passed_over = PassedOver(
                        provider=choice.provider, model=choice.model, failure=setback.failure
                    )
                if not self._queue and not has_waited:
                    has_waited = True
                    await self._wait_out_a_limit()
        reasons = "; ".join(dict.fromkeys(self._reasons))
        raise NoAnswer(f"No model answered: {reasons}", tuple(self._attempts))

    async def _ask(self, choice: Choice) -> T:
        connection, model = self.connections[choice.provider], choice.model
        self._asked.append(choice)
        if rest := connection.health.rest_of(model):
            self._reasons.append(rest.detail)
            raise _MoveOn(rest.failure)
        try:
            async with within(self._share(connection)):
                await connection.adapter()
                listed = [] if model else await connection.list_models()
        except ProviderError as error:
            self._note_failure(connection, None, error)
            self._drop(connection)
            raise _MoveOn(error.failure) from None
        if model:
            return await self._converse(connection, model)
        found = (Choice(choice.provider, name) for name in listed)
        self._queue[:0] = [each for each in found if each not in self._asked + self._queue]
        raise _MoveOn

    async def _converse(self, connection: Connection, model: str) -> T:
        """Asks one model, and again where another wording or a correction may do."""
        wordings = self.question.wordings(connection.provider)
        key = model, self.question.name
        wording = min(connection.refused_wordings.get(key, 0), len(wordings) - 1)
        correction: tuple[Turn, ...] = ()
        # Shared by the retries, so that they too leave time for the next provider.
        until = time.monotonic() + self._share(connection)
        while (seconds := until - time.monotonic()) > SHORTEST_TRY / 2:
            prompt = replace(wordings[wording], turns=wordings[wording].turns + correction)
            prompt = self._fitted(connection, model, prompt)
            started, completion = time.monotonic(), None
            try:
                async with within(seconds):
                    completion = await (await connection.adapter()).complete(model, prompt)
                    if completion.flaw:
                        raise ProviderError(completion.flaw)
                    answer = self.question.read(completion.turn)
            except asyncio.CancelledError:
                self._record(connection, model, started, completion, ProviderError(Failure.CANCELLED))
                raise
            except ProviderError as raised:
                error = raised
            else:
                self._record(connection, model, started, completion, None)
                connection.refused_wordings[key] = wording
                return answer
            self._record(connection, model, started, completion, error)
            self._note_failure(connection, model, error)
            if error.failure is Failure.FORMAT_REFUSED and wording + 1 < len(wordings):
                wording += 1
            elif error.failure is Failure.INVALID and connection.provider.name not in self._corrected:
                self._corrected.add(connection.provider.name)
                correction = _correction(completion, error)
            elif not isinstance(error, Adjusted):
                raise _MoveOn(error.failure)
        raise _MoveOn(Failure.TIMEOUT)

    def _fitted(self, connection: Connection, model: str, prompt: Prompt) -> Prompt:
        limit, size = connection.health.request_tokens(model), prompt.estimated_tokens()
        if size + prompt.max_tokens > limit:
            needed = f"about {size + prompt.max_tokens:,}"
            self._reasons.append(f"{connection.title(model)} takes {limit:,} tokens, and this needs {needed}")
            raise _MoveOn(Failure.TOO_LARGE)
        cap = min(prompt.max_tokens + connection.provider.thinking_tokens, limit - size)
        return replace(prompt, max_tokens=cap)

    async def _wait_out_a_limit(self) -> None:
        """With nobody left to ask, a limit that lifts well within the budget is worth waiting for."""
        rests = {each: self.connections[each.provider].health.rest_of(each.model) for each in self._asked}
        ends = {each: r.until for each, r in rests.items() if r and r.failure is Failure.RATE_LIMITED}
        if not ends:
            return
        soonest = min(ends, key=ends.__getitem__)
        seconds = (ends[soonest] - self.clock.now()).total_seconds() + SHORTEST_TRY
        if seconds < self._time_left() / 2:
            await asyncio.sleep(seconds)
            self._queue.append(soonest)

    def _time_left(self) -> float:
        return self._deadline - time.monotonic()

    def _share(self, connection: Connection) -> float:
        """Half of what is left while another provider could still be asked, and otherwise all of it."""
        others = (each for each in self._queue if each.provider != connection.provider.name)
        has_fallback = any(not self.connections[o.provider].health.rest_of(o.model) for o in others)
        return self._time_left() / (2 if has_fallback else 1)

    def _drop(self, connection: Connection) -> None:
        self._queue = [each for each in self._queue if each.provider != connection.provider.name]

    def _note_failure(self, connection: Connection, model: str | None, error: ProviderError) -> None:
        detail = connection.describe(error, model)
        self._reasons.append(detail)
        connection.health.note_failure(model, error, detail)
        if error.failure in SILENT:
            self._drop(connection)

    def _record(
        self,
        connection: Connection,
        model: str,
        started: float,
        completion: Completion | None,
        error: ProviderError | None,
    ) -> None:
        spent = (
            completion.model_dump(include={"input_tokens", "output_tokens", "quotas"}) if completion else {}
        )
        attempt = Attempt(
            provider=connection.provider.name,
            model=model,
            failure=error.failure if error else None,
            detail=connection.describe(error, model) if error else f"{connection.title(model)} answered",
            seconds=time.monotonic() - started,
            passed_over=self._passed_over,
            **spent,
        )
        self._attempts.append(attempt)
        connection.health.record(attempt)
        if self.observe:
            self.observe(attempt)


def _correction(completion: Completion | None, error: ProviderError) -> tuple[Turn, ...]:
    said = completion.turn.text[:QUOTED_REPLY].strip() if completion else ""
    problem = error.note or "it was malformed"
    request = Turn("user", f"Your reply could not be used: {problem}. Send it again in full, corrected.")
    return (Turn("assistant", said), request) if said else (request,)
