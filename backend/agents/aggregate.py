"""Aggregate: brings each listing to a total, and merges duplicates."""

from collections import Counter

from langgraph.runtime import Runtime

from backend.agents.context import Context
from backend.agents.state import SearchState, Update, for_size
from backend.domain import totals, words
from backend.domain.slots import platform_of


async def aggregate(state: SearchState, runtime: Runtime[Context]) -> Update:
    reports = list(state.reports.values())
    offers = await for_size(reports, lambda: totals.aggregate(state.result.request, reports))
    listings = Counter(platform_of(report) for report in reports for _ in report.listings)
    text = f"{words.count(len(offers), 'distinct offer')} from {words.count(len(listings), 'platform')}."
    runtime.context.bus.say("aggregate", "compare", "offers", text, {**listings})
    return {"offers": tuple(offers)}
