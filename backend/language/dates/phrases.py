"""Finds the date phrases of a sentence: single days, ranges, weekends, weeks, months and seasons."""

import re
from dataclasses import dataclass, replace
from datetime import date, timedelta
from functools import cache
from pathlib import Path
from typing import Literal

from backend.language.dates.days import Calendar, Day, add_months, monday_of, month_end, shift_of, shifted
from backend.language.grammar import Grammar, Match
from backend.language.sentence import Sentence

GRAMMAR_FILE = Path(__file__).with_name("dates.toml")
SATURDAY = 5

Grain = Literal["day", "range", "weekend", "period", "open"]

_SOUTHERN = frozenset({"AU", "NZ", "ZA", "AR", "CL", "BR", "UY", "PE"})
# "18.05" and "18.10" are as likely to be times.
_DOTTED_DAY = re.compile(r"[0-3][0-9]\.(?:0[1-46-9]|1[12])|(?:2[4-9]|3[01])\.(?:05|10)")
_THIRDS = {"early": (1, 10), "mid": (11, 20), "late": (21, 31)}


@dataclass(frozen=True, slots=True)
class DatePhrase:
    start: int
    end: int
    """Its tokens."""
    text: str
    grain: Grain
    """A `period` (a week, month or season) bounds a date without giving one, and an `open` phrase on one side only."""
    first: date | None
    """None if the words name no real day, as "31 February"."""
    last: date | None
    day: Day | None = None
    """For a single day, how it was said."""
    notes: tuple[str, ...] = ()
    is_holiday: bool = False
    includes_last_night: bool = False
    lacks_month: bool = False
    """It gives only days of the month: "the 3rd to the 6th"."""

    def holds(self, other: "DatePhrase") -> bool:
        """Whether the other begins within this one."""
        return bool(self.first and self.last and other.first and self.first <= other.first <= self.last)


@cache
def _grammar() -> Grammar:
    return Grammar(GRAMMAR_FILE)


def _is(kind: str, sentence: Sentence, at: int) -> bool:
    """Whether the word there is of that kind."""
    return _grammar().at(kind, sentence, at, claimed=True) is not None


def find_dates(sentence: Sentence, today: date, country: str) -> list[DatePhrase]:
    """Claims each date phrase. A date without a year is its next occurrence."""
    calendar, phrases, at = Calendar(today, country), list[DatePhrase](), 0
    while at < len(sentence):
        phrase = _strict(sentence, at, calendar) or _loose(sentence, at, calendar)
        if phrase and phrases and _is_its_weekday(phrases[-1], phrase):
            phrase = replace(phrase, start=phrases.pop().start)
        elif phrase and _may_be_a_time(sentence, phrase, phrases):
            phrase = None
        if phrase:
            sentence.claim(phrase.start, phrase.end, "date")
            phrases.append(phrase)
        at = phrase.end if phrase else at + 1
    return _around_holiday(sentence, phrases) if len(phrases) > 1 else phrases


def _around_holiday(sentence: Sentence, phrases: list[DatePhrase]) -> list[DatePhrase]:
    """In "Thanksgiving week, Wed to Sun" the weekdays are that week's, and not the coming ones."""
    holiday = next((phrase for phrase in phrases if phrase.is_holiday), None)
    if holiday is None or holiday.first is None or holiday.grain == "range":
        return phrases
    is_week = holiday.grain == "period"
    # A Monday holiday belongs to the weekend before it.
    earliest = monday_of(holiday.first - timedelta(not is_week))
    moved = []
    for phrase in (each for each in phrases if each is not holiday):
        bare = _grammar().at("bare_weekdays", sentence, phrase.start, claimed=True)
        is_bare = bare is not None and bare.end == phrase.end and (is_week or phrase.grain == "range")
        if not (is_bare and phrase.first and phrase.last):
            return phrases
        earliest += timedelta((phrase.first - earliest).days % 7)
        last, day = earliest + (phrase.last - phrase.first), phrase.day and Day(earliest)
        moved.append(replace(phrase, first=earliest, last=last, day=day, notes=()))
    return moved


def read_dates(text: str, today: date, country: str = "US") -> list[DatePhrase]:
    """The date phrases of a plain text."""
    return find_dates(Sentence(text), today, country)


