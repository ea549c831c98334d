"""Reads the marked messages of scripts/sentences/plans/ and searches/, and varies them for training."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import groupby
from pathlib import Path
from random import Random

from backend.language.learned.parts import PLAN, REMARK, Part
from backend.language.learned.tags import Tagged
from backend.language.sentence import Sentence
from backend.language.vocabulary import words

_WISH = re.compile(r"\{(\S+) .*?\}")
_SLOT = re.compile(r"\[(?!old)(\w+) (.*?)\]")
_CLOSERS, _OPENERS = ("please", "pls", "too", "thanks"), ("and", "so", "but", "also", "then", "plus", "oh")


def by_kind(folder: Path) -> dict[str, list[str]]:
    """The marked lines, by the kind of thing that is in view."""
    found = defaultdict[str, list[str]](list)
    for file in sorted(folder.glob("*/*.txt")):
        for line in file.read_text(encoding="utf-8").splitlines():
            kind, marked = (PLAN, line) if file.parent.name == "plans" else line.split(" ", 1)
            found[kind].append(marked)
    return found


def parsed(line: str) -> tuple[Sentence, list[Part]]:
    """Marks and joining words between two parts go with the one that a reader would give them to."""
    text, opened, marks = "", list[tuple[str, int]](), list[tuple[str, int, int]]()
    for piece in re.split(r"([{\[]\S+ |[}\]])", line):
        if piece[:1] in ("{", "["):
            opened.append((piece.strip(), len(text)))
        elif piece in ("}", "]"):
            marks.append((*opened.pop(), len(text)))
        else:
            text += piece
    sentence = Sentence(text, words().spellings)
    owners: list[tuple[str, int] | None] = [None] * len(sentence)
    slots = []
    for name, start, end in marks:
        inside = [at for at, token in enumerate(sentence.tokens) if token.start < end and token.end > start]
        if inside and name[0] == "[":
            slots.append(Tagged(name[1:], inside[0], inside[-1] + 1))
        for at in inside if name[0] == "{" else ():
            owners[at] = name[1:], start
    for at in range(1, len(sentence)):
        if sentence.is_break(at) or (sentence.word(at) in _CLOSERS and sentence.is_break(at + 1)):
            owners[at] = owners[at] or owners[at - 1]
    for at in reversed(range(len(sentence) - 1)):
        if sentence.word(at) in _OPENERS:
            owners[at] = owners[at] or owners[at + 1]
    parts = []
    for owner, run in groupby(range(len(sentence)), owners.__getitem__):
        span = list(run)
        own = tuple(slot for slot in slots if slot.start in span)
        parts.append(Part(owner[0] if owner else REMARK, 1, span[0], span[-1] + 1, own))
    return sentence, parts


def varied(lines: Sequence[str], random: Random) -> Iterator[str]:
    """Each line once: some with other values, some run together with another, and some typed in haste."""
    values = defaultdict[tuple[str, str], list[str]](list)
    for wish in (each for line in lines for each in _WISH.finditer(line)):
        for slot in _SLOT.finditer(wish[0]):
            values[wish[1], slot[1]].append(slot[0])

    def with_other_values(wish: re.Match[str]) -> str:
        return (
            wish[0]
            if wish[1] == "?if"
            else _SLOT.sub(lambda s: random.choice(values[wish[1], s[1]]), wish[0])
        )

    for line in lines:
        if random.random() < 0.15:
            joint = (
                " "
                if re.search(r"[.?!]\}?$", line)
                else random.choice((". ", ". ", ", ", " and ", ". Also "))
            )
            line += joint + random.choice(lines)
        if random.random() < 0.3:
            line = _WISH.sub(with_other_values, line)
        if random.random() < 0.15:
            line = re.sub(r"[.,?!'](?![0-9])(?<!\{\?)", "", line.lower())
        yield line
