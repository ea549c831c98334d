"""Edits a request's places: "from Mumbai instead", "in Alfama", "avoid Stansted"."""

from dataclasses import replace

from backend.domain.place import Place
from backend.domain.request import JOURNEYS
from backend.language.follow_up.edit import Editor, Unclear
from backend.language.request.mentions import Mention, claim
from backend.language.request.resolver import Resolver, is_same
from backend.places import candidates


def settle_places(editor: Editor, mentions: list[Mention], replaced: str) -> None:
    """`replaced` is what followed "instead of"."""
    draft, category = editor.draft, editor.request.category
    names = Resolver(draft, category)
    named = [m for m in mentions if draft.sentence.claims[m.start] in (None, "place") and m.cue != "via"]
    named = [names.by_mode(m) for m in named if m.is_clear or _may_be_a_place(editor, m)]
    for mention in named:
        if category in JOURNEYS:
            role = _end_meant(editor, mention, named, replaced)
            other = editor.get("destination" if role == "origin" else "origin")
            editor.put(**{role: names.resolve(mention, role, other)})
        else:
            _in_town(editor, mention, names)
    for mention in mentions:
        if mention.cue == "via":
            draft.cannot_check(f"via {mention.text}")
    if editor.take("swap"):
        if category not in JOURNEYS:
            raise Unclear("Only a journey can be turned round.")
        editor.put(origin=editor.request.destination, destination=editor.request.origin)


def _may_be_a_place(editor: Editor, mention: Mention) -> bool:
    """A doubtful name needs a word such as "from" before it, and an unknown one a capital too."""
    if mention.cue not in ("origin", "destination", "inside", "near", "back"):
        return False
    is_district = mention.cue in ("inside", "near") and editor.has("area")
    return bool(mention.candidates) or is_district or editor.draft.sentence.is_capitalised(mention.start)


def _end_meant(editor: Editor, mention: Mention, named: list[Mention], replaced: str) -> str:
    origin = editor.request.origin
    if any(0 <= mention.start - match.end <= 2 for match in editor.take("names_origin")):
        return "origin"
    if mention.cue == "back":
        raise Unclear("A return from another place is a journey of its own. Search for it by itself.")
    if mention.cue == "origin" or (len(named) > 1 and mention is named[0] and mention.cue != "destination"):
        return "origin"
    if origin is None or len(named) > 1:
        return "destination"
    was_origin = any(entry.name == origin.name for entry in candidates(replaced))
    is_its_airport = not mention.cue and any(set(e.codes) & set(origin.codes) for e in mention.candidates[:1])
    return "origin" if was_origin or is_its_airport else "destination"


def _in_town(editor: Editor, mention: Mention, names: Resolver) -> None:
    town = editor.request.destination
    if editor.has("dropoff") and (mention.cue == "back" or "destination" in editor.stated):
        place = names.resolve(mention, "destination", town)
        editor.put(dropoff=None if town and is_same(place, town) else place)
    elif editor.has("area") and town and _is_district(mention, town, names):
        claim(editor.draft.sentence, mention)
        editor.put(area=mention.text)
    elif editor.has("venue") and not mention.candidates:
        return
    else:
        editor.put(destination=names.resolve(replace(mention, cue="inside"), "destination", None))
        local = [
            name for name in ("area", "dropoff", "venue") if editor.has(name) and name not in editor.stated
        ]
        editor.request = editor.request.but(**dict.fromkeys(local))


def _is_district(mention: Mention, town: Place, names: Resolver) -> bool:
    if not mention.candidates:
        return True
    entry = names.best(mention, town)
    km = town.km_from(entry.latitude, entry.longitude)
    is_inside = km is not None and km <= (town.radius_km or 0) and entry.name != town.name
    return is_inside or (mention.cue == "near" and not mention.is_well_known)
