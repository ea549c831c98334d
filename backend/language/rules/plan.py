"""Reads what a trip's travellers have arranged, and their changes to its days: sights, day trips and free days.

These come before the survey, or "move it to Friday" would move the trip, and "staying with friends" would add to the party.
"""

from collections.abc import Iterator
from dataclasses import replace
from datetime import time, timedelta

from backend.domain.request import TripRequest, Window
from backend.language.claims import Op
from backend.language.dates.phrases import find_dates
from backend.language.rules.listed import find_listed
from backend.language.rules.scan import Finding, Scan
from backend.language.rules.stance import markers_before
from backend.language.sentence import Span
from backend.language.values import Hours, Mention, PlanEntry, hours_in
from backend.places import candidates, gazetteer
from backend.places.entry import key_of

FIELDS = (
    "sight",
    "day_trip",
    "free_day",
    "swapped_days",
    "hotel",
    "own_stay",
    "travel_by",
    "has_tickets",
    "day_starts",
)
_LATE_START = time(10, 30)
_MEALS = {"lunch": Window(after=time(12), before=time(14)), "dinner": Window(after=time(18), before=time(21))}
_JOINTS = ("and", ",", ", and", "or", "and the", ", the", "or the", ", and the")
_LONGEST_NAME = 5


def claim_plan(scan: Scan) -> None:
    _claim_day_trips(scan)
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
            scan.claim("travel_by", finding) if not is_hired else None
        else:
            scan.claim("travel_by", finding, op="avoid")
    for match in scan.find("day_start"):
        hours = hours_in(replace(match, meaning="at"), is_late=False)[0] if match.meaning == "at" else None
        starts = hours or Hours(Window(), _LATE_START)
        scan.claim(
            "day_starts",
            Finding("plan", match.start, match.end, starts, "drop" if match.meaning == "early" else "set"),
        )


def _clause(scan: Scan, at: int) -> range:
    return Scan.of(scan.sentence.text, scan.situation).clause_of(at)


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


def _when(scan: Scan, span: Span, days: list[Finding], entry: PlanEntry) -> PlanEntry:
    """With the day and the hours that are said after it, or else before."""
    clause = _clause(scan, span.start)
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
    hours = next((window for meal, window in _MEALS.items() if scan.says(meal, clause)), None)
    for match in scan.find("window", claimed=True):
        if (
            match.start in clause
            and scan.sentence.claims[match.end - 1] in (None, "hours")
            and (said := hours_in(match, hours == _MEALS["dinner"])[0])
        ):
            match.claim("hours")
            hours = Window(after=said.moment, before=said.moment) if said.moment else said.window
    return replace(entry, days=near[0].value if near else (), hours=hours)


def _claim_day_trips(scan: Scan) -> None:
    """By itself, "a day trip to Oxford" is a trip of one day."""
    if not (scan.situation.shown.towns or scan.says("<duration> | weekend")):
        return
    if scan.situation.asked == "day_trip":
        places = (_place_at(scan, at) for at in range(len(scan.sentence)) if scan.is_content(at))
        if place := next(filter(None, places), None):
            _claim_day_trip(scan, Finding("plan", place.start, place.end, None), [place])
    for match in scan.find("<for_the_day> | <outing>"):
        if scan.before("#number | multi", match.start) and not match.typed.lower().endswith("s"):
            continue  # "a 5 day trip"
        at, found = match.end + (scan.word(match.end) == "out"), list[Mention]()
        while scan.word(at) in (("and", ",") if found else ("to", "in")) and (
            place := _place_at(scan, at + 1 + (scan.word(at + 1) == "to"), is_led=not found)
        ):
            found.append(place)
            at = place.end
        before = (_place_at(scan, start) for start in range(max(0, match.start - 3), match.start))
        found = found or [place for place in before if place and place.end == match.start][:1]
        if found or "outing" in match:
            ends = [match.start, match.end, *(end for place in found for end in (place.start, place.end))]
            _claim_day_trip(scan, Finding("plan", min(ends), max(ends), None), found)


