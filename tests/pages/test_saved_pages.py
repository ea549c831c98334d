"""Real pages of results, each held against a reading of it by that shop's own markup."""

import re
from decimal import Decimal

import pytest
from selectolax.lexbor import LexborHTMLParser

from backend.pages.decoding import decode_page
from backend.pages.prices import Market
from backend.pages.reader import read_page
from tests.support.reference import reference_file


def saved(name):
    return decode_page(reference_file(f"corpora/listings/{name}.html.gz").read_bytes()).html


def squeezed(text):
    """The start of a title, since a shop may cut it short."""
    return "".join(text.split())[:60]


@pytest.mark.parametrize(
    ("name", "card", "title", "price"),
    [
        ("amazon-search", '[data-component-type="s-search-result"]', "a h2", ".a-price .a-offscreen"),
        ("bestbuy-search", ".product-list-item", "h3", '[data-testid="price-block-customer-price"]'),
        ("flipkart-search", "[data-id]", ".KzDlHZ", ".Nx9bqj"),
        ("microcenter-search", "li.product_wrapper", ".h2 a", "[itemprop=price]"),
    ],
)
def test_every_result_has_its_title_and_price(name, card, title, price):
    html = saved(name)
    parts = ((node.css_first(title), node.css_first(price)) for node in LexborHTMLParser(html).css(card))
    shown = {
        (
            squeezed(heading.text()),
            Decimal(re.search(r"\d[\d,]*(\.\d\d)?", amount.text())[0].replace(",", "")),
        )
        for heading, amount in parts
        if heading and amount
    }
    read = {(squeezed(offer.title), offer.price) for offer in read_page(html, None, Market()).offers}

    assert len(shown) >= 4
    assert shown <= read


@pytest.mark.parametrize("name", ["songkick-artist", "songkick-event"])
def test_concerts_have_a_time_and_a_place(name):
    offers = read_page(saved(name), None, Market()).offers
    assert offers
    assert all(offer.kind == "event" and offer.starts and offer.venue and offer.city for offer in offers)
