"""Notices that a message is not in English, and which language it is in."""

import unicodedata

from backend.language.rules.scan import Scan
from backend.language.vocabulary import words

_BY_SCRIPT = {
    "DEVANAGARI": "hi", "BENGALI": "bn", "TAMIL": "ta", "TELUGU": "te", "KANNADA": "kn", "MALAYALAM": "ml", "GUJARATI": "gu",
    "HIRAGANA": "ja", "KATAKANA": "ja", "HANGUL": "ko", "CJK": "zh", "THAI": "th", "ARABIC": "ar", "HEBREW": "he",
    "CYRILLIC": "ru", "GREEK": "el",
}  # fmt: skip


def language_of(scan: Scan) -> str:
    """Judged by the words that English did not explain, so that a name such as Rio de Janeiro counts for nothing."""
    sentence, english = scan.sentence, words().function
    unread = [at for at in sorted(scan.unread) if sentence.tokens[at].kind == "word"]
    scripts = [
        unicodedata.name(letter, "").partition(" ")[0]
        for at in unread
        for letter in sentence.typed(at, at + 1)
    ]
    plain = sum(token.word in english for token in sentence.tokens if not _is_shared(token.word))
    if sum(script in _BY_SCRIPT for script in scripts) > 2 * plain:
        return next(language for script, language in _BY_SCRIPT.items() if script in scripts)

    def evidence(common: frozenset[str]) -> float:
        """A short word, or a capitalised one, may as well be part of a name: "eau de toilette"."""
        found = {sentence.word(at): at for at in unread if sentence.word(at) in common}
        return sum(
            1 if len(word) > 3 and not sentence.is_capitalised(at) else 0.5 for word, at in found.items()
        )

    language = max(words().foreign, key=lambda code: evidence(words().foreign[code]))
    is_goods = not (
        scan.all("date") or any(each.value.is_clear for each in scan.all("place")) or scan.all("budget")
    )
    return (
        language
        if evidence(words().foreign[language])
        >= max(1, plain)
        + 0.5 * (bool(plain) or (not is_goods and len(unread) == 1))
        - 0.5 * (not is_goods and len(unread) > 2 and not plain)
        else "en"
    )


def _is_shared(word: str) -> bool:
    """English function words that other languages have too."""
    return word in (
        "a",
        "in",
        "an",
        "am",
        "do",
        "no",
        "me",
        "per",
        "i",
        "on",
        "as",
        "was",
        "so",
        "to",
        "over",
        "under",
        "her",
    )
