"""The one reader: words and the request so far go in; a changed request, a question or a command comes out."""

from dataclasses import replace
from datetime import datetime
from functools import partial
from itertools import pairwise

from babel import Locale
from babel.numbers import get_currency_symbol

from backend.domain.categories.combined import label_of
from backend.domain.dialogue import Dialogue, Question
from backend.domain.request import Buyer, Request, SeveralRequest, UnknownRequest
from backend.language import several
from backend.language.apply import filled, with_remarks
from backend.language.apply.checks import open_questions
from backend.language.claims import Claim, Proposal, Reading, Situation
from backend.language.model.combine import combined
from backend.language.model.prompt import ModelProposal
from backend.language.rules.proposer import propose
from backend.language.sentence import Sentence, runs_of, tokens_of
from backend.language.vocabulary import grammar, words

EXAMPLES = {
    "flight": ("only nonstop", "a day later", "under $500", "from Boston instead"),
    **dict.fromkeys(
        ("train", "bus", "ferry"), ("direct only", "a day later", "after 6 pm", "make it 2 adults")
    ),
    "journey": ("no buses", "a day later", "fastest", "make it 2 adults"),
    "anywhere": ("somewhere warm", "under $150", "nonstop only", "Lisbon then"),
    "hotel": ("4 stars and up", "one more night", "with breakfast", "under $150 a night"),
    "product": ("what about the 256GB?", "under $500", "refurbished is fine", "not from eBay"),
    "car": ("automatic only", "one more day", "an SUV", "under $300"),
    "event": ("next weekend", "comedy instead", "4 tickets", "in Boston instead"),
    "restaurant": ("Thai instead", "at 8 pm", "rated 4.5 or more", "for 4"),
    "trip": ("make it 6 days", "cheaper hotel", "swap one town for another", "leave a week later"),
}
PARDON = "I could not read that as an answer."
STAYS = "Nothing has changed, and the plan stays as it is."
TO_UNDO = " To take back the last change that was made, say “undo”."
_LONGEST_QUOTE = 120


def examples_for(request: Request) -> tuple[str, ...]:
    """Of what may follow it."""
    examples: tuple[str, ...] = EXAMPLES.get(request.category or "", EXAMPLES["flight"])
    if isinstance(request, SeveralRequest):
        examples = (
            f"drop the {'hotel' if request.is_package else label_of(request.parts[-1])}",
            "under $500",
        )
    return tuple(
        each.replace("under $", f"under {get_currency_symbol(request.currency, 'en')}") for each in examples
    )


def read_request(text: str, buyer: Buyer, now: datetime) -> Reading:
    """A first request, by the rules alone."""
    return read(text, Situation.at(buyer, now))


def read(text: str, situation: Situation, by_model: ModelProposal | None = None) -> Reading:
    """A model's proposal counts only where the rules do not account for every word, and only as far as it checks out."""
    if isinstance(situation.request, SeveralRequest):
        return several.followed(text, situation.request, situation, partial(read, by_model=by_model))
    proposal = propose(text, situation)
    if proposal.is_package:
        return replace(several.package(text, situation, read), stands_alone=True)
    reading = _carried_out(proposal, situation)
    if by_model is None or reading.is_whole or (checked := combined(proposal, by_model, situation)) is None:
        return reading
    second = _carried_out(checked, situation, is_translated=True)
    is_worse = _is_faulty(second) and not _is_faulty(reading) and reading.request.category is not None
    return replace(reading if is_worse else second, is_whole=False)


def _is_faulty(reading: Reading) -> bool:
    return reading.refusal is not None or any(question.is_fault for question in reading.dialogue.questions)


def _carried_out(proposal: Proposal, situation: Situation, *, is_translated: bool = False) -> Reading:
    old, dialogue = situation.request, situation.dialogue
    if proposal.language != "en" and not is_translated:
        return _not_in_english(proposal, situation)
    if old is None or proposal.act == "request":
        return _applied(proposal, situation.afresh)
    same = Reading(proposal.act, old, dialogue, inquiry=proposal.inquiry, is_whole=proposal.is_sure)
    match proposal.act:
        case "change":
            return _applied(proposal, situation)
        case "yes" if dialogue.offered:
            questions = tuple(open_questions(dialogue.offered, situation.today))
            return Reading("change", dialogue.offered, dialogue.after(old).but(questions=questions))
        case "undo" if proposal.claims:
            return replace(same, version=proposal.claims[0].value)
        case "undo" | "no" if dialogue.earlier and (proposal.act == "undo" or dialogue.questions):
            unread = stretches(proposal.sentence, proposal.unread, set())
            return Reading(
                "undo", dialogue.earlier[-1], Dialogue(earlier=dialogue.earlier[:-1]), unread=unread
            )
        case "no" if situation.shown.towns and not dialogue.questions:
            return replace(same, act="chat", refusal=STAYS + TO_UNDO * bool(dialogue.earlier))
        case "undo":
            return replace(same, refusal="There is no change to undo.")
        case "yes" | "no" | "chat":
            nothing = "Nothing has changed. Say what should be different, or ask about it."
            return replace(same, act="chat", refusal=same.question or nothing)
    return same


