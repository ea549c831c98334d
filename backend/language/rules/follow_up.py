"""Reads a follow-up to a search that the rules alone do not account for.

The learned model says which words are wishes, questions or remarks. The rules then read the wishes' values.
"""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from typing import cast, get_args

from backend.domain.categories.names import mentions
from backend.domain.fields import declared_fields
from backend.domain.inquiry import Inquiry, Topic
from backend.domain.matching.text import fold
from backend.domain.request import JOURNEYS, Goal, Request
from backend.language.apply.places import km_apart
from backend.language.claims import Act, Claim, Op, Proposal
from backend.language.goods import renamed
from backend.language.learned.parts import LIKELY_ODDS, REMARK, Part, parts_of
from backend.language.learned.tags import Tagged
from backend.language.rules.questions import inquiry_in
from backend.language.rules.scan import Scan, overlap
from backend.language.rules.when import time_field
from backend.language.sentence import Span, tokens_of
from backend.language.values import Mention
from backend.places import candidates

LONGEST_PLAIN = 5
_KINDS = {**dict.fromkeys(JOURNEYS, "train"), "flight": "flight", "anywhere": "flight"}
_GOALS = {"cheaper": Goal.CHEAPEST, "better": Goal.BEST_RATED, "quicker": Goal.FASTEST}
_STEPS: dict[str, Op] = {"later_hour": "more", "earlier_hour": "less", "bigger": "more", "smaller": "less"}
_SAME_AREA_KM = 150
_SUBJECTS = (
    "origin",
    "destination",
    "product",
    "carriers",
    "name",
    "cuisine",
    "keyword",
    "kind",
    "car_class",
)
_REFUSABLE = ("carriers", "sellers", "name", "lodging", "cuisine", "avoided")


def parts_in(scan: Scan, change: Proposal) -> tuple[Part, ...]:
    """None where the rules' `change` should stand: it is short and whole, or the model is unsure or finds no wish."""
    category = cast(Request, scan.request).category
    is_whole = bool(change.claims) and not change.unread
    is_short = len(scan.sentence) <= LONGEST_PLAIN and not scan.says(
        "<question> | can i | <denial> | too | also"
    )
    is_plain = is_whole and is_short and all(claim.field != "product" for claim in change.claims)
    if is_plain or category in (None, "trip"):
        return ()
    parts = parts_of(scan.sentence.text, _KINDS.get(category or "", category or ""))
    is_idle = all(part.intent in (REMARK, "other", "?more") for part in parts)
    if any(part.odds < LIKELY_ODDS for part in parts) or (is_whole and is_idle):
        return ()
    if change.claims and scan.says("#number | #ordinal"):  # "go back to the 22nd" is no undo
        return tuple(replace(part, intent="change") if part.intent == "undo" else part for part in parts)
    return parts


def framed(scan: Scan, parts: Sequence[Part], read: Callable[[Scan], Proposal]) -> Proposal:
    """`read` gives the rules' reading of the words that are left free."""
    said = [part for part in parts if part.intent != REMARK]
    commands = {part.intent for part in said} & {"yes", "no", "undo"}
    wishes = [part for part in said if not part.is_question and part.intent not in commands]
    if not wishes:
        if question := next((part for part in said if part.is_question), None):
            inquiry = _inquiry(scan, question)
            return Proposal(scan.sentence, "question", inquiry=inquiry, is_sure=inquiry.topic != "other")
        if "undo" in commands or len(commands) == 1:
            return Proposal(scan.sentence, "undo" if "undo" in commands else cast(Act, commands.pop()))
        return only_remarks(scan)
    aside: list[Span] = [part for part in parts if part not in wishes]
    olds = [slot for part in wishes for slot in part.slots if slot.tag == "old"]
    plain = read(_without(scan, aside))
    if (
        olds
        and plain.unread
        and len((other := read(_without(scan, [*aside, *olds]))).unread) < len(plain.unread)
    ):
        plain = other if other.claims else plain
    kinds = {plain.category, cast(Request, scan.request).category}
    if (
        len(kinds) > 1
        and not kinds <= {*JOURNEYS, "anywhere"}
        and all(part.intent != "new_search" for part in wishes)
    ):
        return unread_change(scan)  # "need a shuttle", at a hotel, is no search for a bus
    claims, unread = (
        list(plain.claims),
        set(plain.unread) - tokens_of(*olds) if plain.claims else set(plain.unread),
    )
    for part in wishes:
        own, tokens = [claim for claim in claims if overlap(claim, part)], tokens_of(part)
        if found := list(_claims_of(scan, part, own, is_read=bool(own) and unread.isdisjoint(tokens))):
            claims = [*(claim for claim in claims if claim not in own or _stays(claim, part, found)), *found]
            unread -= tokens if part.intent != "change" else tokens_of(*found)
        elif _is_misread(scan, part, own, unread & tokens):
            claims, unread = [claim for claim in claims if claim not in own], unread | tokens
    unread |= tokens_of(*(part for part in said if part.is_question))
    return replace(plain, claims=tuple(claims), unread=frozenset(unread))


