"""Ferryhopper's MCP server, which needs no key. A price is in euro cents, for one person on one segment."""

import re
from datetime import UTC, datetime, timedelta
from decimal import Decimal
from typing import Any
from urllib.parse import urlencode
from zoneinfo import ZoneInfo

from pydantic import Field

from backend.domain.address import web_link
from backend.domain.categories.whereabouts import km_to
from backend.domain.details import Ride, Stop
from backend.domain.exclusion import Exclusion, Reason
from backend.domain.folding import without_accents
from backend.domain.listing import Listing
from backend.domain.money import Money
from backend.domain.place import Place
from backend.domain.request import FerryRequest
from backend.places.entry import key_of
from backend.places.gazetteer import entries
from backend.sources.source import Camel, Found, Query, Service, ServiceClient, Source, read_rows, shaped
from backend.sources.suppliers.mcp_tool import call_tool, check_no_error
from backend.sources.suppliers.returns import both_ways

FERRYHOPPER = Service("ferryhopper", "https://mcp.ferryhopper.com/mcp")
BOOKING = "https://www.ferryhopper.com/en/booking/results"
OLDER_LIST = "foundDirectItinerariesForTrip"
NOT_SEATS = ("CABIN", "PET")
NOT_EVERY_LINE = "It does not list every line, so a ferry may still run."
NEEDS_VEHICLE = Exclusion(reason=Reason.CONSTRAINT, detail="It takes no passenger without a vehicle.")


class Named(Camel):
    name: str
    code: str | None = None


class Price(Camel):
    total_price_in_cents: int


class Accommodation(Camel):
    type: str
    expected_price: Price | None = None


class Sailing(Camel):
    departure_port: Named
    arrival_port: Named
    departure_date_time: datetime
    arrival_date_time: datetime
    """Both are on the port's own clock, though they end in Z."""
    owner_company: Named | None = None
    vessel: Named | None = None
    vehicle_is_mandatory: bool = False
    accommodations: list[Accommodation]

    @property
    def seats(self) -> list[Accommodation]:
        return [place for place in self.accommodations if not place.type.startswith(NOT_SEATS)]

    @property
    def lowest_cents(self) -> int:
        """0 if no seat has a price."""
        prices = (seat.expected_price.total_price_in_cents for seat in self.seats if seat.expected_price)
        return min((cents for cents in prices if cents > 0), default=0)


class Option(Camel):
    segments: list[Sailing] = Field(min_length=1)
    deep_link: str | None = None


class Way(Camel):
    options: list[Any]


class Results(Camel):
    legs: list[Way]


async def search(query: Query[FerryRequest], client: ServiceClient) -> Found:
    return await both_ways(query, client, lambda request: _single(request, client))


async def _single(request: FerryRequest, client: ServiceClient) -> Found:
    assert request.origin and request.destination
    leg = {
        "departureLocation": _plain(request.origin),
        "arrivalLocation": _plain(request.destination),
        "departureDate": str(request.start_date),
    }
    data = await call_tool(client, "search_ferry_trips", {"legs": [leg]})
    check_no_error(data)
    if OLDER_LIST in data:
        data = {"legs": [{"options": data[OLDER_LIST]}]}
    options: list[Option] = []

    def read(option: Option) -> Listing:
        options.append(option)
        return _listing(option, request)

    found = read_rows(Option, (row for way in shaped(Results, data).legs for row in way.options), read)
    # Seats that all lack a price are a changed reply. Sailings with only cabins are not.
    has_seats = any(all(sailing.seats for sailing in option.segments) for option in options)
    return Found(found.listings, detail=found.detail if options else NOT_EVERY_LINE, unpriced=not has_seats)


def _plain(place: Place) -> str:
    """Its ports go by their English names, without accents."""
    return without_accents(place.name)


def _listing(option: Option, request: FerryRequest) -> Listing:
    first, last = option.segments[0], option.segments[-1]
    cents = [sailing.lowest_cents for sailing in option.segments]
    operators = (sailing.owner_company.name.title() for sailing in option.segments if sailing.owner_company)
    departs, arrives = (
        when.replace(tzinfo=None) for when in (first.departure_date_time, last.arrival_date_time)
    )
    ride = Ride(
        modes=("ferry",) * len(cents),
        operators=tuple(dict.fromkeys(operators)),
        origin=_port(first.departure_port.name, request.origin),
        destination=_port(last.arrival_port.name, request.destination),
        departs=departs,
        arrives=arrives,
        minutes=_minutes(departs, arrives, request),
        changes=len(cents) - 1,
        timetable_only=not all(cents),
    )
    euros = Decimal(sum(cents)).scaleb(-2)
    vessels = " + ".join(sailing.vessel.name.title() for sailing in option.segments if sailing.vessel)
    notes = (
        vessels,
        "An indicative fare for the cheapest seat, with no vehicle" if all(cents) else "",
        "Children are priced as adults" if request.children and all(cents) else "",
    )
    return Listing(
        title=f"{' / '.join(ride.operators) or 'Ferry'} at {departs:%H:%M}",
        url=web_link(option.deep_link) or _link(first.departure_port, last.arrival_port, departs, request),
        price=Money(amount=euros, currency="EUR") if all(cents) else None,
        per="person",
        quote=f"totalPriceInCents {' + '.join(map(str, cents))} (euro cents, so {euros:f})"
        if all(cents)
        else "",
        details=ride,
        notes=tuple(filter(None, notes)),
        ruled_out=NEEDS_VEHICLE if any(sailing.vehicle_is_mandatory for sailing in option.segments) else None,
    )


def _port(name: str, wanted: Place | None) -> Stop:
    """Placed by its exact name or a part, as in "SANTORINI (THIRA)". A near miss may be on another continent."""
    places = (entry.place(name) for part in re.split(r"[(),/]| - ", name) for entry in entries(key_of(part)))
    title = name.title()
    stops = [
        Stop(name=title, latitude=p.latitude, longitude=p.longitude) for p in places if p.kind != "country"
    ]
    return min(stops, key=lambda stop: (wanted and km_to(stop, wanted)) or 0, default=Stop(name=title))


def _minutes(departs: datetime, arrives: datetime, request: FerryRequest) -> int | None:
    start, end = (place.timezone if place else None for place in (request.origin, request.destination))
    if not (start and end):
        return None
    left, landed = departs.replace(tzinfo=ZoneInfo(start)), arrives.replace(tzinfo=ZoneInfo(end))
    return max(0, (landed.astimezone(UTC) - left.astimezone(UTC)) // timedelta(minutes=1)) or None


def _link(start: Named, end: Named, departs: datetime, request: FerryRequest) -> str | None:
    if not (start.code and end.code):
        return None
    asked = {
        "itinerary": f"{start.code},{end.code}",
        "dates": f"{departs:%Y%m%d}",
        "passengers": request.travellers,
    }
    return f"{BOOKING}?{urlencode(asked, safe=',')}"


SOURCE = Source(FERRYHOPPER, search, at_once=3)
