"""Normalises words and place names to one spelling, however they are typed."""

import unicodedata

_PLAIN_LETTERS = str.maketrans({"ø": "o", "ł": "l", "đ": "d", "ı": "i", "æ": "ae", "œ": "oe", "ð": "d"})


def without_accents(text: str) -> str:
    return "".join(c for c in unicodedata.normalize("NFKD", text) if not unicodedata.combining(c))


def fold(text: str) -> str:
    """Lower case without accents, apostrophes or dots."""
    if not text.isascii():
        letters = without_accents(text.casefold().translate(_PLAIN_LETTERS))
        text = "".join(c for c in letters if c not in "’‘ʻʼ")
    return text.lower().replace("'", "").replace(".", "")
