"""Google Shopping, through SerpApi. Its rows are often not the product, and name no currency."""

from decimal import Decimal
from math import ceil
from typing import Any

from pydantic import Field

from backend.domain.address import web_link
from backend.domain.categories.product import price_filter
from backend.domain.details import Goods
from backend.domain.listing import Listing
from backend.domain.matching.condition import condition_of
from backend.domain.request import Condition, ProductRequest
from backend.pages.facts import supply_in
from backend.pages.prices import Market, is_monthly
from backend.pages.snippets import says_sold_out, terms_of
from backend.sources.goods import delivered, shown_price
from backend.sources.links import search_words
from backend.sources.pictures import picture_in
from backend.sources.source import Found, Query, ServiceClient, Source, Wire, read_rows, shaped
from backend.sources.suppliers import serpapi


class Priced(Wire):
    price: str = ""
    extracted_price: Decimal | None = None
    link: str | None = None


class Row(Priced):
    title: str
    source: str | None = None
    product_link: str | None = None
    thumbnail: Any = None
    delivery: str = ""
    second_hand_condition: str | None = None
    installment: Any = None
    rating: float | None = None
    reviews: int | None = None
    store_rating: float | None = None
    immersive_product_page_token: str | None = None


class Store(Priced):
    name: str
    title: str | None = None
    rating: float | None = None
    shipping: str = ""
    details_and_offers: list[str] = Field(default_factory=list)
    monthly_payment_duration: Any = None
    installments_description: Any = None


class Product(Wire):
    stores: list[Any] = Field(default_factory=list)


class Results(serpapi.Page):
    shopping_results: list[Any] = Field(default_factory=list)
    product_results: Product = Field(default_factory=Product)


async def search(query: Query[ProductRequest], client: ServiceClient) -> Found:
    request, market = query.request, Market(country=query.request.country)
    limit = price_filter(request)
    params = {
        "q": search_words(request, query.reworded),
        "max_price": ceil(limit.amount) if limit and limit.currency == market.own_currency else None,
    }
    results = shaped(
        Results, await serpapi.ask(client, query, "google_shopping", params, holds=["shopping_results"])
    )

    def read(row: Row) -> Listing:
        second_hand = row.second_hand_condition
        listing = Listing(
            title=row.title,
            url=web_link(row.link) or web_link(row.product_link),
            seller=row.source,
            image=picture_in(row.thumbnail),
            rating=row.rating,
            reviews=row.reviews,
            available=False if says_sold_out(row.delivery) else None,
            supply=supply_in(row.delivery, row.title),
            details=Goods(
                condition=(condition_of(second_hand) or Condition.USED)
                if second_hand
                else condition_of(row.price),
                seller_rating=row.store_rating,
            ),
            handle=row.immersive_product_page_token,
        )
        return _priced(listing, row, bool(row.installment), row.delivery, market)

    return read_rows(Row, results.shopping_results, read)


async def open_product(query: Query[ProductRequest], listing: Listing, client: ServiceClient) -> Found:
    params = {"page_token": listing.handle, "more_stores": True}
    results = shaped(Results, await serpapi.ask(client, query, "google_immersive_product", params))
    market = Market(country=query.request.country)

    def read(store: Store) -> Listing:
        remarks = " ".join(store.details_and_offers)
        kept = listing.details if store.name == listing.seller and not condition_of(remarks) else None
        sold = listing.but(
            title=store.title or listing.title,
            url=web_link(store.link) or listing.url,
            seller=store.name,
            available=False if any(map(says_sold_out, (store.shipping, *store.details_and_offers))) else None,
            supply=supply_in(store.shipping, *store.details_and_offers, store.title or listing.title),
            details=(kept if isinstance(kept, Goods) else Goods(condition=condition_of(remarks))).but(
                seller_rating=store.rating
            ),
            handle=None,
        )
        monthly = bool(store.monthly_payment_duration or store.installments_description)
        return _priced(sold, store, monthly, store.shipping, market)

    stores = read_rows(Store, results.product_results.stores, read).listings
    if stores and all(store.seller != listing.seller for store in stores):
        stores += (listing.but(handle=None),)  # the list is cut short, so absence from it proves nothing
    return Found(stores)


def _priced(listing: Listing, row: Priced, monthly: bool, delivery: str, market: Market) -> Listing:
    price, quote = shown_price(row.price, row.extracted_price, market)
    monthly, terms = monthly or is_monthly(row.price), terms_of(row.price, market)
    listing = listing.but(
        price=price, quote=quote, per="month" if monthly else "total", lead=not (monthly or terms.is_full)
    )
    return delivered(listing, delivery, market, before_tax=terms.before_tax)


SOURCE = Source(serpapi.SERPAPI, search, open=open_product, rewords=True)
