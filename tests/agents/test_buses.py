import pytest

from tests.support.loopback import Reply
from tests.support.rides import coach, flixbus
from tests.support.world import outcomes, reasons, total

BUS = "cheapest bus from Berlin to Prague on 11 June"


@pytest.fixture(autouse=True)
def turned_on(world):
    world.variables["VOUCH_ENABLE"] = "flixbus"


async def test_the_payable_fare_wins_and_each_loser_is_explained(world):
    rows = (
        coach("06:00", 0),
        coach("07:00", 20, seats=1),
        coach("08:00", 21, modes=["train"]),
        coach("00:30", 22, day="2027-06-12"),
        coach("09:00", 31.98),
    )
    server = world.service("flixbus", flixbus(*rows))

    result = await world.search(f"{BUS} for 2")

    assert (total(result), result.status) == ("31.98 USD", "complete")
    assert reasons(result, "title") == {
        "FlixBus at 06:00": "sold_out",
        "FlixBus at 07:00": "sold_out",
        "FlixTrain at 08:00": "wrong_item",
        "FlixBus at 00:30": "wrong_date",
    }
    asked = {"to_city_id": "prg", "departure_date": "11.06.2027", "products": '{"adult":2}'}
    assert server.calls[2].params.items() >= asked.items()
    assert result.pick.url.endswith("departureCity=ber&arrivalCity=prg&rideDate=11.06.2027&adult=2")


@pytest.mark.parametrize(
    ("wish", "loser"),
    [
        ("leaving after 8 am", coach("07:00", 10)),
        ("arriving by 6 pm", coach("15:00", 10)),
        ("arriving by 6 pm", coach("22:00", 10)),
        ("arriving by 6 pm", coach("22:00", 10, minutes=14 * 60)),
        ("direct", coach("10:00", 10, modes=["bus", "bus"])),
        ("sleeper", coach("10:00", 10, cheapest_seat="SEATER")),
    ],
)
async def test_a_cheaper_bus_that_breaks_a_wish_loses(world, wish, loser):
    world.service("flixbus", flixbus(loser, coach("09:00", 30, cheapest_seat="SLEEPER")))

    result = await world.search(f"{BUS}, {wish}")

    assert (total(result), [offer.reason for offer in result.excluded]) == ("30.00 USD", ["constraint"])


async def test_another_operator_is_not_offered_for_the_one_named(world):
    world.service("flixbus", flixbus(coach("09:00", 30)))

    result = await world.search("Megabus bus from Berlin to Prague on 11 June")

    assert (result.pick, result.excluded[0].detail) == (None, "Run by FlixBus.")


async def test_a_return_adds_the_cheapest_way_back_that_has_seats(world):
    back = [coach(at, fare, day="2027-06-13") for at, fare in (("08:00", 0), ("10:00", 25), ("12:00", 18))]
    world.service("flixbus", flixbus(coach("09:00", 30), back=back))

    result = await world.search(f"{BUS} returning 13 June")

    assert (total(result), result.pick.title) == ("48.00 USD", "FlixBus at 09:00, back on FlixBus at 12:00")
    assert "+ 18.00 the way back, for everyone" in result.pick.receipt.steps


async def test_a_single_is_never_the_answer_to_a_return(world):
    world.service("flixbus", flixbus(coach("09:00", 30)))

    result = await world.search(f"{BUS} returning 13 June")

    assert (result.status, result.excluded[0].reason) == ("empty", "wrong_route")


async def test_a_town_that_is_not_served_differs_from_a_refusal(world):
    server = world.service("flixbus", flixbus())
    assert outcomes(await world.search("bus from Berlin to Vienna on 11 June")) == {"flixbus": "empty"}

    server.answer = Reply("", 403)
    assert outcomes(await world.search(BUS)) == {"flixbus": "blocked"}


async def test_a_source_that_is_off_is_not_asked_and_the_user_is_told_how_to_turn_it_on(world):
    del world.variables["VOUCH_ENABLE"]
    server = world.service("flixbus", flixbus(coach("09:00", 30)))

    result = await world.search(BUS)

    status = next(status for status in result.platforms if status.id == "flixbus")
    assert (server.calls, status.outcome) == ([], "skipped")
    assert "private interface" in status.detail
    assert "VOUCH_ENABLE=flixbus" in status.detail


async def test_the_cache_serves_a_repeat_but_not_the_other_direction(world):
    world.service("flixbus", flixbus(coach("09:00", 30), back=[coach("09:00", 44)]))

    await world.search(BUS)
    again = await world.search("cheap bus Berlin to Prague June 11")
    reverse = await world.search("cheapest bus from Prague to Berlin on 11 June")

    assert (again.pick.cached, reverse.pick.cached, total(reverse)) == (True, False, "44.00 USD")
