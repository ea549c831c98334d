"""Lists whose items have no element of their own: a name, a price, the next name, the next price."""

from bisect import bisect_left
from collections import defaultdict
from itertools import pairwise

from backend.pages.document import HEADINGS, Document, Element

OPENING_TAGS = (*HEADINGS[1:], "dt", "a", "b", "strong")


def unboxed_items(document: Document, parent: Element, price_starts: list[int]) -> list[Element]:
    """A made-up element around each item, or none if `parent` is not such a list."""

    def prices_in(start: int, end: int) -> int:
        return bisect_left(price_starts, end) - bisect_left(price_starts, start)

    if prices_in(parent.start, parent.end) < 2:
        return []
    openers: defaultdict[str, list[Element]] = defaultdict(list)
    for child in document.children(parent):
        is_named = child.tag in OPENING_TAGS or "name" in child.hints
        if child.tag == "br" or (
            is_named and child.end > child.start and not prices_in(child.start, child.end)
        ):
            openers[child.tag].append(child)
    for tag in sorted(openers, key=lambda tag: (tag not in HEADINGS, tag == "br")):
        edges = [(opener.index, opener.start) for opener in openers[tag]]
        edges = (
            ([(parent.index, parent.start)] if tag == "br" else []) + edges + [(parent.last + 1, parent.end)]
        )
        items = [
            Element("item", {}, parent, index, start, end, last=following - 1)
            for (index, start), (following, end) in pairwise(edges)
            if prices_in(start, end)
        ]
        # A price ahead of the first name means that prices lead, and each would go to the wrong name.
        if len(items) > 1 and not (tag not in HEADINGS and prices_in(parent.start, items[0].start)):
            return items
    return []
