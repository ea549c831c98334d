"""How long a search takes on a warm server, beyond sources that take 1.0 s: `python -m bench.search`."""

import json
import tempfile
import time
from pathlib import Path
from statistics import median

from backend.core.libraries import configure_libraries
from tests.support.loopback import Loopback, Reply
from tests.support.replies import completion, row, shopping
from tests.support.server import events, serving
from tests.support.world import World

SOURCE_SECONDS, MODEL_SECONDS = 1.0, 0.8
PRODUCTS = [f"Google Pixel {model} 128GB" for model in range(3, 11)]


def shop_page(price: int) -> str:
    offer = {"@type": "Offer", "price": price, "priceCurrency": "USD"}
    products = [{"@type": "Product", "name": name, "offers": offer} for name in PRODUCTS]
    return f'<script type="application/ld+json">{json.dumps(products)}</script>'


def main() -> None:
    with tempfile.TemporaryDirectory() as folder:
        world = World(Path(folder), Loopback)
        world.service(
            "serpapi", Reply(shopping(*(row(name, "$520.00") for name in PRODUCTS)), delay=SOURCE_SECONDS)
        )
        world.service("groq", Reply(completion({"sentences": []}), delay=MODEL_SECONDS))
        for number in range(4):
            world.shop(f"shop_{number}", Reply(shop_page(500 + number), delay=SOURCE_SECONDS))
        world.variables["VOUCH_PLATFORMS"] = "google_shopping,shop_0,shop_1,shop_2,shop_3"

        with serving(world, fresh=True) as server:

            def timed(product: str) -> tuple[float, float]:
                """Seconds to the right pick, and to the end."""
                time.sleep(1)  # each shop is owed a second between pages
                start = time.perf_counter()
                with server.stream("POST", "/api/search/stream", json={"query": product}) as response:
                    results = [
                        (event["result"], time.perf_counter() - start)
                        for event in events(response)
                        if "result" in event
                    ]
                right = [at for result, at in results if result["offers"][0]["total"]["amount"] == "500.00"]
                return right[0], results[-1][1]

            timed(PRODUCTS[0])
            picks, answers = zip(*map(timed, PRODUCTS[1:]), strict=True)
            cached = [timed(product)[1] for product in PRODUCTS[1:]]
    print(f"pick {median(picks):.2f} s; with prose {median(answers):.2f} s; cached {median(cached):.3f} s")


if __name__ == "__main__":
    configure_libraries()
    main()
