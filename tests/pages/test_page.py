"""What a page says of itself, and that no text can break the reader."""

import json
from decimal import Decimal
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from backend.domain.grounding import is_grounded
from backend.pages.prices import Market
from backend.pages.reader import read_page
from backend.pages.values import Page
from tests.support.examples import examples

US = Market(country="US")
PRODUCT = "<h1>Oak Stool</h1><p>$45</p>"
NEWSLETTER = (
    '<form><input type="email"><div class="g-recaptcha"></div><p>Solve the CAPTCHA to join.</p></form>'
)


@pytest.mark.parametrize(
    ("html", "wall"),
    [
        ("<title>Just a moment...</title><p>Enable JavaScript to continue</p>", "captcha"),
        ('<form><div class="h-captcha"></div></form>', "captcha"),
        ("<p>Bitte bestätigen Sie, dass Sie kein Roboter sind.</p>", "captcha"),
        ("<h1>Sorry, you have been blocked</h1>", "blocked"),
        ("<h1>Forbidden</h1>", "blocked"),
        ("<h1>Slow down</h1><p>Too many requests from your network.</p>", "rate_limited"),
        (f"<h1>Welcome</h1>{NEWSLETTER}", None),
        (PRODUCT + NEWSLETTER, None),
        ("<h1>Access Denied: A Thriller</h1><p>$12</p>", None),
        ("<h1>Help</h1><p>If you see Access Denied, write to us.</p>" + "<p>More advice.</p>" * 200, None),
    ],
)
def test_walls_are_told_apart(html, wall):
    assert read_page(html, None, US).wall == wall


@pytest.mark.parametrize(
    ("html", "is_empty"),
    [
        ("<p>Your search did not match any products.</p>", True),
        ("<h1>0 results for stool</h1>", True),
        ("<p>Leider keine Treffer.</p>", True),
        ("<h1>10 results for stool</h1>", False),
        ("<p hidden>No results</p>", False),
        (PRODUCT + "<p>No results in the questions.</p>", False),
        ("<div id=app></div>", False),
    ],
)
def test_nothing_found_is_only_what_the_page_says(html, is_empty):
    assert read_page(html, None, US).says_empty is is_empty


def test_prices_in_prose_are_left_to_a_model():
    page = read_page("<p>This week the stool costs $45 and the shelf costs $120.</p>", None, US)
    assert (page.offers, page.unsure) == ((), True)
    assert not read_page(PRODUCT, None, US).unsure
    assert not read_page("<p>Free delivery over $50</p>", None, US).unsure


def test_the_text_for_a_model_is_cut_around_the_prices():
    filler = "<p>About our workshop and its history.</p>" * 1000
    page = read_page(f"{filler}<p>The stool costs $45.</p><p hidden>secret</p>{filler}", None, US)
    assert "The stool costs $45." in page.text
    assert "secret" not in page.text
    assert len(page.text) <= 6000


@pytest.mark.parametrize(
    ("head", "url", "given_market", "currency"),
    [
        ("", "https://shop.example.ca/p", Market(), "CAD"),
        ('<html lang="en-AU">', "https://shop.example/p", Market(), "AUD"),
        ('<html lang="en-US">', "https://shop.example.co.nz/p", Market(), "NZD"),
        ('<script>shop = {"currencyCode": "SGD"}</script>', None, Market(), "SGD"),
        ('<html lang="en-US">', None, Market(country="CA"), "CAD"),
        ("", "https://shop.example.co/p", Market(), "USD"),
    ],
)
def test_a_bare_dollar_is_the_shops_own(head, url, given_market, currency):
    assert read_page(head + PRODUCT, url, given_market).offers[0].currency == currency


@pytest.mark.parametrize(
    "head",
    [
        '<link rel="canonical" href="https://shop.example/s">',
        '<meta property="og:url" content="https://shop.example/s">',
        "<!-- saved from url=(0022)https://shop.example/s -->",
    ],
)
def test_a_saved_page_says_where_it_is_from(head):
    page = read_page(
        f'{head}<meta property="og:site_name" content="Corner"><li><a href="p/1">Stool</a> $45', None, US
    )
    assert (page.url, page.site_name) == ("https://shop.example/s", "Corner")
    assert page.offers[0].url == "https://shop.example/p/1"


