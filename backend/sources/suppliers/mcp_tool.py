"""Calls one tool on a supplier's MCP server, and reads its result."""

import re
from collections.abc import Mapping
from typing import Any

from pydantic import Field

from backend.core.failure import Rejected, SourceFailure, brief
from backend.core.http import parse_json
from backend.core.threads import import_off_loop
from backend.domain.listing import Outcome
from backend.sources.source import ServiceClient, Wire, shaped

THROTTLED = re.compile(r"\b429\b|rate.?limit|too many requests", re.IGNORECASE)


class ToolRefused(Rejected):
    """The server answered with a refusal."""

    def __init__(self, said: str) -> None:
        outcome = Outcome.RATE_LIMITED if THROTTLED.search(said) else Outcome.ERROR
        super().__init__(outcome, f"It said: {brief(said)}")


class UnknownTool(SourceFailure):
    pass


class Text(Wire):
    text: str = ""


class ToolResult(Wire):
    content: list[Text] = Field(default_factory=list)
    structured: Any = Field(default=None, alias="structuredContent")
    is_error: bool = Field(default=False, alias="isError")


class Tool(Wire):
    name: str = ""


class Tools(Wire):
    tools: list[Tool] = Field(default_factory=list)


class Failure(Wire):
    error: Any = None


async def load_sdk() -> None:
    await import_off_loop("backend.sources.suppliers.mcp_connection")


async def call_tool(
    client: ServiceClient, name: str, arguments: Mapping[str, object], *, handshake: bool = False
) -> Any:
    """The tool's data. Only that is passed on, since a result's text may hold directions aimed at models.

    Without `handshake`, a session is opened only if the server asks for one, which saves two round trips.
    """
    await load_sdk()
    from backend.sources.suppliers.mcp_connection import request

    given = {key: value for key, value in arguments.items() if value is not None}
    try:
        result = await request(client, "tools/call", {"name": name, "arguments": given}, handshake)
        return _data(shaped(ToolResult, result))
    except SourceFailure as failure:
        if not re.search(r"unknown tool|tool.*not found", failure.detail, re.IGNORECASE):
            raise
    tools = shaped(Tools, await request(client, "tools/list", {}, handshake)).tools
    offered = brief(", ".join(tool.name for tool in tools))
    raise UnknownTool(Outcome.ERROR, f"It no longer has the tool {name}; it offers {offered or 'none'}.")


def check_no_error(data: object) -> None:
    """For a tool that reports an error in its data."""
    if error := shaped(Failure, data).error:
        raise ToolRefused(str(error))


def _data(result: ToolResult) -> Any:
    data: object = result.structured
    said = next((block.text for block in result.content if block.text), "")
    # A server whose tool returns text wraps it as {"result": text}, even where the text is JSON.
    if isinstance(data, dict) and data.keys() == {"result"}:
        data = data["result"]
    if isinstance(data, str):
        said = data
        data = None
    # An error or a rate limit can come as a sentence, in a result that is not marked as an error.
    is_prose = data is None and said.strip() and not said.lstrip().startswith(("{", "[", "<"))
    if result.is_error or is_prose:
        raise ToolRefused(said)
    return parse_json(said) if data is None else data
