"""Small pieces of English that several rules write."""

from collections.abc import Iterable
from datetime import date, timedelta

from backend.market.request import BaseRequest, Window


def count(number: int, noun: str, plural: str | None = None) -> str:
    return f"{number} {noun if number == 1 else plural or noun + 's'}"


def listed(names: Iterable[str], joint: str = "and") -> str:
    *most, last = list(names) or [""]
    return f"{', '.join(most)} {joint} {last}" if most else last


def duration(minutes: int) -> str:
    hours, rest = divmod(minutes, 60)
    return " ".join(part for part in (hours and f"{hours} h", rest and f"{rest} min") if part) or "0 min"


def ago(elapsed: timedelta) -> str:
    seconds = max(0, int(elapsed.total_seconds()))
    if seconds < 60:
        return f"{seconds} s ago"
    return f"{duration(seconds // 60) if seconds < 86400 else count(seconds // 86400, 'day')} ago"


def day(when: date) -> str:
    return f"{when:%a} {when.day} {when:%b}"


def stops(number: int) -> str:
    return count(number, "stop") if number else "nonstop"


def window(span: Window) -> str:
    if span.after and span.before:
        return f"{span.after:%H:%M}–{span.before:%H:%M}"
    return f"after {span.after:%H:%M}" if span.after else f"before {span.before:%H:%M}"


def party(request: BaseRequest) -> str:
    kinds = (
        (request.adults, "adult", None),
        (request.children, "child", "children"),
        (request.infants, "infant", None),
    )
    people = ", ".join(count(*kind) for kind in kinds if kind[0])
    return f"{people} (aged {listed(map(str, request.child_ages))})" if request.child_ages else people


def dates(request: BaseRequest) -> str:
    return " – ".join(day(when) for when in dict.fromkeys((request.start_date, request.end_date)) if when)
