from decimal import Decimal

import pytest
from babel.numbers import format_currency
from hypothesis import given
from hypothesis import strategies as st

from backend.domain.grounding import is_grounded
from backend.domain.money import Money
from backend.pages.prices import Market, find_prices, is_monthly, read_delivery, read_number, read_price


def found(text, country=None):
    return [
        f"{each.money.amount} {each.money.currency}" for each in find_prices(text, Market(country=country))
    ]


@pytest.mark.parametrize(
    ("text", "country", "amounts"),
    [
        ("Lumo 15 $629", None, ["629 USD"]),
        ("Lumo 15 € 629", None, ["629 EUR"]),
        ("19,99 € 29,99 €", None, ["19.99 EUR", "29.99 EUR"]),
        ("19,99 € 2 left", None, ["19.99 EUR"]),
        ("$10 $20", "AU", ["10 AUD", "20 AUD"]),
        ("US$10 or S$14", "CA", ["10 USD", "14 SGD"]),
        ("$10 CAD", "US", ["10 CAD"]),
        ("EUR12.50", None, ["12.50 EUR"]),
        ("Rs.1,29,900", None, ["129900 INR"]),
        ("999,- kr", "NO", ["999 NOK"]),
        ("KWD 1.250", None, ["1.250 KWD"]),
        ("29万8000円", "JP", ["298000 JPY"]),
        ("¥1.5万", "CN", ["15000 CNY"]),
        ("1千200万円", "JP", ["12000000 JPY"]),
        ("1,2 млн ₽", "RU", ["1200000 RUB"]),
        ("Rs 2 crore", "IN", ["20000000 INR"]),
        ("R 450", "ZA", ["450 ZAR"]),
        ("R 450, 12 knives, Euro 2024, CARS 3", "US", []),
    ],
)
def test_amounts_are_found_with_their_currency(text, country, amounts):
    assert found(text, country) == amounts


@given(
    st.integers(1, 99_999_999),
    st.sampled_from(
        [
            ("en_US", "USD"),
            ("en_IN", "INR"),
            ("de_DE", "EUR"),
            ("fr_FR", "EUR"),
            ("nl_NL", "EUR"),
            ("de_CH", "CHF"),
            ("sv_SE", "SEK"),
            ("pt_BR", "BRL"),
            ("pl_PL", "PLN"),
            ("fr_CA", "CAD"),
        ]
    ),
)
def test_a_price_reads_back_as_its_country_writes_it(cents, market):
    locale, currency = market
    amount = Decimal(cents).scaleb(-2)
    written = format_currency(amount, currency, locale=locale)
    assert read_price(written, Market(country=locale[3:])) == Money(amount=amount, currency=currency)


@pytest.mark.parametrize(
    ("text", "amount"),
    [
        ("1.349", "1349"),
        ("1,349.5", "1349.5"),
        ("0.125", "0.125"),
        ("1299.000", "1299"),
        ("12,5", "12.5"),
        ("1e5", None),
    ],
)
def test_three_digits_after_a_mark_are_thousands(text, amount):
    assert read_number(text) == (amount and Decimal(amount))


@given(st.integers(1, 9999), st.integers(0, 9999))
def test_yen_in_ten_thousands_read_back_and_are_grounded(myriads, rest):
    written, amount = f"{myriads:,}万{rest or ''}円", Decimal(myriads * 10_000 + rest)

    assert read_price(written, Market(country="JP")) == Money(amount=amount, currency="JPY")
    assert is_grounded(amount, written)


def test_a_number_with_no_sign_needs_a_market():
    assert read_price("45,90", Market(country="FR")) == Money(amount=Decimal("45.90"), currency="EUR")
    assert read_price("45,90", Market()) is None


def test_monthly_prices_are_known():
    assert all(map(is_monthly, ["$29/mo", "€9 pro Monat", "EMI ₹2,000", "$20 for 24 months"]))
    assert not any(map(is_monthly, ["$29", "$29 / monitor", "$5 a mosaic"]))


@pytest.mark.parametrize(
    ("line", "fee"),
    [
        ("Free delivery", "0"),
        ("+$6.99 shipping", "6.99"),
        ("Delivery 0 USD", "0"),
        ("Free delivery over $25", "0"),
        ("Free delivery over $35", None),
        ("$4 delivery, free over $35", "4"),
        ("$4 delivery, free over $25", "0"),
        ("Free delivery on orders over $35, otherwise $6.99", "6.99"),
        ("Free delivery on orders over $25, otherwise $6.99", "0"),
        ("Free shipping with $35 orders ($5 below that)", "5"),
        ("$6.99 delivery on orders under $35", "6.99"),
        ("$6.99 delivery on orders under $25", None),
        ("Ab 50 $ versandkostenfrei, darunter 4,95 $", "4.95"),
        ("Doprava zdarma nad 40 $, jinak 3 $", "3"),
        ("送料$5、$39以上で送料無料", "5"),
        ("Standard delivery $4, express $12, free over $50", "4"),
        ("Free delivery for members", None),
        ("Non-members get free delivery", "0"),
        ("$4 delivery, or free with Prime", "4"),
        ("Free delivery with Shop+", None),
        ("Free pickup", None),
        ("Not eligible for free shipping", None),
        ("$4 delivery, no free shipping", "4"),
        ("Free delivery above 499", None),
        ("$26.50 + free shipping", None),
        ("Free 30-day returns", None),
        ("Delivery from $3", None),
        ("€4 delivery", None),
        ("Delivery on Friday", None),
        ("", None),
    ],
)
def test_what_delivery_adds_to_thirty_dollars(line, fee):
    added = read_delivery(line, Money(amount=Decimal(30), currency="USD"), Market())
    assert added == (fee and Money(amount=Decimal(fee), currency="USD"))
