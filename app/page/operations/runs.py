"""Recent runs, and the waterfall of the one that is chosen."""

from collections.abc import Sequence
from datetime import datetime

import streamlit as st

from app.page.client import EngineClient
from backend.core import span_names
from backend.engine.history_queries import titles_of
from backend.features.canary import OWNER as CANARY
from backend.features.operations import Report, in_call_order, label_of, traffic_of
from backend.memory.spans import SpanRecord, load_trace
from backend.memory.store import digest

MOST_RUNS = 200
ROWS_IN_VIEW = 6
ROW_PIXELS = 19
SHORTEST_BAR = 0.012
"""As a share of the whole run, so that a step that failed at once can be seen."""
ROW_LABEL = "split(datum.label, '|')[1]"
COLOURS = {"fine": "#4c9a82", "failed": "#d93025", "fault injected": "#9467bd", "check caught": "#e69f00"}
NOTHING_YET = "Nothing has run in this period. Try a search, or start the canary on its tab."


def show_runs(client: EngineClient, report: Report) -> None:
    runs, wanted = report.runs()[:MOST_RUNS], st.query_params.get("trace", "")
    if wanted and all(run.trace_id != wanted for run in runs):  # a result's link to a run that is not listed
        linked = client.call(load_trace(client.engine.store, wanted)) if wanted.isalnum() else []
        if not (found := Report(linked).runs()[:1]):
            st.warning("That trace is not kept, or has not arrived yet.")
        runs, report = [*found, *runs], Report([*linked, *report.spans]) if found else report
    if not runs:
        st.info(NOTHING_YET)
        return
    # An operator sees how others' runs went, but not their words.
    owners, run_ids = (
        (*client.visitor.owners, CANARY),
        [run.attributes.get(span_names.RUN, "") for run in runs],
    )
    asked = client.engine.store.run_blocking(lambda db: titles_of(db, owners, run_ids))
    failures = report.failures()
    rows = [
        {
            "Started": started(client, run),
            "Asked": asked.get(run_id) or _unknown_words(run, owners),
            "Status": f"{'✗ ' if run.error else ''}{run.attributes.get(span_names.STATUS, 'stopped')}",
            "Failed steps": ", ".join(failures.get(run.trace_id, ())),
            "Seconds": round(run.seconds, 3),
            "What": " · ".join(
                dict.fromkeys(filter(None, (run.actor, run.attributes.get(span_names.CATEGORY))))
            ),
            "Traffic": traffic_of(run),
            "Faults": ", ".join(run.attributes.get(span_names.FAULTS, ())),
            "Checks that caught something": ", ".join(run.attributes.get(span_names.CHECKS, ())),
            "User": run.attributes.get(span_names.USER),
        }
        for run, run_id in zip(runs, run_ids, strict=True)
    ]
    chosen_trace(client, runs, rows, "trace", "Asked")


def _unknown_words(run: SpanRecord, owners: Sequence[str]) -> str:
    if run.attributes.get(span_names.USER) not in owners:
        return "(another user's)"
    return {"inquiry": "(a watch's check)", "brief": "(a quick brief)"}.get(run.actor, "(no longer stored)")


def chosen_trace(
    client: EngineClient,
    roots: Sequence[SpanRecord],
    rows: Sequence[dict[str, object]],
    key: str,
    naming: str,
) -> None:
    """A table with a row for each of `roots`, and under it the trace of the one that is ticked.

    The address holds that trace's id under `key`. `naming` is the column that says what a row is.
    """
    ids = [root.trace_id for root in roots]
    chosen = ids.index(wanted) if (wanted := st.query_params.get(key)) in ids else 0
    # A table remembers its tick by the row's number, so it is a new table whenever the rows have moved.
    table = st.dataframe(
        rows,
        hide_index=True,
        height="content" if len(rows) <= ROWS_IN_VIEW else 250,
        column_config={"Asked": st.column_config.TextColumn(width="large")},
        key=f"{key}-{digest(ids)}",
        on_select="rerun",
        selection_mode="single-row-required",
        selection_default={"selection": {"rows": [chosen]}},
    )
    ticked = next(iter(table.selection.rows), chosen)
    if ticked != chosen:
        st.query_params[key] = ids[ticked]
    if trace := client.call(load_trace(client.engine.store, ids[ticked])):
        st.text(f"{rows[ticked]['Started']} · {rows[ticked][naming]}")
        st.caption(f"Trace {ids[ticked]}, {len(trace)} spans. Tick a row above to see another.")
        _waterfall(trace)
    else:
        st.info("That trace is no longer kept. Tick a row above to see another.")


