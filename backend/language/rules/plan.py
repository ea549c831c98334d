"""Reads what a request for a trip says of its days: what is arranged, sights, day trips and free days.

These come before the survey, or "Sintra on Friday" would be the trip's date, and "staying with friends" would add to
the party.
"""

from dataclasses import replace

from backend.domain.request import TripRequest, Window
from backend.language.claims import Op
from backend.language.rules.appointments import claim_appointments
from backend.language.rules.day_hours import claim_day_hours
from backend.language.rules.limits import claim_limits
from backend.language.rules.listed import find_listed
from backend.language.rules.plan_parts import (
    clause_at,
    days_in,
    name_after,
    place_at,
    with_when,
)
from backend.language.rules.scan import Finding, Scan
from backend.language.rules.stance import markers_before
from backend.language.sentence import Span
from backend.language.usual_hours import (
    LATE_START,
)
from backend.language.values import Hours, Mention, PlanEntry, hours_in
from backend.places import candidates

FIELDS = (
    "sight",
    "day_trip",
    "free_day",
    "hotel",
    "own_stay",
    "travel_by",
    "has_tickets",
    "day_starts",
    "appointment",
    "limit",
    "amenities",
)
_BY_DAY = "journeys between stops are by day, since every night has a room"
_PART_OF_A_DAY = (
    "I can keep free a day, a part of one (“keep day 2 afternoon free”), or the same hours every day."
)
_JOINTS = ("and", ",", ", and", "or", "and the", ", the", "or the", ", and the")


def claim_plan(scan: Scan) -> None:
    scan.take("trip_idiom")
    _claim_day_trips(scan)
    claim_appointments(scan)
    for match in scan.find("the <daypart> one"):  # and not one o'clock
        scan.sentence.claim(match.end - 1, match.end, "plan")
    claim_day_hours(scan)
    _claim_day_starts(scan)
    claim_limits(scan)
    named = find_listed(scan)
    _claim_arranged(scan, named)
    _claim_named(scan, [each for each in named if scan.sentence.claims[each.start] == "listed"])
    _claim_unlisted(scan)
    _claim_days(scan)
    for match in scan.find("travel_by"):
        is_hired = match.meaning == "car" and scan.says("rent | hire | rental | renting | hiring")
        finding = Finding("plan", match.start, match.end, match.meaning)
        if is_hired or _op(scan, finding) == "set":
            scan.explain(match, *scan.take("not_by"))
            finding.note = _BY_DAY if "by_night" in match else ""
            scan.claim("travel_by", finding) if not is_hired else None
        else:
            scan.claim("travel_by", finding, op="avoid")


def _claim_day_starts(scan: Scan) -> None:
    for match in scan.find("day_start"):
        if day := scan.at(
            "on <a_day>", match.end
        ):  # it is not for every day, and nor is that the trip's date
            scan.sentence.claim(match.start, day.end, "plan")
            scan.give_up(Finding("plan", match.start, day.end, None))
            continue
        hours = hours_in(replace(match, meaning="at"), is_late=False)[0] if match.meaning == "at" else None
        starts = hours or Hours(Window(), LATE_START)
        scan.claim(
            "day_starts",
            Finding("plan", match.start, match.end, starts, "drop" if match.meaning == "early" else "set"),
        )


def is_arranged(scan: Scan) -> bool:
    """With the flights and the bed both seen to, what is left to ask for is the days."""
    if not scan.says("arranged") or scan.says("need | want | find | cheapest | (looking | search) for | but"):
        return False
    claim_plan(scan)
    return {"has_tickets", "own_stay"} <= {claim.field for claim in scan.claims}


def _op(scan: Scan, finding: Finding) -> Op:
    """Two refusals, as in "don't skip it", keep it."""
    lead = finding.start - (scan.word(finding.start - 1) == "the")
    if must := scan.before("must", lead, 6):
        finding.marker = must.start
        return "set"
    markers = [*filter(None, [scan.before("been_there", lead)])] or markers_before(scan, finding.start)
    after = scan.at("<marker_after> | <not_for_us>", finding.end)
    for marker in markers or filter(None, [after]):
        marker.claim("marker")
    if (
        len(markers) > 1
        or (markers and markers[0].meaning == "allow")
        or (not markers and after and "fine" in after)
    ):
        return "allow"
    return "avoid" if markers or after else "set"


