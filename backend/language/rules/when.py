"""Decides what each date and time of day is for: the start, the end, the arrival or the way back."""

from dataclasses import replace
from datetime import date, timedelta
from itertools import pairwise

from backend.domain.request import JOURNEYS, Category
from backend.language.dates.phrases import DatePhrase, in_month_of
from backend.language.rules.scan import Finding, Scan
from backend.language.rules.stance import is_past
from backend.language.values import Flexibility, Hours, Length, hours_in, part_of_day
from backend.language.vocabulary import words

_LEAD_UP = timedelta(7)
RED_EYE = "21:00-05:00"


def time_field(category: Category | None, leg: str) -> str:
    if category == "car":
        return "dropoff_time" if leg == "end" else "pickup_time"
    return "at" if category == "restaurant" else {"arrive": "arrives", "end": "returns"}.get(leg, "departs")


def claim_dates(scan: Scan, category: Category | None) -> None:
    dates = _wanted_dates(scan)
    _claim_flexibility(scan, dates)
    _claim_length(scan)
    is_one_way = scan.request and scan.request.start_date and not scan.request.end_date
    adds_return = (
        bool(is_one_way)
        and any(each.op in ("set", "allow") for each in scan.all("way"))
        and scan.says("return")
    )
    for finding in scan.all("way"):
        if finding.op == "set":
            scan.claim("way", finding)
        else:
            scan.give_up(finding)
    first: Finding | None = None
    has_end = False
    for finding in [each for each in dates if each in scan.findings]:
        phrase, leg = finding.value, scan.leg_before(finding.start)
        leg = "end" if len(dates) == 1 and _named_way(scan) == "end" else leg
        is_leaving_hotel = category == "hotel" and scan.before("leaving", finding.start) is not None
        is_day = phrase.grain == "day"
        is_other_day = first and is_day and first.value.grain == "day" and first.value.first != phrase.first
        is_told = (
            phrase.day
            and phrase.day.days_on is not None
            and scan.says("subject", scan.clause_of(finding.start))
        )  # "I work the next day"
        if scan.before("beside_day", finding.start) and is_day:
            scan.claim("dates", finding, replace(phrase, grain="open"))  # "after Wednesday" is no one day
        elif scan.word(finding.start - 1) == "or" and first:
            scan.unused.add(finding.start - 1)
            scan.give_up(finding)
        elif first is None and not (leg == "end" and is_day and _may_end_alone(scan, category)):
            is_answer = (scan.situation.asked == "end_date" or adds_return) and not leg
            is_end = len(dates) == 1 and (is_answer or (is_leaving_hotel and scan.request is not None))
            name = "end_date" if is_end else "start_date" if leg in ("start", "arrive") else "dates"
            scan.claim(name, finding, _with_last_night(scan, phrase) if category == "hotel" else phrase)
            first = finding
            if leg == "arrive" and category in ("flight", "anywhere") and is_day:
                scan.claim("arrival_date", finding)
        elif first and leg == "arrive" and category in JOURNEYS and is_day:
            scan.claim("arrival_date", finding)
        elif not has_end and (leg == "end" or (is_other_day and not is_told)):
            is_night = category == "hotel" and scan.at("last_night", finding.start - 1) is not None
            scan.claim("end_date", finding, _with_last_night(scan, phrase, is_night))
            has_end = True
        elif not (first and (phrase.holds(first.value) or first.value.holds(phrase))):
            scan.give_up(finding)


def _named_way(scan: Scan) -> str:
    """`start` or `end`, if a change to a journey there and back speaks of only one of its two ways."""
    ways = {match.meaning for match in scan.find("one_of_two_ways", claimed=True)}
    is_one_thing = sum(each.op == "set" for each in scan.all("time")) < 2 and len(scan.all("date")) < 2
    return ways.pop() if scan.request and scan.request.end_date and len(ways) == 1 and is_one_thing else ""


def _may_end_alone(scan: Scan, category: Category | None) -> bool:
    """ "Fly back to Leeds tomorrow" gives the day of that flight, and no return."""
    is_homeward = scan.request is None and (
        any(each.cue == "back" for each in scan.places[:1])
        or (len(scan.all("date")) == 1 and scan.says("(home | back) to"))
    )
    return category is not None and not (is_homeward and category in JOURNEYS) and not scan.says("day_return")


