"""Decides which of an item's amounts is its price, and how surely. The weights are in data/evidence.toml."""

import re
from collections.abc import Collection, Iterator, Mapping, Sequence
from decimal import Decimal
from math import exp, log2
from typing import NamedTuple

from backend.domain.matching.measures import find_measures
from backend.domain.matching.text import fold
from backend.pages.amounts import NOT_PRICES, Candidate
from backend.pages.document import HEADINGS, Document
from backend.pages.values import SURE, PageOffer, Rival
from backend.pages.words import data

Evidence = dict[str, float]
"""How much there is of each kind: for most, whether it holds."""
LARGE_TYPE = re.compile(r"font-(?:size: ?(?:[2-9]\dpx|(?:1\.[3-9]|[2-9])[.\d]*r?em)|weight: ?(?:bold|[6-9]))")
PERCENTAGE = re.compile(r"\d\d?(?=\s?%)|(?<=%)\d\d?")
COUNT = re.compile(r"(?<![\d.,])(?:[3-9]|[1-6]\d)(?![\d%]|[.,]\d)")
CLOSE = 160  # characters of visible text
CENT = Decimal("0.01")
TERMS = ("currency", "quote", "per", "is_from", "before_tax")
SUSPECT = frozenset((*NOT_PRICES, "list", "net"))


class Verdict(NamedTuple):
    price: Candidate
    confidence: float
    """That it is the price, against the next best reading."""
    rival: Rival | None = None
    """That reading, where it is an amount and too close to rule out."""

    def applied(self, offer: PageOffer) -> PageOffer:
        terms = {name: getattr(self.price, name) for name in TERMS}
        return offer.but(price=self.price.amount, confidence=self.confidence, rival=self.rival, **terms)


def score(evidence: Evidence) -> float:
    weights: Mapping[str, float] = data("evidence")
    return sum(weights[kind] * amount for kind, amount in evidence.items())


def decide(found: Mapping[Candidate, Evidence], must: bool = False) -> Verdict | None:
    """The best reading, and of equals the first. Unless one `must` be the price, there may be none."""
    scores = {price: score(evidence) for price, evidence in found.items()}
    floor = min(scores.values()) - 4 if must else score({"no_price": 1})
    best = max(scores, key=scores.__getitem__, default=None)
    if best is None or scores[best] < floor:
        return None

    def threat(other: Candidate) -> float:
        is_alike = (other.currency, other.per, other.role) == (best.currency, best.per, best.role)
        if other.amount == best.amount or other.is_from or not is_alike:
            return floor
        # A label that we cannot read may be all that makes it the wrong one, or the other the right one.
        may_be_reduced = other.label.unknown and best.amount / 2 < other.amount < best.amount
        is_unread = best.label.unknown or (may_be_reduced and not found[best].get("chosen"))
        return min(scores[other] + score({"unread": bool(is_unread)}), scores[best])

    rival = max(scores, key=threat)
    confidence = round(1 / (1 + exp(threat(rival) - scores[best])), 2)
    is_close = confidence < SURE and threat(rival) > floor
    if found[best].get("suspect_label") and not found[best].get("declared"):
        confidence = 0.5
    return Verdict(best, confidence, Rival(price=rival.amount, quote=rival.quote) if is_close else None)


def gathered(document: Document, amounts: Sequence[Candidate], title: str = "") -> dict[Candidate, Evidence]:
    """The evidence for each payable one of an item's amounts, wherever the item stands. They are in page order."""
    found, ahead = {}, set[Decimal]()
    title = title if any(price.label.unknown for price in amounts) else ""
    measures = (size for _, _, stated in find_measures(fold(title)) for size in stated) if title else ()
    sizes = [size.value for size in measures if size.dimension in ("mass", "volume") and size.value]
    for at, price in enumerate(amounts):
        if price.payable:
            near = [each for each in amounts[max(at - 3, 0) : at + 4] if 0 <= each.gap_to(price) < CLOSE]
            found[price] = _own(document, price) | dict.fromkeys(_sums(document, price, near, sizes), 1)
            found[price]["later"] = log2(1 + len(ahead - {price.amount}))
            ahead.add(price.amount)
    return found


