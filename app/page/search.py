"""The layout of the search page."""

from collections.abc import Callable
from functools import partial

import streamlit as st

from app import labels
from app.page.calendar import show_calendar
from app.page.client import PROBLEMS, EngineClient
from app.page.downloads import answer_actions
from app.page.edit import edit_button
from app.page.feed import show_feed, show_messages
from app.page.follow_up import follow_up_box, show_reply
from app.page.offers import show_groups, show_offers
from app.page.pick import show_choices, show_pick
from app.page.platforms import show_hand_off, show_platform, show_screens, show_unasked
from app.page.prices import show_prices
from app.page.watches import watch_button
from app.page.widgets import View, escaped, injected_label, lazy_tabs, notice
from backend.domain.answer import Status
from backend.domain.categories import RULES, understood
from backend.domain.listing import Outcome
from backend.memory.runs import Saved
from backend.runs.commands import NotFound
from backend.trip.store import SavedPlan

POLL_SECONDS = 0.25
EXAMPLES = (
    "cheapest flight from Bangalore to Delhi next Friday",
    "hotel in Lisbon 10-14 March for 2",
    "iPhone 15 under ₹70k",
    "10 days in Japan in October",
)


def search_page(client: EngineClient) -> None:
    saved = None
    try:
        saved = _find(client, st.query_params["run"]) if "run" in st.query_params else None
    except PROBLEMS as problem:
        st.session_state.setdefault("problem", f"{problem} Start a new search.")
    _search_box(client, saved)
    if "problem" in st.session_state:
        notice(st.session_state.pop("problem"))
    if saved is None:
        return
    if saved.result.status is Status.RUNNING:
        st.fragment(_live, run_every=POLL_SECONDS)(client, saved.result.run_id)
    else:
        # A fragment draws in a container. Without one here too, the old pick lingers beside the new.
        with st.container():
            view = _answer(client, saved)
        _tabs(view, saved)


def _find(client: EngineClient, run_id: str) -> Saved:
    if isinstance(saved := client.find(run_id), SavedPlan):
        raise NotFound("That id is a trip's, which is under Trips.")
    return saved


def _search_box(client: EngineClient, saved: Saved | None) -> None:
    state = st.session_state
    if saved and (state.get("boxed") != saved.result.run_id or "query" not in state):
        state.update(boxed=saved.result.run_id, query=saved.result.query, demo=saved.result.demo)
    demo = state.setdefault("demo", client.demo)

    def submit(example: str | None = None) -> None:
        client.start(example or state.get("query", ""), state.get("demo", demo), state.get("thorough", False))

    with st.form("search", border=False):
        with st.container(horizontal=True, vertical_alignment="center"):
            label = "What are you looking for?"
            st.text_input(label, key="query", placeholder=EXAMPLES[0], label_visibility="collapsed")
            st.form_submit_button("Search", type="primary", on_click=submit)
            st.toggle("Thorough", key="thorough", help="Also send a browser to shops at once. Slower.")
            st.toggle("Demo", key="demo", help="Search the demo market's invented offers. Needs no network.")
        if saved is None:  # inside the form, since only its own buttons send what its switches are set to
            _examples(submit)


def _examples(submit: Callable[[str], None]) -> None:
    st.caption(
        "One sentence in, a proven pick out. Say what you want, with any dates, party and budget. For example:"
    )
    with st.container(horizontal=True):
        for example in EXAMPLES:
            st.form_submit_button(example, on_click=submit, args=(example,))


def _live(client: EngineClient, run_id: str) -> None:
    if isinstance(saved := client.running(run_id), Saved):
        _answer(client, saved)


def _answer(client: EngineClient, saved: Saved) -> View:
    result = saved.result
    view = View(client, result, client.engine.clock.now())
    if result.demo:
        st.markdown(":violet-badge[Demo market] Every offer here is invented.")
    if result.injected:
        injected_label()
    request = result.request
    said = (understood(request), labels.assumed(request), "" if result.pick else labels.unchecked(request))
    reading, actions = st.columns([3, 2], vertical_alignment="center")
    reading.text(view.local("\n".join(filter(None, said))))
    with actions.container(horizontal=True, horizontal_alignment="right", gap="xsmall"):
        if not view.running and request.category in RULES:
            edit_button(view)
        if not view.running and result.platforms:
            watch_button(view)
            answer_actions(client, result)
    left, right = st.columns([3, 2])
    with left:
        show_reply(view)
        show_pick(view)
        if not view.running and result.platforms:
            follow_up_box(view)
        show_choices(view)
    with right:
        show_feed(saved.messages, view)
    if view.running:
        show_screens(view)
    else:
        show_calendar(view)
    return view


def _tabs(view: View, saved: Saved) -> None:
    result = view.result
    if not result.platforms:
        return
    tried = (s for s in result.platforms if s.outcome is not Outcome.SKIPPED or s.rests_until)
    asked = sorted(tried, key=lambda s: s.name.lower())
    unasked = [status for status in result.platforms if status not in asked]
    # Labels hold no counts or marks: tabs jump back to the first when a label changes.
    shown: dict[str, Callable[[], None]] = {}
    if result.offers:
        shown["All offers"] = partial(show_offers, result.offers, view, "all")
        shown["Across sellers"] = partial(show_groups, view)
    if result.excluded:
        shown["Left out"] = partial(show_offers, result.excluded, view, "left-out")
    shown |= {escaped(status.name): partial(show_platform, status, view) for status in asked}
    if result.pick and result.pick.total:
        shown["Prices"] = partial(show_prices, view, saved)
    if unasked:
        shown["Other sites"] = partial(show_unasked, unasked, view)
    shown["Add a page"] = partial(show_hand_off, None, view)
    if view.client.screens(result.run_id):
        shown["Live browser"] = partial(show_screens, view)
    shown["Agent feed"] = partial(show_messages, saved.messages, view, expanded=True)
    lazy_tabs(shown, f"tab-{result.session_id}")
