"""Puts a station or a rental desk on the map from its name, for suppliers that give no coordinates."""

import re
from functools import cache

from backend.domain.categories.names import mentions
from backend.domain.categories.whereabouts import is_in, km_to
from backend.domain.details import Stop
from backend.domain.place import Place
from backend.places import airport, candidates

COMMON_WORDS = re.compile(
    r"\b(international|intl|airport|jn|junction|downtown)\b\.?|\(\w{3}\)", re.IGNORECASE
)
MOST_WORDS = 8


def located(name: str, wanted: Place | None) -> Stop:
    """Of several namesakes, it is taken to be the one nearest to where the user asked."""
    if wanted is None:
        return Stop(name=name)
    core = " ".join(COMMON_WORDS.sub(" ", name).split())
    if "airport" in name.lower() and not mentions(wanted.name, core):
        for code in wanted.codes:
            if (f"({code})" in name or mentions(_airport_names().get(code, ""), core)) and (
                at := airport(code)
            ):
                return _stop(name, at).but(code=code)
    words = core.split()[:MOST_WORDS]
    for length in range(len(words), 0, -1):
        stops = [_stop(name, entry.place(name)) for entry in candidates(" ".join(words[:length]))]
        nearest = min(stops, key=lambda stop: km_to(stop, wanted) or 0, default=None)
        # Part of a name can show that it is here, but not that it is elsewhere: Victoria Coach Station.
        if nearest and (length == len(words) or is_in(nearest, wanted)):
            return nearest
    return Stop(name=name)


def _stop(name: str, place: Place) -> Stop:
    code = place.codes[0] if place.kind == "airport" and place.codes else None
    return Stop(name=name, code=code, latitude=place.latitude, longitude=place.longitude)


@cache
def _airport_names() -> dict[str, str]:
    import airportsdata

    return {code: f"{row['city']} {row['name']}" for code, row in airportsdata.load("IATA").items()}
