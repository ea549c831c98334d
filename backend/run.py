"""One search from start to end: runs the graph, then stores what should be kept."""

import asyncio
import logging
import time

from backend.agents.state import SearchState
from backend.bus import Message
from backend.graph import SearchGraph
from backend.market.decision import decide, explained
from backend.market.result import Result, Status, Usage
from backend.memory.runs import Evidence, Saved, save_run
from backend.memory.store import StoreError
from backend.memory.track_record import record_attempts
from backend.runtime import Context

GRACE_SECONDS = 60
NOT_KEPT = "Not kept: this search used a source whose terms forbid storing its offers."
log = logging.getLogger(__name__)


class Run:
    """Its attributes may be read from any thread. Its methods belong to the event loop."""

    def __init__(self, graph: SearchGraph, state: SearchState, context: Context, owner: str) -> None:
        self.id, self.owner, self.bus = state.result.run_id, owner, context.bus
        self.evidence = Evidence()
        self.error: str | None = None
        """Set if Vouch itself failed."""
        self._context, self._started_at = context, context.clock.now().timestamp()
        self._final: Result | None = None
        self._working = asyncio.create_task(graph.ainvoke(state, context=context))
        self.task = asyncio.create_task(self._see_through())

    @property
    def result(self) -> Result:
        """The answer so far."""
        return self._final or self._context.board.result

    def saved(self) -> Saved:
        return Saved(self.result, self.evidence, list(self.bus.messages))

    async def finished(self) -> Result:
        await asyncio.shield(self.task)
        return self.result

    async def cancel(self) -> Result:
        self._working.cancel()
        return await self.finished()

    async def _see_through(self) -> None:
        try:
            await self._save(Saved(self.result, self.evidence))
            result = await self._outcome()
            result = result.but(usage=result.usage.but(model_calls=self._context.models.calls))
            await self._save(_storable(Saved(result, self.evidence, self.bus.messages), self._context))
            self._final = result
        finally:
            self.bus.close()

    async def _outcome(self) -> Result:
        context = self._context
        try:
            state = SearchState(**await self._working)
        except asyncio.CancelledError:
            return self._cut_short(Status.CANCELLED, "Cancelled before every platform had answered.")
        except Exception as error:
            log.debug("The search failed", exc_info=True)
            self.error = context.settings.redact(f"Vouch itself failed ({type(error).__name__}: {error}).")
            return self._cut_short(Status.FAILED, self.error).but(best=None)
        self.evidence = Evidence(
            reports=tuple(state.reports.values()), overruled=state.overruled, tried=tuple(state.tried)
        )
        result = state.result
        if context.settings.search_cache_enabled and state.attempts:
            asked = {attempt.platform for attempt in state.attempts}
            # With no pick, the user's next try should really ask: an empty answer may have been a mistake.
            worth = [
                r for r in state.reports.values() if r.standing.id in asked and (result.pick or r.has_quotes)
            ]
            await context.cache.keep(result.request, worth)
        if not result.demo:
            await record_attempts(context.store, state.attempts)
        return result.but(usage=Usage(rounds=state.round))

    def _cut_short(self, status: Status, why: str) -> Result:
        board = self._context.board
        self.evidence = Evidence(reports=tuple(board.reports.values()), overruled=board.overruled)
        self.bus.say("coordinator", "you", "warning", why)
        so_far = (
            f" So far: {board.result.headline}" if board.result.best and status is Status.CANCELLED else ""
        )
        return explained(board.result.but(status=status, headline=why + so_far), ())

    async def _save(self, saved: Saved) -> None:
        settings = self._context.settings
        due_at = (
            time.time() + settings.search_timeout_seconds + settings.browser_timeout_seconds + GRACE_SECONDS
        )
        try:
            await save_run(self._context.store, self.owner, saved, self._started_at, due_at)
        except StoreError as error:
            self.bus.say("monitor", "you", "warning", f"This search could not be saved: {error}")


def _storable(saved: Saved, context: Context) -> Saved:
    """The run with only a placeholder for each source whose terms forbid keeping its offers."""
    barred = {
        report.standing.id for report in saved.evidence.reports if report.listings and not report.storable
    }
    if not barred:
        return saved
    detail = "Its terms forbid keeping its offers, so they are missing here. Search again to see them."
    reports = tuple(
        report.but(listings=(), standing=report.standing.but(detail=detail))
        if report.standing.id in barred
        else report
        for report in saved.evidence.reports
    )
    result = decide(saved.result, reports, context.clock.now(), saved.evidence.overruled)
    status = Status.CANCELLED if saved.result.status is Status.CANCELLED else result.status
    result = explained(
        result.but(status=status, headline=f"{result.headline if result.best else ''} {NOT_KEPT}".strip()), ()
    )

    def discreet(message: Message) -> Message:
        quotes_it = message.sender in barred or message.kind in (
            "groups",
            "insights",
            "pick",
            "answer",
            "warning",
        )
        return message.but(text=NOT_KEPT, payload=None) if quotes_it else message

    return Saved(result, saved.evidence.but(reports=reports), [*map(discreet, saved.messages)])
