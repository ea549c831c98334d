"""Classifies each visible amount: the price, or a saving, a fee, an instalment or the like."""

import re
from dataclasses import dataclass
from decimal import Decimal
from typing import cast

from backend.pages.amounts import Written, amounts_in
from backend.pages.document import Document, Element, plain
from backend.pages.prices import NUMBER, SEPARATOR, Market, read_number
from backend.pages.values import Per
from backend.pages.words import pattern_of, phrases

BASES = ("total", "person", "night", "day", "month")
MARKED_ROLES = ("saving", "instalment", "fee", "unit", "list")
# What one pays when an item shows no other price.
LAST_RESORTS = ("list", "each", "net", "used", "bid")
REACH = 48
MILLIONS = re.compile(r"(?<=\d)(?:m|M|mn|bn)\b")
CLAUSE_END = re.compile(r"[\n·•|;]|[.,!] (?=[^\d])(?<!\b\w\. )(?<!\b\w{3}\. )(?<!\b\w{4}\. )")
DASHES = ("-", "–", "—", "~", "～", "−")
# A range with one sign for both ends: "199 - 299 €" and "$199-299".
LOW_END = re.compile(rf"({NUMBER.pattern}) ?[-–—~] ?")
HIGH_END = re.compile(rf" ?[-–—~] ?({NUMBER.pattern})")


@dataclass(slots=True, eq=False, repr=False)
class Sighting:
    amount: Decimal
    currency: str | None
    start: int
    end: int
    quote: str
    signed: bool
    element: Element
    role: str = "price"
    """"price", or what it is instead: a key of [before] or [after] in data/prices.toml."""
    per: Per | None = None
    is_from: bool = False
    before_tax: bool = False
    converted: bool = False
    """The same line goes on to give it in the shop's own currency."""
    marked: bool = False
    """The markup or a label calls it a price."""
    current: bool = False
    """The markup says that it is the one to pay now."""
    alone: bool = False
    """Few words share its element."""
    bare: bool = False
    """No words share its element, except ones that we know."""
    in_prose: bool = False
    """It is in the middle of a sentence."""

    @property
    def payable(self) -> bool:
        return self.role == "price" or self.role in LAST_RESORTS


def sight(document: Document, market: Market) -> list[Sighting]:
    amounts = amounts_in(document, market)
    sightings: list[Sighting] = []
    for at, written in enumerate(amounts):
        floor = amounts[at - 1].end if at else 0
        ceiling = amounts[at + 1].start if at + 1 < len(amounts) else len(document.text) + 1
        sighting = _classified(document, written, floor, ceiling)
        if sightings and sighting.currency == market.own_currency != sightings[-1].currency:
            between = document.text[sightings[-1].end : sighting.start]
            sightings[-1].converted = len(between) <= 5 and "\n" not in between
        _open_ended(document, sighting)
        if sightings and _is_range(document, sightings[-1], sighting):
            low = sightings[-1]
            low.is_from, low.per, sighting.role = True, low.per or sighting.per, "other"
        sightings.append(sighting)
    return sightings


def _classified(document: Document, written: Written, floor: int, ceiling: int) -> Sighting:
    """`floor` and `ceiling` are the ends of the amounts on either side, past which no word is its own."""
    text, element = document.text, document.around(written.start, written.end)
    first, last = document.run_at(written.start), document.run_at(written.end - 1)
    hints = {
        hint
        for near in element.lineage(4)
        if near.end - near.start <= 80 and near.start >= floor - 1 and near.end <= ceiling
        for hint in near.hints
    }
    label, before = _label_before(document, written, floor)
    after = _label_after(document, written, ceiling)
    if not before and (column := pattern_of(document.column_of(element))):
        label, before = column, phrases("before").exactly(column)
    company = pattern_of(
        f"{text[max(first.start, floor, written.start - REACH) : written.start]} "
        f"{text[written.end : min(last.end, ceiling, written.end + REACH)]}"
    )
    if not (before or after) and floor <= first.start and last.end < min(ceiling, first.start + 80):
        before = next(iter(phrases("anywhere").within(company)), None)
    return Sighting(
        *written,
        element=element,
        role=_role(document, written, floor, (before, after), hints),
        per=cast(Per | None, after if after in BASES else phrases("basis").exactly(label)),
        is_from="from" in (before, after),
        marked=before == "price" or any("price" in near.hints for near in element.lineage(4)),
        current="current" in hints,
        alone=(last.end - first.start) - (written.end - written.start) <= 25,
        bare=not company or before == "price" or after in (*BASES, "none"),
        in_prose=written.start - first.start > 20 and last.end - written.end > 40,
    )