def _claim_day_trips(scan: Scan) -> None:
    """By itself, "a day trip to Oxford" is a trip of one day."""
    if not (scan.situation.shown.towns or scan.says("<duration> | weekend")):
        return
    if scan.situation.asked == "day_trip":
        places = (place_at(scan, at) for at in range(len(scan.sentence)) if scan.is_content(at))
        if place := next(filter(None, places), None):
            _claim_day_trip(scan, Finding("plan", place.start, place.end, None), [place])
    for match in scan.find("<for_the_day> | <outing>"):
        if scan.before("#number | multi", match.start) and not match.typed.lower().endswith("s"):
            continue  # "a 5 day trip"
        at, found = match.end + (scan.word(match.end) == "out"), list[Mention]()
        while scan.word(at) in (("and", ",") if found else ("to", "in")) and (
            place := place_at(scan, at + 1 + (scan.word(at + 1) == "to"), is_led=not found)
        ):
            found.append(place)
            at = place.end
        before = (place_at(scan, start) for start in range(max(0, match.start - 3), match.start))
        found = found or [place for place in before if place and place.end == match.start][:1]
        if found or "outing" in match:
            ends = [match.start, match.end, *(end for place in found for end in (place.start, place.end))]
            _claim_day_trip(scan, Finding("plan", min(ends), max(ends), None), found)


def _claim_day_trip(scan: Scan, finding: Finding, places: list[Mention]) -> None:
    clause = clause_at(scan, finding.start)
    op, days = _op(scan, finding), list(days_in(scan, clause))
    scan.explain(*scan.within("pinning", clause))
    for place in places or (None,):
        scan.claim("day_trip", finding, with_when(scan, finding, days, PlanEntry("", place=place)), op=op)


def _claim_arranged(scan: Scan, named: list[Finding]) -> None:
    request = scan.request if isinstance(scan.request, TripRequest) else TripRequest()
    is_own = request.own_stay or any(stop.own_stay for stop in request.at_stops.values())
    for pattern, stay in (
        ("hosts", "your hosts’ home"),
        ("no_room", "your own lodging"),
        ("room_wanted", ""),
    ):
        for match in scan.find(pattern) if stay or is_own else ():
            finding = Finding("plan", match.start, match.end, stay)
            scan.claim("own_stay", finding, stay if not stay or _op(scan, finding) == "set" else "")
    for match in scan.find("<arranged> | staying at"):
        clause = clause_at(scan, match.start)
        if markers_before(scan, match.start) or scan.says("havent | hasnt | yet | not", clause):
            continue
        if scan.says("outing_word", clause) and not scan.says(
            "<a_stay> | flight | flights | staying", clause
        ):
            continue
        hotels = [each for each in named if each.start in clause and each.value[0].kind == "hotel"]
        name = (
            hotels[0]
            if hotels
            else name_after(scan, match.end)
            or next(filter(None, (name_after(scan, m.end) for m in scan.within("at", clause))), None)
        )
        rooms, fares = scan.within("a_stay", clause), scan.within("fare_word", clause)
        fares = [each for each in fares if _is_the_way_there(scan, each)]
        name = name if rooms or not scan.says("ticket | tickets", clause) else None
        if room := name or next(iter(rooms), None):
            title = (
                hotels[0].value[0].name
                if hotels
                else scan.sentence.typed(name.start, name.end)
                if name
                else "your booked lodging"
            )
            scan.claim("own_stay", Finding("plan", room.start, room.end, title))
        for fare in fares[:1]:
            scan.claim("has_tickets", Finding("plan", fare.start, fare.end, True))
        for each in (
            (match, *rooms, *fares, *scan.within("already | all | own", clause)) if room or fares else ()
        ):
            each.claim("plan")
    for match in scan.find("(stay | room | rooms) at"):
        if name := name_after(scan, match.end):
            scan.claim("hotel", name, PlanEntry(scan.sentence.typed(name.start, name.end)))


