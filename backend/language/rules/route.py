"""Decides what each place is for: the origin, the destination, a further leg, a stop, or somewhere to avoid."""

from dataclasses import dataclass, replace
from itertools import pairwise

from backend.domain.place import Place
from backend.domain.request import JOURNEYS, Category
from backend.language.claims import Several
from backend.language.rules.scan import Finding, Scan
from backend.language.values import Length, Mention, Stay
from backend.places import gazetteer
from backend.places.entry import Entry

# Airports this close together serve one place, so "A or B" between them is one search.
_SAME_PLACE_KM = 130


def best(scan: Scan, mention: Mention) -> Entry:
    return gazetteer.ranked(list(mention.candidates), scan.situation.buyer.country)[0]


def is_place(mention: Mention, place: Place | None) -> bool:
    return place is not None and any(
        entry.name == place.name or (entry.kind == "airport" and entry.codes[0] in place.codes)
        for entry in mention.candidates
    )


def clarity(finding: Finding) -> tuple[bool, bool, bool]:
    mention = finding.value
    return bool(mention.candidates), not finding.is_background, mention.is_clear


def wanted_places(scan: Scan) -> list[Finding]:
    """Other fields have had their turn by now, and may have explained a doubtful name."""
    free = [each for each in scan.all("place") if scan.sentence.claims[each.start] in (None, "place")]
    return [each for each in free if each.op in ("set", "allow") and each.value.cue != "made"]


def join_choices(scan: Scan, category: Category | None) -> Several | None:
    """Makes one finding of "JFK, LGA or Newark". Destinations that are far apart are to be compared."""
    sentence, places = scan.sentence, [each for each in wanted_places(scan) if each.value.candidates]
    for first, second in reversed(list(pairwise(places))):
        joint = scan.at("choice", first.end)
        between = sentence.typed(first.end, second.start)
        is_list = between == "," and bool(second.value.alternatives)
        is_weighed = between.lower() == "and" and scan.before("deciding", first.start) is not None
        if (
            (joint and joint.end == second.start)
            or is_list
            or is_weighed
            or (between == "/" and len(places) > 2)
        ):
            others = (replace(second.value, alternatives=()), *second.value.alternatives)
            cue = "destination" if is_weighed else first.value.cue
            first.value = replace(first.value, is_clear=True, cue=cue, alternatives=others, end=second.end)
            first.end = second.end
            sentence.claim(first.start, first.end, "place")
            scan.findings.remove(second)
    for finding in wanted_places(scan):
        mention = finding.value
        is_origin = mention.cue == "origin" or scan.sentence.word(finding.end) == "to"
        is_spread = any(
            best(scan, mention).km_from(best(scan, other)) > _SAME_PLACE_KM for other in mention.alternatives
        )
        if mention.alternatives and not is_origin and (is_spread or category not in ("flight", "anywhere")):
            for part, each in enumerate((replace(mention, alternatives=()), *mention.alternatives), 1):
                scan.claim("destination", finding, each, part=part)
            scan.findings.remove(finding)
            scan.take("deciding")
            return "compare"
    return None


def claim_route(scan: Scan, category: Category | None) -> None:
    """For a journey, a trip, or a message of no known category."""
    refused = [each for each in scan.all("place") if each.op in ("avoid", "drop")]
    places = wanted_places(scan)
    if category == "trip":
        for finding in (
            each for each in scan.all("place") if each.value.cue == "made" and each.value.candidates
        ):
            if lead := scan.before("passport [is] from", finding.start):
                finding.start = lead.start
                scan.claim("passport", finding, best(scan, finding.value).country)
        places = _claim_stays(scan, places)
        if scan.situation.shown.towns:
            return _claim_stops(scan, places, refused)
    ends = _replacements(scan, places, refused)
    for finding in (each for each in refused if each in scan.findings):
        if not finding.value.candidates:
            scan.give_up(finding)
        else:
            scan.claim(
                "stops" if category == "trip" else "avoided_airports",
                finding,
                op="avoid" if category == "trip" else "add",
            )
    if category in JOURNEYS:
        places = _claim_legs(scan, places)
    has_destination = category == "anywhere" or any(claim.field == "destination" for claim in scan.claims)
    roles = {
        finding: _role(scan, finding, places, category) for finding in places if finding not in ends.values()
    }
    for finding in sorted(roles, key=clarity, reverse=True):
        if roles[finding] in ("origin", "destination") and _may_be_an_end(scan, finding):
            ends.setdefault(roles[finding], finding)
    if has_destination:
        ends.pop("destination", None)
    bare = [each for each, role in roles.items() if not role and each.value.candidates]
    vacant = [
        name
        for name in ("origin", "destination")
        if name not in ends and not (has_destination and name == "destination")
    ]
    ends |= _by_position(scan, bare, vacant, category)
    for name, finding in ends.items():
        scan.claim(
            name,
            finding,
            op="set",
            is_sure=finding.value.is_clear and (bool(roles.get(finding)) or not scan.unread),
        )
    for finding in (each for each in roles if each not in ends.values() and each.value.is_clear):
        _claim_spare(scan, finding, ends, category)
    return None


