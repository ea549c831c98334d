"""Follow-ups and flexible dates, as they are read."""

import json
from dataclasses import replace
from datetime import date
from random import Random

import pytest

from backend.domain.changes import changes
from backend.domain.request import Buyer
from backend.language.claims import Situation
from backend.language.edits import BadEdit, with_fields
from backend.language.phrasing import sentence_for
from backend.language.reader import read
from backend.language.reader import read as read_in
from tests.language.conftest import NOW

FLIGHT = "flight from BLR to DEL on 11 July, no Delta, under $900"
RETURN = "flight from London to Paris 11-14 July for 2 adults and 1 child, after 6pm"
HOTEL = "hotel in Porto 11-14 July for 2 under $150 a night with pool"
PHONE = "iPhone 15 128GB under $800"
SHOE = "Nike Pegasus 41 men's size 10"
TV = "65 inch OLED TV"
TRAIN = "train Delhi to Agra on 11 July"
CAR = "rental car in Faro 2-9 July"
EVENT = "jazz in Amsterdam next weekend"
TABLE = "Thai restaurant in Austin tomorrow at 8pm"
EDITS = [
    (FLIGHT, "only nonstop", {"max_stops": 0}),
    (FLIGHT, "a day later", {"start_date": "2027-07-12"}),
    (HOTEL, "in HUF", {"currency": "HUF"}),
    (HOTEL, "in Czech crowns please", {"currency": "CZK"}),
    ("automatic rental car in Faro 2-9 July", "manual is fine", {"transmission": None}),
    (
        "TV at least 65 inches",
        "no bigger than 50 inches",
        {"product": "TV, at most 50 inch", "size": "at most 50 inch"},
    ),
    ("TV at least 65 inches", "the 43 inch", {"product": "TV, 43 inch", "size": "43 inch"}),
    (PHONE, "256GB or more", {"product": "iPhone 15, at least 256 GB", "size": "at least 256 GB"}),
    (FLIGHT, "my wife and our 6 year old are coming too", {"adults": 2, "children": 1, "child_ages": [6]}),
    (
        FLIGHT,
        "with kids aged 5 and 9, one checked bag",
        {"children": 2, "child_ages": [5, 9], "checked_bags": 1},
    ),
    (FLIGHT, "1 day latr", {"start_date": "2027-07-12"}),
    (FLIGHT, "what about the 9th", {"start_date": "2027-07-09"}),
    (FLIGHT, "saturday instead", {"start_date": "2027-07-10"}),
    (FLIGHT, "under 500", {"budget": "500 total"}),
    (FLIGHT, "drop the budget", {"budget": None}),
    (FLIGHT, "after 6 pm", {"departs": {"after": "18:00:00", "before": None}}),
    (FLIGHT, "make it 3 adults", {"adults": 3}),
    (FLIGHT, "add a child aged 5", {"children": 1, "child_ages": [5]}),
    (FLIGHT, "add a child aged 18 months", {"infants": 1}),
    (RETURN, "add 2 kids aged 1 and 5", {"children": 2, "child_ages": [5], "infants": 1}),
    (FLIGHT, "I'm flying from Mumbai", {"origin": "Mumbai"}),
    (FLIGHT, "from Mumbai instead", {"origin": "Mumbai"}),
    (FLIGHT, "Mumbai instead of Bangalore", {"origin": "Mumbai"}),
    (FLIGHT, "return on the 14th", {"end_date": "2027-07-14"}),
    (FLIGHT, "no IndiGo", {"avoided_carriers": ["6E", "DL"]}),
    (FLIGHT, "any airline", {"avoided_carriers": []}),
    (FLIGHT, "Delta is fine", {"avoided_carriers": []}),
    (FLIGHT, "one stop is fine", {"max_stops": 1}),
    (FLIGHT, "fastest instead", {"goal": "fastest"}),
    (FLIGHT, "business class with 2 checked bags", {"cabin": "business", "checked_bags": 2}),
    (FLIGHT, "nonstpo pls n 2 days earlier", {"max_stops": 0, "start_date": "2027-07-09"}),
    (RETURN, "a day later", {"start_date": "2027-07-12", "end_date": "2027-07-15"}),
    (RETURN, "return a day later", {"end_date": "2027-07-15"}),
    (RETURN, "a day later but keep the return", {"start_date": "2027-07-12"}),
    (FLIGHT, "why not a day later?", {"start_date": "2027-07-12"}),
    (FLIGHT, "too expensive", {"goal": "cheapest"}),
    (PHONE, "the 256", {"product": "iPhone 15 256GB", "size": "256 GB"}),
    (RETURN, "one way", {"end_date": None}),
    (RETURN, "before 10pm", {"departs": {"after": "18:00:00", "before": "22:00:00"}}),
    (RETURN, "4 people", {"adults": 3}),
    (RETURN, "just me", {"adults": 1, "children": 0}),
    (HOTEL, "one more night", {"end_date": "2027-07-15"}),
    (HOTEL, "4 stars and up", {"min_stars": 4}),
    (HOTEL, "under 120", {"budget": "120 night"}),
    (HOTEL, "no pool, with breakfast", {"amenities": ["breakfast"]}),
    (HOTEL, "near Ribeira", {"area": "Ribeira"}),
    (HOTEL, "in Lisbon instead, no hostels", {"destination": "Lisbon", "avoided_lodging": ["hostel"]}),
    (PHONE, "what about the 256GB?", {"product": "iPhone 15 256GB", "size": "256 GB"}),
    (PHONE, "iPhone 16 instead", {"product": "iPhone 16 128GB", "model": "iPhone 16"}),
    (PHONE, "the Pro", {"product": "iPhone 15 Pro 128GB", "model": "iPhone 15 Pro"}),
    (PHONE, "refurbished is fine", {"condition": "any"}),
    (SHOE, "sorry, 10.5", {"product": f"{SHOE}.5", "size": "size 10.5"}),
    (SHOE, "make that a 9", {"product": "Nike Pegasus 41 men's size 9", "size": "size 9"}),
    (SHOE, "make it 2", {"quantity": 2}),
    (TV, "maybe 55", {"product": "55 inch OLED TV", "size": "55 inch"}),
    (PHONE, "make it 700", {"budget": "700 total"}),
    ("hotel in Scottsdale 12 to 15 June", "try Tempe instead", {"destination": "Tempe"}),
    ("vacuum under $300", "anything but Dyson", {"avoided": ["Dyson"]}),
    ("Oslo to Rome on 11 June", "need a return also, 15 June", {"end_date": "2027-06-15"}),
    (PHONE, "the condition doesn't matter", {"condition": "any"}),
    (PHONE, "not from eBay", {"avoided_sellers": ["eBay"]}),
    (TRAIN, "3A, direct only", {"travel_class": "3A", "max_stops": 0}),
    (
        CAR,
        "automatic SUV, one more day",
        {"transmission": "automatic", "car_class": "suv", "end_date": "2027-07-10"},
    ),
    (EVENT, "comedy instead, 4 tickets", {"kind": "comedy", "keyword": None, "adults": 4}),
    (TABLE, "Italian at 7", {"cuisine": "italian", "at": "19:00:00"}),
]


