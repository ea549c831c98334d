"""A place that a request names."""

from math import asin, cos, radians, sin, sqrt
from typing import Literal

from backend.domain.value import Value

EARTH_RADIUS_KM = 6371
Point = tuple[float, float]
"""Latitude and longitude."""


class Place(Value):
    text: str
    """As the user typed it."""
    name: str
    codes: tuple[str, ...] = ()
    """IATA codes of the airports that serve it, the main one first."""
    stations: tuple[str, ...] = ()
    """Codes of its main railway stations, where known."""
    kind: Literal["airport", "city", "region", "country", "spot", "unknown"] = "unknown"
    region: str | None = None
    """The state or province, by name."""
    country: str | None = None
    """ISO 3166 alpha-2."""
    latitude: float | None = None
    longitude: float | None = None
    radius_km: float | None = None
    """How far from the centre something can be and still count as here."""
    timezone: str | None = None

    def km_from(self, latitude: float, longitude: float) -> float | None:
        if self.latitude is None or self.longitude is None:
            return None
        return km_between((self.latitude, self.longitude), (latitude, longitude))


def point_of(place: Place) -> Point:
    assert place.latitude is not None and place.longitude is not None, "only for a place that was located"
    return place.latitude, place.longitude


def km_between(a: Point, b: Point) -> float:
    """The great-circle distance."""
    lat_a, lon_a, lat_b, lon_b = map(radians, (*a, *b))
    chord = sin((lat_b - lat_a) / 2) ** 2 + cos(lat_a) * cos(lat_b) * sin((lon_b - lon_a) / 2) ** 2
    return 2 * EARTH_RADIUS_KM * asin(min(1, sqrt(chord)))


def is_wide(place: Place) -> bool:
    """Whether a place is large enough to be toured, and not seen from one base."""
    return place.kind in ("country", "region") and (place.radius_km or 0) > 45


def lies_in(town: Place, area: Place) -> bool:
    if town.latitude is None or town.longitude is None or area.country not in (None, town.country):
        return False
    if area.kind == "country" or town.region == area.name:
        return True
    if area.region == area.name and town.region:  # a state, whose circle takes in its neighbours
        return False
    return (area.km_from(town.latitude, town.longitude) or 0) <= 1.5 * (area.radius_km or 0)
