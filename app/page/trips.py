"""The Trips page: a conversation with the planner, and the earlier ones."""

from collections.abc import Callable
from functools import partial

import streamlit as st

from app import labels
from app.page.client import EngineClient
from app.page.downloads import answer_actions, trace_link
from app.page.itinerary import show_plan
from app.page.widgets import escaped, injected_label, notice
from backend.domain import words
from backend.domain.answer import Status
from backend.runs.commands import LONGEST_TEXT
from backend.trip.itinerary.markup import text
from backend.trip.itinerary.plan import Plan
from backend.trip.store import Exchange

TURNS_IN_VIEW = 2
POLL_SECONDS = 0.3
# Streamlit has no call that scrolls. The pauses let it finish drawing, and a touch calls them off.
SHOW_LATEST = """<script>
for (const pause of [150, 700]) {
    const timer = setTimeout(
        () => document.querySelector(".st-key-latest")?.scrollIntoView({block: "nearest"}), pause)
    document.addEventListener("pointerdown", () => clearTimeout(timer), {once: true, capture: true})
}
</script>"""
# Shown only on a narrow screen, where the plan is below the conversation.
TO_THE_PLAN = '<a class="jump" id="chat" href="#plan">See the plan ↓</a>'
TO_THE_CHAT = '<a class="jump" id="plan" href="#chat">Back to the conversation ↑</a>'
EXAMPLES = (
    "Plan 10 days in Japan in October from Delhi, I love hiking and street food",
    "A weekend in Lisbon in May from London for 2",
    "Where should I go for a week in March?",
)


def trips_page(client: EngineClient) -> None:
    state = st.session_state
    if started := state.pop("new_trip", None):  # on the Search page
        st.query_params["trip"] = started
    # Changing page clears the address, but the conversation that was open goes on.
    if state.came_from != state.page:
        state.messages_sent = 0
    left_open = state.get("open_trip") if state.came_from != state.page else None
    if left_open and "trip" not in st.query_params and client.conversation(left_open):
        st.query_params["trip"] = left_open
    state.open_trip = session_id = st.query_params.get("trip")
    turns = client.conversation(session_id) if session_id else []
    with st.container():
        _toolbar(client, session_id, turns)
        if session_id and not turns:
            notice("There is no trip with that id. Start a new one below.")
    # Side by side, and with the box inside a container: one pinned to the page scrolls a long plan to its end.
    # The box keeps its place in the layout with or without a plan, or it would lose what is being typed.
    plan = _current(turns)
    chat_column, *beside = st.columns([2, 5] if plan else 1, gap="medium")
    with chat_column:
        _conversation(client, session_id if turns else None, turns)
    if plan:
        with beside[0]:
            st.html(TO_THE_CHAT)
            if any(turn.plan.is_version for turn in turns[[turn.plan for turn in turns].index(plan) + 1 :]):
                st.info(
                    "This is an earlier version. A change applies to the latest, unless you go back to this one."
                )
            versions = [turn.plan for turn in turns if turn.plan.is_version]
            is_news = plan is turns[-1].plan or plan is not versions[-1]
            has_changes = is_news and plan.changes and plan is not versions[0]
            show_plan(plan, versions[versions.index(plan) - 1] if has_changes else None)


def _conversation(client: EngineClient, session_id: str | None, turns: list[Exchange]) -> None:
    state, current = st.session_state, _current(turns)

    def send(message: str | None) -> None:
        # A second message may come before the page has been drawn with the first.
        ongoing = state.get("begun") if session_id is None else session_id
        if message:
            state.messages_sent = state.get("messages_sent", 0) + 1
            state.begun = client.say(message, ongoing, not ongoing and _is_demo(client)) or ongoing

    said, versions = st.container(), [turn.plan for turn in turns if turn.plan.is_version]
    latest, folded = st.container(key="latest"), max(0, len(turns) - TURNS_IN_VIEW)
    # Folded away, so that the reply and the box stay beside the top of the plan.
    earlier = said.expander(f"{words.count(folded, 'earlier message')}") if folded else said
    for number, turn in enumerate(turns):
        place = earlier if number < folded else said
        place.chat_message("user").text(turn.message)
        with (latest if turn is turns[-1] and "problem" not in state else place).chat_message("assistant"):
            if turn.plan.status is Status.RUNNING:
                st.fragment(_progress, run_every=POLL_SECONDS)(client, turn.plan.run_id)
            elif turn.plan.is_version:
                _version(turn.plan, versions.index(turn.plan) + 1, versions, send)
            else:
                if turn is turns[-1] and not current and labels.suggests_demo(turn.plan):
                    _offer_demo(client, turns)
                st.markdown(labels.local(turn.plan.response, turn.plan.request), anchors=False)
    if "problem" in state:
        with latest:
            notice(state.pop("problem"))
    if turns and turns[-1].plan.offer:
        with latest:
            _offer(turns[-1].plan, send)
    if current:
        latest.html(TO_THE_PLAN)
    prompt = 'Change it: "make it 6 days"' if current else "Where to?"
    st.chat_input(prompt, key="message", max_chars=LONGEST_TEXT, on_submit=lambda: send(state.get("message")))
    state.begun = None
    if not turns:
        st.caption(
            "Say where and when, or only when. Add who is going, your budget and what you love. For example:"
        )
    with st.container(horizontal=True):
        for suggestion in [option.name for option in turns[-1].plan.options] if turns else EXAMPLES:
            st.button(escaped(suggestion), on_click=send, args=(suggestion,))
    if sent := state.get("messages_sent"):
        _show_latest(f"{sent} {turns[-1].plan.status if turns else ''}")