def _claim_day_trip(scan: Scan, finding: Finding, places: list[Mention]) -> None:
    clause = _clause(scan, finding.start)
    op, days = _op(scan, finding), list(days_in(scan, clause))
    scan.explain(*scan.within("pinning", clause))
    for place in places or (None,):
        scan.claim("day_trip", finding, _when(scan, finding, days, PlanEntry("", place=place)), op=op)


def _place_at(scan: Scan, start: int, *, is_led: bool = False) -> Mention | None:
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
        clause = _clause(scan, match.start)
        if markers_before(scan, match.start) or scan.says("havent | hasnt | yet | not", clause):
            continue
        hotels = [each for each in named if each.start in clause and each.value[0].kind == "hotel"]
        name = (
            hotels[0]
            if hotels
            else _name_after(scan, match.end)
            or next(filter(None, (_name_after(scan, m.end) for m in scan.within("at", clause))), None)
        )
        rooms, fares = scan.within("a_stay", clause), scan.within("fare_word", clause)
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
    for match in scan.find("another_room") if scan.situation.shown.towns else ():
        scan.claim("hotel", Finding("plan", match.start, match.end, PlanEntry(""), "avoid"))
    for match in scan.find("(stay | room | rooms) at"):
        if name := _name_after(scan, match.end):
            scan.claim("hotel", name, PlanEntry(scan.sentence.typed(name.start, name.end)))


def _name_after(scan: Scan, at: int, *, may_be_small: bool = False) -> Finding | None:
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


def _claim_named(scan: Scan, named: list[Finding]) -> None:
    days = [
        day
        for clause in dict.fromkeys(_clause(scan, each.start) for each in named)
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
    leaving = [
        each.value[0]
        for each in named
        if each.op == "avoid" and each.value[0].day and each.value[0].kind != "hotel"
    ]
    is_exchange = len(named) == 2 and scan.says("swap | switch") and all(each.value[0].day for each in named)
    for finding in named:
        clause, entry = (
            _clause(scan, finding.start),
            PlanEntry(scan.sentence.typed(finding.start, finding.end), finding.value),
        )
        entry = _when(scan, finding, days, entry)
        if is_exchange:
            other = next(each for each in named if each is not finding)
            finding.op, entry = "set", replace(entry, days=(other.value[0].day,))
        elif finding.op == "set" and leaving and not entry.days and leaving[0].town == finding.value[0].town:
            entry = replace(entry, days=(leaving[0].day,))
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
        "<must> | add | include | see | visit | <swap_out> (it | that) (for | with)"
        if scan.situation.shown.towns
        else "<must> | see"
    ):
        at, is_a_must = match.end, "must" in match
        while name := _name_after(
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
                _when(scan, name, list(days_in(scan, _clause(scan, name.start))), PlanEntry(text)),
            )
            at = name.end + (scan.word(name.end) == ",")
            at += scan.word(at) == "and"


def _claim_days(scan: Scan) -> None:
    """Frees a day, swaps two, or tells the way home from the way out by its day."""
    shown, request = scan.situation.shown, scan.request
    for match in scan.find("freeing"):
        op = _op(scan, Finding("plan", match.start, match.end, None))
        for day in days_in(scan, _clause(scan, match.start)):
            match.claim("plan")
            scan.claim("free_day", day, _when(scan, day, [day], PlanEntry("")), op=op)
    for match in scan.find("swap | switch") if not scan.claims else ():
        if len(days := list(days_in(scan, range(match.end, len(scan.sentence))))) == 2 and all(
            day.value for day in days
        ):
            match.claim("plan")
            scan.claim("swapped_days", days[0], PlanEntry("", days=(days[0].value[0], days[1].value[0])))
        else:
            scan.unused.update(at for day in days for at in range(day.start, day.end))
    if (
        request
        and request.end_date
        and request.nights % 7
        and (verb := next(iter(scan.find("(<leaving> | fly | flight) [on] <weekday>")), None))
    ):
        hours = next(iter(scan.find("window")), None)
        if hours and verb.whole("weekday", -1) == request.end_date.weekday() and shown.towns:
            verb.claim("plan")
            scan.claim("returns", Finding("plan", hours.start, hours.end, hours_in(hours, is_late=False)[0]))
