"""Each visible amount, with what its label and its markup make of it: the price, or a saving, a fee or the like."""

import re
from collections.abc import Collection
from decimal import Decimal
from sys import maxsize
from typing import cast

from backend.pages.amounts import LAST_RESORTS, NOT_PRICES, Candidate, amounts_in
from backend.pages.document import Document, plain
from backend.pages.labels import BASES, REACH, add_labels
from backend.pages.prices import NUMBER, SEPARATOR, Market, read_number
from backend.pages.values import Per
from backend.pages.words import label_of, pattern_of, phrases

ROLES = (*NOT_PRICES, *LAST_RESORTS)
MILLIONS = re.compile(r"(?<=\d)(?:m|M|mn|bn)\b")
PLUS, MINUS = re.compile(r"(?<![^\W_])\+\s*\Z"), re.compile(r"(?<![^\s(])[-−]\Z")
DASHES = ("-", "–", "—", "~", "～", "−")
# A range with one sign for both ends: "199 - 299 €" and "$199-299".
LOW_END = re.compile(rf"({NUMBER.pattern}) ?[-–—~] ?")
HIGH_END = re.compile(rf" ?[-–—~] ?({NUMBER.pattern})")
MOST_TAX = Decimal("1.3")


def candidates_in(document: Document, market: Market, declared: Collection[Decimal] = ()) -> list[Candidate]:
    found = amounts_in(document, market, declared)
    add_labels(document, found)
    for last, price, following in zip([None, *found], found, [*found[1:], None], strict=False):
        _classify(document, price, last.end if last else 0, following.start if following else maxsize)
        price.is_local = price.currency == market.own_currency
        if last and _is_range(document, last, price):
            last.is_from, last.per, price.role = True, last.per or price.per, "other"
        if last and "then" in price.label.says and not last.per:
            last.role = "instalment"
    all_net = bool(found) and _says_prices_are_net(document)
    for at, price in enumerate(found):
        price.before_tax = price.role == "net" or all_net
        near = (other for other in found[max(at - 3, 0) : at + 4] if other.role == "price")
        if price.role == "net" and not any(1 < other.amount / price.amount <= MOST_TAX for other in near):
            price.role = "price"
    return found


def _classify(document: Document, price: Candidate, floor: int, ceiling: int) -> None:
    """`floor` and `ceiling` are the ends of the amounts on either side."""
    first, last = document.run_at(price.start), document.run_at(price.end - 1)
    near = list(price.element.lineage(4))
    own = (e for e in near if e.size <= 80 and e.start >= floor - 1 and e.end <= ceiling)
    price.hints = frozenset().union(*(element.hints for element in own))
    price.role = _role(document, price, floor)
    price.per = cast(Per | None, max(price.label.says & BASES, default=None))
    price.marked = any("price" in element.hints for element in near)
    price.alone = (last.end - first.start) - (price.end - price.start) <= 25
    price.in_prose = price.start - first.start > 20 and last.end - price.end > 40
    price.is_from = "from" in price.label.mentions or price.role == "bid"
    _open_ended(document.text, price, first.start, last.end)


def _role(document: Document, price: Candidate, floor: int) -> str:
    text, label, hints = document.text, price.label, price.hints
    # The digits decide whether it is struck: a sign may sit outside the struck element.
    digits = next(at for at in range(price.start, price.end) if text[at].isdigit())
    if document.run_at(digits).element.struck:
        return "former"
    is_millions = MILLIONS.match(text, price.end, document.run_at(price.end - 1).end)
    if is_millions or not price.amount or "=" in text[max(price.start - 2, 0) : price.end + 2]:
        return "other"
    if _is_adjustment(text, price, floor):
        return "saving"
    if "delivery" in hints and "price" not in hints:
        hints |= {"fee"}
    is_plainly_the_price = "current" in hints or "gross" in label.says
    said = label.says if is_plainly_the_price or not label.says.isdisjoint(ROLES) else hints
    return next((role for role in ROLES if role in said), "price")


def _is_adjustment(text: str, price: Candidate, floor: int) -> bool:
    """ "-$5" or "+ $6.99", but not the dash in "Mug - $5" or in a range."""
    lead = text[max(price.start - 3, 0) : price.start]
    is_in_a_range = floor and price.start - floor <= 2 and SEPARATOR not in lead
    return bool(PLUS.search(lead) or (MINUS.search(lead) and not is_in_a_range))


def _is_range(document: Document, low: Candidate, high: Candidate) -> bool:
    if high.start - low.end > 8 or not (low.role == high.role == "price" and low.amount < high.amount):
        return False
    between = document.text[low.end : high.start].strip()
    joint = phrases("range").exactly(pattern_of(between))
    return between in DASHES or joint == "to" or (joint == "and" and low.is_from)


def _open_ended(text: str, price: Candidate, start: int, end: int) -> None:
    """Marks "$199+" and a range with one sign as starting prices."""
    if text[price.end : price.end + 2] in ("+", "+\n"):
        price.is_from = True
    elif high := HIGH_END.fullmatch(text, price.end, end):
        price.is_from = price.is_from or (read_number(high[1], price.currency) or 0) > price.amount
    elif low := LOW_END.fullmatch(text, start, price.start):
        amount = read_number(low[1], price.currency)
        if amount and price.amount / 10 < amount < price.amount:
            price.amount, price.start, price.is_from = amount, start, True
            price.quote = plain(text[start : price.end])


def _says_prices_are_net(document: Document) -> bool:
    """As in "All prices exclude VAT". It counts only if the page never says the opposite."""
    texts = (document.text[run.start : run.end] for run in document.runs if run.end - run.start <= REACH)
    said = [label_of(pattern_of(text), True).mentions for text in texts]
    return any({"price", "net"} <= each for each in said) and not any("gross" in each for each in said)
