"""The health of each part: the service map, latencies, platforms' track records and models' states."""

import json
from datetime import UTC, datetime

import streamlit as st

from app.page.client import EngineClient
from app.page.operations.runs import NOTHING_YET
from backend.domain import words
from backend.engine.services import catalogue
from backend.features.operations import Report
from backend.llm import ProviderState, Quota
from backend.memory.track_record import MEMORY

RED, GREY = "#d93025", "#808495"


def show_map(client: EngineClient, report: Report) -> None:
    if not (edges := report.edges()):
        st.info(NOTHING_YET)
        return
    st.caption("Who called whom. A call that has failed is red and dashed, and says how often.")
    lines = [
        'rankdir=LR; bgcolor="transparent"; nodesep=0.15; ranksep=0.5',
        f'node [shape=box, style="rounded,filled", fillcolor="#eef1f0", color="{GREY}", height=0.3]',
        'node [fontname="sans-serif", fontsize=11]; edge [fontname="sans-serif", fontsize=10]',
    ]
    for (caller, callee), edge in sorted(edges.items()):
        colour, style = (RED, "dashed") if edge.errors else (GREY, "solid")
        label = f"{edge.errors} of {edge.calls} failed" if edge.errors else str(edge.calls)
        look = f'label="{label}", color="{colour}", fontcolor="{colour}", style={style}'
        lines.append(f"{json.dumps(caller)} -> {json.dumps(callee)} [{look}]")
    st.graphviz_chart("digraph {\n" + "\n".join(lines) + "\n}")


def show_latency(client: EngineClient, report: Report) -> None:
    if not (steps := report.steps()):
        st.info(NOTHING_YET)
        return
    rows = [
        {
            "Kind": kind,
            "Step": name,
            "Calls": step.calls,
            "Failed": f"{step.error_rate:.0%}",
            "Median, ms": round(step.p50 * 1000),
            "95th, ms": round(step.p95 * 1000),
            "99th, ms": round(step.p99 * 1000),
        }
        for (kind, name), step in sorted(steps.items(), key=lambda pair: -pair[1].p95)
    ]
    st.dataframe(rows, hide_index=True, height="content")


def show_platforms(client: EngineClient, report: Report) -> None:
    engine, now = client.engine, client.engine.clock.now()
    named = {platform.id: platform.name for platform in catalogue(engine.settings)}
    record = client.call(engine.track_records.lately(now))
    rows = [
        {
            "Platform": named[platform],
            "Tier": tier.value,
            "Tries": tally.tries,
            "Gave prices": f"{tally.successes / tally.tries:.0%}",
            "Last tried": words.ago(now - datetime.fromtimestamp(tally.last_tried, UTC)),
            "Status": "Never gives prices" if tally.is_hopeless(now) else "In use",
        }
        for platform, tiers in sorted(record.items())
        if platform in named
        for tier, tally in tiers.items()
    ]
    st.caption(
        f"Real searches of the last {MEMORY.days} days. The coordinator chooses platforms and tiers by this."
    )
    if rows:
        st.dataframe(rows, hide_index=True, height="content")
    else:
        st.info(
            "No real platform has been asked yet. Search with Demo off: demo and injected runs do not count."
        )


def show_providers(client: EngineClient, report: Report) -> None:
    states = client.engine.router.states()
    rows = [
        {
            "Provider": state.label,
            "State": _state(state, client.engine.clock.now()),
            "Requests": (use := report.model_use(state.name)).requests,
            "Failed": use.failures,
            "Tokens in": use.input_tokens,
            "Tokens out": use.output_tokens,
            "Quota left": "; ".join(map(_quota, use.quotas)) or "Not reported",
            "Note": state.detail,
        }
        for state in states
    ]
    st.caption("Counts are for the period above. A quota is as the provider's last reply gave it.")
    st.dataframe(rows, hide_index=True, height="content")
    if not any(state.configured for state in states):
        st.info("No model is set up, and Vouch works without one. Setup says what each would add.")


def _state(state: ProviderState, now: datetime) -> str:
    if state.rest:
        minutes = max(1, round((state.rest.until - now).total_seconds() / 60))
        return f"Resting for {words.duration(minutes)}"
    return "Ready" if state.configured else "Not set up"


def _quota(quota: Quota) -> str:
    of = f" of {quota.limit:,}" if quota.limit else ""
    window = f" this {quota.window}" if quota.window else ""
    return f"{quota.remaining:,}{of} {quota.unit}{window}"
