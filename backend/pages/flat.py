"""Lists whose items have no element of their own: a name, a price, the next name, the next price."""

from collections import defaultdict
from functools import partial
from itertools import pairwise

from backend.pages.document import HEADINGS, Document, Element
from backend.pages.layout import count_in

OPENING_TAGS = (*HEADINGS[1:], "dt", "a", "b", "strong")


def unboxed_items(document: Document, parent: Element, price_starts: list[int]) -> list[Element]:
    """A made-up element around each item, or none if `parent` is not such a list."""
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
