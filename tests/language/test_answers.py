from datetime import date

import pytest
from hypothesis import given
from hypothesis import strategies as st
from pydantic import TypeAdapter

from backend.domain.request import Request
from backend.language.vocabulary import grammar
from tests.language.conftest import flat, talk
from tests.support.examples import examples

ROUTE = "flight Porto to Berlin"


@pytest.mark.parametrize(
    ("text", "asks", "answer", "expected"),
    [
        ("flight to Oslo on 2 July", "leaving from", "from Rome", {"origin": "Rome"}),
        ("flight to Oslo on 2 July", "leaving from", "Rome", {"origin": "Rome", "destination": "Oslo"}),
        ("flight from Oslo on 2 July", "going", "rome", {"origin": "Oslo", "destination": "Rome"}),
        ("flight Oslo to OSL 2 July", "starts and ends", "Rome", {"origin": "Oslo", "destination": "Rome"}),
        ("flight Oslo to Qwxzyville 2 July", "Qwxzyville", "Rome", {"destination": "Rome"}),
        (
            "flight Denver to Springfield 2 July",
            "Which Springfield",
            "Illinois",
            {"destination": "Springfield"},
        ),
        ("flight Paris to Timbuktu 2 July", "no airport", "Bamako", {"destination": "Bamako"}),
        ("hotel in Texas on 2 July", "Which town", "Austin", {"destination": "Austin", "area": None}),
        (
            "hotel in Paris, Spain on 2 July",
            "Paris, Spain",
            "Madrid",
            {"destination": "Madrid", "area": None},
        ),
        ("flight on 2 July from Boston", "going", "New York", {"destination": "New York City"}),
        ("hotel on 2 July", "Which city", "Rome", {"destination": "Rome"}),
        (ROUTE, "What day", "2 July", {"start_date": "2027-07-02"}),
        (f"{ROUTE} after Friday", "leaves the day open", "the 14th", {"start_date": "2027-06-14"}),
        (
            "hotel in Rome in August",
            "how many nights",
            "3",
            {"start_date": "2027-08-01", "end_date": "2027-08-04"},
        ),
        (
            "hotel in Rome in August",
            "how many nights",
            "12th to 15th",
            {"start_date": "2027-08-12", "flexible": None},
        ),
        ("round trip to Oslo on 2 July back 9 July", "leaving from", "Rome", {"end_date": "2027-07-09"}),
        (f"{ROUTE} 31 June", "not in the calendar", "1 July", {"start_date": "2027-07-01", "end_date": None}),
        (f"{ROUTE} yesterday", "past", "tomorrow", {"start_date": "2027-06-10", "end_date": None}),
        (f"{ROUTE} Monday 2 July", "Fri 2 July", "5 July", {"start_date": "2027-07-05", "end_date": None}),
        (f"{ROUTE} 9 July back 2 July", "come back", "12 July", {"end_date": "2027-07-12"}),
        (f"{ROUTE} 9 July back 2 July", "come back", "leaving 1 July", {"start_date": "2027-07-01"}),
        (f"round trip {ROUTE} 2 July", "come back", "9 July", {"end_date": "2027-07-09"}),
        (f"round trip {ROUTE} 2 July", "come back", "one way", {"end_date": None}),
        (
            f"one way {ROUTE} 2 July back 9 July",
            "two dates",
            "3 July",
            {"start_date": "2027-07-03", "end_date": None},
        ),
        ("hotel in Rome 2-6 July for 2 nights", "does not fit", "4 July", {"end_date": "2027-07-04"}),
        ("hotel in Rome 2-6 July for 2 nights", "does not fit", "6 July", {"end_date": "2027-07-06"}),
        ("hotel in Rome 2 July to 2 December", "too long", "9 July", {"end_date": "2027-07-09"}),
        ("hotel in Rome 2 July, 40 rooms", "from 1 to 10", "2", {"rooms": 2}),
        ("hotel in Rome 2 July, 3 rooms for 2 adults", "needs an adult", "3", {"adults": 3, "rooms": 3}),
        (f"{ROUTE} 2 July for 50 people", "not 50", "5", {"travellers": 5}),
        (f"{ROUTE} 2 July for 0 adults", "not 0", "2 people", {"travellers": 2}),
        (f"{ROUTE} 2 July with my family", "How many", "2 adults and 1 child", {"travellers": 3}),
        ("kettle under $0", "above 0", "$30", {"product": "kettle", "budget": "30 USD total"}),
        ("Oslo 2 July", "looking for", "hotel", {"category": "hotel", "destination": "Oslo"}),
        ("hello", "looking for", "a kettle", {"product": "kettle"}),
    ],
)
def test_one_question_and_its_answer(read, text, asks, answer, expected):
    question = read(text).question
    assert asks in question
    assert question.count("?") == 1
    reading = talk(text, answer)
    assert (reading.question, reading.refusal) == (None, None)
    answered = flat(reading.request)
    assert {key: answered[key] for key in expected} == expected