def after(request, text):
    return read_in(text, Situation(Buyer(), NOW.date(), request))


def flat(request):
    fields = request.model_dump(mode="json", exclude={"assumptions", "travellers", "specs", "near"})
    fields |= {name: fields[name]["name"] for name in ("origin", "destination") if fields[name]}
    return fields | {"budget": request.budget and f"{request.budget.amount} {request.budget.per}"}


@pytest.mark.parametrize(("first", "text", "changed"), EDITS)
def test_an_edit_changes_what_was_said_and_nothing_else(read, first, text, changed):
    old = read(first).request
    edit = after(old, text)

    assert (flat(edit.request), edit.unread) == (flat(old) | changed, ())


@pytest.mark.parametrize("first", [FLIGHT, RETURN, HOTEL, PHONE, TRAIN, CAR, EVENT, TABLE])
def test_after_any_edits_the_sentence_reads_back_as_the_request(read, first):
    dice = Random(first)
    texts = [text for base, text, _ in EDITS if base == first]
    texts += ["give or take 2 days", "any weekend in August", "any day in September"] * (
        first in (FLIGHT, HOTEL, CAR)
    )
    for _ in range(8):
        request = read(first).request
        for text in dice.choices(texts, k=3):
            request = after(request, text).request
        again = read(sentence_for(request, "USD"))
        assert (again.question, changes(request, again.request)) == (None, ())


