"""Probes each source through its own adapter, with a search that always has results."""

from collections.abc import Iterator
from datetime import datetime, timedelta
from functools import partial

from backend.core.threads import off_loop
from backend.domain import words
from backend.domain.codes import currency_of
from backend.domain.critic import has_match, ranking_of
from backend.domain.exclusion import Reason
from backend.domain.listing import Tier
from backend.domain.request import BaseRequest, Buyer
from backend.engine.services import catalogue
from backend.features.doctor.probe import MISFIT, Probe, UnexpectedReply
from backend.language.reader import read_request
from backend.sources.catalogue import Platform, platforms_for
from backend.sources.context import SourceContext
from backend.sources.source import Found, Query
from backend.sources.tiers import TIERS
from backend.sources.tiers.api import source_of

DAYS_AHEAD = 21
SENTENCES = {
    "flight": "one way flight from LHR to JFK on {day}",
    "hotel": "hotel in Lisbon from {day} to {later} for 2",
    "product": "buy Anker power bank",
    "train": "train from Berlin to Hamburg on {day}",
    "bus": "bus from Berlin to Hamburg on {day}",
    "ferry": "ferry from Piraeus to Naxos on {day}",
    "event": "concerts in New York",
    "restaurant": "restaurants in Lisbon",
    "car": "rent a car in Lisbon from {day} to {later}",
}
OWN_SENTENCES = {
    "cheapshark": "Stardew Valley for PC",
    "confirmtkt": "train from Delhi to Mumbai on {day}",
    "lastminute": "one way flight from LGW to BCN on {day}",
    "storefront": "buy puff at theme-dawn-demo.myshopify.com",  # the shop that Shopify shows its own theme with
    "ticketlens": "things to do in Paris, France",
}
ALWAYS_PRICED = ("flight", "hotel", "product", "ferry", "car")
NOT_WHAT_WAS_ASKED = (Reason.WRONG_ROUTE, Reason.WRONG_DATE, Reason.WRONG_PLACE, Reason.WRONG_ITEM)
MAY_HAVE_NOTHING = ("google_events",)


def source_probes(context: SourceContext) -> Iterator[Probe]:
    settings, tried = context.settings, set()
    # Amazon's sites share one adapter, so only the user's own is asked.
    for platform in sorted(catalogue(settings), key=lambda p: not p.sells_in(settings.vouch_country)):
        if platform.opt_in:
            continue
        if platform.api:
            service = source_of(platform).service
            if platform.api in tried or service.obstacle(settings):
                continue
            tried.add(platform.api)
            check, paid, tier = service.name, service.name if service.metered else None, Tier.API
        # Most big shops refuse a plain fetch, which is no fault in the set-up. The user's own choices are asked.
        elif Tier.PAGE in platform.tiers and (platform.is_own or platform.id in settings.vouch_platforms):
            if not settings.may_contact(platform.search_url or ""):
                continue
            check, paid, tier = "Sites with no API", None, Tier.PAGE
        else:
            continue
        categories = _categories(platform)
        for category in categories:
            name = platform.name if len(categories) == 1 else f"{platform.name} ({category}s)"
            yield Probe(name, check, partial(_search, platform, category, tier, context), paid)


def _categories(platform: Platform) -> list[str]:
    """Trains and buses come in one reply."""
    known: list[str] = [category for category in platform.category if category in SENTENCES]
    return known[:1] if set(known) == {"train", "bus"} else known


async def _search(platform: Platform, category: str, tier: Tier, context: SourceContext) -> str:
    now, country = context.clock.now(), platform.country or "US"
    day = now.date() + timedelta(DAYS_AHEAD)
    template = OWN_SENTENCES.get(platform.api or "", SENTENCES[category])
    sentence = template.format(day=day, later=day + timedelta(2))
    buyer = Buyer(country=country, currency=platform.currency or currency_of(country))
    request = await off_loop(lambda: read_request(sentence, buyer, now).request)
    if platform.for_named_shops:
        platform = platforms_for(request, [platform])[0]
    found = await TIERS[tier].ask(Query(request, platform, fresh=True), context)

    rows = words.count(len(found.listings), "listing")
    if MISFIT.search(found.detail):
        raise UnexpectedReply(f"{rows}, but {found.detail}")
    if not found.listings:
        nothing = f'Nothing for "{sentence}"'
        # A shop that says it has none has been understood: it may sell other things.
        if platform.api in MAY_HAVE_NOTHING or (tier is Tier.PAGE and found.searched):
            return f"{nothing}, which can be so. No row was there to check."
        why = "which always has results" if platform.api else "and the page does not say that it has none"
        raise UnexpectedReply(f"{nothing}, {why}. {found.detail}".strip())
    if category in ALWAYS_PRICED and not any(listing.price for listing in found.listings):
        raise UnexpectedReply(f'{rows} for "{sentence}", and no price could be read in any.')
    # A shop's page may show other goods when it has none of these.
    if (platform.api or category != "product") and (miss := _all_beside_the_point(request, found, now)):
        raise UnexpectedReply(f'{rows} for "{sentence}", and none is for that. The first: {miss}')
    return f'{rows} for "{sentence}".'


def _all_beside_the_point(request: BaseRequest, found: Found, now: datetime) -> str | None:
    """What is wrong with the rows, if they are for another route, day, place or thing, and none would do."""
    if has_match(request, found.listings, now):
        return None
    excluded = ranking_of(request, found.listings, now).excluded
    return next((offer.detail for offer in excluded if offer.reason in NOT_WHAT_WAS_ASKED), None)
