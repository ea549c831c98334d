"""A sentence as tokens that readers claim, so that no word is read twice and what is left can be reported."""

import re
import unicodedata
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from decimal import Decimal
from itertools import groupby
from typing import Literal, Protocol

from backend.domain.address import SHOP_HOST
from backend.domain.folding import fold

Kind = Literal["word", "number", "ordinal", "clock", "numdate", "host", "mark"]

# A comma is a decimal point, or a space parts thousands, only in a price: "jan 3,10 people" has neither.
_TOKEN = re.compile(
    r"""(?P<version> [0-9]{1,3} (?P<joint>[/.-]) [0-9]{1,2} (?: (?P=joint) [0-9]{1,3} ){2,} (?![0-9])
                   | [0-9]{1,3} \. [0-9]{1,2} \. [0-9] (?![0-9]) )
      | (?P<host>    (?: (?<=\bat\ ) | (?<=\bfrom\ ) | (?<=\bon\ ) | (?<=\bor\ ) | (?<=\bvia\ ) ) """
    + SHOP_HOST
    + r""" )
      | (?P<numdate> [0-9]{1,4} (?P<sep>[/.-]) [0-9]{1,2} (?P=sep) [0-9]{1,4} (?![0-9/])
                   | (?<![a-z]/) [0-9]{1,2} \ ?/\ ? [0-9]{1,2} (?![0-9]) )
      | (?P<clock>   [0-9]{1,2} : [0-9]{2} (?![0-9]) )
      | (?P<ordinal> [0-9]{1,2} ) (?:st|nd|rd|th) (?![a-z])
      | (?P<european> [1-9][0-9]{0,2} (?: (?:\.[0-9]{3}){1,3} ,[0-9]{2} | (?:\.[0-9]{3}){2,3} ) (?![0-9])
                   | [1-9][0-9]{0,2} (?:['’][0-9]{3}){1,3} (?![0-9])
                   | [0-9]{1,9} ,[0-9]{2} (?= \ ? (?:€(?!\ ?[0-9])|(?:eur|euros?|kr|chf|zł)\b) )
                   | (?: (?<=€) | (?<=€\ ) | (?<=under\ ) | (?<=below\ ) | (?<=than\ ) )
                     (?: [0-9]{1,9} ,[0-9]{2} | [1-9][0-9]{0,2} (?:\ [0-9]{3}){1,3} (?:,[0-9]{2})? ) (?!,?[0-9]|[a-z]) )
      | (?P<number>  [0-9]{1,3} (?:,[0-9]{2,3}){0,3} ,[0-9]{3} (?:\.[0-9]{1,2})? (?![0-9])
                   | [0-9]{1,12} (?:\.[0-9]{1,3})? )
      | (?P<word>    (?<![\w/]) (?: w/o\b | w/ | b4(?=\ (?:[0-9]|noon|mid)) )
                   | (?:[a-z]\.){1,3} [a-z] \b \.? | [^\W0-9_]+ (?:['’][^\W0-9_]+)* )
      | (?P<mark>    -+> | => | [,.!?;\n/+&@<>→➔➜⇄↔$€£₹¥₩฿₫₺₱★*%"±] )""",
    re.VERBOSE | re.IGNORECASE,
)
# "12.03." is a date. With a month of one figure it needs to be in a range, since "4.5." may end a sentence.
_DAY_DOT_MONTH = r"""(?: 0?[1-9] | [12][0-9] | 3[01] ) \. (?: 0[1-9] | 1[0-2] | [1-9] (?= \.\ ?[-–] ) ) \. (?![0-9])
                   | (?: (?<=\.[-–]) | (?<=\.\ [-–]\ ) ) [0-9]{1,2} \. [1-9] \. (?![0-9])
                   | (?: (?<=\ [0-9][-–]) | (?<=\ [0-9]{2}[-–]) ) [0-3]?[0-9] \. (?: 0[1-9] | 1[0-2] ) (?![0-9])"""
