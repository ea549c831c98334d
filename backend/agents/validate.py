"""Validate: the critic. It sends its doubts to remediation, for as long as there are rounds and time."""

from typing import Literal

from langgraph.runtime import Runtime
from langgraph.types import Command
from pydantic import JsonValue

from backend.agents.context import Context
from backend.agents.state import SearchState
from backend.domain.critic import doubts

SHORTEST_ROUND_SECONDS = 0.5


async def validate(state: SearchState, runtime: Runtime[Context]) -> Command[Literal["remediate", "explain"]]:
    context, found = runtime.context, tuple(doubts(state.result))
    if not found:
        context.bus.say(
            "validate", "recommend", "approval", "The winner holds, and every ranked figure is grounded."
        )
        return Command(goto="explain")
    text = " ".join(doubt.text for doubt in found)
    payload: JsonValue = [doubt.model_dump(mode="json") for doubt in found]
    seconds_left = context.deadline.left_for_round(state.round + 1)
    if state.in_hand or state.round >= state.last_round or seconds_left < SHORTEST_ROUND_SECONDS:
        why = "Not asking again." if state.in_hand else "Out of rounds or time."
        context.bus.say("validate", "recommend", "doubt", f"{why} {text}", payload)
        return Command(goto="explain")
    context.bus.say("validate", "remediate", "doubt", text, payload)
    return Command(goto="remediate", update={"doubts": found})
