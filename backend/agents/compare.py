"""Compare: checks each offer against the request, and ranks those that meet it."""

from collections import Counter
from functools import partial

from langgraph.runtime import Runtime

from backend.agents.context import Context
from backend.agents.state import SearchState, Update, for_size
from backend.core import tracing
from backend.domain import compare as rules


async def compare(state: SearchState, runtime: Runtime[Context]) -> Update:
    context = runtime.context
    step = partial(rules.compare, state.result.request, state.offers, context.clock.now(), state.overruled)
    ranking = await for_size(state.reports.values(), step)
    reasons = Counter(str(offer.reason) for offer in ranking.excluded)
    for reason in reasons:
        tracing.caught(reason)
    text = f"{len(ranking.offers)} ranked, {len(ranking.excluded)} left out."
    context.bus.say("compare", "group", "ranking", text, {"left_out": {**reasons}})
    return {"ranking": ranking}
