"""Decides the town of a stay, a car, an event or a table, and what it is to be near."""

from dataclasses import replace

from backend.domain.request import Category
from backend.language.rules.mentions import best, is_place
from backend.language.rules.names import imply_famous_town
from backend.language.rules.route import wanted_places
from backend.language.rules.scan import Finding, Scan, overlap
from backend.language.sentence import Sentence
from backend.language.values import Mention
from backend.language.vocabulary import grammar, words
from backend.places import candidates
from backend.places.entry import Entry
from backend.places.gazetteer import WELL_KNOWN

_LONGEST_LANDMARK = 6
_WIDEST_PARK_KM = 100


def is_a_name(text: str) -> bool:
    """ "Euston station" is one, and "the main station" is not."""
    sentence = Sentence(text)
    is_common = (
        sentence.word(at) in words().function
        or grammar().at("!<one_of_a_kind> <landmark> | <any_such>", sentence, at)
        for at in range(len(sentence))
    )
    return not all(is_common)


def find_landmarks(scan: Scan) -> None:
    """Takes the whole of the name after "near": its words may be a town's, or filler, as in "Times Square".

    The tagger also finds one that is named further off: "Dad is in St Thomas', so a room close by".
    """
    sentence, tagged = scan.sentence, {span.start: span.end for span in scan.tags.of("near", 0.5)}
    if not tagged and scan.says("near_that"):
        named = (match.end for match in scan.find("at [the]") if sentence.is_capitalised(match.end))
        tagged = {start: start + 1 for start in named}
    for start in range(len(sentence)):
        lead = scan.before("near_lead", start, 5)
        is_led = lead or (start in tagged and scan.says("close_by") and not scan.all("near"))
        if not is_led or sentence.word(start) in words().function or scan.at("centre", start):
            continue
        end = start
        while end - start < _LONGEST_LANDMARK and _is_in_landmark(scan, end, start, tagged.get(start, 0)):
            end += 1
        _part_from_its_town(scan, start)
        if famous := scan.at("famous_sight", start) or scan.at("famous_venue", start):
            # "White House" is also a name for Casablanca.
            scan.findings = [
                each for each in scan.findings if each.kind != "place" or not overlap(each, famous)
            ]
        span = Finding("near", start, end, None)
        inside = [each for each in scan.places if overlap(each, span)]
        towns = [each for each in inside if each.is_known and (each.is_clear or each.value.is_well_known)]
        is_last = towns and towns[-1].start > start and towns[-1].end >= end
        if is_last and scan.word(towns[-1].start - 1) != "of":
            end = towns.pop().start  # "near Times Square New York"
        is_whole = bool(towns) and towns[0].start == start and towns[0].end >= end
        has_other = any(each.is_clear and each not in inside for each in scan.places)
        needs_town = not has_other and not (scan.request and scan.request.destination)
        entry = best(scan, towns[0].value) if is_whole else None
        if end == start or (entry and needs_town and entry.naming != "code" and _is_a_town(entry)):
            continue
        for finding in (each for each in inside if each.start < end):
            finding.is_background, finding.value = True, replace(finding.value, cue="landmark")
            if finding not in towns:
                scan.findings.remove(finding)
        is_airport = is_whole or not {"airport", "terminal"}.isdisjoint(map(sentence.word, range(start, end)))
        known = towns[0].value.candidates if towns and is_airport else ()
        span.end = end
        scan.findings = [each for each in scan.findings if each.kind != "lodging" or not overlap(each, span)]
        if famous:
            imply_famous_town(scan, span, famous.meaning)
        finding = scan.found("near", span, Mention(sentence.typed(start, end), known))
        for at in filter(sentence.is_free, range(lead.start if lead else start, start)):
            sentence.claim(at, at + 1, "near")
            finding.start = min(finding.start, at)


def _is_a_town(entry: Entry) -> bool:
    """Near one of these is in it. A village or a park is also somewhere to measure from."""
    return entry.kind != "airport" and (
        entry.fame >= WELL_KNOWN if entry.kind == "city" else entry.radius_km > _WIDEST_PARK_KM
    )


