"""Wishes about what to see, do and eat. "Drop it" may be said of a sight, a kind of sight, a town or a booking."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from datetime import time, timedelta

from backend.domain.categories.names import mentions
from backend.domain.request import Appointment, Window
from backend.language.claims import Claim, Listed, Op
from backend.language.dates.days import Day
from backend.language.learned.tags import Tagged
from backend.language.plans.wish import Declined, Handler, Unread, Wish, moment_of, needed, one
from backend.language.rules.listed import also_called, find_listed
from backend.language.rules.plan_parts import stop_named
from backend.language.sentence import Span, tokens_of
from backend.language.values import Booking, Mention, PlanEntry, Stay, minutes_in

_NONE_LISTED = (
    "I found nothing more for “{}” in the sources, so nothing has changed. Ask “what else is there to see?”, or "
    "if you arrange one, say “we have booked” with its name, day and time."
)
_HAS_ALREADY = "The plan already has {}. The sources list no other like it, so nothing has changed."
_NOT_PLANNED = "I find no “{}” in the plan{}, so nothing has changed."
_EVERYWHERE = (
    "“Fewer” holds for the whole trip, so nothing has changed. For one stop or day, say “skip” and a name."
)
_NO_DISH = (
    "No place to eat that is listed there mentions “{}”, so nothing has changed. "
    "If you know one, say “dinner at” with its name, day and time."
)
_WHEN = (
    "Give its day and time, as in “we have booked {} on day 2 at {}”, and the day will be planned around it."
)
_GENERAL = ("visit", "trip", "trips", "tour", "tours", "thing", "things", "stuff", "place", "places", "ride")
_MEALS = {"lunch": Window(after=time(12), before=time(14)), "dinner": Window(after=time(18), before=time(21))}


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
        for first, other in (pair, reversed(pair)):  # both are planned, so they change days
            yield wish.claim("sight", PlanEntry(first.name, (first,), (other.day,)))
        return
    gone = [claim for slot in olds for claim in _drop(wish, slot, ())]
    old = next(
        (each for claim in gone if claim.field == "sight" for each in claim.value.meant if each.day), None
    )
    towns = wish.stop_names() if things else []
    yield from gone
    if not (things or wish.take("town")):
        yield _meant(wish, PlanEntry("", days=wish.day(), hours=_hours(wish)), "set")
    for slot in things or wish.take("town"):
        place = wish.place(slot)
        is_a_town = _is_a_town(wish, slot) and not listed_as(wish, slot)
        if place and is_a_town:
            yield _town(wish, place, old, is_swap=bool(gone))
            yield from [wish.claim("last_stop", place)] * wish.says("at the end")
        elif booked := _appointment(wish, slot):
            yield wish.claim("appointment", _timed(wish, Booking(booked.name, booked.is_meal)))
        else:
            yield _sight(wish, slot, towns, old)


def remove(wish: Wish) -> Iterator[Claim]:
    things = wish.take("what")
    if wish.days and wish.says("kept_hours"):
        wish.hours()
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
        interest = _interest(wish, slot)
        if interest and interest not in wish.request.interests and not (towns or wish.days):
            yield replace(wish.claim("interests", interest), quote=wish.typed(slot))
        else:
            yield _sight(wish, slot, towns, None)


def fewer(wish: Wish) -> Iterator[Claim]:
    if wish.stops() or wish.days:
        raise Declined(_EVERYWHERE)
    for slot in needed(wish.take("what") or None):
        if interest := _interest(wish, slot):
            yield wish.claim("interests", interest, "less")
        elif kind := _kind(wish, slot):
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


def booking(wish: Wish) -> Iterator[Claim]:
    wish.take("town", "who", "count")
    slot = next(iter(wish.take("what")), None)
    if booked := _appointment(wish, slot or wish.part):
        said = _timed(wish, Booking(booked.name, booked.is_meal))
        yield wish.claim("appointment", said if said.day or said.at else needed(None))
        return
    listed = listed_as(wish, slot) if slot else ()
    is_meal = wish.says("meal") or any(each.kind == "meal" for each in listed[:1])
    name = listed[0].name if len({each.name for each in listed}) == 1 else wish.typed(slot) if slot else ""
    if len(wish.days) > 1:  # a booking is known by its name, so each of these has its own
        for day in wish.single_days():
            each = _timed(
                wish, Booking(f"{name[:1].upper() + name[1:] or 'Your appointment'}, day {day}"), (day,)
            )
            yield wish.claim("appointment", each if each.at else needed(None))
        return
    said = _timed(wish, Booking(name[:1].upper() + name[1:], is_meal))
    if not (said.day and said.at):
        raise Declined(_WHEN.format(name or "a tour", "8pm" if is_meal else "10am"))
    if is_meal and not (slot and wish.match(slot, "meal")):
        meal = "Breakfast" if said.at.hour < 11 else "Lunch" if said.at.hour < 17 else "Dinner"
        said = replace(said, name=f"{meal} at {name}" if name else meal)
    yield wish.claim("appointment", replace(said, name=said.name or "Your appointment"))


def dish(wish: Wish) -> Iterator[Claim]:
    towns, days, slot = wish.stop_names(), wish.day(), one(wish.take("what"))
    gone = [claim for old in wish.take("old") for claim in _drop(wish, old, ())]
    days = (
        days or tuple(each.day for claim in gone if claim.field == "sight" for each in claim.value.meant)[:1]
    )
    food = wish.typed(slot).removesuffix(" food") if not wish.match(slot, "street") else wish.typed(slot)
    serving = listed_as(wish, slot) or _there(_like(wish, food, "meal"), towns, days)
    if not serving:
        raise Declined(_NO_DISH.format(wish.typed(slot)))
    yield from gone
    best = min(serving, key=lambda each: each.day)
    yield wish.claim("sight", PlanEntry(food, (best,), days, _hours(wish)))


def _meant(wish: Wish, entry: PlanEntry, op: Op) -> Claim:
    """For "drop it", after words that name one sight."""
    said = wish.said_before()
    found = find_listed(said) if wish.says("<pronoun> | there") else []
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
    kinds = _like(wish, _kind(wish, slot) or typed) or _like(wish, typed, "meal")
    alike = _there(kinds, towns or ([old.town] if old else []), ())
    named, planned = _there(listed_as(wish, slot), towns, ()), [each for each in alike if each.day]
    if _is_any(wish, slot):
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
    spare = [e for e in _there(alike, (), days) if not e.day and e.name not in wish.request.skipped]
    if spare:
        best = max(spare, key=lambda each: mentions(each.name, typed))
        return wish.claim("sight", replace(entry, meant=(best,), days=days or ((old.day,) if old else ())))
    if (interest := _interest(wish, slot)) and interest not in wish.request.interests and not (old or days):
        return replace(wish.claim("interests", interest), quote=typed)
    if planned and not old:
        raise Declined(_HAS_ALREADY.format("; ".join(f"{e.name}, on day {e.day}" for e in planned[:3])))
    raise Declined(_NONE_LISTED.format(typed))


def _drop(wish: Wish, slot: Tagged, towns: Sequence[str], days: Sequence[int] = ()) -> Iterator[Claim]:
    typed, place = wish.typed(slot), wish.place(slot)
    is_plural = typed.endswith("s") and typed == typed.lower() and not typed.endswith("ss")
    is_pointed_at = not _is_any(wish, slot)
    named = [
        each
        for each in _there(listed_as(wish, slot), towns, ())
        if is_pointed_at or not _interest(wish, slot)
    ]
    planned = [each for each in _like(wish, _kind(wish, slot) or typed) if each.day]
    meant = [e for e in _there(named or planned, towns, ()) if not days or e.day in days]
    trips = [trip for trip in wish.request.day_trips if mentions(typed, trip.place.name)]
    if trips or (wish.request.day_trips and wish.match(slot, "outing")):
        yield wish.claim("day_trip", PlanEntry("", place=wish.place(slot) if trips else None), "avoid")
    elif place and (wish.stop(slot) or (_is_a_town(wish, slot) and not named)):
        yield wish.claim("stops", place, "avoid")
    elif booked := _appointment(wish, slot):
        yield wish.claim("appointment", Booking(booked.name), "avoid")
    elif meant and (named or not is_plural) and (named or is_pointed_at or len(meant) == 1):
        yield wish.claim(
            "hotel" if meant[0].kind == "hotel" else "sight", PlanEntry(typed, tuple(meant)), "avoid"
        )
    elif towns or days:
        if not meant:
            raise Declined(_NOT_PLANNED.format(typed, " there" if towns else " then"))
        yield from (wish.claim("sight", PlanEntry(each.name, (each,)), "avoid") for each in meant)
    elif (interest := _interest(wish, slot)) and not wish.match(slot, "narrow_kind"):
        yield wish.claim("interests", interest, "avoid")
    elif kind := _kind(wish, slot):
        yield wish.limit("unwanted", kind)
    elif interest:
        yield wish.claim("interests", interest, "avoid")
    else:
        raise Declined(_NOT_PLANNED.format(typed, ""))


def _is_a_town(wish: Wish, slot: Tagged) -> bool:
    place = wish.place(slot)
    return slot.tag == "town" or bool(
        place and place.is_well_known and wish.scan.word(slot.start - 1) != "the"
    )


def _is_any(wish: Wish, slot: Span) -> bool:
    """Whether it asks for a kind of place, as "a castle" and "museums" do, and not for one."""
    typed = wish.typed(slot)
    if wish.scan.before("the | that | this | our", slot.start, 1) or wish.match(slot, "the | that"):
        return False
    is_led = wish.scan.before("a | an | another | some | more | any | no", slot.start, 1)
    return bool(is_led or _interest(wish, slot)) and (typed == typed.lower() or bool(_interest(wish, slot)))


def listed_as(wish: Wish, slot: Span) -> tuple[Listed, ...]:
    """The places whose name has all of the slot's words."""
    scan = wish.only(slot)
    found = find_listed(scan, is_led=True)
    scan.take("<sight_word> | visit | trip | tour | thing | place | one")
    return found[0].value if len(found) == 1 and not scan.has_content(slot.start, slot.end) else ()


