"""A platform's own tab, and the links to those that were not asked."""

from collections.abc import Sequence

import streamlit as st
from pydantic import ValidationError

from app import labels
from app.page.offers import show_offers
from app.page.widgets import View, escaped
from backend.core.handed_page import HandedPage
from backend.domain import words
from backend.domain.listing import Outcome, PlatformStatus, Tier
from backend.runs.commands import Refused, Revision, saved_page


def show_platform(status: PlatformStatus, view: View) -> None:
    result = view.result
    offers = [
        offer
        for offer in result.offers + result.excluded
        if any(status.id in (each.platform, *each.also_on) for each in offer.includes or (offer,))
    ]
    how = f"{status.tier} tier" if status.tier else ""
    if status.cached and status.fetched_at:
        how = f"⚡ Cached, {words.ago(view.now - status.fetched_at)}"
    colour = "red" if status.outcome.failed else "gray" if status.rests_until else "green"
    if status.unfinished:
        st.badge("searching" if view.running else "cancelled before it answered", color="gray")
    else:
        st.markdown(f":{colour}-badge[{labels.OUTCOMES[status.outcome]}] {how}")
    if view.running:
        show_offers(offers, view, status.id)
        return
    st.text(" ".join(filter(None, (status.detail, status.advice, status.credit))))
    with st.container(horizontal=True, vertical_alignment="center"):
        _link(status, view)
        if not status.id.startswith("page_"):
            _retry(status, view)
    if status.outcome is not Outcome.OK:
        show_hand_off(status, view)
    show_offers(offers, view, status.id)


def show_hand_off(status: PlatformStatus | None, view: View) -> None:
    """Takes a page that the user saved, or its address: for one platform, or as a platform of its own."""
    if view.running:
        st.caption("A page can be added once the search has ended.")
        return
    platform = status.id if status else None
    state, name = st.session_state, f"{view.result.run_id}-{platform or ''}"

    def hand_over(key: str) -> None:
        if not (given := state.get(key)):
            return
        try:
            is_url = isinstance(given, str)
            page = HandedPage(url=given.strip()) if is_url else saved_page(given.getvalue(), given.name)
        except Refused as refusal:
            state.problem = str(refusal)
        except ValidationError:
            state.problem = "Paste a whole address, starting with https://"
        else:
            view.client.revise(view.result.run_id, Revision(page=page, platform=platform))

    drop, paste = st.columns(2)
    label = "Save the page in your own browser (HTML or MHTML), and drop it here"
    drop.file_uploader(label, key=f"file-{name}", on_change=hand_over, args=(f"file-{name}",))
    paste.text_input(
        "Or paste a product's address", key=f"url-{name}", on_change=hand_over, args=(f"url-{name}",)
    )


def show_screens(view: View) -> None:
    with st.container(horizontal=True):
        for name, picture in view.client.screens(view.result.run_id).items():
            with st.container(border=True, width=480):
                st.image(picture, f"{'Live browser' if view.running else 'Last seen'}: {escaped(name)}")


def _retry(status: PlatformStatus, view: View) -> None:
    key = f"hint-{status.id}"

    def retry() -> None:
        hint = st.session_state.get(key) or None
        view.client.revise(view.result.run_id, Revision(retry=status.id, hint=hint))

    st.button("Try again", icon=":material/refresh:", key=f"retry-{status.id}", on_click=retry)
    if status.tier is not Tier.API:
        placeholder = "Optional hint for the browser agent, such as “use the search box at the top”"
        st.text_input("Hint", key=key, max_chars=500, placeholder=placeholder, label_visibility="collapsed")


def show_unasked(statuses: Sequence[PlatformStatus], view: View) -> None:
    if not statuses:
        st.caption("Every platform that serves this search was asked.")
    for status in statuses:
        with st.container(horizontal=True, vertical_alignment="center"):
            _link(status, view)
            st.text(status.detail)


def _link(status: PlatformStatus, view: View) -> None:
    is_invented = view.result.demo and not (status.url or "").startswith("http://127.")
    st.link_button(
        f"Open {escaped(status.name)}",
        status.url or "",
        key=f"site-{status.id}",
        icon=":material/open_in_new:",
        disabled=not (status.url or "").startswith("http") or is_invented,
    )
