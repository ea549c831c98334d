"""Are two offers the same product?"""

import json
import math
from collections.abc import Mapping
from functools import cache

from backend.domain.matching.evidence import (
    apart,
    evidence,
    feature_conflict,
    kinds_differ,
    marks_differ,
    share_said,
    shared_codes,
    size_conflict,
    variant_conflict,
)
from backend.domain.matching.listing import MODEL_ROLES, NAME_ROLES
from backend.domain.matching.profile import Profile, profile
from backend.domain.matching.text import as_typed
from backend.domain.matching.tokens import Zone
from backend.domain.matching.vocabulary import DATA, Role
from backend.domain.value import Value

WEIGHTS = DATA / "weights.json"
# A score this close to zero, in log-odds, could as well have gone the other way.
_MARGIN = 1.0
_LEAST_OVERLAP = 0.34
# A code this long is a part number, which settles more than a word can.
_PART_NUMBER = 7


class Item(Value):
    title: str
    brand: str | None = None
    model: str | None = None


class Match(Value):
    same: bool
    why: str
    unsure: bool = False


def profile_of(item: Item) -> Profile:
    return profile(item.title, item.brand, item.model)


def same_product(a: Item, b: Item) -> Match:
    return compare(profile_of(a), profile_of(b))


def compare(a: Profile, b: Profile) -> Match:
    if not a.words or not b.words:
        return Match(same=False, why="One of them has no title to compare.", unsure=True)
    if why := ruled_out(a, b):
        return Match(same=False, why=why)
    signs, weights = evidence(a, b), _weights()
    score = weights["bias"] + math.fsum(weights[name] * value for name, value in signs.items())
    same = score > 0
    return Match(
        same=same, why=_why_same(a, b) if same else _why_not(a, b, signs), unsure=abs(score) < _MARGIN
    )


def ruled_out(a: Profile, b: Profile) -> str | None:
    """A difference that no likeness of wording can outweigh.

    Labelled pairs are nearly all close calls, so the fitted weights know little about plain cases.
    """
    sizes = size_conflict(a, b)
    are_kits = all(any(m.dimension == "count" for m in each.listing.measures) for each in (a, b))
    if sizes and (sizes[0].dimension == "storage" or (sizes[0].dimension == "ram" and are_kits)):
        return difference(a, b)
    if _is_accessory_of(a, b) or _is_accessory_of(b, a):
        return "One is an accessory and the other is not."
    codes = shared_codes(a, b)
    if any(len(code) >= _PART_NUMBER for code in codes):
        return None
    same_line = set(a.listing.meanings(Role.LINE)) & set(b.listing.meanings(Role.LINE))
    if same_line and _models_differ(a, b):
        return "They are different models of one line."
    if same_line and variant_conflict(a, b):
        return difference(a, b)
    return None if codes else _plainly_unlike(a, b)


def _plainly_unlike(a: Profile, b: Profile) -> str | None:
    """For two offers with no model number in common."""
    if apart(a.brands, b.brands):
        return f"One is by {min(a.brands).title()} and the other by {min(b.brands).title()}."
    if max(share_said(a.words, b), share_said(b.words, a)) < _LEAST_OVERLAP:
        return "The titles have too little in common."
    if size_conflict(a, b) or apart(a.wearers, b.wearers) or apart(a.listing.colours, b.listing.colours):
        return difference(a, b)
    mine, theirs = a.listing.kind, b.listing.kind
    if mine and theirs and kinds_differ(a, b) and not (a.says(theirs.name) or b.says(mine.name)):
        return f"One is listed as “{mine.name}” and the other as “{theirs.name}”."
    return None


def _is_accessory_of(part: Profile, whole: Profile) -> bool:
    mine, theirs = part.listing.kind, whole.listing.kind
    if not mine or not theirs or not mine.accessory or theirs.accessory:
        return False
    if whole.says(mine.name) or mine.name in theirs.has:
        return False
    aimed = any(t.zone is Zone.FOR and t.role in NAME_ROLES and whole.says(t.meaning) for t in part.head)
    return aimed or part.listing.line_kind is theirs or part.says(theirs.name)


def _models_differ(a: Profile, b: Profile) -> bool:
    """Whether the numbers straight after the line's name differ: iPhone 14 and iPhone 15."""
    first, second = (
        next(
            (
                following.meaning
                for token, following in zip(offer.listing.tokens, offer.listing.tokens[1:], strict=False)
                if token.role is Role.LINE and following.role in MODEL_ROLES and len(following.meaning) < 5
            ),
            "",
        )
        for offer in (a, b)
    )
    return bool(first and second) and first not in b.words and second not in a.words


def difference(a: Profile, b: Profile) -> str | None:
    """A stated difference in size, variant or the like, as a sentence."""
    if sizes := size_conflict(a, b):
        return f"One is {sizes[0]} and the other {sizes[1]}."
    if variant := variant_conflict(a, b):
        name = (
            f"generation {variant}"
            if variant.isdigit()
            else as_typed(variant, f"{a.listing.text} {b.listing.text}")
        )
        return f"Only one is the {name} model."
    if features := feature_conflict(a, b):
        return f"One is {features[0]} and the other {features[1]}."
    if apart(a.wearers, b.wearers):
        return "They are made for different wearers."
    colours = a.listing.colours, b.listing.colours
    if apart(*colours):
        return f"One is {min(colours[0])} and the other {min(colours[1])}."
    return None


@cache
def _weights() -> Mapping[str, float]:
    weights: dict[str, float] = json.loads(WEIGHTS.read_text(encoding="utf-8"))
    return weights


def _why_same(a: Profile, b: Profile) -> str:
    if codes := shared_codes(a, b):
        return f"Both give the model number {max(codes, key=len).upper()}."
    return "The titles agree on the name and on most of its details."


def _why_not(a: Profile, b: Profile, signs: Mapping[str, float]) -> str:
    if why := difference(a, b):
        return why
    if signs["codes differ"]:
        return (
            f"The model numbers differ: {max(a.codes, key=len).upper()} and {max(b.codes, key=len).upper()}."
        )
    if signs["stated model not found"]:
        return f"Only one gives the model {(a.model or b.model).upper()}."
    if marks_differ(a, b):
        return "The numbers in their names differ."
    return "The titles have too little in common."
