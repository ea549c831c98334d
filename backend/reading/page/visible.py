"""Offers from what the page shows: its cards, and the one product under its heading."""

from collections import Counter
from decimal import Decimal
from math import log2

from backend.reading.page.cards import LINKED, PLAIN, Card, find_cards, lone_card
from backend.reading.page.document import Document, Element, Run
from backend.reading.page.facts import facts_of, in_stock, stock_signals
from backend.reading.page.layout import Layout, Stretches
from backend.reading.page.sightings import Sighting, best_of
from backend.reading.page.site import absolute
from backend.reading.page.values import PageOffer
from backend.reading.page.words import pattern_of, phrases

# Scores of a price under the heading: worth reporting, and sure enough to overrule structured data.
LIKELY, SURE = 0.0, 4.0
MAX_TEXT = 2500


class Visible:
    def __init__(
        self, document: Document, layout: Layout, sightings: list[Sighting], base: str | None
    ) -> None:
        self._document, self._layout, self._base = document, layout, base
        self.prices = [each for each in sightings if each.payable and each.start not in layout.furniture]
        self.cards = find_cards(document, layout, sightings)
        if not self.cards and (layout.lists_results or not layout.heading) and 0 < len(self.prices) <= 3:
            price = best_of(self.prices)
            self.cards = list(filter(None, [price.alone and lone_card(document, layout, sightings, price)]))
        self.others = [card for card in self.cards if self._is_another_item(card)]
        """The cards that cannot be part of the page's own product."""
        self._elsewhere = Stretches((card.element.start, card.element.end) for card in self.others)
        self.own = [each for each in sightings if self._is_own(each.start)]
        """The amounts that may be about the page's own product."""

    def _is_another_item(self, card: Card) -> bool:
        if card.name.start in self._layout.related:
            return True
        if not card.link or absolute(card.link.get("href"), self._base) == self._base and self._base:
            return card.repeated and card.name.strength > LINKED and self._is_pictured(card)
        is_named_link = card.name.element.link is not None or card.name.element.holds(card.link)
        is_pictured = self._is_pictured(card)
        if card.repeated:
            return is_pictured or is_named_link
        return is_named_link and (card.name.strength > LINKED or (is_pictured and len(card.name.text) > 15))

    def _is_pictured(self, card: Card) -> bool:
        return any(inner.tag == "img" for inner in self._document.inside(card.element))

    def _is_own(self, offset: int) -> bool:
        layout = self._layout
        return not (offset in self._elsewhere or offset in layout.related or offset in layout.furniture)

    def own_price(self, declared: set[Decimal]) -> tuple[Sighting | None, float]:
        """The likeliest price of the product that the heading names, and its score."""
        heading = self._layout.heading
        prices = [each for each in self.own if each.payable]
        if not heading or not prices:
            return None, LIKELY
        prices = sorted(prices, key=lambda each: abs(each.start - heading.end))[:60]
        repeats = Counter(each.amount for each in prices)
        summary = " ".join(
            (
                self._document.title,
                self._document.meta.get("og:title", ""),
                self._document.meta.get("description", ""),
            )
        )
        scores = {
            each: self._score(each, heading)
            + 3 * (each.amount in declared)
            + 0.5 * (repeats[each.amount] > 1)
            + 1 * (each.signed and each.quote in summary)
            for each in prices
        }
        top = max(scores, key=scores.__getitem__)
        beside = [
            each for each in prices if abs(each.start - top.start) < 30 and scores[each] > scores[top] - 1.5
        ]
        best = top if top.amount in declared else best_of(sorted(beside, key=lambda each: each is not top))
        return (best, scores[top]) if scores[top] > LIKELY else (None, LIKELY)

    def _score(self, price: Sighting, heading: Element) -> float:
        distance = (
            price.start - heading.end
            if price.start >= heading.start
            else 3 * (heading.start - price.end) + 50
        )
        return (
            2.5
            + 2.5 * price.marked
            + 1.0 * price.current
            - 2.0 * (not price.alone)
            - 1.0 * (not price.signed)
            - 2.5 * (price.role == "list")
            - 2.5 * (price.per == "month")
            - 1.5 * (price.element.link is not None)
            - 0.9 * log2(1 + max(distance, 0) / 120)
        )

    def own_runs(self, price: Sighting | None) -> list[Run]:
        """The text about the page's own product: from its heading to a little past its price."""
        heading = self._layout.heading
        marks = [mark for each in (heading, price) if each for mark in (each.start, each.end)]
        if not marks:
            return []
        start, end = min(marks), max(marks)
        runs = self._document.runs_in(max(start - 40, 0), min(end + 900, start + 3 * MAX_TEXT))
        return [
            run for run in runs if self._is_own(run.start) and not (heading and heading.holds(run.element))
        ]

    def own_offer(self, price: Sighting | None, title: str) -> PageOffer:
        runs = self.own_runs(price)
        heading = self._layout.heading
        elements = list(dict.fromkeys(near for run in runs for near in run.element.lineage(2)))
        shown = (
            self._document.lines(heading.start if heading else runs[0].start, runs[-1].end)
            if runs
            else [title]
        )
        return self._offer(title, price, runs, elements, "heading").but(text="\n".join(shown)[:MAX_TEXT])

    def card_offer(self, card: Card, heading: str = "") -> PageOffer:
        document, name = self._document, card.name
        runs = [
            run
            for run in document.runs_in(card.element.start, card.element.end)
            if not (name.element.holds(run.element) if name.strength > PLAIN else run.start == name.start)
        ]
        title = f"{heading} {name.text}" if heading and is_option(name.text) else name.text
        price = best_of(sorted(card.sightings, key=lambda each: each.start))
        return self._offer(title, price, runs, document.inside(card.element), "card").but(
            url=absolute(card.link.get("href"), self._base) if card.link else None,
            text="\n".join(document.lines(card.element.start, card.element.end))[:MAX_TEXT],
        )

    def _offer(
        self, title: str, price: Sighting | None, runs: list[Run], elements: list[Element], method: str
    ) -> PageOffer:
        rest = [
            run
            for run in runs
            if not price
            or run.end <= price.start
            or run.start >= price.end
            or run.end - run.start > len(price.quote) + 8
        ]
        offer = PageOffer(
            title=title,
            in_stock=in_stock(stock_signals(self._document, runs)),
            method=method,
            **facts_of(self._document, rest, elements, title),
        )
        if (
            price
            and price.quote in offer.delivery
            and offer.delivery.count(price.quote) == 1
            and any(run.start <= price.start < run.end for run in rest)
        ):
            offer = offer.but(delivery=offer.delivery.partition(price.quote)[2].strip(" ,·•|"))
        return priced(offer, price) if price else offer


def priced(offer: PageOffer, price: Sighting) -> PageOffer:
    return offer.but(
        price=price.amount, currency=price.currency, quote=price.quote, per=price.per, is_from=price.is_from
    )


def is_option(text: str) -> bool:
    """Whether it is only a size or a colour, such as "128 GB, Black"."""
    words = pattern_of(text)
    return bool(words) and all(phrases("option").exactly((word,)) for word in words)
