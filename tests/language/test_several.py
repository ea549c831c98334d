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
        (["fly Leeds to Rome 4 April and back from Naples 12 April", "come home two days later"], "Leeds on Wed 14 Apr"),
        (["out to Lisbon on 8 June, returning from Porto on 15 June, from Bristol"], "Porto to Bristol on Tue 15 Jun"),
        (["Glasgow - Dublin - Paris - Glasgow, starting 5 May, 3 nights in each"], "Paris to Glasgow on Tue 11 May"),
        (["London to Boston 2 May, Boston to Miami 6 May, Miami to London 9 May", "skip Miami"], "2 May – Sun 9 May"),
        (["3 x Logitech MX Master 3S and 2 x Keychron K2"], "3 × Logitech MX Master 3S + 2 × Keychron K2"),
        (["a Nintendo Switch and a carry case", "all from one shop"], "Nintendo Switch carry case · new · from one shop"),
        (["somewhere warm in April from Leeds", "direct flights only", "not Spain"], "anywhere · warm · not Spain"),
        (["I want some sun in April, flying from Leeds"], "LBA → anywhere · warm"),
        (["laptop no bigger than 14 inches", "15 inch is ok too"], "at most 15 inch"),
        (["hotel by Gatwick airport on 20 April", "Stansted instead"], "Stansted, London"),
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


@pytest.mark.parametrize(
    ("first", "then", "why"),
    [
        ("3 Logitech MX Master 3S and 2 Keychron K2", "only one keyboard", "cannot tell which"),
        ("TV between 50 and 55 inches", "up to 65", "a price or a size"),
    ],
)
def test_a_change_that_could_be_to_two_things_changes_nothing(first, then, why):
    request = talk(first).request

    reading = read(then, Situation(BUYER, TODAY, request))

    assert reading.request == request and why in reading.refusal


def test_a_price_that_was_seen_keeps_its_basis():
    seen = talk(
        "been quoted £140 a night for a hotel in York 6-8 April, am I being ripped off?"
    ).request.seen_price

    assert (seen.amount, seen.per) == (140, "night")
    assert talk("I've seen a Dyson V15 for £429, is that a decent deal?").request.product == "Dyson V15"
