"""How many of an item must be bought for its price to hold."""

import re
from collections.abc import Sequence

from backend.pages.document import Document, Element, Run, plain
from backend.pages.prices import Market, find_prices, mentions
from backend.pages.words import pattern_of, phrases, words_of

MAX_LINE = 80
COUNT = re.compile(r"\d{1,6}|\d{1,3}[.,]\d{3}")
CLAUSES = re.compile(r"[·•|;]")


def minimum_order(document: Document, runs: Sequence[Run], elements: Sequence[Element]) -> int | None:
    """How many must be bought, where the page says that it is more than one."""
    counts = [_count(field.get("min")) for field in elements if "quantity" in field.hints]
    for at, run in enumerate(runs):
        text = document.text[run.start : run.end]
        if len(text) <= 2 * MAX_LINE and phrases("minimum").within(pattern_of(text)) == ["minimum"]:
            # Its number may stand in the next element, as in a table.
            following = runs[at + 1] if at + 1 < len(runs) and not re.search(r"\d\D{0,20}$", text) else run
            counts += map(_stated_minimum, CLAUSES.split(plain(document.text[run.start : following.end])))
    return most if (most := max(counts, default=1)) > 1 else None


def _stated_minimum(clause: str) -> int:
    """A minimum in money, or one that earns free delivery, is not about this item."""
    words, pattern = words_of(clause[:MAX_LINE]), pattern_of(clause[:MAX_LINE])
    if "delivery" in mentions(clause[:MAX_LINE]):
        return 1
    for at in range(len(words)):
        if (label := phrases("minimum").starting(pattern, at)) and pattern[at + label.length :][:1] == ("0",):
            count = _count(words[at + label.length])
            return 1 if any(price.money.amount == count for price in find_prices(clause, Market())) else count
    return 1


def _count(text: str) -> int:
    return int(re.sub(r"\D", "", text)) if COUNT.fullmatch(text) else 1
