"""Google Flights, through SerpApi.

A price is for the whole party. A round trip's first reply lists outbound flights, each priced as the whole
trip; opening one lists its ways back, again priced as the whole trip, and opening that lists its sellers.
A multi-city reply likewise lists first legs, each priced as the whole trip.
"""

import json
import re
from contextlib import suppress
from dataclasses import replace
from datetime import UTC, datetime
from decimal import Decimal
from math import ceil
from typing import Any

from pydantic import Field

from backend.domain.address import web_link
from backend.domain.categories.flight import title_of
from backend.domain.details import Flight, Leg
from backend.domain.listing import Listing, PastPrice, UsualPrice
from backend.domain.money import Money
from backend.domain.place import Place
from backend.domain.request import Cabin, FlightRequest, Window
from backend.domain.totals import LEAST, MOST
from backend.sources.source import (
    Found,
    Query,
    ServiceClient,
    Source,
    Wire,
    check_not_moved,
    read_rows,
    shaped,
)
from backend.sources.suppliers import flight_legs, serpapi
from backend.sources.suppliers.budget import highest_total

CLASSES = {Cabin.ECONOMY: 1, Cabin.PREMIUM_ECONOMY: 2, Cabin.BUSINESS: 3, Cabin.FIRST: 4}
LISTS = ("other_flights", "best_flights")
# The list of ways back now and then shows about three times the real fare.
GLITCH_FACTOR = Decimal("2.5")


class Airport(Wire):
    id: str
    time: datetime


class Hop(Wire):
    departure_airport: Airport
    arrival_airport: Airport
    flight_number: str = ""
    airline: str = ""
    travel_class: str = ""
    duration: int | None = None
    legroom: str = ""
    often_delayed_by_over_30_min: bool = False


class Option(Wire):
    flights: list[Hop] = Field(min_length=1)
    total_duration: int | None = None
    price: Decimal | None = None
    type: str | None = None
    extensions: list[str] = Field(default_factory=list)
    departure_token: str | None = None
    booking_token: str | None = None


class Ticket(Wire):
    book_with: str
    price: Decimal | None = None
    option_title: str | None = None
    baggage_prices: list[str] = Field(default_factory=list)


class Booking(Wire):
    together: Ticket
    separate_tickets: bool = False


class Insights(Wire):
    typical_price_range: list[Decimal | None] = Field(default_factory=list)
    price_history: Any = None
    """Pairs of seconds since 1970 and a price. An odd one must not cost the fares."""


class Results(serpapi.Page):
    best_flights: list[Any] = Field(default_factory=list)
    other_flights: list[Any] = Field(default_factory=list)
    booking_options: list[dict[str, Any]] = Field(default_factory=list)
    price_insights: Insights | None = None


async def search(query: Query[FlightRequest], client: ServiceClient) -> Found:
    results, currency = await _ask(query, client)
    found = _options(results, currency, query.request)
    insights = results.price_insights or Insights()
    usual = [Money(amount=amount, currency=currency) for amount in insights.typical_price_range if amount]
    return replace(
        found,
        usual=UsualPrice(low=usual[0], high=usual[1]) if len(usual) == 2 else None,
        past=_past(insights.price_history, currency),
    )


def _past(history: object, currency: str) -> tuple[PastPrice, ...]:
    past = []
    for point in history if isinstance(history, list) else ():
        with suppress(TypeError, ValueError, OverflowError, OSError):
            seconds, amount = point
            price = Money(amount=amount, currency=currency)
            if LEAST <= price.amount < MOST:
                past.append(PastPrice(at=datetime.fromtimestamp(int(seconds), UTC), price=price))
    return tuple(past)


async def open_fare(query: Query[FlightRequest], listing: Listing, client: ServiceClient) -> Found:
    if not (listing.handle and listing.price and isinstance(flight := listing.details, Flight)):
        return Found()
    name, _, token = listing.handle.partition("=")
    results, currency = await _ask(query, client, **{name: token})
    if name == "booking_token":
        seats = query.request.heads
        sold_whole = (option for option in results.booking_options if "together" in option)
        found = read_rows(
            Booking, sold_whole, lambda booking: _sold(booking, listing, flight, currency, seats)
        )
    else:
        found = _options(results, currency, query.request, flight.outbound)
    priced = tuple(option for option in found.listings if option.price)
    believable = any(
        option.price and option.price.amount < listing.price.amount * GLITCH_FACTOR for option in priced
    )
    return Found(priced if believable else ())


async def _ask(query: Query[FlightRequest], client: ServiceClient, **token: str) -> tuple[Results, str]:
    request = query.request
    total = await highest_total(request, client)
    adults, children = flight_legs.adults_and_children(request)
    params = {
        **_route(request),
        "travel_class": CLASSES[request.cabin],
        "adults": adults,
        "children": children or None,
        "infants_in_seat": request.seated_infants or None,
        "infants_on_lap": request.infants - request.seated_infants or None,
        "stops": request.max_stops + 1 if request.max_stops in (0, 1, 2) else None,
        "include_airlines": ",".join(request.carriers) or None,
        "exclude_airlines": None if request.carriers else ",".join(request.avoided_carriers) or None,
        "max_duration": request.max_minutes,
        "exclude_conns": ",".join(request.avoided_airports) or None,
        "max_price": total and ceil(total),
        "currency": request.currency,
        "deep_search": query.reworded or None,
    }
    reply = await serpapi.ask(client, query, "google_flights", params | token, holds=() if token else LISTS)
    if not token:
        check_not_moved(Option, reply, *LISTS)
    results = shaped(Results, reply)
    return results, results.search_parameters.currency or request.currency


