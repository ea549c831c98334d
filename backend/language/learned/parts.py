"""Splits a message about a plan or a search into its wishes, questions and remarks, and marks the values in each.

The model is all-MiniLM-L6-v2, fine-tuned by `scripts/train_message_model.py`.
"""

import json
from dataclasses import dataclass, replace
from functools import cache, lru_cache
from itertools import pairwise
from pathlib import Path
from typing import TYPE_CHECKING

from backend.language.learned.tags import Tagged, spans_in
from backend.language.sentence import Sentence
from backend.language.vocabulary import words

if TYPE_CHECKING:
    from onnxruntime import InferenceSession
    from tokenizers import Tokenizer

FOLDER = Path(__file__).with_name("message_model")
REMARK, PLAN = "remark", "trip"
LEAST_ODDS, OFFERED_ODDS, LIKELY_ODDS, SURE_ODDS = 0.45, 0.55, 0.8, 0.95
"""Below the first, an intent is a guess. The model is overconfident, so a change to a plan is offered from the second, and
made unasked from the third if a word bears it out, or else from the last."""
MOST_PIECES = 192


@dataclass(frozen=True)
class Part:
    intent: str
    """The READMEs of `scripts/sentences/plans` and `searches` define the intents and the slots."""
    odds: float
    start: int
    end: int
    slots: tuple[Tagged, ...] = ()

    @property
    def is_question(self) -> bool:
        return self.intent.startswith("?")

    def moved(self, by: int) -> "Part":
        slots = tuple(Tagged(slot.tag, slot.start + by, slot.end + by) for slot in self.slots)
        return replace(self, start=self.start + by, end=self.end + by, slots=slots)


@dataclass(frozen=True)
class Pieces:
    """A sentence as the model sees it."""

    ids: list[int]
    capitals: list[int]
    """1 for each piece of a word that has a significant capital, since the pieces themselves are lower case."""
    firsts: list[int]
    """The first piece of each of the sentence's tokens, as far as the model reads."""


def pieces_of(sentence: Sentence, kind: str, tokenizer: "Tokenizer") -> Pieces:
    """The word for the kind of thing in view comes last."""
    encoded = tokenizer.encode(sentence.text)
    piece_at = {char: n for n, offsets in enumerate(encoded.offsets) for char in range(*offsets)}
    capitals, firsts = [0] * len(encoded.ids), list[int]()
    for at, token in enumerate(sentence.tokens):
        own = [piece_at[char] for char in range(token.start, token.end) if char in piece_at]
        if not own and token.start > max(piece_at, default=-1) and encoded.overflowing:
            break
        firsts.append(own[0] if own else firsts[-1] if firsts else 0)  # a line break has no piece
        for piece in own:
            capitals[piece] = int(sentence.is_capitalised(at))
    return Pieces([*encoded.ids, tokenizer.encode(kind).ids[1]], [*capitals, 0], firsts)


@cache
def _model() -> tuple["Tokenizer", "InferenceSession", dict[str, list[str]]]:
    """Loaded on first use, as a first request needs none of it."""
    import onnxruntime
    from tokenizers import Tokenizer

    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = options.inter_op_num_threads = 1
    options.enable_cpu_mem_arena = False
    session = onnxruntime.InferenceSession(FOLDER / "model.onnx", options, providers=["CPUExecutionProvider"])
    tokenizer = Tokenizer.from_str((FOLDER / "tokenizer.json").read_text(encoding="utf-8"))
    return tokenizer, session, json.loads((FOLDER / "labels.json").read_text(encoding="utf-8"))


def intents() -> list[str]:
    return _model()[2]["intents"]


@lru_cache(maxsize=64)
def parts_of(text: str, kind: str) -> tuple[Part, ...]:
    """What lies beyond the model's reach is a last part with no odds."""
    (tokenizer, session, labels), sentence = _model(), Sentence(text, words().spellings)
    pieces = pieces_of(sentence, kind, tokenizer)
    outputs = session.run(None, {"ids": [pieces.ids], "capitals": [pieces.capitals]})
    begins, intent_odds, slot_odds = (each[0][pieces.firsts] for each in outputs)
    size, parts = len(pieces.firsts), []
    starts = [at for at in range(size) if not at or begins[at].argmax()]
    for start, end in pairwise([*starts, size]):
        odds = intent_odds[start:end].mean(axis=0)
        spans = spans_in([labels["slots"][n] for n in slot_odds[start:end].argmax(axis=1)])
        part = Part(labels["intents"][odds.argmax()], float(odds.max()), 0, end - start, tuple(spans))
        parts.append(part.moved(start))
    return (*parts, *[Part("other", 0, size, len(sentence))] * (size < len(sentence)))
