"""Parts: runs each search that a request is made of as a subgraph, under the run's one deadline, bus and allowance."""

import asyncio
from collections.abc import AsyncGenerator, Callable, Sequence
from contextlib import aclosing
from dataclasses import replace
from typing import Any

from langgraph.runtime import Runtime

from backend.agents.context import Context, PaidCalls
from backend.agents.state import MOST_ROUNDS, Action, Landed, Order, SearchState, Update, for_size
from backend.agents.surroundings import with_airports
from backend.core.bus import PartBus
from backend.domain import words
from backend.domain.decision import searched_parts
from backend.domain.listing import Outcome, PlatformStatus, Report, Tier
from backend.domain.several import is_combined, method_for, searches_in
from backend.domain.several.parts import Part
from backend.domain.slots import under, within
from backend.memory.track_record import Attempt
from backend.sources.catalogue import Platform, platforms_for
from backend.sources.tiers.api import source_of

Subgraph = Callable[..., AsyncGenerator[tuple[str, Any], None]]
CALLS_FOR_SINGLES = 3
NOBODY = PlatformStatus(
    id="none", name="No platform", outcome=Outcome.SKIPPED, detail="No platform can be asked for this."
)


async def search_parts(state: SearchState, runtime: Runtime[Context], graph: Subgraph) -> Update:
    """`state` is the whole's, with any orders that it was given. A part that depends on another waits for it."""
    context, request = runtime.context, state.result.request
    method = method_for(request)
    assert method
    reports: dict[str, Report] = {}
    attempts: list[Attempt] = []
    begun: set[str] = set()

    async def search(part: Part, start: SearchState, paid_calls: PaidCalls) -> None:
        def filed(found: Sequence[Report]) -> list[Report]:
            return under(part.key, map(with_airports, found) if request.category == "journey" else found)

        ended, own = start, _context_for(part, context, paid_calls, is_extra=method.is_extra)
        async with aclosing(graph(start, context=own)) as events:
            async for _, event in events:
                if isinstance(event, Landed):
                    runtime.stream_writer(Landed(filed(event.reports), is_last=False))
                else:
                    ended = SearchState(**event)
        context.ended_parts.append(ended)
        attempts.extend(ended.attempts)
        reports.update(
            {each.status.id: each for each in filed([*ended.reports.values()] or [Report(status=NOBODY)])}
        )

    def planned() -> list[Part]:
        known = list((state.reports | reports).values())
        found = searched_parts(request, known, context.clock.now(), state.overruled)
        return [part for part in method.plan(request, found) if part.key not in begun]

    while parts := await for_size(reports.values(), planned):
        starts = [
            (part, start) for part in parts if (start := _start_of(part, state, context, is_late=bool(begun)))
        ]
        begun.update(part.key for part in parts)
        if starts:
            text = f"Searching together: {words.listed(part.label for part, _ in starts)}."
            context.bus.say("coordinator", "parts", "order", text)
        shares = context.paid_calls.shares(max(len(starts) + method.late_parts, 1))
        async with asyncio.TaskGroup() as group:
            for (part, start), share in zip(starts, shares, strict=False):
                group.create_task(search(part, start, share))
    runtime.stream_writer(Landed([*reports.values()], is_last=True))
    return {"reports": reports, "attempts": attempts}


def _start_of(part: Part, whole: SearchState, context: Context, *, is_late: bool) -> SearchState | None:
    """None if there is nothing to ask for it."""
    reports = within(part.key, whole.reports.values())
    orders = tuple(order for order in whole.orders if _concerns(order, part, reports, context))
    if not orders and (whole.orders or reports):
        return None
    is_single = not is_combined(whole.result.request)
    # The first round's share of the deadline may be spent by the time that a late part begins.
    first_round = max(whole.round, is_late)
    return SearchState(
        whole.result.but(request=part.request, query="", changes=(), answer=None),
        whole.buyer,
        handed={} if is_single else whole.handed,
        pages_read=() if is_single else whole.pages_read,
        thorough=whole.thorough and not is_single,
        refresh=whole.refresh,
        overruled=whole.overruled,
        round=first_round,
        last_round=first_round + 1 if part.role == "extra" else MOST_ROUNDS,
        orders=orders,
        reports={report.status.id: report for report in reports},
    )


def _concerns(order: Order, part: Part, reports: Sequence[Report], context: Context) -> bool:
    if order.action is Action.READ:
        return True
    if order.offer:
        ids = ((report.status.id.rpartition(">")[2], report) for report in reports)
        return any(row.key_on(name) == order.offer for name, report in ids for row in report.listings)
    fitting = (platforms_for(each, context.catalogue) for each in searches_in(part.request))
    return any(platform.id == order.platform for platforms in fitting for platform in platforms)


def _context_for(part: Part, context: Context, paid_calls: PaidCalls, *, is_extra: bool) -> Context:
    return replace(
        context,
        is_part=True,
        bus=PartBus(context.bus, part.label),
        paid_calls=paid_calls,
        catalogue=_cheap_to_ask(context) if is_extra else context.catalogue,
    )


def _cheap_to_ask(context: Context) -> list[Platform]:
    """An extra is not worth a page, a browser, or a call that the search itself may need."""
    can_pay = context.paid_calls.most >= CALLS_FOR_SINGLES
    return [
        platform.but(tiers=(Tier.API,))
        for platform in context.catalogue
        if platform.api and not platform.rate_limit and (can_pay or not source_of(platform).service.metered)
    ]
