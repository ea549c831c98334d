"""One message as the rules work through it: its clauses, what has been found in it, and what is left."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

from backend.domain.request import Request
from backend.language.claims import Claim, Op, Situation
from backend.language.grammar import Match
from backend.language.learned.tags import Tags
from backend.language.sentence import Sentence, Span, tokens_of
from backend.language.values import Mention
from backend.language.vocabulary import grammar, words

# Inside a run of unread words these do not end it: "view of the sea", "Guns and Roses".
_JOINERS = frozenset({"of", "the", "and", "n", "de"})
_LONGEST_LEAD_IN = 6
_LEAVING = ("leave", "leaves", "leaving", "depart", "departing", "take")


def overlap(a: Span, b: Span) -> bool:
    return a.start < b.end and b.start < a.end


@dataclass(eq=False)
class Finding:
    """Words that state a value, before it is known whether the user wants it."""

    kind: str
    """A field, or `place`, `date`, `time` or `party` where the field depends on the words around."""
    start: int
    end: int
    value: Any
    op: Op = "set"
    note: str = ""
    is_inverse: bool = False
    """It is a wish only when refused, as "over 3 hours" is."""
    is_background: bool = False
    """It is part of a story, and serves only if the request gives nothing better."""
    is_confirmed: bool = False
    """The tagger takes it for part of the request, so the story around it casts no doubt on it."""
    marker: int | None = None
    """Where the words that refuse or withdraw it begin."""

    # These three are for a place, whose value is a Mention.
    @property
    def cue(self) -> str:
        return str(self.value.cue)

    @property
    def is_clear(self) -> bool:
        return bool(self.value.is_clear)

    @property
    def is_known(self) -> bool:
        return bool(self.value.candidates)


@dataclass
class Scan:
    sentence: Sentence
    situation: Situation
    findings: list[Finding] = field(default_factory=list)
    claims: list[Claim] = field(default_factory=list)
    explained: set[int] = field(default_factory=set)
    """Tokens that are understood, though left unclaimed for a later step."""
    unused: set[int] = field(default_factory=set)
    """Tokens that are unread, whatever else is true of them."""
    tags: Tags = field(default_factory=Tags)
    """What the tagger makes of the words of a first request."""

    @classmethod
    def of(cls, text: str, situation: Situation) -> "Scan":
        return cls(Sentence(text, words().spellings), situation)

    @property
    def request(self) -> Request | None:
        return self.situation.request

    @property
    def places(self) -> list[Finding]:
        return self.all("place")

    @property
    def mentions(self) -> list[Mention]:
        return [each.value for each in self.places]

    def word(self, at: int) -> str:
        return self.sentence.word(at)

    def is_filler(self, at: int) -> bool:
        return self.word(at) in words().filler

    def is_small(self, at: int) -> bool:
        """Whether it is a function word, such as "the" or "from"."""
        return self.word(at) in words().function

    def find(self, pattern: str, *, claimed: bool = False) -> list[Match]:
        return list(grammar().find(pattern, self.sentence, claimed=claimed))

    def take(self, pattern: str) -> list[Match]:
        return grammar().take(pattern, self.sentence)

    def says(self, pattern: str, among: Iterable[int] | None = None) -> bool:
        """Whether the pattern occurs, in claimed words or not: anywhere, or beginning at one of those tokens."""
        if among is not None:
            return any(self.at(pattern, at) for at in among)
        return any(grammar().find(pattern, self.sentence, claimed=True))

    def between(self, first: Span, second: Span) -> str:
        return self.sentence.typed(first.end, second.start)

    def at(self, pattern: str, at: int) -> Match | None:
        return grammar().at(pattern, self.sentence, at, claimed=True)

    def before(self, pattern: str, at: int, reach: int = 4) -> Match | None:
        return grammar().ending_at(pattern, self.sentence, at, reach)

    def found(self, kind: str, span: Span, value: object, op: Op = "set", note: str = "") -> Finding:
        self.sentence.claim(span.start, span.end, kind)
        self.findings.append(finding := Finding(kind, span.start, span.end, value, op, note))
        return finding

    def all(self, kind: str) -> list[Finding]:
        return sorted((each for each in self.findings if each.kind == kind), key=lambda each: each.start)

    def claim(
        self,
        name: str,
        finding: Finding,
        value: object = None,
        *,
        op: Op | None = None,
        part: int = 0,
        is_sure: bool = True,
    ) -> None:
        """Claims that the finding fills that field, with its own value unless another is given."""
        start, end = finding.start, finding.end
        if finding.marker is not None:
            start = min(start, finding.marker)
        self.sentence.claim(finding.start, end, finding.kind)
        is_sure = is_sure and not finding.is_background and not self.has_content(start - 2, start)
        value, quote = finding.value if value is None else value, self.sentence.typed(start, end)
        op = op or finding.op
        self.claims.append(Claim(name, op, value, quote, start, end, part, finding.note, is_sure))

    def explain(self, *spans: Span) -> None:
        self.explained |= tokens_of(*spans)

    def give_up(self, span: Span) -> None:
        """Lists those words as unread, with any that refuse them."""
        marker = span.marker if isinstance(span, Finding) else None
        self.unused.update(range(span.start if marker is None else marker, span.end))
        self.findings = [each for each in self.findings if each is not span]

    def is_content(self, at: int) -> bool:
        """Whether that token is unclaimed and means something."""
        is_open = self.sentence.is_free(at) and at not in self.explained
        return is_open and self.sentence.kind(at) != "mark" and not self.is_filler(at)

    def has_content(self, start: int, end: int) -> bool:
        return any(map(self.is_content, range(start, end)))

    def is_in_a_name(self, at: int) -> bool:
        """Whether that token is unclaimed, capitalised and more than a small word."""
        return self.sentence.is_capitalised(at) and self.sentence.is_free(at) and not self.is_small(at)

    @property
    def unread(self) -> frozenset[int]:
        return frozenset(at for at in range(len(self.sentence)) if at in self.unused or self.is_content(at))

    def runs(self) -> Iterator[tuple[int, int]]:
        """The runs of meaningful words that nothing has claimed."""
        at = 0
        while at < len(self.sentence):
            if (end := self.run_from(at)) > at:
                yield at, end
            at = max(end, at + 1)

    def run_from(self, start: int) -> int:
        end = start
        while self.is_content(end):
            end = after = end + 1
            while self.sentence.word(after) in _JOINERS and self.sentence.is_free(after):
                after += 1
            if self.is_content(after):
                end = after
        return end

    @cached_property
    def clauses(self) -> list[range]:
        """Only to be asked for once dates and places are claimed, since a comma inside one ends nothing."""
        sentence, starts = self.sentence, [0]
        for at in range(1, len(sentence)):
            is_after_mark = sentence.is_break(at - 1) and sentence.is_free(at - 1)
            is_joined = sentence.claims[at] is not None and sentence.claims[at] == sentence.claims[at - 1]
            is_parted = not is_joined and sentence.is_parted(at)
            if is_after_mark or is_parted or grammar().at("new_clause", sentence, at):
                starts.append(at)
        return [range(start, end) for start, end in zip(starts, [*starts[1:], len(sentence)], strict=True)]

    def clause_of(self, at: int) -> range:
        return next((clause for clause in self.clauses if at in clause), range(at, at))

    def within(self, pattern: str, clause: range) -> list[Match]:
        """The unclaimed matches that begin in that clause."""
        return [match for at in clause if (match := grammar().at(pattern, self.sentence, at))]

    def stands_alone(self, start: int, end: int) -> bool:
        """Whether those tokens are a clause of their own after a comma, or all that a reply says."""
        earliest = start - _LONGEST_LEAD_IN
        while start > earliest and self.sentence.word(start - 1) in words().filler:
            start -= 1
        is_reply = start == 0 and self.situation.request is not None
        return (is_reply or self.sentence.word(start - 1) == ",") and not self.is_content(end)

    def leg_before(self, at: int) -> str:
        """Whether the nearest verb before a date or time speaks of the `start`, `end` or `arrive`; else ""."""
        sentence, found = self.sentence, ""
        for start in range(at - 1, max(at - 12, -1), -1):
            match = self.at("leg", start)
            is_second = sentence.claims[at] == "date" or (found == "start" and self.word(start + 1) == "and")
            is_earlier_date = sentence.claims[start] == "date" and is_second
            is_pause = self.word(start) == "," and sentence.typed(start + 1, at) == "on"  # "back, on Friday"
            is_stop = sentence.is_break(start) and not is_pause
            is_other_clause = is_stop or self.at("new_clause" if found else "so | but | because", start)
            if is_earlier_date or (is_other_clause and match is None):
                break
            if (
                match is None
                or match.meaning == "either"
                or (sentence.claims[start] in ("budget", "time") and match.meaning != "start")
            ):
                continue
            is_preposition = sentence.word(start) in ("from", "through", "up", "out", "home")
            if is_preposition and not all(map(self.is_small, range(match.end, at))):
                continue  # "from Boston on Friday": that one belongs to the place
            if found and match.meaning != "end":
                break
            found = match.meaning
            # "Return leaving after 6 pm" is about the way back, so look one verb further.
            if found == "end" or self.word(start) not in _LEAVING:
                break
        return found
