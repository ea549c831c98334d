"""Decides what each place is for: the origin, the destination, a further leg, a stop, or somewhere to avoid."""

from dataclasses import replace
from itertools import pairwise

from backend.domain.request import JOURNEYS, Category
from backend.language.claims import Several
from backend.language.rules.hints import SURE
from backend.language.rules.mentions import best, is_place
from backend.language.rules.scan import Finding, Scan
from backend.language.rules.tour import claim_tour_stays

# Airports this close together serve one place, so "A or B" between them is one search.
_SAME_PLACE_KM = 130
_ENDS = ("origin", "destination")
_Leg = dict[str, Finding]
"""Whichever of its ends are known."""


def clarity(finding: Finding) -> tuple[bool, bool, bool]:
    return finding.is_known, not finding.is_background, finding.is_clear


def wanted_places(scan: Scan) -> list[Finding]:
    """Other fields have had their turn by now, and may have explained a doubtful name."""
    free = [each for each in scan.places if scan.sentence.claims[each.start] in (None, "place")]
    return [each for each in free if each.op in ("set", "allow") and each.cue != "made"]


def join_choices(scan: Scan, category: Category | None) -> Several | None:
    """Makes one finding of "JFK, LGA or Newark". Destinations that are far apart are to be compared."""
    sentence, places = scan.sentence, [each for each in wanted_places(scan) if each.is_known]
    for first, second in reversed(list(pairwise(places))):
        joint, between = scan.at("choice", first.end), scan.between(first, second)
        is_list = (between == "," and second.value.alternatives) or (between == "/" and len(places) > 2)
        is_weighed = between.lower() == "and" and scan.before("deciding", first.start) is not None
        if (joint and joint.end == second.start) or is_list or is_weighed:
            others = (replace(second.value, alternatives=()), *second.value.alternatives)
            cue = "destination" if is_weighed else first.cue
            first.value = replace(first.value, is_clear=True, cue=cue, alternatives=others, end=second.end)
            first.end = second.end
            sentence.claim(first.start, first.end, "place")
            scan.findings.remove(second)
    for finding in wanted_places(scan):
        mention = finding.value
        is_origin = mention.cue == "origin" or scan.word(finding.end) == "to"
        distances = (best(scan, mention).km_from(best(scan, other)) for other in mention.alternatives)
        is_spread = any(km > _SAME_PLACE_KM for km in distances)
        if mention.alternatives and not is_origin and (is_spread or category not in ("flight", "anywhere")):
            for part, each in enumerate((replace(mention, alternatives=()), *mention.alternatives), 1):
                scan.claim("destination", finding, each, part=part)
            scan.findings.remove(finding)
            scan.take("deciding")
            return "compare"
    return None


def claim_route(scan: Scan, category: Category | None) -> None:
    """For a journey, a trip, or a message of no known category."""
    refused = [each for each in scan.places if each.op in ("avoid", "drop")]
    for finding in (each for each in refused if scan.sentence.claims[each.start] == "marker"):  # "to skip"
        scan.findings.remove(finding)
    refused = [each for each in refused if each in scan.findings]
    places = wanted_places(scan)
    if category == "trip":
        for finding in (each for each in scan.places if each.cue == "made" and each.is_known):
            if lead := scan.before("passport [is] from", finding.start):
                finding.start = lead.start
                scan.claim("passport", finding, best(scan, finding.value).country)
        places = claim_tour_stays(scan, places)
    ends = _replacements(scan, places, refused)
    for finding in (each for each in refused if each in scan.findings):
        if not finding.is_known:
            scan.give_up(finding)
        elif category == "trip":
            scan.claim("stops", finding, op="avoid")
        else:
            scan.claim("avoided_airports", finding, op="add")
    if category in JOURNEYS:
        places = _claim_legs(scan, places)
    has_destination = category == "anywhere" or any(claim.field == "destination" for claim in scan.claims)
    wanted = ("origin",) if has_destination else _ENDS
    roles = {each: _role(scan, each, places, category) for each in places if each not in ends.values()}
    if sum(not each.is_background for each in roles) > 1:  # a place in a story is then not needed
        roles = {
            each: "none" if each.is_background and each.cue != "back" else role
            for each, role in roles.items()
        }
    for finding in sorted(roles, key=clarity, reverse=True):
        if roles[finding] in _ENDS and _may_be_an_end(scan, finding):
            ends.setdefault(roles[finding], finding)
    ends = {name: finding for name, finding in ends.items() if name in wanted}
    bare = [each for each, role in roles.items() if not role and each.is_known]
    ends |= _by_position(scan, bare, [name for name in wanted if name not in ends], category)
    for name, finding in ends.items():
        is_sure = finding.is_clear and (bool(roles.get(finding)) or not scan.unread)
        scan.claim(name, finding, op="set", is_sure=is_sure)
    for finding in (each for each in roles if each not in ends.values() and each.is_clear):
        _claim_spare(scan, finding, ends, category)


