"""Ticketmaster's Discovery API: listings, with no price that can be depended on. Its key travels in the URL."""

from dataclasses import replace
from datetime import UTC, date, datetime, time, timedelta
from decimal import Decimal
from typing import Any, Literal
from zoneinfo import ZoneInfo

from pydantic import Field

from backend.core.failure import changed
from backend.domain import geohash
from backend.domain.address import web_link
from backend.domain.categories.whereabouts import NEAR_AN_AIRPORT_KM, located_near
from backend.domain.details import Show
from backend.domain.listing import Listing
from backend.domain.money import Money
from backend.domain.place import point_of
from backend.domain.request import EventRequest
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

TICKETMASTER = Service(
    "ticketmaster",
    "https://app.ticketmaster.com/discovery/v2/events.json",
    key_setting="TICKETMASTER_API_KEY",
)
STATUSES: dict[str, Literal["cancelled", "postponed", "off_sale"]] = {
    "canceled": "cancelled",
    "cancelled": "cancelled",
    "postponed": "postponed",
    "offsale": "off_sale",
}


class Named(Wire):
    name: str = ""


class Venue(Named):
    city: Named = Field(default_factory=Named)
    location: dict[str, float] = Field(default_factory=dict)


class Related(Wire):
    venues: list[Venue] = Field(default_factory=list)
    attractions: list[Named] = Field(default_factory=list)


class Moment(Camel):
    local_date: date | None = None
    local_time: time | None = None


class Dates(Wire):
    start: Moment = Field(default_factory=Moment)
    end: Moment = Field(default_factory=Moment)
    status: dict[str, str] = Field(default_factory=dict)


class Classification(Camel):
    segment: Named | None = None
    genre: Named | None = None
    sub_genre: Named | None = None


class Range(Wire):
    min: Decimal | None = None
    currency: str | None = None


class Paging(Camel):
    total_elements: int = 0


class Events(Wire):
    events: list[Any]


class Results(Camel):
    found: Events = Field(default=Events(events=[]), alias="_embedded")
    """Absent where nothing was found."""
    page: Paging = Field(default_factory=Paging)


class Event(Camel):
    related: Related = Field(default_factory=Related, alias="_embedded")
    name: str
    url: str | None = None
    dates: Dates = Field(default_factory=Dates)
    classifications: list[Classification] = Field(default_factory=list)
    price_ranges: list[Range] = Field(default_factory=list)


async def search(query: Query[EventRequest], client: ServiceClient) -> Found:
    params = {name: value for name, value in _params(query, client.clock.now()).items() if value}
    async with client.web.pace.turn(client.url, gap=0.5):
        reply = await client.send("GET", params=params | {"apikey": client.key})
    results = shaped(Results, reply.data())
    events, total = results.found.events, results.page.total_elements
    if total and not events:
        raise changed(f"it counts {total} events and lists none")
    found = read_rows(Event, events, _listing)
    if total > len(events) > 0:
        cut = (
            f"These are the earliest {len(events)} of its {total} events. Name a day or an act to see others."
        )
        return replace(found, detail=f"{cut} {found.detail}".strip())
    return found


def _params(query: Query[EventRequest], now: datetime) -> dict[str, object]:
    request, place = query.request, query.request.destination
    zone = ZoneInfo((place and place.timezone) or "UTC")
    first, last = request.start_date, request.end_date or request.start_date
    starts = datetime.combine(first, time.min, zone) if first else now
    ends = datetime.combine(last + timedelta(days=1), time.min, zone) if last else None
    where: dict[str, object] = {"countryCode": place.country if place else request.country}
    # A stadium's address is often a suburb's, so a search by the town's name comes second.
    if near := located_near(request):
        where |= {
            "geoPoint": geohash.encode(point_of(near)),
            "unit": "km",
            "radius": round(place.radius_km or 50) if request.max_km and place else NEAR_AN_AIRPORT_KM,
        }
    elif place and place.kind != "country" and place.latitude is not None and not query.reworded:
        where |= {"geoPoint": geohash.encode(point_of(place)), "unit": "km"}
        where["radius"] = round(place.radius_km or 50)
    elif place and place.kind != "country":
        where["city"] = place.name
    return where | {
        "keyword": request.keyword or request.venue,
        "classificationName": request.kind,
        "startDateTime": f"{starts.astimezone(UTC):%Y-%m-%dT%H:%M:%SZ}",
        "endDateTime": ends and f"{ends.astimezone(UTC):%Y-%m-%dT%H:%M:%SZ}",
        "locale": "en,*",  # by default, events that are not listed in English are left out
        "sort": "date,asc",
        "size": 100,
    }


def _listing(event: Event) -> Listing:
    venue, start = next(iter(event.related.venues), Venue()), event.dates.start
    levels = (level for kind in event.classifications for level in (kind.segment, kind.genre, kind.sub_genre))
    floors = [Money(amount=r.min, currency=r.currency) for r in event.price_ranges if r.min and r.currency]
    show = Show(
        starts=datetime.combine(start.local_date, start.local_time or time.min) if start.local_date else None,
        last_day=None if event.dates.end.local_time else event.dates.end.local_date,
        venue=venue.name or None,
        city=venue.city.name or None,
        latitude=venue.location.get("latitude") or None,  # a venue that is not on its map is at 0, 0
        longitude=venue.location.get("longitude") or None,
        performers=tuple(act.name for act in event.related.attractions),
        genres=tuple(dict.fromkeys(g.name for g in levels if g and g.name not in ("", "Undefined", "Other"))),
        status=STATUSES.get(event.dates.status.get("code", "")),
        tickets_from=min(floors, key=lambda floor: floor.amount, default=None),
    )
    return Listing(
        title=event.name, url=web_link(event.url), quote=f"localDate {start.local_date}", details=show
    )


SOURCE = Source(TICKETMASTER, search, rewords=True, priced=False)
