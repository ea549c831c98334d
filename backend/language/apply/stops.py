"""Changes where a trip goes: its places, the stops of its route, and the time at each."""

from collections.abc import Sequence
from datetime import timedelta

from backend.domain import words
from backend.domain.codes import country_name
from backend.domain.place import Place, is_wide, lies_in
from backend.domain.request import MOST_STOPS
from backend.language.apply.form import Form
from backend.language.apply.places import km_apart, resolve
from backend.language.claims import Claim
from backend.language.values import Mention
from backend.places import candidates, gazetteer
from backend.places.entry import Entry

FIELDS = ("destination", "stops", "stay", "ideas")
_FAMOUS = 6.0
_FAR_BETTER_KNOWN = 1.8
_WORLD_AWAY_KM = 3000


def apply_stops(form: Form, claims: Sequence[Claim]) -> None:
    named = [claim.value for claim in claims if claim.field == "destination" and claim.value]
    changes = [claim for claim in claims if claim.field == "stops"]
    if form.situation.asked == "stops" and (named or changes):
        _settle(form, named[0] if named else changes[0].value)
        return
    if named:
        first, rest = place_near(form, named[0], "destination"), form.get("also_visiting")
        if form.situation.asked != "destination" or len(named) > 1:
            rest = tuple(place_near(form, each, "stops", first) for each in named[1:])
        elif len(rest) >= MOST_STOPS:  # the one place answers "which matter most?"
            rest = ()
        form.put(destination=first, also_visiting=rest, stops=(), nights_at={}, extra_nights={}, shares={})
        _check_together(form, named)
    towns = list(() if named else form.situation.shown.towns)
    before, gaps, is_swap = list(towns), list[int](), any(each.op == "add" for each in claims)
    for claim in sorted(changes, key=lambda each: each.op != "avoid"):
        at = next((n for n, town in enumerate(towns) if _is_named(claim.value, town)), None)
        trips = [trip for trip in form.get("day_trips") if not _is_named(claim.value, trip.place)]
        if claim.op in ("avoid", "drop") and len(trips) < len(form.get("day_trips")):
            form.put(day_trips=tuple(trips))
        elif claim.op in ("avoid", "drop"):
            gaps += _leave_out(form, claim.value, towns, at, is_swap)
        elif claim.op == "allow" and any(is_wide(p) and _is_named(claim.value, p) for p in _places(form)):
            continue  # the area that is being toured is no stop
        elif at is None and (towns or gaps):
            towns.insert(
                gaps.pop(0) if gaps else len(towns), place_near(form, claim.value, "stops", before[0])
            )
        elif at is None:
            _visit_too(form, place_near(form, claim.value, "stops", form.request.destination))
        form.stated.add("stops")
    for claim in (each for each in claims if each.field == "stay"):
        _stay(form, claim, towns, is_exchange=bool(gaps))
    form.stated |= {claim.field for claim in claims if claim.field == "ideas"}
    if towns != before:
        _reroute(form, towns, before)


def _places(form: Form) -> list[Place]:
    return [place for place in (form.request.destination, *form.get("also_visiting")) if place]


def _settle(form: Form, answer: Mention) -> None:
    """Puts the place that the answer gives where the name in doubt stood."""
    about, place = form.situation.dialogue.questions[0].about, place_near(form, answer, "stops")
    for name in ("stops", "also_visiting"):
        form.write(name, tuple(place if each.text == about else each for each in form.get(name)))
    if (destination := form.request.destination) and destination.text == about:
        form.put(destination=place)


def _check_together(form: Form, named: list[Mention]) -> None:
    """A small town very far from the rest is probably a namesake of one that we lack."""
    places = [place for place in _places(form) if place.country]
    for place in places:
        is_small = any(m.text == place.text and not (m.is_qualified or m.is_well_known) for m in named)
        nearest = min((km_apart(other, place) for other in places if other is not place), default=0)
        if is_small and nearest > _WORLD_AWAY_KM:
            where = f"The only {place.name} that I know is in {country_name(place.country or '')}, far from the rest."
            question = f"{where} Name that country to keep it, or a larger town near the one you mean."
            form.ask("stops", question, place.text)


def _is_named(mention: Mention, place: Place) -> bool:
    return any(entry.name == place.name for entry in mention.candidates)


def place_near(form: Form, mention: Mention, name: str, near: Place | None = None) -> Place:
    """Near the route, Valencia is the one in Spain. An airport stands for its city."""
    nearby = tuple(entry for entry in mention.candidates if near and entry.country == near.country)
    is_famous = any(entry.fame >= _FAMOUS for entry in mention.candidates)
    if nearby:  # and so is Córdoba, though its namesake is famous too
        is_famous &= max(e.fame for e in mention.candidates) - max(e.fame for e in nearby) > _FAR_BETTER_KNOWN
    if countries := _countries_in(mention):
        mention = Mention(mention.text, countries)
    elif nearby and not is_famous:
        mention = Mention(mention.text, nearby)
    place = resolve(form, name, mention, near)
    namesakes = candidates(place.name) if place.kind == "airport" else []
    cities = [entry for entry in namesakes if entry.country == place.country]
    return gazetteer.ranked(cities)[0].place(place.text).but(codes=place.codes) if cities else place


