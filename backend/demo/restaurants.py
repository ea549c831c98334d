"""Invented restaurants in any town, as Google Maps and Overpass would send them."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from backend.demo.goods import title_for
from backend.demo.prices import dice, priced, typical_dollars, written
from backend.demo.wire import Call, Json, Reply
from backend.domain.words import WEEKDAYS


class DemoRestaurant(NamedTuple):
    name: str
    cuisine: str
    rating: float
    reviews: int
    share: float
    """What a meal costs, as a share of a typical one."""
    google_hours: str
    map_hours: str | None


KITCHENS = (
    DemoRestaurant(
        "The Copper Ladle", "italian", 4.7, 2140, 0.9, "12–3 PM, 6–11 PM", "12:00-15:00,18:00-23:00"
    ),
    DemoRestaurant("Saffron Steps", "indian", 4.5, 880, 0.4, "11 AM–10:30 PM", "11:00-22:30"),
    DemoRestaurant("Night Heron", "japanese", 4.6, 1310, 1.4, "5 PM–2 AM", "17:00-02:00"),
    DemoRestaurant("Morning Glory", "french", 4.8, 640, 0.3, "7 AM–2 PM", "07:00-14:00"),
    DemoRestaurant("Two Spoons", "thai", 5.0, 4, 0.6, "12–9 PM", None),
    DemoRestaurant("The Owl's Pantry", "mexican", 4.1, 3020, 0.15, "Open 24 hours", "24/7"),
    DemoRestaurant("Maison Verveine", "french", 4.9, 410, 3, "8 AM–10 PM", "08:00-22:00"),
)


def _around(latitude: float, longitude: float) -> Iterator[tuple[DemoRestaurant, float, float]]:
    rolls = dice(round(latitude, 1), round(longitude, 1))
    for kitchen in KITCHENS:
        yield kitchen, latitude + rolls.uniform(-0.008, 0.008), longitude + rolls.uniform(-0.008, 0.008)


def google_maps(call: Call) -> Json:
    what, _, where = call.params["q"].removeprefix("cheap ").partition(" in ")
    is_named = not what.endswith("restaurants")
    cuisine = "" if is_named else what.removesuffix("restaurants").strip()
    latitude, longitude = map(float, call.params.get("ll", "@0,0")[1:].split(",")[:2])
    rows: list[Json] = []
    for kitchen, north, east in _around(latitude, longitude):
        low = priced(typical_dollars(call, 8 if call.country == "IN" else 30) * kitchen.share, call.currency)
        row = {
            "title": f"{title_for(what)} at {kitchen.name}" if is_named else kitchen.name,
            "type": f"{(cuisine or kitchen.cuisine).capitalize()} restaurant",
            "rating": kitchen.rating,
            "reviews": kitchen.reviews,
            "price": f"{written(low, call.currency, call.country)}–{2 * low:,}",
            "address": f"{len(rows) + 1} Demo Street, {where}",
            "operating_hours": dict.fromkeys(map(str.lower, WEEKDAYS), kitchen.google_hours),
            "website": "https://restaurants.example/demo",
        }
        if "ll" in call.params:
            row["gps_coordinates"] = {"latitude": north, "longitude": east}
        rows.append(row)
    shut = rows[0] | {"title": "The Last Course", "rating": 4.9, "open_state": "Permanently closed"}
    far = rows[0] | {"title": "Namesake Grill", "gps_coordinates": {"latitude": -latitude, "longitude": 170}}
    return {"local_results": [*rows, shut, far, rows[1] | {"title": "Pretzel Post", "type": "Pretzel store"}]}


def overpass(call: Call) -> Reply:
    script = call.params["data"]
    south, west, north, east = map(float, re.findall(r"-?\d+\.\d{4}", script)[:4])
    wanted = re.search(r'\[cuisine~"[^"]*",i\].*?\[name~"([^"]*)"', script)
    elements = []
    for number, (kitchen, lat, lon) in enumerate(_around((south + north) / 2, (west + east) / 2), 1):
        cuisine = wanted[1].replace(".{0,3}", "_") if wanted else kitchen.cuisine
        tags = {"name": kitchen.name, "cuisine": cuisine}
        if kitchen.map_hours:
            tags["opening_hours"] = kitchen.map_hours
        elements.append({"type": "node", "id": number, "lat": lat, "lon": lon, "tags": tags})
    return Reply({"elements": elements}, delay=0.6)
