"""Google Hotels, through SerpApi. It prices one room, so several rooms are that price times their number."""

from dataclasses import replace
from decimal import Decimal
from math import ceil
from typing import Any

from pydantic import Field

from backend.core.failure import SourceFailure
from backend.domain.address import web_link
from backend.domain.details import Stay
from backend.domain.listing import Listing, Outcome
from backend.domain.money import Money
from backend.domain.request import Goal, HotelRequest
from backend.sources.links import search_words
from backend.sources.pictures import picture_in
from backend.sources.source import Found, Query, ServiceClient, Source, Wire, read_rows, shaped
from backend.sources.suppliers import serpapi
from backend.sources.suppliers.budget import highest_total
from backend.sources.suppliers.guests import ages_of_children

RATING_FILTERS = ((4.5, 9), (4.0, 8), (3.5, 7))
LOWEST_PRICE_FIRST = 3
MOST_GUESTS = 6
FEWEST_MENTIONS = 8


class Rate(Wire):
    lowest: str = ""
    extracted_lowest: Decimal | None = None
    extracted_before_taxes_fees: Decimal | None = None
    before_taxes_fees: str = ""


class Rated(Wire):
    total_rate: Rate = Field(default_factory=Rate)
    rate_per_night: Rate = Field(default_factory=Rate)
    link: str | None = None
    free_cancellation: bool | None = None


class Seller(Rated):
    source: str
    num_guests: int | None = None


class Coordinates(Wire):
    latitude: float | None = None
    longitude: float | None = None


class Mentions(Wire):
    name: str = ""
    positive: int = 0
    negative: int = 0


class Way(Wire):
    type: str = ""
    duration: str = ""


class Nearby(Wire):
    name: str = ""
    transportations: list[Way] = Field(default_factory=list)


class Property(Rated):
    name: str
    type: str = "hotel"
    gps_coordinates: Coordinates = Field(default_factory=Coordinates)
    overall_rating: float | None = None
    reviews: int | None = None
    extracted_hotel_class: int | None = None
    amenities: list[str] = Field(default_factory=list)
    excluded_amenities: list[str] = Field(default_factory=list)
    location_rating: float | None = None
    reviews_breakdown: list[Mentions] = Field(default_factory=list)
    nearby_places: list[Nearby] = Field(default_factory=list)
    check_in_time: str | None = None
    images: Any = None
    essential_info: list[str] = Field(default_factory=list)
    property_token: str | None = None


class Results(serpapi.Page):
    properties: list[Any] = Field(default_factory=list)
    prices: list[Any] = Field(default_factory=list)


async def search(query: Query[HotelRequest], client: ServiceClient) -> Found:
    request = query.request
    params = _stay(query) | _filters(request, await highest_total(request, client))
    body = await serpapi.ask(client, query, "google_hotels", params, holds=["properties", "name"])
    results = shaped(Results, body)
    # A query that names one hotel can be answered with that hotel alone, which has no rate when it is full.
    is_one_hotel = not results.properties and "name" in body
    rows = [body] if is_one_hotel else results.properties
    found = read_rows(Property, rows, lambda row: _listing(row, request, results.search_parameters))
    return replace(found, unpriced=is_one_hotel)


async def open_hotel(query: Query[HotelRequest], listing: Listing, client: ServiceClient) -> Found:
    results = shaped(
        Results,
        await serpapi.ask(client, query, "google_hotels", _stay(query) | {"property_token": listing.handle}),
    )
    currency = results.search_parameters.currency or query.request.currency
    stay = listing.details if isinstance(listing.details, Stay) else Stay()

    def read(seller: Seller) -> Listing:
        terms = stay.but(sleeps=seller.num_guests, refundable=seller.free_cancellation or stay.refundable)
        sold = listing.but(
            seller=seller.source, url=web_link(seller.link) or listing.url, details=terms, handle=None
        )
        return _priced(sold, seller, currency)

    return Found(tuple(sold for sold in read_rows(Seller, results.prices, read).listings if sold.price))


