"""Reads a product's condition from its title."""

import re

from backend.domain.matching.listing import Listing, read
from backend.domain.matching.vocabulary import Role, vocabulary
from backend.domain.request import Condition

_GRADE = re.compile(r"\bgrade[ :-]+([abc])\b|\b([abc])[ -]grade\b")


def condition_of(title: str) -> Condition | None:
    """None if the title does not say. Open-box and broken goods count as used."""
    listing = read(title)
    stated = vocabulary().conditions.within(listing.stems)
    if "grade" in listing.stems and _is_graded_by_wear(listing):
        stated.append(Condition.USED)
    # "Refurbished, excellent condition" is refurbished, and "used, brand new battery" is used.
    return next((c for c in (Condition.REFURBISHED, Condition.USED, Condition.NEW) if c in stated), None)


def _is_graded_by_wear(listing: Listing) -> bool:
    """A phone's grade is its wear. Syrup, plywood and a battery's "grade A cells" are graded when new."""
    if not (grade := _GRADE.search(listing.folded)):
        return False
    if listing.line_kind or listing.has_storage or (listing.kind and "screen" in listing.kind.has):
        return True
    return "a" not in grade.groups() and bool(listing.brands or listing.meanings(Role.CODE))


def is_broken(title: str) -> bool:
    return "for parts or not working" in vocabulary().catches.within(read(title).stems)
