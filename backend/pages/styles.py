"""Whether an element is hidden or struck out, as far as the page itself says."""

import re
from collections.abc import Callable, Iterable, Mapping
from itertools import chain

from backend.pages.words import data

HIDING = re.compile(r"display\s*:\s*none|visibility\s*:\s*hidden", re.IGNORECASE)
HIDING_CLASSES = frozenset(data("markup")["attributes"]["hiding_classes"].split())
# A library's own "ui-hidden" or "badge--hidden", but not "overflow-hidden" or "md-hidden".
LIBRARY_HIDING = re.compile(r"(?:(?<!\S)(?!(?:xs|sm|md|lg|xl|sr|x|y)-)\S{1,3}|-)-hidden(?!\S)")
# "hidden md:block" and "d-none d-lg-flex" show on a wide screen.
SHOWN_WHEN_WIDE = re.compile(r"\b(?:sm|md|lg|xl)[:-](?:block|flex|inline|grid|table)")
STRIKING_TAGS = frozenset(("s", "del", "strike"))
NAME = re.compile(r"[.#][\w-]+")
SELECTOR = re.compile(r"(?:[a-z]*(?:[.#][\w-]+)+(?:[\s>]+|\Z)){1,4}")
Attributes = Mapping[str, str | None]
Ancestors = Callable[[], list[Attributes]]
Rules = dict[str, list[tuple[set[str], set[str]]]]
"""By a selector's last name: the names that an element must have, and those that its ancestors must."""


class Styles:
    """The rules of the page's own style sheets that name only classes and ids."""

    def __init__(self, sheets: Iterable[str]) -> None:
        self._hiding: Rules = {}
        self._striking: Rules = {}
        shown: set[str] = set()
        for sheet in sheets:
            depth = 0
            for rule in sheet.split("}"):
                depth = max(depth + rule.count("{") - 1, 0)
                if "display" not in rule and "line-through" not in rule and "visibility" not in rule:
                    continue
                head, _, body = rule.rpartition("{")
                selectors = head.rpartition("*/")[2].rpartition("{")[2]
                if "line-through" in body:
                    _add(self._striking, selectors)
                if not HIDING.search(body):
                    shown.update(NAME.findall(selectors))
                elif not depth:  # Inside @media it may hide only on phones or in print.
                    _add(self._hiding, selectors)
        self._hiding = {name: rules for name, rules in self._hiding.items() if name not in shown}
        self._named = {*self._hiding, *self._striking}

    def look(self, tag: str, attributes: Attributes, outer: Ancestors) -> tuple[bool, bool]:
        """Whether the element is hidden, and whether it is struck out."""
        style, classes = attributes.get("style") or "", attributes.get("class") or ""
        hidden = "hidden" in attributes or (tag == "dialog" and "open" not in attributes)
        struck = tag in STRIKING_TAGS or "line-through" in style or attributes.get("data-a-strike") == "true"
        names = classes.split()
        if not HIDING_CLASSES.isdisjoint(names) or ("-hidden" in classes and LIBRARY_HIDING.search(classes)):
            hidden = hidden or not SHOWN_WHEN_WIDE.search(classes)
        if (classes or "id" in attributes) and not self._named.isdisjoint(own := _names(attributes)):
            hidden = hidden or _matches(self._hiding, own, outer)
            struck = struck or _matches(self._striking, own, outer)
        if "display" in style or "visibility" in style:
            hidden = bool(HIDING.search(style)) or (hidden and "display" not in style)
        # Scripts hide the whole page while it loads.
        return hidden and tag not in ("html", "body"), struck


def _add(rules: Rules, selectors: str) -> None:
    for selector in filter(SELECTOR.fullmatch, map(str.strip, selectors.split(","))):
        *outer, own = map(NAME.findall, re.split(r"[\s>]+", selector.rstrip(" >")))
        rules.setdefault(own[-1], []).append((set(own), set(chain(*outer))))


def _names(*elements: Attributes) -> set[str]:
    classes = (f".{name}" for each in elements for name in (each.get("class") or "").split())
    return {*classes, *(f"#{each.get('id')}" for each in elements)}


def _matches(rules: Rules, own: set[str], outer: Ancestors) -> bool:
    named = (rule for name in own for rule in rules.get(name, ())[:20])
    return any(names <= own and (not above or above <= _names(*outer())) for names, above in named)
