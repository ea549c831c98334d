"""Whether a source's words name what the user asked for."""

import re
from itertools import pairwise

from rapidfuzz import fuzz

from backend.domain.folding import without_accents

FILLER = frozenset({"the", "a", "an", "and", "of", "at", "in", "v", "vs", "s"})
# Shorter words differ by one letter and mean something else: rock and rick.
SHORTEST_MISSPELT = 6


def words_of(text: str) -> list[str]:
    found = re.findall(r"[^\W_]+", re.sub(r"['’]", "", without_accents(text).casefold()))
    return [word for word in found if word not in FILLER] or found


def mentions(text: str, name: str) -> bool:
    """Every word of `name` is in `text`, give or take accents, a plural, a space or a slip of spelling."""
    have, wanted = words_of(text), words_of(name)
    run_together = {a + b for a, b in pairwise(have)}
    if "".join(wanted) in {*have, *run_together}:
        return bool(wanted)
    return bool(wanted) and all(any(_same_word(word, other) for other in have) for word in wanted)


def _same_word(a: str, b: str) -> bool:
    if a.removesuffix("s") == b.removesuffix("s"):
        return True
    return min(len(a), len(b)) >= SHORTEST_MISSPELT and fuzz.ratio(a, b) >= 88
