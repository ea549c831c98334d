"""Each fault of the brief's agents is survived, and shows in the trace with the check that caught it."""

import asyncio

import pytest
import pytest_asyncio

from backend.engine import injector
from backend.runs.commands import BriefCommand
from backend.trip.agents.researcher import Researcher
from tests.engine.conftest import marks
from tests.support.loopback import Loopback
from tests.support.waiting import count_calls, skip_ahead, until
from tests.support.world import World

pytestmark = pytest.mark.asyncio(loop_scope="module")


@pytest_asyncio.fixture(scope="module", loop_scope="module")
async def world(tmp_path_factory):
    """One for all of these tests, since injected runs leave nothing behind and the tools are slow to start."""
    world = World(tmp_path_factory.mktemp("faults"), Loopback)
    await (await world.engine()).brief(BriefCommand(destination="Lisbon", demo=True))
    yield world
    await world.restart()
    world.rates.close()


@pytest.mark.parametrize("agent", ["weather", "events"])
@pytest.mark.parametrize(
    ("kind", "check"),
    [
        ("error", "agent_failed"),
        ("tool_error", "tool_failed"),
        ("rate_limited", "tool_failed"),
        ("timeout", "tool_failed"),
        ("wrong_city", "wrong_place"),
        ("empty", "empty"),
    ],
)
async def test_a_broken_agent_costs_only_its_own_part(brief, spans_of, monkeypatch, agent, kind, check):
    monkeypatch.setattr(injector, "HANG_SECONDS", 0.01)

    found = await brief({agent: {"type": kind}})

    assert found.partial and found.injected and len(found.errors) == 1
    assert (bool(found.weather), bool(found.events)) == (agent == "events", agent == "weather")
    assert found.currency.to_currency == "EUR"
    assert "Sydney" not in found.model_dump_json()
    assert ("429" in found.errors[0]) == (kind == "rate_limited")
    root, *spans = await spans_of(found)
    assert (marks(spans, "fault.type"), marks(spans, "vouch.check")) == ({kind}, {check})
    assert root.attributes["response.partial"] and root.attributes["vouch.faults"] == [f"{agent}:{kind}"]


async def test_a_hang_ends_at_the_deadline_and_a_delay_only_waits(world, brief, spans_of, monkeypatch):
    agents = count_calls(monkeypatch, Researcher, "delegate")
    fault = {"weather": {"type": "timeout"}, "events": {"type": "high_latency", "delay_ms": 200}}
    asking = asyncio.create_task(brief(fault))
    await until(lambda: agents.begun - 1 == agents.returned > 1)  # only the weather is awaited

    skip_ahead(monkeypatch, (await world.engine()).settings.search_timeout_seconds)
    found = await asking

    assert found.events and found.errors == ("Weather in Lisbon: missing. It did not answer in time.",)
    spans = {span.name: span for span in await spans_of(found)}
    assert spans["execute_tool get_climate_data"].attributes["vouch.check"] == "deadline"
    assert spans["execute_tool fetch_events_api"].seconds >= 0.2


@pytest.mark.parametrize(
    ("kind", "check"), [("hallucination", "no_tool_result"), ("token_limit_exceeded", "cut_off")]
)
async def test_a_made_up_or_cut_off_answer_is_replaced_by_the_tools(brief, spans_of, kind, check):
    true, found = await brief(), await brief({"weather": {"type": kind}})

    assert found.weather == true.weather and not found.partial
    spans = await spans_of(found)
    assert (marks(spans, "fault.type"), marks(spans, "vouch.check")) == ({kind}, {check})
    assert next(span for span in spans if span.name == "invoke_agent weather").attributes["tool.fallback"]


async def test_another_tools_result_is_not_shown_as_weather(brief, spans_of):
    found = await brief({"weather": {"type": "wrong_tool"}})

    assert found.weather is None and found.partial
    assert marks(await spans_of(found), "vouch.check") == {"wrong_shape"}


async def test_the_orchestrator_skips_one_agent_or_gives_none_any_time(brief, spans_of):
    skipped = await brief({"orchestrator": "partial_failure"})
    hurried = await brief({"orchestrator": "fan_out_timeout"}, origin="London")

    assert skipped.partial and bool(skipped.weather) != bool(skipped.events)
    assert (hurried.weather, hurried.events, hurried.flights, hurried.currency) == (None, (), None, None)
    assert len(hurried.errors) == 4
    assert marks(await spans_of(skipped), "fault.type") == {"partial_failure"}
    assert marks(await spans_of(hurried), "fault.type") == {"fan_out_timeout"}
