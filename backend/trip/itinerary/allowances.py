"""Rough daily spending by country, for what nobody quotes: meals and getting around a town."""

import tomllib
from collections.abc import Mapping
from decimal import Decimal
from functools import cache
from pathlib import Path

from backend.domain.request import Style
from backend.domain.value import Value

FILE = Path(__file__).with_name("data") / "allowances.toml"
DEFAULT = "mid-priced"


class Allowance(Value):
    """US dollars for one person for one day."""

    level: str
    food: Mapping[Style, Decimal]
    transport: Mapping[Style, Decimal]
    rail: Decimal
    """Not for a day, but for a kilometre by train."""
    countries: str


@cache
def _levels() -> dict[str, Allowance]:
    rows = tomllib.loads(FILE.read_text("utf-8"))
    return {name: Allowance(level=name.replace("very-", "very "), **row) for name, row in rows.items()}


def allowance(country: str | None) -> Allowance:
    levels = _levels()
    return next((level for level in levels.values() if country in level.countries.split()), levels[DEFAULT])
