"""A user's home, passport, currency and usual party."""

from dataclasses import replace
from datetime import datetime

import pytest

from backend.domain.profile import Party, Profile
from backend.domain.request import Buyer
from backend.features.profile import keep_profile
from backend.features.watches import WatchCommand, Watches
from backend.language.claims import Situation
from backend.language.reader import read, read_request
from backend.runs.commands import SearchCommand, TripMessage
from tests.support.world import NOW

ANN = "ann@example.com"
HERS = Profile(home="Oslo", passport="IN", currency="EUR", party=Party(adults=2, child_ages=(7, 1)))


def said(request, phrase):
    return any(phrase in assumption for assumption in request.assumptions)


@pytest.mark.parametrize(
    ("text", "travellers", "is_usual"),
    [
        ("flight from Oslo to Rome on 11 June", 4, True),
        ("hotel in Porto 11-14 June", 4, True),
        ("5 days in Lisbon in October", 4, True),
        ("hotel in Porto 11-14 June for 3", 3, False),
        ("flight from Oslo to Rome on 11 June for 1 adult", 1, False),
        ("flight from Oslo to Rome on 11 June, just me", 1, False),
        ("solo trip to Lisbon for 5 days in October", 1, False),
        ("train from Berlin to Hamburg on 11 June with my wife", 2, False),
        ("Google Pixel 8 128GB", 1, False),
    ],
)
def test_the_usual_party_stands_in_only_where_none_is_named(text, travellers, is_usual):
    request = read_request(text, Buyer(profile=HERS), datetime.fromisoformat(NOW)).request

    assert (request.travellers, said(request, "your usual party")) == (travellers, is_usual)


async def test_it_is_assumed_through_a_conversation_for_its_owner_alone(world):
    engine = await world.engine()
    await keep_profile(engine, ANN, HERS)

    async def ask(query, owner=ANN, **options):
        return await (await engine.handle(SearchCommand(query=query, demo=True, **options), owner)).finished()

    asked = await ask("flight to Rome")
    found = await ask("11 June", session_id=asked.session_id)
    alone = await ask("for 1 adult", session_id=asked.session_id)
    others = await ask("flight to Rome on 11 June", "bob@example.com")
    watch = await Watches(engine, ANN).add(WatchCommand(query="flight to Rome on 11 June", demo=True))

    request = found.request
    assert (request.origin.name, request.adults, request.child_ages, request.infants) == ("Oslo", 2, (7,), 1)
    assert found.pick.total.currency == "EUR"
    assert all(said(request, f"your {what}") for what in ("home", "usual party", "currency"))
    assert (alone.request.travellers, said(alone.request, "usual party")) == (1, False)
    assert (others.status, others.request.travellers, others.request.currency) == ("needs_input", 1, "USD")
    assert (watch.request.travellers, watch.request.currency) == (4, "EUR")


@pytest.mark.parametrize("first", ["best way to Paris on 5 July", "flight and hotel in Paris 5-8 July"])
def test_just_me_replaces_the_usual_party_in_a_search_of_several(first):
    situation = Situation.at(Buyer(profile=HERS), datetime.fromisoformat(NOW))
    request = read(first, situation).request

    alone = read("just me", replace(situation, request=request)).request

    assert (request.travellers, alone.travellers) == (4, 1)


async def test_a_trip_uses_all_of_it_and_says_so(world):
    engine = await world.engine()
    await keep_profile(engine, ANN, HERS)

    plan = await (
        await engine.handle(TripMessage(message="3 days in Lisbon in October", demo=True), ANN)
    ).finished()

    assert (plan.request.origin.name, plan.request.travellers, plan.trip.budget.currency) == (
        "Oslo",
        4,
        "EUR",
    )
    assert "on a passport from India" in plan.response
    assert all(f"your {what}" in plan.response for what in ("home", "usual party", "passport", "currency"))


async def test_the_route_keeps_it_through_a_restart_and_refuses_what_cannot_be_used(world):
    bad = (
        {"home": "Xqzzyv"},
        {"currency": "money"},
        {"party": {"adults": 8, "child_ages": [1, 2]}},
        {"hoem": "Oslo"},
    )
    async with await world.http() as http:
        await http.put("/api/profile", json={"home": " Oslo ", "currency": "nok"})
        assert {(await http.put("/api/profile", json=body)).status_code for body in bad} == {422}
    await world.restart()

    async with await world.http() as http:
        kept = (await http.get("/api/profile")).json()

    assert kept == {"home": "Oslo", "passport": None, "currency": "NOK", "party": None}
