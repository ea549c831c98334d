"""A price that is shown, but not one at which a single item can be bought today."""

import json

import pytest
from typer.testing import CliRunner

from app.cli import vouch
from backend.pages.prices import Market
from backend.pages.reader import read_page
from tests.pages.test_context import NAME, PRICE, cards, product, read
from tests.support.world import total

STYLED = '<link rel="stylesheet" href="/shop.css">'
DEAD = "<button disabled>Add to cart</button>"
IN_STOCK = {"price": "80.00", "availability": "InStock"}


def own_and_card(body):
    """The same words on a product's page and on the first card of a list."""
    return read(product(PRICE + body)).offers[0], read(cards(PRICE + body, "<p>$95.00</p>")).offers[0]


@pytest.mark.parametrize(
    ("body", "supply"),
    [
        ("<p>Available on backorder</p><button>Add to cart</button>", "back_order"),
        ("<p>Backordered. We have no date yet.</p>", "back_order"),
        ("<button>Pre-order now</button>", "pre_order"),
        ("<p>Disponible en précommande</p>", "pre_order"),
        ("<p>In stock – in store only</p>", "in_store"),
        ("<p>In stock (can be backordered)</p>", None),
        ("<p>In stock</p><p>Pre-order items ship separately.</p>", None),
        ("<p>Free delivery on orders over $50</p>", None),
        ("<select><option>S</option><option>XL (pre-order)</option></select>", None),
        ("<p>Sold out</p><p>Pre-order</p>", None),
    ],
)
def test_what_can_only_be_ordered_or_fetched_is_not_read_as_in_stock(body, supply):
    for offer in own_and_card(body):
        assert offer.stock.supply == supply
        assert not (supply and offer.stock.available)


@pytest.mark.parametrize("notice", ["Pre-order", "In store only"])
def test_a_notice_that_a_style_sheet_may_hide_gives_way_to_a_working_button(notice):
    page = STYLED + product(f"{PRICE}<p>{notice}</p><button>Add to cart</button>")

    assert read(page).offers[0].stock.supply is None


@pytest.mark.parametrize(
    ("link", "price"),
    [
        ("/boot", 80),
        ("/boot?variant=2&utm_source=mail", 90),
        ("/boot-wide", 95),
        ("/boot?size=XL", 99),
        ("/boot?sku=B-2", 90),
        ("/boot#reviews", 80),
    ],
)
def test_the_variant_that_the_address_names_comes_first(link, price):
    offers = [
        {"price": "80.00", "url": "/boot?variant=1"},
        {"price": "90.00", "url": "/boot?variant=2", "sku": "B-2"},
        {"price": "95.00", "url": "/boot-wide"},
        {"price": "99.00", "url": "/boot?variant=4", "name": "XL"},
    ]
    data = json.dumps({"@type": "Product", "name": NAME, "offers": offers})
    html = f'<script type="application/ld+json">{data}</script>{product(PRICE)}'

    assert read_page(html, f"https://shop.example{link}", Market(country="US")).offers[0].price == price


@pytest.mark.parametrize(
    ("body", "in_stock"),
    [
        (DEAD, False),
        ('<button class="add-to-cart" disabled><svg></svg></button>', False),
        ('<input type="submit" value="In den Warenkorb" disabled>', False),
        ('<a aria-disabled="true">Buy now</a>', False),
        (f'<select name="qty"><option>1</option></select>{DEAD}', False),
        (f"<select><option selected>Choose a size</option><option>S</option></select>{DEAD}", None),
        (f"<p>In stock</p>{DEAD}", True),
        (f"{DEAD}<button>Buy now</button>", True),
        ("<button disabled>Compare</button>", None),
        ("<span>Sold  May 12, 2027</span>", False),
        ("<span>Sold on 3rd May</span>", False),
        ("<span>Sold 12/05/2027</span>", False),
        ("<span>Sold 2 days ago</span>", False),
        ("<span>Verkauft am 12.05.2027</span>", False),
        ("<span>Vendu le 3 mai 2027</span>", False),
        ("<span>Sold 120</span>", None),
        ("<span>Sold 12/50</span>", None),
        ("<span>Sold 14 in May</span>", None),
        ("<span>Sold by May Stores</span>", None),
    ],
)
def test_a_dead_button_or_a_dated_sale_means_sold_out(body, in_stock):
    assert [offer.stock.available for offer in own_and_card(body)] == [in_stock] * 2


