"""Remediate: an action for each doubt. It never repeats one, and never loosens the request."""

from collections.abc import Iterator
from typing import Literal

from langgraph.runtime import Runtime
from langgraph.types import Command

from backend.agents.context import Context
from backend.agents.coordinator import search_order, usable_tiers
from backend.agents.state import Action, Order, SearchState
from backend.domain.critic import Doubt
from backend.domain.listing import Outcome, Report, Tier
from backend.domain.slots import slot
from backend.llm import Task
from backend.sources.tiers.api import source_of

RESERVES_A_ROUND = 3


async def remediate(
    state: SearchState, runtime: Runtime[Context]
) -> Command[Literal["coordinator", "explain"]]:
    context = runtime.context
    orders: dict[str, Order] = {}  # one a platform, since each revises that platform's report
    remedies = _recheck_the_pick if state.result.request.is_swept else _remedies
    for doubt in state.doubts:
        for order in remedies(doubt, state, context):
            if order.name not in state.tried:
                orders.setdefault(order.platform, order)
    if not orders:
        context.bus.say(
            "remediate", "recommend", "remedy", "Nothing untried would help, so the answer stands."
        )
        return Command(goto="explain")
    context.bus.say(
        "remediate", "coordinator", "remedy", "; ".join(f"{o.action} {o.platform}" for o in orders.values())
    )
    return Command(goto="coordinator", update={"orders": tuple(orders.values())})


def _remedies(doubt: Doubt, state: SearchState, context: Context) -> Iterator[Order]:
    """The possible remedies for a doubt, the likeliest to work first."""
    request = state.result.request
    platforms = context.platforms(request)
    if doubt.platform is None:
        waiting = [
            platforms[name] for name in state.reserve if state.reports[name].status.outcome is Outcome.SKIPPED
        ]
        for platform in waiting[:RESERVES_A_ROUND]:
            yield search_order(platform, usable_tiers(platform, request, context), state, context)
        return
    report = state.reports[doubt.platform]
    status = report.status
    if doubt.kind == "unsure" and not status.cached and context.models.can(Task.PARSER):
        yield Order(platform=status.id, action=Action.SETTLE, offer=doubt.offer)
    if doubt.kind == "price" and not status.cached:
        yield from _for_a_doubtful_price(doubt, report, state, context)
    # What was cached had its doubts settled when it was fetched.
    if status.cached or report.handed or status.tier is None or doubt.platform not in platforms:
        return
    platform = platforms[doubt.platform]
    tiers = usable_tiers(platform, request, context)
    again = tuple(tier for tier in tiers if tier is status.tier)
    if doubt.kind == "unconfirmed" and again:
        yield Order(platform=platform.id, action=Action.OPEN, tiers=again, offer=doubt.offer)
    elif doubt.kind in ("ungrounded", "low_price") and again and not _is_confirmed(doubt, report):
        yield Order(platform=platform.id, action=Action.RECHECK, tiers=again)
    elif doubt.kind == "empty":
        if Tier.BROWSER in tiers and again != (Tier.BROWSER,) and not (report.has_quotes or report.searched):
            yield Order(platform=platform.id, action=Action.DEEPEN, tiers=(Tier.BROWSER,))
        reworded = platform.link(request, reworded=True) != platform.link(request)
        if again and (source_of(platform).rewords if again == (Tier.API,) else reworded):
            yield Order(platform=platform.id, action=Action.REWORD, tiers=again)


def _for_a_doubtful_price(
    doubt: Doubt, report: Report, state: SearchState, context: Context
) -> Iterator[Order]:
    """The item's own page says more than its card, and is better evidence than a model's reading."""
    name, request = report.status.id, state.result.request
    platform = context.platforms(request).get(name)
    link = next((row.url for row in report.listings if row.key_on(name) == doubt.offer), None)
    is_its_own = platform and link and platform.owns(link) and link != platform.link(request)
    if (
        platform
        and is_its_own
        and not report.handed
        and Tier.PAGE in usable_tiers(platform, request, context)
    ):
        yield Order(platform=name, action=Action.OPEN, tiers=(Tier.PAGE,), offer=doubt.offer)
    if context.models.can(Task.PARSER):
        yield Order(platform=name, action=Action.CHOOSE, offer=doubt.offer)


def _recheck_the_pick(doubt: Doubt, state: SearchState, context: Context) -> Iterator[Order]:
    """Rechecks only the pick: flexible dates have spent the paid calls, and remedying every date would be a new search."""
    pick = state.result.pick
    if doubt.kind == "low_price" and pick and (report := state.reports.get(slot(pick.platform, pick.dates))):
        is_fresh = report.status.tier is Tier.API and not report.status.cached
        if is_fresh and not source_of(context.platforms(state.result.request)[pick.platform]).service.metered:
            yield Order(platform=pick.platform, action=Action.RECHECK, tiers=(Tier.API,), dates=pick.dates)


def _is_confirmed(doubt: Doubt, report: Report) -> bool:
    return any(row.confirmed and row.key_on(report.status.id) == doubt.offer for row in report.listings)
