"""A chart's data and a search, with a million price observations: `python -m bench.price_history`."""

import asyncio
import tempfile
import time
from collections.abc import Awaitable, Callable
from datetime import timedelta
from functools import partial
from pathlib import Path
from random import Random
from statistics import median

from sqlalchemy import Connection, func, insert, select

from backend.core.libraries import configure_libraries
from backend.domain.result import Result
from backend.memory.schema import price_items, price_observations
from tests.support.loopback import Loopback
from tests.support.replies import row, shopping
from tests.support.world import PHONE, World

OBSERVATIONS, SELLERS = 1_000_000, 30
# The product that is searched for has been watched at every seller, four times a day for half a year.
CHECKS, HOURS_APART = 720, 6
EACH_OTHER_ITEM = 20
ROUNDS = 40
OTHER = "Google Pixel 9 128GB"


def fill(connection: Connection, now_ms: int) -> int:
    rolls = Random(7)
    watched = connection.execute(select(price_items)).mappings().all()
    others = [
        {**watched[0], "id": rolls.getrandbits(60), "family": f"{rolls.getrandbits(128):032x}"}
        for _ in range((OBSERVATIONS - len(watched) * (CHECKS + 1)) // EACH_OTHER_ITEM + 1)
    ]
    connection.execute(insert(price_items), others)
    # A check at a time, so that one item's rows arrive as scattered as they would in use.
    for items, checks in ((watched, CHECKS), (others, EACH_OTHER_ITEM)):
        for back in range(checks, 0, -1):
            at_ms = now_ms - back * HOURS_APART * 3_600_000
            rows = [
                {"item": i["id"], "at_ms": at_ms, "thousandths": rolls.randint(480, 620) * 1000}
                for i in items
            ]
            connection.execute(insert(price_observations), rows)
    return connection.execute(select(func.count()).select_from(price_observations)).scalar_one()


async def timed(work: Callable[[], Awaitable[object]]) -> float:
    start = time.perf_counter()
    await work()
    return (time.perf_counter() - start) * 1000


def fetched_later(result: Result, minutes: int) -> Result:
    assert result.pick and result.pick.receipt.fetched_at
    at = result.pick.receipt.fetched_at + timedelta(minutes=minutes)
    return result.but(offers=tuple(o.but(receipt=o.receipt.but(fetched_at=at)) for o in result.offers))


def shop_world(folder: Path) -> World:
    folder.mkdir()
    world = World(folder, Loopback)
    world.variables["VOUCH_PLATFORMS"] = "google_shopping"
    rows = {
        name: [row(name, f"${500 + n}.00", f"Shop {n}") for n in range(SELLERS)] for name in (PHONE, OTHER)
    }
    world.service("serpapi", lambda call: shopping(*rows[call.params["q"]]))
    return world


async def main() -> None:
    with tempfile.TemporaryDirectory() as folder:
        worlds = {name: shop_world(Path(folder) / name) for name in ("none", "full")}
        await worlds["none"].search(PHONE)
        result, engine = await worlds["full"].search(PHONE), await worlds["full"].engine()
        count = await engine.store.run(lambda db: fill(db, int(engine.clock.now().timestamp() * 1000)))
        await worlds["full"].restart()
        size = (Path(folder) / "full" / "data" / "vouch.db").stat().st_size
        engine = await worlds["full"].engine()
        print(f"{count:,} observations in {size / 1e6:.0f} MB")

        points = len(await engine.prices.of_search(result, timedelta()))
        charts = [await timed(lambda: engine.prices.of_search(result, timedelta())) for _ in range(ROUNDS)]
        print(f"chart of {points:,} points: median {median(charts):.0f} ms, slowest {max(charts):.0f} ms")

        for query, which in ((OTHER, "another product"), (PHONE, "the watched product")):
            searches: dict[str, list[float]] = {name: [] for name in worlds}
            for _ in range(ROUNDS):  # in turns, so that a busy moment falls on both
                for name, world in worlds.items():
                    (await world.engine()).clock.advance(timedelta(minutes=1))
                    searches[name].append(await timed(partial(world.search, query, refresh=True)))
            none, full = (median(times) for times in searches.values())
            print(f"search for {which}: {none:.1f} ms in a new store, {full:.1f} ms in the full one")

        run = await worlds["full"].run(PHONE, refresh=True)
        assert result.pick
        pick, reads, writes = result.pick, [], []
        for minute in range(1, ROUNDS + 1):
            later = fetched_later(run.result, minute)
            writes.append(await timed(partial(engine.prices.record, later, run.evidence.reports)))
            reads.append(await timed(partial(engine.prices.lately, result.request, pick, timedelta())))
        print(
            f"of which: recording {SELLERS} quotes {median(writes):.1f} ms, the verdict {median(reads):.1f} ms"
        )
        for world in worlds.values():
            await world.restart()


if __name__ == "__main__":
    configure_libraries()
    asyncio.run(main())