def _applied(proposal: Proposal, situation: Situation) -> Reading:
    form, old, dialogue = filled(proposal, situation), situation.request, situation.dialogue
    tokens = proposal.unread | tokens_of(*form.unused)
    covered = tokens_of(*(claim for claim in proposal.claims if claim not in form.unused))
    unread = stretches(
        proposal.sentence, tokens - (covered - proposal.unread), covered, is_whole=bool(situation.shown.towns)
    )
    is_whole = proposal.is_sure and not unread and form.request.category is not None
    if situation.shown.towns:  # a reply says what it did not do, and the plan need not go on saying so
        request = with_remarks(_without_done(form.request, proposal, covered), list(form.notes.values()), ())
    else:
        request = with_remarks(form.request, list(form.notes.values()), unread)
    is_pending = bool(dialogue.questions)
    after = dialogue.after(old) if old and not is_pending else Dialogue(earlier=dialogue.earlier)
    reading = Reading(
        "change" if old else "request", request, after.but(questions=tuple(form.questions)), None, proposal.inquiry,
        frozenset(form.stated), form.notes, unread, is_whole, proposal.stands_alone,
    )  # fmt: skip
    # A trip's place that we do not know is asked about, so that the answer can finish the change.
    faults = (each.text for each in form.questions if each.is_fault and not (situation.only and each.about))
    fault = next(faults, None)
    is_idle = all(claim in form.unused for claim in proposal.claims) and "category" not in form.stated
    if old is None or not (is_idle or (fault and not is_pending)):
        if not situation.shown.towns:
            return reading
        is_limited = any(
            grammar().at("limiting", proposal.sentence, at, claimed=True) for at in proposal.unread
        )
        return replace(
            reading,
            text=proposal.sentence.text,
            idle=_idle(proposal, situation),
            is_limited=is_limited,
            is_guess=not proposal.is_sure,
        )
    refusal = fault or _not_understood(proposal, old)
    if is_pending:
        refusal = f"{PARDON} {dialogue.questions[0].text}"
    is_whole = is_whole and not is_idle
    is_misread = not (fault or is_pending)
    return replace(
        reading, request=old, dialogue=dialogue, refusal=refusal, is_whole=is_whole, is_misread=is_misread
    )


def _without_done(request: Request, proposal: Proposal, covered: set[int]) -> Request:
    """Without the words that were once unread, and that this message has had read."""
    done = {proposal.sentence.word(at) for at in covered - proposal.unread} | words().filler
    phrases = ((said, Sentence(said, words().spellings)) for said in request.unread)
    return request.but(unread=tuple(said for said, s in phrases if any(t.word not in done for t in s.tokens)))


def _idle(proposal: Proposal, situation: Situation) -> tuple[Claim, ...]:
    """The claims that would change nothing, each with only the towns that the message names."""
    towns = tuple(claim for claim in proposal.claims if (claim.field, claim.op) == ("stops", "allow"))

    def after(*claims: Claim) -> Request:
        return filled(replace(proposal, claims=(*towns, *claims)), situation).request

    same = after()
    return tuple(claim for claim in proposal.claims if claim not in towns and after(claim) == same)


def _not_understood(proposal: Proposal, request: Request) -> str:
    said, is_trip = _quoted(" ".join(proposal.sentence.text.split()), 60), request.category == "trip"
    examples = ", ".join(f"“{each}”" for each in examples_for(request))
    return (
        f"I could not read “{said}” as a change to this {'plan' if is_trip else 'search'}, so nothing has changed. "
        f"Try {examples}, a question or “undo”. For something else, begin with “new {'trip' if is_trip else 'search'}”."
    )


def _not_in_english(proposal: Proposal, situation: Situation) -> Reading:
    language, buyer = proposal.language, situation.buyer
    name = Locale("en").languages.get(language, "another language")
    message = (
        f"That looks like {name}, and with no model Vouch reads only English. A free key for Groq, Gemini or Cerebras "
        "lets it read any language: see Setup, or `vouch doctor`. Or say it in English?"
    )
    if situation.request is not None:
        return Reading("change", situation.request, situation.dialogue, refusal=message, is_whole=False)
    unread = (_quoted(" ".join(proposal.sentence.text.split()), _LONGEST_QUOTE),)
    request = UnknownRequest(country=buyer.country, currency=buyer.currency, language=language, unread=unread)
    dialogue = Dialogue(questions=(Question(field="category", text=message),))
    return Reading("request", request, dialogue, unread=unread, is_whole=False)


def stretches(
    sentence: Sentence, tokens: frozenset[int], covered: set[int], *, is_whole: bool = False
) -> tuple[str, ...]:
    """The unread tokens as phrases. Small words between two of them are kept, so that each reads as it was typed.

    Tokens that are `is_whole` clauses keep their commas too.
    """
    joined, filler = set(tokens), words().filler
    for at, following in pairwise(sorted(tokens)):
        between = range(at + 1, following)
        if covered.isdisjoint(between) and all(sentence.word(n) in filler for n in between):
            joined.update(between)
    after = {at + 1 for at in tokens} - covered
    joined |= {at for at in after if grammar().at("travel_wish", sentence, at)}
    runs = runs_of(
        [
            at
            for at in sorted(joined)
            if not sentence.is_break(at) or (is_whole and {at - 1, at + 1} <= joined)
        ]
    )
    return tuple(_quoted(sentence.typed(run[0], run[-1] + 1), _LONGEST_QUOTE) for run in runs)


def _quoted(typed: str, longest: int) -> str:
    return typed if len(typed) <= longest else typed[: longest - 1] + "…"
