"""The follow-up box under a result, and the outcome of the last follow-up."""

import streamlit as st

from app import labels
from app.page.client import reporting_problems
from app.page.widgets import View, notice
from backend.language.reader import examples_for
from backend.runs.commands import Revision

# The box is drawn anew after each follow-up, which drops the focus. On a phone, focus would open the keyboard.
REFOCUS = """<script>
for (const pause of [150, 700]) setTimeout(() => {
    if (document.activeElement === document.body && matchMedia("(pointer: fine)").matches)
        document.querySelector("input[aria-label='Follow-up']")?.focus({preventScroll: true})
}, pause)
</script>"""


def follow_up_box(view: View) -> None:
    result, state = view.result, st.session_state
    key = f"follow-up-{result.run_id}"  # words that were refused stay in the box

    def submit() -> None:
        with reporting_problems("say", "The follow-up"):
            view.client.revise(result.run_id, Revision(say=state.get(key, "")))
        state.follow_up_failed = "problem" in state

    examples = " · ".join((*examples_for(result.request)[:2], "why this one?"))
    with st.form("follow-up", border=False), st.container(horizontal=True, vertical_alignment="center"):
        st.text_input("Follow-up", key=key, placeholder=examples, label_visibility="collapsed")
        st.form_submit_button("Follow up", icon=":material/reply:", on_click=submit)
    if result.follow_up:
        st.html(f"<span hidden>{result.run_id}</span>{REFOCUS}", unsafe_allow_javascript=True)


def show_reply(view: View, refusal: str | None) -> None:
    """Just above the box, where the user is looking."""
    result = view.result
    if refusal:
        notice(refusal)
    elif result.answer:
        with st.container(border=True, key="reply", gap="xsmall"):
            st.badge("Answer", icon=":material/help:")
            st.text(f"{result.follow_up}\n{view.local(result.answer)}")
    elif result.changes:
        with st.container(key="reply"):
            st.text(view.local(labels.changed(result)))
