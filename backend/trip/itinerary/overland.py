"""Estimates a journey by land from its distance, for where no source has the timetable or the fare."""

import tomllib
from collections.abc import Collection, Mapping
from dataclasses import dataclass
from decimal import Decimal
from functools import cache
from math import ceil
from pathlib import Path
from urllib.parse import urlencode

from backend.domain.codes import country_name
from backend.domain.place import Place, km_between, point_of
from backend.domain.request import TravelMode
from backend.domain.value import Value
from backend.trip.itinerary.allowances import allowance

FILE = Path(__file__).with_name("data") / "overland.toml"
# As the crow flies, which is shorter than the road.
KM_AN_HOUR: Mapping[TravelMode, int] = {"train": 80, "bus": 52, "car": 68}
FAST_TRAIN_KM_AN_HOUR = 150
CITY_KM = 24
"""A town of this radius is large enough to be on a high-speed line."""
SAME_ISLAND_KM = 40
DRIVING_DOLLARS_A_KM = Decimal("0.16")
LONGEST_MINUTES, LONGEST_IF_ASKED = 8 * 60, 14 * 60
BORDER_MINUTES = 30
Box = tuple[float, float, float, float]


class Land(Value):
    fast_rail: str
    rail: str
    joined: tuple[str, ...]
    scattered: str
    islands: Mapping[str, Box]
    archipelagos: Mapping[str, Box]


@dataclass(frozen=True)
class Overland:
    mode: TravelMode
    minutes: int
    dollars: Decimal
    """For one person, or for one car."""
    link: str


@cache
def _land() -> Land:
    return Land.model_validate(tomllib.loads(FILE.read_text("utf-8")))


def overland(
    origin: Place,
    destination: Place,
    mode: TravelMode | None = None,
    ways_in: Collection[Collection[str]] = (),
) -> Overland | None:
    """None where there is water between, or it takes too long. `ways_in` are those that the two towns' guides list."""
    land, ends = _land(), (origin, destination)
    km = km_between(point_of(origin), point_of(destination))
    if mode == "plane" or not _is_joined(origin, destination, km):
        return None
    has_rail = all(end.country in f"{land.fast_rail} {land.rail}".split() for end in ends)
    is_listed = [("train" in ways) for ways in ways_in if ways]
    has_trains = all(is_listed) and (has_rail or len(is_listed) == len(ends))
    if mode == "train" and not (has_trains or (all(is_listed) and km < SAME_ISLAND_KM)):
        return None
    longest = LONGEST_IF_ASKED if mode else LONGEST_MINUTES
    mode = mode or ("train" if has_trains else "bus")
    is_fast = all(end.country in land.fast_rail.split() and (end.radius_km or 0) >= CITY_KM for end in ends)
    speed = (
        FAST_TRAIN_KM_AN_HOUR if mode == "train" and is_fast and km > 2 * SAME_ISLAND_KM else KM_AN_HOUR[mode]
    )
    minutes = 15 * ceil(
        (15 + BORDER_MINUTES * (origin.country != destination.country) + 60 * km / speed) / 15
    )
    a_km = (
        DRIVING_DOLLARS_A_KM
        if mode == "car"
        else allowance(origin.country).rail / (2 if mode == "bus" else 1)
    )
    link = directions(origin, destination, is_driven=mode == "car")
    return Overland(mode, minutes, a_km * round(km), link) if minutes <= longest else None


def directions(origin: Place, destination: Place, *, is_driven: bool = False) -> str:
    here, there = (f"{end.name}, {country_name(end.country or '')}" for end in (origin, destination))
    query = {
        "api": 1,
        "origin": here,
        "destination": there,
        "travelmode": "driving" if is_driven else "transit",
    }
    return f"https://www.google.com/maps/dir/?{urlencode(query)}"


def _is_joined(a: Place, b: Place, km: float) -> bool:
    land = _land()
    if _box_of(a, land.islands) != _box_of(b, land.islands):
        return False
    if any(_box_of(end, land.archipelagos) or end.country in land.scattered.split() for end in (a, b)):
        return km < SAME_ISLAND_KM
    in_one_group = any({a.country, b.country} <= set(group.split()) for group in land.joined)
    return a.country == b.country or in_one_group or _box_of(a, land.islands) is not None


def _box_of(place: Place, boxes: Mapping[str, Box]) -> str | None:
    latitude, longitude = point_of(place)
    inside = (name for name, (s, w, n, e) in boxes.items() if s <= latitude <= n and w <= longitude <= e)
    return next(inside, None)
