"""The MCP tools as another assistant sees them."""

import json

from mcp import Client

from backend.features.assistants import assistants_server
from tests.support.world import HOTEL


async def call(client, tool, **arguments):
    answer = await client.call_tool(tool, arguments)
    assert not answer.is_error, answer.content
    assert json.loads(answer.content[0].text) == answer.structured_content
    return answer.structured_content


async def refusal(client, tool, **arguments):
    answer = await client.call_tool(tool, arguments)
    assert answer.is_error
    return answer.content[0].text


def size(value):
    return len(json.dumps(value))


async def test_a_search_is_brief_and_its_id_gives_the_rest(world):
    async with Client(assistants_server(await world.engine(), demo=True)) as client:
        tools = (await client.list_tools()).tools
        brief = await call(client, "compare_prices", query=HOTEL, country="gb", currency="eur")
        whole = await call(client, "get_run", run_id=brief["run_id"], full=True)
        offer = await call(client, "get_run", run_id=brief["run_id"], offer=brief["best"])
        past = await call(client, "list_runs", text="porto")
        assert "country" in await refusal(client, "compare_prices", query=HOTEL, country="Narnia")
        assert "no run" in await refusal(client, "get_run", run_id="0" * 32)

    assert size([tool.model_dump(mode="json", exclude_none=True) for tool in tools]) < 15_000
    assert size(brief) < 5000 < size(whole)
    assert (whole["request"]["country"], brief["offers"][0]["total"]["currency"]) == ("GB", "EUR")
    assert (brief["summary"], offer["receipt"]) == (whole["summary"], whole["offers"][0]["receipt"])
    by_id = {each["id"]: each for each in whole["offers"]}
    assert all(each["total"] == by_id[each["id"]]["total"] for each in brief["offers"])
    assert len({by_id[each["id"]]["group"] or each["id"] for each in brief["offers"]}) >= 5
    assert [run["run_id"] for run in past["runs"]] == [brief["run_id"]]
    read_only = {tool.name for tool in tools if tool.annotations.read_only_hint}
    assert {"get_run", "list_watches"} <= read_only and not {"add_watch", "remove_watch"} & read_only


async def test_a_plan_is_an_outline_and_a_day_can_be_opened(world):
    async with Client(assistants_server(await world.engine(), demo=True)) as client:
        brief = await call(client, "plan_trip", message="3 days in Lisbon in October from London")
        whole = await call(client, "get_run", run_id=brief["run_id"], full=True)
        day = await call(client, "get_run", run_id=brief["run_id"], day=2)
        assert "3 days" in await refusal(client, "get_run", run_id=brief["run_id"], day=4)

    assert size(brief) < size(whole) / 5 and brief["demo"]
    assert brief["trip"]["budget"]["total"] == whole["trip"]["budget"]["total"]
    assert day["items"] == whole["trip"]["days"][1]["items"]


async def test_watches_are_added_changed_removed_and_restored(world):
    async with Client(assistants_server(await world.engine(), demo=True)) as client:
        watch_id = (await call(client, "add_watch", query=HOTEL, below=50, drop=10))["id"]
        assert watch_id in await refusal(client, "add_watch", query=HOTEL, below=40)
        assert "percentage" in await refusal(client, "change_watch", watch_id=watch_id, drop=150)
        await call(client, "change_watch", watch_id=watch_id, paused=True, clear=["drop"])
        await call(client, "remove_watch", watch_id=watch_id)
        assert await call(client, "list_watches") == {"watches": []}
        await call(client, "remove_watch", watch_id=watch_id, undo=True)
        (watch,) = (await call(client, "list_watches"))["watches"]
        resumed = await call(client, "change_watch", watch_id=watch_id, paused=False)

    assert (watch["status"], watch["alerts_when"], resumed["status"]) == ("paused", "below $50", "active")
