"""Positions for landmarks, as Photon would send them: a few real ones, and an invented one beside any named town."""

from backend.demo.prices import dice
from backend.demo.wire import Call, Reply
from backend.domain.categories.names import mentions
from backend.domain.place import Point

FAMOUS = {
    "Colosseum": ("Rome", 41.890, 12.492), "Eiffel Tower": ("Paris", 48.858, 2.294), "Louvre": ("Paris", 48.861, 2.338),
    "Sagrada Familia": ("Barcelona", 41.404, 2.174), "Times Square": ("New York", 40.758, -73.986),
    "Big Ben": ("London", 51.501, -0.125), "Taj Mahal": ("Agra", 27.175, 78.042), "Acropolis": ("Athens", 37.972, 23.726),
}  # fmt: skip


def spots_named(name: str, town: Point | None) -> list[tuple[str, float, float]]:
    """Each with the name of its town, if it is a real one."""
    spots = [spot for famous, spot in FAMOUS.items() if mentions(name, famous)]
    rolls = dice(name)
    return (
        [*spots, ("", town[0] + rolls.uniform(-0.01, 0.01), town[1] + rolls.uniform(-0.01, 0.01))]
        if town
        else spots
    )


def photon(call: Call) -> Reply:
    name = call.params["q"]
    spots = spots_named(
        name, (float(call.params["lat"]), float(call.params["lon"])) if "lat" in call.params else None
    )
    features = [
        {"geometry": {"coordinates": [longitude, latitude]}, "properties": {"name": name, "city": town}}
        for town, latitude, longitude in spots
    ]
    return Reply({"features": features}, delay=0.1)
