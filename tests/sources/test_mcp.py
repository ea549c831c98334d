"""Our small MCP caller against the reference server, and against the ways in which suppliers say no."""

import asyncio
import socket

import pytest
import uvicorn
from mcp.server import MCPServer

from tests.support.loopback import Reply
from tests.support.replies import itinerary, kiwi
from tests.support.world import FLIGHT, HOTEL, total


async def test_a_real_server_that_keeps_sessions_and_streams_its_replies(world):
    hotels = MCPServer("hotels", log_level="WARNING")

    @hotels.tool(name="trivago-accommodation-search")
    def search(query: str, arrival: str) -> dict[str, object]:
        return {
            "accommodations": [
                {"accommodation_name": f"Pousada São {query}", "price_per_stay": f"${arrival[-2:]}0"}
            ]
        }

    with socket.create_server(("127.0.0.1", 0)) as listener:
        server = uvicorn.Server(
            uvicorn.Config(hotels.streamable_http_app(), log_level="error", log_config=None)
        )
        serving = asyncio.create_task(server.serve([listener]))
        world.variables["TRIVAGO_BASE_URL"] = f"http://127.0.0.1:{listener.getsockname()[1]}"
        first = await world.search(HOTEL)
        others = await asyncio.gather(
            *(world.search(f"hotel in Porto {day}-20 June") for day in (12, 13, 14))
        )
        server.should_exit = True
        await serving

    assert first.pick.title == "Pousada São Porto, Portugal"
    assert [total(result) for result in (first, *others)] == [f"{day}0.00 USD" for day in (11, 12, 13, 14)]


async def test_a_server_that_turns_out_to_want_a_session_gets_one(world):
    fares = kiwi(itinerary(120, "FJ2"))

    def answer(call):
        if call.body["method"] == "initialize":
            return Reply({"result": {"protocolVersion": "2025-06-18"}}, headers={"Mcp-Session-Id": "s1"})
        return fares(call) if call.headers.get("mcp-session-id") == "s1" else Reply("", 400)

    world.service("kiwi", answer)

    assert total(await world.search(FLIGHT)) == "120.00 USD"


@pytest.mark.parametrize(
    ("body", "outcome", "says"),
    [
        ({"result": {"isError": True, "content": [{"text": "Upstream gave 429"}]}}, "rate_limited", "429"),
        ({"result": {"isError": True, "content": [{"text": "Bad date"}]}}, "error", "Bad date"),
        ({"result": {"structuredContent": {"error": "No such airport"}}}, "error", "No such airport"),
        ({"result": {"content": [{"text": "An error occurred."}]}}, "error", "It said: An error occurred."),
        ({"result": {"structuredContent": {"flights": []}}}, "error", "itineraries is missing"),
        ({"error": {"code": -32602, "message": "Unknown tool"}}, "error", "it offers find-flights"),
    ],
)
async def test_a_refusal_sent_as_200_is_not_an_empty_market(world, body, outcome, says):
    tools = {"result": {"tools": [{"name": "find-flights"}]}}
    world.service("kiwi", lambda call: tools if call.body["method"] == "tools/list" else body)

    status = (await world.search(FLIGHT)).platforms[0]

    assert status.outcome == outcome
    assert says in status.detail
