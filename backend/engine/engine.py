"""The engine that every interface calls: it starts, finds, follows and cancels runs."""

import asyncio
import gc
import logging
import threading
from collections.abc import AsyncIterator, Callable, Coroutine
from contextlib import AsyncExitStack, asynccontextmanager, suppress
from dataclasses import replace
from functools import cached_property, partial
from typing import TYPE_CHECKING, Any, Self, cast, overload

from backend import places
from backend.agents.graph import build_graph
from backend.agents.reading import SHORT_TEXT, read_message
from backend.agents.run import InternalSearch, Run
from backend.agents.state import SearchState
from backend.core import tracing
from backend.core.bus import Bus
from backend.core.environment import Environment
from backend.core.faults import Faults
from backend.core.pace import Pace
from backend.core.settings import Settings
from backend.core.threads import off_loop, off_loop_if
from backend.domain import words
from backend.domain.answer import Status
from backend.domain.request import Request
from backend.domain.result import Result
from backend.engine.active_runs import ActiveRuns
from backend.engine.cluster.remote import RemoteRun, RunPoller
from backend.engine.cluster.rests import keep_sharing
from backend.engine.injector import check_targets
from backend.engine.intake import Intake
from backend.engine.jobs import Job, SearchJob
from backend.engine.retention import keep_pruning
from backend.engine.routing import routed
from backend.engine.services import Services, catalogue
from backend.language.claims import Reading, Situation
from backend.language.learned import models
from backend.language.reader import read, read_request
from backend.llm import Models, Task
from backend.memory.interrupted import mark_interrupted
from backend.memory.memos import Memos
from backend.memory.runs import Saved, keep_saving, load_run, save_backlog
from backend.memory.store import StoreError
from backend.runs.commands import (
    OPERATOR,
    BriefCommand,
    NotFound,
    Revision,
    SearchCommand,
    TripMessage,
    UserMessage,
)
from backend.runs.lifecycle import AnswerT, Graph, Lifecycle, RunHandle, streaming
from backend.sources.catalogue import read_platforms
from backend.sources.suppliers import SUPPLIERS, mcp_tool
from backend.trip import store as trip_store
from backend.trip.itinerary.plan import Brief, Plan
from backend.trip.job import TripJob
from backend.trip.store import Conversation, Exchange, SavedPlan, load_plan
from backend.trip.tools.client import Toolbox, open_toolbox
from backend.trip.tools.prices import planning_tool

if TYPE_CHECKING:
    from mcp.server import MCPServer

    from backend.engine.cluster.queue import Queue
    from backend.engine.planner import Planner
    from backend.trip.tools.server import Tool

START_GAP_SECONDS = 0.02
"""Simultaneous searches start this far apart, so the first are calling their sources while the last are being parsed."""
log = logging.getLogger(__name__)


