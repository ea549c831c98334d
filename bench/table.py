"""How long the page takes to draw 200 offers once the answer is in: `python -m bench.table`."""

import tempfile
import time
from pathlib import Path
from statistics import median

from backend.core.libraries import configure_libraries
from bench.start import browser_tab
from tests.support.loopback import Call, Loopback, Reply
from tests.support.replies import hotel
from tests.support.server import serving
from tests.support.world import World

OFFERS, SOURCE_SECONDS = 200, 1.0


def main() -> None:
    answered: list[float] = []

    def serpapi(_: Call) -> Reply:
        answered.append(time.perf_counter() + SOURCE_SECONDS)
        stays = [hotel(f"Casa{n} Hotel", 300 + n, overall_rating=4.2, reviews=90) for n in range(OFFERS)]
        return Reply({"properties": stays}, delay=SOURCE_SECONDS)

    with tempfile.TemporaryDirectory() as folder:
        world = World(Path(folder), Loopback)
        world.service("serpapi", serpapi)
        world.variables["VOUCH_PLATFORMS"] = "google_hotels"
        with serving(world, fresh=True) as server, browser_tab() as tab:
            tab.goto(str(server.base_url))

            def timed(day: int) -> float:
                """From the source's reply, so the ranking counts too."""
                box = tab.get_by_label("What are you looking for?")
                box.fill(f"hotel in Porto {day}-{day + 2} June")
                box.press("Enter")
                tab.wait_for_function("!document.querySelector('.st-key-filters')")
                tab.wait_for_function(
                    f"""!!document.querySelector('.st-key-filters input')
                    && !!document.querySelector('table[aria-rowcount="{OFFERS + 1}"]')"""
                )
                return time.perf_counter() - answered[-1]

            first, *later = map(timed, range(10, 16))
    print(f"{OFFERS} offers: {median(later):.2f} s; the first time, {first:.2f} s")


if __name__ == "__main__":
    configure_libraries()
    main()
