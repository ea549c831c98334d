"""The time and peak memory of one PDF of many offers. Run `python -m bench.large_pdf [OFFERS]`, on Linux."""

import asyncio
import resource
import sys
import tempfile
import time
from datetime import UTC, datetime

from backend.core.environment import Environment
from backend.core.libraries import configure_libraries
from backend.domain.result import Result
from backend.engine.engine import Engine
from backend.features.export import Format, export
from backend.runs.commands import SearchCommand


async def demo_search() -> Result:
    with tempfile.TemporaryDirectory() as folder:
        variables = {"VOUCH_OFFLINE": "true", "VOUCH_DATA_DIR": folder, "VOUCH_ENV_DIR": folder}
        async with Engine(Environment(variables)) as engine:
            return await (await engine.handle(SearchCommand(query="iPhone 15 128GB", demo=True))).finished()


def peak_megabytes() -> int:
    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss // 1024


def main(count: int) -> None:
    result = asyncio.run(demo_search())
    copies = (result.offers[n % len(result.offers)] for n in range(count))
    offers = tuple(
        offer.but(id=f"o{n}", title=f"{offer.title} {n}", url=f"https://shop.example/p/{n}")
        for n, offer in enumerate(copies, 1)
    )
    before, start = peak_megabytes(), time.perf_counter()
    export(result.but(offers=offers), Format.PDF, datetime.now(UTC))
    seconds = time.perf_counter() - start
    print(f"{count:,} offers: {seconds:.1f} s, and the peak rose from {before} MB to {peak_megabytes()} MB")


if __name__ == "__main__":
    configure_libraries()
    main(int(sys.argv[1]) if sys.argv[1:] else 1000)
