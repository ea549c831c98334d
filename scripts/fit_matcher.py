"""Fit the weights behind `same_product`, and report their cross-validated F1.

    python scripts/fit_matcher.py pairs.jsonl [--write]

Each line is {"id", "a": {"title", "brand"?, "model"?}, "b": {...}, "expect": {"same"}}. The id picks the
fold, and its first word labels the row of the report. The scorer never sees it.
"""

import argparse
import hashlib
import json
import re
import sys
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

sys.path.insert(0, str(Path(__file__).resolve().parent.parent))

from backend.domain.matching.evidence import evidence
from backend.domain.matching.pairs import WEIGHTS, Item, profile_of, ruled_out

Floats = NDArray[np.float64]
Flags = NDArray[np.bool_]

FOLDS = 10
PENALTY = 1.0
# F1 is highest where the cut is about half of it, so a match need be only this likely.
CUT = 0.4


def regress(signs: Floats, same: Flags) -> Floats:
    """Ridge logistic regression by Newton's method. The first column is the bias."""
    ridge = PENALTY * np.diag([0.0] + [1.0] * (signs.shape[1] - 1))
    weights = np.zeros(signs.shape[1])
    for _ in range(12):
        chance = 1 / (1 + np.exp(-signs @ weights))
        curvature = (signs.T * (chance * (1 - chance))) @ signs + ridge
        weights -= np.linalg.solve(curvature, signs.T @ (chance - same) + ridge @ weights)
    return weights


def fit(signs: Floats, same: Flags) -> Floats:
    """Weights whose score is above 0 for a match. A sign that would count the wrong way round is dropped."""
    kept = np.ones(signs.shape[1], dtype=bool)
    while True:
        weights = np.zeros(signs.shape[1])
        weights[kept] = regress(signs[:, kept], same)
        if (weights[1:] >= 0).all():
            weights[0] -= np.log(CUT / (1 - CUT))
            return weights
        kept[1:] &= weights[1:] >= 0


def report(label: str, said: Flags, same: Flags) -> str:
    right = int((said & same).sum())
    precision, recall = right / max(1, said.sum()), right / max(1, same.sum())
    f1 = 2 * right / max(1, said.sum() + same.sum())
    matches = f"{same.sum()} of {len(same)} match"
    return f"{label:16} F1 {f1:.3f}  precision {precision:.3f}  recall {recall:.3f}  ({matches})"


def main() -> None:
    parser = argparse.ArgumentParser(description="Fit the weights behind same_product.")
    parser.add_argument("pairs", type=Path, help="labelled pairs, as JSON Lines")
    parser.add_argument(
        "--write", action="store_true", help=f"replace {WEIGHTS.name} with a fit to every pair"
    )
    arguments = parser.parse_args()
    try:
        with arguments.pairs.open(encoding="utf-8") as lines:
            cases = [json.loads(line) for line in lines if line.strip()]
        pairs = [(profile_of(Item(**case["a"])), profile_of(Item(**case["b"]))) for case in cases]
        same = np.array([case["expect"]["same"] for case in cases], dtype=bool)
        ids = [case["id"] for case in cases]
    except (OSError, ValueError, KeyError, TypeError) as error:
        parser.error(f"cannot read pairs from {arguments.pairs}: {error!r}")
    if min(same.sum(), (~same).sum()) < FOLDS:
        parser.error(f"need at least {FOLDS} pairs that match and {FOLDS} that do not")

    rows = [{"bias": 1.0} | evidence(a, b) for a, b in pairs]
    signs = np.array([list(row.values()) for row in rows], dtype=float)
    allowed = np.array([not ruled_out(a, b) for a, b in pairs])
    folds = np.array([hashlib.sha256(name.encode()).digest()[1] % FOLDS for name in ids])
    said = np.zeros(len(cases), dtype=bool)
    for fold in range(FOLDS):
        held = folds == fold
        said[held] = (signs[held] @ fit(signs[~held], same[~held]) > 0) & allowed[held]

    labels = np.array([re.split(r"[^a-zA-Z]", name)[0] for name in ids])
    for label in sorted(set(labels)):
        print(report(label, said[labels == label], same[labels == label]))
    if arguments.write:
        weights = dict(zip(rows[0], fit(signs, same).round(3).tolist(), strict=True))
        WEIGHTS.write_text(json.dumps(weights, indent=2) + "\n", encoding="utf-8")


if __name__ == "__main__":
    main()
