""" "At shop.example". STOREFRONT_BASE_URL sends every named shop's calls to the test's own server."""

import gzip
import json
from datetime import UTC, datetime

import pytest

from backend.domain.request import Buyer, ProductRequest
from backend.language.reader import read_request
from backend.sources.catalogue import BUILT_IN, platforms_for, read_platforms
from backend.sources.suppliers import SUPPLIERS
from tests.support.loopback import Reply
from tests.support.replies import row, shopping
from tests.support.world import outcomes, reasons, total

KETTLE = "cheapest kettle at hearth.example"
SUGGEST, STORE_API = "/search/suggest.json", "/wp-json/wc/store/v1/products"


def shop(pages, robots="Disallow: /checkout"):
    def answer(call):
        page = {"/robots.txt": f"User-agent: *\n{robots}\n", **pages}.get(call.path, Reply("Not found", 404))
        return page(call) if callable(page) else page

    return answer


def suggestions(*products):
    rows = [
        {"title": title, "handle": title.split()[0].lower(), "price": low, "price_max": high}
        for title, low, high in products
    ]
    return {"resources": {"results": {"products": rows}}}


def woo(number, name, price, **more):
    prices = {
        "price": price,
        "currency_code": "EUR",
        "currency_minor_unit": 2,
        "price_range": more.pop("span", None),
    }
    return {
        "id": number,
        "name": name,
        "permalink": f"https://hearth.example/p/{number}",
        "prices": prices,
        **more,
    }


ONE_KETTLE = {SUGGEST: suggestions(("Copper Kettle", "48.00", "48.00")), "/cart.js": {"currency": "USD"}}


@pytest.mark.parametrize(
    ("text", "product", "sellers"),
    [
        ("wool socks at shop.example", "wool socks", ("shop.example",)),
        ("kettle on WWW.My-Shop.co.uk under £40", "kettle", ("www.my-shop.co.uk",)),
        ("Pixel 9 from amazon.com or 4barrel.coffee.", "Pixel 9", ("amazon", "4barrel.coffee")),
        ("socks, not from shop.example", "socks", ()),
    ],
)
def test_a_shop_is_read_from_its_address(text, product, sellers):
    request = read_request(text, Buyer(), datetime(2027, 6, 1, tzinfo=UTC)).request

    assert (request.product, request.sellers, request.unread) == (product, sellers, ())


@pytest.mark.parametrize(
    ("seller", "first"),
    [
        ("hearth.example", "hearth.example"),
        ("croma.com", "croma"),
        *(
            (bad, "google_shopping")
            for bad in ("Hearth", "localhost", "127.0.0.1", "a.example/x", "a.example:81", "me@a.example")
        ),
    ],
)
def test_only_a_plain_host_becomes_a_platform(seller, first):
    platforms = platforms_for(
        ProductRequest(product="kettle", sellers=(seller,)), read_platforms(BUILT_IN, SUPPLIERS)
    )

    assert platforms[0].id == first
    assert ("walmart" in {platform.id for platform in platforms}) == (first == "google_shopping")
    assert "storefront" not in {platform.id for platform in platforms}


async def test_a_shopify_shop_is_priced_by_variant_in_the_currency_of_its_pages(world):
    variants = [
        {"id": 1, "title": "1 l", "price": 3000},
        {"id": 2, "title": "2 l", "price": 4400, "available": True},
    ]
    found = suggestions(("Copper Kettle", "30.00", "44.00"), ("Toaster", "5.00", "9.00"))
    pages = {
        SUGGEST: Reply(gzip.compress(json.dumps(found).encode()), headers={"Content-Encoding": "gzip"}),
        "/products/copper": '<script>Shopify.currency = {"active":"EUR","rate":"1.0"};</script>',
        "/products/copper.js": {"variants": variants},
    }
    server = world.service("storefront", shop(pages, robots="Disallow: /cart.js"))

    result = await world.search("cheapest 2 l kettle at hearth.example")

    assert (total(result), result.pick.url) == (
        "55.00 USD",
        "https://hearth.example/products/copper?variant=2",
    )
    assert reasons(result, "title") == {"Copper Kettle - 1 l": "wrong_variant", "Toaster": "lead"}
    assert [call.path for call in server.calls] == ["/robots.txt", *pages]


async def test_a_woocommerce_shop_is_priced_by_variation(world):
    def products(call):
        if call.params.get("type") != "variation":
            span = {"min_amount": "2000", "max_amount": "3600"}
            return [
                woo(7, "Ash &amp; Ember Kettle", "2000", has_options=True, span=span),
                woo(8, "Steel Kettle", ""),
            ]
        return [
            woo(
                n,
                "Ash &amp; Ember Kettle",
                price,
                parent=int(call.params["parent"]),
                variation=colour,
                is_in_stock=n > 1,
            )
            for n, price, colour in ((1, "2000", "Colour: Red"), (2, "3600", "Colour: Blue"))
        ]

    world.service("storefront", shop({SUGGEST: "<html>Welcome</html>", STORE_API: products}))

    result = await world.search(KETTLE)

    assert (total(result), result.pick.title) == ("45.00 USD", "Ash & Ember Kettle - Colour: Blue")
    assert sorted(reasons(result, "title").values()) == ["no_price", "sold_out"]


@pytest.mark.parametrize(
    ("answer", "outcome", "said", "paths"),
    [
        (shop(ONE_KETTLE, robots="Disallow: /"), "blocked", "robots.txt", []),
        (shop({SUGGEST: Reply("No", 403)}), "blocked", "403", [SUGGEST]),
        (shop({}), "error", "neither", [SUGGEST, STORE_API]),
        (
            shop({SUGGEST: ONE_KETTLE[SUGGEST]}),
            "error",
            "currency",
            [SUGGEST, "/cart.js", "/products/copper"],
        ),
    ],
)
async def test_a_shop_that_cannot_be_searched_is_not_one_with_nothing(world, answer, outcome, said, paths):
    server = world.service("storefront", answer)

    result = await world.search(KETTLE)

    assert (result.status, outcomes(result)) == ("failed", {"hearth.example": outcome})
    assert said in result.platforms[0].detail
    assert [call.path for call in server.calls[1:]] == paths


async def test_a_shop_cannot_send_us_to_a_private_address(world, serve):
    private = serve(ONE_KETTLE[SUGGEST])
    world.service("storefront", shop({SUGGEST: Reply("", 302, {"Location": private.url + SUGGEST})}))

    result = await world.search(KETTLE)

    assert "private address" in result.platforms[0].detail and private.calls == []


async def test_one_shops_block_does_not_rest_another(world):
    server = world.service("storefront", shop({SUGGEST: Reply("No", 403)}))
    await world.search(KETTLE)
    server.answer = shop(ONE_KETTLE)

    assert outcomes(await world.search("kettle at forge.example")) == {"forge.example": "ok"}


async def test_a_follow_up_asks_the_shop_that_it_names_and_keeps_only_its_offers(world):
    sellers = (("Hearth", "$52.00"), ("Hearth and Home", "$20.00"), ("old-hearth.example", "$21.00"))
    world.service("serpapi", shopping(*(row("Copper Kettle", price, seller) for seller, price in sellers)))
    world.service("storefront", shop(ONE_KETTLE))
    world.variables["VOUCH_PLATFORMS"] = "google_shopping,storefront"

    first = await world.search("cheapest kettle")
    result = await world.search("only at hearth.example", session_id=first.session_id)

    assert outcomes(first) == {"google_shopping": "ok"}
    assert [offer.seller for offer in result.offers] == ["hearth.example", "Hearth"]
