"""Skiplagged's MCP server, for flights, hotels and cars. Its terms allow personal use only, so it is off by default.

A fare is for the whole party. It does not say whether a stay's price is for one room or all, so for several rooms
that is only a lead.
"""

import re
from datetime import datetime
from decimal import Decimal
from typing import Any

from pydantic import AliasChoices, Field

from backend.domain.address import web_link
from backend.domain.categories.car import at_airport, desk_name
from backend.domain.categories.flight import title_of
from backend.domain.details import Flight, Leg, Rental, Stay, Stop
from backend.domain.listing import Listing
from backend.domain.money import Money
from backend.domain.request import BaseRequest, Cabin, CarRequest, FlightRequest, HotelRequest
from backend.sources.links import full_name
from backend.sources.source import Camel, Found, Query, Service, ServiceClient, Source, read_rows, shaped
from backend.sources.suppliers import flight_legs
from backend.sources.suppliers.mcp_tool import call_tool
from backend.sources.suppliers.rentals import class_of, gearbox_of

SKIPLAGGED = Service("skiplagged", "https://mcp.skiplagged.com/mcp")
STOPS: dict[int | None, str] = {0: "none", 1: "one"}
FLIGHT_NUMBER = re.compile(r"\b[A-Z0-9]{2}\d{1,4}\b")
NOT_LIKE_FOR_LIKE = re.compile(r"hidden.?city|virtual.?interlin", re.IGNORECASE)


class Price(Camel):
    amount: Decimal
    currency: str = "USD"
    usd_amount: Decimal | None = None


class End(Camel):
    airport: str
    date_time: datetime


class Way(Camel):
    id: str = ""
    airlines: str = ""
    departure: End
    arrival: End
    layovers: int = 0


class Fare(Way):
    price: Price
    deep_link: str | None = None
    return_flight: Way | None = None


class Hotel(Camel):
    name: str
    rating: dict[str, Any] | None = None
    price: Price | None = None
    deep_link: str | None = None


class Car(Camel):
    vehicle_name: str
    company_name: str | None = None
    transmission: str | None = None
    passengers: int | None = None
    unlimited_mileage: bool | None = None
    free_cancellation: bool | None = None
    total_price_in_dollars: Decimal | None = None
    booking_link: str | None = None


class Results(Camel):
    rows: list[Any] = Field(validation_alias=AliasChoices("flights", "results"))
    search_url: str | None = None


async def search(query: Query[BaseRequest], client: ServiceClient) -> Found:
    request = query.request
    if isinstance(request, FlightRequest):
        return await _flights(request, client)
    if isinstance(request, HotelRequest):
        return await _hotels(request, client)
    assert isinstance(request, CarRequest)
    return await _cars(request, client)


async def _ask(client: ServiceClient, tool: str, **arguments: object) -> Results:
    return shaped(Results, await call_tool(client, tool, arguments, handshake=True))


async def _flights(request: FlightRequest, client: ServiceClient) -> Found:
    adults, children = flight_legs.adults_and_children(request)
    results = await _ask(
        client,
        "sk_flights_search",
        origin=request.origin and request.origin.codes[0],
        destination=request.destination and request.destination.codes[0],
        departureDate=str(request.start_date),
        returnDate=request.end_date and str(request.end_date),
        adults=adults,
        children=children or None,
        fareClass="premium" if request.cabin is Cabin.PREMIUM_ECONOMY else request.cabin,
        maxStops=STOPS.get(request.max_stops),
        sort="price",
        limit=30,
        currency=request.currency,
        includeHiddenCity=False,
        includeVirtualInterlining=False,
    )
    plain = (row for row in results.rows if not _is_not_like_for_like(row))
    found = read_rows(Fare, plain, lambda fare: _fare(fare, request))
    return Found(found.listings, url=web_link(results.search_url), detail=found.detail)


def _is_not_like_for_like(row: object) -> bool:
    """A row's own `attributes` describe only the way out."""
    if not isinstance(row, dict):
        return False
    return bool(NOT_LIKE_FOR_LIKE.search(str(row.get("attributes")))) or _is_not_like_for_like(
        row.get("returnFlight")
    )


