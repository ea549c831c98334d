"""The offers as a table. A ticked row opens beneath it, and two or three are set side by side."""

from collections.abc import Hashable, Sequence

import streamlit as st

from app.page.columns import cells, formats
from app.page.filters import show_filters
from app.page.offers import show_row, show_side_by_side
from app.page.widgets import View
from backend.domain import facts
from backend.domain.details import Flight, Ride
from backend.domain.offer import Offer

BEST_FIRST = "Best first"
SORTS = {
    "Total": True,
    "Leaves": True,
    "Arrives": True,
    "Takes": True,
    "Centre to centre": True,
    "Distance": True,
    "Rating": False,
    "Stars": False,
}
"""Each column that the menu sorts by, and whether the lowest comes first."""
MOST_SIDE_BY_SIDE = 3
WARNING_WIDTH = 260
ROWS_IN_VIEW, ROW_HEIGHT, PICTURE_ROW_HEIGHT = 10, 35, 52


def show_table(view: View) -> None:
    result = view.result
    if not view.running and (result.offers or result.excluded):
        show_filters(view)
    if not result.offers:
        st.caption("Offers appear here as they arrive." if view.running else "No offer meets your request.")
        return
    rows = facts.rows(result.offers, result)
    if result.request.category == "compare" or not any(_way_out(offer) for offer in result.offers):
        _open(_ticked(rows, view, "all"), view)
        return
    ways: dict[Hashable, list[facts.Row]] = {}
    for row in rows:
        ways.setdefault(_way_out(row.best) or row.best.key, []).append(row)
    st.markdown("**1. The way out.** Each total is for both ways.")
    chosen = _ticked([backs[0] for backs in ways.values()], view, "out")
    if len(chosen) != 1:
        _open(chosen, view)
        return
    backs = next(backs for backs in ways.values() if backs[0] is chosen[0])
    if known := [row for row in backs if _has_way_back(row.best)]:
        st.markdown("**2. The way back**")
        _open(_ticked(known, view, f"back-{chosen[0].best.key}", way="back") or known[:1], view)
    _open([row for row in backs if not _has_way_back(row.best)][:1], view, "unchosen")


def _ticked(rows: Sequence[facts.Row], view: View, name: str, way: str = "out") -> list[facts.Row]:
    import pandas as pd  # slow to import, and the empty page does not need it

    result = view.result
    pictures = view.pictures([row.best for row in rows])
    frame = pd.DataFrame(
        {"Picture": pictures.get(row.best.image or "")} | cells(row, result, way=way) for row in rows
    )
    frame = frame.loc[:, [bool((frame[heading].notna() & (frame[heading] != "")).any()) for heading in frame]]
    texts = [heading for heading in frame if heading not in formats(result)]
    frame[texts] = frame[texts].fillna("")
    with st.container(horizontal=True, vertical_alignment="center"):
        order = st.selectbox(
            "Sort by",
            [BEST_FIRST, *(heading for heading in SORTS if heading in frame)],
            key=f"sort-{result.session_id}-{way}",
            label_visibility="collapsed",
            width=190,
            persist_state="page",
        )
        st.caption("Tick a row for its sellers and receipt, or two or three to compare them.")
    if order in frame:
        frame = frame.sort_values(order, ascending=SORTS[order], kind="stable")
    shown = {heading: form for heading, form in formats(result).items() if heading in frame}
    height = PICTURE_ROW_HEIGHT if pictures else ROW_HEIGHT
    has_warning = "Notes" in frame and frame["Notes"].str.contains("⚠").any()
    table = st.dataframe(
        frame.style.format(shown, na_rep=""),
        key=f"table-{result.run_id}-{name}-{order}-{len(rows)}-{result.status}",  # a tick is only a row's number
        hide_index=True,
        height=min(len(rows), ROWS_IN_VIEW) * height + ROW_HEIGHT + 3,
        row_height=height,
        placeholder="",
        column_config={
            "Picture": st.column_config.ImageColumn("", width=PICTURE_ROW_HEIGHT + 12),
            # The grid sizes a column by its usual cell, which would cut off the rare warning.
            "Notes": st.column_config.TextColumn(width=WARNING_WIDTH if has_warning else None),
        },
        on_select="rerun",
        selection_mode="multi-row",
    )
    return [rows[frame.index[at]] for at in table["selection"]["rows"]]


def _open(rows: Sequence[facts.Row], view: View, where: str = "ticked") -> None:
    if len(rows) == 1:
        show_row(rows[0], view, where, is_open=True)
    elif rows:
        if len(rows) > MOST_SIDE_BY_SIDE:
            st.caption(f"The first {MOST_SIDE_BY_SIDE} of those that you ticked.")
        show_side_by_side([row.best for row in rows[:MOST_SIDE_BY_SIDE]], view)


def _way_out(offer: Offer) -> Hashable | None:
    """What the offers of one way out share. None if it is no return."""
    if isinstance(flight := offer.details, Flight) and flight.round_trip:
        return (
            offer.dates,
            flight.outbound.first.origin,
            flight.outbound.first.departs,
            flight.outbound.last.arrives,
        )
    if isinstance(ride := offer.details, Ride) and ride.back:
        return offer.dates, offer.part, ride.departs, ride.arrives
    return None


def _has_way_back(offer: Offer) -> bool:
    return not isinstance(offer.details, Flight) or offer.details.inbound is not None
