"""Checks the price on one product's page. Only the page's own product counts, not those that it recommends."""

import asyncio
from dataclasses import replace

from backend.core.failure import SourceFailure
from backend.core.handed_page import HandedPage
from backend.core.settings import Settings
from backend.domain.exclusion import Reason
from backend.domain.listing import Outcome, PlatformStatus, Report, Tier
from backend.domain.matching.condition import condition_of
from backend.domain.matching.judging import judge
from backend.domain.request import BaseRequest, Buyer, Condition, ProductRequest
from backend.domain.totals import aggregate
from backend.domain.watching import Look
from backend.engine.engine import Engine
from backend.engine.services import catalogue
from backend.pages.values import Page, PageOffer
from backend.pages.variants import linked_variants
from backend.runs.commands import Refused
from backend.sources.catalogue import for_page
from backend.sources.page_listings import listings_of
from backend.sources.source import Query
from backend.sources.tiers.page import fetch_page

PLATFORM = "page"
NO_SUCH_VARIANT = "The page gives no price for the variant that the link names."


async def first_look(
    engine: Engine, url: str, buyer: Buyer, settings: Settings
) -> tuple[ProductRequest, Look]:
    """What the page sells, in the page's own currency, and its price now."""
    try:
        page = await _fetch(engine, url, settings)
    except SourceFailure as failure:
        if failure.outcome in (Outcome.UNREACHABLE, Outcome.TIMEOUT):
            advice = "Check the address and your connection, then try again."
            raise Refused(f"The watch was not added. {failure.detail} {advice}") from None
        raise Refused(f"That page cannot be watched. {failure.detail}") from None
    if not page.offers or page.offers[0].kind != "product":
        raise Refused("No product could be read from that page, so it cannot be watched.")
    if (linked := _linked(page, url)) == []:
        raise Refused(f"{NO_SUCH_VARIANT} Choose the size or colour on the page, and copy its address again.")
    own = (linked or page.offers)[0]
    if len({offer.title for offer in page.offers}) > 1 and own.method == "card":
        raise Refused(
            "That page lists several products. Give one product's own page, or say which beside it."
        )
    currency = own.currency or page.market.own_currency or buyer.currency
    request = ProductRequest(
        product=own.title, condition=_condition(own), country=buyer.country, currency=currency
    )
    return request, _read(page, url, request, engine)


async def look_at_link(engine: Engine, url: str, request: ProductRequest, settings: Settings) -> Look:
    try:
        return _read(await _fetch(engine, url, settings), url, request, engine)
    except SourceFailure as failure:
        return Look(problems=(failure.detail,))


async def _fetch(engine: Engine, url: str, settings: Settings) -> Page:
    # With its address, the page takes its turn with the shop's other pages.
    platform = for_page(PLATFORM, HandedPage(url=url), catalogue(settings)).but(search_url=url)
    context = replace(engine.tool_context(demo=False), settings=settings, fetcher=engine.fetcher(settings))
    try:
        async with asyncio.timeout(settings.search_timeout_seconds):
            return await fetch_page(url, Query(BaseRequest(category="product"), platform), context)
    except TimeoutError:
        raise SourceFailure(Outcome.TIMEOUT, "It did not answer in time.") from None


def _linked(page: Page, url: str) -> list[PageOffer] | None:
    """A redirect may drop the variant from the link, or lead from a short link to one."""
    as_given = linked_variants(page.variants, url)
    return linked_variants(page.variants, page.url) if as_given is None else as_given


def _read(page: Page, url: str, request: ProductRequest, engine: Engine) -> Look:
    if (linked := _linked(page, url)) == []:
        return Look(problems=(NO_SUCH_VARIANT,))
    offers = linked or page.offers
    named = [offer for offer in offers if offer.title == request.product]
    # A shop may reword its title. One that no longer states the size may be another size's.
    if not named and offers:
        judgement = judge(request.product, offers[0].title)
        named = [] if judgement.exclusion or judgement.unsure else [offers[0]]
    if not named:
        return Look(problems=("The page no longer shows this product.",))
    answered = frozenset({PLATFORM})
    # The first alone: further offers under one title are often other sizes.
    if (own := next((offer for offer in named if _condition(offer) is request.condition), None)) is None:
        return Look(answered=answered)
    listing = listings_of(page.but(offers=(own,)), request, dated=False)[0]
    name = page.site_name or HandedPage(url=url).label
    report = Report(
        status=PlatformStatus(id=PLATFORM, name=name, outcome=Outcome.OK, url=url),
        listings=(listing.but(url=url, tier=Tier.PAGE, fetched_at=engine.clock.now()),),
    )
    (offer,) = aggregate(request, [report])
    if offer.reason is Reason.SOLD_OUT:
        return Look(answered=answered, sold_out=answered)
    if offer.reason or not offer.total:
        return Look(problems=(f"Its price could not be read. {offer.detail}",))
    if offer.total.currency != request.currency:
        return Look(problems=(f"Its price is now in {offer.total.currency}, not {request.currency}.",))
    return Look(offers=(offer,), answered=answered)


def _condition(offer: PageOffer) -> Condition:
    """Shops mark everything as new by default, so a title that says otherwise is believed."""
    stated = None if offer.condition is Condition.NEW else offer.condition
    return stated or condition_of(offer.title) or Condition.NEW
