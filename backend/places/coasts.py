"""Which airports are by the sea. `scripts/build_coasts.py` makes the list."""

from functools import cache
from pathlib import Path

FILE = Path(__file__).with_suffix(".txt")
BY_THE_SEA_KM = 30


def is_by_the_sea(code: str) -> bool:
    return code in _codes()


@cache
def _codes() -> frozenset[str]:
    return frozenset(FILE.read_text("ascii").split())
