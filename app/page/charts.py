"""The price charts. Lines differ in their marks as well as their colours."""

from collections.abc import Mapping, Sequence
from datetime import datetime
from decimal import Decimal
from typing import NamedTuple

import streamlit as st

from backend.domain.local_times import custom_in
from backend.domain.money import Money

COLOURS = ("#149672", "#e08a00", "#3b82d6", "#d1508f", "#8a6fdf", "#8d9400", "#d9534f", "#808890")
SHAPES = ("circle", "square", "triangle-up", "diamond", "cross", "triangle-down", "triangle-right", "stroke")
TOOLTIP = [{"field": "name", "title": "From"}, {"field": "written", "title": "Total"}]

MOST_LINES = len(COLOURS)


class Dot(NamedTuple):
    at: datetime
    """The time on the user's clock, with no zone, so that the browser does not convert it."""
    line: str
    total: Money


def over_time(dots: Sequence[Dot], country: str, *, height: int = 340, target: Decimal | None = None) -> None:
    names = list(dict.fromkeys(dot.line for dot in dots))
    rows = [{"at": dot.at.isoformat(), **_row(dot.line, dot.total, country)} for dot in dots]
    span = (max(dot.at for dot in dots) - min(dot.at for dot in dots)).days
    legend = {"orient": "bottom", "columns": 2, "title": None, "labelLimit": 170} if len(names) > 1 else None
    custom = custom_in(country)
    day, hour = "%b %-d" if custom.month_first else "%-d %b", "%-I:%M %p" if custom.twelve_hours else "%H:%M"
    by_day = {"format": day, "tickCount": min(span, 6)}
    ticks = by_day if span > 1 else {"format": f"{day}, {hour}", "tickCount": 3}
    x = {"field": "at", "type": "temporal", "title": None, "axis": ticks, "scale": {"padding": 12}}
    y = {**_amounts(dots[0].total.currency), "scale": {"zero": False, "padding": 12}}

    def by_line(marks: Sequence[str]) -> dict[str, object]:
        return {"field": "name", "scale": {"domain": names, "range": marks[: len(names)]}, "legend": legend}

    tooltip = [{"field": "at", "type": "temporal", "title": "Seen", "format": f"{day} %Y"}, *TOOLTIP]
    shared = {"x": x, "y": y, "color": by_line(COLOURS)}
    point = {"type": "point", "filled": True, "size": 45, "opacity": 1}
    layers: list[Mapping[str, object]] = [
        {"mark": {"type": "line", "strokeWidth": 1.5}, "encoding": shared},
        {"mark": point, "encoding": {**shared, "shape": by_line(SHAPES), "tooltip": tooltip}},
    ]
    if target:
        rule = {"type": "rule", "strokeDash": [5, 4], "color": COLOURS[-1]}
        layers.append({"mark": rule, "encoding": {"y": {"datum": float(target)}}})
    _draw(rows, {"layer": layers}, height)


def side_by_side(totals: Mapping[str, Money], country: str) -> None:
    """One bar for each name, in the order given."""
    rows = [_row(name, total, country) for name, total in totals.items()]
    most = max(float(total.amount) for total in totals.values())
    x = {**_amounts(next(iter(totals.values())).currency), "scale": {"domain": [0, most * 1.25]}}
    y = {"field": "name", "type": "nominal", "sort": None, "title": None, "axis": {"labelLimit": 160}}
    label = {"type": "text", "align": "left", "dx": 5, "color": COLOURS[-1], "fontSize": 13}
    bars = {"mark": {"type": "bar", "color": COLOURS[0], "size": 16}}
    layers = [bars, {"mark": label, "encoding": {"text": {"field": "written"}}}]
    _draw(rows, {"encoding": {"x": x, "y": y, "tooltip": TOOLTIP}, "layer": layers}, 30 * len(rows) + 60)


def _draw(rows: Sequence[Mapping[str, object]], spec: Mapping[str, object], height: int) -> None:
    # Streamlit sends the outermost data through pandas and Arrow, which take a second and 75 MB to load.
    layered = {"layer": [{"data": {"values": rows}, **spec}], "height": height}
    st.vega_lite_chart(spec=layered, width="stretch")


def _row(name: str, total: Money, country: str) -> dict[str, object]:
    return {"name": name, "amount": float(total.amount), "written": total.written(country)}


def _amounts(currency: str) -> dict[str, object]:
    return {"field": "amount", "type": "quantitative", "title": currency, "axis": {"tickCount": 5}}
