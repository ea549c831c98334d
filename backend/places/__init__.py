"""Names and codes to places. Towns are from GeoNames (CC BY 4.0), airports from airportsdata (MIT)."""

from functools import lru_cache

from backend.domain.place import Place
from backend.places.entry import Entry, key_of
from backend.places.gazetteer import by_code, entries, inside, misspelt, ranked, warm

__all__ = ["airport", "candidates", "find_place", "warm"]

_LONGEST_NAME_WORDS = 10


def find_place(text: str, country: str) -> Place | None:
    """The best reading of a bare name or code ("Bombay", "Paris, Texas", "LGW") for a buyer in `country`."""
    found = ranked(candidates(text), country)
    return found[0].place(text.strip()) if found else None


@lru_cache(maxsize=1024)  # each segment of each fare asks
def airport(code: str) -> Place | None:
    """The airport with that IATA code, named for its city."""
    entry = by_code(code.strip())
    return entry.place(code) if entry else None


def candidates(text: str) -> list[Entry]:
    """Every place that a bare name or code can mean."""
    words = key_of(text).split()
    if not 0 < len(words) <= _LONGEST_NAME_WORDS:
        return []
    key = " ".join(words)
    found = entries(key)
    if len(key) == 3 and text.isupper() and not any(entry.fame >= 7 for entry in found):
        code = by_code(key)
        found = [entry for entry in found if entry.naming == "code"] or ([code] if code else found)
    if found:
        return found
    if words[-1] in ("airport", "city") or words[0] == "the":
        return candidates(" ".join(words[1:] if words[0] == "the" else words[:-1]))
    for cut in range(len(words) - 1, 0, -1):
        if found := inside(entries(" ".join(words[:cut])), " ".join(words[cut:])):
            return found
    name, comma, area = text.rpartition(",")
    return inside(candidates(name), key_of(area)) if comma and key_of(area) else misspelt(key)
