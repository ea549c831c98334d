"""The vocabulary in data/, matched word by word whatever the case, accents or script."""

import re
import tomllib
from collections.abc import Iterable, Mapping, Sequence
from functools import cache, lru_cache
from pathlib import Path
from typing import Any, NamedTuple
from unicodedata import normalize

Words = tuple[str, ...]
# Scripts written without spaces are matched a character at a time.
UNSPACED = "\u0e00-\u0e7f\u3040-\u30ff\u3400-\u9fff\uac00-\ud7af"
WORD = re.compile(rf"\d+(?:[.,]\d+)*|[^\W\d_{UNSPACED}]+|[{UNSPACED}/%+¤]")
AMOUNT = "¤"
STEM = re.compile(r"(\w+)\*")
SHORTEST_STEM = 4
DATA = Path(__file__).parent / "data"
ACCENTS = re.compile("[\u0300-\u036f]")
MARKUP_WORD = re.compile(r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])")


def words_of(text: str) -> Words:
    if not text.isascii():
        text = normalize("NFC", ACCENTS.sub("", normalize("NFKD", text))).replace("ı", "i")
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
    at: int
    length: int
    meaning: str


class Phrases:
    """Phrases and what each means. The longest match wins, so "not in stock" is not "in stock"."""

    def __init__(self, tables: Sequence[Mapping[str, str]]) -> None:
        rows = (row for table in tables for row in table.items())
        self.entries = [(phrase, meaning) for meaning, listed in rows for phrase in re.split("[,\n]", listed)]
        self._stems = {words_of(stem)[-1] for phrase, _ in self.entries for stem in STEM.findall(phrase)}
        self._stem = lru_cache(maxsize=8192)(self._stem_of)
        self._meanings = {key: it for phrase, it in self.entries if (key := self._key(pattern_of(phrase)))}
        self._longest: dict[str, int] = {}
        for words in self._meanings:
            self._longest[words[0]] = max(len(words), self._longest.get(words[0], 0))

    def _stem_of(self, word: str) -> str:
        starts = (word[:length] for length in range(min(len(word), 20), SHORTEST_STEM - 1, -1))
        return next((start for start in starts if start in self._stems), word)

    def _key(self, words: Words) -> Words:
        return tuple(map(self._stem, words)) if self._stems else words

    def exactly(self, words: Words) -> str | None:
        return self._meanings.get(self._key(words))

    def starting(self, words: Words, at: int = 0) -> Found | None:
        if at < len(words):
            for length in range(min(self._longest.get(self._stem(words[at]), 0), len(words) - at), 0, -1):
                if meaning := self.exactly(words[at : at + length]):
                    return Found(at, length, meaning)
        return None

    def ending(self, words: Words) -> str | None:
        return next(filter(None, (self.exactly(words[at:]) for at in range(len(words)))), None)

    def find(self, words: Words) -> list[Found]:
        found, covered = [], 0
        for at, word in enumerate(self._key(words)):
            if at >= covered and word in self._longest and (phrase := self.starting(words, at)):
                found.append(phrase)
                covered = at + phrase.length
        return found

    def covers(self, words: Words) -> bool:
        """Whether the words are all phrases of ours."""
        return sum(phrase.length for phrase in self.find(words)) == len(words)

    def within(self, words: Words) -> list[str]:
        return [phrase.meaning for phrase in self.find(words)]


@cache
def data(name: str) -> dict[str, Any]:
    return tomllib.loads((DATA / f"{name}.toml").read_text("utf-8"))


@cache
def phrases(topic: str) -> Phrases:
    files = (*data("labels").values(), *map(data, ("items", "markup", "pages")))
    return Phrases([tables[topic] for tables in files if topic in tables])


class Label(NamedTuple):
    says: frozenset[str] = frozenset()
    """The meanings of the words that lead right up to an amount, or away from it."""
    mentions: frozenset[str] = frozenset()
    """The meanings of all its words."""
    unknown: int = 0
    """How many of its words the table lacks."""

    def joined(self, other: "Label") -> "Label":
        return Label(self.says | other.says, self.mentions | other.mentions, self.unknown + other.unknown)


NO_LABEL = Label()
QUALIFIERS = ("with", "without", "free")


@lru_cache(maxsize=4096)
def label_of(words: Words, leads: bool, nearest: int = 0) -> Label:
    """The `nearest` words stand in an element of their own, and say something only if all of them are known."""
    marked = (*words, AMOUNT) if leads else (AMOUNT, *words)
    found = phrases("amount").find(marked)
    unknown = set(range(len(marked))) - {each.at + step for each in found for step in range(each.length)}
    start = max(unknown, default=-1) + 1 if leads else 0
    end = len(marked) if leads else min(unknown, default=len(marked))
    is_whole = end - start > nearest and (leads or not (nearest and unknown))
    mentions = _meanings(found)
    # "20% off" has spent the word, a "discount price" is no discount, and "with warranty" is no fee.
    mentions -= {"saving"} if "%" in words or "price" in mentions else set()
    mentions -= {"fee"} if "with" in mentions else set()
    says = _meanings(each for each in found if is_whole and start <= each.at < end) & mentions
    says |= {"fee"} if "tax" in says and not unknown else set()
    if "delivery" in mentions:  # "Free delivery | $45" is a price, and "Free delivery from $45" is not.
        says |= {"limit"} if "from" in says else set()
        terms = {"limit"} if unknown and "free" in mentions else set()
        mentions = mentions | terms if leads else mentions - {"limit", "conditional"}
    return Label(says | mentions & {"fee"} if "from" in says else says, mentions, len(unknown))


def _meanings(found: Iterable[Found]) -> frozenset[str]:
    """Tax is "gross" or "net" by the word beside it. Delivery is a "fee", unless such a word makes it a remark."""
    said = [part for phrase in found for part in phrase.meaning.split() if part != "none"]
    for at, noun in enumerate(said):
        near = next((it for it in (at - 1, at + 1) if 0 <= it < len(said) and said[it] in QUALIFIERS), None)
        if noun == "delivery" and near is None:
            said[at] = "fee"
        elif noun == "tax" and near is not None:
            said[at], said[near] = "gross" if said[near] == "with" else "net", "none"
    return frozenset(said)


@lru_cache(maxsize=4096)
def hints_in(names: str) -> frozenset[str]:
    """What class names and ids such as "product-price--old" or "oldPrice" say about their element."""
    return frozenset(hint for name in names.split() for hint in _hints_in(name))


@lru_cache(maxsize=4096)
def _hints_in(name: str) -> Words:
    words = tuple(map(str.lower, MARKUP_WORD.findall(name)))
    hints = (hint for meaning in phrases("markup").within(words) for hint in meaning.split("_"))
    # "with-list-price" says that a list price stands beside it.
    return tuple(hint for hint in hints if hint != "list" or words[0] not in ("with", "has"))
