"""Finds the days, towns and names in a message about a trip, before the survey has claimed any words."""

from collections.abc import Iterator
from dataclasses import replace
from datetime import time, timedelta

from backend.domain.place import Place
from backend.domain.request import Window
from backend.language.dates.days import Day
from backend.language.dates.phrases import find_dates
from backend.language.grammar import Match
from backend.language.rules.scan import Finding, Scan
from backend.language.sentence import Span
from backend.language.usual_hours import (
    MEALS,
)
from backend.language.values import Mention, PlanEntry, hours_in, part_of_day
from backend.places import candidates, gazetteer
from backend.places.entry import key_of

_LONGEST_NAME = 5
_LOOSE_HOURS = {
    "early": Window(before=time(10)),
    "sunset": Window(after=time(17), before=time(19)),
    "after_breakfast": Window(after=time(9), before=time(11)),
    "mid_morning": Window(after=time(9, 30), before=time(11, 30)),
    "before_lunch": Window(before=time(11, 30)),
    "after_lunch": Window(after=time(13), before=time(17)),
    "before_dinner": Window(after=time(15), before=time(18)),
    "after_dinner": Window(after=time(19, 30)),
}


def clause_at(scan: Scan, at: int) -> range:
    return Scan.of(scan.sentence.text, scan.situation).clause_of(at)


def days_in(scan: Scan, clause: range) -> Iterator[Finding]:
    """Each day that the clause names, with the plan's days that it may be: two for "Friday" in a fortnight."""
    request = scan.request if scan.situation.shown.towns else None
    dates = (
        [request.start_date + timedelta(n) for n in range(request.nights + 1)]
        if request and request.start_date
        else []
    )
    for match in (each for each in scan.find("plan_day") if each.start in clause):
        match.claim("day")
        number = int(match.number or (1 if "arrival" in match.typed else len(dates)))
        is_last_night = scan.at("(last | final) (night | evening)", match.end - 1)
        if "full_day" in match or "last_evening" in match or is_last_night:
            number = number + 1 if match.number else number - 1
        yield Finding(
            "day", match.start, match.end, (number,) if 0 < number <= (len(dates) or number) else ()
        )
    copy = Scan.of(scan.sentence.text, scan.situation).sentence
    for phrase in find_dates(copy, scan.situation.today, scan.situation.buyer.country) if dates else ():
        if (
            phrase.start in clause
            and (day := phrase.day)
            and all(map(scan.sentence.is_free, range(phrase.start, phrase.end)))
        ):
            scan.sentence.claim(phrase.start, phrase.end, "day")
            fits = (day.weekday in (None, each.weekday()) and day.day in (None, each.day) for each in dates)
            numbers = (
                n
                for n, (date, ok) in enumerate(zip(dates, fits, strict=True), 1)
                if ok and day.month in (None, date.month)
            )
            yield Finding(
                "day",
                phrase.start,
                phrase.end,
                tuple(numbers)
                if not day.fixed
                else tuple(n for n, date in enumerate(dates, 1) if date == phrase.first),
            )


def place_at(scan: Scan, start: int, *, is_led: bool = False) -> Mention | None:
    """After "day trip to", any name is a place, if perhaps one that we do not know."""
    ends = [
        end
        for end in range(start + 1, start + 4)
        if all(scan.sentence.is_free(at) and not scan.sentence.is_break(at) for at in range(start, end))
    ]
    for end in reversed(ends if scan.is_content(start) else []):
        if entries := candidates(text := scan.sentence.typed(start, end)):
            return Mention(text, tuple(entries), start, end)
    if not is_led or (end := scan.run_from(start + (scan.word(start) == "the"))) <= start + (
        scan.word(start) == "the"
    ):
        return None
    text = scan.sentence.typed(start, end)
    return Mention(
        text, tuple(gazetteer.villages(key_of(text)) or gazetteer.misspelt(key_of(text))), start, end
    )


