"""Figures that are not the price, wordings of stock, and notices in place of the shop."""

import json

import pytest

from backend.pages.prices import Market
from backend.pages.reader import read_page
from backend.pages.snippets import says_sold_out, terms_of
from backend.pages.values import SURE

NAME = "Alder Desk Lamp"
PRICE = '<p class="price">$80.00</p>'
SIGN_IN = '<form><input name="user"><input type="password"></form>'


def read(html, country="US"):
    return read_page(html, "https://shop.example/find", Market(country=country))


def product(body, **declared):
    data = json.dumps({"@type": "Product", "name": NAME, "offers": declared})
    script = f'<script type="application/ld+json">{data}</script>' if declared else ""
    return f"{script}<div><h1>{NAME}</h1>{body}</div>"


def cards(*bodies, name=NAME):
    return "".join(
        f'<div class="card"><a href="/{at}">{name}</a>{body}</div>' for at, body in enumerate(bodies)
    )


def quotes(html, country="US"):
    """The prices that a search could pick."""
    return [
        f"{offer.price} {offer.currency}" + " before tax" * offer.before_tax
        for offer in read(html, country).offers
        if offer.price and not offer.is_from and offer.per != "month" and offer.stock.available is not False
    ]


@pytest.mark.parametrize(
    "text",
    [
        "Highest bid: $31.00",
        "$31.00 <span>(4 bids)</span>",
        "$31.00 (4 bids)",
        "Reserve for $31.00",
        "$31.00 up front",
        "$31.00 today, then $9.00 a month",
        "$31.00 with a new line",
        "$31.00 each when you buy 6",
        "Sold for $31.00",
        "Between $31 and $80",
        "$31-80",
        "31 - 80 $",
        "$31+",
    ],
)
def test_a_part_of_the_price_or_a_start_is_no_quote(text):
    assert quotes(product(f'<p class="price">{text}</p>')) == []


@pytest.mark.parametrize(
    "html",
    [
        cards("<b>$31.00</b><p>5h left · 4 bids</p>", PRICE),
        cards("<p>0 bids</p><b>$31.00</b>", PRICE),
        cards("<p>2 bids</p>", PRICE, PRICE),
        cards("<b>$31.00</b><p>Members only</p>", PRICE),
        cards(f"<p>Student price: $61.00</p>{PRICE}", PRICE),
        cards(PRICE, PRICE, name="Die 10 Gebote"),
        product(f'<p class="price">$31.00</p><p>4 bids</p>{PRICE}<p>Buy it now</p>'),
        product(f"{PRICE}<p>With trade-in</p><p>$31.00</p>"),
        product(f"{PRICE}<button>With trade-in</button>"),
        product(f"{PRICE}<a href=/swap>With trade-in</a>"),
        product(f"{PRICE}<p>Coming soon. A new colour.</p><button>Add to cart</button>"),
        product("<p>Call for price on bulk orders</p><p>Yours for $80.00</p>"),
        product("<h2>Reviews call it bright</h2><p>Yours for $80.00</p>"),
        product("<p>I paid $150.00 for it, selling for $80.00</p>"),
        product('<p class="price">€72.00 / $80.00</p>'),
        product(f'<span class="price" style="position:absolute;left:-9999px">$31.00</span>{PRICE}'),
        product("<select><option>Red - $61.00 (sold out)</option><option>Blue - $80.00</option></select>"),
    ],
)
def test_only_the_full_price_is_quoted(html):
    assert set(quotes(html)) == {"80.00 USD"}


@pytest.mark.parametrize(
    "html",
    [
        product("<p>Mine cost me $31.00.</p>"),
        product("<p>Ich habe 31,00 € bezahlt.</p>"),
        product('<div class="comments"><p>A steal at $31.00</p></div>'),
        product("<h2>Customer reviews</h2><p>A steal at $31.00</p>"),
        product("<p>Call for price</p><p>RRP $95.00</p>"),
        product("<p>Preis auf Anfrage</p>", price="31.00", priceCurrency="USD"),
        product("<p>Member price: $31.00</p>", price="31.00", priceCurrency="USD"),
        product("<p>Current bid: $31.00</p>", price="31.00", priceCurrency="USD"),
    ],
)
def test_a_page_that_asks_no_price_gives_no_quote(html):
    assert quotes(html) == []


@pytest.mark.parametrize(
    ("html", "wanted"),
    [
        (product("<p>£50.00 plus VAT</p>"), "50.00 GBP before tax"),
        (product("<p>50,00 € zzgl. 19% MwSt.</p>"), "50.00 EUR before tax"),
        (product("<p>£50.00</p><p>ex. VAT</p>"), "50.00 GBP before tax"),
        (product("<p>£50.00</p>") + "<footer>All prices exclude VAT</footer>", "50.00 GBP before tax"),
        (product("<p>£50.00 ex VAT</p>", price="50.00", priceCurrency="GBP"), "50.00 GBP before tax"),
        (
            product("", priceSpecification={"price": "50.00", "valueAddedTaxIncluded": False}),
            "50.00 GBP before tax",
        ),
        (product("<p>£50.00 ex VAT</p><p>£60.00 inc VAT</p>", price="50.00"), "60.00 GBP"),
        (product("<p>£50.00</p><p>ex VAT</p><p>£60.00</p><p>inc VAT</p>"), "60.00 GBP"),
        (product("<p>£60.00</p><p>ex VAT</p><p>£50.00</p>"), "60.00 GBP"),
        (product("<p>£60.00 inc VAT</p><p>Trade prices exclude VAT</p>"), "60.00 GBP"),
        (product("<p>£60.00</p>", price="60.00", priceCurrency="USD"), "60.00 GBP"),
        (product("<p>60 € 90</p>"), "60.90 EUR"),
    ],
)
def test_tax_and_currency_are_as_the_page_shows_them(html, wanted):
    assert quotes(html, "GB") == [wanted]


