"""Decides a request's category, from its cue words and the words around them."""

from dataclasses import dataclass
from itertools import pairwise
from typing import cast

from backend.domain.request import Category
from backend.language.dates.phrases import DatePhrase
from backend.language.grammar import Match
from backend.language.request.draft import Draft
from backend.language.request.findings import Findings
from backend.language.request.mentions import Mention
from backend.language.request.names import name_before_town
from backend.language.request.vocabulary import grammar, words

# A plural describes no other noun, as the "train" of "train set" does.
_PLURAL_CUES = ("flights", "hotels", "restaurants", "trains", "buses", "concerts", "events")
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
    cues = [cue for cue in found.cues if cue.meaning != "none" and not draft.negation_of(cue.start)]
    if _is_titled_goods(draft, found, signs):
        return Verdict("product")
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
    if any(not draft.negation_of(chain.start) for chain in found.chains) and (
        signs.is_situated or signs.is_booking or signs.has_bare_place
    ):
        return Verdict("hotel")
    weak = [
        cue for cue in cues if not cue.meaning.endswith("strong") and _weak_holds(draft, cue, found, signs)
    ]
    return _from_weak_cues(draft, found, weak, signs) or _without_cues(draft, found, signs)


def _is_titled_goods(draft: Draft, found: Findings, signs: _Signs) -> bool:
    """A record, a film or a toy may have any travel word in its name."""
    if signs.has_date or signs.is_booking:
        return False
    sentence = draft.sentence
    if any(sentence.word(cue.end - 1) in ("tickets", "tix") for cue in found.cues):
        return False
    is_in_town = any(m.cue in ("inside", "near") and m.is_clear for m in found.mentions)
    for form in grammar().find("format", sentence, claimed=True):
        is_last = all(cue.start < form.end for cue in found.cues)
        if is_last and not is_in_town and not draft.before("beside", form.start):
            return True
    brand = next(grammar().find("toy_brand", sentence, claimed=True), None)
    if brand is None or any(cue.start < brand.start for cue in found.cues):
        return False
    is_vehicle = all(_category(cue) in ("flight", "train", "bus", "car") for cue in found.cues)
    return any(grammar().find("set_number", sentence)) or (is_vehicle and not signs.has_route)


def _category(cue: Match) -> Category:
    return cast(Category, cue.meaning.split()[0])


def _signs(draft: Draft, found: Findings) -> _Signs:
    named = [m for m in found.mentions if m.cue != "made"]
    places = [m for m in named if m.candidates]
    unread = sum(draft.is_content(at) for at in range(len(draft.sentence)))
    has_date = any(
        not _describes_goods(draft, phrase)
        for phrase in found.dates
        if phrase.first or phrase.day is None or phrase.day.month  # "20/20" was never a date
    )
    is_terse = unread <= 1 and bool(found.cues or has_date)
    has_place = any(
        m.cue not in ("", "for") and (_is_solid(draft, m) or (m.is_clear and is_terse)) for m in places
    )
    others = unread - sum(draft.is_content(at) for at in {at for m in named for at in range(m.start, m.end)})
    return _Signs(
        has_place=has_place or draft.says("nearby"),
        has_bare_place=any(m.is_clear or not others for m in places),
        has_route=any(_is_route(draft, a, b, others, has_date) for a, b in pairwise(named)),
        has_date=has_date or any("meridiem" in time for time in found.times),
        is_booking=draft.says("booking"),
        unread=unread,
    )


def _is_solid(draft: Draft, mention: Mention) -> bool:
    return mention.is_clear and (mention.is_well_known or draft.sentence.is_capitalised(mention.start))


def _is_route(draft: Draft, a: Mention, b: Mention, other_words: int, has_date: bool) -> bool:
    """The shakier the two names, the less else the sentence may hold: "AUX to RCA cable" is no route."""
    is_directed = b.cue in ("destination", "origin")
    if not is_directed and (b.cue or b.start - a.end > (draft.sentence.word(a.end) == "and")):
        return False
    known = bool(a.candidates) + bool(b.candidates)
    if has_date:
        return known >= (1 if is_directed else 2)
    if _is_solid(draft, a) and _is_solid(draft, b):
        return other_words <= (2 if is_directed else 0)
    return (
        known == 2 and is_directed and not other_words and any(e.fame for m in (a, b) for e in m.candidates)
    )


def _describes_goods(draft: Draft, phrase: DatePhrase) -> bool:
    """ "Christmas tree", "a gift for Diwali", "3/4 hose": a date word that says what a thing is like."""
    sentence, start, end = draft.sentence, phrase.start, phrase.end
    if sentence.word(start - 1) in ("on", "until", "till", "from", "returning", "leaving", "back"):
        return False
    if phrase.grain == "period" and phrase.last and phrase.last < draft.today and draft.is_content(start - 1):
        return True  # "it broke last winter"
    has_thing_after = draft.is_content(end) and sentence.tokens[end].kind == "word"
    if phrase.is_holiday or (phrase.grain == "period" and end - start == 1):
        has_thing_before = any(draft.is_content(at) for at in range(max(0, start - 4), start))
        return has_thing_after or (has_thing_before and sentence.word(start - 1) == "for")
    is_lone_figure = (
        end - start == 1 and sentence.tokens[start].kind != "word" and sentence.word(start).count("/") < 2
    )
    if is_lone_figure:
        return has_thing_after or draft.is_content(start - 1)
    return (
        has_thing_after
        and start == 0
        and sentence.word(start) not in ("today", "tomorrow", "tomorrows", "next", "this")
    )


