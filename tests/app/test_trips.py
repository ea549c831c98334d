"""The planner through each face, on the demo market."""

import json

import mcp

from tests.support.server import events

TRIP = "3 days in Porto from Oslo, 11-13 June"


def test_a_conversation_over_http(server):
    first = server.post("/chat", json={"message": TRIP, "demo": True}).json()
    with server.stream(
        "POST", "/chat/stream", json={"message": "make it 4 days", "session_id": first["session_id"]}
    ) as reply:
        session, *progress, response, done = events(reply)

    assert (first["status"], first["trip"]["stops"], len(first["trip"]["days"])) == ("complete", ["Porto"], 3)
    assert server.get(f"/api/runs/{first['run_id']}").json() == first
    assert (session["type"], session["session_id"], done) == (
        "session",
        first["session_id"],
        {"type": "done"},
    )
    assert {event["type"] for event in progress} == {"thinking", "tool_start", "tool_end"}
    assert all(event["label"] and (event["type"] == "thinking" or event["tool"]) for event in progress)
    assert "Day 4" in response["text"]


def test_the_quick_brief_and_what_it_lacks(server):
    whole = server.post("/plan", json={"destination": "Porto", "origin": "Oslo", "demo": True}).json()
    offline = server.post("/plan", json={"destination": "Porto"}).json()

    assert (whole["partial"], whole["errors"], whole["currency"]["to_currency"]) == (False, [], "EUR")
    assert whole["events"][0].keys() >= {"name", "type", "venue"}
    assert isinstance(whole["flights"]["flights"][0]["price_usd"], float)
    assert (offline["partial"], offline["weather"], offline["events"]) == (True, None, [])
    assert offline["errors"]


def test_bad_requests(server):
    assert server.post("/chat", json={"message": " "}).status_code == 422
    assert server.post("/plan", json={"destination": "Porto", "date": "soon"}).status_code == 422
    assert server.get("/chat").status_code == 404
    assert "planner" in server.post("/api/search", json={"query": "10 days in Japan"}).json()["question"]


async def test_another_assistant_plans_a_trip_and_changes_it(world):
    async with mcp.Client((await world.engine()).tool_server(demo=True)) as client:
        first = (await client.call_tool("plan_trip", {"message": TRIP})).structured_content
        change = {"message": "make it 4 days", "session_id": first["session_id"]}
        second = (await client.call_tool("plan_trip", change)).structured_content
        blank = await client.call_tool("plan_trip", {"message": " "})

    assert [len(plan["trip"]["days"]) for plan in (first, second)] == [3, 4]
    assert blank.is_error
    assert "blank" in blank.content[0].text


def test_a_question_in_one_command_is_answered_in_a_later_chat(world):
    asked = world.vouch("plan", "where should I go for a week in October?", "--json", "--demo")
    plan = json.loads(asked.stdout)

    chat = world.vouch(
        "chat", "--session", plan["session_id"], stdin=f"\n{plan['options'][1]['name']}\nquit\n"
    )

    assert (asked.returncode, plan["trip"], len(plan["options"])) == (3, None, 3)
    assert (chat.returncode, chat.stdout.count("### Day ")) == (0, 7)
    assert plan["options"][1]["name"] in chat.stdout.partition("\n")[0]
