"""Whether a listing is the product asked for, and whether two are one product: docs/searching.md."""

from backend.domain.matching.condition import condition_of, is_broken
from backend.domain.matching.groups import Group, group_products
from backend.domain.matching.judging import Judgement, judge
from backend.domain.matching.pack import Pack, pack_of
from backend.domain.matching.pairs import Item, Match, same_product
from backend.domain.matching.spec import Spec, describe, reword
from backend.domain.matching.standalone import kind_by_listings

__all__ = [
    "Group",
    "Item",
    "Judgement",
    "Match",
    "Pack",
    "Spec",
    "condition_of",
    "describe",
    "group_products",
    "is_broken",
    "judge",
    "kind_by_listings",
    "pack_of",
    "reword",
    "same_product",
]
