"""trivago's MCP server, which needs no key. Its figures are localised text, and it does not say if tax is in.

A stay has a list of `deals`, one for each advertiser. Older replies have one price on the stay itself.
"""

import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from datetime import date
from math import ceil
from typing import Any

from pydantic import AliasChoices, Field

from backend.core.failure import SourceFailure, changed
from backend.domain.address import web_link
from backend.domain.categories.whereabouts import CENTRE, located_near, middle_of
from backend.domain.details import Stay
from backend.domain.listing import Listing, Outcome
from backend.domain.request import HotelRequest
from backend.pages.prices import Market, read_number, read_price
from backend.sources.links import search_words
from backend.sources.pictures import picture_in
from backend.sources.source import Found, Query, Service, ServiceClient, Source, Wire, read_rows, shaped
from backend.sources.suppliers.budget import highest_total
from backend.sources.suppliers.guests import ages_of_children
from backend.sources.suppliers.mcp_tool import ToolRefused, UnknownTool, call_tool

TRIVAGO = Service("trivago", "https://mcp.trivago.com/mcp")
BY_NAME, BY_POSITION = "trivago-accommodation-search", "trivago-accommodation-radius-search"
CURRENCIES = frozenset({
    "AED", "ARS", "AUD", "AZN", "BGN", "BHD", "BRL", "CAD", "CHF", "CLP", "CNY", "COP", "CZK", "DKK", "DZD",
    "EGP", "EUR", "GBP", "HKD", "HRK", "HUF", "IDR", "ILS", "INR", "JOD", "JPY", "KRW", "KWD", "KZT", "LBP",
    "MAD", "MDL", "MXN", "MYR", "NGN", "NOK", "NZD", "OMR", "PEN", "PHP", "PLN", "QAR", "RON", "RSD", "RUB",
    "SAR", "SEK", "SGD", "THB", "TND", "TRY", "TWD", "UAH", "USD", "UYU", "VND", "ZAR",
})  # fmt: skip
FILTERS = {
    "wifi": "freeWiFi",
    "pool": "pool",
    "breakfast": "breakfastIncluded",
    "parking": "parking",
    "gym": "gym",
    "spa": "spa",
    "pets": "petFriendly",
}
RATING_FILTERS = ((4.25, "rating85"), (4.0, "rating80"), (3.75, "rating75"), (3.5, "rating70"))
WITH_BREAKFAST = frozenset({"breakfastIncluded", "halfBoard", "fullBoard", "allInclusive"})
NOTES = {
    "halfBoard": "Half board",
    "fullBoard": "Full board",
    "allInclusive": "All inclusive",
    "payAtProperty": "Paid at the property",
}
LARGEST_PRICE = 2**31 - 1


class Attribute(Wire):
    id: str = ""


class Accommodation(Wire):
    accommodation_name: str
    accommodation_url: str | None = None
    main_image: Any = None
    arrival: date | None = None
    departure: date | None = None
    currency: str | None = None
    hotel_rating: int | None = None
    review_rating: str | None = None
    review_count: str | None = None
    top_amenities: str | None = None
    distance: str | None = None
    latitude: float | None = None
    longitude: float | None = None


class Deal(Wire):
    stay: Accommodation
    advertiser: str | None = Field(default=None, validation_alias=AliasChoices("advertiser", "advertisers"))
    deal_url: str | None = None
    currency: str | None = None
    price_per_stay: str | None = None
    price_per_night: str | None = None
    price_attributes: list[Attribute] = Field(default_factory=list)


class Problem(Wire):
    argument: str = ""
    message: str = ""


class Failure(Wire):
    error: Any = None
    validation_errors: list[Problem] = Field(default_factory=list)


class Results(Wire):
    accommodations: list[Any] | None


async def search(query: Query[HotelRequest], client: ServiceClient) -> Found:
    request = query.request
    if request.rooms > request.adults:
        raise SourceFailure(Outcome.SKIPPED, "It needs an adult in each room.")
    data = await _ask(query, client, _party(request) | await _limits(request, client))
    failure = shaped(Failure, data)
    problems = [failure.error, *(f"{each.argument}: {each.message}" for each in failure.validation_errors)]
    if any(problems):
        raise ToolRefused("; ".join(str(problem) for problem in problems if problem))
    stays = shaped(Results, data).accommodations or []
    # It was asked to filter by these, so stays that all lack one would each be left out wrongly.
    for field, is_wanted in (("review_rating", request.min_rating), ("hotel_rating", request.min_stars)):
        if is_wanted and stays and not any(isinstance(stay, dict) and field in stay for stay in stays):
            raise changed(f"{field} is missing")
    found = read_rows(Deal, _deals(stays), lambda deal: _listing(deal, request))
    return replace(found, unpriced=all(isinstance(stay, dict) and stay.get("deals") == [] for stay in stays))