def _role(scan: Scan, finding: Finding, places: list[Finding], category: Category | None) -> str:
    """`origin`, `destination`, another cue that is neither, or "" for a place that may fill a gap."""
    if scan.before("names_origin", finding.start):
        return "origin"
    is_only_way = finding is places[0] or (
        len(places) == 2 and places[0].cue == "origin" and scan.request is None
    )
    if finding.cue == "back" and is_only_way:
        return "destination" if scan.word(finding.start - 1) == "to" else "origin"
    if finding.cue in (*_ENDS, "back", "via"):
        return finding.cue
    after = next((each for each in places if 0 <= each.start - finding.end <= 2), None)
    if after and after.cue == "destination" and (after.is_known or after.start - finding.end == 1):
        return "origin"
    if finding.cue == "state" or (finding.cue == "inside" and category not in JOURNEYS):
        return "destination" if finding.is_known or scan.word(finding.start - 1) != "the" else "none"
    return ""


def _may_be_an_end(scan: Scan, finding: Finding) -> bool:
    """ "Flight to Xyzzy" names a place that we lack; "I want to unwind" does not."""
    sentence, start = scan.sentence, finding.start
    if finding.is_known and not finding.value.is_misspelt:
        return True
    is_unasked = scan.request and not scan.situation.asked
    if finding.is_background or (is_unasked and not finding.is_known and not sentence.is_capitalised(start)):
        return False
    if sentence.is_capitalised(start) or sentence.word(start - 1) != "to":
        return sentence.word(start - 1) != "the"
    return sentence.claims[max(0, start - 2)] is not None or start - 2 in scan.explained or start == 1


def _by_position(
    scan: Scan, bare: list[Finding], vacant: list[str], category: Category | None
) -> dict[str, Finding]:
    """The roles of places with no cue: the clearest fill the gaps, in the order that they were named."""
    situation, request = scan.situation, scan.request
    if category == "trip":
        apart = [each for each in bare if scan.sentence.claims[each.start - 1] not in ("place", "length")]
        listed = [each for each in apart if not scan.before("next_stop", each.start)]
        is_answer = situation.asked == "origin"
        if "destination" in vacant and not is_answer:
            return {"destination": max(bare, key=clarity)} if bare else {}
        return {"origin": listed[0]} if "origin" in vacant and listed and listed[0].is_clear else {}
    if request and not situation.asked:
        bare = [each for each in bare if each.is_clear]
    chosen = sorted(sorted(bare, key=clarity, reverse=True)[: len(vacant)], key=lambda each: each.start)
    if len(chosen) == 2 and chosen[0].cue == "inside":  # "a meeting in Zurich, flying Hamburg"
        chosen.reverse()
    if len(chosen) == 1 < len(vacant):
        is_its_airport = request is not None and is_place(chosen[0].value, request.origin)
        is_origin = situation.asked == "origin" or (is_its_airport and situation.asked != "destination")
        vacant = ["origin" if is_origin else "destination"]
    return dict(zip(vacant, chosen, strict=False))


def _replacements(scan: Scan, places: list[Finding], refused: list[Finding]) -> dict[str, Finding]:
    """ "Mumbai instead of Bangalore" changes whichever end Bangalore was."""
    request, new = scan.request, [each for each in places if each.is_known]
    for finding in refused if request and len(new) == 1 else ():
        for name in _ENDS:
            if is_place(finding.value, getattr(request, name)):
                scan.sentence.claim(finding.start, finding.end, "place")
                scan.findings.remove(finding)
                return {name: new[0]}
    return {}


def _claim_spare(scan: Scan, finding: Finding, ends: dict[str, Finding], category: Category | None) -> None:
    entry = best(scan, finding.value) if finding.is_known else None
    for name, end in ends.items():
        if entry and end.is_known and finding.cue in ("", "inside", "back", name):
            there = best(scan, end.value)
            if entry.kind == "airport" and set(entry.codes) < set(there.codes) and category == "flight":
                scan.claim(name, finding, op="add")  # "London to Paris, from Heathrow"
                return
            if entry.name == there.name or (entry.kind == "country" and entry.country == there.country):
                return
    if category == "trip" and entry and not finding.is_background and finding.cue != "origin":
        scan.claim("destination", finding, op="add")
    else:
        scan.unused.update([finding.start - 1] if finding.cue == "via" else [])
        scan.give_up(finding)


