"""Infers a product's kind from all its listings, since a model name alone may be a charger's or a tripod's."""

from collections import Counter
from collections.abc import Sequence

from backend.domain.matching.judging import judge
from backend.domain.matching.listing import Listing, read
from backend.domain.matching.naming import find_name
from backend.domain.matching.tokens import Token, Zone
from backend.domain.matching.vocabulary import Role
from backend.domain.matching.wanted import Wanted, read_wanted

# Accessories that are also sold under model names of their own.
STANDALONE = frozenset(
    {
        "bulb",
        "charger",
        "controller",
        "cooler",
        "dock",
        "gimbal",
        "hub",
        "light",
        "lock",
        "motherboard",
        "tripod",
    }
)


def kind_by_listings(product: str, titles: Sequence[str]) -> str | None:
    """The noun that most titles with this name give it, if none of them passes for the product as it is."""
    wanted = read_wanted(product)
    if wanted.kind or not wanted.name or any(judge(product, title).exclusion is None for title in titles):
        return None
    named = [title for title in map(read, titles) if not find_name(wanted, title).missing]
    nouns = [noun for title in named if (noun := _own_noun(wanted, title))]
    kinds = Counter(noun.meaning for noun in nouns)  # a docking station is a dock
    agreed = (noun.text for noun in nouns if kinds[noun.meaning] > max(1, len(named) / 2))
    return min(agreed, default=None)


def _own_noun(wanted: Wanted, title: Listing) -> Token | None:
    """None for "charger for X" and "X replacement charger", which say that X is something else."""
    places = find_name(wanted, title).places
    if title.meanings(Role.SPARE) or any(title.tokens[at].zone is not Zone.OWN for at in places):
        return None
    return next(
        (title.tokens[at] for at, kind in title.nouns if kind.name in STANDALONE and at > min(places)),
        None,
    )
