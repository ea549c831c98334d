"""Intent: reads the user's words as a request, as a change to the last one, or as needing one question."""

from datetime import timedelta
from functools import partial
from typing import Literal

from langgraph.runtime import Runtime
from langgraph.types import Command

from backend.agents import prompts
from backend.agents.context import Context
from backend.agents.follow_ups import read_after
from backend.agents.state import SearchState
from backend.core.threads import off_loop_if
from backend.domain import words
from backend.domain.answer import Status
from backend.domain.categories import RULES, understood
from backend.language.request.reader import read_request
from backend.language.request.reading import Hints, Reading
from backend.llm import Task, Turn

MODEL_SECONDS = 4
SHORT_TEXT = 200
HINT_LIFETIME = timedelta(days=1)


async def intent(
    state: SearchState, runtime: Runtime[Context]
) -> Command[Literal["intent", "coordinator", "__end__"]]:
    context, result = runtime.context, state.result
    if state.earlier:  # what comes of it is a changed request, or a sentence that is still to be read
        return Command(goto="intent", update=vars(await read_after(state.earlier, state, context)))
    if state.reports or result.request.category:  # a revision, or a plan's search, comes with its request
        if result.changes:
            reused = " The offers in hand are enough, so no source is asked." if state.in_hand else ""
            text = f"Changed: {'; '.join(result.changes)}.{reused}"
            context.bus.say("intent", "coordinator", "request", text, result.request)
        return Command(goto="__end__" if result.question else "coordinator")
    reading = await _read(result.query, context)
    question = reading.question or _out_of_scope(reading)
    result = result.but(request=reading.request)
    if question:
        context.bus.say("intent", "you", "question", question, reading.request)
        asking = result.but(status=Status.NEEDS_INPUT, question=question, summary=question)
        return Command(goto="__end__", update={"result": asking})
    assumed = f" (assumed: {'; '.join(reading.request.assumptions)})" if reading.request.assumptions else ""
    context.bus.say(
        "intent", "coordinator", "request", understood(reading.request) + assumed, reading.request
    )
    return Command(goto="coordinator", update={"result": result})


async def _read(text: str, context: Context) -> Reading:
    read = partial(read_request, text, context.settings.buyer, context.clock.now())
    reading = await off_loop_if(len(text) > SHORT_TEXT, read)
    if not reading.unsure or not context.models.can(Task.INTENT):
        return reading
    if (hints := await context.memos.recall(Hints, text)) is None:
        turns = [Turn("system", prompts.INTENT.format(unsure=", ".join(reading.unsure))), Turn("user", text)]
        seconds = min(MODEL_SECONDS, context.deadline.left_for_round(1) / 3)
        if (hints := await context.models.ask("intent", Task.INTENT, turns, Hints, seconds)) is None:
            return reading
        await context.memos.keep(hints, text, HINT_LIFETIME)
    return await off_loop_if(len(text) > SHORT_TEXT, partial(read, hints))


def _out_of_scope(reading: Reading) -> str | None:
    if reading.request.category in RULES:
        return None
    if reading.request.category == "trip":
        return "That is a trip, which the planner makes: use the Trips page, `vouch plan`, or POST /chat."
    kinds = words.listed((rules.label.lower() for rules in RULES.values()), "or")
    return f"Vouch compares prices for one thing at a time. Which {kinds} should it look for?"