def _own(document: Document, price: Candidate) -> Evidence:
    near, label = list(price.element.lineage(4)), price.label
    looks = price.hints | {element.tag for element in near[:3] if element.size <= 40}
    is_large = any(LARGE_TYPE.search(element.get("style")) for element in near[:2])
    boxes = (inner for each in near if each.tag == "label" for inner in document.inside(each, 20))
    return {
        "shown": True,
        "unsigned": not price.signed,
        "marked": price.marked,
        "current": "current" in looks,
        "large": is_large or not looks.isdisjoint(("large", "b", "strong", "big", *HEADINGS)),
        "small": "small" in looks,
        "veiled": price.element.is_veiled,
        "option": any(element.is_option for element in near),
        "chosen": any(box.get("type") == "radio" and "checked" in box.attributes for box in boxes),
        "called_price": not (label.unknown or label.says.isdisjoint(("price", "now", "gross"))),
        "unknown_label": label.unknown > 0,
        "suspect_label": price.role == "price" and bool((label.mentions - label.says) & SUSPECT),
        "wordy": not price.alone,
        "last_resort": price.role != "price",
        "starting": price.is_from,
        "total": price.per == "total" and not label.unknown,
    }


def _sums(document: Document, price: Candidate, near: list[Candidate], sizes: list[Decimal]) -> Iterator[str]:
    """What follows from the amounts around it, in any language. `sizes` are the item's, in kilos or litres."""
    if not near:
        return
    around = document.text[max(price.start - 40, 0) : price.end + 40]
    stated, counts = (list(map(int, pattern.findall(around))) for pattern in (PERCENTAGE, COUNT))
    amounts = {other.amount for other in near if other.gap_to(price) < 50 and other.alone}
    for other in near:
        gap, share = other.gap_to(price), other.amount / price.amount
        low, high = sorted((price.amount, other.amount))
        is_unread = price.label.unknown > 0 and share != 1
        is_called_new = "now" in other.label.says and not (other.label.unknown or price.label.says)
        if other.currency != price.currency:
            yield from ["converted"] if gap <= 5 and other.is_local else []
        elif is_unread and {other.amount, high - low} <= amounts and (share > 2 or 0.5 < share < 1):
            yield from [] if "conditional" in other.label.mentions else ["difference"]
        elif is_unread and any(abs(other.amount / it - price.amount) <= CENT for it in sizes):
            yield "per_measure"
        elif other.role in ("former", "list") and share > 1 and gap < 30:
            yield "reduced"
        elif other.role != "price" or other.element.is_veiled or other.per != price.per:
            yield from ["monthly"] if other.payable and price.per == "month" != other.per else []
        elif is_with_tax(high, [low], price.currency):
            yield "before_tax" if share > 1 else "with_tax"
        elif share < 1 and (is_called_new or any(abs(100 - 100 * share - off) < 1 for off in stated)):
            yield from [] if "conditional" in other.label.mentions else ["before_discount"]
        elif is_unread and any(abs(share - count) < CENT for count in counts):
            yield "instalment"
        elif is_unread and share > 4:
            yield "dwarfed"
        elif 0.25 < share < 1 and gap <= 2 and not (other.label.unknown or other.is_from):
            ours, theirs = ([(e.tag, e.get("class")) for e in it.element.lineage(2)] for it in (price, other))
            yield "higher_twin" if ours == theirs else "higher_of_two"


def is_with_tax(gross: Decimal, nets: Collection[Decimal], currency: str | None) -> bool:
    """Whether it is one of `nets` plus this currency's tax, and not by chance.

    49.99 and 59.99, or €50 and €60, were each made to end so. And 25% more is also 20% off.
    """
    is_whole, rates = not gross % 1, data("money")["tax"].get(currency, ())
    is_coarse = is_whole and currency not in data("money")["fine"]
    nets = [net for net in nets if net % 1 != gross % 1 or (is_coarse and net * 5 != gross * 4)]
    sums = (float(net) * (1 + rate / 100) for net in nets for rate in rates)
    return any(abs(each - float(gross)) < (1 if is_coarse and gross > 500 else 0.011) for each in sums)
