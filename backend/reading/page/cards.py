"""Finds the cards of a list: for each price, the smallest part of the page that also names an item."""

from bisect import bisect_left
from collections import Counter, defaultdict
from dataclasses import dataclass, field
from typing import NamedTuple

from backend.reading.page.document import Document, Element, plain
from backend.reading.page.layout import HEADINGS, Layout
from backend.reading.page.sightings import Sighting
from backend.reading.page.words import overlap, pattern_of, phrases
from backend.reading.prices import SEAM

# How surely a text is an item's name.
PLAIN, LINKED, MARKED, HEADED = range(4)
MAX_CARD = 2500
MAX_NAME = 300
TRIMMED = " -–—:·•|,." + SEAM


class Name(NamedTuple):
    text: str
    strength: int
    element: Element
    start: int


@dataclass(slots=True, eq=False, repr=False)
class Card:
    element: Element
    name: Name
    sightings: list[Sighting] = field(default_factory=list)
    repeated: bool = False
    link: Element | None = None


def find_cards(document: Document, layout: Layout, sightings: list[Sighting]) -> list[Card]:
    return _Finder(document, layout, sightings).cards()


def is_name(text: str) -> bool:
    words = pattern_of(text)
    if sum(len(word) for word in words if word.isalpha()) < 2 or len(text) > MAX_NAME:
        return False
    opening = phrases("not_a_name").starting(words)
    if opening and (opening.meaning == "opening" or opening.length == len(words)):
        return False
    topics = ("before", "after", "stock", "delivery", "rating", "condition")
    return len(words) > 6 or not any(phrases(topic).exactly(words) for topic in topics)