def _kind(wish: Wish, slot: Span) -> str | None:
    """The longest ending of its words that some listing mentions: "hike", of "three hour hike"."""
    said = [wish.scan.word(at) for at in range(slot.start, slot.end) if not wish.scan.is_small(at)]
    said = said[:-1] if said[1:] and said[-1] in _GENERAL else said
    if not said or (wish.typed(slot).istitle() and said[1:]):
        return None
    kinds = (" ".join((*said[at:-1], also_called(said[-1]))) for at in range(len(said)))
    is_loose = wish.part.intent in ("remove", "fewer") or slot in wish.take("old")
    return next((kind for kind in list(kinds)[: None if is_loose else 1] if _like(wish, kind)), None)


def _like(wish: Wish, kind: str, among: str = "sight") -> list[Listed]:
    listed = (each for each in wish.shown.listed if each.kind == among)
    return [each for each in listed if mentions(f"{each.name} {each.summary}", kind)]


def _there(listed: Sequence[Listed], towns: Sequence[str], days: Sequence[int]) -> list[Listed]:
    fitting = (each for each in listed if not towns or each.town in towns)
    return [each for each in fitting if not days or any(day in each.days_there for day in days)]


def _interest(wish: Wish, slot: Span) -> str | None:
    scan = wish.alone(slot)
    found = scan.take("interest")
    scan.take("<sight_word> | time | day | days")
    return found[0].meaning if found and not scan.unread else None


