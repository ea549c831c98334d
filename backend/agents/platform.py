"""Platform: carries out one order, and posts what it finds as soon as it has it."""

from langgraph.runtime import Runtime

from backend.agents import monitor
from backend.agents.cascade import Cascade
from backend.agents.context import Context
from backend.agents.rates import with_rates
from backend.agents.settle import settled
from backend.agents.state import Action, Order, PlatformTask, Update
from backend.agents.sweep import Sweep
from backend.domain import words
from backend.domain.calendar import statuses
from backend.domain.listing import Outcome, Report
from backend.domain.request import Flexible
from backend.domain.revision import joined, opened, rechecked
from backend.domain.slots import filed
from backend.sources.links import search_words


async def platform(state: PlatformTask, runtime: Runtime[Context]) -> Update:
    context, order, request = runtime.context, state.order, state.result.request
    seconds = context.deadline.left_for_round(state.round)
    if request.flexible and order.action in (Action.SEARCH, Action.RETRY):
        return await _swept(state, request.flexible, context, seconds)
    request = request.on(order.dates or request.dates) if request.flexible else request
    listings = state.earlier.listings if state.earlier and order.offer else ()
    target = next((listing for listing in listings if listing.key_on(order.slot) == order.offer), None)
    if order.action is Action.SETTLE and state.earlier and target:
        return await _post(
            [await settled(state.earlier, target, search_words(request), context, seconds)], context
        )

    cascade = Cascade(order, request, context, seconds)
    if order.action is Action.READ:
        found = await cascade.read(context.handed[order.platform])
        before = context.board.reports.get(order.platform)
        if before and before.handed and not found.status.outcome.answered:
            found = found.but(listings=before.listings)
    else:
        found = await (cascade.open(target) if target else cascade.walk())
    await context.crowd.wait_turn()
    found = found.but(status=monitor.diagnosed(found.status, context))
    if (status := found.status).outcome.answered:
        age = status.fetched_at and words.ago(context.clock.now() - status.fetched_at)
        text = f"⚡ Cached, {age}: {status.detail}" if status.cached else f"{status.tier}: {status.detail}"
        context.bus.say(order.platform, "aggregate", "report", text, _glimpse(found))
    report = await with_rates(
        _revised(state.earlier, filed(found, order.dates), order), request.currency, context
    )
    return await _post([report], context) | {"attempts": cascade.attempts}


async def _swept(state: PlatformTask, flexible: Flexible, context: Context, seconds: float) -> Update:
    order = state.order
    # On a second try, a date that fails now keeps the answer that it had.
    had = {name: report for name, report in context.board.reports.items() if report.has_quotes}

    async def post(reports: list[Report]) -> Update:
        return await _post([r if r.has_quotes else had.get(r.status.id, r) for r in reports], context)

    sweep = Sweep(order, state.result.request, context, post)
    reports = await sweep.run(flexible, seconds)
    status = monitor.diagnosed(statuses(reports)[0], context)
    if status.outcome.answered:
        text = f"{'⚡ Cached' if status.cached else 'flexible dates'}: {status.detail}"
        context.bus.say(order.platform, "aggregate", "report", text, Report(status=status))
    advised = [r.but(status=r.status.but(advice=monitor.ADVICE.get(r.status.outcome))) for r in reports]
    return await post(advised) | {"attempts": sweep.attempts}


async def _post(reports: list[Report], context: Context) -> Update:
    try:
        await context.board.post(reports)
    except (ArithmeticError, ValueError, TypeError) as error:
        # The board tries the rules on each report as it lands, so figures that break them cost only their platform.
        detail = f"Its offers could not be compared ({type(error).__name__})."
        broken = monitor.diagnosed(reports[0].status.but(outcome=Outcome.ERROR, detail=detail), context)
        reports = [Report(status=broken.but(id=report.status.id)) for report in reports]
        await context.board.post(reports)
    return {"reports": {report.status.id: report for report in reports}}


def _revised(earlier: Report | None, found: Report, order: Order) -> Report:
    if earlier is None:
        return found
    if order.action is Action.OPEN:
        return opened(earlier, order.offer or "", found)
    if order.action is Action.RECHECK:
        return rechecked(earlier, found)
    return joined(earlier, found, optional=order.action is Action.REWORD)


def _glimpse(report: Report) -> Report:
    """Enough of a report to see what came back. The rest is in the result."""
    return report.but(listings=tuple(listing.but(handle=None) for listing in report.listings[:3]))
