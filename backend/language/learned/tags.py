"""What the tagger says of a sentence's words."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from typing import Literal

from backend.language.sentence import Span

Tag = Literal[
    "item", "more", "qty", "max", "seen", "from", "to", "near", "day", "not", "only", "name", "none"
]
"""`scripts/sentences/README.md` defines them. A word that is `none` is no part of what is asked for."""


@dataclass(frozen=True)
class Tagged:
    tag: str
    start: int
    end: int


@dataclass(frozen=True)
class Tags:
    spans: Sequence[Tagged] = ()
    """The likeliest reading."""
    by_token: Sequence[Mapping[str, float]] = ()
    """The probability of each tag."""

    def odds(self, tag: Tag, span: Span) -> float:
        """The mean probability over those tokens."""
        tokens = self.by_token[span.start : span.end]
        return sum(each.get(tag, 0) for each in tokens) / len(tokens) if tokens else 0

    def best(self, tag: Tag, span: Span) -> float:
        """The highest probability among those tokens."""
        return max((each.get(tag, 0) for each in self.by_token[span.start : span.end]), default=0)

    def of(self, tag: Tag, least: float = 0) -> list[Tagged]:
        return [span for span in self.spans if span.tag == tag and self.odds(tag, span) >= least]


def spans_in(labels: Sequence[str], glued: Collection[int] = ()) -> list[Tagged]:
    """A `glued` token, as the S of "3S", stays with the one before."""
    spans = list[Tagged]()
    for at, label in enumerate(labels):
        edge, _, tag = label.partition("-")
        if spans and spans[-1].end == at and (at in glued or (edge, tag) == ("I", spans[-1].tag)):
            spans[-1] = Tagged(spans[-1].tag, spans[-1].start, at + 1)
        elif tag:
            spans.append(Tagged(tag, at, at + 1))
    return spans