def _is_misread(scan: Scan, part: Part, own: Sequence[Claim], unread: set[int]) -> bool:
    """Whether the rules' claims miss a denial, make a wish of a withdrawal, or swap the goods unasked."""
    is_reversed = part.intent == "withdraw" and bool(unread) and all(each.op == "set" for each in own)
    return is_reversed or scan.says("denial", unread) or any(_is_another_thing(scan, each) for each in own)


def give_up_facts(scan: Scan) -> None:
    """A fact ("my sister lives in Boulder") cannot replace what is searched for.

    Nor is a value wished for when unread words describe it ("the 6am one is brutal") or it them ("top floor").
    """
    unread = scan.unread
    for claim in [each for each in scan.claims if each.op in ("set", "add")]:
        verb = None if scan.says("wishing") else scan.at("[one] (is | are | was) {so | a | bit}", claim.end)
        is_adjective = claim.end in unread and scan.at("best | top", claim.end - 1)
        is_described = verb and (verb.end in unread or scan.word(verb.end) == "too")
        if is_described or is_adjective or (claim.field in _SUBJECTS and is_told(scan, claim.start)):
            scan.claims.remove(claim)
            scan.give_up(claim)


def is_told(scan: Scan, at: int) -> bool:
    return not scan.says("wishing") and scan.says("telling", scan.clause_of(at)[:1])


def unread_change(scan: Scan) -> Proposal:
    category = scan.request.category if scan.request else None
    return Proposal(scan.sentence, "change", category, unread=frozenset(range(len(scan.sentence))))


def _is_another_thing(scan: Scan, claim: Claim) -> bool:
    """Whether it would put other goods in place of these, in a sentence that does not plainly ask for that."""
    if (claim.field, claim.op) != ("product", "add") or scan.says("<lead> | want | need | rather"):
        return False
    old = getattr(scan.request, "product", "")
    kept = set(fold(renamed(old, claim.value) or old).split()) & set(fold(old).split())
    return not kept and scan.says("<subject> | with | be | <at_least>")


def only_remarks(scan: Scan) -> Proposal:
    """Thanks get a word on what to do next. What is no English sentence is unread."""
    if scan.says("pleased") and not scan.says("<denial> | but"):
        return Proposal(scan.sentence, "question", inquiry=Inquiry(topic="link"), is_sure=False)
    is_a_sentence = any(map(scan.is_small, range(len(scan.sentence))))
    return Proposal(scan.sentence, "chat", is_sure=False) if is_a_sentence else unread_change(scan)


def _without(scan: Scan, spans: Sequence[Span]) -> Scan:
    fresh = Scan.of(scan.sentence.text, scan.situation)
    for span in spans:
        fresh.sentence.claim(span.start, span.end, REMARK)
    return fresh


def _inquiry(scan: Scan, part: Part) -> Inquiry:
    own = Scan.of(scan.sentence.typed(part.start, part.end), scan.situation)
    is_of_the_price = own.says(
        "(so | this | that | too) (expensive | dear | pricey | cheap | much | high | low)"
    )
    found, topic = inquiry_in(own), part.intent.removeprefix("?")
    if (topic == "which" and not found.pointer.goal) or (topic, found.topic) == ("other", "why"):
        return Inquiry(topic="other")
    if (is_of_the_price or topic == "which") and not any(name.istitle() for name in found.pointer.names):
        found = found.but(pointer=found.pointer.but(names=()))
    is_named = found.topic != "other" or own.says("(hand | cabin) <bag_noun> | carry on")
    is_a_topic = (
        topic in get_args(Topic)
        and topic != "other"
        and not (is_named and found.topic in ("other", "fees", "basis"))
    )
    is_of_an_amenity = bool(found.amenity) and topic in ("fees", "basis")  # "is breakfast in the price?"
    return found.but(topic=cast(Topic, topic)) if is_a_topic and not is_of_an_amenity else found