def test_questions_can_be_answered_one_after_another():
    said = ["I need a flight"]
    for asks, answer in [("leaving from", "Oslo"), ("going", "Rome"), ("What day", "Friday")]:
        assert asks in talk(*said).question
        said.append(answer)
    assert [flat(talk(*said).request)[key] for key in ("origin", "destination", "start_date")] == [
        "Oslo",
        "Rome",
        "2027-06-11",
    ]


def test_an_incomplete_request_keeps_what_was_read(read):
    request = read("something on 2 July in Oslo for 3 people").request
    assert (request.category, request.destination.name, request.travellers) == (None, "Oslo", 3)
    assert request.start_date == date(2027, 7, 2)


@pytest.mark.parametrize("text", ["", "???", "12345", "tell me a joke", "cheapest", "under $50"])
def test_nothing_recognisable(read, text):
    reading = read(text)
    assert (reading.request.category, reading.is_whole) == (None, False)
    assert "looking for" in reading.question


def test_a_trip_is_asked_about_only_when_it_contradicts_itself(read):
    assert read("plan a trip to Rome").question is None
    assert "does not fit" in read("plan a 10 day trip to Rome 2-5 July").question


def test_every_pattern_is_well_formed():
    grammar().compile()


PIECES = [
    "flight", "hotel", "train", "car", "trip", "table", "tickets", "from", "to", "in", "at", "for", "on",
    "and", "or", "-", ",", ".", "/", "back", "until", "between", "of", "the", "next", "after", "before",
    "ago", "weekend", "week", "months", "years", "nights", "days", "Friday", "May", "0", "1", "2", "13", "31",
    "99", "999", "1900", "2199", "3rd", "99th", "4.22", "1.5", "0.0", "04/05", "0/0", "9999-99-99",
    "29/2/2028", "25:61", "6:30", "pm", "noon", "half", "past", "$", "k", "L", "under", "each", "adults",
    "kids", "aged", "year", "old", "rooms", "star", "rated", "Rome", "BLR", "LA", "Springfield", "Texas",
    "Qwxz", "near", "Christmas", "Easter", "last", "first", "twenty", "hundred", "thousand", "one", "way",
    "return", "called",
]  # fmt: skip


@examples(in_ci=500)
@given(st.lists(st.sampled_from(PIECES), max_size=14).map(" ".join) | st.text(max_size=60))
def test_any_text_gives_a_reading_that_survives_json(read, text):
    reading = read(
        text,
        home="Pune",
    )
    assert TypeAdapter(Request).validate_json(reading.request.model_dump_json()) == reading.request


@pytest.mark.parametrize(
    "piece", ["9", "1 ", "to Rome ", "3 May - ", "$5 to ", "kids 5, ", "\ud800", "é", ", "]
)
def test_the_longest_text_is_read(read, piece):
    assert read((piece * 4000)[:4000]).request.model_dump_json()
