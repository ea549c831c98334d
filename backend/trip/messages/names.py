"""Names of places, for the planner: resolved, asked about, or noticed in someone else's text."""

import re
from collections.abc import Sequence

from backend.domain.codes import country_name
from backend.domain.place import Place
from backend.language.request.resolver import not_known, which_of
from backend.places import candidates, gazetteer
from backend.places.entry import key_of
from backend.trip.itinerary.markup import plain
from backend.trip.itinerary.route import km_apart

FAMOUS = 6.0
NEARBY_KM, WORLD_AWAY_KM = 150, 3000
_CAPITALISED = re.compile(r"(?=\b([A-Z]\w{3,}|[A-Z]\w+ [A-Z]\w+)\b)")


class Unclear(Exception):
    """A message cannot be acted on until its question is answered."""

    def __init__(self, question: str, name: str | None = None) -> None:
        super().__init__(question)
        self.question, self.name = question, name
        """`name` is a place's, as typed, which the answer will settle."""


def locate(name: str, *countries: str) -> Place:
    """Resolves a name, given the user's countries. Raises Unclear for an unknown or ambiguous one."""
    if not (ranking := gazetteer.ranked(candidates(name), *countries)):
        raise Unclear(not_known(plain(name, 60)), name)
    areas = {entry.kind: entry for entry in ranking[:2] if entry.naming == "name"}
    if areas.keys() == {"country", "region"} and areas["country"].country != areas["region"].country:
        raise Unclear(f"Which {ranking[0].name} do you mean: the country or the state?", name)
    if close := gazetteer.toss_up(ranking, countries):
        raise Unclear(which_of(close), name)
    return ranking[0].place(name)


def check_together(places: Sequence[Place]) -> None:
    """Raises Unclear for a small town very far from the rest: it is probably a namesake of one that we lack."""
    for place in places:
        others = [other for other in places if other is not place and other.latitude is not None]
        is_small = "," not in place.text and all(
            e.fame < gazetteer.WELL_KNOWN for e in candidates(place.text)
        )
        if (
            others
            and is_small
            and place.country
            and min(km_apart(place, other) for other in others) > WORLD_AWAY_KM
        ):
            where = (
                f"The only {place.name} that I know is in {country_name(place.country)}, far from the rest."
            )
            raise Unclear(
                f"{where} Name that country to keep it, or a larger town near the one you mean.", place.text
            )


def place_in(name: str, country: str) -> Place | None:
    found = gazetteer.ranked([entry for entry in candidates(name) if entry.country == country])
    return found[0].place(name) if found else None


def names_elsewhere(text: str, places: Sequence[Place]) -> bool:
    """Whether the text speaks of a famous place that is not one of these, and of none that is."""
    words = f" {key_of(text)} "
    ours = {
        name
        for p in places
        for name in (p.name, p.text, p.region, p.country and country_name(p.country))
        if name
    }
    if any(f" {key_of(name).removesuffix(' city')} " in words for name in ours):
        return False
    named = (entry for name in _CAPITALISED.findall(text[:600]) for entry in gazetteer.entries(key_of(name)))
    famous = [entry for entry in named if entry.naming == "name" and entry.fame >= FAMOUS]
    return bool(famous) and not any(
        (place.km_from(entry.latitude, entry.longitude) or 0) <= max(NEARBY_KM, place.radius_km or 0)
        for entry in famous
        for place in places
    )
