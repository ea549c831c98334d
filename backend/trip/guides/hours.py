"""Listed hours ("Tu–Su 9AM–5PM, closed 25 Dec") to OpenStreetMap's opening_hours syntax.

A plan is checked against the result, so any word that is not understood means no result at all.
"""

import re
from calendar import monthrange
from itertools import groupby, pairwise

from backend.domain.words import MONTHS

DAYS = ("Mo", "Tu", "We", "Th", "Fr", "Sa", "Su")
EVERY_DAY = frozenset(range(7))
LONGEST_TEXT = 300

_DAY_NAMES = (
    "m|mo|mon|monday",
    "tu|tue|tues|tuesday",
    "w|we|wed|wednesday",
    "th|thu|thur|thurs|thursday",
    "f|fr|fri|friday",
    "sa|sat|saturday",
    "su|sun|sunday",
)
_GROUPS = {"daily": EVERY_DAY, "weekday": frozenset(range(5)), "weekend": frozenset({5, 6})}
_DAY = rf"(?:{'|'.join(_DAY_NAMES)})(?:(?<=day)s)?\b"
_MONTH = (
    r"(?:jan(?:uary)?|feb(?:ruary)?|mar(?:ch)?|apr(?:il)?|may|june?|july?|aug(?:ust)?|sep(?:t|tember)?"
    r"|oct(?:ober)?|nov(?:ember)?|dec(?:ember)?)\b"
)
_DATE = rf"(?:\d\d? {_MONTH}|{_MONTH} \d\d?(?![\d:.]|[ap]m))"
_TIME = r"(?:\d\d?(?:[:.]\d\d)?(?:[ap]m)?|noon|midnight)"
_KINDS = {
    "dates": rf"{_DATE}(?:-{_DATE})?",
    "months": rf"{_MONTH}-{_MONTH}",
    "times": rf"{_TIME}-{_TIME}|24h\b",
    "days": rf"{_DAY}(?:-{_DAY})?|daily|weekdays?|weekends?",
    "closed": "closed|except",
    "filler": r"[ ,;:.&/()]|(?:and|open|on|from)\b",
}
_TOKEN = re.compile("|".join(f"(?P<{kind}>{pattern})" for kind, pattern in _KINDS.items()), re.ASCII)
_TIDYING = (
    (r"[–—−~～〜]| (?:to|till|until|through) ", "-"),
    (r" ?- ?", "-"),
    (r"(?<=\d) ?([ap])\.? ?m\b\.?", r"\1m"),
    (r"\(?last (?:entry|entrance|admission|orders?)(?: at)? (?:\d\d?[:.]\d\d|\d+ ?min\w*|\d\d?)(?:[ap]m)?"
     r"(?: before clos\w+)?\)?", ""),
    (r"(?:the )?next day", ""),
    (r"every ?day|7 days(?: a week)?", "daily"),
    (rf"^daily,? except ((?:{_DAY}(?:[ ,&-]|and)*)+)(.*)", r"daily \2 closed \1"),
    (r"24/7|always open", "daily 24h"),
    (r"24 ?(?:hours|hrs?|h)\b(?: a day)?", "24h"),
)  # fmt: skip


class _Doubt(Exception):
    pass


def read_hours(text: str) -> str | None:
    try:
        return _written(_tokens(text)) if len(text) <= LONGEST_TEXT else None
    except _Doubt:
        return None


def _tokens(text: str) -> list[tuple[str, str]]:
    text = " ".join(text.lower().split())
    for pattern, replacement in _TIDYING:
        text = re.sub(pattern, replacement, text)
    tokens, at = [], 0
    while at < len(text):
        if not (found := _TOKEN.match(text, at)):
            raise _Doubt
        if found.lastgroup != "filler":
            tokens.append((str(found.lastgroup), found[0]))
        at = found.end()
    return tokens


def _written(tokens: list[tuple[str, str]]) -> str:
    tokens, closed_days, closed_dates = _without_closures(tokens)
    seasons: list[tuple[str, list[tuple[str, str]]]] = []
    for kind, text in tokens:
        if kind == "months":
            seasons.append(("-".join(month[:3].title() for month in text.split("-")) + " ", []))
        elif seasons:
            seasons[-1][1].append((kind, text))
        else:
            seasons.append(("", [(kind, text)]))
    # In "daily, Apr-Oct 9-18" or "9-18 Apr-Oct" it is unclear what each part governs.
    if not seasons or (len(seasons) > 1 and (not seasons[0][0] or closed_days)):
        raise _Doubt
    rules = [season + rule for season, own in seasons for rule in _week(own, closed_days)]
    written = "; ".join([*rules, *(f"{dates} off" for dates in closed_dates)])
    return "24/7" if written == "00:00-24:00" else written


