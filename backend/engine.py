"""The engine that every face calls: it owns what searches share, and starts, finds and revises runs."""

import asyncio
import threading
from collections.abc import AsyncIterator, Coroutine, Mapping, Sequence
from contextlib import asynccontextmanager
from dataclasses import replace
from functools import partial
from types import TracebackType
from typing import TYPE_CHECKING, Any, Self

from backend.agents.state import SearchState
from backend.ask import (
    LONGEST_TEXT,
    OPERATOR,
    Ask,
    BriefAsk,
    HandedPage,
    NotFound,
    Refused,
    Revision,
    Say,
)
from backend.board import Board
from backend.bus import Bus
from backend.clock import Clock
from backend.demo.market import DemoMarket
from backend.environment import Environment
from backend.graph import build_graph
from backend.lifecycle import Answer, Lifecycle, new_id
from backend.llm import Router, Task
from backend.market.codes import currency_of
from backend.market.result import Result, Status, Usage
from backend.market.trip.plan import Brief, Plan
from backend.memory.cache import SearchCache
from backend.memory.index import WordingIndex
from backend.memory.memos import Memos
from backend.memory.runs import Saved, last_in_session, load_run
from backend.memory.store import Store
from backend.memory.trips import (
    Conversation,
    Exchange,
    SavedPlan,
    list_conversations,
    load_exchanges,
    load_plan,
)
from backend.models import Models, NoModels
from backend.planner import Planner
from backend.reading import places
from backend.reading.request import read_request
from backend.revisions import revised_state
from backend.roster import Roster
from backend.run import Inquiry, Run
from backend.runtime import Context, Deadline
from backend.settings import Settings
from backend.sources.browser.pool import Browsers
from backend.sources.catalogue import BUILT_IN, Platform, chosen, for_page, own_platforms, read_platforms
from backend.sources.fetcher import Fetcher
from backend.sources.guard import Guard
from backend.sources.suppliers import SUPPLIERS
from backend.sources.web import Web
from backend.threads import off_loop
from backend.tools.client import Toolbox, open_toolbox
from backend.tools.kit import Kit, Shared
from backend.tools.metasearch import ddgs_search
from backend.tools.planning import planning_tool
from backend.trip_run import TripRun

if TYPE_CHECKING:
    from mcp.server import MCPServer


