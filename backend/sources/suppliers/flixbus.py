"""FlixBus's own website interface, for its buses and trains. It is unofficial, so it is off until turned on."""

import json
from decimal import Decimal
from typing import Any
from urllib.parse import urlencode

from pydantic import AwareDatetime, Field

from backend.domain.categories.names import mentions
from backend.domain.categories.whereabouts import is_in
from backend.domain.details import Ride, Stop
from backend.domain.listing import Listing
from backend.domain.money import Money
from backend.domain.place import Place
from backend.domain.request import JourneyRequest
from backend.sources.source import Found, Query, Service, ServiceClient, Source, Wire, read_rows, shaped
from backend.sources.suppliers.returns import both_ways

FLIXBUS = Service("flixbus", "https://global.api.flixbus.com")
BRANDS = {"bus": "FlixBus", "train": "FlixTrain"}


class City(Wire):
    id: str
    name: str
    country: str = ""
    location: dict[str, float] = Field(default_factory=dict)

    def stop(self, station: str = "") -> Stop:
        where = self.location
        return Stop(
            name=station or self.name, city=self.name, latitude=where.get("lat"), longitude=where.get("lon")
        )


class Cities(Wire):
    cities: list[City]


class End(Wire):
    date: AwareDatetime
    station_id: str = ""


class Part(Wire):
    means_of_transport: str = "bus"
    operator_id: str = ""
    is_marketplace: bool = False
    cheapest_seat: str | None = None


class Price(Wire):
    total: Decimal | None = None
    total_with_platform_fee: Decimal | None = None


class Row(Wire):
    status: str = "available"
    departure: End
    arrival: End
    price: Price = Field(default_factory=Price)
    available: dict[str, int | None] = Field(default_factory=dict)
    legs: list[Part] = Field(default_factory=list)


class Named(Wire):
    name: str = ""
    label: str = ""


class Trip(Wire):
    results: dict[str, Any] | list[Any] | None

    @property
    def rows(self) -> list[Any]:
        return list(self.results.values()) if isinstance(self.results, dict) else self.results or []


class Results(Wire):
    trips: list[Trip]
    stations: dict[str, Named] | list[Any] = Field(default_factory=dict)
    operators: dict[str, Named] | list[Any] = Field(default_factory=dict)


async def search(query: Query[JourneyRequest], client: ServiceClient) -> Found:
    cities: dict[Place | None, City] = {}
    for place in filter(None, (query.request.origin, query.request.destination)):
        if (city := await _city(place, client)) is None:
            return Found(detail=f"It does not serve {place.name}.")
        cities[place] = city

    async def single(request: JourneyRequest) -> Found:
        start, end = cities[request.origin], cities[request.destination]
        day, seats = f"{request.start_date:%d.%m.%Y}", request.heads
        params = {
            "from_city_id": start.id,
            "to_city_id": end.id,
            "departure_date": day,
            "products": json.dumps({"adult": seats}, separators=(",", ":")),
            "currency": request.currency,
            "locale": "en",
            "search_by": "cities",
        }
        reply = await client.send("GET", "/search/service/v4/search", params=params)
        results = shaped(Results, reply.data())
        shop = {"departureCity": start.id, "arrivalCity": end.id, "rideDate": day, "adult": seats}
        url = f"https://shop.flixbus.com/search?{urlencode(shop)}"
        rows = (row for trip in results.trips for row in trip.rows)
        found = read_rows(Row, rows, lambda row: _listing(row, _ride(row, start, end, results), request))
        return Found(found.listings, url=url if query.platform.owns(url) else None, detail=found.detail)

    return await both_ways(query, client, single)


async def _city(place: Place, client: ServiceClient) -> City | None:
    """Its suggestions include namesakes abroad, and towns that only sound alike."""
    reply = await client.send("GET", "/search/autocomplete/cities", params={"q": place.name, "lang": "en"})
    fitting = [
        city
        for city in shaped(Cities, {"cities": reply.data()}).cities
        if is_in(city.stop(), place) and (not place.country or city.country.upper() in ("", place.country))
    ]
    return min(fitting, key=lambda city: not mentions(place.name, city.name), default=None)


def _ride(row: Row, start: City, end: City, results: Results) -> Ride:
    def name(table: dict[str, Named] | list[Any], key: str) -> str:
        named = table.get(key) if isinstance(table, dict) else None  # an empty table is sent as a list
        return named.name or named.label if named else ""

    modes = tuple(part.means_of_transport for part in row.legs)
    operators = (
        name(results.operators, part.operator_id) or (not part.is_marketplace and BRANDS.get(mode))
        for part, mode in zip(row.legs, modes, strict=True)
    )
    seats = {part.cheapest_seat for part in row.legs}
    return Ride(
        modes=modes,
        operators=tuple(dict.fromkeys(operator for operator in operators if operator)),
        origin=start.stop(name(results.stations, row.departure.station_id)),
        destination=end.stop(name(results.stations, row.arrival.station_id)),
        departs=row.departure.date.replace(tzinfo=None),
        arrives=row.arrival.date.replace(tzinfo=None),
        minutes=int((row.arrival.date - row.departure.date).total_seconds()) // 60,
        changes=len(modes) - 1 if modes else None,
        travel_class="standard" if "train" in modes else None,
        sleeper=None if None in seats or not seats else seats == {"SLEEPER"},
        seats=row.available.get("seats"),
    )


def _listing(row: Row, ride: Ride, request: JourneyRequest) -> Listing:
    payable = row.price.total_with_platform_fee
    amount, field = (payable, "total_with_platform_fee") if payable else (row.price.total, "total")
    notes = {"Children are priced as adults": request.children, "A platform fee may be added": not payable}
    return Listing(
        title=f"{' / '.join(ride.operators) or f'Partner {request.category}'} at {ride.departs:%H:%M}",
        price=Money(amount=amount, currency=request.currency) if amount else None,
        quote=f"{field} {amount:f}" if amount else "",
        available=row.status == "available",  # a full one is priced 0
        details=ride,
        notes=tuple(note for note, applies in notes.items() if applies),
    )


SOURCE = Source(FLIXBUS, search)
