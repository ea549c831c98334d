"""One search from start to end: runs the graph, then stores what should be kept."""

import logging
import time
from collections.abc import Iterator
from contextlib import aclosing, contextmanager
from datetime import datetime

from backend.agents.context import Context
from backend.agents.progress import Progress
from backend.agents.resting import note_outcomes
from backend.agents.state import Landed, SearchState
from backend.core.bus import Message
from backend.domain.answer import Status, Usage
from backend.domain.decision import decide
from backend.domain.listing import Report
from backend.domain.result import CANCELLED_SEARCH, Result
from backend.domain.several import is_combined
from backend.domain.slots import dates_of, is_own, platform_of
from backend.memory.runs import Evidence, RunRecord, Saved, Snapshot
from backend.runs.lifecycle import GRACE_SECONDS, Graph, Lifecycle

NOT_KEPT = "Not kept: this search used a source whose terms forbid storing its offers."
KINDS_THAT_QUOTE_OFFERS = ("groups", "insights", "pick", "answer", "warning")
log = logging.getLogger(__name__)


class Run(Lifecycle[Result]):
    workflow = "search"

    def __init__(self, graph: Graph, state: SearchState, context: Context, owner: str) -> None:
        self._context, self._progress = context, Progress(state, context.bus, context.clock)
        self._is_complete = False
        self.record = RunRecord(context.store, owner, started_at=context.clock.now().timestamp())
        super().__init__(state.result.run_id, owner, context.bus, context.settings, self._work(graph, state))
        # Its platforms' answers are shared with other searches until they are in the cache.
        self.task.add_done_callback(lambda _: context.calls.release())

    @property
    def evidence(self) -> Evidence:
        """The evidence to store. It includes all that the user gave, even if the run did not get to it."""
        state, reports = self._progress.state, self._progress.reports
        reports |= {
            page.status.id: page
            for page in state.pages_read
            if page.status.id not in map(platform_of, reports.values())
        }
        read = {platform_of(report) for report in reports.values() if report.handed}
        return Evidence(
            reports=tuple(reports.values()),
            overruled=state.overruled,
            dialogue=state.dialogue,
            tried=tuple(state.tried) if self._is_complete else (),
            unread_pages=tuple(page for name, page in state.handed.items() if name not in read),
        )

    def saved(self) -> Saved:
        return Saved(self.result, self.evidence, messages=list(self.bus.messages))

    async def _work(self, graph: Graph, state: SearchState) -> Result:
        async with aclosing(graph(state, context=self._context)) as events:
            async for _, event in events:
                if isinstance(event, Landed):
                    await self._progress.land(event)
                else:
                    self._progress.reached(SearchState(**event))
        self._is_complete, ended = True, self._progress.state
        calls = ended.result.usage.model_calls + self._context.models.calls  # a follow-up's reading counts
        return ended.result.but(usage=Usage(model_calls=calls, rounds=ended.round))

    def _so_far(self) -> Result:
        return self._progress.result

    def _exchange(self, answer: Result) -> tuple[str, str]:
        may_keep = all(report.storable or not report.listings for report in self.evidence.reports)
        return answer.query, answer.summary if may_keep else NOT_KEPT

    async def _after_saving(self) -> None:
        """Stores what later searches can reuse. A failure here affects neither the answer nor the other writes."""
        if not self._is_complete:
            return
        context, state = self._context, self._progress.state
        result, searches = state.result, (*context.ended_parts, state)
        for search in searches:
            await _keep_findings(
                search,
                context,
                has_pick=bool((search.result if is_combined(result.request) else result).pick),
            )
        if not (result.demo or result.injected):
            with _logged("the track records"):
                await context.track_records.add(state.attempts)
            with _logged("the count of failures"):
                asked = (
                    {name for each in searches for name in each.asked}
                    if is_combined(result.request)
                    else state.asked
                )
                await note_outcomes(result, list(asked), context)

    def _cut_short(self, error: str | None) -> Result:
        why = error or CANCELLED_SEARCH
        self.bus.say("coordinator", "you", "warning", why)
        result = self._progress.result if error else self._progress.decided()
        result = result.but(usage=Usage(model_calls=self._context.models.calls))
        if error:
            return result.but(status=Status.FAILED, headline=why, best=None).explained()
        return result.cancelled()

    async def _save(self, answer: Result) -> None:
        settings = self._context.settings
        due_at = (
            time.time() + settings.search_timeout_seconds + settings.browser_timeout_seconds + GRACE_SECONDS
        )
        # A page can be megabytes, and progress is saved often.
        evidence = self.evidence.but(unread_pages=()) if answer.status is Status.RUNNING else self.evidence
        saved = _storable(Saved(answer, evidence, messages=list(self.bus.messages)), self._context)
        await self.record.save(Snapshot(saved.result, saved.evidence, saved.messages, due_at))


