"""Offers as cards: a list of them, one with its other sellers, and a few side by side."""

from collections.abc import Sequence
from functools import partial

import streamlit as st

from app import labels
from app.page.parts import show_includes
from app.page.widgets import View, badges, commission, escaped, facts_line, link_to, receipt
from backend.domain import facts, words
from backend.domain.compare import can_overrule
from backend.domain.details import Flight
from backend.domain.offer import Offer
from backend.runs.commands import Revision

PAGE_SIZE = 15


def show_offers(offers: Sequence[Offer], view: View, where: str) -> None:
    """`where` tells this list's widgets from those of another list of the same offers."""
    key = f"shown-{view.result.run_id}-{where}"
    shown = st.session_state.get(key, PAGE_SIZE)
    rows = facts.rows(offers, view.result)
    for row in rows[:shown]:
        show_row(row, view, where, is_open=len(rows) == 1)
    if len(rows) > shown:
        more = partial(st.session_state.update, {key: shown + 2 * PAGE_SIZE})
        st.button(f"Show more ({len(rows) - shown} left)", key=f"more-{where}", on_click=more)


def show_row(row: facts.Row, view: View, where: str, *, is_open: bool) -> None:
    with st.container(border=True, gap="xsmall", key=f"row-{where}-{row.best.id}"):
        _offer(row.best, labels.other_sellers(row, view.result), view, f"{where}-{row.best.id}")
        if row.others:
            _other_sellers(row, view, where, is_open=is_open)


def show_side_by_side(offers: Sequence[Offer], view: View) -> None:
    """Each has the same lines, so that they can be read across."""
    result, pictures = view.result, view.pictures(offers)
    told = [facts.columns(offer, result) for offer in offers]
    headings = list(dict.fromkeys(heading for each in told for heading in each))
    for column, offer, own in zip(st.columns(len(offers), border=True), offers, told, strict=True):
        with column.container(gap="xsmall", key=f"side-{offer.id}"):
            if picture := pictures.get(offer.image or ""):
                st.image(picture, width=120)
            st.markdown(f"#### {escaped(labels.total(offer, result))}", anchors=False)
            lines = (
                offer.title,
                f"Seller: {offer.seller}",
                *(f"{name}: {own.get(name, 'not stated')}" for name in headings),
                *offer.notes,
            )
            st.text(view.local("\n".join((*lines, *(f"⚠ {caveat.text}" for caveat in offer.catches)))))
            badges(offer, view)
            show_includes(offer, view, f"side-{offer.id}")
            with st.container(horizontal=True, gap="xsmall"):
                receipt(offer, view, f"side-receipt-{offer.id}")
                if not offer.includes:
                    link_to(offer, view, f"side-link-{offer.id}")
            commission(offer)


def _other_sellers(row: facts.Row, view: View, where: str, *, is_open: bool) -> None:
    label, key = (
        words.count(len(row.others), "more offer"),
        f"sellers-{view.result.run_id}-{where}-{row.best.id}",
    )
    more = st.expander(label, is_open, key=key, type="compact", on_change="rerun")
    if more.open:
        with more:
            for offer in row.others:
                _offer(offer, "", view, f"{where}-{offer.id}")


def _offer(offer: Offer, others: str, view: View, key: str) -> None:
    with st.container():
        price, about, actions = st.columns([1.1, 5, 3], vertical_alignment="center")
        price.markdown(f"#### {escaped(labels.total(offer, view.result))}", anchors=False)
        with about.container(gap="xxsmall"):
            st.text(view.local(f"{offer.title}\n{facts_line(offer, view.result)}\n{others}".strip()))
            if offer.reason:
                st.badge(f"Left out: {facts.spoken(offer.reason)}", color="red")
                st.text(view.local(offer.detail or ""))
            else:
                badges(offer, view)
                if offer.catches:
                    st.text(view.local("⚠ " + " ".join(caveat.text for caveat in offer.catches)))
        with actions.container(horizontal=True, horizontal_alignment="right", gap="xsmall"):
            _revisions(offer, view, key)
            if offer.receipt.quote:
                receipt(offer, view, f"receipt-{key}")
            if not offer.includes:
                link_to(offer, view, f"link-{key}")
        if offer.includes:
            show_includes(offer, view, key)
        else:
            with actions:
                commission(offer, "right")


def _revisions(offer: Offer, view: View, key: str) -> None:
    if view.running:
        return
    if can_overrule(offer):
        label, tip, revision = "Rank it anyway", "Overrule this exclusion.", Revision(overrule=offer.id)
    elif offer.can_open and not offer.reason:
        flight = offer.details
        needs_return = isinstance(flight, Flight) and flight.round_trip and not flight.inbound
        label, tip = "Return flights" if needs_return else "Sellers", "Costs one more search of your quota."
        revision = Revision(open=offer.id)
    else:
        return
    st.button(
        label, key=f"revise-{key}", help=tip, on_click=view.client.revise, args=(view.result.run_id, revision)
    )
