"""Rate limits for each host, shared by every search in the process and, given `Turns`, across processes."""

import asyncio
import time
from collections.abc import AsyncIterator
from contextlib import AsyncExitStack, asynccontextmanager
from typing import Protocol

RETRY_SECONDS = 0.05
LONGEST_CALL_SECONDS = 30
"""After this, the slot of a process that died is free again."""


class Turns(Protocol):
    async def take(self, name: str, seconds: float) -> bool:
        """True for one caller in `seconds`, among all processes."""

    async def give_back(self, name: str) -> None: ...


class Pace:
    def __init__(self, shared: Turns | None = None) -> None:
        self._shared = shared
        self._free_at: dict[str, float] = {}
        self._slots: dict[str, asyncio.Semaphore] = {}

    @asynccontextmanager
    async def turn(self, name: str, gap: float = 1.0, at_once: int | None = None) -> AsyncIterator[None]:
        """Turns under one name start at least `gap` seconds apart, and at most `at_once` overlap."""
        async with AsyncExitStack() as stack:
            if at_once:
                await stack.enter_async_context(self._slots.setdefault(name, asyncio.Semaphore(at_once)))
                if self._shared:
                    slot = await _slot(self._shared, name, at_once)
                    stack.push_async_callback(self._shared.give_back, slot)
            # No place is booked ahead, so a search that gives up while waiting delays nobody.
            while wait := await self._wait_for(name, gap):  # noqa: ASYNC110
                await asyncio.sleep(wait)
            yield

    async def spend(self, name: str, calls: int, seconds: float) -> bool:
        """Uses one of the `calls` that are allowed in any stretch of `seconds`. False, at once, if none is left."""
        for number in range(calls):
            if not await self._wait_for(f"{name} call {number}", seconds):
                return True
        return False

    async def _wait_for(self, name: str, gap: float) -> float:
        """Tries to take the turn. Returns how long to wait, or zero if it was taken."""
        if (wait := self._free_at.get(name, 0) - time.monotonic()) > 0:
            return wait
        if gap and self._shared and not await self._shared.take(name, gap):
            return RETRY_SECONDS
        now = time.monotonic()
        self._free_at = {other: at for other, at in self._free_at.items() if at > now} | {name: now + gap}
        return 0


async def _slot(shared: Turns, name: str, at_once: int) -> str:
    while True:
        for slot in (f"{name} #{number}" for number in range(at_once)):
            if await shared.take(slot, LONGEST_CALL_SECONDS):
                return slot
        await asyncio.sleep(RETRY_SECONDS)
