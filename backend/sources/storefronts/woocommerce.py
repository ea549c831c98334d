"""A WooCommerce shop's Store API. Prices are in minor units, and names are HTML."""

from contextlib import suppress
from html import unescape
from typing import Any

from pydantic import Field

from backend.domain.address import web_link
from backend.domain.listing import Listing, Supply
from backend.sources.goods import from_minor_units
from backend.sources.pictures import picture_in
from backend.sources.robots import Disallowed
from backend.sources.source import Found, Wire, skipped_rows, valid_rows
from backend.sources.storefronts.shop import MOST_OPENED, NoSuchRoute, Shop

PRODUCTS = "/wp-json/wc/store/v1/products"
MOST_PRODUCTS, MOST_VARIATIONS = 30, 100


class Range(Wire):
    min_amount: int
    max_amount: int


class Prices(Wire):
    price: str
    """Empty where the shop has set none."""
    currency_code: str = Field(pattern="^[A-Z]{3}$")
    currency_minor_unit: int = Field(ge=0, le=8)
    price_range: Range | None = None

    @property
    def varies(self) -> bool:
        return self.price_range is not None and self.price_range.min_amount < self.price_range.max_amount


class Product(Wire):
    id: int
    parent: int = 0
    name: str
    variation: str = ""
    """Such as "Colour: Red"."""
    permalink: str | None = None
    images: Any = None
    prices: Prices
    has_options: bool = False
    is_in_stock: bool | None = None
    is_on_backorder: bool = False
    average_rating: float = 0
    review_count: int = 0


async def search(shop: Shop, wanted: str) -> Found:
    rows, misfits = await _products(shop, search=wanted, per_page=MOST_PRODUCTS)
    to_open = [
        str(product.id)
        for product, listing in rows
        if product.has_options and shop.needs_variants(listing.title, price_varies=product.prices.varies)
    ]
    variations: list[tuple[Product, Listing]] = []
    if to_open:
        with suppress(Disallowed, NoSuchRoute):
            parents = ",".join(to_open[:MOST_OPENED])
            variations, _ = await _products(shop, type="variation", parent=parents, per_page=MOST_VARIATIONS)
    listings = []
    for product, whole in rows:
        own = [
            each.but(rating=whole.rating, reviews=whole.reviews)
            for row, each in variations
            if row.parent == product.id
        ]
        listings += own or [whole]
    return Found(tuple(listings), detail=skipped_rows(misfits))


async def _products(shop: Shop, **params: object) -> tuple[list[tuple[Product, Listing]], int]:
    if not isinstance(rows := await shop.json(PRODUCTS, params), list):
        raise NoSuchRoute
    return valid_rows(Product, rows, lambda product: (product, shop.sold_here(_listing(product))))


def _listing(product: Product) -> Listing:
    prices, price, quote = product.prices, None, ""
    if prices.price:
        price, quote = from_minor_units(
            int(prices.price), prices.currency_code, "price", prices.currency_minor_unit
        )
    return Listing(
        title=unescape(" - ".join(filter(None, (product.name, product.variation)))),
        url=web_link(product.permalink),
        image=picture_in(product.images),
        price=price,
        quote=quote,
        lead=prices.varies,  # it is that of the cheapest variation
        available=product.is_in_stock,
        supply=Supply.BACK_ORDER if product.is_on_backorder else None,
        rating=product.average_rating,
        reviews=product.review_count,
    )