async def _ask(query: Query[HotelRequest], client: ServiceClient, arguments: dict[str, object]) -> Any:
    """By position it lists far more of a town. Words are for one hotel, a district, or an area too large."""
    request, place = query.request, middle_of(query.request)
    is_district = request.area not in (None, CENTRE) and not located_near(request)
    needs_words = request.name or request.lodging or is_district or query.reworded
    if place and place.kind in ("city", "airport", "spot") and place.latitude is not None and not needs_words:
        position = {"latitude": place.latitude, "longitude": place.longitude}
        with suppress(UnknownTool):
            return await call_tool(client, BY_POSITION, position | arguments, handshake=True)
    words = {"query": search_words(request, query.reworded)}
    return await call_tool(client, BY_NAME, words | arguments, handshake=True)


def _party(request: HotelRequest) -> dict[str, object]:
    ages = ages_of_children(request)
    return {
        "arrival": str(request.start_date),
        "departure": str(request.end_date),
        "adults": request.adults,
        "children": len(ages) or None,
        "children_ages": "-".join(map(str, ages)) or None,
        "rooms": request.rooms,
        "currency": request.currency,
        "country": request.country,  # the buyer's market, not the destination
    }


async def _limits(request: HotelRequest, client: ServiceClient) -> dict[str, object]:
    """It lists about 25 stays, so a wish that is only checked afterwards may leave none."""
    total = await highest_total(request, client)
    stars = range(request.min_stars, 6) if request.min_stars else ()
    rating = next((name for floor, name in RATING_FILTERS if (request.min_rating or 0) >= floor), None)
    filters = [FILTERS[amenity] for amenity in request.amenities] + ["freeCancellation"] * request.refundable
    return {
        "hotel_rating": {f"{number}star": True for number in stars} or None,
        "review_rating": rating and {rating: True},
        "filters": dict.fromkeys(filters, True) or None,
        "price_range": {"maxPrice": min(ceil(total), LARGEST_PRICE), "budgetType": "PRICE_PER_STAY"}
        if total
        else None,
    }


def _deals(stays: list[Any]) -> Iterator[object]:
    for stay in stays:
        deals = stay.get("deals") if isinstance(stay, dict) else None
        for deal in deals if deals and isinstance(deals, list) else [stay]:
            yield deal | {"stay": stay} if isinstance(deal, dict) else deal


def _listing(deal: Deal, request: HotelRequest) -> Listing:
    stay, terms = deal.stay, {attribute.id for attribute in deal.price_attributes}
    # The nightly figure is rounded, so it serves only where there is no total.
    shown, currency = deal.price_per_stay or deal.price_per_night or "", deal.currency or stay.currency
    price = read_price(shown, Market(currency=currency or request.currency))
    out_of_ten = read_number(stay.review_rating or "")
    reviews = re.sub(r"\D", "", stay.review_count or "")
    return Listing(
        title=stay.accommodation_name,
        url=web_link(deal.deal_url) or web_link(stay.accommodation_url),
        seller=deal.advertiser,
        image=picture_in(stay.main_image),
        price=price.but(currency=currency) if price and currency else price,
        per="total" if deal.price_per_stay else "night",
        quote=shown and f"{shown} {'for the stay' if deal.price_per_stay else 'a night'}",
        unknown=("tax",),
        rating=float(out_of_ten / 2) if out_of_ten else None,
        reviews=int(reviews) if reviews else None,
        details=Stay(
            check_in=stay.arrival,
            check_out=stay.departure,
            stars=stay.hotel_rating or None,
            latitude=stay.latitude,
            longitude=stay.longitude,
            refundable=_stated(yes="freeCancellation" in terms, no="nonRefundable" in terms),
            breakfast=_stated(yes=bool(terms & WITH_BREAKFAST), no="roomOnly" in terms),
            nearby=(stay.distance,) if stay.distance else (),
            amenities=tuple(stay.top_amenities.split(", ")) if stay.top_amenities else (),
        ),
        notes=tuple(note for term, note in NOTES.items() if term in terms),
    )


def _stated(*, yes: bool, no: bool) -> bool | None:
    return yes if yes or no else None


SOURCE = Source(TRIVAGO, search, rewords=True, currencies=CURRENCIES)
