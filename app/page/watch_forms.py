"""The forms that add and change a watch."""

from collections.abc import Coroutine
from typing import Any, TypeVar

import streamlit as st
from pydantic import ValidationError

from app import watch_labels as labels
from app.labels import local
from app.page.client import PROBLEMS, EngineClient
from app.page.widgets import escaped, notice
from app.problems import by_label
from backend.domain.watching import Wish
from backend.features.watches import AlreadyWatched, Watch, WatchChange, WatchCommand, Watches
from backend.features.watches.messages import subject, wished

ADDRESS_HELP = "An Apprise address, such as `ntfys://my-topic`, or a webhook's. It is never shown again."
LABELS = {"query": "What to watch", "below": "The price", "drop": "The drop"}
NO_WISH = Wish()
T = TypeVar("T")


def conditions(price_label: str, wish: Wish = NO_WISH, address: str = "Only here") -> dict[str, object]:
    amount = f"{wish.below.amount:f}" if wish.below else ""
    below = st.text_input(price_label, amount, placeholder="Any new low", help="The total, with known fees.")
    drop = st.text_input("Or a drop of (%)", str(wish.drop or ""), placeholder="Such as 10")
    notify = st.text_input(
        "Send alerts to", type="password", placeholder=address, help=ADDRESS_HELP, autocomplete="off"
    )
    return {
        "below": below.strip() or None,
        "drop": drop.strip() or None,
        "notify": notify.strip() or None,
        "new_low": st.checkbox("New low", wish.new_low),
        "in_stock": st.checkbox("Back in stock", wish.in_stock),
    }


def add_watch(client: EngineClient, fields: dict[str, object]) -> None:
    try:
        ask = WatchCommand.model_validate({**fields, "if_watched": "ask"})
    except ValidationError as error:
        st.session_state.watch_problem = by_label(error, LABELS)
    else:
        _add(client, ask)


def _add(client: EngineClient, ask: WatchCommand) -> None:
    watches = Watches(client.engine, client.owner_of(ask.run_id), is_operator=client.visitor.is_operator)
    try:
        with st.spinner("Taking its first price"):
            watch = client.call(watches.add(ask))
    except AlreadyWatched as watched:
        st.session_state.watched_already = ask, watched.first
        _reset_forms()
    except PROBLEMS as problem:
        st.session_state.watch_problem = str(problem)
    else:
        _done("Changed" if ask.if_watched == "change" else "Watching", watch)


def offer_to_change(client: EngineClient) -> None:
    if pending := st.session_state.pop("watched_already", None):
        _change_or_add(client, *pending)


@st.dialog("You watch this already")
def _change_or_add(client: EngineClient, ask: WatchCommand, first: Watch) -> None:
    paused = "It is paused, and changing it resumes it." if first.status == "paused" else ""
    st.text(local("\n".join(filter(None, (subject(first), labels.condition(first), paused))), first.request))
    st.caption("Give it the conditions that you just chose? It keeps its prices and alerts.")
    with st.container(horizontal=True):
        if st.button("Change that watch", type="primary"):
            _add(client, ask.but(if_watched="change"))
        if st.button("Add another"):
            _add(client, ask.but(if_watched="add"))
    if problem := st.session_state.pop("watch_problem", None):
        notice(problem)


def change_button(client: EngineClient, watch: Watch) -> None:
    with (
        st.popover("Change", icon=":material/edit:", key=form_key(f"change-{watch.id}")),
        st.form(form_key(f"conditions-{watch.id}"), border=False, width=320),
    ):
        address = f"As now: {watch.notify}" if watch.notify else "Only here"
        fields = conditions(f"Below ({watch.request.currency})", watch.wish, address)
        has_own_address = watch.notify not in (None, "VOUCH_NOTIFY_URL")
        if not (has_own_address and st.checkbox("Forget its address")) and fields["notify"] is None:
            del fields["notify"]
        if not st.form_submit_button("Save", type="primary"):
            return
        try:
            changed = client.call(watches_of(client).change(watch.id, WatchChange.model_validate(fields)))
        except ValidationError as error:
            notice(by_label(error, LABELS))
        except PROBLEMS as problem:
            notice(str(problem))
        else:
            _done("Changed", changed)


def _done(what: str, watch: Watch) -> None:
    state, which = st.session_state, "it" if watch.url or watch.only else "the cheapest"
    when = f"when {which} is {wished(watch.wish, watch.request.country)}"
    state.watch_done = f"{what}. An alert will show under Watches {when}."
    if watch.status == "paused":
        state.watch_done = f"{what}. Once resumed, it will alert {when}."
    elif watch.offer is None:
        state.watch_done += f" It has no price yet. {watch.detail}"
    _reset_forms()


def _reset_forms() -> None:
    """Empties them, and closes any that is open over the page."""
    st.session_state.watch_forms = st.session_state.get("watch_forms", 0) + 1
    st.rerun()


def confirm_done() -> None:
    if done := st.session_state.pop("watch_done", None):
        st.toast(escaped(done), icon=":material/check:")


def show_problem() -> None:
    if problem := st.session_state.pop("watch_problem", None):
        st.toast(escaped(problem), icon=":material/error:", duration="long")


def form_key(name: str) -> str:
    """Changes after each saved form, so that no address stays in the page. A refused form keeps what was typed."""
    return f"{name}-{st.session_state.get('watch_forms', 0)}"


def attempt(client: EngineClient, doing: str, work: Coroutine[Any, Any, T]) -> T | None:
    try:
        with st.spinner(doing):
            return client.call(work)
    except PROBLEMS as problem:
        st.session_state.watch_problem = str(problem)
        return None


def watches_of(client: EngineClient) -> Watches:
    return Watches(client.engine, client.owner, is_operator=client.visitor.is_operator)
