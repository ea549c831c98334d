"""The Watches page, and the button that watches a search."""

from collections.abc import Coroutine
from typing import Any
from zoneinfo import ZoneInfo

import streamlit as st

from app import watch_labels as labels
from app.labels import local
from app.page.charts import Dot, over_time
from app.page.client import EngineClient
from app.page.watch_forms import (
    add_watch,
    attempt,
    change_button,
    conditions,
    confirm_done,
    form_key,
    offer_to_change,
    show_problem,
    watches_of,
)
from app.page.widgets import View, commission, escaped, notice
from backend.domain import words
from backend.features.watches import Watch
from backend.features.watches.messages import subject

BADGES = {
    "active": ":green-badge[:material/visibility: Watching]",
    "failing": ":red-badge[:material/error: Keeps failing]",
    "paused": ":gray-badge[:material/pause: Paused]",
    "suspended": ":orange-badge[:material/person_off: Suspended]",
    "ended": ":gray-badge[:material/event_busy: Ended]",
}
DEMO_DROP = 0.9
ALERTS_SHOWN = 10


def watch_button(view: View) -> None:
    """One click watches for any drop. The arrow beside it takes a price and an address."""
    result, client = view.result, view.client
    if result.request.category == "restaurant":
        return
    confirm_done()
    with st.container(horizontal=True, gap="xxsmall", width="content"):
        if st.button(
            "Watch", icon=":material/notifications:", help="Be told of a new low, or a return to stock."
        ):
            add_watch(client, {"run_id": result.run_id})
        with (
            st.popover(
                "Alert at…", help="Choose a price, and where to send alerts.", key=form_key("alert-at")
            ),
            st.form(form_key("watch-search"), border=False, width=320),
        ):
            fields = conditions(f"Below ({result.request.currency})")
            fields["pick"] = st.checkbox("Only the pick", help="Otherwise, the cheapest of all that fit.")
            if st.form_submit_button("Add watch", type="primary"):
                add_watch(client, {"run_id": result.run_id, **fields})
    offer_to_change(client)
    show_problem()


def watches_page(client: EngineClient) -> None:
    confirm_done()
    _new_watch(client)
    offer_to_change(client)
    heading = st.container()
    found = client.call(watches_of(client).all())
    with heading:
        if problem := st.session_state.pop("watch_problem", None):
            notice(problem)
        if found:
            _toolbar(client, found)
            _offer_to_go_past(client, found)
        else:
            st.caption(
                "Nothing is watched yet. Add a search or a product's link above, or press Watch on any search."
            )
    if st.session_state.get("came_from") != st.session_state.get("page"):
        st.session_state.removed_watches = {}
    # A removed watch keeps its place in the list, so that Undo is where Remove was.
    removed: dict[str, Watch] = st.session_state.setdefault("removed_watches", {})
    present = {watch.id: watch for watch in found}
    for watch in sorted((removed | present).values(), key=lambda watch: watch.created_at, reverse=True):
        (_card if watch.id in present else _removed_card)(watch, client)
    show_problem()


def _new_watch(client: EngineClient) -> None:
    with st.form(form_key("watch")):
        query = st.text_input("What to watch", placeholder="iPhone 15 128GB, or a link to a product's page")
        with st.container(horizontal=True, vertical_alignment="bottom"):
            fields = conditions("Below")
            demo = st.toggle("Demo", client.demo, help="Watch the demo market's invented offers.")
            pressed = st.form_submit_button("Add watch", type="primary")
    if pressed:
        add_watch(client, {"query": query, "demo": demo, **fields})


def _toolbar(client: EngineClient, found: list[Watch]) -> None:
    hours = client.settings.vouch_watch_hours
    live = [watch for watch in found if watch.next_check_at]
    with st.container(horizontal=True, vertical_alignment="center"):
        count = words.count(len(live), "watch", "watches")
        paused = sum(watch.status == "paused" for watch in found)
        every = f"{count}, checked every {words.duration(round(hours * 60))}."
        st.text(f"{every} {paused} paused." if paused else every, width="stretch")
        # The demo market is every visitor's, so only an operator moves it.
        if client.visitor.is_operator and (demos := [watch for watch in live if watch.demo]):
            market = client.engine.demo
            if st.button("Drop demo prices", help="Takes 10% off the demo market, to show an alert."):
                market.move(level=market.trading.level * DEMO_DROP if market.trading.level > 0.5 else 1)
                _check(client, *(watch.id for watch in demos))
        if st.button("Check all now", icon=":material/refresh:", disabled=not live):
            _check(client)


