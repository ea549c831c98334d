"""Sizes in a title: finding them, converting them, and telling whether two agree."""

import re
from collections.abc import Iterator, Sequence
from decimal import Decimal
from functools import cache
from typing import NamedTuple

from backend.domain.matching.vocabulary import listed, load

_NUMBER = r"\d{1,6}(?:\.\d{1,3})?"
# Labels round their conversions: 12 inches is sold as 30 cm, and 1 TB as 1,024 GB.
_ROUNDING = Decimal("0.03")
_LARGEST_RAM = 64
_LARGEST_KIT = 256
_FLUID_OUNCE = Decimal("0.0295735295625")


class Measure(NamedTuple):
    dimension: str
    """One of data/units.toml, or ram, range (18-55 mm), area (8 x 10), aperture or fit (a shoe's size)."""
    value: Decimal
    """In the dimension's base unit."""
    number: Decimal
    unit: str
    label: str = ""
    """What else must be equal: the far end of a range, or the second side of an area."""

    def __str__(self) -> str:
        number = f"{self.number.normalize():f}"
        forms = {
            "aperture": f"f/{number}",
            "fit": f"{self.unit} {self.label or number}",
            "count": f"pack of {number}",
            "ram": f"{number} {self.unit} RAM",
            "range": f"{number}-{self.label} {self.unit}",
            "area": f"{number} x {self.label} {self.unit}".strip(),
        }
        return forms.get(self.dimension, f"{number} {self.unit}")

    @property
    def key(self) -> str:
        system = self.unit if self.dimension == "fit" else ""
        return f"{self.dimension}={system}{self.value.normalize():f}{self.label and '-'}{self.label}"

    @property
    def name(self) -> str:
        return {"ram": "RAM", "aperture": "aperture"}.get(self.dimension) or _names().get(
            self.dimension, "size"
        )

    def times(self, count: int | Decimal) -> "Measure":
        return self._replace(value=self.value * count, number=self.number * count)

    def comparable(self, other: "Measure") -> bool:
        """Whether the two could be statements of the same property."""
        if self.dimension != other.dimension:
            return "oz" in (self.unit, other.unit) and "volume" in (self.dimension, other.dimension)
        if self.dimension == "fit":
            return self.unit == other.unit or "size" in (self.unit, other.unit)
        if self.dimension == "length" and self.unit != other.unit:
            return self.value < other.value * 3 and other.value < self.value * 3
        return True

    def agrees(self, other: "Measure") -> bool:
        if not self.comparable(other) or self.label != other.label:
            return False
        if self.unit == other.unit:
            return self.number == other.number or (
                self.unit == "inch" and _same_class(self.number, other.number)
            )
        mine, theirs = (
            m.number * _FLUID_OUNCE if m.unit == "oz" and self.dimension != other.dimension else m.value
            for m in (self, other)
        )
        return abs(mine - theirs) <= (
            0 if self.dimension in ("fit", "count") else _ROUNDING * max(mine, theirs)
        )


def _same_class(one: Decimal, other: Decimal) -> bool:
    """Screens go by whole inches: a 13.6 is a "13-inch", and a 64.5 a "65-inch"."""
    whole, exact = (one, other) if one % 1 == 0 else (other, one)
    return whole % 1 == 0 and whole >= 10 and -Decimal("0.5") <= exact - whole < 1


@cache
def _names() -> dict[str, str]:
    return {dimension: table["name"] for dimension, table in load("units").items()}


@cache
def _units() -> dict[str, tuple[str, Decimal, str]]:
    return {
        spelling.lower(): (dimension, Decimal(factor), listed(spellings)[0])
        for dimension, table in load("units").items()
        for spellings, factor in table["units"].items()
        for spelling in listed(spellings)
    }


@cache
def _pattern() -> re.Pattern[str]:
    unit = "|".join(map(re.escape, sorted(_units(), key=len, reverse=True)))
    physical = "|".join(
        re.escape(name) for name, (dimension, _, _) in _units().items() if dimension != "count"
    )
    return re.compile(
        rf"""(?<![\w.])(?:
          (?:(?P<first>{_NUMBER})\ ?(?P<link>[-x/+])\ ?)?
            (?P<number>{_NUMBER})(?P<gap>[ -]?)(?P<unit>{unit})
            (?:\ ?x\ ?(?P<times>\d{{1,3}})(?![\d.]|\ ?(?:{unit})\b))?
        | (?:pack|set|box|case|lot)\ of\ (?P<count>\d{{1,4}})
        | (?P<width>{_NUMBER})\ ?x\ ?(?P<height>{_NUMBER})
        | f/(?P<aperture>{_NUMBER})[a-z]? | f(?P<stop>\d\.\d)[a-z]?
        | (?:size:?\ )?(?P<system>uk|us|eu|size):?\ ?(?:size\ )?
            (?P<fit>\d\d?(?:\.5)?)(?![ -]?(?:{physical})\b)
        | size:?\ (?P<letters>x{{0,3}}[sl]|m)
        )(?!\w|\.\d)""",
        re.VERBOSE,
    )


