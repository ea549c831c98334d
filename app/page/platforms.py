"""A platform's own tab, and the links to those that were not asked."""

from collections.abc import Sequence

import streamlit as st
from pydantic import ValidationError

from app import labels
from app.page.offers import show_offers
from app.page.widgets import View, escaped
from backend.domain import words
from backend.domain.listing import Outcome, Standing, Tier
from backend.runs.commands import HandedPage, Refused, Revision, saved_page


def show_platform(standing: Standing, view: View) -> None:
    result = view.result
    offers = [
        offer for offer in result.offers + result.excluded if standing.id in (offer.platform, *offer.also_on)
    ]
    how = f"{standing.tier} tier" if standing.tier else ""
    if standing.cached and standing.fetched_at:
        how = f"⚡ Cached, {words.ago(view.now - standing.fetched_at)}"
    st.markdown(
        f":{'red' if standing.outcome.failed else 'green'}-badge[{labels.OUTCOMES[standing.outcome]}] {how}"
    )
    st.text(" ".join(filter(None, (standing.detail, standing.advice, standing.credit))))
    with st.container(horizontal=True, vertical_alignment="center"):
        _link(standing, view)
        if not standing.id.startswith("page_"):
            _retry(standing, view)
    if standing.outcome is not Outcome.OK:
        show_hand_off(standing, view)
    show_offers(offers, view, standing.id)


def show_hand_off(standing: Standing | None, view: View) -> None:
    """Takes a page that the user saved, or its address: for one platform, or as a platform of its own."""
    state, name = st.session_state, f"{view.result.run_id}-{standing.id if standing else ''}"

    def hand_over(key: str) -> None:
        if not (given := state.get(key)):
            return
        try:
            page = (
                HandedPage(url=given.strip())
                if isinstance(given, str)
                else saved_page(given.getvalue(), given.name)
            )
        except Refused as refusal:
            state.problem = str(refusal)
        except ValidationError:
            state.problem = "Paste a whole address, starting with https://"
        else:
            view.desk.revise(
                view.result.run_id, Revision(page=page, platform=standing.id if standing else None)
            )

    drop, paste = st.columns(2)
    label = "Save the page in your own browser (HTML or MHTML), and drop it here"
    drop.file_uploader(label, key=f"file-{name}", on_change=hand_over, args=(f"file-{name}",))
    paste.text_input(
        "Or paste a product's address", key=f"url-{name}", on_change=hand_over, args=(f"url-{name}",)
    )


def show_screens(view: View) -> None:
    with st.container(horizontal=True):
        for name, picture in view.desk.screens(view.result.run_id).items():
            with st.container(border=True, width=480):
                st.image(picture, f"{'Live browser' if view.running else 'Last seen'}: {escaped(name)}")


def _retry(standing: Standing, view: View) -> None:
    def retry() -> None:
        hint = st.session_state.get(f"hint-{standing.id}") or None
        view.desk.revise(view.result.run_id, Revision(retry=standing.id, hint=hint))

    st.button("Try again", icon=":material/refresh:", key=f"retry-{standing.id}", on_click=retry)
    if standing.tier is not Tier.API:
        placeholder = "Optional hint for the browser agent, such as “use the search box at the top”"
        st.text_input(
            "Hint",
            key=f"hint-{standing.id}",
            max_chars=500,
            placeholder=placeholder,
            label_visibility="collapsed",
        )


def show_unasked(standings: Sequence[Standing], view: View) -> None:
    for standing in standings:
        with st.container(horizontal=True, vertical_alignment="center"):
            _link(standing, view)
            st.text(standing.detail)


def _link(standing: Standing, view: View) -> None:
    is_invented = view.result.demo and not (standing.url or "").startswith("http://127.")
    st.link_button(
        f"Open {escaped(standing.name)}",
        standing.url or "",
        key=f"site-{standing.id}",
        icon=":material/open_in_new:",
        disabled=not (standing.url or "").startswith("http") or is_invented,
    )
