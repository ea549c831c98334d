"""The services that every run in a process shares, and the context that each run gets from them."""

from collections.abc import Hashable, Sequence
from functools import cached_property
from typing import TYPE_CHECKING

from backend.agents.context import Context, Deadline, PaidCalls
from backend.agents.hooks import Hooks
from backend.core.bus import Bus
from backend.core.clock import Clock
from backend.core.environment import Environment
from backend.core.guard import Guard
from backend.core.http import Web
from backend.core.settings import Settings
from backend.core.threads import off_loop
from backend.domain.result import Result
from backend.engine.exporters import SpanExporters
from backend.engine.injector import Injector
from backend.engine.jobs import SearchJob
from backend.llm import Models, Router
from backend.memory.cache import SearchCache
from backend.memory.controls import SharedTurns
from backend.memory.index import WordingIndex
from backend.memory.memos import Memos
from backend.memory.prices import PriceHistory
from backend.memory.profiles import load_profile
from backend.memory.store import Store
from backend.memory.track_record import TrackRecords
from backend.providers.chain import Chains
from backend.sources.browser.pool import Browsers
from backend.sources.catalogue import BUILT_IN, Platform, chosen, for_page, own_platforms, read_platforms
from backend.sources.fetcher import Fetcher
from backend.sources.pictures import Pictures
from backend.sources.sharing import Call, SharedCalls
from backend.sources.suppliers import SUPPLIERS
from backend.sources.suppliers.tavily import TAVILY
from backend.trip.tools.context import SharedToolState, ToolContext
from backend.trip.tools.metasearch import ddgs_search

if TYPE_CHECKING:
    from backend.demo.market import DemoMarket

LINKING_SERVICES = frozenset({TAVILY.name, *(source.service.name for source in SUPPLIERS.values())})
"""Their replies link to pages, so the guard allows their hosts. Any other NAME_BASE_URL may be another program's."""


class Services:
    def __init__(self, environment: Environment) -> None:
        self.environment, settings = environment, environment.settings()
        catalogue(settings)  # a mistake there should stop the start, not the first search
        self.clock = Clock(settings.vouch_now)
        self.store = Store(settings)
        self.exporters = SpanExporters(settings, self.store)
        self.index = WordingIndex(settings)
        self.prices = PriceHistory(self.store, self.index, self.clock)
        self.track_records = TrackRecords(self.store)
        Chains(settings).install_extras()
        self._router = Router(settings, self.clock)
        self.browsers = Browsers()
        self._pictures = Pictures()
        self._web = Web(SharedTurns(self.store) if self.store.is_shared else None)
        self._fetcher = Fetcher(Guard(settings.vouch_offline))
        self._tools_share = SharedToolState()
        self._calls: dict[Hashable, Call] = {}

    @property
    def settings(self) -> Settings:
        """As they are now: an edit to `.env` applies at once."""
        return self.environment.settings()

    async def settings_of(self, owner: str) -> Settings:
        return self.settings.with_profile(await load_profile(self.store, owner))

    @property
    def router(self) -> Router:
        """With the model keys as they are now."""
        self._router.follow(self.settings)
        return self._router

    @cached_property
    def demo(self) -> "DemoMarket":
        from backend.demo.market import DemoMarket  # a real search need not wait for it

        return DemoMarket(self.clock)

    def fetcher(self, settings: Settings) -> Fetcher:
        """A fetcher for one run. It may fetch public addresses, and those that the operator configured in these settings."""
        moved = (url for name, url in settings.base_urls.items() if name in LINKING_SERVICES)
        shops = (platform.search_url or "" for platform in own_platforms(settings, SUPPLIERS))
        return self._fetcher.allowing((*moved, *shops, *settings.typed_urls))

    async def pictures(self, result: Result, urls: Sequence[str], seconds: float) -> dict[str, str]:
        """Those of a result's pictures that can be had in that time, by their addresses."""
        settings = self.demo.world(self.settings, result.request).settings if result.demo else self.settings
        return await self._pictures.load(urls, self.fetcher(settings), seconds)

    def tool_context(self, demo: bool, forgetful: bool = False) -> ToolContext:
        """The context for the trip tools. With `forgetful`, they cache nothing that they find."""
        memos = Memos(self.store, self.clock, "demo" if demo else "live")
        settings, demo_credit = self.settings, None
        if demo:
            settings, demo_credit = self.demo.for_tools(settings)
        return ToolContext(
            settings=settings,
            clock=self.clock,
            web=self._web,
            fetcher=self.fetcher(settings),
            memos=memos.read_only() if forgetful else memos,
            shared=self._tools_share,
            metasearch=None if settings.vouch_offline else ddgs_search,
            demo_credit=demo_credit,
        )

    def _context(self, job: SearchJob, settings: Settings | None = None) -> Context:
        settings = job.adjust(settings or self.settings)
        result, handed = job.state.result, job.state.handed
        scope, platforms = "live", list(catalogue(settings))
        if result.demo:
            request = job.first_reading or result.request
            settings, demo_platforms, scope = self.demo.world(settings, request)
            platforms = list(demo_platforms)
        listed = {platform.id for platform in platforms}
        platforms += [for_page(name, page, platforms) for name, page in handed.items() if name not in listed]
        bus, memos = Bus(self.clock, settings.redactor()), Memos(self.store, self.clock, scope)
        hooks = Injector(job.fault) if job.fault else Hooks()
        settings = hooks.settings(settings)
        if result.injected:
            # A cached or shared answer would hide the fault, and this run's must reach no other.
            settings, memos = settings.but(search_cache_enabled=False), memos.read_only()
        return Context(
            settings=settings,
            clock=self.clock,
            web=self._web,
            fetcher=self.fetcher(settings),
            browsers=self.browsers,
            bus=bus,
            models=Models(hooks.router(self.router.under(settings)), bus),
            store=self.store,
            cache=SearchCache(self.store, self.index, self.clock, scope),
            memos=memos,
            track_records=self.track_records,
            prices=None if result.demo or result.injected else self.prices,
            catalogue=platforms,
            deadline=Deadline(settings.search_timeout_seconds),
            hooks=hooks,
            paid_calls=PaidCalls(settings.max_paid_calls_per_search),
            calls=SharedCalls({} if result.injected else self._calls, (scope, settings.vouch_on_timer)),
        )

    async def _close(self) -> None:
        for fetch in self._tools_share.fetching.values():
            fetch.cancel()
        self._pictures.close()
        await self.browsers.aclose()
        await self._fetcher.aclose()
        await self._web.aclose()
        await self._router.aclose()
        if "demo" in vars(self):
            self.demo.close()
        await off_loop(self.index.close)
        await off_loop(self.exporters.close)
        self.store.close()


def catalogue(settings: Settings) -> Sequence[Platform]:
    return chosen((*own_platforms(settings, SUPPLIERS), *read_platforms(BUILT_IN, SUPPLIERS)), settings)