def _role(scan: Scan, finding: Finding, places: list[Finding], category: Category | None) -> str:
    """`origin`, `destination`, another cue that is neither, or "" for a place that may fill a gap."""
    mention, sentence = finding.value, scan.sentence
    if scan.before("names_origin", finding.start):
        return "origin"
    if mention.cue == "back" and finding is places[0]:
        return "destination" if sentence.word(finding.start - 1) == "to" else "origin"
    if mention.cue in ("origin", "destination", "back", "via"):
        return str(mention.cue)
    after = next((each for each in places if 0 <= each.start - finding.end <= 2), None)
    if (
        after
        and after.value.cue == "destination"
        and (after.value.candidates or after.start - finding.end == 1)
    ):
        return "origin"
    if mention.cue == "state" or (mention.cue == "inside" and category not in JOURNEYS):
        return "destination" if mention.candidates or sentence.word(finding.start - 1) != "the" else "none"
    return ""


def _may_be_an_end(scan: Scan, finding: Finding) -> bool:
    """ "Flight to Xyzzy" names a place that we lack; "I want to unwind" does not."""
    sentence, start = scan.sentence, finding.start
    if finding.value.candidates and not finding.value.is_misspelt:
        return True
    if finding.is_background or (
        scan.situation.request
        and not scan.situation.asked
        and not finding.value.candidates
        and not sentence.is_capitalised(start)
    ):
        return False
    if sentence.is_capitalised(start) or sentence.word(start - 1) != "to":
        return sentence.word(start - 1) != "the"
    return sentence.claims[max(0, start - 2)] is not None or start - 2 in scan.explained or start == 1


def _by_position(
    scan: Scan, bare: list[Finding], vacant: list[str], category: Category | None
) -> dict[str, Finding]:
    """The roles of places with no cue: the clearest fill the gaps, in the order that they were named."""
    situation, request = scan.situation, scan.situation.request
    if category == "trip":
        listed = [
            each
            for each in bare
            if not scan.before("next_stop", each.start)
            and scan.sentence.claims[each.start - 1] not in ("place", "length")
        ]
        is_answer = situation.asked == "origin"
        if "destination" in vacant and not is_answer:
            return {"destination": max(bare, key=clarity)} if bare else {}
        return {"origin": listed[0]} if "origin" in vacant and listed and listed[0].value.is_clear else {}
    if request and not situation.asked:
        bare = [each for each in bare if each.value.is_clear]
    chosen = sorted(sorted(bare, key=clarity, reverse=True)[: len(vacant)], key=lambda each: each.start)
    if len(chosen) == 2 and chosen[0].value.cue == "inside":  # "a meeting in Zurich, flying Hamburg"
        chosen.reverse()
    if len(chosen) == 1 < len(vacant):
        is_its_airport = request is not None and is_place(chosen[0].value, request.origin)
        is_origin = situation.asked == "origin" or (is_its_airport and situation.asked != "destination")
        vacant = ["origin" if is_origin else "destination"]
    return dict(zip(vacant, chosen, strict=False))


