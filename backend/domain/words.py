"""Small helpers for writing English: counts, lists, dates and durations."""

from collections.abc import Iterable, Sequence
from datetime import date, timedelta

from backend.domain.money import Money
from backend.domain.request import BaseRequest, Budget, Dates, Flexible, Window

MONTHS = ("Jan", "Feb", "Mar", "Apr", "May", "Jun", "Jul", "Aug", "Sep", "Oct", "Nov", "Dec")
WEEKDAYS = ("Monday", "Tuesday", "Wednesday", "Thursday", "Friday", "Saturday", "Sunday")


def count(number: int, noun: str, plural: str | None = None) -> str:
    return f"{number:,} {noun if number == 1 else plural or noun + 's'}"


def listed(names: Iterable[str], joint: str = "and") -> str:
    *most, last = list(names) or [""]
    return f"{', '.join(most)} {joint} {last}" if most else last


def first_few(names: Sequence[str], most: int) -> str:
    """Such as "Rome, Oslo and 3 more"."""
    return listed([*names[:most], f"{len(names) - most} more"] if len(names) > most else names)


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


def window(hours: Window) -> str:
    if hours.after and hours.after == hours.before:
        return f"at {hours.after:%H:%M}"
    if hours.after and hours.before:
        return f"{hours.after:%H:%M}–{hours.before:%H:%M}"
    return f"after {hours.after:%H:%M}" if hours.after else f"before {hours.before:%H:%M}"


def budget(limit: Budget, country: str) -> str:
    amount = Money(amount=limit.amount, currency=limit.currency).written(country)
    return amount + basis(limit)


def basis(limit: Budget) -> str:
    """What follows its amount, such as " a night each"."""
    period = "" if limit.per == "total" else f" a {limit.per}"
    return f"{period} each" if limit.per_person else period


def party(request: BaseRequest) -> str:
    ages = f" (aged {listed(map(str, request.child_ages))})" if request.child_ages else ""
    kinds = (
        request.adults and count(request.adults, "adult"),
        request.children and count(request.children, "child", "children") + ages,
        request.infants and count(request.infants, "infant"),
    )
    return ", ".join(kind for kind in kinds if kind)


def dates(request: BaseRequest) -> str:
    if (flexible := request.flexible) is None:
        return span(request)
    if flexible.give_or_take:
        return f"{span(request)} ± {count(flexible.give_or_take, 'day')}"
    # A stay's length is said beside its dates.
    is_said = flexible.nights is None or request.category == "hotel"
    unit = "day" if request.category == "car" else "night"
    length = "" if is_said else f", for {count(flexible.nights or 0, unit)}"
    return f"any {weekdays(flexible)} from {day(flexible.earliest)} to {day(flexible.latest)}{length}"


def span(dated: BaseRequest | Dates) -> str:
    return " – ".join(day(when) for when in dict.fromkeys((dated.start_date, dated.end_date)) if when)


def weekdays(flexible: Flexible) -> str:
    return listed((WEEKDAYS[number] for number in flexible.weekdays), "or") or "day"