class Engine:
    """Use it as `async with Engine() as engine`, on one event loop."""

    def __init__(self, environment: Environment | None = None) -> None:
        self.environment = environment or Environment()
        settings = self.environment.settings()
        catalogue(settings)  # a mistake there should stop the start, not the first search
        self.clock = Clock(settings.vouch_now)
        self.store = Store(settings)
        self.index = WordingIndex(settings)
        self.router = Router(settings, self.clock)
        self.guard = Guard(settings.vouch_offline)
        self.browsers = Browsers(self.guard)
        self._web = Web()
        self._fetcher = Fetcher(self.guard)
        self._demo = DemoMarket(self.clock)
        self._graph = build_graph()
        self._tools_share = Shared()
        self._tool_servers: dict[bool, MCPServer] = {}
        self._building_tools = threading.Lock()
        self._chores: set[asyncio.Task[Any]] = set()
        self._roster = Roster()
        self.planner = Planner(
            self.environment, self.clock, self.store, self.router, self._roster, self.toolbox, self._inquire
        )

    async def search(self, ask: Ask, owner: str = OPERATOR) -> Run:
        """Starts a search, and returns at once."""
        ask = ask.with_links_as_pages()
        settings = _as_asked(self.environment.settings(), ask)
        query = settings.redact(await self._whole_query(ask, settings, owner))
        result = Result(run_id=new_id(), session_id=ask.session_id or new_id(), query=query, demo=ask.demo)
        handed = {f"page_{number}": page for number, page in enumerate(ask.pages, 1)}
        state = SearchState(result, thorough=ask.thorough, refresh=ask.refresh)
        return self._start(state, self._context(settings, result, handed), owner)

    async def revise(self, run_id: str, revision: Revision, owner: str = OPERATOR) -> Run:
        """Starts a new run from a finished one, which stays as it was."""
        earlier = await self.find(run_id, owner)
        if isinstance(earlier, SavedPlan):
            raise Refused("A plan is changed by another message in its conversation.")
        if earlier.result.status is Status.RUNNING or not earlier.evidence.reports:
            raise Refused("Only a finished search with offers or platforms can be revised.")
        result = earlier.result.but(run_id=new_id(), status=Status.RUNNING, usage=Usage())
        known = [standing.id for standing in result.platforms]
        if revision.platform not in (None, *known):
            raise Refused(f"{revision.platform} is not a platform of this search.")
        fresh_id = f"page_{sum(name.startswith('page_') for name in known) + 1}"
        handed = {revision.platform or fresh_id: revision.page} if revision.page else {}
        context = self._context(self.environment.settings(), result, handed)
        state = revised_state(earlier, revision, context)
        context.board.overruled = state.overruled
        context.board.post(earlier.evidence.reports)
        return self._start(state, context, owner)

    async def chat(self, say: Say, owner: str = OPERATOR) -> TripRun:
        """Starts a turn of a conversation about a trip, and returns at once."""
        return await self.planner.chat(say, owner)

    async def brief(self, ask: BriefAsk) -> Brief:
        """A quick look at one destination. It is not stored."""
        return await self.planner.brief(ask)

    async def conversation(self, session_id: str, owner: str = OPERATOR) -> list[Exchange]:
        """Its turns in order. A session that is not known has none."""
        return await load_exchanges(self.store, owner, session_id)

    async def trips(self, owner: str = OPERATOR) -> list[Conversation]:
        """Earlier conversations, newest first."""
        return await list_conversations(self.store, owner)

    def is_trip(self, text: str) -> bool:
        """Whether a sentence is for the planner, and not for a search."""
        reading = read_request(text[:LONGEST_TEXT], self.environment.settings().buyer, self.clock.now())
        return reading.request.category == "trip"

    def live(self, run_id: str, owner: str = OPERATOR) -> Run | TripRun | None:
        return self._roster.get(run_id, owner)

    async def find(self, run_id: str, owner: str = OPERATOR) -> Saved | SavedPlan:
        if run := self.live(run_id, owner):
            return run.saved()
        if saved := await load_run(self.store, owner, run_id) or await load_plan(self.store, owner, run_id):
            return saved
        raise NotFound("There is no run with that id.")

    async def cancel(self, run_id: str, owner: str = OPERATOR) -> Result | Plan:
        """Cancelling a run that has ended changes nothing."""
        run = self.live(run_id, owner)
        return await run.cancel() if run else (await self.find(run_id, owner)).result

    def tool_server(self, demo: bool) -> "MCPServer":
        """Built on first use, from any thread: importing mcp is slow, and a search does not need it."""
        from backend.tools.server import build_server

        async def search(query: str) -> Result:
            return await self._awaited(await self.search(Ask(query=query, demo=demo)))

        async def chat(say: Say) -> Plan:
            return await self._awaited(await self.chat(say.but(demo=demo)))

        with self._building_tools:
            if demo not in self._tool_servers:
                self._tool_servers[demo] = build_server(partial(self.kit, demo), search, planning_tool(chat))
            return self._tool_servers[demo]

    @asynccontextmanager
    async def toolbox(self, demo: bool) -> AsyncIterator[Toolbox]:
        """Raises ToolFailed if the server at MCP_SERVER_URL cannot be reached."""
        settings = self.environment.settings()
        is_remote = settings.mcp_server_url and not demo
        server = None if is_remote else await off_loop(lambda: self.tool_server(demo))
        async with open_toolbox(server, settings) as toolbox:
            yield toolbox

    def kit(self, demo: bool) -> Kit:
        settings, stand_in = self.environment.settings(), None
        if demo:
            settings, stand_in = self._demo.for_tools(settings)
        self.guard.allow(settings.base_urls.values())
        return Kit(
            settings=settings,
            clock=self.clock,
            web=self._web,
            fetcher=self._fetcher,
            memos=Memos(self.store, self.clock, "demo" if demo else "live"),
            shared=self._tools_share,
            metasearch=None if settings.vouch_offline else ddgs_search,
            stand_in=stand_in,
        )

    async def _awaited(self, run: Lifecycle[Answer]) -> Answer:
        """For a tool: if its caller gives up, so does the run."""
        try:
            return await run.finished()
        except asyncio.CancelledError:
            self.in_passing(run.cancel())
            raise

    async def warm(self) -> None:
        """For a server: loads now what its first search would otherwise wait for."""
        await off_loop(places.warm)
        settings = self.environment.settings()
        if settings.search_cache_enabled:
            self.in_passing(off_loop(lambda: self.index.prepare(download=True)))

    async def __aenter__(self) -> Self:
        # Importing a provider's SDK then overlaps the wait for sources.
        self.in_passing(self.router.warm(Task.RECOMMEND))
        return self

    async def __aexit__(
        self, kind: type | None, error: BaseException | None, trace: TracebackType | None
    ) -> None:
        await asyncio.gather(*(run.cancel() for run in list(self._roster.running)))
        for chore in (*self._chores, *self._tools_share.fetching.values()):
            chore.cancel()
        await self.browsers.aclose()
        await self._fetcher.aclose()
        await self._web.aclose()
        await self.router.aclose()
        self._demo.close()
        self.index.close()
        self.store.close()

    def in_passing(self, chore: Coroutine[Any, Any, object]) -> None:
        """Work that nobody waits for, and that ends with the engine."""
        task = asyncio.create_task(chore)
        self._chores.add(task)
        task.add_done_callback(self._chores.discard)

    def _start(self, state: SearchState, context: Context, owner: str) -> Run:
        self._roster.check_room(context.settings)
        run = Run(self._graph, state, context, owner)
        self._roster.add(run)
        return run

    async def _inquire(self, settings: Settings, result: Result, owner: str) -> Result:
        context = self._context(settings, result, {})
        context = replace(context, models=NoModels(self.router, context.bus))
        run = Inquiry(self._graph, SearchState(result), context, owner)
        try:
            await run.finished()
        finally:
            await run.cancel()
        return run.keepable()

    def _context(self, settings: Settings, result: Result, handed: Mapping[str, HandedPage]) -> Context:
        scope, platforms = "live", list(catalogue(settings))
        if result.demo:
            # A revision already has its request. The market needs one to price around the budget.
            known = result.request if result.request.category else None
            request = known or read_request(result.query, settings.buyer, self.clock.now()).request
            settings, demo_platforms, scope = self._demo.world(settings, request)
            platforms = list(demo_platforms)
        written = (platform.search_url or "" for platform in platforms if platform.is_own)
        self.guard.allow((*settings.base_urls.values(), *written))
        listed = {platform.id for platform in platforms}
        platforms += [for_page(name, page, platforms) for name, page in handed.items() if name not in listed]
        bus = Bus(self.clock, settings.redact)
        return Context(
            settings=settings,
            clock=self.clock,
            web=self._web,
            fetcher=self._fetcher,
            browsers=self.browsers,
            handed=handed,
            bus=bus,
            models=Models(self.router, bus),
            store=self.store,
            cache=SearchCache(self.store, self.index, self.clock, scope),
            memos=Memos(self.store, self.clock, scope),
            catalogue=platforms,
            board=Board(result, bus, self.clock),
            deadline=Deadline(settings.search_timeout_seconds),
        )

    async def _whole_query(self, ask: Ask, settings: Settings, owner: str) -> str:
        """An answer to our question is joined to the sentence that raised it."""
        last = await last_in_session(self.store, owner, ask.session_id) if ask.session_id else None
        if last is None or last.question is None or last.request.category is None:
            return ask.query
        alone = read_request(ask.query, settings.buyer, self.clock.now())
        joined = read_request(f"{last.query}, {ask.query}", settings.buyer, self.clock.now())
        # Any word can be read as a product, so "Boston" alone is not taken for a new search.
        is_new = alone.question is None and (
            alone.request.category != "product" or joined.question == last.question
        )
        return ask.query if is_new else f"{last.query}, {ask.query}"


def catalogue(settings: Settings) -> Sequence[Platform]:
    return chosen((*own_platforms(settings, SUPPLIERS), *read_platforms(BUILT_IN, SUPPLIERS)), settings)


def _as_asked(settings: Settings, ask: Ask) -> Settings:
    return settings.but(
        vouch_country=ask.country or settings.vouch_country,
        vouch_currency=ask.currency or (currency_of(ask.country) if ask.country else settings.vouch_currency),
        vouch_timezone=ask.timezone or settings.vouch_timezone,
    )
