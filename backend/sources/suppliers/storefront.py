"""A shop that the user names by its address, through the search route that Shopify or WooCommerce gives every shop."""

from backend.core.failure import SourceFailure
from backend.domain.listing import Outcome
from backend.domain.request import ProductRequest
from backend.sources.links import search_words
from backend.sources.robots import Disallowed
from backend.sources.source import Found, Query, Service, ServiceClient, Source
from backend.sources.storefronts import shopify, woocommerce
from backend.sources.storefronts.shop import NoSuchRoute, Shop

STOREFRONT = Service("storefront", "https://shop.example")
"""The shop's own host stands in place of this one."""
SEARCHES = (shopify.search, woocommerce.search)


async def search(query: Query[ProductRequest], client: ServiceClient) -> Found:
    shop, words = (
        Shop(query.platform.host, query.request, client),
        search_words(query.request, query.reworded),
    )
    is_disallowed = False
    for search_route in SEARCHES:
        try:
            return await search_route(shop, words)
        except Disallowed:
            is_disallowed = True
        except NoSuchRoute:
            continue
    if is_disallowed:
        raise SourceFailure(Outcome.BLOCKED, "Its robots.txt does not let a program search it.")
    raise SourceFailure(
        Outcome.ERROR,
        "It has neither Shopify's search route nor WooCommerce's. Paste a product's address instead.",
    )


SOURCE = Source(STOREFRONT, search, rewords=True)
