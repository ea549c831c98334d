"""The requests and replies of the demo market's services."""

import json
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from datetime import datetime
from typing import Any

from backend.domain.money import Money

Json = dict[str, Any]


@dataclass(frozen=True)
class Trading:
    """The market's current price level and stock. Changing it shows what a watch does."""

    level: float = 1
    """Every price, as a share of the usual."""
    sold_out: bool = False
    """Of goods."""


@dataclass(frozen=True)
class Call:
    path: str
    """The path below the service's own root."""
    params: Mapping[str, str]
    """From the query string, or a posted form."""
    body: Json
    now: datetime
    country: str
    currency: str
    budget: Money | None
    """For the whole party and stay. Services price around it, so that there are offers on both sides."""
    trading: Trading
    root: str
    """The market's own address, for links to its other services."""


@dataclass(frozen=True)
class Reply:
    body: object
    """Text is sent as HTML, bytes as a PNG, and anything else as JSON."""
    status: int = 200
    delay: float = 0.3
    headers: Mapping[str, str] = field(default_factory=dict)


Handler = Callable[[Call], Reply]


def mcp_handler(
    tools: Sequence[str], answer: Callable[[Call, Json], Json], delay: float, *, as_text: bool = False
) -> Handler:
    """With `as_text`, its structured content is only the JSON text, as from a tool that returns a string."""

    def handler(call: Call) -> Reply:
        if "id" not in call.body:
            return Reply("", 202, delay=0)
        is_call = call.body.get("method") == "tools/call"
        if is_call:
            data = answer(call, call.body["params"]["arguments"])
            result: Json = {
                "content": [{"type": "text", "text": json.dumps(data)}],
                "structuredContent": {"result": json.dumps(data)} if as_text else data,
            }
        elif call.body.get("method") == "tools/list":
            result = {"tools": [{"name": tool, "inputSchema": {"type": "object"}} for tool in tools]}
        else:
            server = {"name": "demo", "version": "1"}
            result = {"protocolVersion": "2025-06-18", "capabilities": {"tools": {}}, "serverInfo": server}
        event = json.dumps({"jsonrpc": "2.0", "id": call.body["id"], "result": result})
        headers = {"Content-Type": "text/event-stream"}
        return Reply(f"event: message\ndata: {event}\n\n", delay=delay * is_call, headers=headers)

    return handler