@pytest.mark.parametrize(
    ("first", "text", "said"),
    [
        (FLIGHT, "purple elephants dancing", "Try “only nonstop”"),
        (FLIGHT, "window seat", "could not read"),
        (PHONE, "a day later", "Try “what about the 256GB"),
        (EVENT, "asdf", "could not read"),
        (FLIGHT, "yesterday", "in the past"),
        (FLIGHT, "6 weeks earlier", "in the past"),
        (FLIGHT, "from Xyzzy", "Xyzzy"),
        (FLIGHT, "to Bangalore", "starts and ends"),
        (FLIGHT, "make it 12 adults", "1 to 9"),
        (FLIGHT, "one more night", "no last day"),
        (FLIGHT, "give or take 40 days", "up to 15"),
        (CAR, "something bigger", "Which kind of car"),
        (f"{CAR}, a van", "bigger", "No class of car is bigger"),
        (PHONE, "something bigger", "Which size"),
        (HOTEL, "too small", "How much room"),
        (FLIGHT, "a bit later", "no time to move"),
        (HOTEL, "3 fewer nights", "starts on"),
        (TV, "LG or Samsung", "Which of them?"),
        (PHONE, "white or black", "Which of them?"),
        (TV, "I have a Costco membership if that helps", "could not read"),
        (TV, "the wall is 60 inches wide", "could not read"),
        (TV, "Samsung's out, my last one died after a year", "could not read"),
        ("Hoka Clifton 9", "Brooks would do too", "could not read"),
        (TABLE, "one of us is vegan", "could not read"),
        (FLIGHT, "my sister lives in Boulder so she'll pick us up", "could not read"),
        (FLIGHT, "the 6am one is brutal", "could not read"),
        (TRAIN, "the 7am is too early", "could not read"),
        (PHONE, "256 or 512", "could not read"),
        (CAR, "the hotel is in Lagos", "could not read"),
        (CAR, "need 2 car seats", "could not read"),
        (HOTEL, "Dog's staying with my neighbour now", "could not read"),
        (HOTEL, "top floor if possible", "could not read"),
        (HOTEL, "we'll need a roll-in shower", "could not read"),
        (HOTEL, "nowhere near Ribeira", "could not read"),
    ],
)
def test_what_cannot_be_done_is_named(read, first, text, said):
    old = read(first).request
    reading = after(old, text)

    assert (said in reading.refusal, reading.request) == (True, old)


@pytest.mark.parametrize(
    ("first", "text"),
    [
        (FLIGHT, "flight from Pune to Goa on 3 July"),
        (FLIGHT, "hotel in Goa"),
        (FLIGHT, "iPhone 15 under $500"),
        (PHONE, "air fryer"),
        (PHONE, "Oslo to Rome on Friday"),
    ],
)
def test_a_whole_request_is_a_new_search(read, first, text):
    assert after(read(first).request, text) == read(text)


@pytest.mark.parametrize(
    ("text", "car_class"),
    [
        ("something bigger", "midsize"),
        ("that's too small", "midsize"),
        ("more room for luggage", "midsize"),
        ("a slightly smaller car", "economy"),
        ("bigger, like an SUV", "suv"),
    ],
)
def test_a_car_moves_one_class(read, text, car_class):
    edit = after(read(f"compact {CAR}").request, text)

    assert (edit.request.car_class, edit.unread) == (car_class, ())


def test_another_category_keeps_the_route_but_not_the_budget(read):
    request = after(read(FLIGHT).request, "what about the train?").request

    assert (request.category, request.origin.name, request.budget) == ("train", "Bengaluru", None)


def test_any_mix_of_words_is_read_or_refused(read):
    dice, said = Random(7), " ".join(text for _, text, _ in EDITS).split()
    said += [
        "999",
        "why",
        "not",
        "±",
        "any",
        "weekend",
        "May",
        "0",
        "years",
        "months",
        "instead",
        "of",
        "²",
        "\\",
    ]
    olds, outcomes = (
        [read(first).request for first in (FLIGHT, RETURN, HOTEL, PHONE, CAR, EVENT, TABLE)],
        set(),
    )
    for _ in range(200):
        reading = after(dice.choice(olds), " ".join(dice.choices(said, k=dice.randint(1, 6))))
        request = reading.request
        assert type(request).model_validate(json.loads(request.model_dump_json())) == request
        outcomes.add(reading.refusal is None)
    assert outcomes == {True, False}


@pytest.mark.parametrize(
    ("fields", "said"),
    [
        ({"adults": 0}, "1 to 9 people"),
        ({"adults": "many"}, "adults: "),
        ({"rooms": 2}, "not a field"),
        ({"origin": "Xyzzy"}, "origin: .*Xyzzy"),
        ({"origin": None}, "leaving from"),
        ({"budget": "lots"}, "budget.amount"),
        ({"budget": -5}, "above 0"),
        ({"currency": "ZZZ"}, "currency: "),
        ({"start_date": "2020-01-01"}, "in the past"),
        ({"start_date": "9999-12-31"}, "too far"),
        ({"end_date": "2027-07-01"}, "starts on"),
        ({"departs": {"soon": 1}}, "needs `after`"),
        ({"departs": {"after": "18:00+02:00"}}, "no time zone"),
        ({"carriers": ["Nonesuch"]}, "Nonesuch"),
        ({"flexible": {"give_or_take": 99}}, "0 to 15"),
        ({"flexible": {"earliest": "2027-08-09", "latest": "2027-08-01"}}, "No such day"),
    ],
)
def test_a_bad_field_is_named(read, fields, said):
    with pytest.raises(BadEdit, match=said):
        with_fields(fields, Situation(Buyer(), NOW.date(), read(FLIGHT).request))


