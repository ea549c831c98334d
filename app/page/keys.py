"""The Setup page's form for a key. What is typed leaves the page with the click, whatever comes of it."""

import streamlit as st

from app.page.client import PROBLEMS, EngineClient
from app.page.widgets import escaped, notice
from backend.features.doctor import Verdict
from backend.features.doctor.keys import KEYED_SERVICES, KeyedService, remove_key, set_key

SERVICES = {service.label: service for service in KEYED_SERVICES}


def keys_section(client: EngineClient) -> None:
    with st.container(border=True, key="keys"):
        st.subheader("Keys", anchor=False)
        st.text(f"Keys and other settings are kept in {client.engine.environment.file}")
        if client.engine.uses_queue:
            st.caption(
                "Searches run on the workers, so a worker with a settings file of its own needs the key too."
            )
        service = SERVICES[st.selectbox("Service", list(SERVICES), width=320)]
        _form(client, service)
        is_fine, said = st.session_state.pop("key_outcome", (True, ""))
        if not is_fine:
            notice(said, "Not saved")
        elif said:
            st.success(escaped(said), icon=":material/check:")


def _form(client: EngineClient, service: KeyedService) -> None:
    state, has_key = st.session_state, service.has_key(client.settings)
    turn, hint = state.get("key_forms", 0), "Set. Paste another to replace it" if has_key else "Paste it here"
    with st.form(f"key-{service.label}-{turn}", border=False, clear_on_submit=True):
        typed = [
            st.text_input(
                escaped(name),
                type="password",
                placeholder=hint,
                autocomplete="off",
                key=f"{name}-{turn}",
                width=480,
            )
            for name in service.settings
        ]
        with st.container(horizontal=True):
            is_tested = st.form_submit_button(
                "Test and save",
                type="primary",
                help="Makes one small real call, which the service may count.",
            )
            is_untested = st.form_submit_button("Save untested")
            is_removed = has_key and st.form_submit_button("Remove key")
    if not (is_tested or is_untested or is_removed):
        return
    engine, is_operator = client.engine, client.visitor.is_operator
    try:
        if is_removed:
            client.call(remove_key(engine, service, is_operator=is_operator))
            state.key_outcome = True, f"The key for {service.label} is removed."
        else:
            with st.spinner(f"Asking {service.label}"):
                found = client.call(
                    set_key(engine, service, typed, is_operator=is_operator, untested=is_untested)
                )
            saved = f"The key for {service.label} is saved, and is used from now on."
            if found is None or found.verdict is Verdict.WORKS:
                state.key_outcome = True, f"{saved} {found.detail if found else 'It has not been tried.'}"
            else:
                state.key_outcome = False, found.detail
    except PROBLEMS as problem:
        state.key_outcome = False, str(problem)
    state.update(key_forms=turn + 1, findings={})
    st.rerun()
