"""Offers from what the page shows: its cards, and the one product under its heading."""

from collections import Counter
from decimal import Decimal
from math import log2

from backend.domain.request import Condition
from backend.pages.buying import cannot_be_bought, minimum_order
from backend.pages.cards import MAX_CARD, Card, Cards
from backend.pages.document import Document, Element, Run
from backend.pages.facts import (
    delivery_line,
    facts_of,
    in_stock,
    stock_meaning,
    stock_signals,
    supply_in,
    supply_shown,
    withholds_price,
)
from backend.pages.layout import Layout, Stretches
from backend.pages.names import Strength, is_option
from backend.pages.sightings import Sighting, best_of
from backend.pages.site import absolute
from backend.pages.values import PageOffer

# Scores of a price under the heading: worth reporting; enough to overrule structured data when there is
# no other; and enough in any case.
LIKELY, NEAR, SURE = -0.5, 2.0, 4.0
# In characters of visible text.
SMALL_PAGE = 1000
MOST_OWN_ELEMENTS = 2000


class Visible:
    def __init__(
        self, document: Document, layout: Layout, sightings: list[Sighting], base: str | None
    ) -> None:
        self._document, self._layout, self._base = document, layout, base
        self.prices = [each for each in sightings if each.payable and each.start not in layout.furniture]
        finder = Cards(document, layout, sightings)
        self.cards = finder.all()
        if not self.cards and (layout.lists_results or not layout.heading) and 0 < len(self.prices) <= 3:
            price = best_of(self.prices)
            self.cards = [card] if price.alone and (card := finder.lone(price)) else []
        self.others = [card for card in self.cards if self._is_another_item(card)]
        """The cards that cannot be part of the page's own product."""
        self._elsewhere = Stretches((card.element.start, card.element.end) for card in self.others)
        self.own = [each for each in sightings if self.is_own(each.start)]
        """The amounts that may be about the page's own product."""
        self.may_hide = any("stylesheet" in link.get("rel") for link in document.tagged("link"))
        """A style sheet that we do not have may hide a badge that every product's page carries."""

    def is_recommended(self, card: Card) -> bool:
        return card.sightings[0].start in self._layout.related

    def _is_another_item(self, card: Card) -> bool:
        name, heading = card.name, self._layout.heading
        if self.is_recommended(card):
            return True
        if heading and name.text == self._document.text_of(heading) and card.twins == 1:
            return False
        address = absolute(card.link.get("href"), self._base) if card.link else None
        leads_away = card.link is not None and not (address and address.partition("#")[0] == self._base)
        if self._is_twin_of_own(card):
            return True
        if card.kin == 1:
            return leads_away and name.link is not None and name.strength >= Strength.HEADED
        has_picture = any(inner.tag == "img" for inner in self._document.inside(card.element))
        clues = (
            leads_away,
            has_picture,
            name.strength > Strength.LINKED,
            card.kin > 2 and name.link is not None,
        )
        return sum(clues) >= 2

    def _is_twin_of_own(self, card: Card) -> bool:
        """On a small page, a box like the one that holds the heading and its price is the next product."""
        heading, box = self._layout.heading, card.element
        if not heading or card.name.strength < Strength.HEADED or len(self._document.text) > SMALL_PAGE:
            return False
        own_box = next((near for near in heading.lineage(4) if near.parent is box.parent), None)
        if not own_box or (own_box.tag, own_box.get("class")) != (box.tag, box.get("class")):
            return False
        return any(own_box.start <= price.start < own_box.end for price in self.prices)

    def is_own(self, offset: int) -> bool:
        return not (
            offset in self._elsewhere or offset in self._layout.related or offset in self._layout.furniture
        )

    def own_price(self, declared: set[Decimal]) -> tuple[Sighting | None, float]:
        """The likeliest price of the product that the heading names, and its score."""
        heading, meta = self._layout.heading, self._document.meta
        prices = [each for each in self.own if each.payable]
        if self.withholds_price():
            prices = [each for each in prices if each.role == "price" and (each.marked or each.bare)]
        if any(each.role == "price" and each.bare for each in prices):
            prices = [each for each in prices if each.role != "bid"]
        if not heading or not prices:
            return None, LIKELY
        prices = sorted(prices, key=lambda each: abs(each.start - heading.end))[:60]
        repeats = Counter(each.amount for each in prices)
        reductions = [each for each in self.own if each.role in ("former", "list")][:30]
        summary = f"{self._document.title} {meta.get('og:title')} {meta.get('description')}"[:1500]
        scores = {
            each: self._score(each, heading)
            + 3.0 * (each.amount in declared and each.role not in ("net", "bid"))
            + 1.0 * any(old.amount > each.amount and abs(old.start - each.start) < 30 for old in reductions)
            + 0.5 * (repeats[each.amount] > 1)
            + 1.0 * (each.signed and each.quote in summary)
            for each in prices
        }
        top = max(scores, key=scores.__getitem__)
        if scores[top] <= LIKELY:
            return None, LIKELY
        beside = [
            each for each in prices if abs(each.start - top.start) < 30 and scores[each] > scores[top] - 1.5
        ]
        is_declared = top.amount in declared and top.role not in ("net", "bid")
        return top if is_declared else best_of([top, *beside]), scores[top]

    def withholds_price(self) -> bool:
        return withholds_price(self._document, self.own_runs(None))

    def _score(self, price: Sighting, heading: Element) -> float:
        is_below = price.start >= heading.start
        distance = max(price.start - heading.end, 0) if is_below else 3 * (heading.start - price.end) + 50
        return (
            2.5
            + 2.5 * price.marked
            + 1.0 * price.current
            - 2.0 * (not price.alone)
            - 0.5 * price.is_from
            - 0.5 * (not price.bare)
            - 1.0 * (not price.signed)
            - 2.0 * (price.role != "price")
            - 2.0 * (price.per == "month")
            - 1.5 * (price.element.link is not None)
            - 1.5 * any("option" in near.hints or near.tag == "option" for near in price.element.lineage(4))
            - 0.9 * log2(1 + max(distance, 0) / 120)
        )

    def own_runs(self, price: Sighting | None) -> list[Run]:
        """The text about the page's own product: from its heading to a little past its price."""
        heading = self._layout.heading
        marks = [mark for each in (heading, price) if each for mark in (each.start, each.end)]
        start, end = (min(marks), max(marks)) if marks else (0, 0)
        runs = self._document.runs_in(max(start - 40, 0), min(end + 500, start + 3 * MAX_CARD))
        return [
            run for run in runs if self.is_own(run.start) and not (heading and heading.holds(run.element))
        ]

    def own_offer(self, price: Sighting | None, title: str) -> PageOffer:
        document, heading, runs = self._document, self._layout.heading, self.own_runs(price)
        elements = list(dict.fromkeys(near for run in runs for near in run.element.lineage(2)))
        lines = document.lines(heading.start, runs[-1].end if runs else heading.end) if heading else []
        return self._offer(title, price, runs, elements, self.may_hide).but(
            method="heading",
            text="\n".join(lines)[:MAX_CARD],
            minimum_order=minimum_order(document, runs, self._own_elements(runs)),
        )

    def cannot_be_bought(self, price: Sighting | None) -> bool:
        return cannot_be_bought(self._document, self._own_elements(self.own_runs(price)))

    def _own_elements(self, runs: list[Run]) -> list[Element]:
        """Those with no text too, such as a field, or a button that is only a picture."""
        if not (heading := self._layout.heading):
            return []
        end = runs[-1].end + 1 if runs else heading.end + 1
        following = self._document.elements[heading.index : heading.index + MOST_OWN_ELEMENTS]
        return [each for each in following if each.start <= end and self.is_own(each.start)]

    def card_offer(self, card: Card, heading: str = "") -> PageOffer:
        document, name, element = self._document, card.name, card.element
        is_whole = name.element.start == name.start and name.element.end - name.start <= len(name.text) + 5
        runs = [
            run
            for run in document.runs_in(element.start, element.end)
            if not (is_whole and name.element.holds(run.element))
        ]
        title = f"{heading} {name.text}" if heading and is_option(name.text) else name.text
        price = best_of(sorted(card.sightings, key=lambda each: each.start))
        elements = document.inside(element)
        offer = self._offer(title, price, runs, elements, may_hide=False)
        is_gone = "disabled" in element.attributes or "soldout" in element.hints
        is_gone = is_gone or (is_option(name.text) and stock_meaning(document.text_of(element)) == "out")
        is_gone = is_gone or (offer.in_stock is None and cannot_be_bought(document, elements))
        return offer.but(
            in_stock=False if is_gone else offer.in_stock,
            minimum_order=minimum_order(document, runs, elements),
            url=absolute(card.link.get("href"), self._base) if card.link else None,
            text="\n".join(document.lines(element.start, element.end))[:MAX_CARD],
        )

    def _offer(
        self, title: str, price: Sighting | None, runs: list[Run], elements: list[Element], may_hide: bool
    ) -> PageOffer:
        signals = stock_signals(self._document, runs)
        offer = PageOffer(
            title=title,
            in_stock=in_stock(signals, may_hide),
            supply=supply_shown(self._document, runs, signals, may_hide) or supply_in(title),
            delivery=delivery_line(self._document, runs, price, title),
            method="card",
            **facts_of(self._document, runs, elements),
        )
        if price and price.role == "used":
            offer = offer.but(condition=Condition.USED)
        return priced(offer, price) if price else offer


def priced(offer: PageOffer, price: Sighting) -> PageOffer:
    return offer.but(
        price=price.amount,
        currency=price.currency,
        quote=price.quote,
        per=price.per,
        is_from=price.is_from,
        before_tax=price.before_tax,
    )