def _offer(plan: Plan, send: Callable[[str], None]) -> None:
    """An offer outlasts a question about the plan, and is then said again beside its buttons."""
    with st.container(key="offer", gap="xsmall"):
        if plan.offer_terms not in (plan.question or plan.answer or plan.offer_terms):
            st.caption(text(labels.local(f"Still open: {plan.offer_terms}", plan.request)))
        with st.container(horizontal=True):
            st.button(escaped(plan.offer or ""), type="primary", on_click=send, args=("yes",))
            st.button("No", on_click=send, args=("no",))


def _show_latest(news: str) -> None:
    """Brings the latest reply or error into view. The script runs again whenever `news`, our own words, changes."""
    st.html(f"<span hidden>{news}</span>{SHOW_LATEST}", unsafe_allow_javascript=True)


def _version(plan: Plan, number: int, versions: list[Plan], send: Callable[[str], None]) -> None:
    """What a turn did, and the way to open the plan as it then was, or to go back to it."""

    def restore() -> None:
        send(f"go back to version {number}")

    st.text(labels.local(plan.reply or plan.title, plan.request))
    if len(versions) == 1:
        return
    with st.container(horizontal=True, vertical_alignment="center", gap="small"):
        is_open = plan is _opened(versions)
        st.caption(f"Version {number}{', shown here' if is_open else ''}", width="content")
        if not is_open:
            choice = {"opened": plan.run_id, "opened_among": len(versions)}
            st.button(
                "Open",
                key=f"open-{plan.run_id}",
                type="tertiary",
                on_click=st.session_state.update,
                args=(choice,),
            )
        if plan is not versions[-1]:
            st.button("Go back to this", key=f"restore-{plan.run_id}", type="tertiary", on_click=restore)


def _opened(versions: list[Plan]) -> Plan | None:
    """The version that the user opened, until there is a newer one."""
    state = st.session_state
    chosen = (
        plan
        for plan in versions
        if plan.run_id == state.get("opened") and len(versions) == state.opened_among
    )
    return next(chosen, versions[-1] if versions else None)


def _is_demo(client: EngineClient) -> bool:
    """The demo switch's value. Streamlit forgets a switch that is not drawn, so it is kept under a key of our own."""
    state = st.session_state
    state.trip_demo = demo = bool(state.get("demo_switch", state.get("trip_demo", client.demo)))
    return demo


def _offer_demo(client: EngineClient, turns: list[Exchange]) -> None:
    def again() -> None:
        session_id = None
        for turn in turns:  # with the answers to its questions
            if not (session_id := client.say(turn.message, session_id, demo=True)):
                break

    with st.container(horizontal=True, vertical_alignment="center"):
        st.badge(labels.STATUSES[Status.FAILED], color="red", icon=":material/error:")
        st.button("Try it on the demo market", type="primary", on_click=again)


def _toolbar(client: EngineClient, session_id: str | None, turns: list[Exchange]) -> None:
    with st.container(horizontal=True, vertical_alignment="center"):
        st.button("New trip", icon=":material/add:", disabled=not session_id, on_click=st.query_params.clear)
        with st.popover("Earlier trips", icon=":material/history:"):
            earlier = client.trips()
            if not earlier:
                st.caption("None yet. Each trip that you plan is kept here.")
            for trip in earlier:
                label = f"{text(trip.title)} · {trip.at.day} {trip.at:%b}{' · demo' if trip.demo else ''}"
                reopen = partial(st.query_params.from_dict, {"trip": trip.session_id})
                st.button(label, key=f"trip-{trip.session_id}-{trip.at}", type="tertiary", on_click=reopen)
        if plan := _current(turns):
            answer_actions(client, plan)
        if turns and turns[-1].plan.status is not Status.RUNNING:
            trace_link(client, turns[-1].plan)
        if not turns:
            st.session_state.demo_switch = _is_demo(client)
            st.toggle("Demo", key="demo_switch", help="Plan on the demo market's invented places and prices.")
        elif turns[-1].plan.demo:
            st.markdown(":violet-badge[Demo market] Every place and price here is invented.")
        if any(plan and plan.injected for plan in (_current(turns), turns[-1].plan if turns else None)):
            injected_label()


def _current(turns: list[Exchange]) -> Plan | None:
    return _opened([turn.plan for turn in turns if turn.plan.is_version])


def _progress(client: EngineClient, run_id: str) -> None:
    saved = client.running(run_id)
    with st.status("Planning", expanded=True), st.container(height=220, border=False, autoscroll=True):
        marks = {"thinking": "", "tool_start": "… ", "tool_end": "✓ ", "warning": "⚠ "}
        st.text("\n".join(marks[news.kind] + news.text for news in saved.messages if news.kind in marks))
    st.button(
        "Cancel", icon=":material/close:", key=f"cancel-{run_id}", on_click=client.cancel, args=(run_id,)
    )
