"""Platform: carries out one order, and streams what it finds as soon as it has it."""

from collections.abc import Callable, Iterable

from langgraph.runtime import Runtime

from backend.agents import monitor
from backend.agents.cascade import Cascade
from backend.agents.context import Context
from backend.agents.rates import with_rates
from backend.agents.settle import price_chosen, settled
from backend.agents.state import Action, Landed, Order, PlatformTask, Update
from backend.agents.surroundings import with_destinations
from backend.agents.sweep import Sweep
from backend.domain import words
from backend.domain.calendar import statuses
from backend.domain.listing import Outcome, PlatformStatus, Report
from backend.domain.request import AnywhereRequest, Flexible
from backend.domain.revision import joined, opened, rechecked
from backend.domain.slots import filed
from backend.memory.track_record import Attempt
from backend.sources.links import search_words


async def platform(state: PlatformTask, runtime: Runtime[Context]) -> Update:
    context, request = runtime.context, state.result.request
    seconds = context.deadline.left_for_round(state.round)

    if not (state.earlier or state.last_read):
        runtime.stream_writer(Landed([_awaited(state, context)], is_last=False))
    if request.flexible and request.is_swept and state.order.action in (Action.SEARCH, Action.RETRY):
        reports, attempts = await _sweep(state, request.flexible, context, seconds, runtime.stream_writer)
    else:
        reports, attempts = await _ask(state, context, seconds)
    runtime.stream_writer(Landed(reports, is_last=True))
    return {"reports": {report.status.id: report for report in reports}, "attempts": attempts}


def _awaited(task: PlatformTask, context: Context) -> Report:
    """Holds the platform's place until it answers, and for good if the search is cancelled first."""
    request = task.result.request
    platform = context.platforms(request)[task.order.platform]
    status = PlatformStatus(
        id=platform.id,
        name=platform.name,
        outcome=Outcome.SKIPPED,
        detail="It had not answered yet.",
        url=platform.link(request) or platform.home,
        unfinished=True,
    )
    return Report(status=status)


async def _ask(task: PlatformTask, context: Context, seconds: float) -> tuple[list[Report], list[Attempt]]:
    order, request, earlier = task.order, task.result.request, task.earlier.get(task.order.slot)
    request = request.on(order.dates or request.dates) if request.is_swept else request
    listings = earlier.listings if earlier and order.offer else ()
    target = next((listing for listing in listings if listing.key_on(order.slot) == order.offer), None)
    if order.action is Action.SETTLE and earlier and target:
        return [await settled(earlier, target, search_words(request), context, seconds)], []
    if order.action is Action.CHOOSE and earlier and target:
        return [await price_chosen(earlier, target, context, seconds)], []

    cascade = Cascade(order, request, context, seconds)
    if order.action is Action.READ and task.page:
        found = await cascade.read(task.page)
        if task.last_read and not found.status.outcome.answered:
            found = found.but(listings=task.last_read.listings)
    else:
        found = await (cascade.open(target) if target else cascade.walk())
    found = found.but(status=monitor.diagnosed(found.status, context))
    if (status := found.status).outcome.answered:
        age = status.fetched_at and words.ago(context.clock.now() - status.fetched_at)
        text = f"⚡ Cached, {age}: {status.detail}" if status.cached else f"{status.tier}: {status.detail}"
        context.bus.say(order.platform, "aggregate", "report", text, _preview(found))
    if isinstance(request, AnywhereRequest):
        found = await with_destinations(found, request, context)
    report = _revised(earlier, filed(found, order.dates), order)
    return [await with_rates(report, request.currency, context)], cascade.attempts


async def _sweep(
    task: PlatformTask,
    flexible: Flexible,
    context: Context,
    seconds: float,
    stream: Callable[[Landed], None],
) -> tuple[list[Report], list[Attempt]]:
    # On a second try, a date that fails now keeps the answer that it had.
    had = {name: report for name, report in task.earlier.items() if report.has_quotes}

    def kept(reports: Iterable[Report]) -> list[Report]:
        return [report if report.has_quotes else had.get(report.status.id, report) for report in reports]

    sweep = Sweep(
        task.order, task.result.request, context, lambda reports: stream(Landed(kept(reports), is_last=False))
    )
    reports = await sweep.run(flexible, seconds)
    status = monitor.diagnosed(statuses(reports)[0], context)
    if status.outcome.answered:
        text = f"{'⚡ Cached' if status.cached else 'flexible dates'}: {status.detail}"
        context.bus.say(task.order.platform, "aggregate", "report", text, Report(status=status))
    advised = (r.but(status=r.status.but(advice=monitor.ADVICE.get(r.status.outcome))) for r in reports)
    return kept(advised), sweep.attempts


def _revised(earlier: Report | None, found: Report, order: Order) -> Report:
    if earlier is None or earlier.status.unfinished:
        return found
    if order.action is Action.OPEN:
        return opened(earlier, order.offer or "", found)
    if order.action is Action.RECHECK:
        return rechecked(earlier, found)
    return joined(earlier, found, optional=order.action is Action.REWORD)


def _preview(report: Report) -> Report:
    """A short preview of a report, for the feed. The full report is in the result."""
    return report.but(listings=tuple(listing.but(handle=None) for listing in report.listings[:3]))
