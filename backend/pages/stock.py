"""Decides an item's stock from its notices, its buttons and its structured data."""

import re
from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache
from typing import NamedTuple

from backend.domain.listing import Stock
from backend.pages.document import Document, Element, Run
from backend.pages.names import is_option
from backend.pages.prices import Market, find_prices, mentions
from backend.pages.words import Found, hints_in, pattern_of, phrases

MAX_NOTICE, MAX_BADGE = 70, 20
CLAUSE_END = re.compile(r"[.,](?!\d)|[!;()\[\]|·•–—。、，！]| - ")
NUMERIC_DATE = re.compile(r"\d{1,4}[./-]\d\d?[./-]\d{2,4}")
TO_ORDER = (Stock.BACK_ORDER, Stock.PRE_ORDER, Stock.IN_STORE)
# Where one text says several things, the first of these stands: "Out of stock, available on back-order".
MEANINGS = (*TO_ORDER, "out", "due", "awaited", "buy", "in", "contact")
# Controls that any kind of page may have.
WEAK = ("shut", "button", "alert", "email")
SUBMITS = (("button", ""), ("button", "submit"), ("input", "submit"), ("input", "image"))
CAPTIONS = ("value", "alt", "aria-label", "title")
CONTROLS = ("a", "button", "input", "select", "img")


class Sign(NamedTuple):
    meaning: str
    """One of MEANINGS, or what a control is: "dead", a button to buy that is disabled; "shut", a disabled one
    in other words; "button", a live one whose purpose is not known; "alert", one that asks to be told;
    "email" or "quantity", a field."""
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
    if found and needs.get(found.meaning, True):
        return Sign(found.meaning, is_plain)
    # A shop's own wording still has a word for its stock and a word for lacking.
    stems = phrases("shortage").within(words)
    return Sign("out", False) if "stock" in stems and "gone" in stems and "none" not in stems else None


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
    return sorted((*_notices(document, runs), *_controls(document, elements)), key=lambda sign: sign.at)


def _notices(document: Document, runs: Iterable[Run]) -> Iterator[Sign]:
    for run in runs:
        sign = sign_in(document.text[run.start : run.end]) if run.end - run.start <= 3 * MAX_NOTICE else None
        near, link = list(run.element.lineage(3)), run.element.link
        if not (sign := sign or _named(near)):
            continue
        if sign.meaning == "buy" and any(element.is_disabled for element in near):
            sign = Sign("dead")
        elif sign.meaning == "out":
            sign = _unless_of_one_option(document, sign, run)
        is_aside = run.element.is_veiled or any(each.is_option for each in near)
        if sign and not (is_aside or (sign.meaning in TO_ORDER and link and "buy" not in link.hints)):
            yield sign._replace(at=run.start)


def _named(near: list[Element]) -> Sign | None:
    """What the markup calls a notice whose words we do not know. A size is too short to be one."""
    boxes = (each for each in near if each.tag == "i" or 4 < each.size <= 2 * MAX_NOTICE)
    hints = {hint for each in boxes for hint in each.hints}
    return Sign("out", False) if "soldout" in hints else Sign("in", False) if "instock" in hints else None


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


def _controls(document: Document, elements: Sequence[Element]) -> Iterator[Sign]:
    """What the buttons and fields are for, mostly by their markup, so in any language."""
    for each in elements:
        if each.tag in CONTROLS and not each.hidden and (meaning := _purpose(document, each)):
            yield Sign(meaning, at=each.start, is_wired=meaning == "buy" and _is_wired(document, each))


def _purpose(document: Document, control: Element) -> str | None:
    if control.tag == "img":
        is_badge = not control.link and 0 < len(control.get("alt")) <= MAX_BADGE
        return "out" if is_badge and sign_in(control.get("alt")) == Sign("out") else None
    is_button = control.tag == "button" or control.get("type").lower() in ("submit", "image", "button")
    is_button = is_button or (control.tag == "a" and "button" in control.hints)
    if not is_button and control.tag != "a":
        return _field(control)
    texts = [document.text_of(control, MAX_NOTICE), *map(control.get, CAPTIONS)]
    said = {sign.meaning for text in texts if text and (sign := sign_in(text))}
    if not (said or is_button or control.hints):
        return None
    words = next((words for words in map(pattern_of, texts) if sum(map(len, words)) > 1), ())
    stems = {*control.hints, *(phrases("button").within(words) if is_button and len(words) < 12 else ())}
    stems |= hints_in(control.get("src").rpartition("/")[2][:100])
    if said:
        is_dead = control.is_disabled and said in ({"buy"}, {"out"})
        return "dead" if is_dead else "buy" if said == {"buy"} else None
    if "alert" in stems or "aside" in stems:
        return None if "aside" in stems or control.is_veiled else "alert"
    is_to_buy = "buy" in stems or ("add" in stems and len(words) == 1) or _is_wired(document, control)
    if not is_to_buy and (not is_button or not words or any(near.is_option for near in control.lineage(3))):
        return None
    if control.is_disabled:
        return "dead" if not words or "buy" in stems - control.hints else "shut"
    return "buy" if is_to_buy else "button"


