"""Calls one tool on a supplier's MCP server, in as few round trips as that server allows."""

import re
from collections.abc import Mapping
from contextlib import suppress
from typing import Any

from pydantic import Field

from backend import __version__
from backend.core.failure import Rejected, SourceFailure, brief, refusal, unreadable
from backend.core.http import Reply, parse_json
from backend.domain.listing import Outcome
from backend.sources.source import ServiceClient, Wire, shaped

PROTOCOL = "2025-06-18"
ACCEPT = {"Accept": "application/json, text/event-stream"}
SESSION = "mcp-session-id"
SESSION_GONE = (400, 404)
THROTTLED = re.compile(r"\b429\b|rate.?limit|too many requests", re.IGNORECASE)


class ToolRefused(Rejected):
    """The server answered, and what it said was no."""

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


async def call_tool(
    client: ServiceClient, name: str, arguments: Mapping[str, object], *, handshake: bool = False
) -> Any:
    """The tool's data. Only that is passed on, since a result's text may hold directions aimed at models."""
    params = {
        "name": name,
        "arguments": {key: value for key, value in arguments.items() if value is not None},
    }
    opens_session = handshake and client.url not in client.web.sessions
    session = await _open_session(client) if opens_session else client.web.sessions.get(client.url, {})
    reply = await _post(client, "tools/call", params, session)
    if reply.status in SESSION_GONE and not opens_session:
        reply = await _post(client, "tools/call", params, await _open_session(client))
    try:
        result = shaped(ToolResult, _result(reply))
        data = _data(result)
    except SourceFailure as failure:
        if re.search(r"unknown tool|tool.*not found", failure.detail, re.IGNORECASE):
            raise await _renamed(client, name) from None
        raise
    return data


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


async def _open_session(client: ServiceClient) -> Mapping[str, str]:
    hello = {
        "protocolVersion": PROTOCOL,
        "capabilities": {},
        "clientInfo": {"name": "vouch", "version": __version__},
    }
    reply = await _post(client, "initialize", hello, {})
    session = {"mcp-protocol-version": str(_result(reply).get("protocolVersion", PROTOCOL))}
    if SESSION in reply.headers:
        session[SESSION] = reply.headers[SESSION]
    await client.send(
        "POST", json={"jsonrpc": "2.0", "method": "notifications/initialized"}, headers=ACCEPT | session
    )
    client.web.sessions[client.url] = session
    return session


async def _post(
    client: ServiceClient, method: str, params: Mapping[str, object], session: Mapping[str, str]
) -> Reply:
    # Searches share a session, and a server matches replies to calls by id.
    call = {"jsonrpc": "2.0", "id": next(client.web.call_ids), "method": method, "params": params}
    return await client.send("POST", json=call, headers={**ACCEPT, **session})


def _result(reply: Reply) -> dict[str, Any]:
    if reply.status != 200:
        said = ""
        with suppress(SourceFailure, KeyError, TypeError):
            said = _complaint(reply.json()["error"])
        raise refusal(reply.status, reply.headers, said)
    for message in map(parse_json, _messages(reply)):
        if isinstance(message, dict) and (error := message.get("error")):
            raise ToolRefused(_complaint(error))
        if isinstance(message, dict) and isinstance(result := message.get("result"), dict):
            return result
    raise unreadable("it holds no result")


def _messages(reply: Reply) -> list[str]:
    if "text/event-stream" not in reply.headers.get("content-type", ""):
        return [reply.text]
    events = (event.split("\n") for event in reply.text.replace("\r\n", "\n").split("\n\n"))
    data = ("\n".join(client[5:] for client in lines if client.startswith("data:")) for lines in events)
    return [message for message in data if message.strip()]


def _complaint(error: object) -> str:
    """A JSON-RPC error's message, and the server's own code for it."""
    if not isinstance(error, dict):
        return str(error)
    code = data.get("code") if isinstance(data := error.get("data"), dict) else None
    return f"{error.get('message', '')} ({code})" if code else str(error.get("message", ""))


async def _renamed(client: ServiceClient, name: str) -> SourceFailure:
    tools = _result(await _post(client, "tools/list", {}, client.web.sessions.get(client.url, {}))).get(
        "tools", []
    )
    offered = ", ".join(str(tool.get("name")) for tool in tools)
    return UnknownTool(
        Outcome.ERROR, f"It no longer has the tool {name}; it offers {brief(offered) or 'none'}."
    )
