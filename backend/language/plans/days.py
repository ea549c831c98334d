"""Wishes about how the days are spent: when they start and end, free time, pace and mealtimes."""

from collections.abc import Iterator
from datetime import time
from functools import partial
from typing import Literal

from backend.domain.request import Window
from backend.domain.request.trip import KeptFree, MealTime
from backend.language.claims import Claim
from backend.language.plans.naming import listed_as
from backend.language.plans.sights import filled_again
from backend.language.plans.when import direction, hours_asked, moment_of
from backend.language.plans.wish import Declined, Handler, Wish, fixed, needed, one
from backend.language.usual_hours import (
    AFTER_LUNCH,
    EARLY_DINNER,
    EVENING,
    LATE_DINNER,
    LATE_START,
    REST_MINUTES,
)
from backend.language.values import DAY_MINUTES, Hours, PlanEntry, clock, minutes_in

_DAWN, _LIE_IN_ENDS, _NIGHT = time(6), time(11), time(23)
_PARTS = {
    "05:00-11:59": Window(after=_DAWN, before=time(12)),
    "12:00-17:00": Window(after=AFTER_LUNCH, before=EVENING),
    **dict.fromkeys(("17:00-23:59", "19:00-23:59"), Window(after=EVENING, before=_NIGHT)),
}
_SHIFTED = {
    ("Lunch", "more"): Window(after=time(13, 30)), ("Lunch", "less"): Window(before=time(12)),
    ("Dinner", "more"): LATE_DINNER, ("Dinner", "less"): EARLY_DINNER,
}  # fmt: skip
_WHICH_DAY = "Which day? Say, for example, “{}”."


def lighter(wish: Wish) -> Iterator[Claim]:
    for day in _days_or_ask(wish, "make day 2 lighter"):
        count = sum(each.kind == "sight" and each.day == day for each in wish.shown.listed)
        yield wish.limit("most_on_day", {day: max(1, count - 1 - (count > 3))})


def free(wish: Wish) -> Iterator[Claim]:
    """With no day, the hours are kept free on every one."""
    wish.take("count")
    hours, is_off = _free_hours(wish), wish.says("withdrawing")
    if is_off and wish.days:
        yield from filled_again(wish)
        return
    if (
        not wish.days
        and (hours or wish.says("nap_word"))
        and not wish.says("(rest | free | lazy | full) day")
    ):
        if hours and hours.after and hours.after >= EVENING:
            yield wish.limit("day_ends", None if is_off else hours.after)
        else:
            yield wish.limit("rest", None if is_off else _rest(wish, hours))
        return
    for day in _days_or_ask(wish, "keep day 2 afternoon free"):
        if hours:
            yield wish.limit("kept_free", KeptFree(day=day, hours=hours))
        else:
            yield wish.claim("free_day", PlanEntry("", days=(day,)))


def start(wish: Wish) -> Iterator[Claim]:
    said = hours_asked(wish)
    at = moment_of(said) if said and any(wish.match(slot, "any_time") for slot in wish.take("time")) else None
    at = at.replace(hour=at.hour - 12) if at and at >= EVENING else at
    is_earlier = at is None and direction(wish) == "less"
    for day in wish.single_days():
        if at or is_earlier:
            yield wish.limit("starts_on", {day: at or time(8)})
        else:
            yield wish.limit("kept_free", KeptFree(day=day, hours=Window(after=_DAWN, before=_LIE_IN_ENDS)))
    if not wish.days:
        yield wish.claim("day_starts", Hours(Window(), at or LATE_START), "drop" if is_earlier else "set")


def early_starts(wish: Wish) -> Iterator[Claim]:
    """The model often misses the denial in "I hate getting up early"."""
    if wish.says("refusal") and not wish.says(
        "mind | problem | fine | ok | happy | need | late | later | lie"
    ):
        yield wish.claim("day_starts", Hours(Window(), LATE_START))
    else:
        yield wish.claim("day_starts", op="drop")


def finish(wish: Wish) -> Iterator[Claim]:
    said = hours_asked(wish, is_late=True)
    at = (
        said and any(wish.match(slot, "any_time") for slot in wish.take("time")) and moment_of(said)
    ) or EVENING
    for day in wish.single_days():
        yield wish.limit("kept_free", KeptFree(day=day, hours=Window(after=at, before=max(at, _NIGHT))))
    if not wish.days:
        yield wish.limit("day_ends", at)


