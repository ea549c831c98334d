"""Reads the places of a trip that has several stops."""

from backend.language.rules.mentions import best, is_place
from backend.language.rules.scan import Finding, Scan
from backend.language.values import Length, Stay


def claim_tour_stays(scan: Scan, places: list[Finding]) -> list[Finding]:
    """Reads a trip that is told stop by stop: "4 days in Rome, 3 days in Florence". Returns the places still to place."""
    towns, lengths = scan.situation.shown.towns, scan.all("length")
    named = [each for each in places if each.is_known and each.cue != "origin"]
    for finding in list(named) if towns else ():
        if match := scan.before("time_at_stop", finding.start, 7):
            is_known = any(is_place(finding.value, town) for town in towns)
            follows = scan.word(match.start - 1) in ("and", ",") and any(
                each.field == "stay" and each.value.is_added for each in scan.claims
            )
            meaning = "added" if follows and match.meaning == "set" else match.meaning
            if meaning == "set" and (not is_known or len(towns) == 1):
                continue
            nights = match.whole("count", 1) * (7 if match.value("unit") == "week" else 1)
            scan.findings = [each for each in scan.findings if not match.start <= each.start <= finding.start]
            finding.start = match.start
            finding.op = "set" if meaning == "set" else "less" if meaning == "less" else "more"
            scan.claim("stay", finding, Stay(finding.value, nights, is_added=meaning == "added"))
            places.remove(finding)
    if towns or len(lengths) < 2:
        return places
    starts = {each: each.end + (scan.word(each.end) in ("in", "at")) for each in lengths}
    after = {each: place for each in lengths for place in named if place.start == starts[each]}
    before = {each: place for each in lengths for place in named if place.end == each.start}
    pairs = max(after, before, key=len)
    if any(each not in pairs for each in lengths[1:]):
        return places
    whole = lengths[0]
    is_area = whole not in pairs or best(scan, pairs[whole].value).kind in ("country", "region")
    rest = sum(each.value.days for each in lengths[1:])
    if is_area and whole.value.days >= rest:  # "10 days in Italy, 3 in Rome"
        pairs.pop(whole, None)
    else:
        total = Length(whole.value.days + rest, whole.value.in_nights)
        scan.findings.append(Finding("length", whole.start, whole.end, total))
    for length, place in pairs.items():
        scan.claim("stay", length, Stay(place.value, length.value.days))
        scan.findings.remove(length)
    return places


def claim_tour_stops(scan: Scan, places: list[Finding], refused: list[Finding]) -> None:
    """Changes to the route of a plan."""
    request, towns = scan.request, scan.situation.shown.towns
    known = (*towns, *getattr(request, "also_visiting", ()), request.destination if request else None)
    for finding in refused:
        if finding.is_known:
            scan.claim("stops", finding, op="avoid")
        else:
            scan.give_up(finding)
    is_only, has_set = scan.says("only | just") and not scan.claims, False
    is_adding = bool(refused) or scan.says("adding")
    for finding in places:
        is_here = any(is_place(finding.value, place) for place in known)
        is_led = finding.cue or refused or scan.before("adding", finding.start)
        is_named = is_led and scan.sentence.is_capitalised(finding.start)
        if not (finding.is_clear or is_named or (finding.is_known and refused)):
            continue
        has_added = any(claim.op == "add" and claim.field == "stops" for claim in scan.claims)
        if (finding.cue == "origin" and not is_here) or scan.before("names_origin", finding.start):
            scan.claim("origin", finding, op="set")
        elif is_here and finding.op == "set" and scan.unread:
            scan.give_up(finding)  # "Venice sounds crowded" may or may not drop it
        elif is_here and not (is_only and finding.op == "set"):
            scan.claim("stops", finding, op="allow")
        elif is_adding or has_added or finding.op == "allow":
            scan.claim("stops", finding, op="add")
        else:
            scan.claim("destination", finding, op="add" if has_set else "set")
            has_set = True