def _without_closures(tokens: list[tuple[str, str]]) -> tuple[list[tuple[str, str]], set[int], list[str]]:
    """A closure comes last, or else "closed M, Tu 10-18" could be read in two ways."""
    kinds = [kind for kind, _ in tokens]
    start = kinds.index("closed") if "closed" in kinds else len(tokens)
    closures = [token for token in tokens[start:] if token[0] != "closed"]
    if "dates" in kinds[:start] or kinds[-1:] == ["closed"] or {"times", "months"} & set(kinds[start:]):
        raise _Doubt
    days = {day for kind, text in closures if kind == "days" for day in _days(text)}
    dates = ["-".join(map(_date, text.split("-"))) for kind, text in closures if kind == "dates"]
    return tokens[:start], days, dates


def _week(tokens: list[tuple[str, str]], closed: set[int]) -> list[str]:
    runs = [(kind, [text for _, text in run]) for kind, run in groupby(tokens, key=lambda token: token[0])]
    if [kind for kind, _ in runs] == ["times"]:
        runs.append(("days", ["daily"]))
    if not runs or len(runs) % 2:
        raise _Doubt
    week: dict[int, str] = {}
    for pair in map(dict, zip(runs[::2], runs[1::2], strict=True)):
        groups = [_days(text) for text in pair["days"]]
        days = set().union(*([group for group in groups if group != EVERY_DAY] or groups))
        spans = [_span(text) for text in pair["times"]]
        if any(later[:5] < earlier[6:] for earlier, later in pairwise(spans)):  # "10:00-12:00, 1:00-5:00"
            raise _Doubt
        times = ",".join(spans)
        # "Daily 10-18, F 10-21" replaces Friday's hours, while "M-F 12-14, M-Sa 19-22" adds to them.
        for day in days:
            earlier = week.get(day, "")
            is_later = earlier and earlier[-11:-6] < earlier[-5:] <= times[:5]
            if earlier and not is_later and not days < set(week):
                raise _Doubt
            week[day] = f"{earlier},{times}" if is_later else times
    by_times: dict[str, list[int]] = {}
    for day in sorted(set(week) - closed):
        by_times.setdefault(week[day], []).append(day)
    if not by_times:
        raise _Doubt
    return [f"{_listed(days)} {times}".strip() for times, days in by_times.items()]


def _days(text: str) -> frozenset[int]:
    if group := _GROUPS.get(text.removesuffix("s")):
        return group
    ends = [
        next(day for day, names in enumerate(_DAY_NAMES) if re.fullmatch(f"(?:{names})s?", word))
        for word in text.split("-")
    ]
    return frozenset((ends[0] + step) % 7 for step in range((ends[-1] - ends[0]) % 7 + 1))


def _listed(days: list[int]) -> str:
    consecutive = groupby(enumerate(days), key=lambda pair: pair[1] - pair[0])
    runs = [[day for _, day in run] for _, run in consecutive]
    names = (DAYS[run[0]] if len(run) == 1 else f"{DAYS[run[0]]}-{DAYS[run[-1]]}" for run in runs)
    return "" if len(days) == 7 else ",".join(names)


def _date(text: str) -> str:
    number, name = sorted(text.split())
    month = name[:3].title()
    if not 1 <= int(number) <= monthrange(2000, MONTHS.index(month) + 1)[1]:
        raise _Doubt
    return f"{month} {int(number):02}"


def _span(text: str) -> str:
    if text == "24h":
        return "00:00-24:00"
    first, last = text.replace("noon", "12pm").replace("midnight", "12am").split("-")
    closes = _minutes(last) or 24 * 60
    if last[-1] == "m" and first[-1] != "m" and last != "12am" and not first.startswith("0"):
        # "1-5PM" shares its suffix, and "9-5PM" cannot.
        guesses = [_minutes(first + half) for half in ("pm", "am")]
        opens = next((guess for guess in guesses if guess < closes), closes)
    else:
        opens = _minutes(first)
    # Without a leading zero, "9:00-5:00" may end in the afternoon or the next morning.
    is_unclear = (closes < opens or closes < 10 * 60) and last[-1] != "m" and len(last) < 5
    if is_unclear or (first.isdecimal() and last[-1] != "m") or opens in (closes, 24 * 60):
        raise _Doubt
    return "-".join(f"{minutes // 60:02}:{minutes % 60:02}" for minutes in (opens, closes))


def _minutes(text: str) -> int:
    hour, minute, *_ = map(int, [*re.findall(r"\d+", text), "0"])
    if text[-1] == "m":
        if not 1 <= hour <= 12:
            raise _Doubt
        hour = hour % 12 + 12 * text.endswith("pm")
    if minute > 59 or hour * 60 + minute > 24 * 60:
        raise _Doubt
    return hour * 60 + minute
