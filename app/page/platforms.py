"""A platform's own tab, and the links to those that were not asked."""

from collections.abc import Sequence

import streamlit as st

from app import labels
from app.page.offers import show_offers
from app.page.widgets import View, escaped
from backend.ask import Revision
from backend.market import words
from backend.market.listing import Standing


def show_platform(standing: Standing, view: View) -> None:
    result = view.result
    offers = [
        offer for offer in result.offers + result.excluded if standing.id in (offer.platform, *offer.also_on)
    ]
    how = f"{standing.tier} tier" if standing.tier else ""
    if standing.cached and standing.fetched_at:
        how = f"⚡ Cached, {words.ago(view.now - standing.fetched_at)}"
    st.markdown(
        f":{'red' if standing.outcome.failed else 'green'}-badge[{labels.OUTCOMES[standing.outcome].capitalize()}] {how}"
    )
    st.text(" ".join(filter(None, (standing.detail, standing.advice, standing.credit))))
    with st.container(horizontal=True, vertical_alignment="bottom"):
        _link(standing, view)
        retry = Revision(retry=standing.id)
        st.button(
            "Try again",
            icon=":material/refresh:",
            key=f"retry-{standing.id}",
            on_click=view.desk.revise,
            args=(result.run_id, retry),
        )
    show_offers(offers, view, standing.id)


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
        disabled=not standing.url or is_invented,
    )