def _is_its_weekday(before: DatePhrase, phrase: DatePhrase) -> bool:
    """ "Friday 25.06" is one day."""
    weekday = before.day.weekday if before.day and before.start + 1 == before.end == phrase.start else None
    is_dotted = phrase.text.count(".") == 1 and phrase.end == phrase.start + 1
    return is_dotted and phrase.first is not None and phrase.first.weekday() == weekday


def _may_be_a_time(sentence: Sentence, phrase: DatePhrase, earlier: list[DatePhrase]) -> bool:
    """The end of "3 July, departing 7.10." is no second date: the first was written another way."""
    is_dotted = phrase.end - phrase.start == 1 and phrase.text.count(".") == 1
    is_led = _is("date_lead", sentence, phrase.start - 1)
    if is_dotted and not earlier and not is_led:  # "the 17.03 on Friday"
        later = _grammar().find("worded_day", sentence)
        return any(day.start - phrase.end in (0, 1) or sentence.word(day.start - 1) == "on" for day in later)
    if not (is_dotted and earlier) or any("." in each.text for each in earlier):
        return False
    return not _is("before_second_day", sentence, phrase.start - 1)


def _strict(sentence: Sentence, at: int, calendar: Calendar) -> DatePhrase | None:
    is_counting = _grammar().ending_at("for | (family | party | group) of", sentence, at)
    match = _grammar().at("when", sentence, at)
    if match is None or (is_counting and _grammar().at("count_after_for", sentence, at)):
        return None
    if match.meaning == "range":
        point = _grammar().at("point", sentence, at)
        return _range(match, calendar) or (_point(point, calendar) if point else None)
    if match.meaning == "point":
        return _point(match.parts("point")[0], calendar)
    if match.meaning in ("month", "season") and _is_other_word(match):
        return None
    if match.meaning == "beside":
        return _beside(match, calendar)
    if "weekend" in match.meaning and "week" not in match:
        saturday = _saturday(match, calendar)
        sunday = saturday and saturday + timedelta(1)
        is_under_way = saturday and sunday == calendar.today
        return _phrase(match, "weekend", sunday if is_under_way else saturday, sunday)
    first, last = _period(match, calendar)
    return _phrase(match, "period", first, last)


def _phrase(match: Match, grain: Grain, first: date | None, last: date | None, *days: Day) -> DatePhrase:
    notes = tuple(day.note for day in days if day.note)
    day = days[0] if grain == "day" and days else None
    phrase = DatePhrase(
        match.start, match.end, match.typed, grain, first, last, day, notes, "holiday" in match
    )
    return replace(phrase, lacks_month=bool(days) and all(each.day and not each.month for each in days))


def _single(match: Match, day: Day, calendar: Calendar) -> DatePhrase:
    found = day.first_from(calendar.today)
    return _phrase(match, "day", found, found, day)


def _is_other_word(match: Match) -> bool:
    """ "May I", "sun hat": a lone word that is a date only in the right company."""
    sentence = match.sentence
    is_doubtful = match.end - match.start == 1 and _is("also_a_word", sentence, match.start)
    is_followed = sentence.is_free(match.end) and sentence.kind(match.end) == "word"
    is_backed = _is("date_lead", sentence, match.start - 1) or _is("date_follower", sentence, match.end)
    is_weather = sentence.word(match.start) == "sun" and sentence.word(match.start - 1) in (
        "some",
        "winter",
        "of",
    )
    return is_doubtful and (is_weather or (is_followed and not is_backed))


def _point(point: Match, calendar: Calendar) -> DatePhrase | None:
    sentence = point.sentence
    if _is_other_word(point):
        return None
    if point.meaning == "day_only" and "weekday" not in point:
        # "The first flight" and "a second room" are no dates; "on the first" is.
        is_spelled = sentence.word(point.end - 1)[0].isalpha()
        is_led = _is("date_lead", sentence, point.start - 1) and sentence.word(point.start) == "the"
        ends = sentence.is_break(point.end) or _is("after_a_day", sentence, point.end)
        is_late = sentence.word(point.start) == "the" and point.whole("day") > 3
        if is_spelled and not (is_late or (is_led and ends)):
            return None
    if sentence.word(point.start) == "24/7" and sentence.word(point.start - 1) != "on":
        return None
    return _single(point, calendar.day(point), calendar)


