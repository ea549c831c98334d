"""What a product's buttons, boxes and neighbouring amounts say of its stock and its price."""

import pytest

from tests.pages.test_buying import STYLED
from tests.pages.test_context import PRICE, product, read

CART = '<form action="/cart/add">{}</form>'


@pytest.mark.parametrize(
    ("head", "body", "stock"),
    [
        ("", "<p>Out of stock, ships in 2-3 weeks</p><button>Add to cart</button>", "back_order"),
        ("", "<p>Out of stock, ships in 2-3 weeks</p><button disabled>Add to cart</button>", "sold_out"),
        ("", "<p>Out of stock</p><button>Add to cart</button>", "sold_out"),
        ("", '<span class="display-none">Sold out</span><button>Add to cart</button>', "in_stock"),
        (STYLED, "<span>Sold out</span>" + CART.format("<button>Add to cart</button>"), "in_stock"),
        (STYLED, "<span>Sold out</span>" + CART.format("<button disabled>Add to cart</button>"), "sold_out"),
        ("", CART.format("<button>Weka kikapuni</button>"), "in_stock"),
        (
            "",
            '<form><input name="qty"><button type="button">+</button><button>Weka</button></form>',
            "in_stock",
        ),
        ("", CART.format('<input type="email"><button>Nijulishe</button>'), "unknown"),
        ("", '<form action="/search"><button>Tafuta</button></form>', "unknown"),
        ("", "<button>Add to your basket</button>", "in_stock"),
        ("", "<button>Añadir</button>", "in_stock"),
        ("", "<button>Add to wishlist</button>", "unknown"),
    ],
)
def test_stock_follows_the_button(head, body, stock):
    assert read(head + product(PRICE + body)).offers[0].stock == stock


@pytest.mark.parametrize(
    ("html", "country", "price"),
    [
        (
            '<h1>Cat Litter</h1><label><input type="radio"><span>$18.00</span><span>Subscription</span>'
            '<small>Save 10% on each box</small></label><label><input type="radio" checked><span>$20.00</span>'
            "<span>Just this box</span></label><button>Add to cart</button>",
            "US",
            "20.00 USD",
        ),
        ("<h1>اتو بخار آریا</h1><p>۲,۴۰۰,۰۰۰ ریال</p>", "IR", "2400000 IRR"),
        (
            "<h1>Honey Jar 250 g</h1><p>18,00 € kwa kilo moja</p><p>4,50 € kwa chupa</p><button>Buy now</button>",
            "DE",
            "4.50 EUR",
        ),
        (
            "<h1>Green Tea Tin</h1><p>9,90 €</p><button>Add to cart</button><h2>Tazama pia</h2>"
            '<div><a href="/black">Black Tea Tin</a> 6,50 €</div>',
            "DE",
            "9.90 EUR",
        ),
    ],
)
def test_the_price_is_told_from_its_neighbours(html, country, price):
    offer = read(html, country).offers[0]

    assert f"{offer.price} {offer.currency}" == price
    assert offer.rival is None


def test_cents_in_their_own_element_are_quoted_with_no_gap():
    assert read(product('<p class="price">7<span>,25€</span></p>'), "PT").offers[0].quote == "7,25€"


def test_a_short_name_in_a_lesser_heading_names_the_page():
    html = "<title>가죽 지갑 - 별가게</title><h2>남성 가죽 지갑</h2><p>25,000원</p><button>구매하기</button>"

    assert [(o.title, o.stock) for o in read(html, "KR").offers] == [("남성 가죽 지갑", "in_stock")]
