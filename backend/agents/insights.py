"""Insights: the spread, the trade-offs, and today against the usual price."""

from langgraph.runtime import Runtime

from backend.agents.state import SearchState, Update
from backend.market import insights as rules
from backend.runtime import Context


async def insights(state: SearchState, runtime: Runtime[Context]) -> Update:
    found = rules.insights(state.result.request, state.ranking, list(state.reports.values()))
    text = found[-1].text if found else "Nothing to add."
    runtime.context.bus.say(
        "insights", "recommend", "insights", text, [item.model_dump(mode="json") for item in found]
    )
    return {"insights": found}
