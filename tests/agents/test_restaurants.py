import asyncio
import re
import threading
import time
from urllib.parse import parse_qs

import pytest

from tests.support.loopback import Reply
from tests.support.reference import recorded
from tests.support.world import outcomes, reasons

DAYS = ("monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday")


def place(title, kind="Italian restaurant", rating=4.4, **more):
    spot = {"latitude": 41.15, "longitude": -8.61}
    return {"title": title, "type": kind, "rating": rating, "reviews": 500, "gps_coordinates": spot, **more}


def maps(*rows):
    return {"local_results": rows}


def node(name, **tags):
    return {"type": "node", "id": 7, "lat": 41.15, "lon": -8.61, "tags": {"name": name, **tags}}


async def test_restaurants_are_ranked_with_no_price_and_losers_are_explained(world):
    rows = (
        place("Forno", "Pizza restaurant", 4.7, price="$$"),
        place("Nonna", rating=4.3),
        place("Dull", rating=3.6),
        place("Wok", "Chinese restaurant", 4.9),
        place("Vague", "Restaurant", 4.9),
        place("Gone", rating=4.9, open_state="Permanently closed"),
        place("Abroad", rating=4.9, gps_coordinates={"latitude": -30.03, "longitude": -51.23}),
    )
    world.service("serpapi", maps(*rows))

    result = await world.search("italian restaurant in Porto rated 4+")

    assert [(offer.title, offer.total) for offer in result.offers] == [("Forno", None), ("Nonna", None)]
    assert reasons(result, "title") == {
        "Dull": "constraint",
        "Wok": "wrong_item",
        "Vague": "lead",
        "Gone": "closed",
        "Abroad": "wrong_place",
    }
    assert "No source quoted a price" in result.summary


@pytest.mark.parametrize("bands", [("€€€", "€", None), ("€30–40", "€5–10", "€")])
async def test_cheap_goes_by_the_band_which_never_becomes_a_total(world, bands):
    rows = (
        place(name, rating=rating, price=band)
        for name, rating, band in zip("ABC", (4.9, 4, 4.8), bands, strict=True)
    )
    world.service("serpapi", maps(*rows))

    result = await world.search("cheapest restaurant in Porto")

    assert [(offer.title, offer.total) for offer in result.offers] == [("B", None), ("A", None), ("C", None)]
    assert result.headline.startswith("First by price band")


@pytest.mark.parametrize(
    ("hours", "when", "verdict"),
    [
        ({"friday": "5–10:30\u202fPM"}, "11 June at 8 pm", "open"),
        ({"friday": "5–10:30 PM"}, "11 June at 7 am", "closed"),
        ({"friday": "11 AM–2 PM, 6 PM–12 AM"}, "11 June at 4 pm", "closed"),
        ({"friday": "11 AM–2 PM, 6 PM–12 AM"}, "11 June at 11:30 pm", "open"),
        ({"friday": "6 PM–2 AM"}, "12 June at 1 am", "open"),
        ({"friday": "6 PM–2 AM"}, "12 June", "closed"),
        ({"friday": "Open 24 hours"}, "11 June at 4 am", "open"),
        ({"friday": "Hours might differ"}, "11 June at 8 pm", "unknown"),
        ({"tuesday": "7–11 PM"}, "at 8 pm", "open"),
    ],
)
async def test_googles_hours_decide_whether_it_is_open(world, hours, when, verdict):
    world.service("serpapi", maps(place("Forno", operating_hours=dict.fromkeys(DAYS, "Closed") | hours)))

    result = await world.search(f"restaurant in Porto {when}")

    offer = result.offer("o1")
    assert (offer.reason or ("unknown" if offer.catches else "open")) == verdict


async def test_openstreetmap_needs_no_key_is_credited_and_prefers_what_is_known_to_be_open(world):
    building = {"type": "way", "id": 9, "center": {"lat": 41.15, "lon": -8.61}}
    elements = [
        node("A", cuisine="thai", opening_hours="by appointment, ring twice"),
        node("B", cuisine="thai", opening_hours="Mo-Th 12:00-22:00"),
        building | {"tags": {"name": "C", "cuisine": "lao;thai", "opening_hours": "Tu-Su 18:00-23:00"}},
    ]
    world.service("overpass", {"elements": elements})

    result = await world.search("thai restaurant in Porto on 11 June at 8 pm")

    assert ([offer.title for offer in result.offers], reasons(result, "title")) == (
        ["C", "A"],
        {"B": "closed"},
    )
    assert result.pick.url == "https://www.openstreetmap.org/way/9"
    assert "OpenStreetMap contributors" in result.platforms[0].credit


async def test_one_restaurant_on_both_maps_is_grouped(world):
    world.service("serpapi", maps(place("Café Forno")))
    world.service("overpass", {"elements": [node("Cafe Forno"), node("Other")]})

    result = await world.search("restaurant in Porto")

    assert [len(group.offers) for group in result.groups] == [2, 1]


async def test_a_name_stays_text_in_the_overpass_script(world):
    server = world.service("overpass", {"elements": [node("O'Brien's Grill")]})

    result = await world.search("restaurant called O'Brien's in Porto")

    assert result.pick.title == "O'Brien's Grill"
    assert '[name~"O.{0,3}Brien.{0,3}s",i]' in parse_qs(server.calls[0].body.decode())["data"][0]


@pytest.mark.parametrize(
    ("reply", "outcome"),
    [
        ({"elements": [], "remark": "runtime error: Query timed out after 10 seconds."}, "timeout"),
        (Reply("busy", 504), "timeout"),
        (Reply("wait", 429), "rate_limited"),
        ({"elements": []}, "empty"),
    ],
)
async def test_overpass_giving_up_is_not_an_empty_town(world, reply, outcome):
    world.service("overpass", reply)

    assert outcomes(await world.search("restaurant in Porto")) == {"openstreetmap": outcome}


async def test_overpass_is_asked_at_most_twice_at_once(world):
    slots, crowded = threading.Semaphore(2), []

    def answer(call):
        if slots.acquire(blocking=False):
            time.sleep(0.2)
            slots.release()
        else:
            crowded.append(call)
        # In the town that was asked about, so that none is asked for again, more widely.
        south, west = re.search(r"\(([-\d.]+),([-\d.]+),", parse_qs(call.body)["data"][0]).groups()
        return {"elements": [node("Forno") | {"lat": float(south), "lon": float(west)}]}

    server = world.service("overpass", answer)
    await world.engine()

    await asyncio.gather(
        *(world.search(f"restaurant in {town}") for town in ("Porto", "Lyon", "Graz", "Turin", "Ghent"))
    )

    assert (len(server.calls), crowded) == (5, [])


async def test_recorded_hours_are_read(world):
    world.service("serpapi", recorded("serpapi/google_maps_chennai_coffee.json"))

    result = await world.search("restaurant in Chennai on 11 June at 1 am")

    assert (result.pick.rating, [offer.reason for offer in result.excluded]) == (4.8, ["closed"])
