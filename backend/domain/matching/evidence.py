"""The signs that two offers are, or are not, one product."""

from collections.abc import Collection, Set
from itertools import pairwise

from rapidfuzz import fuzz
from rapidfuzz.distance import Indel

from backend.domain.matching.listing import NAME_ROLES
from backend.domain.matching.measures import Measure
from backend.domain.matching.profile import Profile
from backend.domain.matching.text import atoms
from backend.domain.matching.vocabulary import vocabulary


def evidence(a: Profile, b: Profile) -> dict[str, float]:
    """Each sign runs from 0 to 1 if it speaks for a match, or to -1 if against, whichever offer is first."""
    return _codes(a, b) | _wording(a, b) | _numbers(a, b) | _details(a, b)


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
    only_a, only_b = (
        [code for code in offer.codes if not any(s == code or (len(s) > 4 and s in code) for s in shared)]
        for offer in (a, b)
    )
    pairs = [(x, y) for x in only_a for y in only_b]
    close = [(x, y) for x, y in pairs if Indel.normalized_similarity(x, y) >= 0.6]
    models = [one.model in other.squashed for one, other in ((a, b), (b, a)) if len(one.model) > 2]
    extended = any(_extends(x, y) for x in a.codes for y in b.codes)
    return {
        "length of shared code": min(max(map(len, shared), default=0), 10) / 10,
        "longest code shared": any(o.codes and max(o.codes, key=len) in shared for o in (a, b)),
        "first codes shared": all(o.codes and any(s in o.codes[0] for s in shared) for o in (a, b)),
        "code equal": any(code in b.codes for code in a.codes),
        "no codes": not a.codes and not b.codes,
        "codes differ": -(bool(pairs) and not shared),
        "sibling codes": -any(_digits(x) != _digits(y) for x, y in close),
        "codes differ in letters": -any(_digits(x) == _digits(y) for x, y in close),
        "code extended": -extended,
        "stated model not found": -(bool(models) and not any(models)),
        "model field extended": -(len(models) == 2 and _extends(a.model, b.model)),
        "model fields differ": -(len(models) == 2 and not any(models)),
    }


def _extends(one: str, other: str) -> bool:
    return one != other and (one.startswith(other) or other.startswith(one))


def _digits(code: str) -> list[str]:
    return [part for part in atoms(code) if part[0].isdigit()]


def share_said(words: Collection[str], offer: Profile) -> float:
    """How many of the words the offer has too. One half, if there are none to look for."""
    return sum(map(offer.says, words)) / len(words) if words else 0.5


def _wording(a: Profile, b: Profile) -> dict[str, float]:
    names = sorted((share_said(a.name, b), share_said(b.name, a)))
    (own_a, before_a, after_a), (own_b, before_b, after_b) = _departures(a, b), _departures(b, a)
    return {
        "name of the fuller": names[0],
        "name of the barer": names[1],
        "names agree": names[0] == 1,
        "one name within the other": names[1] == 1,
        "opening likeness": fuzz.ratio(a.squashed[:30], b.squashed[:30]) / 100,
        "names of their own": -min(max(len(own_a), len(own_b)), 3) / 3,
        "initials of their own": -all(any(len(w) < 4 and w.isalpha() for w in own) for own in (own_a, own_b)),
        "names part after a word": -bool(before_a & before_b),
        "names part before a word": -bool(after_a & after_b),
    }


def _departures(one: Profile, other: Profile) -> tuple[list[str], set[str], set[str]]:
    """The naming words that only `one` has, and the common words just before and just after them.

    Two titles that differ between the same neighbours are siblings, where a longer title is only wordier.
    """
    own = [
        token.meaning for token in one.head[:8] if token.role in NAME_ROLES and not other.says(token.meaning)
    ]
    neighbours = list(pairwise(token.meaning for token in one.head))
    before = {left for left, right in neighbours if right in own and other.says(left)}
    after = {right for left, right in neighbours if left in own and other.says(right)}
    return own, before, after


def _numbers(a: Profile, b: Profile) -> dict[str, float]:
    common = a.numbers & b.numbers
    own = [
        any(len(number) < 3 or number not in other.squashed for number in one.numbers - common)
        for one, other in ((a, b), (b, a))
    ]
    return {
        "numbers shared": min(len(common), 4) / 4,
        "long number shared": any(len(number) > 2 for number in common),
        "sizes agree": any(x.agrees(y) for x in a.listing.measures for y in b.listing.measures),
        "numbers differ": -all(own),
        "marks differ": -marks_differ(a, b),
        "sizes differ": -(size_conflict(a, b) is not None),
    }


def apart(one: Set[str], other: Set[str]) -> bool:
    return bool(one and other) and not one & other


def _details(a: Profile, b: Profile) -> dict[str, float]:
    mine, theirs = a.listing.colours, b.listing.colours
    return {
        "brand shared": bool(a.brands & b.brands),
        "colours agree": bool(mine) and mine == theirs,
        "colours differ": -len(mine ^ theirs) / len(mine | theirs) if mine and theirs else 0,
        "each has its own colour": -bool(mine - theirs and theirs - mine),
        "colour on one side": -(bool(mine) != bool(theirs)),
        "makers differ": -makers_differ(a, b),
        "brands differ": -apart(a.brands, b.brands),
        "variants differ": -(variant_conflict(a, b) is not None),
        "wearers differ": -apart(a.wearers, b.wearers),
        "features differ": -(a.features != b.features),
        "kinds differ": -kinds_differ(a, b),
    }


def makers_differ(a: Profile, b: Profile) -> bool:
    return a.maker not in b.squashed and b.maker not in a.squashed and not a.brands & b.brands


def kinds_differ(a: Profile, b: Profile) -> bool:
    mine, theirs = a.listing.kind, b.listing.kind
    return bool(
        mine
        and theirs
        and not mine.akin(theirs)
        and not mine.doubles_as(theirs)
        and not theirs.doubles_as(mine)
    )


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
