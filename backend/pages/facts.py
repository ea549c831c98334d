"""What the text of a card, or the text under a heading, says besides the price."""

import re
from collections.abc import Iterable, Iterator
from itertools import islice, pairwise
from typing import Any

from backend.domain.listing import Supply
from backend.domain.request import Condition
from backend.pages.amounts import Candidate
from backend.pages.document import Document, Element, Run, plain
from backend.pages.names import is_name
from backend.pages.prices import Market, find_prices, is_exclusive, mentions
from backend.pages.stock import MAX_NOTICE, TO_ORDER, sign_in
from backend.pages.words import pattern_of, phrases, words_of

BRACKETED_COUNT = re.compile(r"\(\s?(\d[\d.,]{0,8})\s?\)")
COUNT = re.compile(r"\d{1,6}|\d{1,3}[.,]\d{3}")
MAX_LINE = 80
RUNS_ON = re.compile(r"[^)）][^\S\n]?|:\n")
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
    marked = {hint: each for each in reversed(elements) for hint in each.hints if 0 < each.size < 40}
    if rating is None and "rating" in marked:
        score = re.match(r"([0-4][.,]\d|5[.,]0)(?!\d)", document.text_of(marked["rating"]))
        rating = float(score[1].replace(",", ".")) if score else None
    brand = document.text_of(marked["brand"]) if "brand" in marked else ""
    return {
        "condition": _condition(patterns),
        "minimum_order": _minimum_order(document, runs, elements),
        "rating": rating,
        "reviews": reviews,
        "seller": _seller(texts, patterns),
        "brand": brand if brand and is_name(brand) and ":" not in brand and len(brand.split()) <= 3 else None,
    }


def delivery_line(document: Document, runs: list[Run], price: Candidate | None, title: str) -> str:
    """The first delivery line that says what it costs everyone, or else the first."""
    lines = [line for line in islice(_delivery_lines(document, runs, price), 6) if line not in title]
    free = [line for line in lines if "free" in mentions(line)]
    priced = [line for line in lines if any(find_prices(line, Market())) or re.search(r"\d[.,]\d\d", line)]
    costed = [line for line in lines if line in free or line in priced]
    for_everyone = [line for line in costed if not is_exclusive(line)]
    # "Free over $35" and the fee below that may be two lines.
    terms = [line for line in for_everyone if line in priced and line in free]
    fee = [line for line in for_everyone if line not in free]
    both = [f"{fee[0]}; {terms[0]}"] if terms and fee else []
    return next(iter(both or for_everyone or costed or [line for line in lines if " " in line]), "")


def _delivery_lines(document: Document, runs: list[Run], price: Candidate | None) -> Iterator[str]:
    """Each with the fee and the terms on its line, but without the item's price."""
    lines: list[list[Run]] = []
    for run in (run for run in runs if run.end - run.start <= 160 and not run.element.struck):
        gap = document.text[lines[-1][-1].end - 1 : run.start] if lines else ""
        lines += [] if RUNS_ON.fullmatch(gap) and not document.column_of(run.element) else [[]]
        lines[-1].append(run)
    for line in lines:
        start, end, header = line[0].start, line[-1].end, document.column_of(line[0].element)
        cuts = [(price.end, end), (start, price.start)] if price and start <= price.start < end else []
        texts = (document.text[first:last] for first, last in cuts or [(start, end)])
        clauses = (each for text in texts for each in CLAUSES.split(f"{header} {text}"))
        yield from (plain(each).strip(" ,") for each in clauses if "delivery" in mentions(each))


def _condition(patterns: list[tuple[str, ...]]) -> Condition | None:
    """From a label of its own. A bare "New" is usually a badge for a new arrival."""
    for before, words in pairwise([(), *patterns]):
        label = phrases("condition_label").starting(words)
        words = words[label.length if label else 0 :]
        if found := phrases("condition").starting(words):
            is_graded = phrases("grade").covers(words[found.length :]) and found.meaning != "new"
            if label or is_graded or phrases("condition_label").exactly(before):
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
        if rating is not None and reviews is None and (count := BRACKETED_COUNT.search(text)):
            reviews = int(re.sub(r"\D", "", count[1]))
    return rating, reviews


def _minimum_order(document: Document, runs: list[Run], elements: list[Element]) -> int | None:
    """How many must be bought, where the page says that it is more than one."""
    counts = [_count(field.get("min")) for field in elements if "quantity" in field.hints]
    for at, run in enumerate(runs):
        text = document.text[run.start : run.end]
        if len(text) <= 2 * MAX_LINE and phrases("minimum").within(pattern_of(text)) == ["minimum"]:
            # Its number may stand in the next element, as in a table.
            following = runs[at + 1] if at + 1 < len(runs) and not re.search(r"\d\D{0,20}$", text) else run
            line = plain(document.text[run.start : following.end])
            counts += map(_stated_minimum, re.split("[·•|;]", line))
    return most if (most := max(counts, default=1)) > 1 else None


def _stated_minimum(clause: str) -> int:
    """A minimum in money, or one that earns free delivery, is not about this item."""
    words, pattern = words_of(clause[:MAX_LINE]), pattern_of(clause[:MAX_LINE])
    if "delivery" in mentions(clause[:MAX_LINE]):
        return 1
    for at in range(len(words)):
        if (label := phrases("minimum").starting(pattern, at)) and pattern[at + label.length :][:1] == ("0",):
            count = _count(words[at + label.length])
            return 1 if any(price.money.amount == count for price in find_prices(clause, Market())) else count
    return 1


def _count(text: str) -> int:
    return int(re.sub(r"\D", "", text)) if COUNT.fullmatch(text) else 1
