"""A model may read what the rules cannot, as far as the user's words bear it out."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from backend.domain.fields import declared_fields
from backend.domain.request import SHAPES
from backend.language.model.prompt import ModelClaim, ModelProposal
from backend.language.values import DERIVED
from tests.language.conftest import flat, talk

FLIGHT = "flight from Oslo to Rome on Friday under $300, I loathe transferring"
AGREED = [
    ("from Oslo", "origin", "Oslo"),
    ("to Rome", "destination", "Rome"),
    ("on Friday", "dates", "Friday"),
    ("under $300", "budget", "300 USD"),
]


def said(category, *claims, act="request", **fields):
    names = ("quote", "field", "value", "op", "part")
    stated = [ModelClaim(**dict(zip(names, claim, strict=False))) for claim in claims]
    return ModelProposal(act=act, category=category, claims=stated, **fields)


def test_a_model_reads_the_words_that_the_rules_left():
    assert talk(FLIGHT).unread == ("loathe transferring",)

    reading = talk(FLIGHT, model=said("flight", *AGREED, ("loathe transferring", "max_stops", "0")))

    assert (reading.request.max_stops, reading.unread) == (0, ())
    assert "“loathe transferring” read as stops: 0" in reading.request.assumptions


def test_what_the_model_passes_over_is_kept():
    request = talk(FLIGHT, model=said("flight", ("loathe transferring", "max_stops", "0"))).request

    assert (request.max_stops, flat(request)["budget"]) == (0, "300 USD total")


@pytest.mark.parametrize(
    "lie",
    [
        said("flight", ("in business class", "cabin", "business")),
        said("flight", *AGREED[:2], ("on Friday", "dates", "Saturday"), AGREED[3]),
        said("flight", *AGREED[:3], ("under $300", "budget", "3000 USD")),
        said("flight", AGREED[0], ("to Rome", "destination", "Paris"), *AGREED[2:]),
        said("flight", ("from Oslo", "destination", "Oslo"), ("to Rome", "origin", "Rome"), *AGREED[2:]),
        said("flight", *AGREED, ("loathe transferring", "budget", "50 USD")),
        said("flight", *AGREED, ("loathe transferring", "filler", "")),
        said("flight", *AGREED, ("loathe transferring", "min_stars", "5")),
        said("product", (FLIGHT, "product", FLIGHT)),
        said("hotel", ("to Rome", "destination", "Rome")),
        said(None),
    ],
)
def test_a_lie_leaves_the_reading_as_it_was(lie):
    assert talk(FLIGHT, model=lie).request == talk(FLIGHT).request


def test_a_request_that_is_wholly_read_is_not_open_to_a_model():
    plain = "flight from Oslo to Rome on Friday"

    assert talk(plain).is_whole
    assert talk(plain, model=said("flight", ("on Friday", "max_stops", "0"))) == talk(plain)


@pytest.mark.parametrize(
    ("text", "language", "proposal", "expected"),
    [
        (
            "Zug von München nach Wien am 3. Juli nach 18 Uhr, zwei Personen",
            "de",
            [
                ("Zug", "filler", ""),
                ("von München", "origin", "Munich"),
                ("nach Wien", "destination", "Vienna"),
                ("am 3. Juli", "dates", "3 July"),
                ("nach 18 Uhr", "departs", "after 6 pm"),
                ("zwei Personen", "travellers", "2"),
            ],
            {"origin": "Munich", "start_date": "2027-07-03", "adults": 2, "unread": []},
        ),
        (
            "明日東京から大阪まで電車で3万円以下、窓側",
            "ja",
            [
                ("明日", "dates", "tomorrow"),
                ("東京から", "origin", "Tokyo"),
                ("大阪まで", "destination", "Osaka"),
                ("電車で", "filler", ""),
                ("3万円以下", "budget", "30000 JPY"),
            ],
            {"destination": "Osaka", "budget": "30000 JPY total", "unread": ["窓側"]},
        ),
    ],
)
def test_another_language_needs_a_model(text, language, proposal, expected):
    alone = talk(text)
    assert (alone.request.category, alone.request.language) == (None, language)
    assert "A free key" in alone.question

    reading = talk(text, model=said("train", *proposal, language=language))

    assert (reading.question, reading.request.language) == (None, language)
    assert {name: flat(reading.request)[name] for name in expected} == expected


@pytest.mark.parametrize(
    ("text", "language"),
    [
        ("Jakie koncerty są w Krakowie 13 marca?", "pl"),
        ("Gibt es noch Karten für Rammstein?", "de"),
        ("tweedehands bakfiets", "nl"),
        ("Chanel Bleu de Chanel eau de toilette", "en"),
        ("dog bed large washable grey", "en"),
    ],
)
def test_the_language_is_told_with_no_model(text, language):
    request = talk(text).request

    assert (request.language, request.category) == (language, "product" if language == "en" else None)


def test_a_figure_that_is_not_the_users_is_left_out_in_any_language():
    claims = [
        ("en Sevilla", "destination", "Seville"),
        ("mañana", "dates", "tomorrow"),
        ("para dos", "travellers", "2"),
        ("con piscina", "amenities", "pool"),
        ("menos de 90 euros", "budget", "190 EUR"),
    ]

    text = "busco hotel en Sevilla mañana para dos con piscina por menos de 90 euros"
    request = talk(text, model=said("hotel", *claims, language="es")).request

    assert (request.amenities, request.budget) == (("pool",), None)
    assert "90 euros" in " ".join(request.unread)


def test_a_model_may_tell_a_question_from_a_change():
    proposal = said("flight", act="question", topic="bags")

    reading = talk("flight Oslo to Rome 3 July", "wondering about my skis", model=proposal)

    assert (reading.act, reading.inquiry.topic) == ("question", "bags")


FIELDS = sorted({*DERIVED, *(name for shape in SHAPES.values() for name in declared_fields(shape))})
WORDS = FLIGHT.split()
QUOTES = st.tuples(st.integers(0, len(WORDS)), st.integers(0, 4)).map(
    lambda q: " ".join(WORDS[q[0] :][: q[1]])
)
VALUES = st.sampled_from(
    ["", "0", "2", "99", "yes", "Friday", "Rome", "morning", "2 nights in Rome", "1 each", "first"]
)
OPS = st.sampled_from(["set", "add", "avoid", "allow", "drop", "more", "less"])
CLAIMS = st.tuples(QUOTES, st.sampled_from(FIELDS), VALUES | QUOTES, OPS, st.integers(-1, 3))


@given(
    st.sampled_from([*SHAPES]),
    st.lists(CLAIMS, max_size=4),
    st.sampled_from([None, "compare", "basket"]),
    st.sampled_from(
        [(FLIGHT,), ("hotel in Porto 2-5 July", FLIGHT[28:]), ("vol de Oslo pour Rome " + FLIGHT,)]
    ),
    st.sampled_from(["request", "change"]),
)
def test_whatever_a_model_says_there_is_a_reading(category, claims, several, messages, act):
    request = talk(*messages, model=said(category, *claims, several=several, act=act)).request

    assert type(request).model_validate_json(request.model_dump_json()) == request
    if messages == (FLIGHT,):
        assert (request.category, request.origin.name, request.destination.name) == ("flight", "Oslo", "Rome")