def _route(request: FlightRequest) -> dict[str, object]:
    def ends(origin: Place | None, destination: Place | None) -> dict[str, str]:
        named = {"departure_id": origin, "arrival_id": destination}
        return {name: ",".join(place.codes) for name, place in named.items() if place}

    if request.legs:
        legs = [ends(leg.origin, leg.destination) | {"date": str(leg.date)} for leg in request.legs]
        return {"type": 3, "multi_city_json": json.dumps(legs)}
    return {
        **ends(request.origin, request.destination),
        "outbound_date": request.start_date,
        "return_date": request.end_date,
        "type": 1 if request.end_date else 2,
        "outbound_times": _hours(request.departs),
        "return_times": _hours(request.returns) if request.end_date else None,
    }


def _hours(span: Window | None) -> str | None:
    """Google takes whole hours, the last one included, and no span across midnight."""
    if span is None:
        return None
    first, last = span.after.hour if span.after else 0, span.before.hour if span.before else 23
    return f"{first},{last}" if first <= last else None


def _options(results: Results, currency: str, request: FlightRequest, outbound: Leg | None = None) -> Found:
    url = web_link(str(results.search_metadata.get("google_flights_url", "")))

    def read(option: Option) -> Listing:
        remarks = " ".join(option.extensions).lower()
        flight = Flight(
            outbound=outbound or _leg(option),
            inbound=_leg(option) if outbound else None,
            round_trip=option.type.lower() == "round trip" if option.type else request.end_date is not None,
            checked_bags=_free_bags(remarks, request.heads),
            refundable=_refundable(remarks),
            self_transfer=bool(re.search("self.transfer", remarks)),
            two_tickets="separate tickets" in remarks,
            is_basic=any("basic" in hop.travel_class.lower() for hop in option.flights)
            or "basic economy" in remarks
            or None,
        )
        tokens = {"departure_token": option.departure_token, "booking_token": option.booking_token}
        is_one_leg = bool(request.legs) and (option.type or "").lower() != "multi-city"
        return Listing(
            title=title_of(flight),
            url=url,
            price=None if option.price is None else Money(amount=option.price, currency=currency),
            quote="" if option.price is None else f"price {option.price:f}, currency {currency}",
            details=flight,
            notes=tuple(remark for remark in option.extensions if "bag" in remark.lower()),
            handle=next(
                (f"{name}={token}" for name, token in tokens.items() if token and not request.legs), None
            ),
            lead=is_one_leg,
        )

    return replace(read_rows(Option, results.best_flights + results.other_flights, read), url=url)


def _leg(option: Option) -> Leg:
    segments = [
        flight_legs.segment(
            (hop.departure_airport.id, hop.departure_airport.time),
            (hop.arrival_airport.id, hop.arrival_airport.time),
            hop.flight_number,
            hop.airline,
            hop.travel_class,
            hop.duration,
        ).but(legroom_inches=_inches(hop.legroom), often_delayed=hop.often_delayed_by_over_30_min)
        for hop in option.flights
    ]
    return flight_legs.leg(segments, option.total_duration)


def _inches(legroom: str) -> int | None:
    found = re.fullmatch(r"(\d{2,3}) ?(in|cm)", legroom.strip())
    return round(int(found[1]) / (2.54 if found[2] == "cm" else 1)) if found else None


def _refundable(remarks: str) -> bool | None:
    if re.search("no refund|non-?refundable", remarks):
        return False
    return True if "full refund" in remarks else None


def _free_bags(remarks: str, passengers: int) -> int | None:
    if free := re.search(r"(\d) free checked|(\d)\w\w checked bag free", remarks):
        return int(free[1] or free[2]) * passengers
    return 0 if "checked baggage for a fee" in remarks else None


def _sold(booking: Booking, listing: Listing, flight: Flight, currency: str, seats: int) -> Listing:
    ticket = booking.together
    # The seller's own link is a form to post, so the offer keeps Google's.
    return listing.but(
        seller=f"{ticket.book_with} ({ticket.option_title})" if ticket.option_title else ticket.book_with,
        price=None if ticket.price is None else Money(amount=ticket.price, currency=currency),
        quote=f"book with {ticket.book_with}, price {ticket.price}, currency {currency}",
        details=flight.but(
            two_tickets=flight.two_tickets or booking.separate_tickets,
            is_basic="basic" in ticket.option_title.lower() if ticket.option_title else flight.is_basic,
            checked_bags=_free_bags(" ".join(ticket.baggage_prices).lower(), seats) or flight.checked_bags,
        ),
        notes=tuple(ticket.baggage_prices) or listing.notes,
        handle=None,
    )


SOURCE = Source(serpapi.SERPAPI, search, open=open_fare, rewords=True)
