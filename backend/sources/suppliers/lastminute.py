"""lastminute.com's MCP server for flights, which needs no key.

A fare is a summary: its two ends and their clock times, with no dates, flight numbers or places of change.
"""

import re
from datetime import UTC, date, datetime, time, timedelta
from functools import cache
from typing import Any
from zoneinfo import ZoneInfo

from pydantic import Field

from backend.core.threads import off_loop
from backend.domain.address import web_link
from backend.domain.categories.flight import title_of
from backend.domain.details import Flight, Leg, Segment
from backend.domain.listing import Listing
from backend.domain.request import Cabin, FlightRequest
from backend.pages.prices import Market, read_price
from backend.places import airport
from backend.sources.goods import from_minor_units
from backend.sources.source import Found, Query, Service, ServiceClient, Source, Wire, read_rows, shaped
from backend.sources.suppliers import flight_legs
from backend.sources.suppliers.guests import ASSUMED_AGE
from backend.sources.suppliers.mcp_tool import ToolRefused, call_tool, check_no_error

LASTMINUTE = Service("lastminute", "https://mcp.lastminute.com/mcp")
CABINS = {
    Cabin.ECONOMY: "ECONOMY",
    Cabin.PREMIUM_ECONOMY: "PREMIUM_ECONOMY",
    Cabin.BUSINESS: "BUSINESS",
    Cabin.FIRST: "FIRST_CLASS",
}
MOST_FARES = 20
AIRPORT_AND_TIME = re.compile(r"\b([A-Z]{3}) (\d\d:\d\d)")
DURATION = re.compile(r"(?:(?P<days>\d+) days?\D*)?(?:(?P<hours>\d+) h\D*)?(?:(?P<minutes>\d+) min\w*)?")
DAY = timedelta(days=1)


class Fare(Wire):
    airline: str = ""
    carrier_id: str = ""
    price_amount: int | None = None
    """In cents."""
    price: str = ""
    price_format: str = "single"
    stops: str
    """Such as "Direct" or "1 stop", and for a return "Both Direct" or "Out: 1 | Ret: 0"."""
    deeplink: str | None = None
    departure: str = ""
    arrival: str = ""
    duration: str = ""
    outbound: str = ""
    back: str = Field(default="", alias="return")
    duration_out: str = ""
    duration_ret: str = ""


class Verdict(Wire):
    success: bool = True
    message: str = "the search did not succeed"


class Results(Wire):
    flights: list[Any]
    currency: str


async def search(query: Query[FlightRequest], client: ServiceClient) -> Found:
    request = query.request
    origin, destination = await off_loop(lambda: _route(request))
    adults, children = flight_legs.adults_and_children(request)
    ages = [age for age in request.child_ages if age < flight_legs.ADULT_FROM_AGE]
    ages += [ASSUMED_AGE] * (children - len(ages) + request.seated_infants)  # a seat costs a child's fare
    arguments = {
        "departure": origin,
        "arrival": destination,
        "start_date": str(request.start_date),
        "end_date": request.end_date and str(request.end_date),
        "adults": adults,
        "children_ages": ",".join(map(str, ages)) or None,
        "infants_ages": ",".join("0" * (request.infants - request.seated_infants)) or None,
        "flight_class": CABINS[request.cabin],
        "max_stops": None if request.max_stops is None else str(request.max_stops),
        "max_results": MOST_FARES,
        "language": "en",  # it chooses the currency too, and the words of stops and durations
    }
    data = await call_tool(client, "search_flights", arguments)
    check_no_error(data)
    if not (verdict := shaped(Verdict, data)).success:
        raise ToolRefused(verdict.message)
    results = shaped(Results, data)
    found = read_rows(Fare, results.flights, lambda fare: _listing(fare, results.currency, request))
    return flight_legs.on_route(found, request, (origin, destination))


