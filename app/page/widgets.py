"""Small pieces that several parts of the page draw."""

import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from datetime import datetime
from functools import partial
from typing import Literal

import streamlit as st

from app import labels
from app.page.client import EngineClient
from backend.domain import facts
from backend.domain.answer import Status
from backend.domain.offer import Offer
from backend.domain.result import Result

MOST_PICTURES, PICTURE_SECONDS = 60, 0.3


@dataclass(frozen=True)
class View:
    """The context for drawing one result."""

    client: EngineClient
    result: Result
    now: datetime

    @property
    def running(self) -> bool:
        return self.result.status is Status.RUNNING

    def local(self, text: str) -> str:
        return labels.local(text, self.result.request)

    def pictures(self, offers: Sequence[Offer]) -> dict[str, str]:
        """By their sources' addresses. A running search does not wait for them, but sets them loading."""
        urls = [offer.image for offer in offers[:MOST_PICTURES] if offer.image]
        seconds = 0 if self.running else PICTURE_SECONDS
        return self.client.call(self.client.engine.pictures(self.result, urls, seconds)) if urls else {}


def escaped(text: str) -> str:
    """Escapes our own labels where Streamlit takes only Markdown: two dollar signs would make a formula."""
    return re.sub(r"([!-/:-@\[-`{-~])", r"\\\1", text)


def notice(text: str, label: str = "Problem") -> None:
    with st.container(border=True):
        st.badge(label, color="red", icon=":material/error:")
        st.text(text)


def lazy_tabs(draws: Mapping[str, Callable[[], None]], key: str) -> None:
    """A tab for each label, of which only the open one is drawn."""
    for tab, draw in zip(st.tabs(list(draws), key=key, on_change="rerun"), draws.values(), strict=True):
        if tab.open:
            with tab:
                draw()


def paging(cursors: list[str], older: str | None) -> None:
    """The Newer and Older buttons. `cursors` led to this page, and `older` leads to the next."""

    def newer() -> None:
        del cursors[-1:]

    with st.container(horizontal=True):
        st.button("Newer", icon=":material/arrow_back:", disabled=not cursors, on_click=newer)
        go_on = partial(cursors.append, older or "")
        st.button("Older", icon=":material/arrow_forward:", disabled=not older, on_click=go_on)


def injected_label() -> None:
    st.markdown(f":orange-badge[:material/science: Injected faults] {facts.INJECTED_LABEL}")


def badges(offer: Offer, view: View) -> None:
    marks = [f":green-badge[{badge}]" for badge in offer.badges]
    if set(offer.unknown) - {caveat.fee for caveat in offer.catches}:
        marks.append(f":orange-badge[{labels.unknown_fees(offer)}]")
    if offer.cached:
        marks.append(f":blue-badge[{labels.age(offer, view.now)}]")
    if view.result.demo:
        marks.append(":violet-badge[Demo]")
    if marks:
        st.markdown(" ".join(marks))


def facts_line(offer: Offer, result: Result) -> str:
    columns = facts.columns(offer, result)
    told = (f"{heading}: {fact}" if heading in ("Out", "Back") else fact for heading, fact in columns.items())
    return " · ".join((offer.seller, *told, *offer.notes))


def link_to(offer: Offer, view: View, key: str, primary: bool = False) -> None:
    st.link_button(
        "Go to seller" if offer.total else "Go to its page",
        offer.url or "",
        key=key,
        type="primary" if primary else "secondary",
        icon=":material/open_in_new:",
        disabled=view.result.demo or not (offer.url or "").startswith("http"),
        help="An invented offer: there is nothing to buy." if view.result.demo else None,
    )


def commission(offer: Offer, alignment: Literal["left", "right"] = "left") -> None:
    if offer.commission:
        st.caption(escaped(offer.commission), text_alignment=alignment)


def receipt(offer: Offer, view: View, key: str) -> None:
    with st.popover(
        "Receipt for the total" if offer.includes else "Receipt", icon=":material/receipt_long:", key=key
    ):
        st.text("\n".join(labels.receipt(offer, view.result)))
