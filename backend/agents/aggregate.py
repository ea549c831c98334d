"""Aggregate: brings each listing to a total, merges duplicates, and combines the offers of a search's parts."""

from collections import Counter

from langgraph.runtime import Runtime

from backend.agents.context import Context
from backend.agents.state import SearchState, Update, for_size
from backend.domain import words
from backend.domain.decision import gathered, searched_parts
from backend.domain.slots import platform_of


async def aggregate(state: SearchState, runtime: Runtime[Context]) -> Update:
    reports = list(state.reports.values())
    request, now = state.result.request, runtime.context.clock.now()
    parts = await for_size(reports, lambda: searched_parts(request, reports, now, state.overruled))
    offers = await for_size(reports, lambda: gathered(request, reports, parts))
    listings = Counter(platform_of(report) for report in reports for _ in report.listings)
    text = f"{words.count(len(offers), 'distinct offer')} from {words.count(len(listings), 'platform')}."
    runtime.context.bus.say("aggregate", "compare", "offers", text, {**listings})
    return {"offers": tuple(offers), "parts": parts}
