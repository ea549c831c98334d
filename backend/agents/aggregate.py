"""Aggregate: brings each listing to a total, and merges duplicates."""

from langgraph.runtime import Runtime

from backend.agents.state import SearchState, Update
from backend.market import totals, words
from backend.runtime import Context


async def aggregate(state: SearchState, runtime: Runtime[Context]) -> Update:
    reports = list(state.reports.values())
    offers = totals.aggregate(state.result.request, reports)
    listings = {report.standing.id: len(report.listings) for report in reports if report.listings}
    text = f"{words.count(len(offers), 'distinct offer')} from {words.count(len(listings), 'platform')}."
    runtime.context.bus.say("aggregate", "compare", "offers", text, {**listings})
    return {"offers": tuple(offers)}
