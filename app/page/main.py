"""The frame around the pages: navigation, and the token if there is one."""

import os
from functools import partial
from pathlib import Path

import streamlit as st

from app.guard import is_token
from app.page.desk import PROBLEMS, Desk, Visitor
from app.page.history import history_page
from app.page.operations import operations_page
from app.page.search import search_page
from app.page.trips import trips_page
from app.page.watches import watches_page
from app.page.widgets import notice

LOGO = Path(__file__).with_name("logo.svg").read_text(encoding="utf-8")
# What Streamlit has no setting for: a tall top margin, a document's huge headings, a box that a phone squeezes.
STYLE = """<style>
.stMainBlockContainer { padding-top: 4.2rem; max-width: 1400px }
.st-key-write-up h1 { font-size: 1.8rem }
.st-key-write-up h2 { font-size: 1.4rem }
.st-key-write-up h3 { font-size: 1.1rem }
.st-key-query { min-width: min(100%, 24rem) }
</style>"""


def page_app(desk: Desk, host: str, port: int) -> st.App:
    os.environ["STREAMLIT_SERVER_ADDRESS"] = host  # or it looks up the machine's public address

    def frame() -> None:
        _frame(desk)

    return st.App(frame)


def _frame(desk: Desk) -> None:
    st.set_page_config("Vouch", "✅", layout="wide")
    st.logo(LOGO, size="large")
    st.html(STYLE)
    search = st.Page(partial(search_page, desk), title="Search", url_path="search", default=True)
    trips = st.Page(partial(trips_page, desk), title="Trips", url_path="trips")
    st.session_state.visitor = Visitor()
    others = [
        st.Page(partial(draw, desk), title=title, url_path=title.lower())
        for title, draw in (
            ("Watches", watches_page),
            ("History", history_page),
            ("Operations", operations_page),
        )
    ]
    page = st.navigation([search, trips, *others], position="top")
    if desk.token and not _is_admitted(desk.token):
        return
    if "trip_request" in st.session_state and page is not trips:
        st.switch_page(trips)
    try:
        page.run()
    except PROBLEMS as problem:
        notice(str(problem))


def _is_admitted(token: str) -> bool:
    def check() -> None:
        st.session_state.admitted = is_token(st.session_state.pop("token"), token)

    if not st.session_state.get("admitted"):
        with st.form("gate", width=420):
            st.text_input("This Vouch is private. Enter its VOUCH_API_TOKEN.", type="password", key="token")
            st.form_submit_button("Enter", type="primary", on_click=check)
        if "admitted" in st.session_state:
            st.error("That is not the token.")
    return bool(st.session_state.get("admitted"))
