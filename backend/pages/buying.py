"""Detects why a shown price cannot be paid: a disabled button, a minimum order, or an item already sold."""

import re
from collections.abc import Sequence

from backend.pages.document import Document, Element, Run, plain
from backend.pages.prices import Market, find_prices
from backend.pages.words import pattern_of, phrases, words_of

CONTROLS = ("a", "button", "input", "select")
MAX_LINE = 80
NUMERIC_DATE = re.compile(r"\d{1,4}[./-]\d\d?[./-]\d{2,4}")
QUANTITY_FIELD = re.compile(r"qty|quantit|menge|anzahl|cantidad", re.IGNORECASE)
COUNT = re.compile(r"\d{1,6}|\d{1,3}[.,]\d{3}")
CLAUSES = re.compile(r"[·•|;]")


def is_disabled(element: Element) -> bool:
    return (
        "disabled" in element.attributes
        or "disabled" in element.get("class").split()
        or element.get("aria-disabled") == "true"
    )


def cannot_be_bought(document: Document, elements: Sequence[Element]) -> bool:
    """Every button to buy is disabled, and no size or colour is waiting to be chosen first."""
    controls = [each for each in elements if each.tag in CONTROLS and not each.hidden]
    if not any(map(is_disabled, controls)) or any(map(_is_a_choice, elements)):
        return False
    buttons = [control for control in controls if _buys(document, control)]
    return bool(buttons) and all(map(is_disabled, buttons))


def _is_a_choice(element: Element) -> bool:
    is_menu = element.tag == "select" and not _is_quantity(element)
    return is_menu or "radio" in (element.get("type"), element.get("role")) or "option" in element.hints


def _buys(document: Document, control: Element) -> bool:
    labels = (document.text_of(control, MAX_LINE), *map(control.get, ("value", "aria-label", "title")))
    return "buy" in control.hints or any(
        "buy" in phrases("stock").within(pattern_of(text)) for text in labels
    )


def was_sold(text: str) -> bool:
    """As in "Sold 12 May 2027". "Sold 120" and "Sold 12/50" are counts."""
    words = pattern_of(text)
    if not (opening := phrases("sold").starting(words)):
        return False
    rest, dates = words[opening.length :], phrases("date")
    return dates.covers(rest) and ("when" in dates.within(rest) or NUMERIC_DATE.search(text) is not None)


def minimum_order(document: Document, runs: Sequence[Run], elements: Sequence[Element]) -> int | None:
    """How many must be bought, where the page says that it is more than one."""
    counts = [_count(field.get("min")) for field in elements if field.tag == "input" and _is_quantity(field)]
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
    if phrases("delivery").within(pattern):
        return 1
    for at in range(len(words)):
        if (label := phrases("minimum").starting(pattern, at)) and pattern[at + label.length :][:1] == ("0",):
            count = _count(words[at + label.length])
            return 1 if any(price.money.amount == count for price in find_prices(clause, Market())) else count
    return 1


def _is_quantity(field: Element) -> bool:
    return QUANTITY_FIELD.search(" ".join(map(field.get, ("name", "id", "class")))) is not None


def _count(text: str) -> int:
    return int(re.sub(r"\D", "", text)) if COUNT.fullmatch(text) else 1
