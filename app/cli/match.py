"""`vouch match`: whether two listings are the same product, by the code that groups a search's offers."""

from pydantic import BaseModel

from app.cli.lines import answer_lines
from backend.domain.matching.pairs import Item, same_product


class Pair(BaseModel):
    a: Item
    b: Item


def match_lines() -> None:
    answer_lines(Pair, lambda pair: same_product(pair.a, pair.b))
