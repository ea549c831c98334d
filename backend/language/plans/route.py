"""Wishes about a trip's towns, nights and dates."""

from collections.abc import Iterator
from dataclasses import replace
from datetime import timedelta
from functools import partial

from backend.language.claims import Claim, Op
from backend.language.dates.phrases import DatePhrase
from backend.language.plans.when import dates_in
from backend.language.plans.wish import Declined, Handler, Unread, Wish, needed, one
from backend.language.values import Length, Mention, Stay, Step
from backend.places import candidates

_NO_LOOP = (
    "A route stays in each town once, so it cannot come back to its first, and nothing has changed. "
    "Say “start in” one town or “finish in” another."
)


def nights(wish: Wish) -> Iterator[Claim]:
    places, slots = wish.places() or _the_only_stop(wish), wish.take("count")
    slots = slots * len(places) if wish.says("each") and len(slots) == 1 else slots
    for place, slot in zip(places, slots if len(slots) == len(places) else needed(None), strict=True):
        yield wish.claim("stay", Stay(place, wish.length(slot).days))


def more_nights(wish: Wish) -> Iterator[Claim]:
    """With no count, the town gets one night, or all that another gives up."""
    slots = [slot for slot in wish.take("count") if not wish.match(slot, "the_rest")]
    counts, givers = (
        [wish.length(slot).days for slot in slots],
        list(filter(None, map(wish.stop, wish.take("old")))),
    )
    if any(wish.match(slot, "less | fewer") for slot in slots):
        raise Unread
    if givers and not wish.places():
        yield from fewer_nights(wish)
        return
    is_the_gain = wish.says("(extra | added | new) (nights | days)") and wish.scan.says(
        "till | until | <lengthening>"
    )
    is_the_rest = not counts and (wish.says("the_rest") or is_the_gain)
    count = 0 if is_the_rest else one(list(set(counts))) if counts else 1
    for place in wish.places() or _the_only_stop(wish):
        yield wish.claim("stay", Stay(place, count, is_added=not givers and wish.says("lengthening")), "more")
    for giver in givers if count else ():
        yield wish.claim("stay", Stay(giver, count), "less")


def fewer_nights(wish: Wish) -> Iterator[Claim]:
    """With no count, it is 0 here, and `together` gives it one."""
    counts = [wish.length(slot).days for slot in wish.take("count")]
    for place in wish.stops() or list(filter(None, map(wish.stop, wish.take("old")))) or _the_only_stop(wish):
        yield wish.claim("stay", Stay(place, one(counts) if counts else 0), "less")


def only_towns(wish: Wish) -> Iterator[Claim]:
    for place in needed(wish.places() or None):
        yield wish.claim("destination", place)


def fewer_stops(wish: Wish) -> Iterator[Claim]:
    counts = wish.counts()
    moves = wish.says("once | twice | times")
    yield wish.limit("city_count", one(counts) + moves if counts else max(1, len(wish.shown.towns) - 1))


def route_end(name: str, wish: Wish) -> Iterator[Claim]:
    if wish.says("a_loop") and len(wish.shown.towns) > 1:
        raise Declined(_NO_LOOP)
    place = _known(one(wish.places()))
    is_on_the_way = any(
        entry.country == town.country for entry in place.candidates for town in wish.shown.towns
    )
    yield replace(wish.claim(name, place), is_sure=wish.is_sure and is_on_the_way)


def length(wish: Wish) -> Iterator[Claim]:
    """In "eight nights is too long, make it six", the last count takes the unit of the first."""
    slot = needed(wish.take("count") or None)[-1]
    said, is_bare = wish.length(slot), not wish.match(slot, "stay_unit")
    yield wish.claim("length", replace(said, in_nights=True) if is_bare and wish.says("nights") else said)


def stretch(op: Op, wish: Wish) -> Iterator[Claim]:
    slots = wish.take("count")
    claim = wish.claim("length", wish.length(one(slots)) if slots else Length(1), op)
    yield claim if slots or len(wish.tokens) == len(wish.scan.sentence) else replace(claim, is_sure=False)


def dates(wish: Wish) -> Iterator[Claim]:
    said = [phrase for slot in wish.take("day") for phrase in dates_in(wish, slot)]
    is_inside = any(
        wish.is_on(slot, day) for slot in wish.take("day") for day in range(2, wish.request.nights + 2)
    )
    if is_inside and not wish.says("of_the_trip"):  # it may be the day of anything
        raise Unread
    names = ("start_date", "end_date") if len(said) == 2 else ("dates",)
    for name, phrase in zip(names, said if len(said) == 2 else [one(said)], strict=True):
        yield wish.claim(name, in_its_week(wish, phrase))
    yield from (wish.claim("length", wish.length(slot)) for slot in wish.take("count"))


def in_its_week(wish: Wish, said: DatePhrase) -> DatePhrase:
    """ "Saturday to Tuesday instead" is near the trip's dates, and not near today."""
    is_fixed = wish.says("<month> | #number | #ordinal | #numdate | next | this")
    if is_fixed or not (said.grain == "range" and said.first and said.last and wish.request.start_date):
        return said
    move = timedelta(weeks=round((wish.request.start_date - said.first).days / 7))
    return replace(said, first=said.first + move, last=said.last + move, notes=())


def shift(op: Op, wish: Wish) -> Iterator[Claim]:
    slot = one(wish.take("count"))
    unit = needed(wish.match(slot, "unit")).meaning
    is_one_end = wish.scan.says("<keep_end> | <same_end>") or (
        unit == "day" and wish.says("arrive | get there | (fly | go) out")
    )
    name = (
        "end_date" if wish.says("coming_home") and not is_one_end else "start_date" if is_one_end else "dates"
    )
    yield wish.claim(name, Step(unit, wish.count(slot)), op)


def origin(wish: Wish) -> Iterator[Claim]:
    yield wish.claim("origin", _known(needed(wish.place(one(wish.take("town", "what"))))))


def _known(place: Mention) -> Mention:
    return place if place.candidates else needed(None)


def _the_only_stop(wish: Wish) -> list[Mention]:
    name = one(wish.shown.towns).name
    return [Mention(name, tuple(candidates(name)))]


HANDLERS: dict[str, Handler] = {
    "nights": nights, "more_nights": more_nights, "fewer_nights": fewer_nights, "only_towns": only_towns,
    "fewer_stops": fewer_stops, "length": length, "dates": dates, "origin": origin,
    "first_stop": partial(route_end, "first_stop"), "last_stop": partial(route_end, "last_stop"),
    "longer": partial(stretch, "more"), "shorter": partial(stretch, "less"),
    "later": partial(shift, "more"), "earlier": partial(shift, "less"),
}  # fmt: skip
