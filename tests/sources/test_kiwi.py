"""What Kiwi is told, and how its tickets are read."""

import threading
import time
from datetime import datetime, timedelta

import pytest

from tests.support.replies import itinerary, kiwi, mcp_server, tool_arguments, tool_calls, way
from tests.support.world import FLIGHT

RETURN = "cheapest flight from OSL to FCO 11-14 June"


@pytest.fixture(autouse=True)
def only_kiwi(world):
    world.variables["VOUCH_PLATFORMS"] = "kiwi"


@pytest.mark.parametrize(
    ("text", "sent", "unsent"),
    [
        (f"{FLIGHT} after 6:30pm", {"dtime_from": 18}, ["dtime_to"]),
        (f"{FLIGHT} before 9:30am", {"dtime_to": 10}, ["dtime_from"]),
        (f"{FLIGHT} arriving by 2pm", {"atime_to": 14}, []),
        (f"{RETURN}, back after 5pm", {"ret_dtime_from": 17}, ["dtime_from"]),
        (f"{FLIGHT}, no red-eyes, under 4.5 hours", {"dtime_from": 4, "max_fly_duration": 5}, []),
        (f"{FLIGHT}, layovers under 90 minutes", {"stopover_to": 2}, ["max_fly_duration"]),
        (f"{FLIGHT} with an infant in own seat", {"children": 1, "infants": 0}, []),
        (f"{FLIGHT}, no Ryanair", {"exclude_airlines": "FR"}, ["select_airlines"]),
        (f"{FLIGHT}, only Lufthansa", {"select_airlines": "LH"}, ["exclude_airlines"]),
        (f"{FLIGHT}, not via Munich", {"exclude_stopover_airports": "MUC"}, []),
        ("fastest flight from OSL to FCO on 11 June", {"sort": "duration"}, []),
        (
            f"{FLIGHT} for 1 adult and 2 children with 4 checked bags",
            {"adults_hold_bags": [2], "children_hold_bags": [1, 1]},
            [],
        ),
        (f"{FLIGHT} with 3 checked bags", {"adults_hold_bags": [2]}, []),
    ],
)
async def test_it_is_sent_every_limit_that_it_takes(world, text, sent, unsent):
    server = world.service("kiwi", kiwi())

    await world.search(text)

    assert tool_arguments(server).items() >= sent.items()
    assert tool_arguments(server).keys().isdisjoint(unsent)


@pytest.mark.parametrize(
    ("ticket_id", "second_flight", "catches"),
    [
        ("a_0|b_0|c_0", "FJ3", {"self_transfer", "two_tickets"}),
        ("a_0|a_1|b_0", "LH3", {"two_tickets"}),
        ("a_0|a_1|a_2", "LH3", set()),
        ("", "LH3", {"self_transfer"}),
    ],
)
async def test_a_self_transfer_is_told_from_the_tickets(world, ticket_id, second_flight, catches):
    first = way("FJ2", "OSL-MUC", "2027-06-11T09:00:00", "2027-06-11T11:00:00")
    second = way(second_flight, "MUC-FCO", "2027-06-11T12:00:00", "2027-06-11T14:00:00")
    home = way("FJ4", "FCO-OSL", "2027-06-14T09:00:00", "2027-06-14T12:00:00")
    out = {"segments": first["segments"] + second["segments"]}
    world.service("kiwi", kiwi({"id": ticket_id, "price": 200, "outbound": out, "inbound": home}))

    assert {caveat.kind for caveat in (await world.search(RETURN)).pick.catches} == catches


async def test_no_checked_bags_in_its_reply_is_not_known_to_be_none(world):
    world.service("kiwi", kiwi(itinerary(90, "FJ2", baggage={"checkedBag": 0})))

    assert (await world.search(FLIGHT)).pick.details.checked_bags is None


class RangeServer:
    """Lists the 15 cheapest fares of whatever dates it is asked for. The 23rd is the cheapest day."""

    def __init__(self):
        self.under_way = self.most_at_once = 0
        self.lock = threading.Lock()

    def __call__(self, call):
        with self.lock:
            self.under_way += 1
            self.most_at_once = max(self.most_at_once, self.under_way)
        time.sleep(0.05)
        with self.lock:
            self.under_way -= 1
        asked = call.body["params"]["arguments"]
        first, last = (
            datetime.strptime(asked.get(name, asked["departureDate"]), "%d/%m/%Y")
            for name in ("departureDate", "departureDateTo")
        )
        days = (first + timedelta(n) for n in range((last - first).days + 1))
        fares = [
            self.fare(day, hour, asked)
            for day in days
            if f"{day:%w}" in asked.get("fly_days", "0123456")
            for hour in range(6, 14)
        ]
        return mcp_server({"currency": "USD", "itineraries": sorted(fares, key=lambda f: f["price"])[:15]})(
            call
        )

    def fare(self, day, hour, asked):
        if "nights_in_dst_to" in asked:
            back = day + timedelta(asked["nights_in_dst_to"])
        else:
            back = datetime.strptime(asked["returnDate"], "%d/%m/%Y")
        home = way("FJ9", "FCO-OSL", f"{back:%F}T18:00:00", f"{back:%F}T21:00:00")
        leaves, lands = f"{day:%F}T{hour:02}:00:00", f"{day:%F}T{hour + 3:02}:00:00"
        return itinerary(
            100 + 20 * abs(day.day - 23) + hour, f"FJ{hour}", leaves=leaves, lands=lands, inbound=home
        )


async def test_a_month_of_returns_is_covered_by_ranges_three_calls_at_a_time(world):
    server = world.service("kiwi", fares := RangeServer())

    result = await world.search("cheapest return flight from OSL to FCO for 4 nights sometime in July")

    assert (str(result.pick.dates.start_date), str(result.pick.dates.end_date)) == (
        "2027-07-23",
        "2027-07-27",
    )
    ranges = [call["arguments"] for call in tool_calls(server) if "departureDateTo" in call["arguments"]]
    assert [(each["nights_in_dst_from"], each["nights_in_dst_to"]) for each in ranges] == [(4, 4)] * 4
    assert (len(server.calls), fares.most_at_once <= 3) == (12, True)
    assert {day.status for day in result.calendar} == {"priced", "not_tried"}


async def test_weekends_are_one_range_of_saturdays(world):
    server = world.service("kiwi", RangeServer())

    result = await world.search("cheapest flight from OSL to FCO any weekend in July")

    assert tool_calls(server)[0]["arguments"]["fly_days"] == "6"
    assert str(result.pick.dates.start_date) == "2027-07-24"
    assert {day.status for day in result.calendar} == {"priced"}


async def test_a_way_back_under_a_new_name_is_a_changed_reply(world):
    home = way("FJ4", "FCO-OSL", "2027-06-14T09:00:00", "2027-06-14T12:00:00")
    world.service("kiwi", kiwi(itinerary(200, "FJ2", homeward=home)))

    assert "its reply has changed" in (await world.search(RETURN)).platforms[0].detail
