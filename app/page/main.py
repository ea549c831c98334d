"""The frame around the pages: the gate, and the navigation."""

import logging
import os
from collections.abc import Callable
from functools import partial
from pathlib import Path
from urllib.parse import urlsplit

import streamlit as st
from starlette.middleware import Middleware
from streamlit.navigation.page import StreamlitPage

from app.page.client import PROBLEMS, EngineClient
from app.page.gate import GoogleGate, TokenGate
from app.page.history import history_page
from app.page.operations import operations_page
from app.page.outbox import outbox
from app.page.search import search_page
from app.page.sign_in_replies import SignInReplies
from app.page.slack import slack_page
from app.page.trips import trips_page
from app.page.watches import watches_page
from app.page.widgets import notice
from backend.core.access import page_origin, sign_in
from backend.core.settings import SettingsError
from backend.features.slack.viewer import Slack

LOGO, ICON = (Path(__file__).with_name(name).read_text(encoding="utf-8") for name in ("logo.svg", "icon.svg"))
# What Streamlit has no setting for: a tall top margin, a document's huge headings, a box that a phone squeezes
# and writes its hint over, room around a reply that is scrolled to, tables too wide for a phone, and
# links that only a phone needs.
STYLE = """<style>
.stMainBlockContainer { padding-top: 4.2rem; max-width: 1400px }
.st-key-write-up h1 { font-size: 1.8rem }
.st-key-write-up h2 { font-size: 1.4rem }
.st-key-write-up h3 { font-size: 1.1rem }
.st-key-query { min-width: min(100%, 24rem) }
.st-key-query [data-testid=InputInstructions] { display: none }
.st-key-latest { scroll-margin: 4.5rem 0 6rem }
.st-key-who { margin: -0.8rem 0 -0.6rem; font-size: 0.9rem }
.jump { color: inherit; font-weight: 600 }
#plan { scroll-margin-top: 4rem }
#chat { scroll-margin-top: 70vh }
@media (min-width: 641px) { .stElementContainer:has(.jump) { display: none } }
@media (max-width: 640px) {
  .st-key-write-up table:has(th:nth-child(4)) {
    thead, tbody, tr { display: block }
    tr { padding: 0.4rem 0 }
    th, td { display: inline; padding: 0; border: 0 }
    tr > :not(:empty) + :not(:empty, :last-child)::before { content: " · " }
    tr > :last-child { display: block; font-size: 0.875rem }
  }
}
</style>"""


def page_app(client: EngineClient, host: str, port: int) -> st.App:
    """Raises SettingsError if sign-in is partly set up."""
    os.environ["STREAMLIT_SERVER_ADDRESS"] = host  # otherwise Streamlit looks up the machine's public address
    logging.getLogger("streamlit.runtime.backend_operation_handler").addFilter(_is_a_fault)
    settings = client.settings
    if settings.vouch_public_url:  # behind a proxy that rewrites Host, it would refuse the page's own socket
        os.environ["STREAMLIT_BROWSER_SERVER_ADDRESS"] = urlsplit(settings.vouch_public_url).hostname or ""
    google = sign_in(settings)
    gate = (
        GoogleGate(client, google, page_origin(settings, host, port)) if google else TokenGate(client.token)
    )
    slack = Slack(client.engine.environment.settings, client.engine.clock)

    def frame() -> None:
        draw_frame(client, gate, slack)

    if isinstance(gate, TokenGate):
        return st.App(frame)
    replies = Middleware(SignInReplies, is_https=gate.origin.startswith("https:"))
    return st.App(frame, secrets=gate.secrets(), middleware=[replies])


def _is_a_fault(record: logging.LogRecord) -> bool:
    """Filters out the error logged for a refused download, as of a deleted run. Raising is the only way to refuse one."""
    error = record.exc_info[1] if record.exc_info else None
    return not (error and isinstance(error.__cause__, PROBLEMS))


def draw_frame(client: EngineClient, gate: GoogleGate | TokenGate, slack: Slack) -> None:
    st.set_page_config("Vouch", layout="wide")
    st.html(STYLE)
    sent = outbox().last
    _draw_page(client, gate, slack)
    if sent:
        sent.is_drawn = True
    # Last, since Streamlit imports numpy for its first picture, and the search box need not wait for that.
    st.logo(LOGO, size="large")
    st.set_page_config(page_icon=ICON)


def _draw_page(client: EngineClient, gate: GoogleGate | TokenGate, slack: Slack) -> None:
    state, visitor = st.session_state, gate.visitor()
    is_operator = visitor is not None and visitor.is_operator

    def page(title: str, draw: Callable[[EngineClient], None], listed: bool = True) -> StreamlitPage:
        return st.Page(
            partial(draw, client),
            title=title,
            url_path=title.lower(),
            default=draw is search_page,
            visibility="visible" if listed else "hidden",
        )

    search, trips = page("Search", search_page), page("Trips", trips_page)
    operations = page("Operations", operations_page, is_operator)
    for_everyone = [
        search,
        trips,
        page("Watches", watches_page),
        page("History", history_page),
        page("Profile", _profile_page, not is_operator),  # an operator's is at the top of Setup
    ]
    for_operators = [
        page("Slack", partial(slack_page, slack=slack), is_operator and _has_slack(client)),
        operations,
        page("Setup", _setup_page, is_operator),
    ]
    # Every page is registered whoever asks, so that an address survives the gate.
    chosen = st.navigation([*for_everyone, *for_operators], position="top" if visitor else "hidden")
    if visitor is None:
        gate.ask()
        return
    state.visitor = visitor
    state.pages = {"search": search, "trip": trips, "trace": operations}  # where each kind of thing is shown
    if isinstance(gate, GoogleGate):
        gate.greet(visitor)
    if not is_operator and chosen not in for_everyone:
        notice("This page is for the operators of this Vouch.", "No access")
        st.page_link(search, label="Go to Search", icon=":material/search:")
        return
    if "search_request" in state:
        if chosen is not search:
            st.switch_page(search)
        client.start(state.pop("search_request"), client.demo)
    if "new_trip" in state and chosen is not trips:
        st.switch_page(trips)
    state.came_from, state.page = state.get("page"), chosen.title
    try:
        chosen.run()
    except PROBLEMS as problem:
        notice(str(problem))


def _profile_page(client: EngineClient) -> None:
    from app.page.profile import profile_section  # it imports the trip tools' place finder

    profile_section(client)


def _setup_page(client: EngineClient) -> None:
    from app.page.setup import setup_page  # it imports every trip tool

    setup_page(client)


def _has_slack(client: EngineClient) -> bool:
    try:
        return client.settings.slack_bot_token is not None
    except SettingsError:  # the page itself will say what is wrong
        return False
