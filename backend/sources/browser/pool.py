"""Keeps browsers within their limit across all searches, each on a thread of its own.

browser-use stalls its event loop for seconds at a time, so it never runs on the server's.
"""

import asyncio
import os
import threading
from collections.abc import Callable, Coroutine
from dataclasses import replace
from functools import cached_property
from typing import Any, ParamSpec, TypeVar

from backend.core.guard import Guard
from backend.core.settings import Settings
from backend.core.threads import in_background
from backend.sources.browser.chromium import NO_BROWSER, find_chromium
from backend.sources.browser.visit import Seen, Visit

P = ParamSpec("P")
T = TypeVar("T")


class Browsers:
    def __init__(self) -> None:
        self._open: set[asyncio.Future[Seen]] = set()

    @cached_property
    def program(self) -> str | None:
        return find_chromium()

    def obstacle(self, settings: Settings) -> str | None:
        if not settings.browser_use_concurrency:
            return "BROWSER_USE_CONCURRENCY is 0."
        return None if self.program else NO_BROWSER

    async def visit(self, visit: Visit, guard: Guard, settings: Settings) -> Seen:
        # The limit is each search's own, so that an edit to `.env` holds at once.
        while len(self._open) >= settings.browser_use_concurrency:
            await asyncio.wait(self._open, return_when=asyncio.FIRST_COMPLETED)
        stop, remote = threading.Event(), _called_back(visit, asyncio.get_running_loop())
        thread = in_background(lambda: asyncio.run(self._browse(remote, guard, settings, stop)))
        browsing = asyncio.wrap_future(thread)
        # The slot is free only once the browser has closed, which may be after its search has given up.
        self._open.add(browsing)
        browsing.add_done_callback(self._closed)
        try:
            return await asyncio.shield(browsing)
        finally:
            stop.set()

    async def aclose(self) -> None:
        if self._open:
            await asyncio.wait(self._open)

    def _closed(self, browsing: asyncio.Future[Seen]) -> None:
        self._open.discard(browsing)
        browsing.exception()  # marks it as seen, where nobody is waiting any more

    async def _browse(self, visit: Visit, guard: Guard, settings: Settings, stop: threading.Event) -> Seen:
        # browser-use keeps a configuration file, which belongs with our data and not in the user's home.
        (folder := settings.vouch_data_dir / "browser-use").mkdir(mode=0o700, exist_ok=True)
        os.environ["BROWSER_USE_CONFIG_DIR"] = str(folder)
        from backend.sources.browser.session import browse  # Playwright is slow to import

        return await browse(visit, self.program or "", guard, settings, stop)


def _called_back(visit: Visit, home: asyncio.AbstractEventLoop) -> Visit:
    """The visit with its callbacks run on `home`, where the router and the bus live."""

    def awaited(work: Callable[P, Coroutine[Any, Any, T]]) -> Callable[P, Coroutine[Any, Any, T]]:
        async def call(*args: P.args, **kwargs: P.kwargs) -> T:
            return await asyncio.wrap_future(asyncio.run_coroutine_threadsafe(work(*args, **kwargs), home))

        return call

    def say(text: str) -> None:
        home.call_soon_threadsafe(visit.say, text)

    return replace(visit, is_enough=awaited(visit.is_enough), think=awaited(visit.think), say=say)
