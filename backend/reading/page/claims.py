"""What a model is shown of a page, and the check of what it says it read there."""

import re
from bisect import bisect_left

from backend.reading.page.document import Document, plain
from backend.reading.page.sightings import Sighting
from backend.reading.page.values import Page, PageOffer, Spot
from backend.reading.page.words import words_of
from backend.reading.prices import NUMBER, SEAM, find_prices, read_number

BUDGET = 6000
BEFORE, AFTER = 300, 150
SENTENCE_END = re.compile(r"[.!?;](?:\s|\Z)|\n")


def excerpt(document: Document, prices: list[Sighting]) -> tuple[str, tuple[Spot, ...]]:
    """The text around the prices, and each price that it shows."""
    text = document.text
    stretches: list[list[int]] = [[0, len(text)]] if len(text) <= BUDGET or not prices else []
    spent = 0
    for price in prices if not stretches else ():
        start, end = max(price.start - BEFORE, 0), price.end + AFTER
        if not stretches or start > stretches[-1][1]:
            stretches.append([start, start])
        spent += end - stretches[-1][1]
        stretches[-1][1] = end
        if spent >= BUDGET - BEFORE:
            break
    shown = "\n…\n".join(text[start:end] for start, end in stretches)[:BUDGET].replace(SEAM, " ")
    # A list price beside a lower one is not what anyone pays.
    payable = [price for price in prices if price.end <= stretches[-1][1] + AFTER]
    payable = [
        p
        for at, p in enumerate(payable)
        if p.signed and not _is_superseded(p, payable[max(at - 1, 0) : at + 2])
    ]
    starts = [price.start for price in payable]
    return shown, tuple(
        Spot(offer=_untitled(price), beside=_beside(document, price, payable, starts))
        for price in payable[:200]
    )


def _is_superseded(price: Sighting, neighbours: list[Sighting]) -> bool:
    return price.role != "price" and any(
        other.role == "price" and abs(other.start - price.start) < 100 for other in neighbours
    )


def _untitled(price: Sighting) -> PageOffer:
    return PageOffer(
        title="",
        price=price.amount,
        currency=price.currency,
        quote=price.quote,
        per=price.per,
        is_from=price.is_from,
        method="model",
    )


def _beside(document: Document, price: Sighting, prices: list[Sighting], starts: list[int]) -> str:
    """The words that are nearer to this price than to any other."""
    at = bisect_left(starts, price.start)
    earlier = (p for p in reversed(prices[max(at - 5, 0) : at]) if p.amount != price.amount)
    later = (p for p in prices[at + 1 : at + 6] if p.amount != price.amount)
    floor = next((p.end for p in earlier), 0)
    ceiling = next((p.start for p in later), len(document.text))
    start, end = max(floor, price.start - BEFORE), min(ceiling, price.end + AFTER)
    boxes = [box for box in price.element.lineage(30) if box.start >= floor and box.end <= ceiling]
    if (
        boxes
        and len(
            words_of(
                document.text[boxes[-1].start : price.start][-BEFORE:]
                + " "
                + document.text[price.end : boxes[-1].end][:AFTER]
            )
        )
        > 1
    ):
        return plain(document.text[max(boxes[-1].start, start) : min(boxes[-1].end, end)])
    # In running text a name comes before its price, or after it in the same sentence.
    previous, following = (
        SENTENCE_END.search(document.text, start, price.start),
        SENTENCE_END.search(document.text, price.end, end + 1),
    )
    if previous and start == floor > 0:
        start = previous.end()
    return plain(
        document.text[
            start : following.start() if following else end if end == len(document.text) else price.end
        ]
    )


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
