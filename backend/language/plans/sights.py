"""Wishes about what to see, do and eat. "Drop it" may be said of a sight, a kind of sight, a town or a booking."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from backend.domain.categories.names import mentions
from backend.domain.request import Window
from backend.language.claims import Claim, Listed, Op
from backend.language.learned.tags import Tagged
from backend.language.plans.bookings import appointment_in, timed
from backend.language.plans.naming import (
    all_of_a_kind,
    interest_in,
    is_a_town,
    is_any,
    kind_in,
    listed_as,
    mentioning,
    within,
)
from backend.language.plans.when import hours_asked
from backend.language.plans.wish import Declined, Handler, Unread, Wish, needed, one
from backend.language.rules.listed import find_listed
from backend.language.rules.plan_parts import stop_named
from backend.language.sentence import Span
from backend.language.usual_hours import (
    MEALS,
)
from backend.language.values import Booking, Mention, PlanEntry, Stay

_NONE_LISTED = (
    "I found nothing more for “{}” in the sources, so nothing has changed. Ask “what else is there to see?”, or "
    "if you arrange one, say “we have booked” with its name, day and time."
)
_SAME_DAY = "Both are on day {}, so nothing has changed. To change their order, say “move {} to the morning”."
_HAS_ALREADY = "The plan already has {}. The sources list no other like it, so nothing has changed."
_NOT_PLANNED = "I find no “{}” in the plan{}, so nothing has changed."
_EVERYWHERE = (
    "“Fewer” holds for the whole trip, so nothing has changed. For one stop or day, say “skip” and a name."
)
_NO_DISH = (
    "No place to eat that is listed there mentions “{}”, so nothing has changed. "
    "If you know one, say “dinner at” with its name, day and time."
)


def add(wish: Wish) -> Iterator[Claim]:
    """What comes in place of a sight takes its day, and its town if it is only a kind."""
    things, olds = wish.take("what"), [each for each in wish.take("old") if not _is_a_time(wish, each)]
    if any(slot.start < wish.part.end for slot in olds) and (
        wish.says("(before | after | next to | near) !(<meal> | all | <any_time>)")
        or not wish.says("replacing")
    ):
        raise Unread  # it may be only a point of reference
    pair = [
        found[0] for slot in (*olds, *things) if len(found := listed_as(wish, slot)) == 1 and found[0].day
    ]
    if len(pair) == 2 == len(olds) + len(things) and olds and wish.says("swap | switch | trade | flip"):
        if pair[0].day == pair[1].day:
            raise Declined(_SAME_DAY.format(pair[0].day, pair[1].name))
        for first, other in (pair, reversed(pair)):  # both are planned, so they change days
            yield wish.claim("sight", PlanEntry(first.name, (first,), (other.day,)))
        return
    gone = [claim for slot in olds for claim in _drop(wish, slot, ())]
    if things and not olds and _takes_a_place(wish):
        gone = [_meant(wish, PlanEntry(""), "avoid")]
    if wish.take("count") and any(not wish.stop(slot) for slot in wish.take("town")):
        things = []  # "a safari: add 2 nights at Kruger"
    old = next(
        (each for claim in gone if claim.field == "sight" for each in claim.value.meant if each.day), None
    )
    towns = wish.stop_names() if things else []
    yield from gone
    if not (things or wish.take("town")):
        yield _meant(wish, PlanEntry("", days=wish.day(), hours=_hours(wish)), "set")
    for slot in things or wish.take("town"):
        place = wish.place(slot)
        if place and is_a_town(wish, slot) and not listed_as(wish, slot):
            yield _town(wish, place, old, is_swap=bool(gone))
            yield from [wish.claim("last_stop", place)] * wish.says("at the end")
        elif several := [each for each in all_of_a_kind(wish, slot) if each.was_planned and not each.day]:
            yield from (wish.claim("sight", PlanEntry(each.name, (each,))) for each in several)
        elif booked := appointment_in(wish, slot):
            yield wish.claim("appointment", timed(wish, Booking(booked.name, booked.is_meal)))
        else:
            yield _sight(wish, slot, towns, old)


def _takes_a_place(wish: Wish) -> bool:
    """Whether it is in place of a sight that was named before. A bare "instead" reaches only within its message."""
    if wish.says("in its place"):
        return True
    is_bare = wish.part.start and wish.says("instead !of") and not (wish.days or wish.take("time"))
    return bool(is_bare) and [each.value[0].day > 0 for each in find_listed(wish.said_before())] == [True]


def remove(wish: Wish) -> Iterator[Claim]:
    things = wish.take("what")
    if wish.days and wish.says("kept_hours"):
        hours_asked(wish)
        yield from filled_again(wish)
        return
    towns = wish.stop_names() if things else []
    if not (things or wish.take("town")):
        yield _meant(wish, PlanEntry("", days=wish.day()), "avoid")
    for slot in things or wish.take("town"):
        yield from _drop(wish, slot, towns, [day for days in wish.days for day in days])


def filled_again(wish: Wish) -> Iterator[Claim]:
    """Takes back a free day, and any hours that were kept free on it."""
    days = tuple(day for named in wish.days for day in named)
    yield wish.claim("free_day", PlanEntry("", days=days), "avoid")
    yield wish.claim(
        "restored", ("kept_free", tuple(each for each in wish.request.kept_free if each.day not in days))
    )


def more(wish: Wish) -> Iterator[Claim]:
    """More of what is already an interest can only be another in the plan."""
    towns = wish.stop_names()
    for slot in needed(wish.take("what") or None):
        interest = interest_in(wish, slot)
        if interest and interest not in wish.request.interests and not (towns or wish.days):
            yield replace(wish.claim("interests", interest), quote=wish.typed(slot))
        else:
            yield _sight(wish, slot, towns, None)


def fewer(wish: Wish) -> Iterator[Claim]:
    if wish.stops() or wish.days:
        raise Declined(_EVERYWHERE)
    for slot in needed(wish.take("what") or None):
        if interest := interest_in(wish, slot):
            yield wish.claim("interests", interest, "less")
        elif kind := kind_in(wish, slot):
            yield wish.limit("only_one", kind)
        elif noun := wish.match(slot, "kind_of_sight"):
            yield wish.limit("only_one", noun.typed.lower())
        else:
            raise Declined(_NOT_PLANNED.format(wish.typed(slot), ""))


def day_trip(wish: Wish) -> Iterator[Claim]:
    if any(listed_as(wish, slot) for slot in wish.take("what")):
        yield from add(wish)
        return
    wish.take("count")
    places = [needed(wish.place(slot)) for slot in wish.take("town", "what")]
    for slot in (each for each in wish.take("old") if not _is_a_time(wish, each)):
        is_the_base = wish.stop(slot) and not wish.says("exchange")
        yield from () if is_the_base else _drop(wish, slot, ())
    for place in [each for each in places if len(places) == 1 or not stop_named(wish.scan, each)] or (None,):
        claim = wish.claim("day_trip", PlanEntry("", days=wish.day(), place=place))
        is_plain = wish.says(
            "<outing> | <for_the_day> | day | trip | go | visit | see | do | over | out | up | down"
        )
        yield claim if is_plain else replace(claim, is_sure=False)


def dish(wish: Wish) -> Iterator[Claim]:
    towns, days, slot = wish.stop_names(), wish.day(), one(wish.take("what"))
    gone = [claim for old in wish.take("old") for claim in _drop(wish, old, ())]
    days = (
        days or tuple(each.day for claim in gone if claim.field == "sight" for each in claim.value.meant)[:1]
    )
    food = wish.typed(slot).removesuffix(" food") if not wish.match(slot, "street") else wish.typed(slot)
    serving = listed_as(wish, slot) or within(mentioning(wish, food, "meal"), towns, days)
    if not serving:
        raise Declined(_NO_DISH.format(wish.typed(slot)))
    yield from gone
    best = min(serving, key=lambda each: each.day)
    yield wish.claim("sight", PlanEntry(food, (best,), days, _hours(wish)))


def _meant(wish: Wish, entry: PlanEntry, op: Op) -> Claim:
    """For "drop it", after words that name one sight."""
    said = wish.said_before()
    found = find_listed(said) if wish.says("<pronoun> | there | its | instead") else []
    named = said.sentence.typed(one(found).start, found[0].end) if found else needed(None)
    return wish.claim("sight", replace(entry, text=named, meant=found[0].value), op)


def _town(wish: Wish, place: Mention, old: Listed | None, *, is_swap: bool) -> Claim:
    """A town that is for one day, or that takes a sight's place, is a day trip."""
    if lengths := [wish.length(slot) for slot in wish.take("count")]:
        return wish.claim("stay", Stay(place, one(lengths).days, is_added=not is_swap), "more")
    if old and not place.is_well_known:  # "somewhere in Trastevere" is no day out
        raise Unread
    if old or wish.days or any(trip.place.text == place.text for trip in wish.request.day_trips):
        return wish.claim(
            "day_trip", PlanEntry("", days=wish.day() or ((old.day,) if old else ()), place=place)
        )
    return wish.claim("stops", place, "add")


