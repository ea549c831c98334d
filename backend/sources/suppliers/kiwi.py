"""Kiwi.com's MCP server, which needs no key. A price covers the whole party, both ways."""

from collections.abc import Iterator
from dataclasses import replace
from datetime import datetime, time
from decimal import Decimal
from math import ceil
from typing import Any

from pydantic import Field

from backend.core.failure import SourceFailure, brief, changed
from backend.domain.address import web_link
from backend.domain.categories.flight import RED_EYE_BEFORE_HOUR, title_of
from backend.domain.details import Destination, Flight, Leg
from backend.domain.listing import Listing, Outcome
from backend.domain.money import Money
from backend.domain.place import Place
from backend.domain.request import AirRequest, AnywhereRequest, Cabin, Goal, Window
from backend.sources.source import Camel, Found, Query, Service, ServiceClient, Source, read_rows, shaped
from backend.sources.suppliers import flight_legs
from backend.sources.suppliers.budget import highest_total
from backend.sources.suppliers.mcp_tool import ToolRefused, call_tool, check_no_error

KIWI = Service("kiwi", "https://mcp.kiwi.com/")
CABINS = {Cabin.ECONOMY: "M", Cabin.PREMIUM_ECONOMY: "W", Cabin.BUSINESS: "C", Cabin.FIRST: "F"}
MOST_BAGS_EACH = 2
LONG_HAUL_KM = 4000
FULL_REPLY, MOST_REPLIES = 15, 3


class Hop(Camel):
    origin: str = Field(alias="from")
    to: str
    to_city: str = ""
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
    id: str = ""
    """A part for each segment, joined by `|`. The segments of one ticket share the text before `_`."""
    price: Decimal | None = None
    booking_url: str | None = None
    baggage: Baggage | None = None
    outbound: Way
    inbound: Way | None = None


class Results(Camel):
    itineraries: list[Any]
    currency: str | None = None
    passengers: dict[str, int] = Field(default_factory=dict)


async def search(query: Query[AirRequest], client: ServiceClient) -> Found:
    request = query.request
    arguments = _route(request) | _dates(request) | _party(request) | _limits(request)
    total = await highest_total(request, client)
    arguments |= {"price_to": total and ceil(total), "currency": request.currency, "locale": "en"}
    if isinstance(request, AnywhereRequest):
        return await _explore(arguments | {"flyTo": "anywhere", "one_for_city": True}, query, client)
    return await _with_airports(arguments, query, client)


async def _explore(arguments: dict[str, object], query: Query[AirRequest], client: ServiceClient) -> Found:
    """It lists the cheapest cities and has no pages. Where most may not suit, it is asked again from the last price."""
    found = last = await _with_airports(arguments, query, client)
    for _ in range(MOST_REPLIES - 1 if getattr(query.request, "setting", ()) else 0):
        prices = [row.price for row in last.listings if row.price]
        if len(prices) < FULL_REPLY or prices[0].currency != query.request.currency:
            break
        try:
            last = await _with_airports(
                arguments | {"price_from": ceil(max(p.amount for p in prices))}, query, client
            )
        except SourceFailure as failure:
            return replace(found, detail=f"Dearer places could not be listed: {failure.detail}")
        found = replace(found, listings=(*found.listings, *last.listings))
    return found


async def _with_airports(
    arguments: dict[str, object], query: Query[AirRequest], client: ServiceClient
) -> Found:
    try:
        return await _ask(arguments, query, client)
    except ToolRefused as refused:
        # That it takes a list of airports is not documented, so a refusal is tried again with the main ones.
        main = {end: str(arguments[end]).partition(",")[0] for end in ("flyFrom", "flyTo")}
        if refused.outcome is not Outcome.ERROR or main.items() <= arguments.items():
            raise
    found = await _ask(arguments | main, query, client)
    return replace(found, detail=f"Only {' to '.join(main.values())} was searched. {found.detail}".strip())


async def _ask(arguments: dict[str, object], query: Query[AirRequest], client: ServiceClient) -> Found:
    data = await call_tool(client, "search-flight", arguments)
    check_no_error(data)
    results = shaped(Results, data)
    if moved := next((name for row in results.itineraries for name in _other_ways(row)), None):
        raise changed(f"a way of the journey is under {brief(moved)}")
    currency = results.currency or query.request.currency  # it may not be the one asked for
    travellers, is_open = sum(results.passengers.values()), query.request.destination is None
    return read_rows(Itinerary, results.itineraries, lambda row: _listing(row, currency, travellers, is_open))


def _other_ways(row: object) -> Iterator[str]:
    """A way back is optional, so one under a new name would turn each return into a single."""
    for name, value in row.items() if isinstance(row, dict) else ():
        if name not in ("outbound", "inbound") and isinstance(value, dict) and "segments" in value:
            yield name


def _route(request: AirRequest) -> dict[str, object]:
    def airports(place: Place | None) -> str:
        codes = place.codes if place else ()
        return ",".join([code for code in codes if code not in request.avoided_airports] or codes)

    return {"flyFrom": airports(request.origin), "flyTo": airports(request.destination)}


