"""Reclassifies an amount from its context: a note beside it, an article around it, a line on tax."""

import re
from bisect import bisect_left
from collections.abc import Iterator
from decimal import Decimal
from itertools import pairwise

from backend.pages.document import Document, Run
from backend.pages.layout import HEADINGS, Stretches
from backend.pages.sightings import CLAUSE_END, Sighting
from backend.pages.words import pattern_of, phrases

# In characters of visible text.
MAX_NOTE, MAX_BOX, MAX_CLAUSE = 60, 500, 160
NOTE_PARTS = re.compile(r"[·•|(,–-]")
MOST_TAX = Decimal("1.3")


def reconsider(document: Document, sightings: list[Sighting]) -> None:
    """Corrects the roles that were given from each amount's own label."""
    if not sightings:
        return
    _drop_hearsay(document, sightings)
    for first, later in pairwise(sightings):
        is_monthly = later.per == "month" or later.role == "instalment"
        between = pattern_of(document.text[first.end : later.start]) if is_monthly else ()
        if not first.per and len(between) <= 3 and phrases("then").within(between):
            first.role = "instalment"
    starts, on_tax = [each.start for each in sightings], set()
    for run in document.runs:
        if run.end - run.start <= MAX_CLAUSE:
            text = document.text[run.start : run.end]
            on_tax.update(phrases("tax").within(pattern_of(text)))
            if run.end - run.start <= MAX_NOTE and (role := _note(text)):
                at = bisect_left(starts, run.start)
                if price := _subject(document, run, role, sightings[max(at - 3, 0) : at + 1]):
                    price.role = role
    for at, price in enumerate(sightings):
        price.is_from = price.is_from or price.role == "bid"
        if price.role == "net":
            price.before_tax = True
            if not any(_adds_tax(price, other) for other in sightings[max(at - 3, 0) : at + 4]):
                price.role = "price"
        elif on_tax == {"excluded"}:
            price.before_tax = True


def _adds_tax(net: Sighting, gross: Sighting) -> bool:
    is_near = abs(gross.start - net.start) < MAX_CLAUSE
    return is_near and gross.role == "price" and net.amount < gross.amount <= net.amount * MOST_TAX


def _note(text: str) -> str | None:
    """A count of bids may share its line with the time left. Any other note must be the whole text."""
    words = pattern_of(text)
    if phrases("bids").within(words):
        parts = (pattern_of(part) for part in NOTE_PARTS.split(text))
        return "bid" if any(map(phrases("bids").starting, parts)) else None
    return phrases("note").exactly(words)


def _subject(document: Document, note: Run, role: str, near: list[Sighting]) -> Sighting | None:
    """The price that a note is about. Between two it is the lower, since every note explains a low price."""
    if role != "bid":
        if any(each.tag in ("button", "label", "option") for each in note.element.lineage(3)):
            return None
        if (link := note.element.link) and not any(link.holds(each.element) for each in near):
            return None
        near = [each for each in near if each.start - note.end <= 2 and note.start - each.end <= 2]
    for box in note.element.lineage(5):
        if box.end - box.start > MAX_BOX:
            break
        inside = [each for each in near if box.start <= each.start < box.end]
        if any(each.role == role for each in inside):
            break
        prices = [each for each in inside if each.role == "price"]
        before = [each for each in prices if each.start < note.end][-1:]
        after = [each for each in prices if each.start >= note.end]
        if prices:
            beside = [each for each in after if not before or each.start - note.end <= 2]
            return min(before + beside, key=lambda each: each.amount)
        if any(inner.link or inner.tag in HEADINGS for inner in document.inside(box, 40)[1:]):
            break  # This item has no price, and the next one's is not its own.
    return None


def _drop_hearsay(document: Document, sightings: list[Sighting]) -> None:
    """What a reviewer or a story says that something cost is not on offer."""
    worded = [at for at, each in enumerate(sightings) if each.payable and not (each.bare or each.marked)]
    talk = Stretches(_talk(document) if worded else ())
    for at in worded:
        price = sightings[at]
        floor = max(sightings[at - 1].end if at else 0, price.start - MAX_CLAUSE)
        ceiling = sightings[at + 1].start if at + 1 < len(sightings) else len(document.text)
        before = CLAUSE_END.split(document.text[floor : price.start])[-1]
        after = CLAUSE_END.split(document.text[price.end : min(ceiling, price.end + MAX_CLAUSE)])[0]
        clause = (*pattern_of(before)[-6:], "0", *pattern_of(after)[:3])
        if price.start in talk or set(phrases("story").within(clause)) == {"past"}:
            price.role = "other"


def _talk(document: Document) -> Iterator[tuple[int, int]]:
    """Reviews, comments and questions: by their class, or from their heading to the next of its rank."""
    titles = document.tagged("h1")[:5]
    for element in document.elements:
        if "talk" in element.hints and not any(map(element.holds, titles)):
            yield element.start, element.end
    for tag in ("h2", "h3"):
        for heading, following in pairwise([*document.tagged(tag), None]):
            if heading and phrases("talk").exactly(pattern_of(document.text_of(heading, 60))):
                end = (heading.parent or heading).end
                yield heading.end, min(end, following.start) if following else end
