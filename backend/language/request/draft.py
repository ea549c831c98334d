"""The state of one request being parsed: its sentence, who asked, and what the readers have found so far."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from datetime import date
from typing import Protocol, TypeVar

from backend.domain.request import UNCHECKED, Buyer
from backend.language.grammar import Match
from backend.language.request.vocabulary import grammar, words
from backend.language.sentence import Sentence

_LONGEST_QUOTE = 60
_LONGEST_LEAD_IN = 6
# Inside a run of unread words these do not end it: "view of the sea", "Guns and Roses".
_JOINERS = frozenset({"of", "the", "and", "n", "de"})
_NEGATIONS = frozenset({"no", "not", "without"})
_LONGEST_NEGATION = 8
_LONGEST_ITEM = 4
_LONGEST_LIST = 8


class Span(Protocol):
    @property
    def start(self) -> int: ...
    @property
    def end(self) -> int: ...


S = TypeVar("S", bound=Span)


def apart_from(spans: Iterable[S], other: Span) -> list[S]:
    """Those that share no token with `other`."""
    return [span for span in spans if span.end <= other.start or other.end <= span.start]


@dataclass
class Draft:
    sentence: Sentence
    buyer: Buyer
    today: date
    assumptions: list[str] = field(default_factory=list)
    faults: list[str] = field(default_factory=list)
    """Questions about what cannot be so. They come before the gaps."""
    gaps: list[str] = field(default_factory=list)
    """Questions about what is missing."""
    unsure: list[str] = field(default_factory=list)
    explained: set[int] = field(default_factory=set)
    """Tokens that are understood, though left unclaimed for a later reader."""

    @classmethod
    def of(cls, text: str, buyer: Buyer, today: date) -> "Draft":
        return cls(Sentence(text, words().spellings), buyer, today)

    def assume(self, phrase: str) -> None:
        self.assumptions.append(phrase)

    def cannot_check(self, typed: str) -> None:
        self.assume(f"{UNCHECKED}{quoted(typed)}")

    def take(self, name: str) -> list[Match]:
        return grammar().take(name, self.sentence)

    def take_wanted(self, name: str) -> list[Match]:
        """Claims every match, and returns those that the user did not rule out."""
        return self.wanted(self.take(name))

    def take_last(self, name: str) -> Match | None:
        """The last that is wanted, since a later statement corrects an earlier one. Of "this or that", the first."""
        matches = self.take_wanted(name)
        while len(matches) > 1 and self.sentence.typed(matches[-2].end, matches[-1].start).lower() == "or":
            self.cannot_check(f"or {matches.pop().typed}")
        return matches[-1] if matches else None

    def meaning(self, name: str) -> str | None:
        match = self.take_last(name)
        return match.meaning if match else None

    def wanted(self, spans: Iterable[S]) -> list[S]:
        """For a kind of thing whose refusal no field can hold, so that it is reported instead."""
        wanted, refused = self.sift(spans)
        for span, phrase in refused:
            self.sentence.claim(span.start, span.end, "negation")
            self.cannot_check(phrase)
        return wanted

    def sift(
        self, spans: Iterable[S], pattern: str = "negation", *, lists_by_comma: bool = False
    ) -> tuple[list[S], list[tuple[S, str]]]:
        """Parts things of one kind into the wanted and the refused, each with the words that refuse it.

        After a comma comes more of the list ("no Spirit, Frontier") or the wish ("not Friday, Saturday").
        """
        sentence, wanted, refused = self.sentence, list[S](), list[tuple[S, str]]()
        negation, last_end = None, -2
        for span in sorted(spans, key=lambda span: span.start):
            joint = sentence.word(last_end) if span.start == last_end + 1 else ""
            is_listed = joint in ("and", "or", "nor", "/") or (
                joint == ","
                and sentence.word(span.end) not in ("only", "please")
                and (lists_by_comma or self._list_goes_on(span.end))
            )
            negation = self.negation_of(span.start, pattern) or (negation if is_listed else None)
            if negation:
                for at in filter(sentence.is_free, range(negation.start, negation.end)):
                    sentence.claim(at, at + 1, "negation")
                refused.append((span, f"{negation.typed} {sentence.typed(span.start, span.end)}"))
            else:
                wanted.append(span)
            last_end = span.end
        return wanted, refused

    def _list_goes_on(self, at: int) -> bool:
        return any(self.sentence.word(n) in ("or", "nor", "and") for n in (at, at + 1, at + 2))

    def negation_of(self, at: int, pattern: str = "negation") -> Match | None:
        """The words that rule out what begins there, which reach along "no this or that"."""
        sentence, has_and = self.sentence, False
        for _ in range(_LONGEST_LIST):
            if negation := self.before(pattern, at, _LONGEST_NEGATION):
                # "Avoid this and that" refuses both, while "no stops and Delta" does not.
                reaches = not has_and or sentence.word(negation.start).startswith(("avoid", "exc"))
                return negation if reaches and sentence.word(negation.start - 1) != "why" else None
            at -= sentence.word(at - 1) in ("the", "a", "an", "via", "from", "in")
            if sentence.word(at - 1) not in ("or", "nor", "and"):
                break
            has_and = has_and or sentence.word(at - 1) == "and"
            at = end = at - 1
            while end - at < _LONGEST_ITEM and not self._ends_item(at - 1):
                at -= 1
        return None

    def _ends_item(self, at: int) -> bool:
        sentence = self.sentence
        return (
            sentence.is_break(at)
            or sentence.word(at) in words().function
            or (
                sentence.word(at) != "non"
                and grammar().at("negation", sentence, at, claimed=True) is not None
            )
        )

    def says(self, name: str) -> bool:
        """Whether the pattern occurs, in claimed words or not."""
        return any(grammar().find(name, self.sentence, claimed=True))

    def before(self, name: str, at: int, reach: int = 4) -> Match | None:
        return grammar().ending_at(name, self.sentence, at, reach)

    def is_content(self, at: int) -> bool:
        """Whether that token is unread and means something."""
        if not self.sentence.is_free(at) or at in self.explained:
            return False
        token = self.sentence.tokens[at]
        return token.kind != "mark" and token.word not in words().filler

    def is_in_a_name(self, at: int) -> bool:
        """Whether that token is unread, capitalised and more than a small word."""
        sentence = self.sentence
        return (
            sentence.is_free(at) and sentence.is_capitalised(at) and sentence.word(at) not in words().function
        )

    def unread(self) -> Iterator[tuple[int, int]]:
        """The runs of meaningful words that no reader has claimed."""
        at = 0
        while at < len(self.sentence):
            end = self.run_from(at)
            if end > at:
                yield at - (self.sentence.word(at - 1) in _NEGATIONS and self.sentence.is_free(at - 1)), end
            at = max(end, at + 1)

    def run_from(self, start: int) -> int:
        """Where the unread words that begin at `start` end."""
        end = start
        while self.is_content(end):
            end = after = end + 1
            while self.sentence.word(after) in _JOINERS and self.sentence.is_free(after):
                after += 1
            if self.is_content(after):
                end = after
        return end

    def leg_before(self, at: int) -> str:
        """Whether the nearest verb before a date or time speaks of the `start`, `end` or `arrive`; else ""."""
        sentence, found = self.sentence, ""
        for start in range(at - 1, max(at - 12, -1), -1):
            match = grammar().at("leg", sentence, start, claimed=True)
            is_earlier_date = sentence.claims[start] == "date" and sentence.claims[at] == "date"
            if is_earlier_date or (sentence.is_break(start) and match is None):
                break
            if match is None or match.meaning == "either":
                continue
            is_preposition = sentence.word(start) in ("from", "through", "up")
            if is_preposition and any(sentence.word(n) not in words().function for n in range(match.end, at)):
                continue  # "from Boston on Friday": that one belongs to the place
            if found and match.meaning != "end":
                break
            found = match.meaning
            # "Return leaving after 6 pm" is about the way back, so look one verb further.
            if found == "end" or sentence.word(start - 1) not in ("return", "back", "returning"):
                break
        return found

    def take_lone_number(self, reader: str) -> int | None:
        """Claims the first number that is a clause by itself: the answer to "how many?" or "what day?"."""
        for match in grammar().find("heads", self.sentence):
            if self.sentence.word(match.start - 1) == "," and self.sentence.is_break(match.end):
                match.claim(reader)
                return int(match.number or 0)
        return None

    def is_answer(self, start: int, end: int) -> bool:
        """Whether those tokens make up a clause of their own after a comma, as an appended answer does."""
        earliest = start - _LONGEST_LEAD_IN
        while start > earliest and self.sentence.word(start - 1) in words().filler:
            start -= 1
        return self.sentence.word(start - 1) == "," and not self.is_content(end)


def quoted(typed: str) -> str:
    return typed if len(typed) <= _LONGEST_QUOTE else typed[: _LONGEST_QUOTE - 1] + "…"
