"""Works out the one day that a phrase names."""

import calendar
from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from datetime import date, timedelta

from backend.language.dates.feasts import holiday_in, nth_weekday
from backend.language.grammar import Match

MONTH_FIRST_COUNTRIES = frozenset({"US", "PH", "CA", "PR", "GU", "JP", "KR", "CN", "TW"})
_SHIFTS = {"last": -1, "this": 0, "coming": 1, "next": 1}
_DAYS_IN = {"day": 1, "week": 7, "fortnight": 14}
# A return this long after its departure was more likely written the wrong way round.
_LONGEST_ROLL_DAYS = 200


@dataclass(frozen=True, slots=True)
class Day:
    """A possibly incomplete date: "the 14th" takes its month from the date that it follows."""

    fixed: date | None = None
    year: int | None = None
    month: int | None = None
    day: int | None = None
    weekday: int | None = None
    days_on: int | None = None
    """Counted from the date before it, or else from today: "the next day", "3 days later"."""
    is_next: bool = False
    """Today's weekday means a week from now."""
    note: str | None = None

    def first_from(self, start: date) -> date | None:
        """Its first occurrence on or after `start`; None if no such day exists."""
        if self.fixed:
            return self.fixed
        if self.days_on is not None:
            return start + timedelta(self.days_on)
        if self.day is None:
            if self.weekday is None:
                return None
            return start + timedelta((self.weekday - start.weekday()) % 7 or 7 * self.is_next)
        if self.year and self.month:
            return _valid(self.year, self.month, self.day)
        if self.month:
            return _first((_valid(start.year + n, self.month, self.day) for n in range(2)), start)
        months = [add_months(start.replace(day=1), n) for n in range(4)]
        days = [_valid(month.year, month.month, self.day) for month in months]
        return _first((d for d in days if d and d.weekday() == self.weekday), start) or _first(days, start)

    def following(self, start: date, today: date) -> date | None:
        """As the end of something that begins on `start`. It is earlier than that if the words say so."""
        if self.days_on is not None or (self.day and not self.month):
            return self.first_from(start)
        plain = self.first_from(today)
        if plain is None or plain > start:
            return plain
        rolled = self.first_from(start + timedelta(self.day is None))
        return rolled if rolled and (rolled - start).days <= _LONGEST_ROLL_DAYS else plain


def add_months(day: date, months: int) -> date:
    year, month = divmod(day.year * 12 + day.month - 1 + months, 12)
    year = min(max(year, 100), 9000)
    return date(year, month + 1, min(day.day, calendar.monthrange(year, month + 1)[1]))


def month_end(day: date) -> date:
    return day.replace(day=calendar.monthrange(day.year, day.month)[1])


def monday_of(day: date) -> date:
    return day - timedelta(day.weekday())


def shift_of(match: Match) -> int:
    """How many weeks, months or years on its "this", "next" or "last" points."""
    return _SHIFTS.get(match.value("which"), 0)


def shifted(start: date, match: Match, sign: int = 1) -> date:
    """`start` moved by the match's count of days, weeks, months or years."""
    count, unit = sign * match.whole("count"), match.value("unit")
    if unit in _DAYS_IN:
        return start + timedelta(count * _DAYS_IN[unit])
    return add_months(start, count * (12 if unit == "year" else 1))


