"""Reads the limits that hold on every day or stay of a trip: a rest, so many sights, the hour of dinner, the rooms."""

from dataclasses import replace

from backend.domain.request import Window
from backend.language.grammar import Match
from backend.language.rules.plan_parts import clause_at, whens_in
from backend.language.rules.scan import Finding, Scan
from backend.language.rules.stance import markers_before
from backend.language.sentence import Span
from backend.language.usual_hours import (
    AFTER_LUNCH,
    EARLY_DINNER,
    EVENING,
    LATE_DINNER,
    REST_MINUTES,
)
from backend.language.values import DAY_MINUTES, clock, hours_in, minutes_in

_DINNERS = {"late": LATE_DINNER, "early": EARLY_DINNER}


def claim_limits(scan: Scan) -> None:
    """Each is a claim on `limit`, whose value is the request's field and what it is to be."""
    _claim_rest(scan)
    for match in scan.find("lunch at <any_time> !at"):
        hours = hours_in(replace(match, meaning="at"), is_late=False)[0]
        is_daily = not _is_for_one_day(scan, clause_at(scan, match.start))
        if is_daily and hours and hours.moment and 11 <= hours.moment.hour < 16:
            _claim(scan, match, "lunch", Window(after=hours.moment))
    for match in scan.find("plain_wish"):
        if not markers_before(scan, match.start):
            _claim(scan, match, match.meaning, True)
    _claim_dinner(scan)
    for match in scan.find("sights_a_day"):
        _claim(scan, match, "most_sights", int(match.parts("heads")[0].number or 1))
    for match in scan.find("free_sights"):
        _claim(scan, match, "free_sights", match.meaning == "only")
    for match in scan.find("day_end"):
        hours = hours_in(replace(match, meaning="at"), is_late=True)[0] if match.meaning == "at" else None
        _claim(
            scan, match, "day_ends", hours.moment if hours else None if match.meaning == "free" else EVENING
        )
    for match in scan.find("one_is_enough"):
        kind = scan.word(match.parts("kind_of_sight")[0].start)
        _claim(scan, match, "only_one", kind)
    for match in scan.find("room_count"):
        count = 1 if match.meaning == "shared" else match.whole("heads")
        _claim(scan, match, "room_count", count or match.meaning)
    for match in scan.find("most_stops"):
        _claim(scan, match, "city_count", match.whole("heads") + (match.meaning == "moves"))
    for match in scan.find("facility"):
        clause = clause_at(scan, match.start)
        if scan.says("<a_stay> | somewhere with | one with", clause) and not scan.at(
            "question", clause.start
        ):
            markers = markers_before(scan, match.start) or scan.within(
                "<drop> | <denial>", range(clause.start, match.start)
            )
            is_off = bool(markers)
            for marker in markers:
                marker.claim("plan")
            scan.claim(
                "amenities",
                Finding("plan", match.start, match.end, match.meaning, "drop" if is_off else "set"),
            )


def _claim(scan: Scan, span: Span, field: str, value: object) -> None:
    scan.claim("limit", Finding("plan", span.start, span.end, (field, value)))


def _is_for_one_day(scan: Scan, clause: range) -> bool:
    is_dated = any(each.kind == "day" and each.start in clause for each in whens_in(scan))
    return is_dated and not scan.says("daily", clause)


def _claim_rest(scan: Scan) -> None:
    for match in scan.find("resting"):
        clause = clause_at(scan, match.start)
        spans = [each for each in scan.within("rest_hours", clause) if each.meaning == "between"]
        starts = scan.within("rest_hours", clause)
        is_vague = scan.word(match.start) in ("free", "break", "rest") and not (
            starts or scan.says("daily", clause)
        )
        is_a_holiday = scan.before("city | weekend | short | spring | summer | winter | mini", match.start)
        if is_vague or is_a_holiday or scan.sentence.claims[match.start] or _is_for_one_day(scan, clause):
            continue
        if scan.word(match.start) == "free" and not (spans or scan.says("daily", clause)):
            continue
        is_off = bool(markers_before(scan, match.start))
        rest = None if is_off else _rest_in(scan, next(iter(spans or starts), None), clause)
        if is_off or rest:
            for each in scan.within("<rest_hours> | <daily> | <clock_span> | <rester> | <marker>", clause):
                each.claim("plan")
            _claim(scan, match, "rest", rest)
            return


def _rest_in(scan: Scan, said: Match | None, clause: range) -> Window | None:
    hours = hours_in(said, is_late=False)[0] if said and said.meaning != "lunch" else None
    if hours and not hours.moment:
        after, before = hours.window.after, hours.window.before
        return hours.window if after and before and after < before else None
    at = (hours and hours.moment) or AFTER_LUNCH
    start = 60 * at.hour + at.minute
    length = next(map(minutes_in, scan.within("clock_span", clause)), REST_MINUTES)
    return (
        Window(after=clock(start), before=clock(start + length)) if 0 < length < DAY_MINUTES - start else None
    )


def _claim_dinner(scan: Scan) -> None:
    for match in scan.find("dinner_hour"):
        if _is_for_one_day(scan, clause_at(scan, match.start)):
            continue
        hours = hours_in(replace(match, meaning="at"), is_late=True)[0] if "any_time" in match else None
        moment = hours and hours.moment
        if moment and moment.hour >= 16:
            said = range(match.start, match.end)
            is_earliest = scan.says(
                "after | from | before | until | till | later | earlier | onwards | earliest", said
            )
            hour = Window(after=moment, before=None if is_earliest else moment)
            _claim(scan, match, "dinner", Window(before=moment) if match.meaning == "by" else hour)
        elif match.meaning in _DINNERS:
            _claim(scan, match, "dinner", _DINNERS[match.meaning])
