"""The agents' messages, each with its payload."""

from collections.abc import Sequence

import streamlit as st

from app.page.downloads import trace_link
from app.page.widgets import View, escaped
from backend.core.bus import Message

HEIGHT = 330


def show_feed(messages: Sequence[Message], view: View) -> None:
    with st.container(border=True, gap="xsmall"):
        with st.container(horizontal=True, vertical_alignment="center"):
            st.markdown("**Agent communication**", width="stretch")
            if view.result.offers:  # each message is a stop for the Tab key
                st.caption("[Skip to the offers](#offers)", width="content")
            if not view.running:
                trace_link(view.client, view.result)
        with st.container(height=HEIGHT - 70, border=False, autoscroll=True, key="feed", gap="xsmall"):
            show_messages(messages, view)


def show_messages(messages: Sequence[Message], view: View, expanded: bool = False) -> None:
    for message in messages:
        seconds = (message.at - messages[0].at).total_seconds()
        route = f"**{escaped(message.sender)} → {escaped(message.to)}** · {message.kind} · {seconds:.1f} s"
        with st.container(gap=None):
            with st.expander(route, type="compact", expanded=expanded and message.payload is not None):
                if message.payload is None:
                    st.caption("No payload.")
                else:
                    st.json(message.payload, expanded=1)
            st.text(view.local(message.text))
