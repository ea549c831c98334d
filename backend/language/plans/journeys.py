"""Wishes about the flights out and home, and the journeys between stops."""

from collections.abc import Iterator
from dataclasses import replace
from datetime import time
from functools import partial

from backend.domain.request import Window
from backend.language.claims import Claim, Op, Transfer
from backend.language.dates.days import Day
from backend.language.dates.phrases import DatePhrase
from backend.language.plans.when import date_in, direction, hours_asked, hours_in, moment_of
from backend.language.plans.wish import Declined, Handler, Wish, fixed, needed, one
from backend.language.rules.plan_parts import stop_named
from backend.language.values import DAY_MINUTES, Hours, Step, airline_code, clock, minutes_in

_BY_DAY = Window(after=time(7), before=time(18))
_LEAST_SHIFT_MINUTES = 60
_BY_DAY_ONLY = (
    "I plan journeys between stops only by day, since every night has a room, so nothing has changed. "
    "For one by day, say “by {}”."
)


def flight(name: str, wish: Wish) -> Iterator[Claim]:
    """A day of the plan on which that flight already is only says which flight. So does its present hour."""
    wish.take("town")
    olds = [moment_of(said) for slot in wish.take("old") if (said := hours_in(wish, slot))]
    meant = [way for way, at in wish.shown.times.items() if any(_is_alike(at, old) for old in olds)]
    name = meant[0] if len(meant) == 1 and name in wish.shown.times else name
    ways = wish.only(wish.part).find("one_of_two_ways")
    if ways and name in ("departs", "returns") and not meant:
        name = "departs" if ways[0].meaning == "start" else "returns"
    is_of_the_last_day = any(
        wish.is_on(s, wish.request.nights + 1) and not wish.is_on(s, 1) for s in wish.take("day")
    )
    if is_of_the_last_day and wish.take("time") and not wish.says("out | outbound | there | instead"):
        name = {"departs": "returns", "arrives": "lands_home"}.get(name, name)
    if name == "lands_home" and not (
        is_of_the_last_day or wish.take("town", "day") or wish.says("home | back | return")
    ):
        name = "arrives"
    is_home, claims = name in ("returns", "lands_home"), list[Claim]()
    end, own, leaving = (
        ("end_date", wish.request.nights + 1, "returns") if is_home else ("start_date", 1, "departs")
    )
    shift, counts, hours = direction(wish), wish.take("count"), _hours(wish, wish.shown.times.get(name))
    if len(meant) == 1 and not (shift or hours or wish.take("day")):  # "the 6:40 is criminal"
        shift = "more" if wish.shown.times[meant[0]] < time(12) else "less"
    for slot in wish.take("day"):
        if not ((hours or shift) and wish.is_on(slot, own)):
            claim = wish.claim(end, date_in(wish, slot, own))
            is_in_passing = hours and not wish.says(
                "<leaving> | <coming_home> | fly | instead | <moving> | land | arrive"
            )
            claims.append(replace(claim, is_sure=False) if is_in_passing else claim)
    if claims and not is_home and wish.says("<keep_end> | <same_end>") and (last := wish.request.end_date):
        claims.append(wish.claim("end_date", DatePhrase(0, 0, "", "day", last, last, Day(fixed=last))))
    if hours:
        claims.append(wish.claim(name, *hours))
    elif shift and counts and (unit := wish.match(one(counts), "unit")):
        claims.append(wish.claim(end, Step(unit.meaning, wish.count(counts[0])), shift))
    elif shift and not claims and (now := wish.shown.times.get(leaving)) and not counts:
        claims.append(wish.claim(leaving, Hours(_shifted(now, shift))))
    elif shift and not claims:
        claims.append(wish.claim(leaving, minutes_in(needed(wish.match(one(counts), "clock_span"))), shift))
    yield from needed(claims or None)


def both_flights(wish: Wish) -> Iterator[Claim]:
    hours, shift = _hours(wish), direction(wish)
    for name in ("departs", "returns"):
        if hours:
            yield wish.claim(name, *hours)
        elif wish.says("early") and shift != "less":
            yield wish.claim(name, Hours(Window(after=time(9))))
        else:
            yield wish.claim(name, "", shift) if shift else wish.claim(name, Hours(_BY_DAY))


def ride(wish: Wish) -> Iterator[Claim]:
    wish.take("what")
    transfer = _transfer(wish)
    hours = _hours(wish, transfer.departs)
    if hours and hours[1] == "set":
        window = hours[0].window
    else:
        away: Op = "more" if transfer.departs < time(12) else "less"
        window = _shifted(transfer.departs, away if hours else needed(direction(wish)))
    yield wish.claim("sets_off_for", (transfer.town, window))