def _sight(wish: Wish, slot: Tagged, towns: Sequence[str], old: Listed | None) -> Claim:
    typed, days = wish.typed(slot), wish.day()
    entry = PlanEntry(typed, days=days, hours=_hours(wish))
    kinds = mentioning(wish, kind_in(wish, slot) or typed) or mentioning(wish, typed, "meal")
    alike = within(kinds, towns or ([old.town] if old else []), ())
    named, planned = within(listed_as(wish, slot), towns, ()), [each for each in alike if each.day]
    if is_any(wish, slot):
        named = []
    elif not named and wish.scan.before("the | that | our", slot.start, 1):
        named = planned
    if named:
        if wish.says("(another | other | different) day") and not days:
            entry = replace(entry, days=tuple(day for day in named[0].days_there if day != named[0].day))
            days = entry.days
        is_in_place = old and not days and old.town == named[0].town
        entry = replace(entry, meant=tuple(named), days=(old.day,) if old and is_in_place else days)
        claim = wish.claim("hotel" if named[0].kind == "hotel" else "sight", entry)
        is_idle = named[0].day and not (
            entry.days or entry.hours or old
        )  # it is planned, so only "keep it" fits
        return replace(claim, is_sure=False) if is_idle and not wish.says("keeping") else claim
    if typed != typed.lower():  # the planner looks for it, and says if no source has it
        return replace(
            wish.claim("sight", entry), is_sure=wish.is_sure and wish.scan.sentence.is_capitalised(slot.start)
        )
    spare = [e for e in within(alike, (), days) if not e.day and e.name not in wish.request.skipped]
    if spare:
        best = max(spare, key=lambda each: mentions(each.name, typed))
        return wish.claim("sight", replace(entry, meant=(best,), days=days or ((old.day,) if old else ())))
    if (interest := interest_in(wish, slot)) and interest not in wish.request.interests and not (old or days):
        return replace(wish.claim("interests", interest), quote=typed)
    if planned and not old:
        raise Declined(_HAS_ALREADY.format("; ".join(f"{e.name}, on day {e.day}" for e in planned[:3])))
    if days and entry.hours and entry.hours.after == entry.hours.before:  # it may be their own
        said = timed(wish, Booking(typed.capitalize()))
        return replace(wish.claim("appointment", said), is_sure=wish.scan.says("booking_word"))
    raise Declined(_NONE_LISTED.format(typed))


