import pytest

from backend.domain.categories import rules_for
from tests.support.replies import mcp_server, tool_arguments
from tests.support.world import outcomes, reasons, total

CAR = "cheapest rental car in Porto 11-14 June"


def car(name, price, sipp="CDAR", **more):
    usual = {
        "vendor": "Tram Cars",
        "currency": "USD",
        "booking_url": "https://cars.example/b",
        "passengers": 5,
    }
    return usual | {"name": name, "price": price, "price_per_day": 1, "sipp": sipp, **more}


def octotrip(*cars, at="Porto Airport", days=3, **more):
    return mcp_server({"results": cars, "rental_days": days, "pickup_location_resolved": at, **more})


async def test_the_whole_rental_is_compared_and_the_deposit_stands_apart(world):
    world.service("octotrip", octotrip(car("Wren", 120.5, deposit=900, pay_later=100), car("Lark", 130)))

    result = await world.search(CAR)

    assert total(result) == "120.50 USD"
    deposits = [rules_for(result.request).columns(offer)["Deposit"] for offer in result.offers]
    assert deposits == ["deposit $900", "deposit not stated"]
    assert result.pick.notes[0] == "$100 of it is paid at the desk"
    assert result.pick.commission.startswith("Affiliate link")


async def test_every_wish_reaches_the_source_and_is_held_to(world):
    cars = (
        car("Small", 100, free_cancellation=True),
        car("Manual", 110, "IFMR", free_cancellation=True),
        car("Strict", 120, "IFAR", free_cancellation=False),
        car("Vague", 125, None, category="SUV"),
        car("Right", 200, "CFAR", category="Compact", free_cancellation=True),
    )
    server = world.service("octotrip", octotrip(*cars, dropoff_location_resolved="Lisboa"))

    result = await world.search(
        "rent an automatic SUV in Porto 11-14 June, drop off in Lisbon, driver aged 22, free cancellation"
    )

    assert (result.pick.title, result.pick.catches) == ("Right", ())
    assert reasons(result, "title") == dict.fromkeys(("Small", "Manual", "Strict"), "constraint") | {
        "Vague": "lead"
    }
    wanted = {
        "location": "Porto, Portugal",
        "dropoff_location": "Lisbon, Portugal",
        "age": 22,
        "currency": "USD",
    }
    assert tool_arguments(server).items() >= wanted.items()


@pytest.mark.parametrize(
    ("where", "resolved", "verdict"),
    [
        ("in Porto", "Porto Alegre Airport", "wrong_place"),
        ("in Boston", "Logan International Airport", "here"),
        ("in Bangalore", "Kempegowda International Airport", "here"),
        ("in Munich", "Munich International Airport", "here"),
        ("at Heathrow", "London Gatwick Airport", "wrong_place"),
        ("in Porto", "Zzyqx Depot", "unconfirmed"),
    ],
)
async def test_the_place_that_the_source_understood_is_checked(world, where, resolved, verdict):
    world.service("octotrip", octotrip(car("Wren", 120), at=resolved))

    offer = (await world.search(f"rental car {where} 11-14 June")).offer("o1")

    assert (offer.reason or ("unconfirmed" if offer.has_caveat("unconfirmed") else "here")) == verdict


async def test_a_price_for_fewer_days_or_seats_is_left_out(world):
    server = world.service("octotrip", octotrip(car("Wren", 40), days=1))
    assert list(reasons(await world.search(CAR)).values()) == ["wrong_date"]

    server.answer = octotrip(car("Wren", 120), car("Bus", 300, passengers=7))
    assert (await world.search(f"{CAR} for 6 people")).pick.title == "Bus"


@pytest.mark.parametrize(
    ("error", "outcome"),
    [("no_results", "empty"), ({"code": "location_not_found"}, "empty"), ("invalid_date", "error")],
)
async def test_no_cars_differs_from_a_failure(world, error, outcome):
    world.service("octotrip", mcp_server({"error": error}))

    assert outcomes(await world.search(CAR)) == {"octotrip": outcome}
