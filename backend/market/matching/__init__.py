"""Whether a listing is the product asked for, and whether two are one product: docs/matching.md."""

from backend.market.matching.condition import condition_of, is_broken
from backend.market.matching.groups import Group, group_products
from backend.market.matching.judging import Judgement, judge
from backend.market.matching.pack import Pack, pack_of
from backend.market.matching.pairs import Item, Match, same_product
from backend.market.matching.spec import Spec, describe, reword
from backend.market.matching.standalone import kind_by_listings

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
