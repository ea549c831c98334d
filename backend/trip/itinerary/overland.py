"""Estimates a journey by land from its distance, for where no source has the timetable or the fare."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass
from decimal import Decimal
from math import ceil
from urllib.parse import urlencode

from backend.domain.codes import country_name
from backend.domain.land import SAME_ISLAND_KM, is_joined, land
from backend.domain.place import Place, km_between, point_of
from backend.domain.request import TravelMode
from backend.trip.itinerary.allowances import allowance

# As the crow flies, which is shorter than the road.
KM_AN_HOUR: Mapping[TravelMode, int] = {"train": 80, "bus": 52, "car": 68}
FAST_TRAIN_KM_AN_HOUR = 150
CITY_KM = 24
"""A town of this radius is large enough to be on a high-speed line."""
DRIVING_DOLLARS_A_KM = Decimal("0.16")
LONGEST_MINUTES, LONGEST_IF_ASKED = 8 * 60, 14 * 60
BORDER_MINUTES = 30


@dataclass(frozen=True)
class Overland:
    mode: TravelMode
    minutes: int
    dollars: Decimal
    """For one person, or for one car."""
    link: str


def overland(
    origin: Place,
    destination: Place,
    mode: TravelMode | None = None,
    ways_in: Collection[Collection[str]] = (),
) -> Overland | None:
    """None where there is water between, or it takes too long. `ways_in` are those that the two towns' guides list."""
    known, ends = land(), (origin, destination)
    km = km_between(point_of(origin), point_of(destination))
    if mode == "plane" or not is_joined(origin, destination):
        return None
    has_rail = all(end.country in f"{known.fast_rail} {known.rail}".split() for end in ends)
    is_listed = [("train" in ways) for ways in ways_in if ways]
    has_trains = all(is_listed) and (has_rail or len(is_listed) == len(ends))
    if mode == "train" and not (has_trains or (all(is_listed) and km < SAME_ISLAND_KM)):
        return None
    longest = LONGEST_IF_ASKED if mode else LONGEST_MINUTES
    mode = mode or ("train" if has_trains else "bus")
    is_fast = all(end.country in known.fast_rail.split() and (end.radius_km or 0) >= CITY_KM for end in ends)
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
