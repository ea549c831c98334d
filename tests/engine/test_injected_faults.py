"""Faults in a plan or a search are survived, and leave nothing behind."""

import pytest
from sqlalchemy import func, select

from backend.engine import injector
from backend.memory import schema
from backend.runs.commands import TripMessage
from tests.engine.conftest import marks
from tests.support.replies import completion, itinerary, kiwi, row, shopping
from tests.support.world import FLIGHT, HOTEL, PHONE, outcomes, total

PROSE = completion({"sentences": [{"offer": "o1", "text": "It suits what you asked for."}]})


async def test_a_whole_plan_outlives_its_agents_and_leaves_nothing_to_build_on(world):
    engine = await world.engine()
    fault = {"weather": {"type": "error"}, "platforms": {"google_hotels": {"type": "error"}}}
    say = TripMessage.model_validate(
        {"message": "3 days in Porto from 11 June", "demo": True, "fault": fault}
    )

    plan = await (await engine.handle(say)).finished()

    assert (plan.status, plan.injected, plan.weather, len(plan.trip.days)) == ("partial", True, (), 3)
    assert "Weather: missing. Its agent failed (RuntimeError)." in plan.gaps
    assert await engine.trips() == []
    assert await rows(engine, "memos", "cached_reports", "attempts") == 0


async def rows(engine, *tables):
    counts = [select(func.count()).select_from(schema.metadata.tables[name]) for name in tables]
    return await engine.store.run(lambda db: sum(map(db.scalar, counts)))


@pytest.mark.parametrize(
    ("kind", "outcome"),
    [
        ("error", "error"),
        ("rate_limited", "rate_limited"),
        ("blocked", "blocked"),
        ("captcha", "captcha"),
        ("timeout", "timeout"),
        ("empty", "empty"),
    ],
)
async def test_a_broken_platform_costs_only_itself_and_only_this_run(
    world, spans_of, monkeypatch, kind, outcome
):
    monkeypatch.setattr(injector, "HANG_SECONDS", 0.01)

    broken = await world.search(FLIGHT, demo=True, fault={"platforms": {"kiwi": {"type": kind}}})
    after = await world.search(FLIGHT, demo=True)

    well = dict.fromkeys(("google_flights", "kiwi", "octotrip_flights", "lastminute"), "ok")
    assert outcomes(broken) == well | {"kiwi": outcome}
    assert broken.status == ("complete" if kind == "empty" else "partial") and broken.injected
    assert marks(await spans_of(broken), "fault.type") == {kind}
    assert outcomes(after) == well
    assert not after.injected and not any(status.cached for status in after.platforms)


@pytest.mark.parametrize(
    "query",
    [
        FLIGHT,
        HOTEL,
        "train from Paris to Lyon on 11 June",
        "bus from Berlin to Prague on 11 June",
        "comedy shows in Tokyo on 11 June",
        "vegan restaurant in London on 11 June",
        "rent a car in Nairobi 11-18 June",
    ],
)
async def test_another_citys_offers_are_never_ranked(world, query):
    result = await world.search(query, demo=True, fault={"platforms": {"*": {"type": "wrong_city"}}})

    assert result.offers == () and result.best is None


async def test_a_cached_answer_does_not_hide_a_fault_and_no_record_is_touched(world):
    world.variables["VOUCH_PLATFORMS"] = "kiwi"
    world.service("kiwi", kiwi(itinerary(120, "FJ2"), currency="EUR"))
    await world.search(FLIGHT)
    engine = await world.engine()
    tables = [name for name in schema.metadata.tables if name not in ("runs", "messages", "spans")]
    before = await rows(engine, *tables)

    failed = await world.search(FLIGHT, fault={"platforms": {"kiwi": {"type": "rate_limited"}}})
    slow = await world.search(FLIGHT, fault={"platforms": {"kiwi": {"type": "high_latency", "delay_ms": 1}}})

    assert (failed.status, slow.status) == ("failed", "complete")
    assert await rows(engine, *tables) == before


