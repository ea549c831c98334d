"""What the text of a card, or the text under a heading, says besides the price."""

import re
from collections.abc import Iterable, Iterator
from itertools import islice, pairwise, takewhile
from typing import Any

from backend.domain.listing import Supply
from backend.domain.request import Condition
from backend.pages.candidates import Candidate
from backend.pages.document import Document, Element, Run, plain
from backend.pages.minimum import minimum_order
from backend.pages.names import is_name
from backend.pages.prices import Market, find_prices, is_exclusive, mentions
from backend.pages.stock import MAX_NOTICE, TO_ORDER, sign_in
from backend.pages.words import pattern_of, phrases, words_of

BRACKETED_COUNT = re.compile(r"\(\s?(\d[\d.,]{0,8})\s?([kK]?)\s?\)")
CLAUSES = re.compile(r"[·•|](?!\s?(?:FREE|[Ff]ree|[$€£₹][\d.,]+)\s?\Z)")


def supply_in(*texts: str) -> Supply | None:
    """As in "Available on backorder" or "Kettle (pre-order)". "Can be backordered" says nothing."""
    signs = filter(None, map(sign_in, texts))
    return next((Supply(sign.meaning) for sign in signs if sign.meaning in TO_ORDER), None)


def withholds_price(document: Document, runs: Iterable[Run]) -> bool:
    """Whether one of them is a short "Price on request" or the like."""
    texts = (document.text[run.start : run.end] for run in runs if run.end - run.start <= MAX_NOTICE)
    return any(phrases("withheld").ending(pattern_of(text)) for text in texts)


def facts_of(document: Document, runs: list[Run], elements: list[Element]) -> dict[str, Any]:
    """Fields of PageOffer. `runs` leave out the title, whose words describe the item and not the offer."""
    texts = [plain(document.text[run.start : run.end]) for run in runs if run.end - run.start <= 120]
    patterns = [pattern_of(text) for text in texts]
    labels = [label for element in elements if (label := element.get("aria-label")[:120])]
    rating, reviews = _rating([*texts, *labels], [*patterns, *map(pattern_of, labels)])
    marked = {
        hint: element for element in reversed(elements) for hint in element.hints if 0 < element.size < 40
    }
    if rating is None and "rating" in marked:
        score = re.match(r"([0-4][.,]\d|5[.,]0)(?!\d)", document.text_of(marked["rating"]))
        rating = float(score[1].replace(",", ".")) if score else None
    brand = document.text_of(marked["brand"]) if "brand" in marked else ""
    return {
        "condition": _condition(patterns),
        "minimum_order": minimum_order(document, runs, elements),
        "rating": rating,
        "reviews": reviews,
        "seller": _seller(texts, patterns),
        "brand": brand if brand and is_name(brand) and ":" not in brand and len(brand.split()) <= 3 else None,
    }


def delivery_line(document: Document, runs: list[Run], price: Candidate | None, title: str) -> str:
    """The first delivery line that says what it costs everyone, or else the first."""
    lines = list(islice(_delivery_lines(document, runs, price, title), 6))
    free = [line for line in lines if "free" in mentions(line)]
    priced = [line for line in lines if any(find_prices(line, Market())) or re.search(r"\d[.,]\d\d", line)]
    costed = [line for line in lines if line in free or line in priced]
    for_everyone = [line for line in costed if not is_exclusive(line)]
    # "Free over $35" and the fee below that may be two lines.
    terms, fee = (
        [line for line in for_everyone if line in priced and (line in free) is so] for so in (True, False)
    )
    both = [f"{fee[0]}; {terms[0]}"] if terms and fee else []
    return next(iter(both or for_everyone or costed or [line for line in lines if " " in line]), "")


def _delivery_lines(
    document: Document, runs: list[Run], price: Candidate | None, title: str
) -> Iterator[str]:
    for at, run in enumerate(runs):
        text = document.text[run.start : run.end]
        if "delivery" in mentions(header := document.column_of(run.element)):
            yield f"{header} {text[:160]}"
        elif len(text) <= 160 and text not in title and "delivery" in mentions(text):
            # Take in the fee and the terms from the rest of the line, but not the item's name or price.
            before = takewhile(
                lambda pair: _runs_on(document, *pair[::-1]), pairwise(runs[max(at - 3, 0) : at + 1][::-1])
            )
            after = takewhile(lambda pair: _runs_on(document, *pair), pairwise(runs[at : at + 6]))
            line = [run, *(other for _, other in (*before, *after))]
            start, end = min(each.start for each in line), max(each.end for each in line)
            if price and start <= price.start < end:
                is_after = "delivery" in mentions(document.text[price.end : end])
                start, end = (price.end, end) if is_after else (start, price.start)
            clauses = CLAUSES.split(plain(document.text[start:end]))
            yield from (each.strip(" ,") for each in clauses if "delivery" in mentions(each))


def _runs_on(document: Document, run: Run, following: Run) -> bool:
    gap, last = document.text[run.end : following.start], document.text[run.end - 1]
    is_struck = following.element.struck or run.element.struck
    return len(gap) <= 1 and not is_struck and last not in ")）" and (gap != "\n" or last == ":")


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
