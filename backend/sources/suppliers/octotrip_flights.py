"""OctoTrip's MCP server for flights, which needs no key. A price covers the whole party, both ways."""

import re
from datetime import date, datetime, time, timedelta
from decimal import Decimal
from typing import Any

from pydantic import Field

from backend.domain.address import web_link
from backend.domain.categories.flight import title_of
from backend.domain.details import Flight, Leg
from backend.domain.listing import Listing
from backend.domain.money import Money
from backend.domain.request import Cabin, FlightRequest
from backend.sources.source import Found, Query, Service, ServiceClient, Source, Wire, read_rows, shaped
from backend.sources.suppliers import flight_legs
from backend.sources.suppliers.octotrip_server import ask

OCTOTRIP_FLIGHTS = Service("octotrip_flights", "https://mcp.octotrip.app/flights/mcp")
CABINS = {Cabin.ECONOMY: "Y", Cabin.BUSINESS: "C"}
CHECKED_BAGS = re.compile(r"(?P<none>no checked bag)|checked bag\w*: (?P<each>\d) piece", re.IGNORECASE)


class Hop(Wire):
    flight_number: str
    carrier: str = ""
    departure: str
    arrival: str
    departure_date: date
    departure_time: time
    arrival_date: date
    arrival_time: time
    duration_minutes: int | None = None


class Way(Wire):
    legs: list[Hop] = Field(min_length=1)
    stops: int = 0


class Fare(Wire):
    price: Decimal | None = None
    currency: str
    flight_numbers: list[str] = Field(default_factory=list)
    baggage: str = ""
    gate: str | None = None
    """The agency that sells it."""
    booking_url: str | None = None
    outbound: Way
    back: Way | None = Field(default=None, alias="return")


class Party(Wire):
    adults: int = 0
    children: int = 0
    infants: int = 0


class Results(Wire):
    results: list[Any]
    query: Party = Party()


def declines(request: FlightRequest) -> str | None:
    return None if request.cabin in CABINS else "It has fares only in economy and business."


async def search(query: Query[FlightRequest], client: ServiceClient) -> Found:
    request = query.request
    origin, destination = flight_legs.main_route(request)
    arguments = {
        "origin": origin,
        "destination": destination,
        "departure_date": str(request.start_date),
        "return_date": request.end_date and str(request.end_date),
        **_party(request).model_dump(),
        "trip_class": CABINS[request.cabin],
        "currency": request.currency,
        "locale": "en",
    }
    found = await ask(client, arguments)
    if not isinstance(found, Found):
        results = shaped(Results, found)
        found = read_rows(Fare, results.results, lambda fare: _listing(fare, results.query, request))
    return flight_legs.on_route(found, request, (origin, destination))


def _party(request: FlightRequest) -> Party:
    adults, children = flight_legs.adults_and_children(request)
    seated = request.seated_infants  # a seat costs a child's fare
    return Party(adults=adults, children=children + seated, infants=request.infants - seated)


def _listing(fare: Fare, priced_for: Party, request: FlightRequest) -> Listing:
    bags = CHECKED_BAGS.search(fare.baggage)
    flight = Flight(
        outbound=_leg(fare.outbound),
        inbound=fare.back and _leg(fare.back),
        round_trip=fare.back is not None or len(fare.flight_numbers) > len(fare.outbound.legs),
        travellers=sum(priced_for.model_dump().values()) or None,
        checked_bags=int(bags["each"] or 0) * request.heads if bags else None,
    )
    return Listing(
        title=title_of(flight),
        url=web_link(fare.booking_url),
        seller=fare.gate,
        price=None if fare.price is None else Money(amount=fare.price, currency=fare.currency),
        quote="" if fare.price is None else f"price {fare.price:f}, currency {fare.currency}",
        details=flight,
        notes=(fare.baggage,) if fare.baggage else (),
    )


def _leg(way: Way) -> Leg:
    segments = [
        flight_legs.segment(
            (hop.departure, datetime.combine(hop.departure_date, hop.departure_time)),
            (hop.arrival, datetime.combine(hop.arrival_date, hop.arrival_time)),
            hop.flight_number,
            hop.carrier,
            "",
            hop.duration_minutes,
        )
        for hop in way.legs
    ]
    # It does not say whether its own duration counts the waits, so the clocks decide where they can.
    leg = flight_legs.leg(segments, None)
    waits = sum(minutes for _, minutes in leg.layovers)
    minutes = leg.minutes or sum(segment.minutes for segment in segments) + waits
    return leg.but(minutes=minutes, unlisted_stops=max(0, way.stops - leg.stops))


SOURCE = Source(OCTOTRIP_FLIGHTS, search, declines=declines, lifetime=timedelta(minutes=15))
