import httpx
import pytest

from app.api import rest_api
from tests.support.server import events, serving
from tests.support.world import FLIGHT, PHONE

JSON = {"Content-Type": "application/json"}


def test_a_search_is_answered_stored_and_revised(server):
    result = server.post("/api/search", json={"query": PHONE, "country": "us", "unknown_field": 1}).json()
    run = f"/api/runs/{result['run_id']}"

    assert (result["status"], result["offers"][0]["total"]["amount"]) == ("complete", "499.00")
    assert server.get(run).json() == server.post(f"{run}/cancel").json() == result
    assert server.get(f"{run}/messages").json()[0]["from"] == "intent"
    assert server.post(f"{run}/revise", json={"overrule": "o3"}).json()["offers"][0]["seller"] == "Elm"
    assert server.post(f"{run}/revise", json={"open": "o99"}).status_code == 422


def test_the_stream_gives_the_pick_while_a_source_hangs_and_can_be_cancelled(server):
    seen = []
    with server.stream("POST", "/api/search/stream", json={"query": FLIGHT}) as response:
        for event in events(response):
            seen.append(event)
            if event["type"] == "verdict":
                run = f"/api/runs/{seen[0]['run_id']}"
                assert server.get(run).json()["status"] == event["result"]["status"] == "running"
                assert server.post(f"{run}/cancel").json()["status"] == "cancelled"

    assert [event["type"] for event in (seen[0], *seen[-2:])] == ["run", "result", "done"]
    assert seen[1].keys() >= {"from", "to", "kind", "text", "payload"}
    assert (seen[-2]["result"]["status"], seen[-2]["result"]["best"]) == ("cancelled", "o1")


@pytest.mark.parametrize(
    ("sent", "status", "says"),
    [
        ({"json": {"query": " "}}, 422, "query: it is blank"),
        ({"json": {"query": "x" * 4001}}, 422, "4,000"),
        ({"json": {}}, 422, "query"),
        ({"json": []}, 422, "JSON object"),
        ({"json": {"query": PHONE, "currency": "bucks"}}, 422, "currency"),
        ({"json": {"query": PHONE, "timezone": "../etc"}}, 422, "timezone"),
        ({"content": "{", "headers": {"Content-Type": "application/json"}}, 422, "not valid JSON"),
        ({"content": b'{"query": "caf\xe9"}', "headers": JSON}, 422, "not UTF-8"),
        ({"content": b"\xff\xfe\xfd"}, 422, "JSON object"),
        ({"content": "[" * 100_000, "headers": JSON}, 422, "JSON"),
        (
            {"content": '{"query": "x", "fault": {"\\ud800": 1}, "country": "\\ud800"}', "headers": JSON},
            422,
            "country",
        ),
        ({"content": b" " * 1_100_000}, 413, "1 MB"),
        ({"content": iter([b" " * 600_000] * 2)}, 413, "1 MB"),
        ({"json": {"query": PHONE}, "headers": {"Host": "foreign.example"}}, 403, "Host"),
        ({"json": {"query": PHONE}, "headers": {"Origin": "https://foreign.example"}}, 403, "Origin"),
    ],
)
def test_a_bad_request_is_told_its_cause(server, sent, status, says):
    response = server.post("/api/search", **sent)

    assert response.status_code == status
    assert says in response.json()["error"]


@pytest.mark.parametrize(
    "asked",
    [
        "GET /api/runs/nothing",
        "GET /api/runs/a%00b",
        "GET /api/nothing",
        "GET /api",
        "POST /health",
        "OPTIONS /chat",
    ],
)
def test_what_is_not_there_is_404(server, asked):
    response = server.request(*asked.split())

    assert (response.status_code, list(response.json())) == (404, ["error"])


async def test_a_fault_in_vouch_itself_is_an_error_of_the_same_shape(world, monkeypatch):
    engine = await world.engine()
    monkeypatch.setattr(engine, "find", lambda run_id: {}["a secret"])
    transport = httpx.ASGITransport(rest_api(engine, demo=False), raise_app_exceptions=False)

    response = await httpx.AsyncClient(transport=transport).get("http://127.0.0.1/api/runs/x")

    assert (response.status_code, list(response.json())) == (500, ["error"])
    assert "a secret" not in response.text


def test_the_token_and_the_run_limit(world):
    world.variables |= {"VOUCH_API_TOKEN": "open-sesame", "VOUCH_MAX_RUNS": "1"}
    ask = {"json": {"query": FLIGHT}, "headers": {"Authorization": "Bearer open-sesame"}}

    with serving(world, "--demo") as server:
        assert server.get("/").status_code == 200
        assert server.post("/api/search", json=ask["json"]).status_code == 401
        assert server.get("/api/runs/x", headers={"Authorization": "Bearer wrong"}).status_code == 401
        with server.stream("POST", "/api/search/stream", **ask) as first:
            refused = server.post("/api/search", **ask)
            *_, result, _ = events(first)

    assert (refused.status_code, refused.headers["Retry-After"]) == (429, "5")
    assert result["result"]["demo"]
