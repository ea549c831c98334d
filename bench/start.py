"""How long Vouch takes to start: `python -m bench.start`. Each time is a median, through `run.py`."""

import subprocess
import sys
import tempfile
import time
from pathlib import Path
from statistics import median

from playwright.sync_api import Error, sync_playwright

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


def page(world: World) -> float:
    """Until the search box can be typed in, for a browser that is already open and has nothing cached."""
    with sync_playwright() as playwright:
        only_loopback = "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"
        tab = playwright.chromium.launch(executable_path=find_chromium(), args=[only_loopback]).new_page()
        port, started = free_port(), time.perf_counter()
        with subprocess.Popen(
            [*RUN, "serve", "--port", str(port)], cwd=ROOT, env=world.environ(), stderr=subprocess.PIPE
        ) as server:
            try:
                server.stderr.readline()  # where it says its address
                tab.goto(f"http://127.0.0.1:{port}", wait_until="commit")
                tab.get_by_label("What are you looking for?").fill("x")
                return time.perf_counter() - started
            except Error:
                sys.exit("The page did not come up.")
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
        print(f"the page usable: {median(page(world) for _ in range(TIMES)):.2f} s")


if __name__ == "__main__":
    main()
