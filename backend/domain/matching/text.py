"""Normalises titles to one spelling, however they are typed."""

import re
import unicodedata
from functools import lru_cache

# No shop's title is longer, and a page that passes off its whole text as one must not slow a search.
LONGEST = 400

_SIGNS = str.maketrans(
    {"™": " ", "®": " ", "©": " ", "×": "x", "”": '"', "“": '"', "″": '"', "’": "'", "‘": "'", "α": "a"}
    | {"–": " - ", "—": " - ", "‑": "-", "‐": "-"}
)
_REWRITES = tuple(
    (sign, re.compile(pattern), replacement)
    for sign, pattern, replacement in (
        (",", r"(?<![\w.])(\d{1,3}),(\d00)(?!\d)", r"\1\2"),  # 20,000 mAh, but not iPhone 15,128GB
        (",", r"(?<![\w.])(\d{1,2}),(\d\d?)(?= ?[a-z\"])", r"\1.\2"),  # 1,5 l
        ("1/2", r"(?<=\d)[- ]1/2(?!\d)", ".5"),
        ("'", r"(?<=[a-z])'(?=[a-z])", ""),
        ("'", r"(?<=\d)(?: ?''| '(?!\w))", '"'),
        ("'", r"(?<=\d)'(?!\w)", " ft"),
        ('"', r"(?<![\w-])(\d{1,3}(?:\.\d+)?) ?\"", r"\1 inch "),
        ("mm", r"(?<=[a-z]{2})(?=\d+(?:-\d+)?mm\b)", " "),  # RF50mm
        ("pack", r"\b(?:twin|double|doppel|duo|two)[ -]?pack\b", "2 pack"),
        ("w/", r"\bw/o\b", " without "),
        ("w/", r"(?<![\w.])w/", " with "),
        ("+", r"(?<=[a-z\d])\+(?![a-z\d])", " plus "),  # S24+, but not 8+128GB
        ("&", r"&(?:amp;)?", " and "),
    )
)
_ATOM = re.compile(r"\d+(?:\.\d+)?|[^\W\d_]+")


def fold(text: str) -> str:
    """Lower case, with no accents, and with signs spelled out."""
    text = text[:LONGEST].casefold()
    if not text.isascii():
        text = unicodedata.normalize("NFKD", text.translate(_SIGNS)).casefold()
        text = "".join(letter for letter in text if not unicodedata.combining(letter))
    for sign, pattern, replacement in _REWRITES:
        if sign in text:
            text = pattern.sub(replacement, text)
    return " ".join(text.split())


@lru_cache(maxsize=16384)
def stem(word: str) -> str:
    """One form for singular and plural. Crude, but both sides of every comparison go through it."""
    if len(word) < 4 or word.endswith(("ss", "us")) or not word.isalpha():
        return word
    if word.endswith(("ches", "shes", "xes", "sses")):
        return word[:-2]
    word = word.removesuffix("s")
    return word[:-2] + "y" if len(word) > 4 and word.endswith("ie") else word


def atoms(text: str) -> list[str]:
    """Runs of letters and runs of digits: "wh-1000xm5" is wh, 1000, xm, 5."""
    return _ATOM.findall(text)


def as_typed(words: str, text: str) -> str:
    """Folded `words` with the capitals and hyphens that they have in `text`, if they can be found there."""
    found = re.search(r"(?<![^\W_])" + r"[\W_]*".join(map(re.escape, atoms(words))), text[:LONGEST], re.I)
    return found[0] if found else words


def directions(text: str) -> list[tuple[str, str]]:
    """Each "HDMI to VGA" or "USB-C to USB-A", as its two ends."""
    return re.findall(r"(\w+(?: [a-c])?) to (\w+(?: [a-c]\b)?)", " ".join(re.findall(r"\w+", fold(text))))
