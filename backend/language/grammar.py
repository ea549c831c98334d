"""Matches the patterns of a TOML grammar against a sentence's unclaimed tokens.

A grammar maps each name to a pattern, or to a table of patterns whose keys are their meanings.
A long table of short patterns may be one string instead: "1: january | jan; 2: february | feb".
Wherever a name is asked for, a pattern may be given in its place.

    one way        these words                  <month>    another name, whose span is captured
    a | b c        either                       <day:last> the same, captured as `last`
    [the]          optional                     {a | b}    up to eight times
    (a | b)        a group                      !x  &x     x does not, or does, come next
    #1-31          a whole number in range      #number #ordinal #clock #numdate #word #host   any such token
    -              a dash comes here            ~          no space comes here
    #dotted        a number such as 7.30, which can be a time but no day and month
"""

import re
import tomllib
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from decimal import Decimal
from pathlib import Path
from typing import NamedTuple

from backend.language.sentence import Sentence, Token

_PIECE = re.compile(r"[()\[\]{}|!&]|[^\s()\[\]{}|!&]+")
_CLOSERS = {"(": ")", "[": "]", "{": "}"}
_DOTTED_TIME = re.compile(r"(?:0?[5-9]|1[0-9]|2[0-3])\.(?:00|1[3-9]|[2-5][0-9])")
_MAX_REPEATS = 8


class Capture(NamedTuple):
    name: str
    start: int
    end: int
    meaning: str


@dataclass(frozen=True, slots=True)
class Match:
    sentence: Sentence
    start: int
    end: int
    meaning: str
    captures: tuple[Capture, ...]

    @property
    def typed(self) -> str:
        return self.sentence.typed(self.start, self.end)

    def __contains__(self, name: str) -> bool:
        return any(capture.name == name for capture in self.captures)

    def parts(self, name: str) -> list["Match"]:
        """Each capture of that name, with the captures inside it."""
        parts = []
        for _, start, end, meaning in (each for each in self.captures if each.name == name):
            inside = tuple(each for each in self.captures if start <= each.start and each.end <= end)
            parts.append(Match(self.sentence, start, end, meaning, inside))
        return parts

    def part(self, name: str) -> "Match | None":
        return next(iter(self.parts(name)), None)

    def value(self, name: str) -> str:
        """The meaning of the first capture of that name, or ""."""
        return next((capture.meaning for capture in self.captures if capture.name == name), "")

    @property
    def number(self) -> Decimal | None:
        """The first number in the span, or its meaning where that is one ("a couple of" means 2)."""
        if self.meaning.isdigit():
            return Decimal(self.meaning)
        tokens = self.sentence.tokens[self.start : self.end]
        return next((token.number for token in tokens if token.number is not None), None)

    def whole(self, name: str, default: int = 0) -> int:
        part = self.part(name)
        return default if part is None or part.number is None else int(part.number)

    def claim(self, reader: str) -> None:
        self.sentence.claim(self.start, self.end, reader)


_Ways = Sequence[tuple[int, tuple[Capture, ...]]]


class _Pattern(NamedTuple):
    ways: Callable[[Sentence, int, bool], _Ways]
    """Each way to match from a token on, as its end and captures. The flag lets it see claimed tokens."""
    openers: frozenset[str] = frozenset()
    """The words and #kinds that can come first, so that most patterns are never tried."""
    optional: bool = False