def _wanted_dates(scan: Scan) -> list[Finding]:
    """Less those that are refused, part of a story, or made needless by an exact one."""
    dates = scan.all("date")
    for earlier, finding in pairwise(list(dates)):
        is_impossible = (earlier.value.last or date.min) < scan.situation.today
        if is_impossible and scan.between(earlier, finding) == ",":  # "31 February, 12 March"
            scan.findings.remove(earlier)
            dates.remove(earlier)
        is_apart = (
            scan.clause_of(earlier.start) != scan.clause_of(finding.start)
            and scan.leg_before(finding.start) != "end"
        )
        if (
            is_apart
            and not finding.is_background
            and earlier.value.grain == "day"
            and timedelta()
            < (earlier.value.first or date.min) - (finding.value.first or date.max)
            <= _LEAD_UP
        ):
            earlier.is_background = (
                True  # nobody comes back before they leave, so it dates the reason for going
            )
        # "The wedding is on 19 June, so we fly on the 17th."
        is_around = finding.value.grain == "range" and earlier.value.grain == "day"
        if (
            earlier.is_background
            or is_around
            or (earlier.op == "set" and scan.leg_before(earlier.start) == "arrive")
        ):
            finding.value = in_month_of(earlier.value, finding.value, scan.situation.today)
    wanted = [each for each in dates if each.op in ("set", "allow")]
    plain = [each for each in wanted if not _is_told(scan, each, wanted)]
    if len(plain) == 2:
        going, coming = reversed(plain) if scan.leg_before(plain[0].start) == "end" else plain
        dated = in_month_of(coming.value, going.value, scan.situation.today)
        if dated.first and dated.first <= (coming.value.first or dated.first):
            going.value = dated
        plain = [going, coming] if scan.leg_before(coming.start) == "end" else plain
    outward = [each for each in plain if scan.leg_before(each.start) != "end"]
    exact = [each for each in outward if each.value.grain in ("day", "range")]
    for finding in dates:
        phrase, day = finding.value, next((other for other in exact if other is not finding), None)
        if finding not in plain:
            if finding.is_background or not exact or finding.op != "avoid":
                scan.give_up(finding)
        elif day and finding in outward and (phrase.grain in ("period", "weekend") or phrase.is_holiday):
            # "In July, the 12th" and "a girls' weekend, 8-10 October" each give one date.
            if phrase.grain == "period" and phrase.first and day.value.day and not day.value.day.fixed:
                inside = day.value.day.first_from(max(phrase.first, scan.situation.today))
                day.value = replace(day.value, first=inside, last=inside)
            if not (phrase.holds(day.value) or phrase.is_holiday or _is_any_weekend(scan, finding)):
                scan.give_up(finding)
            plain.remove(finding)
    for finding in plain:
        finding.op = "set"
    return plain


def _is_told(scan: Scan, finding: Finding, dates: list[Finding]) -> bool:
    """Whether a date belongs to a story. The user's own plans may date the request: "I'm in Rome on Friday"."""
    if finding.value.grain == "weekend" and scan.before("a #word", finding.start) and len(scan.clauses) > 1:
        return True  # "we keep talking about a ski weekend"
    if not finding.is_background:
        return False
    clause, leg = scan.clause_of(finding.start), scan.leg_before(finding.start)
    if (finding.value.last or scan.situation.today) < scan.situation.today or is_past(scan, clause):
        return True
    asked = [each for each in dates if not each.is_background]
    if any((scan.leg_before(each.start) == "end") == (leg == "end") for each in asked):
        return True
    return not (leg or scan.says("<our_own> | <cue> | <asking>", clause) or scan.says("that_day"))


def _is_any_weekend(scan: Scan, finding: Finding) -> bool:
    """Whether its words leave open which weekend it is."""
    return all(scan.at("the | long | weekend | week | end", at) for at in range(finding.start, finding.end))


def _with_last_night(scan: Scan, phrase: DatePhrase, is_listed: bool = False) -> DatePhrase:
    """ "Friday and Saturday night" ends on Sunday."""
    is_listed = is_listed or any(scan.word(at) == "and" for at in range(phrase.start, phrase.end))
    if not (is_listed and scan.word(phrase.end) in ("night", "nights")):
        return phrase
    scan.sentence.claim(phrase.end, phrase.end + 1, "date")
    scan.findings = [each for each in scan.findings if each.start != phrase.end]
    return replace(phrase, includes_last_night=True)


