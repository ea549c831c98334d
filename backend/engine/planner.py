"""Starts the trip planner's work, with the tools and the search graph that the engine hands down."""

import asyncio
from collections.abc import Awaitable, Callable
from contextlib import AbstractAsyncContextManager
from dataclasses import dataclass, field
from functools import partial

from backend.agents.hooks import Hooks
from backend.agents.state import SearchState
from backend.core import tracing
from backend.core.bus import Bus
from backend.core.clock import Clock
from backend.core.faults import Faults
from backend.core.settings import Settings
from backend.core.threads import off_loop
from backend.domain.answer import Status
from backend.domain.request import Request
from backend.domain.result import Result
from backend.engine.active_runs import ActiveRuns
from backend.engine.injector import Injector
from backend.engine.jobs import SearchJob
from backend.language.reader import read_request
from backend.llm import Models, Router
from backend.memory.memos import Memos
from backend.memory.store import Store
from backend.runs.commands import BriefCommand, NotFound, Refused, TripMessage
from backend.runs.lifecycle import Graph, new_id
from backend.trip.agents.brief import brief
from backend.trip.agents.researcher import Researcher
from backend.trip.agents.state import TripContext
from backend.trip.graph import TripGraph, build_trip_graph
from backend.trip.itinerary.notebook import Notebook
from backend.trip.itinerary.plan import Brief, Plan
from backend.trip.job import TripJob
from backend.trip.run import TripRun
from backend.trip.store import latest_turn, load_notebook, load_version, was_deleted
from backend.trip.tools.client import Toolbox


@dataclass(frozen=True)
class Planner:
    clock: Clock
    store: Store
    router: Callable[[], Router]
    active_runs: ActiveRuns
    toolbox: Callable[[bool, bool], AbstractAsyncContextManager[Toolbox]]
    search_internally: Callable[[SearchJob, Settings], Awaitable[Result]]
    graph: TripGraph = field(default_factory=build_trip_graph)

    async def take(self, command: TripMessage, owner: str, settings: Settings) -> TripJob:
        session_id = command.session_id or new_id()
        last = await latest_turn(self.store, owner, session_id) if command.session_id else None
        if command.session_id and not (last or self._ahead(owner, session_id)):
            await self._refuse_a_follow_up(command.message, owner, session_id, settings)
        if command.fault and last:
            raise Refused("fault: it can be given only with the first message of a conversation.")
        ahead, message = self._ahead(owner, session_id), settings.redact(command.message)
        plan = Plan(
            run_id=new_id(),
            session_id=session_id,
            message=message,
            title=last.title if last else message[:60],
            demo=command.demo or bool(last and last.demo) or any(run.result.demo for run in ahead),
            injected=bool(command.fault),
        )
        return TripJob(owner=owner, plan=plan, fault=command.fault, profile=settings.profile)

    async def stops_of(self, session_id: str | None, owner: str) -> tuple[str, ...]:
        last = (await load_notebook(self.store, owner, session_id))[0] if session_id else None
        return last.trip.stops if last and last.trip else ()

    async def _refuse_a_follow_up(self, text: str, owner: str, session_id: str, settings: Settings) -> None:
        """Refuses a follow-up to a session with no turns. Callers may choose ids, so most messages begin a new one."""
        buyer, now = settings.buyer, self.clock.now()
        alone = await off_loop(lambda: read_request(text, buyer, now))
        if alone.stands_alone and alone.request.category == "trip":
            return
        if await was_deleted(self.store, owner, session_id):
            raise NotFound("That trip has been deleted, so there is nothing to change. Start a new one.")
        if alone.stands_alone is False:
            raise NotFound("That reads as a change, but there is no earlier trip in that session.")

    def start(self, job: TripJob, settings: Settings, graph: Graph) -> TripRun:
        ahead = self._ahead(job.owner, job.plan.session_id)

        async def recall() -> tuple[Plan | None, Notebook]:
            """Loads the previous turn, since each message applies to what the one before it left."""
            await asyncio.gather(*(run.finished() for run in ahead))
            ahead.clear()
            return await load_notebook(self.store, job.owner, job.plan.session_id)

        researcher = self._researcher(
            settings.with_profile(job.profile), job.plan.demo, job.owner, job.fault, refresh=bool(job.repeats)
        )
        models = Models(researcher.hooks.router(self.router().under(researcher.settings)), researcher.bus)
        memos = Memos(self.store, self.clock, "demo" if job.plan.demo else "live")
        memos = memos.read_only() if job.fault else memos
        context = TripContext(
            researcher=researcher,
            models=models,
            memos=memos,
            recall=recall,
            recall_version=partial(load_version, self.store, job.owner, job.plan.session_id),
            repeats=job.repeats,
        )
        return TripRun(graph, job, context, self.store)

    def _ahead(self, owner: str, session_id: str) -> list[TripRun]:
        turns = (run for run in self.active_runs.running if isinstance(run, TripRun))
        return [run for run in turns if (run.owner, run.session_id) == (owner, session_id)]

    async def brief(self, command: BriefCommand, owner: str, settings: Settings) -> Brief:
        empty = Brief(destination=command.destination, demo=command.demo, injected=bool(command.fault))
        with self.active_runs.place(settings), tracing.run_span("brief", empty, owner, settings):
            async with self._researcher(settings, command.demo, owner, command.fault) as researcher:
                found = await brief(command, researcher)
            status = Status.PARTIAL if found.partial else Status.COMPLETE
            tracing.concluded(status, None, command.destination, found.recommendation)
            return found.but(injected=empty.injected, trace_id=tracing.trace_id())

    def _researcher(
        self, settings: Settings, demo: bool, owner: str, fault: Faults | None, refresh: bool = False
    ) -> Researcher:
        async def search(request: Request, seconds: float) -> Result:
            # A browser would outlast the plan's deadline.
            hurried = settings.but(search_timeout_seconds=seconds, browser_use_concurrency=0)
            result = Result(run_id=new_id(), request=request, demo=demo, injected=bool(fault))
            state = SearchState(result, settings.buyer, refresh=refresh)
            inner = Faults(platforms=fault.platforms) if fault else None
            return await self.search_internally(SearchJob(owner=owner, state=state, fault=inner), hurried)

        hooks = Injector(fault) if fault else Hooks()
        bus, toolbox = Bus(self.clock, settings.redactor()), self.toolbox(demo, bool(fault))
        return Researcher(hooks.settings(settings), self.clock, bus, toolbox, search, hooks)