def _is_the_way_there(scan: Scan, fare: Span) -> bool:
    """ "Our tickets are booked" is, but not "Louvre tickets"."""
    is_for_something = scan.is_content(fare.start - 1) or scan.word(fare.end) in ("for", "to")
    return not (scan.word(fare.start).startswith("ticket") and is_for_something)


def _claim_named(scan: Scan, named: list[Finding]) -> None:
    days = [
        day
        for clause in dict.fromkeys(clause_at(scan, each.start) for each in named)
        for day in days_in(scan, clause)
    ]
    for earlier, finding in zip([None, *named], named, strict=False):
        is_swapped = scan.before("swap_out", finding.start) and scan.word(finding.end) in (
            "for",
            "with",
            "and",
        )
        finding.op = "avoid" if is_swapped else _op(scan, finding)
        if (
            earlier
            and finding.op == "set"
            and scan.between(earlier, finding).lower() in _JOINTS
            and not scan.says("swap_out")
        ):
            finding.op = earlier.op
        if (
            scan.situation.asked == "sight"
            and not scan.at("question", 0)
            and not scan.says("<pinning> | <marker>")
        ):
            finding.op = "add"
    for finding in named:
        clause, entry = (
            clause_at(scan, finding.start),
            PlanEntry(scan.sentence.typed(finding.start, finding.end), finding.value),
        )
        entry = with_when(scan, finding, days, entry)
        if finding.op == "set" and scan.says("closed | shut | sold out", clause):
            scan.give_up(finding)
            continue
        if finding.op == "set" and scan.says("denial", range(clause.start, finding.start)):
            is_scorned = scan.says("scorn", clause)
            finding.op = "avoid" if is_scorned else "set"
            if not (is_scorned or scan.says("must", clause)):
                scan.give_up(finding)
                continue
            scan.explain(Finding("plan", clause.start, finding.start, None))
            scan.sentence.claim(clause.start, finding.start, "plan")
        is_bare = not scan.unread and finding.value[0].day == 0 and "?" not in scan.sentence.text
        if finding.op == "set" and not (
            entry.days or entry.hours or is_bare or scan.says("<pinning> | <lead>", clause)
        ):
            scan.sentence.claim(finding.start, finding.end, None)
            continue
        scan.explain(*scan.within("<pinning> | <swap_out> | hotel | already", clause))
        scan.claim("hotel" if finding.value[0].kind == "hotel" else "sight", finding, entry)


def _claim_unlisted(scan: Scan) -> None:
    """A must-see that no plan lists yet."""
    for match in scan.find(
        "<must> | add | include | see | visit | want to do | <swap_out> (it | that) (for | with)"
        if scan.situation.shown.towns
        else "<must> | see"
    ):
        at, is_a_must = match.end, "must" in match
        while name := name_after(
            scan, at, may_be_small=scan.word(at) == "the" or scan.word(match.start) == "must"
        ):
            text = scan.sentence.typed(name.start, name.end)
            if (not (is_a_must or scan.word(at) == "the") and candidates(text)) or markers_before(
                scan, match.start
            ):
                break
            match.claim("plan")
            scan.claim(
                "sight",
                name,
                with_when(scan, name, list(days_in(scan, clause_at(scan, name.start))), PlanEntry(text)),
            )
            at = name.end + (scan.word(name.end) == ",")
            at += scan.word(at) == "and"


def _claim_days(scan: Scan) -> None:
    """A free day, and the hour of leaving on the last."""
    for match in scan.find("freeing"):
        op = _op(scan, Finding("plan", match.start, match.end, None))
        for day in days_in(scan, clause_at(scan, match.start)):
            match.claim("plan")
            if (entry := with_when(scan, day, [day], PlanEntry(""))).hours:
                scan.claim("doubt", day, _PART_OF_A_DAY)
            else:
                scan.claim("free_day", day, entry, op=op)
    for match in scan.find(
        "(leave | leaving | flying [out | home] | departing) <window> on the (last | final) day"
    ):
        if leaves := hours_in(match.parts("window")[0], is_late=False)[0]:
            scan.claim("returns", Finding("plan", match.start, match.end, leaves))
