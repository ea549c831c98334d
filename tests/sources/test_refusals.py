"""A currency, a country, a party or a place that a source does not take."""

from decimal import Decimal

import pytest

from backend.domain import geohash
from tests.support.loopback import Reply
from tests.support.replies import fare, flights, hop, in_turn, mcp_server, tool_calls
from tests.support.world import FLIGHT, KEY, outcomes, total

CARS = {"results": [{"name": "Pardal Mini", "price": 84, "currency": "USD"}]}


async def test_a_refused_currency_is_asked_for_in_dollars_and_converted(world):
    def answer(call):
        if call.params["currency"] != "USD":
            return Reply({"error": "Unsupported `GBP` for currency."}, 400)
        return flights(fare(125, hop("FJ 1")))

    world.variables["VOUCH_PLATFORMS"] = "google_flights"
    google = world.service("serpapi", answer)

    result = await world.search(f"{FLIGHT} under £160")

    assert total(result) == "80.00 GBP" and "does not quote in GBP" in result.platforms[0].detail
    assert [call.params["max_price"] for call in google.calls] == ["160", "255"]


async def test_goods_are_not_looked_for_in_another_country(world):
    world.variables |= {"VOUCH_PLATFORMS": "google_shopping", "VOUCH_COUNTRY": "SV"}
    google = world.service("serpapi", Reply({"error": "Unsupported `sv` country - gl parameter."}, 400))

    result = await world.search("Google Pixel 8 128GB")

    assert (result.platforms[0].outcome, len(google.calls)) == ("skipped", 1)
    assert result.platforms[0].detail == "It does not serve buyers in El Salvador."


async def test_seven_guests_in_one_room_cost_no_call(world):
    world.variables["VOUCH_PLATFORMS"] = "google_hotels"
    google = world.service("serpapi", {})

    result = await world.search("hotel in Porto 11-14 June for 7 adults, 1 room")

    assert google.calls == [] and "6 guests in a room at most" in result.platforms[0].detail


async def test_a_town_with_no_cars_is_tried_as_its_airport(world):
    def answer(call):
        is_airport = call.body["params"]["arguments"]["location"] == "FAO"
        return mcp_server(CARS if is_airport else {"error": "no_results"})(call)

    world.variables["VOUCH_PLATFORMS"] = "octotrip"
    server = world.service("octotrip", answer)

    assert total(await world.search("rental car in Faro 11-14 June")) == "84.00 USD"
    assert [call["arguments"]["location"] for call in tool_calls(server)] == ["Faro, Portugal", "FAO"]


@pytest.mark.parametrize(
    ("wrapped", "outcome"),
    [('{"error": "rate_limited"}', "rate_limited"), ("Sorry, try later.", "error"), (CARS, "ok")],
)
async def test_a_wrapped_result_is_read_like_any_other(world, wrapped, outcome):
    world.variables["VOUCH_PLATFORMS"] = "octotrip"
    world.service("octotrip", mcp_server({"result": wrapped}))

    assert outcomes(await world.search("rental car in Faro 11-14 June")) == {"octotrip": outcome}


async def test_a_busy_overpass_is_asked_once_more(world):
    place = {"type": "node", "id": 1, "lat": 30.27, "lon": -97.74, "tags": {"name": "Green Ladle"}}
    world.variables["VOUCH_PLATFORMS"] = "openstreetmap"
    world.service("overpass", in_turn(Reply("", 504), {"elements": [place]}))

    assert (await world.search("restaurants in Austin")).pick.title == "Green Ladle"


async def test_a_rate_from_a_weak_currency_is_the_inverse_of_the_other_way(world):
    def rates(call):
        base, quote = call.path.split("/")[-2:]
        return {
            "date": "2027-05-31",
            "base": base,
            "quote": quote,
            "rate": 4080 if base == "USD" else 0.00025,
        }

    world.variables["VOUCH_PLATFORMS"] = "octotrip"
    world.service("frankfurter", rates)
    world.service("octotrip", mcp_server({"results": [{"name": "Wren", "price": 408000, "currency": "COP"}]}))

    assert (await world.search("rental car in Faro 11-14 June")).pick.total.amount == Decimal(100)


async def test_ticketmaster_is_given_the_place_as_a_geohash(world):
    world.variables |= {"VOUCH_PLATFORMS": "ticketmaster", "TICKETMASTER_API_KEY": KEY}
    server = world.service("ticketmaster", {"page": {"totalElements": 0}})

    await world.search("concerts in Austin on 12 June")

    assert server.calls[0].params["geoPoint"].startswith("9v6k") and "latlong" not in server.calls[0].params
    assert geohash.encode((57.64911, 10.40744)) == "u4pruydq"
    assert geohash.decode("u4pruydq") == pytest.approx((57.64911, 10.40744), abs=0.0002)
