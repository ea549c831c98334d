"""The parts of a search that is made of searches: alternatives side by side, and what a total is made of."""

import streamlit as st

from app import labels
from app.page.widgets import View, commission, escaped, facts_line, link_to, receipt
from backend.domain import facts
from backend.domain.insights import short
from backend.domain.offer import Offer
from backend.domain.result import PartResult

SIDES_A_ROW = 4


def show_parts(view: View) -> None:
    """Each alternative. Of things that are bought together, only those that the pick lacks."""
    result = view.result
    is_all = labels.has_sides(result) or not result.pick
    parts = [part for part in result.parts if is_all or not part.best]
    for start in range(0, len(parts), SIDES_A_ROW):
        row = parts[start : start + SIDES_A_ROW]
        for number, (column, part) in enumerate(
            zip(st.columns(len(row), border=True), row, strict=True), start
        ):
            with column.container(gap="xsmall", key=f"part-{number}"):
                _side(part, view, f"part-{number}")


def show_includes(offer: Offer, view: View, key: str) -> None:
    for number, each in enumerate(offer.includes):
        with st.container(horizontal=True, vertical_alignment="center", gap="xsmall"):
            st.text(view.local(facts.share_of(each, view.result)), width="stretch")
            receipt(each, view, f"{key}-receipt-{number}")
            link_to(each, view, f"{key}-link-{number}")
        commission(each)


def _side(part: PartResult, view: View, key: str) -> None:
    result, best = view.result, part.best
    is_pick = best is not None and best.id == result.best
    gap = "The pick" if is_pick else labels.part_gap(part, result) if labels.has_sides(result) else ""
    mark = f" &nbsp; :{'green' if is_pick else 'gray'}-badge[{escaped(gap)}]" if gap else ""
    st.markdown(
        f"{escaped(view.local(short(part.label, 40)))}  \n**{escaped(labels.part_price(part, result))}**{mark}"
    )
    if best is None:
        st.text(view.local(part.detail))
        if part.url and not result.demo:
            st.link_button("Look there yourself", part.url, key=f"{key}-site", icon=":material/open_in_new:")
        return
    st.text(view.local(f"{short(best.title, 120)}\n{facts_line(best.but(part=None), result)}"))
    if best.catches:
        st.text(view.local("⚠ " + " ".join(caveat.text for caveat in best.catches)))
    if best.includes:
        show_includes(best, view, key)
    else:
        link_to(best, view, f"{key}-link")
        commission(best)
