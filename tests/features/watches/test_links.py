"""Which product, size and stock a watched link stands for."""

import json

import pytest

from backend.domain.address import with_schemes
from backend.runs.commands import Refused
from tests.features.watches.test_alerts import product_page
from tests.support.replies import row, shopping
from tests.support.world import PHONE


def sizes(*offers, named=False):
    """Each of `offers` is a variant's number, price and stock."""
    declared = [
        {"@type": "Offer", "url": f"/p/boot?variant={number}", "price": price, "priceCurrency": "EUR"}
        | {"availability": stock, "name": f"Size 4{number}" if named else None}
        for number, price, stock in offers
    ]
    data = json.dumps({"@type": "Product", "name": "Fell Boot", "offers": declared})
    return f'<script type="application/ld+json">{data}</script><h1>Fell Boot</h1><p>€{offers[0][1]}.00</p>'


@pytest.mark.parametrize("named", [False, True])
async def test_a_link_to_one_size_watches_that_size_alone(scene, serve, named):
    page = serve(sizes((1, 90, "InStock"), (2, 90, "OutOfStock"), named=named))
    assert (await scene.add(f"{page.url}/p/boot?utm_source=mail&variant=2")).offer is None

    heard = []
    for offers in (
        [(1, 70, "InStock"), (2, 90, "OutOfStock")],
        [(1, 60, "InStock")],
        [(1, 60, "OutOfStock"), (2, 90, "InStock")],
        [(1, 50, "InStock"), (2, 90, "InStock")],
        [(1, 50, "InStock"), (2, 80, "InStock")],
    ):
        page.answer = sizes(*offers, named=named)
        heard.append(await scene.check())

    assert heard == [[], [], ["in_stock"], [], ["new_low"]]
    assert "€80" in scene.heard[1]


async def test_a_link_to_a_size_that_the_page_does_not_have_is_refused(scene, serve):
    page = serve(sizes((1, 90, "InStock"), (2, 95, "InStock")))

    with pytest.raises(Refused, match="variant that the link names"):
        await scene.add(f"{page.url}/p/boot?variant=7")


async def test_what_can_only_be_ordered_or_fetched_is_not_back_in_stock_and_the_restock_is(scene, serve):
    page = serve(product_page(500, "OutOfStock"))
    await scene.add(f"{page.url}/p/1")

    heard = []
    for stock in ("BackOrder", "PreOrder", "InStoreOnly", "InStock", "BackOrder", "InStock"):
        page.answer = product_page(500, f"https://schema.org/{stock}")
        heard.append(await scene.check())

    assert heard == [[], [], [], ["in_stock"], [], ["in_stock"]]


async def test_a_drop_in_a_pre_orders_price_says_that_it_is_one(scene, serve):
    page = serve(product_page(500, "PreOrder"))
    assert "pre-order" in (await scene.add(f"{page.url}/p/1")).detail
    page.answer = product_page(450, "PreOrder")

    assert await scene.check() == ["new_low"]
    assert "pre-order" in scene.heard[0]


async def test_a_cheaper_back_order_does_not_hide_another_sellers_restock(scene):
    waiting = row(PHONE, "$450.00", "Elm", delivery="Backordered")
    scene.shop.answer = shopping(waiting)
    await scene.add(in_stock=True)
    scene.sell(500, waiting)

    assert (await scene.check(), await scene.check()) == (["in_stock"], [])
    assert "Back in stock: $500 from Maple Store." in scene.heard[0]


async def test_a_link_typed_without_its_scheme_is_watched_as_a_link(scene, serve):
    page = serve(product_page(500))

    watch = await scene.add(f"{page.url.removeprefix('http://')}/p/1")

    assert (watch.url, watch.query, scene.shop.calls) == (f"{page.url}/p/1", PHONE, [])


@pytest.mark.parametrize(
    ("typed", "read"),
    [
        ("shop.example/p/kettle?size=2", "https://shop.example/p/kettle?size=2"),
        ("Shop.Example/p/1", "https://Shop.Example/p/1"),
        ("www.shop.example", "https://www.shop.example"),
        ("shop.example?p=12", "https://shop.example?p=12"),
        ("bücher.example:8443/p/1", "https://bücher.example:8443/p/1"),
        ("localhost:8000/p/1", "http://localhost:8000/p/1"),
        ("steel kettle shop.example/p/1", "steel kettle https://shop.example/p/1"),
        *((same, same) for same in ("https://shop.example/a.bc/d", "Dr.Martens", "2.5/3.5 inch caddy")),
        *((same, same) for same in ("kettle from www.shop.example", "book on Node.js/Express", "f/1.8")),
    ],
)
def test_a_link_is_told_from_a_name(typed, read):
    assert with_schemes(typed) == read


def shown(*amounts, notice=""):
    return "<h1>Fell Boot</h1>" + "".join(f"<p>€{amount}.00</p>" for amount in amounts) + notice


async def test_a_price_in_doubt_is_no_new_low_and_does_not_hide_the_next_one(scene, serve):
    page = serve(shown(90))
    await scene.add(f"{page.url}/p/boot")

    heard = []
    for amounts in ((70, 60), (80,)):
        page.answer = shown(*amounts)
        heard.append(await scene.check())

    assert heard == [[], ["new_low"]]


async def test_a_price_in_doubt_is_below_a_target_only_if_both_amounts_are(scene, serve):
    page = serve(shown(90))
    await scene.add(f"{page.url}/p/boot", below="75")

    heard = []
    for amounts in ((80, 60), (70, 60)):
        page.answer = shown(*amounts)
        heard.append(await scene.check())

    assert heard == [[], ["below"]]
    assert "either may be the price" in scene.heard[0]


@pytest.mark.parametrize(("notice", "is_stated"), [("<p>Op voorraad</p>", True), ("", False)])
async def test_a_restock_says_whether_the_shop_says_so(scene, serve, notice, is_stated):
    page = serve(shown(90, notice="<p>Tijdelijk niet op voorraad</p>"))
    await scene.add(f"{page.url}/p/boot")
    page.answer = shown(90, notice=notice)

    assert await scene.check() == ["in_stock"]
    assert ("does not say that it is in stock" in scene.heard[0]) is not is_stated