@pytest.mark.parametrize(
    "clutter",
    [
        "<div>" * 3000,
        "<b>" * 3000,
        "<span>" * 900 + "</x>" * 900,
        "<p " + " ".join(f"a{n}=1" for n in range(2000)) + ">",
    ],
    ids=["blocks", "formatting", "stray end tags", "attributes"],
)
def test_a_product_is_read_under_any_depth(clutter):
    assert [offer.price for offer in read_page(clutter + PRODUCT, None, US).offers] == [45]


def test_every_card_of_a_long_list_is_read():
    html = "".join(f'<li><a href="/{n}">Stool {n}</a> <b>${n}.50</b></li>' for n in range(1, 1001))
    offers = read_page(html, None, US).offers
    assert [(offer.title, offer.price) for offer in offers] == [
        (f"Stool {n}", n + Decimal("0.5")) for n in range(1, 1001)
    ]


@pytest.mark.parametrize(
    ("page", "count"),
    [
        ('<li><a href="/{n}">Stool {n}</a>{long}<b>$45</b></li>', 3),
        ("<div><h2>Stool {n}</h2><b>$45</b>{long}</div>", 3),
        ("<div><h2>Stool {n}</h2><b>$45</b>{long}</div>", 1),
        ("<h1>Stool {n}</h1>{long}<p>$45</p>", 1),
    ],
)
def test_an_item_is_read_however_much_is_said_of_it(page, count):
    html = "".join(page.format(n=n, long=f"<p>{'It is made of oak. ' * 400}</p>") for n in range(count))

    assert [(offer.title, offer.price) for offer in read_page(html, None, US).offers] == [
        (f"Stool {n}", 45) for n in range(count)
    ]


def assert_sound(page):
    assert Page.model_validate_json(page.model_dump_json()) == page
    for offer in page.offers:
        assert offer.title
        assert offer.price is None or (offer.price > 0 and is_grounded(offer.price, offer.quote))
        assert offer.url is None or offer.url.startswith(("http://", "https://"))
        assert offer.rating is None or 0 <= offer.rating <= 5


SHAPES = Path(__file__).with_name("shapes.txt").read_text(encoding="utf-8").split("\n")
PIECES = sorted({f"<{piece}" for line in SHAPES if line.startswith("<") for piece in line.split("<")})
KEYS = st.sampled_from(
    ["@type", "@id", "@graph", "name", "offers", "price", "lowPrice", "priceCurrency", "hasVariant", "url", "variants",
     "aggregateRating", "ratingValue", "location", "startDate", "itemOffered", "priceSpecification", "availability"]
)  # fmt: skip
LEAVES = st.sampled_from(
    [
        "Product",
        "Offer",
        "Event",
        "Stool",
        "1e999",
        "-4",
        "9" * 40,
        "http://[",
        "\ud800",
        "²",
        45.5,
        0,
        None,
        True,
    ]
)
JSON = st.recursive(
    LEAVES, lambda inner: st.lists(inner, max_size=3) | st.dictionaries(KEYS, inner, max_size=6)
)


@examples(in_ci=300)
@given(
    st.lists(st.sampled_from(PIECES) | st.text(max_size=6), max_size=30),
    st.none() | st.just("https://shop.example/"),
)
def test_any_jumble_of_markup_is_read_soundly(pieces, url):
    assert_sound(read_page("".join(pieces), url, Market()))


@examples(in_ci=200)
@given(st.dictionaries(KEYS, JSON), st.sampled_from(["application/ld+json", "application/json"]))
def test_any_structured_data_is_read_soundly(fields, kind):
    data = json.dumps({"@type": "Product", "name": "Stool", "price": 5} | fields)
    assert_sound(read_page(f'<script type="{kind}">{data}</script>', "https://shop.example/", US))