class Grammar:
    def __init__(self, *files: Path) -> None:
        self._source: dict[str, str | dict[str, str]] = {}
        for file in files:
            patterns = tomllib.loads(file.read_text(encoding="utf-8"))
            if twice := patterns.keys() & self._source.keys():
                raise ValueError(f"{file.name} defines {min(twice)} again")
            self._source |= patterns
        self._compiled: dict[str, _Pattern] = {}

    def at(self, name: str, sentence: Sentence, start: int, *, claimed: bool = False) -> Match | None:
        """The longest match from `start`; of equals, the one written first."""
        ways = self._named(name).ways(sentence, start, claimed) if 0 <= start <= len(sentence) else ()
        if not ways:
            return None
        end, captures = max(ways, key=lambda way: way[0])
        return Match(sentence, start, end, captures[0].meaning, captures[1:])

    def ending_at(self, name: str, sentence: Sentence, end: int, reach: int = 4) -> Match | None:
        """The longest match that stops just before `end`, claimed or not."""
        pattern = self._named(name)
        for start in range(max(0, end - reach), min(end, len(sentence))):
            for stop, captures in pattern.ways(sentence, start, True):
                if stop == end:
                    return Match(sentence, start, end, captures[0].meaning, captures[1:])
        return None

    def find(self, name: str, sentence: Sentence, *, claimed: bool = False) -> Iterator[Match]:
        """Matches from left to right, without overlap."""
        openers, resume = self._named(name).openers, 0
        for start, (word, kind) in enumerate(sentence.openers):
            could_open = (word in openers or kind in openers) and start >= resume
            if could_open and (match := self.at(name, sentence, start, claimed=claimed)):
                resume = match.end
                yield match

    def take(self, name: str, sentence: Sentence) -> list[Match]:
        """Finds and claims."""
        matches = list(self.find(name, sentence))
        for match in matches:
            match.claim(name)
        return matches

    def rows(self, name: str) -> dict[str, str]:
        """The patterns of that name, by their meanings."""
        source = self._source[name]
        if isinstance(source, dict):
            return source
        rows = (row.strip().rpartition(": ") for row in source.split(";"))
        return {meaning: pattern for meaning, _, pattern in rows}

    def compile(self) -> None:
        """Compiles every pattern now instead of on first use, which also checks that each is well formed."""
        for name in self._source:
            self._named(name)

    def _named(self, reference: str) -> _Pattern:
        if reference not in self._compiled:
            name, _, alias = reference.partition(":")
            if name not in self._source:
                self._compiled[reference] = _captured(self._parse(reference), "", "")
            elif alias:
                self._compiled[reference] = _renamed(self._named(name), alias)
            else:
                rows = [_captured(self._parse(row), name, key) for key, row in self.rows(name).items()]
                self._compiled[name] = _either(rows)
        return self._compiled[reference]

    def _parse(self, source: str) -> _Pattern:
        return self._alternatives(iter(_PIECE.findall(source)), None)

    def _alternatives(self, pieces: Iterator[str], closer: str | None) -> _Pattern:
        options: list[list[_Pattern]] = [[]]
        while (piece := next(pieces, None)) != closer:
            if piece is None:
                raise ValueError(f"a pattern lacks its {closer}")
            if piece == "|":
                options.append([])
            else:
                options[-1].append(self._item(piece, pieces))
        return _either([_sequence(option) for option in options])

    def _item(self, piece: str, pieces: Iterator[str]) -> _Pattern:
        if piece in _CLOSERS:
            inner = self._alternatives(pieces, _CLOSERS[piece])
            return inner if piece == "(" else _repeated(inner, 1 if piece == "[" else _MAX_REPEATS)
        if piece in ("!", "&"):
            ahead, wanted = self._item(next(pieces), pieces), piece == "&"
            return _check(lambda sentence, at: bool(ahead.ways(sentence, at, True)) == wanted)
        if piece == "-":
            return _check(lambda sentence, at: at < len(sentence) and sentence.tokens[at].dashed)
        if piece == "~":
            return _check(lambda sentence, at: at < len(sentence) and sentence.tokens[at].glued)
        if piece.startswith("<"):
            if piece[1:-1].partition(":")[0] not in self._source:
                raise ValueError(f"there is no pattern called {piece}")
            return self._named(piece[1:-1])
        if piece.startswith("#") and piece[1].isdigit():
            low, high = map(int, piece[1:].split("-"))
            return _token("#number", lambda token: _is_whole(token, low, high))
        if piece == "#dotted":
            return _token("#number", lambda token: _DOTTED_TIME.fullmatch(token.word) is not None)
        if piece.startswith("#"):
            return _token(piece, lambda token: token.kind == piece[1:])
        return _token(piece, lambda token: token.word == piece)


