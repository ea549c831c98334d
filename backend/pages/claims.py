"""The excerpt of a page that a model is shown, and the check of the offers that it claims to find there."""

import re

from backend.pages.amounts import Candidate
from backend.pages.document import Document, plain
from backend.pages.evidence import Verdict
from backend.pages.names import is_name
from backend.pages.prices import NUMBER, SEPARATOR, find_prices, read_number
from backend.pages.values import SURE, Page, PageOffer, Spot
from backend.pages.words import words_of

BUDGET = 6000
MAX_SPOTS = 200
BEFORE, AFTER = 300, 150
SENTENCE_END = re.compile(r"[.!?;](?:\s|\Z)|\n")


def excerpt(document: Document, prices: list[Candidate]) -> tuple[str, tuple[Spot, ...]]:
    """The text around the prices, and each payable price that it shows."""
    stretches = _around(prices) if prices and len(document.text) > BUDGET else [[0, BUDGET]]
    text = "\n…\n".join(document.text[start:end] for start, end in stretches)[:BUDGET].replace(SEPARATOR, " ")
    whole = (price for price in prices if price.signed and price.per != "month")
    shown = [price for price in whole if price.end <= stretches[-1][1] + AFTER][:MAX_SPOTS]
    payable = [it for at, it in enumerate(shown) if not _is_superseded(it, shown[max(at - 1, 0) : at + 2])]
    untitled = PageOffer(title="", method="model")
    return text, tuple(
        Spot(offer=Verdict(price, SURE).applied(untitled), beside=_beside(document, payable, at))
        for at, price in enumerate(payable)
    )


def _around(prices: list[Candidate]) -> list[list[int]]:
    stretches: list[list[int]] = []
    spent = 0
    for price in prices:
        start, end = max(price.start - BEFORE, 0), price.end + AFTER
        if not stretches or start > stretches[-1][1]:
            stretches.append([start, start])
        spent += end - stretches[-1][1]
        stretches[-1][1] = end
        if spent >= BUDGET - BEFORE:
            break
    return stretches


def _is_superseded(price: Candidate, neighbours: list[Candidate]) -> bool:
    """A list price beside a real one is not what anyone pays."""
    return price.role != "price" and any(it.role == "price" and it.gap_to(price) < 100 for it in neighbours)


def _beside(document: Document, prices: list[Candidate], at: int) -> str:
    """The words that belong with this price rather than with another."""
    text, price = document.text, prices[at]
    floor = next((other.end for other in reversed(prices[:at]) if other.amount != price.amount), 0)
    ceiling = next((other.start for other in prices[at:] if other.amount != price.amount), len(text))
    start, end = max(floor, price.start - BEFORE), min(ceiling, price.end + AFTER)
    if boxes := [box for box in price.element.lineage(30) if box.start >= floor and box.end <= ceiling]:
        first, last = max(boxes[-1].start, start), min(boxes[-1].end, end)
        if is_name(f"{text[first : price.start]} {text[price.end : last]}".strip()):
            return plain(text[first:last])
    # In running text a name comes before its price, or after it in the same sentence.
    if start == floor > 0 and (previous := SENTENCE_END.search(text, start, price.start)):
        start = previous.end()
    following = SENTENCE_END.search(text, price.end, end + 1)
    return plain(text[start : following.start() if following else end if end == len(text) else price.end])


def confirm(page: Page, title: str, price: str) -> PageOffer | None:
    """The offer, if the page shows that price, with a sign, beside those words and as what one pays."""
    title, wanted = plain(title)[:300], set(words_of(title[:300]))
    named = next(find_prices(price[:100], page.market), None)
    number = NUMBER.search(price[:100])
    if not number or not any(word.isalpha() for word in wanted):
        return None
    for spot in page.spots:
        offer = spot.offer
        if named and named.money.currency != offer.currency:
            continue
        amount = named.money.amount if named else read_number(number[0], offer.currency)
        if amount == offer.price and wanted <= set(words_of(spot.beside)):
            return offer.but(title=title, url=page.url, text=spot.beside)
    return None
