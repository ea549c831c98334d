"""Turns the words for a value into the value: "70k" into money, "after 6" into a window. Both proposers use these."""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from datetime import time
from decimal import Decimal
from typing import Literal

from babel.numbers import get_currency_precision

from backend.domain.fields import FieldInfo
from backend.domain.request import Window
from backend.language.claims import Listed
from backend.language.dates.days import Day
from backend.language.grammar import Match
from backend.language.sentence import Sentence
from backend.language.vocabulary import grammar
from backend.places import gazetteer
from backend.places.entry import Entry

# What people speak of that is no one field of a request. The text is for a model's prompt.
DERIVED = {
    "dates": 'a day, range, weekend or month, or with more/less a move of every date: "2 days"',
    "length": 'of the stay or trip: "3 nights"',
    "way": "single, return or day_return",
    "flexibility": '"give or take 2 days", "any weekend", "any Friday" or "any day"; put its month in dates',
    "travellers": "everyone together, or tickets",
    "spec": 'a bound on the size of goods: "at least 16 GB RAM"',
    "sight": 'for a trip, one to see, move or (avoid) skip, or a restaurant: "Louvre", "Louvre on day 2 in the morning"',
    "day_trip": 'for a trip: "Sintra", "Sintra on Saturday"',
    "free_day": 'for a trip, a day to leave unplanned: "day 3", "Sunday"',
    "stay": 'for a trip, the time at one stop: "2 nights in Kyoto"',
}
DAYS_IN = {"day": 1, "week": 7, "fortnight": 14, "month": 30, "year": 365}
LAKH, CRORE = 100_000, 10_000_000
DAY_MINUTES = 24 * 60
_RUPEES = frozenset({"INR", "PKR", "NPR", "LKR"})
_CROWNS = ("SEK NOK DKK ISK", "NOK DKK")
_DOTTED_THOUSANDS = re.compile(r"[1-9][0-9]{0,2}\.[0-9]{3}")
_SLACK_MINUTES = 60
_USUAL_SLACK_DAYS = 3
# With no am or pm, hours up to this are taken as afternoon: few people ask for "after 4" meaning dawn.
_LATEST_BARE_AFTERNOON_HOUR = 6


@dataclass(frozen=True)
class Mention:
    """A place as it was named, with everything that the name could mean."""

    text: str
    candidates: tuple[Entry, ...]
    """Empty for a name that we do not know."""
    start: int = 0
    end: int = 0
    cue: str = ""
    """A key of the grammar's `place_cue`, or "" for a bare name."""
    is_clear: bool = True
    """False for a small town's name that may be an ordinary word or part of a longer name."""
    is_misspelt: bool = False
    is_qualified: bool = False
    alternatives: tuple["Mention", ...] = ()
    """The places that would do as well: "JFK or Newark"."""

    @property
    def is_well_known(self) -> bool:
        return any(e.fame >= gazetteer.WELL_KNOWN and e.naming != "alternate" for e in self.candidates)


@dataclass(frozen=True)
class Sum:
    amount: Decimal
    currency: str | None = None
    per: Literal["total", "night", "day"] | None = None
    per_person: bool | None = None
    """Each of these three is None where the words do not say."""
    is_share: bool = False
    """The amount is a share of the budget in hand."""


@dataclass(frozen=True)
class Length:
    days: int
    in_nights: bool = False


@dataclass(frozen=True)
class Step:
    """How far to move a date: a count of a unit, or to the next such weekday or weekend."""

    unit: str
    count: int = 1
    weekday: int | None = None


@dataclass(frozen=True)
class Stay:
    place: Mention
    nights: int
    is_added: bool = False
    """It lengthens the trip."""


@dataclass(frozen=True)
class PlanEntry:
    """Something to put in a plan or take out of it."""

    text: str
    meant: tuple[Listed, ...] = ()
    """All that the words may name."""
    days: tuple[int, ...] = ()
    hours: Window | None = None
    place: Mention | None = None


