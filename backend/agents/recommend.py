"""Recommend: code makes the pick and its headline. A model may add an explanation once the pick is final."""

import json
from datetime import timedelta

from langgraph.runtime import Runtime

from backend.agents import prompts
from backend.agents.context import Context
from backend.agents.state import SearchState, Update
from backend.core import tracing
from backend.domain.categories import understood
from backend.domain.decision import answered
from backend.domain.prose import Reasons, checked, fact_sheet
from backend.llm import Task, Turn

MODEL_SECONDS = 10
PROSE_LIFETIME = timedelta(minutes=60)


async def recommend(state: SearchState, runtime: Runtime[Context]) -> Update:
    result = answered(
        state.result.but(advice=state.advice),
        state.ranking,
        state.insights,
        list(state.reports.values()),
        state.parts,
    )
    runtime.context.bus.say("recommend", "validate", "pick", result.headline, result.pick)
    return {"result": result}


async def explain(state: SearchState, runtime: Runtime[Context]) -> Update:
    context, result = runtime.context, state.result
    if context.is_part:
        return {}
    wants_prose = result.pick and not result.answer and context.models.can(Task.RECOMMEND)
    if wants_prose and (reasons := await _reasons(state, context)):
        result = result.explained(checked(reasons.sentences, result))
        if dropped := len(reasons.sentences) - len(result.why):
            tracing.caught("unproven_sentence")
            context.bus.say(
                "recommend", "you", "warning", f"Dropped {dropped} of the model's sentences as unproven."
            )
    context.bus.say("recommend", "you", "answer", result.summary)
    return {"result": result}


async def _reasons(state: SearchState, context: Context) -> Reasons | None:
    request = state.result.request
    facts = {"request": understood(request), "goal": request.goal, "offers": fact_sheet(state.result)}
    # Kept under the offers that it describes, so that it is reused exactly as long as it is true.
    about = (request.goal, facts["offers"])
    cacheable = context.settings.search_cache_enabled and all(
        report.storable for report in state.reports.values() if report.listings
    )
    if cacheable and (known := await context.memos.recall(Reasons, about)):
        return known
    turns = [Turn("system", prompts.RECOMMEND), Turn("user", json.dumps(facts, ensure_ascii=False))]
    seconds = min(MODEL_SECONDS, context.deadline.left())
    reasons = await context.models.ask("recommend", Task.RECOMMEND, turns, Reasons, seconds)
    if reasons and cacheable:
        await context.memos.keep(reasons, about, PROSE_LIFETIME)
    return reasons
