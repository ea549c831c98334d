"""Corrects typing mistakes in a request."""

from functools import cache

from rapidfuzz import process
from rapidfuzz.distance import OSA

from backend.domain.matching.listing import Listing
from backend.domain.matching.vocabulary import Role, vocabulary

_SHORTEST = 5
_CORRECTED_ROLES = frozenset({Role.KIND, Role.BRAND, Role.LINE, Role.FEATURE})


def corrected(wanted: Listing, title: Listing | None = None) -> str | None:
    """The request with unknown words respelled as the title's or the vocabulary's, if any is close."""
    seen = [word for word in title.stems if word.isalpha()] if title else []
    text = wanted.folded
    for token in wanted.tokens:
        is_known = token.meaning in seen or not vocabulary().not_slips.isdisjoint((token.text, token.meaning))
        if token.role is Role.WORD and len(token.text) >= _SHORTEST and not is_known:
            spellings = (token.text, token.meaning)
            found = (_nearest(word, choices) for choices in (seen, _known_words()) for word in spellings)
            if mended := next(filter(None, found), None):
                text = text.replace(token.text, mended)
    return text if text != wanted.folded else None


def _nearest(word: str, choices: list[str]) -> str | None:
    """In a short word, a changed letter or a new first one makes another word: batter, butter, cutter."""
    for choice, _, _ in process.extract(word, choices, scorer=OSA.distance, score_cutoff=1 + (len(word) > 9)):
        swapped = len(choice) == len(word) and sorted(choice) != sorted(word)
        if choice[0] == word[0] and not (swapped and len(word) < 6):
            return choice
    return None


@cache
def _known_words() -> list[str]:
    meanings = vocabulary().phrases.meanings
    return sorted(
        {word for phrase, (role, _) in meanings.items() if role in _CORRECTED_ROLES for word in phrase}
    )
