"""What the text of a card, or the text under a heading, says besides the price."""

import re
from collections.abc import Iterable
from typing import Any

from backend.domain.listing import Supply
from backend.domain.request import Condition
from backend.pages.buying import is_disabled, was_sold
from backend.pages.document import Document, Element, Run, plain
from backend.pages.names import is_name
from backend.pages.prices import is_exclusive
from backend.pages.sightings import Sighting
from backend.pages.words import pattern_of, phrases, words_of

MAX_STOCK_TEXT = 70
SENTENCE_END = re.compile(r"[.!] ")
CLAUSE_END = re.compile(r"[.!:;,()\[\]|·•–—]| - ")
BRACKETED_COUNT = re.compile(r"\(\s?(\d[\d.,]{0,8})\s?([kK]?)\s?\)")
CLAUSES = re.compile(r"[·•|](?!\s?(?:FREE|[Ff]ree|[$€£₹][\d.,]+)\s?\Z)")
FREE_OR_AMOUNT = re.compile(r"[$€£₹]|\d[.,]\d\d|free|gr[aá]t|frei|kostenlos|offert", re.IGNORECASE)


def stock_meaning(text: str) -> str:
    """What a text says of stock: "in", "out", "awaited", "buy", "contact" or "none"."""
    is_long = len(text) > MAX_STOCK_TEXT
    first, *rest = SENTENCE_END.split(text, maxsplit=1)
    opening = pattern_of(first)
    # "Currently unavailable" is about the item, and "Chat is unavailable" is not.
    if phrases("stock").covers(opening):
        said = set(phrases("stock").within(opening))
        if said & {"out", "unavailable"} and "none" not in said:
            return "awaited" if rest and "out" not in said else "out"
    if is_long:
        return "none"
    if was_sold(text):
        return "out"
    words = pattern_of(text)
    if "0" in words and phrases("none_left").exactly(words) and not re.search("[1-9]", text):
        return "out"
    meaning = next((each for each in phrases("stock").within(words) if each != "filler"), "none")
    if meaning == "awaited" and not phrases("stock").covers(words):
        return "none"
    return "none" if meaning == "unavailable" or (meaning == "in" and len(words) > 8) else meaning


def stock_signals(document: Document, runs: Iterable[Run]) -> list[tuple[str, Run]]:
    """Each text that says something of stock, in page order."""
    signals = []
    for run in runs:
        if run.end - run.start > 3 * MAX_STOCK_TEXT:
            continue
        meaning = stock_meaning(document.text[run.start : run.end])
        if meaning == "buy" and any(map(is_disabled, run.element.lineage(3))):
            continue
        if meaning != "none" and not (meaning in ("out", "awaited") and _is_an_option(run.element)):
            signals.append((meaning, run))
    return signals


def in_stock(signals: list[tuple[str, Run]], may_hide: bool) -> bool | None:
    # A "Notify me" may be for another size, so it counts only where nothing else is said.
    is_awaited = any(meaning == "awaited" for meaning, _ in signals)
    signals = [(meaning, run) for meaning, run in signals if meaning not in ("contact", "awaited")]
    meanings = [meaning for meaning, run in signals if run.start - signals[0][1].start < 300]
    if not meanings:
        return False if is_awaited and not may_hide else None
    if "out" not in meanings or "in" in meanings[: meanings.index("out")]:
        return True
    return None if may_hide and set(meanings) != {"out"} else False


def supply_in(*texts: str) -> Supply | None:
    """As in "Available on backorder" or "Kettle (pre-order)". "Can be backordered" says nothing."""
    for clause in (clause for text in texts for clause in CLAUSE_END.split(text[: 3 * MAX_STOCK_TEXT])):
        words, at = pattern_of(clause), 0
        while (found := phrases("supply").starting(words, at)) and found.meaning == "filler":
            at += found.length
        if found and found.meaning != "none" and not clause.rstrip().endswith("?"):
            return Supply(found.meaning)
    return None


def supply_shown(
    document: Document, runs: list[Run], signals: list[tuple[str, Run]], may_hide: bool
) -> Supply | None:
    """The first notice of a back-order, a pre-order or a sale in store only, unless the page contradicts it."""
    for run in runs:
        supply = supply_in(document.text[run.start : run.end])
        is_menu = run.element.link is not None and "buy" not in run.element.link.hints
        if supply is None or is_menu or _is_an_option(run.element):
            continue
        others = {
            meaning for meaning, other in signals if other != run and (may_hide or other.start < run.start)
        }
        # Some shops hide such a notice on every page. Only a back-order really stands beside "Add to cart".
        is_hidden = may_hide and supply is not Supply.BACK_ORDER and "buy" in others
        if not is_hidden and (supply is Supply.IN_STORE or "in" not in others):
            return supply
    return None


def withholds_price(document: Document, runs: Iterable[Run]) -> bool:
    """Whether one of them is a short "Price on request" or the like."""
    texts = (document.text[run.start : run.end] for run in runs if run.end - run.start <= MAX_STOCK_TEXT)
    return any(phrases("withheld").ending(pattern_of(text)) for text in texts)


def _is_an_option(element: Element) -> bool:
    """One size or colour being sold out says nothing of the others."""
    return any(near.tag in ("option", "label") or "option" in near.hints for near in element.lineage(3))


