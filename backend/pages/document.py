"""A page as one string of visible text, with each element's range in that string."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from selectolax.lexbor import LexborDocumentOptions, LexborHTMLParser, LexborNode

from backend.pages.nesting import tag_set, tamed
from backend.pages.prices import SEPARATOR
from backend.pages.styles import Styles
from backend.pages.words import data, hints_in

HEADINGS = ("h1", "h2", "h3", "h4", "h5", "h6")
INLINE = tag_set(
    "a abbr b bdi bdo big button cite code data del em font i img input ins label link mark meta s small span "
    "strike strong sub sup td th time u wbr"
)
# A search page marks the matching part of a word with these, so they do not part words.
EMPHASIS = frozenset(("b", "em", "font", "i", "mark", "strong", "u", "wbr"))
UNSEEN = tag_set("script style noscript template svg iframe textarea title object datalist")
NAMING_ATTRIBUTES = data("markup")["attributes"]["naming"].split()
INVISIBLE = dict.fromkeys(map(ord, "\u200b\u200c\u200d\u200e\u200f\u202a\u202b\u202c\u2060\ufeff\xad"))
NO_HINTS: frozenset[str] = frozenset()
# In "45€90" the sign parts the cents as an element would.
EURO_AS_MARK = re.compile(r"(?<=\d)€(?=\d)")
OUT_OF_SIGHT = re.compile(
    r"(?:opacity|font-size)\s?:\s?0(?![.\d])|(?:left|top|text-indent)\s?:\s?-\d{4}"
    r"|(?<!line-)(?<!min-)height\s?:\s?0(?![.\d]).{0,60}overflow\s?:\s?hidden"
)
# "btn--disabled", but not "not-disabled" or the "disabled:opacity-50" that styles a state.
DISABLED = re.compile(r"(?<!not-)(?<![a-z:])disabled(?!\S)")
PRICED = re.compile(r"[$€£₹¥]|\d[.,]\d\d\b")
# A script shows or hides these, and it has not run.
TEMPLATED = tag_set("v-if v-else v-show v-cloak x-cloak ng-cloak data-template")
MAX_ELEMENTS = 400_000
SOFT = "soft"
"""A gap left by emphasis alone: a separator, unless it falls inside a word."""


@dataclass(slots=True, eq=False, repr=False)
class Element:
    tag: str
    attributes: Mapping[str, str | None]
    parent: "Element | None"
    index: int
    """Its place in `Document.elements`. Its descendants follow it, up to `last`."""
    start: int
    end: int = 0
    last: int = 0
    hints: frozenset[str] = NO_HINTS
    hidden: bool = False
    struck: bool = False
    link: "Element | None" = None
    """The link that it is, or is inside."""
    unseen_text: str = ""

    def get(self, name: str) -> str:
        return self.attributes.get(name) or ""

    @property
    def size(self) -> int:
        return self.end - self.start

    @property
    def is_veiled(self) -> bool:
        """Whether it is in something that is hidden until a script shows it. A page's wrapper may be named so too."""
        near = (each for each in self.lineage(8) if each.size < 600)
        return any("veiled" in each.hints or not TEMPLATED.isdisjoint(each.attributes) for each in near)

    @property
    def is_disabled(self) -> bool:
        is_named = DISABLED.search(self.get("class")) is not None
        return is_named or "disabled" in self.attributes or self.get("aria-disabled") == "true"

    @property
    def is_option(self) -> bool:
        return self.tag in ("option", "label") or "option" in self.hints

    @property
    def is_choice(self) -> bool:
        """Whether it asks for a size or a colour."""
        is_menu = self.tag == "select" and "quantity" not in self.hints
        return is_menu or self.get("type") == "radio" or "option" in self.hints

    def holds(self, other: "Element") -> bool:
        return self.index <= other.index <= self.last

    def lineage(self, limit: int = 1000) -> Iterator["Element"]:
        """Itself, then its ancestors."""
        element: Element | None = self
        while element is not None and limit:
            yield element
            element, limit = element.parent, limit - 1


class Run(NamedTuple):
    """A piece of text with no tag inside it."""

    start: int
    end: int
    element: Element


