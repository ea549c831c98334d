"""Whether an element is hidden or struck out, as far as the page itself says."""

import re
from collections.abc import Iterable, Mapping

HIDING = re.compile(r"display\s*:\s*none|visibility\s*:\s*hidden", re.IGNORECASE)
HIDING_CLASSES = frozenset(("hidden", "hide", "d-none", "is-hidden", "u-hidden", "ng-hide", "invisible"))
# "hidden md:block" and "d-none d-lg-flex" show on a wide screen.
SHOWN_WHEN_WIDE = re.compile(r"\b(?:sm|md|lg|xl)[:-](?:block|flex|inline|grid|table)")
STRIKING_TAGS = frozenset(("s", "del", "strike"))
NAME = re.compile(r"[.#][\w-]+")
SIMPLE_SELECTOR = re.compile(r"[a-z]*([.#][\w-]+)")


class Styles:
    """The rules of the page's own style sheets that name a single class or id."""

    def __init__(self, sheets: Iterable[str]) -> None:
        self._hiding: set[str] = set()
        self._striking: set[str] = set()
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
                    self._striking.update(_simple(selectors))
                if not HIDING.search(body):
                    shown.update(NAME.findall(selectors))
                elif not depth:  # Inside @media it may hide only on phones or in print.
                    self._hiding.update(_simple(selectors))
        self._hiding -= shown

    def look(self, tag: str, attributes: Mapping[str, str | None]) -> tuple[bool, bool]:
        """Whether the element is hidden, and whether it is struck out."""
        style, classes = attributes.get("style") or "", attributes.get("class") or ""
        hidden = "hidden" in attributes or (tag == "dialog" and "open" not in attributes)
        struck = tag in STRIKING_TAGS or "line-through" in style or attributes.get("data-a-strike") == "true"
        names = classes.split()
        if not HIDING_CLASSES.isdisjoint(names) or ("-hidden" in classes and any(map(_says_hidden, names))):
            hidden = hidden or not SHOWN_WHEN_WIDE.search(classes)
        if self._hiding or self._striking:
            selectors = [f"#{attributes.get('id')}", *(f".{name}" for name in names)]
            hidden = hidden or not self._hiding.isdisjoint(selectors)
            struck = struck or not self._striking.isdisjoint(selectors)
        if "display" in style or "visibility" in style:
            hidden = bool(HIDING.search(style)) or (hidden and "display" not in style)
        # Scripts hide the whole page while it loads.
        return hidden and tag not in ("html", "body"), struck


def _simple(selectors: str) -> list[str]:
    return [found[1] for part in selectors.split(",") if (found := SIMPLE_SELECTOR.fullmatch(part.strip()))]


def _says_hidden(name: str) -> bool:
    """A library's own "ui-hidden" or "badge--hidden", but not "overflow-hidden" or "md-hidden"."""
    prefix = name.removesuffix("-hidden")
    is_library = len(prefix) <= 3 and prefix not in ("xs", "sm", "md", "lg", "xl", "sr", "x", "y")
    return prefix != name and (is_library or prefix.endswith("-"))
