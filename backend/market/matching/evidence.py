"""The signs that two offers are, or are not, one product. Each is a number from 0 to 1."""

from collections.abc import Set
from os.path import commonprefix

from rapidfuzz import fuzz
from rapidfuzz.distance import Indel

from backend.market.matching.measures import Measure
from backend.market.matching.profile import Profile
from backend.market.matching.text import atoms
from backend.market.matching.vocabulary import vocabulary


def evidence(a: Profile, b: Profile) -> dict[str, float]:
    """The same whichever offer comes first."""
    return _codes(a, b) | _wording(a, b) | _details(a, b)


def shared_codes(a: Profile, b: Profile) -> list[str]:
    return [code for one, other in ((a, b), (b, a)) for code in one.codes if _holds(other, code)]


def _holds(offer: Profile, code: str) -> bool:
    """Whether the offer has the code, and not merely a longer number that begins with it."""
    if code in offer.codes:
        return True
    if code not in offer.squashed:
        return False
    return not any(other.partition(code)[2][:1].isdigit() for other in offer.codes if code[-1].isdigit())


def _codes(a: Profile, b: Profile) -> dict[str, float]:
    shared = shared_codes(a, b)
    longest = max(map(len, shared), default=0)
    only_a, only_b = ([code for code in offer.codes if code not in shared] for offer in (a, b))
    only_a, only_b = (
        [c for c in only if not any(s in c and len(s) > 4 for s in shared)] for only in (only_a, only_b)
    )
    pairs = [(x, y) for x in only_a for y in only_b]
    close = [(x, y) for x, y in pairs if Indel.normalized_similarity(x, y) >= 0.6]
    same_digits = [(x, y) for x, y in close if _digits(x) == _digits(y)]
    models = [offer.model in other.squashed for offer, other in ((a, b), (b, a)) if len(offer.model) > 2]
    return {
        "code shared": float(longest > 0),
        "code length": min(longest, 10) / 10,
        "longest code shared": float(any(o.codes and max(o.codes, key=len) in shared for o in (a, b))),
        "first codes shared": float(all(o.codes and any(s in o.codes[0] for s in shared) for o in (a, b))),
        "codes differ": float(bool(pairs) and not shared),
        "other codes differ": float(bool(pairs and shared)),
        "sibling codes": float(len(close) > len(same_digits)),
        "codes differ in letters": float(bool(same_digits)),
        "codes differ in suffix": float(any(_suffixed(x, y) for x, y in same_digits)),
        "code equal": float(any(code in b.codes for code in a.codes)),
        "code extended": float(any(x != y and x.startswith(y) for x, y in _both_ways(a.codes, b.codes))),
        "no codes": float(not a.codes and not b.codes),
        "long number shared": float(any(len(number) > 2 for number in a.numbers & b.numbers)),
        "code on one side": float(not shared and bool(a.codes) != bool(b.codes)),
        "model field found": float(any(models)),
        "model fields differ": float(len(models) == 2 and not any(models)),
    }


def _both_ways(one: tuple[str, ...], other: tuple[str, ...]) -> list[tuple[str, str]]:
    return [pair for x in one for y in other for pair in ((x, y), (y, x))]


def _digits(code: str) -> list[str]:
    return [part for part in atoms(code) if part[0].isdigit()]


def _suffixed(one: str, other: str) -> bool:
    """Whether they part only after the last digit, where shops abbreviate a colour as they please."""
    stem = len(commonprefix([one, other]))
    return not any(map(str.isdigit, one[stem:] + other[stem:]))


def _found(words: Set[str] | tuple[str, ...], offer: Profile) -> float:
    found = sum(word in offer.words or (len(word) > 3 and word in offer.squashed) for word in words)
    return found / len(words) if words else 1


