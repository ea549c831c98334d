"""Where one can go by land: which places have water between them, and which countries have railways."""

import tomllib
from collections.abc import Mapping
from functools import cache
from pathlib import Path

from backend.domain.place import Place, km_between, point_of
from backend.domain.value import Value

SAME_ISLAND_KM = 40
Box = tuple[float, float, float, float]


class Land(Value):
    fast_rail: str
    rail: str
    joined: tuple[str, ...]
    scattered: str
    islands: Mapping[str, Box]
    archipelagos: Mapping[str, Box]


@cache
def land() -> Land:
    return Land.model_validate(tomllib.loads(Path(__file__).with_suffix(".toml").read_text("utf-8")))


def has_water_between(a: Place, b: Place) -> bool:
    """As far as the listed islands show."""
    if _box_of(a, land().islands) != _box_of(b, land().islands):
        return True
    return _is_among_islands(a, b) and km_between(point_of(a), point_of(b)) >= SAME_ISLAND_KM


def is_joined(a: Place, b: Place) -> bool:
    """Whether there is known to be an easy way by land."""
    if has_water_between(a, b):
        return False
    in_one_group = any({a.country, b.country} <= set(group.split()) for group in land().joined)
    is_one_island = _is_among_islands(a, b) or _box_of(a, land().islands) is not None
    return a.country == b.country or in_one_group or is_one_island


def _is_among_islands(*ends: Place) -> bool:
    return any(_box_of(end, land().archipelagos) or end.country in land().scattered.split() for end in ends)


def _box_of(place: Place, boxes: Mapping[str, Box]) -> str | None:
    latitude, longitude = point_of(place)
    inside = (name for name, (s, w, n, e) in boxes.items() if s <= latitude <= n and w <= longitude <= e)
    return next(inside, None)
