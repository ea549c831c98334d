"""Channel3's MCP server, which needs no key: large shops' prices for a product, without delivery or tax."""

from collections.abc import Iterator
from datetime import timedelta
from decimal import Decimal
from typing import Any

from pydantic import Field

from backend.domain.address import web_link
from backend.domain.codes import country_name, currency_of
from backend.domain.details import Goods
from backend.domain.listing import Listing, Supply
from backend.domain.matching.condition import condition_of
from backend.domain.money import Money
from backend.domain.request import Condition, ProductRequest
from backend.pages.prices import Market
from backend.sources.goods import delivered
from backend.sources.links import search_words
from backend.sources.pictures import picture_in
from backend.sources.source import Found, Query, Service, ServiceClient, Source, Wire, read_rows, shaped
from backend.sources.suppliers.mcp_tool import call_tool

CHANNEL3 = Service("channel3", "https://mcp.trychannel3.com/")
AVAILABLE = {"InStock": True, "OutOfStock": False, "SoldOut": False, "Discontinued": False}
SUPPLY = {"PreOrder": Supply.PRE_ORDER, "BackOrder": Supply.BACK_ORDER}
# They sell nothing new, and their offers come with no condition.
REFURBISHERS = frozenset({"backmarket", "refurbed", "reebelo"})


class Brand(Wire):
    name: str | None = None


class Product(Wire):
    title: str
    brands: list[Brand] = Field(default_factory=list)
    images: Any = None


class Price(Wire):
    price: Decimal
    currency: str


class ShopOffer(Wire):
    product: Product
    domain: str
    url: str | None = None
    price: Price | None = None
    availability: str = ""
    condition: str = ""


class Results(Wire):
    products: list[dict[str, Any]]


async def search(query: Query[ProductRequest], client: ServiceClient) -> Found:
    data = await call_tool(client, "search_products", {"query": search_words(query.request)})
    return read_rows(
        ShopOffer, _offers(shaped(Results, data)), lambda row: _listing(row, query.request.country)
    )


def _offers(results: Results) -> Iterator[object]:
    for product in results.products:
        for offer in product.get("offers", [None]) or ():  # with no such field it is an unreadable row
            yield offer | {"product": product} if isinstance(offer, dict) else offer


def _listing(offer: ShopOffer, country: str) -> Listing:
    price, condition = offer.price, _condition(offer)
    # It cannot be told the buyer's country, so the currency is the only sign of a shop's.
    is_foreign = price is not None and price.currency != currency_of(country)
    listing = Listing(
        title=offer.product.title,
        url=web_link(offer.url),
        image=picture_in(offer.product.images),
        seller=offer.domain.removeprefix("www."),
        price=price and Money(amount=price.price, currency=price.currency),
        quote=f"price {price.price:f}, currency {price.currency}" if price else "",
        available=AVAILABLE.get(offer.availability),
        supply=SUPPLY.get(offer.availability),
        details=Goods(
            condition=condition,
            may_be_used=condition is None,
            brand=next((brand.name for brand in offer.product.brands), None),
        ),
        unconfirmed=(f"that it delivers to your country ({country_name(country)})",) if is_foreign else (),
    )
    return delivered(listing, "", Market(country=country))


def _condition(offer: ShopOffer) -> Condition | None:
    if offer.condition.lower() == "new":
        return Condition.NEW
    if offer.condition:
        return condition_of(offer.condition.replace("_", " "))
    return Condition.REFURBISHED if REFURBISHERS.intersection(offer.domain.split(".")) else None


# Its links soon expire, and it asks that they and its prices be fetched anew before they are shown again.
SOURCE = Source(CHANNEL3, search, lifetime=timedelta(0))
