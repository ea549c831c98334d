"""Each visible amount, with what its label and its markup make of it: the price, or a saving, a fee or the like."""

import re
from collections.abc import Collection
from dataclasses import dataclass
from decimal import Decimal
from typing import cast

from backend.pages.amounts import Written, amounts_in
from backend.pages.document import Document, Element, plain
from backend.pages.labels import BASES, labels_of
from backend.pages.prices import NUMBER, SEPARATOR, Market, read_number
from backend.pages.values import Per
from backend.pages.words import NO_LABEL, Label, label_of, pattern_of, phrases

# Where a label says several things, the first of these stands.
NOT_PRICES = ("former", "limit", "instalment", "conditional", "saving", "fee", "unit", "other")
# What one pays when an item shows no other price.
LAST_RESORTS = ("bid", "used", "list", "net", "each")
ROLES = (*NOT_PRICES, *LAST_RESORTS)
MILLIONS = re.compile(r"(?<=\d)(?:m|M|mn|bn)\b")
DASHES = ("-", "–", "—", "~", "～", "−")
# A range with one sign for both ends: "199 - 299 €" and "$199-299".
LOW_END = re.compile(rf"({NUMBER.pattern}) ?[-–—~] ?")
HIGH_END = re.compile(rf" ?[-–—~] ?({NUMBER.pattern})")
MOST_TAX = Decimal("1.3")
# In characters of visible text.
CLOSE, REMARK = 160, 70


@dataclass(slots=True, eq=False, repr=False)
class Candidate:
    amount: Decimal
    currency: str | None
    start: int
    end: int
    quote: str
    signed: bool
    element: Element
    label: Label = NO_LABEL
    hints: frozenset[str] = frozenset()
    """What the markup says of the elements that hold this amount and no other."""
    role: str = "price"
    """"price", or one of ROLES."""
    per: Per | None = None
    is_from: bool = False
    before_tax: bool = False
    is_local: bool = False
    """It is in the shop's own currency."""
    marked: bool = False
    """The markup calls it a price."""
    alone: bool = False
    """Few words share its element."""
    in_prose: bool = False
    """It is in the middle of a sentence."""

    @property
    def payable(self) -> bool:
        return self.role not in NOT_PRICES

    @property
    def terms(self) -> tuple[object, ...]:
        return self.currency, self.per, self.role

    @property
    def markup(self) -> list[tuple[str, str]]:
        return [(element.tag, element.get("class")) for element in self.element.lineage(2)]

    def gap_to(self, other: "Candidate") -> int:
        return max(self.start - other.end, other.start - self.end)


def candidates_in(document: Document, market: Market, declared: Collection[Decimal] = ()) -> list[Candidate]:
    amounts = amounts_in(document, market, declared)
    found: list[Candidate] = []
    for at, (written, label) in enumerate(zip(amounts, labels_of(document, amounts), strict=True)):
        floor = amounts[at - 1].end if at else 0
        ceiling = amounts[at + 1].start if at + 1 < len(amounts) else len(document.text) + 1
        candidate = _classified(document, written, label, floor, ceiling)
        candidate.is_local = candidate.currency == market.own_currency
        _open_ended(document, candidate)
        if found and _is_range(document, low := found[-1], candidate):
            low.is_from, low.per, candidate.role = True, low.per or candidate.per, "other"
        if found and "then" in label.says and not found[-1].per:
            found[-1].role = "instalment"
        found.append(candidate)
    all_net = bool(found) and _says_prices_are_net(document)
    for at, price in enumerate(found):
        price.before_tax = price.role == "net" or all_net
        if price.role == "net" and not any(
            _may_add_tax(price, other) for other in found[max(at - 3, 0) : at + 4]
        ):
            price.role = "price"
    return found