def _appointment(wish: Wish, slot: Span) -> Appointment | None:
    said = [wish.typed(Tagged("", at, at + 1)) for at in tokens_of(slot) if wish.scan.is_content(at)]
    is_whole = slot is not wish.part
    for booked in wish.request.appointments:
        hits = [mentions(booked.name, word) for word in said]
        if hits and (all(hits) if is_whole else any(hits) and wish.says("moving")):
            return booked
    return None


def _timed(wish: Wish, said: Booking, on: tuple[int, ...] = ()) -> Booking:
    is_late = wish.says("supper | table | show | concert | opera") or said.name.startswith("Dinner")
    if len(days := on or wish.day()) > 1:
        said = replace(said, day=one(wish.dates(one(wish.take("day")))).day)
    elif days and (start := wish.request.start_date):
        said = replace(said, day=Day(fixed=start + timedelta(days[0] - 1)))
    hours = wish.hours(is_late=is_late and not wish.says("lunch | brunch | breakfast"))
    if hours is None or not any(wish.match(slot, "any_time") for slot in wish.take("time")):
        return said
    for span in filter(None, (wish.match(slot, "clock_span") for slot in wish.take("count"))):
        said = replace(said, minutes=minutes_in(span))
    if hours.moment and hours.moment < time(8) and not wish.says("am | morning | sunrise | dawn | breakfast"):
        hours = needed(wish.hours(is_late=True))
    after, before = hours.window.after, hours.window.before
    if not hours.moment and after and before and after < before:
        said = replace(said, minutes=60 * (before.hour - after.hour) + before.minute - after.minute)
    return replace(said, at=moment_of(hours))


def _hours(wish: Wish) -> Window | None:
    meal = next(
        (
            window
            for name, window in _MEALS.items()
            if wish.says(f"!(before | after) <token> {name} | {name} (at | on)")
        ),
        None,
    )
    if said := wish.hours(is_late=meal == _MEALS["dinner"]):
        return Window(after=said.moment, before=said.moment) if said.moment else said.window
    return meal


def _is_a_time(wish: Wish, slot: Span) -> bool:
    scan = wish.alone(slot)
    for pattern in ("plan_day", "window", "<weekday> | <month> | #ordinal | <any_time> | <stay_unit>"):
        scan.take(pattern)
    return not scan.unread


HANDLERS: dict[str, Handler] = {
    "add": add, "remove": remove, "more": more, "fewer": fewer, "day_trip": day_trip, "booking": booking, "dish": dish,
}  # fmt: skip
