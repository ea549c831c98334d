"""The Operations page: what has run, how it went, and the canary's controls."""

import time
from functools import partial
from typing import get_args

import streamlit as st

from app.page.client import EngineClient
from app.page.operations.canary import show_canary
from app.page.operations.health import show_latency, show_map, show_platforms, show_providers
from app.page.operations.runs import show_runs
from app.page.widgets import lazy_tabs
from backend.core import span_names
from backend.domain import words
from backend.features.operations import Report, Traffic, figures
from backend.memory.spans import latest_spans

MOST_SPANS = 20_000


TABS = {
    "Runs": show_runs,
    "Service map": show_map,
    "Latency": show_latency,
    "Platforms": show_platforms,
    "Models": show_providers,
    "Canary": show_canary,
}


def operations_page(client: EngineClient) -> None:
    days = client.settings.vouch_trace_days
    periods = {"Last hour": 3600, "Last day": 86400, f"All {words.count(days, 'day')} kept": days * 86400}
    with st.container(horizontal=True, vertical_alignment="center"):
        untick = partial(st.query_params.pop, "trace", None)
        choice = partial(st.segmented_control, required=True, label_visibility="collapsed", on_change=untick)
        period = choice("Period", list(periods), default="Last day")
        traffic: Traffic = choice("Traffic", get_args(Traffic), default="all", format_func=str.capitalize)
        st.button("Refresh", icon=":material/refresh:")
    with st.spinner("Reading the spans"):
        client.engine.exporters.flush()
        since = time.time() - periods[period]
        spans = client.engine.store.run_blocking(lambda db: latest_spans(db, since, MOST_SPANS))
    report = Report(spans).of(traffic)
    _headline(report)
    if len(spans) == MOST_SPANS:
        st.caption(
            f"These figures are from the latest {MOST_SPANS:,} spans, which cover less than that period."
        )
    lazy_tabs({name: partial(draw, client, report) for name, draw in TABS.items()}, "operations-tab")


def _headline(report: Report) -> None:
    if not (runs := report.runs()):
        return
    whole, hits = figures(runs), report.cache_hit_rate()
    incomplete = sum(bool(run.attributes.get(span_names.PARTIAL)) for run in runs)
    with st.container(horizontal=True):
        for label, value in (
            ("Runs", f"{whole.calls:,}"),
            ("Median", f"{whole.p50:.2f} s"),
            ("95th percentile", f"{whole.p95:.2f} s"),
            ("Failed", f"{whole.error_rate:.0%}"),
            ("Partial", f"{incomplete / whole.calls:.0%}"),
            ("Cache hits", "None asked" if hits is None else f"{hits:.0%}"),
        ):
            st.metric(label, value, width=150)