class Document:
    """A parsed page. In `text`, a newline separates blocks and SEPARATOR separates the elements within a line."""

    def __init__(self, html: str) -> None:
        tree = LexborHTMLParser(tamed(html).encode(errors="replace"), options=LexborDocumentOptions.WO_EVENTS)
        self.root = Element("", {}, None, 0, 0)
        self.elements = [self.root]
        self.runs: list[Run] = []
        self.text = self._walk(tree.root, Styles(sheet.text() for sheet in tree.tags("style")))
        self._run_starts = [run.start for run in self.runs]
        self._by_tag: dict[str, list[Element]] = {}
        for element in self.elements:
            self._by_tag.setdefault(element.tag, []).append(element)
        self.title = next((plain(title.unseen_text) for title in self.tagged("title")), "")
        self.meta = {
            (tag.get("property") or tag.get("name")).lower(): content
            for tag in reversed(self.tagged("meta"))
            if (content := plain(tag.get("content")))
        }

    def tagged(self, tag: str) -> list[Element]:
        return self._by_tag.get(tag, [])

    def text_of(self, element: Element, limit: int = 300) -> str:
        return plain(self.text[element.start : min(element.end, element.start + limit)])

    def lines(self, start: int, end: int) -> list[str]:
        return [line for part in self.text[start:end].split("\n") if (line := plain(part))]

    def run_at(self, offset: int) -> Run:
        return self.runs[max(bisect_right(self._run_starts, offset) - 1, 0)]

    def runs_in(self, start: int, end: int) -> list[Run]:
        return self.runs[bisect_left(self._run_starts, start) : bisect_left(self._run_starts, end)]

    def around(self, start: int, end: int) -> Element:
        """The smallest element that holds this stretch of text."""
        return next((e for e in self.run_at(start).element.lineage() if e.end >= end), self.root)

    def inside(self, element: Element, limit: int = 600) -> list[Element]:
        return self.elements[element.index : min(element.last + 1, element.index + limit)]

    def children(self, parent: Element) -> Iterator[Element]:
        index = parent.index + 1
        while index <= parent.last:
            yield self.elements[index]
            index = self.elements[index].last + 1

    def column_of(self, element: Element) -> str:
        """The header of the table column that it stands in."""
        cell = next((near for near in element.lineage(4) if near.tag == "td"), None)
        return self._columns.get(cell, "") if cell else ""

    @cached_property
    def _columns(self) -> dict[Element, str]:
        headers: dict[Element | None, list[str]] = {}
        columns: dict[Element, str] = {}
        for row in self.tagged("tr"):
            table = next((near for near in row.lineage(3) if near.tag == "table"), None)
            cells = list(self.children(row))
            if table not in headers:
                has_digits = any(map(str.isdigit, self.text_of(row)))
                is_header = not has_digits or all(cell.tag == "th" for cell in cells)
                headers[table] = [self.text_of(cell, 40) for cell in cells] if is_header else []
            elif len(cells) == len(headers[table]):
                columns.update(zip(cells, headers[table], strict=True))
        return columns

    def _walk(self, node: LexborNode | None, styles: Styles) -> str:
        pieces: list[str] = []
        length, gap, parent = 0, "", self.root
        resume: list[LexborNode | None] = []
        while node is not None or resume:
            if node is None:
                parent.end, parent.last = length, len(self.elements) - 1
                gap, parent, node = _widened(gap, parent), parent.parent or self.root, resume.pop()
            elif (tag := node.tag or "-") == "-text":
                raw = node.text_content or ""
                text = plain(raw if raw.isascii() else raw.translate(INVISIBLE))
                text = EURO_AS_MARK.sub(f"€{SEPARATOR}", text) if "€" in text else text
                if parent.hidden:
                    parent.unseen_text = parent.unseen_text or text
                elif text:
                    gap = _separator(gap, pieces[-1], raw) if pieces else ""
                    pieces.append(gap + text)
                    length += len(pieces[-1])
                    self.runs.append(Run(length - len(text), length, parent))
                    gap = " " if raw[-1].isspace() else ""
                elif raw and gap in ("", SOFT):
                    gap = SEPARATOR if gap else " "
                node = node.next
            elif tag[0] == "-" or len(self.elements) > MAX_ELEMENTS:
                node = node.next
            else:
                element = _element(tag, node.attributes, parent, len(self.elements), length, styles)
                element.hidden = element.hidden or _is_tucked_away(element, node)
                self.elements.append(element)
                resume.append(node.next)
                if tag in ("script", "title"):
                    element.unseen_text = node.text()
                gap, parent = _widened(gap, element), element
                node = None if tag in UNSEEN else node.first_child
        self.root.end, self.root.last = length, len(self.elements) - 1
        return "".join(pieces)


def plain(text: str) -> str:
    return " ".join(text.split())


def _element(
    tag: str, attributes: dict[str, str | None], parent: Element, index: int, start: int, styles: Styles
) -> Element:
    element = Element(tag, attributes, parent, index, start)
    if parent.hidden or tag in UNSEEN:
        element.hidden = True
        return element
    element.hidden, struck = styles.look(tag, attributes, lambda: [e.attributes for e in parent.lineage(20)])
    if attributes:
        names = " ".join([name for key in NAMING_ATTRIBUTES if (name := attributes.get(key))])
        element.hints = hints_in(names[:300])
    element.struck = struck or parent.struck or "struck" in element.hints
    element.link = element if tag == "a" and attributes.get("href") else parent.link
    return element


def _is_tucked_away(element: Element, node: LexborNode) -> bool:
    if element.tag == "option":
        # A closed menu shows nothing, but one that lists prices lists the variants.
        return "selected" not in element.attributes and not PRICED.search(node.text(deep=False))
    # Only on bare text: a box may start transparent to fade in, or set no font size to close its gaps.
    style = element.attributes.get("style")
    return bool(style and OUT_OF_SIGHT.search(style)) and next(node.iter(), None) is None


def _widened(gap: str, element: Element) -> str:
    """What will part the next text from the last, once this element's tag has come between them."""
    if element.hidden or gap == "\n":
        return gap
    if element.tag not in INLINE:
        return "\n"
    return SOFT if element.tag in EMPHASIS and gap in ("", SOFT) else SEPARATOR


def _separator(gap: str, previous: str, raw: str) -> str:
    if gap == SOFT:
        return "" if previous[-1].isalpha() and raw[0].islower() else SEPARATOR
    return gap or (" " if raw[0].isspace() else "")
