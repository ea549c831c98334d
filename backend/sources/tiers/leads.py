"""The Tavily tier: a web search of the platform's own site. A price in a snippet is only a lead."""

from typing import Any

from backend.domain.address import web_link
from backend.domain.listing import Listing
from backend.pages.prices import find_prices
from backend.sources.catalogue import Platform
from backend.sources.context import SourceContext
from backend.sources.links import search_words
from backend.sources.source import Found, Query
from backend.sources.suppliers.tavily import TAVILY, Hit, search_web
from backend.sources.tiers.base import TierRunner

AROUND = 60


class Leads(TierRunner):
    def obstacle(self, query: Query[Any], context: SourceContext) -> str | None:
        return TAVILY.obstacle(context.settings)

    async def ask(self, query: Query[Any], context: SourceContext) -> Found:
        request, platform = query.request, query.platform
        kind = "" if request.category == "product" else request.category
        words = f"{search_words(request, query.reworded)} {kind} price"
        hits = await search_web(
            context.client(TAVILY), " ".join(words.split()), [platform.host.removeprefix("www.")]
        )
        return Found(
            tuple(_lead(hit, platform) for hit in hits if web_link(hit.url) and platform.owns(hit.url))
        )

    def party(self, query: Query[Any]) -> str:
        return f"service:{TAVILY.name}"


def _lead(hit: Hit, platform: Platform) -> Listing:
    text = " ".join(f"{hit.title} {hit.content}".split())
    price = next(find_prices(text, platform.market), None)
    return Listing(
        title=hit.title or hit.url,
        url=web_link(hit.url),
        price=price.money if price else None,
        quote=text[max(0, price.start - AROUND) : price.end + AROUND] if price else "",
        lead=True,
    )
