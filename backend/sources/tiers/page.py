"""The page tier: the platform's own results page, a product page that a lead points to, or one that the user saved."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any
from urllib.parse import quote, urlsplit

from backend.core.failure import SourceFailure, refusal
from backend.core.handed_page import HandedPage
from backend.domain.listing import Listing, Outcome, Stock
from backend.domain.matching.judging import judge
from backend.domain.request import ProductRequest
from backend.pages.values import Page
from backend.sources.context import FetchContext, SourceContext
from backend.sources.page_address import for_the_party, names_the_trip
from backend.sources.page_reading import checked_for_party, found_on, link_is_dated, parsed
from backend.sources.source import Found, Query
from backend.sources.tiers.base import TierRunner

UNKNOWN_SHOP = "An unknown shop"
NO_ADDRESS = (
    "Which site is it from? The page does not say. To link to the shop, give its address with the file"
)


class Pages(TierRunner):
    def obstacle(self, query: Query[Any], context: SourceContext) -> str | None:
        if (link := query.platform.link(query.request)) is None:
            return "Its link cannot be filled in for this request."
        return None if context.settings.may_contact(link) else "VOUCH_OFFLINE is set."

    async def ask(self, query: Query[Any], context: SourceContext) -> Found:
        link = query.platform.link(query.request, query.reworded) or ""
        page = await fetch_page(link, query, context)
        return checked_for_party(await found_on(page, query, context, dated=link_is_dated(query)), query)


def worth_following(leads: Sequence[Listing], query: Query[Any]) -> list[str]:
    """The platform's own pages that may hold a quote. A price for given dates is never taken from an undated page."""
    request, platform = query.request, query.platform
    if isinstance(request, ProductRequest):
        leads = [lead for lead in leads if judge(request.product, lead.title).exclusion is None]
    elif request.category != "event":
        return []
    urls = (
        lead.url
        for lead in leads
        if lead.url and platform.owns(lead.url) and lead.url != platform.link(request)
    )
    return list(dict.fromkeys(urls))


async def follow(url: str, query: Query[Any], context: SourceContext) -> Found:
    page = await fetch_page(url, query, context)
    if not query.platform.owns(page.url or ""):
        raise SourceFailure(Outcome.ERROR, "Its product page leads to another site.")
    return await found_on(page, query, context, dated=False)


async def look_closer(listing: Listing, query: Query[Any], context: SourceContext) -> Found:
    """The listing at the price on its own page, if that page is sure of one of the amounts in doubt."""
    found = await follow(listing.url or "", query, context)
    own = next((row for row in found.listings[:1] if not (row.doubt or row.lead)), None)
    reading = next((each for each in listing.readings if own and each.price == own.price), None)
    if not (own and reading):
        return Found()
    settled = listing.settled(reading, "Its price was in doubt, and its own page confirmed it")
    stated = listing if own.stock is Stock.UNKNOWN else own
    return Found((settled.but(available=stated.available, supply=stated.supply),))


async def read_handed(handed: HandedPage, query: Query[Any], context: SourceContext) -> Found:
    """A page that the user saved, or whose address they gave."""
    notes: tuple[str, ...] = ()
    if handed.html is None:
        page = await fetch_page(handed.url or "", query, context)
    else:
        url = handed.url or query.platform.link(query.request)
        page = await parsed(handed.html, url, query, context.clock.now())
        notes = ("From a page that you saved",)
    found = await found_on(page, query, context, dated=names_the_trip(handed.url or "", query.request))
    if not (found.listings or found.searched):
        raise SourceFailure(
            Outcome.ERROR, "No offers could be read from that page. Save it once its prices are showing."
        )
    site = page.url or page.home

    def credited(listing: Listing) -> Listing:
        link = site or listing.url
        seller = page.site_name or _host(link) or UNKNOWN_SHOP if query.platform.is_handed else None
        asked = () if link else (NO_ADDRESS,)
        return listing.but(
            seller=listing.seller or seller, notes=listing.notes + notes + asked, fetched_at=handed.saved_at
        )

    listings = map(credited, for_the_party(found.listings, handed.url or "", query.request))
    return replace(
        found, listings=tuple(listings), url=site or handed.file_url or f"file:{quote(handed.label)}"
    )


def _host(url: str | None) -> str:
    return (urlsplit(url or "").hostname or "").removeprefix("www.")


async def fetch_page(url: str, query: Query[Any], context: FetchContext) -> Page:
    async with context.web.pace.turn(query.platform.site):
        fetched = await context.fetcher.fetch(url, obey_robots=context.settings.vouch_on_timer)
    refused = refusal(fetched.status, fetched.headers) if fetched.status >= 300 else None
    if refused and refused.outcome is Outcome.RATE_LIMITED:
        raise refused
    if fetched.status == 401:
        refused = SourceFailure(Outcome.BLOCKED, "HTTP 401: it wants a sign-in.")
    try:
        saved = await fetched.page()
    except SourceFailure as failure:
        raise refused or failure from None
    # A CAPTCHA says more than the 403 or 503 that it comes with.
    page = await parsed(saved.html, fetched.url, query, context.clock.now())
    if refused and not (fetched.status == 404 and page.says_empty):
        raise refused
    return page
