"""OpenStreetMap's restaurants, through Overpass: places, cuisines and hours, with no ratings or prices."""

import asyncio
import re
from math import cos, radians
from typing import Any

from pydantic import Field

from backend.core.failure import SourceFailure, brief, changed
from backend.domain.categories import cuisines
from backend.domain.categories.whereabouts import CENTRE, located_near, middle_of
from backend.domain.details import Eatery
from backend.domain.listing import Listing, Outcome
from backend.domain.request import RestaurantRequest
from backend.sources.source import Found, Query, Service, ServiceClient, Source, Wire, read_rows, shaped

OVERPASS = Service("overpass", "https://overpass-api.de/api/interpreter")
RETRY_SECONDS = 1
MOST_PLACES = 150
SERVER_SECONDS = 10
# The rarer the thing asked for, the further it is looked for. The public server is shared, so no further.
ANY_KM, CUISINE_KM, WIDE_KM, AREA_KM = 1, 3, 15, 1.2
KM_A_DEGREE = 111


class Element(Wire):
    type: str
    id: int
    lat: float | None = None
    lon: float | None = None
    center: dict[str, float] = Field(default_factory=dict)
    tags: dict[str, str]


class Results(Wire):
    elements: list[dict[str, Any]]
    remark: str = ""


async def search(query: Query[RestaurantRequest], client: ServiceClient) -> Found:
    request, place = query.request, middle_of(query.request)
    if place is None or place.latitude is None or place.longitude is None or place.kind == "country":
        raise SourceFailure(Outcome.SKIPPED, "It needs a town that Vouch can find on the map.")
    # A district that the map does not name finds nothing, so the second try is around the town.
    area = None if query.reworded or request.area == CENTRE or located_near(request) else request.area
    is_wide = query.reworded or request.name or place.kind == "region"
    km = WIDE_KM if is_wide or area else CUISINE_KM if request.cuisine else ANY_KM
    script = _script(request, (place.latitude, place.longitude), km, area)
    reply = await client.send("POST", data={"data": script})
    if reply.status == 504:  # a busy server says so at once, and often has room a moment later
        await asyncio.sleep(RETRY_SECONDS)
        reply = await client.send("POST", data={"data": script})
    if reply.status == 504:
        raise SourceFailure(Outcome.TIMEOUT, "The public Overpass server is overloaded.")
    results = shaped(Results, reply.data())
    if "error" in results.remark:  # sent with HTTP 200, and with a list that is empty or cut short
        outcome = Outcome.TIMEOUT if "timed out" in results.remark else Outcome.ERROR
        raise SourceFailure(outcome, f"It said: {brief(results.remark)}")
    # Only places with a name are asked for, so a reply of none but nameless ones has changed.
    named = [element for element in results.elements if "name" in element.get("tags", {})]
    if results.elements and not named:
        raise changed("name is missing")
    return read_rows(Element, named, lambda element: _listing(element, query, area))


def _script(request: RestaurantRequest, centre: tuple[float, float], km: float, area: str | None) -> str:
    (latitude, longitude), north = centre, km / KM_A_DEGREE
    east = north / max(cos(radians(latitude)), 0.1)
    box = f"({latitude - north:.4f},{longitude - east:.4f},{latitude + north:.4f},{longitude + east:.4f})"
    district = f'node[place][name~"^{_pattern(area)}$",i]{box}->.district;' if area else ""
    within = f"(around.district:{AREA_KM * 1000:.0f})" if area else box
    tests = [""]
    if request.name:
        tests = [f'[name~"{_pattern(request.name)}",i]']
    elif request.cuisine:
        names = cuisines.names_for(request.cuisine)
        either = "|".join(_pattern(name.removesuffix("s")) for name in names)
        tests = [f'[cuisine~"{either}",i]', f'[name~"{_pattern(request.cuisine)}",i]']
        tests += [f'["diet:{name}"~"yes|only"]' for name in names[:1] if name in cuisines.DIETS]
    kinds = "restaurant|cafe|fast_food" if request.name or request.cuisine else "restaurant"
    places = "".join(f'nwr[amenity~"^({kinds})$"][name]{test}{within};' for test in tests)
    return f"[out:json][timeout:{SERVER_SECONDS}];{district}({places});out center {MOST_PLACES};"


def _pattern(words: str) -> str:
    """Only letters and digits pass into the script, so the user's words cannot become part of it."""
    return ".{0,3}".join(re.findall(r"[^\W_]+", words))


def _listing(element: Element, query: Query[RestaurantRequest], area: str | None) -> Listing:
    tags, place = element.tags, middle_of(query.request)
    latitude, longitude = element.center.get("lat", element.lat), element.center.get("lon", element.lon)
    kinds = [kind.strip().replace("_", " ") for kind in tags.get("cuisine", "").split(";")]
    for diet in sorted(cuisines.DIETS):
        kinds.append({"only": diet, "yes": f"{diet} options"}.get(tags.get(f"diet:{diet}", ""), ""))
    street = " ".join(filter(None, (tags.get("addr:housenumber"), tags.get("addr:street"))))
    is_measured = not area and latitude is not None and longitude is not None
    return Listing(
        title=tags["name"],
        url=f"{query.platform.home}{element.type}/{element.id}",
        quote=", ".join(f"{tag}={tags[tag]}" for tag in ("name", "cuisine", "opening_hours") if tag in tags),
        details=Eatery(
            cuisine=", ".join(filter(None, kinds)) or None,
            address=", ".join(filter(None, (street, tags.get("addr:suburb"), area and f"near {area}")))
            or None,
            latitude=latitude,
            longitude=longitude,
            km=place.km_from(latitude or 0, longitude or 0) if place and is_measured else None,
            hours=tags.get("opening_hours"),
            closed_down=tags.get("opening_hours") in ("closed", "off"),
        ),
    )


SOURCE = Source(OVERPASS, search, rewords=True, priced=False, at_once=1)
