"""trivago, against replies invented in the shape that its clients read."""

import pytest

from tests.support.loopback import Reply
from tests.support.replies import mcp_server, tool_arguments, tool_calls
from tests.support.world import HOTEL, outcomes, reasons, total


@pytest.fixture(autouse=True)
def only_trivago(world):
    world.variables["VOUCH_PLATFORMS"] = "trivago"


def deal(advertiser, price, *terms):
    return {
        "advertiser": advertiser,
        "price_per_stay": price,
        "deal_url": f"https://trivago.example/{advertiser}",
        "price_attributes": [{"id": term, "name": term} for term in terms],
    }


def stays(*deals):
    return {"accommodations": [{"accommodation_name": "Casa do Sino", "deals": deals}]}


DEALS = stays(
    deal("Bare", "$200", "nonRefundable", "roomOnly"),
    deal("Silent", "$210"),
    deal("Kind", "$240", "freeCancellation", "halfBoard"),
)


async def test_each_deal_is_an_offer_with_its_own_link_and_terms(world):
    world.service("trivago", mcp_server(DEALS))

    result = await world.search(HOTEL)

    assert [
        (o.seller, o.url.rpartition("/")[2], o.details.refundable, o.details.breakfast) for o in result.offers
    ] == [
        ("Bare", "Bare", False, False),
        ("Silent", "Silent", None, None),
        ("Kind", "Kind", True, True),
    ]
    assert len(result.groups) == 1


@pytest.mark.parametrize("wish", ["with breakfast", "with free cancellation"])
async def test_a_deal_is_held_to_its_own_terms(world, wish):
    world.service("trivago", mcp_server(DEALS))

    result = await world.search(f"{HOTEL} {wish}")

    assert reasons(result) == {"Bare": "constraint"}
    assert {offer.seller: bool(offer.catches) for offer in result.offers} == {"Silent": True, "Kind": False}


async def test_the_older_flat_shape_is_still_read(world):
    flat = {"accommodation_name": "Alba", "price_per_stay": "1.040€", "currency": "EUR", "advertisers": "Inn"}
    world.service("trivago", mcp_server({"accommodations": [flat]}))

    result = await world.search(HOTEL)

    assert (total(result), result.pick.seller) == ("1300.00 USD", "Inn")


async def test_a_town_whose_hotels_have_no_deals_is_empty(world):
    world.service("trivago", mcp_server(stays()))

    result = await world.search(HOTEL)

    assert (result.status, list(reasons(result).values())) == ("empty", ["no_price"])


async def test_a_town_is_asked_for_by_position_with_every_limit(world):
    server = world.service("trivago", mcp_server(DEALS))

    await world.search(
        f"{HOTEL} under $100 a night, 4 stars, rated 8 or more, with a pool and free cancellation"
    )

    first = tool_calls(server)[0]
    assert first["name"] == "trivago-accommodation-radius-search"
    assert round(first["arguments"]["latitude"]) == 41 and "query" not in first["arguments"]
    limits = {
        "price_range": {"maxPrice": 300, "budgetType": "PRICE_PER_STAY"},
        "hotel_rating": {"4star": True, "5star": True},
        "review_rating": {"rating80": True},
        "filters": {"pool": True, "freeCancellation": True},
    }
    assert first["arguments"].items() >= limits.items()


@pytest.mark.parametrize("where", ["Hilton in Porto", "hotel in the Algarve"])
async def test_one_hotel_or_a_region_is_asked_for_by_name(world, where):
    server = world.service("trivago", mcp_server(DEALS))

    await world.search(f"{where} 11-14 June")

    assert tool_calls(server)[0]["name"] == "trivago-accommodation-search"


async def test_a_server_without_the_search_by_position_is_asked_by_name(world):
    def answer(call):
        if "radius" in call.body.get("params", {}).get("name", ""):
            return Reply({"id": call.body["id"], "error": {"code": -32602, "message": "tool not found"}})
        return mcp_server(DEALS)(call)

    world.service("trivago", answer)

    assert total(await world.search(HOTEL)) == "200.00 USD"


@pytest.mark.parametrize(
    "problem",
    [{"error": "Upstream is down"}, {"validation_errors": [{"argument": "arrival", "message": "is down"}]}],
)
async def test_an_error_beside_an_empty_list_is_a_failure(world, problem):
    world.service("trivago", mcp_server({"accommodations": []} | problem))

    result = await world.search(HOTEL)

    assert outcomes(result) == {"trivago": "error"} and "is down" in result.platforms[0].detail


async def test_a_currency_outside_its_list_is_converted_both_ways(world):
    def rates(call):
        base, quote = call.path.split("/")[-2:]
        return {"date": "2027-05-31", "base": base, "quote": quote, "rate": 125 if base == "USD" else 0.008}

    world.service("frankfurter", rates)
    server = world.service("trivago", mcp_server(DEALS))

    result = await world.search(f"{HOTEL} under 50000 ISK")

    sent = tool_arguments(server)
    assert (sent["currency"], sent["price_range"]["maxPrice"], total(result)) == ("USD", 408, "25000 ISK")
    assert "does not quote in ISK" in result.platforms[0].detail


async def test_a_market_that_it_refuses_gives_way_to_another_and_is_named(world):
    def answer(call):
        country = call.body.get("params", {}).get("arguments", {}).get("country")
        problem = {"accommodations": [], "validation_errors": [{"argument": "country", "message": "unknown"}]}
        return mcp_server(problem if country == "SV" else DEALS)(call)

    world.variables["VOUCH_COUNTRY"] = "SV"
    world.service("trivago", answer)

    result = await world.search(HOTEL)

    assert total(result) == "200.00 USD" and "no market in El Salvador" in result.platforms[0].detail


async def test_stays_that_all_lack_the_rating_that_was_asked_for_are_a_changed_reply(world):
    world.service("trivago", mcp_server(DEALS))

    assert "review_rating is missing" in (await world.search(f"{HOTEL} rated 8 or more")).platforms[0].detail