def _claims_of(scan: Scan, part: Part, own: Sequence[Claim], *, is_read: bool) -> Iterator[Claim]:
    """What the part's intent and slots say, where the rules' `own` claims fall short or say the opposite."""
    request = cast(Request, scan.request)

    def claim(name: str, op: Op, value: object, span: Span = part) -> Claim:
        return Claim(
            name, op, value, scan.sentence.typed(span.start, span.end), span.start, span.end, is_sure=False
        )

    has_figure = any(
        token.number is not None and token.word != "one"
        for token in scan.sentence.tokens[part.start : part.end]
    )
    if part.intent in _GOALS and not has_figure:
        yield claim("goal", "set", _GOALS[part.intent])
    elif part.intent in _STEPS and not (is_read or has_figure):
        is_hour = part.intent.endswith("hour")
        name = time_field(request.category, scan.leg_before(part.end - 1)) if is_hour else "size"
        yield claim(name, _STEPS[part.intent], "" if is_hour else None)
    for slot in part.slots:
        typed, theirs = (
            scan.sentence.typed(slot.start, slot.end),
            [each for each in own if overlap(each, slot)],
        )
        if slot.tag == "what" and not is_read:
            yield from (claim(name, "drop", None) for name in _fields_named(scan, slot, request))
        elif slot.tag == "not" and scan.says("only | prefer | best | please", range(part.start, part.end)):
            continue
        elif slot.tag == "not" and not any(each.op == "avoid" or each.field == "avoided" for each in theirs):
            refusable = [each for each in theirs if each.field in _REFUSABLE and each.start <= slot.start]
            yield from (replace(each, op="avoid", start=part.start, end=part.end) for each in refusable)
            if request.category == "product" and not refusable:
                yield replace(claim("avoided", "add", typed.removesuffix("'s")), is_sure=False)
        elif slot.tag == "more" and (old := getattr(request, "product", "")):
            is_a_choice = scan.says("or", (slot.start - 1, slot.end))
            if is_a_choice or is_told(scan, slot.start) or (not is_read and mentions(old, typed)):
                continue
            if any(_is_another_thing(scan, each) for each in own) or not (is_read or renamed(old, typed)):
                joint = " with" if scan.says("with | has | have") else "," if scan.says("at_least") else ""
                words = scan.sentence.typed((scan.before("at_least", slot.start) or slot).start, slot.end)
                yield claim("product", "set", f"{old}{joint} {words}")
            elif not is_read:
                yield claim("product", "add", typed)
    if (
        part.intent == "change"
        and request.category == "flight"
        and scan.says("too | also | as well", range(part.start, part.end))
    ):
        yield from _further_airports(request, own)


def _further_airports(request: Request, own: Sequence[Claim]) -> Iterator[Claim]:
    """ "Newark would work too" adds to the end of the journey that it is near."""
    named = [
        each
        for each in own
        if each.field in ("origin", "destination") and each.value and each.value.candidates
    ]
    for name in ("origin", "destination"):
        end = getattr(request, name)
        places = [m for each in named for m in (each.value, *each.value.alternatives)]
        near = [
            m
            for m in places
            if end and any(km_apart(end, e.place("")) < _SAME_AREA_KM for e in m.candidates[:3])
        ]
        if near:
            yield replace(
                named[0],
                field=name,
                op="set",
                value=Mention(end.text, tuple(candidates(end.text)), alternatives=tuple(near)),
            )


def _stays(claim: Claim, part: Part, found: Sequence[Claim]) -> bool:
    """Whether one of the rules' claims holds beside those that the model found."""
    is_replaced = claim.field in ("product", "origin", "destination") or any(
        overlap(claim, slot) for slot in part.slots
    )
    return (
        part.intent in ("change", *_GOALS)
        and not is_replaced
        and all(claim.field != each.field for each in found)
    )


def _fields_named(scan: Scan, slot: Tagged, request: Request) -> list[str]:
    """The wishes in hand whose subject, label or value those words are."""
    typed, among = scan.sentence.typed(slot.start, slot.end), range(slot.start, slot.end)
    return [
        field.name
        for field in declared_fields(type(request)).values()
        if (value := getattr(request, field.name)) != field.default
        and field.name not in ("product", "origin", "destination", "start_date")
        and (
            any(
                scan.says(pattern, among)
                for pattern in (field.declared.topic, field.declared.words)
                if pattern
            )
            or mentions(field.declared.label, typed)
            or (isinstance(value, str) and mentions(value, typed))
        )
    ]
