"""One plan: its write-up, map, pictures, budget and checks."""

from collections.abc import Callable
from decimal import Decimal
from functools import partial

import streamlit as st

from app import labels
from app.page.map_view import beside, fitting
from app.page.widgets import escaped
from backend.domain import words
from backend.domain.money import Money
from backend.trip.itinerary.budget import as_shown
from backend.trip.itinerary.markup import link, text
from backend.trip.itinerary.plan import Costs, Item, Plan, Stop, Trip
from backend.trip.itinerary.writeup import write_changed_days

ROUTE_COLOUR, VISIT_COLOUR = [11, 122, 92], [217, 72, 15]
WHOLE_TRIP = "Whole trip"


def show_plan(plan: Plan, before: Plan | None = None) -> None:
    """`before` is the version that it changed."""
    assert plan.trip is not None
    trip, costs = plan.trip, plan.trip.budget

    def money(amount: Decimal) -> str:
        return escaped(Money(amount=amount, currency=costs.currency).written(plan.request.country))

    def local(said: str) -> str:
        return labels.local(said, plan.request)

    passed = sum(check.passed for check in trip.checks)
    with st.container(horizontal=True, key="glance"):
        heading = "Total of known costs" if costs.unknown else "Total"
        st.metric(heading, money(as_shown(costs.lines)), border=True)
        st.metric("Days", len(trip.days), border=True)
        st.metric("Checks passed", f"{passed} of {len(trip.checks)}", border=True)
    if disclosures := labels.commissions(plan):
        st.caption(text(" ".join(disclosures)))
    if before and before.trip and (changed := write_changed_days(before.trip, trip)):
        with st.expander("The days that changed"):
            st.markdown(local(changed), anchors=False)
    names = ["Plan", "Map", "Pictures", "Budget and checks"]
    write_up, places, pictures, budget = st.tabs(names, key=f"plan-{plan.run_id}", on_change="rerun")
    write_up.container(key="write-up").markdown(local(plan.response), anchors=False)
    if places.open:  # a map drawn in a hidden tab has no size
        with places:
            _map(trip, plan.run_id, local)
    if pictures.open:
        with pictures:
            _pictures(plan)
    with budget:
        _budget(costs, money, local)
        said = (f"{'✓ Passed' if c.passed else '✗ Failed'}, {c.name}: {local(c.detail)}" for c in trip.checks)
        st.text("\n".join(said))
        if trip.rescue:
            st.text(f"⚠ {trip.rescue}")


def _budget(costs: Costs, money: Callable[[Decimal], str], local: Callable[[str], str]) -> None:
    """Each kind of cost with its sum, and each line with its amount at the right, at any width."""

    def row(label: str, amount: str, detail: str = "") -> None:
        with st.container(gap=None):
            with st.container(horizontal=True, wrap=False):
                st.markdown(label, width="stretch")
                st.markdown(amount, width="content")
            if detail:
                st.caption(detail)

    with st.container(key="budget"):
        for category in dict.fromkeys(line.category for line in costs.lines):
            lines = [line for line in costs.lines if line.category == category]
            with st.container(border=True, gap="xsmall"):
                row(
                    f"**{category.capitalize()}**",
                    f"**{money(as_shown(lines))}**",
                )
                for line in lines:
                    basis = f"{line.basis.capitalize()} · {text(local(line.detail))}"
                    row(link(local(line.label), line.url), money(as_shown([line])), basis)
        with st.container(border=True, gap="xsmall"):
            row("**Total**", f"**{money(as_shown(costs.lines))}**")
            if costs.limit is not None:
                row("Your budget", money(costs.limit))
            for cost in costs.unknown:
                row(text(cost), "unknown", "Not in the total")


def _map(trip: Trip, key: str, local: Callable[[str], str]) -> None:
    import pydeck  # slow to import, and only this needs it

    days = {local(f"{words.day(day.date)}, {day.place}"): [day] for day in trip.days}
    chosen = st.selectbox("Show", [WHOLE_TRIP, *days], key=f"map-{key}", width=300)
    walks = [
        [item for item in day.items if item.latitude is not None and item.kind != "travel"]
        for day in days.get(chosen, trip.days)
    ]
    first = trip.route[0].longitude

    def at(where: Item | Stop) -> list[float]:
        return [beside(where.longitude or 0, first), where.latitude or 0]

    items = [item for walk in walks for item in walk]
    spots = [{"at": at(item), "name": local(f"{item.start:%a %H:%M} {item.title}")} for item in items]
    stops = [{"at": at(stop), "name": f"{n}. {stop.name}"} for n, stop in enumerate(trip.route, 1)]
    paths: list[dict[str, object]] = [{"path": [*map(at, walk)], "colour": VISIT_COLOUR} for walk in walks]
    named = stops if chosen == WHOLE_TRIP or not spots else spots
    if named is stops:
        paths.append({"path": [stop["at"] for stop in stops], "colour": ROUTE_COLOUR})
    at_points = partial(pydeck.Layer, get_position="at")
    dot = {"get_fill_color": VISIT_COLOUR, "radius_min_pixels": 5, "pickable": True}
    font = {"get_size": 14, "character_set": "'auto'", "font_family": "'sans-serif'"}
    layers = [
        pydeck.Layer("PathLayer", paths, get_path="path", get_color="colour", width_min_pixels=2),
        at_points("ScatterplotLayer", spots + named, **dot),
        at_points("TextLayer", named, get_text="name", get_pixel_offset=[0, -16], background=True, **font),
    ]
    view = fitting([*map(at, items), *(map(at, trip.route) if named is stops else ())])
    start = pydeck.ViewState(**view._asdict())
    deck = pydeck.Deck(layers, initial_view_state=start, map_style=None, tooltip={"text": "{name}"})
    st.pydeck_chart(deck, height=460, key=f"deck-{key}-{chosen}")
    if named is stops:  # the labels of near stops can cover each other
        st.text(" → ".join(str(stop["name"]) for stop in stops))


def _pictures(plan: Plan) -> None:
    if not (plan.images or plan.video):
        st.caption("No licensed picture or video was found for this trip.")
    with st.container(horizontal=True):
        for image in plan.images:
            licence = link(image.licence, image.licence_url)
            credit = f"{link(image.title, image.page_url)}, by {text(image.author)}, {licence}"
            st.image(image.url, credit, width=320)
    if plan.video and plan.demo:
        st.text(f"A real plan embeds its video here. The demo's is invented: {plan.video.title}")
    elif plan.video:
        st.video(plan.video.url, width=660)
        st.caption(link(plan.video.title, plan.video.url))
