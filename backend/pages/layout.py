"""The parts of a page: its heading, its navigation and other boilerplate, and its recommendations."""

import re
from bisect import bisect_left, bisect_right
from collections import Counter
from collections.abc import Iterable
from functools import cached_property
from itertools import pairwise

from backend.pages.amounts import Candidate
from backend.pages.document import HEADINGS, Document, Element, Run
from backend.pages.words import overlap, pattern_of, phrases, words_of

CLOSE_TO_TITLE = 150
TITLE_PARTS = re.compile(r" [|–—·•»-] | ?[|｜] ?| :: ")


class Stretches:
    """Stretches of the page's text, which can say whether an offset lies in one."""

    def __init__(self, stretches: Iterable[tuple[int, int]]) -> None:
        self._edges: list[int] = []
        for start, end in sorted(stretches):
            if self._edges and start <= self._edges[-1]:
                self._edges[-1] = max(self._edges[-1], end)
            elif start < end:
                self._edges += [start, end]

    def __contains__(self, offset: int) -> bool:
        return bisect_right(self._edges, offset) % 2 == 1


def count_in(starts: list[int], start: int, end: int) -> int:
    return bisect_left(starts, end) - bisect_left(starts, start)


class Layout:
    def __init__(self, document: Document, candidates: list[Candidate], declared_name: str | None) -> None:
        self._document = document
        self._price_starts = [each.start for each in candidates if each.payable]
        self.heading = self._heading(declared_name)
        """The element that names the page."""
        self.title = document.text_of(self.heading) if self.heading else ""
        self.lists_results = "results" in phrases("heading").within(pattern_of(self.title))
        self.furniture = Stretches((e.start, e.end) for e in self._furniture())
        """Menus, filters, the cart and the like."""
        self.related = Stretches(self._related())

    def _heading(self, declared_name: str | None) -> Element | None:
        document = self._document
        titles = (declared_name, document.meta.get("og:title"), document.title)
        names = [name[:300] for name in titles if name]
        opening, *rest = TITLE_PARTS.split(document.title[:300])
        shop = [part for part in rest[-1:] if len(part) * 2 < len(document.title)]
        sites = set(map(words_of, (document.meta.get("og:site_name", "")[:300], *shop)))

        def likeness(element: Element) -> float:
            """How closely it matches one of the page's own names, so that a logo loses to the product."""
            text = document.text_of(element)
            if words_of(text) in sites:
                return 0
            return max((overlap(text, name) ** 2 * min(len(text), len(name)) for name in names), default=0)

        firsts = [h for h in document.tagged("h1")[:20] if h.end > h.start and not _is_logo(h)]
        best = max(firsts, key=likeness, default=None)
        if not names or (best and likeness(best) >= 12):
            return best
        # No h1 names the page, so look for its title in a lesser heading or in any text.
        pieces = [(name, TITLE_PARTS.split(name)) for name in names]
        wordings = [each for name, parts in pieces for each in (name, parts[0], max(parts, key=len))]
        own, sizes = set(map(words_of, wordings)), {len(it) + off for it in wordings for off in range(-2, 3)}
        fitting = (it for it in document.runs[:3000] if it.end - it.start in sizes and not it.element.link)
        others = [run.element for run in fitting if words_of(document.text[run.start : run.end]) in own]
        named = [e for e in document.elements[:5000] if "name" in e.hints and 15 < e.size < 300][:40]
        lesser = (*document.tagged("h2")[:20], *document.tagged("h3")[:20], *named)
        # A name in Korean or Chinese is short, so with no h1 it is enough to hold the title's opening.
        is_enough = not best and len(words_of(opening)) > 3
        alike = (h for h in lesser if likeness(h) >= 15 or (is_enough and opening in document.text_of(h)))
        others += [h for h in alike if not any(e.link for e in document.inside(h, 5))]
        others = [e for e in others if e.size < 300 and not _is_logo(e)]
        other = max(others, key=lambda e: (_is_heading(e), likeness(e), -e.start), default=None)
        return other if other and (not best or likeness(other) > likeness(best) * 1.7) else best

    def _is_furniture(self, element: Element) -> bool:
        """Class names are loose: a wrapper called "has-filters" may hold the whole page, or its list."""
        if element.tag in ("html", "body", "main") or (self.heading and element.holds(self.heading)):
            return False
        document, starts = self._document, self._price_starts
        if count_in(starts, element.start, element.end) * 2 <= len(starts):
            return True
        is_the_list = len(starts) > 2 and sum(e.tag == "img" for e in document.inside(element)) > 2
        return not is_the_list and element.size <= len(document.text) * 0.6

    def _furniture(self) -> list[Element]:
        shown = (element for element in self._document.elements if element.size)
        found = [e for e in shown if "furniture" in e.hints or e.tag in ("nav", "header", "footer")]
        repeats = Counter((element.tag, element.get("class")) for element in found)
        return [each for each in found if not _is_a_cards(each, repeats) and self._is_furniture(each)]

    def _related(self) -> Iterable[tuple[int, int]]:
        document, starts = self._document, self._price_starts
        for element in document.elements:
            if "related" in element.hints and not (self.heading and element.holds(self.heading)):
                yield element.start, element.end
        for run in document.runs:
            if run.end - run.start > 80 or run.element.link or not _is_heading(run.element):
                continue
            is_own = self.heading and self.heading.holds(run.element)
            following = bisect_left(starts, run.end)
            if is_own or following == len(starts) or starts[following] - run.end > 600:
                continue
            said = phrases("heading").within(pattern_of(document.text[run.start : run.end]))
            if "related" in said or self._heads_other_items(run, starts[following : following + 2]):
                section = document.around(run.start, starts[following] + 1)
                # A heading with no box of its own, above the title, does not rule over the title.
                if not (self.heading and run.start < self.heading.start < section.end):
                    yield run.start, section.end

    def _heads_other_items(self, run: Run, prices: list[int]) -> bool:
        """In any language: after the title and its own price, a heading over prices that each come with a link."""
        title, starts = self.heading, self._price_starts
        is_a_section = any(near.tag in ("h2", "h3") for near in run.element.lineage(2))
        if not (title and title.tag == "h1" and is_a_section and prices[1:]) or self.lists_results:
            return False
        own = starts[min(bisect_left(starts, title.end), len(starts) - 1)]
        is_under_title = title.end <= own <= min(run.start, title.end + CLOSE_TO_TITLE)
        is_linked = all(self._has_link(start, end) for start, end in pairwise([run.end, *prices]))
        is_close = prices[-1] - run.end < 2 * CLOSE_TO_TITLE
        return is_under_title and is_linked and is_close and not self._has_link(title.end, own + 1)

    def _has_link(self, start: int, end: int) -> bool:
        links = (each.element.link for each in self._document.runs_in(start, end))
        return any(link and not link.get("href").startswith("#") for link in links)

    def distance(self, price: Candidate) -> int:
        """From the heading, a long paragraph counting as a short one. A price above the heading is the rarer."""
        title = self.heading or self._document.root
        start, end = (title.end, price.start) if price.start >= title.start else (price.end, title.start)
        distance = max(min(end - start, 40 * len(self._document.runs_in(start, min(end, start + 10_000)))), 0)
        return distance if price.start >= title.start else 3 * distance + 50

    def is_aside(self, price: Candidate) -> bool:
        """Whether it is a recommendation's, or what a reviewer says that something cost."""
        is_hearsay = not price.marked and price.label.unknown > 0 and price.start in self._talk
        return is_hearsay or price.start in self.related

    @cached_property
    def _talk(self) -> Stretches:
        """Reviews, comments and questions: by their class, or from their heading to the next of its rank."""
        document, title = self._document, self.heading or self._document.root
        found = [(e.start, e.end) for e in document.elements if "talk" in e.hints and not e.holds(title)]
        sections = (pair for tag in ("h2", "h3") for pair in pairwise([*document.tagged(tag), None]))
        for heading, following in sections:
            if heading and phrases("talk").exactly(pattern_of(document.text_of(heading, 60))):
                end = (heading.parent or heading).end
                found.append((heading.end, min(end, following.start) if following else end))
        return Stretches(found)


def _is_heading(element: Element) -> bool:
    return any(near.tag in HEADINGS or "name" in near.hints for near in element.lineage(2))


def _is_logo(heading: Element) -> bool:
    return any("furniture" in near.hints or near.tag == "nav" for near in heading.lineage(2))


def _is_a_cards(element: Element, repeats: Counter[tuple[str, str]]) -> bool:
    """A card's own header or footer is not the page's."""
    if element.tag not in ("header", "footer") and "footer" not in element.get("class").lower():
        return False
    is_named = any(re.search("(?i)card|product", near.get("class")) for near in element.lineage(2))
    is_in_a_row = any(near.tag in ("article", "li") for near in element.lineage(4))
    return is_named or is_in_a_row or repeats[element.tag, element.get("class")] > 1
