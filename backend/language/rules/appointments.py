"""Reads the travellers' own appointments: "we have Vatican tickets for the 12th at 9am".

Their days and times are claimed here, so that they are never taken for the trip's or a flight's.
"""

from dataclasses import replace

from backend.language.claims import Listed
from backend.language.dates.phrases import find_dates
from backend.language.grammar import Match
from backend.language.rules.listed import find_listed
from backend.language.rules.plan_parts import clause_at, name_after, whens_in
from backend.language.rules.scan import Finding, Scan, overlap
from backend.language.sentence import Span, tokens_of
from backend.language.usual_hours import (
    meal_at,
)
from backend.language.values import Booking, PlanEntry, hours_in

_LONGEST_NAME = 5
_AROUND = "<booking_word> | <moving> | <meal> | for #number [people] | we (have | got) | add | matinee | performance"


def claim_appointments(scan: Scan) -> None:
    for match in scan.find("own_event"):
        _claim_own_event(scan, match)
    cues = scan.find("appointment")
    for cue in cues:
        if all(map(scan.sentence.is_free, range(cue.start, cue.end))):
            _claim_new(scan, cue, _scope(scan, cue.start))
    if not scan.situation.shown.towns:
        _hide_repeated_days(scan)


def _scope(scan: Scan, at: int) -> range:
    """The clause, as far as an "and" that joins two appointments, with any that follow and say only when."""
    clause = clause_at(scan, at)
    joints = [n for n in clause if scan.word(n) == "and" and any(each.end == n for each in whens_in(scan))]
    start = max((n + 1 for n in joints if n < at), default=clause.start)
    stop = min((n for n in joints if n > at), default=clause.stop)
    while scan.word(stop - 1) == "," and (more := clause_at(scan, stop)):
        said = {n for each in whens_in(scan) for n in range(each.start, each.end)}
        if any(scan.is_content(n) and n not in said for n in more) or said.isdisjoint(more):
            break
        stop = more.stop
    return range(start, stop)


def _timed(scan: Scan, booking: Booking, scope: range) -> tuple[Booking, list[Finding]]:
    """With the last day and time in the scope, and the words that say them."""
    said = [each for each in whens_in(scan) if each.start in scope]
    is_late = scan.says("dinner | supper | table | evening | night | show | concert | opera", scope)
    is_late = is_late or booking.name.startswith("Dinner")
    for each in said:
        if each.kind == "day":
            booking = replace(booking, day=each.value)
        elif each.value.meaning != "part" and (hours := hours_in(each.value, is_late)[0]):
            after, before = hours.window.after, hours.window.before
            if hours.moment or (before and scan.says("moving", scope)):
                booking = replace(booking, at=hours.moment or before)
            elif after and before and after < before:
                length = 60 * (before.hour - after.hour) + before.minute - after.minute
                booking = replace(booking, at=after, minutes=length)
            elif scan.word(each.start) == "from":
                booking = replace(booking, at=after)
    return booking, said


def _claim(scan: Scan, finding: Finding, scope: range, *spans: Span) -> None:
    for span in (*spans, *scan.within(_AROUND, scope)):
        scan.sentence.claim(span.start, span.end, "plan")
    scan.claim("appointment", finding)


def _claim_own_event(scan: Scan, event: Match) -> None:
    """ "Meeting friends for brunch on Sunday at 11" names no place, and is called by its own words."""
    scope = _scope(scan, event.start)
    if scan.says("<denial> | <marker> | if | <question> &<subject>", scope):
        return
    is_meal = scan.says("meal", range(event.start, event.end))
    start, timed = event.start, tokens_of(*whens_in(scan))
    while not is_meal and scan.is_content(start - 1) and start - 1 not in timed:  # "a client call"
        start -= 1
    start = start if scan.word(start - 1) in ("a", "an", "my", "our") else event.start
    start -= scan.word(start - 1) == "work"
    name = scan.sentence.typed(start, event.end)
    booking, said = _timed(scan, Booking(name[0].upper() + name[1:], is_meal), scope)
    if booking.day and booking.at:
        _claim(scan, Finding("plan", start, event.end, booking), scope, *said)