def _replacements(scan: Scan, places: list[Finding], refused: list[Finding]) -> dict[str, Finding]:
    """ "Mumbai instead of Bangalore" changes whichever end Bangalore was."""
    request, new = scan.situation.request, [each for each in places if each.value.candidates]
    for finding in refused if request and len(new) == 1 else ():
        for name in ("origin", "destination"):
            if is_place(finding.value, getattr(request, name)):
                scan.sentence.claim(finding.start, finding.end, "place")
                scan.findings.remove(finding)
                return {name: new[0]}
    return {}


def _claim_spare(scan: Scan, finding: Finding, ends: dict[str, Finding], category: Category | None) -> None:
    entry = best(scan, finding.value) if finding.value.candidates else None
    for name, end in ends.items():
        if entry and end.value.candidates and finding.value.cue in ("", "inside", "back", name):
            there = best(scan, end.value)
            if entry.kind == "airport" and set(entry.codes) < set(there.codes) and category == "flight":
                return scan.claim(name, finding, op="add")  # "London to Paris, from Heathrow"
            if entry.name == there.name or (entry.kind == "country" and entry.country == there.country):
                return None
    if category == "trip" and entry and not finding.is_background and finding.value.cue != "origin":
        return scan.claim("destination", finding, op="add")
    scan.unused.update([finding.start - 1] if finding.value.cue == "via" else [])
    return scan.give_up(finding)


@dataclass
class _Leg:
    origin: Finding | None = None
    destination: Finding | None = None

    @property
    def start(self) -> int:
        return min(end.start for end in (self.origin, self.destination) if end)


def _claim_legs(scan: Scan, places: list[Finding]) -> list[Finding]:
    """Claims each leg of a journey of several. Returns the places left for a plain one, less any of its way back."""
    stops = [
        each
        for each in places
        if each.value.candidates and not each.is_background and each.value.cue != "via"
    ]
    legs = _legs(scan, [each for each in stops if each.value.is_clear or each.value.cue])
    if len(legs) < 2 or not (first := legs[0]).destination:
        return places
    for earlier, leg in pairwise(legs):
        leg.origin, leg.destination = leg.origin or earlier.destination, leg.destination or first.origin

    def is_same(a: Finding | None, b: Finding | None) -> bool:
        if a is None or b is None:
            return True
        here, there = best(scan, a.value), best(scan, b.value)
        return here.name == there.name or bool(set(here.codes) & set(there.codes))

    if (
        len(legs) == 2
        and is_same(legs[1].origin, first.destination)
        and is_same(legs[1].destination, first.origin)
    ):
        first.origin = first.origin or (
            legs[1].destination if legs[1].destination is not first.destination else None
        )
        for name, end in (("origin", first.origin), ("destination", first.destination)):
            if end:
                end.value = replace(end.value, cue=name)
        return [each for each in places if each in (first.origin, first.destination) or each not in stops]
    dates = [each for each in scan.all("date") if each.value.grain == "day" and each.op == "set"]
    for part, leg in enumerate(legs, 1):
        for name, end in (("origin", leg.origin), ("destination", leg.destination)):
            if end:
                scan.claim(name, end, part=part)
    for part, finding in enumerate(dates[: len(legs)], 1):
        scan.claim("start_date", finding, part=part)
        scan.findings.remove(finding)
    scan.take("multi_city")
    return []


def _legs(scan: Scan, stops: list[Finding]) -> list[_Leg]:
    sentence, legs = scan.sentence, [_Leg()]
    for earlier, finding, later in zip([None, *stops], stops, [*stops[1:], None], strict=False):

        def follows(a: Finding | None, b: Finding | None) -> bool:
            if a is None or b is None:
                return False
            is_dashed = a.end == b.start and sentence.tokens[b.start].dashed
            return is_dashed or sentence.typed(a.end, b.start).lower() in ("to", "back to", "->", "→", ">")

        is_to = sentence.word(finding.start - 1) in ("to", "into") or follows(earlier, finding)
        is_from = not is_to and (follows(finding, later) or finding.value.cue in ("origin", "back"))
        is_onward = earlier is not None and any(
            scan.at("onward", at) for at in range(earlier.end, finding.start)
        )
        if not (is_to or is_from or is_onward or finding.value.cue == "destination"):
            continue
        name = "origin" if is_from else "destination"
        is_further = (
            is_onward or finding.value.cue == "back" or follows(earlier, finding) or follows(finding, later)
        )
        is_whole = legs[-1].origin and legs[-1].destination
        if (
            getattr(legs[-1], name)
            or (is_whole and is_further)
            or (finding.value.cue == "back" and legs[-1].destination and name == "origin")
        ):
            if not is_further:
                continue
            legs.append(_Leg())
        setattr(legs[-1], name, finding)
    return legs


