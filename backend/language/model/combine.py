"""Weighs a model's reading against the rules', so that a weak or lying model leaves it no worse than none."""

from dataclasses import replace

from backend.domain.place import Place
from backend.domain.request import REMARKS, SHAPES, Request
from backend.language.apply import filled
from backend.language.claims import Claim, Proposal, Situation
from backend.language.model.check import Checker, Unfounded
from backend.language.model.prompt import ModelProposal
from backend.language.rules.questions import inquiry_in
from backend.language.rules.scan import Scan
from backend.language.sentence import Sentence, tokens_of
from backend.language.vocabulary import grammar, words

_MOST_CLAIMS = 40
_UNSPACED = ("ja", "zh", "th", "ko", "ar", "he")
"""In these languages a quote may begin or end inside a run of letters."""
_ALIKE = ({"dates", "start_date", "end_date", "length", "flexibility"}, {"adults", "travellers", "others"})
_SETTLED_BY_OTHERS = (*REMARKS, "category", "days", "model", "size", "specs", "goal", "area")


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
    reads_as_much = not rules.is_sure or len(merged.unread) <= len(rules.unread)
    return merged if disputed <= agreed // 2 and reads_as_much else None


def _command(rules: Proposal, said: ModelProposal, situation: Situation) -> Proposal | None:
    """A question or an "undo" is believed unless the rules were sure of a change."""
    is_question = said.act == "question"
    if any(claim.is_sure for claim in rules.claims) and not (is_question and "?" in rules.sentence.text):
        return None
    if not is_question:
        return Proposal(rules.sentence, said.act)
    inquiry = rules.inquiry or inquiry_in(Scan.of(rules.sentence.text, situation))
    return Proposal(rules.sentence, "question", inquiry=inquiry.but(topic=said.topic or "other"))


def _checked(rules: Proposal, said: ModelProposal, situation: Situation) -> Proposal | None:
    """The claims that hold. None if more than a quarter are unfounded."""
    text, stated = rules.sentence.text, said.claims[:_MOST_CLAIMS]
    is_plain_english = sum(token.word in words().function for token in rules.sentence.tokens) > 2
    is_foreign = rules.language != "en" or (said.language != "en" and not is_plain_english)
    is_code = len(said.language) == 2 and said.language.isalpha()
    language = said.language if is_foreign and is_code else rules.language
    for claim in sorted(stated, key=lambda claim: -len(claim.quote)) if language in _UNSPACED else ():
        text = text.replace(claim.quote, f" {claim.quote} ") if claim.quote.strip() else text
    sentence = Sentence(text, words().spellings)
    checker = Checker(sentence, said.category, situation, is_foreign)
    claims, idle, unfounded = list[Claim](), set[int](), 0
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
    common = words().foreign.get(language, ()) if is_foreign else ()
    small = words().filler | {word for word in common if len(word) < 4}
    read = tokens_of(*claims) | {at for at in idle if sentence.kind(at) == "word"}
    content = (at for at, t in enumerate(sentence.tokens) if t.kind != "mark" and t.word not in small)
    several = said.several if len({claim.part for claim in claims} - {0}) > 1 else None
    ordered = tuple(sorted(claims, key=lambda claim: claim.start))
    proposal = Proposal(sentence, "request", said.category, ordered, frozenset(content) - read, several)
    stands_alone = rules.stands_alone is not False and said.category is not None
    return replace(proposal, language=language.lower(), stands_alone=stands_alone)


def _merged(theirs: Proposal, sure: tuple[Claim, ...], rules: Proposal) -> Proposal:
    """The model's claims, with those of the rules that it passed over."""
    fields = {claim.field for claim in theirs.claims}
    fields = fields.union(*(group for group in _ALIKE if group & fields))
    if rules.category != theirs.category:
        fields.add("product")
    taken = tokens_of(*theirs.claims)
    kept = [claim for claim in sure if claim.field not in fields and taken.isdisjoint(tokens_of(claim))]
    lost = tokens_of(*(claim for claim in rules.claims if claim not in kept))
    claims = tuple(sorted((*theirs.claims, *kept), key=lambda claim: claim.start))
    cued = tokens_of(*grammar().find("<cue> | <anywhere> | <deciding>", rules.sentence, claimed=True))
    unread = rules.unread | ((lost & theirs.unread) - cued)
    return replace(theirs, claims=claims, unread=unread - tokens_of(*claims))


def _compared(sure: Proposal, merged: Proposal, theirs: Proposal, situation: Situation) -> tuple[int, int]:
    """Of the fields that the rules are sure of: how many the model found by itself, and how many it would change."""

    def request(proposal: Proposal) -> Request:
        return filled(proposal, situation.afresh if proposal.act == "request" else situation).request

    def meaning(request: Request, name: str) -> object:
        value = getattr(request, name, None)
        if isinstance(value, Place):
            return value.name, value.country
        return value.casefold() if isinstance(value, str) else value

    before, ours, both, alone = map(request, (replace(sure, claims=(), several=None), sure, merged, theirs))
    changed = (name for name, value in ours if value != getattr(before, name, None))
    names = [name for name in changed if name not in _SETTLED_BY_OTHERS]
    agreed = sum(meaning(ours, name) == meaning(alone, name) for name in names)
    return agreed, sum(meaning(ours, name) != meaning(both, name) for name in names)
