"""Products in the JSON that a page carries for its own scripts."""

import json
import re
from collections.abc import Iterator
from decimal import Decimal
from typing import Any

from backend.pages.document import Document
from backend.pages.markup import DECODER, Number, Thing, loose_json
from backend.pages.words import data

ASSIGNMENT = re.compile(r"""(?:=|JSON\.parse\()\s{0,9}(?=[{\[]\s{0,99}[{"]|"[{\[])""")
MAX_ASSIGNMENTS = 30
KEYS: dict[str, list[str]] = {kind: names.split() for kind, names in data("markup")["script_keys"].items()}


def state_things(document: Document, visible: set[Decimal]) -> list[Thing]:
    """As schema.org products, so that one reader serves both."""
    # "rice" finds both "price" and "Price" without lowering a large script.
    scripts = (s for s in document.tagged("script") if "rice" in s.unseen_text)
    scripts = (s for s in scripts if "ld+json" not in s.get("type"))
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
                keys = [key for key in value if not any(word in key.lower() for word in KEYS["not_on_offer"])]
                stack += [value[key] for key in reversed(keys)]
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


def _field(thing: Thing, kind: str) -> Any:
    return next((thing[key] for key in KEYS[kind] if thing.get(key) not in (None, "", "0")), None)


def _product(thing: Thing, visible: set[Decimal]) -> Thing | None:
    name = _field(thing, "name")
    if not isinstance(name, str) or isinstance(name, Number):
        return None
    listed = thing["variants"] if isinstance(thing.get("variants"), list) else []
    variants = [_folded(variant) for variant in listed if isinstance(variant, dict)]
    # Shopify's themes, known by their "handle", count in cents.
    in_cents = "handle" in thing
    offers = [
        {**offer, "name": _field(variant, "name") if len(variants) > 1 else None}
        for variant in variants or [thing]
        if (offer := _offer(variant, in_cents, visible))
    ] or list(filter(None, [_offer(thing, in_cents, visible)]))
    brand = _field(thing, "brand")
    product = {"@type": "Product", "name": name, "url": _field(thing, "link"), "brand": brand}
    return product | {"offers": offers} if offers else None


def _offer(thing: Thing, in_cents: bool, visible: set[Decimal]) -> Thing | None:
    price, currency = _field(thing, "price"), _field(thing, "currency")
    for _ in range(3):
        if isinstance(price, dict):
            inner = _folded(price)
            price, currency = _field(inner, "amount"), _field(inner, "currency") or currency
            in_cents = in_cents or "centamount" in inner
    if not isinstance(price, str):
        return None
    if price.isascii() and price.isdigit() and len(price) < 13:
        whole, cents = Decimal(price), Decimal(price).scaleb(-2)
        if whole not in visible and (in_cents or cents in visible):
            price = Number(cents)
    return {"price": price, "priceCurrency": currency, "availability": _field(thing, "stock")}