def _fare(fare: Fare, request: FlightRequest) -> Listing:
    # Its id ends in "trip=", the flights out, a comma, and the flights back.
    numbers = FLIGHT_NUMBER.findall(fare.id.partition("trip=")[2])
    out, back = numbers[: fare.layovers + 1], numbers[fare.layovers + 1 :]
    home = fare.return_flight
    inbound = home and _leg(home, back or FLIGHT_NUMBER.findall(home.id.partition("trip=")[2]))
    flight = Flight(outbound=_leg(fare, out), inbound=inbound, round_trip=inbound is not None)
    # A leg is held to the wanted airlines by its first flight alone.
    is_unchecked = (request.carriers or request.avoided_carriers) and len({n[:2] for n in numbers}) > 1
    # It is not told of infants, so its price would leave them out.
    listing = Listing(title=title_of(flight), url=web_link(fare.deep_link), details=flight)
    return _priced(listing, fare.price).but(lead=bool(request.infants or is_unchecked))


def _leg(way: Way, numbers: list[str]) -> Leg:
    start, end = way.departure, way.arrival
    minutes = int((end.date_time - start.date_time).total_seconds()) // 60
    ends = (start.airport, start.date_time), (end.airport, end.date_time)
    segment = flight_legs.segment(*ends, "".join(numbers[:1]), way.airlines, "", minutes)
    segment = segment.but(number=" + ".join(f"{number[:2]} {number[2:]}" for number in numbers))
    return Leg(segments=(segment,), minutes=minutes, unlisted_stops=max(way.layovers, len(numbers) - 1))


async def _hotels(request: HotelRequest, client: ServiceClient) -> Found:
    results = await _ask(
        client,
        "sk_hotels_search",
        city=full_name(request.destination),
        checkin=str(request.start_date),
        checkout=str(request.end_date),
        numAdults=request.heads,
        numRooms=request.rooms,
        sort="price",
        currency=request.currency,
    )

    def read(hotel: Hotel) -> Listing:
        stars = int((hotel.rating or {}).get("stars") or 0) or None
        stay = Stay(check_in=request.start_date, check_out=request.end_date, stars=stars)
        listing = Listing(title=hotel.name, url=web_link(hotel.deep_link), per="night", details=stay)
        return _priced(listing, hotel.price).but(unknown=("tax",), lead=request.rooms > 1)

    return read_rows(Hotel, results.rows, read)


async def _cars(request: CarRequest, client: ServiceClient) -> Found:
    places = (request.destination, request.dropoff)
    start, end = (place and (place.codes[0] if at_airport(place) else full_name(place)) for place in places)
    results = await _ask(
        client,
        "sk_cars_search",
        pickupLocation=start,
        dropoffLocation=end,
        pickupDate=str(request.start_date),
        dropoffDate=str(request.end_date),
        pickupTime=request.pickup_time and f"{request.pickup_time:%H:%M}",
        dropoffTime=request.dropoff_time and f"{request.dropoff_time:%H:%M}",
    )
    pickup, dropoff = (place and Stop(name=desk_name(place)) for place in places)
    terms = Rental(
        pickup_date=request.start_date, dropoff_date=request.end_date, pickup=pickup, dropoff=dropoff
    )

    def read(car: Car) -> Listing:
        rental = terms.but(
            car_class=class_of(car.vehicle_name),
            transmission=gearbox_of(car.transmission or ""),
            seats=car.passengers,
            mileage={True: "unlimited", False: "limit not stated", None: None}[car.unlimited_mileage],
            refundable=car.free_cancellation,
        )
        url, total = web_link(car.booking_link), car.total_price_in_dollars
        listing = Listing(title=car.vehicle_name, seller=car.company_name, url=url, details=rental)
        return _priced(listing, Price(amount=total) if total else None)

    return read_rows(Car, results.rows, read)


def _priced(listing: Listing, price: Price | None) -> Listing:
    if price is None:
        return listing
    dollars = f" {price.usd_amount:f}" if price.usd_amount else ""
    return listing.but(
        price=Money(amount=price.amount, currency=price.currency),
        quote=f"amount {price.amount:f}, currency {price.currency}",
        notes=() if price.currency == "USD" else (f"Approximate: its own conversion from{dollars} USD",),
    )


SOURCE = Source(SKIPLAGGED, search, at_once=2)  # a burst is refused for minutes
