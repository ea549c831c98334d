"""Restaurants on Google Maps, through SerpApi: ratings, hours and a price band, but never a price."""

import re
from collections.abc import Mapping
from typing import Any
from urllib.parse import urlencode

from pydantic import Field

from backend.domain.address import web_link
from backend.domain.categories.whereabouts import located_near, middle_of
from backend.domain.details import Eatery
from backend.domain.listing import Listing
from backend.domain.money import Money
from backend.domain.request import Goal, RestaurantRequest
from backend.domain.words import WEEKDAYS
from backend.pages.prices import Market, read_price
from backend.sources.links import search_words
from backend.sources.source import Found, Query, ServiceClient, Source, Wire, read_rows, shaped
from backend.sources.suppliers import serpapi

CLOCK = r"(\d{1,2})(?::(\d\d))?\s*([ap]m)?"
STRETCH = re.compile(rf"{CLOCK}\s*(?:[–—-]|to)\s*{CLOCK}")
BAND = re.compile(r"[–-]")


class Row(Wire):
    title: str
    place_id: str | None = None
    website: str | None = None
    rating: float | None = None
    reviews: int | None = None
    price: str | None = None
    type: list[str] | str = ""
    types: list[str] = Field(default_factory=list)
    address: str | None = None
    gps_coordinates: dict[str, float] = Field(default_factory=dict)
    open_state: str = ""
    operating_hours: dict[str, str] = Field(default_factory=dict)


class Results(Wire):
    local_results: list[Any] = Field(default_factory=list)
    place_results: Any = None
    """Sent in place of the list when one place is plainly meant."""


async def search(query: Query[RestaurantRequest], client: ServiceClient) -> Found:
    request, town, place = query.request, query.request.destination, middle_of(query.request)
    cheap = "cheap " if request.goal is Goal.CHEAPEST and not request.name else ""
    where = ", ".join(filter(None, (request.area, town.name if town else None)))
    params = {
        "type": "search",
        "q": cheap + " in ".join(filter(None, (search_words(request), where))),
        "ll": f"@{place.latitude},{place.longitude},14z" if place and place.latitude is not None else None,
    }
    reply = await serpapi.ask(client, query, "google_maps", params, holds=["local_results", "place_results"])
    results = shaped(Results, reply)
    rows = results.local_results or filter(None, [results.place_results])
    return read_rows(Row, rows, lambda row: _listing(row, request))


def _listing(row: Row, request: RestaurantRequest) -> Listing:
    place, town = middle_of(request), request.destination
    latitude, longitude = row.gps_coordinates.get("latitude"), row.gps_coordinates.get("longitude")
    is_measured = (
        place
        and (located_near(request) or not request.area)
        and latitude is not None
        and longitude is not None
    )
    kinds = row.types or ([row.type] if isinstance(row.type, str) else row.type)
    on_maps = urlencode({"api": 1, "query": row.title, "query_place_id": row.place_id})
    return Listing(
        title=row.title,
        url=f"https://www.google.com/maps/search/?{on_maps}" if row.place_id else web_link(row.website),
        quote=f"rating {row.rating or 'none'}, reviews {row.reviews or 0}, price {row.price or 'none'}",
        rating=row.rating,
        reviews=row.reviews,
        details=Eatery(
            cuisine=", ".join(kind.removesuffix(" restaurant") for kind in kinds) or None,
            address=row.address,
            latitude=latitude,
            longitude=longitude,
            km=place.km_from(latitude or 0, longitude or 0) if place and is_measured else None,
            hours=weekly_hours(row.operating_hours),
            price_band=row.price,
            spend_from=_low_end(row.price or "", Market(country=town.country if town else request.country)),
            closed_down=re.search("(permanently|temporarily) closed", row.open_state.lower()) is not None,
        ),
    )


def _low_end(band: str, market: Market) -> Money | None:
    return read_price(BAND.split(band)[0], market) if re.search(r"\d", band) else None


def weekly_hours(week: Mapping[str, str]) -> str | None:
    """Google's "5–10:30 PM" for each day, in OpenStreetMap's syntax. None if no day can be read."""
    runs: list[tuple[list[str], str]] = []
    for day in map(str.lower, WEEKDAYS):
        hours = _day_hours(week.get(day, "").lower())
        if runs and runs[-1][1] == hours:
            runs[-1][0].append(day[:2].title())
        else:
            runs.append(([day[:2].title()], hours))
    if all(hours == "unknown" for _, hours in runs):
        return None
    # Joined by commas, with days off left out, so that a night which runs past midnight is not cut short.
    rules = (f"{'-'.join(dict.fromkeys((days[0], days[-1])))} {hours}" for days, hours in runs if hours)
    return ", ".join(rules) or "off"


def _day_hours(text: str) -> str:
    if "24 hours" in text:
        return "00:00-24:00"
    stretches = []
    for hour, minute, half, end_hour, end_minute, end_half in STRETCH.findall(text):
        opens, closes = _minutes(hour, minute, half or end_half), _minutes(end_hour, end_minute, end_half)
        stretches.append("-".join(f"{at // 60:02}:{at % 60:02}" for at in (opens, closes or 24 * 60)))
    return ",".join(stretches) or ("" if text.strip() == "closed" else "unknown")


def _minutes(hour: str, minute: str, half: str) -> int:
    return 60 * (int(hour) % 12 + 12 * (half == "pm") if half else int(hour)) + int(minute or 0)


SOURCE = Source(serpapi.SERPAPI, search, priced=False)
