"""How long searches made of searches take, with sources that take 1.0 s: `python -m bench.several`."""

import tempfile
import time
from pathlib import Path
from statistics import median

from backend.core.libraries import configure_libraries
from tests.support.loopback import Call, Loopback, Reply
from tests.support.replies import fare, flights, hop, hotel, row, shopping
from tests.support.server import serving
from tests.support.world import World

SOURCE_SECONDS = 1.0
QUESTIONS = {
    "A or B": "Google Pixel {n} 128GB or Apple iPhone 1{n} 128GB?",
    "a basket of three": "a Google Pixel {n} 256GB, an Apple iPhone 1{n} 256GB and a Samsung Galaxy S2{n}",
    "three legs": "flights OSL to FCO on 1{n} June, then FCO to ATH on 2{n} June, then ATH to OSL on {n} July",
    "a return, and two singles": "return flight OSL to FCO 1{n} to 2{n} July",
    "a flight and a stay": "flight from Oslo and hotel in Porto, 1{n} to 2{n} August",
    "any way there": "best way from Oslo to Stockholm on 1{n} September",
}


def serpapi(call: Call) -> Reply:
    asked = call.params
    if asked["engine"] == "google_shopping":
        body = shopping(*(row(asked["q"], f"${500 + n}.00", f"Shop {n}") for n in range(15)))
    elif asked["engine"] == "google_hotels":
        body = {"properties": [hotel(f"Hotel {n}", 400 + n) for n in range(15)]}
    elif "departure_id" in asked:
        route = f"{asked['departure_id'][:3]}-{asked['arrival_id'][:3]}"
        kind = "Round trip" if "return_date" in asked else "One way"
        hops = (hop(f"FJ {n}", route, f"{asked['outbound_date']} {6 + n:02}:00", 60) for n in range(15))
        body = flights(*(fare(100 + n, each, type=kind) for n, each in enumerate(hops)))
    else:
        body = flights()
    return Reply(body, delay=SOURCE_SECONDS)


def main() -> None:
    with tempfile.TemporaryDirectory() as folder:
        world = World(Path(folder), Loopback)
        world.service("serpapi", serpapi)
        world.variables["VOUCH_PLATFORMS"] = "google_shopping,google_flights,google_hotels"
        with serving(world, fresh=True) as server:

            def timed(query: str) -> float:
                start = time.perf_counter()
                result = server.post("/api/search", json={"query": query}).json()
                assert result["best"], result["summary"]
                return time.perf_counter() - start

            for name, question in QUESTIONS.items():
                _, *seconds = (timed(question.format(n=n)) for n in range(2, 6))
                print(f"{name}: {median(seconds):.2f} s")


if __name__ == "__main__":
    configure_libraries()
    main()