def test_a_button_that_scripts_may_enable_does_not_overrule_declared_stock():
    assert read(product(PRICE + DEAD, **IN_STOCK)).offers[0].stock.available is False
    assert read(STYLED + product(PRICE + DEAD, **IN_STOCK)).offers[0].stock.available is True
    assert read(STYLED + product(PRICE + DEAD)).offers[0].stock.available is None


@pytest.mark.parametrize(
    ("body", "least"),
    [
        ("<p>Minimum order: 50 pieces</p>", 50),
        ("<p>Min. order: <b>1,000</b> pcs</p>", 1000),
        ("<dl><dt>MOQ</dt><dd>12</dd></dl>", 12),
        ("<p>Mindestbestellmenge 6 Stück</p>", 6),
        ("<p>Sold in multiples of 4 · Free delivery</p>", 4),
        ('<input name="quantity" type="number" min="10">', 10),
        ('<input name="quantity" type="number" min="1">', None),
        ("<p>Minimum order: 1 piece</p>", None),
        ("<p>Minimum order $25</p>", None),
        ("<p>Free delivery with a minimum order of 3 items</p>", None),
        ("<p>No minimum order</p><p>12 reviews</p>", None),
    ],
)
def test_a_minimum_order_is_read(body, least):
    assert [(offer.price, offer.minimum_order) for offer in own_and_card(body)] == [(80, least)] * 2


def test_a_declared_price_for_many_is_not_the_price_of_one():
    bulk = {"price": "60.00", "eligibleQuantity": {"minValue": 10}}

    def first(**declared):
        offer = read(product("", **declared)).offers[0]
        return offer.price, offer.minimum_order

    assert first(**bulk) == first(priceSpecification=bulk) == (60, 10)
    assert first(priceSpecification=[bulk, {"price": "80.00"}]) == (80, None)
    assert first(price="80.00", priceSpecification=bulk) == (80, None)


@pytest.mark.parametrize(
    ("page", "wanted"),
    [
        (product("", price="80.00", priceValidUntil="2027-05-31"), "95.00 USD"),
        (product("", price="80.00", priceValidUntil="2027-06-01"), "80.00 USD"),
        (product(PRICE, price="80.00", priceValidUntil="2020-01-01"), "80.00 USD"),
        (product(f"{PRICE}<p>Minimum order: 50 pieces</p>", price="80.00"), "95.00 USD"),
    ],
    ids=["lapsed", "its last day", "still shown", "minimum order"],
)
async def test_only_a_price_for_one_today_is_picked(world, page, wanted):
    world.shop("cheap", page)
    world.shop("fair", product('<p class="price">$95.00</p>'))

    assert total(await world.search(f"buy {NAME}")) == wanted


@pytest.mark.parametrize(
    ("page", "lead"),
    [
        (product("", price="80.00", priceValidUntil="2027-05-31"), "The price lapsed after 2027-05-31."),
        (product("", price="80.00", priceValidUntil="2027-06-01"), None),
        (product(f"{PRICE}<p>Minimum order: 50 pieces</p>"), "The minimum order is 50."),
        (
            product('<p class="price">From $80.00</p>'),
            "It is a starting price or a bid, or not open to everyone.",
        ),
    ],
    ids=["lapsed", "its last day", "minimum order", "from"],
)
def test_extract_says_what_a_search_takes_only_as_a_lead(world, page, lead):
    saved = world.folder / "page.html"
    saved.write_text(page, encoding="utf-8")

    for arguments, line in (([str(saved)], ""), (["--jsonl"], json.dumps({"file": str(saved)}))):
        printed = CliRunner().invoke(vouch, ["extract", *arguments], input=line, env=world.variables)
        offer = json.loads(printed.stdout)["offers"][0]
        assert (offer["price"], offer["lead"]) == ("80.00", lead)


@pytest.mark.parametrize(("written", "price"), [("$1.2m", None), ("$3bn", None), ("$25<b>M</b>", 25)])
def test_millions_are_not_read_as_units(written, price):
    page = product(f'<p class="price">{written}</p><button>Add to cart</button>')

    assert read(page).offers[0].price == price
