"""Calls the tools through a real MCP client, in this process or in another."""

import asyncio
import logging
import re
from collections.abc import AsyncIterator, Mapping, Sequence
from contextlib import asynccontextmanager
from typing import TYPE_CHECKING, Any, TypeVar
from urllib.parse import urlsplit

from pydantic import BaseModel, ValidationError
from pydantic_core import to_jsonable_python

from backend.core.settings import Settings, is_loopback
from backend.core.threads import import_off_loop, off_loop
from backend.domain.result import Result
from backend.llm import ToolSpec
from backend.trip.itinerary import research
from backend.trip.tools.context import TOOL_SECONDS, ToolFailed

if TYPE_CHECKING:  # importing mcp takes most of a second
    from mcp import Client
    from mcp.server import MCPServer

__all__ = ["RESULTS", "ToolFailed", "Toolbox", "open_toolbox", "seconds_for", "shaped"]

RESULTS: Mapping[str, type[BaseModel]] = {
    "search_web": research.WebResults,
    "read_webpage": research.Webpage,
    "search_reddit": research.Threads,
    "search_media": research.Media,
    "get_climate_data": research.Weather,
    "fetch_weather_api": research.Weather,
    "fetch_events_api": research.Sights,
    "get_travel_advice": research.Advice,
    "calendar_math": research.Dates,
    "convert_currency": research.Conversion,
    "fetch_flights_api": Result,
    "compare_prices": Result,
}
PLANNER = "plan_trip"
"""The planner's own tool, which is hidden from the planner."""
CONNECT_SECONDS = 5
T = TypeVar("T", bound=BaseModel)
log = logging.getLogger(__name__)


def seconds_for(tool: str, settings: Settings) -> float:
    """How long the server gives a tool. One that runs a search has the search's own deadline as well."""
    if RESULTS.get(tool, Result) is Result:
        return TOOL_SECONDS + settings.search_timeout_seconds + settings.browser_timeout_seconds
    return TOOL_SECONDS


def shaped(tool: str, answer: object, shape: type[T]) -> T:
    if isinstance(answer, str):
        if answer.lstrip().startswith("{"):
            raise ToolFailed(f"The answer from {tool} was cut off.", "cut_off")
        raise ToolFailed(f"{tool} answered with words, not with data.", "no_tool_result")
    try:
        return shape.model_validate(answer)
    except ValidationError:
        raise ToolFailed(f"The answer from {tool} is not of the expected shape.", "wrong_shape") from None


class Toolbox:
    """Its calls may overlap, and may come from any task."""

    def __init__(self, server: "MCPServer | None", settings: Settings) -> None:
        self.specs: Sequence[ToolSpec] = ()
        self._server, self._settings = server, settings
        self._connection: tuple[asyncio.Task[None], asyncio.Future[Client]] | None = None

    async def call(self, name: str, arguments: Mapping[str, object], shape: type[T]) -> T:
        return shaped(name, await self.fetch(name, arguments), shape)

    async def fetch(self, name: str, arguments: Mapping[str, object]) -> object:
        """The tool's result, not yet checked."""
        if all(spec.name != name for spec in self.specs):
            raise ToolFailed(f"There is no tool named {name[:60]!r}.")
        client = await self._client()
        from mcp import types

        params = types.CallToolRequestParams(name=name, arguments=to_jsonable_python(dict(arguments)))
        try:
            async with asyncio.timeout(seconds_for(name, self._settings) + CONNECT_SECONDS):
                # `call_tool` would also compile the result's JSON Schema on the loop, which takes half a
                # second for a search's. `shaped` checks the result instead.
                request = types.CallToolRequest(params=params)
                answer = await client.session.send_request(request, types.CallToolResult)
        except TimeoutError:
            raise ToolFailed(f"{name} did not answer in time.", "deadline") from None
        except Exception as error:  # the SDK has no one type for a lost connection or a broken reply
            log.debug("%s failed", name, exc_info=True)
            raise ToolFailed(f"The tool server gave no usable answer to {name}.") from error
        said = " ".join(block.text for block in answer.content if block.type == "text")
        if answer.is_error:
            said = re.sub(r"^Error executing tool \w+:? ?", "", said)
            raise ToolFailed(self._settings.redact(said)[:600] or f"{name} failed.")
        return said if answer.structured_content is None else answer.structured_content

    async def _client(self) -> "Client":
        """Connects, or connects again if the connection was lost."""
        if self._connection is None or self._connection[0].done():
            ready: asyncio.Future[Client] = asyncio.get_running_loop().create_future()
            self._connection = asyncio.create_task(self._hold(ready)), ready
        holder, ready = self._connection
        either: list[asyncio.Future[Any]] = [holder, ready]
        await asyncio.wait(either, timeout=CONNECT_SECONDS, return_when=asyncio.FIRST_COMPLETED)
        if ready.done():
            return ready.result()
        holder.cancel()
        where = urlsplit(self._settings.mcp_server_url or "").netloc.rpartition("@")[2]
        raise ToolFailed(
            "The tool server could not be started."
            if self._server
            else f"The tool server at {where} could not be reached. Check MCP_SERVER_URL and VOUCH_API_TOKEN."
        )

    async def _hold(self, ready: "asyncio.Future[Client]") -> None:
        """The client cancels the task that opened it when its transport fails, so it gets a task of its own."""
        try:
            async with _connected(self._server, self._settings) as client:
                self.specs = [
                    ToolSpec(name=tool.name, description=tool.description or "", parameters=tool.input_schema)
                    for tool in (await client.list_tools()).tools
                    if tool.name != PLANNER
                ]
                ready.set_result(client)
                await asyncio.Event().wait()
        except Exception:
            log.debug("The connection to the tool server failed", exc_info=True)

    async def _close(self) -> None:
        if self._connection:
            self._connection[0].cancel()
            await asyncio.wait([self._connection[0]], timeout=CONNECT_SECONDS)


@asynccontextmanager
async def open_toolbox(server: "MCPServer | None", settings: Settings) -> AsyncIterator[Toolbox]:
    """For `server`, or without one for MCP_SERVER_URL. Raises ToolFailed if the tools cannot be listed."""
    if server is None and not settings.may_contact(settings.mcp_server_url or ""):
        raise ToolFailed("MCP_SERVER_URL was not contacted, since VOUCH_OFFLINE is set.")
    await import_off_loop("mcp")
    toolbox = Toolbox(server, settings)
    try:
        await toolbox._client()
        yield toolbox
    finally:
        await toolbox._close()


@asynccontextmanager
async def _connected(server: "MCPServer | None", settings: Settings) -> AsyncIterator["Client"]:
    import httpx2
    from mcp import Client
    from mcp.client.streamable_http import streamable_http_client

    if server:
        async with Client(server) as client:
            yield client
        return
    url, token = urlsplit(settings.mcp_server_url or ""), settings.vouch_api_token
    http = await off_loop(  # loading the certificates takes a while
        lambda: httpx2.AsyncClient(
            headers={"Authorization": f"Bearer {token.get_secret_value()}"} if token else {},
            timeout=httpx2.Timeout(None, connect=CONNECT_SECONDS),
            trust_env=not is_loopback(url.hostname or ""),
        )
    )
    address = url._replace(path=url.path or "/mcp").geturl()
    async with http, Client(streamable_http_client(address, http_client=http)) as client:
        yield client
