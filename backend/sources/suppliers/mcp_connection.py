"""The `mcp` client's connection to a supplier's server. All searches share one for each server."""

import asyncio
import json
from collections.abc import Mapping
from contextlib import suppress
from contextvars import ContextVar
from dataclasses import dataclass, field
from typing import Any

import httpx2
from mcp import ClientSession, MCPError, types
from mcp.client.streamable_http import MCP_SESSION_ID, streamable_http_client
from mcp.shared.jsonrpc_dispatcher import JSONRPCDispatcher
from opentelemetry import trace

from backend import __version__
from backend.core.failure import SourceFailure, refusal, unreadable
from backend.core.http import Reply, parse_json, sdk_headers
from backend.sources.source import ServiceClient
from backend.sources.suppliers.mcp_tool import ToolRefused

IDLE_SECONDS = 600
SESSION_GONE = (400, 404)
# Under this span the SDK records none of its own, and does not send the run's trace id to a supplier.
UNTRACED = trace.NonRecordingSpan(trace.SpanContext(trace_id=1, span_id=1, is_remote=False))


@dataclass
class _Call:
    """What one request and the transport tell each other. The SDK sends in its caller's context."""

    client: ServiceClient
    posts: list[asyncio.Task[Reply]] = field(default_factory=list)
    status: int | None = None
    result: Mapping[str, Any] | None = None
    """With its fractions as decimals. The SDK would parse them as floats."""
    failure: Exception | None = None
    is_over: bool = False


_call: ContextVar[_Call] = ContextVar("call")


async def request(client: ServiceClient, method: str, params: Mapping[str, Any], handshake: bool) -> Any:
    """The result, with its fractions as decimals. If the session has ended, it asks again in a new one."""
    connection, call = _connection(client), _Call(client)
    is_new_session = handshake and not connection.has_session
    try:
        return await connection.request(call, method, params, handshake)
    except SourceFailure:
        if is_new_session or call.status not in SESSION_GONE:
            raise
    return await _connection(client, stale=connection).request(_Call(client), method, params, True)


def _connection(client: ServiceClient, stale: "_Connection | None" = None) -> "_Connection":
    connection: _Connection | None = client.web.connections.get(client.url)
    if connection is None or connection is stale:
        connection = client.web.connections[client.url] = _Connection(client)
    return connection


class _Connection:
    def __init__(self, client: ServiceClient) -> None:
        self.has_session = False
        self._was_used = False
        self._greeting = asyncio.Lock()
        self._opened: asyncio.Future[tuple[ClientSession, JSONRPCDispatcher[Any]]] = asyncio.Future()
        client.web.hold(self._hold(client.url, client.web.connections))

    async def request(self, call: _Call, method: str, params: Mapping[str, Any], handshake: bool) -> Any:
        self._was_used = True
        session, dispatcher = await asyncio.shield(self._opened)
        token = _call.set(call)
        try:
            with trace.use_span(UNTRACED):
                if handshake:
                    await self._greet(session)
                # The session's `call_tool` would list the tools first, and refuse a result with no `content`.
                await dispatcher.send_raw_request(method, params, {"cancel_on_abandon": False})
        except MCPError:
            raise call.failure or unreadable("the connection was closed") from None
        finally:
            _call.reset(token)
            call.is_over = True
            for post in call.posts:
                post.cancel()
        return call.result

    async def _greet(self, session: ClientSession) -> None:
        async with self._greeting:
            try:
                await session.initialize()  # asks the server only once
            except (ValueError, RuntimeError):
                raise unreadable("its handshake is not one that Vouch knows") from None
            self.has_session = True

    async def _hold(self, url: str, connections: dict[str, Any]) -> None:
        """The SDK must be opened and closed in one task, so the connection has its own."""
        us = types.Implementation(name="vouch", version=__version__)
        try:
            async with (
                httpx2.AsyncClient(transport=_Transport()) as http,
                streamable_http_client(url, http_client=http, terminate_on_close=False) as (read, write),
            ):
                dispatcher: JSONRPCDispatcher[Any] = JSONRPCDispatcher(read, write)
                async with ClientSession(dispatcher=dispatcher, client_info=us) as session:
                    self._opened.set_result((session, dispatcher))
                    while self._was_used:
                        self._was_used = False
                        await asyncio.sleep(IDLE_SECONDS)
        finally:
            self._opened.cancel()
            if connections.get(url) is self:
                del connections[url]


class _Transport(httpx2.AsyncBaseTransport):
    """Sends the SDK's requests through the shared client.

    An error raised here would end every search's call, so it is left with the one call that met it.
    """

    async def handle_async_request(self, request: httpx2.Request) -> httpx2.Response:
        call = _call.get(None)
        if request.method != "POST" or call is None or call.is_over:
            return httpx2.Response(405)  # the stream of the server's own messages is not needed
        message, headers = json.loads(request.content), sdk_headers(request.headers)
        call.posts.append(
            post := asyncio.create_task(call.client.send("POST", json=message, headers=headers))
        )
        await asyncio.wait([post])
        if post.cancelled():
            return httpx2.Response(502)
        try:
            reply = post.result()
            call.status, call.failure = reply.status, None
            if "id" not in message:
                return httpx2.Response(202)
            call.result = _result(reply, request)
        except Exception as failure:
            call.failure = failure
            return httpx2.Response(502)
        # The SDK has a use only for the handshake's result, and a tool's can be large.
        result = call.result if message["method"] == "initialize" else {}
        answer = json.dumps({"jsonrpc": "2.0", "id": message["id"], "result": result}, default=float)
        session = {MCP_SESSION_ID: reply.headers[MCP_SESSION_ID]} if MCP_SESSION_ID in reply.headers else {}
        return httpx2.Response(200, headers={"content-type": "application/json", **session}, text=answer)


def _result(reply: Reply, request: httpx2.Request) -> dict[str, Any]:
    """Read here, since the SDK drops the status and Retry-After, and refuses an event of over 1 MB."""
    if reply.status != 200:
        said = ""
        with suppress(SourceFailure, KeyError, TypeError):
            said = _complaint(reply.json()["error"])
        raise refusal(reply.status, reply.headers, said)
    messages = [reply.text]
    if "text/event-stream" in reply.headers.get("content-type", ""):
        stream = httpx2.Response(
            200, headers={"content-type": "text/event-stream"}, text=reply.text + "\n\n", request=request
        )
        messages = [
            event.data for event in httpx2.EventSource(stream, max_event_size=None) if event.data.strip()
        ]
    for message in map(parse_json, messages):
        if isinstance(message, dict) and (error := message.get("error")):
            raise ToolRefused(_complaint(error))
        if isinstance(message, dict) and isinstance(result := message.get("result"), dict):
            return result
    raise unreadable("it holds no result")


def _complaint(error: object) -> str:
    """A JSON-RPC error's message, and the server's own code for it."""
    if not isinstance(error, dict):
        return str(error)
    code = data.get("code") if isinstance(data := error.get("data"), dict) else None
    return f"{error.get('message', '')} ({code})" if code else str(error.get("message", ""))
