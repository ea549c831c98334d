"""OctoTrip's flights and lastminute.com."""

from datetime import UTC, datetime, timedelta
from zoneinfo import ZoneInfo

import pytest
from hypothesis import given
from hypothesis import strategies as st

from backend.places import airport
from backend.sources.suppliers.lastminute import Fare, _leg
from tests.support.replies import (
    itinerary,
    kiwi,
    lastminute,
    mcp_server,
    octotrip_fare,
    octotrip_way,
    summary_fare,
    tool_arguments,
    tool_calls,
)
from tests.support.world import FLIGHT, catches, only, outcomes, reasons, total

OUT, BACK = octotrip_way("FJ12"), octotrip_way("FJ13", "FCO-OSL", "2027-06-14 15:00", "2027-06-14 18:00")
RETURN = f"{FLIGHT} back 14 June"


def octotrip(*fares, **more):
    return mcp_server({"results": fares, **more})


async def test_octotrips_price_is_for_the_party_both_ways(world):
    fare = octotrip_fare(612.5, OUT, baggage="No checked bag, Cabin bag: 1 piece(s)") | {"return": BACK}
    server = only(world, "octotrip_flights", octotrip(fare, query={"adults": 2, "children": 1}))

    result = await world.search(f"{RETURN} in business for 2 adults and a child aged 6 with 1 checked bag")

    sent = tool_arguments(server)
    assert [sent[name] for name in ("adults", "children", "trip_class", "return_date")] == [
        2,
        1,
        "C",
        "2027-06-14",
    ]
    assert (total(result), result.pick.seller) == ("612.50 USD", "Farefox")
    assert result.pick.title == "Fjord Air FJ 12, back on Fjord Air FJ 13"
    assert "Your checked bags are not included" in catches(result.pick)


async def test_a_return_whose_way_back_is_not_listed_is_no_single(world):
    only(world, "octotrip_flights", octotrip(octotrip_fare(200, OUT, flight_numbers=["FJ12", "FJ13"])))

    assert reasons(await world.search(FLIGHT)) == {"Farefox": "wrong_route"}


@pytest.mark.parametrize("wish", ["in premium economy", "in first class"])
async def test_octotrip_is_not_asked_what_it_cannot_price(world, wish):
    server = world.service("octotrip_flights", octotrip())
    world.service("kiwi", kiwi())

    result = await world.search(f"{FLIGHT} {wish}")

    assert (server.calls, outcomes(result)) == ([], {"kiwi": "empty"})


@pytest.mark.parametrize(
    ("code", "outcome"),
    [
        ("no_results", "empty"),
        ("airport_not_found", "empty"),
        ("ua_blocked", "blocked"),
        ("rate_limited", "rate_limited"),
        ("invalid_date", "error"),
    ],
)
async def test_octotrips_ways_of_saying_no(world, code, outcome):
    only(world, "octotrip_flights", mcp_server({"error": code}))

    assert outcomes(await world.search(FLIGHT)) == {"octotrip_flights": outcome}


async def test_octotrips_fares_are_served_again_only_while_its_links_last(world):
    only(world, "octotrip_flights", octotrip(octotrip_fare(140, OUT)))
    clock, cached = (await world.engine()).clock, []

    for minutes in (0, 14, 2):
        clock.advance(timedelta(minutes=minutes))
        cached.append((await world.search(FLIGHT)).pick.cached)

    assert cached == [False, True, False]


async def test_flexible_dates_stay_within_a_rate_limit(world):
    server = only(world, "octotrip_flights", octotrip())

    result = await world.search("cheapest flight from OSL to FCO in July")

    assert (len(tool_calls(server)), result.status) == (5, "empty")


async def test_lastminutes_return_is_read_from_its_summary(world):
    ways = {
        "outbound": "STN 21:30 → BGY 00:25",
        "return": "BGY 06:00 → STN 11:00",
        "stops": "Out: 0 | Ret: 1",
    }
    fare = summary_fare(9900, "", "", duration_out="1 hour and 55 min", duration_ret="6 hours", **ways)
    server = only(world, "lastminute", lastminute(fare))

    result = await world.search("flight from London to Milan on 11 June back 14 June, at most 1 stop")

    sent, (out, back) = tool_arguments(server), result.pick.details.legs
    assert (sent["departure"], sent["arrival"], sent["max_stops"]) == ("LON", "MIL", "1")
    assert (total(result), out.last.arrives, out.stops) == ("99.00 USD", datetime(2027, 6, 12, 0, 25), 0)
    assert (back.first.departs, back.minutes, back.stops) == (datetime(2027, 6, 14, 6), 360, 1)


async def test_lastminutes_price_is_in_the_currency_that_it_shows(world):
    only(world, "lastminute", lastminute(summary_fare(8000, price="80.00 €"), currency="USD"))

    assert total(await world.search(FLIGHT)) == "100.00 USD"


async def test_a_price_that_may_be_for_one_does_not_beat_one_for_the_party(world):
    server = world.service(
        "lastminute", lastminute(summary_fare(15000), summary_fare(9000, price_format="each"))
    )
    world.service("kiwi", kiwi(itinerary(210, "FJ12")))

    result = await world.search(f"{FLIGHT} for 1 adult, a child aged 5 and a baby")

    assert (tool_arguments(server)["children_ages"], tool_arguments(server)["infants_ages"]) == ("5", "0")
    assert (total(result), reasons(result)) == ("210.00 USD", {"lastminute.com": "lead"})
    assert "that this price is for all 3 of you" in catches(result.offers[1])


async def test_lastminute_is_asked_only_about_europe_and_its_failure_is_not_an_empty_sky(world):
    server = world.service("lastminute", mcp_server({"success": False, "flights": [], "currency": "GBP"}))

    assert outcomes(await world.search("flight from BOS to MIA on 11 June")) == {} and server.calls == []
    assert outcomes(await world.search(FLIGHT)) == {"lastminute": "error"}


@given(
    st.permutations(["LHR", "LAX", "SYD", "DEL", "HEL"]),
    st.datetimes(datetime(2027, 6, 1), datetime(2027, 8, 1)),
    st.integers(30, 45 * 60),
)
def test_the_day_of_landing_follows_from_the_clocks_and_the_duration(codes, leaves, minutes):
    start, end = (ZoneInfo(airport(code).timezone) for code in codes[:2])
    leaves = leaves.replace(second=0, microsecond=0, tzinfo=start)
    lands = (leaves.astimezone(UTC) + timedelta(minutes=minutes)).astimezone(end)
    summary = f"{codes[0]} {leaves:%H:%M} → {codes[1]} {lands:%H:%M}"

    leg = _leg(
        Fare(stops="1 stop"), summary, leaves.date(), "{} hours and {} min".format(*divmod(minutes, 60)), 1
    )

    assert (leg.last.arrives, leg.minutes) == (lands.replace(tzinfo=None), minutes)
