"""The canary's traffic, its checks of answers, and its panel."""

import asyncio
import datetime as dt
from collections import Counter
from decimal import Decimal
from random import Random

import pytest

from backend.features import canary
from backend.features.canary.cases import CanaryCase, draw
from backend.features.canary.checks import brief_flaws, search_flaws
from backend.features.canary.panel import CALLS, PRESETS, TROUBLES, Depth, Mix, Panel, load_panel, save_panel
from backend.features.operations import Report
from backend.memory.controls import take_turn
from backend.memory.spans import latest_spans, load_trace
from backend.runs.commands import BriefCommand
from tests.support.replies import completion

TODAY = dt.date(2027, 6, 1)


def cases(preset, count=4000):
    dice = Random(7)
    return [draw(PRESETS[preset], TODAY, dice) for _ in range(count)]


def first(kind, preset="All Clean"):
    return next(case for case in cases(preset, 200) if case.kind == kind)


@pytest.mark.parametrize(
    ("preset", "seconds", "faulty", "troubles"),
    [
        ("All Clean", 30, 0, set()),
        ("Default", 30, 0.5, set(TROUBLES)),
        ("Latency Spike", 15, 0.7, {"weather: high_latency"}),
        ("Chaos", 10, 1, set(TROUBLES)),
        ("Cascading Failure", 10, 1, {"both agents: error"}),
    ],
)
def test_each_preset_sends_what_it_says(preset, seconds, faulty, troubles):
    sent = cases(preset)

    depths = Counter(case.depth for case in sent)
    assert [depths[depth] / len(sent) for depth in Depth] == pytest.approx([0.6, 0.25, 0.15], abs=0.03)
    assert sum(bool(case.faults) for case in sent) / len(sent) == pytest.approx(faulty, abs=0.03)
    assert {case.trouble for case in sent} - {None} == troubles
    assert PRESETS[preset].interval_seconds == seconds


async def test_a_deep_case_makes_over_100_spans_calls_no_model_and_is_not_kept(world):
    groq = world.service("groq", completion({}))
    engine = await world.engine()

    verdict = await canary.send(engine, Panel(), cases("Deep Traces", 1)[0])

    engine.exporters.flush()
    spans = await load_trace(engine.store, verdict.trace_id)
    assert (verdict.flaws, groq.calls, await engine.trips("canary")) == ((), [], [])
    assert len(spans) > 100
    paid = [
        s
        for s in spans
        if s.name.startswith("api google_") or s.actor in ("search_web", "search_reddit", "search_media")
    ]
    assert 0 < len(paid) <= CALLS[Depth.DEEP].paid
    assert [run.actor for run in Report(spans).runs()] == ["trip"]


async def test_a_wrong_search_is_noticed_whatever_its_status(world):
    case = first("flight")
    result = await world.search(case.text, demo=True)
    dearer = next(offer for offer in result.offers if offer.total.amount > result.pick.total.amount)

    def flaws(answer, **changes):
        return " ".join(search_flaws(CanaryCase(**vars(case) | changes), answer))

    assert flaws(result) == ""
    assert "cheaper offer" in flaws(result.but(best=dearer.id))
    assert "another route" in flaws(result, subject="Lima" if case.subject != "Lima" else "Delhi")
    assert "not said to have failed" in flaws(result, trouble="platform: error")
    cheap = result.pick.but(total=result.pick.total.but(amount=Decimal("1.23")))
    assert "summary" in flaws(result.but(offers=(cheap, *result.offers[1:])))


async def test_a_wrong_brief_is_noticed_whatever_its_status(world):
    case = first("brief")
    brief = await (await world.engine()).brief(BriefCommand(destination=case.subject, demo=True))

    def flaws(answer, **changes):
        return " ".join(brief_flaws(CanaryCase(**vars(case) | changes), answer))

    assert flaws(brief) == ""
    assert "another place's" in flaws(brief, subject="Sydney")
    assert "not reported as missing" in flaws(brief, trouble="weather: wrong_city")
    assert "no error to say so" in flaws(brief.but(weather=None))
    assert "made-up" in flaws(brief.but(recommendation="It is 58 °C and snowing there, with a light breeze."))


async def test_the_panel_is_off_by_default_survives_a_restart_and_starts_the_traffic(world, monkeypatch):
    monkeypatch.setattr(canary, "POLL_SECONDS", 0.01)
    default = await load_panel((await world.engine()).store)
    mix = Mix(faulty_percent=100, weights={"platform: error": 1}, depths={Depth.SHALLOW: 1})
    await save_panel((await world.engine()).store, Panel(running=True, mix=mix))
    await world.restart()

    engine = await world.engine()
    for _ in range(2):  # as two servers would
        engine.in_background(canary.keep_sending(engine))
    while not (sent := await engine.store.run(lambda db: latest_spans(db, 0, 10, "canary"))):
        await asyncio.sleep(0.3)
        engine.exporters.flush()

    assert (default.running, default.spends, default.preset) == (False, False, "Default")
    assert (await load_panel(engine.store)).preset == "Custom"
    assert [(span.error, span.attributes["vouch.canary.trouble"]) for span in sent] == [
        (None, "platform: error")
    ]
    assert not await take_turn(engine.store, "canary", 30)


def test_what_real_traffic_would_cost_is_said():
    assert Panel().spending() == "120 runs an hour, with no quota spent."
    assert Panel(real_sources=True, real_models=True).spending() == (
        "120 runs an hour, with up to 750 calls to paid sources and 348 calls to models."
    )


@pytest.mark.soak
def test_the_command(world):
    sent = world.vouch("canary", "--demo", "--preset", "Cascading Failure", "--count", "2", "--interval", "0")
    declined = world.vouch("canary", "--live", stdin="n\n")
    unknown = world.vouch("canary", "--preset", "storm")

    assert (sent.returncode, sent.stdout.count("right"), sent.stdout.count("both agents")) == (0, 2, 2)
    assert (declined.stdout.strip(), "750 calls to paid sources" in declined.stderr) in (
        ("", True),
        ("n", True),
    )
    assert (unknown.returncode, "deep-traces" in unknown.stderr) == (2, True)
