"""Amounts as Europe writes them, shorthand, and towns that are famous but small."""

from decimal import Decimal

import pytest
from babel.numbers import format_currency
from hypothesis import given, settings
from hypothesis import strategies as st

from backend.reading.follow_up.questions import read_why


@settings(max_examples=40, derandomize=True, deadline=None)
@given(st.decimals(1, 2_000_000, places=2), st.sampled_from(["de_DE", "fr_FR", "nl_NL", "en_IE"]))
def test_a_budget_is_read_as_any_country_prints_it(read, amount, locale):
    request = read(f"macbook air under {format_currency(amount, 'EUR', locale=locale)}", "DE").request

    assert (request.product, request.budget.amount, request.budget.currency) == ("macbook air", amount, "EUR")


@pytest.mark.parametrize(
    ("text", "budget"),
    [
        ("laptop under 1.299 €", "1299 EUR"),
        ("laptop under €1.200", "1200 EUR"),
        ("laptop under 1 299 €", "1299 EUR"),
        ("airpods under 199,99", "199.99 EUR"),
        ("iphone 15 600 €", "600 EUR"),
        ("laptop under 1.125 lakh", "112500 INR"),
    ],
)
def test_a_mark_in_an_amount(read, text, budget):
    found = read(text, "DE").request.budget

    assert f"{found.amount} {found.currency}" == budget


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("flight nyc to la july 3,10 people", {"start_date": "2027-07-03", "adults": 10}),
        ("hotel paris july 3 for 3 nts", {"end_date": "2027-07-06", "adults": 1}),
        ("hotel in paris july 3-5 w/o breakfast", {"amenities": []}),
        ("flight nyc to rome july 3 b4 noon", {"departs": {"after": None, "before": "12:00:00"}}),
        ("flight frm bos to den july 3 me + gf w/ 1 bag lol", {"adults": 2, "assumptions": ["one way"]}),
        ("sushi in seattle tonite for 4", {"assumptions": []}),
    ],
)
def test_shorthand(read, text, expected):
    assert read(text).request.model_dump(mode="json").items() >= expected.items()


@pytest.mark.parametrize(
    ("town", "country"),
    [
        ("Bruges", "BE"),
        ("hallstatt", "AT"),
        ("Kotor", "ME"),
        ("Delphi", "GR"),
        ("Interlaken", "CH"),
        ("Petra", "JO"),
    ],
)
def test_a_famous_small_town_is_not_taken_for_a_larger_one(read, town, country):
    reading = read(f"hotel in {town} 3-5 July")

    assert (reading.request.destination.country, reading.question) == (country, None)


def test_a_name_that_is_also_a_town_stays_a_name(read):
    assert read("Petra dining chair").request.category == "product"


@pytest.mark.parametrize(
    "text",
    [
        "hotel in rome weekend in august",
        "weekend hotel in rome in august",
        "hotel in rome in august for the weekend",
        "flight london to rome for the wknd in august",
        "concerts in rome weekend sometime in august",
        "trip to rome for the weekend in august",
    ],
)
def test_a_weekend_in_a_month_is_not_the_coming_one(read, text):
    reading = read(text)

    assert (reading.request.start_date.month, reading.question) == (8, None)


def test_a_month_that_disagrees_with_the_day_is_not_dropped_in_silence(read):
    assert "not checked: august" in read("hotel in rome tomorrow in august").request.assumptions


def test_an_offer_is_pointed_at_as_the_page_showed_it():
    assert read_why("why not the 5:10\N{NO-BREAK SPACE}pm one?").names == ("17", "10")
    assert read_why("why not the 12:05am").names == ("00", "05")
    assert read_why("why not the 1.299,50\N{NO-BREAK SPACE}€ one").amount == Decimal("1299.50")
