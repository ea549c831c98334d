"""A server under load: `python -m bench.load [memory] [offers] [loop] [workers]`.

Each search is for another route or day, so none is cached or shared.
"""

import asyncio
import datetime as dt
import itertools
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, contextmanager
from pathlib import Path
from statistics import median

import httpx
import psutil

from backend.core.libraries import configure_libraries
from backend.runs.commands import SearchCommand, TripMessage
from bench.start import browser_tab
from tests.support import ROOT
from tests.support.loopback import Call, Loopback, Reply
from tests.support.postgres import running_postgres
from tests.support.process import COMMAND
from tests.support.replies import fare, flights, hop, row, shopping
from tests.support.server import serving
from tests.support.world import PHONE, World

AIRPORTS = ("FCO", "LIS", "MAD", "VIE", "DUB", "ATH", "PRG", "HEL", "ZRH", "CPH")
QUERIES = (
    f"cheapest flight from OSL to {airport} on {dt.date(2027, 6, 5) + dt.timedelta(day):%d %B %Y}"
    for day in itertools.count()
    for airport in AIRPORTS
)


@contextmanager
def market(delay: float = 0, offers: int = 20) -> Iterator[World]:
    def answer(call: Call) -> Reply:
        if "arrival_id" not in call.params:
            titles = (f"{PHONE} {colour}" for colour in itertools.cycle(("Hazel", "Rose", "Obsidian")))
            return Reply(
                shopping(*(row(next(titles), f"${500 + n / 10:.2f}", f"Shop {n}") for n in range(offers)))
            )
        route, leaves = f"OSL-{call.params['arrival_id']}", f"{call.params['outbound_date']} 09:00"
        return Reply(
            flights(*(fare(200 + n, hop(f"FJ {n}", route, leaves)) for n in range(offers))), delay=delay
        )

    with tempfile.TemporaryDirectory() as folder:
        world = World(Path(folder), Loopback)
        world.variables["VOUCH_PLATFORMS"] = "google_flights,google_shopping"
        world.service("serpapi", answer)
        yield world


def burst(server: httpx.Client, count: int, at_once: int) -> list[float]:
    def search(query: str) -> float:
        started = time.perf_counter()
        assert server.post("/api/search", json={"query": query}).json()["best"], query
        return time.perf_counter() - started

    with ThreadPoolExecutor(at_once) as pool:
        return sorted(pool.map(search, list(itertools.islice(QUERIES, count))))


def memory() -> None:
    with market() as world, serving(world, fresh=True) as server:
        process = next(child for child in psutil.Process().children() if "serve" in child.cmdline())

        def resident() -> str:
            return f"{process.memory_info().rss / 2**20:.0f} MB"

        print(f"resident at the start: {resident()}")
        for done in range(400, 2001, 400):
            burst(server, 400, 10)
            print(f"after {done:,} searches: {resident()}")
        trip = server.post("/chat", json={"message": "3 days in Porto in July", "demo": True}).json()
        run = server.post("/api/search", json={"query": PHONE}).json()
        with browser_tab() as tab:
            tab.goto(f"{server.base_url}/?run={run['run_id']}")
            tab.get_by_role("tab", name="Prices").click()
            tab.get_by_test_id("stVegaLiteChart").wait_for()
            tab.goto(f"{server.base_url}/trips?trip={trip['session_id']}")
            tab.get_by_role("tab", name="Map").wait_for()
            print(f"and after a plan, and the page with a chart: {resident()}")
            for wording in ("room heater", "space heater"):
                server.post("/api/search", json={"query": wording, "demo": True})
            print(f"and with the embedding model and Chroma loaded: {resident()}")
            tab.get_by_role("tab", name="Map").click()
            tab.get_by_test_id("stDeckGlJsonChart").wait_for()
            print(f"and after a map, for which Streamlit loads pandas: {resident()}")


async def offers() -> None:
    for kind in ("flights", "products"):
        seconds = {}
        for count in (20, 200, 2000):
            with market(offers=count) as world:
                times = []
                for _ in range(6):
                    started = time.perf_counter()
                    result = await world.search(next(QUERIES) if kind == "flights" else PHONE, refresh=True)
                    times.append(time.perf_counter() - started)
                    assert len(result.offers) == count
                await world.restart()
            seconds[count] = median(times[1:])
        each = ", ".join(f"{count:,} in {taken * 1000:.0f} ms" for count, taken in seconds.items())
        print(f"{kind}: {each}; × {seconds[200] / seconds[20]:.1f} and × {seconds[2000] / seconds[200]:.1f}")


async def loop() -> None:
    """The longest that a timer is kept waiting, by one run at a time."""
    with market(delay=0.1) as world:
        engine = await world.engine()
        await engine.warm()
        for name, start in (
            ("flights", lambda: engine.handle(SearchCommand(query=next(QUERIES)))),
            ("shops' pages", lambda: engine.handle(SearchCommand(query=PHONE, demo=True, refresh=True))),
            (
                "a plan",
                lambda: engine.handle(
                    TripMessage(message="10 days in Japan in October from Delhi", demo=True)
                ),
            ),
        ):
            longest = []
            for _ in range(4):
                run, lags = asyncio.ensure_future(_finished(start())), []
                while not run.done():
                    before = time.perf_counter()
                    await asyncio.sleep(0.001)
                    lags.append(time.perf_counter() - before)
                longest.append(max(lags) * 1000)
            print(f"longest stall, {name}: {max(longest[1:]):.0f} ms ({longest[0]:.0f} ms the first time)")
        await world.restart()


async def _finished(starting):
    return await (await starting).finished()


def workers() -> None:
    with running_postgres() as postgres:
        for count in (0, 1, 2):
            with market(delay=1) as world, ExitStack() as exits:
                if count:
                    world.variables |= {"DATABASE_URL": postgres.new_database(), "VOUCH_QUEUE": "true"}
                server = exits.enter_context(serving(world, fresh=True))
                for _ in range(count):
                    worker = subprocess.Popen(
                        [*COMMAND, "worker"], cwd=ROOT, env=world.environ(), stderr=subprocess.PIPE
                    )
                    exits.enter_context(worker)
                    exits.callback(worker.terminate)
                    worker.stderr.readline()
                burst(server, 20, 20)
                alone, spent, started = median(burst(server, 5, 1)), _processor_time(), time.perf_counter()
                times = burst(server, 200, 80)
                rate = len(times) / (time.perf_counter() - started)
                each = {
                    name: (now - spent[name]) / len(times) * 1000 for name, now in _processor_time().items()
                }
                print(
                    f"{f'{count} worker(s)' if count else 'embedded'}: {rate:.1f} searches a second; one alone "
                    f"{alone:.2f} s; processor ms a search: {', '.join(f'{n} {ms:.0f}' for n, ms in each.items())}"
                )


def _processor_time() -> dict[str, float]:
    seconds = dict.fromkeys(("serve", "worker", "postgres"), 0.0)
    for process in psutil.process_iter(["name", "cmdline", "cpu_times", "ppid"]):
        is_ours = process.info["ppid"] == psutil.Process().pid
        for name in seconds:
            if process.info["name"] == name or (is_ours and name in process.info["cmdline"]):
                seconds[name] += sum(process.info["cpu_times"][:4])
    return seconds


if __name__ == "__main__":
    configure_libraries()
    parts = {"memory": memory, "offers": offers, "loop": loop, "workers": workers}
    for part in sys.argv[1:] or parts:
        if asyncio.iscoroutine(work := parts[part]()):
            asyncio.run(work)
