"""The API tier: a platform's own supplier, asked in a currency and for a market that it takes."""

import re
from collections.abc import Awaitable, Callable
from dataclasses import replace
from typing import Any

from backend.core.failure import Rejected, SourceFailure, changed
from backend.domain import words
from backend.domain.codes import country_name
from backend.domain.listing import Listing, Outcome
from backend.sources.catalogue import Platform
from backend.sources.context import SourceContext
from backend.sources.source import Found, Query, Source
from backend.sources.suppliers import SUPPLIERS
from backend.sources.tiers.base import TierRunner

USUAL_CURRENCY, USUAL_COUNTRY = "USD", "US"
NAMES_CURRENCY = re.compile(r"\bcurrency\b", re.IGNORECASE)
NAMES_COUNTRY = re.compile(r"\b(country|gl)\b", re.IGNORECASE)


def source_of(platform: Platform) -> Source[Any]:
    return SUPPLIERS[platform.api or ""]


class Api(TierRunner):
    def obstacle(self, query: Query[Any], context: SourceContext) -> str | None:
        source = source_of(query.platform)
        if context.settings.vouch_queue and not source.storable:
            return "Its terms forbid storing its offers, and with VOUCH_QUEUE every run passes through the store."
        return source.declines(query.request) or source.service.obstacle(context.settings)

    async def ask(self, query: Query[Any], context: SourceContext) -> Found:
        source = source_of(query.platform)
        client = context.client(source.service)
        limit, budget = query.platform.rate_limit, f"{query.platform.id} at {client.url}"
        if limit and not await client.web.pace.spend(budget, limit.calls, limit.seconds):
            allowed = f"{words.count(limit.calls, 'search', 'searches')} in {limit.seconds} s"
            raise SourceFailure(Outcome.SKIPPED, f"It is sent at most {allowed}, and has had them.")
        async with client.web.pace.turn(f"searches of {client.url}", gap=0, at_once=source.at_once):
            found = await _as_accepted(query, lambda asked: source.search(asked, client))
        on_sale = [listing for listing in found.listings if listing.available is not False]
        if source.priced and on_sale and not (found.unpriced or any(row.price for row in on_sale)):
            raise changed(f"no price was found in its {words.count(len(found.listings), 'row')}")
        return found

    def party(self, query: Query[Any]) -> str:
        if query.platform.for_named_shops:  # each is a server of its own
            return query.platform.id
        return f"service:{source_of(query.platform).service.name}"


async def open_listing(query: Query[Any], listing: Listing, context: SourceContext) -> Found:
    """The return flights or the sellers behind a listing."""
    source = source_of(query.platform)
    if (follow := source.open) is None:
        return Found()
    return await _as_accepted(query, lambda asked: follow(asked, listing, context.client(source.service)))


async def _as_accepted(query: Query[Any], ask: Callable[[Query[Any]], Awaitable[Found]]) -> Found:
    """Retries if a service refuses the currency or country, since few publish lists of those that they accept."""
    request, listed = query.request, source_of(query.platform).currencies
    asked = request if listed is None or request.currency in listed else request.but(currency=USUAL_CURRENCY)
    while True:
        try:
            found = await ask(replace(query, request=asked))
            break
        except Rejected as refusal:
            if asked.currency != USUAL_CURRENCY and NAMES_CURRENCY.search(refusal.detail):
                asked = asked.but(currency=USUAL_CURRENCY)
            elif asked.country == USUAL_COUNTRY or not NAMES_COUNTRY.search(refusal.detail):
                raise
            elif request.category == "product":  # another country's shops would not deliver
                raise SourceFailure(
                    Outcome.SKIPPED, f"It does not serve buyers in {country_name(request.country)}."
                ) from None
            else:
                asked = asked.but(country=USUAL_COUNTRY)
    notes = [found.detail]
    if asked.currency != request.currency:
        notes.append(f"It does not quote in {request.currency}, so it was asked in {USUAL_CURRENCY}.")
    if asked.country != request.country:
        notes.append(f"It has no market in {country_name(request.country)}, so these are its US prices.")
    return replace(found, detail=" ".join(filter(None, notes)))