def _role(
    document: Document, written: Written, floor: int, labels: tuple[str | None, ...], hints: set[str]
) -> str:
    # The digits decide whether it is struck: a sign may sit outside the struck element.
    digits = next(at for at in range(written.start, written.end) if document.text[at].isdigit())
    if document.run_at(digits).element.struck:
        return "former"
    if not written.amount or "=" in document.text[max(written.start - 2, 0) : written.end + 2]:
        return "other"
    if MILLIONS.match(document.text, written.end, document.run_at(written.end - 1).end):
        return "other"
    if _is_adjustment(document, written, floor):
        return "saving"
    stated = [label for label in labels if label and label not in ("none", "price", "from", *BASES)]
    if stated or "current" in hints:
        return next((role for role in stated if role not in LAST_RESORTS), stated[0] if stated else "price")
    if "delivery" in hints and "price" not in hints:
        return "fee"
    return next((role for role in MARKED_ROLES if role in hints), "price")


def _label_before(document: Document, written: Written, floor: int) -> tuple[tuple[str, ...], str | None]:
    """The words that lead up to the amount, and their meaning."""
    run = document.run_at(written.start)
    if words := pattern_of(document.text[max(run.start, floor, written.start - REACH) : written.start]):
        # In "$5 delivery $84" and "20% off $84" the word has been spent on what came before.
        spent = floor > run.start and ":" not in document.text[floor : written.start][-3:]
        found = phrases("before").ending(words[-6:])
        if found and spent and found.length == len(words) and phrases("after").exactly(words):
            return words, None
        if (not found or found.meaning == "from") and _is_about_delivery(
            document.text[max(run.start, floor) : written.start][-80:]
        ):
            return words, "fee"
        return words, found.meaning if found else None
    if run.start <= floor or not run.start:
        return (), None
    # A label in an element of its own must be all of that element, and belong with this amount.
    label = document.run_at(run.start - 1)
    if (
        label.start > floor
        and label.end - label.start <= 2
        and not pattern_of(document.text[label.start : label.end])
    ):
        label = document.run_at(label.start - 1)
    text = document.text[label.start : label.end]
    if label.start < floor or len(text) > REACH or _is_control(label.element, run.element):
        return (), None
    both = document.around(label.start, written.end)
    same_line = "\n" not in document.text[label.end : written.start]
    words = pattern_of(text)
    lead = pattern_of(document.text[max(label.start - 12, floor) : label.start].rpartition("\n")[2])
    # "$5 | delivery | $84" and "Free | delivery | $84" have spent the word already.
    follows_an_amount = floor > 0 and floor >= label.start - 1
    is_spent = (follows_an_amount and phrases("after").exactly(words)) or lead[-1:] in (("free",), ("%",))
    if not (text.endswith(":") or both.start == label.start or (same_line and not is_spent)):
        return (), None
    if text.endswith(":") and _is_about_delivery(text):
        return words, "fee"
    found = phrases("before").ending(words[-6:])
    is_whole = found and (found.length == len(words) or text.endswith(":") or label.element is both)
    return words, found.meaning if found and is_whole else None


def _is_about_delivery(text: str) -> bool:
    words = pattern_of(text)
    at = next((at for at in range(2) if phrases("delivery").starting(words, at)), None)
    if at is None or phrases("before").exactly(words) == "none":
        return False
    return text.rstrip().endswith(":") or bool(phrases("joining").starting(words, at + 1))