def name_after(scan: Scan, at: int, *, may_be_small: bool = False) -> Finding | None:
    """The capitalised words from there, unless they are a well-known town's."""
    sentence, start = scan.sentence, at + (scan.word(at) == "the")
    may_be_small, end = may_be_small and not sentence.is_capitalised(start), start
    while sentence.is_free(end) and end - start < _LONGEST_NAME:
        is_joint = (
            end > start
            and scan.word(end) in ("of", "de", "la", "da", "del", "di", "is")
            and sentence.is_capitalised(end + 1)
        )
        if not (
            is_joint
            or (
                scan.is_content(end)
                if may_be_small
                else sentence.is_capitalised(end) and scan.word(end) != "i"
            )
        ):
            break
        end += 1
    is_a_town = Mention("", tuple(candidates(sentence.typed(start, end)))).is_well_known
    is_a_kind = (
        kind := scan.at(
            "not_a_sight",
            start,
        )
    ) and kind.end >= end
    return Finding("plan", start, end, None) if end > start and not (is_a_town or is_a_kind) else None


def stop_named(scan: Scan, mention: Mention | None) -> Place | None:
    """The stop of the plan that it names."""
    names = {entry.name for entry in mention.candidates} if mention else ()
    return next((town for town in scan.situation.shown.towns if town.name in names), None)


def whens_in(scan: Scan) -> list[Finding]:
    """Each single day as a `Day`, and each time of day as its match."""
    fresh, request = Scan.of(scan.sentence.text, scan.situation), scan.request
    found = []
    for match in fresh.find("plan_day") if request and request.start_date else ():
        match.claim("day")
        assert request and request.start_date
        day = request.start_date + timedelta(
            int(match.number or request.nights + ("last_evening" not in match)) - 1
        )
        found.append(Finding("day", match.start, match.end, Day(fixed=day)))
    for phrase in find_dates(fresh.sentence, scan.situation.today, scan.situation.buyer.country):
        fresh.sentence.claim(phrase.start, phrase.end, "day")
        if phrase.day and phrase.grain == "day":
            found.append(Finding("day", phrase.start, phrase.end, phrase.day))
    return found + [Finding("time", match.start, match.end, match) for match in fresh.find("window")]


def _own_part(scan: Scan, span: Span, days: list[Finding]) -> range:
    """Its clause, as far as an "and" between two days: "the zoo on Friday morning and the park on Sunday"."""
    clause = clause_at(scan, span.start)
    starts = [day.start for day in days if day.start in clause]
    joints = [at for at in range(min(starts, default=0), max(starts, default=0)) if scan.word(at) == "and"]
    start = max((at for at in joints if at < span.start), default=clause.start)
    own = range(start, min((at for at in joints if at > span.start), default=clause.stop))
    return own if any(at in own for at in starts) else clause


def loose_hours(match: Match) -> Window:
    return _LOOSE_HOURS.get(match.meaning) or part_of_day(match.parts("daypart")[0])


def with_when(scan: Scan, span: Span, days: list[Finding], entry: PlanEntry) -> PlanEntry:
    """With the day and the hours that are said after it, or else before."""
    clause = _own_part(scan, span, days)
    near = sorted(
        (day for day in days if day.start in clause),
        key=lambda day: (
            day.start < span.start,
            scan.at("from", day.start) is not None or scan.word(day.start - 1) == "from",
        ),
    )
    if near and not near[0].value:
        scan.claim(
            "doubt",
            near[0],
            f"“{scan.sentence.typed(near[0].start, near[0].end)}” is not a day of this trip.",
        )
    hours = next((window for meal, window in MEALS.items() if scan.says(meal, clause)), None)
    hours = hours or (Window(after=time(17)) if scan.says("last_evening", clause) else None)
    for match in scan.within("loose_hours", clause)[:1]:
        match.claim("hours")
        hours = loose_hours(match)
    for match in scan.find("window", claimed=True):
        if scan.before("loose_hours", match.end):
            continue
        if (
            match.start in clause
            and scan.sentence.claims[match.end - 1] in (None, "hours")
            and (said := hours_in(match, hours == MEALS["dinner"])[0])
        ):
            match.claim("hours")
            hours = Window(after=said.moment, before=said.moment) if said.moment else said.window
    return replace(entry, days=near[0].value if near else (), hours=hours)