def _countries_in(mention: Mention) -> tuple[Entry, ...]:
    """ "Mexico" is the country, though its capital is also called so."""
    best = gazetteer.ranked(list(mention.candidates))[:1]
    capitals = {entry.country for entry in best if entry.kind == "city" and entry.naming == "alternate"}
    named = (entry for entry in mention.candidates if (entry.kind, entry.naming) == ("country", "name"))
    return tuple(entry for entry in named if entry.country in capitals)


def _visit_too(form: Form, place: Place) -> None:
    if form.request.destination is None:
        form.put(destination=place)
    else:
        kept = [each for each in form.get("also_visiting") if each.name != place.name]
        form.put(also_visiting=(*kept, place))


def _leave_out(form: Form, mention: Mention, towns: list[Place], at: int | None, is_swap: bool) -> list[int]:
    """Returns where in the route a gap is left."""
    places = _places(form)
    rest = [place for place in places if not _is_named(mention, place)]
    form.put(avoided=tuple(sorted({*form.get("avoided"), *(entry.name for entry in mention.candidates)})))
    if at is not None:
        del towns[at]
        return [at]
    if rest and rest != places:
        form.put(destination=rest[0], also_visiting=tuple(rest[1:]), stops=())
    elif is_swap and towns:
        route = words.listed(town.name for town in towns)
        form.refuse("stops", f"{mention.text} is not on this route, which is {route}. Which stop should go?")
    return []


def _stay(form: Form, claim: Claim, towns: list[Place], *, is_exchange: bool) -> None:
    """Nights that take the place of a stop do not lengthen the trip."""
    stay, planned = claim.value, bool(form.situation.shown.towns)
    town = next((town for town in towns if _is_named(stay.place, town)), None)
    place = town or place_near(form, stay.place, "stops", next(iter(towns), form.request.destination))
    change = stay.nights * (-1 if claim.op == "less" else 1)
    if planned and town is None:
        towns.append(place)
    nights, extra, end = form.get("nights_at"), form.get("extra_nights"), form.request.end_date
    if claim.op == "set" or town is None:
        form.put(nights_at={**nights, place.name: stay.nights})
    elif place.name in nights:
        form.put(nights_at={**nights, place.name: max(1, nights[place.name] + change)})
    elif len(towns) > 1:
        form.put(extra_nights={**extra, place.name: extra.get(place.name, 0) + change})
    if planned and end and claim.op != "set" and not is_exchange and (stay.is_added or len(towns) == 1):
        form.put(end_date=end + timedelta(change), days=(form.request.days or 0) + change)
        form.stated.add("length")


def share_nights(form: Form, stays: Sequence[Claim]) -> None:
    """Counts from the nights that the plan has. The stops that are not named make up any difference."""
    old, had = form.situation.request, form.situation.shown.nights
    is_rerouted = form.get("stops") != getattr(old, "stops", ())
    towns = form.get("stops") if is_rerouted else form.situation.shown.towns
    if not (old and stays and had and len(towns) > 1):
        return
    nights, named, takers = {town.name: had.get(town.name, 0) for town in towns}, set[str](), list[str]()
    total = sum(had.values()) + form.request.nights - old.nights
    for claim in stays:
        stay = claim.value
        if (name := next((town.name for town in towns if _is_named(stay.place, town)), None)) is None:
            return
        nights[name] = stay.nights if claim.op == "set" else nights[name] + stay.nights * claim.sign
        named.add(name)
        is_uncounted = claim.op == "more" and len(towns) < len(had) and "time" in claim.quote.split()
        takers += [name] * (is_uncounted or not stay.nights)  # it is to have "the rest"
    if not named.issuperset(nights.keys() - had.keys()):
        return
    others = takers or [name for name in nights if name not in named]
    if takers and sum(nights.values()) >= total + (len(towns) < len(had)):
        form.refuse("stay", f"No nights are spare for {takers[0]}. Say which stop they should come from.")
    while others and (over := sum(nights.values()) - total):
        name = (max if over > 0 else min)(
            reversed(others), key=lambda each: (nights[each], -had.get(each, 0))
        )
        if over > 0 and nights[name] <= 1:
            break
        nights[name] -= 1 if over > 0 else -1
    if bare := [name for name, count in nights.items() if count < 1]:
        form.refuse("stay", f"That leaves no night in {bare[0]}. To drop it, say “skip {bare[0]}”.")
    elif (asked := sum(nights.values())) != total:
        days = (form.request.days or 0) + asked - total
        form.refuse(
            "stay",
            f"That comes to {asked} nights, and the trip has {total}. Say first “make it {days} days”.",
        )
    form.put(shares=nights)


def _reroute(form: Form, towns: list[Place], before: list[Place]) -> None:
    route = words.listed(town.name for town in before)
    if not towns:
        form.refuse("stops", f"{route} is the only stop. Where would you go instead?")
    elif len(towns) > MOST_STOPS:
        form.refuse("stops", f"A route has at most {MOST_STOPS} stops. Which of {route} should go?")
    else:
        areas, stops = list(filter(is_wide, _places(form))), () if any(map(is_wide, towns)) else tuple(towns)
        avoided = tuple(name for name in form.get("avoided") if all(town.name != name for town in towns))
        form.put(stops=stops, city_count=None, avoided=avoided)
        form.imply(shares={})
        for name in ("nights_at", "extra_nights"):  # a stop that goes takes its nights' wishes with it
            form.imply(**{name: {town: n for town, n in form.get(name).items() if town not in avoided}})
        if not stops or not all(any(lies_in(town, area) for area in areas) for town in towns):
            form.put(destination=towns[0], also_visiting=tuple(towns[1:]))
