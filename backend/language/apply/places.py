"""Settles which place each name means, and writes it into the route or the town."""

from collections.abc import Sequence

from backend.domain.categories.whereabouts import WALK_KM
from backend.domain.codes import country_name
from backend.domain.place import Place
from backend.domain.request import JOURNEYS
from backend.language.apply.form import Form
from backend.language.claims import Claim
from backend.language.values import Mention
from backend.places import airport, candidates, gazetteer
from backend.places.entry import Entry, key_of

FIELDS = ("origin", "destination", "dropoff", "near", "avoided_airports", "swap")
# A region wider than this is too big to look for one hotel, table or bus stop in.
WIDEST_LOCAL_KM = 150
# A namesake is worth a line in the assumptions unless it is this much less likely.
_REMOTE_RIVAL = 3.0
_DISTRICT_SHARE = 0.9
"""A place nearly as wide as the town is a neighbour, and no district of it."""
_OVERLAND_KM = 800
_OVERSEAS_KM = 3000
_BY_SURFACE = ("ferry", "train", "bus")
_BY_AIR = ("flight", "anywhere")


def doubt_about(ranked: list[Entry], countries: Sequence[str], *, may_be_wide: bool) -> str | None:
    """The question to ask, if the name could as well mean another place."""
    areas = {entry.kind: entry.country for entry in ranked[:2] if entry.naming == "name"}
    if may_be_wide and areas.keys() == {"country", "region"} and len(set(areas.values())) == 2:
        return f"Which {ranked[0].name} do you mean: the country or the state?"
    if close := gazetteer.toss_up(ranked, countries):
        return f"Which {close[0].name} do you mean: {' or '.join(entry.label for entry in close[:3])}?"
    return None


def km_apart(place: Place, other: Place | Entry) -> float:
    """0 if the position of either is unknown."""
    if other.latitude is None or other.longitude is None:
        return 0
    return place.km_from(other.latitude, other.longitude) or 0


def not_known(name: str) -> str:
    return f'I do not know a place called "{name[:60]}". Which city is it, or is it near?'


def ranking(form: Form, mention: Mention, other: Place | None = None) -> tuple[list[Entry], list[str]]:
    """The places that it may mean, the likeliest first, and the countries that count in their favour."""
    category, home = form.request.category, form.request.country
    stations = [entry for entry in mention.candidates if entry.naming == "station"]
    found = [entry for entry in mention.candidates if entry.naming != "station"]
    if category == "train":  # "MAS" is a station to someone taking a train, and an airport to anyone else
        found = [e for e in stations if e.country == home] or [e for e in found if e.fame]
    found = found or stations or list(mention.candidates)
    if mention.cue == "state":
        found = [entry for entry in found if entry.kind in ("region", "country")] or found
    if other and other.country != home and mention.text == "GOA":  # Genoa, unless the other end is in India
        found = [entry for entry in found if entry.country != "IN" or other.country == "IN"] or found
    # A flight may well go abroad; a bus or train seldom does.
    countries = [home, other.country] if other and other.country and category not in _BY_AIR else [home]
    ranked = gazetteer.ranked(found, *countries)
    if other and category in _BY_SURFACE and ranked and _is_overseas(ranked[0], other):
        ranked = [e for e in ranked if e.kind == "city" and km_apart(other, e) <= _OVERLAND_KM] or ranked
    rivals = gazetteer.toss_up(ranked, countries) if ranked else []
    if other and category not in _BY_AIR:
        rivals = [entry for entry in rivals if km_apart(other, entry) <= _OVERLAND_KM]
    else:
        rivals = [entry for entry in rivals if entry.country == home]
    return rivals if len(rivals) == 1 else ranked, countries


def _is_overseas(entry: Entry, other: Place) -> bool:
    """No ferry to Calais leaves from Dover, Delaware, wherever the buyer lives."""
    return entry.country != other.country and km_apart(other, entry) > _OVERSEAS_KM


def resolve(form: Form, name: str, mention: Mention, other: Place | None = None) -> Place:
    """`name` is the field that any question or note is about."""
    mention = _as_answered(form, name, mention)
    if not mention.candidates:
        return Place(text=mention.text, name=mention.text)
    found, countries = ranking(form, mention, other)
    best, least = found[0], gazetteer.prominence(found[0], countries) - _REMOTE_RIVAL
    if question := doubt_about(found, countries, may_be_wide=form.request.category == "trip"):
        form.ask(name, question, about=mention.text)
    has_rival = any(e.naming == "name" and gazetteer.prominence(e, countries) > least for e in found[1:])
    is_exact = mention.is_qualified or best.naming in ("code", "station")
    if mention.is_misspelt:
        form.note(name, f"{mention.text} read as {best.label}")
    elif has_rival and not is_exact and len(set(best.label.split(", "))) > 1:
        form.note(name, best.label)
    if form.request.category in _BY_AIR and best.airport_km:
        form.note(name, f"{best.name}: nearest airport {best.codes[0]}, {best.airport_km} km away")
    elif form.request.category in _BY_AIR and best.codes and best.radius_km > WIDEST_LOCAL_KM:
        form.note(name, f"{best.name}: {', '.join(best.codes)}")
    if best.naming == "station":  # sources are sent the first
        named = best.key.removeprefix(gazetteer.STATION_CODE).upper()
        best = best._replace(stations=tuple(dict.fromkeys((named, *best.stations))))
    others = (code for each in mention.alternatives for code in ranking(form, each, other)[0][0].codes)
    return best.place(mention.text).but(codes=tuple(dict.fromkeys((*best.codes, *others))))


