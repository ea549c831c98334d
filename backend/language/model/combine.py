"""Weighs a model's reading against the rules', so that a weak or lying model leaves it no worse than none."""

from dataclasses import replace

from backend.domain.inquiry import Inquiry
from backend.domain.place import Place
from backend.domain.request import SHAPES, Request
from backend.language.apply import filled
from backend.language.claims import Claim, Proposal, Situation
from backend.language.model.check import Checker, Unfounded
from backend.language.model.prompt import ModelProposal
from backend.language.rules.questions import inquiry_in
from backend.language.rules.scan import Scan, overlap
from backend.language.sentence import Sentence
from backend.language.vocabulary import grammar, words

_MOST_CLAIMS = 40
_UNSPACED = ("ja", "zh", "th", "ko", "ar", "he")
"""In these languages a quote may begin or end inside a run of letters."""
_ALIKE = (
    {"dates", "start_date", "end_date", "length", "flexibility"},
    {"adults", "travellers", "others"},
)
_SETTLED_BY_OTHERS = {
    "assumptions",
    "unread",
    "language",
    "category",
    "days",
    "model",
    "size",
    "specs",
    "goal",
    "area",
}


def combined(rules: Proposal, said: ModelProposal, situation: Situation) -> Proposal | None:
    """None if the model's reading is not to be used."""
    is_request = situation.request is None or said.act == "request"
    if not is_request and said.act != "change":
        return _command(rules, said, situation)
    old = None if is_request else situation.request
    category = situation.only or said.category or (old and old.category)
    theirs = _checked(rules, said.model_copy(update={"category": category}), situation)
    if theirs is None or category not in SHAPES or (category is None and rules.category):
        return None
    theirs = replace(theirs, act="request" if is_request else "change")
    if rules.language != "en" or rules.act == "question":
        return theirs if theirs.claims or is_request else None
    sure = replace(rules, claims=tuple(claim for claim in rules.claims if claim.is_sure))
    rules = replace(rules, is_sure=rules.is_sure and bool(rules.claims))
    if rules.is_sure and rules.act != theirs.act:
        return None
    merged = _merged(theirs, sure.claims if rules.several == theirs.several else (), rules)
    agreed, disputed = _compared(sure, merged, theirs, situation)
    is_recast = (rules.category, rules.several) != (theirs.category, theirs.several)
    disputed += is_recast and rules.is_sure and rules.category is not None
    if disputed <= agreed // 2 and len(merged.unread) <= len(rules.unread) + 2 * (not rules.is_sure) * len(
        rules.sentence
    ):
        return merged
    return None


def _command(rules: Proposal, said: ModelProposal, situation: Situation) -> Proposal | None:
    """A question or an "undo" is believed unless the rules were sure of a change."""
    if any(claim.is_sure for claim in rules.claims) and (
        said.act != "question" or "?" not in rules.sentence.text
    ):
        return None
    inquiry: Inquiry | None = None
    if said.act == "question":
        inquiry = (rules.inquiry or inquiry_in(Scan.of(rules.sentence.text, situation))).but(
            topic=said.topic or "other"
        )
    return Proposal(rules.sentence, said.act, inquiry=inquiry)


def _checked(rules: Proposal, said: ModelProposal, situation: Situation) -> Proposal | None:
    """The claims that hold. None if more than a quarter are unfounded."""
    text, stated = rules.sentence.text, said.claims[:_MOST_CLAIMS]
    is_plain_english = sum(token.word in words().function for token in rules.sentence.tokens) > 2
    is_foreign = rules.language != "en" or (said.language != "en" and not is_plain_english)
    language = (
        said.language
        if is_foreign and len(said.language) == 2 and said.language.isalpha()
        else rules.language
    )
    for claim in sorted(stated, key=lambda claim: -len(claim.quote)) if language in _UNSPACED else ():
        text = text.replace(claim.quote, f" {claim.quote} ") if claim.quote.strip() else text
    sentence = Sentence(text, words().spellings)
    checker, claims, idle, unfounded = (
        Checker(sentence, said.category, situation, is_foreign),
        [],
        set[int](),
        0,
    )
    for each in stated:
        try:
            if each.field in ("filler", "category"):
                idle.update(range(*checker.span_of(each.quote)) if is_foreign else ())
            elif held := checker.checked(each):
                claims.append(held)
        except Unfounded:
            unfounded += each.field not in ("filler", "category")
    if 4 * unfounded > len(claims) + unfounded:
        return None
    small = words().foreign.get(language, frozenset()) if is_foreign else frozenset()
    unread = {
        at
        for at, token in enumerate(sentence.tokens)
        if token.kind != "mark"
        and token.word not in words().filler
        and not (token.word in small and len(token.word) < 4)
        if (at not in idle or token.kind != "word")
        and not any(claim.start <= at < claim.end for claim in claims)
    }
    several = said.several if len({claim.part for claim in claims} - {0}) > 1 else None
    ordered = tuple(sorted(claims, key=lambda claim: claim.start))
    return Proposal(
        sentence,
        "request",
        said.category,
        ordered,
        frozenset(unread),
        several,
        language=language.lower(),
        stands_alone=rules.stands_alone is not False and said.category is not None,
    )


def _merged(theirs: Proposal, sure: tuple[Claim, ...], rules: Proposal) -> Proposal:
    """The model's claims, with those of the rules that it passed over."""
    fields = {claim.field for claim in theirs.claims}
    fields = fields.union(*(group for group in _ALIKE if group & fields))
    kept = [
        claim
        for claim in sure
        if claim.field not in fields and not any(overlap(claim, other) for other in theirs.claims)
    ]
    is_same_kind = rules.category == theirs.category
    kept = [claim for claim in kept if is_same_kind or claim.field != "product"]
    lost = {at for claim in rules.claims if claim not in kept for at in range(claim.start, claim.end)}
    claims = tuple(sorted((*theirs.claims, *kept), key=lambda claim: claim.start))
    covered = {at for claim in claims for at in range(claim.start, claim.end)}
    cues = grammar().find("<cue> | <anywhere> | <deciding>", rules.sentence, claimed=True)
    cued = {at for cue in cues for at in range(cue.start, cue.end)}
    return replace(
        theirs, claims=claims, unread=frozenset((rules.unread | (lost & theirs.unread) - cued) - covered)
    )


def _compared(sure: Proposal, merged: Proposal, theirs: Proposal, situation: Situation) -> tuple[int, int]:
    """Of the fields that the rules are sure of: how many the model found by itself, and how many it would change."""

    def request(proposal: Proposal) -> Request:
        return filled(proposal, situation.afresh if proposal.act == "request" else situation).request

    def meaning(request: Request, name: str) -> object:
        value = getattr(request, name, None)
        return (
            (value.name, value.country)
            if isinstance(value, Place)
            else value.casefold()
            if isinstance(value, str)
            else value
        )

    before, ours, both, alone = (
        request(replace(sure, claims=(), several=None)),
        request(sure),
        request(merged),
        request(theirs),
    )
    names = [
        name
        for name, value in ours
        if name not in _SETTLED_BY_OTHERS and value != getattr(before, name, None)
    ]
    agreed = sum(meaning(ours, name) == meaning(alone, name) for name in names)
    return agreed, sum(meaning(ours, name) != meaning(both, name) for name in names)
