"""A Shopify shop's predictive search, which gives ten products, each at its lowest price and with no currency."""

import re
from contextlib import suppress
from decimal import Decimal
from typing import Any
from urllib.parse import quote

from pydantic import Field

from backend.core.failure import unreadable
from backend.domain.listing import Listing
from backend.domain.money import Money
from backend.sources.goods import from_minor_units
from backend.sources.pictures import picture_in
from backend.sources.robots import Disallowed
from backend.sources.source import Found, Wire, shaped, skipped_rows, valid_rows
from backend.sources.storefronts.shop import MOST_OPENED, NoSuchRoute, Shop

CURRENCY_IN_PAGE = re.compile(r'Shopify\.currency\s*=\s*\{\s*"active"\s*:\s*"([A-Z]{3})"')


class Product(Wire):
    title: str
    handle: str
    price: Decimal
    price_max: Decimal = Decimal(0)
    available: bool | None = None
    image: Any = None

    @property
    def path(self) -> str:
        return f"/products/{quote(self.handle, safe='', errors='replace')}"


class Products(Wire):
    products: list[Any]


class Resources(Wire):
    results: Products


class Suggestions(Wire):
    resources: Resources


class Variant(Wire):
    id: int
    title: str
    price: int
    """In hundredths, even of a currency that has none."""
    available: bool | None = None


class Variants(Wire):
    variants: list[Variant] = Field(min_length=1)


class Cart(Wire):
    currency: str = Field(pattern="^[A-Z]{3}$")


async def search(shop: Shop, wanted: str) -> Found:
    data = await shop.json(
        "/search/suggest.json", {"q": wanted, "resources[type]": "product", "resources[limit]": 10}
    )
    if not (isinstance(data, dict) and "resources" in data):
        raise NoSuchRoute
    products, misfits = valid_rows(
        Product, shaped(Suggestions, data).resources.results.products, lambda row: row
    )
    if not products:
        return Found()
    currency = await _currency(shop, products[0])
    to_open = [
        each for each in products if shop.needs_variants(each.title, price_varies=each.price_max > each.price)
    ]
    listings = []
    for product in products:
        whole = _listing(product, currency, shop)
        variants = await _variants(shop, product) if product in to_open[:MOST_OPENED] else []
        listings += [_of_variant(whole, variant, currency) for variant in variants] or [whole]
    return Found(tuple(listings), detail=skipped_rows(misfits))


async def _currency(shop: Shop, product: Product) -> str:
    """The cart names it. Most shops' robots.txt forbids that route, and then any product's page does."""
    with suppress(Disallowed, NoSuchRoute):
        return shaped(Cart, await shop.json("/cart.js")).currency
    with suppress(NoSuchRoute):
        if found := CURRENCY_IN_PAGE.search(await shop.text(product.path)):
            return found[1]
    raise unreadable("it does not say what currency its prices are in")


async def _variants(shop: Shop, product: Product) -> list[Variant]:
    with suppress(Disallowed, NoSuchRoute):
        return shaped(Variants, await shop.json(f"{product.path}.js")).variants
    return []


def _listing(product: Product, currency: str, shop: Shop) -> Listing:
    listing = Listing(
        title=product.title,
        image=picture_in(product.image),
        url=f"https://{shop.host}{product.path}",
        price=Money(amount=product.price, currency=currency),
        quote=f"price {product.price:f}, currency {currency}",
        lead=product.price_max > product.price,  # it is that of the cheapest variant
        available=product.available,
    )
    return shop.sold_here(listing)


def _of_variant(whole: Listing, variant: Variant, currency: str) -> Listing:
    price, said = from_minor_units(variant.price, currency, "price", 2)
    return whole.but(
        title=whole.title if variant.title == "Default Title" else f"{whole.title} - {variant.title}",
        url=f"{whole.url}?variant={variant.id}",
        price=price,
        quote=said,
        lead=False,
        available=variant.available,
    )
