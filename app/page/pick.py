"""Shows the pick, or in its place the progress, a question, or the reason that there is none."""

from typing import Literal

import streamlit as st

from app import labels
from app.page.parts import show_includes
from app.page.widgets import View, badges, commission, escaped, facts_line, link_to, notice, receipt
from backend.domain import facts, words
from backend.domain.answer import Status
from backend.domain.calendar import CALENDAR
from backend.domain.categories import RULES
from backend.domain.decision import coverage
from backend.domain.insights import ROLES, short
from backend.domain.offer import Offer
from backend.domain.result import CANCELLED_SEARCH, Result
from backend.runs.commands import Revision

VERDICT_COLOURS: dict[str, Literal["green", "blue", "red", "gray"]] = {
    "good": "green",
    "typical": "blue",
    "high": "red",
    "unknown": "gray",
}


def show_pick(view: View) -> None:
    result = view.result
    if result.advice and result.pick and not view.running:
        with st.container(border=True, key="advice", gap="xsmall"):
            st.badge(labels.VERDICTS[result.advice.verdict], color=VERDICT_COLOURS[result.advice.verdict])
            st.text(view.local(result.advice.why))
    if result.pick:
        _card(result.pick, view)
    elif view.running:
        with st.container(border=True):
            st.status("Asking the platforms. The pick appears as soon as one answers.", type="compact")
    elif result.question:
        _question(view)
    else:
        _no_pick(view)
    if view.running:
        st.button("Cancel", icon=":material/close:", on_click=view.client.cancel, args=(result.run_id,))


def show_choices(view: View) -> None:
    """The pick, the cheapest acceptable offer and a step up, side by side."""
    result = view.result
    shown = [(choice, offer) for choice in result.choices if (offer := result.offer(choice.offer))]
    for column, (choice, offer) in zip(
        st.columns(len(shown), border=True) if shown else (), shown, strict=True
    ):
        column.markdown(
            f":green-badge[{ROLES[choice.role]}] &nbsp; **{escaped(labels.total(offer, result))}**"
        )
        dates = f", {words.span(offer.dates)}" if offer.dates else ""
        column.text(
            view.local(
                f"{short(offer.title)}{dates} · {offer.seller}\n{choice.fact[0].upper()}{choice.fact[1:]}."
            )
        )
        if choice.role != "pick":
            with column:
                link_to(offer, view, f"choice-{choice.role}")
                commission(offer)


def _card(pick: Offer, view: View) -> None:
    result = view.result
    with st.container(border=True, key="pick", gap="xsmall"):
        with st.container(horizontal=True, vertical_alignment="center"):
            if picture := view.pictures([pick]).get(pick.image or ""):
                st.image(picture, width=72)
            if pick.total:
                st.header(escaped(labels.total(pick, result)), anchor=False, width="content")
            else:
                st.subheader(escaped(view.local(short(pick.title))), anchor=False, width="content")
            if pick.dates:
                st.subheader(view.local(words.span(pick.dates)), anchor=False, width="content")
            badges(pick, view)
        for paragraph in filter(None, _paragraphs(pick, result)):
            st.text(view.local(paragraph))
        show_includes(pick, view, "pick")
        with st.container(horizontal=True, vertical_alignment="center"):
            if not pick.includes:
                link_to(pick, view, "pick-link", primary=True)
            receipt(pick, view, "pick-receipt")
            if any(status.cached for status in result.platforms) and not view.running:
                st.button("Refresh", icon=":material/refresh:", on_click=_again, args=(view, result.demo))
        if not pick.includes:
            commission(pick)
        progress = "Best so far, still searching" if view.running else coverage(result.platforms)
        silent = [f"{s.name} {labels.OUTCOMES[s.outcome]}" for s in result.platforms if s.outcome.failed]
        silent += [f"{status.name} is resting" for status in result.platforms if status.rests_until]
        if result.calendar and not view.running:
            progress += (
                f" · {sum(bool(day.platforms) for day in result.calendar)} of {len(result.calendar)} dates"
            )
        st.caption(escaped(" · ".join((progress, *silent, labels.age(pick, view.now)))))


def _paragraphs(pick: Offer, result: Result) -> list[str]:
    """The pick's text: what it is, its caveats, how it compares, and the model's reasons."""
    about = facts_line(pick.but(dates=None), result) + (
        "" if pick.total or "Advertised" in facts.columns(pick, result) else " · no price"
    )
    is_in_heading = not pick.total and short(pick.title) == pick.title
    warnings = [insight.text for insight in result.insights if insight.kind in ("catch", "alternative")]
    carded = [(choice.offer,) for choice in result.choices[1:]]
    said = (i for i in result.insights if not (i.kind == "trade_off" and i.offers in carded))
    others = [i.text for i in said if i.text not in warnings and i.kind != CALENDAR]
    if unchecked := labels.unchecked(result.request):
        warnings.insert(0, unchecked)
    if result.status is Status.CANCELLED:
        warnings.insert(0, CANCELLED_SEARCH)
    return [
        about if is_in_heading else f"{pick.title}\n{about}",
        result.headline if result.request.category == "compare" else "",
        f"⚠ {' '.join(warnings)}" if warnings else "",
        " ".join(others),
        " ".join(result.why),
    ]


def _question(view: View) -> None:
    def answer() -> None:
        view.client.search(
            st.session_state.get("answer", ""), session_id=view.result.session_id, demo=view.result.demo
        )

    with st.form("question", clear_on_submit=True):
        st.badge("One question", icon=":material/help:")
        st.text(view.local(view.result.question or ""))
        with st.container(horizontal=True, vertical_alignment="bottom"):
            st.text_input("Your answer", key="answer")
            st.form_submit_button("Answer", type="primary", on_click=answer)


def _no_pick(view: View) -> None:
    result = view.result
    is_told = result.answer or result.changes  # just below
    lines = [result.but(answer=None, changes=()).explained().summary if is_told else result.summary]
    lines += [f"• {s.name}: {s.detail} {s.advice or ''}" for s in result.platforms if s.outcome.failed]
    if result.status is Status.EMPTY:
        lines.append(
            ("Left out, below, says why each was. " if result.excluded else "")
            + "Try other words, dates or a higher budget."
        )
    elif result.status is Status.FAILED and len(lines) == 1:
        for detail in dict.fromkeys(s.detail for s in result.platforms):
            names = [s.name for s in result.platforms if s.detail == detail]
            more = [f"{len(names) - 3} more"] if len(names) > 3 else []
            lines.append(f"• {words.listed(names[:3] + more)}: {detail}")
    notice(view.local("\n".join(lines)), labels.STATUSES.get(result.status, labels.STATUSES[Status.FAILED]))
    with st.container(horizontal=True):
        if labels.suggests_demo(result):
            st.button("Try it on the demo market", type="primary", on_click=_again, args=(view, True))
        st.button("Search again", icon=":material/refresh:", on_click=_again, args=(view, result.demo))


def _again(view: View, demo: bool) -> None:
    request = view.result.request
    if demo == view.result.demo and request.category in RULES:
        # As a follow-up, it keeps the user's pages and what they had ranked.
        view.client.revise(view.result.run_id, Revision(say="refresh"))
        return
    view.client.search(
        view.result.query, refresh=True, demo=demo, country=request.country, currency=request.currency
    )
