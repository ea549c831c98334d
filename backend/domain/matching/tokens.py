"""Splits a title into tokens, each with its role and its place in the sentence."""

import re
from dataclasses import dataclass
from enum import Enum, auto

from backend.domain.matching.measures import Measure, find_measures
from backend.domain.matching.text import stem
from backend.domain.matching.vocabulary import Phrase, Role, vocabulary

_WORD = re.compile(r"[^\W_]+(?:(?<=\d)\.\d[^\W_]*)?|[,()\[\]:|;+]| - |\.\.\.")
_MARKS = (
    dict.fromkeys(",()[]:", Role.COMMA)
    | dict.fromkeys(("|", ";", " - ", "..."), Role.STOP)
    | {"+": Role.WITH}
)
_GLUED = re.compile(r"([a-z]*)(\d+)([a-z]*)")
_ORDINAL = re.compile(r"(\d\d?)(?:st|nd|rd|th)")


class Zone(Enum):
    """The part of a title that a token is in. In "case with stand for iPhone, no strap" each noun is in a different one."""

    OWN = auto()
    WITH = auto()
    FOR = auto()
    WITHOUT = auto()


@dataclass(slots=True, eq=False)
class Token:
    role: Role
    meaning: str
    """The same for all its spellings."""
    words: Phrase
    measures: tuple[Measure, ...] = ()
    zone: Zone = Zone.OWN
    clause: int = 0

    @property
    def text(self) -> str:
        return " ".join(self.words)


def tokenise(folded: str) -> list[Token]:
    tokens: list[Token] = []
    done = 0
    for start, end, measures in find_measures(folded):
        tokens += _tag(words_of(folded[done:start]))
        tokens.append(
            Token(Role.MEASURE, folded[start:end], tuple(_WORD.findall(folded[start:end])), tuple(measures))
        )
        done = end
    tokens += _tag(words_of(folded[done:]))
    _settle_lines(tokens)
    _settle_nouns(tokens)
    _mark_zones(tokens)
    return tokens


def words_of(folded: str) -> Phrase:
    """Words and punctuation, with glued names parted and short forms spelled out."""
    words = [
        part for word in _WORD.findall(folded) for part in ((word,) if word.isalpha() else _unglued(word))
    ]
    stems, spellings = tuple(map(stem, words)), vocabulary().spellings
    spelled: list[str] = []
    at = 0
    while at < len(words):
        found = spellings.at(stems, at)
        spelled += found[2].split() if found else (words[at],)
        at += found[0] if found else 1
    return tuple(spelled)


def _unglued(word: str) -> Phrase:
    """ "iphone15pro" is three words, but "s24" and "9a" are one each."""
    parts = _GLUED.fullmatch(word)
    if not parts:
        return (word,)
    known = vocabulary()
    before, digits, after = parts.groups()
    if after in known.variants or after in known.roman or (after,) in known.spellings.meanings:
        return (*_unglued(before + digits), after)
    role, _ = known.phrases.meanings.get((stem(before),), (Role.WORD, ""))
    short = (before,) in known.spellings.meanings and len(digits) < 3
    if (
        short
        or before in known.generation
        or (len(before) > 2 and role in (Role.LINE, Role.VARIANT, Role.KIND))
    ):
        return before, digits + after
    return (word,)


def _tag(words: Phrase) -> list[Token]:
    stems, phrases = tuple(map(stem, words)), vocabulary().phrases
    tokens: list[Token] = []
    at = 0
    while at < len(words):
        length, role, meaning = _generation(words, at) or phrases.at(stems, at) or _unknown(stems[at])
        tokens.append(Token(role, meaning, words[at : at + length]))
        at += length
    return tokens


def _generation(words: Phrase, at: int) -> tuple[int, Role, str] | None:
    """ "2nd gen", "gen 2", "Mark II" and "II" all mean 2."""
    known, word = vocabulary(), words[at]
    following = words[at + 1] if at + 1 < len(words) else ""
    if word in known.generation and (
        following in known.roman or (following.isdecimal() and len(following) < 3)
    ):
        return 2, Role.GENERATION, known.roman.get(following, following)
    if word in known.roman:
        return 1, Role.GENERATION, known.roman[word]
    if following in known.generation:
        if ordinal := _ORDINAL.fullmatch(word):
            return 2, Role.GENERATION, ordinal[1]
        if word in known.ordinals:
            return 2, Role.GENERATION, known.ordinals[word]
    return None


def _unknown(word: str) -> tuple[int, Role, str]:
    if word.isalpha():
        return 1, Role.WORD, word
    if word in _MARKS:
        return 1, _MARKS[word], word
    return 1, Role.NUMBER if word.replace(".", "").isdecimal() else Role.CODE, word


def _settle_lines(tokens: list[Token]) -> None:
    """A light switch is not Nintendo's, and only a Switch has an OLED variant."""
    for at, token in enumerate(tokens):
        if token.role is Role.LINE and (line := vocabulary().lines[token.meaning]).everyday:
            before_model = any(
                following.role in (Role.NUMBER, Role.CODE, Role.VARIANT) or following.meaning in line.variants
                for following in tokens[at + 1 : at + 2]
            )
            if not before_model and all(other.meaning != line.brand for other in tokens):
                token.role = Role.WORD
        if token.role is Role.LINE and (variants := vocabulary().lines[token.meaning].variants):
            for other in tokens[at:]:
                if other.meaning in variants and other.role is not Role.NUMBER:
                    other.role = Role.VARIANT


def _settle_nouns(tokens: list[Token]) -> None:
    """A ruled notebook is no laptop, and the "RAM" of "8GB RAM 256GB" belongs to its figure."""
    doubtful = vocabulary().doubtful_nouns
    dimensions = [measure.dimension for token in tokens for measure in token.measures]
    for at, token in enumerate(tokens):
        if token.role is not Role.KIND:
            continue
        if token.meaning == "memory" and at and any(m.dimension == "ram" for m in tokens[at - 1].measures):
            token.role = Role.FILLER
        elif signs := doubtful.get(stem(token.text)):
            branded = any(other.role in (Role.BRAND, Role.LINE) for other in tokens)
            alone = sum(other.role is Role.KIND for other in tokens) == 1
            if not (branded and alone) and not any(sign in dimensions for sign in signs):
                token.role, token.meaning = Role.WORD, stem(token.text)


def _mark_zones(tokens: list[Token]) -> None:
    opens = {Role.FOR: Zone.FOR, Role.WITH: Zone.WITH, Role.WITHOUT: Zone.WITHOUT, Role.STOP: Zone.OWN}
    zone, clause, previous = Zone.OWN, 0, Role.STOP
    for token in tokens:
        ends_clause = token.role in (Role.COMMA, Role.STOP)
        if token.role is Role.WITH and zone is Zone.FOR:
            pass  # "for iPhone 15 with MagSafe" is still about the phone
        elif token.role in opens:
            zone = opens[token.role]
        elif (
            (token.role is Role.AUDIENCE and previous is Role.FOR)
            or token.meaning in (")", "]")
            or (ends_clause and zone is Zone.WITHOUT)
        ):
            zone = Zone.OWN
        clause += ends_clause
        token.zone = Zone.WITHOUT if previous is Role.NOT else zone  # "non-slip mat" is still a mat
        token.clause, previous = clause, token.role
