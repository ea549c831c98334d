"""Decides an item's stock from its notices, its buttons and its structured data."""

import re
from collections.abc import Iterable, Iterator, Sequence
from functools import cache, lru_cache
from typing import NamedTuple

from backend.domain.listing import Stock
from backend.pages.document import Document, Element, Run
from backend.pages.names import is_name, is_option
from backend.pages.prices import Market, find_prices, mentions
from backend.pages.words import Found, hints_in, pattern_of, phrases

MAX_NOTICE = 70
CLAUSE_END = re.compile(r"[.,](?!\d)|[!;()\[\]|·•–—。、，！]| - ")
NUMERIC_DATE = re.compile(r"\d{1,4}[./-]\d\d?[./-]\d{2,4}")
TO_ORDER = (Stock.BACK_ORDER, Stock.PRE_ORDER, Stock.IN_STORE)
# Where one text says several things, the first of these stands: "Out of stock, available on back-order".
MEANINGS = (*TO_ORDER, "out", "due", "awaited", "buy", "in", "contact")


class Sign(NamedTuple):
    meaning: str
    """One of MEANINGS, or "dead" for a button to buy that is disabled."""
    is_plain: bool = True
    """All of its words are known, so it is about the item and nothing else."""
    at: int = 0
    names_a_wait: bool = False
    """It goes on to a number of days or weeks: "Out of stock, ships in 3 weeks"."""
    is_wired: bool = False
    """It is the button that sends a form to the cart."""


@lru_cache(maxsize=2048)
def sign_in(text: str) -> Sign | None:
    """What a text says of stock. Of a long one, only the opening clauses count, and only if they are plain."""
    if _was_sold(text) or (phrases("none_left").exactly(pattern_of(text)) and not re.search("[1-9]", text)):
        return Sign("out")
    clauses = [] if text.endswith("?") else CLAUSE_END.split(text[: 2 * MAX_NOTICE], maxsplit=3)[:3]
    signs = [sign for sign in map(_sign, clauses) if sign]
    signs = [sign for sign in signs if sign.is_plain or sign.meaning in TO_ORDER or len(text) <= MAX_NOTICE]
    sign = min(signs, key=_gravity, default=None)
    return sign and sign._replace(names_a_wait=bool(phrases("wait").within(pattern_of(text))))


def _sign(clause: str) -> Sign | None:
    words, table = pattern_of(clause), phrases("stock")
    said, is_plain = table.within(words), table.covers(words)
    # "Currently unavailable" is about the item, and "Chat is unavailable" is not.
    if "none" in said or ("unavailable" in said and (not is_plain or "0" in words)):
        return None
    if "unavailable" in said or ("in" in said and "not" in (said if is_plain else said[: said.index("in")])):
        return Sign("out", is_plain)
    if "in" in said and "soon" in said and "delivery" not in mentions(clause):
        return Sign("due", is_plain)
    found = min((each for each in table.find(words) if each.meaning in MEANINGS), key=_gravity, default=None)
    needs = {"in": len(words) <= 8, "awaited": is_plain or "in" in said}
    needs |= dict.fromkeys(TO_ORDER, table.covers(words[: found.at if found else 0]))
    return Sign(found.meaning, is_plain) if found and needs.get(found.meaning, True) else None


def _gravity(said: Sign | Found) -> int:
    return MEANINGS.index(said.meaning)


def _was_sold(text: str) -> bool:
    """As in "Sold 12 May 2027". "Sold 120" and "Sold 12/50" are counts."""
    words = pattern_of(text)
    if not (opening := phrases("sold").starting(words)):
        return False
    rest, dates = words[opening.length :], phrases("date")
    return dates.covers(rest) and ("when" in dates.within(rest) or NUMERIC_DATE.search(text) is not None)


def signs_in(document: Document, runs: Iterable[Run], elements: Sequence[Element] = ()) -> list[Sign]:
    """What these texts and controls say of the item's own stock, in page order."""
    return sorted((*_notices(document, runs), *_buttons(document, elements)), key=lambda sign: sign.at)


def _notices(document: Document, runs: Iterable[Run]) -> Iterator[Sign]:
    for run in runs:
        sign = sign_in(document.text[run.start : run.end]) if run.end - run.start <= 3 * MAX_NOTICE else None
        if not (sign := sign or (Sign("out", False) if "soldout" in run.element.hints else None)):
            continue
        near, link = list(run.element.lineage(3)), run.element.link
        if sign.meaning == "buy" and any(element.is_disabled for element in near):
            sign = Sign("dead")
        elif sign.meaning == "out":
            sign = _unless_of_one_option(document, sign, run)
        is_aside = run.element.is_veiled or any(each.is_option for each in near)
        if sign and not (is_aside or (sign.meaning in TO_ORDER and link and "buy" not in link.hints)):
            yield sign._replace(at=run.start)


def _unless_of_one_option(document: Document, sign: Sign, run: Run) -> Sign | None:
    """Words ahead of "sold out" in its row may name one size or colour, which says nothing of the others."""
    rows = (document.text[e.start : run.end] for e in run.element.lineage(3) if e.size <= 40)
    unpriced = (row for row in rows if not any(find_prices(row, Market())))
    words = pattern_of(max(unpriced, key=len, default=document.text[run.start : run.end]))
    starts = (found.at for found in phrases("stock").find(words) if found.meaning not in ("filler", "in"))
    lead = words[: next(starts, 0)]
    if lead and is_option(" ".join((*lead, "size"))):
        return None
    return sign if phrases("stock").covers(lead) else Sign("out", False)


