import pytest

from tests.support.reference import recorded
from tests.support.replies import mcp_server, tool_arguments
from tests.support.world import FLIGHT, HOTEL, reasons, total


@pytest.fixture(autouse=True)
def turned_on(world):
    world.variables["VOUCH_ENABLE"] = "skiplagged"


def fare(numbers, amount, *attributes):
    return {
        "id": f"OSL-FCO-2027-06-11-trip={numbers}",
        "airlines": "Fjord Air",
        "departure": {"airport": "OSL", "dateTime": "2027-06-11T09:00:00+02:00"},
        "arrival": {"airport": "FCO", "dateTime": "2027-06-11T14:00:00+02:00"},
        "layovers": numbers.count("-"),
        "price": {"amount": amount, "currency": "USD"},
        "attributes": attributes,
    }


async def test_hidden_city_fares_are_neither_asked_for_nor_shown(world):
    fares = [fare("FJ1", 60, "hidden-city"), fare("FJ2-FJ3", 90), fare("FJ4", 120)]
    server = world.service("skiplagged", mcp_server({"flights": fares}))

    result = await world.search(f"{FLIGHT} nonstop")

    assert [offer.title for offer in result.offers] == ["Fjord Air FJ 4"]
    assert reasons(result, "title") == {"Fjord Air FJ 2 + FJ 3": "constraint"}
    sent = {
        "includeHiddenCity": False,
        "includeVirtualInterlining": False,
        "sort": "price",
        "maxStops": "none",
    }
    assert tool_arguments(server).items() >= sent.items()


async def test_a_fare_is_for_the_whole_party(world):
    world.service("skiplagged", mcp_server({"flights": [fare("FJ4", 240)]}))

    assert total(await world.search(f"{FLIGHT} for 2")) == "240.00 USD"


async def test_the_way_back_is_held_to_the_request_too(world):
    def back(**more):
        leaves, lands = "2027-06-14T09:00:00+02:00", "2027-06-14T19:00:00+02:00"
        ends = {
            "departure": {"airport": "FCO", "dateTime": leaves},
            "arrival": {"airport": "OSL", "dateTime": lands},
        }
        return {"layovers": 0, "returnFlight": ends | more}

    fares = [
        fare("FJ1,FJ5-FJ6", 60, "nonstop") | back(),
        fare("FJ2,FJ7", 70, "nonstop") | back(attributes=["hidden-city"]),
        fare("FJ3,FJ8", 120, "nonstop") | back(),
    ]
    world.service("skiplagged", mcp_server({"flights": fares}))

    result = await world.search("cheapest nonstop flight from OSL to FCO 11-14 June")

    assert (total(result), list(reasons(result).values())) == ("120.00 USD", ["constraint"])


async def test_a_hotels_nightly_price_is_brought_to_the_stay(world):
    hotel = {"name": "Casa Clara", "price": {"amount": 80}, "deepLink": "https://skiplagged.example/h"}
    world.service("skiplagged", mcp_server({"results": [hotel]}))

    result = await world.search(HOTEL)

    assert (total(result), result.pick.unknown) == ("240.00 USD", ("tax",))


async def test_a_cars_total_in_dollars_is_converted(world):
    car = {"vehicleName": "Wren", "priceRateInDollars": 30, "totalPriceInDollars": 125}
    world.service("skiplagged", mcp_server({"results": [car]}))

    assert total(await world.search("rental car in Porto 11-14 June", country="PT")) == "100.00 EUR"


async def test_a_recorded_reply_is_read_and_its_conversion_is_called_approximate(world):
    world.variables["VOUCH_NOW"] = "2026-11-09T12:00:00Z"
    world.service("skiplagged", mcp_server(recorded("skiplagged/flights_search_mel_dps_idr.json")))

    result = await world.search("cheapest flight MEL to DPS on 16 December", currency="IDR")

    assert (result.pick.title, result.pick.details.outbound.minutes) == ("Garuda Indonesia GA 719", 360)
    assert result.pick.notes == ("Approximate: its own conversion from 271 USD",)