def _claim_new(scan: Scan, cue: Match, scope: range) -> None:
    name = _name_of(scan, cue)
    if name is None or scan.says("<denial> | <marker> | if | <question> &<subject>", scope):
        return
    is_booked = scan.says("booking_word", scope) and not scan.says("need | want | buy | get | find", scope)
    listed = _listed_as(scan, name)
    title = listed.name if listed else scan.sentence.typed(name.start, name.end)
    is_meal = cue.meaning == "meal" or bool(listed and listed.kind == "meal")
    booking, said = _timed(scan, Booking(title[0].upper() + title[1:], is_meal), scope)
    if is_meal and booking.at:
        is_lunch = scan.says("lunch | brunch | breakfast", scope)
        booking, _ = _timed(scan, replace(booking, name="Lunch" if is_lunch else "Dinner"), scope)
        assert booking.at
        booking = replace(booking, name=f"{meal_at(booking.at)} at {title}")
    finding = Finding("plan", name.start, name.end, booking)
    if booking.day and booking.at and (is_booked or not listed):
        _claim(scan, finding, scope, cue, *said)
    elif is_booked and not scan.situation.shown.towns and cue.meaning != "other":
        cue.claim("plan")
        for span in said:
            scan.sentence.claim(span.start, span.end, "plan")
        scan.claim("sight", finding, PlanEntry(title))
        for span in said:
            scan.give_up(span)


def _name_of(scan: Scan, cue: Match) -> Finding | None:
    """The words before "tickets", or else those after the cue."""
    timed = {at for each in whens_in(scan) for at in range(each.start, each.end)}

    def is_of_it(at: int) -> bool:
        is_named = scan.is_content(at) or scan.is_in_a_name(at) or scan.word(at) in ("class", "show")
        return is_named and at not in timed and not scan.at("not_an_appointment", at)

    start = cue.start
    while is_of_it(start - 1) and cue.start - start < _LONGEST_NAME:
        start -= 1
    if cue.meaning == "named" or (cue.meaning == "after" and start < cue.start):
        end = cue.end if scan.word(cue.start) in ("tour", "appointment") else cue.start
        return Finding("plan", start, end, None) if start < cue.start else None
    start = end = cue.end + (scan.word(cue.end) in ("the", "a", "an"))
    while is_of_it(end) and end - start < _LONGEST_NAME:
        end += 1
    if (titled := name_after(scan, start)) and timed.isdisjoint(range(end, titled.end)) and end > start:
        end = max(end, titled.end)
    is_a_stay = (
        scan.says("<a_stay> | staying | nights", clause_at(scan, cue.start)) and cue.meaning == "other"
    )
    is_ticketed = scan.at("appointment_noun", end) and scan.word(end) != "tour"
    if end == start or is_a_stay or is_ticketed or (cue.meaning == "other" and scan.at("meal", start)):
        return None
    return Finding("plan", start, end + (scan.word(end) == "tour"), None)


def _listed_as(scan: Scan, name: Span) -> Listed | None:
    """The one place of the plan's sources that has all those words."""
    found = (each for each in find_listed(Scan.of(scan.sentence.text, scan.situation)) if overlap(each, name))
    whole = (each.value for each in found if each.start <= name.start and each.end >= name.end)
    return next((meant[0] for meant in whole if len({each.name for each in meant}) == 1), None)


def _hide_repeated_days(scan: Scan) -> None:
    """After "10-16 May", the "10th" of "we land on the 10th" says nothing new."""
    fresh = Scan.of(scan.sentence.text, scan.situation).sentence
    phrases = list(find_dates(fresh, scan.situation.today, scan.situation.buyer.country))
    ends = {end.day for each in phrases if each.grain == "range" for end in (each.first, each.last) if end}
    for phrase in phrases:
        if phrase.day and phrase.grain == "day" and phrase.day.day in ends and not phrase.day.month:
            scan.sentence.claim(phrase.start, phrase.end, "plan")
