"""Shopify's Global Catalog, which needs no key. Its terms forbid caching or storing what it returns."""

from collections.abc import Iterator
from math import ceil
from typing import Any

from babel.numbers import get_currency_precision
from pydantic import Field

from backend.core.failure import SourceFailure
from backend.domain.address import web_link
from backend.domain.categories.product import price_filter
from backend.domain.details import Goods
from backend.domain.listing import Listing
from backend.domain.matching.condition import condition_of
from backend.domain.request import Condition, ProductRequest
from backend.sources.goods import from_minor_units
from backend.sources.links import search_words
from backend.sources.source import Found, Query, Service, ServiceClient, Source, Wire, read_rows, shaped
from backend.sources.suppliers.mcp_tool import call_tool

SHOPIFY = Service("shopify", "https://catalog.shopify.com/api/ucp/mcp")
PAGE_SIZE = 50


class Price(Wire):
    amount: int
    """In minor units: 6999 is 69.99."""
    currency: str


class Rating(Wire):
    value: float | None = None
    scale_max: float = Field(default=5, gt=0)
    count: int | None = None


class Seller(Wire):
    name: str | None = None


class Availability(Wire):
    available: bool | None = None


class Product(Wire):
    title: str
    rating: Rating | None = None


class Variant(Wire):
    product: Product
    title: str = ""
    url: str | None = None
    price: Price | None = None
    seller: Seller = Field(default_factory=Seller)
    availability: Availability = Field(default_factory=Availability)
    condition: list[str] | None = None
    rating: Rating | None = None


class Results(Wire):
    products: list[dict[str, Any]]


async def search(query: Query[ProductRequest], client: ServiceClient) -> Found:
    request = query.request
    filters: dict[str, object] = {"available": True, "ships_to": {"country": request.country}}
    if (limit := price_filter(request)) and limit.currency == request.currency:
        filters["price"] = {"max": ceil(limit.amount.scaleb(get_currency_precision(limit.currency)))}
    arguments = {
        "meta": {"ucp-agent": {"profile": client.settings.shopify_agent_profile}},
        "catalog": {
            "query": search_words(request, query.reworded),
            "context": {"address_country": request.country, "currency": request.currency},
            "filters": filters,
            "pagination": {"limit": PAGE_SIZE},
        },
    }
    try:
        data = await call_tool(client, "search_catalog", arguments)
    except SourceFailure as failure:
        if "profile" in failure.detail.lower():
            raise SourceFailure(failure.outcome, f"{failure} Check SHOPIFY_AGENT_PROFILE.") from None
        raise
    return read_rows(Variant, _variants(shaped(Results, data)), _listing)


def _variants(results: Results) -> Iterator[object]:
    for product in results.products:
        for variant in product.get("variants", [None]) or ():  # with no such field it is an unreadable row
            yield variant | {"product": product} if isinstance(variant, dict) else variant


def _listing(variant: Variant) -> Listing:
    minor = variant.price
    price, quote = from_minor_units(minor.amount, minor.currency, "amount") if minor else (None, "")
    # A variant's own title may be only "Blue / 256GB", and that is what is priced.
    name, own = variant.product.title, variant.title
    title = own if name in own else name if own in name or own == "Default Title" else f"{name} - {own}"
    rating = variant.rating or variant.product.rating or Rating()
    worn = " ".join(word for word in variant.condition or () if word != "new")
    return Listing(
        title=title,
        url=web_link(variant.url),
        seller=variant.seller.name,
        price=price,
        quote=quote,
        unknown=("shipping", "tax"),
        available=variant.availability.available,
        rating=rating.value and rating.value * 5 / rating.scale_max,
        reviews=rating.count,
        details=Goods(condition=(condition_of(worn) or Condition.USED) if worn else None),
        notes=("An independent shop that nobody has vetted",),
    )


SOURCE = Source(SHOPIFY, search, rewords=True, storable=False)