class _Finder:
    def __init__(self, document: Document, layout: Layout, sightings: list[Sighting]) -> None:
        self._document, self._layout = document, layout
        self._all = sightings
        self._starts = [each.start for each in sightings]
        self._prices = [each for each in sightings if each.payable and each.start not in layout.furniture]
        self._twins = self._count_twins()
        self._verdicts: dict[Element, Name | None] = {}
        self._owners: dict[Element, Card | None] = {}

    def cards(self) -> list[Card]:
        for sighting in self._prices:
            if card := self._owner(sighting.element):
                card.sightings.append(sighting)
        found = {card for card in self._owners.values() if card}
        cards = self._unnested(sorted(found, key=lambda card: card.element.index))
        self._widen(cards)
        for card in cards:
            card.link = self._link(card)
        return cards

    def _count_twins(self) -> Counter[tuple[Element | None, str]]:
        """How many children of each shape hold a price, for each parent."""
        priced: set[Element] = set()
        for sighting in self._prices:
            for element in sighting.element.lineage():
                if element in priced:
                    break
                priced.add(element)
        return Counter(map(_shape, priced))

    def _owner(self, start: Element) -> Card | None:
        climbed, card = [], None
        for element in start.lineage():
            if element in self._owners:
                card = self._owners[element]
                break
            climbed.append(element)
            heading = self._layout.heading
            if element.end - element.start > MAX_CARD or (heading and element.holds(heading)):
                break
            if name := self._name_in(element):
                card = Card(element, name)
                break
        self._owners.update(dict.fromkeys(climbed, card))
        return card

    def _name_in(self, element: Element) -> Name | None:
        """Its name, if it has one that is sure enough for it to be a card."""
        names = [name for inner in self._document.inside(element) if (name := self._marked_name(inner))]
        best = max(names, key=_rank, default=None)
        if best and best.strength > LINKED:
            return best
        is_row = self._twins[_shape(element)] > 1 or element.tag in ("a", "li", "article", "tr")
        if not (best or is_row):
            return None
        return self._pictured_name(element) or best or self.plain_name(element)

    def _marked_name(self, element: Element) -> Name | None:
        if not (element.hints or element.tag in ("a", *HEADINGS)) or element.hidden:
            return None
        if element not in self._verdicts:
            self._verdicts[element] = self._judge(element)
        return self._verdicts[element]

    def _judge(self, element: Element) -> Name | None:
        if element.tag in HEADINGS or element.get("itemprop") == "name":
            strength = HEADED
        elif "name" in element.hints:
            strength = MARKED
        elif element.link is element:
            strength = LINKED
        else:
            return None
        if (
            not element.hints.isdisjoint(("price", "rating", "badge", "seller"))
            or element.start in self._layout.furniture
        ):
            return None
        if element.end - element.start > 2 * MAX_NAME or element.tag == "button":
            return None
        lines = self._document.lines(element.start, element.end)
        text = " ".join(lines)
        if strength < HEADED and len(lines) > 2:
            return None
        if amounts := self._amounts_in(element):
            # "Mug $12" is a name and its price, while "Gift card, $50 value" is all name.
            if strength == LINKED:
                return None
            if amounts[-1].end >= element.end - 1 or amounts[0].start == element.start:
                text = next(iter(self._wordings(element)), ("", 0))[0]
        full = plain(element.get("title") or (element.link.get("title") if element.link else ""))
        if text.endswith(("...", "…")) and full.startswith(text.rstrip(".… ")):
            text = full
        if not element.hints.isdisjoint(("brand",)):
            strength = LINKED
        return Name(text, strength, element, element.start) if is_name(text) else None

    def _pictured_name(self, element: Element) -> Name | None:
        """The text that its picture's caption repeats, or the caption itself when nothing else names it."""
        images = (inner for inner in self._document.inside(element) if inner.tag == "img")
        captions = [alt for image in images if is_name(alt := plain(image.get("alt")))][:3]
        if not captions:
            return None
        wordings = self._wordings(element)
        for text, start in wordings:
            if any(overlap(text, alt) >= 0.8 and len(text) * 2 > len(alt) for alt in captions):
                return Name(text, MARKED, self._document.run_at(start).element, start)
        if any(is_name(text) for text, _ in wordings):
            return None
        return Name(captions[0], PLAIN, element, element.start)

    def plain_name(self, element: Element) -> Name | None:
        wordings = [(text, start) for text, start in self._wordings(element) if is_name(text)]
        if not wordings:
            return None
        # The first, unless it is a short tag ahead of the real name.
        text, start = next((each for each in wordings[:3] if len(each[0]) >= 12), wordings[0])
        if len(wordings[0][0].split()) > 1 or len(text) < 2 * len(wordings[0][0]) or element.tag == "tr":
            text, start = wordings[0]
        return Name(text, PLAIN, self._document.run_at(start).element, start)

    def _wordings(self, element: Element) -> list[tuple[str, int]]:
        """Its pieces of text with their offsets, leaving out amounts and the words that qualify them."""
        document, found = self._document, []
        amounts = self._amounts_in(element)
        for run in document.runs_in(element.start, element.end)[:60]:
            if any(near.tag == "button" or "badge" in near.hints for near in run.element.lineage(2)):
                continue
            start, end = run.start, run.end
            if inside := [each for each in amounts if each.start < run.end and each.end > run.start]:
                if inside[0].role != "price" or inside[0].is_from and inside[0].start - start < 16:
                    continue
                start, end = (start, inside[0].start) if inside[0].start > start else (inside[-1].end, end)
                if start > run.start and (
                    inside[-1].per or document.text[start:end].lstrip()[:1] not in "-–—:·|"
                ):
                    continue
            if text := plain(document.text[start:end]).strip(TRIMMED):
                found.append((text, start))
        return found

    def _amounts_in(self, element: Element) -> list[Sighting]:
        return self._all[bisect_left(self._starts, element.start) : bisect_left(self._starts, element.end)]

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
            inner = [each for child in children[card] for each in kept[child]]
            is_own_name = not any(each.element.holds(card.name.element) for each in inner)
            if is_own_name and len(inner) <= 6 and all(_yields(each, card) for each in inner):
                card.sightings += [sighting for each in inner for sighting in each.sightings]
                inner = []
            kept[card] = inner or [card]
        return [card for top in children[None] for card in kept[top]]

    def _widen(self, cards: list[Card]) -> None:
        """Grows each card to take in its picture, rating and delivery line, and notes whether it has twins."""
        heading = self._layout.heading
        for at, card in enumerate(cards):
            others = [other.element for other in (*cards[max(at - 1, 0) : at], *cards[at + 1 : at + 2])]
            core = widest = card.element
            for parent in list(core.lineage(12))[1:]:
                if parent.end - parent.start > MAX_CARD or parent.tag in (
                    "body",
                    "main",
                    "ul",
                    "ol",
                    "tbody",
                ):
                    break
                if any(parent.holds(other) for other in others) or (heading and parent.holds(heading)):
                    break
                widest = parent
            card.repeated = self._twins[_shape(widest)] > 1
            if card.repeated or not others:
                card.element = widest
            if widest is not core and card.repeated and card.name.strength < HEADED:
                names = (self._marked_name(inner) for inner in self._document.inside(widest))
                card.name = max((card.name, *filter(None, names)), key=lambda name: name.strength)

    def _link(self, card: Card) -> Element | None:
        candidates = (*self._document.inside(card.name.element, 10), *self._document.inside(card.element))
        links = (each.link for each in candidates if each.link)
        return next((link for link in links if not link.get("href").startswith(("#", "javascript:"))), None)


def lone_card(document: Document, layout: Layout, sightings: list[Sighting], price: Sighting) -> Card | None:
    """The card around a price that has no twin, link or heading to go by."""
    finder = _Finder(document, layout, sightings)
    for element in price.element.lineage(4):
        if element.end - element.start > 400 or (layout.heading and element.holds(layout.heading)):
            break
        if (name := finder.plain_name(element)) and len(name.text.split()) <= 20:
            return Card(element, name, [price])
    return None


def _yields(inner: Card, outer: Card) -> bool:
    return inner.name.strength < outer.name.strength or (
        inner.name.strength == outer.name.strength == LINKED
        and len(inner.name.text) * 2 < len(outer.name.text)
    )


def _rank(name: Name) -> tuple[int, int]:
    is_linked = name.element.link is not None
    return name.strength, len(name.text) * (3 if is_linked else 1)


def _shape(element: Element) -> tuple[Element | None, str]:
    return (
        element.parent,
        f"{element.tag} {element.get('class').strip().partition(' ')[0].rstrip('0123456789')}",
    )