def _label_after(document: Document, written: Written, ceiling: int) -> str | None:
    text, run = document.text, document.run_at(written.end - 1)
    limit = min(ceiling, written.end + REACH)
    rest = text[written.end : limit]
    if rest.startswith("\n"):
        # A line of its own gives a basis ("per night"), but "Delivery" there starts another subject.
        meaning = phrases("after").exactly(pattern_of(rest[1:].partition("\n")[0]))
        goes_on = rest[1:2].islower() and meaning in ("conditional", "saving")
        return meaning if meaning in BASES or goes_on else None
    clause = CLAUSE_END.split(rest, maxsplit=1)[0]
    words = pattern_of(clause)
    found = phrases("after").starting(words)
    if not found or clause.lstrip().startswith(DASHES):
        return None
    in_own_run = bool(pattern_of(text[written.end : min(run.end, limit)]))
    if found.meaning in (*BASES, "unit", "each") or words[0] in ("/", "with"):
        return found.meaning
    leads_on = ceiling <= limit and clause == rest and found.length == len(words)
    if ":" in clause.partition(SEPARATOR)[0] or (leads_on and (not in_own_run or ":" in clause)):
        return None
    if in_own_run:
        return None if clause.lstrip().startswith("(") and found.meaning == "fee" else found.meaning
    is_whole = found.length == len(pattern_of(clause.strip().partition(SEPARATOR)[0]))
    label = document.run_at(written.end + 1).element
    return found.meaning if is_whole and not _is_control(label, run.element) else None


def _is_control(label: Element, price: Element) -> bool:
    """A "Save" button or a "Delivery" link says nothing of the amount beside it."""
    return any(near.tag in ("a", "button") and not near.holds(price) for near in label.lineage(3))


def _is_adjustment(document: Document, written: Written, floor: int) -> bool:
    """ "-$5" or "+ $6.99", but not the dash in "Mug - $5" or in a range."""
    lead = document.text[max(written.start - 3, 0) : written.start]
    if lead.rstrip(" " + SEPARATOR).endswith("+"):
        return not lead.rstrip(" " + SEPARATOR)[-2:-1].isalnum()
    opens = len(lead) < 2 or lead[-2] in "\n( " + SEPARATOR
    return (
        lead.endswith(("-", "−")) and opens and (written.start - floor > 2 or SEPARATOR in lead or not floor)
    )


def _is_range(document: Document, low: Sighting, high: Sighting) -> bool:
    if high.start - low.end > 8 or not (low.role == high.role == "price" and low.amount < high.amount):
        return False
    between = document.text[low.end : high.start].strip()
    joint = phrases("range").exactly(pattern_of(between))
    return between in DASHES or joint == "to" or (joint == "and" and low.is_from)


def _open_ended(document: Document, price: Sighting) -> None:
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


def best_of(sightings: list[Sighting]) -> Sighting:
    """Which of one item's payable amounts is its price. Among equals, the first."""
    # Words that we do not know beside an amount ("Bank offer") make it the less likely one.
    largest_bare = max((each.amount for each in sightings if each.bare and each.role == "price"), default=0)
    best, *others = sorted(
        sightings,
        key=lambda each: (
            each.role != "price",
            each.per == "month",
            each.per != "total",
            each.is_from,
            not each.bare and largest_bare * 4 > each.amount,
            each.converted,
            not each.current,
            not each.signed,
            not each.marked,
        ),
    )
    # Old and new prices side by side, struck by a style sheet that we do not have: the lower is the new.
    lower = (other for other in others[:3] if _is_reduction(best, other))
    return best if best.current else next(lower, best)


def _is_reduction(old: Sighting, new: Sighting) -> bool:
    is_alike = all(
        getattr(old, trait) == getattr(new, trait)
        for trait in ("role", "per", "currency", "signed", "is_from")
    )
    is_adjacent = max(new.start - old.end, old.start - new.end) <= 2
    return (
        is_alike and is_adjacent and (new.bare or not old.bare) and old.amount / 4 < new.amount < old.amount
    )
