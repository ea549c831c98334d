"""The Slack page: a channel's messages, any of which can start a search or a trip."""

from functools import partial

import streamlit as st

from app.page.client import EngineClient, reporting_problems
from app.page.widgets import escaped, notice, paging
from backend.core.failure import SourceFailure
from backend.domain import words
from backend.features.slack.viewer import Message, Slack
from backend.memory.controls import read_control, write_control


def slack_page(client: EngineClient, slack: Slack) -> None:
    if not client.settings.slack_bot_token:
        st.info("Add SLACK_BOT_TOKEN on the Setup page to read a workspace's channels here.")
        return

    def refresh() -> None:
        slack.refresh()
        _to_newest()

    toolbar = st.container(horizontal=True, vertical_alignment="bottom")
    choice = toolbar.container(width=320)
    toolbar.button("Refresh", icon=":material/refresh:", on_click=refresh)
    try:
        with st.spinner("Reading Slack"):
            listed = slack.channels()
        if not listed.channels:
            st.info(
                "This workspace has no public channel. Make one, add the app to it with /invite, and refresh."
            )
            return
        labels = {c.id: f"#{c.name}{'' if c.is_member else ' (app not added)'}" for c in listed.channels}
        store, control = client.engine.store, f"slack channel of {client.owner}"
        last = client.call(read_control(store, control))
        if st.session_state.get("channel") not in labels:
            st.session_state.channel = last if last in labels else next(iter(labels))

        def remember() -> None:
            _to_newest()
            with reporting_problems():
                client.call(write_control(store, control, st.session_state.channel))

        channel = choice.selectbox(
            "Channel", list(labels), format_func=labels.__getitem__, key="channel", on_change=remember
        )
        if "problem" in st.session_state:
            notice(st.session_state.pop("problem"))
        if not listed.is_whole:
            st.caption(f"Only the first {len(labels):,} channels are listed.")
        _channel(client, slack, channel, {c.id: c.name for c in listed.channels})
    except SourceFailure as failure:
        notice(failure.detail)


def _to_newest() -> None:
    st.session_state.slack_cursors = {}


def _channel(client: EngineClient, slack: Slack, channel: str, names: dict[str, str]) -> None:
    cursors: list[str] = st.session_state.setdefault("slack_cursors", {}).setdefault(channel, [])
    try:
        with st.spinner("Reading Slack"):
            page = slack.messages(channel, cursors[-1] if cursors else "", names)
    except SourceFailure as failure:
        notice(failure.detail)
        if cursors:
            paging(cursors, None)
            st.button("Try this page again")
        return
    if page.warning:
        st.warning(escaped(f"{page.warning} These are the messages as they were last read."))
    age = words.ago(client.engine.clock.now() - page.read_at)
    st.caption(f"Page {len(cursors) + 1}, newest first. Read {age}. Vouch never writes to Slack.")
    if not page.messages:
        st.info('No messages here. Post one, such as "hotel in Lisbon 10-14 March for 2", and refresh.')
    for number, message in enumerate(page.messages):
        _message(client, message, f"search-{number}-{message.id}")
    if cursors or page.older:
        paging(cursors, page.older)


def _message(client: EngineClient, message: Message, key: str) -> None:
    at = message.at.astimezone(client.zone)
    facts = [f"**{escaped(message.author)}**", f"{words.day(at)} {at:%Y, %H:%M}"]
    if message.replies:
        facts.append(f"{words.count(message.replies, 'reply', 'replies')} in Slack")
    with st.container(border=True, horizontal=True, vertical_alignment="center"):
        with st.container(gap="xxsmall"):
            st.caption(" · ".join(facts))
            lines = [message.text, *(f"File: {name}" for name in message.files)]
            st.text("\n".join(filter(None, lines)) or "(no text)")
        if message.query:
            hand_over = partial(st.session_state.update, search_request=message.query)
            st.button("Search this", key=key, icon=":material/search:", on_click=hand_over)
