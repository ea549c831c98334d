"""Reads the places of a trip that has several stops."""

from backend.language.rules.mentions import best
from backend.language.rules.scan import Finding, Scan
from backend.language.values import Length, Stay


def claim_tour_stays(scan: Scan, places: list[Finding]) -> list[Finding]:
    """Reads a trip that is told stop by stop: "4 days in Rome, 3 days in Florence". Returns the places still to place."""
    lengths = scan.all("length")
    named = [each for each in places if each.is_known and each.cue != "origin"]
    if len(lengths) < 2:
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
