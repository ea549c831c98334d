"""The History page: a user's past searches and trips, to reopen, repeat or delete."""

from zoneinfo import ZoneInfo

import streamlit as st

from app.labels import STATUSES
from app.page.client import PROBLEMS, EngineClient
from app.page.sharing import shared_links
from app.page.widgets import escaped, notice, paging
from backend.domain import words
from backend.domain.answer import Status
from backend.domain.local_times import localised
from backend.engine.history_queries import MOST_SCANNED, Entry
from backend.engine.retention import kept_days, retention_in_words
from backend.features.history import delete_run, past_runs, repeat_run
from backend.runs.commands import OPERATOR
from backend.trip.itinerary.markup import plain, text

COLOURS = {
    Status.RUNNING: "blue",
    Status.PARTIAL: "orange",
    Status.FAILED: "red",
    Status.NEEDS_INPUT: "orange",
}
INCOMPLETE_TRIP = ":orange-badge[Has a gap or a failed check]"
MOST_STEPS = 1000
STATUS_BADGES = {status: f":{COLOURS.get(status, 'gray')}-badge[{name}]" for status, name in STATUSES.items()}


def history_page(client: EngineClient) -> None:
    state, zone = st.session_state, client.zone
    cursors = state.setdefault("history_cursors", [])
    wanted = st.text_input(
        "Filter",
        key="history_filter",
        placeholder="Filter by what you asked",
        icon=":material/search:",
        label_visibility="collapsed",
        max_chars=200,
        width=420,
    ).strip()
    if state.get("history_filtered") != wanted:
        state.history_filtered = wanted
        cursors.clear()
    if done := state.pop("history_done", None):
        st.toast(done)
    shared_links(client)
    with st.spinner("Looking through your history"):
        cursor = cursors[-1] if cursors else None
        page = client.call(past_runs(client.engine, *client.visitor.owners, cursor=cursor, text=wanted))
    for entry in page.runs:
        _entry(client, entry, zone)
    if not page.runs:
        _show_empty(wanted, may_be_more=page.next is not None, is_first_page=not cursors)
    is_hidden = not (client.settings.vouch_operators or client.visitor.is_operator)
    if is_hidden and client.call(past_runs(client.engine, OPERATOR, limit=1)).runs:
        st.info(
            "What was made here without signing in is shown to those whom VOUCH_OPERATORS names. It names nobody."
        )
    if cursors or page.next:
        paging(cursors, page.next)
    st.caption(
        f"{retention_in_words(client.call(kept_days(client.engine.store)))} "
        "Deleting one leaves price history and watches as they are."
    )


def _show_empty(wanted: str, may_be_more: bool, is_first_page: bool) -> None:
    if may_be_more:
        st.text(f"None of these {MOST_SCANNED:,} entries has those words. Choose Older to look further back.")
    elif not is_first_page:
        st.text("There is nothing older. Choose Newer to go back.")
    elif wanted:
        st.text("Nothing that you asked has those words. Try fewer, or clear the filter.")
    else:
        st.text("Nothing here yet. Each search that you run and each trip that you plan is kept here.")
        if st.button("Start a search", icon=":material/search:", type="primary"):
            st.switch_page(st.session_state.pages["search"])


def _entry(client: EngineClient, entry: Entry, zone: ZoneInfo) -> None:
    key, is_trip = entry.run_id, entry.kind == "trip"
    total = f"**{escaped(entry.total.written(entry.country))}**" if entry.total else ""
    marks = (
        ":green-badge[Trip]" if is_trip else ":gray-badge[Search]",
        ":violet-badge[Demo]" if entry.demo else "",
        INCOMPLETE_TRIP if is_trip and entry.status is Status.PARTIAL else STATUS_BADGES.get(entry.status),
        total,
        f":small[:gray[{_when(entry, zone)}]]",
    )
    with st.container(border=True, key=f"run-{key}"):
        told, actions = st.columns([3, 2], vertical_alignment="center")
        with told.container(gap="xxsmall"):
            st.markdown(" &nbsp;".join(filter(None, marks)))
            st.text(plain(entry.title, 200))
            if entry.summary:
                st.caption(text(entry.summary, 200))
        with actions.container(horizontal=True, horizontal_alignment="right"):
            if entry.steps > 1 and not is_trip:
                _steps(client, entry, zone)
            if st.button("Open", key=f"open-{key}"):
                _open(entry)
            is_unanswered = entry.status is Status.NEEDS_INPUT and not entry.total
            cannot_repeat = entry.status is Status.RUNNING or is_unanswered
            tip = "Ask again, at today's prices."
            repeating = st.button("Repeat", key=f"repeat-{key}", disabled=cannot_repeat, help=tip)
            # The key is the run's, so that it does not stay open over the entry that takes this one's place.
            with st.popover("Delete", key=f"delete-{key}"):
                st.text(_question(entry))
                deleting = st.button("Yes, delete", key=f"confirm-{key}", type="primary")
        try:
            if repeating:
                _repeat(client, entry)
            if deleting:
                client.call(delete_run(client.engine, client.owner_of(key), key, whole_session=True))
                st.session_state.history_done = "Deleted."
                st.rerun()
        except PROBLEMS as problem:
            notice(str(problem), "Not repeated" if repeating else "Not deleted")


def _steps(client: EngineClient, entry: Entry, zone: ZoneInfo) -> None:
    steps = st.popover(f"{entry.steps} steps", key=f"steps-{entry.run_id}", on_change="rerun")
    if not steps.open:
        return
    owner = client.owner_of(entry.run_id)
    session = past_runs(client.engine, owner, limit=MOST_STEPS, session_id=entry.session_id)
    for step in client.call(session).runs:
        label = f"{text(step.said or step.title, 80)} · {_when(step, zone)}"
        if step.kind == entry.kind and steps.button(label, key=f"step-{step.run_id}", type="tertiary"):
            _open(step)


def _question(entry: Entry) -> str:
    parts = "messages" if entry.kind == "trip" else "steps"
    whole = f" with all {entry.steps} of its {parts}" if entry.steps > 1 else ""
    running = " It is still running, and will be cancelled." if entry.status is Status.RUNNING else ""
    return f"Delete this {entry.kind}{whole}? This cannot be undone.{running}"


def _repeat(client: EngineClient, entry: Entry) -> None:
    with st.spinner("Asking again"):
        again = repeat_run(client.engine, client.owner_of(entry.run_id), entry.run_id, asker=client.owner)
        st.session_state.run = run = client.call(again)
    _open(entry.but(run_id=run.id, session_id=run.result.session_id))


def _when(entry: Entry, zone: ZoneInfo) -> str:
    local = entry.at.astimezone(zone)
    return escaped(localised(f"{words.day(local)} {local:%Y, %H:%M}", entry.country))


def _open(entry: Entry) -> None:
    query = {"trip": entry.session_id} if entry.kind == "trip" else {"run": entry.run_id}
    st.switch_page(st.session_state.pages[entry.kind], query_params=query)