_RAM_AFTER = re.compile(r" ?(?:of )?(?:v?ram|(?:lp|g)?ddr|unified|memory(?! card| stick))(?! ?:)")
_MEMORY = re.compile(r"\b(?:ram|ddr\d|(?:so|u|r)?dimm)\b")
_RAM_BEFORE = re.compile(r"(?<!gb )\bram:? ?$")
_LIMIT_BEFORE = re.compile(r"\b(?:up ?to|expandable(?: to)?) $")
_CODE_BEFORE = re.compile(r"\b[a-z]{1,3}-$")  # F-91W
_NOT_INCHES = re.compile(r"[ -]?(?:\d|(?:one|ear|stock|box|black|white|blue|silver|red|pink|green)\b)")


def find_measures(text: str) -> Iterator[tuple[int, int, list[Measure]]]:
    """Each stretch of folded text that states sizes: its start, its end and the sizes."""
    for found in _pattern().finditer(text):
        start = found.start()
        if not found["unit"]:
            yield start, found.end(), [_unitless(found)]
        elif _is_unit(found):
            measures, joined = _with_unit(found)
            start = start if joined else found.start("number")
            # "Up to 1 TB" is what a memory card could add.
            yield start, found.end(), [] if _LIMIT_BEFORE.search(text, 0, start) else measures


def _is_unit(found: re.Match[str]) -> bool:
    unit, spaced = found["unit"], bool(found["gap"])
    if len(unit) == 1 and not found["link"] and _CODE_BEFORE.search(found.string, 0, found.start()):
        return False
    if unit == "in":
        return not _NOT_INCHES.match(found.string, found.end("unit"))
    if unit == "g":
        return spaced or found["number"] not in ("2", "3", "4", "5", "2.4")
    return not (spaced and unit in ("v", "pc"))


def _unitless(found: re.Match[str]) -> Measure:
    if found["width"]:
        short, long = sorted((Decimal(found["width"]), Decimal(found["height"])))
        return Measure("area", short, short, "", f"{long.normalize():f}")
    if found["letters"]:
        return Measure("fit", Decimal(0), Decimal(0), "size", found["letters"].upper())
    number = Decimal(found["count"] or found["aperture"] or found["stop"] or found["fit"])
    if found["fit"]:
        return Measure(
            "fit", number, number, "size" if found["system"] == "size" else found["system"].upper()
        )
    return (
        Measure("count", number, number, "pack")
        if found["count"]
        else Measure("aperture", number, number, "")
    )


def _with_unit(found: re.Match[str]) -> tuple[list[Measure], bool]:
    """The measures, and whether the number before the link was one of them."""
    dimension, factor, unit = _units()[found["unit"]]
    number, first, link = Decimal(found["number"]), Decimal(found["first"] or 0), found["link"]
    if dimension == "storage" and (
        _RAM_AFTER.match(found.string, found.end()) or _RAM_BEFORE.search(found.string, 0, found.start())
    ):
        dimension = "ram"
    measures = [Measure(dimension, number * factor, number, unit)]
    tight = " " not in found.string[found.start() : found.start("number")]
    if link == "x" and dimension == "length":
        short, long = sorted((first, number))
        return [Measure("area", short, short, "", f"{long.normalize():f}")], True
    if link == "-" and dimension == "length" and tight and first < number:
        return [Measure("range", first * factor, first, unit, f"{number.normalize():f}")], True
    if link in ("/", "+") and dimension == "storage" and tight and first % 2 == 0:
        return [Measure(dimension, first, first, "GB"), *measures], True
    if times := first if link == "x" else Decimal(found["times"] or 0):
        measures.append(Measure("count", times, times, "pack"))
    return measures, link == "x"


def tell_ram_from_storage(measures: Sequence[Measure], text: str) -> tuple[Measure, ...]:
    """In "8GB 256GB" the small figure is RAM, though nothing says so. So are both of "32GB RAM (2 x 16GB)"."""
    largest = max((m.value for m in measures if m.dimension == "storage"), default=Decimal(0))
    counts = [m.value for m in measures if m.dimension == "count" and m.value > 1]
    sizes = {m.value for m in measures if m.dimension in ("ram", "storage") and m.value <= _LARGEST_KIT}
    sticks = [(size, size * count) for size in sizes for count in counts if size * count in sizes]
    kit = {size for pair in sticks for size in pair} if sticks and _MEMORY.search(text) else set()
    return tuple(
        m._replace(dimension="ram")
        if m.dimension == "storage"
        and (m.value in kit or (m.value < _LARGEST_RAM and m.value * 8 <= largest))
        else m
        for m in dict.fromkeys(measures)
    )


def could_be_ram(measure: Measure) -> bool:
    return measure.dimension == "storage" and measure.value <= _LARGEST_RAM