def _claim_flexibility(scan: Scan, dates: list[Finding]) -> None:
    for finding in scan.all("flexibility"):
        scan.claim("flexibility", finding, op="drop" if finding.op in ("avoid", "drop") else "set")
    periods = [each.value for each in dates if each.value.grain == "period"]
    for finding in dates:  # in "the weekend in Rome in April", it is one of April's and not the coming one
        if finding.value.grain == "weekend" and _is_any_weekend(scan, finding):
            is_unsaid = scan.word(finding.start) != "the" and scan.situation.only == "trip"
            if is_unsaid or (periods and not any(period.holds(finding.value) for period in periods)):
                weekend = Flexibility("weekend", is_long="long" in finding.value.text.lower())
                scan.claim("flexibility", finding, weekend)
                scan.findings.remove(finding)


def _claim_length(scan: Scan) -> None:
    """Of "3 nights 4 days", the nights; otherwise the last that is not part of a story."""
    lengths = [each for each in scan.all("length") if each.op == "set" and isinstance(each.value, Length)]
    nights = {each.value.days for each in lengths if each.value.in_nights}
    lengths = [each for each in lengths if each.value.in_nights or each.value.days - 1 not in nights]
    chosen = max(reversed(lengths), key=lambda each: not each.is_background, default=None)
    days = [each for each in scan.all("date") if each.value.grain in ("day", "range")]
    is_spanned = len(days) > 1 or any(each.value.grain == "range" for each in days)
    is_aside = chosen and (
        chosen.is_background
        or (
            not any(d.start in scan.clause_of(chosen.start) for d in days)
            and scan.says("off | for", (chosen.start, chosen.end))
        )
    )
    chosen = None if is_spanned and is_aside else chosen  # "I've a week off", and then the dates
    for finding in scan.all("length"):
        if finding is chosen:
            scan.claim("length", finding)
        elif finding in lengths or finding.op != "set":
            scan.give_up(finding)


def claim_times(scan: Scan, category: Category | None) -> None:
    sentence, times = scan.sentence, scan.all("time")
    # "Tonight" and "this evening" were claimed as dates, but they are times too.
    in_dates = [part for part in scan.find("daypart", claimed=True) if sentence.claims[part.start] == "date"]
    parts = in_dates + [part for each in times for part in each.value.parts("daypart") if each.op == "set"]
    is_dinner = category == "restaurant" and not scan.says("morning_meal")
    is_late = is_dinner or any(part.meaning >= "12" for part in parts)
    is_dated = any(each.field == "dates" or each.field.endswith("_date") for each in scan.claims)
    for part in in_dates if category in JOURNEYS and is_dated else ():
        finding = Finding("date", part.start, part.end, Hours(part_of_day(part)))
        scan.claim(time_field(category, scan.leg_before(part.start)), finding)
    for finding in times:
        match = finding.value
        is_told = finding.is_background and not scan.says("travel_verb", scan.clause_of(finding.start))
        if is_told and (category in JOURNEYS or len(times) > 1):  # "my meeting starts at 2"
            scan.give_up(finding)
            continue
        hours, finding.note = hours_in(match, is_late)
        usual = "arrive" if scan.word(finding.start) == "by" and category in JOURNEYS else ""
        leg, named = scan.leg_before(finding.start) or _leg_after(scan, finding) or usual, _named_way(scan)
        if (named, leg) == ("end", "arrive"):  # no field holds the hour of getting home
            scan.give_up(finding)
            continue
        leg = leg if leg == "arrive" else named or leg
        name = time_field(category, leg)
        if name == "pickup_time" and any(claim.field == name for claim in scan.claims):
            name = "dropoff_time"
        is_plain_night = words().spellings.get(said := match.typed.lower(), said).endswith("night")
        is_vague = match.meaning == "part" and (is_plain_night or category == "hotel")
        if match.value("daypart") == RED_EYE and finding.op != "set" and category in ("flight", "anywhere"):
            scan.claim("no_red_eye", finding, True, op="set" if finding.op == "avoid" else "drop")
        elif hours is None or (category == "trip" and not (leg or scan.says("<fare_word> | fly | flying"))):
            scan.give_up(finding)
        elif category in JOURNEYS or not is_vague:
            scan.explain(*scan.find("leg") if category == "trip" else ())
            scan.claim(name, finding, hours)


def _leg_after(scan: Scan, finding: Finding) -> str:
    """ "A morning arrival", "an evening return", or a time that follows the day of the return."""
    if (after := scan.at("leg_noun", finding.end)) is not None:
        return after.meaning
    if scan.request and not scan.all("date") and scan.says("way back | return (flight | leg | trip)"):
        return "end"
    ends = [claim for claim in scan.claims if claim.field == "end_date"]
    return "end" if any(0 <= finding.start - claim.end <= 1 for claim in ends) else ""