def _classified(document: Document, written: Written, label: Label, floor: int, ceiling: int) -> Candidate:
    """`floor` and `ceiling` are the ends of the amounts on either side."""
    first, last = document.run_at(written.start), document.run_at(written.end - 1)
    near = list(written.element.lineage(4))
    own = (e for e in near if e.size <= 80 and e.start >= floor - 1 and e.end <= ceiling)
    hints = frozenset().union(*(element.hints for element in own))
    role = _role(document, written, floor, label, hints)
    return Candidate(
        *written,
        label=label,
        hints=hints,
        role=role,
        per=cast(Per | None, max(label.says & BASES, default=None)),
        is_from="from" in label.mentions or role == "bid",
        marked=any("price" in element.hints for element in near),
        alone=(last.end - first.start) - (written.end - written.start) <= 25,
        in_prose=written.start - first.start > 20 and last.end - written.end > 40,
    )


def _role(document: Document, written: Written, floor: int, label: Label, hints: frozenset[str]) -> str:
    text = document.text
    # The digits decide whether it is struck: a sign may sit outside the struck element.
    digits = next(at for at in range(written.start, written.end) if text[at].isdigit())
    if document.run_at(digits).element.struck:
        return "former"
    is_millions = MILLIONS.match(text, written.end, document.run_at(written.end - 1).end)
    if is_millions or not written.amount or "=" in text[max(written.start - 2, 0) : written.end + 2]:
        return "other"
    if _is_adjustment(text, written, floor):
        return "saving"
    if "delivery" in hints and "price" not in hints:
        hints |= {"fee"}
    is_plainly_the_price = "current" in hints or "gross" in label.says
    said = label.says if is_plainly_the_price or not label.says.isdisjoint(ROLES) else hints
    return next((role for role in ROLES if role in said), "price")


def _is_adjustment(text: str, written: Written, floor: int) -> bool:
    """ "-$5" or "+ $6.99", but not the dash in "Mug - $5" or in a range."""
    lead = text[max(written.start - 3, 0) : written.start]
    if lead.rstrip(" " + SEPARATOR).endswith("+"):
        return not lead.rstrip(" " + SEPARATOR)[-2:-1].isalnum()
    opens = len(lead) < 2 or lead[-2] in "\n( " + SEPARATOR
    return (
        lead.endswith(("-", "−")) and opens and (written.start - floor > 2 or SEPARATOR in lead or not floor)
    )


def _is_range(document: Document, low: Candidate, high: Candidate) -> bool:
    if high.start - low.end > 8 or not (low.role == high.role == "price" and low.amount < high.amount):
        return False
    between = document.text[low.end : high.start].strip()
    joint = phrases("range").exactly(pattern_of(between))
    return between in DASHES or joint == "to" or (joint == "and" and low.is_from)


def _open_ended(document: Document, price: Candidate) -> None:
    """Marks "$199+" and a range with one sign as starting prices."""
    text = document.text
    start, end = document.run_at(price.start).start, document.run_at(price.end - 1).end
    if text[price.end : price.end + 2] in ("+", "+\n"):
        price.is_from = True
    elif high := HIGH_END.fullmatch(text, price.end, end):
        price.is_from = price.is_from or (read_number(high[1], price.currency) or 0) > price.amount
    elif low := LOW_END.fullmatch(text, start, price.start):
        amount = read_number(low[1], price.currency)
        if amount and price.amount / 10 < amount < price.amount:
            price.amount, price.start, price.is_from = amount, start, True
            price.quote = plain(text[start : price.end])


def _may_add_tax(net: Candidate, gross: Candidate) -> bool:
    return gross.gap_to(net) < CLOSE and gross.role == "price" and 1 < gross.amount / net.amount <= MOST_TAX


def _says_prices_are_net(document: Document) -> bool:
    """As in "All prices exclude VAT". It counts only if the page never says the opposite."""
    texts = (document.text[run.start : run.end] for run in document.runs if run.end - run.start <= REMARK)
    said = [label_of(pattern_of(text), True).mentions for text in texts]
    return any({"price", "net"} <= each for each in said) and not any("gross" in each for each in said)
