"""Amounts as Europe writes them, shorthand, and towns that are famous but small."""

from decimal import Decimal

import pytest
from babel.numbers import format_currency
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.language.conftest import talk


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
    def read_why(text):
        return talk("flight Oslo to Rome 3 July", text).inquiry.pointer

    assert read_why("why not the 5:10\N{NO-BREAK SPACE}pm one?").names == ("17", "10")
    assert read_why("why not the 12:05am").names == ("00", "05")
    assert read_why("why not the 1.299,50\N{NO-BREAK SPACE}€ one").amount == Decimal("1299.50")


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("flight berlin to rome 12.07.", {"start_date": "2027-07-12", "end_date": None}),
        ("flight berlin to rome 12.07. back 19.07. 2 pers.", {"end_date": "2027-07-19", "adults": 2}),
        ("hotel wien 12.07.-15.07.", {"destination": "Vienna", "end_date": "2027-07-15"}),
        ("hotel vienna 2.7. - 5.7.", {"start_date": "2027-07-02", "end_date": "2027-07-05"}),
        ("hotel vienna 12.-15.07.2027", {"start_date": "2027-07-12", "end_date": "2027-07-15"}),
        ("train oslo to bergen 3 july departing 7.10.", {"start_date": "2027-07-03", "end_date": None}),
        ("train oslo to bergen 3 july back 10.07.", {"end_date": "2027-07-10"}),
        ("table in rome tomorrow at 8.10.", {"start_date": "2027-06-10", "at": "20:10:00"}),
        ("hotel in rome tomorrow with a rating of 4.5.", {"end_date": "2027-06-11", "min_rating": 4.5}),
        ("flight boston to denver a week tomorrow", {"start_date": "2027-06-17", "end_date": None}),
        ("hotel in rome for a week on friday", {"start_date": "2027-06-11", "end_date": "2027-06-18"}),
        ("flight oslo to paris 3 july, oops i mean 4 july", {"start_date": "2027-07-04", "end_date": None}),
        ("flight oslo to paris 3 july back 8 july, sorry 9 july", {"end_date": "2027-07-09"}),
        ("hotel in rome 3-5 july, actually 4-6 july", {"start_date": "2027-07-04", "end_date": "2027-07-06"}),
        ("hotel in berlin fri + sat night", {"start_date": "2027-06-11", "end_date": "2027-06-13"}),
        ("hotel in berlin friday and saturday nights", {"end_date": "2027-06-13"}),
        ("hotel in berlin friday, leaving saturday night", {"end_date": "2027-06-12"}),
        ("flight sfo to tokyo 3 july for 2 wks", {"end_date": "2027-07-17", "adults": 1}),
        ("flight berlin lissabon 3 july", {"origin": "Berlin", "destination": "Lisbon"}),
        ("fly me and the wife denver to vegas fri, home sunday night", {"adults": 2, "departs": None}),
        (
            "flight austin to chicago tmrw morning, nothing before 7am",
            {"departs": {"after": "07:00:00", "before": "11:59:00"}},
        ),
        ("table for 8 sat 8ish italian chicago", {"adults": 8, "at": "20:00:00"}),
        ("7 seater in orlando july 20 to 27, auto", {"car_class": "van", "transmission": "automatic"}),
        ("airpods pro 2 refurb ok", {"product": "airpods pro 2", "condition": "any"}),
        ("lego 10497 less then $90", {"product": "lego 10497"}),
    ],
)
def test_hasty_requests(read, text, expected):
    reading = read(text)
    fields = reading.request.model_dump(mode="json")
    fields |= {end: fields[end]["name"] for end in ("origin", "destination") if fields[end]}

    assert (reading.question, {name: fields[name] for name in expected}) == (None, expected)


@pytest.mark.parametrize("text", ["thailand + vietnam", "Peru / Bolivia", "Tokyo Kyoto"])
def test_places_listed_for_a_trip_are_all_stops(read, text):
    trip = read(f"plan 2 weeks in {text}").request

    assert (trip.origin, trip.destination.text, len(trip.also_visiting)) == (None, text.split()[0], 1)


@pytest.mark.parametrize(
    ("amount", "country", "budget"),
    [
        ("₹9000", "PK", "9000 INR total"),
        ("Rs 9000", "PK", "9000 PKR total"),
        ("¥900", "CN", "900 CNY total"),
        ("¥900", "US", "900 JPY total"),
        ("900 pesos", "PH", "900 PHP total"),
        ("900 kr a night", "NO", "900 NOK night"),
        ("400 zł", "GB", "400 PLN total"),
        ("$900 CAD", "AU", "900 CAD total"),
        ("150pn", "GB", "150 GBP night"),
    ],
)
def test_a_shared_sign_is_the_buyers_own_currency(fields, amount, country, budget):
    assert fields(f"hotel in Oslo 3-5 July under {amount}", country)["budget"] == budget


def test_a_guess_between_crowns_is_stated(read):
    assert "kr read as SEK" in read("kettle under 900 kr").request.assumptions


@pytest.mark.parametrize(
    ("text", "travellers", "day"),
    [
        ("flights denver to orlando family of 4 july 8-12", 4, (7, 8)),
        ("table for a group of 8 june 12 in boston", 8, (6, 12)),
        ("flight to rome from oslo as of 4 july", 1, (7, 4)),
    ],
)
def test_the_size_of_a_party_is_not_the_day_of_the_month_after_it(read, text, travellers, day):
    request = read(text).request

    assert (request.travellers, (request.start_date.month, request.start_date.day)) == (travellers, day)


@pytest.mark.parametrize(
    ("text", "category"),
    [
        ("3 days in new orleans, we love food and live music", "trip"),
        ("4 days in London, we like museums and concerts", "trip"),
        ("long weekend in Prague in October from London", "trip"),
        ("3 days in Rome, hotel near the Vatican", "hotel"),
        ("concerts this weekend in Chicago", "event"),
        ("flights for a weekend in Prague in October from London", "flight"),
    ],
)
def test_time_in_a_place_is_a_trip_unless_a_booking_is_named(read, text, category):
    assert read(text).request.category == category
