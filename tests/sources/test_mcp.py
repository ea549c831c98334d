"""Calls to MCP suppliers: against the reference server, and against the ways in which suppliers say no."""

import asyncio
import socket

import pytest
import uvicorn
from mcp.server import MCPServer

from backend.core.failure import SourceFailure
from backend.sources.suppliers import SUPPLIERS
from backend.sources.suppliers.mcp_tool import call_tool
from tests.support.loopback import Reply
from tests.support.replies import GREETING, itinerary, kiwi, mcp_server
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
            return Reply({"result": GREETING}, headers={"Mcp-Session-Id": "s1"})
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


async def test_searches_share_a_session_and_one_that_has_ended_is_replaced(world):
    sessions, hotels = (
        [],
        mcp_server({"accommodations": [{"accommodation_name": "Casa", "price_per_stay": "$90"}]}),
    )

    def answer(call):
        if call.body["method"] == "initialize":
            sessions.append(f"s{len(sessions)}")
            return Reply({"result": GREETING}, headers={"Mcp-Session-Id": sessions[-1]})
        return hotels(call) if call.headers.get("mcp-session-id") == sessions[-1] else Reply("", 404)

    world.service("trivago", answer)
    await world.engine()

    async def totals(*days):
        return {
            *map(
                total, await asyncio.gather(*(world.search(f"hotel in Porto {day}-20 June") for day in days))
            )
        }

    assert (await totals(11, 12, 13), sessions) == ({"90.00 USD"}, ["s0"])
    sessions.append("forgotten")
    assert (await totals(14, 15, 16), len(sessions)) == ({"90.00 USD"}, 3)


async def test_a_call_that_fails_or_hangs_costs_no_other_on_its_connection(world):
    def answer(call):
        name = call.body["params"]["name"]
        price = (
            '{"result": {"structuredContent": {"price": 1234567890123456.70, "more": "' + "x" * 2**21 + '"}}}'
        )
        return {
            "hangs": Reply(delay=120),
            "limited": Reply("", 429, {"Retry-After": "77"}),
            "works": Reply(f"data: {price}", headers={"Content-Type": "text/event-stream"}, delay=0.2),
        }[name]

    world.service("kiwi", answer)
    context = (await world.engine()).tool_context(demo=False)
    client = context.client(SUPPLIERS["kiwi"].service)
    hanging, limited, works = (
        asyncio.create_task(call_tool(client, name, {})) for name in ("hangs", "limited", "works")
    )

    with pytest.raises(SourceFailure) as failure:
        await limited
    hanging.cancel()

    assert (failure.value.outcome, failure.value.retry_after) == ("rate_limited", 77)
    assert str((await works)["price"]) == "1234567890123456.70"
