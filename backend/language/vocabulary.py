"""The grammar and word lists, loaded once from the data files beside this one."""

import tomllib
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from backend.language.dates.phrases import GRAMMAR_FILE
from backend.language.grammar import Grammar

_FOLDER = Path(__file__).parent
PATTERNS = _FOLDER / "patterns"


@dataclass(frozen=True)
class Words:
    function: frozenset[str]
    filler: frozenset[str]
    """The function words and the chatter."""
    everyday: frozenset[str]
    spellings: Mapping[str, str]
    foreign: Mapping[str, frozenset[str]]
    """By language, its commonest words in a request."""


@cache
def grammar() -> Grammar:
    return Grammar(GRAMMAR_FILE, *sorted(PATTERNS.glob("*.toml")))


@cache
def words() -> Words:
    lists = tomllib.loads((_FOLDER / "words.toml").read_text(encoding="utf-8"))
    function, mended = frozenset(lists["function"].split()), lists["mended"].split()
    filler = function | frozenset(lists["chatter"].split())
    real = filler | {*mended, *lists["not_slips"].split()}
    spellings = {slip: word for word in mended for slip in _typos(word) if slip not in real}
    spellings |= {slip: word for word, slips in lists["slips"].items() for slip in slips.split()}
    foreign = {language: frozenset(common.split()) for language, common in lists["foreign"].items()}
    everyday = frozenset(lists["everyday"].split())
    return Words(function, filler, everyday, spellings, foreign)


def _typos(word: str) -> Iterator[str]:
    """The first letter is left alone, or "light" would be a flight."""
    for at in range(1, len(word)):
        yield word[:at] + word[at] + word[at:]
        if at < len(word) - 1:
            yield word[:at] + word[at + 1 :]
            yield word[:at] + word[at + 1] + word[at] + word[at + 2 :]
