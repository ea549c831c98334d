"""Which text in a part of the page is the name of an item."""

from bisect import bisect_left
from enum import IntEnum
from functools import cache, lru_cache
from typing import NamedTuple

from backend.pages.amounts import Candidate
from backend.pages.document import HEADINGS, Document, Element, Run, plain
from backend.pages.layout import Layout
from backend.pages.words import label_of, overlap, pattern_of, phrases

MAX_NAME = 300
SEPARATORS = "-–—:·•|"
NEVER_NAMES = frozenset(("price", "rating", "badge", "seller"))
OTHER_TOPICS = ("amount", "stock", "rating", "condition")


class Strength(IntEnum):
    """How surely a text is an item's name."""

    PLAIN = 0
    LINKED = 1
    MARKED = 2
    HEADED = 3
    PICTURED = 4


class Name(NamedTuple):
    text: str
    strength: Strength
    element: Element
    start: int
    link: Element | None = None


@lru_cache(maxsize=256)
def is_name(text: str) -> bool:
    words = pattern_of(text[:MAX_NAME])
    if sum(len(word) for word in words if word.isalpha()) < 2 and not any(map(str.isupper, text)):
        return False
    opening = phrases("not_a_name").starting(words)
    if opening and (opening.meaning == "opening" or opening.length == len(words)):
        return False
    return len(text) > 1 and not any(phrases(topic).exactly(words) for topic in OTHER_TOPICS)


def is_option(text: str) -> bool:
    """Whether it is only a size or a colour, such as "128 GB, Black"."""
    words = pattern_of(text)
    return any(map(str.isalpha, words)) and all(phrases("option").exactly((word,)) for word in words)


