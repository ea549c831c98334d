import asyncio
import subprocess
import sys

import pytest
from mcp import Client, StdioServerParameters

from backend.trip.itinerary.research import Dates, Weather
from backend.trip.tools.client import RESULTS, ToolFailed, open_toolbox
from backend.trip.tools.server import build_server
from tests.support import ROOT
from tests.support.process import COMMAND
from tests.support.replies import fare, flights, hop
from tests.support.server import serving, tool_process

TOMORROW = "calendar_math", {"expression": "tomorrow"}
LATER_HOP = hop("F1 3", "CPH-FCO", "2027-06-11 11:00")


async def test_the_planner_is_not_shown_itself_and_failures_are_fit_to_show(world):
    async def plan_trip(tool_context, message: str) -> Dates:
        """Plans."""

    async def broken(tool_context) -> Dates:
        """Fails."""
        raise KeyError("internals")

    engine = await world.engine()
    server = build_server(lambda: engine.tool_context(False), None, plan_trip, broken)
    async with open_toolbox(server, engine.environment.settings()) as toolbox:
        assert {spec.name for spec in toolbox.specs} == {*RESULTS, "broken"}
        assert all(spec.description and "kit" not in spec.parameters["properties"] for spec in toolbox.specs)
        with pytest.raises(ToolFailed, match="no tool named 'plan_trip'"):
            await toolbox.call("plan_trip", {"message": "Rome"}, Dates)
        with pytest.raises(ToolFailed, match=r"^broken failed\.$"):
            await toolbox.call("broken", {}, Dates)
        with pytest.raises(ToolFailed, match="not of the expected shape"):
            await toolbox.call(*TOMORROW, Weather)


async def test_a_client_answers_a_question_and_follows_up_by_session_id(world):
    direct, changing = fare(200, hop("F1 1")), fare(120, hop("F1 2", "OSL-CPH", minutes=60), LATER_HOP)
    world.service("serpapi", flights(direct, changing))

    async with Client((await world.engine()).tool_server(demo=False)) as client:

        async def ask(query, session_id=None):
            return await client.call_tool("compare_prices", {"query": query, "session_id": session_id})

        asked = (await ask("cheapest flight to FCO on 11 June")).structured_content
        found = (await ask("from OSL", asked["session_id"])).structured_content
        narrowed = (await ask("only nonstop", asked["session_id"])).structured_content
        stranger = await ask("only nonstop", "0" * 32)

    assert asked["status"] == "needs_input"
    assert [result["offers"][0]["total"]["amount"] for result in (found, narrowed)] == ["120.00", "200.00"]
    assert (narrowed["session_id"], narrowed["follow_up"]) == (asked["session_id"], "only nonstop")
    assert stranger.is_error and "session" in stranger.content[0].text


@pytest.mark.soak
def test_a_search_does_not_import_mcp():
    code = "import sys, backend.engine.engine; print({'mcp', 'ddgs', 'trafilatura'} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", code], cwd=ROOT, text=True).strip() == "set()"


async def test_stdio(world):
    command = StdioServerParameters(
        command=COMMAND[0], args=[*COMMAND[1:], "mcp", "--demo"], env=world.environ(), cwd=ROOT
    )
    stray = []

    async def note(message):
        stray.append(message)

    async with Client(command, mode="legacy", message_handler=note) as client:
        assert set(RESULTS) <= {tool.name for tool in (await client.list_tools()).tools}
        answer = await client.call_tool("fetch_weather_api", {"place": "Lima"})
    assert answer.structured_content["place"]["country"] == "PE"
    assert stray == []  # where a line of output that is not a message would arrive


@pytest.mark.soak
async def test_the_main_port_serves_the_tools(world):
    with serving(world, "--demo", fresh=True) as http:
        async with Client(str(http.base_url.join("/mcp"))) as client:
            answer = await client.call_tool("compare_prices", {"query": "hotel in Porto 11-14 June"})
        assert answer.structured_content["demo"] and answer.structured_content["best"]
        assert http.post("/mcp", json={}, headers={"Origin": "https://other.example"}).status_code == 403


async def test_a_toolbox_uses_a_second_process_and_outlives_it(world):
    world.variables["VOUCH_API_TOKEN"] = "token-of-both"
    with tool_process(world) as (process, url):
        world.variables["MCP_SERVER_URL"] = url
        engine = await world.engine()
        with pytest.raises(ToolFailed, match="VOUCH_API_TOKEN"):
            async with open_toolbox(None, engine.environment.settings().but(vouch_api_token=None)):
                pass
        async with engine.toolbox(demo=False) as toolbox:
            calls = (toolbox.call("fetch_weather_api", {"place": town}, Weather) for town in ("Lima", "Oslo"))
            assert [weather.place.name for weather in await asyncio.gather(*calls)] == ["Lima", "Oslo"]
            process.kill()
            process.join()
            for _ in range(2):
                with pytest.raises(ToolFailed, match="tool server"):
                    await toolbox.call(*TOMORROW, Dates)
