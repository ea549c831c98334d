"""Suppliers' limits, cut-off lists and ways of saying no."""

import pytest

from backend.core.failure import refusal
from backend.domain import address
from backend.domain.request import HotelRequest
from backend.pages.site import absolute
from backend.sources.suppliers.guests import ages_of_children
from backend.trip.itinerary import markup
from tests.agents.test_events import event
from tests.support.loopback import Reply
from tests.support.replies import GREETING, itinerary, kiwi, mcp_server, tool_arguments
from tests.support.rides import leg, timetable
from tests.support.world import FLIGHT, KEY, PHONE, total


async def only(world, platform, query):
    world.variables["VOUCH_PLATFORMS"] = platform
    result = await world.search(query)
    return result, result.platforms[0]


@pytest.mark.parametrize(
    ("after", "seconds"), [("90", 90), ("1.5", 1.5), ("Tue, 01 Jun 2027 10:05:00 GMT", 300), ("soon", None)]
)
def test_retry_after_is_seconds_or_a_date(after, seconds):
    assert (
        refusal(429, {"retry-after": after, "date": "Tue, 01 Jun 2027 10:00:00 GMT"}).retry_after == seconds
    )


async def test_a_rate_limit_in_the_text_of_a_result_is_a_rate_limit(world):
    said = {"content": [{"text": "Request failed with status code 429"}]}
    world.service(
        "skiplagged", lambda call: {"result": GREETING if call.body["method"] == "initialize" else said}
    )

    assert (await only(world, "skiplagged", FLIGHT))[1].outcome == "rate_limited"


@pytest.mark.parametrize("status", [200, 422])
async def test_a_refused_profile_names_its_setting(world, status):
    error = {"message": "Discovery failed", "data": {"code": "profile_unreachable"}}
    world.service("shopify", Reply({"error": error}, status))

    _, shopify = await only(world, "shopify", PHONE)

    assert "(profile_unreachable) Check SHOPIFY_AGENT_PROFILE." in shopify.detail


async def test_kiwi_is_asked_for_the_main_airport_if_it_refuses_a_list(world):
    fares, refused = kiwi(itinerary(140, "FJ12")), mcp_server({"error": "Unknown location"})
    server = world.service(
        "kiwi", lambda call: (refused if "," in call.body["params"]["arguments"]["flyTo"] else fares)(call)
    )

    result, status = await only(world, "kiwi", "flight from OSL to Rome on 11 June")

    assert (total(result), tool_arguments(server)["flyTo"]) == ("140.00 USD", "FCO")
    assert "Only OSL to FCO was searched." in status.detail


async def test_transitous_is_asked_in_the_version_before_if_the_newest_is_not_served(world):
    world.variables["TRANSITOUS_CONTACT"] = "me@home.example"
    answer = timetable([leg("06:00", "10:00")])
    world.service("transitous", lambda call: Reply("", 404) if "v6" in call.path else answer(call))

    result, _ = await only(world, "transitous", "train from Berlin to Prague on 11 June")

    assert result.pick.title == "Elbe Rail at 08:00"


async def test_ticketmaster_is_asked_in_any_language_and_a_cut_list_is_owned_up_to(world):
    world.variables["TICKETMASTER_API_KEY"] = KEY
    page = {"_embedded": {"events": [event("Velvet Orchard")]}, "page": {"totalElements": 640}}
    server = world.service("ticketmaster", page)

    _, status = await only(world, "ticketmaster", "concerts in Austin")

    assert server.calls[0].params["locale"] == "en,*"
    assert "the earliest 1 of its 640 events" in status.detail


def test_no_child_is_younger_than_hotel_suppliers_take():
    assert ages_of_children(HotelRequest(children=2, child_ages=(0, 7))) == [7, 1]


@pytest.mark.parametrize("check", [address.web_link, markup.web_link, lambda url: absolute(url, None)])
def test_a_link_is_held_to_one_rule_wherever_it_comes_from(check):
    bad = [
        "javascript:alert(1)",
        "https://",
        "https://[",
        "https://shop.example@other.example/",
        "https://a.example/\u202e",
    ]

    assert [check(url) for url in bad] == [None] * len(bad)
    assert check("https://shop.example/a b?c=1") == "https://shop.example/a%20b?c=1"