class Names:
    def __init__(self, document: Document, layout: Layout, candidates: list[Candidate]) -> None:
        self._document, self._layout, self._candidates = document, layout, candidates
        self._starts = [each.start for each in candidates]
        self._name = cache(self._judge)
        short = (element for element in document.elements if 0 < element.size <= 2 * MAX_NAME)
        self._nameable = [e for e in short if e.tag in HEADINGS or e.link is e or "name" in e.hints]
        self._pictures = [image for image in document.tagged("img") if len(image.get("alt").split()) > 1]

    def marked(self, element: Element) -> Name | None:
        """The best of its headings, links and labelled names, or of the texts that its picture repeats."""
        names = [name for inner in _within(self._nameable, element) if (name := self._name(inner))]
        captions = [plain(image.get("alt"))[:MAX_NAME] for image in _within(self._pictures, element)[:4]]
        pictured = [name for name in names if _repeats(name.text, captions)]
        if captions and not pictured and not any(name.strength >= Strength.MARKED for name in names):
            pictured = [name for name in self._wordings(element) if _repeats(name.text, captions)]
        for name in (name for name in pictured if is_name(name.text)):
            names.append(name._replace(text=_in_full(name.text, captions), strength=Strength.PICTURED))
        best = max(names, key=lambda it: (it.strength, len(it.text) * (3 if it.link else 1)), default=None)
        return best and _with_brand(best, names)

    def unmarked(self, element: Element) -> Name | None:
        """Its first text that could be a name, or else its picture's caption."""
        names = [name for name in self._wordings(element) if is_name(name.text) or is_option(name.text)]
        if not names:
            captions = (plain(image.get("alt")) for image in _within(self._pictures, element))
            caption = next(filter(is_name, captions), None)
            return Name(caption[:MAX_NAME], Strength.PLAIN, element, -1) if caption else None
        # One word ahead of a longer text is a tag or a brand, except in a table's first column.
        if len(names) > 1 and element.tag != "tr" and " " not in names[0].text and _is_wordy(names[1].text):
            return names[0]._replace(text=f"{names[0].text} {names[1].text}")
        return names[0]

    def _judge(self, element: Element) -> Name | None:
        if element.hints & NEVER_NAMES or element.tag == "button" or element.start in self._layout.furniture:
            return None
        is_headed = element.tag in HEADINGS or element.get("itemprop") == "name"
        strength = Strength.MARKED if "name" in element.hints else Strength.LINKED
        strength = Strength.HEADED if is_headed and "brand" not in element.hints else strength
        lines = self._document.lines(element.start, element.end)
        if strength < Strength.HEADED and len(lines) > 2:
            return None
        text = " ".join(lines)
        # "Mug $12" is a name and its price, while "Gift card, $50 value" is all name.
        amounts = self._amounts_in(element)
        if amounts and (amounts[-1].end >= element.end - 1 or amounts[0].start == element.start):
            text = next((name.text for name in self._wordings(element)), "")
        link = next((each.link for each in self._document.inside(element, 8) if each.link), None)
        text = _in_full(text, [plain(each.get("title")) for each in (element, link) if each])
        return Name(text[:MAX_NAME], strength, element, element.start, link) if is_name(text) else None

    def _wordings(self, element: Element) -> list[Name]:
        """Its pieces of text, without amounts and the words that qualify them."""
        end = min(element.end, element.start + 2000)
        amounts, found = self._amounts_in(element)[:40], []
        for run in self._document.runs_in(element.start, end)[:40]:
            if any(near.tag == "button" or "badge" in near.hints for near in run.element.lineage(2)):
                continue
            held = [each for each in amounts if each.start < run.end and each.end > run.start]
            text = plain(self._beside(run, held)).strip(f" ,({SEPARATORS}")
            is_label = not all(label_of(pattern_of(text), leads).unknown for leads in (True, False))
            if text and (run.element.link or not is_label):
                found.append(Name(text[:MAX_NAME], Strength.PLAIN, run.element, run.start, run.element.link))
        return found

    def _beside(self, run: Run, amounts: list[Candidate]) -> str:
        text = self._document.text
        if not amounts:
            return text[run.start : run.end]
        if amounts[0].role != "price" or "price" in (*amounts[0].label.says, *run.element.hints):
            return ""
        if before := text[run.start : amounts[0].start].strip():
            # "Harbour Inn from $80"
            head, _, last = before.rpartition(" ")
            return head if label_of(pattern_of(last), True).says else before
        after = text[amounts[-1].end : run.end].lstrip()
        return after if after.startswith(tuple(SEPARATORS)) else ""

    def _amounts_in(self, element: Element) -> list[Candidate]:
        first, last = (bisect_left(self._starts, at) for at in (element.start, element.end))
        return self._candidates[first:last]


def _with_brand(name: Name, names: list[Name]) -> Name:
    """Many cards put the brand in a short heading of its own, right above the name."""
    for above in names:
        is_brand = above.element.tag in HEADINGS or "brand" in above.element.hints
        is_adjacent = 0 <= name.start - above.element.end <= 1 and len(above.text.split()) <= 2
        if is_brand and is_adjacent and not overlap(above.text, name.text):
            return name._replace(text=f"{above.text} {name.text}")
    return name


def _in_full(text: str, captions: list[str]) -> str:
    """A name that the page cut short, as a caption or a tooltip gives it whole."""
    cut = text.endswith(("...", "…")) and text.rstrip(".… ")
    return next((caption for caption in captions if cut and caption.startswith(cut)), text)


def _within(elements: list[Element], outer: Element) -> list[Element]:
    first = bisect_left(elements, outer.index, key=lambda element: element.index)
    return [element for element in elements[first : first + 40] if element.index <= outer.last]


def _repeats(text: str, captions: list[str]) -> bool:
    return any(len(alt) < 2 * len(text) < 4 * len(alt) and overlap(text, alt) >= 0.8 for alt in captions)


def _is_wordy(text: str) -> bool:
    return len(text) <= 80 and sum(word.isalpha() for word in text.split()) >= 2
