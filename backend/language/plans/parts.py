"""Corrects the model's parts and slots by what it cannot know: the plan's own names, and what a value looks like."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import pairwise

from backend.domain.matching.text import fold
from backend.language.learned.parts import LEAST_ODDS, OFFERED_ODDS, PLAN, REMARK, Part, parts_of
from backend.language.learned.tags import Tagged
from backend.language.plans import days, stays
from backend.language.plans.naming import listed_as
from backend.language.plans.wish import Wish
from backend.language.rules.listed import find_listed
from backend.language.rules.plan_parts import place_at, stop_named
from backend.language.rules.scan import Scan, overlap
from backend.language.sentence import Sentence

_REMARK_ODDS = 0.6
_NAMES = ("what", "town", "old", "who")
_HOURS = ("start", "flight_out", "flight_home", "ride", "land_out", "land_home")
"""A complaint about an hour may be taken for any of these, when the order after it says which."""
_EDGES = ("in", "on", "to", "at", "for", "from", "and", ",", ".")


def wishes_in(scan: Scan) -> list[Wish]:
    if (order := scan.at("dropping_it", 0)) and order.end == len(scan.sentence):
        return [Wish(Part("remove", 1, 0, order.end), scan)]
    parts = _joined(
        [each for part in parts_of(scan.sentence.text, PLAN) for each in _by_sentence(scan, part)]
    )
    # A doubtful remark may be a wish that was missed.
    parts = [
        replace(each, intent="other") if each.intent == REMARK and each.odds < _REMARK_ODDS else each
        for each in parts
    ]
    return [wish_of(scan, part) for part in parts if part.intent != REMARK]


def by_clause(wish: Wish) -> list[Wish]:
    """Each clause read by itself, for when the model has run two wishes together."""
    parts = _reread(wish.scan, wish.part, "(, | . | +) &<token> | [,] (and | but | so)")
    most = 1 if wish.part.odds >= OFFERED_ODDS else OFFERED_ODDS  # a second try after a guess is only offered
    parts = [replace(part, odds=min(part.odds, most)) for part in _joined(parts)]
    return [wish_of(wish.scan, part) for part in parts if part.intent != REMARK]


def wish_of(scan: Scan, part: Part) -> Wish:
    wish = Wish(part, scan)
    slots = [
        _retagged(wish, each)
        for slot in _merged(scan, _with_whole_names(wish))
        if (each := _trimmed(scan, slot))
    ]
    if part.intent == "remove" and not {"what", "town"} & {slot.tag for slot in slots}:
        slots = [replace(slot, tag="what") if slot.tag == "old" else slot for slot in slots]
    for at, (before, slot) in enumerate(pairwise(slots), 1):  # "instead of the cathedral and the market"
        if (before.tag, slot.tag) == ("old", "what") and scan.between(before, slot).lower() in (
            "and",
            "and the",
        ):
            slots[at] = replace(slot, tag="old")
    is_a_pair = len(slots) == 2 and slots[0].tag == slots[1].tag
    # "Lose the zoo for the palace"
    if part.intent == "remove" and is_a_pair and scan.word(slots[0].end) == "for":
        part, slots = replace(part, intent="add"), [replace(slots[0], tag="old"), slots[1]]
    towns = [slot for slot in slots if slot.tag == "town"]
    is_a_swap = part.intent == "add" and wish.says("replacing") and not all(map(wish.stop, towns))
    if is_a_swap and all(
        slot.tag != "old" for slot in slots
    ):  # the town that the plan has is the one that goes
        slots = [replace(slot, tag="old") if slot in towns and wish.stop(slot) else slot for slot in slots]
    return Wish(replace(part, slots=tuple(_with_its_towns(wish, slots))), scan)


def _with_whole_names(wish: Wish) -> list[Tagged]:
    """ "Rome Diner 2" is one name, and not a town, a thing and a count. So is "Can Tho"."""
    sentence, slots = wish.scan.sentence, list(wish.part.slots)
    names = [
        Tagged("town", *span) for town in wish.shown.towns for span in sentence.spans_of(Sentence(town.name))
    ]
    names = [name for name in names if name.end - name.start > 1]
    names += [Tagged("day", each.start, each.end) for each in wish.only(wish.part).find("travel_day")]
    for found in find_listed(wish.only(wish.part)):
        if any(fold(each.name) == fold(wish.typed(found)) for each in found.value):
            names.append(Tagged("what", found.start, found.end))
    for name in names:
        inside = [slot for slot in slots if overlap(slot, name)]
        if inside and (
            name.tag != "town" or all(name.start <= slot.start and slot.end <= name.end for slot in inside)
        ):
            is_old = any(slot.tag == "old" for slot in inside)
            slots = [
                *(slot for slot in slots if slot not in inside),
                replace(name, tag="old") if is_old else name,
            ]
    return sorted(slots, key=lambda slot: slot.start)


def _with_its_towns(wish: Wish, slots: list[Tagged]) -> list[Tagged]:
    """On a tour, "in Rome" always limits a wish, and so does the one stop that a wish for a stay names.

    In a plan with one stop, its name adds nothing.
    """
    if wish.part.is_question or wish.part.intent not in (
        *days.HANDLERS,
        *stays.HANDLERS,
        "more",
        "fewer",
        "dish",
    ):
        return slots
    if len(wish.shown.towns) == 1:
        return [slot for slot in slots if slot.tag != "town" or not wish.stop(slot)]
    named = filter(None, (place_at(wish.scan, at) for at in wish.tokens))
    towns = [Tagged("town", each.start, each.end) for each in named if stop_named(wish.scan, each)]
    if wish.part.intent not in stays.HANDLERS or len(towns) > 1:
        towns = [town for town in towns if wish.scan.word(town.start - 1) in ("in", "of")]
    return [*slots, *(town for town in towns if not any(overlap(town, slot) for slot in slots))]


def _by_sentence(scan: Scan, part: Part) -> list[Part]:
    """Two sentences that each have a value, as "Scrap the boat. Add the palace." does, are two wishes."""
    parts = _reread(scan, part, ". &<token> !(#word <pronoun>)")
    is_apart = all(each.slots and each.odds >= LEAST_ODDS and not each.is_question for each in parts)
    is_apart &= all({"what", "town"} & _tags(each) for each in parts[1:])
    return parts if is_apart and len({each.intent for each in parts}) > 1 else [part]


def _reread(scan: Scan, part: Part, joint: str) -> list[Part]:
    joints = [match.end for match in scan.find(joint) if part.start < match.start and match.end < part.end]
    if not joints:
        return [part]
    return [
        each.moved(start)
        for start, end in pairwise([part.start, *joints, part.end])
        for each in parts_of(scan.sentence.typed(start, end), PLAN)
    ]


def _joined(parts: Sequence[Part]) -> list[Part]:
    """A complaint and its order are one wish, though the model may part them. Only one of the two has a given slot."""
    joined = list[Part]()
    for part in parts:
        last = joined[-1] if joined else None
        is_order = not part.is_question and part.intent not in (REMARK, "other") and "old" not in _tags(part)
        if last and is_order and _tags(last) == {"old"} and last.intent in _HOURS:
            joined[-1] = replace(part, start=last.start, slots=(*last.slots, *part.slots))
        elif (
            last
            and last.intent == part.intent
            and _tags(last).isdisjoint(_tags(part))
            and not part.is_question
        ):
            slots, odds = (*last.slots, *part.slots), max(last.odds, part.odds)
            joined[-1] = replace(last, end=part.end, slots=slots, odds=odds)
        else:
            joined.append(part)
    return joined


def _tags(part: Part) -> set[str]:
    return {slot.tag for slot in part.slots}


def _merged(scan: Scan, slots: Sequence[Tagged]) -> Iterator[Tagged]:
    """A slot that is only "in the", "our first" or the "Monday" of "Monday the 1st" belongs to the one after it."""
    start = None
    for slot, following in pairwise([*slots, None]):
        assert slot
        is_partial = all(
            scan.is_small(at) or scan.at("first | last | final | both", at)
            for at in range(slot.start, slot.end)
        )
        is_partial |= bool(
            following and following.tag == slot.tag == "day" and scan.at("[the] #ordinal", slot.end)
        )
        if following and following.start == slot.end and is_partial:
            start = slot.start if start is None else start
        else:
            yield replace(slot, start=slot.start if start is None else start)
            start = None


def _trimmed(scan: Scan, slot: Tagged) -> Tagged | None:
    start, end = slot.start, slot.end
    while slot.tag in _NAMES and start < end and scan.word(start) in _EDGES:
        start += 1
    while start < end and scan.word(end - 1) in _EDGES:
        end -= 1
    is_empty = all(scan.word(at) in ("the", "by", "at") for at in range(start, end))
    return None if is_empty else Tagged(slot.tag, start, end)


def _retagged(wish: Wish, slot: Tagged) -> Tagged:
    if slot.tag == "town" and not wish.stop(slot) and listed_as(wish, slot):
        return replace(slot, tag="what")
    if slot.tag == "what" and wish.stop(slot) and not wish.part.is_question:
        return replace(slot, tag="town")
    is_a_length = (
        slot.tag == "time"
        and wish.match(slot, "clock_span")
        and not wish.match(slot, "at | after | before | by | h")
    )
    return replace(slot, tag="count") if is_a_length else slot
