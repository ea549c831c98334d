import pytest

from tests.support.rides import coach, flixbus, leg, timetable
from tests.support.world import reasons, total

INDIA = "cheapest train from Delhi to Mumbai on 11 June"
EUROPE = "train from Berlin to Prague on 11 June"


@pytest.fixture(autouse=True)
def turned_on(world):
    world.variables |= {
        "VOUCH_ENABLE": "confirmtkt,flixbus,transitous",
        "TRANSITOUS_CONTACT": "me@home.example",
    }


def train(number, fare, status, travel_class="3A", **more):
    berths = {travel_class: {"fare": str(fare), "availabilityDisplayName": status}}
    return {
        "trainNumber": number,
        "departureTime": "16:30",
        "duration": 960,
        "availabilityCache": berths,
        **more,
    }


def trains(*rows):
    return {"data": {"trainList": rows}}


async def test_a_fare_counts_only_with_seats_for_everyone_in_the_class_asked_for(world):
    rows = (
        train("1", 500, "AVL 90", "SL"),
        train("2", 900, "GNWL 40/WL 12"),
        train("3", 910, "RAC 4"),
        train("4", 920, "AVL 1"),
        train("5", 930, "NOT AVAILABLE"),
        train("6", 940, "TRAIN CANCELLED"),
        train("7", 950, "AVL 50", toStnCode="ST", toStnName="SURAT"),
        train("8", 0, "AVL 50"),
        train("9", 960, ""),
        train("10", 1500, "AVAILABLE-0042", fromStnCode="DEE", fromStnName="DELHI S ROHILLA"),
    )
    server = world.service("confirmtkt", trains(*rows))

    result = await world.search(f"{INDIA} in 3A for 2", country="IN")

    assert (total(result), result.pick.details.seats) == ("3000.00 INR", 42)
    assert reasons(result, "title") == {
        "1": "constraint",
        "2": "waitlist",
        "3": "waitlist",
        "4": "sold_out",
        "5": "sold_out",
        "6": "cancelled",
        "7": "wrong_route",
        "8": "no_price",
        "9": "lead",
    }
    assert (
        server.calls[0].params.items() >= {"sourceStationCode": "NDLS", "dateOfJourney": "11-06-2027"}.items()
    )


async def test_first_class_is_understood_in_indian_codes(world):
    world.service("confirmtkt", trains(train("1", 900, "AVL 9"), train("2", 4000, "AVL 9", "1A")))

    assert (await world.search(f"{INDIA} first class", country="IN")).pick.title == "2"


async def test_a_train_that_has_left_is_not_offered(world):
    early, late = (train(at, 900, "AVL 9", departureTime=at) for at in ("15:00", "16:00"))
    world.service("confirmtkt", trains(early, late))

    result = await world.search("train from Delhi to Mumbai today", country="IN")  # at 15:30 there

    assert (result.pick.title, reasons(result, "title")) == ("16:00", {"15:00": "wrong_date"})


async def test_a_timetable_is_ranked_in_local_time_and_says_that_it_has_no_fares(world):
    metro = leg("05:40", "05:55", "SUBWAY", agencyName="City Metro")
    slow, quick = [leg("05:00", "11:00")], [metro, leg("05:55", "06:00", "WALK"), leg("06:00", "10:00")]
    server = world.service("transitous", timetable(slow, quick, [leg("07:00", "10:00", cancelled=True)]))

    result = await world.search(f"cheapest {EUROPE}")

    assert (result.pick.title, result.pick.total, result.pick.details.changes) == (
        "Elbe Rail at 08:00",
        None,
        0,
    )
    assert "No source quoted a price, so the cheapest is not known." in result.summary
    assert list(reasons(result).values()) == ["cancelled"]
    assert server.calls[2].params.items() >= {"toPlace": "prg", "time": "2027-06-10T22:00:00Z"}.items()
    assert "me@home.example" in server.calls[0].headers["user-agent"]
    assert "transitous.org/sources" in result.platforms[0].credit


@pytest.mark.parametrize(
    ("goal", "winner"), [("cheapest", "flixbus"), ("", "flixbus"), ("fastest", "transitous")]
)
async def test_a_timetable_outranks_a_fare_only_on_speed(world, goal, winner):
    world.service("transitous", timetable([leg("06:00", "09:00")]))
    world.service("flixbus", flixbus(coach("09:00", 80, modes=["train"])))

    result = await world.search(f"{goal} {EUROPE}")

    assert (result.pick.platform, len(result.offers)) == (winner, 2)


async def test_one_train_on_two_platforms_is_grouped(world):
    world.service("transitous", timetable([leg("07:00", "11:30")]))
    world.service("flixbus", flixbus(coach("09:00", 80, modes=["train"])))

    assert [group.offers for group in (await world.search(EUROPE)).groups] == [("o1", "o2")]
