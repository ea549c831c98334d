"""Servers and workers on a real PostgreSQL."""

import asyncio
import json
import pickle
import threading
import time
from datetime import timedelta

import pytest
from sqlalchemy import text

from backend.engine.cluster.rests import share_once
from backend.features.history import delete_run
from backend.features.watches import WatchCommand, Watches
from backend.runs.commands import OPERATOR, SearchCommand, TripMessage
from tests.providers.wires import refuses
from tests.support.loopback import Reply
from tests.support.replies import completion, fare, flights, hop, in_turn, itinerary, kiwi, row, shopping
from tests.support.server import events
from tests.support.shops import card
from tests.support.waiting import until
from tests.support.world import FLIGHT, PHONE, total

FARES = flights(fare(150, hop("FJ 1")))
PROSE = completion({"sentences": [{"offer": "o1", "text": "It suits what you asked for."}]})


@pytest.fixture(autouse=True)
def few_platforms(one_shop):
    pass


async def count(engine, table):
    return await engine.store.run(lambda db: db.scalar(text(f"SELECT count(*) FROM {table}")))


async def has_no_job(engine):
    return not await count(engine, "procrastinate_jobs WHERE task_name = 'run'")


async def test_processes_that_start_together_migrate_once_and_any_server_has_any_run(team):
    serpapi = team.world.service("serpapi", FARES)
    one, other, _, _ = await asyncio.gather(team.server(), team.server(), team.worker(), team.worker())

    result = (await one.post("/api/search", json={"query": FLIGHT})).json()
    again = (await other.post("/api/search", json={"query": FLIGHT})).json()

    assert (result["status"], result["offers"][0]["total"]["amount"]) == ("complete", "150.00")
    assert (await other.get(f"/api/runs/{result['run_id']}")).json() == result
    assert (again["offers"][0]["cached"], len(serpapi.calls)) == (True, 1)
    streamed = list(events(await other.get(f"/api/runs/{result['run_id']}/stream")))
    numbers = [event["number"] for event in streamed if event["type"] == "message"]
    assert numbers == list(range(1, len(numbers) + 1)) and streamed[-2]["result"] == result

    async def is_tidy():
        return not await count(one.engine, "queued") + await count(one.engine, "checkpoint_blobs")

    await until(is_tidy)


async def test_another_server_sees_the_pick_so_far_and_cancels(team, monkeypatch):
    async def after_the_last_message_is_saved(report, *_):
        await asyncio.sleep(1)
        return report

    monkeypatch.setattr("backend.agents.platform.with_rates", after_the_last_message_is_saved)
    team.world.variables["SEARCH_TIMEOUT_SECONDS"] = "300"
    team.world.service("serpapi", Reply(delay=120))
    team.world.service("kiwi", kiwi(itinerary(120, "FJ2")))
    one, other, _ = await asyncio.gather(team.server(), team.server(), team.worker())
    run = await one.engine.handle(SearchCommand(query=FLIGHT))
    followed = await other.engine.follow(run.id)
    await until(lambda: followed.result.pick, 30)

    cancelled = (await other.post(f"/api/runs/{run.id}/cancel")).json()

    assert (cancelled["status"], cancelled["offers"][0]["total"]["amount"]) == ("cancelled", "120.00")
    assert (await run.finished()).status == "cancelled"
    await until(lambda: has_no_job(one.engine), 30)
    assert (await one.get(f"/api/runs/{run.id}")).json() == cancelled


async def test_a_run_that_is_cancelled_and_deleted_before_its_worker_knows_stays_deleted(team, monkeypatch):
    monkeypatch.setattr("backend.features.worker.RELAY_SECONDS", 60)
    deleted = threading.Event()
    serpapi = team.world.service("serpapi", lambda call: deleted.wait(60) and FARES)
    server, _ = await asyncio.gather(team.server(), team.worker())
    run = await server.engine.handle(SearchCommand(query=FLIGHT))
    await until(lambda: serpapi.calls)

    await run.cancel()
    await delete_run(server.engine, OPERATOR, run.id)
    deleted.set()

    await until(lambda: has_no_job(server.engine))
    assert await count(server.engine, "runs") == 0


