"""Which words on a page belong to which amount, and what data/labels.toml says that they mean."""

import re
from collections.abc import Sequence
from itertools import pairwise

from backend.pages.amounts import Candidate
from backend.pages.document import HEADINGS, Document, Element
from backend.pages.words import NO_LABEL, Label, Words, label_of, pattern_of, phrases

# In characters of visible text.
REACH, SHORT = 70, 40
CLAUSE_END = re.compile(r"[·•|;]|, (?=\D)|(?<=\w{5})[.!] |(?<![^\W\d])[.!] |\s[-–—]\s")
BRACKET = re.compile(r"(?=[(（\[])(?![^)）\]]*[)）\]])|[)）\]]")
COLONS = (":", "：")
BASES = frozenset(("total", "person", "night", "day", "month"))
# Of two amounts that share a label, it is about the lower, or the higher.
LOWERS = frozenset(("net", "conditional", "instalment", "bid", "saving", "fee", "unit"))
RAISES = frozenset(("gross", "list", "former", "limit"))
# What a line of its own can say of an amount. "Delivery" or "Save" there starts another subject.
NOTES = frozenset(("net", "gross", "conditional", "instalment", "bid", "list", "former"))
Owned = tuple[Candidate, Label]


def add_labels(document: Document, amounts: Sequence[Candidate]) -> None:
    for each in amounts:
        each.label = label_of(pattern_of(document.column_of(each.element)), True)
    for first, second in pairwise([None, *amounts, None]):
        _share_out(document, first, second)


def _share_out(document: Document, first: Candidate | None, second: Candidate | None) -> None:
    """Shares out the text between two amounts: the rest of their own lines, then the lines next to those."""
    text = document.text
    start, end = first.end if first else 0, second.start if second else len(text)
    rest, opening = text.find("\n", start, end), text.rfind("\n", start, end)
    if rest < 0:
        rest = _parting(document, first, second) if first and second else end if first else start
        opening = rest - 1
    below = rest + 1, stop if (stop := text.find("\n", rest + 1, end)) >= 0 else rest if second else end
    above = (text.rfind("\n", start, max(opening, 0)) + 1) or (opening if first else 0), opening
    upper, lower = _line(document, first, *below), _line(document, second, *above)
    if first and second and below == above:
        is_upper = _is_firsts(document, (first, upper), (second, lower), *below)
        upper, lower = (upper, NO_LABEL) if is_upper else (NO_LABEL, lower)
    if first:
        first.label = first.label.joined(_beside(document, first, start, rest)).joined(upper)
    if second:
        second.label = second.label.joined(_beside(document, second, opening + 1, end)).joined(lower)


def _parting(document: Document, first: Candidate, second: Candidate) -> int:
    """Where one amount's label ends and the next one's begins, on a line that they share."""
    both = document.around(first.start, second.end).index
    start = max((e.end for e in first.element.lineage(8) if e.index > both), default=first.end)
    end = min((e.start for e in second.element.lineage(8) if e.index > both), default=second.start)
    if mark := CLAUSE_END.search(document.text, start, end) or BRACKET.search(document.text, start, end):
        return mark.end()
    after, before = _beside(document, first, start, end), _beside(document, second, start, end)
    return end if _is_firsts(document, (first, after), (second, before), start, end) else start


def _is_firsts(document: Document, one: Owned, other: Owned, start: int, end: int) -> bool:
    """Whether the words between two amounts are the first's. Each comes with what they would say of it."""
    (first, after), (second, before) = one, other
    if document.text[start:end].rstrip().endswith(COLONS):
        return False
    ours, theirs = document.around(first.start, end), document.around(start, second.end)
    if ours is not theirs and start > first.end:
        return theirs.holds(ours)
    if after.says and before.says & (LOWERS | RAISES):
        # A fee follows its price, unless it is plainly the smaller.
        is_lower = first.amount * (2 if "fee" in before.says else 1) < second.amount
        return is_lower == bool(before.says & LOWERS)
    # Where words follow the second too, labels follow their amounts.
    trails = pattern_of(document.text[second.end : second.end + REACH].partition("\n")[0])
    return bool(after.says & BASES) or (not before.says and bool(after.says or trails))


def _line(document: Document, amount: Candidate | None, start: int, end: int) -> Label:
    """A line next to an amount is its label if the two share a small box, or if all of it is one that we know."""
    if not amount or not 0 < end - start <= REACH:
        return NO_LABEL
    text, is_above, element = document.text[start:end], end <= amount.start, document.run_at(start).element
    box = document.around(min(start, amount.start), max(end, amount.end))
    is_boxed = len(text) <= SHORT and text[-1] != "." and box.size <= len(text) + len(amount.quote) + 12
    if is_above and (is_boxed or text.endswith(COLONS) or element.tag == "dt"):
        return _beside(document, amount, start, end)
    if text.endswith(COLONS) or _is_apart(element, amount.element):
        return NO_LABEL
    clauses = [label_of(pattern_of(clause), is_above) for clause in CLAUSE_END.split(text)]
    said = frozenset().union(*(clause.says for clause in clauses if not clause.unknown))
    if is_boxed and not said:
        return _beside(document, amount, start, end)
    if not is_above and text[0].islower():  # It runs on, as in "$10 | off your order".
        said = _beside(document, amount, start, end).says
    elif is_above or " " in text or is_boxed or not said & {"conditional", "instalment"}:
        said &= NOTES | ({"price", "now", "from"} if is_above else BASES)
    else:  # One word below a price, such as "Financing", is a heading.
        return NO_LABEL
    return Label(said, said)


def _beside(document: Document, amount: Candidate, start: int, end: int) -> Label:
    """The label in this stretch before or after the amount, as far as the clause goes."""
    text, leads = document.text, start < amount.start
    start, end = (max(start, end - REACH), end) if leads else (start, min(end, start + REACH))
    if marks := list(CLAUSE_END.finditer(text, start, end)):
        start, end = (marks[-1].end(), end) if leads else (start, marks[0].start())
    runs = document.runs_in(document.run_at(start).start, end) if start < end else []
    words: Words = ()
    nearest = 0
    for run in reversed(runs) if leads else runs:
        piece = text[max(run.start, start) : min(run.end, end)]
        more = pattern_of(piece)
        is_own = run.element.holds(amount.element) or amount.element.holds(run.element)
        is_of_stock = not {"in", "out", "buy"}.isdisjoint(phrases("stock").within(more))
        is_apart = not is_own and (is_of_stock or _is_apart(run.element, amount.element))
        if is_apart or (":" in piece and not leads):
            break
        nearest = nearest if words or is_own or piece.endswith(COLONS) else len(more)
        words = more + words if leads else words + more
    return label_of(words, leads, nearest)


def _is_apart(words: Element, amount: Element) -> bool:
    """An item's name, a "Save" button or a "Delivery" link says nothing of the amount beside it."""
    return any(e.tag in ("a", "button", *HEADINGS[:3]) and not e.holds(amount) for e in words.lineage(3))
