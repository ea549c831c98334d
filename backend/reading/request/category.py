"""Decides what kind of thing is wanted, from its cue words and the company that they keep."""

from dataclasses import dataclass
from typing import cast

from backend.market.request import Category
from backend.reading.dates.grammar import Match
from backend.reading.request.draft import Draft
from backend.reading.request.findings import Findings
from backend.reading.request.vocabulary import grammar, words

_KEYBOARD_RUNS = ("asdf", "sdfg", "qwer", "zxcv", "hjkl", "jkjk")
# With this many unread words and no sign of travel, a text describes goods whatever nouns it holds.
_DESCRIPTION_WORDS = 5


@dataclass(frozen=True)
class Verdict:
    category: Category | None
    is_sure: bool = True
    also_named: str | None = None
    """Another thing that was asked for in the same breath."""


@dataclass(frozen=True)
class _Signs:
    """What the sentence shows besides its cue words."""

    has_place: bool
    """A place after "in", "to" or the like."""
    has_bare_place: bool
    has_route: bool
    has_date: bool
    is_booking: bool
    unread: int

    @property
    def is_situated(self) -> bool:
        return self.has_place or self.has_date or self.has_route


def classify(draft: Draft, found: Findings) -> Verdict:
    signs = _signs(draft, found)
    cues = [cue for cue in found.cues if cue.meaning != "none" and not draft.before("negation", cue.start)]
    strong = [cue for cue in cues if cue.meaning.endswith("strong") and _strong_holds(draft, cue, signs)]
    if _is_trip(draft, found, cues, strong, signs):
        return Verdict("trip")
    if strong:
        meant = [cue for cue in strong if not draft.before("in_passing", cue.start)] or strong
        category = _category(meant[0])
        other = next((cue for cue in meant if _category(cue) != category), None)
        if other and category != "trip":
            return Verdict(category, is_sure=False, also_named=other.typed)
        return Verdict(category)
    if found.chains and (signs.is_situated or signs.is_booking or signs.has_bare_place):
        return Verdict("hotel")
    weak = [
        cue for cue in cues if not cue.meaning.endswith("strong") and _weak_holds(draft, cue, found, signs)
    ]
    return _from_weak_cues(draft, found, weak, signs) or _without_cues(draft, found, signs)


def _category(cue: Match) -> Category:
    return cast(Category, cue.meaning.split()[0])


def _signs(draft: Draft, found: Findings) -> _Signs:
    sentence = draft.sentence
    places = [m for m in found.mentions if m.candidates and m.cue != "made"]
    solid = [m for m in places if m.is_clear and (m.is_well_known or sentence.is_capitalised(m.start))]
    unread = sum(draft.is_content(at) for at in range(len(sentence)))
    dates = [
        phrase
        for phrase in found.dates
        if phrase.first or phrase.day is None or phrase.day.month
        if not _describes_goods(
            draft, phrase.start, phrase.end, phrase.is_holiday or phrase.grain == "period"
        )
    ]
    named = [m for m in found.mentions if m.cue != "made"]
    pairs = [
        (a, b)
        for a, b in zip(named, named[1:], strict=False)
        if b.cue in ("destination", "origin")
        or (b.start - a.end <= (sentence.word(a.end) == "and") and not b.cue)
    ]
    loose_words = unread - sum(m.end - m.start for m in named if sentence.is_free(m.start))
    has_route = any(
        (a in solid and b in solid and (loose_words <= 2 if b.cue else not loose_words))
        or (
            bool(a.candidates or b.candidates)
            and bool(dates)
            and (bool(b.cue) or (a in places and b in places))
        )
        or (a in places and b in places and bool(b.cue) and not loose_words)
        for a, b in pairs
    )
    led = [m for m in places if m.cue not in ("", "for") and (m in solid or (m.is_clear and unread <= 1))]
    return _Signs(
        has_place=bool(led) or draft.says("nearby"),
        has_bare_place=any(m.is_clear or unread <= m.end - m.start for m in places),
        has_route=has_route,
        has_date=bool(dates) or any("meridiem" in time for time in found.times),
        is_booking=draft.says("booking"),
        unread=unread,
    )


