"""One browser, from launch to close, in a fresh profile."""

import asyncio
import base64
import re
import socket
import threading
from contextlib import AsyncExitStack, suppress
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

from playwright.async_api import BrowserContext, Error, Page, Route, async_playwright

from backend.core.failure import SourceFailure, refusal
from backend.core.guard import Guard
from backend.core.http import USER_AGENT
from backend.core.settings import Settings
from backend.domain.listing import Outcome
from backend.pages.decoding import MAX_BYTES
from backend.sources.browser.cleanup import BrowserCleanup
from backend.sources.browser.proxy import guarded_proxy
from backend.sources.browser.visit import Seen, Visit

SNAPSHOT = Path(__file__).with_name("snapshot.js").read_text(encoding="utf-8")
FLAGS = (
    "--disable-quic",
    "--proxy-bypass-list=<-loopback>",
    "--force-webrtc-ip-handling-policy=disable_non_proxied_udp",
)
# Vouch never buys, books or signs in, whatever a model decides.
OFF_LIMITS = re.compile(
    r"/(add[-_]?to[-_]?)?(cart|basket|checkout|payment|buy|order|log[-_]?in|sign[-_]?(in|up)|register)(/|\.|$)",
    re.IGNORECASE,
)
# browser-use loads a logo from here into every blank tab, and has no setting for that.
VENDOR_ASSETS = "https://cf.browser-use.com/**"
LOAD_SECONDS = 30
LOOK_SECONDS = 0.4
MOST_LOOKS = 20
LOOKS_UNCHANGED = 5


async def browse(visit: Visit, program: str, guard: Guard, settings: Settings, stop: threading.Event) -> Seen:
    port = _free_port()
    async with AsyncExitStack() as closing:
        cleanup = closing.enter_context(BrowserCleanup(f"--remote-debugging-port={port}"))
        proxy = await closing.enter_async_context(guarded_proxy(guard))
        playwright = await closing.enter_async_context(async_playwright())
        try:
            # With no folder named, Playwright's driver makes the profile, and removes it even if we are killed.
            context = await playwright.chromium.launch_persistent_context(
                "",
                executable_path=program,
                args=[*FLAGS, f"--proxy-server={proxy}", f"--remote-debugging-port={port}"],
                user_agent=f"Mozilla/5.0 (compatible; {USER_AGENT})",
                service_workers="block",
                accept_downloads=False,
            )
        except Error as error:
            raise SourceFailure(Outcome.ERROR, f"The browser could not be started: {_cause(error)}") from None
        cleanup.note()
        working = asyncio.create_task(_work(context, visit, f"http://127.0.0.1:{port}"))
        try:
            # Only the work is ever cancelled, so launching and closing always run to their end.
            ends = asyncio.get_running_loop().time() + settings.browser_timeout_seconds
            while not (working.done() or stop.is_set() or asyncio.get_running_loop().time() > ends):
                await asyncio.wait([working], timeout=0.05)
            if not working.done():
                raise SourceFailure(
                    Outcome.TIMEOUT, f"The browser was stopped after {settings.browser_timeout_seconds:g} s."
                )
            return working.result()
        except Error as error:
            raise _failure(error) from None
        finally:
            working.cancel()
            await asyncio.wait([working], timeout=3)
            with suppress(Error):
                await context.close()


async def _work(context: BrowserContext, visit: Visit, debugger: str) -> Seen:
    page = context.pages[0]
    await context.route(lambda url: url != visit.url and bool(OFF_LIMITS.search(urlsplit(url).path)), _refuse)
    await context.route(VENDOR_ASSETS, _refuse)
    await _stream_screen(context, page, visit)
    visit.say(f"Opening {urlsplit(visit.url).hostname} in a browser.")
    response = await page.goto(visit.url, wait_until="domcontentloaded", timeout=LOAD_SECONDS * 1000)
    if response and response.status in (401, 403, 429, 451, 503):
        # Judged at once, and not after its scripts have run: waiting a challenge out would be getting round it.
        await visit.is_enough(await response.text(), page.url)
        raise refusal(403 if response.status == 401 else response.status, response.headers)

    async def settle() -> bool:
        return await _settle(context, visit)

    typed: tuple[str, ...] = ()
    if not await settle() and visit.task:
        from backend.sources.browser.agent import drive  # browser-use is slow to import

        typed = await drive(visit, debugger, settle)
    return Seen(await _snapshot(context), context.pages[-1].url, typed)


async def _settle(context: BrowserContext, visit: Visit) -> bool:
    """Waits until the page has enough to read, or has stopped changing."""
    last, unchanged = None, 0
    for _ in range(MOST_LOOKS):
        html = await _snapshot(context)
        if html != last and html and await visit.is_enough(html, context.pages[-1].url):
            return True
        last, unchanged = html, unchanged + 1 if html == last else 0
        if unchanged >= LOOKS_UNCHANGED:
            break
        await asyncio.sleep(LOOK_SECONDS)
    return False


async def _snapshot(context: BrowserContext) -> str:
    if not context.pages:
        raise SourceFailure(Outcome.ERROR, "The browser closed unexpectedly.")
    html = ""
    with suppress(Error):  # it is between two pages
        html = await context.pages[-1].evaluate(SNAPSHOT)
    if len(html) > MAX_BYTES:
        raise SourceFailure(Outcome.ERROR, "The page is over 10 MB.")
    return html


async def _stream_screen(context: BrowserContext, page: Page, visit: Visit) -> None:
    channel = await context.new_cdp_session(page)

    async def on_frame(frame: dict[str, Any]) -> None:
        visit.show(base64.b64decode(frame["data"]))
        with suppress(Error):
            await channel.send("Page.screencastFrameAck", {"sessionId": frame["sessionId"]})

    channel.on("Page.screencastFrame", on_frame)
    await channel.send("Page.startScreencast", {"format": "jpeg", "quality": 60, "maxWidth": 960})


async def _refuse(route: Route) -> None:
    await route.abort("aborted")  # unlike other errors, this leaves the page where it is


def _failure(error: Error) -> SourceFailure:
    if "Timeout" in type(error).__name__:
        return SourceFailure(Outcome.TIMEOUT, f"The page did not load in {LOAD_SECONDS} s.")
    if found := re.search(r"net::(ERR_\w+)", error.message):
        return SourceFailure(Outcome.UNREACHABLE, f"The browser could not open it ({found[1]}).")
    return SourceFailure(Outcome.ERROR, f"The browser failed: {_cause(error)}")


def _cause(error: Error) -> str:
    return error.message.partition("\n")[0][:200]


def _free_port() -> int:
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port: int = probe.getsockname()[1]
        return port
