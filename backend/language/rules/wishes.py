"""Finds the values of a category's declared fields by their `words`, and their withdrawal by their `topic`."""

from collections.abc import Iterator

from backend.domain.fields import FieldInfo, declared_fields
from backend.domain.request import JOURNEYS, SHAPES, Category, Goal
from backend.language.grammar import Capture, Match
from backend.language.rules.scan import Finding, Scan, overlap
from backend.language.sentence import Sentence
from backend.language.values import Length, declared_value
from backend.language.vocabulary import grammar, words

_WITHDRAWN = """<withdraw> ({0}) [<limit_word>] !(<cue_flight> | train | trains | bus)
| ({0}) [<limit_word>] <no_matter> | no ({0}) <limit_word>"""
_CLAIMED_ELSEWHERE = ("place", "date", "time", "party", "length", "flexibility", "way")
_REPEATABLE = ("carriers", "sellers", "amenities", "interests", "product", "goal", "diet", "kind", "area")
_BEST = {"hotel": Goal.BEST_RATED, "restaurant": Goal.BEST_RATED}


def find_wishes(scan: Scan, category: Category | None) -> None:
    """Of two matches that overlap, the longer holds: "no layovers over 3 hours" does not ask for a nonstop."""
    _release_doubtful_places(scan, category)
    found = sorted(_matches(scan, category), key=lambda each: each[1].start - each[1].end)
    taken: list[Match] = []
    for field, match, is_topic in found:
        is_same_topic = is_topic and any((match.start, match.end) == (m.start, m.end) for m in taken)
        if any(overlap(match, other) for other in taken) and not is_same_topic:
            continue
        taken.append(match)
        value = None if is_topic else _value(field, match, category)
        for each in value if isinstance(value, list) else [value]:
            finding = scan.found(field.name, match, each, "drop" if value is None else "set")
            finding.is_inverse = "inverse" in match
        if "sport" in match:
            scan.found("kind", match, "sports")
    if category in JOURNEYS:
        for match in scan.find("way"):
            scan.found("way", match, match.meaning)
    elif category == "trip" and not scan.situation.shown.towns and not scan.all("length"):
        for match in scan.find("day trip"):
            scan.found("length", match, Length(1))


def _matches(scan: Scan, category: Category | None) -> Iterator[tuple[FieldInfo, Match, bool]]:
    """Each with its field, and whether it withdraws the field's topic."""
    for field in declared_fields(SHAPES[category]).values():
        is_airline = field.name == "carriers" and category in ("flight", "anywhere")
        if pattern := "<airline_short> | <airline_code>" if is_airline else field.declared.words:
            matches = scan.within(pattern, range(len(scan.sentence)))
            yield from ((field, match, False) for match in matches if _fits(scan, field, match, category))
        if field.declared.topic:
            yield from ((field, match, True) for match in scan.find(_WITHDRAWN.format(field.declared.topic)))
        for name, value in scan.situation.shown.names.get(field.name, {}).items():
            yield from ((field, match, False) for match in _occurrences(scan.sentence, name, value))


def _fits(scan: Scan, field: FieldInfo, match: Match, category: Category | None) -> bool:
    if "code" in match:
        return len(code := match.parts("code")[0].typed) == 2 and code.isupper()
    if category != "product":
        return True
    if field.name == "min_rating":  # "rated 3 amps", and the energy label of a "5 star fridge"
        is_measure = scan.sentence.kind(match.end - 1) == "number" and scan.is_content(match.end)
        return 1 <= (match.number or 0) <= 5 and not is_measure
    if field.name == "goal":  # a "tank top" and the "fastest SSD" keep their words
        is_leading = not scan.is_content(match.start - 1) and match.typed.lower() == "best"
        return match.value("goal") != "fastest" and (match.value("goal") != "best" or is_leading)
    return True


def _value(field: FieldInfo, match: Match, category: Category | None) -> object:
    if "shown" in match:
        return match.meaning
    if match.value("goal") == "best":
        return _BEST.get(category or "", Goal.BEST_VALUE)
    if "code" in match:
        return match.parts("code")[0].typed.upper()
    if "site" in match:
        return [*map(shop_named, match.parts("site"))]
    value = declared_value(field, match)
    is_word = field.name in ("cuisine", "keyword") and value == match.typed
    return " ".join(map(match.sentence.word, range(match.start, match.end))) if is_word else value


def shop_named(site: Match) -> str:
    """A well-known shop by its name, even if "amazon.com" was typed, and any other by its address."""
    if "shop" in site:
        return site.parts("shop")[0].typed
    name = site.typed.lower().removeprefix("www.").partition(".")[0]
    is_known = grammar().at("<shop> !#word !#number", Sentence(name), 0, claimed=True)
    return name if is_known else site.typed.lower()


def _occurrences(sentence: Sentence, name: str, value: str) -> Iterator[Match]:
    """Where a name that the user was shown occurs. It overrules what else its words were taken for."""
    for start, end in sentence.spans_of(Sentence(name, words().spellings)):
        if all(sentence.claims[at] in (None, "place") for at in range(start, end)):
            yield Match(sentence, start, end, value, (Capture("shown", start, end, value),))


def _release_doubtful_places(scan: Scan, category: Category | None) -> None:
    """To someone who flies, Delta is an airline and no town, unless they go there."""
    for finding in scan.places if category in ("flight", "anywhere") else ():
        airline = scan.at("airline_short", finding.start)
        if airline and airline.end >= finding.end and finding.cue not in ("origin", "destination", "via"):
            scan.sentence.claim(finding.start, finding.end, None)
            scan.findings.remove(finding)


def claim_wishes(scan: Scan) -> None:
    """Claims each finding whose kind is a field. One that holds a single value takes the last, or the first of "A or B"."""
    wishes = [each for each in scan.findings if each.kind not in _CLAIMED_ELSEWHERE]
    wishes.sort(key=lambda each: each.start)
    chosen: dict[str, Finding] = {}
    for finding in (each for each in wishes if each.op == "set" and each.kind not in _REPEATABLE):
        earlier = chosen.get(finding.kind)
        chosen[finding.kind] = finding
        if earlier and scan.between(earlier, finding).lower() in ("or", "or a", "or an"):
            scan.unused.add(earlier.end)
            scan.give_up(finding)
            chosen[finding.kind] = earlier
        elif earlier and earlier.value != finding.value and not scan.says("correction"):
            scan.give_up(earlier)
    for finding in (each for each in wishes if each in scan.findings):
        scan.claim(finding.kind, finding)
