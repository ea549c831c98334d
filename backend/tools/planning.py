"""`plan_trip`, for other assistants. The planner itself is never shown it."""

from collections.abc import Awaitable, Callable

from pydantic import ValidationError

from backend.ask import Say
from backend.market.trip.plan import Plan
from backend.tools.kit import Kit, ToolFailed


def planning_tool(chat: Callable[[Say], Awaitable[Plan]]) -> Callable[..., Awaitable[Plan]]:
    async def plan_trip(kit: Kit, message: str, session_id: str | None = None) -> Plan:
        """Plan a trip from one sentence: a checked day-by-day itinerary with a budget on real prices.

        `response` is the plan as Markdown. To change it, or to answer its `question`, call again with its `session_id`.
        """
        try:
            say = Say(message=message, session_id=session_id)
        except ValidationError as error:
            problem = error.errors()[0]
            raise ToolFailed(
                f"{problem['loc'][0]}: {problem['msg'].removeprefix('Value error, ')}."
            ) from None
        return await chat(say)

    return plan_trip
