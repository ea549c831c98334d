"""Chaos runs on the demo market: is any answer false, does anything crash, and does memory stay flat?

    python -m bench.soak [RUNS]

Each answer gets the canary's checks. A brief is also held against the same brief with no fault: whatever it
shows must be identical. The deadline is 6 s, so that a hang costs that and not 20.
"""

import asyncio
import gc
import os
import sys
import tempfile
import time
from collections import Counter
from random import Random

import psutil

from backend.core.environment import Environment
from backend.core.libraries import configure_libraries
from backend.engine.engine import Engine
from backend.features.canary import next_case, send
from backend.features.canary.cases import PlatformTask
from backend.features.canary.panel import PRESETS, Panel
from backend.runs.commands import BriefCommand

AT_ONCE = 4
SAMPLES = 5


async def departures(engine: Engine, task: PlatformTask) -> list[str]:
    command = BriefCommand(destination=task.subject, demo=True)
    true, found = await engine.brief(command), await engine.brief(command.but(fault=task.faults))
    parts = ("weather", "events", "currency")
    return [
        f"{part} differs" for part in parts if getattr(found, part) not in (None, (), getattr(true, part))
    ]


async def soak(runs: int, folder: str) -> bool:
    variables = {"VOUCH_OFFLINE": "true", "VOUCH_DATA_DIR": folder, "SEARCH_TIMEOUT_SECONDS": "6"}
    panel, dice, room = Panel(mix=PRESETS["Chaos"]), Random(1), asyncio.Semaphore(AT_ONCE)
    wrong, troubles, kinds, started = 0, Counter[str | None](), Counter[str](), time.monotonic()
    async with Engine(Environment(variables | {"VOUCH_ENV_FILE": os.devnull})) as engine:

        async def one(task: PlatformTask) -> None:
            nonlocal wrong
            async with room:
                flaws = [*(await send(engine, panel, task)).flaws]
                # A second hang would double the time, and shows nothing.
                if task.kind == "brief" and "timeout" not in (task.trouble or ""):
                    flaws += await departures(engine, task)
            troubles[task.trouble] += 1
            kinds[task.kind] += 1
            if flaws:
                wrong += 1
                print(f"WRONG {task.text} [{task.trouble}]: {' '.join(flaws)}")

        for sample in range(1, SAMPLES + 1):
            await asyncio.gather(*(one(next_case(engine, panel, dice)) for _ in range(runs // SAMPLES)))
            gc.collect()
            resident = psutil.Process().memory_info().rss / 2**20
            print(
                f"after {sample * (runs // SAMPLES)} runs: {resident:.0f} MB, {len(gc.get_objects()):,} objects"
            )
    print(
        f"{kinds.total()} runs {dict(kinds)} with {len(troubles)} kinds of fault in {time.monotonic() - started:.0f} s"
    )
    print(f"{wrong} crashed or said something false")
    return not wrong


if __name__ == "__main__":
    configure_libraries()
    with tempfile.TemporaryDirectory() as data:
        sys.exit(not asyncio.run(soak(int(sys.argv[1]) if len(sys.argv) > 1 else 500, data)))
