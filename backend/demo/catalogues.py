"""Invented goods as Channel3, CheapShark and a named shop's own search would send them."""

from urllib.parse import unquote

from backend.demo.goods import price_in_dollars, sized_title, title_for
from backend.demo.prices import PER_DOLLAR
from backend.demo.wire import Call, Json, Reply

# Domain, price as a share of a typical one, and condition.
SHOPS = (
    ("twicearound.example", 0.66, "used"),
    ("dailyheap.example", 0.83, None),
    ("bigbarn.example", 0.96, "new"),
    ("highstreet.example", 1.18, "new"),
)
GAME_STORES = (("Boiler Room", 1.05), ("Key Kiosk", 0.8), ("Pixel Pantry", 0.87))


def channel3(call: Call, asked: Json) -> Json:
    words = asked["query"]
    offers = [
        {
            "url": f"https://{domain}/demo",
            "domain": domain,
            "price": {"price": round(price_in_dollars(call, words, share), 2), "currency": "USD"},
            "availability": "OutOfStock" if call.trading.sold_out else "InStock",
            "condition": condition,
        }
        for domain, share, condition in SHOPS
    ]
    return {"products": [{"title": sized_title(words, 1), "offers": offers}]}


def cheapshark(call: Call) -> Reply:
    """Any name is a game, with a dearer edition and a cheaper add-on."""

    def price(name: str, share: float) -> str:
        return f"{price_in_dollars(call, name, share, usual=40):.2f}"

    if call.path.endswith("/stores"):
        return Reply(
            [{"storeID": str(n), "storeName": name} for n, (name, _) in enumerate(GAME_STORES)], delay=0.1
        )
    if name := call.params.get("id"):
        deals = [
            {"storeID": str(n), "dealID": f"demo{n}", "price": price(name, share)}
            for n, (_, share) in enumerate(GAME_STORES)
        ]
        return Reply({"deals": [] if call.trading.sold_out else deals}, delay=0.1)
    name = title_for(call.params["title"])
    titles = ((f"{name} Soundtrack", 0.15), (name, 0.8), (f"{name} Deluxe Edition", 1.3))
    games = [
        {"gameID": title, "external": title, "cheapest": price(name, share), "cheapestDealID": "demo"}
        for title, share in titles
    ]
    return Reply(games, delay=0.1)


def storefront(call: Call) -> Reply:
    """Any shop that is named runs on Shopify. Its lowest price is that of a variant which is sold out."""

    def cents(words: str, share: float) -> int:
        return round(price_in_dollars(call, words, share) * PER_DOLLAR.get(call.currency, 1) * 100)

    if call.path == "/cart.js":
        return Reply({"currency": call.currency}, delay=0.1)
    if call.path.startswith("/products/"):
        words = unquote(call.path.removeprefix("/products/").removesuffix(".js"))
        variants = [
            {
                "id": n,
                "title": name,
                "price": cents(words, share),
                "available": n > 0 and not call.trading.sold_out,
            }
            for n, (name, share) in enumerate(
                (("Last Season", 0.7), ("Standard", 0.93), ("Gift Wrapped", 1.1))
            )
        ]
        return Reply({"variants": variants}, delay=0.1)
    words = call.params["q"]
    product = {
        "title": sized_title(words, 1),
        "handle": words,
        "price": f"{cents(words, 0.7) / 100:.2f}",
        "price_max": f"{cents(words, 1.1) / 100:.2f}",
    }
    return Reply({"resources": {"results": {"products": [product]}}}, delay=0.1)
