"""Sizes that a request gives as a bound, such as "at least 512 GB" or "55 inch or bigger"."""

import re
from decimal import Decimal
from typing import NamedTuple

from backend.domain.matching.measures import Measure, find_measures
from backend.domain.matching.text import fold
from backend.domain.matching.tokens import tokenise
from backend.domain.matching.vocabulary import Role

_MORE = "more|bigger|deeper|thicker|larger|greater|higher|longer|wider|taller|faster|heavier|louder|better"
_LESS = "less|fewer|smaller|lower|shorter|narrower|thinner|lighter|quieter|slower"
_NOT = r"(?:no|not|nothing|never|(?:can|must|should|does|do)\ ?n\W?o?t|can\W?t)(?:\ (?:be|go|weigh|any))*"
_BEFORE = re.compile(
    rf"""(?:^|(?<=\W))(?:
      (?:between|from)\ (?P<low>\d+(?:\.\d+)?)(?P<low_unit>\ ?[a-z]+)?\ (?:and|to)
    | (?P<least>at\ ?least|(?:a\ )?min(?:imum|\.)?(?:\ of)?|upwards\ of|starting\ (?:at|from)|>=?|≥
        |{_NOT}\ (?:(?:{_LESS})\ than|under|below))
    | (?P<most>at\ most|(?:a\ )?max(?:imum|\.)?(?:\ of)?|up\ ?to|sub|<=?|≤
        |{_NOT}\ (?:(?:{_MORE})\ (?:than|of)|over|above|exceed(?:ing)?))
    | (?P<above>(?:{_MORE})\ than|over|above)
    | (?P<below>(?:{_LESS})\ than|under|below)
    )[ :-]?$""",
    re.VERBOSE,
)
_AFTER = re.compile(
    rf"""(?P<noun>(?:\ [a-z]+){{0,2}}?),?\ (?:
      (?P<least>(?:or|and)\ (?:{_MORE}|above|over|up|upwards?)|at\ (?:the\ )?(?:very\ )?least
        |(?:a[st]\ )?min(?:imum)?|upwards
        |(?<![a-z]{{5}})plus(?=$|,|\ (?:with|for|under)\b))
    | (?P<most>(?:or|and)\ (?:{_LESS}|below|under)|at\ (?:the\ )?(?:very\ )?most|(?:a[st]\ )?maximum|(?:max|tops)(?=$|,))
    )\b(?!\ (?:of|than|to)\ \d|(?<=[tmn])\ \d)""",
    re.VERBOSE,
)
_PLUS = re.compile(r"""(\d[\d.,]*)(?:\+ ?([a-z"]+)|( ?[a-z]+| ?["”])\+(?!\w))""", re.IGNORECASE)
# "A sleeve for laptops up to 16 inches" says what it must hold, and is no limit on its own size.
_CAPACITY = re.compile(r"\b(?:for|fits?|holds?|supports?|expandable)\b")
_MAX_IS_A_WORD_AFTER = (Role.KIND, Role.COMMA, Role.WITH)


class Bound(NamedTuple):
    """It applies to the request's measure of this number and unit."""

    number: Decimal
    unit: str
    is_floor: bool
    is_strict: bool = False

    def limits(self, measure: Measure) -> bool:
        return (self.number, self.unit) == (measure.number, measure.unit)

    def allows(self, asked: Measure, stated: Measure) -> bool:
        if asked.agrees(stated):
            return not self.is_strict
        return (stated.value > asked.value) == self.is_floor

    @property
    def words(self) -> str:
        if self.is_strict:
            return "more than" if self.is_floor else "less than"
        return "at least" if self.is_floor else "at most"


def split_bounds(text: str) -> tuple[str, tuple[Bound, ...]]:
    """The folded request without the words that make a size a bound, and those bounds."""
    folded = fold(_PLUS.sub(_plus_spelled_out, text))
    spans = [(start, end) for start, end, _ in find_measures(folded)]
    bounds: list[Bound] = []
    unread = len(folded)
    for start, end in reversed(spans):  # so that cutting words out does not move the spans still to come
        if end > unread or len(sizes := _sizes_in(folded[start:end])) != 1:
            continue
        size, head, tail = sizes[0], folded[:start], folded[end:]
        if (before := _BEFORE.search(head)) and _is_a_bound(before):
            head, unread = head[: before.start()], before.start()
            if before["low"]:
                low = f"{before['low']}{before['low_unit'] or f' {size.unit.lower()}'}"
                bounds += (Bound(each.number, each.unit, is_floor=True) for each in _sizes_in(low))
                head += f"{low} , "
            is_floor, is_strict = before["least"] or before["above"], before["above"] or before["below"]
            bounds.append(Bound(size.number, size.unit, bool(is_floor), bool(is_strict)))
        elif after := _AFTER.match(tail):
            bounds.append(Bound(size.number, size.unit, is_floor=bool(after["least"])))
            tail = after["noun"] + tail[after.end() :]
        folded = head + folded[start:end] + tail
    return folded, tuple(bounds)


def _sizes_in(text: str) -> list[Measure]:
    found = (measure for _, _, measures in find_measures(text) for measure in measures)
    return [measure for measure in found if not measure.label]


def _plus_spelled_out(found: re.Match[str]) -> str:
    """ "512GB+" is a bound, and "13 Pro+" is a model."""
    size = f"{found[1]}{found[2] or found[3]}"
    return f"{size} or more" if _sizes_in(fold(size)) else found[0]


def _is_a_bound(before: re.Match[str]) -> bool:
    lead_in, words = before.string[: before.start()], before["most"] or ""
    if words == "max":  # or else it is part of a name, as in "Pro Max 256GB"
        return all(token.role in _MAX_IS_A_WORD_AFTER for token in tokenise(lead_in)[-1:])
    return not (words.startswith("up") and _CAPACITY.search(lead_in))
