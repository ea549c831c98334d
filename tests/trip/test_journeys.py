"""Which journey is taken: the hours asked for, the travellers' needs, and the hour that it had."""

import datetime as dt
from dataclasses import replace

import pytest

from backend.domain.details import Flight
from backend.domain.request import Window
from backend.trip.itinerary.assemble import assemble
from backend.trip.itinerary.outcome import way_home, way_out
from backend.trip.itinerary.route import plan_route
from backend.trip.itinerary.searches import label, rides_for
from backend.trip.itinerary.unmet import cautions
from backend.trip.itinerary.versions import AFRESH, version_of
from tests.trip.test_itinerary import NOW, leg, offer, researched

BY_SEVEN = Window(before=dt.time(19))


def flown(fares, kept=AFRESH, days=6, **asked):
    """London to Rome and back, with a price for each pair of hours. A flight lands four hours on by the clock."""
    route, wishes, findings = researched(1, days, ("Rome",), **asked)
    route = plan_route(wishes, route.places)
    start, end = wishes.span
    offers = tuple(
        offer(
            f"{out} {home}",
            price,
            Flight(outbound=leg("LHR", "FCO", start, out), inbound=leg("FCO", "LHR", end, home)),
        )
        for (out, home), price in fares.items()
    )
    found = {label(search): offers for search in rides_for(route.out, wishes)}
    findings = replace(findings, offers=findings.offers | found)
    return assemble(route, wishes, findings, NOW, kept=kept), wishes, findings


def test_the_flight_home_lands_by_the_hour_asked_for_and_not_after_midnight():
    trip, _, _ = flown({(10, 17): 100, (10, 21): 20, (10, 11): 400}, lands_home=BY_SEVEN)

    assert way_home(trip).end.hour == 15 and not trip.unmet


@pytest.mark.parametrize(
    ("asked", "said"),
    [
        ({"departs": Window(after=dt.time(18))}, "from London to Rome leaves after 18:00"),
        ({"sets_off_for": {"Rome": Window(after=dt.time(18))}}, "from London to Rome leaves after 18:00"),
        ({"arrives": Window(before=dt.time(12))}, "from London to Rome arrives before 12:00"),
        ({"returns": Window(before=dt.time(12))}, "from Rome to London leaves before 12:00"),
        ({"lands_home": BY_SEVEN}, "from Rome to London arrives before 19:00"),
    ],
)
def test_hours_that_no_offer_meets_are_said(asked, said):
    trip, _, _ = flown({(10, 17): 100}, **asked)

    assert any(said in each for each in trip.unmet)


def test_hours_for_a_journey_that_the_plan_does_not_choose_are_said_to_be_unused():
    route, wishes, findings = researched(1, has_tickets=True, lands_home=BY_SEVEN)

    said = cautions(assemble(route, wishes, findings, NOW), wishes, findings)

    assert any("does not choose your journey home" in each for each in said)


@pytest.mark.parametrize(("by_day", "hour"), [(1250, 11), (2000, 18)])
def test_a_slow_pace_pays_a_little_more_to_be_home_before_night(by_day, hour):
    fares = {(10, 18): 1000, (10, 11): by_day}

    assert way_home(flown(fares)[0]).start.hour == 18
    assert way_home(flown(fares, pace="slow")[0]).start.hour == hour


def test_a_journey_that_moves_to_another_day_keeps_about_its_hour():
    trip, wishes, _ = flown({(10, 14): 100})

    longer, _, _ = flown({(10, 17): 50, (10, 15): 200}, version_of(wishes.request, (), (), trip), days=7)

    assert (way_out(longer).start.hour, way_home(longer).start.hour) == (10, 15)


@pytest.mark.parametrize(("pace", "is_planned"), [("steady", True), ("slow", False)])
def test_a_slow_pace_has_no_late_concert_unasked(pace, is_planned):
    trip, _, _ = flown({(10, 14): 100}, pace=pace)

    assert any(item.kind == "event" for item in trip.items) == is_planned