@dataclass(frozen=True, slots=True)
class Calendar:
    """Today's date for the user, and their country's date conventions."""

    today: date
    country: str

    @property
    def is_month_first(self) -> bool:
        return self.country in MONTH_FIRST_COUNTRIES

    def day(self, point: Match) -> Day:
        """Reads a match of the grammar's `point`."""
        readers: dict[str, Callable[[Match], Day]] = {
            "calendar": self.written,
            "day_only": self.written,
            "numeric": self._numeric,
            "relative": self._relative,
            "next_day": lambda match: Day(days_on=int("same" not in match.typed.lower())),
            "week_day": lambda match: self._in_week(match, shift_of(match)),
            "after_next": lambda match: Day(self._coming(match) + timedelta(7)),
            "weekdays_on": lambda match: Day(self._coming(match) + timedelta(7 * match.whole("count") - 7)),
            "weekday": self._weekday,
            "nth_weekday": lambda match: Day(self.nth(match, match.whole("weekday"))),
            "month_end": lambda match: Day(month_end(self.month(match))),
            "spaced": lambda match: Day(_valid(*(match.whole(n) for n in ("year", "month_number", "day")))),
            "holiday": self.holiday,
            "offset": self._offset,
        }
        return readers[point.meaning](point)

    def year(self, match: Match) -> int | None:
        if year := match.part("year"):
            last = year.sentence.tokens[year.end - 1].number or 0
            return int(last) + 2000 * (year.end - year.start > 1)  # "twenty nineteen"
        if "short_year" in match:
            return 2000 + match.whole("short_year")
        return self.today.year + shift_of(part) if (part := match.part("in_year")) else None

    def month(self, match: Match) -> date:
        """The first day of the month that the match names, or of this month."""
        this = self.today.replace(day=1)
        month = match.whole("month") or match.whole("month_number")
        if not month:
            return add_months(this, 2 if "after_next" in match else shift_of(match))
        if year := self.year(match):
            return date(year, month, 1)
        if "year" in match.typed.lower().split():
            return date(this.year + shift_of(match), month, 1)
        ahead = (month - this.month) % 12
        return add_months(this, {"next": ahead or 12, "last": ahead - 12}.get(match.value("which"), ahead))

    def nth(self, match: Match, weekday: int) -> date | None:
        """ "The first Friday of May", in a year that has it still ahead unless one is stated."""
        month, nth = self.month(match), match.whole("nth", -1)
        day = nth_weekday(month.year, month.month, weekday, nth)
        if day and day < self.today and not self.year(match) and "which" not in match:
            month = add_months(month, 12 if "month" in match else 1)
            return nth_weekday(month.year, month.month, weekday, nth)
        return day

    def written(self, match: Match) -> Day:
        weekday = match.whole("weekday") if "weekday" in match else None
        day = Day(day=match.whole("day"), month=match.whole("month") or None, weekday=weekday)
        if day.month is None and "which" in match:
            month = self.month(match)
            return replace(day, year=month.year, month=month.month)
        return replace(day, year=self.year(match))

    def holiday(self, match: Match) -> Day:
        rule, this_year = match.value("holiday"), self.today.year
        if year := self.year(match):
            return Day(holiday_in(year, rule, self.country))
        day = _first((holiday_in(this_year + n, rule, self.country) for n in range(2)), self.today)
        if day and match.value("which") == "last":
            day = holiday_in(day.year - 1, rule, self.country)
        return Day(day, note=f"{match.typed} is {spoken(day, self.today)}" if day else None)

    def pair(self, first: int, second: int, typed: str, year: int | None = None, dotted: bool = False) -> Day:
        """A day and a month in figures, in the order that is possible or else usual in the country."""
        month_first = second > 12 or (first <= 12 and self.is_month_first and not dotted)
        month, day = (first, second) if month_first else (second, first)
        if not 1 <= month <= 12:
            return Day()
        either_way = first != second and 1 <= day <= 12
        note = f"{typed} read as {day} {calendar.month_name[month]}" if either_way else None
        return Day(year=year, month=month, day=day, note=note)

    def _numeric(self, match: Match) -> Day:
        typed = match.parts("digits")[0].typed
        if match.value("digits") == "packed":
            packed = match.whole("digits")
            return Day(_valid(packed // 10000, packed // 100 % 100, packed % 100))
        pieces = typed.replace(".", "/").replace("-", "/").split("/")
        first, second, *rest = map(int, pieces)
        if len(pieces[0]) == 4:
            return Day(_valid(first, second, rest[0]) or _valid(first, rest[0], second))
        year = rest[0] + 2000 * (rest[0] < 100) if rest else self.year(match)
        # Nobody who writes "12.03." puts the month first.
        return self.pair(first, second, typed, year, dotted=typed.count(".") == 1)

    def _relative(self, match: Match) -> Day:
        return Day(self.today + timedelta(int(match.value("relative_day"))))

    def _in_week(self, match: Match, weeks_on: int) -> Day:
        return Day(monday_of(self.today) + timedelta(7 * weeks_on + match.whole("weekday")))

    def _coming(self, match: Match) -> date:
        return self.today + timedelta((match.whole("weekday") - self.today.weekday()) % 7 or 7)

    def _weekday(self, match: Match) -> Day:
        weekday, which = match.whole("weekday"), match.value("which")
        if which == "last":
            return Day(self.today - timedelta((self.today.weekday() - weekday) % 7 or 7))
        is_next = which in ("next", "coming")
        is_today = weekday == self.today.weekday() and not is_next
        note = f"{match.typed} read as today" if is_today else None
        return Day(weekday=weekday, is_next=is_next, note=note)

    def _offset(self, match: Match) -> Day:
        sign = -1 if "ago" in match or match.value("side") == "before" else 1
        base: date | None = self.today
        if written := match.part("written"):
            day = self._numeric(written) if "digits" in written else self.written(written)
            base = day.first_from(self.today)
        elif "count" not in match and "from_day" not in match:
            base = self.today + timedelta("today" not in match.typed.lower())  # "tomorrow week"
        elif (anchor := match.part("from_day")) is None:
            if sign > 0 and match.value("unit") in _DAYS_IN:
                return Day(days_on=(shifted(self.today, match) - self.today).days)
        elif "holiday" in anchor:
            base = self.holiday(anchor).fixed
        elif "weekday" in anchor:
            base = self._weekday(anchor).first_from(self.today)
        elif "relative_day" in anchor:
            base = self._relative(anchor).fixed
        if base and "count" not in match:
            return Day(base + timedelta(7))  # "a week on Friday"
        return Day(base and shifted(base, match, sign))


def spoken(day: date, today: date) -> str:
    """ "Fri 12 March", with the year if it is not this one."""
    year = "" if day.year == today.year else f" {day.year}"
    return f"{calendar.day_abbr[day.weekday()]} {day.day} {calendar.month_name[day.month]}{year}"


def _valid(year: int, month: int, day: int) -> date | None:
    try:
        return date(year, month, day) if 1900 <= year < 2200 else None
    except (ValueError, OverflowError):
        return None


def _first(days: Iterable[date | None], start: date) -> date | None:
    return next((day for day in days if day and day >= start), None)