def _is_modifier(draft: Draft, cue: Match) -> bool:
    """Whether a noun follows that the cue only describes: "train set", "car charger"."""
    sentence = draft.sentence
    if not sentence.is_free(cue.end) or sentence.tokens[cue.end].kind != "word":
        return False
    if sentence.word(cue.end - 1) in _PLURAL_CUES:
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
    if (use := draft.before("for_use_in", cue.start)) and draft.is_content(use.start - 1):
        return False  # "slippers for a hotel"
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
        # Tickets are for something, if not for travel; but "Ticket to Ride" is a game.
        is_title = draft.sentence.typed(cue.start, cue.end + 1).lower() == "ticket to" and signs.unread > 0
        return signs.is_situated or not is_title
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
    # A meal or a show does not last for days: in "3 days in Rome, we love food" it is an interest.
    are_interests = bool(cues) and all(_category(cue) in ("restaurant", "event") for cue in cues)
    if (
        are_interests
        and found.length
        and found.length.end < cues[0].start
        and _is_time_in_a_place(draft, found)
    ):
        return not found.length.in_nights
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
    if signs.has_route and draft.says("other_mode") and not by_strength:
        return Verdict(None, is_sure=False)
    if signs.has_route:
        modes = [cue for cue in by_strength if _category(cue) in ("flight", "train", "bus", "car")]
        if modes or found.airlines:
            return Verdict(_category(modes[0]) if modes else "flight")
        is_trip = any(
            draft.sentence.word(cue.start) not in ("trip", "journey")
            for cue in cues
            if _category(cue) == "trip"
        )
        is_trip = is_trip or (not cues and _is_time_in_a_place(draft, found))
        if is_trip or (any(_category(cue) == "trip" for cue in cues) and found.budget):
            return Verdict("trip")
        if all(cue.meaning.endswith("faint") for cue in cues):
            is_by_rail = all(any(e.naming == "station" for e in m.candidates) for m in found.mentions)
            is_by_rail = is_by_rail or draft.says("station_name") or draft.says("train_brand")
            is_by_air = all(any(e.naming == "code" and e.fame for e in m.candidates) for m in found.mentions)
            return Verdict("train" if is_by_rail and not is_by_air else "flight", is_sure=signs.unread <= 2)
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


def _is_time_in_a_place(draft: Draft, found: Findings) -> bool:
    """ "5 days in Iceland from Boston" is more than its flight, and so is "a weekend in Prague from London"."""
    return any(
        m.cue == "inside"
        and (
            (found.length and m.start == found.length.end + 1)
            or draft.sentence.word(m.start - 2) == "weekend"
        )
        for m in found.mentions
    )


def _without_cues(draft: Draft, found: Findings, signs: _Signs) -> Verdict:
    is_shopping = draft.says("shopping") or draft.says("condition") or draft.says("from_shop")
    is_somewhere = signs.has_place or (signs.has_bare_place and signs.unread <= 1)
    if draft.says("at_venue") and not draft.says("from_shop") and not draft.says("condition"):
        return Verdict("event")
    is_stay = any(p.grain == "range" for p in found.dates) or (found.length and found.length.in_nights)
    if is_stay and name_before_town(draft, found):
        return Verdict("hotel", is_sure=False)
    if found.length and not is_shopping and (is_somewhere or (signs.has_date and not signs.unread)):
        return Verdict("hotel" if found.length.in_nights else "trip", is_sure=is_somewhere)
    if (
        is_somewhere
        and signs.has_date
        and any(phrase.grain in ("weekend", "period") for phrase in found.dates)
    ):
        return Verdict("trip", is_sure=not signs.unread)
    is_shopping = is_shopping or found.budget is not None or draft.says("goal")
    if all(_is_gibberish(token.word) for token in draft.sentence.tokens) or (
        not is_shopping and _is_off_topic(draft, signs)
    ):
        return Verdict(None, is_sure=False)
    if not signs.unread and not found.cues and (found.mentions or signs.has_date):
        return Verdict(None, is_sure=False)
    is_in_town = any(m.cue and m.candidates and m.candidates[0].kind == "city" for m in found.mentions)
    is_urgent = is_shopping or (not found.mentions and draft.says("at_once"))
    is_now = is_urgent and not is_in_town and all(phrase.last == draft.today for phrase in found.dates)
    if not signs.is_situated or (signs.unread and (is_now or draft.says("delivery"))):
        return Verdict("product")
    if signs.unread and not signs.has_date:
        # "Coffee from Colombia" is goods, while "Coldplay in Mumbai" could be anything.
        is_provenance = all(mention.cue != "inside" for mention in found.mentions) and signs.unread > 1
        if is_shopping or draft.says("nearby") or is_provenance or signs.unread >= _DESCRIPTION_WORDS:
            return Verdict("product", is_sure=is_shopping)
    return Verdict("product" if signs.unread and is_shopping and not signs.has_place else None, is_sure=False)


def _is_off_topic(draft: Draft, signs: _Signs) -> bool:
    """Asking about the weather is; a "weather station" is not."""
    topics = grammar().find("off_topic", draft.sentence, claimed=True)
    return any(t.end - t.start > 1 or (signs.unread <= 2 and not _is_modifier(draft, t)) for t in topics)


def _is_gibberish(word: str) -> bool:
    """Punctuation, a bare number, or random keys such as "asdf"."""
    has_no_vowel = len(word) > 5 and word.isascii() and not set(word) & set("aeiouy")
    return not any(c.isalpha() for c in word) or has_no_vowel or any(run in word for run in _KEYBOARD_RUNS)