@dataclass(frozen=True)
class Booking:
    """An appointment as it was said. What is None stays as it was."""

    name: str
    is_meal: bool = False
    day: Day | None = None
    at: time | None = None
    minutes: int | None = None


@dataclass(frozen=True)
class Flexibility:
    kind: str
    """A key of the grammar's `flexibility`."""
    slack: int | None = None
    """Days either way."""
    weekdays: tuple[int, ...] = ()
    is_long: bool = False


@dataclass(frozen=True)
class Hours:
    window: Window
    moment: time | None = None
    """Set when one time was named, and not a stretch."""


@dataclass(frozen=True)
class Each:
    """A count for each traveller."""

    count: int


def sum_in(match: Match, own_currency: str) -> tuple[Sum, str]:
    """The last amount of the match, and a note if its currency is a guess."""
    amount = match.parts("amount")[-1]
    scale, written = amount.whole("scale", 1), amount.parts("figure")[0]
    currency, note = currency_in(match, own_currency)
    if scale == 1 and _DOTTED_THOUSANDS.fullmatch(written.typed):
        scale = 1000 if get_currency_precision(currency or own_currency) < 3 else 1
    if currency is None and scale in (LAKH, CRORE) and own_currency not in _RUPEES:
        currency = "INR"
    figure = Decimal(f"{((written.number or Decimal(0)) * scale).normalize():f}")
    return with_basis(Sum(figure, currency), match), note


def with_basis(amount: Sum, match: Match) -> Sum:
    if not (bases := {part.meaning for part in match.parts("per")}):
        return amount
    is_each = bool(bases & {"person", "person_night"})
    if bases & {"night", "person_night"}:
        return Sum(amount.amount, amount.currency, "night", is_each)
    return Sum(amount.amount, amount.currency, "day" if "day" in bases else "total", is_each)


def currency_in(match: Match, own: str) -> tuple[str | None, str]:
    # In "$900 CAD" the code says more than the sign.
    named = min(match.parts("currency"), key=lambda part: len(part.meaning), default=None)
    if named is None or own in named.meaning.split():
        return own if named else None, ""
    likeliest = named.meaning.split()[0]
    return likeliest, f"{named.typed} read as {likeliest}" if named.meaning in _CROWNS else ""


