"""Times plans on the demo market, with no model, and every tool and every price source taking 1.0 s."""

import asyncio
import statistics
import tempfile
import time
from collections.abc import Mapping
from dataclasses import replace
from typing import Any
from unittest.mock import patch

from backend.core.environment import Environment
from backend.core.libraries import configure_libraries
from backend.demo.routes import ROUTES
from backend.demo.wire import Call, Handler, Reply
from backend.engine.engine import Engine
from backend.runs.commands import TripMessage
from backend.trip.tools.client import Toolbox

SECONDS = 1.0
SOURCES = ("serpapi", "kiwi", "trivago", "flixbus", "confirmtkt", "transitous", "frankfurter")
LOOK_UP_SECONDS = 0.1
"""In the demo market, a handshake or a station's look-up takes at most this. It is left as it is."""
# No place comes twice, so that nothing is answered from a cache.
TRIPS = {
    "one city": (
        4.0,
        "4 days in {} in October from Boston, I love food",
        ("Lisbon", "Vienna", "Seoul", "Denver", "Cairo"),
    ),
    "a route": (
        6.0,
        "10 days in {} in October from Boston, I love hiking",
        ("Japan", "Italy", "India", "Peru", "Texas"),
    ),
}


def paced(name: str, handler: Handler) -> Handler:
    def answer(call: Call) -> Reply:
        reply = handler(call)
        if name not in SOURCES:
            return replace(reply, delay=0)  # a tool's second is added around the whole call
        is_look_up = reply.delay <= LOOK_UP_SECONDS and name != "frankfurter"
        return reply if is_look_up else replace(reply, delay=SECONDS)

    return answer


async def timed(engine: Engine, message: str) -> float:
    started = time.perf_counter()
    plan = await (await engine.handle(TripMessage(message=message, demo=True))).finished()
    if plan.status != "complete":
        raise SystemExit(f"{message}: {plan.status}. {plan.question or plan.gaps}")
    return time.perf_counter() - started


async def main() -> None:
    call = Toolbox.call

    async def slow_call(self: Toolbox, name: str, arguments: Mapping[str, object], shape: Any) -> Any:
        return (await asyncio.gather(call(self, name, arguments, shape), asyncio.sleep(SECONDS)))[0]

    stalls = {name: paced(name, handler) for name, handler in ROUTES.items()}
    with (
        tempfile.TemporaryDirectory() as folder,
        patch.dict(ROUTES, stalls),
        patch.object(Toolbox, "call", slow_call),
    ):
        variables = {
            "VOUCH_OFFLINE": "true",
            "VOUCH_NOW": "2027-06-01T10:00:00Z",
            "VOUCH_COUNTRY": "US",
            "VOUCH_DATA_DIR": folder,
            "VOUCH_ENV_DIR": folder,
        }
        async with Engine(Environment(variables)) as engine:
            cold = await timed(engine, "4 days in Oslo in October from Chicago")
            print(f"first plan of the process, which loads libraries: {cold:.1f} s")
            for name, (target, message, places) in TRIPS.items():
                times = [await timed(engine, message.format(place)) for place in places]
                print(
                    f"{name}: median {statistics.median(times):.1f} s, slowest {max(times):.1f} s (target {target:g} s)"
                )


if __name__ == "__main__":
    configure_libraries()
    asyncio.run(main())
