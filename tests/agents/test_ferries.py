from datetime import datetime

import pytest

from tests.support.replies import mcp_server, tool_arguments
from tests.support.world import catches, only, reasons, total

FERRY = "cheapest ferry from Piraeus to Naxos on 11 June"


def sailing(route="PIRAEUS-NAXOS", leaves="11T07:30", lands="11T12:30", line="PELICAN LINES", **cents):
    start, end = route.split("-")
    return {
        "departurePort": {"name": start, "code": start[:3]},
        "arrivalPort": {"name": end, "code": end[:3]},
        "departureDateTime": f"2027-06-{leaves}:00Z",
        "arrivalDateTime": f"2027-06-{lands}:00Z",
        "ownerCompany": {"name": line},
        "accommodations": [
            {"type": kind, "expectedPrice": {"totalPriceInCents": price}}
            for kind, price in (cents or {"DECK": 4000}).items()
        ],
    }


def ferries(*options):
    return mcp_server({"legs": [{"options": [{"segments": segments} for segments in options]}]})


def each_way(out, back):
    def answer(call):
        (leg,) = call.body["params"]["arguments"]["legs"]
        return (out if leg["departureLocation"] == "Piraeus" else back)(call)

    return answer


async def test_a_price_is_the_cheapest_seat_for_one_person_on_one_segment(world):
    first = sailing("PIRAEUS-PAROS", DECK=3000, SEAT=3600, PET_KENNEL=500, CABIN_BED=2000)
    server = only(
        world, "ferryhopper", ferries([first, sailing("PAROS-NAXOS", "11T13:00", "11T13:45", DECK=950)])
    )

    result = await world.search(f"{FERRY} for 3", currency="EUR")

    leg = {"departureLocation": "Piraeus", "arrivalLocation": "Naxos", "departureDate": "2027-06-11"}
    assert tool_arguments(server) == {"legs": [leg]}
    assert (total(result), result.pick.details.changes, catches(result.pick)) == ("118.50 EUR", 1, "")
    assert result.pick.url.endswith("itinerary=PIR,NAX&dates=20270611&passengers=3")


async def test_times_are_on_each_ports_own_clock(world):
    only(world, "ferryhopper", ferries([sailing("BARI-PATRAS", "11T19:30", "12T13:00")]))

    ride = (await world.search("ferry from Bari to Patras on 11 June")).pick.details

    assert (ride.departs, ride.minutes) == (datetime(2027, 6, 11, 19, 30), 16 * 60 + 30)


async def test_a_return_is_two_singles_and_has_no_total_if_either_has_no_fare(world):
    home = {"route": "NAXOS-PIRAEUS", "leaves": "14T09:00", "lands": "14T14:00"}
    server = only(world, "ferryhopper", each_way(ferries([sailing()]), ferries([sailing(**home, DECK=4500)])))
    priced = await world.search(f"{FERRY} back 14 June for 2")
    server.answer = each_way(ferries([sailing()]), ferries([sailing(**home, CABIN_FULL=9000)]))
    unpriced = await world.search(f"{FERRY} back 14 June for 2", refresh=True)

    assert (total(priced), unpriced.pick.total) == ("212.50 USD", None)


@pytest.mark.parametrize(
    ("asked", "route", "verdict"),
    [
        ("Athens to Santorini", "PIRAEUS-SANTORINI (THIRA)", ""),
        ("Athens to Rhodes", "PIRAEUS-RODOS", ""),
        ("Athens to Santorini", "PIRAEUS-ATHINIOS", "Not confirmed: that Athinios is a port of Santorini."),
        (
            "Rome to Barcelona",
            "CIVITAVECCHIA-BARCELONA",
            "Not confirmed: that Civitavecchia will do, 63 km from Rome.",
        ),
        ("Piraeus to Naxos", "PIRAEUS-HERAKLION", "wrong_route"),
        ("Naples to Capri", "CAPRI-NAPOLI", "wrong_route"),
    ],
)
async def test_a_port_is_held_to_the_place_that_was_named(world, asked, route, verdict):
    only(world, "ferryhopper", ferries([sailing(route)]))

    result = await world.search(f"ferry from {asked} on 11 June", country="GR")

    assert (catches(result.pick) if result.pick else result.excluded[0].reason) == verdict


async def test_a_follow_up_narrows_the_sailings(world):
    late = sailing(leaves="11T18:00", lands="11T21:00", line="SPINDRIFT", DECK=6400)
    only(world, "ferryhopper", ferries([sailing()], [late]))

    first = await world.search(FERRY)
    result = await world.search("after 5 pm", session_id=first.session_id)

    assert (result.pick.title, reasons(result, "title")) == (
        "Spindrift at 18:00",
        {"Pelican Lines at 07:30": "constraint"},
    )


async def test_no_sailing_is_not_said_to_mean_no_ferry_and_other_seas_are_not_asked_about(world):
    server = world.service("ferryhopper", ferries())

    await world.search("ferry from Seattle to Vancouver on 11 June")
    assert server.calls == []
    assert "a ferry may still run" in (await world.search(FERRY)).platforms[0].detail