def _as_answered(form: Form, name: str, mention: Mention) -> Mention:
    """ "Illinois", in answer to "which Springfield?", is that Springfield."""
    if form.situation.asked == name and (about := form.situation.dialogue.questions[0].about):
        namesakes, key = candidates(about), key_of(mention.text)
        kind = {"country": "country", "state": "region"}.get(key.split()[-1] if key else "")
        if there := [entry for entry in namesakes if entry.kind == kind] or gazetteer.inside(namesakes, key):
            return Mention(about, tuple(there), is_qualified=True)
    return mention


def apply_places(form: Form, claims: Sequence[Claim]) -> None:
    destinations = (claim.value for claim in claims if claim.field == "destination" and claim.value)
    heading = next((mention for mention in destinations if mention.candidates), None)
    for claim in sorted(claims, key=lambda claim: (claim.op == "add", FIELDS.index(claim.field))):
        request, name = form.request, claim.field
        is_misplaced = name == "origin" and request.category not in (*JOURNEYS, "trip", None)
        if name == "swap" and request.category in JOURNEYS:
            form.put(origin=request.destination, destination=request.origin)
        elif name not in form.fields or claim.op == "avoid" or is_misplaced:
            form.unused.append(claim)
        elif claim.op == "drop":
            form.write(name, form.fields[name].default)
        elif name == "avoided_airports":
            _avoid(form, claim)
        elif name == "near":
            _near(form, claim.value, claim.quote)
        elif claim.op == "add" and (end := form.get(name)):  # "London to Paris, from Heathrow"
            form.write(name, end.but(codes=resolve(form, name, claim.value).codes))
        elif name == "destination" and request.category not in JOURNEYS:
            _in_town(form, claim.value)
        else:  # each end helps to read the other: from Tampa, St. Petersburg is the one in Florida
            other = request.origin if name == "destination" else request.destination
            other = ranking(form, heading)[0][0].place("") if name == "origin" and heading else other
            place = resolve(form, name, claim.value, other)
            form.write(name, None if name == "dropoff" and other and is_same(place, other) else place)


def use_home(form: Form, name: str) -> None:
    home = form.situation.buyer.home
    if form.get(name) is None and home and (found := candidates(home)):
        entry = gazetteer.ranked(found, form.request.country)[0]
        form.note(name, f"{'from' if name == 'origin' else 'near'} {entry.name}, your home")
        form.imply(**{name: entry.place(home)})


def is_same(a: Place, b: Place) -> bool:
    return a.kind != "unknown" and a.but(text="") == b.but(text="")


def _in_town(form: Form, mention: Mention) -> None:
    """After a search of one town, a name inside it is a district, and another town makes its districts stale."""
    town = None if form.situation.asked else form.request.destination
    if town and "area" in form.fields:
        entry = ranking(form, mention, town)[0][0] if mention.candidates else None
        km = entry and town.km_from(entry.latitude, entry.longitude)
        reach = town.radius_km or 0
        if entry is None or (km is not None and km <= reach and entry.radius_km < _DISTRICT_SHARE * reach):
            form.put(area=mention.text, near=None)
            return
    stale = {"area", "near", "dropoff", "venue"} & (form.fields.keys() - form.stated) if town else ()
    was_near, place = form.get("near"), resolve(form, "destination", mention)
    form.imply(**dict.fromkeys(stale))
    form.put(destination=place)
    if was_near and "near" in stale and place.kind == "airport":  # "Stansted instead"
        form.put(near=place, **{"area": mention.text} if "area" in form.fields else {})


def _near(form: Form, mention: Mention, quote: str) -> None:
    """Only an airport or a town has a known position. The search looks up any other."""
    place = unknown = Place(text=mention.text, name=mention.text)
    served = town = form.request.destination
    if close := [e for e in mention.candidates if not town or km_apart(town, e) <= WIDEST_LOCAL_KM]:
        likeliest = Mention(mention.text, (gazetteer.ranked(close)[0],), is_misspelt=mention.is_misspelt)
        served = place = resolve(form, "near", likeliest, town)
    said = key_of(mention.text).split()
    if served and ("airport" in said or ("terminal" in said and served.kind == "airport")):
        place = (len(served.codes) == 1 and airport(served.codes[0])) or unknown
    form.put(near=place.but(text=mention.text))
    if "area" in form.fields:
        form.put(area=mention.text)
    if "walk" in quote.lower():
        form.imply(max_km=WALK_KM)
        form.note("near", f"a walk is at most {WALK_KM:g} km")


def _avoid(form: Form, claim: Claim) -> None:
    """Narrows each end to the airports that are left, and notes the rest for the connections."""
    countries = [country_name(entry.country) for entry in claim.value.candidates if entry.kind == "country"]
    if countries and form.request.category == "anywhere":
        form.put(avoided_countries=tuple(dict.fromkeys((*form.get("avoided_countries"), countries[0]))))
        return
    ends = {name: end for name in ("origin", "destination") if (end := form.get(name))}
    used = {code for end in ends.values() for code in end.codes}
    entries = [e for e in claim.value.candidates if used & set(e.codes)] or ranking(form, claim.value)[0]
    codes = entries[0].codes if entries else ()
    # "From Newark, not New York" keeps Newark.
    kept = {code for end in ends.values() if set(end.codes) <= set(codes) for code in end.codes}
    codes = [code for code in codes if code not in kept]
    # Only the main airports of a country or region are known.
    is_area = entries and entries[0].kind in ("country", "region")
    if not codes or is_area or (entries[0].airport_km and used.isdisjoint(codes)):
        form.unused.append(claim)
        return
    for name, end in ends.items():
        form.imply(**{name: end.but(codes=tuple(code for code in end.codes if code not in codes))})
    form.put(avoided_airports=tuple(dict.fromkeys((*form.get("avoided_airports"), *codes))))
