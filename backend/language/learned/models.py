"""Runs the models, which are conditional random fields. A sentence's kind is a field of one item."""

import threading
from collections import defaultdict
from collections.abc import Sequence
from functools import cache
from pathlib import Path

import pycrfsuite

from backend.language.grammar import Match
from backend.language.learned.features import (
    FOLDER,
    clusters,
    goods_features,
    sentence_features,
    word_features,
)
from backend.language.learned.tags import Tags, spans_in
from backend.language.rules.category import Verdict
from backend.language.rules.scan import Scan

MODELS = ("kinds", "several", "goods", "travel")
GOODS = ("product", "compare", "basket")
# A tagger keeps the sentence that it was last given.
_IN_USE = threading.Lock()


def model_file(name: str) -> Path:
    return FOLDER / f"{name}.crfsuite"


def tagger_for(kind: str) -> str:
    return "goods" if kind in GOODS else "travel"


@cache
def _model(name: str) -> tuple[pycrfsuite.Tagger, bytes]:
    """With its bytes, which the tagger reads in place. Opened by path, it fails on Windows in a folder such as "Zoë"."""
    tagger, data = pycrfsuite.Tagger(), model_file(name).read_bytes()
    tagger.open_inmemory(data)
    return tagger, data


def warm() -> None:
    """Loads what the first request would otherwise wait for."""
    clusters()
    for name in MODELS:
        _model(name)


def _run(name: str, rows: list[list[str]]) -> tuple[list[str], list[dict[str, float]]]:
    """The likeliest labels, and the probability of each label at each row."""
    with _IN_USE:
        tagger, _ = _model(name)
        likeliest, labels = tagger.tag(rows), tagger.labels()
        return likeliest, [{label: tagger.marginal(label, at) for label in labels} for at in range(len(rows))]


def kind_odds(scan: Scan, cues: Sequence[Match], by_rules: Verdict) -> dict[str, float]:
    """The probability of each category, of `package` and of `none`. All goods count as `product`."""
    return _run("kinds", [sentence_features(scan, cues, by_rules)])[1][0]


def goods_odds(scan: Scan) -> dict[str, float]:
    """The probability of each of GOODS."""
    return _run("several", [goods_features(scan)])[1][0]


def tags_of(scan: Scan, cues: Sequence[Match], kind: str) -> Tags:
    if not len(scan.sentence):
        return Tags()
    likeliest, odds = _run(tagger_for(kind), word_features(scan, cues, kind))
    sentence = scan.sentence
    glued = {
        at
        for at, t in enumerate(sentence.tokens)
        if t.glued and "mark" not in (t.kind, sentence.kind(at - 1))
    }
    by_token = [defaultdict[str, float](float) for _ in odds]
    for summed, row in zip(by_token, odds, strict=True):
        for label, chance in row.items():
            summed[label.partition("-")[2] or "none"] += chance
    return Tags(spans_in(likeliest, glued), by_token)