@pytest.mark.parametrize(
    ("text", "count", "first", "last"),
    [
        ("BLR to DEL on 11 July give or take 2 days", 5, (7, 9, None), (7, 13, None)),
        ("flight BLR to DEL 11 July ±3 days", 7, (7, 8, None), (7, 14, None)),
        ("flight BLR to DEL tomorrow +/- 3 days", 5, (6, 9, None), (6, 13, None)),
        ("flight BLR to DEL 11-18 July, a day either way", 9, (7, 10, 7), (7, 12, 7)),
        ("flight BLR to DEL 11 July, my dates are flexible", 7, (7, 8, None), (7, 14, None)),
        ("flight BLR to DEL any weekend in July", 5, (7, 3, 1), (7, 31, 1)),
        ("cheapest day next week to fly BLR to DEL", 7, (6, 14, None), (6, 20, None)),
        ("cheapest flight BLR to DEL in June", 22, (6, 9, None), (6, 30, None)),
        ("flight BLR to DEL in July, any day", 31, (7, 1, None), (7, 31, None)),
        ("flight BLR to DEL any Friday in July for a week", 5, (7, 2, 7), (7, 30, 7)),
        ("hotel in Lisbon 5 nights sometime in July", 26, (7, 1, 5), (7, 26, 5)),
        ("hotel in Lisbon for 3 nights between 10 and 20 July", 8, (7, 10, 3), (7, 17, 3)),
        ("hotel in Lisbon 10-14 July plus or minus 1 day", 3, (7, 9, 4), (7, 11, 4)),
        ("hotel in Lisbon any long weekend in July", 5, (7, 2, 3), (7, 30, 3)),
        ("train Delhi to Agra any day next week", 7, (6, 14, None), (6, 20, None)),
    ],
)
def test_flexible_dates(read, text, count, first, last):
    reading = read(text)
    found = [
        (each.start_date, each.end_date and (each.end_date - each.start_date).days)
        for each in reading.request.flexible.combinations()
    ]

    assert (reading.question, len(found)) == (None, count)
    assert [found[0], found[-1]] == [(date(2027, month, day), nights) for month, day, nights in (first, last)]
    assert not any(said.startswith("not checked") for said in reading.request.assumptions)


@pytest.mark.parametrize(
    "text",
    [
        "flight BLR to DEL on 11 July, any time",
        "cheapest hotel in Lisbon 10-14 July",
        "hotel in Lisbon for a weekend",
        "jazz in Amsterdam any day next week",
    ],
)
def test_these_dates_are_not_flexible(read, text):
    assert read(text).request.flexible is None


@pytest.mark.parametrize(
    ("first", "text", "field", "value"),
    [
        ("flight from OSL to FCO on 11 July", "Company's paying, so business class is fine", "cabin", "business"),
        ("flight from OSL to FCO on 11 July", "my mother-in-law says Delta is best so only Delta", "avoided_carriers", ()),
        ("flight from OSL to FCO on 11 July", "we'll have our baby on our lap, she's 9 months", "end_date", None),
        ("hotel in Porto 11-14 July", "Put the cheapest at the top", "goal", "cheapest"),
        ("hotel in Porto 11-14 July", "need a shuttle, my flight is at 6am", "category", "hotel"),
        (FLIGHT, "I don't want a long layover, 3 hours max", "avoided_airports", ()),
        ("train Paris to Lyon on 11 July", "would flying be cheaper?", "category", "flight"),
        ("iPad Air", "do I need the pencil", "product", "iPad Air"),
        (HOTEL, "can I check in early", "area", None),
        (TABLE, "my wife wants Italian", "cuisine", "italian"),
        (TV, "65 won't fit, go 55", "product", "55 inch OLED TV"),
        (SHOE, "womens not mens", "product", "Nike Pegasus 41 womens size 10"),
        ("Nintendo Switch OLED", "I need two of them, twins", "product", "Nintendo Switch OLED"),
        ("espresso machine", "with a built in grinder", "product", "espresso machine with built in grinder"),
    ],
)  # fmt: skip
def test_only_the_wish_in_a_message_changes_the_search(first, text, field, value):
    fresh = Situation(Buyer(), date(2027, 6, 1))

    request = read(text, replace(fresh, request=read(first, fresh).request)).request

    assert getattr(request, field) == value


def test_another_airport_is_added_to_the_end_that_it_is_near():
    fresh = Situation(Buyer(), date(2027, 6, 1))
    first = read("Phoenix to Newark on 11 July", fresh).request

    request = read("JFK or LaGuardia would work too", replace(fresh, request=first)).request

    assert (request.origin, request.destination.codes) == (first.origin, ("EWR", "JFK", "LGA"))