def _dates(request: AirRequest) -> dict[str, object]:
    span, back = request.flexible, request.end_date
    dates: dict[str, object] = {"departureDate": f"{request.start_date:%d/%m/%Y}"}
    if span:
        dates["departureDateTo"] = f"{span.latest:%d/%m/%Y}"
        dates["fly_days"] = ",".join(str((day + 1) % 7) for day in span.weekdays) or None  # its 0 is Sunday
    if span and span.nights is not None:
        # It counts nights from the landing, which on a long flight may be a day after leaving.
        fewest = max(span.nights - _is_long_haul(request), 0)
        return dates | {"nights_in_dst_from": fewest, "nights_in_dst_to": span.nights}
    return dates | {"returnDate": back and f"{back:%d/%m/%Y}"}


def _is_long_haul(request: AirRequest) -> bool:
    start, end = request.origin, request.destination
    if start is None or end is None or end.latitude is None or end.longitude is None:
        return False
    return (start.km_from(end.latitude, end.longitude) or 0) > LONG_HAUL_KM


def _party(request: AirRequest) -> dict[str, object]:
    adults, children = flight_legs.adults_and_children(request)
    children += request.seated_infants  # its infants sit on a lap, and a seat costs a child's fare
    each, extra = divmod(request.checked_bags, max(adults + children, 1))
    bags = [min(each + (seat < extra), MOST_BAGS_EACH) for seat in range(adults + children)]
    return {
        "adults": adults,
        "children": children,
        "infants": request.infants - request.seated_infants,
        "cabinClass": CABINS[request.cabin],
        "adults_hold_bags": bags[:adults] if request.checked_bags else None,
        "children_hold_bags": bags[adults:] if any(bags[adults:]) else None,
    }


def _limits(request: AirRequest) -> dict[str, object]:
    """It lists about 15 fares, so a wish that is only checked afterwards may leave none."""
    earliest = RED_EYE_BEFORE_HOUR if request.no_red_eye else 0
    # "By 9:00 the next day" allows any hour of the day before.
    lands_any_hour = request.arrival_date not in (None, request.start_date) and not (
        request.arrives and request.arrives.after
    )
    wanted = [code for code in request.carriers if code not in request.avoided_carriers]
    return {
        **_hours("dtime", request.departs, earliest),
        **_hours("atime", None if lands_any_hour else request.arrives),
        **(_hours("ret_dtime", request.returns, earliest) if request.end_date else {}),
        "max_sector_stopovers": request.max_stops,
        "max_fly_duration": request.max_minutes and ceil(request.max_minutes / 60),
        "stopover_from": (request.min_layover_minutes or 0) // 60 or None,
        "stopover_to": request.max_layover_minutes and ceil(request.max_layover_minutes / 60),
        "select_airlines": ",".join(wanted) or None,
        "exclude_airlines": None if wanted else ",".join(request.avoided_carriers) or None,
        "exclude_stopover_airports": ",".join(request.avoided_airports) or None,
        "sort": "duration" if request.goal is Goal.FASTEST else "price",
    }


def _hours(name: str, span: Window | None, earliest: int = 0) -> dict[str, int | None]:
    """It takes whole hours, and no span across midnight."""
    after, before = (span and span.after) or time.min, (span and span.before) or time.max
    if after > before:
        after, before = time.min, time.max
    last = before.hour + bool(before.minute)
    return {
        f"{name}_from": min(max(after.hour, earliest), last) or None,
        f"{name}_to": last if last < 24 else None,
    }


def _tickets(row: Itinerary, legs: list[Leg]) -> list[list[str]]:
    """For each leg, the ticket of each segment. Without a usable id, each airline is taken to sell its own."""
    parts = [part.partition("_")[0] for part in row.id.split("|") if "_" in part]
    if len(parts) != sum(len(leg.segments) for leg in legs):
        return [[segment.carrier for segment in leg.segments] for leg in legs]
    remaining = iter(parts)
    return [[next(remaining) for _ in leg.segments] for leg in legs]


def _listing(row: Itinerary, currency: str, travellers: int, is_open: bool) -> Listing:
    out, back = _leg(row.outbound), _leg(row.inbound) if row.inbound else None
    bags = row.baggage.checked_bag if row.baggage else None
    tickets = _tickets(row, [out, back] if back else [out])
    flight = Flight(
        outbound=out,
        inbound=back,
        round_trip=back is not None,
        travellers=travellers or None,
        checked_bags=bags or None,  # it also sends 0 where it does not know
        two_tickets=back is not None and set(tickets[0]).isdisjoint(tickets[1]),
        self_transfer=any(len(set(leg)) > 1 for leg in tickets),
        destination=Destination(name=city)
        if is_open and (city := row.outbound.segments[-1].to_city)
        else None,
    )
    return Listing(
        title=title_of(flight),
        url=web_link(row.booking_url),
        price=None if row.price is None else Money(amount=row.price, currency=currency),
        quote="" if row.price is None else f"price {row.price:f}, currency {currency}",
        details=flight,
        notes=("No checked bag is listed",) if bags == 0 else (),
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


# A reply holds about 15 itineraries, so over more than a week most days would have none.
SOURCE = Source(KIWI, search, at_once=3, longest_range=7)
