"""Keeps to each host's limits, across every search in the process."""

import asyncio
import time
from collections.abc import AsyncIterator
from contextlib import AsyncExitStack, asynccontextmanager


class Pace:
    def __init__(self) -> None:
        self._free_at: dict[str, float] = {}
        self._slots: dict[str, asyncio.Semaphore] = {}

    @asynccontextmanager
    async def turn(self, name: str, gap: float = 1.0, at_once: int | None = None) -> AsyncIterator[None]:
        """Turns under one name start at least `gap` seconds apart, and at most `at_once` overlap."""
        async with AsyncExitStack() as stack:
            if at_once:
                await stack.enter_async_context(self._slots.setdefault(name, asyncio.Semaphore(at_once)))
            # No place is booked ahead, so a search that gives up while waiting delays nobody.
            while (wait := self._free_at.get(name, 0) - time.monotonic()) > 0:  # noqa: ASYNC110
                await asyncio.sleep(wait)
            now = time.monotonic()
            self._free_at = {other: at for other, at in self._free_at.items() if at > now} | {name: now + gap}
            yield
