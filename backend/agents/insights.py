"""Insights: the price spread, the trade-offs, and today's price against the usual one."""

from datetime import timedelta
from zoneinfo import ZoneInfo

from langgraph.runtime import Runtime

from backend.agents.context import Context
from backend.agents.state import SearchState, Update, for_size
from backend.domain import insights as rules
from backend.domain.offer import DOUBTFUL_PRICE, Insight
from backend.domain.trend import against_earlier


async def insights(state: SearchState, runtime: Runtime[Context]) -> Update:
    reports = list(state.reports.values())
    found = await for_size(reports, lambda: rules.insights(state.result.request, state.ranking, reports))
    found += await _against_the_record(state, runtime.context)
    text = found[-1].text if found else "Nothing to add."
    runtime.context.bus.say(
        "insights", "recommend", "insights", text, [item.model_dump(mode="json") for item in found]
    )
    return {"insights": found}


async def _against_the_record(state: SearchState, context: Context) -> tuple[Insight, ...]:
    request, pick = state.result.request, state.ranking.pick
    if not (context.prices and pick and pick.total and pick.total.currency == request.currency):
        return ()
    now = context.clock.now().astimezone(ZoneInfo(context.settings.vouch_timezone))
    lows = (
        await context.prices.lately(request, pick, now.utcoffset() or timedelta())
        if not (pick.is_in_doubt or pick.has_caveat(DOUBTFUL_PRICE))
        else []
    )
    verdict = against_earlier(pick.total, lows, now.date(), request.country)
    return (
        (Insight(kind=rules.TREND, text=f"This price is {verdict}.", offers=(pick.id,)),) if verdict else ()
    )
