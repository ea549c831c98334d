"""Finds the cards of a list: for each price, the smallest part of the page that also names an item."""

from bisect import bisect_right
from collections import Counter, defaultdict
from dataclasses import dataclass, field
from functools import cache, partial
from itertools import pairwise

from backend.pages.amounts import Candidate
from backend.pages.document import HEADINGS, Document, Element
from backend.pages.layout import Layout, count_in
from backend.pages.names import Name, Names, Strength, is_option
from backend.pages.words import label_of, pattern_of

MAX_CARD, DEPTH = 2500, 30
OPENING_TAGS = (*HEADINGS[1:], "dt", "a", "b", "strong")
ROW_TAGS = ("a", "li", "article", "tr")


@dataclass(slots=True, eq=False, repr=False)
class Card:
    element: Element
    name: Name
    candidates: list[Candidate] = field(default_factory=list)
    twins: int = 1
    """How many of its shape stand side by side, itself included."""
    kin: int = 1
    """How many in the whole page are built like it, itself included."""
    link: Element | None = None


class Cards:
    def __init__(self, document: Document, layout: Layout, candidates: list[Candidate]) -> None:
        self._document, self._heading = document, layout.heading
        self._is_a_list = layout.lists_results or not layout.heading
        self._names = Names(document, layout, candidates)
        self._prices = [each for each in candidates if each.payable and each.start not in layout.furniture]
        self._price_starts = [each.start for each in self._prices if not each.in_prose]
        self._twins = Counter(map(_shape, {box for it in self._prices for box in it.element.lineage(DEPTH)}))
        """How many children of each shape hold a price, for each parent."""
        self._unboxed_in = cache(self._unboxed)
        self._owners: dict[Element, Card | None] = {}

    def all(self) -> list[Card]:
        for candidate in self._prices:
            if not candidate.in_prose and (card := self._owner(candidate)):
                card.candidates.append(candidate)
        inner = {card for card in self._owners.values() if card}
        # A weak name, such as a seller's link beside the price, may be only a part of the real card.
        outer = {self._surer_around(card) for card in inner if card.name.strength < Strength.PICTURED}
        by_box = {card.element: card for card in (*filter(None, outer), *inner)}
        cards = self._unnested(sorted(by_box.values(), key=lambda it: (it.element.index, -it.element.end)))
        self._widen(cards)
        builds = Counter(map(_build, cards))
        for card in cards:
            card.link, card.kin = self._link(card), builds[_build(card)]
            named = label_of(pattern_of(card.name.text), True).mentions  # as in "Gift Card Holder $12"
            for each in card.candidates if len(card.candidates) == 1 and (card.link or card.kin > 2) else ():
                each.label = each.label._replace(mentions=each.label.mentions - named)
        return cards

    def lone(self, price: Candidate) -> list[Card]:
        """The card around a price that has no similar sibling, link or heading to go by."""
        boxes = (box for box in price.element.lineage(4) if box.size <= 400 and not self._is_too_wide(box))
        named = ((box, self._names.unmarked(box)) for box in boxes)
        return [Card(box, name, [price]) for box, name in named if name and len(name.text.split()) <= 20][:1]

    def _is_too_wide(self, element: Element) -> bool:
        """A row of a list may say much, as long as it has few prices."""
        prices = count_in(self._price_starts, element.start, element.end + 1)
        is_a_row = (self._twins[_shape(element)] > 1 and element.tag != "section") or element.tag in ROW_TAGS
        is_long = element.size > MAX_CARD and not ((is_a_row or self._is_a_list) and prices <= 4)
        return is_long or bool(self._heading and element.holds(self._heading))

    def _owner(self, price: Candidate) -> Card | None:
        climbed, card = [], None
        for element in price.element.lineage(DEPTH):
            if element in self._owners:
                card = self._owners[element]
                break
            is_row = self._twins[_shape(element)] > 1 or element.tag in ROW_TAGS
            if not is_row and (items := self._unboxed_in(element)):
                nearest = items[bisect_right(items, price.start, key=lambda item: item.element.start) - 1]
                if nearest.element.start <= price.start < nearest.element.end:
                    card = self._owners[nearest.element] = nearest
                break
            climbed.append(element)
            if self._is_too_wide(element):
                break
            if name := self._names.marked(element) or (is_row and self._names.unmarked(element)):
                card = Card(element, name)
                break
        self._owners.update(dict.fromkeys(climbed, card))
        return card

    def _unboxed(self, parent: Element) -> list[Card]:
        items = _unboxed_items(self._document, parent, self._price_starts)
        items = [item for item in items if not self._is_too_wide(item)]
        names = self._names
        cards = [Card(it, name) for it in items if (name := names.marked(it) or names.unmarked(it))]
        self._twins[parent, "item "] = len(cards)
        return cards if len(cards) > 1 else []

    def _surer_around(self, card: Card) -> Card | None:
        """The nearest repeated element around it whose own name is surer."""
        for element in list(card.element.lineage(20))[1:]:
            if self._is_too_wide(element):
                break
            if self._twins[_shape(element)] > 1 or element.tag in ROW_TAGS:
                name = self._names.marked(element)
                if name and not card.element.holds(name.element) and _outranks(name, card.name):
                    return Card(element, name)
        return None

    def _unnested(self, cards: list[Card]) -> list[Card]:
        """Where one card holds others, it is either the real card or the list around the real ones."""
        children: defaultdict[Card | None, list[Card]] = defaultdict(list)
        stack: list[Card] = []
        for card in cards:
            while stack and not stack[-1].element.holds(card.element):
                stack.pop()
            children[stack[-1] if stack else None].append(card)
            stack.append(card)
        kept: dict[Card, list[Card]] = {}
        for card in reversed(cards):
            inner = [each for child in children[card] for each in kept.pop(child)]
            if len(inner) > 1 and all(is_option(each.name.text) for each in inner):
                for option in inner:
                    option.name = card.name._replace(text=f"{card.name.text} {option.name.text}")
            elif self._absorbs(card, inner):
                card.candidates += [candidate for each in inner for candidate in each.candidates]
                inner = []
            kept[card] = inner or [card]
        return [card for top in children[None] for card in kept[top]]

    def _absorbs(self, outer: Card, inner: list[Card]) -> bool:
        if len(inner) > 8 or any(each.element.holds(outer.name.element) for each in inner):
            return False
        # A heading that links nowhere, over rows that are alike, is a section's.
        has_rows = len(inner) > 1 and any(self._twins[_shape(each.element)] > 1 for each in inner)
        acts = any(each.tag == "button" or each.link for each in self._document.inside(outer.element))
        if has_rows and not (outer.name.link or are_labelled_amounts(inner, acts)):
            return False
        return all(_outranks(outer.name, each.name) for each in inner)

    def _widen(self, cards: list[Card]) -> None:
        """Grows each card to take in its picture, rating and delivery line, and counts its twins."""
        for at, card in enumerate(cards):
            others = [other.element for other in (*cards[max(at - 1, 0) : at], *cards[at + 1 : at + 2])]
            widest = card.element
            for parent in list(widest.lineage(12))[1:]:
                if self._is_too_wide(parent) or parent.tag in ("body", "main", "ul", "ol", "tbody"):
                    break
                if any(parent.holds(other) for other in others):
                    break
                widest = parent
            card.twins = self._twins[_shape(widest)]
            if card.twins > 1 or not others:
                card.element = widest

    def _link(self, card: Card) -> Element | None:
        links = (card.name.link, *(each.link for each in self._document.inside(card.element)))
        hrefs = ((link, link.get("href").strip().lower()) for link in links if link)
        return next((link for link, href in hrefs if not href.startswith(("#", "javascript:"))), None)