def _route(request: FlightRequest) -> tuple[str, str]:
    """It takes a town's own code, such as LON. The low-cost airlines that it mostly lists seldom use the main airport."""
    start, end = (
        _town_codes().get(code, code) if place and len(place.codes) > 1 else code
        for code, place in zip(
            flight_legs.main_route(request), (request.origin, request.destination), strict=True
        )
    )
    return start, end


@cache
def _town_codes() -> dict[str, str]:
    import airportsdata

    return {code: town for town, entry in airportsdata.load_iata_macs().items() for code in entry["airports"]}


def _listing(fare: Fare, currency: str, request: FlightRequest) -> Listing:
    assert request.start_date
    if fare.outbound:
        stops_out, stops_back = _stops(fare.stops, ways=2)
        out = _leg(fare, fare.outbound, request.start_date, fare.duration_out, stops_out)
        back = _leg(fare, fare.back, request.end_date or request.start_date, fare.duration_ret, stops_back)
    else:
        (stops,) = _stops(fare.stops, ways=1)
        out, back = (
            _leg(fare, f"{fare.departure} {fare.arrival}", request.start_date, fare.duration, stops),
            None,
        )
    flight = Flight(outbound=out, inbound=back, round_trip=back is not None)
    # The sign that it shows is what the buyer will be charged in, whatever the reply's heading says.
    shown = read_price(fare.price, Market(currency=currency))
    price, quote = None, ""
    if fare.price_amount is not None:
        price, quote = from_minor_units(
            fare.price_amount, shown.currency if shown else currency, "price_amount", 2
        )
    return Listing(
        title=title_of(flight),
        url=web_link(fare.deeplink),
        price=price,
        quote=quote,
        lead=fare.price_format != "single",
        details=flight,
        unconfirmed=(f"that this price is for all {request.travellers} of you",)
        if request.travellers > 1
        else (),
        notes=("It does not say where you change, or on how many tickets",)
        if any(leg.stops for leg in flight.legs)
        else (),
    )


def _stops(said: str, ways: int) -> list[int]:
    if re.fullmatch(r"(both )?direct", said.strip(), re.IGNORECASE):
        return [0] * ways
    return [int(number) for number in re.findall(r"\d+", said)]


def _leg(fare: Fare, summary: str, day: date, duration: str, stops: int) -> Leg:
    (origin, leaves), (destination, lands) = AIRPORT_AND_TIME.findall(summary)
    departs = datetime.combine(day, time.fromisoformat(leaves), _zone(origin))
    arrives = datetime.combine(day, time.fromisoformat(lands), _zone(destination))
    # Of the days on which it could land at that time: the one that fits the duration, or with none the first.
    gap, stated = arrives.astimezone(UTC) - departs.astimezone(UTC), _duration(duration)
    if stops and not stated:
        raise ValueError("with a change, it may land on any day")
    arrives += DAY * (round((stated - gap) / DAY) if stated else -(gap // DAY))
    minutes = (arrives.astimezone(UTC) - departs.astimezone(UTC)) // timedelta(minutes=1)
    whole_way = Segment(
        origin=origin,
        destination=destination,
        departs=departs.replace(tzinfo=None),
        arrives=arrives.replace(tzinfo=None),
        carrier=fare.carrier_id,
        carrier_name=fare.airline,
        number="",
        minutes=minutes,
    )
    return Leg(segments=(whole_way,), minutes=minutes, unlisted_stops=stops)


def _duration(said: str) -> timedelta:
    """From such as "2 hours and 5 min". Zero if it cannot be read."""
    found = DURATION.fullmatch(said.strip())
    return (
        timedelta(**{unit: int(number) for unit, number in found.groupdict("0").items()})
        if found
        else timedelta()
    )


def _zone(code: str) -> ZoneInfo:
    if (place := airport(code)) is None or place.timezone is None:
        raise LookupError(code)
    return ZoneInfo(place.timezone)


SOURCE = Source(LASTMINUTE, search, at_once=3)
