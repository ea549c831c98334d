"""What the text of a card, or the text under a heading, says besides the price."""

import re
from collections.abc import Iterable
from typing import Any

from backend.market.request import Condition
from backend.reading.page.document import Document, Element, Run, plain
from backend.reading.page.words import pattern_of, phrases, words_of
from backend.reading.prices import SEAM

BRACKETED_COUNT = re.compile(r"\(\s?(\d[\d.,]{0,8})\s?([kK]?)\s?\)")
FREE_OR_AMOUNT = re.compile(r"\d|free|gr[aá]t|frei|kostenlos|offert", re.IGNORECASE)


def stock_signals(document: Document, runs: Iterable[Run]) -> list[tuple[str, Run]]:
    """Each short text that says "in", "out" or "buy", in page order."""
    signals = []
    for run in runs:
        if run.end - run.start > 70:
            continue
        for meaning in phrases("stock").within(pattern_of(document.text[run.start : run.end]))[:1]:
            if meaning == "buy" and any(map(_is_disabled, run.element.lineage(3))):
                continue
            if meaning != "none" and not (meaning == "out" and _is_an_option(run.element)):
                signals.append((meaning, run))
    return signals


def in_stock(signals: list[tuple[str, Run]]) -> bool | None:
    """Sold out only where nothing beside it says otherwise: pages keep hidden badges for every state."""
    meanings = [meaning for meaning, _ in signals]
    if "out" in meanings and "in" not in meanings[: meanings.index("out")]:
        return False if "buy" not in meanings or "in" not in meanings else None
    return True if meanings else None


def _is_disabled(element: Element) -> bool:
    return "disabled" in element.attributes or "disabled" in element.get("class").split()


def _is_an_option(element: Element) -> bool:
    """One size or colour being sold out says nothing of the others."""
    return any(near.tag in ("option", "label") or "option" in near.hints for near in element.lineage(3))


def facts_of(document: Document, runs: list[Run], elements: list[Element], title: str) -> dict[str, Any]:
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
    brand = document.text_of(marked["brand"]) if "brand" in marked else None
    return {
        "delivery": _delivery(document, runs),
        "condition": _condition(patterns),
        "rating": rating,
        "reviews": reviews,
        "seller": _seller(texts, patterns),
        "brand": brand if brand != title and brand and ":" not in brand and len(brand.split()) <= 3 else None,
    }


def _delivery(document: Document, runs: list[Run]) -> str:
    """The first delivery line that says what it costs, or else the first."""
    lines = []
    for run in runs:
        text = document.text[run.start : run.end]
        if len(text) > 160 or not phrases("delivery").within(pattern_of(text)):
            continue
        # Take in the fee and the terms from the elements around it, but not the item's name or price.
        start, end = run.start, run.end
        for element in run.element.lineage(4):
            if element.end - element.start > 160 or element.start < runs[0].start:
                break
            inner = document.runs_in(element.start, element.end)
            if not set(inner) <= set(runs):
                break
            if "\n" in document.text[element.start : element.end] and len(inner) > 2:
                break
            start, end = element.start, element.end
            if (
                "\n" in document.text[start - 1 : start]
                and "\n" in document.text[end : end + 1]
                and len(inner) > 1
            ):
                break
            if FREE_OR_AMOUNT.search(document.text, start, end) and document.text[end : end + 1] != SEAM:
                break
        lines.append(plain(document.text[start:end]).strip(" ·•|"))
        if FREE_OR_AMOUNT.search(lines[-1]):
            return lines[-1]
    return next((line for line in lines if len(line.split()) > 1), "")


def _condition(patterns: list[tuple[str, ...]]) -> Condition | None:
    """From a label of its own. A bare "New" is usually a badge for a new arrival."""
    for words in patterns:
        labelled = words[:1] in (("condition",), ("zustand",), ("etat",), ("estado",))
        found = phrases("condition").starting(words, int(labelled))
        if found and (
            labelled or (found.meaning != "new" and len(words) <= found.length + 2 and "0" not in words)
        ):
            if words[found.length : found.length + 1] not in (("from",), ("and",), ("new",), ("for",)):
                return Condition(found.meaning)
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
