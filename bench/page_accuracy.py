"""How often a product page's price and stock are read right, on saved pages and on the same pages made harder.

    python bench/page_accuracy.py pages.jsonl [--only SHOP,...] [--without SHOP,...] [--misses]

Each line is {"file", "url", "expect": {"price": [...], "in_stock"}}, the file being relative to the list. A shop is
the name in its domain. Leave some out while you change the reader, and then measure only those.
"""

import argparse
import json
import re
import sys
from collections import Counter
from collections.abc import Callable
from decimal import Decimal
from itertools import pairwise
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

from selectolax.lexbor import LexborHTMLParser

sys.path.insert(0, str(Path(__file__).resolve().parent.parent))

from backend.domain.listing import Stock
from backend.pages.decoding import decode_page
from backend.pages.prices import Market, find_prices
from backend.pages.reader import read_page
from backend.pages.values import SURE

MARKUP = re.compile(
    r"<script\b.*?</script>|<meta\b[^>]*(?:price|availability)[^>]*>|\s(?:itemprop|itemtype|typeof)=\"[^\"]*\"",
    re.DOTALL | re.IGNORECASE,
)
DECLARED = re.compile(r'("price"\s*:\s*"?|(?:itemprop="price"|price:amount")\s+content=")(\d+(?:\.\d\d?)?)\b')
NAMES = re.compile(r'\s(class|id|data-[\w-]+)="([^"]*)"')
WORDS = re.compile(r"[^\W\d_]+")


def scrambled(text: str) -> str:
    """Each word as another of its length, which is in no language."""
    return WORDS.sub(lambda word: "".join("bcdfghjqwxz"[ord(c) % 11] for c in word[0].lower()), text)


def without_markup(html: str) -> str:
    return MARKUP.sub("", html)


def without_class_names(html: str) -> str:
    """As a build tool leaves them. What only a class name hid or struck out is then shown."""
    return NAMES.sub(lambda found: f' {found[1]}="{scrambled(found[2])}"', without_markup(html))


def without_words(html: str) -> str:
    """As a page in a language that the table lacks. Amounts keep their signs."""
    tree = LexborHTMLParser(without_markup(html))
    for node in list(tree.root.traverse(include_text=True)) if tree.root else ():
        text = node.text_content if node.tag == "-text" and node.parent and node.parent.tag != "style" else ""
        if text and len(text.strip()) > 4:
            edges = [0, *(at for price in find_prices(text, Market()) for at in price[1:]), len(text)]
            parts = (text[start:end] for start, end in pairwise(edges))
            node.replace_with("".join(part if at % 2 else scrambled(part) for at, part in enumerate(parts)))
    for tag in tree.css("meta[property='og:title'], img[alt]"):
        name = "alt" if tag.tag == "img" else "content"
        tag.attrs[name] = scrambled(tag.attrs.get(name) or "")
    return tree.html or ""


def with_stale_markup(html: str) -> str:
    """Each declared price is 15% too low."""
    return DECLARED.sub(lambda found: f"{found[1]}{Decimal(found[2]) * Decimal('0.85'):.2f}", html)


def with_hidden_notice(html: str) -> str:
    """As where every product's page has this notice, and a style sheet that was not saved hides it."""
    return html.replace("</h1>", '</h1><div class="n7">Out of stock</div>')


FORMS: dict[str, Callable[[str], str]] = {
    "as saved": str,
    "no structured data": without_markup,
    "nor class names": without_class_names,
    "no structured data, nor known words": without_words,
    "stale structured data": with_stale_markup,
    "a hidden sold-out notice": with_hidden_notice,
}


def shop_of(url: str) -> str:
    names = (urlsplit(url).hostname or "").split(".")[:-1]
    return next(name for name in reversed(names) if name not in ("co", "com"))


def measured(case: dict[str, Any], html: str) -> tuple[Counter[str], str]:
    offer = next(iter(read_page(html, case["url"], Market()).offers), None)
    due, price = set(map(Decimal, case["expect"]["price"])), offer and offer.price
    is_sure = offer is not None and (offer.confidence or 1) >= SURE
    tally = {
        "due": bool(due),
        "given": price is not None,
        "right": price in due,
        "doubted": price is not None and not is_sure,
        "wrong and sure": price is not None and price not in due and is_sure,
        "stock": (offer is None or offer.stock is not Stock.SOLD_OUT) == case["expect"]["in_stock"],
    }
    is_miss = not tally["stock"] or (not tally["right"] and (tally["due"] or tally["given"]))
    read = offer and f"{price} ({offer.confidence}, {offer.method}), {offer.stock}"
    return Counter(tally), f"{case['file']}: {read}, not {case['expect']}" if is_miss else ""


def main() -> None:
    parser = argparse.ArgumentParser(description="Score the page reader on labelled product pages.")
    parser.add_argument("pages", type=Path)
    parser.add_argument("--only", default="", help="only these shops")
    parser.add_argument("--without", default="", help="all but these shops")
    parser.add_argument("--misses", action="store_true")
    arguments = parser.parse_args()
    cases = [json.loads(line) for line in arguments.pages.read_text("utf-8").splitlines()]
    cases = [case for case in cases if shop_of(case["url"]) not in arguments.without.split(",")]
    cases = [
        case for case in cases if not arguments.only or shop_of(case["url"]) in arguments.only.split(",")
    ]
    if not cases:
        parser.error("no page is of those shops")
    pages = [decode_page((arguments.pages.parent / case["file"]).read_bytes()).html for case in cases]
    print(f"{len(cases)} pages of {len({shop_of(case['url']) for case in cases})} shops")
    for form, changed in FORMS.items():
        rows = [measured(case, changed(html)) for case, html in zip(cases, pages, strict=True)]
        total = sum((tally for tally, _ in rows), Counter[str]())
        print(
            f"{form}: price F1 {2 * total['right'] / max(total['given'] + total['due'], 1):.3f}, "
            f"stock {total['stock'] / len(rows):.3f}, doubted {total['doubted']}, "
            f"wrong and sure {total['wrong and sure']}"
        )
        for miss in filter(None, (miss for _, miss in rows)) if arguments.misses else ():
            print(f"  {miss}")


if __name__ == "__main__":
    main()