def _is_whole(token: Token, low: int, high: int) -> bool:
    return token.kind == "number" and "." not in token.word and low <= (token.number or 0) <= high


def _token(opener: str, fits: Callable[[Token], bool]) -> _Pattern:
    def ways(sentence: Sentence, at: int, claimed: bool) -> _Ways:
        seen = at < len(sentence.tokens) and (claimed or sentence.claims[at] is None)
        return ((at + 1, ()),) if seen and fits(sentence.tokens[at]) else ()

    return _Pattern(ways, frozenset([opener]))


def _check(holds: Callable[[Sentence, int], bool]) -> _Pattern:
    return _Pattern(lambda sentence, at, _: ((at, ()),) if holds(sentence, at) else (), optional=True)


def _sequence(items: list[_Pattern]) -> _Pattern:
    if len(items) == 1:
        return items[0]
    steps = [item.ways for item in items]

    def ways(sentence: Sentence, at: int, claimed: bool) -> _Ways:
        found: _Ways = ((at, ()),)
        for step in steps:
            found = [(end, had + got) for mid, had in found for end, got in step(sentence, mid, claimed)]
            if not found:
                break
        return found

    needed = next((n for n, item in enumerate(items) if not item.optional), len(items))
    openers = frozenset().union(*(item.openers for item in items[: needed + 1]))
    return _Pattern(ways, openers, needed == len(items))


def _either(options: list[_Pattern]) -> _Pattern:
    if len(options) == 1:
        return options[0]
    by_opener: dict[str, set[int]] = {}
    for n, option in enumerate(options):
        for opener in option.openers:
            by_opener.setdefault(opener, set()).add(n)
    always = {n for n, option in enumerate(options) if option.optional}
    worth_trying: dict[tuple[str, str], list[_Pattern]] = {}

    def ways(sentence: Sentence, at: int, claimed: bool) -> _Ways:
        word, kind = opener = sentence.openers[at]
        if word not in by_opener:
            if not (always or kind in by_opener):
                return ()
            opener = ("", kind)  # so that only the grammar's own words are remembered
        if opener not in worth_trying:
            chosen = always.union(by_opener.get(word, ()), by_opener.get(kind, ()))
            worth_trying[opener] = [options[n] for n in sorted(chosen)]
        found: list[tuple[int, tuple[Capture, ...]]] = []
        for option in worth_trying[opener]:
            found += option.ways(sentence, at, claimed)
        return found

    return _Pattern(ways, frozenset(by_opener), bool(always))


def _repeated(item: _Pattern, most: int) -> _Pattern:
    def ways(sentence: Sentence, at: int, claimed: bool) -> _Ways:
        found: list[tuple[int, tuple[Capture, ...]]] = [(at, ())]
        if not item.optional and item.openers.isdisjoint(sentence.openers[at]):
            return found
        last: _Ways = found
        for _ in range(most):
            last = [(end, had + got) for mid, had in last for end, got in item.ways(sentence, mid, claimed)]
            if not last:
                break
            found = last + found
        return found

    return _Pattern(ways, item.openers, True)


def _captured(item: _Pattern, name: str, meaning: str) -> _Pattern:
    def ways(sentence: Sentence, at: int, claimed: bool) -> _Ways:
        found = item.ways(sentence, at, claimed)
        return found and [(end, (Capture(name, at, end, meaning), *got)) for end, got in found]

    return item._replace(ways=ways)


def _renamed(item: _Pattern, name: str) -> _Pattern:
    def ways(sentence: Sentence, at: int, claimed: bool) -> _Ways:
        found = item.ways(sentence, at, claimed)
        return found and [(end, (got[0]._replace(name=name), *got[1:])) for end, got in found]

    return item._replace(ways=ways)
