"""Products in the JSON that a page carries for its own scripts."""

import json
import re
from collections.abc import Iterator
from decimal import Decimal
from typing import Any

from backend.pages.document import Document
from backend.pages.markup import DECODER, Number, Thing, loose_json

ASSIGNMENT = re.compile(r"""(?:=|JSON\.parse\()\s{0,9}(?=[{\[]\s{0,99}[{"]|"[{\[])""")
MAX_ASSIGNMENTS = 30
# Keys are compared in lower case without underscores, the likeliest first.
NAMES = ("productname", "producttitle", "name", "title", "displayname")
PRICES = (
    "saleprice", "sellingprice", "finalprice", "currentprice", "offerprice", "specialprice", "price",
    "prices", "pricing", "priceinfo",
)  # fmt: skip
AMOUNTS = (
    *PRICES, "current", "sale", "final", "formatted", "formattedvalue", "amount", "value", "centamount",
)  # fmt: skip
CURRENCIES = ("currency", "currencycode", "pricecurrency", "currencyiso")
STOCK = ("instock", "available", "isavailable", "availableforsale", "availability", "stockstatus")
LINKS = ("url", "producturl", "canonicalurl", "link", "href")
NOT_ON_OFFER = (
    "shipping", "delivery", "cart", "basket", "filter", "facet", "warrant", "addon", "coupon", "related",
    "recommend",
)  # fmt: skip


def state_things(document: Document, visible: set[Decimal]) -> list[Thing]:
    """As schema.org products, so that one reader serves both."""
    # "rice" finds both "price" and "Price" without lowering a large script.
    scripts = (
        s for s in document.tagged("script") if "ld+json" not in s.get("type") and "rice" in s.unseen_text
    )
    stack: list[Any] = [value for script in scripts for value in _values(script.unseen_text)][::-1]
    things = []
    while stack:
        value = stack.pop()
        if isinstance(value, list):
            stack += reversed(value)
        elif isinstance(value, dict):
            if product := _product(_folded(value), visible):
                things.append(product)
            else:
                stack += [
                    v
                    for k, v in reversed(value.items())
                    if not any(word in k.lower() for word in NOT_ON_OFFER)
                ]
    return things


def _values(script: str) -> Iterator[Any]:
    if script.lstrip().startswith(("{", "[")):
        yield from loose_json(script)
        return
    position = 0
    for _ in range(MAX_ASSIGNMENTS):
        if not (assignment := ASSIGNMENT.search(script, position)):
            return
        try:
            value, position = DECODER.raw_decode(script, assignment.end())
            yield DECODER.decode(value) if isinstance(value, str) else value
        except (json.JSONDecodeError, RecursionError):
            position = assignment.end()


def _folded(thing: Thing) -> Thing:
    return {key.lower().replace("_", ""): value for key, value in thing.items()}


def _field(thing: Thing, keys: tuple[str, ...]) -> Any:
    return next((thing[key] for key in keys if thing.get(key) not in (None, "", "0")), None)


def _product(thing: Thing, visible: set[Decimal]) -> Thing | None:
    name = _field(thing, NAMES)
    if not isinstance(name, str) or isinstance(name, Number):
        return None
    variants = (
        [_folded(v) for v in thing["variants"] if isinstance(v, dict)]
        if isinstance(thing.get("variants"), list)
        else []
    )
    # Shopify's themes, known by their "handle", count in cents.
    in_cents = "handle" in thing
    offers = [
        {**offer, "name": _field(variant, NAMES) if len(variants) > 1 else None}
        for variant in variants or [thing]
        if (offer := _offer(variant, in_cents, visible))
    ] or list(filter(None, [_offer(thing, in_cents, visible)]))
    brand = _field(thing, ("brand", "vendor"))
    return (
        {"@type": "Product", "name": name, "url": _field(thing, LINKS), "brand": brand, "offers": offers}
        if offers
        else None
    )


def _offer(thing: Thing, in_cents: bool, visible: set[Decimal]) -> Thing | None:
    price, currency = _field(thing, PRICES), _field(thing, CURRENCIES)
    for _ in range(3):
        if isinstance(price, dict):
            inner = _folded(price)
            price, currency = _field(inner, AMOUNTS), _field(inner, CURRENCIES) or currency
            in_cents = in_cents or "centamount" in inner
    if not isinstance(price, str):
        return None
    if price.isascii() and price.isdigit() and len(price) < 13:
        whole, cents = Decimal(price), Decimal(price).scaleb(-2)
        if whole not in visible and (in_cents or cents in visible):
            price = Number(cents)
    return {"price": price, "priceCurrency": currency, "availability": _field(thing, STOCK)}
