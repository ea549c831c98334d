"""Lets a model point at words that the rules missed. The words are then read by the same rules."""

from dataclasses import replace

from backend.language.dates.phrases import read_dates
from backend.language.request.draft import Draft, apart_from
from backend.language.request.findings import Findings
from backend.language.request.mentions import Mention, claim
from backend.language.request.reading import Hints, Reading
from backend.language.request.vocabulary import words
from backend.language.sentence import Sentence
from backend.places import candidates


def copied(hints: Hints, text: str, by_rules: Reading) -> Hints:
    """The hints that the text bears out, for fields that the rules left open."""
    request, sentence = by_rules.request, Sentence(text)
    is_open = {
        "origin": request.origin is None,
        "destination": request.destination is None,
        "dates": request.start_date is None and request.end_date is None,
        "product": False,
    }
    spans = {
        name: sentence.typed(*span)
        for name, is_missing in is_open.items()
        if is_missing or name in by_rules.unsure
        if (span := _span(sentence, getattr(hints, name)))
    }
    return Hints(category=hints.category if "category" in by_rules.unsure else None, **spans)


def apply_hints(draft: Draft, found: Findings, hints: Hints) -> None:
    sentence = draft.sentence
    for role, text in (("origin", hints.origin), ("destination", hints.destination)):
        span = _unread_span(sentence, text)
        if text and span and text.lower() not in words().function and (entries := candidates(text)):
            mention = Mention(*span, text, role, tuple(entries), is_misspelt=True)
            found.mentions = sorted([*apart_from(found.mentions, mention), mention], key=lambda m: m.start)
            claim(sentence, mention)
    if hints.dates and (span := _unread_span(sentence, hints.dates)):
        # The lead-in admits the forms that are dates only where one is expected: "sat", "14.3".
        for phrase in read_dates(f"on {hints.dates}", draft.today, draft.buyer.country):
            found.dates.append(replace(phrase, start=span[0], end=span[1]))
            sentence.claim(*span, "date")


def _span(sentence: Sentence, text: str | None) -> tuple[int, int] | None:
    """Where those whole words occur, whatever their case."""
    wanted = [token.word for token in Sentence(text or "", words().spellings).tokens]
    have = [words().spellings.get(token.word, token.word) for token in sentence.tokens]
    starts = (at for at in range(len(have)) if wanted and have[at : at + len(wanted)] == wanted)
    return next(((at, at + len(wanted)) for at in starts), None)


def _unread_span(sentence: Sentence, text: str | None) -> tuple[int, int] | None:
    span = _span(sentence, text)
    return span if span and all(sentence.is_free(at) for at in range(*span)) else None
