"""Makes one list of a town's sights from its guides and landmarks."""

import re
from collections.abc import Sequence

from backend.domain.place import Place, km_between
from backend.places.entry import key_of
from backend.trip.guides.landmarks import Landmark
from backend.trip.guides.listings import Entry
from backend.trip.guides.wikitext import Guide
from backend.trip.itinerary.research import Sight

NEAREST_LIMIT_KM = 30
SAME_SPOT_KM = 0.3
QUALIFIER = re.compile(r" \((.*)\)$")


def merge_sights(
    place: Place, guides: Sequence[tuple[Guide, str]], landmarks: Sequence[Landmark]
) -> list[Sight]:
    """`guides` come with their addresses, the town's own first. `landmarks` are the most prominent first."""
    prose = f" {key_of(guides[0][0].prose)} " if guides else ""
    keyed = [(key_of(_bare(landmark.title)), landmark) for landmark in landmarks]
    prominence = {landmark.title: 1 - rank / len(landmarks) for rank, landmark in enumerate(landmarks)}
    sights, listed = [], set()
    for guide, url in guides:
        for entry in guide.entries:
            sight, key = entry.sight.but(url=url), key_of(entry.sight.name)
            fame = _listed_fame(entry) + 0.1 * min(3, prose.count(f" {key} ")) * bool(key)
            if twin := next((mark for name, mark in keyed if _is_same(entry, key, mark, name)), None):
                listed.add(twin.title)
                sight = _completed(sight, twin)
                fame = max(fame, 0.55) + 0.3 * prominence[twin.title]
            sights.append((sight.but(fame=round(min(fame, 1), 2)), entry.wikidata))
    for landmark in landmarks:
        if landmark.is_sight and landmark.title not in listed:
            fame = round(0.3 + 0.4 * prominence[landmark.title], 2)
            sights.append(
                (_completed(Sight(name="", kind="see", url=landmark.url, fame=fame), landmark), None)
            )
    return _distinct([(sight, item) for sight, item in sights if _belongs(sight, place)])


def _bare(title: str) -> str:
    """Without what tells it from namesakes elsewhere."""
    return QUALIFIER.sub("", title).partition(", ")[0]


def _listed_fame(entry: Entry) -> float:
    sight = entry.sight
    has_article = bool(entry.wikidata or entry.wikipedia)
    return 0.2 + 0.2 * has_article + 0.1 * entry.has_picture + 0.05 * (len(sight.summary) > 120)


def _is_same(entry: Entry, key: str, landmark: Landmark, name: str) -> bool:
    if entry.wikidata and landmark.wikidata:
        return entry.wikidata == landmark.wikidata
    if entry.wikipedia and entry.wikipedia.replace("_", " ") == landmark.title:
        return True
    sight = entry.sight
    is_namesake = sight.kind in ("eat", "drink", "event")  # a café is often named for the sight beside it
    if is_namesake or not key or sight.latitude is None or sight.longitude is None:
        return key == name
    km = km_between((sight.latitude, sight.longitude), landmark.point)
    is_alike = landmark.is_sight and (f" {key} " in f" {name} " or f" {name} " in f" {key} ")
    return (key == name and km < 2) or (is_alike and km < SAME_SPOT_KM)


def _completed(sight: Sight, landmark: Landmark) -> Sight:
    if sight.latitude is None:
        sight = sight.but(latitude=landmark.point[0], longitude=landmark.point[1])
    if not sight.summary:
        sight = sight.but(summary=landmark.summary, url=landmark.url)
    return sight.but(name=sight.name or _bare(landmark.title))


def _belongs(sight: Sight, place: Place) -> bool:
    if key_of(sight.name) in ("", key_of(place.name)):
        return False
    if sight.latitude is None or sight.longitude is None:
        return True
    reach = max(place.radius_km or 0, NEAREST_LIMIT_KM)
    return (place.km_from(sight.latitude, sight.longitude) or 0) <= reach


def _distinct(sights: list[tuple[Sight, str | None]]) -> list[Sight]:
    """Of a sight listed twice, one listing stays, filled in from the other. Each year's event is its own."""
    kept: list[Sight] = []
    index: dict[object, int] = {}
    for sight, item in sorted(sights, key=lambda pair: (not pair[0].hours_text, pair[0].latitude is None)):
        keys = [(name, sight.starts) for name in (key_of(sight.name).removeprefix("the "), item) if name]
        at = next((index[key] for key in keys if key in index), len(kept))
        if at == len(kept):
            kept.append(sight)
        blanks = {name: value for name, value in sight if getattr(kept[at], name) in (None, "", ())}
        blanks.pop("hours", None)  # it goes with `hours_text`, which the one that stays has if either does
        kept[at] = kept[at].but(**blanks, fame=max(kept[at].fame, sight.fame))
        index |= dict.fromkeys(keys, at)
    return kept
