"""Times the History list, its filter and pruning over many runs, and each export. Run `python -m bench.history`."""

import asyncio
import statistics
import sys
import tempfile
import time
from collections.abc import Awaitable, Callable
from functools import partial

from sqlalchemy import insert

from backend.core.environment import Environment
from backend.core.libraries import configure_libraries
from backend.domain.result import Result
from backend.engine.engine import Engine
from backend.engine.retention import choose_retention, prune
from backend.features.export import export_run, formats_for
from backend.features.history import past_runs
from backend.memory.schema import runs
from backend.runs.commands import OPERATOR, SearchCommand, TripMessage

SPAN_SECONDS = 100 * 86400


async def timed(label: str, work: Callable[[], Awaitable[object]], times: int = 7) -> None:
    taken = []
    for _ in range(times):
        start = time.perf_counter()
        await work()
        taken.append((time.perf_counter() - start) * 1000)
    print(f"{label:32} median {statistics.median(taken):7.1f} ms   first {taken[0]:7.1f} ms")


def fill(engine: Engine, result: Result, count: int) -> None:
    """Copies of one search, two to a session, spread over 100 days."""
    body, now = result.model_dump_json(), time.time()
    print(f"{count:,} runs of {len(body) // 1000} kB")
    same = {"owner": OPERATOR, "kind": "search", "status": "complete", "demo": True, "result": body}
    for first in range(0, count, 1000):
        starts = {n: now - n * SPAN_SECONDS / count for n in range(first, min(first + 1000, count))}
        rows = [
            same | {"id": f"r{n}", "session_id": f"s{n // 2}", "started_at": at, "due_at": at}
            for n, at in starts.items()
        ]
        engine.store.run_blocking(partial(lambda rows, db: db.execute(insert(runs), rows), rows))


async def main(count: int) -> None:
    with tempfile.TemporaryDirectory() as folder:
        variables = {"VOUCH_OFFLINE": "true", "VOUCH_DATA_DIR": folder, "VOUCH_ENV_DIR": folder}
        async with Engine(Environment(variables)) as engine:
            result = await (
                await engine.handle(SearchCommand(query="Google Pixel 8 128GB", demo=True))
            ).finished()
            plan = await (
                await engine.handle(TripMessage(message="10 days in Japan in October from Delhi", demo=True))
            ).finished()
            for name, answer in (("search", result), ("trip", plan)):
                for kind in formats_for(answer):
                    work = partial(
                        export_run, engine.store, OPERATOR, answer.run_id, kind, engine.clock.now()
                    )
                    await timed(f"{name} as {kind}", work, 3)
            fill(engine, result, count)
            page = partial(past_runs, engine, OPERATOR)
            await timed("first page", page)
            await timed("a page near the end", partial(page, cursor=f"{time.time() - 0.95 * SPAN_SECONDS}_r"))
            await timed("filter, common words", partial(page, text="pixel"))
            await timed("filter, no match", partial(page, text="kettle"), 3)
            await choose_retention(engine.store, 90)
            await timed("prune a tenth", partial(prune, engine.store), 1)


if __name__ == "__main__":
    configure_libraries()
    asyncio.run(main(int(sys.argv[1]) if sys.argv[1:] else 50_000))