def _part_from_its_town(scan: Scan, start: int) -> None:
    """ "Times Square New York" is one name in the gazetteer, and a landmark and its town here."""
    for finding in (each for each in scan.places if each.start == start and each.value.is_qualified):
        for at in range(start + 1, finding.end):
            name, there = scan.sentence.typed(at, finding.end), best(scan, finding.value)
            towns = tuple(e for e in candidates(name) if e.kind == "city" and e.km_from(there) < e.radius_km)
            if towns and scan.word(at) != ",":
                finding.start, finding.value = at, Mention(name, towns, at, finding.end)
                break


def _is_in_landmark(scan: Scan, at: int, start: int, tagged_end: int) -> bool:
    sentence = scan.sentence
    if at >= len(sentence) or sentence.kind(at) == "mark":
        return False
    if sentence.claims[at] not in (None, "place"):
        return (
            sentence.claims[at] == "lodging" and at > start and sentence.is_capitalised(at)
        )  # "Opera House"
    if at < tagged_end:
        return True
    if scan.word(at) == "of":
        return sentence.is_capitalised(at + 1) and sentence.is_capitalised(at - 1)
    is_plain = scan.is_filler(at) or at in scan.explained
    is_opening = at == start and not scan.at("cue", at)
    is_kept = is_opening or sentence.is_capitalised(at) or scan.says("landmark", (at, at + 1))
    return not scan.is_small(at) and (is_kept or not is_plain)


def claim_town(scan: Scan, category: Category | None) -> None:
    request = scan.request
    places = wanted_places(scan) + [each for each in scan.places if each.cue == "landmark"]
    for finding in (each for each in scan.places if each.op in ("avoid", "drop")):
        if not (request and places and is_place(finding.value, request.destination)):
            scan.give_up(finding)
    places = [each for each in dict.fromkeys(places) if each.is_known or _may_be_a_town(scan, each)]
    if request and request.destination and not scan.situation.asked:
        places = [each for each in places if each.cue != "landmark" and (each.is_clear or each.cue)]
    if category == "car":
        ends = [each for each in places if each.cue in ("back", "destination") and each.is_clear]
        if ends and (ends[-1] is not places[0] or (request and ends[-1].cue == "back")):
            scan.claim("dropoff", ends[-1], op="set")
            places.remove(ends[-1])
    if not places:
        return
    town = max(places, key=lambda each: _fitness(scan, each, category))
    for finding in (each for each in places if each is not town and each.cue != "landmark"):
        is_close = True
        if finding.is_known and town.is_known:
            entry, there = best(scan, finding.value), best(scan, town.value)
            is_its_area = entry.kind not in ("city", "airport") and entry.country == there.country
            if is_its_area or entry.name == there.name:
                continue
            is_close = not finding.value.is_well_known or entry.km_from(there) <= 2 * there.radius_km
        is_district = finding.cue in ("inside", "near") or (finding.is_clear and not finding.cue)
        if is_district and is_close and not finding.is_background and category in ("hotel", "restaurant"):
            scan.claim("area", finding, finding.value.text, op="set", is_sure=False)
        elif finding.is_clear:
            scan.give_up(finding)
    scan.claim("destination", town, op="set", is_sure=town.is_clear and len(places) == 1)
    if scan.word(town.end) == "airport" and not scan.all("near") and category != "car":
        span = Finding("near", town.start, town.end + 1, None)
        scan.claim("near", span, replace(town.value, text=scan.sentence.typed(span.start, span.end)))


def _may_be_a_town(scan: Scan, finding: Finding) -> bool:
    is_answer = not finding.cue and scan.situation.asked == "destination"
    is_led = is_answer or finding.cue in ("inside", "origin")
    return is_led and scan.word(finding.start - 1) != "the" and not finding.is_background


def _fitness(scan: Scan, finding: Finding, category: Category | None) -> tuple[object, ...]:
    """In "Shibuya, Tokyo" the city is the town, and in "from Newark, a car in Phoenix" the place that they are in."""
    entry = best(scan, finding.value) if finding.is_known else None
    is_solid = finding.is_clear or finding.cue == "inside"
    is_elsewhere = finding.cue == "origin" and (category != "car" or scan.before("flying_in", finding.start))
    is_town = entry is not None and entry.kind not in ("country", "region")
    is_around = any(0 <= finding.start - each.end <= 1 and each.cue == "inside" for each in scan.places)
    is_in = finding.cue == "inside" or is_around
    return is_solid, not is_elsewhere, not finding.is_background, is_town, is_in, entry.fame if entry else 0