_DAY_AND_MONTH = re.compile(_DAY_DOT_MONTH, re.VERBOSE)
# After these, "two fifty" is a price and not a time.
_BEFORE_A_PRICE = frozenset(("under", "below", "than", "max", "budget"))
# After these, "8.10." is a time or an amount at the end of a sentence.
_BEFORE_A_FIGURE = _BEFORE_A_PRICE | {"at", "after", "before", "by", "around", "$", "€", "£", "₹"}
_MARKS = {"&": "and", "@": "at", "<": "under", "★": "star", "*": "star", '"': "inch"}
_MARKS |= dict.fromkeys("!?;\n", ".") | dict.fromkeys(">→➔➜⇄↔", "to")
# The end of "wife's" in "my wife's coming" is a verb.
_IS = re.compile(r"['’]s (?=[a-z]{2,}ing\b(?! [a-z]*s\b)|(?:not|a|an|too|at|only)\b)")
_SCORE = r"(?i)\b((?:rated|ratings?|reviews|score)(?: \w+){0,3} [0-9.]+)/(5|10)\b"
_PRONOUNS = frozenset(("it", "that", "what", "he", "she", "there", "where", "who", "let", "men", "women"))
_DASHES = frozenset("-‐‑–—−~")
# A full stop after one of these does not end the sentence.
_ABBREVIATIONS = frozenset((
    "jan", "feb", "mar", "apr", "jun", "jul", "aug", "sep", "sept", "oct", "nov", "dec",
    "mon", "tue", "tues", "wed", "thu", "thur", "thurs", "fri", "st", "ft", "mt", "rs", "vs", "approx", "max",
))  # fmt: skip
_CARDINALS = """zero one two three four five six seven eight nine ten
eleven twelve thirteen fourteen fifteen sixteen seventeen eighteen nineteen"""
_ORDINALS = """first second third fourth fifth sixth seventh eighth ninth tenth
eleventh twelfth thirteenth fourteenth fifteenth sixteenth seventeenth eighteenth nineteenth twentieth"""
_TENS = "twenty thirty forty fifty sixty seventy eighty ninety"
_SPELLED: dict[str, tuple[Kind, int]] = {
    **{word: ("number", n) for n, word in enumerate(_CARDINALS.split())},
    **{word: ("number", 10 * n) for n, word in enumerate(_TENS.split(), 2)},
    **{word: ("ordinal", n) for n, word in enumerate(_ORDINALS.split(), 1)},
    "thirtieth": ("ordinal", 30),
    "hundred": ("number", 100),
}


class Span(Protocol):
    """A run of tokens."""

    @property
    def start(self) -> int: ...
    @property
    def end(self) -> int: ...


def tokens_of(*spans: Span) -> set[int]:
    return {at for span in spans for at in range(span.start, span.end)}


def runs_of(tokens: list[int]) -> list[list[int]]:
    """Splits the tokens wherever one does not follow the last."""
    return [[at for _, at in run] for _, run in groupby(enumerate(tokens), lambda pair: pair[1] - pair[0])]


@dataclass(frozen=True, slots=True)
class Token:
    word: str
    """Lower case, with no accents or apostrophes, and respelled if it was a known slip."""
    kind: Kind
    start: int
    end: int
    number: Decimal | None = None
    glued: bool = False
    """Nothing parts it from the token before, as the k of "70k"."""
    dashed: bool = False
    """A dash comes before it. Dashes are not tokens, so "one-way" reads as "one way"."""


class Sentence:
    def __init__(self, text: str, spellings: Mapping[str, str] | None = None) -> None:
        printable = "".join(c if c.isprintable() or c == "\n" else " " for c in text)
        self.text = unicodedata.normalize("NFC", _without_false_marks(printable))
        self.tokens = _with_numbers_joined(_scan(self.text, spellings or {}))
        self.claims: list[str | None] = [None] * len(self.tokens)
        # What the grammar indexes its patterns by; the extra one stands for the end.
        self.openers = [(token.word, f"#{token.kind}") for token in self.tokens] + [("", "")]
        self.shouted = self.text.isupper()

    def __len__(self) -> int:
        return len(self.tokens)

    def word(self, at: int) -> str:
        """The word there, or "" beyond either end."""
        return self.tokens[at].word if 0 <= at < len(self.tokens) else ""

    def kind(self, at: int) -> Kind:
        return self.tokens[at].kind

    def is_free(self, at: int) -> bool:
        return 0 <= at < len(self.tokens) and self.claims[at] is None

    def is_break(self, at: int) -> bool:
        return self.word(at) in ("", ",", ".")

    def is_capitalised(self, at: int) -> bool:
        """Whether a capital there is significant: it is not at a sentence's start, or in all-capitals text."""
        is_first = self.word(at - 1) in ("", ".")
        return not is_first and self.typed(at, at + 1)[:1].isupper() and not self.shouted

    def typed(self, start: int, end: int) -> str:
        """The user's own text for those tokens."""
        if not 0 <= start < end <= len(self.tokens):
            return ""
        return " ".join(self.text[self.tokens[start].start : self.tokens[end - 1].end].split())

    def claim(self, start: int, end: int, reader: str | None) -> None:
        """None frees the tokens."""
        self.claims[start:end] = [reader] * (end - start)

    @contextmanager
    def holding(self, spans: Sequence[Span]) -> Iterator[None]:
        """Hides those tokens from whatever reads the sentence meanwhile."""
        for span in spans:
            self.claim(span.start, span.end, "held")
        yield
        for span in spans:
            self.claim(span.start, span.end, None)

    def is_parted(self, at: int) -> bool:
        """Whether a colon, or a dash with space around it, comes before that token."""
        gap = self.text[self.tokens[at - 1].end : self.tokens[at].start]
        is_spaced = len(gap) > 1 and gap[0] == " " == gap[-1]
        return ":" in gap or "—" in gap or (self.tokens[at].dashed and is_spaced)

    def spans_of(self, phrase: "Sentence") -> list[tuple[int, int]]:
        """Where the words of `phrase` occur."""
        wanted, have = [token.word for token in phrase.tokens], [token.word for token in self.tokens]
        size = len(wanted)
        return [(at, at + size) for at in range(len(have) if size else 0) if have[at : at + size] == wanted]