def _buttons(document: Document, elements: Sequence[Element]) -> Iterator[Sign]:
    """The controls that buy, by their markup, so in any language."""
    controls = [each for each in elements if each.tag in ("a", "button", "input") and not each.hidden]
    pressed = [each for each in controls if each.tag == "button" or each.get("type") == "submit"]
    for control in controls:
        texts = [document.text_of(control, MAX_NOTICE), *map(control.get, ("value", "aria-label", "title"))]
        said = {sign.meaning for text in texts if text and (sign := sign_in(text))}
        is_the_only_one = pressed == [control] and control.is_disabled and any(map(is_name, texts))
        submits = _cart_submits(document, control)
        is_worded = control in pressed and any(map(_resembles_buying, texts))
        is_to_buy = said or "buy" in control.hints or is_the_only_one or is_worded or submits == [control]
        if said == {"out"} and control.is_disabled:
            yield Sign("dead", at=control.start)
        elif said <= {"buy"} and is_to_buy:
            yield Sign(
                "dead" if control.is_disabled else "buy", at=control.start, is_wired=control in submits
            )


def _cart_submits(document: Document, control: Element) -> list[Element]:
    """The buttons that send the control's form, if that goes to the cart or asks how many, and for no address."""
    form = next((near for near in control.lineage(10) if near.tag == "form"), None)
    if form is None or not _submits(control):
        return []
    inside = document.inside(form)
    shown = [each for each in inside if not each.hidden]
    is_counted = any(each.tag in ("input", "select") and "quantity" in each.hints for each in shown)
    is_for_the_cart = is_counted or "buy" in form.hints | hints_in(form.get("action")[:300])
    is_an_enquiry = any(each.tag == "textarea" for each in inside) or any(
        each.get("type") in ("email", "tel") for each in shown
    )
    return list(filter(_submits, shown)) if is_for_the_cart and not is_an_enquiry else []


def _submits(control: Element) -> bool:
    kind = control.get("type").lower()
    return (control.tag, kind) in (
        ("button", ""),
        ("button", "submit"),
        ("input", "submit"),
        ("input", "image"),
    )


def _resembles_buying(text: str) -> bool:
    """It opens and ends as a known button does ("Add to my basket"), or is only such a button's verb ("Add")."""
    words = pattern_of(text)
    if not 0 < len(words) <= 6 or len(words[0]) < 3:
        return False
    return any(words[0] == first and (len(words) == 1 or words[-1] == last) for first, last in _buying_ends())


@cache
def _buying_ends() -> frozenset[tuple[str, str]]:
    """The verb and the cart of each "add to cart". "Buy now" has no cart."""
    known = (pattern_of(phrase) for phrase, meaning in phrases("stock").entries if meaning == "buy")
    return frozenset((words[0], words[-1]) for words in known if len(words) > 2)


def _is_orderable(notice: Sign, signs: Sequence[Sign], declared: Stock) -> bool:
    """ "Out of stock" with a time to wait, beside a working button, is a back-order."""
    is_awaited = notice.meaning == "out" and notice.names_a_wait and declared is not Stock.SOLD_OUT
    return is_awaited and any(sign.meaning == "buy" for sign in signs)


def stock_of(signs: Sequence[Sign], elements: Sequence[Element], declared: Stock, may_hide: bool) -> Stock:
    """`may_hide`: a style sheet or a script that we lack may hide a notice that every product carries."""
    said = ["due" if _is_orderable(sign, signs, declared) else sign.meaning for sign in signs]
    # What is due in soon can be ordered if there is a button, and is otherwise awaited.
    said = [(Stock.BACK_ORDER if "buy" in said else "awaited") if each == "due" else each for each in said]
    is_offered = "buy" in said or "in" in said or (may_hide and "contact" in said)
    out = next((at for at, sign in enumerate(signs) if said[at] == "out" and sign.is_plain), None)
    is_out = out is not None and "in" not in said[:out]
    is_contested = may_hide and (is_offered or (declared is Stock.IN_STOCK and "dead" not in said))
    if is_out and (declared is Stock.SOLD_OUT or not is_contested):
        return Stock.SOLD_OUT
    for at, meaning in enumerate(said):
        # Only a back-order really stands beside "Add to cart", and only a sale in store beside "In stock".
        is_hidden = may_hide and meaning != Stock.BACK_ORDER and "buy" in said
        is_denied = meaning != Stock.IN_STORE and "in" in (said if may_hide else said[:at])
        if meaning in TO_ORDER and not (is_hidden or is_denied):
            return Stock(meaning)
    is_barred = "dead" in said and not any(element.is_choice for element in elements)
    if not (is_offered or may_hide) and (is_barred or "out" in said or "awaited" in said):
        return Stock.SOLD_OUT
    # A shop that writes the notice on every page disables its cart's button where the notice is true.
    is_wired = any(sign.is_wired for sign in signs) and "dead" not in said
    if is_out and not (is_offered and (declared is Stock.IN_STOCK or is_wired)):
        return Stock.UNKNOWN
    if declared is Stock.SOLD_OUT and ("in" in said or (may_hide and "buy" in said)):
        return Stock.UNKNOWN
    is_in = "buy" in said or "in" in said
    return Stock.IN_STOCK if declared is Stock.UNKNOWN and is_in else declared
