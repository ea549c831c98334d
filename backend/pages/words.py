"""The vocabulary in data/, matched word by word whatever the case, accents or script."""

import re
import tomllib
import unicodedata
from collections.abc import Mapping
from functools import cache, lru_cache
from pathlib import Path
from typing import NamedTuple

Words = tuple[str, ...]
# Scripts written without spaces are matched a character at a time.
UNSPACED = "\u0e00-\u0e7f\u3040-\u30ff\u3400-\u9fff\uac00-\ud7af"
WORD = re.compile(rf"\d+(?:[.,]\d+)*|[^\W\d_{UNSPACED}]+|[{UNSPACED}/%+]")
ACCENTS = re.compile("[\u0300-\u036f]")
MARKUP_WORD = re.compile(r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])")


def words_of(text: str) -> Words:
    if not text.isascii():
        text = unicodedata.normalize("NFC", ACCENTS.sub("", unicodedata.normalize("NFKD", text)))
    return tuple(WORD.findall(text.casefold()))


def pattern_of(text: str) -> Words:
    """The first words, with every number as 0 so that one phrase covers "3 left" and "12 left"."""
    return _pattern_of(text[:400])


@lru_cache(maxsize=2048)
def _pattern_of(text: str) -> Words:
    return tuple(["0" if word[0].isdigit() else word for word in words_of(text)])


def overlap(one: str, other: str) -> float:
    """The share of the shorter text's words that the longer also has."""
    ours, theirs = set(words_of(one)), set(words_of(other))
    return len(ours & theirs) / min(len(ours), len(theirs)) if ours and theirs else 0


class Found(NamedTuple):
    meaning: str
    length: int


class Phrases:
    """Phrases and what each means. The longest match wins, so "not in stock" is not "in stock"."""

    def __init__(self, table: Mapping[str, str]) -> None:
        self._meanings = {
            words: meaning
            for meaning, phrases in table.items()
            for phrase in re.split("[,\n]", phrases)
            if (words := pattern_of(phrase))
        }
        self._longest: dict[str, int] = {}
        for words in self._meanings:
            self._longest[words[0]] = max(len(words), self._longest.get(words[0], 0))

    def exactly(self, words: Words) -> str | None:
        return self._meanings.get(words)

    def starting(self, words: Words, at: int = 0) -> Found | None:
        if at < len(words):
            for length in range(min(self._longest.get(words[at], 0), len(words) - at), 0, -1):
                if meaning := self._meanings.get(words[at : at + length]):
                    return Found(meaning, length)
        return None

    def ending(self, words: Words) -> Found | None:
        ends = (Found(self._meanings.get(words[at:], ""), len(words) - at) for at in range(len(words)))
        return next((found for found in ends if found.meaning), None)

    def covers(self, words: Words) -> bool:
        """Whether the words are all phrases of ours."""
        at = 0
        while found := self.starting(words, at):
            at += found.length
        return at == len(words)

    def within(self, words: Words) -> list[str]:
        meanings, covered = [], 0
        for at, word in enumerate(words):
            if at >= covered and word in self._longest and (found := self.starting(words, at)):
                meanings.append(found.meaning)
                covered = at + found.length
        return meanings


@cache
def phrases(topic: str) -> Phrases:
    return Phrases(_tables()[topic])


@cache
def _tables() -> dict[str, dict[str, str]]:
    files = (Path(__file__).parent / "data").glob("*.toml")
    return {topic: table for file in files for topic, table in tomllib.loads(file.read_text("utf-8")).items()}


@lru_cache(maxsize=4096)
def hints_in(names: str) -> frozenset[str]:
    """What class names and ids such as "product-price--old" or "oldPrice" say about their element."""
    return frozenset(hint for name in names.split() for hint in _hints_in(name))


@lru_cache(maxsize=4096)
def _hints_in(name: str) -> Words:
    meanings = phrases("markup").within(tuple(map(str.lower, MARKUP_WORD.findall(name))))
    return tuple(hint for meaning in meanings for hint in meaning.split("_"))