class InternalSearch(Run):
    """A search for a plan or a watch. It feeds the cache and the track records, but is no part of the user's history."""

    workflow = "inquiry"

    def keepable(self) -> Result:
        """The result with only the offers that may be stored. Plans are stored, so they use no others."""
        return _storable(self.saved(), self._context).result

    async def _save(self, answer: Result) -> None:
        pass


async def _keep_findings(state: SearchState, context: Context, *, has_pick: bool) -> None:
    result, reports = state.result, tuple(filter(is_own, state.reports.values()))
    # Flexible dates are kept one by one, as they are asked.
    if context.settings.search_cache_enabled and state.attempts and not result.request.is_swept:
        asked = {attempt.platform for attempt in state.attempts}
        # With no pick, the user's next try should ask the sources again: an empty answer may have been a mistake.
        if worth := [r for r in reports if r.status.id in asked and (has_pick or r.has_quotes)]:
            with _logged("the cache"):
                await context.cache.keep(result.request, worth)
    if context.prices and not is_combined(result.request):
        with _logged("the price history"):
            await context.prices.record(result, _one_a_platform(reports))


@contextmanager
def _logged(what: str) -> Iterator[None]:
    try:
        yield
    except Exception as error:
        log.warning("A search could not be added to %s (%s).", what, type(error).__name__)
        log.debug("Why not", exc_info=True)


def _one_a_platform(reports: tuple[Report, ...]) -> list[Report]:
    """One report for each platform. With flexible dates, the first one fetched separates its new quotes from its old."""
    fetched = [r for r in reports if dates_of(r) and r.status.fetched_at and not r.status.cached]
    fetched.sort(key=lambda report: report.status.fetched_at or datetime.min, reverse=True)
    first = {platform_of(r): r.but(status=r.status.but(id=platform_of(r))) for r in fetched}
    return [*first.values(), *(report for report in reports if not dates_of(report))]


def _storable(saved: Saved, context: Context) -> Saved:
    """The run with only a placeholder for each source whose terms forbid keeping its offers."""
    barred = {
        platform_of(report) for report in saved.evidence.reports if report.listings and not report.storable
    }
    if not barred:
        return saved
    detail = "Its terms forbid keeping its offers, so they are missing here. Search again to see them."
    reports = tuple(
        report.but(listings=(), status=report.status.but(detail=detail))
        if platform_of(report) in barred and report.listings
        else report
        for report in saved.evidence.reports
    )
    result = decide(saved.result.but(answer=None), reports, context.clock.now(), saved.evidence.overruled)
    status = (
        saved.result.status if saved.result.status in (Status.RUNNING, Status.CANCELLED) else result.status
    )
    headline = f"{result.headline if result.best else ''} {NOT_KEPT}".strip()
    result = result.but(status=status, headline=headline).explained()

    def redacted(message: Message) -> Message:
        quotes_it = message.sender in barred or message.kind in KINDS_THAT_QUOTE_OFFERS
        return message.but(text=NOT_KEPT, payload=None) if quotes_it else message

    return Saved(result, saved.evidence.but(reports=reports), messages=[*map(redacted, saved.messages)])