def _loose(sentence: Sentence, at: int, calendar: Calendar) -> DatePhrase | None:
    lead = sentence.word(at - 1)
    is_led = lead in ("on", "in", "at", "back", "the") or _is_dotted_day(sentence, at, calendar)
    if not is_led or not (match := _grammar().at("loose", sentence, at)):
        return None
    if match.meaning == "dashed":
        day = calendar.pair(match.whole("first"), match.whole("second"), match.typed)
    else:
        whole, dot, fraction = sentence.word(at).partition(".")
        if not (whole + fraction).isdecimal():
            return None
        if dot and (lead != "at" or int(fraction) % 5):  # "at 4.30" is a time
            is_month = len(whole) == 4 and 1900 <= int(whole) < 2200 and 1 <= int(fraction) <= 12
            if is_month:
                first = date(int(whole), int(fraction), 1)
                return _phrase(match, "period", first, month_end(first))
            day = calendar.pair(int(whole), int(fraction), match.typed)
        elif lead in ("on", "the") and not dot and (lead == "on" or sentence.is_break(match.end)):
            day = Day(day=int(whole))
        else:
            return None
    phrase = _single(match, day, calendar)
    return phrase if phrase.first else None


def _is_dotted_day(sentence: Sentence, at: int, calendar: Calendar) -> bool:
    """Where the day comes first, "25.06" needs no word before it. After "before" it may be a time."""
    is_timed = sentence.word(at - 1) in ("after", "before", "by", "around")
    is_dotted = sentence.kind(at) == "number" and _DOTTED_DAY.fullmatch(sentence.word(at)) is not None
    return is_dotted and not is_timed and not calendar.is_month_first


def _range(match: Match, calendar: Calendar) -> DatePhrase | None:
    edges = match.parts("first")[0], match.parts("last")[0]
    first, last = (
        calendar.day(edge.parts("point")[0]) if edge.meaning == "point" else Day(day=edge.whole("day"))
        for edge in edges
    )
    if first.weekday is not None and not first.day and edges[1].value("point") == "week_day" and last.fixed:
        first = Day(monday_of(last.fixed) + timedelta(first.weekday))  # "Monday to Friday next week"
    if "shared" in match:
        first = replace(first, month=match.whole("shared"))
    elif all(edge.meaning == "bare" for edge in edges):
        return None  # "2 to 4" could be anything
    elif (edges[0].meaning == "bare" and not last.day) or (edges[1].meaning == "bare" and not first.day):
        return None  # "2 to Friday", "tomorrow - 2"
    if last.month and last.day and not last.year:
        last = replace(last, year=calendar.year(match))
    elif first.month and not first.year and not last.month:
        first = replace(first, year=calendar.year(match))
    start = _with_borrowed_month(first, last, calendar.today)
    if start and first.day and last.day and not last.month:
        same_month = Day(year=start.year, month=start.month, day=last.day).first_from(start)
        rolled = last.following(start, calendar.today)
        end = rolled if rolled and (rolled - start).days <= 20 and last.day < first.day else same_month
    else:
        end = last.following(start, calendar.today) if start else last.first_from(calendar.today)
    if "and" in match and not (start and end == start + timedelta(1)):
        return None  # "10 and 11 March" is a range, but "10 and 20 March" is two days
    return _phrase(match, "range", start, end, first, last)


def _with_borrowed_month(first: Day, last: Day, today: date) -> date | None:
    """The start of "10-14 March", "28-3 January" or "28 December to 3 January 2028"."""
    end = last.first_from(today)
    if not (first.day and last.month and end) or first.year or (first.month and not last.year):
        return first.first_from(today)
    if first.month:
        wraps = first.month - end.month > 5
        return replace(first, year=end.year - wraps).first_from(today)
    wraps = first.day - end.day > 14
    month = add_months(end.replace(day=1), -wraps)
    start = replace(first, year=month.year, month=month.month).first_from(today)
    if start and start < today and not last.year:
        return replace(first, month=month.month).first_from(today)
    return start


def _anchor(match: Match, calendar: Calendar) -> date | None:
    if holiday := match.part("holiday_anchor"):
        return calendar.holiday(holiday).fixed
    return calendar.day(match.parts("anchor")[0].parts("point")[0]).first_from(calendar.today)