async def test_a_searchs_tools_and_its_fan_out_can_be_broken(world):
    world.service("kiwi", kiwi(itinerary(120, "FJ2"), currency="EUR"))

    no_rate = await world.search(FLIGHT, fault={"tools": {"convert_currency": {"type": "error"}}})
    no_pages = await world.search(PHONE, demo=True, fault={"tools": {"read_webpage": {"type": "error"}}})
    skipped = await world.search(FLIGHT, demo=True, fault={"orchestrator": "partial_failure"})
    hurried = await world.search(FLIGHT, demo=True, fault={"orchestrator": "fan_out_timeout"})

    assert world.rates.calls == [] and (no_rate.pick is None or no_rate.pick.total.currency == "EUR")
    assert (no_pages.status, outcomes(no_pages)["cartwheel"]) == ("partial", "error")
    assert sorted(outcomes(skipped).values()) == ["error", "ok", "ok", "ok"]
    assert (hurried.status, set(outcomes(hurried).values())) == ("failed", {"timeout"})


@pytest.mark.parametrize(
    ("kind", "reason"),
    [
        ("error", "overloaded"),
        ("rate_limited", "rate_limited"),
        ("timeout", "timeout"),
        ("empty", "invalid"),
        ("token_limit_exceeded", "cut_off"),
    ],
)
async def test_a_broken_provider_gives_way_and_is_not_rested_for_it(
    world, one_shop, spans_of, monkeypatch, kind, reason
):
    monkeypatch.setattr(injector, "HANG_SECONDS", 0.01)
    world.variables["LLM_CHAIN"] = "groq,cerebras"
    world.service("serpapi", shopping(row(PHONE, "$499.00")))
    groq = world.service("groq", PROSE)
    world.service("cerebras", PROSE)

    result = await world.search(PHONE, fault={"providers": {"groq": {"type": kind}}})

    assert (total(result), result.why, groq.calls) == ("499.00 USD", ("It suits what you asked for.",), [])
    answered = next(span for span in await spans_of(result) if span.actor == "cerebras").attributes
    assert (answered["model.fallback.from"], answered["model.fallback.reason"]) == ("groq", reason)
    await world.search(PHONE)
    assert len(groq.calls) == 1


@pytest.mark.parametrize(
    ("demo", "setting", "path", "fault", "status", "said"),
    [
        (False, "", "/plan", {"weather": {"type": "error"}}, 403, "VOUCH_FAULTS"),
        (True, "false", "/api/search", {"orchestrator": "partial_failure"}, 403, "VOUCH_FAULTS"),
        (False, "", "/chat", {"orchestrator": "partial_failure"}, 403, "VOUCH_FAULTS"),
        (True, "", "/plan", {"weather": {"type": "meteor"}}, 422, "fault.weather.type"),
        (True, "", "/plan", {"events": {"type": "hallucination"}}, 422, "fault.events.type"),
        (True, "", "/plan", {"orchestrator": "strike"}, 422, "fault.orchestrator"),
        (True, "", "/plan", {"wether": {"type": "error"}}, 422, "fault.wether"),
        (True, "", "/plan", {"weather": {"type": "high_latency", "delay_ms": -1}}, 422, "delay_ms"),
        (
            True,
            "",
            "/api/search",
            {"platforms": {"kiwee": {"type": "error"}}},
            422,
            "no platform named 'kiwee'",
        ),
        (True, "", "/api/search", {"providers": {"groq": {"type": "error"}}}, 422, "It has none"),
        (True, "", "/api/search", {"weather": {"type": "error"}}, 422, "a search has no weather"),
        (False, "true", "/plan", {"weather": {"type": "error"}}, 200, '"partial":true'),
    ],
)
async def test_a_fault_over_http(world, demo, setting, path, fault, status, said):
    world.variables["VOUCH_FAULTS"] = setting
    body = {
        "destination": "Lisbon",
        "query": FLIGHT,
        "message": "3 days in Porto",
        "demo": True,
        "fault": fault,
    }

    async with await world.http(demo) as client:
        reply = await client.post(path, json=body)

    assert (reply.status_code, said in reply.text) == (status, True), reply.text