def _describes_goods(draft: Draft, start: int, end: int, is_occasion: bool) -> bool:
    """ "Christmas tree", "a gift for Diwali", "3/4 hose": a date word that says what a thing is like."""
    sentence = draft.sentence
    if sentence.word(start - 1) in ("on", "until", "till", "from", "returning", "leaving", "back"):
        return False
    has_thing_before = any(draft.is_content(at) for at in range(start))
    has_thing_after = draft.is_content(end) and sentence.tokens[end].kind == "word"
    is_figures = sentence.tokens[end - 1].kind == "numdate" or (
        sentence.word(start).isdigit() and end - start == 1
    )
    is_ordinal = sentence.tokens[end - 1].kind == "ordinal" and end - start == 1
    if is_occasion:
        return has_thing_after or (has_thing_before and sentence.word(start - 1) != "in")
    return has_thing_after or ((is_figures or is_ordinal) and draft.is_content(start - 1))


def _is_modifier(draft: Draft, cue: Match) -> bool:
    """Whether a noun follows that the cue only describes: "train set", "car charger"."""
    sentence = draft.sentence
    if not sentence.is_free(cue.end) or sentence.tokens[cue.end].kind != "word":
        return False
    return sentence.word(cue.end) not in words().function and not any(
        grammar().at(name, sentence, cue.end)
        for name in ("same_thing", "goal", "cabin", "stops", "refundable")
    )


def _strong_holds(draft: Draft, cue: Match, signs: _Signs) -> bool:
    is_modifier = _is_modifier(draft, cue)
    if signs.has_route or signs.is_booking or (signs.has_place and signs.has_date):
        return True
    if draft.before("toy", cue.start) or (is_modifier and draft.says("toy")):
        return False
    if signs.is_situated:
        return not (is_modifier and draft.says("shopping") and draft.is_content(cue.end))
    if is_modifier:
        return False
    has_thing_before = any(draft.is_content(at) for at in range(max(0, cue.start - 6), cue.start))
    if has_thing_before and draft.before("for_use_in", cue.start):
        return False
    return (
        signs.has_bare_place
        or signs.unread < _DESCRIPTION_WORDS
        or cue.end - cue.start > 1
        or (not has_thing_before)
    )


def _weak_holds(draft: Draft, cue: Match, found: Findings, signs: _Signs) -> bool:
    is_described = draft.is_content(cue.start - 1)
    if signs.has_route or (signs.has_place and signs.has_date):
        return True
    if cue.meaning == "event faint" and not _is_modifier(draft, cue):
        return True  # tickets are for something, if not for travel
    if _is_modifier(draft, cue) and (draft.is_content(cue.end) or not signs.is_situated):
        return False
    if signs.is_situated or signs.is_booking:
        is_goods = draft.says("shopping") and is_described and not signs.has_date
        return not is_goods and (signs.unread < _DESCRIPTION_WORDS or signs.is_booking or not is_described)
    if is_described or signs.unread > 2:
        return False
    if signs.has_bare_place:
        return draft.sentence.word(cue.start) not in ("table", "game", "games", "suite") and signs.unread <= 1
    is_counted = any(
        match.meaning in ("total", "bare", "tickets", "adults", "alone") for match in found.party
    )
    return is_counted or (not signs.unread and _category(cue) in ("hotel", "car", "flight", "trip"))


def _is_trip(draft: Draft, found: Findings, cues: list[Match], strong: list[Match], signs: _Signs) -> bool:
    """A trip that is described as a whole, though it may go on to mention flights or hotels."""
    trip = next((cue for cue in cues if _category(cue) == "trip"), None)
    has_length = found.length is not None and not found.length.in_nights
    if trip is None or not (signs.is_situated or signs.has_bare_place):
        return False
    if strong and strong[0].start < trip.start:
        return False
    is_ordered = grammar().at("planning", draft.sentence, 0) is not None
    return (is_ordered and (has_length or not strong)) or (
        has_length and (found.budget is not None or not strong)
    )