def _claim_legs(scan: Scan, places: list[Finding]) -> list[Finding]:
    """Claims each leg of a journey of several. Returns the places left for a plain one, less any of its way back."""
    stops = [each for each in places if each.is_known and not each.is_background and each.cue != "via"]
    legs = _legs(scan, [each for each in stops if each.is_clear or each.cue])
    if len(legs) < 2 or "destination" not in (first := legs[0]):
        return places
    placed = [end for leg in legs for end in leg.values()]
    if (
        "destination" in legs[-1]
        and legs[-1]["destination"].cue != "back"
        and scan.says("home &(on | <point>)", range(placed[-1].end, len(scan.sentence)))
    ):
        legs.append(_Leg())  # "…, and fly home on 12 July"
    if spare := [each for each in stops if each.cue == "origin" and each not in placed]:  # "…, from Bristol"
        first.setdefault("origin", spare[-1])
    for earlier, leg in pairwise(legs):
        implied = {"origin": earlier.get("destination"), "destination": first.get("origin")}
        leg.update({name: end for name, end in implied.items() if end and name not in leg})

    def is_same(a: Finding | None, b: Finding | None) -> bool:
        if a is None or b is None:
            return True
        here, there = best(scan, a.value), best(scan, b.value)
        return here.name == there.name or bool(set(here.codes) & set(there.codes))

    turn, home = map(legs[1].get, _ENDS)
    if len(legs) == 2 and is_same(turn, first["destination"]) and is_same(home, first.get("origin")):
        if home:
            first.setdefault("origin", home)
        for name, end in first.items():
            end.value = replace(end.value, cue=name)
        return [each for each in places if each in first.values() or each not in stops]
    dates = [each for each in scan.all("date") if each.value.grain == "day" and each.op == "set"]
    for part, leg in enumerate(legs, 1):
        for name in filter(leg.get, _ENDS):
            scan.claim(name, leg[name], part=part)
    for part, finding in enumerate(dates[: len(legs)], 1):
        scan.claim("start_date", finding, part=part)
        scan.findings.remove(finding)
    scan.take("multi_city")
    return []


def _leads_to(scan: Scan, a: Finding | None, b: Finding | None) -> bool:
    if a is None or b is None:
        return False
    is_dashed = a.end == b.start and scan.sentence.tokens[b.start].dashed
    return is_dashed or scan.between(a, b).lower() in ("to", "back to", "->", "→", ">")


def _legs(scan: Scan, stops: list[Finding]) -> list[_Leg]:
    legs = [_Leg()]
    for earlier, finding, later in zip([None, *stops], stops, [*stops[1:], None], strict=False):
        between = range(earlier.end if earlier else finding.start, finding.start)
        follows, leads = _leads_to(scan, earlier, finding), _leads_to(scan, finding, later)
        if len(stops) > 3 and not (follows or leads):  # "london nairobi 9 aug nairobi zanzibar 16 aug"
            follows, leads = bool(earlier and not between), bool(later and later.start == finding.end)
        is_bound_for = finding.cue == "for" and earlier is not None and earlier.cue == "origin"
        is_to = follows or is_bound_for or scan.word(finding.start - 1) in ("to", "into")
        is_from = not is_to and (leads or finding.cue in ("origin", "back"))
        is_after_a_date = any(scan.sentence.claims[at] == "date" for at in between)
        is_an_end = scan.tags.odds("from" if is_from else "to", finding) > SURE and (later or not is_from)
        is_onward = scan.says("onward", between) or (is_after_a_date and is_an_end)
        if "destination" in legs[-1] and scan.says("overland", between):
            legs.append({"origin": finding})  # the next flight leaves from there
            continue
        is_repeated = (
            earlier
            and legs[-1] == {"origin": earlier}
            and best(scan, earlier.value) == best(scan, finding.value)
        )
        if is_repeated or not (is_to or is_from or is_onward or finding.cue == "destination"):
            continue
        name, is_back = "origin" if is_from else "destination", finding.cue == "back"
        if name in legs[-1] or (is_back and is_from and "destination" in legs[-1]):
            if not (is_onward or is_back or follows or leads):
                continue
            legs.append(_Leg())
        legs[-1][name] = finding
    return legs
