"""The price calendar of a search over flexible dates. Choosing a date searches it."""

from datetime import timedelta
from itertools import groupby

import streamlit as st

from app import labels
from app.page.widgets import View, escaped
from backend.domain import words
from backend.domain.calendar import CALENDAR
from backend.domain.request import Flexible
from backend.domain.result import CalendarDay
from backend.runs.commands import Revision

ABOUT = "The lowest total that meets your request on each date. Choose one to search it in full."


def show_calendar(view: View) -> None:
    result = view.result
    if (flexible := result.request.flexible) is None or not result.calendar:
        return
    lowest = labels.lowest_days(result)
    with st.container(key="calendar", gap="xsmall"):
        st.markdown("**Price calendar**")
        notes = [insight.text for insight in result.insights if insight.kind == CALENDAR]
        if any(labels.day_coverage(day, result) for day in result.calendar):
            notes.append("* Fewer platforms answered for that date.")
        st.caption(escaped(view.local(" ".join((ABOUT, *notes)))))
        for _, row in groupby(result.calendar, key=lambda day: _row_of(day, flexible)):
            with st.container(horizontal=True, gap="xsmall"):
                for day in row:
                    _cell(day, day in lowest, view)


def _row_of(day: CalendarDay, flexible: Flexible) -> object:
    """A date's calendar row: one for each outbound day if the return day varies too, otherwise one for each week."""
    if flexible.returns:
        return day.start_date
    is_short = flexible.give_or_take or 0 < len(flexible.weekdays) < 3
    return None if is_short else day.start_date - timedelta(day.start_date.weekday())


def _cell(day: CalendarDay, is_lowest: bool, view: View) -> None:
    price = escaped(labels.day_price(day, view.result))
    offer = view.result.offer(day.offer) if day.offer else None
    chosen = day.model_dump(mode="json", include={"start_date", "end_date"}) | {"flexible": None}
    marks = (" \\*" if labels.day_coverage(day, view.result) else "") + (" · lowest" if is_lowest else "")
    said = f"**{price}**{marks}" if day.total else f":gray[{price}]"
    about = f"{offer.title}, from {offer.seller}." if offer else ""
    st.button(
        f":small[{escaped(view.local(words.span(day)))}]  \n{said}",
        key=f"day-{day.start_date}-{day.end_date}",
        help=escaped(f"{about} {day.detail}".strip()) or None,
        type="primary" if is_lowest else "secondary",
        width=172,
        wrap=True,
        on_click=view.client.revise,
        args=(view.result.run_id, Revision(request=chosen)),
    )
