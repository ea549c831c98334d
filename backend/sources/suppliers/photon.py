"""Photon, komoot's search of OpenStreetMap, which needs no key. It places a landmark, a station or an address."""

from typing import NamedTuple

from pydantic import Field

from backend.domain.place import Place
from backend.sources.source import Service, ServiceClient, Wire, shaped

PHOTON = Service("photon", "https://photon.komoot.io/api/")
MOST_RESULTS = 8


class Geometry(Wire):
    coordinates: tuple[float, float]
    """Longitude first."""


class Properties(Wire):
    name: str = ""
    housenumber: str = ""
    street: str = ""
    city: str = ""
    state: str = ""
    country: str = ""


class Feature(Wire):
    geometry: Geometry
    properties: Properties = Field(default_factory=Properties)


class Results(Wire):
    features: list[Feature]


class Spot(NamedTuple):
    name: str
    address: str
    town: str
    latitude: float
    longitude: float


async def look_up(client: ServiceClient, words: str, town: Place | None) -> list[Spot]:
    """The likeliest first. A town only tilts the order, so a spot may be far from it."""
    params: dict[str, object] = {"q": words, "lang": "en", "limit": MOST_RESULTS}
    if town and town.latitude is not None:
        params |= {"lat": town.latitude, "lon": town.longitude}
    features = shaped(Results, (await client.send("GET", params=params)).data()).features
    return [_spot(feature.properties, *reversed(feature.geometry.coordinates)) for feature in features]


def _spot(found: Properties, latitude: float, longitude: float) -> Spot:
    address = f"{found.housenumber} {found.street}".strip()
    return Spot(found.name or address, address, found.city or found.state, latitude, longitude)
