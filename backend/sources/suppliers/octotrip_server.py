"""What OctoTrip's servers for cars and for flights share: one tool, and its ways of saying no."""

from collections.abc import Mapping
from typing import Any

from backend.core.failure import SourceFailure
from backend.domain.listing import Outcome
from backend.sources.source import Found, ServiceClient
from backend.sources.suppliers.mcp_tool import call_tool, check_no_error

NOTHING = {
    "no_results": "",
    "location_not_found": "It does not know that place.",
    "airport_not_found": "It does not know that airport.",
}


async def ask(client: ServiceClient, arguments: Mapping[str, object]) -> Any:
    """The tool's data, or an empty `Found` where it says that it has nothing."""
    try:
        data = await call_tool(client, "search", arguments)
        check_no_error(data)
    except SourceFailure as failure:
        # Its code may come as data, as a tool's error, or in place of the whole reply.
        if code := next((code for code in NOTHING if code in failure.detail), None):
            return Found(detail=NOTHING[code])
        if "ua_blocked" in failure.detail:
            raise SourceFailure(Outcome.BLOCKED, "It refuses Vouch's User-Agent.") from None
        raise
    return data
