"""trivago's MCP server, which needs no key. Its figures are localised text, and it does not say if tax is in."""

import re
from datetime import date
from typing import Any

from backend.market.address import web_link
from backend.market.details import Stay
from backend.market.listing import Listing
from backend.market.request import HotelRequest
from backend.reading.prices import Market, read_number, read_price
from backend.sources.links import search_words
from backend.sources.source import Found, Line, Query, Service, Source, Wire, read_rows, shaped
from backend.sources.suppliers.guests import ages_of_children
from backend.sources.suppliers.mcp_tool import call_tool

TRIVAGO = Service("trivago", "https://mcp.trivago.com/mcp")


class Accommodation(Wire):
    accommodation_name: str
    accommodation_url: str | None = None
    arrival: date | None = None
    departure: date | None = None
    currency: str | None = None
    price_per_stay: str | None = None
    price_per_night: str | None = None
    advertisers: str | None = None
    hotel_rating: int | None = None
    review_rating: str | None = None
    review_count: str | None = None
    top_amenities: str | None = None
    latitude: float | None = None
    longitude: float | None = None


class Results(Wire):
    accommodations: list[Any] | None


async def search(query: Query[HotelRequest], line: Line) -> Found:
    request, ages = query.request, ages_of_children(query.request)
    arguments = {
        "query": search_words(request, query.reworded),
        "arrival": str(request.start_date),
        "departure": str(request.end_date),
        "adults": request.adults,
        "children": len(ages) or None,
        "children_ages": "-".join(map(str, ages)) or None,
        "rooms": request.rooms,
        "hotel_rating": {f"{n}star": True for n in range(request.min_stars, 6)}
        if request.min_stars
        else None,
        "currency": request.currency,
        "country": request.country,  # the buyer's market, not the destination
    }
    results = shaped(
        Results, await call_tool(line, "trivago-accommodation-search", arguments, handshake=True)
    )
    return read_rows(Accommodation, results.accommodations or (), lambda row: _listing(row, request))


def _listing(row: Accommodation, request: HotelRequest) -> Listing:
    # The nightly figure is rounded, so it serves only where there is no total.
    shown = row.price_per_stay or row.price_per_night or ""
    price = read_price(shown, Market(currency=row.currency or request.currency))
    out_of_ten = read_number(row.review_rating or "")
    reviews = re.sub(r"\D", "", row.review_count or "")
    return Listing(
        title=row.accommodation_name,
        url=web_link(row.accommodation_url),
        seller=row.advertisers,
        price=price.but(currency=row.currency) if price and row.currency else price,
        per="total" if row.price_per_stay else "night",
        quote=shown and f"{shown} {'for the stay' if row.price_per_stay else 'a night'}",
        unknown=("tax",),
        rating=float(out_of_ten / 2) if out_of_ten else None,
        reviews=int(reviews) if reviews else None,
        details=Stay(
            check_in=row.arrival,
            check_out=row.departure,
            stars=row.hotel_rating or None,
            latitude=row.latitude,
            longitude=row.longitude,
            amenities=tuple(row.top_amenities.split(", ")) if row.top_amenities else (),
        ),
    )


SOURCE = Source(TRIVAGO, search, rewords=True)
