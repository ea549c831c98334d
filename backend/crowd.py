"""Orders the processor's work when many searches are under way at once.

Left to take turns at every step, all would reach their platforms together and late, and the processor would then
sit idle. So they set off a few at a time, and what no user waits for is left for a lull.
"""

import asyncio
from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import asynccontextmanager, suppress

SETTING_OFF_AT_ONCE = 3
SETTING_OFF_SECONDS = 0.1
"""After this, one that is waiting for something else, such as a model, holds up nobody."""
CROWDED = 10
LULL_SECONDS = 3
"""The longest that a chore is put off."""


class Crowd:
    def __init__(self) -> None:
        self._places = asyncio.Semaphore(SETTING_OFF_AT_ONCE)
        self._under_way = 0
        self._lull = asyncio.Event()
        self._chores: set[asyncio.Task[None]] = set()
        self._setting_off: set[object] = set()

    @asynccontextmanager
    async def joined_by(self, run: object) -> AsyncIterator[None]:
        await self._places.acquire()
        self._setting_off.add(run)
        timer = asyncio.get_running_loop().call_later(SETTING_OFF_SECONDS, self.has_set_off, run)
        self._under_way += 1
        self._lull.clear()
        try:
            yield
        finally:
            timer.cancel()
            self.has_set_off(run)
            self._under_way -= 1
            if not self._under_way:
                self._lull.set()

    def has_set_off(self, run: object) -> None:
        """It is asking a platform, and so has no use for the processor for a while."""
        if run in self._setting_off:
            self._setting_off.remove(run)
            self._places.release()

    async def in_a_lull(self, chore: Callable[[], Awaitable[None]]) -> asyncio.Task[None] | None:
        """Does it now, or in a crowd returns the task that will."""
        if self._under_way < CROWDED:
            await chore()
            return None

        async def later() -> None:
            with suppress(TimeoutError):
                async with asyncio.timeout(LULL_SECONDS):
                    await self._lull.wait()
            await chore()

        self._chores.add(task := asyncio.create_task(later()))
        task.add_done_callback(self._chores.discard)
        return task

    async def disperse(self) -> None:
        await asyncio.gather(*self._chores)
