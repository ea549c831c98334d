"""Every amount of money in a page's visible text, however its markup splits it."""

import re
from collections.abc import Collection, Iterator
from decimal import Decimal
from itertools import islice
from typing import NamedTuple

from backend.domain.grounding import is_grounded
from backend.pages.document import Document, Element, plain
from backend.pages.prices import NUMBER, SEPARATOR, Market, currency_named, find_prices, read_number
from backend.pages.words import pattern_of, phrases

MAX_AMOUNTS = 100_000
# Two digits set apart from the number before them: by an element, with or without a mark, or by the sign.
SPLIT_CENTS = re.compile(
    rf"(?<=\d)(?:[{SEPARATOR}\n]?[.,][{SEPARATOR}\n]|[{SEPARATOR}\n][.,]?|\s?(?P<sign>€)[{SEPARATOR}\n ]?(?<!\d€))"
    r"(?P<cents>\d\d)(?![\d%]|[.,]\d)"
)
BARE = re.compile(
    rf"(?:(?P<label>\D{{1,20}}?)[:\s]+)?(?P<number>{NUMBER.pattern})"
    r"(?:\s?[.,:][-–—]+|\s?/-|\s?(?P<unit>[^\s\d%*()/+]{1,5}))?\s?\*?"
)
OTHER_MARKS = re.compile(r"[٬٫，．](?<=\d.)(?=\d)")
# Only as a whole text: "Pixel 8 € 99" is a name and a price.
SPACED_CENTS = re.compile(r"[\d ]+€ \d\d")
MENDED_CENTS = re.compile(r",\d\d")
# A price's own element is at most this much longer than the price.
SLACK = 14


class Written(NamedTuple):
    amount: Decimal
    currency: str | None
    start: int
    end: int
    quote: str
    signed: bool
    element: Element


def amounts_in(document: Document, market: Market, declared: Collection[Decimal]) -> list[Written]:
    text = SPLIT_CENTS.sub(lambda split: _mended(document, split), document.text)
    text = text if text.isascii() else OTHER_MARKS.sub(lambda mark: "." if mark[0] in "٫．" else ",", text)
    market = market.but(decimal_mark=None) if _groups_thousands(text, market.decimal_mark) else market
    found = []
    for money, start, end in islice(find_prices(text, market), MAX_AMOUNTS):
        if "\n" in text[start:end] and not _is_one_thing(document, start, end):
            continue
        # Mending pads the price with spaces where the page has its last characters.
        while text[end : end + 1] == " " and document.text[end] != " ":
            end += 1
        quote = plain(document.text[start:end])
        if text[start:end] != document.text[start:end] and not is_grounded(money.amount, quote):
            quote = plain(text[start:end])
        amount = money.amount
        if amount.as_tuple().exponent == -3 and amount * 1000 in declared:
            amount = amount.scaleb(3)
        found.append(Written(amount, money.currency, start, end, quote, True, document.around(start, end)))
    signed = {run.start for each in found for run in document.runs_in(each.start, each.end)}
    signed.update(document.run_at(each.start).start for each in found)
    return sorted([*found, *_unsigned(document, text, signed, market)], key=lambda each: each.start)


def _groups_thousands(text: str, mark: str | None) -> bool:
    """Whether the page has a number such as 129.990 or 1.299,00, whatever its country's custom is."""
    return (
        mark is not None
        and re.search(rf"[$€£]\s?(?:\d{{3}}\{mark}\d{{3}}|\d+\{mark}\d{{3}}[.,]\d)", text) is not None
    )


def _mended(document: Document, split: re.Match[str]) -> str:
    """The cents joined to their number, at the same length so that every offset still holds."""
    run = document.run_at(split.start("cents"))
    element = run.element
    if "€ " in split[0] and not SPACED_CENTS.fullmatch(document.text, run.start, run.end):
        return split[0]
    is_cents = (
        element.tag == "sup"
        or "cents" in element.hints
        or (split[0].startswith(f"€{SEPARATOR}") and run.start <= split.start())
        or (
            _is_one_thing(document, split.start() - 1, split.end())
            and not _is_next_price(document, split)
            and element.tag not in ("td", "s", "del")
        )
    )
    return f",{split['cents']}{split['sign'] or ''}".ljust(len(split[0])) if is_cents else split[0]


def _is_next_price(document: Document, split: re.Match[str]) -> bool:
    """Whether the two digits are something else: "49 € | 59 €", "$4.50 | 12" or "$84 | 12 left"."""
    run = document.run_at(split.start("cents"))
    rest = document.text[split.end() : run.end].strip(" *")
    if re.search(r"[.,]\d\d?\Z", document.text[max(split.start() - 3, 0) : split.start()]):
        return True
    if split["sign"]:
        return bool(rest) or document.text[run.end : run.end + 2].strip() == "€"
    return bool(rest) and not currency_named(rest, Market())


def _is_one_thing(document: Document, start: int, end: int) -> bool:
    element = document.around(start, end)
    return element.size <= end - start + SLACK


def _unsigned(document: Document, text: str, signed: set[int], market: Market) -> Iterator[Written]:
    """Numbers that the markup or a label calls a price. Their sign is often drawn by a font or a style."""
    read_up_to = 0
    for run in document.runs:
        start, end = run.start, run.end
        if end - start > 40 or start in signed or start < read_up_to:
            continue
        if cents := MENDED_CENTS.match(text, end - 1 if text[end - 1] in ".," else end):
            end = max(cents.end(), document.run_at(cents.end() - 1).end)
        if not (bare := BARE.fullmatch(text[start:end].rstrip())):
            continue
        header = "" if bare["label"] else document.column_of(run.element)
        line_before = text[max(start - 30, 0) : start].rstrip().rpartition("\n")[2].rpartition(SEPARATOR)[2]
        label = bare["label"] or header or line_before
        words = [word for word in re.split(r"[\s()\[\],:]+", label) if word]
        stated = next(filter(None, (currency_named(word, market) for word in words)), None)
        wording = pattern_of(" ".join(word for word in words if not currency_named(word, market)))
        is_labelled = phrases("amount").covers(wording) and "price" in phrases("amount").within(wording)
        is_marked = not bare["label"] and any(
            "price" in element.hints and element.size <= end - start + 3 for element in run.element.lineage(3)
        )
        # A word after the number may be a currency that we do not know, so none is assumed.
        has_unit = bool((bare["unit"] or "").strip(".,;:"))
        currency = None if has_unit else (is_labelled and stated) or market.own_currency
        if (is_marked or is_labelled) and (amount := read_number(bare["number"], currency)):
            if bare["unit"] and amount < 100:
                continue
            read_up_to, start = end, start + bare.start("number")
            yield Written(
                amount, currency, start, end, plain(text[start:end]), False, document.around(start, end)
            )
