"""Blocking work that the event loop does not wait on, and nor does the process when it exits."""

import threading
from collections.abc import Callable
from concurrent.futures import Future
from typing import TypeVar

T = TypeVar("T")


def in_daemon_thread(work: Callable[[], T]) -> Future[T]:
    """Unlike `asyncio.to_thread`, whose threads are joined at exit however long they hang."""
    future: Future[T] = Future()
    future.set_running_or_notify_cancel()  # so one waiter giving up does not cancel it for the others

    def run() -> None:
        try:
            future.set_result(work())
        except Exception as error:
            future.set_exception(error)

    threading.Thread(target=run, name="vouch-model", daemon=True).start()
    return future