def _from_weak_cues(draft: Draft, found: Findings, cues: list[Match], signs: _Signs) -> Verdict | None:
    by_strength = sorted(cues, key=lambda cue: cue.meaning.endswith("faint"))
    if signs.has_route:
        modes = [cue for cue in by_strength if _category(cue) in ("flight", "train", "bus", "car")]
        if modes or found.airlines:
            return Verdict(_category(modes[0]) if modes else "flight")
        is_trip = any(
            draft.sentence.word(cue.start) not in ("trip", "journey")
            for cue in cues
            if _category(cue) == "trip"
        )
        if is_trip or (any(_category(cue) == "trip" for cue in cues) and found.budget):
            return Verdict("trip")
        if all(cue.meaning.endswith("faint") for cue in cues):
            return Verdict("flight", is_sure=signs.unread <= 2)
    if found.airlines and (signs.is_situated or cues or not signs.unread):
        return Verdict("flight")
    if not by_strength:
        return None
    best = by_strength[0]
    rivals = {_category(cue) for cue in by_strength if cue.meaning.split()[1] == best.meaning.split()[1]}
    if best.meaning == "event faint" and any(
        m.cue in ("origin", "destination") and m.is_clear for m in found.mentions
    ):
        return Verdict("flight", is_sure=False)
    if best.meaning == "restaurant faint" and (found.length or any(p.grain == "range" for p in found.dates)):
        return Verdict("hotel", is_sure=False)
    return Verdict(_category(best), is_sure=len(rivals) == 1 and best.meaning != "restaurant faint")


def _without_cues(draft: Draft, found: Findings, signs: _Signs) -> Verdict:
    sentence = draft.sentence
    is_somewhere = signs.has_place or (signs.has_bare_place and signs.unread <= 1)
    is_shopping = draft.says("shopping") or draft.says("condition")
    if is_somewhere and not is_shopping:
        if found.length:
            return Verdict("hotel" if found.length.in_nights else "trip")
        if any(phrase.grain in ("weekend", "period") for phrase in found.dates) and signs.has_date:
            return Verdict("trip", is_sure=not signs.unread)
    if found.length and signs.has_date and not signs.unread:
        return Verdict("trip", is_sure=False)
    is_shopping = is_shopping or found.budget is not None or draft.says("goal")
    is_nonsense = (
        draft.says("off_topic")
        and not is_shopping
        and signs.unread <= 3
        and not _has_thing_after_topic(draft)
    )
    if is_nonsense or all(_is_mash(token.word) for token in sentence.tokens):
        return Verdict(None, is_sure=False)
    if signs.is_situated or (found.mentions and not signs.unread and not found.cues):
        is_goods = bool(signs.unread) and (
            is_shopping or draft.says("delivery") or (draft.says("nearby") and not signs.has_date)
        )
        return (
            Verdict("product", is_sure=not signs.has_date or draft.says("delivery"))
            if is_goods
            else Verdict(None, is_sure=False)
        )
    return Verdict("product")


def _has_thing_after_topic(draft: Draft) -> bool:
    """A "weather station" is goods."""
    return all(
        draft.is_content(topic.end) and topic.end - topic.start == 1
        for topic in grammar().find("off_topic", draft.sentence, claimed=True)
    )


def _is_mash(word: str) -> bool:
    """Punctuation, a bare number, or a hand dragged over the keyboard."""
    has_no_vowel = len(word) > 5 and word.isascii() and not set(word) & set("aeiouy")
    return not any(c.isalpha() for c in word) or has_no_vowel or any(run in word for run in _KEYBOARD_RUNS)
