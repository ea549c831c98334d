"""Runs blocking work in threads, which may outlive the caller."""

import asyncio
import contextvars
import importlib
import threading
from collections.abc import Callable
from concurrent.futures import Future
from typing import TypeVar

T = TypeVar("T")
_imported: set[str] = set()


def in_background(work: Callable[[], T]) -> Future[T]:
    """Runs `work` in a thread that, unlike an executor's, does not keep the process from ending."""
    future: Future[T] = Future()
    future.set_running_or_notify_cancel()  # so one waiter giving up does not cancel it for the others

    def run() -> None:
        try:
            future.set_result(work())
        except Exception as error:
            future.set_exception(error)

    threading.Thread(target=contextvars.copy_context().run, args=(run,), daemon=True).start()
    return future


async def off_loop_if(slow: bool, work: Callable[[], T]) -> T:
    """Quick work is done in place, since it takes less time than handing it to a thread."""
    return await off_loop(work) if slow else work()


async def off_loop(work: Callable[[], T]) -> T:
    return await asyncio.wrap_future(in_background(work))


async def import_off_loop(module: str) -> None:
    """Imports a slow module in a thread, so that an `import` of it afterwards does not hold up the loop."""
    if module not in _imported:
        await off_loop(lambda: importlib.import_module(module))
        _imported.add(module)