async def test_with_no_worker_a_run_says_so_waits_and_counts_against_every_server(team):
    team.world.service("serpapi", FARES)
    team.world.variables["VOUCH_MAX_RUNS"] = "1"
    one, other = await asyncio.gather(team.server(), team.server())

    run = await one.engine.handle(SearchCommand(query=FLIGHT))
    refused = await other.post("/api/search", json={"query": FLIGHT})

    assert "No worker is running" in run.bus.messages[0].text
    assert (refused.status_code, refused.headers["retry-after"]) == (429, "5")
    await team.worker()
    assert total(await run.finished()) == "150.00 USD"


async def test_a_conversations_turns_run_in_order_whichever_worker_has_them(team):
    one, other, _, _ = await asyncio.gather(team.server(), team.server(), team.worker(), team.worker())

    first = await one.engine.handle(
        TripMessage(message="3 days in Porto from 11 June from London", demo=True)
    )
    second = await other.engine.handle(TripMessage(message="make it 5 days", session_id=first.session_id))

    plans = [await run.finished() for run in (first, second)]
    assert [plan.trip and len(plan.trip.days) for plan in plans] == [3, 5], plans[1].response
    assert second.result.demo


async def test_a_killed_workers_search_is_taken_up_from_its_checkpoint(team):
    serpapi = team.world.service("serpapi", in_turn(Reply(delay=120), FARES))
    answered = team.world.service("kiwi", kiwi(itinerary(170, "FJ2")))
    team.world.variables["SEARCH_TIMEOUT_SECONDS"] = "60"
    server, doomed = await team.server(), team.worker_process()
    run = await server.engine.handle(SearchCommand(query=FLIGHT))
    await until(lambda: serpapi.calls and run.result.pick)
    await until(lambda: count(server.engine, "checkpoint_writes WHERE channel = 'reports'"))
    calls = len(answered.calls)

    doomed.kill()
    await team.worker()
    result = await run.finished()

    assert (result.status, total(result), len(result.offers)) == ("complete", "150.00 USD", 2)
    assert (len(answered.calls), len(serpapi.calls)) == (calls, 2)
    said = [message.text for message in run.bus.messages]
    assert sum("Another is carrying on" in text for text in said) == 1
    assert [message.number for message in run.bus.messages] == list(range(1, len(said) + 1))


async def test_a_worker_that_is_stopped_hands_its_plan_on(team, monkeypatch):
    monkeypatch.setattr("backend.features.worker.SHUTDOWN_SECONDS", 0.01)
    server, leaving = await team.server(), await team.worker()
    fault = {"weather": {"type": "high_latency", "delay_ms": 9000}}
    say = TripMessage.model_validate(
        {"message": "3 days in Porto from 11 June from London", "demo": True, "fault": fault}
    )
    run = await server.engine.handle(say)
    await until(lambda: count(server.engine, "checkpoint_writes WHERE task_path LIKE '% advice'"))

    leaving.cancel()
    await team.worker()
    plan = await run.finished()

    assert (plan.status, len(plan.trip.days), bool(plan.weather)) == ("complete", 3, True)
    resumed = next(m.number for m in run.bus.messages if "Another is carrying on" in m.text)
    asked_again = {m.payload["tool"] for m in run.bus.messages[resumed:] if m.kind == "tool_start"}
    assert "get_climate_data" in asked_again and "get_travel_advice" not in asked_again


