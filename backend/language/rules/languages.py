"""Notices that a message is not in English, and which language it is in."""

import unicodedata
from functools import cache

from py3langid.langid import MODEL_FILE, LanguageIdentifier  # type: ignore[import-untyped]

from backend.language.rules.scan import Scan
from backend.language.vocabulary import words

_LIKELY, _UNLIKELY = 0.65, 0.001
# English function words that other languages have too.
_SHARED = {
    "a", "in", "an", "am", "do", "no", "me", "per", "i", "im", "on", "as", "was", "so", "to", "over", "under",
    "her", "til",
}  # fmt: skip
_BY_SCRIPT = {
    "DEVANAGARI": "hi", "BENGALI": "bn", "TAMIL": "ta", "TELUGU": "te", "KANNADA": "kn", "MALAYALAM": "ml", "GUJARATI": "gu",
    "HIRAGANA": "ja", "KATAKANA": "ja", "HANGUL": "ko", "CJK": "zh", "THAI": "th", "ARABIC": "ar", "HEBREW": "he",
    "CYRILLIC": "ru", "GREEK": "el",
}  # fmt: skip


def language_of(scan: Scan) -> str:
    """Judged by the words that English did not explain, so that a name such as Rio de Janeiro counts for nothing."""
    sentence = scan.sentence
    unread = [at for at in sorted(scan.unread) if sentence.kind(at) == "word"]
    english = sum(token.word in words().function - _SHARED for token in sentence.tokens)
    english += len(scan.find("find | need | want | looking | cheapest | seats", claimed=True))
    letters = "".join(sentence.typed(at, at + 1) for at in unread)
    scripts = [unicodedata.name(letter, "").partition(" ")[0] for letter in letters]
    if sum(script in _BY_SCRIPT for script in scripts) > 2 * english:
        return next(language for script, language in _BY_SCRIPT.items() if script in scripts)
    if language := _by_common_words(scan, unread, english):
        return language
    # The identifier needs a whole sentence, and takes half a second and 80 MB to load.
    is_prose = len(sentence) > 4 and sum(sentence.typed(at, at + 1).islower() for at in unread) > 1
    if is_prose and english < 2:
        ranked = _identifier().rank(sentence.text.lower())
        if ranked[0][1] > _LIKELY and dict(ranked)["en"] < _UNLIKELY:
            return str(ranked[0][0])
    return "en"


@cache
def _identifier() -> LanguageIdentifier:
    return LanguageIdentifier.from_model_file(MODEL_FILE, norm_probs=True)


def _by_common_words(scan: Scan, unread: list[int], english: int) -> str | None:
    sentence = scan.sentence

    def evidence(language: str) -> float:
        """A short word, or a capitalised one, may as well be part of a name: "eau de toilette"."""
        found = {sentence.word(at): at for at in unread if sentence.word(at) in words().foreign[language]}
        return sum(0.5 if len(word) < 4 or sentence.is_capitalised(at) else 1 for word, at in found.items())

    is_travel = scan.all("date") or scan.all("budget") or any(each.is_clear for each in scan.places)
    needed = english + 0.5
    if not english:
        needed = {1: 1.5, 2: 1}.get(len(unread), 0.5) if is_travel else 1
    language = max(words().foreign, key=evidence)
    return language if evidence(language) >= needed else None
