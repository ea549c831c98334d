"""What a product's buttons, boxes and neighbouring amounts say of its stock and its price."""

import pytest

from tests.pages.test_buying import IN_STOCK, STYLED
from tests.pages.test_context import NAME, PRICE, product, read

CART = '<form action="/cart/add">{}</form>'
EMAIL = '<form><input type="email"><button>Tuma</button></form>'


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
    ("body", "stock"),
    [
        ('<p class="stock out-of-stock"><b>The kiln is empty</b></p>', "sold_out"),
        ('<p data-stock-status="out_of_stock">Zimeisha zote</p>', "sold_out"),
        ('<img src="/badge.gif" alt="Sold out">', "sold_out"),
        ("<p>Our supplies are exhausted</p>", "sold_out"),
        ("<p>Der Vorrat ist aufgebraucht</p>", "sold_out"),
        (EMAIL, "unknown"),  # it may be for a newsletter
        ('<a class="stock-alert" href="#">Nijulishe</a>', "sold_out"),
        ("<button>Påminn mig</button>", "sold_out"),
        (CART.format("<button disabled>All gone, friends</button>"), "sold_out"),
        ('<input type="radio" checked><button disabled>Zimeisha</button>', "sold_out"),
        (f'<button class="btn--disabled">Add to cart</button>{EMAIL}', "sold_out"),
        ("<p>Back in stock in February</p><button disabled>Resting</button>", "sold_out"),
        ('<p class="stock in-stock">Zipo nne</p>', "in_stock"),
        ("<button>Hop, au panier</button>", "in_stock"),
        ('<input type="number" value="1"><button>Weka</button>', "in_stock"),
        ('<button class="disabled:opacity-50">Add to cart</button>', "in_stock"),
        (f"<button>Add to cart</button>{EMAIL}", "in_stock"),
        (f"<button>Weka</button>{EMAIL}", "unknown"),
        (f"<textarea></textarea>{EMAIL}", "unknown"),
        (f'<div class="modal">{EMAIL}</div>', "unknown"),
        (f'<input type="radio"><button disabled>Chagua saizi</button>{EMAIL}', "unknown"),
        ('<input type="number"><button disabled>Zimeisha</button><button>Ongea</button>', "unknown"),
        ('<ul><li class="out-of-stock">98</li><li>104</li></ul>', "unknown"),
        ("<p>Until supplies are exhausted</p>", "unknown"),
        ("<button>Price alert</button>", "unknown"),
    ],
)
def test_stock_in_a_shops_own_words_is_known_by_what_stands_in_the_buttons_place(body, stock):
    assert read(STYLED + product(PRICE + body)).offers[0].stock == stock


def test_declared_stock_gives_way_to_two_signs_and_not_to_one():
    bodies = (EMAIL, f'<p class="no-stock">Zimeisha</p>{EMAIL}')
    pages = (STYLED + product(PRICE + body, **IN_STOCK) for body in bodies)

    assert [read(page).offers[0].stock for page in pages] == ["in_stock", "sold_out"]


@pytest.mark.parametrize(
    "body",
    [
        "<div>$80.00</div><p>Malipo kumi ya $8.40</p><p>Wanachama hulipa $72.00</p>",
        "<p>Usafiri nchini: $9.00</p><p><b>$80.00</b></p><p>Mbili kwa $150.00</p><input name=qty>",
    ],
)
def test_amounts_with_unknown_labels_do_not_make_a_list_of_a_product(body):
    assert [(offer.title, offer.price) for offer in read(product(body)).offers] == [(NAME, 80)]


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


@pytest.mark.parametrize(
    "rows",
    [
        ("Malipo 4 ya $20.00", "Taslimu $80.00"),
        ("Unaokoa $15.00", "Sasa $80.00", "Awali $95.00"),
        ("Awali $95.00", "Sasa $80.00", "Tofauti $15.00"),
    ],
    ids=["an instalment", "a saving", "a former price"],
)
def test_sums_tell_the_price_where_no_label_is_known(rows):
    body = "".join(f"<p>{row}</p>" for row in rows)

    assert read(product(f"{body}<button>Add to cart</button>")).offers[0].price == 80


def test_cents_in_their_own_element_are_quoted_with_no_gap():
    assert read(product('<p class="price">7<span>,25€</span></p>'), "PT").offers[0].quote == "7,25€"


def test_a_short_name_in_a_lesser_heading_names_the_page():
    html = "<title>가죽 지갑 - 별가게</title><h2>남성 가죽 지갑</h2><p>25,000원</p><button>구매하기</button>"

    assert [(o.title, o.stock) for o in read(html, "KR").offers] == [("남성 가죽 지갑", "in_stock")]