def started(client: EngineClient, span: SpanRecord) -> str:
    at = datetime.fromtimestamp(span.started_at, client.zone)
    return f"{at.day} {at:%b %H:%M:%S}"


def _waterfall(trace: Sequence[SpanRecord]) -> None:
    import altair as alt

    origin, ordered = trace[0].started_at, in_call_order(trace)
    end = max(*(span.started_at + span.seconds - origin for span in trace), 0.001) * 1000
    bars = [
        {
            "row": f"{number}|{'· ' * depth}{label_of(span)}",
            "from": (span.started_at - origin) * 1000,
            "to": (span.started_at - origin) * 1000 + max(span.seconds * 1000, end * SHORTEST_BAR),
            "state": _state(span),
            "note": " · ".join((f"{span.seconds * 1000:,.0f} ms", *_marks(span))),
            "span": span.name,
        }
        for number, (depth, span) in enumerate(ordered)
    ]
    labels = alt.Axis(
        labelExpr=ROW_LABEL, labelAlign="left", labelPadding=210, labelLimit=205, labelOverlap=False
    )
    base = alt.Chart(alt.InlineData(bars)).encode(y=alt.Y("row:N", sort=None, title=None, axis=labels))
    x = alt.X("from:Q").title("milliseconds").axis(orient="top").scale(domain=[0, end * 1.35])
    colour = alt.Color("state:N", title=None, legend=alt.Legend(orient="top"))
    colour = colour.scale(domain=list(COLOURS), range=list(COLOURS.values()))
    spans = base.mark_bar(height=11, minBandSize=2).encode(
        x=x, x2="to:Q", color=colour, tooltip=["span:N", "note:N"]
    )
    notes = base.mark_text(align="left", dx=5, color="#808495", limit=330).encode(x="to:Q", text="note:N")
    chart = (spans + notes).properties(height=alt.Step(ROW_PIXELS))
    st.altair_chart(chart, width="stretch", height="content")
    flagged = [
        {
            "Step": label_of(span),
            "What happened": " · ".join(marks),
            "Detail": span.attributes.get(span_names.DETAIL, ""),
        }
        for _, span in ordered
        if (marks := _marks(span))
    ]
    if flagged:
        st.dataframe(flagged, hide_index=True)
    with st.expander("Every span's attributes"):
        st.json([{"name": span.name, **span.attributes} for _, span in ordered], expanded=1)


def _state(span: SpanRecord) -> str:
    if span.error:
        return "failed"
    if span_names.FAULT in span.attributes:
        return "fault injected"
    return "check caught" if span_names.CHECK in span.attributes else "fine"


def _marks(span: SpanRecord) -> list[str]:
    get = span.attributes.get
    tokens = f"{get(span_names.INPUT_TOKENS)} tokens in, {get(span_names.OUTPUT_TOKENS)} out"
    marks = (
        span.error and "✗ failed",
        get(span_names.FAULT) and f"fault: {get(span_names.FAULT)}",
        get(span_names.CHECK) and f"caught: {get(span_names.CHECK)}",
        get(span_names.CACHE_HIT) and "cache hit",
        get(span_names.SHARED) and "shared with another search",
        get(span_names.TOOL_FALLBACK) and "fallback",
        get(span_names.MODEL_FALLBACK)
        and f"{get(span_names.FALLBACK_FROM)} passed over: {get(span_names.FALLBACK_REASON)}",
        get(span_names.INPUT_TOKENS) and tokens,
    )
    return [mark for mark in marks if mark]
