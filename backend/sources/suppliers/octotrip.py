"""OctoTrip's MCP server for rental cars, which needs no key. Its links are affiliate links."""

from decimal import Decimal
from typing import Any

from backend.domain.address import web_link
from backend.domain.details import Rental
from backend.domain.listing import Listing
from backend.domain.money import Money
from backend.domain.request import CarRequest
from backend.sources.source import Found, Query, Service, ServiceClient, Source, Wire, read_rows, shaped
from backend.sources.suppliers.octotrip_server import ask
from backend.sources.suppliers.rentals import class_of, gearbox_of, location_of
from backend.sources.suppliers.stops import located

OCTOTRIP = Service("octotrip", "https://mcp.octotrip.app/rental-cars/mcp")


class Car(Wire):
    name: str
    vendor: str | None = None
    category: str | None = None
    sipp: str | None = None
    price: Decimal | None = None
    pay_later: Decimal | None = None
    currency: str | None = None
    transmission: str | None = None
    passengers: int | None = None
    mileage: str | None = None
    fuel_policy: str | None = None
    deposit: Decimal | None = None
    excess: Decimal | None = None
    free_cancellation: bool | None = None
    booking_url: str | None = None


class Results(Wire):
    results: list[Any]
    rental_days: int | None = None
    pickup_location_resolved: str | None = None
    dropoff_location_resolved: str | None = None


async def search(query: Query[CarRequest], client: ServiceClient) -> Found:
    request = query.request
    start, end = (location_of(place) for place in (request.destination, request.dropoff))
    found = await _ask(request, start, end, client)
    # A town that gives nothing often works as its airport. The desk found is still checked against the request.
    airport = request.destination.codes[0] if request.destination and request.destination.codes else None
    if found.listings or airport is None:
        return found
    return await _ask(request, airport, end, client)


async def _ask(
    request: CarRequest, location: str | None, dropoff: str | None, client: ServiceClient
) -> Found:
    arguments = {
        "location": location,
        "dropoff_location": dropoff,
        "pickup_date": str(request.start_date),
        "dropoff_date": str(request.end_date),
        "pickup_time": request.pickup_time and f"{request.pickup_time:%H:%M}",
        "dropoff_time": request.dropoff_time and f"{request.dropoff_time:%H:%M}",
        "currency": request.currency,
        "age": request.driver_age,
    }
    async with client.web.pace.turn(client.url, gap=1.0):
        data = await ask(client, arguments)
    if isinstance(data, Found):
        return data
    results = shaped(Results, data)
    start, end = results.pickup_location_resolved, results.dropoff_location_resolved
    if start is None:  # it does not say where it looked, so the desk is taken to be where it was asked to
        start, end = location, dropoff
    terms = Rental(
        pickup_date=request.start_date,
        dropoff_date=request.end_date,
        days=results.rental_days,
        pickup=located(start, request.destination) if start else None,
        dropoff=located(end, request.dropoff or request.destination) if end else None,
        driver_age=request.driver_age,
    )
    return read_rows(Car, results.results, lambda car: _listing(car, terms, request))


def _listing(car: Car, terms: Rental, request: CarRequest) -> Listing:
    currency = car.currency or request.currency

    def money(amount: Decimal | None) -> Money | None:
        return None if amount is None else Money(amount=amount, currency=currency)

    at_desk = money(car.pay_later or None)
    return Listing(
        title=car.name,
        url=web_link(car.booking_url),
        seller=car.vendor,
        price=money(car.price),
        quote=f"price {car.price:f}, currency {currency}" if car.price else "",
        details=terms.but(
            car_class=class_of(car.category or "", car.sipp or "") or car.category,
            transmission=gearbox_of(car.transmission or "", car.sipp or ""),
            seats=car.passengers,
            mileage=car.mileage,
            fuel_policy=car.fuel_policy,
            deposit=money(car.deposit),
            excess=money(car.excess),
            refundable=car.free_cancellation,
        ),
        notes=(f"{at_desk.written(request.country)} of it is paid at the desk",) if at_desk else (),
    )


SOURCE = Source(OCTOTRIP, search)
