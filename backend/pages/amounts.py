"""Every amount of money in a page's visible text, however its markup splits it."""

import re
from collections.abc import Collection, Iterator
from dataclasses import dataclass
from decimal import Decimal
from itertools import islice

from backend.domain.grounding import is_grounded
from backend.pages.document import Document, Element, plain
from backend.pages.prices import NUMBER, SEPARATOR, Market, currency_named, find_prices, read_number
from backend.pages.values import Per
from backend.pages.words import NO_LABEL, Label, pattern_of, phrases

# Where a label says several things, the first of these stands.
NOT_PRICES = ("former", "limit", "instalment", "conditional", "saving", "fee", "unit", "other")
# What one pays when an item shows no other price.
LAST_RESORTS = ("bid", "used", "list", "net", "each")
MAX_AMOUNTS = 100_000
# Two digits set apart from the number before them: by an element, with or without a mark, or by the sign.
SPLIT_GROUPS = re.compile(r"(?<![\d.,])\d{1,3}(?:\x1f[.,]\x1f\d{3}){1,3}(?:\x1f[.,]\x1f\d\d)?(?!\d)")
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
THOUSANDS_MARK = re.compile(r"[$€£]\s?(?:\d{3}([.,])\d{3}|\d+([.,])\d{3}[.,]\d)")
PARTED_MARK = re.compile(rf"(?<=\d){SEPARATOR}(?=[.,]\d)|(?<=\d[.,]){SEPARATOR}(?=\d)")
MENDED_CENTS, HAS_CENTS = re.compile(r",\d\d"), re.compile(r"[.,]\d\d?\Z")
# A price's own element is at most this much longer than the price.
SLACK = 14


@dataclass(slots=True, eq=False, repr=False)
class Candidate:
    amount: Decimal
    currency: str | None
    start: int
    end: int
    quote: str
    element: Element
    signed: bool = True
    label: Label = NO_LABEL
    hints: frozenset[str] = frozenset()
    """What the markup says of the elements that hold this amount and no other."""
    role: str = "price"
    """"price", or one of NOT_PRICES or LAST_RESORTS."""
    per: Per | None = None
    is_from: bool = False
    before_tax: bool = False
    is_local: bool = False
    """It is in the shop's own currency."""
    marked: bool = False
    """The markup calls it a price."""
    alone: bool = False
    """Few words share its element."""
    in_prose: bool = False
    """It is in the middle of a sentence."""

    @property
    def payable(self) -> bool:
        return self.role not in NOT_PRICES

    def gap_to(self, other: "Candidate") -> int:
        return max(self.start - other.end, other.start - self.end)


def amounts_in(document: Document, market: Market, declared: Collection[Decimal]) -> list[Candidate]:
    text = SPLIT_CENTS.sub(lambda split: _mended(document, split), SPLIT_GROUPS.sub(_joined, document.text))
    text = text if text.isascii() else OTHER_MARKS.sub(lambda mark: "." if mark[0] in "٫．" else ",", text)
    # A page that writes $129.990 or $1.299,00 parts its thousands so, whatever its country's custom.
    if market.decimal_mark in {first or second for first, second in THOUSANDS_MARK.findall(text)}:
        market = market.but(decimal_mark=None)
    found = []
    for money, start, end in islice(find_prices(text, market), MAX_AMOUNTS):
        if "\n" in text[start:end] and not _is_one_thing(document, start, end):
            continue
        # Mending pads the price with spaces where the page has its last characters.
        while text[end : end + 1] == " " and document.text[end] != " ":
            end += 1
        quote = plain(PARTED_MARK.sub("", document.text[start:end]))
        if text[start:end] != document.text[start:end] and not is_grounded(money.amount, quote):
            quote = plain(text[start:end])
        is_thousands = money.amount.as_tuple().exponent == -3 and money.amount * 1000 in declared
        amount = money.amount.scaleb(3 * is_thousands)
        found.append(Candidate(amount, money.currency, start, end, quote, document.around(start, end)))
    signed = {run.start for each in found for run in document.runs_in(each.start, each.end)}
    signed.update(document.run_at(each.start).start for each in found)
    return sorted([*found, *_unsigned(document, text, signed, market)], key=lambda each: each.start)


def _joined(split: re.Match[str]) -> str:
    """A number whose groups each have an element, at the same length, and still next to its sign."""
    number, size = split[0].replace(SEPARATOR, ""), len(split[0])
    following = split.string[split.end() : split.end() + 8].partition("\n")[0].split()
    return number.rjust(size) if following and currency_named(following[0], Market()) else number.ljust(size)


def _mended(document: Document, split: re.Match[str]) -> str:
    """The cents joined to their number, at the same length so that every offset still holds."""
    run = document.run_at(split.start("cents"))
    element, at = run.element, split.start()
    if "€ " in split[0] and not SPACED_CENTS.fullmatch(document.text, run.start, run.end):
        return split[0]
    is_together = element.tag not in ("td", "s", "del") and _is_one_thing(document, at - 1, split.end())
    is_after_sign = split[0].startswith(f"€{SEPARATOR}") and run.start <= at
    is_marked = element.tag == "sup" or "cents" in element.hints
    # The two digits may be something else: "49 € | 59 €", "$4.50 | 12" or "$84 | 12 left".
    rest = document.text[split.end() : run.end].strip(" *")
    goes_on = bool(rest) and (bool(split["sign"]) or not currency_named(rest, Market()))
    has_cents = HAS_CENTS.search(document.text, max(at - 3, 0), at)
    is_cents = is_marked or is_after_sign or (is_together and not (goes_on or has_cents))
    return f",{split['cents']}{split['sign'] or ''}".ljust(len(split[0])) if is_cents else split[0]


def _is_one_thing(document: Document, start: int, end: int) -> bool:
    return document.around(start, end).size <= end - start + SLACK


def _unsigned(document: Document, text: str, signed: set[int], market: Market) -> Iterator[Candidate]:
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
        boxes = (each for each in run.element.lineage(3) if each.size <= end - start + 3)
        is_marked = not bare["label"] and any("price" in each.hints for each in boxes)
        # A word after the number may be a currency that we do not know, so none is assumed.
        has_unit = bool((bare["unit"] or "").strip(".,;:"))
        currency = None if has_unit else (is_labelled and stated) or market.own_currency
        amount = read_number(bare["number"], currency) if is_marked or is_labelled else None
        if amount and not (bare["unit"] and amount < 100):
            read_up_to, start = end, start + bare.start("number")
            quote, element = plain(text[start:end]), document.around(start, end)
            yield Candidate(amount, currency, start, end, quote, element, signed=False)
