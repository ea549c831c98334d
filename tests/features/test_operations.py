"""The Operations page's figures."""

import time

from backend.features.operations import Report, figures, in_call_order
from backend.memory.spans import SpanRecord, latest_spans, save_spans
from tests.support.loopback import Reply
from tests.support.replies import completion, fare, flights, hop
from tests.support.world import FLIGHT


def span(name, seconds=1.0, parent=None, at=0.0):
    return SpanRecord("t", name, parent, name, "agent", name, at, seconds, None, {})


def test_percentiles_are_times_that_were_taken():
    assert figures([span("a", seconds) for seconds in range(100, 0, -1)])[2:] == (50, 95, 99)
    assert figures([span("a", 7)])[2:] == (7, 7, 7)


def test_a_waterfall_keeps_children_under_their_parents_and_orphans_too():
    trace = [span("root"), span("b", parent="root", at=2), span("a", parent="root", at=1)]
    trace += [span("a1", parent="a", at=3), span("stray", parent="gone", at=4)]

    assert [(depth, s.name) for depth, s in in_call_order(trace)] == [
        (0, "root"),
        (1, "a"),
        (2, "a1"),
        (1, "b"),
        (0, "stray"),
    ]


async def test_the_figures_of_real_runs_and_old_spans_go(world):
    world.variables |= {"VOUCH_PLATFORMS": "google_flights,kiwi", "VOUCH_TRACE_DAYS": "2"}
    world.service("serpapi", flights(fare(120, hop("FJ 1"))))
    world.service("kiwi", Reply("", 503))
    quota = {"x-ratelimit-remaining-requests": "41", "x-ratelimit-limit-requests": "50"}
    world.service("groq", Reply(completion({"sentences": []}), headers=quota))
    engine = await world.engine()
    old = [span("old", at=time.time() - 2.1 * 86400), span("kept", at=time.time() - 1.9 * 86400)]
    await engine.store.run(lambda db: save_spans(db, old))

    for _ in range(2):
        await world.search(FLIGHT)

    engine.exporters.flush()
    report = Report(await engine.store.run(lambda db: latest_spans(db, 0, 1000)))
    assert {"old", "kept"} & {span.name for span in report.spans} == {"kept"}
    assert (len(report.runs()), report.cache_hit_rate(), report.of("demo").runs()) == (2, 0.25, [])
    edges = {pair: (edge.calls, edge.errors) for pair, edge in report.edges().items()}
    assert (edges["platform", "kiwi"], edges["platform", "google_flights"]) == ((2, 2), (1, 0))
    use = report.model_use("groq")
    assert (use.requests, use.input_tokens, use.quotas[0].remaining) == (1, 50, 41)
