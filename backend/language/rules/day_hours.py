"""Reads when the days or one day should start.

It is found from its parts (a cue, an hour and perhaps a day) in any order, if their clauses say nothing else.
"""

from dataclasses import replace
from datetime import time

from backend.domain.request import Window
from backend.language.grammar import Match
from backend.language.rules.plan_parts import clause_at, days_in
from backend.language.rules.scan import Finding, Scan
from backend.language.sentence import Span, tokens_of
from backend.language.values import Hours, hours_in

_LATEST_START = time(14)


def claim_day_hours(scan: Scan) -> None:
    for cue in scan.find("getting_up"):
        _claim_start(scan, cue)


def _claim_start(scan: Scan, cue: Match) -> None:
    if not (parts := _parts(scan, cue)):
        return
    hour, at, day, spans = parts
    is_limit = scan.before("before | until | till | til | earlier than", hour.start) is not None
    is_denied = scan.says("<denial> | no | nothing | nobody", _tokens(scan, spans))
    is_sleeping = scan.at("sleep | lie | stay in bed", cue.start) is not None
    if scan.at("nothing | anything", cue.start) and not is_limit:
        return
    if at > _LATEST_START or (is_limit != is_denied and not is_sleeping) or scan.at("is | was", hour.end):
        return
    if day:
        _claim(scan, spans, "limit", ("starts_on", {day: at}))
    elif is_limit:
        _claim(scan, spans, "day_starts", Hours(Window(), at))


def _parts(scan: Scan, cue: Match) -> tuple[Match, time, int, list[Span]] | None:
    """The hour, its time, the day's number or 0, and all the words that say them."""
    if not scan.sentence.is_free(cue.start):
        return None
    first, fresh = clause_at(scan, cue.start), Scan.of(scan.sentence.text, scan.situation)
    for reach in (first, range(first.start, clause_at(scan, first.stop).stop)):
        days = list(days_in(fresh := Scan.of(fresh.sentence.text, scan.situation), reach))
        hours = [each for each in fresh.find("any_time") if each.start in reach]
        if hours:
            break
    if len(hours) != 1 or len(days) > 1 or (days and len(days[0].value) != 1):
        return None
    spans: list[Span] = [cue, hours[0], *days, *scan.within("<around_a_start> | <daily>", reach)]
    said = hours_in(replace(hours[0], meaning="at"), is_late=False)[0]
    known = tokens_of(*spans)
    is_alone = all(
        scan.sentence.is_free(n) and (n in known or scan.is_small(n) or scan.sentence.kind(n) == "mark")
        for n in reach
    )
    if not (said and said.moment and is_alone) or scan.says("<leaving> | flying | arriving", reach):
        return None
    is_daily = scan.says("<daily> | except | but", reach)
    return None if days and is_daily else (hours[0], said.moment, days[0].value[0] if days else 0, spans)


def _tokens(scan: Scan, spans: list[Span]) -> range:
    """The clauses that hold them."""
    first, last = min(span.start for span in spans), max(span.end for span in spans) - 1
    return range(clause_at(scan, first).start, clause_at(scan, last).stop)


def _claim(scan: Scan, spans: list[Span], field: str, value: object) -> None:
    said = _tokens(scan, spans)
    start = said.start + bool(scan.at("so | and | but | because", said.start))  # it still parts two clauses
    scan.claim(field, Finding("plan", start, said.stop - scan.sentence.is_break(said.stop - 1), value))
