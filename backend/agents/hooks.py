"""Hooks around a run's external calls. These defaults do nothing; those in `engine/injector.py` inject faults."""

from collections.abc import Awaitable, Callable, Mapping
from typing import Any, TypeVar

from backend.core.settings import Settings
from backend.domain.listing import Tier
from backend.domain.money import Rate
from backend.llm import Router
from backend.sources.source import Found, Query

T = TypeVar("T")
AskPlatform = Callable[[Query[Any]], Awaitable[Found]]
CallTool = Callable[[str, Mapping[str, object]], Awaitable[object]]


class Hooks:
    def settings(self, settings: Settings) -> Settings:
        return settings

    async def agent(self, name: str, work: Callable[[], Awaitable[T]]) -> T:
        return await work()

    async def platform(self, tier: Tier, query: Query[Any], ask: AskPlatform) -> Found:
        return await ask(query)

    async def tool(self, name: str, arguments: Mapping[str, object], call: CallTool) -> object:
        return await call(name, arguments)

    async def rate(self, fetch: Callable[[], Awaitable[Rate]]) -> Rate:
        return await fetch()

    def router(self, router: Router) -> Router:
        return router
