"""Kiwi.com's MCP server, which needs no key. A price covers the whole party, both ways."""

from dataclasses import replace
from datetime import datetime
from decimal import Decimal
from itertools import pairwise
from math import ceil
from typing import Any

from pydantic import Field

from backend.market.address import web_link
from backend.market.details import Flight, Leg
from backend.market.listing import Listing, Outcome
from backend.market.money import Money
from backend.market.request import Cabin, FlightRequest
from backend.market.rules.flight import title_of
from backend.market.totals import ceiling
from backend.sources.source import Camel, Found, Line, Query, Service, Source, read_rows, shaped
from backend.sources.suppliers import flight_legs
from backend.sources.suppliers.mcp_tool import ToolRefused, call_tool

KIWI = Service("kiwi", "https://mcp.kiwi.com/")
CABINS = {Cabin.ECONOMY: "M", Cabin.PREMIUM_ECONOMY: "W", Cabin.BUSINESS: "C", Cabin.FIRST: "F"}


class Hop(Camel):
    origin: str = Field(alias="from")
    to: str
    departure_time: datetime
    arrival_time: datetime
    duration_seconds: int = 0
    carrier_name: str = ""
    flight_number: str = ""
    cabin_class: str = ""


class Way(Camel):
    segments: list[Hop] = Field(min_length=1)
    duration_seconds: int = 0


class Baggage(Camel):
    checked_bag: int | None = None


class Itinerary(Camel):
    price: Decimal | None = None
    booking_url: str | None = None
    baggage: Baggage | None = None
    outbound: Way
    inbound: Way | None = None


class Failure(Camel):
    error: Any = None


class Results(Camel):
    itineraries: list[Any]
    currency: str | None = None
    passengers: dict[str, int] = Field(default_factory=dict)


async def search(query: Query[FlightRequest], line: Line) -> Found:
    arguments = _arguments(query.request)
    try:
        return await _ask(arguments, query, line)
    except ToolRefused as refused:
        # That it takes a list of airports is not documented, so a refusal is tried again with the main ones.
        main = {end: str(arguments[end]).partition(",")[0] for end in ("flyFrom", "flyTo")}
        if refused.outcome is not Outcome.ERROR or main.items() <= arguments.items():
            raise
    found = await _ask(arguments | main, query, line)
    return replace(found, detail=f"Only {' to '.join(main.values())} was searched. {found.detail}".strip())


async def _ask(arguments: dict[str, object], query: Query[FlightRequest], line: Line) -> Found:
    data = await call_tool(line, "search-flight", arguments)
    if error := shaped(Failure, data).error:
        raise ToolRefused(str(error))
    results = shaped(Results, data)
    currency = results.currency or query.request.currency  # it may not be the one asked for
    return read_rows(
        Itinerary, results.itineraries, lambda row: _listing(row, currency, sum(results.passengers.values()))
    )


def _arguments(request: FlightRequest) -> dict[str, object]:
    adults, children = flight_legs.adults_and_children(request)
    limit = ceiling(request)
    each, extra = divmod(request.checked_bags, max(adults, 1))
    return {
        "flyFrom": ",".join(request.origin.codes) if request.origin else None,
        "flyTo": ",".join(request.destination.codes) if request.destination else None,
        "departureDate": f"{request.start_date:%d/%m/%Y}",
        "departureDateTo": f"{request.flexible.latest:%d/%m/%Y}" if request.flexible else None,
        "returnDate": f"{request.end_date:%d/%m/%Y}" if request.end_date else None,
        "adults": adults,
        "children": children,
        "infants": request.infants,
        "cabinClass": CABINS[request.cabin],
        "max_sector_stopovers": request.max_stops,
        "select_airlines": ",".join(request.carriers) or None,
        "adults_hold_bags": [each + (adult < extra) for adult in range(adults)]
        if request.checked_bags
        else None,
        "price_to": ceil(limit.amount) if limit and limit.currency == request.currency else None,
        "currency": request.currency,
        "locale": "en",
        "sort": "price",
    }


def _listing(row: Itinerary, currency: str, travellers: int) -> Listing:
    out, back = _leg(row.outbound), _leg(row.inbound) if row.inbound else None
    bags = row.baggage.checked_bag if row.baggage else None
    # Kiwi's trade is joining airlines that do not sell together, and its reply does not say when it has.
    flight = Flight(
        outbound=out,
        inbound=back,
        round_trip=back is not None,
        travellers=travellers or None,
        checked_bags=bags,
        two_tickets=back is not None and _carriers(out).isdisjoint(_carriers(back)),
        self_transfer=any(
            a.carrier != b.carrier for leg in (out, back) if leg for a, b in pairwise(leg.segments)
        ),
    )
    return Listing(
        title=title_of(flight),
        url=web_link(row.booking_url),
        price=None if row.price is None else Money(amount=row.price, currency=currency),
        quote="" if row.price is None else f"price {row.price:f}, currency {currency}",
        details=flight,
        notes=("No checked bag",) if bags == 0 else (),
    )


def _leg(way: Way) -> Leg:
    segments = [
        flight_legs.segment(
            (hop.origin, hop.departure_time),
            (hop.to, hop.arrival_time),
            hop.flight_number,
            hop.carrier_name,
            hop.cabin_class,
            hop.duration_seconds // 60,
        )
        for hop in way.segments
    ]
    return flight_legs.leg(segments, way.duration_seconds // 60)


def _carriers(leg: Leg) -> set[str]:
    return {segment.carrier for segment in leg.segments}


# A reply holds about 15 itineraries, so over more than a week most days would have none.
SOURCE = Source(KIWI, search, longest_range=7)
