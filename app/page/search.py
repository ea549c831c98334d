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
from app.page.map import ON_A_MAP, show_map
from app.page.offers import show_offers
from app.page.parts import show_parts
from app.page.pick import show_choices, show_pick
from app.page.platforms import show_hand_off, show_platform, show_screens, show_unasked
from app.page.prices import show_prices
from app.page.table import show_table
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
    is_beside_box = saved is not None and st.session_state.pop("follow_up_failed", False)
    problem_text = st.session_state.pop("problem", None)
    # Always there, or the result would be drawn anew as a problem comes and goes, and lose an upload under way.
    problem_place = st.container()
    if problem_text and not is_beside_box:
        with problem_place:
            notice(problem_text)
        if saved and not st.session_state.pop(
            "searched", False
        ):  # the control that was used may be far down the page
            st.toast("That did not work. The reason is at the top of the page.", icon=":material/error:")
    if saved is None:
        return
    if saved.result.status is Status.RUNNING:
        st.fragment(_live, run_every=POLL_SECONDS)(client, saved.result.run_id)
    else:
        # A fragment draws in a container. Without one here too, the old pick lingers beside the new.
        with st.container():
            _result(client, saved, problem_text if is_beside_box else None)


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
        state.searched = "problem" in state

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
        _result(client, saved)


def _result(client: EngineClient, saved: Saved, refusal: str | None = None) -> None:
    # The tabs keep one place however much is above them, or the old ones would linger beside the new.
    with st.container():
        view = _answer(client, saved, refusal)
    _tabs(view, saved)


def _answer(client: EngineClient, saved: Saved, refusal: str | None) -> View:
    """`refusal` is why a follow-up changed nothing."""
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
        show_pick(view)
        show_reply(view, refusal)
        if not view.running and result.platforms:
            follow_up_box(view)
        show_choices(view)
    with right:
        show_feed(saved.messages, view)
    show_parts(view)
    if view.running:
        show_screens(view)
    else:
        show_calendar(view)
    return view


def _tabs(view: View, saved: Saved) -> None:
    result = view.result
    if not result.platforms:
        return
    st.html('<span id="offers" tabindex="-1"></span>')
    tried = (s for s in result.platforms if s.outcome is not Outcome.SKIPPED or s.rests_until or s.unfinished)
    asked = sorted(tried, key=lambda s: s.name.lower())
    unasked = [status for status in result.platforms if status not in asked]
    # Tabs jump back to the first when a label changes, so they hold no counts, and are all there from the start.
    shown: dict[str, Callable[[], None]] = {"All offers": partial(show_table, view)}
    if (
        any(each.category in ON_A_MAP for each in (result.request, *(part.request for part in result.parts)))
        and result.request.category != "basket"
    ):
        shown["Map"] = partial(show_map, view)
    shown["Left out"] = partial(_left_out, view)
    shown |= {escaped(status.name): partial(show_platform, status, view) for status in asked}
    shown["Prices"] = partial(show_prices, view, saved)
    shown["Other sites"] = partial(show_unasked, unasked, view)
    shown["Add a page"] = partial(show_hand_off, None, view)
    if view.client.screens(result.run_id) and not view.running:
        shown["Live browser"] = partial(show_screens, view)
    shown["Agent feed"] = partial(show_messages, saved.messages, view, expanded=True)
    lazy_tabs(shown, f"tab-{result.session_id}")


def _left_out(view: View) -> None:
    if not view.result.excluded:
        st.caption("Nothing was left out.")
    show_offers(view.result.excluded, view, "left-out")
