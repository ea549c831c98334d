"""Group: gathers the same flight, hotel or product across sellers."""

from langgraph.runtime import Runtime

from backend.agents.context import Context
from backend.agents.state import SearchState, Update, for_size
from backend.domain import words
from backend.domain.compare import grouped


async def group(state: SearchState, runtime: Runtime[Context]) -> Update:
    ranking = await for_size(state.reports.values(), lambda: grouped(state.result.request, state.ranking))
    shared = [group for group in ranking.groups if len(group.offers) > 1]
    text = f"{words.count(len(ranking.groups), 'different choice')}, {len(shared)} with several sellers."
    runtime.context.bus.say(
        "group", "insights", "groups", text, [group.model_dump(mode="json") for group in shared[:5]]
    )
    return {"ranking": ranking}
