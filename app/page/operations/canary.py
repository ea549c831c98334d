"""The canary's control panel, and its latest verdicts."""

from itertools import groupby

import streamlit as st

from app.page.client import EngineClient, reporting_problems
from app.page.operations.runs import chosen_trace, started
from app.page.widgets import notice
from backend.core import span_names
from backend.features.canary.panel import CUSTOM, PRESETS, TROUBLES, Depth, Mix, Panel, load_panel, save_panel
from backend.features.operations import Report
from backend.memory.spans import latest_spans

MOST_VERDICTS = 100
SHORTEST_INTERVAL = 5
FIELDS = ("interval", "faulty", "sources", "models", *TROUBLES, *Depth)


def show_canary(client: EngineClient, report: Report) -> None:
    store, state = client.engine.store, st.session_state
    saved = client.call(load_panel(store))
    if any(f"canary-{name}" not in state for name in FIELDS) or state.get("canary-seen") != saved:
        state["canary-seen"] = saved
        state.update({"canary-sources": saved.real_sources, "canary-models": saved.real_models})
        _fill(saved.mix)
    draft = _draft(saved)
    state["canary-preset"] = CUSTOM if state.get("canary-preset") == CUSTOM else draft.preset

    def choose() -> None:
        if mix := PRESETS.get(state.get("canary-preset", CUSTOM)):
            _fill(mix)

    def save(panel: Panel) -> None:
        with reporting_problems():
            if client.visitor.is_operator:
                client.call(save_panel(store, panel))

    if "problem" in state:
        notice(state.pop("problem"))
    with st.container(horizontal=True, vertical_alignment="center"):
        if saved.running:
            st.badge(f"Running: {saved.preset}", color="green", icon=":material/play_arrow:")
            st.button("Pause", on_click=save, args=(saved.but(running=False),), icon=":material/pause:")
        else:
            st.badge("Paused", color="gray", icon=":material/pause:")
        label = ("Apply" if saved.running else "Start") + (" and spend quota" if draft.spends else "")
        wanted = draft.but(running=True)
        st.button(label, type="primary", on_click=save, args=(wanted,), disabled=wanted == saved)
    (st.warning if draft.spends else st.caption)(draft.spending())
    st.pills("Preset", [*PRESETS, CUSTOM], key="canary-preset", required=True, on_change=choose)
    with st.container(horizontal=True, vertical_alignment="bottom", gap="medium"):
        st.number_input("Seconds between runs", SHORTEST_INTERVAL, 86400, key="canary-interval", width=180)
        st.slider("Runs with a fault", 0, 100, key="canary-faulty", format="%d%%", width=260)
        st.toggle("Real models", key="canary-models")
        st.toggle("Real sources", key="canary-sources", help="Otherwise it asks the demo market.")
    _sliders()
    _verdicts(client)


def _fill(mix: Mix) -> None:
    interval = max(SHORTEST_INTERVAL, int(mix.interval_seconds))
    st.session_state.update({"canary-interval": interval, "canary-faulty": mix.faulty_percent})
    st.session_state.update({f"canary-{name}": mix.weights.get(name, 0) for name in TROUBLES})
    st.session_state.update({f"canary-{depth}": mix.depths.get(depth, 0) for depth in Depth})


def _draft(saved: Panel) -> Panel:
    state = st.session_state
    mix = Mix(
        interval_seconds=state["canary-interval"],
        faulty_percent=state["canary-faulty"],
        weights={name: weight for name in TROUBLES if (weight := state[f"canary-{name}"])},
        depths={depth: share for depth in Depth if (share := state[f"canary-{depth}"])},
    )
    return saved.but(mix=mix, real_sources=state["canary-sources"], real_models=state["canary-models"])


def _sliders() -> None:
    with st.expander("Which faults, and how deep"):
        st.caption("Each slider is a weight against the others: 0 is never.")
        for target, group in groupby(TROUBLES, lambda name: name.partition(":")[0]):
            st.markdown(f"**{target.capitalize()}**")
            with st.container(horizontal=True):
                for name in group:
                    label = name.partition(": ")[2].replace("_", " ")
                    st.slider(label, 0, 100, key=f"canary-{name}", width=150)
        st.markdown("**Depth**")
        with st.container(horizontal=True, gap="medium"):
            for depth in Depth:
                st.slider(depth.value, 0, 100, key=f"canary-{depth}", width=150)


def _verdicts(client: EngineClient) -> None:
    sent = client.engine.store.run_blocking(
        lambda db: latest_spans(db, 0, MOST_VERDICTS, span_names.Step.CANARY)
    )
    if not (sent := [span for span in sent if span.attributes.get(span_names.OUTCOME) != "cancelled"]):
        st.info("The canary has sent nothing yet. Choose a preset, press Start, and then Refresh.")
        return
    st.markdown(f"**{sum(not span.error for span in sent)} of its last {len(sent)} answers were right.**")
    rows: list[dict[str, object]] = [
        {
            "Started": started(client, span),
            "Verdict": f"✗ {span.attributes.get(span_names.DETAIL, '')}" if span.error else "✓ Right",
            "Case": span.attributes[span_names.CANARY_CASE],
            "Depth": span.attributes[span_names.DEPTH],
            "Fault": span.attributes[span_names.TROUBLE],
            "Seconds": round(span.seconds, 1),
        }
        for span in sent
    ]
    chosen_trace(client, sent, rows, "verdict", "Case")
