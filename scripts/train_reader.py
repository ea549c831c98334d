"""Trains the reader's models on scripts/sentences/: `python -m scripts.train_reader [MODEL]...`.

The models are `kinds`, `several`, `goods` and `travel`, and all are trained by default. `clusters` regroups the words,
after which all must be trained again; it downloads all-MiniLM-L6-v2 and needs `uv pip install --group training`.
"""

import gzip
import re
import sys
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from datetime import date
from pathlib import Path

import numpy as np
import pycrfsuite
from numpy.typing import NDArray

from backend.domain.request import Buyer
from backend.language.claims import Situation
from backend.language.grammar import Match
from backend.language.learned.features import CLUSTERS, goods_features, sentence_features, word_features
from backend.language.learned.models import GOODS, MODELS, model_file, tagger_for
from backend.language.rules.category import classify
from backend.language.rules.scan import Scan
from backend.language.rules.survey import survey
from backend.memory.embeddings import MODEL, REVISION

SENTENCES = Path(__file__).with_name("sentences")
SITUATION = Situation(Buyer(), date(2027, 3, 1))
GROUPS, WIDE_GROUPS = 800, 80
Vectors = NDArray[np.float32]


@dataclass(frozen=True)
class Example:
    kind: str
    scan: Scan
    cues: list[Match]
    labels: list[str]
    """For each token: O, or B- (it begins a mark) or I- with the tag."""


def example_of(line: str) -> Example:
    kind, _, marked = line.partition(" ")
    text, marks = "", list[tuple[str, int, int]]()
    for n, piece in enumerate(re.split(r"\[(.*?)\]", marked)):
        if n % 2:
            tag, _, piece = piece.partition(" ")
            marks.append((tag, len(text), len(text) + len(piece)))
        text += piece
    scan = Scan.of(text, SITUATION)
    labels = ["O"] * len(scan.sentence)
    for tag, start, end in marks:
        inside = (
            at for at, token in enumerate(scan.sentence.tokens) if token.start < end and token.end > start
        )
        for n, at in enumerate(inside):
            labels[at] = f"{'I' if n else 'B'}-{tag}"
    return Example(kind, scan, survey(scan), labels)


def examples() -> Iterator[Example]:
    for file in sorted(SENTENCES.glob("*.txt")):
        yield from map(example_of, file.read_text(encoding="utf-8").splitlines())


def train(name: str, pairs: Iterable[tuple[list[list[str]], list[str]]], l1: float, l2: float) -> None:
    trainer = pycrfsuite.Trainer(params={"c1": l1, "c2": l2, "max_iterations": 80}, verbose=False)
    for rows, labels in pairs:
        trainer.append(rows, labels)
    trainer.train(str(model_file(name)))
    print(f"{name}: {model_file(name).stat().st_size // 1000} kB")


def k_means(vectors: Vectors, count: int) -> tuple[NDArray[np.intp], Vectors]:
    """Each unit vector's group, and the groups' centres."""
    centres = vectors[np.random.default_rng(0).choice(len(vectors), count, replace=False)]
    for _ in range(20):
        groups, centres = (vectors @ centres.T).argmax(axis=1), np.zeros_like(centres)
        np.add.at(centres, groups, vectors)
        centres /= np.linalg.norm(centres, axis=1, keepdims=True) + 1e-9
    return groups, centres


def cluster_words() -> None:
    """Groups the embedding model's whole words by their vectors, so that "kettle" teaches something about "toaster"."""
    from huggingface_hub import hf_hub_download
    from safetensors.numpy import load_file

    weights, vocabulary = (
        hf_hub_download(MODEL, name, revision=REVISION) for name in ("model.safetensors", "vocab.txt")
    )
    listed = enumerate(Path(vocabulary).read_text(encoding="utf-8").split("\n"))
    words = {row: word for row, word in listed if word.isascii() and word.isalpha() and len(word) > 1}
    vectors = load_file(weights)["embeddings.word_embeddings.weight"][list(words)]
    vectors -= vectors.mean(axis=0)
    groups, centres = k_means(vectors / np.linalg.norm(vectors, axis=1, keepdims=True), GROUPS)
    lines = [[str(wide)] for wide in k_means(centres, WIDE_GROUPS)[0]]
    for word, group in zip(words.values(), groups, strict=True):
        lines[group].append(word)
    CLUSTERS.write_bytes(gzip.compress("\n".join(map(" ".join, lines)).encode(), mtime=0))


def main(names: list[str]) -> None:
    if "clusters" in names:
        cluster_words()
    found = list(examples())
    for name in ("goods", "travel"):
        if name in names:
            own = (each for each in found if each.kind != "none" and tagger_for(each.kind) == name)
            train(name, ((word_features(e.scan, e.cues, e.kind), e.labels) for e in own), 0.15, 0.05)
    if "kinds" in names:
        rows = (sentence_features(e.scan, e.cues, classify(e.scan, e.cues)) for e in found)
        train(
            "kinds",
            (([row], ["product" if e.kind in GOODS else e.kind]) for row, e in zip(rows, found, strict=True)),
            0.08,
            0.2,
        )
    if "several" in names:
        fresh = ((Scan.of(e.scan.sentence.text, SITUATION), e.kind) for e in found if e.kind in GOODS)
        train("several", (([goods_features(scan)], [kind]) for scan, kind in fresh), 0.05, 0.3)


if __name__ == "__main__":
    main(sys.argv[1:] or [*MODELS])
