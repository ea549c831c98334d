"""A tool's `place` or `country` argument, resolved: by the gazetteer, and failing that by Open-Meteo's geocoder."""

from contextlib import suppress
from datetime import timedelta

from pydantic import Field

from backend.core.threads import off_loop
from backend.domain.codes import country_code, country_name, timezone_name
from backend.domain.place import Place
from backend.places import candidates
from backend.places.entry import key_of
from backend.places.gazetteer import ranked, regions_coded
from backend.sources.source import Service, Wire, shaped
from backend.trip.tools.context import Gaps, ToolContext, ToolFailed, data_of

GEOCODER = Service("open_meteo_geocoding", "https://geocoding-api.open-meteo.com/v1/search")
LIFETIME = timedelta(days=30)
SMALL_TOWN_KM = 15


class Row(Wire):
    name: str
    latitude: float
    longitude: float
    timezone: str = ""
    country_code: str | None = None
    admin1: str | None = None
    admin2: str | None = None
    population: int = 0


class Geocoded(Wire):
    results: list[Row] = Field(default_factory=list)


async def locate(context: ToolContext, text: str) -> Place:
    """The place always has coordinates."""
    if known := await off_loop(lambda: in_gazetteer(text, context.settings.vouch_country)):
        return known
    name, *areas = (part.strip() for part in text.split(","))

    async def ask() -> Geocoded:
        reply = await context.send(GEOCODER, "GET", params={"name": name, "count": 50, "language": "en"})
        return shaped(Geocoded, await data_of(reply))

    gaps, about = Gaps(), (context.address(GEOCODER), key_of(name))
    found = await gaps.attempt("Open-Meteo's geocoder", context.remembered(Geocoded, about, LIFETIME, ask))
    # It matches by prefix, so "Hakon" would otherwise be somewhere.
    rows = [row for row in found.results if key_of(row.name) == key_of(name)] if found else []
    rows = [row for row in rows if all(_lies_in(row, area) for area in areas if area)]
    if gaps:
        raise ToolFailed(" ".join([f"{text!r} could not be looked up.", *gaps]))
    if not rows:
        advice = 'Give a town with its country, such as "Kyoto, Japan".'
        raise ToolFailed(f"No place called {text!r} is known. {advice}")
    return _place(max(rows, key=lambda row: row.population), text)


def in_gazetteer(text: str, home: str) -> Place | None:
    name, *areas = (part.strip() for part in text.split(","))
    found = candidates(text)
    if not found and areas and (country := country_named(areas[-1])):
        # The gazetteer lacks most regions, and does not look for Singapore inside Singapore.
        inner = candidates(", ".join([name, *areas[:-1]])) or [e for e in candidates(name) if not e.region]
        found = [entry for entry in inner if entry.country == country]
    best = ranked(found, home)
    return best[0].place(text) if best else None


def country_named(text: str) -> str | None:
    """The ISO code for a country's code or name. Here Georgia is never the state."""
    with suppress(ValueError):
        return country_code(text)
    for entry in candidates(text):
        if entry.kind == "country" or key_of(country_name(entry.country)).startswith(f"{entry.key} sar"):
            return entry.country
    return next((e.country for e in candidates(text) if key_of(country_name(e.country)) == e.key), None)


def _lies_in(row: Row, area: str) -> bool:
    regions = (f" {key_of(region)} " for region in (row.admin1, row.admin2) if region)
    return (
        any(f" {key_of(area)} " in region for region in regions)
        or (row.country_code, row.admin1) in regions_coded(key_of(area))
        or (row.country_code is not None and country_named(area) == row.country_code)
    )


def _place(row: Row, text: str) -> Place:
    timezone = None
    with suppress(ValueError):
        timezone = timezone_name(row.timezone)
    return Place(
        text=text,
        name=row.name,
        kind="city",
        region=row.admin1,
        country=row.country_code,
        latitude=row.latitude,
        longitude=row.longitude,
        radius_km=SMALL_TOWN_KM,
        timezone=timezone,
    )
