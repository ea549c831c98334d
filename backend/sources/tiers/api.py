"""The API tier: a platform's own supplier."""

from typing import Any

from backend.sources.catalogue import Platform
from backend.sources.reach import Reach
from backend.sources.source import Found, Query, Source
from backend.sources.suppliers import SUPPLIERS
from backend.sources.tiers.base import Way


def source_of(platform: Platform) -> Source[Any]:
    return SUPPLIERS[platform.api or ""]


class Api(Way):
    def obstacle(self, query: Query[Any], reach: Reach) -> str | None:
        source = source_of(query.platform)
        if reach.settings.vouch_queue and not source.storable:
            return "Its terms forbid storing its offers, and with VOUCH_QUEUE every run passes through the store."
        return source.service.obstacle(reach.settings)

    async def ask(self, query: Query[Any], reach: Reach) -> Found:
        source = source_of(query.platform)
        return await source.search(query, reach.line(source.service))

    def party(self, query: Query[Any]) -> str:
        return f"service:{source_of(query.platform).service.name}"
