"""A model's claim stands only if the page bears it out."""

import pytest

from backend.pages.claims import confirm
from backend.pages.prices import Market
from backend.pages.reader import read_page

PROSE = """<p>Our Oak Stool now costs $45.00, and the Pine Shelf costs $120. You pay $300 for the Ash Desk.</p>
<div>The Elm Bench: <s>$90</s> $70, save $20, or 4 payments of $17.50, plus $6.99 delivery.</div>
<p>The Lamp is model 250.</p><p hidden>Rug $9</p><p>The Sofa is $30/month.</p>"""


@pytest.fixture(scope="module")
def page():
    return read_page(PROSE, "https://shop.example/", Market(country="CA"))


@pytest.mark.parametrize(
    ("title", "price", "amount"),
    [
        ("Oak Stool", "$45", 45),
        ("pine shelf", "120.00", 120),
        ("Ash Desk", "CAD 300", 300),
        ("Elm Bench", "$70", 70),
    ],
)
def test_a_true_claim_is_accepted_in_the_pages_own_terms(page, title, price, amount):
    offer = confirm(page, title, price)
    assert (offer.title, offer.price, offer.currency, offer.method) == (title, amount, "CAD", "model")
    assert offer.quote in page.text


@pytest.mark.parametrize(
    ("title", "price"),
    [
        ("Oak Stool", "$44"),
        ("Oak Stool", "€45"),
        ("Oak Stool", "$120"),
        ("Pine Shelf", "$45"),
        ("Ash Desk", "$120"),
        ("Oak Stool Deluxe", "$45"),
        ("Elm Bench", "$90"),
        ("Elm Bench", "$20"),
        ("Elm Bench", "$17.50"),
        ("Elm Bench", "$6.99"),
        ("Lamp", "$250"),
        ("Rug", "$9"),
        ("", "$45"),
        ("Oak Stool", "cheap"),
    ],
)
def test_a_false_claim_is_refused(page, title, price):
    assert confirm(page, title, price) is None


def test_a_monthly_price_is_never_confirmed_as_the_whole(page):
    assert confirm(page, "Sofa", "$30") is None
