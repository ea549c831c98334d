"""One request being read: its sentence, who asked, and what the readers have noted so far."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from datetime import date

from backend.market.request import Buyer
from backend.reading.grammar import Match
from backend.reading.request.vocabulary import grammar, words
from backend.reading.sentence import Sentence

_LONGEST_QUOTE = 60
_LONGEST_LEAD_IN = 6
# Inside a run of unread words these do not end it: "view of the sea", "Guns and Roses".
_JOINERS = frozenset({"of", "the", "and", "n", "de"})
_NEGATIONS = frozenset({"no", "not", "without"})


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
        self.assume(f"not checked: {quoted(typed)}")

    def take(self, name: str) -> list[Match]:
        return grammar().take(name, self.sentence)

    def take_last(self, name: str) -> Match | None:
        """Claims every match and returns the last, since a later statement corrects an earlier one."""
        return next(reversed(self.take(name)), None)

    def meaning(self, name: str) -> str | None:
        """What the last match means, passing over those that the user ruled out: "not a hostel"."""
        meaning = None
        for match in self.take(name):
            negation = self.before("negation", match.start)
            if negation and self.sentence.is_free(negation.start):
                negation.claim(name)
                self.cannot_check(self.sentence.typed(negation.start, match.end))
            else:
                meaning = match.meaning
        return meaning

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
            if sentence.is_break(start) or (
                sentence.claims[start] == "date" and sentence.claims[at] == "date"
            ):
                break
            match = grammar().at("leg", sentence, start, claimed=True)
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