def _offer_to_go_past(client: EngineClient, found: list[Watch]) -> None:
    left = [watch.id for watch in found if watch.id in st.session_state.get("watches_put_off", ())]
    if not left:
        return
    st.warning(escaped(labels.put_off(len(left))), icon=":material/savings:")
    if st.button("Go past the allowance"):
        _check(client, *left, yes=True)


def _card(watch: Watch, client: EngineClient) -> None:
    timezone = client.settings.vouch_timezone
    with st.container(border=True, key=f"watch-{watch.id}"):
        facts, chart = st.columns([3, 2])
        with facts, st.container(gap="xsmall"):
            marks = [BADGES[watch.status], *([":violet-badge[Demo]"] if watch.demo else [])]
            st.markdown(f"{' '.join(marks)} &nbsp; **{escaped(labels.total(watch))}**")
            price = labels.price(watch) if watch.offer else ""
            lines = (subject(watch), price, labels.condition(watch), watch.detail)
            st.text(local("\n".join(filter(None, lines)), watch.request))
            st.caption(escaped(labels.schedule(watch, client.engine.clock.now(), timezone)))
            _actions(watch, client)
        if len(watch.trail) > 1:
            zone, below = ZoneInfo(timezone), watch.wish.below or watch.wish.drop_to
            dots = [
                Dot(p.at.astimezone(zone).replace(tzinfo=None), "The cheapest", p.total) for p in watch.trail
            ]
            with chart:
                over_time(dots, watch.request.country, height=170, target=below.amount if below else None)
        for alert in watch.alerts[:ALERTS_SHOWN]:
            late = " · not delivered" if alert.problem and alert.delivery != "unconfirmed" else ""
            name = f"{labels.moment(alert.at, timezone, watch)} · {alert.kind.replace('_', ' ')}{late}"
            with st.expander(
                escaped(name), expanded=alert is watch.alerts[0], icon=":material/notifications:"
            ):
                st.text(local(alert.text, watch.request))
                st.caption(escaped(labels.delivery(alert)))


def _actions(watch: Watch, client: EngineClient) -> None:
    url = watch.url or (watch.offer.url if watch.offer else None)
    if watch.offer:
        commission(watch.offer)
    with st.container(horizontal=True):
        if url and url.startswith("http") and not watch.demo:
            st.link_button("Go to seller", url, key=f"visit-{watch.id}", icon=":material/open_in_new:")
        if watch.next_check_at and st.button("Check now", key=f"check-{watch.id}", icon=":material/refresh:"):
            _check(client, watch.id)
        if watch.status == "paused":
            if st.button("Resume", key=f"resume-{watch.id}", icon=":material/play_arrow:"):
                _act(client, "Resuming", watches_of(client).resume(watch.id))
        elif watch.next_check_at and st.button("Pause", key=f"pause-{watch.id}", icon=":material/pause:"):
            _act(client, "Pausing", watches_of(client).pause(watch.id))
        if watch.status != "ended":
            change_button(client, watch)
        if st.button("Remove", key=f"remove-{watch.id}", icon=":material/delete:"):
            st.session_state.removed_watches[watch.id] = watch
            _act(client, "Removing", watches_of(client).remove(watch.id))


def _removed_card(watch: Watch, client: EngineClient) -> None:
    with st.container(border=True, horizontal=True, vertical_alignment="center", key=f"removed-{watch.id}"):
        st.text(local(f"Removed: {subject(watch)}", watch.request), width="stretch")
        if st.button("Undo", key=f"undo-{watch.id}", icon=":material/undo:"):
            _act(client, "Restoring", watches_of(client).restore(watch.id))


def _act(client: EngineClient, doing: str, work: Coroutine[Any, Any, Watch]) -> None:
    """A refusal is a toast, since the top of a long list is out of sight."""
    if attempt(client, doing, work):
        st.rerun()


def _check(client: EngineClient, *watch_ids: str, yes: bool = False) -> None:
    checked = attempt(client, "Checking", watches_of(client).check(*watch_ids, yes=yes))
    st.session_state.watches_put_off = checked.put_off if checked else ()
    st.rerun()
