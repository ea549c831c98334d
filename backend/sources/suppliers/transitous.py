"""Transitous, a community's open timetables. It has no fares, and asks each user for a contact."""

from datetime import UTC, datetime, time
from itertools import dropwhile
from typing import Any
from zoneinfo import ZoneInfo

from pydantic import Field

from backend.core.http import USER_AGENT
from backend.domain.categories.whereabouts import is_in
from backend.domain.details import Ride, Stop
from backend.domain.listing import Listing
from backend.domain.place import Place
from backend.domain.request import JourneyRequest
from backend.sources.source import (
    Camel,
    Found,
    Query,
    Service,
    ServiceClient,
    Source,
    Wire,
    read_rows,
    shaped,
)
from backend.sources.suppliers.returns import both_ways

TRANSITOUS = Service("transitous", "https://api.transitous.org", key_setting="TRANSITOUS_CONTACT")
# Town transport is allowed too, since the stop found for a town is seldom its coach station.
MODES = {"train": "RAIL", "bus": "COACH,BUS,SUBWAY,TRAM"}
# The public host may lag behind the newest version. Both have the fields that are read here.
PLANNERS = ("/api/v6/plan", "/api/v5/plan")
IN_TOWN = frozenset({"SUBWAY", "TRAM", "SUBURBAN", "METRO"})


class Point(Camel):
    name: str
    lat: float
    lon: float
    id: str = ""
    tz: str | None = None

    @property
    def stop(self) -> Stop:
        return Stop(name=self.name, latitude=self.lat, longitude=self.lon)


class Matches(Wire):
    points: list[Point]


class Part(Camel):
    mode: str
    start: Point = Field(alias="from")
    to: Point
    start_time: datetime
    end_time: datetime
    agency_name: str = ""
    display_name: str = ""
    route_short_name: str = ""
    cancelled: bool = False


class Itinerary(Camel):
    legs: list[Part] = Field(min_length=1)


class Plan(Wire):
    itineraries: list[Any]


async def search(query: Query[JourneyRequest], client: ServiceClient) -> Found:
    stops: dict[Place | None, str] = {}
    for place in filter(None, (query.request.origin, query.request.destination)):
        near = {} if place.latitude is None else {"place": f"{place.latitude},{place.longitude}"}
        matches = await _get(client, {"text": place.name, "type": "STOP", **near}, "/api/v1/geocode")
        points = (point for point in shaped(Matches, {"points": matches}).points if is_in(point.stop, place))
        if (point := next(points, None)) is None:
            return Found(detail=f"It knows no stop in {place.name}.")
        stops[place] = point.id or f"{point.lat},{point.lon}"

    async def single(request: JourneyRequest) -> Found:
        span, day = request.departs, request.start_date or client.clock.now().date()
        after, before = (span and span.after) or time.min, (span and span.before) or time.max
        after, before = (after, before) if after < before else (time.min, time.max)
        start, end = (
            datetime.combine(day, moment, _zone(None, request.origin)) for moment in (after, before)
        )
        params = {
            "fromPlace": stops[request.origin],
            "toPlace": stops[request.destination],
            "time": f"{start.astimezone(UTC):%Y-%m-%dT%H:%M:%SZ}",
            "searchWindow": str(int((end - start).total_seconds())),
            "transitModes": MODES[request.category or ""],
        }
        plan = shaped(Plan, await _get(client, params, *PLANNERS))
        return read_rows(Itinerary, plan.itineraries, lambda row: _listing(row, request))

    return await both_ways(query, client, single)


async def _get(client: ServiceClient, params: dict[str, str], *paths: str) -> Any:
    """From the first of `paths` that is served."""
    headers = {"User-Agent": f"{USER_AGENT} {client.key}"}
    async with client.web.pace.turn(client.url, gap=0, at_once=1):
        for path in paths:
            if (reply := await client.send("GET", path, params=params, headers=headers)).status != 404:
                break
    return reply.data()


def _zone(point: Point | None, place: Place | None) -> ZoneInfo:
    return ZoneInfo((point and point.tz) or (place and place.timezone) or "UTC")


def _between_towns(legs: list[Part]) -> list[Part]:
    rides = [leg for leg in legs if leg.mode != "WALK"] or legs
    local = IN_TOWN | {"BUS"} if any(leg.mode == "COACH" for leg in rides) else IN_TOWN
    from_first = list(dropwhile(lambda leg: leg.mode in local, rides))
    return list(dropwhile(lambda leg: leg.mode in local, from_first[::-1]))[::-1] or rides


def _vehicle(mode: str) -> str:
    if "RAIL" in mode or mode in ("LONG_DISTANCE", "SUBURBAN"):
        return "train"
    return {"COACH": "bus", "WALK": "foot"}.get(mode, mode.lower())


def _listing(row: Itinerary, request: JourneyRequest) -> Listing:
    legs = _between_towns(row.legs)
    first, last = legs[0], legs[-1]
    ride = Ride(
        modes=tuple(_vehicle(leg.mode) for leg in legs),
        operators=tuple(dict.fromkeys(leg.agency_name for leg in legs if leg.agency_name)),
        number=" + ".join(filter(None, (leg.display_name or leg.route_short_name for leg in legs))) or None,
        origin=first.start.stop,
        destination=last.to.stop,
        departs=first.start_time.astimezone(_zone(first.start, request.origin)).replace(tzinfo=None),
        arrives=last.end_time.astimezone(_zone(last.to, request.destination)).replace(tzinfo=None),
        minutes=int((last.end_time - first.start_time).total_seconds()) // 60,
        changes=len(legs) - 1,
        cancelled=any(leg.cancelled for leg in legs),
        timetable_only=True,
    )
    name = f"{' / '.join(ride.operators)} {ride.number or ''}".strip() or ride.modes[0].capitalize()
    quote = f"startTime {first.start_time.isoformat()}, endTime {last.end_time.isoformat()}"
    return Listing(
        title=f"{name} at {ride.departs:%H:%M}", quote=quote, details=ride, notes=("Timetable only",)
    )


SOURCE = Source(TRANSITOUS, search, priced=False)