def mode(wish: Wish) -> Iterator[Claim]:
    """Those who refuse to fly take the train."""
    wanted, refused = (
        [found.meaning for slot in wish.take(tag) if (found := wish.match(slot, "ride_mode"))]
        for tag in ("what", "old")
    )
    if not wanted and not refused:
        wanted = [
            each.meaning for each in wish.only(wish.part).find("ride_mode") if each.meaning not in refused
        ]
    route = list(wish.shown.nights)
    left = [town.name for slot in wish.take("old") if (town := stop_named(wish.scan, wish.stop(slot)))]
    places = [
        each
        for each in wish.places()
        if not any(entry.kind in ("country", "region") for entry in each.candidates)
        or stop_named(wish.scan, each)
    ]
    named = [*left, *(needed(stop_named(wish.scan, each)).name for each in places)]
    # A journey is known by where it goes.
    towns = (
        (max(named, key=route.index),)
        if places
        else tuple(route[route.index(each) + 1 :][0] for each in left if each != route[-1])
    )
    if not towns and wish.says("between | inside | within | internal"):  # and so not the way there and back
        towns = tuple(route[1:])
    by = wanted[0] if wanted else "train" if {"plane", "bus"} & {*refused} else needed(None)
    if wish.says("by_night") and not wish.says("refusal"):
        raise Declined(_BY_DAY_ONLY.format(by))
    yield replace(wish.claim("travel_by", by), stops=towns)


def airline(op: Op, wish: Wish) -> Iterator[Claim]:
    for slot in needed(wish.take("what") or None):
        yield wish.claim("carriers", needed(airline_code(wish.typed(slot), {})), op)


def hire_car(wish: Wish) -> Iterator[Claim]:
    """It is for the whole route, and the reply says so."""
    wish.take("what", "town")
    yield wish.claim("hire_car", True)


def nonstop(wish: Wish) -> Iterator[Claim]:
    """It holds both ways, so a wish for one way is only offered."""
    is_one_way = wish.says("one_way_only") and not wish.says("both | each way | and (back | home)")
    yield replace(wish.claim("nonstop", True), is_sure=wish.is_sure and not is_one_way)


def _hours(wish: Wish, now: time | None = None) -> tuple[Hours, Op] | None:
    """ "Not before 9" is after 9, and to refuse the night is to travel by day."""
    said = hours_asked(wish)
    slots = [slot for slot in wish.take("time") if hours_in(wish, slot)]
    is_refused = bool(slots) and wish.is_refused(slots[0])
    if wish.says("by_daylight") or (
        wish.says("at_night") and (is_refused or (said is None and not wish.says("why")))
    ):
        return (said if said and said.moment else Hours(_BY_DAY)), "set"
    if (
        said and now and not said.moment and (shift := direction(wish)) and not is_refused
    ):  # "later in the morning"
        moved, asked = _shifted(now, shift), said.window
        if asked.after and asked.before and asked.after <= now <= asked.before:
            return Hours(Window(after=moved.after or asked.after, before=moved.before or asked.before)), "set"
    if said is None or not is_refused:
        return (said, "set") if said else None
    after, before = said.window.after, said.window.before
    if after and before:
        return said, "avoid"
    return Hours(Window(after=before, before=after)), "set"


def _shifted(departs: time, shift: Op) -> Window:
    minute = 60 * departs.hour + departs.minute
    if shift == "more":
        return Window(after=clock(min(minute + _LEAST_SHIFT_MINUTES, DAY_MINUTES - 1)))
    return Window(before=clock(max(minute - _LEAST_SHIFT_MINUTES, 1)))


def _is_alike(departs: time, said: time | None) -> bool:
    """ "The 7:15" may be in the evening, and "the 7am" may leave at 07:05."""
    return said is not None and said.hour % 12 == departs.hour % 12 and said.minute in (0, departs.minute)


def _transfer(wish: Wish) -> Transfer:
    """The journey that its towns, its day or its present hour point at."""
    rides, named = list(wish.shown.transfers), wish.stop_names()
    left = [town.name for slot in wish.take("old") if (town := stop_named(wish.scan, wish.stop(slot)))]
    if wish.says("leave | leaving") and not wish.says("to | for") and not left:
        left, named = named, []
    olds = [moment_of(said) for slot in wish.take("old") if (said := hours_in(wish, slot))]
    for test in (
        lambda each: not named or each.town == named[-1],
        lambda each: not left or each.origin in left,
        lambda each: not wish.days or each.day in wish.day(),
    ):
        rides = list(filter(test, rides))
    alike = [each for each in rides if any(_is_alike(each.departs, at) for at in olds)]
    if len(rides := alike or rides) == 1:
        return rides[0]
    if not rides:
        raise Declined("The plan has no such journey between its stops, so nothing has changed.")
    raise Declined(f"Which journey? Say, for example, “a later train to {rides[0].town}”.")


HANDLERS: dict[str, Handler] = {
    "flight_out": partial(flight, "departs"), "flight_home": partial(flight, "returns"),
    "land_out": partial(flight, "arrives"), "land_home": partial(flight, "lands_home"),
    "flights_time": both_flights, "ride": ride, "mode": mode, "nonstop": nonstop,
    "airline": partial(airline, "set"), "no_airline": partial(airline, "avoid"),
    "hire_car": hire_car, "no_hire_car": fixed("hire_car", op="drop"),
    "cheaper_flights": fixed("fare_style", "cheap"), "nicer_flights": fixed("fare_style", "comfort"),
    "has_tickets": fixed("has_tickets", True), "taxis": fixed("limit", ("by_taxi", True)),
}  # fmt: skip