def _stay(query: Query[HotelRequest]) -> dict[str, object]:
    request = query.request
    ages = ages_of_children(request)
    ages = ages[: ceil(len(ages) / request.rooms)]
    adults = ceil(request.adults / request.rooms)
    if (guests := adults + len(ages)) > MOST_GUESTS:
        detail = f"It prices {MOST_GUESTS} guests in a room at most, and you need {guests}."
        raise SourceFailure(Outcome.SKIPPED, detail)
    return {
        "q": search_words(request, query.reworded),
        "check_in_date": request.start_date,
        "check_out_date": request.end_date,
        "adults": adults,
        "children": len(ages) or None,
        "children_ages": ",".join(map(str, ages)) or None,
        "currency": request.currency,
    }


def _filters(request: HotelRequest, total: Decimal | None) -> dict[str, object]:
    nightly, stars = total and total / max(request.nights, 1) / request.rooms, request.min_stars
    return {
        "max_price": ceil(nightly) if nightly else None,
        "hotel_class": ",".join(map(str, range(stars, 6))) if stars and stars > 1 else None,
        "rating": next((code for floor, code in RATING_FILTERS if (request.min_rating or 0) >= floor), None),
        "free_cancellation": request.refundable or None,
        "sort_by": LOWEST_PRICE_FIRST if request.goal is Goal.CHEAPEST else None,
    }


def _listing(row: Property, request: HotelRequest, echo: serpapi.Echo) -> Listing:
    sleeps = (fact.removeprefix("Sleeps ") for fact in row.essential_info if fact.startswith("Sleeps "))
    topics = [each for each in row.reviews_breakdown if each.positive + each.negative >= FEWEST_MENTIONS]
    topics.sort(key=lambda each: -each.positive - each.negative)
    stay = Stay.model_validate(
        {
            "check_in": echo.check_in_date,
            "check_out": echo.check_out_date,
            "sleeps": next(filter(str.isdecimal, sleeps), None),
            "stars": row.extracted_hotel_class,
            "rental": row.type != "hotel",
            "refundable": row.free_cancellation,
            "amenities": row.amenities + row.excluded_amenities,
            "location": row.location_rating or None,
            "praised": [each.name.lower() for each in topics if each.positive >= 4 * each.negative],
            "faulted": [each.name.lower() for each in topics if each.negative > each.positive],
            "nearby": [
                f"{place.name}, {way.duration} by {way.type.lower().replace('walking', 'foot')}"
                for place in row.nearby_places
                for way in place.transportations[:1]
            ],
            "check_in_time": row.check_in_time,
            **row.gps_coordinates.model_dump(),
        }
    )
    unconfirmed = f"Google prices one room; that {request.rooms} are free is not confirmed."
    listing = Listing(
        title=row.name,
        url=web_link(row.link),
        image=picture_in(row.images),
        rating=row.overall_rating,
        reviews=row.reviews,
        details=stay,
        notes=(unconfirmed,) if request.rooms > 1 else (),
        handle=row.property_token,
    )
    return _priced(listing, row, echo.currency or request.currency)


def _priced(listing: Listing, rates: Rated, currency: str) -> Listing:
    # The nightly figure is rounded, so it serves only where there is no total.
    for rate, per, words in (
        (rates.total_rate, "room", "for the stay"),
        (rates.rate_per_night, "room_night", "a night"),
    ):
        amount = rate.extracted_lowest or rate.extracted_before_taxes_fees
        if amount:
            shown = (rate.lowest if rate.extracted_lowest else rate.before_taxes_fees) or f"{amount:f}"
            # Only a reply that gives both figures shows that `lowest` includes tax.
            taxed = rate.extracted_lowest and rate.extracted_before_taxes_fees
            price = Money(amount=amount, currency=currency)
            return listing.but(
                price=price, per=per, quote=f"{shown} {words}", unknown=() if taxed else ("tax",)
            )
    return listing.but(price=None, quote="")


SOURCE = Source(serpapi.SERPAPI, search, open=open_hotel, rewords=True)