def _beside(match: Match, calendar: Calendar) -> DatePhrase:
    """ "The weekend after Diwali", "the Friday before Christmas"."""
    anchor, step = _anchor(match, calendar), -1 if match.value("side") == "before" else 1
    if anchor is None:
        return _phrase(match, "day", None, None)
    if "week" in match:
        monday = monday_of(anchor) + timedelta(7 * step)
        return _phrase(match, "period", monday, monday + timedelta(6))
    days = [anchor + timedelta(step * n) for n in range(1, 9)]
    if "weekend" in match:
        saturday = next(day for day in days if day.weekday() == SATURDAY and day + timedelta(1) != anchor)
        return _phrase(match, "weekend", saturday, saturday + timedelta(1))
    weekday = match.whole("target", days[0].weekday())
    return _single(match, Day(next(day for day in days if day.weekday() == weekday)), calendar)


def _saturday(match: Match, calendar: Calendar) -> date | None:
    if match.meaning == "nth_weekend":
        return calendar.nth(match, SATURDAY)
    if match.meaning == "weekend_of":
        # A Monday holiday belongs to the weekend before it.
        anchor = _anchor(match, calendar)
        return anchor and monday_of(anchor - timedelta(1)) + timedelta(SATURDAY)
    weeks_on = 2 if "after_next" in match else 0 if match.value("which") == "coming" else shift_of(match)
    return monday_of(calendar.today) + timedelta(7 * weeks_on + SATURDAY)


def _period(match: Match, calendar: Calendar) -> tuple[date | None, date | None]:
    today = calendar.today
    if match.meaning == "within":
        return today, shifted(today, match)
    if match.meaning == "rest":
        ends = {"week": monday_of(today) + timedelta(6), "month": month_end(today), "day": today}
        return today, ends.get(match.value("unit"), date(today.year, 12, 31))
    if match.meaning == "nth_weekend":
        month, nth = calendar.month(match), match.whole("nth", -1)
        first = month_end(month) - timedelta(6) if nth < 0 else month + timedelta(7 * nth - 7)
        return first, first + timedelta(6)
    if match.meaning == "week":
        weeks_on = 2 if "after_next" in match else shift_of(match)
        is_anchored = "anchor" in match or "holiday_anchor" in match
        day = _anchor(match, calendar) if is_anchored else today + timedelta(7 * weeks_on)
        return (monday_of(day), monday_of(day) + timedelta(6)) if day else (None, None)
    if match.meaning == "month":
        month = calendar.month(match)
        low, high = _THIRDS.get(match.value("part"), (1, 31))
        return month.replace(day=low), month.replace(day=min(high, month_end(month).day))
    if match.meaning == "months":
        first_month, last_month = match.parts("first")[0], match.parts("last")[0]
        opening = first_month.whole("month")
        length = (last_month.whole("month") - opening) % 12
        year, last_year = calendar.year(first_month), calendar.year(last_month)
        if year and last_year:
            return calendar.month(first_month), month_end(calendar.month(last_month))
        year = last_year - (opening + length > 12) if last_year else year
    else:
        opening, length = (match.whole("season") + 6 * (calendar.country in _SOUTHERN) - 1) % 12 + 1, 2
        year = calendar.year(match)
    starts = [date(year, opening, 1)] if year else [date(today.year + n, opening, 1) for n in (-1, 0, 1)]
    # "Next summer" has not begun; plain "summer" may be under way.
    lasting = 0 if match.value("which") == "next" else length
    first = next((s for s in starts if add_months(s, lasting + bool(lasting)) > today), starts[-1])
    if match.value("which") == "last":
        first = add_months(first, -12)
    return first, month_end(add_months(first, length))


def in_month_of(other: DatePhrase, phrase: DatePhrase, today: date) -> DatePhrase:
    """ "The 13th", said beside "12 April", is in April."""
    if not (
        phrase.lacks_month and phrase.first and phrase.last and other.day and other.day.month and other.first
    ):
        return phrase
    day = replace(phrase.day or Day(day=phrase.first.day), month=other.first.month)
    first = day.first_from(max(today, other.first.replace(day=1)))
    if phrase.day:
        return replace(phrase, day=day, first=first, last=first, lacks_month=False)
    last = first and Day(day=phrase.last.day).following(first, today)
    return replace(phrase, first=first, last=last, lacks_month=False)
