"""How long Vouch takes to start: `python -m bench.start`. Each time is a median, through `run.py`."""

import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from statistics import median

from playwright.sync_api import Page, sync_playwright

from backend.sources.browser.chromium import find_chromium
from tests.support import ROOT
from tests.support.loopback import Loopback, Reply
from tests.support.replies import fare, flights, hop
from tests.support.server import free_port
from tests.support.world import FLIGHT, World

RUN = [sys.executable, "run.py"]
SOURCE_SECONDS = 1.0
TIMES = 5


def command(world: World, *arguments: str) -> float:
    started = time.perf_counter()
    subprocess.run([*RUN, *arguments], cwd=ROOT, env=world.environ(), check=True, capture_output=True)
    return time.perf_counter() - started


@contextmanager
def browser_tab() -> Iterator[Page]:
    with sync_playwright() as playwright:
        only_loopback = "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"
        yield playwright.chromium.launch(executable_path=find_chromium(), args=[only_loopback]).new_page()


def page(world: World) -> tuple[float, float]:
    """Until the search box can be typed in: on a browser's first visit, and when it has the page's scripts."""
    with browser_tab() as tab:
        port = free_port()
        return _visit(world, tab, port), _visit(world, tab, port)


def _visit(world: World, tab: Page, port: int) -> float:
    tab.goto("about:blank")
    started, serve = time.perf_counter(), [*RUN, "serve", "--port", str(port)]
    with subprocess.Popen(serve, cwd=ROOT, env=world.environ(), stderr=subprocess.PIPE) as server:
        try:
            server.stderr.readline()  # where it says its address
            tab.goto(f"http://127.0.0.1:{port}", wait_until="commit")
            tab.wait_for_function("!!document.querySelector('.st-key-query input')")
            return time.perf_counter() - started
        finally:
            server.terminate()


def main() -> None:
    with tempfile.TemporaryDirectory() as folder:
        world = World(Path(folder), Loopback)
        fares = flights(*(fare(200 + number, hop(f"FJ {number}")) for number in range(20)))
        world.service("serpapi", Reply(fares, delay=SOURCE_SECONDS))
        first = command(world, "search", FLIGHT) - SOURCE_SECONDS
        searches = [command(world, "search", FLIGHT, "--refresh") - SOURCE_SECONDS for _ in range(TIMES)]
        print(f"--help: {median(command(world, '--help') for _ in range(TIMES)):.2f} s")
        print(
            f"a cold search, beyond its source: {median(searches):.2f} s ({first:.2f} s with a store to create)"
        )
        first, again = map(median, zip(*(page(world) for _ in range(3)), strict=True))
        print(f"the page usable: {again:.2f} s ({first:.2f} s on a browser's first visit)")


if __name__ == "__main__":
    main()