def facts_of(document: Document, runs: list[Run], elements: list[Element]) -> dict[str, Any]:
    """Fields of PageOffer. `runs` leave out the title, whose words describe the item and not the offer."""
    texts = [plain(document.text[run.start : run.end]) for run in runs if run.end - run.start <= 120]
    patterns = [pattern_of(text) for text in texts]
    labels = [label for element in elements if (label := element.get("aria-label")[:120])]
    rating, reviews = _rating([*texts, *labels], [*patterns, *map(pattern_of, labels)])
    marked = {
        hint: element
        for element in reversed(elements)
        for hint in element.hints
        if 0 < element.end - element.start < 40
    }
    if rating is None and "rating" in marked:
        score = re.match(r"([0-4][.,]\d|5[.,]0)(?!\d)", document.text_of(marked["rating"]))
        rating = float(score[1].replace(",", ".")) if score else None
    brand = document.text_of(marked["brand"]) if "brand" in marked else ""
    return {
        "condition": _condition(patterns),
        "rating": rating,
        "reviews": reviews,
        "seller": _seller(texts, patterns),
        "brand": brand if brand and is_name(brand) and ":" not in brand and len(brand.split()) <= 3 else None,
    }


def delivery_line(document: Document, runs: list[Run], price: Sighting | None, title: str) -> str:
    """The first delivery line that says what it costs everyone, or else the first."""
    lines = []
    for at, run in enumerate(runs):
        text = document.text[run.start : run.end]
        if phrases("delivery").exactly(pattern_of(header := document.column_of(run.element))):
            lines.append(f"{header} {text[:160]}")
            continue
        if len(text) > 160 or text in title or not phrases("delivery").within(pattern_of(text)):
            continue
        # Take in the fee and the terms from the rest of the line, but not the item's name or price.
        first = last = at
        while (
            first > max(at - 3, 0)
            and _runs_on(document, runs[first - 1], runs[first])
            and document.text[runs[first - 1].end - 1] not in ")）"
        ):
            first -= 1
        while last < min(at + 5, len(runs) - 1) and _runs_on(document, runs[last], runs[last + 1]):
            last += 1
        start, end = runs[first].start, runs[last].end
        if price and start <= price.start < end:
            is_after = phrases("delivery").within(pattern_of(document.text[price.end : end]))
            start, end = (price.end, end) if is_after else (start, price.start)
        clauses = (plain(clause) for clause in CLAUSES.split(document.text[start:end]))
        lines += [clause.strip(" ,") for clause in clauses if phrases("delivery").within(pattern_of(clause))]
        if len(lines) > 5:
            break
    costed = [line for line in lines if FREE_OR_AMOUNT.search(line)]
    for_everyone = [line for line in costed if not is_exclusive(line)]
    return next(iter(for_everyone or costed or [line for line in lines if " " in line]), "")


def _runs_on(document: Document, run: Run, following: Run) -> bool:
    gap = document.text[run.end : following.start]
    return (
        len(gap) <= 1
        and not following.element.struck
        and not run.element.struck
        and (gap != "\n" or document.text[run.end - 1] == ":")
    )


def _condition(patterns: list[tuple[str, ...]]) -> Condition | None:
    """From a label of its own. A bare "New" is usually a badge for a new arrival."""
    labelled = False
    for words in patterns:
        if label := phrases("condition_label").starting(words):
            words, labelled = words[label.length :], True
            if not words:
                continue
        if found := phrases("condition").starting(words):
            is_graded = phrases("grade").covers(words[found.length :])
            if labelled or (is_graded and found.meaning != "new"):
                return Condition(found.meaning)
        labelled = False
    return None


def _seller(texts: list[str], patterns: list[tuple[str, ...]]) -> str | None:
    for at, words in enumerate(patterns):
        found = phrases("seller").starting(words)
        if found and (found.length > 1 or ":" in texts[at]):
            name = " ".join(texts[at].split()[found.length :]) or "".join(texts[at + 1 : at + 2])
            return name.strip(" :.") if 0 < len(name) <= 50 else None
    return None


def _rating(texts: list[str], patterns: list[tuple[str, ...]]) -> tuple[float | None, int | None]:
    rating = reviews = None
    for text, pattern in zip(texts, patterns, strict=True):
        if "0" not in pattern:
            continue
        words = words_of(text)
        for at in range(len(words)):
            if not (found := phrases("rating").starting(pattern, at)):
                continue
            if found.meaning == "count":
                reviews = int(re.sub(r"\D", "", words[at])) if reviews is None else reviews
            elif rating is None and re.fullmatch(r"\d\d?([.,]\d\d?)?", words[at]):
                score = float(words[at].replace(",", "."))
                scale = words[at + found.length - 1] if found.meaning == "score" else "5"
                # "4/5" and "3 de 5" may be a date or a picture's number; "4 stars" a hotel's class.
                is_sure = not words[at].isdigit() or "out" in pattern
                if is_sure and scale in ("5", "10") and score <= int(scale):
                    rating = round(score * 5 / int(scale), 2)
        if (
            rating is not None
            and reviews is None
            and (count := BRACKETED_COUNT.search(text))
            and not count[2]
        ):
            reviews = int(re.sub(r"\D", "", count[1]))
    return rating, reviews