class Engine(Services):
    """Use it as `async with Engine() as engine`, on one event loop."""

    def __init__(self, environment: Environment | None = None, *, is_server: bool = False) -> None:
        """With VOUCH_QUEUE, a server hands its runs to the workers. A command always runs its own."""
        super().__init__(environment or Environment())
        self.uses_queue = is_server and self.settings.vouch_queue
        self._graph = build_graph()
        self._intake = Intake(self.environment, self.clock, self.store, self.find, self._context)
        self._active_runs, self._poller = ActiveRuns(), RunPoller(self.store)
        self._starts = Pace()
        self._queue: Queue | None = None
        self._tool_servers: dict[tuple[bool, bool], MCPServer] = {}
        self._building_tools = threading.Lock()
        self._background: set[asyncio.Task[Any]] = set()
        self._exits = AsyncExitStack()

    @cached_property
    def planner(self) -> "Planner":
        from backend.engine.planner import Planner  # a search need not wait for it

        return Planner(
            self.clock,
            self.store,
            lambda: self.router,
            self._active_runs,
            self.toolbox,
            self.search_internally,
        )

    @overload
    async def handle(
        self, command: SearchCommand, owner: str = ..., settings: Settings | None = ...
    ) -> RunHandle[Result]: ...
    @overload
    async def handle(
        self, command: TripMessage, owner: str = ..., settings: Settings | None = ...
    ) -> RunHandle[Plan]: ...
    @overload
    async def handle(
        self, command: UserMessage, owner: str = ..., settings: Settings | None = ...
    ) -> RunHandle[Result] | RunHandle[Plan]: ...
    async def handle(
        self,
        command: SearchCommand | TripMessage | UserMessage,
        owner: str = OPERATOR,
        settings: Settings | None = None,
    ) -> RunHandle[Any]:
        """Starts a search or a turn of a trip, and returns at once. Given `settings`, it stays in this process."""
        in_force = settings or await self.settings_of(owner)
        if isinstance(command, UserMessage):
            stops = await self.planner.stops_of(
                command.trip_session if command.last == "trip" else None, owner
            )
            command = routed(command, await self._read_alone(command, in_force), stops)
        self._check_fault(command.fault, command.demo, is_trip=isinstance(command, TripMessage))
        if isinstance(command, TripMessage):
            return await self.submit(await self.planner.take(command, owner, in_force), settings)
        self._active_runs.check_room(in_force)  # at once, since reading a follow-up can take a model
        buyer = self.settings.with_profile(in_force.profile).buyer
        async with self._starts.turn("search", gap=START_GAP_SECONDS):
            return await self.submit(await self._intake.search(command, owner, buyer), settings)

    async def revise(self, run_id: str, revision: Revision, owner: str = OPERATOR) -> RunHandle[Result]:
        """Starts a new run from a finished one, which stays as it was."""
        buyer = (await self.settings_of(owner)).buyer
        return await self.submit(await self._intake.revise(run_id, revision, owner, buyer))

    async def submit(self, job: Job, settings: Settings | None = None) -> RunHandle[Any]:
        """Hands the job to the workers if there is a queue, and otherwise starts it."""
        if isinstance(job, SearchJob) and job.state.earlier:
            job = await self._through_intent(job, job.state.earlier.result.request)
        if isinstance(job, SearchJob) and job.state.result.demo and not job.state.result.request.category:
            job = await self._with_first_reading(job)
        in_force = settings or self.settings
        if self._queue and settings is None:
            return self._follow(await self._queue.put(job, in_force, self.clock.now()), job.owner)
        self._active_runs.check_room(in_force)
        return self.start(job, settings)

    def start(
        self, job: Job, settings: Settings | None = None, streamer: Callable[[Any], Graph] = streaming
    ) -> Lifecycle[Any]:
        """Runs the job here. A worker's `streamer` gives the graph checkpoints."""
        run: Lifecycle[Any]
        settings = settings or self.settings
        if isinstance(job, TripJob):
            run = self.planner.start(job, settings, streamer(self.planner.graph))
        else:
            run = Run(streamer(self._graph), job.state, self._context(job, settings), job.owner)
        self._active_runs.add(run)
        return run

    async def search_internally(self, job: SearchJob, settings: Settings | None = None) -> Result:
        """A search for a plan or a watch: it calls no model, and is no part of the user's history."""
        context = self._context(job, (settings or self.settings).but(vouch_models=False))
        run = InternalSearch(streaming(self._graph), job.state, context, job.owner)
        try:
            await run.finished()
        finally:
            await run.cancel()
        return run.keepable()

    async def brief(
        self, command: BriefCommand, owner: str = OPERATOR, settings: Settings | None = None
    ) -> Brief:
        """A quick look at one destination. It is not stored."""
        self._check_fault(command.fault, command.demo)
        return await self.planner.brief(command, owner, settings or await self.settings_of(owner))

    async def conversation(self, session_id: str, owner: str = OPERATOR) -> list[Exchange]:
        """A conversation's turns, in order. An unknown session has none."""
        turns = await trip_store.load_exchanges(self.store, owner, session_id)
        return [turn.but(plan=self.demo.relinked(turn.plan)) for turn in turns]

    async def trips(self, owner: str = OPERATOR) -> list[Conversation]:
        """Earlier conversations, newest first."""
        return await trip_store.list_conversations(self.store, owner)

    @property
    def load(self) -> int:
        """How many runs are under way in this process."""
        return len(self._active_runs.running)

    def live(self, run_id: str, owner: str = OPERATOR) -> RunHandle[Any] | None:
        return self._active_runs.get(run_id, owner)

    def forget(self, run_id: str) -> None:
        """Drops a run that has been deleted from the store, though a page may still hold it."""
        self._active_runs.forget(run_id)

    async def find(self, run_id: str, owner: str = OPERATOR) -> Saved | SavedPlan:
        if run := self.live(run_id, owner):
            return cast("Saved | SavedPlan", run.saved())
        if saved := await load_run(self.store, owner, run_id) or await load_plan(self.store, owner, run_id):
            return (
                replace(saved, result=self.demo.relinked(saved.result))
                if isinstance(saved, SavedPlan)
                else saved
            )
        raise NotFound("There is no run with that id.")

    async def follow(self, run_id: str, owner: str = OPERATOR) -> RunHandle[Any]:
        """A handle on any run, whichever process has it and whether or not it has ended."""
        return self.live(run_id, owner) or self._follow(await self.find(run_id, owner), owner)

    async def cancel(self, run_id: str, owner: str = OPERATOR) -> Result | Plan:
        """Cancelling a run that has ended changes nothing."""
        answer: Result | Plan = await (await self.follow(run_id, owner)).cancel()
        return answer

    def tool_server(self, demo: bool, *more_tools: "Tool", forgetful: bool = False) -> "MCPServer":
        """A new server. Safe from any thread: importing mcp is slow, and a search does not need it."""
        # The package first: a thread that starts at mcp.server fails if another is importing mcp.
        import mcp  # noqa: F401

        from backend.trip.tools.server import build_server

        async def search(command: SearchCommand) -> Result:
            return await self._awaited(await self.handle(command.but(demo=demo)))

        async def chat(command: TripMessage) -> Plan:
            return await self._awaited(await self.handle(command.but(demo=demo)))

        return build_server(
            partial(self.tool_context, demo, forgetful), search, planning_tool(chat), *more_tools
        )

    def _planners_tools(self, demo: bool, forgetful: bool) -> "MCPServer":
        with self._building_tools:
            if (key := (demo, forgetful)) not in self._tool_servers:
                self._tool_servers[key] = self.tool_server(demo, forgetful=forgetful)
            return self._tool_servers[key]

    @asynccontextmanager
    async def toolbox(self, demo: bool, forgetful: bool = False) -> AsyncIterator[Toolbox]:
        """Raises ToolFailed if the server at MCP_SERVER_URL cannot be reached."""
        settings = self.settings
        is_remote = settings.mcp_server_url and not demo
        server = None if is_remote else await off_loop(lambda: self._planners_tools(demo, forgetful))
        async with open_toolbox(server, settings) as toolbox:
            yield toolbox

    async def _awaited(self, run: RunHandle[AnswerT]) -> AnswerT:
        """Waits for a run on behalf of a tool. If the tool's caller gives up, the run is cancelled."""
        try:
            return await run.finished()
        except asyncio.CancelledError:
            self.in_background(run.cancel())
            raise

    async def warm(self) -> None:
        """Preloads what a server's first search would otherwise wait for."""
        await off_loop(places.warm)
        await off_loop(models.warm)
        await mcp_tool.load_sdk()
        gc.freeze()  # a full collection that walked the loaded libraries would stall every search at once
        if self.settings.search_cache_enabled:
            self.in_background(off_loop(self.index.fetch_model))

    async def __aenter__(self) -> Self:
        # Importing a provider's SDK then overlaps the wait for sources.
        self.in_background(self.router.warm(Task.RECOMMEND))
        await save_backlog(self.store)
        with suppress(StoreError):
            await self.store.write_now(mark_interrupted)
        self.in_background(keep_saving(self.store))
        self.in_background(keep_pruning(self.store, self.settings.vouch_keep_days))
        if self.store.is_shared:
            sharing = keep_sharing(self.store, self.clock, self.router, self._tools_share.resting_until)
            self.in_background(sharing)
        if self.uses_queue:
            from backend.engine.cluster.database import job_queue  # slow to import, and seldom needed
            from backend.engine.cluster.queue import Queue

            self._queue = Queue(await self._exits.enter_async_context(job_queue(self.store)), self.store)
        return self

    async def __aexit__(self, *_: object) -> None:
        await asyncio.gather(*(run.cancel() for run in list(self._active_runs.running)))
        following = (run.task for run in self._active_runs.followed)  # their workers carry on
        for work in (*self._background, *following):
            work.cancel()
        await save_backlog(self.store)
        if lost := sum(not row.is_filed for row in self.store.backlog.waiting()):
            log.warning("Vouch is stopping with %s that could not be saved.", words.count(lost, "answer"))
        self._poller.close()
        await self._exits.aclose()
        await self._close()

    def in_background(self, work: Coroutine[Any, Any, object]) -> None:
        """Starts a background task, which ends with the engine."""
        task = asyncio.create_task(work)
        self._background.add(task)
        task.add_done_callback(self._background.discard)

    async def _read_alone(self, message: UserMessage, settings: Settings) -> Reading:
        """A first message may need a model to tell a trip from a search. Its run then finds the proposal in the memos."""
        situation = Situation.at(settings.buyer, self.clock.now())
        router = self.router.under(settings.but(vouch_models=settings.vouch_models and message.last is None))
        by_rules = await off_loop(partial(read, message.text, situation))
        if by_rules.request.category:
            return by_rules
        memos = Memos(self.store, self.clock, "demo" if message.demo else "live")
        models = Models(router, Bus(self.clock, settings.redactor()))
        return await read_message(settings.redact(message.text), situation, models, memos)

    async def _through_intent(self, job: SearchJob, earlier: Request) -> SearchJob:
        """Runs a follow-up's graph as far as the intent agent's reading, and pauses it there.

        Words that cannot be read are then refused before anything is stored or queued, and the run gets the
        market and the pages that the reading calls for.
        """
        context = self._context(job.but(first_reading=earlier))
        with tracing.run_scope(job.state.result, job.owner, context.settings):
            state = await self._graph.ainvoke(job.state, context=context, interrupt_after=["intent"])
        return job.but(state=SearchState(**state))

    async def _with_first_reading(self, job: SearchJob) -> SearchJob:
        query = job.state.result.query
        read = partial(read_request, query, job.state.buyer, self.clock.now())
        return job.but(first_reading=(await off_loop_if(len(query) > SHORT_TEXT, read)).request)

    def _check_fault(self, fault: Faults | None, demo: bool, is_trip: bool = True) -> None:
        if fault:
            from backend.demo.market import PLATFORMS as DEMO_PLATFORMS

            platforms = read_platforms(DEMO_PLATFORMS, SUPPLIERS) if demo else catalogue(self.settings)
            check_targets(fault, [platform.id for platform in platforms], self.router, is_trip=is_trip)

    def _follow(self, saved: Saved | SavedPlan, owner: str) -> RunHandle[Any]:
        run: RunHandle[Any] = RemoteRun(saved, owner, Bus(self.clock, str), self.store, self._poller)
        if saved.result.status is Status.RUNNING:
            self._active_runs.add(run)
        return run