def _claim_stays(scan: Scan, places: list[Finding]) -> list[Finding]:
    """Reads a trip that is told stop by stop: "4 days in Rome, 3 days in Florence". Returns the places still to place."""
    towns, lengths = scan.situation.shown.towns, scan.all("length")
    named = [each for each in places if each.value.candidates and each.value.cue != "origin"]
    for finding in list(named) if towns else ():
        if match := scan.before("time_at_stop", finding.start, 7):
            is_known = any(is_place(finding.value, town) for town in towns)
            if match.meaning == "set" and (not is_known or len(towns) == 1):
                continue
            nights = match.whole("count", 1) * (7 if match.value("unit") == "week" else 1)
            scan.findings = [each for each in scan.findings if not match.start <= each.start <= finding.start]
            finding.start, finding.op = (
                match.start,
                "set" if match.meaning == "set" else "less" if match.meaning == "less" else "more",
            )
            scan.claim("stay", finding, Stay(finding.value, nights, is_added=match.meaning == "added"))
            places.remove(finding)
    if towns or len(lengths) < 2:
        return places
    after = {
        each: p
        for each in lengths
        for p in named
        if p.start == each.end + (scan.sentence.word(each.end) in ("in", "at"))
    }
    pairs = max(after, {each: p for each in lengths for p in named if p.end == each.start}, key=len)
    if any(each not in pairs for each in lengths[1:]):
        return places
    whole = lengths[0]
    is_area = whole not in pairs or best(scan, pairs[whole].value).kind in ("country", "region")
    if is_area and whole.value.days >= sum(
        each.value.days for each in lengths[1:]
    ):  # "10 days in Italy, 3 in Rome"
        pairs.pop(whole, None)
    else:
        total = Length(sum(each.value.days for each in lengths), whole.value.in_nights)
        scan.findings.append(Finding("length", whole.start, whole.end, total))
    for length, place in pairs.items():
        scan.claim("stay", length, Stay(place.value, length.value.days))
        scan.findings.remove(length)
    return places


def _claim_stops(scan: Scan, places: list[Finding], refused: list[Finding]) -> None:
    """Changes to the route of a plan."""
    request, towns = scan.situation.request, scan.situation.shown.towns
    known = (*towns, *getattr(request, "also_visiting", ()), request.destination if request else None)
    for finding in refused:
        scan.claim("stops", finding, op="avoid") if finding.value.candidates else scan.give_up(finding)
    is_only, has_set = scan.says("only | just"), False
    for finding in places:
        mention, is_here = finding.value, any(is_place(finding.value, place) for place in known)
        is_led = bool(
            mention.cue or refused or scan.before("adding", finding.start)
        ) and scan.sentence.is_capitalised(finding.start)
        if not (mention.is_clear or is_led or (mention.candidates and refused)):
            continue
        if mention.cue == "origin" or scan.before("names_origin", finding.start):
            scan.claim("origin", finding, op="set")
        elif (
            is_here and finding.op == "set" and scan.unread
        ):  # "Venice sounds crowded" may or may not drop it
            scan.give_up(finding)
        elif is_here and not (is_only and finding.op == "set"):
            scan.claim("stops", finding, op="allow")
        elif (
            refused
            or finding.op == "allow"
            or scan.says("adding")
            or any(claim.op == "add" and claim.field == "stops" for claim in scan.claims)
        ):
            scan.claim("stops", finding, op="add")
        else:
            scan.claim("destination", finding, op="add" if has_set else "set")
            has_set = True
