"""Offers from what the page shows: its cards, and the one product under its heading."""

from bisect import bisect_left
from collections import Counter
from collections.abc import Collection, Sequence
from dataclasses import replace
from decimal import Decimal
from functools import cached_property
from math import log2
from operator import attrgetter
from typing import cast

from backend.domain.listing import Stock
from backend.domain.request import Condition
from backend.pages.amounts import Candidate
from backend.pages.cards import MAX_CARD, Card, Cards
from backend.pages.document import Document, Element, Run
from backend.pages.evidence import CLOSE, Evidence, Verdict, decide, gathered, is_with_tax
from backend.pages.facts import delivery_line, facts_of, withholds_price
from backend.pages.layout import Layout, Stretches
from backend.pages.names import Strength, is_option
from backend.pages.site import absolute
from backend.pages.stock import TO_ORDER, WEAK, Sign, sign_in, signs_in, stock_of
from backend.pages.values import PageOffer

# In characters of visible text.
SMALL_PAGE, BUY_BOX = 1000, 1500
MOST_AMOUNTS, MOST_OWN_ELEMENTS = 80, 4000
CONDITIONAL = ("conditional", "instalment")
START = attrgetter("start")
RATES, LIVE = ("night", "day", "person"), ("buy", "in", "contact")


class Visible:
    def __init__(self, document: Document, layout: Layout, found: list[Candidate], base: str | None) -> None:
        self._document, self._layout, self._base, self._candidates = document, layout, base, found
        self.prices = [each for each in found if each.payable and each.start not in layout.furniture]
        self._title = layout.heading.start if layout.heading else 0
        finder = Cards(document, layout, found)
        self.cards = finder.all()
        if not self.cards and (layout.lists_results or not layout.heading) and 0 < len(self.prices) <= 3:
            price = self._best_of(self.prices, document.root).price
            self.cards = finder.lone(price) if price.alone else []
        self.others = [card for card in self.cards if self._is_another_item(card)]
        """The cards that cannot be part of the page's own product."""
        self._elsewhere = Stretches((card.element.start, card.element.end) for card in self.others)
        self.own = [each for each in found if self.is_own(each.start)]
        """The amounts that may be about the page's own product."""
        sheets = (link for link in document.tagged("link") if "stylesheet" in link.get("rel").lower())
        self.may_hide = any(sheets) or any(script.get("src") for script in document.tagged("script"))
        """A style sheet or a script that we do not have may hide a badge that every product's page carries."""

    def is_recommended(self, card: Card) -> bool:
        return card.candidates[0].start in self._layout.related

    def _is_another_item(self, card: Card) -> bool:
        name, heading = card.name, self._layout.heading
        if self.is_recommended(card):
            return True
        address = absolute(card.link.get("href"), self._base) if card.link else None
        leads_away = card.link is not None and not (address and address.partition("#")[0] == self._base)
        if heading and name.element is not heading and name.element.tag == heading.tag == "h1":
            return len(self._document.text) <= SMALL_PAGE
        if card.kin == 1:
            return leads_away and name.link is not None and name.strength >= Strength.HEADED
        has_picture = any(inner.tag == "img" for inner in self._document.inside(card.element))
        is_in_a_list = card.kin > 2 and name.link is not None
        return sum((leads_away, has_picture, name.strength > Strength.LINKED, is_in_a_list)) >= 2

    def is_own(self, at: int) -> bool:
        return not (at in self._elsewhere or at in self._layout.related or at in self._layout.furniture)

    def own_evidence(self, declared: Collection[Decimal]) -> dict[Candidate, Evidence]:
        """For each amount that could be the price of the product that the heading names."""
        document, layout = self._document, self._layout
        listed = Stretches((card.element.start, card.element.end) for card in self.others if card.kin > 1)
        amounts = [each for each in self._candidates if not (each.start in listed or layout.is_aside(each))]
        amounts.sort(key=lambda each: (each.amount not in declared, abs(each.start - self._title)))
        found = gathered(document, sorted(amounts[:MOST_AMOUNTS], key=START), layout.title)
        if not (found or declared):  # All that it shows is on some condition, which is still a lead.
            leads = [each for each in amounts[:1] if each.marked and each.role in CONDITIONAL]
            found = gathered(document, [replace(each, role="price", is_from=True) for each in leads])
        if self.withholds_price:
            found = {each: found[each] for each in found if each.role == "price" and not each.label.unknown}
        repeats, is_a_stay = Counter(each.amount for each in found), any(each.per in RATES for each in found)
        summary = f"{document.title} {document.meta.get('og:title')} {document.meta.get('description')}"
        buying = [sign.at for sign in self.own_signs if sign.meaning in ("buy", "dead")]
        for rank, price in enumerate(sorted(found, key=layout.distance)):
            is_declared = price.amount in declared or is_with_tax(price.amount, declared, price.currency)
            ahead = document.run_at(max(price.start - 2, 0))
            is_in_line = "\n" not in document.text[ahead.end : price.start] and price.start > self._title
            found[price] |= {
                "total": found[price]["total"] and is_a_stay,
                "first": not (rank or price.label.unknown or price.is_from),
                "later": min(log2(1 + rank), 3),
                "distance": min(log2(1 + layout.distance(price) / 120), 4),
                "by_button": any(-CLOSE / 2 < at - price.end < CLOSE for at in buying),
                "linked": bool(price.element.link or (is_in_line and ahead.element.link)),
                "elsewhere": not self.is_own(price.start),
                "repeated": repeats[price.amount] > 1,
                "declared": is_declared and price.role not in ("net", "bid"),
                "summarised": price.signed and price.quote in summary[:1500],
            }
        return found

    @cached_property
    def withholds_price(self) -> bool:
        return withholds_price(self._document, self._own_runs(*self._own_span(None)))

    def _own_span(self, price: Candidate | None) -> tuple[int, int]:
        """The text about the page's own product: from its heading to a little past its price."""
        title = self._layout.heading or self._document.elements[0]
        marks = (title.start, min(title.end, title.start + 500), price.start if price else title.start)
        return max(min(marks) - 40, 0), min(max(marks) + 500, min(marks) + 3 * MAX_CARD)

    def _own_runs(self, start: int, end: int) -> list[Run]:
        title, runs = self._layout.heading, self._document.runs_in(start, end)
        return [run for run in runs if self.is_own(run.start) and not (title and title.holds(run.element))]

    def _own_elements(self, start: int, end: int) -> list[Element]:
        """Those with no text too, such as a field, or a button that is only a picture."""
        first = bisect_left(self._document.elements, start, key=START)
        following = self._document.elements[first : first + MOST_OWN_ELEMENTS]
        return [each for each in following if each.start <= end and self.is_own(each.start)]

    @cached_property
    def own_signs(self) -> list[Sign]:
        """What the page says of its own product's stock, as far from the heading as a button may be."""
        span = self._title - BUY_BOX, self._title + 5 * BUY_BOX
        return signs_in(self._document, self._own_runs(*span), self._own_elements(*span))

    def own_offer(self, price: Candidate | None, title: str, declared: Stock = Stock.UNKNOWN) -> PageOffer:
        """What the page says of its own product, but for the price."""
        start, end = self._own_span(price)
        runs, elements = self._own_runs(start, end), self._own_elements(start, end)
        # A notice far away, or in a row with another price, is about something else.
        rows = {row for each in self.own[:200] if each.payable for row in _rows(each)}
        others = Stretches((row.start, row.end) for row in (rows - set(_rows(price)) if price else ()))
        signs = [sign for sign in self.own_signs if start <= sign.at <= end and sign.at not in others]
        signs = [sign for sign in signs if price or sign.meaning not in WEAK]
        # But where a notice may be hidden, any word that it can be bought at this price speaks against that.
        far = (it for it in self.own_signs if it.meaning in LIVE and (it.is_plain or it.meaning == "buy"))
        signs += far if price and self.may_hide else ()
        offer = self._offer(title, price, runs, elements, stock_of(signs, elements, declared, self.may_hide))
        return offer.but(method="heading", text="\n".join(self._document.lines(start, end))[:MAX_CARD])

    def card_offer(self, card: Card, heading: str = "") -> PageOffer:
        document, name, element = self._document, card.name, card.element
        is_whole = name.element.start == name.start and name.element.end - name.start <= len(name.text) + 5
        runs = document.runs_in(element.start, element.end)
        runs = [run for run in runs if not (is_whole and name.element.holds(run.element))]
        title = f"{heading} {name.text}" if heading and is_option(name.text) else name.text
        verdict, elements = self._best_of(card.candidates, element), document.inside(element)
        signs = signs_in(document, runs, elements)
        if is_option(name.text) and (sign := sign_in(document.text_of(element))):
            signs.insert(0, Sign(sign.meaning))
        stock = stock_of(signs, elements, Stock.UNKNOWN, may_hide=False)
        stock = Stock.SOLD_OUT if "disabled" in element.attributes or "soldout" in element.hints else stock
        return verdict.applied(self._offer(title, verdict.price, runs, elements, stock)).but(
            url=absolute(card.link.get("href"), self._base) if card.link else None,
            text="\n".join(document.lines(element.start, min(element.end, element.start + MAX_CARD))),
        )

    def _best_of(self, prices: Sequence[Candidate], box: Element) -> Verdict:
        """Which of a card's payable amounts is its price. One of them is."""
        first = bisect_left(self._candidates, box.start, key=START)
        rest = (each for each in self._candidates[first : first + MOST_AMOUNTS] if each.start < box.end)
        near = sorted([*prices[:MOST_AMOUNTS], *(each for each in rest if not each.payable)], key=START)
        return cast(Verdict, decide(gathered(self._document, near), must=True))

    def _offer(
        self, title: str, price: Candidate | None, runs: list[Run], elements: list[Element], stock: Stock
    ) -> PageOffer:
        if stock in (Stock.IN_STOCK, Stock.UNKNOWN) and (sign := sign_in(title)) and sign.is_plain:
            stock = Stock(sign.meaning) if sign.meaning in TO_ORDER else stock
        document = self._document
        delivery, facts = delivery_line(document, runs, price, title), facts_of(document, runs, elements)
        offer = PageOffer(title=title, stock=stock, delivery=delivery, method="card", **facts)
        return offer.but(condition=Condition.USED) if price and price.role == "used" else offer


def _rows(price: Candidate) -> list[Element]:
    return [near for near in price.element.lineage(5) if near.tag in ("tr", "li") and near.size < 300]
