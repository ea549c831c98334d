"""The Watches page, and the button that watches a search."""

from collections.abc import Coroutine
from typing import Any, TypeVar
from zoneinfo import ZoneInfo

import streamlit as st
from pydantic import ValidationError

from app import watch_labels as labels
from app.labels import local
from app.page.charts import Dot, over_time
from app.page.client import PROBLEMS, EngineClient
from app.page.widgets import View, commission, escaped, notice
from app.problems import in_words
from backend.domain import words
from backend.features.watches import Watch, WatchCommand, Watches
from backend.features.watches.messages import subject, wished

BADGES = {
    "active": ":green-badge[:material/visibility: Watching]",
    "failing": ":red-badge[:material/error: Keeps failing]",
    "suspended": ":orange-badge[:material/person_off: Suspended]",
    "ended": ":gray-badge[:material/event_busy: Ended]",
}
ADDRESS_HELP = "An Apprise address, such as `ntfys://my-topic`, or a webhook's. It is never shown again."
DEMO_DROP = 0.9
ALERTS_SHOWN = 10
T = TypeVar("T")


def watch_button(view: View) -> None:
    """One click watches for any drop. The arrow beside it takes a price and an address."""
    result, client = view.result, view.client
    if result.request.category == "restaurant":
        return
    _confirm_added()
    with st.container(horizontal=True, gap="xxsmall", width="content"):
        if st.button(
            "Watch", icon=":material/notifications:", help="Be told of a new low, or a return to stock."
        ):
            _add(client, {"run_id": result.run_id})
        with (
            st.popover("Alert at…", help="Choose a price, and where to send alerts."),
            st.form(_form_key("watch-search"), border=False, width=320),
        ):
            fields = _conditions(f"Below ({result.request.currency})")
            fields["pick"] = st.checkbox("Only the pick", help="Otherwise, the cheapest of all that fit.")
            if st.form_submit_button("Add watch", type="primary"):
                _add(client, {"run_id": result.run_id, **fields})
    if problem := st.session_state.pop("watch_problem", None):
        st.toast(escaped(problem), icon=":material/error:", duration="long")


def watches_page(client: EngineClient) -> None:
    _confirm_added()
    _new_watch(client)
    heading = st.container()
    found = client.call(_mine(client).all())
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
    for watch in found:
        _card(watch, client)


def _new_watch(client: EngineClient) -> None:
    with st.form(_form_key("watch")):
        query = st.text_input("What to watch", placeholder="iPhone 15 128GB, or a link to a product's page")
        with st.container(horizontal=True, vertical_alignment="bottom"):
            fields = _conditions("Below")
            demo = st.toggle("Demo", client.demo, help="Watch the demo market's invented offers.")
            pressed = st.form_submit_button("Add watch", type="primary")
    if pressed:
        _add(client, {"query": query, "demo": demo, **fields})


def _conditions(price_label: str) -> dict[str, object]:
    below = st.text_input(price_label, placeholder="Any new low", help="The total, with known fees.")
    notify = st.text_input(
        "Send alerts to", type="password", placeholder="Only here", help=ADDRESS_HELP, autocomplete="off"
    )
    return {
        "below": below.strip() or None,
        "notify": notify.strip() or None,
        "new_low": st.checkbox("New low"),
        "in_stock": st.checkbox("Back in stock"),
    }


def _add(client: EngineClient, fields: dict[str, object]) -> None:
    try:
        ask = WatchCommand.model_validate(fields)
    except ValidationError as error:
        st.session_state.watch_problem = in_words(error.errors()).replace("query: it", "What to watch")
        return
    watches = Watches(client.engine, client.owner_of(ask.run_id), is_operator=client.visitor.is_operator)
    if watch := _do(client, "Taking its first price", watches.add(ask)):
        which = "it" if watch.url or watch.only else "the cheapest"
        wish = wished(watch.wish, watch.request.country)
        st.session_state.watch_added = f"Watching. An alert will show under Watches when {which} is {wish}."
        if watch.offer is None:
            st.session_state.watch_added += f" It has no price yet. {watch.detail}"
        st.session_state.watch_forms = st.session_state.get("watch_forms", 0) + 1
        st.rerun()


def _confirm_added() -> None:
    if added := st.session_state.pop("watch_added", None):
        st.toast(escaped(added), icon=":material/check:")


def _form_key(name: str) -> str:
    """Changes after each added watch, so that no address stays in the page. A refused form keeps what was typed."""
    return f"{name}-{st.session_state.get('watch_forms', 0)}"


def _toolbar(client: EngineClient, found: list[Watch]) -> None:
    hours = client.settings.vouch_watch_hours
    live = [watch for watch in found if watch.next_check_at]
    with st.container(horizontal=True, vertical_alignment="center"):
        count = words.count(len(live), "watch", "watches")
        st.text(f"{count}, checked every {words.duration(round(hours * 60))}.", width="stretch")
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
            zone, below = ZoneInfo(timezone), watch.wish.below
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
        if st.button("Remove", key=f"remove-{watch.id}", icon=":material/delete:"):
            _do(client, "Removing", _mine(client).remove(watch.id))
            st.rerun()


def _check(client: EngineClient, *watch_ids: str, yes: bool = False) -> None:
    checked = _do(client, "Checking", _mine(client).check(*watch_ids, yes=yes))
    st.session_state.watches_put_off = checked.put_off if checked else ()
    st.rerun()


def _do(client: EngineClient, doing: str, work: Coroutine[Any, Any, T]) -> T | None:
    try:
        with st.spinner(doing):
            return client.call(work)
    except PROBLEMS as problem:
        st.session_state.watch_problem = str(problem)
        return None


def _mine(client: EngineClient) -> Watches:
    return Watches(client.engine, client.owner, is_operator=client.visitor.is_operator)