def _field(field: Element) -> str | None:
    kind = field.get("type")
    if field.tag not in ("input", "select") or kind == "hidden" or field.is_disabled or field.is_veiled:
        return None
    if kind == "email" or (kind in ("", "text") and "email" in field.hints):
        return "email"
    return "quantity" if kind == "number" or "quantity" in field.hints else None


def _is_wired(document: Document, control: Element) -> bool:
    """Whether it alone sends a form that goes to the cart or asks how many, and asks for no address."""
    form = next((near for near in control.lineage(10) if near.tag == "form"), None)
    inside = document.inside(form) if form else []
    shown = [each for each in inside if not each.hidden or each.tag == "textarea"]
    submits = [each for each in shown if (each.tag, each.get("type").lower()) in SUBMITS]
    if not form or control not in (submits if "buy" in control.hints else submits[:1]):
        return False
    asked = {"email" if each.tag == "textarea" else _field(each) for each in shown}
    is_for_the_cart = "quantity" in asked or "buy" in form.hints | hints_in(form.get("action")[:300])
    return is_for_the_cart and "email" not in asked


def _is_withdrawn(said: Sequence[str], elements: Sequence[Element], declared: Stock, may_hide: bool) -> bool:
    """Whether something stands in place of the button to buy. Each sign alone has an innocent reading."""
    ticked = any("checked" in each.attributes for each in elements)
    is_to_choose = any(each.is_choice for each in elements) and not ticked
    is_an_enquiry = any(each.tag == "textarea" or each.get("type") == "password" for each in elements)
    # An address is sent by a button of its own, and any other may be the one that buys.
    others = sum(map(said.count, ("button", "shut", "dead"))) - said.count("email")
    weights = {
        "out": 1 if may_hide and said.count("button") > 1 else 2,
        "awaited": 1 if may_hide and others > 0 else 2,
        "alert": 1 if others > 0 else 2,
        "email": 0 if is_an_enquiry else 1,
        "shut": 0 if is_to_choose else 1 if "button" in said else 2,
        "dead": 0 if is_to_choose else 1 if may_hide else 2,
    }
    needed = 3 if may_hide and declared is Stock.IN_STOCK else 2
    return sum(weight for meaning, weight in weights.items() if meaning in said) >= needed


def stock_of(signs: Sequence[Sign], elements: Sequence[Element], declared: Stock, may_hide: bool) -> Stock:
    """`may_hide`: a style sheet or a script that we lack may hide a notice that every product carries."""
    if declared is Stock.SOLD_OUT or any(sign.meaning in ("dead", "shut", "alert") for sign in signs):
        # "Back in stock in February" and "Available in 3 colours" only mention it.
        signs = [sign for sign in signs if sign.is_plain or sign.meaning != "in"]
    said = [sign.meaning for sign in signs]
    if "buy" in said and declared is not Stock.SOLD_OUT:
        said = ["due" if sign.meaning == "out" and sign.names_a_wait else sign.meaning for sign in signs]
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
    if not is_offered and _is_withdrawn(said, elements, declared, may_hide):
        return Stock.SOLD_OUT
    # A shop that writes the notice on every page disables its cart's button where the notice is true.
    is_wired = any(sign.is_wired for sign in signs) and "dead" not in said
    is_overruled = is_offered and (declared is Stock.IN_STOCK or is_wired)
    is_belied = declared is Stock.SOLD_OUT and ("in" in said or (may_hide and "buy" in said))
    if is_belied or (is_out and not is_overruled):
        return Stock.UNKNOWN
    is_in = "buy" in said or "in" in said or set(said) == {"quantity", "button"}
    return Stock.IN_STOCK if declared is Stock.UNKNOWN and is_in else declared
