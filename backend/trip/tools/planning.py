"""`plan_trip`, for other assistants. The planner itself is never shown it."""

from collections.abc import Awaitable, Callable
from typing import Annotated

from pydantic import AfterValidator

from backend.runs.commands import SessionId, TripMessage, sentence
from backend.trip.itinerary.plan import Plan
from backend.trip.tools.context import ToolContext


def planning_tool(chat: Callable[[TripMessage], Awaitable[Plan]]) -> Callable[..., Awaitable[Plan]]:
    async def plan_trip(
        context: ToolContext,
        message: Annotated[str, AfterValidator(sentence)],
        session_id: SessionId | None = None,
    ) -> Plan:
        """Plan a trip from one sentence: a checked day-by-day itinerary with a budget on real prices.

        `response` is the plan as Markdown. To change it, or to answer its `question`, call again with its `session_id`.
        """
        return await chat(TripMessage(message=message, session_id=session_id))

    return plan_trip
