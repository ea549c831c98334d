"""A page's JSON-LD, microdata and meta tags, each as schema.org objects."""

import json
import re
from collections.abc import Iterator
from typing import Any

from backend.pages.document import Document, Element

Thing = dict[str, Any]
STRING = r'"(?:[^"\\]|\\.?)*+(?:"|\Z)'
# Strings are matched first so that nothing inside one is taken for a fault.
FAULTS = re.compile(
    rf"""(?P<string>{STRING})
    | '(?P<single_quoted>[^'\n]*)'
    | (?<![\w.@$])(?P<bare_key>[A-Za-z_@$][\w$]*+)(?=\s*+:)
    | (?P<undefined>\bundefined\b)
    | /\*.*?(?:\*/|\Z) | //[^\n]*  # comments
    | ,(?=\s*+[,}}\]])              # a stray comma
    """,
    re.DOTALL | re.VERBOSE,
)
BAD_ESCAPE = re.compile(r'\\(["\\/bfnrt]|u[0-9a-fA-F]{4})|\\')
# A quote that no comma, colon or bracket stands beside: the inch mark in "55" TV".
STRAY_QUOTE = re.compile(r'(?<=[\w.!)])"(?=\s{0,9}[\w("]|\s[-–])(?!\s*\n)')
MISSING_COMMA = re.compile(r'(?<=["\d}\]])[ \t\r]{0,9}\n\s{0,99}(?=["{])')
FIRST_VALUE = re.compile(r"\{|\[(?!CDATA)(?<!CDATA\[)")
NEXT_VALUE = re.compile(r"[\s,;]*+[{\[]")


class Number(str):
    """A JSON number as written, since 19.99 has no exact float. Its point is always a decimal point."""


DECODER = json.JSONDecoder(strict=False, parse_float=Number, parse_int=Number, parse_constant=lambda _: None)


def json_ld(document: Document) -> list[Any]:
    scripts = (script for script in document.tagged("script") if "ld+json" in script.get("type").lower())
    return [value for script in scripts for value in loose_json(script.unseen_text)]


def loose_json(text: str) -> list[Any]:
    """The values in a script, forgiving comments, stray commas and quotes, and several values in a row."""
    if "&quot;" in text and '"' not in text:
        text = text.replace("&quot;", '"')
    if values := _values(text):
        return values
    text = BAD_ESCAPE.sub(lambda escape: escape[0] if escape[1] else "", text)
    text = MISSING_COMMA.sub(",", STRAY_QUOTE.sub(r'\\"', text))
    return _values(FAULTS.sub(_repaired, text))


def _repaired(fault: re.Match[str]) -> str:
    if fault.lastgroup in ("single_quoted", "bare_key"):
        return json.dumps(fault[fault.lastgroup])
    return fault["string"] or ("null" if fault["undefined"] else "")


def _values(text: str) -> list[Any]:
    values: list[Any] = []
    opening = FIRST_VALUE.search(text)
    while opening:
        try:
            value, end = DECODER.raw_decode(text, opening.end() - 1)
        except (ValueError, RecursionError):
            break
        values.append(value)
        opening = NEXT_VALUE.match(text, end)
    return values


def microdata(document: Document) -> list[Thing]:
    """Microdata, and RDFa, which differs only in its attributes' names."""
    tops: list[Thing] = []
    scopes: list[tuple[Element, Thing]] = []
    loose: Thing = {}
    for element in document.elements:
        attributes = element.attributes
        is_rdfa = element.tag != "meta" or scopes
        names = attributes.get("itemprop") or (is_rdfa and attributes.get("property"))
        is_scope = "itemscope" in attributes or "itemtype" in attributes or "typeof" in attributes
        if not (names or is_scope):
            continue
        while scopes and not scopes[-1][0].holds(element):
            scopes.pop()
        kind = element.get("itemtype") or element.get("typeof")
        value: Any = {"@type": kind} if is_scope else _value(document, element)
        owner = scopes[-1][1] if scopes else loose
        if is_scope and not (names and scopes):
            tops.append(value)
        elif names and value and not element.struck:
            for name in str(names).split()[:4]:
                owner.setdefault(name.rpartition(":")[2], []).append(value)
        if is_scope:
            scopes.append((element, value))
    return [*tops, {"@type": "Offer", **loose}] if len(set(map(str, loose.get("price", ())))) == 1 else tops


def _value(document: Document, element: Element) -> str:
    given = (element.get(name) for name in ("content", "datetime", "href", "value"))
    if element.tag == "a" and element.get("itemprop") in ("name", "brand"):
        return document.text_of(element)
    return next(filter(None, given), "") or document.text_of(element) or element.unseen_text


def meta_tags(document: Document) -> Iterator[Thing]:
    """Open Graph's product."""

    def tag(*names: str) -> str | None:
        keys = (f"{prefix}:{name}" for name in names for prefix in ("product", "og", "og:product"))
        return next((document.meta[key] for key in keys if key in document.meta), None)

    if price := tag("sale_price:amount", "price:amount", "price"):
        offer = {
            "price": price,
            "priceCurrency": tag("sale_price:currency", "price:currency"),
            "availability": tag("availability"),
            "itemCondition": tag("condition"),
        }
        yield {"@type": "Product", "name": tag("title"), "brand": tag("brand"), "offers": offer}
