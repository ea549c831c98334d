"""Gathers one product's offers across sellers."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field

from backend.domain.matching.evidence import apart, marks_differ, share_said, shared_codes
from backend.domain.matching.pairs import Item, compare, difference, profile_of, ruled_out
from backend.domain.matching.profile import Profile
from backend.domain.value import Value

# An offer is compared only with a few groups that share its rarest words, which keeps the work linear.
_KEYS = 6
_RECENT = 40
_CANDIDATES = 5
_NEARLY_ALL = 0.8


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
    # In a list of one line's models every word is common, and only their combination is rare.
    storage = [measure.key for measure in offer.listing.measures if measure.dimension == "storage"]
    model = " ".join([*sorted(offer.marks), *sorted(offer.variants)])
    return {
        f"={model}",
        f"={model}{storage}",
        *offer.words,
        *offer.codes,
        *(measure.key for measure in offer.listing.measures),
    }


def _belongs(offer: Profile, group: _Forming) -> str | None:
    """Why it joins. It may clash with no member, or a title with no size would link 128 GB to 256 GB."""
    if not _named_alike(offer, group.offers[0]) or _clash(offer, group.offers[0]):
        return None
    match = compare(group.offers[0], offer)
    return match.why if match.same and not any(_clash(offer, member) for member in group.offers[1:]) else None


def _named_alike(a: Profile, b: Profile) -> bool:
    """A wrong group misleads and a missed one does not, so a likely match is not enough here."""
    if not (a.brands & b.brands or (a.maker in b.squashed and b.maker in a.squashed) or shared_codes(a, b)):
        return False
    if a.name and b.name:
        # With a model number in common, one title may run on into other words.
        numbered = bool(a.marks & b.marks & {*a.name} & {*b.name} or shared_codes(a, b))
        return (max if numbered else min)(share_said(a.name, b), share_said(b.name, a)) == 1
    return min(share_said(a.words, b), share_said(b.words, a)) >= _NEARLY_ALL


def _clash(a: Profile, b: Profile) -> bool:
    shared = shared_codes(a, b)
    own_codes = all(any(not any(s in code for s in shared) for code in offer.codes) for offer in (a, b))
    # Unlike a colour, a pack of several is never left unsaid.
    packs = [max((m.number for m in o.listing.measures if m.dimension == "count"), default=1) for o in (a, b)]
    return (
        own_codes
        or packs[0] != packs[1]
        or apart(a.brands, b.brands)
        or marks_differ(a, b)
        or bool(difference(a, b) or ruled_out(a, b))
    )


def _alone(group: _Forming) -> str:
    return "The titles are the same." if len(group.members) > 1 else "No other offer is the same product."
