"""Amazon's search, through SerpApi, on the site of the platform's own country."""

from decimal import Decimal
from typing import Any

from pydantic import Field

from backend.domain.address import web_link
from backend.domain.listing import Listing
from backend.domain.request import ProductRequest
from backend.pages.prices import Market, is_monthly, read_delivery
from backend.sources.goods import delivered, shown_price
from backend.sources.links import search_words
from backend.sources.source import Found, Query, ServiceClient, Source, Wire, read_rows, shaped
from backend.sources.suppliers import serpapi


class Row(Wire):
    """Its other figures, such as `extracted_secondary_price`, come from lines like "5% back"."""

    title: str
    link_clean: str | None = None
    link: str | None = None
    price: str = ""
    extracted_price: Decimal | None = None
    delivery: list[str] | str = Field(default_factory=list)
    rating: float | None = None
    reviews: int | None = None
    sponsored: bool = False


class Results(Wire):
    organic_results: list[Any] = Field(default_factory=list)


async def search(query: Query[ProductRequest], client: ServiceClient) -> Found:
    site, market = query.platform.host.removeprefix("www."), query.platform.market
    # Not sorted by price, which fills the page with cases and cables. Google's `gl` and `hl` do not apply.
    params = {"k": search_words(query.request, query.reworded), "amazon_domain": site, "gl": None, "hl": None}
    results = shaped(Results, await serpapi.ask(client, query, "amazon", params, holds=["organic_results"]))
    return read_rows(Row, results.organic_results, lambda row: _listing(row, market))


def _listing(row: Row, market: Market) -> Listing:
    price, quote = shown_price(row.price, row.extracted_price, market)
    listing = Listing(
        title=row.title,
        url=web_link(row.link_clean) or web_link(row.link),
        price=price,
        per="month" if is_monthly(row.price) else "total",
        quote=quote,
        rating=row.rating,
        reviews=row.reviews,
        notes=("Sponsored",) if row.sponsored else (),
    )
    # Some lines are for members or for faster delivery. The first that gives everyone a fee counts.
    lines = [row.delivery] if isinstance(row.delivery, str) else row.delivery
    usable = (text for text in lines if price and read_delivery(text, price, market) is not None)
    return delivered(listing, next(usable, ""), market)


SOURCE = Source(serpapi.SERPAPI, search, rewords=True)
