"""Names of places, for the planner: resolved, asked about, or noticed in someone else's text."""

import re
from collections.abc import Sequence
from itertools import chain

from backend.domain.codes import country_name
from backend.domain.place import Place
from backend.language.apply.places import doubt_about, km_apart, not_known
from backend.places import candidates, gazetteer
from backend.places.entry import key_of
from backend.trip.itinerary.markup import plain

FAMOUS = 6.0
NEARBY_KM = 150
_CAPITALISED = re.compile(r"(?=\b([A-Z]\w{3,}|[A-Z]\w+ [A-Z]\w+)\b)")


class Unclear(Exception):
    """The message is the question that must be answered first."""


def locate(name: str, *countries: str) -> Place:
    """Resolves a name, given the user's countries. Raises Unclear for an unknown or ambiguous one."""
    if not (ranking := gazetteer.ranked(candidates(name), *countries)):
        raise Unclear(not_known(plain(name, 60)))
    if question := doubt_about(ranking, countries, may_be_wide=True):
        raise Unclear(question)
    return ranking[0].place(name)


def place_in(name: str, country: str) -> Place | None:
    found = gazetteer.ranked([entry for entry in candidates(name) if entry.country == country])
    return found[0].place(name) if found else None


def names_elsewhere(text: str, places: Sequence[Place]) -> bool:
    """Whether the text speaks of a famous place that is not one of these, and of none that is."""
    words = f" {key_of(text)} "
    names = chain(*((p.name, p.text, p.region, p.country and country_name(p.country)) for p in places))
    if any(f" {key_of(name).removesuffix(' city')} " in words for name in names if name):
        return False
    named = (entry for name in _CAPITALISED.findall(text[:600]) for entry in gazetteer.entries(key_of(name)))
    famous = [entry for entry in named if entry.naming == "name" and entry.fame >= FAMOUS]
    near = (km_apart(p, entry) <= max(NEARBY_KM, p.radius_km or 0) for entry in famous for p in places)
    return bool(famous) and not any(near)
