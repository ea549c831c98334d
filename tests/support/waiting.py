"""Waits on what a test needs to have happened, so that it assumes no speed."""

import asyncio
import time
from types import SimpleNamespace


async def until(condition, seconds=90):
    """An async condition asks a database, and so is asked less often."""
    async with asyncio.timeout(seconds):
        while not (await met if (is_async := asyncio.iscoroutine(met := condition())) else met):  # noqa: ASYNC110
            await asyncio.sleep(0.05 if is_async else 0.005)


def skip_ahead(monkeypatch, seconds):
    """Brings this process's deadlines and timers that much nearer. A loopback server's delay keeps to real time."""
    monotonic = time.monotonic
    monkeypatch.setattr(time, "monotonic", lambda: monotonic() + seconds)


def count_calls(monkeypatch, owner, name):
    """Counts the calls of an async method that have `begun`, and those that have `returned`."""
    method, counts = getattr(owner, name), SimpleNamespace(begun=0, returned=0)

    async def counted(*arguments, **named):
        counts.begun += 1
        result = await method(*arguments, **named)
        counts.returned += 1
        return result

    monkeypatch.setattr(owner, name, counted)
    return counts