def length_in(match: Match) -> Length:
    each = DAYS_IN[match.value("unit") or "day"]
    return Length(match.whole("count", 1) * each + ("and_a_half" in match) * (each // 2), "nights" in match)


def step_in(match: Match) -> Step:
    if "weekday" in match:
        return Step("weekday", weekday=match.whole("weekday"))
    return Step("weekend" if "weekend" in match else match.value("unit") or "week", match.whole("count", 1))


def flexibility_in(match: Match) -> Flexibility:
    if match.meaning == "slack":
        count = match.whole("most", match.whole("count"))
        return Flexibility("slack", count * DAYS_IN[match.value("unit") or "day"])
    if match.meaning == "loose":
        return Flexibility("loose", _USUAL_SLACK_DAYS)
    named = tuple(sorted({int(day.meaning) for day in match.parts("weekday")}))
    weekdays = tuple(range(5)) if match.meaning == "workday" else named
    return Flexibility(match.meaning, weekdays=weekdays, is_long="long_weekend" in match)


def minutes_in(match: Match) -> int:
    hours = sum((part.number or 1) * 60 for part in match.parts("hours"))
    halves = "and_a_half" in match or "half_hour" in match
    return int(hours + sum(part.number or 0 for part in match.parts("minutes")) + 30 * halves)


def declared_value(field: FieldInfo, match: Match) -> object:
    """The value that a match of the field's `words` states. None means that any value will do."""
    meaning = match.value("inverse") or (match.captures[0].meaning if match.captures else "")
    number = Decimal(meaning) if meaning.isdigit() else match.number
    if bool in field.types:
        return meaning != "no"
    if field.declared.unit == "minutes":
        return minutes_in(match)
    if field.declared.unit == "km":
        count = number if number is not None else 0.5 if "half" in match.typed.lower() else 1
        return round(float(count) * match.whole("length_unit", 1000) / 1000, 2)
    if field.declared.unit == "rating":
        return float(number or 0) / (2 if (number or 0) > 5 else 1)
    if int in field.types:
        count = int(number if number is not None and meaning != "some" else 1)
        return None if meaning == "any" else Each(count) if "each" in match or meaning == "some" else count
    if field.choices:
        return next((choice for choice in field.choices if choice == meaning), None)
    return meaning if meaning not in ("", "any") else match.typed


def airline_code(name: str, shown: Mapping[str, str]) -> str | None:
    """`shown` has the codes of the airlines on the screen, by name."""
    match = grammar().at("<airline> | <airline_short>", Sentence(name), 0)
    known = {known.casefold(): code for known, code in shown.items()}
    return known.get(name.casefold()) or (match.captures[0].meaning if match else None)


def part_of_day(part: Match) -> Window:
    after, before = map(time.fromisoformat, part.meaning.split("-"))
    return Window(after=after, before=None if before == time(23, 59) else before)


def hours_in(match: Match, is_late: bool) -> tuple[Hours | None, str]:
    """Reads a match of `window`. None if the clock has no such time. `is_late` makes a bare 7 the evening."""
    if match.meaning == "part":
        return Hours(part_of_day(match.part("daypart") or match.parts("brief_daypart")[0])), ""
    if match.meaning == "between":
        high, note = _minutes(match.parts("high")[0], is_late)
        low, _ = _minutes(match.parts("low")[0], is_late, not_after=high)
        if low is None or high is None:
            return None, note
        return Hours(Window(after=clock(low), before=clock(high))), note
    minutes, note = _minutes(match, is_late)
    if minutes is None:
        return None, ""
    if match.meaning == "after":
        return Hours(Window(after=clock(minutes), before=None if minutes else time(5))), note
    if match.meaning == "before":
        return Hours(Window(before=clock(minutes or DAY_MINUTES - 1))), note
    after, before = max(0, minutes - _SLACK_MINUTES), min(DAY_MINUTES - 1, minutes + _SLACK_MINUTES)
    return Hours(Window(after=clock(after), before=clock(before)), clock(minutes)), note


def clock(minutes: int) -> time:
    return time(*divmod(minutes, 60))


def _minutes(match: Match, is_late: bool, not_after: int | None = None) -> tuple[int | None, str]:
    """Since midnight, and a note if the half of the day is a guess."""
    if "noon" in match:
        return match.whole("noon") * 60, ""
    written, note = match.part("hour") or match, ""
    digits, _, fraction = written.typed.replace(".", ":").partition(":")
    hour, minute = int(digits) if digits.isdecimal() else int(written.number or 0), match.whole("minute")
    minute += int(fraction) if fraction.isdecimal() else 0
    if hour >= 100:
        hour, minute = divmod(hour, 100)
    if hour > 24 or minute > 59:
        return None, ""
    extra = minute + int(match.value("fraction") or 0)
    is_of_24 = digits.startswith("0") or ("continental" in match and not is_late)
    if hour > 12 or (is_of_24 and "meridiem" not in match and "daypart" not in match):
        return (hour * 60 + extra) % DAY_MINUTES, ""
    if "meridiem" in match:
        is_pm = match.value("meridiem") == "pm"
    elif part := match.value("daypart"):
        is_pm = part >= "12" and not (part >= "19" and hour % 12 < 5)
    elif not_after is not None:
        is_pm = (hour % 12 + 12) * 60 + extra <= not_after
    else:
        is_pm = hour == 12 or hour <= _LATEST_BARE_AFTERNOON_HOUR or (is_late and hour < 11)
        note = f"{written.typed} read as {'pm' if is_pm else 'am'}"
    return ((hour % 12 + 12 * is_pm) * 60 + extra) % DAY_MINUTES, note