async def test_a_run_outlives_a_restart_of_the_database(team, postgres):
    is_down = threading.Event()
    serpapi = team.world.service("serpapi", Reply(FARES, gate=is_down))
    team.world.variables["SEARCH_TIMEOUT_SECONDS"] = "60"
    server, _ = await asyncio.gather(team.server(), team.worker())
    run = await server.engine.handle(SearchCommand(query=FLIGHT))
    await until(lambda: serpapi.calls)

    await asyncio.to_thread(postgres.stop)
    try:
        is_down.set()
        refused = await server.post("/api/search", json={"query": FLIGHT})
        await asyncio.sleep(2)
    finally:
        await asyncio.to_thread(postgres.start)

    assert refused.status_code == 503
    assert total(await run.finished()) == "150.00 USD"
    assert (await server.post("/api/search", json={"query": FLIGHT})).json()["status"] == "complete"


async def test_two_workers_give_one_alert(team, serve, monkeypatch):
    monkeypatch.setattr("backend.features.worker.WATCH_SECONDS", 0.1)
    serpapi, hook = team.world.service("serpapi", shopping(row(PHONE, "$499.00"))), serve("")
    server = await team.server()
    command = WatchCommand(query=PHONE, below="450", notify=hook.url.replace("http", "json"))
    await Watches(server.engine).add(command)
    serpapi.answer = shopping(row(PHONE, "$440.00"))

    team.world.variables["VOUCH_NOW"] = (server.engine.clock.now() + timedelta(hours=7)).isoformat()
    await asyncio.gather(team.worker(), team.worker())

    await until(lambda: hook.calls)
    await asyncio.sleep(2.5)
    assert len(hook.calls) == 1 and "440" in json.dumps(hook.calls[0].body)


@pytest.mark.paced
async def test_a_shops_limit_and_a_models_rest_hold_for_every_process(team):
    asked_at = []

    def shop(call):
        asked_at.append(time.monotonic())
        return card(call.params["q"], "$499.00")

    team.world.shop("corner", shop)
    groq = team.world.service("groq", refuses(429, retry_after="600"))
    team.world.variables["LLM_CHAIN"] = "groq:one-model"
    one, other = await asyncio.gather(team.engine(), team.engine())

    await (await one.handle(SearchCommand(query=PHONE))).finished()
    for engine in (one, other):
        await share_once(engine.store, engine.clock, engine.router, {})
    queries = ((other, "Google Pixel 9 128GB"), (one, "Google Pixel 7 128GB"))
    runs = [await engine.handle(SearchCommand(query=query)) for engine, query in queries]
    results = await asyncio.gather(*(run.finished() for run in runs))

    assert all(result.pick for result in results) and len(groq.calls) == 1
    assert asked_at[2] - asked_at[1] > 0.5


async def test_a_job_from_another_release_is_given_up_and_the_worker_carries_on(team):
    team.world.service("serpapi", FARES)
    server = await team.server()
    run = await server.engine.handle(SearchCommand(query=FLIGHT))
    await server.engine.store.run(lambda db: db.execute(text("""UPDATE queued SET job = '{"owner": []}'""")))

    await team.worker()

    assert (await run.finished()).status == "failed"
    assert "Run the same release on servers and workers" in run.bus.messages[-1].text
    await until(lambda: has_no_job(server.engine))
    assert total(await (await server.engine.handle(SearchCommand(query=FLIGHT))).finished()) == "150.00 USD"


async def test_a_run_whose_checkpoint_cannot_be_read_starts_again(team, caplog):
    serpapi = team.world.service("serpapi", in_turn(Reply(delay=120), FARES))
    team.world.variables["SEARCH_TIMEOUT_SECONDS"] = "60"
    server, doomed = await team.server(), team.worker_process()
    run = await server.engine.handle(SearchCommand(query=FLIGHT))
    await until(lambda: serpapi.calls)
    await until(lambda: count(server.engine, "checkpoints"))
    doomed.kill()
    pickled = text("UPDATE checkpoint_blobs SET type = 'pickle', blob = :blob")
    await server.engine.store.run(lambda db: db.execute(pickled, {"blob": pickle.dumps(())}))

    await team.worker()

    assert total(await run.finished()) == "150.00 USD" and "its run starts again" in caplog.text
