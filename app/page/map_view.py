"""Where to centre a map, and how far to zoom it, so that every point shows."""

import math
from collections.abc import Sequence
from typing import NamedTuple

# The server cannot know the map's width, so it fits a phone's, with room for the labels.
WIDTH, HEIGHT = 230, 380
WORLD_PIXELS = 512
CLOSEST = 14


class MapView(NamedTuple):
    longitude: float
    latitude: float
    zoom: float


def beside(longitude: float, other: float) -> float:
    """The same meridian, within half a turn of `other`, so that a route may cross the date line."""
    return other + (longitude - other + 180) % 360 - 180


def fitting(points: Sequence[Sequence[float]]) -> MapView:
    """For points given as longitude and latitude, on a Web Mercator map."""
    xs = [longitude / 360 for longitude, _ in points]
    ys = [math.asinh(math.tan(math.radians(latitude))) / math.tau for _, latitude in points]
    spread = max((max(xs) - min(xs)) / WIDTH, (max(ys) - min(ys)) / HEIGHT) * WORLD_PIXELS
    latitude = math.degrees(math.atan(math.sinh((max(ys) + min(ys)) / 2 * math.tau)))
    return MapView(
        (max(xs) + min(xs)) * 180, latitude, min(-math.log2(spread), CLOSEST) if spread else CLOSEST
    )