def _unboxed_items(document: Document, parent: Element, price_starts: list[int]) -> list[Element]:
    """A made-up element around each item of a list that is only a name, a price, the next name, the next price."""
    prices_in = partial(count_in, price_starts)
    if prices_in(parent.start, parent.end) < 2:
        return []
    openers: defaultdict[str, list[Element]] = defaultdict(list)
    for child in document.children(parent):
        is_named = child.size and (child.tag in OPENING_TAGS or "name" in child.hints)
        if child.tag == "br" or (is_named and not prices_in(child.start, child.end)):
            openers[child.tag].append(child)
    for tag in sorted(openers, key=lambda tag: (tag not in HEADINGS, tag == "br")):
        first = [parent] if tag == "br" else []
        edges = [*((each.index, each.start) for each in first + openers[tag]), (parent.last + 1, parent.end)]
        items = [
            Element("item", {}, parent, index, start, end, last=following - 1)
            for (index, start), (following, end) in pairwise(edges)
            if prices_in(start, end)
        ]
        # A price ahead of the first name means that prices lead, and each would go to the wrong name.
        if len(items) > 1 and not (tag not in HEADINGS and prices_in(parent.start, items[0].start)):
            return items
    return []


def are_labelled_amounts(rows: list[Card], is_an_item: bool) -> bool:
    """Whether rows of plain words under a heading are one item's amounts, with labels that we do not know."""
    amounts = [each.amount for row in rows for each in row.candidates]
    is_plain = all(it.name.strength == Strength.PLAIN and not it.link and it.element.size < 80 for it in rows)
    is_one_price = len(rows) == 2 and rows[0].element.tag not in ROW_TAGS and max(amounts) < 2 * min(amounts)
    return is_plain and len(rows) <= 4 and (is_an_item or is_one_price)


def _outranks(name: Name, other: Name) -> bool:
    """It is surer, or it is much the longer and the only one of the two that could be an item's link."""
    is_fuller = len(name.text) > 2 * len(other.text) and name.link is not None
    is_rival = other.link and (other.strength > name.strength or other.strength >= Strength.MARKED)
    return name.strength > other.strength or (is_fuller and not is_rival)


def _build(card: Card) -> tuple[object, ...]:
    name = card.name.element
    return _shape(card.element)[1], _shape(name)[1], name.parent and _shape(name.parent)[1]


def _shape(element: Element) -> tuple[Element | None, str]:
    first_class = element.get("class").strip().partition(" ")[0]
    return element.parent, f"{element.tag} {first_class.rstrip('0123456789')}"
