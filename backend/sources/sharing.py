"""Lets identical searches that are under way together share one call to a platform."""

import asyncio
from collections.abc import Callable, Coroutine, Hashable
from dataclasses import dataclass
from typing import Any

from backend.sources.source import Found


@dataclass
class Call:
    task: asyncio.Task[Found]
    waiting: int = 0


class SharedCalls:
    """One run's view of the calls that all runs are making."""

    def __init__(self, calls: dict[Hashable, Call], scope: Hashable) -> None:
        self._calls, self._scope = calls, scope
        self._held: list[tuple[Hashable, Call]] = []

    def has(self, question: Hashable) -> bool:
        return (self._scope, question) in self._calls

    async def join(
        self, question: Hashable, ask: Callable[[], Coroutine[Any, Any, Found]], hold: bool
    ) -> Found:
        """Joins or starts a shared call. It is cancelled when the last run that waits for it gives up.

        With `hold`, an answer goes on being shared until `release`, by when it is in the cache.
        """
        key = self._scope, question
        if is_new := key not in self._calls:
            self._calls[key] = Call(asyncio.create_task(ask()))
        call = self._calls[key]
        call.waiting += 1
        try:
            found = await asyncio.shield(call.task)
            if is_new and hold and found.listings:
                call.waiting += 1
                self._held.append((key, call))
            return found
        finally:
            self._leave(key, call)

    def release(self) -> None:
        while self._held:
            self._leave(*self._held.pop())

    def _leave(self, key: Hashable, call: Call) -> None:
        call.waiting -= 1
        if not call.waiting:
            del self._calls[key]
            call.task.cancel()
            # With nobody left to read a failure, asyncio would log it.
            call.task.add_done_callback(lambda task: task.cancelled() or task.exception())
