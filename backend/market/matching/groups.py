"""Gathers one product's offers across sellers."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field

from backend.market.matching.evidence import marks_differ
from backend.market.matching.pairs import Item, compare, difference, profile_of, ruled_out
from backend.market.matching.profile import Profile
from backend.market.value import Value

# An offer is compared with a few groups that share its rarest words, so the work grows with the offers, not their square.
_KEYS = 6
_RECENT = 40
_CANDIDATES = 5


class Group(Value):
    members: tuple[int, ...]
    """Positions in the list that was grouped."""
    why: str


@dataclass(slots=True)
class _Forming:
    offers: list[Profile]
    """One for each distinct title; the first stands for the group."""
    members: list[int] = field(default_factory=list)
    why: str = ""


def group_products(items: Sequence[Item]) -> list[Group]:
    """Every item is in exactly one group. Groups come in the order of their first member."""
    positions = defaultdict(list)
    for at, item in enumerate(items):
        positions[item].append(at)
    offers = {item: profile_of(item) for item in positions}
    frequency = Counter(key for offer in offers.values() for key in _keys(offer))

    groups: list[_Forming] = []
    index: dict[str, list[int]] = defaultdict(list)
    for item, offer in offers.items():
        keys = sorted(
            (key for key in _keys(offer) if frequency[key] > 1), key=lambda key: (frequency[key], key)
        )
        votes = Counter(number for key in keys[:_KEYS] for number in index[key][-_RECENT:])
        for number, _ in votes.most_common(_CANDIDATES):
            group = groups[number]
            if why := _belongs(offer, group):
                group.offers.append(offer)
                group.why = group.why or why
                break
        else:
            group = _Forming([offer])
            for key in keys:
                index[key].append(len(groups))
            groups.append(group)
        group.members += positions[item]
    return [Group(members=tuple(sorted(group.members)), why=group.why or _alone(group)) for group in groups]


def _keys(offer: Profile) -> set[str]:
    return {*offer.words, *offer.codes, *(measure.key for measure in offer.listing.measures)}


def _belongs(offer: Profile, group: _Forming) -> str | None:
    """Why the offer joins. It must clash with no member, or a title without a size would join 128 GB to 256 GB."""
    if _clash(offer, group.offers[0]):
        return None
    match = compare(group.offers[0], offer)
    return match.why if match.same and not any(_clash(offer, member) for member in group.offers[1:]) else None


def _clash(a: Profile, b: Profile) -> bool:
    return bool(difference(a, b) or marks_differ(a, b) or ruled_out(a, b))


def _alone(group: _Forming) -> str:
    return "The titles are the same." if len(group.members) > 1 else "No other offer is the same product."
