"""The Setup page: the operator's profile, keys, and `vouch doctor`'s checks, with a button for each real call."""

from itertools import groupby
from typing import Literal

import streamlit as st

from app.page.client import EngineClient
from app.page.keys import keys_section
from app.page.profile import profile_section
from app.page.widgets import escaped
from backend.features.doctor import Check, Finding, Probe, Verdict, checkup, paid_calls, probes, try_all

Look = tuple[Literal["green", "gray", "orange", "red"], str]
LOOKS: dict[str, Look] = {
    "ready": ("green", ":material/check:"),
    "off": ("gray", ":material/remove:"),
    "unusable": ("red", ":material/error:"),
    Verdict.WORKS: ("green", ":material/done_all:"),
    Verdict.COULD_NOT_ASK: ("orange", ":material/cloud_off:"),
    Verdict.NO_LONGER_FITS: ("red", ":material/error:"),
}


def setup_page(client: EngineClient) -> None:
    owner = client.owner

    async def survey() -> tuple[list[Check], list[Probe]]:
        return await checkup(client.engine, owner, download=False), probes(client.engine)

    profile_section(client)
    keys_section(client)
    st.caption(
        "Vouch works with no key, and every model is optional. Ready means set up, not tried: Test makes a small "
        "real call. No key is ever shown here."
    )
    with st.spinner("Checking"):
        checks, testable = client.call(survey())
    for area, rows in groupby(checks, lambda check: check.area):
        with st.container(border=True):
            st.subheader(area, anchor=False)
            for check in rows:
                _row(client, check, [probe for probe in testable if probe.check == check.name])


def _row(client: EngineClient, check: Check, testable: list[Probe]) -> None:
    title, body = st.columns([1, 3], gap="xsmall")
    with title.container(horizontal=True, vertical_alignment="center", gap="xsmall"):
        _badge(check.state)
        st.markdown(f"**{escaped(check.name)}**")
    with body.container(gap="xsmall"):
        st.text(check.detail)
        if check.link:
            st.markdown(f"Get it at [{escaped(check.link.removeprefix('https://'))}]({check.link})")
        if testable:
            _tests(client, testable)


def _tests(client: EngineClient, testable: list[Probe]) -> None:
    findings: dict[str, Finding] = st.session_state.setdefault("findings", {})
    with st.container(horizontal=True, gap="xsmall"):
        pressed = [
            probe
            for number, probe in enumerate(testable)
            if st.button(
                escaped(f"Test {probe.name}") + (" · 1 paid call" if probe.paid else ""),
                key=f"test-{probe.check}-{number}",
            )
        ]
    for probe in pressed:
        with st.spinner(escaped(f"Asking {probe.name}, with {paid_calls([probe])}")):
            (findings[probe.name],) = client.call(try_all([probe], client.settings))
    for probe in testable:
        if finding := findings.get(probe.name):
            with st.container(horizontal=True, gap="xsmall"):
                _badge(finding.verdict)
                st.text(f"{finding.name}, {finding.seconds:.1f} s: {finding.detail}", width="stretch")


def _badge(state: str) -> None:
    colour, icon = LOOKS[state]
    st.badge(state.capitalize(), color=colour, icon=icon)