def _drop(wish: Wish, slot: Tagged, towns: Sequence[str], days: Sequence[int] = ()) -> Iterator[Claim]:
    typed, place = wish.typed(slot), wish.place(slot)
    is_plural = typed.endswith("s") and typed == typed.lower() and not typed.endswith("ss")
    is_pointed_at = not is_any(wish, slot)
    named = [
        each
        for each in within(listed_as(wish, slot), towns, ())
        if is_pointed_at or not interest_in(wish, slot)
    ]
    planned = [each for each in mentioning(wish, kind_in(wish, slot) or typed) if each.day]
    meant = [e for e in within(named or planned, towns, ()) if not days or e.day in days]
    trips = [trip for trip in wish.request.day_trips if mentions(typed, trip.place.name)]
    if trips or (wish.request.day_trips and wish.match(slot, "outing")):
        yield wish.claim("day_trip", PlanEntry("", place=wish.place(slot) if trips else None), "avoid")
    elif place and (wish.stop(slot) or (is_a_town(wish, slot) and not named)):
        yield wish.claim("stops", place, "avoid")
    elif booked := appointment_in(wish, slot):
        yield wish.claim("appointment", Booking(booked.name), "avoid")
    elif several := [each for each in within(all_of_a_kind(wish, slot), towns, ()) if each.day]:
        several = [each for each in several if not days or each.day in days] or needed(None)
        yield from (wish.claim("sight", PlanEntry(each.name, (each,)), "avoid") for each in several)
    elif meant and (named or not is_plural) and (named or is_pointed_at or len(meant) == 1):
        yield wish.claim(
            "hotel" if meant[0].kind == "hotel" else "sight", PlanEntry(typed, tuple(meant)), "avoid"
        )
    elif towns or days:
        if not meant:
            raise Declined(_NOT_PLANNED.format(typed, " there" if towns else " then"))
        yield from (wish.claim("sight", PlanEntry(each.name, (each,)), "avoid") for each in meant)
    elif (interest := interest_in(wish, slot)) and not wish.match(slot, "narrow_kind"):
        yield wish.claim("interests", interest, "avoid")
    elif kind := kind_in(wish, slot):
        yield wish.limit("unwanted", kind)
    elif interest:
        yield wish.claim("interests", interest, "avoid")
    else:
        raise Declined(_NOT_PLANNED.format(typed, ""))


def _hours(wish: Wish) -> Window | None:
    meal = next(
        (
            window
            for name, window in MEALS.items()
            if wish.says(f"!(before | after) <token> {name} | {name} (at | on)")
        ),
        None,
    )
    if said := hours_asked(wish, is_late=meal == MEALS["dinner"]):
        return Window(after=said.moment, before=said.moment) if said.moment else said.window
    return meal


def _is_a_time(wish: Wish, slot: Span) -> bool:
    scan = wish.alone(slot)
    for pattern in ("plan_day", "window", "<weekday> | <month> | #ordinal | <any_time> | <stay_unit>"):
        scan.take(pattern)
    return not scan.unread


HANDLERS: dict[str, Handler] = {
    "add": add, "remove": remove, "more": more, "fewer": fewer, "day_trip": day_trip, "dish": dish,
}  # fmt: skip
