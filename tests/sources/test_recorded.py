"""Real suppliers' replies, replayed at the time when they were saved."""

import pytest

from tests.support.reference import recorded
from tests.support.replies import NOTHING, mcp_server
from tests.support.world import total


def replaying(first, **by_token):
    def answer(call):
        token = next((name for name in call.params if name.endswith("_token")), None)
        name = by_token.get(token) if token else first
        return recorded(f"serpapi/google_{name}.json") if name else NOTHING

    recorded(f"serpapi/google_{first}.json")
    return answer


@pytest.mark.parametrize(
    ("now", "query", "recording", "expected"),
    [
        ("2026-06-01", "lowest fare BOS-LAX 23 July", "flights_oneway_bos_lax", "164.00 USD"),
        (
            "2026-06-01",
            "fastest business flight JFK-DXB 23 July",
            "flights_oneway_jfk_dxb_one_unpriced",
            "7074.00 USD",
        ),
        ("2025-05-01", "cheap flights LGW-BCN 4-10 May", "flights_roundtrip_lgw_bcn_gbp", "310.94 USD"),
        ("2024-09-01", "cheapest 5 star hotel in Lucknow 25-28 Sep", "hotels_lucknow_3_nights", "194.00 USD"),
        ("2026-06-01", "MacBook Air M3", "shopping_us_macbook", "849.00 USD"),
    ],
)
async def test_serpapi(world, now, query, recording, expected):
    world.variables["VOUCH_NOW"] = f"{now}T08:00:00Z"
    world.service("serpapi", replaying(recording))

    assert total(await world.search(query)) == expected


async def test_a_round_trip_is_followed_to_its_seller(world):
    world.variables["VOUCH_NOW"] = "2025-04-08T08:00:00Z"
    trip = "flights_roundtrip_lhr_del"
    world.service(
        "serpapi",
        replaying(
            f"{trip}_1_outbound", departure_token=f"{trip}_2_return", booking_token=f"{trip}_3_booking"
        ),
    )

    result = await world.search("cheapest Air France flight LHR to DEL 8 April returning 14 April")

    assert (total(result), result.pick.seller) == ("1200.00 USD", "Air France")
    assert result.pick.title == "Air France AF 1181 + AF 226, back on Air France AF 225 + AF 1580"


async def test_a_hotels_sellers(world):
    world.variables["VOUCH_NOW"] = "2025-04-15T08:00:00Z"
    world.service(
        "serpapi", replaying("hotels_property_goa_sellers", property_token="hotels_property_goa_sellers")
    )

    result = await world.search("cheapest hotel in Goa tonight for 2")

    assert total(result) == "87.00 USD"
    assert {"Booking.com", "Priceline"} <= {
        offer.seller for offer in result.offers if offer.total == result.pick.total
    }


async def test_kiwi(world):
    world.variables["VOUCH_NOW"] = "2026-11-20T08:00:00Z"
    world.service("kiwi", mcp_server(recorded("kiwi/search_flight_lhr_lis_2adults.json")))

    result = await world.search("lowest fare LHR-LIS 10-14 December for two", currency="EUR")

    assert (total(result), result.pick.details.inbound.first.number) == ("376.00 EUR", "TP 1358")


async def test_trivago(world):
    world.variables["VOUCH_NOW"] = "2026-08-20T08:00:00Z"
    world.service(
        "trivago",
        mcp_server(
            recorded("trivago/accommodation_search_san_francisco.json")["result"]["structuredContent"]
        ),
    )

    result = await world.search("4 star hotel in San Francisco 5-9 September")

    assert (total(result), result.pick.reviews, result.pick.rating) == ("891.00 USD", 25711, 4.25)
