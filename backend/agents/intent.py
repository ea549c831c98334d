"""Intent: reads the user's words as a request, as a change to the last one, or as needing one question."""

from typing import Literal

from langgraph.runtime import Runtime
from langgraph.types import Command

from backend.agents.context import Context
from backend.agents.follow_ups import read_after
from backend.agents.locating import located
from backend.agents.reading import MODEL_SECONDS, read_message
from backend.agents.scope import within_scope
from backend.agents.state import SearchState
from backend.agents.suggestions import with_suggestions
from backend.domain.answer import Status
from backend.domain.categories import understood
from backend.language.claims import Situation


async def intent(
    state: SearchState, runtime: Runtime[Context]
) -> Command[Literal["intent", "coordinator", "__end__"]]:
    context, result, dialogue = runtime.context, state.result, state.dialogue
    if (
        state.earlier
    ):  # what comes of it is the state of the next search, which is then announced as any other
        return Command(goto="intent", update=vars(await read_after(state.earlier, state, context)))
    seconds = min(MODEL_SECONDS, context.deadline.left_for_round(1) / 3)
    if not (result.request.category or dialogue.questions):
        situation = Situation.at(state.buyer, context.clock.now())
        reading = await read_message(result.query, situation, context.models, context.memos, seconds)
        result, dialogue = (
            result.but(request=reading.request),
            within_scope(reading.request, reading.dialogue),
        )
    if not (result.follow_up or result.changes or state.reports or state.refresh):
        result = result.but(request=await with_suggestions(result.request, context, seconds))
    if not (state.reports or context.is_part):
        request, dialogue = await located(result.request, dialogue, context)
        result = result.but(request=request)
    request = result.request
    if dialogue.questions:
        question = dialogue.questions[0].text
        context.bus.say("intent", "you", "question", question, request)
        asking = result.but(status=Status.NEEDS_INPUT, question=question, summary=question)
        return Command(goto="__end__", update={"result": asking, "dialogue": dialogue})
    if result.changes:
        reused = " The offers in hand are enough, so no source is asked." if state.in_hand else ""
        context.bus.say(
            "intent", "coordinator", "request", f"Changed: {'; '.join(result.changes)}.{reused}", request
        )
    elif result.query and not state.reports:  # a revision, or a plan's search, has nothing new to say
        assumed = f" (assumed: {'; '.join(request.assumptions)})" if request.assumptions else ""
        context.bus.say("intent", "coordinator", "request", understood(request) + assumed, request)
    return Command(goto="coordinator", update={"result": result, "dialogue": dialogue})
