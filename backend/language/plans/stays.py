"""Wishes about hotels and rooms. One that names a town is for that stop alone."""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial

from backend.language.claims import Claim, Op
from backend.language.plans.naming import listed_as
from backend.language.plans.wish import Handler, Unread, Wish, needed, one
from backend.language.rules.listed import find_listed
from backend.language.values import PlanEntry


def at_stops(name: str, value: object, wish: Wish, op: Op = "set") -> Iterator[Claim]:
    towns = [hotel.town for hotel in wish.hotels()] if name != "own_stay" else []
    yield replace(wish.claim(name, value, op), stops=tuple(wish.stop_names() or towns))


def hostels(wish: Wish) -> Iterator[Claim]:
    yield from at_stops("room_style", "cheap", wish)
    yield from at_stops("hostels_ok", True, wish)


def hotel(wish: Wish) -> Iterator[Claim]:
    slot = one(wish.take("what"))
    found = [each for match in find_listed(wish.only(slot), is_led=True) for each in match.value]
    yield from at_stops(
        "hotel", PlanEntry(wish.typed(slot), tuple(e for e in found if e.kind == "hotel")), wish
    )


def room_limit(wish: Wish) -> Iterator[Claim]:
    yield from at_stops("budget", replace(wish.sum(), per="night"), wish)


def amenity(wish: Wish) -> Iterator[Claim]:
    slots = [slot for slot in wish.take("what") if wish.typed(slot).lower() not in ("hotel", "hotels")]
    for slot in needed(slots or None):
        known = wish.match(slot, "facility")
        if listed_as(wish, slot):
            raise Unread
        name = known.meaning if known else wish.typed(slot).lower()
        is_withdrawn = wish.says("(dont | do not | no longer) need | forget | <no_matter>") or bool(
            wish.scan.before("no", slot.start, 1)
        )
        yield from at_stops("amenities", name, wish, "drop" if is_withdrawn else "set")


def own_stay(wish: Wish) -> Iterator[Claim]:
    wish.take("who")
    # "We still need a hotel in Rome"
    if wish.says("room_wanted") and wish.says("still | after all") and not wish.says("refusal"):
        yield from at_stops("own_stay", "", wish)
        return
    if len(wish.shown.towns) == 1:  # any place that it names is a part of that town
        slots = tuple(slot for slot in wish.part.slots if slot not in wish.take("town"))
        wish = replace(wish, part=replace(wish.part, slots=slots))
    names = [name for slot in wish.take("what") if (name := wish.typed(slot)).istitle()]
    kind = "your hosts’ home" if wish.says("hosted") else "your booked lodging"
    yield from at_stops(
        "own_stay",
        names[0]
        if names
        else kind
        if not wish.says("no_room") or wish.says("hosted | booked")
        else "your own lodging",
        wish,
    )


def rooms(wish: Wish) -> Iterator[Claim]:
    counts, is_denied = wish.counts(), wish.says("refusal")
    if wish.says("(family | one | same) room !each") or (
        wish.says("share | sharing | together") and not (is_denied or counts)
    ):
        yield wish.limit("room_count", 1)
    elif counts in ([], [1]) and wish.says("each | own | separate | share | sharing | single | singles"):
        yield wish.limit("room_count", "each")
    else:
        yield wish.limit(
            "room_count", needed(counts or None)[0] if wish.says("one for") else sum(needed(counts or None))
        )


def extra_room(wish: Wish) -> Iterator[Claim]:
    wish.take("who", "count")
    yield wish.limit("room_count", "more")


HANDLERS: dict[str, Handler] = {
    "cheaper_hotel": partial(at_stops, "room_style", "cheap"), "hostels": hostels,
    "nicer_hotel": partial(at_stops, "room_style", "comfort"),
    "other_hotel": partial(at_stops, "hotel", PlanEntry(""), op="avoid"),
    "central_hotel": partial(at_stops, "central_stay", True),
    "no_hostels": partial(at_stops, "no_hostels", True),
    "hotel": hotel, "room_limit": room_limit, "amenity": amenity, "own_stay": own_stay, "rooms": rooms,
    "extra_room": extra_room,
}  # fmt: skip