def most_sights(wish: Wish) -> Iterator[Claim]:
    count = max(needed(wish.counts() or None))
    yield from (wish.limit("most_on_day", {day: count}) for day in wish.single_days())
    if not wish.days:
        yield wish.limit("most_sights", count)


def swap_days(wish: Wish) -> Iterator[Claim]:
    days = [*wish.single_days(), *(one(day) for slot in wish.take("old") for day in wish.days_of(slot))]
    yield wish.claim("swapped_days", PlanEntry("", days=tuple(days) if len(days) == 2 else needed(None)))


def meal(name: Literal["Lunch", "Dinner"], wish: Wish) -> Iterator[Claim]:
    slots = [slot for slot in wish.take("time") if wish.match(slot, "any_time")]
    places = [
        each for slot in wish.take("what") for each in needed(listed_as(wish, slot) or None) if each.day
    ]
    days = wish.single_days() or [each.day for each in places[:1]]
    if said := hours_asked(wish, is_late=name == "Dinner") if slots else None:
        window = said.window
        if said.moment:
            is_exact = name == "Dinner" and not wish.says("or later | onwards | earliest")
            window = Window(after=said.moment, before=said.moment if is_exact else None)
        elif (wish.is_refused(slots[0]) or wish.says("is too")) and not (window.after and window.before):
            window = Window(after=window.before, before=window.after)
    else:
        window = _SHIFTED[name, needed(direction(wish))]
    at = needed(window.after or window.before)
    if not (time(11) <= at < time(16) if name == "Lunch" else at >= time(16)):
        raise Declined(f"{at:%H:%M} is no hour for {name.lower()} that I can plan, so nothing has changed.")
    yield from (wish.limit("meal_times", MealTime(day=day, meal=name, at=at)) for day in days)
    if not days:
        yield wish.limit(name.lower(), window)


def _days_or_ask(wish: Wish, example: str) -> list[int]:
    if not wish.days:
        raise Declined(_WHICH_DAY.format(example))
    return wish.single_days()


def _free_hours(wish: Wish) -> Window | None:
    said, slots = hours_asked(wish), wish.take("day", "time")
    if said is None:
        return _lasting(wish, AFTER_LUNCH) if wish.says("clock_span") else None
    if not any(wish.match(slot, "any_time") for slot in wish.take("time")):
        parts = [_PARTS.get(found.meaning) for slot in slots if (found := wish.match(slot, "daypart"))]
        if parts and all(parts):
            bounds = [at for part in parts if part for at in (part.after, part.before) if at]
            return Window(after=min(bounds), before=max(bounds))
        return (
            _PARTS["12:00-17:00"]
            if said.window.after == time(13)
            else said.window.but(after=said.window.after or _DAWN, before=said.window.before or _NIGHT)
        )
    if said.moment:
        return _lasting(wish, said.moment)
    return Window(after=said.window.after or _DAWN, before=said.window.before or _NIGHT)


def _rest(wish: Wish, hours: Window | None) -> Window:
    """A nap "in the afternoon" is not the whole of it."""
    is_loose = hours in (None, _PARTS["12:00-17:00"]) and (wish.says("nap_word") or wish.take("count"))
    return _lasting(wish, AFTER_LUNCH) if is_loose or hours is None else hours


def _lasting(wish: Wish, start: time) -> Window:
    spans = [wish.match(slot, "clock_span") or wish.count(slot) for slot in wish.take("count")]
    length = next((60 * each if isinstance(each, int) else minutes_in(each) for each in spans), REST_MINUTES)
    return Window(after=start, before=clock(min(60 * start.hour + start.minute + length, DAY_MINUTES - 1)))


HANDLERS: dict[str, Handler] = {
    "lighter": lighter, "free": free, "start": start, "finish": finish, "most_sights": most_sights,
    "swap_days": swap_days, "lunch": partial(meal, "Lunch"), "dinner": partial(meal, "Dinner"),
    "early_starts": early_starts, "slower": fixed("pace", "slow"), "faster": fixed("pace", "full"),
    "free_sights": fixed("limit", ("free_sights", True)),
}  # fmt: skip
