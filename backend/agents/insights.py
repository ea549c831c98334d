"""Insights: the price spread, the trade-offs, and today's price against the usual one."""

from datetime import timedelta
from zoneinfo import ZoneInfo

from langgraph.runtime import Runtime

from backend.agents.context import Context
from backend.agents.state import SearchState, Update, for_size
from backend.domain import insights as rules
from backend.domain.advice import History, advice_for
from backend.domain.offer import DOUBTFUL_PRICE, Insight
from backend.domain.several import is_combined
from backend.domain.trend import against_earlier


async def insights(state: SearchState, runtime: Runtime[Context]) -> Update:
    reports = list(state.reports.values())
    found = await for_size(reports, lambda: rules.insights(state.result.request, state.ranking, reports))
    request, history = state.result.request, await _history(state, runtime.context)
    total = state.ranking.pick and state.ranking.pick.total
    if state.ranking.pick and total and (verdict := against_earlier(total, *history, request.country)):
        found += (
            Insight(kind=rules.TREND, text=f"This price is {verdict}.", offers=(state.ranking.pick.id,)),
        )
    text = found[-1].text if found else "Nothing to add."
    runtime.context.bus.say(
        "insights", "recommend", "insights", text, [item.model_dump(mode="json") for item in found]
    )
    return {"insights": found, "advice": advice_for(request, state.ranking, reports, history)}


async def _history(state: SearchState, context: Context) -> History:
    request, pick = state.result.request, state.ranking.pick
    now = context.clock.now().astimezone(ZoneInfo(context.settings.vouch_timezone))
    is_sure = (
        pick
        and pick.total
        and pick.total.currency == request.currency
        and not (pick.is_in_doubt or pick.has_caveat(DOUBTFUL_PRICE))
    )
    if not (context.prices and pick and is_sure) or context.is_part or is_combined(request):
        return History((), now.date())
    return History(await context.prices.lately(request, pick, now.utcoffset() or timedelta()), now.date())
