"""Requests of several parts, and what follows them."""

from datetime import date

import pytest

from backend.domain.categories import understood
from backend.domain.request import Buyer
from backend.domain.several.journey import modes_for
from backend.language.claims import Situation
from backend.language.phrasing import sentence_for
from backend.language.reader import read

BUYER, TODAY = Buyer(country="GB", currency="GBP"), date(2027, 3, 1)


def talk(*messages):
    situation = Situation(BUYER, TODAY)
    for message in messages:
        reading = read(message, situation)
        assert reading.refusal is None
        situation = Situation(BUYER, TODAY, reading.request, reading.dialogue)
    return reading


@pytest.mark.parametrize(
    ("messages", "said"),
    [
        (["a PS5, a second controller and FC 26"], "PS5 + PS5 controller + FC 26 PS5"),
        (["a PS5, a second controller and FC 26", "drop the game"], "· PS5 + PS5 controller ·"),
        (["a PS5, a second controller and FC 26", "no controller", "undo"], "PS5 + PS5 controller + FC 26 PS5"),
        (["Pixel 9 or iPhone 16?", "what about the Galaxy S24?"], "Pixel 9 or iPhone 16 or Galaxy S24"),
        (["Lisbon or Porto 7-9 May?", "Leeds", "just Porto"], "LBA → OPO, economy + Porto, 2 nights"),
        (["hotel in Lisbon or Porto 7-9 May", "4 stars"], "Lisbon or Porto · Fri 7 May – Sun 9 May"),
        (["flight and hotel in Rome, 3–6 May, under €700", "from Leeds", "a day later"], "Fri 7 May · 1 adult · up to €700"),
        (["into Tokyo on 5 April, home from Osaka", "London", "19 April"], "Osaka to London on Mon 19 Apr"),
        (["London to Tokyo on 5 April, then Osaka to London on 19 April", "a day later"], "Osaka to London on Tue 20 Apr"),
        (["best way from London to Paris on 5 April", "no buses or ferries"], "no bus · no ferry"),
        (["train or flight from London to Paris on 5 April"], "flight or train"),
        (["somewhere warm in April from Leeds", "Lisbon then"], "Flight · LBA → LIS"),
    ],
)  # fmt: skip
def test_what_is_understood_and_that_its_sentence_asks_the_same(messages, said):
    reading = talk(*messages)

    assert reading.question is None and said in understood(reading.request)
    assert understood(talk(sentence_for(reading.request, "GBP")).request) == understood(reading.request)


@pytest.mark.parametrize(
    ("text", "category"),
    [
        ("flights and a hotel in Rome from Leeds 3-6 May", "basket"),
        ("hotel in Rome 3-6 May plus flights from Leeds", "basket"),
        ("a holiday in Rome from Leeds 3-6 May, with flights and hotel", "trip"),
        ("flight from Leeds to Rome 3-6 May, and the hotel is already booked", "flight"),
    ],
)
def test_a_flight_with_a_stay_is_not_a_whole_trip(text, category):
    assert talk(text).request.category == category


@pytest.mark.parametrize(
    ("route", "modes"),
    [
        ("London to Paris", "flight train bus"),
        ("Athens to Santorini", "flight ferry"),
        ("London to New York", "flight"),
        ("Amsterdam to Rotterdam", "train bus"),
        ("Dover to Calais", "train bus ferry"),
    ],
)
def test_only_modes_that_make_sense_are_asked_about(route, modes):
    reasons = modes_for(talk(f"best way from {route} on 5 April").request)

    assert " ".join(mode for mode, obstacle in reasons.items() if not obstacle) == modes
