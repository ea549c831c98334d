"""Each page of shapes.txt gives exactly the offers written under it."""

import re
import shlex
from decimal import Decimal
from pathlib import Path

import pytest

from backend.domain.grounding import is_grounded
from backend.pages.prices import Market
from backend.pages.reader import read_page


def shapes():
    text = Path(__file__).with_name("shapes.txt").read_text(encoding="utf-8")
    for case in text.split("\n== ")[1:]:
        header, html, *wanted = case.strip().split("\n")
        name, country = re.fullmatch(r"(.*?)(?: \[(\w\w)\])?", header).groups()
        yield pytest.param(html, country or "US", [line[3:].split(" | ") for line in wanted], id=name)


@pytest.mark.parametrize(("html", "country", "wanted"), list(shapes()))
def test_a_page_gives_its_offers(html, country, wanted):
    page = read_page(html, "https://shop.example/search", Market(country=country))

    assert [(offer.title, offer.price, offer.currency) for offer in page.offers] == [
        (title, None, None) if price == "-" else (title, Decimal(price[:-4]), price[-3:])
        for title, price, *_ in wanted
    ]
    for offer, (_, _, *facts) in zip(page.offers, wanted, strict=True):
        stated = dict(fact.split("=", 1) for fact in shlex.split("".join(facts)))
        assert {name: str(getattr(offer, name)) for name in stated} == stated
        assert offer.price is None or is_grounded(offer.price, offer.quote)
    assert page.wall is None
    assert not page.says_empty