@pytest.mark.parametrize(
    ("words", "in_stock"),
    [
        ("0 in stock", False),
        ("10 in stock", True),
        ("Join the waitlist", False),
        ("Notify me</p><p>Add to cart", True),
        ("Notify me of price drops", None),
        ("Sorry, this item is sold out. Leave your address and we will write when more have come in.", False),
        ("Non più disponibile", False),
        ("Sold out twice this year", None),
        ("Chat is unavailable. Please write.", None),
    ],
)
def test_wordings_of_stock(words, in_stock):
    assert read(product(f"{PRICE}<p>{words}</p>")).offers[0].stock.available is in_stock


@pytest.mark.parametrize(
    ("html", "notice"),
    [
        ("<h1>Sorry</h1><p>The shop is down for maintenance.</p>", "maintenance"),
        ("<h1>Wartungsarbeiten</h1>", "maintenance"),
        ("<p>Sito in manutenzione</p>", "maintenance"),
        ("<h1>502 Bad Gateway</h1>", "server_error"),
        ("<nav><a href=/>Home</a></nav><h2>Oups</h2><p>Une erreur est survenue.</p>", "server_error"),
        ("<h1>Thanks for waiting</h1><p>Your place in the queue: 412</p>", "queue"),
        ("<h1>Sala de espera</h1>", "queue"),
        (f"<h1>Anmelden</h1>{SIGN_IN}", "sign_in"),
        ("<p>You must be logged in to see this page.</p>", "sign_in"),
        ("<div id=app></div><noscript>Something went wrong</noscript>", None),
        (f"<header><h2>Sign in</h2>{SIGN_IN}</header><div id=app>Loading</div>", None),
        ("<a href=/login>Sign in to continue</a><div id=app></div>", None),
        (f"<p>Our forum is down for maintenance</p>{product('')}", None),
        (product("<p>The shop will be down for maintenance on Sunday.</p>"), None),
        (product("<p>Log in to see prices</p>"), None),
        (product(f"{PRICE}<p>Something went wrong</p>"), None),
        ("<h1>Maintenance</h1><a href=/a>Chain oil</a><a href=/b>Brushes</a><a href=/c>Rags</a>", None),
        (f"<h1>No results</h1><p>Sign in to continue</p>{SIGN_IN}", None),
    ],
)
def test_a_notice_is_a_wall_only_when_it_is_the_page(html, notice):
    page = read(html)

    assert (page.notice, page.wall is None) == (notice, notice is None)


@pytest.mark.parametrize(
    ("text", "is_full"),
    [
        ("$80.00", True),
        ("$80.00 now", True),
        ("$80.00 + tax", True),
        ("$80.00 used", True),
        ("$80.00 + $5.00 shipping", True),
        ("<b>80", True),
        ("", True),
        ("$31.00 deposit", False),
        ("$31.00 with trade-in", False),
        ("ab 31,00 €", False),
        ("$31.00 - $80.00", False),
    ],
)
def test_a_suppliers_price_text(text, is_full):
    assert terms_of(text, Market(country="US")).is_full is is_full


def test_a_suppliers_delivery_line():
    lines = ("Sold out online", "Ausverkauft", "Free delivery", "Pickup unavailable", "")

    assert [says_sold_out(line) for line in lines] == [True, True, False, False, False]


@pytest.mark.parametrize(
    "body",
    [
        '<p><span class="price">$80.00</span> ships in 2 days</p>',
        '<p><span class="price">$80.00</span> <span>Save 10%</span></p>',
        '<p>Includes 2 year warranty <span class="price">$80.00</span></p>',
        '<p>Price after discount: <span class="price">$80.00</span></p>',
        f"{PRICE}<p>Financing</p>",
        f"{PRICE}<p>ou 3x sans frais</p>",
        f'<p>New (4) from <span class="price">$61.00</span></p>{PRICE}',
        "<p>De: $95.00</p><p>Por: $80.00</p>",
    ],
)
def test_a_known_word_near_the_price_does_not_unseat_it(body):
    offer = read(product(body)).offers[0]

    assert (offer.price, offer.is_from, offer.confidence >= SURE) == (80, False, True)


def test_a_members_price_alone_is_a_lead():
    offer = read(product('<p>Member price <span class="price">$61.00</span></p>')).offers[0]

    assert (offer.price, offer.is_from) == (61, True)
