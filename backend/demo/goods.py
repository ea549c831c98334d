"""Invented listings for any product, with the usual traps among them, as Google Shopping would send them."""

import re
from decimal import Decimal

from backend.demo.pictures import picture_of
from backend.demo.prices import dice, priced, typical_dollars, written
from backend.demo.wire import Call, Json
from backend.domain.matching.wanted import read_wanted

USUAL_DOLLARS = {
    "case|cover|cable|charger|bag|bottle|book": 25,
    "controller": 70,
    "macbook|laptop|camera": 1000,
    "iphone|pixel|galaxy|phone": 720,
    "tv|television|ipad|tablet|playstation|^ps5$|switch|xbox": 480,
    "headphones|airpods|watch|kindle|wh-": 220,
}
MAKERS = {"pixel": 0.86, "galaxy": 0.93, "xbox": 0.95, "bose": 1.04}
"""So that rivals do not cost the same."""
SPELLINGS = {name.lower(): name for name in ("iPhone", "iPad", "MacBook", "AirPods", "PlayStation", "TV")}


def sized_title(words: str, steps: int) -> str:
    """Where the words give a size as a bound, a title with a size inside it, or with negative `steps`, outside."""
    wanted = read_wanted(words)
    if not wanted.bounds:
        return title_for(words)
    sizes: dict[str, str] = {}
    for size in wanted.listing.measures:
        bound = wanted.bound_on(size)
        step = Decimal(2) if size.dimension in ("storage", "ram") else Decimal("1.1")
        sized = size.times(step ** (steps if bound.is_floor else -steps)) if bound else size
        sizes.setdefault(size.dimension, str(sized._replace(number=round(sized.number, 1))))
    return " ".join((title_for(wanted.unsized), *sizes.values()))


def title_for(words: str) -> str:
    return " ".join(
        SPELLINGS.get(word, word.upper() if re.search(r"\d", word) else word.capitalize())
        if word.islower()
        else word
        for word in words.split()
    )


def price_in_dollars(call: Call, words: str, share: float, usual: float | None = None) -> float:
    """A share of what this product typically costs."""
    known = (
        dollars for pattern, dollars in USUAL_DOLLARS.items() if re.search(rf"\b({pattern})", words.lower())
    )
    maker = next((level for name, level in MAKERS.items() if name in words.lower()), 1)
    return typical_dollars(call, usual or next(known, None) or dice(words).uniform(30, 200)) * share * maker


def price_tag(call: Call, words: str, share: float) -> str:
    """That price, as a shop in the buyer's country would show it."""
    return written(priced(price_in_dollars(call, words, share), call.currency), call.currency, call.country)


def google_shopping(call: Call) -> Json:
    words = call.params["q"]
    title = sized_title(words, 1)

    def row(name: str, seller: str, share: float, suffix: str = "", **more: object) -> Json:
        link = "https://shopping.example/demo"
        return {
            "title": name,
            "source": seller,
            "price": price_tag(call, words, share) + suffix,
            "product_link": link,
            "thumbnail": picture_of(name, call),
            **more,
        }

    traps = [
        row(f"Protective Case for {title}", "Case Cove", 0.03, delivery="Free delivery"),
        row(title, "Signal Mobile", 1 / 24, "/mo"),
        row(f"{title} (Renewed)", "Second Spring", 0.62, second_hand_condition="refurbished"),
    ]
    if (out_of_bounds := sized_title(words, -1)) != title:
        traps.append(row(out_of_bounds, "Bright & Early", 0.7, delivery="Free delivery"))
    if call.trading.sold_out:
        return {"shopping_results": traps}
    return {
        "shopping_results": [
            *traps,
            row(
                title,
                "Orchard Outlet",
                0.88,
                delivery=f"{price_tag(call, words, 0.04)} delivery",
                rating=4.3,
                reviews=210,
            ),
            row(title, "Bright & Early", 0.9, delivery="Free delivery", rating=4.6, reviews=1840),
            row(title, "Gadget Garden", 0.94, rating=4.4, reviews=96),
            row(title, "Grand Emporium", 1.12, delivery="Free delivery", rating=4.7, reviews=5200),
        ]
    }
