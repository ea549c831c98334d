"""Writes a small store of this release, as SQL, for every later release to open. Its data is all invented.

python -m scripts.make_store_fixture
"""

import asyncio
import sqlite3
import sys
import tempfile
import tomllib
from contextlib import ExitStack, closing
from datetime import timedelta
from pathlib import Path

from backend.core.libraries import configure_libraries
from backend.features.canary.panel import PRESETS, Panel, save_panel
from backend.features.watches import WatchCommand, Watches
from backend.runs.commands import TripMessage
from tests.support import ROOT
from tests.support.loopback import Loopback, Reply
from tests.support.replies import fare, flights, hop, row, shopping
from tests.support.world import FLIGHT, PHONE, World

VERSION = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))["project"]["version"]
FIXTURE = ROOT / "tests" / "fixtures" / f"store-{VERSION}.sql"
TIDYING = """
    UPDATE runs SET process = NULL;                   -- names the machine
    DELETE FROM spans;                                -- kept for three days only
    DELETE FROM memos WHERE length(value) > 2000;     -- the demo market's guides, which would double the file
    UPDATE watches SET address = 'json://127.0.0.1:9';
"""


def phones(dollars: int) -> object:
    return shopping(
        row(PHONE, f"${dollars}.00", "Elm", delivery="Free delivery"),
        row(PHONE, "$530.00", "Fir", delivery="$5.00 delivery"),
        row(f"Case for {PHONE}", "$12.00", "Oak"),
    )


def fares(call) -> object:
    day = call.params["outbound_date"]
    return flights(fare(100 + 5 * int(day[-2:]), hop("FJ 1", leaves=f"{day} 08:00")))


async def fill(world: World, hook: Loopback) -> None:
    world.variables["VOUCH_PLATFORMS"] = "google_flights,google_shopping"
    serpapi, engine = world.service("serpapi", fares), await world.engine()
    await world.search(f"{FLIGHT}, give or take 1 day")

    serpapi.answer = phones(500)
    await world.search(PHONE)
    watches = Watches(engine)
    address = hook.url.replace("http", "json")
    await watches.add(WatchCommand(query=PHONE, below="480", notify=address), from_command_line=True)
    engine.clock.advance(timedelta(days=1))
    serpapi.answer = phones(470)
    await watches.check()
    first = await world.search(PHONE)
    await world.search("under $500", session_id=first.session_id)

    trip = TripMessage(message="Plan 2 days in Lisbon from Dublin starting 10 July 2027 for 2", demo=True)
    await (await engine.handle(trip)).finished()
    await save_panel(engine.store, Panel(mix=PRESETS["Latency Spike"]))
    await world.restart()


def main() -> None:
    if FIXTURE.exists():
        sys.exit(f"{FIXTURE.name} exists, and must never change. Raise the version in pyproject.toml first.")
    with tempfile.TemporaryDirectory() as folder, ExitStack() as exits:

        def serve(answer: object) -> Loopback:
            return exits.enter_context(closing(Loopback(answer)))

        asyncio.run(fill(World(Path(folder), serve), serve(Reply("ok"))))
        with closing(sqlite3.connect(Path(folder, "data", "vouch.db"))) as database:
            database.executescript(TIDYING)
            heading = f"-- A store of Vouch {VERSION}, with invented data. Never change this file."
            FIXTURE.write_text("\n".join((heading, *database.iterdump(), "")), encoding="utf-8", newline="\n")
    print(f"Wrote {FIXTURE.relative_to(ROOT)}")


if __name__ == "__main__":
    configure_libraries()
    main()