def _without_false_marks(text: str) -> str:
    """The end of "500/-" or "300.-" says nothing, and "aged 3/5" holds no date."""
    text = re.sub(r"(?<=[0-9]{2})[/.,]-(?! ?[0-9])", "", text)
    if "/" not in text:
        return text
    text = re.sub(_SCORE, r"\1 out of \2", text)
    return re.sub(r"(?i)\bage[ds]? [0-9]{1,2}(?:/[0-9]{1,2})+", lambda ages: ages[0].replace("/", ", "), text)


def _scan(text: str, spellings: Mapping[str, str]) -> Iterator[Token]:
    last_end, last_word = 0, ""
    for found in _TOKEN.finditer(text):
        typed, start, gap = found[0], found.start(), text[last_end : found.start()]
        kind: Kind
        number: int | Decimal | None = None
        word = typed
        if found["word"] and _IS.match(text, found.end() - 2) and fold(typed[:-2]) not in _PRONOUNS:
            yield Token(fold(typed[:-2]), "word", start, found.end() - 2)
            yield Token("is", "word", found.end() - 2, found.end(), glued=True)
            last_end, last_word = found.end(), "is"
            continue
        if found["word"]:
            word = spellings.get(fold(typed), fold(typed))
            kind, number = _SPELLED.get(word, ("word", None))
        elif found["host"]:
            kind, word = "host", typed.lower()
        elif found["version"]:
            kind = "word"
        elif found["number"] and last_word not in _BEFORE_A_FIGURE and _DAY_AND_MONTH.match(text, start):
            kind = "numdate"
        elif found["european"]:
            kind, number = "number", Decimal(re.sub("[. '’]", "", typed).replace(",", "."))
        elif found["number"]:
            kind, number = "number", Decimal(typed.replace(",", ""))
        elif found["ordinal"]:
            kind, number = "ordinal", Decimal(found["ordinal"])
        elif found["mark"]:
            kind, word = "mark", _MARKS.get(typed[-1], typed)
        else:
            kind = "clock" if found["clock"] else "numdate"
        if not (typed == "." and last_word in _ABBREVIATIONS):
            value = None if number is None else Decimal(number)
            glued, dashed = last_end > 0 and not gap, not _DASHES.isdisjoint(gap)
            yield Token(word, kind, *found.span(), value, glued, dashed)
        last_end, last_word = found.end(), word


def _with_numbers_joined(tokens: Iterator[Token]) -> list[Token]:
    """Makes one token of "twenty first" or "two thousand five hundred"."""
    joined: list[Token] = []
    for token in tokens:
        # "two thousand and twenty" is one number; "five and nine" is two.
        back = 2 if len(joined) > 1 and joined[-1].word == "and" and (joined[-2].number or 0) >= 100 else 1
        head = joined[-back] if joined else None
        is_price = len(joined) > 1 and joined[-2].word in _BEFORE_A_PRICE
        if head and (total := _sum(head, token, is_price)):
            kind: Kind = "ordinal" if token.kind == "ordinal" else "number"
            words = f"{head.word} {token.word}"
            joined[-back:] = [replace(head, word=words, kind=kind, end=token.end, number=total)]
        else:
            joined.append(token)
    return joined


def _sum(head: Token, tail: Token, is_price: bool) -> Decimal | None:
    if head.kind != "number" or not head.number or not (head.word[0].isalpha() and tail.word[:1].isalpha()):
        return None
    if tail.word == "thousand":
        return head.number * 1000 if head.number < 1000 else None
    if tail.word == "hundred":
        return head.number + head.number % 100 * 99 if head.number % 100 else None
    if is_price and head.number < 20 and tail.kind == "number" and tail.word in _TENS.split():
        return head.number * 100 + (tail.number or 0)
    room = 100 if head.number % 100 == 0 else 10 if head.number % 10 == 0 and head.number > 10 else 0
    return head.number + tail.number if tail.number and tail.number < room else None
