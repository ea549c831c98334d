"""Orders the processor's work when many searches are under way at once.

Left to advance a step each in turn, all would reach their platforms together and late, and all would end together
and late. So each gets a head start on the next, and what no user waits for is left for a lull.
"""

import asyncio
from collections.abc import Awaitable, Callable, Iterator
from contextlib import contextmanager, suppress

HEAD_START = 40
"""In laps of the event loop, which pass in microseconds when it has nothing to do. A graph's step takes about six."""
CROWDED = 10
LULL_SECONDS = 3
"""The longest that a chore is put off."""


class Crowd:
    def __init__(self) -> None:
        self._line = asyncio.Lock()
        self._under_way = 0
        self._lull = asyncio.Event()
        self._background: set[asyncio.Task[None]] = set()

    @contextmanager
    def joined(self) -> Iterator[None]:
        self._under_way += 1
        self._lull.clear()
        try:
            yield
        finally:
            self._under_way -= 1
            if not self._under_way:
                self._lull.set()

    async def wait_turn(self) -> None:
        """Before a stretch of work: setting off, or deciding on a platform's answer."""
        if self._under_way > 1:
            async with self._line:
                for _ in range(HEAD_START):
                    await asyncio.sleep(0)

    async def in_a_lull(self, work: Callable[[], Awaitable[None]]) -> asyncio.Task[None] | None:
        """Does it now, or in a crowd, down to its last, returns the task that will."""
        if self._under_way < CROWDED and not self._background:
            await work()
            return None

        async def later() -> None:
            with suppress(TimeoutError):
                async with asyncio.timeout(LULL_SECONDS):
                    await self._lull.wait()
            await work()

        self._background.add(task := asyncio.create_task(later()))
        task.add_done_callback(self._background.discard)
        return task

    async def disperse(self) -> None:
        await asyncio.gather(*self._background)
