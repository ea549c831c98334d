"""The table's filters. Each sets a field of the request, as a follow-up would, so offers in hand are reused."""

from collections.abc import Iterator, Mapping
from decimal import Decimal
from typing import NamedTuple, get_args

import streamlit as st
from pydantic import JsonValue
from pydantic_core import to_jsonable_python

from app.page.widgets import View
from backend.domain import words
from backend.domain.changes import editable, value_in_words
from backend.domain.details import Flight, Ride
from backend.domain.fields import declared_fields
from backend.domain.request import Mode
from backend.domain.result import Result
from backend.runs.commands import Revision

ANY = "Any"
MOST_NAMES = 12
Options = Mapping[str, JsonValue]
HOURS: Options = {
    "Morning": {"after": "05:00:00", "before": "11:59:00"},
    "Afternoon": {"after": "12:00:00", "before": "16:59:00"},
    "Evening": {"after": "17:00:00", "before": None},
}


class Filter(NamedTuple):
    field: str
    label: str
    options: Options


def show_filters(view: View) -> None:
    result = view.result
    offered = [each for each in _filters(result) if each.field in editable(result.request) and each.options]
    with st.container(horizontal=True, gap="xsmall", key="filters"):
        for each in offered:
            _menu(each, view)


def _menu(shown: Filter, view: View) -> None:
    request, key = view.result.request, f"filter-{view.result.run_id}-{shown.field}"
    value = getattr(request, shown.field)
    now, default = map(to_jsonable_python, (value, declared_fields(type(request))[shown.field].default))
    usual = value_in_words(shown.field, default, request).capitalize() if shown.field == "condition" else ANY
    options = {usual: default, **shown.options}
    if now not in options.values():  # it was set in words
        options[value_in_words(shown.field, value, request).capitalize()] = now

    def chosen() -> None:
        # After a drawing that was cut short, Streamlit calls this though the menu is as it was.
        if (wanted := options.get(st.session_state.get(key) or "", now)) != now:
            view.client.revise(view.result.run_id, Revision(request={shown.field: wanted}))

    st.selectbox(
        shown.label, list(options), list(options.values()).index(now), key=key, on_change=chosen, width=150
    )


def _filters(result: Result) -> Iterator[Filter]:
    request = result.request
    if request.category == "journey":
        yield Filter("avoided_modes", "Modes", {f"No {mode}": [mode] for mode in get_args(Mode)})
    yield Filter("max_stops", "Stops", {"None": 0, "At most 1": 1})
    yield Filter("departs", "Leaves", HOURS)
    if request.end_date:
        yield Filter("returns", "Leaves back", HOURS)
    if request.category != "journey":
        yield Filter("carriers", "Carrier", dict(list(_carriers(result).items())[:MOST_NAMES]))
    bags = range(1, min(request.heads, 4) + 2)
    yield Filter("checked_bags", "Bags", {words.count(count, "checked bag"): count for count in bags})
    yield Filter("min_stars", "Stars", {"3 or more": 3, "4 or more": 4, "5 stars": 5})
    yield Filter("min_rating", "Rating", {f"{rating} or more": rating for rating in (3.5, 4.0, 4.5)})
    if request.category == "hotel":
        yield Filter(
            "amenities", "With", {name.capitalize(): [name] for name in _choices("amenities", result)}
        )
    yield Filter("max_km", "Within", {f"{km} km": km for km in (1, 2, 5)})
    yield Filter("condition", "Condition", {"Refurbished": "refurbished", "Used": "used", "Any": "any"})
    sellers = dict.fromkeys(offer.seller for offer in result.offers)
    yield Filter("sellers", "Seller", {name: [name] for name in list(sellers)[:MOST_NAMES]})
    for field, label in (("car_class", "Class"), ("transmission", "Gearbox"), ("kind", "Kind")):
        yield Filter(field, label, {name.capitalize(): name for name in _choices(field, result)})
    if request.category in ("hotel", "car"):
        yield Filter("refundable", "Cancellation", {"Free": True})
    yield Filter("budget", "Total", _ceilings(result))


def _choices(field: str, result: Result) -> tuple[str, ...]:
    declared = declared_fields(type(result.request)).get(field)
    return declared.choices if declared else ()


def _carriers(result: Result) -> dict[str, JsonValue]:
    found: dict[str, JsonValue] = {}
    for offer in (*result.offers, *result.excluded):
        if isinstance(offer.details, Flight):
            found |= {segment.carrier_name: [segment.carrier] for segment in offer.details.outbound.segments}
        elif isinstance(offer.details, Ride):
            found |= {name: [name] for name in offer.details.operators}
    return found


def _ceilings(result: Result) -> Options:
    """Round amounts that keep about a quarter, a half and three quarters of the offers."""
    totals = sorted((offer.total for offer in result.offers if offer.total), key=lambda total: total.amount)
    options: dict[str, JsonValue] = {}
    for total in (totals[len(totals) * quarter // 4] for quarter in (1, 2, 3) if len(totals) > 3):
        step = Decimal(10) ** max(total.amount.adjusted() - 1, 0)
        most = total.but(amount=(total.amount // step + 1) * step)
        budget: JsonValue = {
            "amount": f"{most.amount:f}",
            "currency": most.currency,
            "per": "total",
            "per_person": False,
        }
        options[f"Up to {most.written(result.request.country)}"] = budget
    return options