def _wording(a: Profile, b: Profile) -> dict[str, float]:
    words = sorted((_found(a.words, b), _found(b.words, a)))
    leads = sorted((_found(a.lead, b), _found(b.lead, a)))
    names = sorted((_found(a.names & set(a.lead), b), _found(b.names & set(b.lead), a)))
    common = len(a.trigrams & b.trigrams)
    return {
        "words of the fuller": words[0],
        "words of the barer": words[1],
        "all words of the barer": float(words[1] == 1),
        "opening of the fuller": leads[0],
        "opening of the barer": leads[1],
        "names of the fuller": names[0],
        "names of the barer": names[1],
        "each has its own name": float(names[1] < 1),
        "spelling overlap": common / max(1, min(len(a.trigrams), len(b.trigrams))),
        "spelling likeness": common / max(1, len(a.trigrams | b.trigrams)),
        "names shared": min(len(a.names & b.names & {*a.lead, *b.lead}), 3) / 3,
        "opening likeness": fuzz.ratio(a.squashed[:30], b.squashed[:30]) / 100,
    }


def _apart(one: Set[str], other: Set[str]) -> float:
    return float(bool(one and other) and not one & other)


def _details(a: Profile, b: Profile) -> dict[str, float]:
    own_a, own_b = (
        {number for number in one.numbers - other.numbers if len(number) < 3 or number not in other.squashed}
        for one, other in ((a, b), (b, a))
    )
    kinds = a.listing.kind, b.listing.kind
    return {
        "numbers shared": min(len(a.numbers & b.numbers), 4) / 4,
        "numbers differ": float(bool(own_a and own_b)),
        "numbers on one side": float(bool(own_a) != bool(own_b)),
        "marks differ": float(marks_differ(a, b)),
        "marks shared": float(bool(a.marks & b.marks)),
        "sizes differ": float(size_conflict(a, b) is not None),
        "colours differ": _apart(a.listing.colours, b.listing.colours),
        "colours partly differ": float(
            bool(a.listing.colours - b.listing.colours and b.listing.colours - a.listing.colours)
        ),
        "colours agree": float(bool(a.listing.colours) and a.listing.colours == b.listing.colours),
        "colour on one side": float(bool(a.listing.colours) != bool(b.listing.colours)),
        "sizes agree": float(any(x.agrees(y) for x in a.listing.measures for y in b.listing.measures)),
        "makers differ": float(
            a.maker not in b.squashed and b.maker not in a.squashed and not a.brands & b.brands
        ),
        "brands differ": _apart(a.brands, b.brands),
        "variants differ": float(variant_conflict(a, b) is not None),
        "wearers differ": _apart(a.wearers, b.wearers),
        "features differ": float(feature_conflict(a, b) is not None),
        "kinds differ": float(bool(kinds[0] and kinds[1] and not kinds[0].akin(kinds[1]))),
    }


def marks_differ(a: Profile, b: Profile) -> bool:
    return all(
        any(
            mark not in other.numbers and (mark.isdigit() or mark not in other.squashed)
            for mark in one.marks - other.marks
        )
        for one, other in ((a, b), (b, a))
    )


def size_conflict(a: Profile, b: Profile) -> tuple[Measure, Measure] | None:
    """Two statements of one property, neither of which the other offer bears out."""
    mine, theirs = a.listing.measures, b.listing.measures
    for one in mine:
        rivals = [other for other in theirs if one.comparable(other)]
        if rivals and one.dimension != "duration" and not any(map(one.agrees, rivals)):
            for other in rivals:
                if not any(map(other.agrees, mine)):
                    return one, other
    return None


def variant_conflict(a: Profile, b: Profile) -> str | None:
    """A variant word that only one of them has."""
    for one, other in ((a, b), (b, a)):
        for word in one.variants:
            if word not in other.words and word not in other.listing.stems:
                return word
    return None


def feature_conflict(a: Profile, b: Profile) -> tuple[str, str] | None:
    opposites = vocabulary().opposites
    for feature in sorted(a.features - b.features):
        if contrary := opposites.get(feature, frozenset()) & (b.features - a.features):
            return feature, min(contrary)
    return None
