"""Sees that every lunchtime and dinnertime of a trip has its meal, where a journey leaves the day no room for one."""

import datetime as dt
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise, product

from backend.trip.itinerary.clocks import at, clock, minute_of, minutes
from backend.trip.itinerary.fixtures import KEPT_FREE, REST
from backend.trip.itinerary.items import SPARE
from backend.trip.itinerary.meals import FEEDS, QUICK_MINUTES, USUAL, has_time_for
from backend.trip.itinerary.plan import Day, Item, Stop
from backend.trip.itinerary.timetable import UNKNOWN_WAY_MINUTES

QUICK_MEAL = "Something quick, nearby."
TOO_LATE = "This is too late for dinner out, so eat before you arrive."
UNPACKING_MINUTES = 15


@dataclass(frozen=True)
class Mealtime:
    name: str
    first: int
    last: int
    """The earliest and the latest that it may begin."""

    @property
    def usual(self) -> int:
        return USUAL[self.name]

    def during(self, item: Item) -> str:
        """The note on an item that takes this meal's time."""
        return f"Have {self.name.lower()} {'on the way' if item.kind == 'travel' else 'in this time'}."


MEALTIMES = (
    Mealtime("Lunch", clock(11), clock(15)),
    Mealtime("Dinner", clock(17), clock(22, 30)),
)


def missed(items: Sequence[Item], days: Sequence[dt.date]) -> Iterator[tuple[dt.date, Mealtime]]:
    """The mealtimes within the trip that have no meal, and nothing that says to eat in its course."""
    for day, meal in ((day, meal) for day in days for meal in MEALTIMES) if items else ():
        if not minute_of(items[0].start, day) <= meal.usual < minute_of(items[-1].end, day):
            continue
        today = [item for item in items if item.start.date() <= day <= item.end.date()]
        if not all(item.kind in ("free", "stay") for item in today) and not any(
            _feeds(item, day, meal) for item in today
        ):
            yield day, meal


def _feeds(item: Item, day: dt.date, meal: Mealtime) -> bool:
    start, end = minute_of(item.start, day), minute_of(item.end, day)
    if item.kind == "meal":
        return meal.first <= start <= (clock(16, 59) if meal.name == "Lunch" else clock(24))
    if item.kind == "visit":
        return meal.name == "Lunch" and bool(FEEDS.search(item.note))
    if item.kind == "free" and item.title not in (*SPARE, REST, KEPT_FREE):
        return has_time_for(meal.name, start, end)
    return meal.during(item) in item.note and _can_host(item, day, meal)


def _can_host(item: Item, day: dt.date, meal: Mealtime) -> bool:
    start, end = minute_of(item.start, day), minute_of(item.end, day)
    if item.kind == "travel" or item.title == KEPT_FREE:
        return start < end and start <= meal.last and end > meal.first
    return item.is_own and _is_own_time(item, day, meal)


def _is_own_time(item: Item, day: dt.date, meal: Mealtime) -> bool:
    return item.kind != "travel" and has_time_for(
        meal.name, minute_of(item.start, day), minute_of(item.end, day)
    )


def meals_in_passing(days: Sequence[Day]) -> Iterator[tuple[dt.date, str, Item]]:
    """Each meal that has no time of its own, with the item in whose course it is eaten."""
    items = [item for day in days for item in day.items]
    for day, meal, item in product(days, MEALTIMES, items):
        if meal.during(item) in item.note and _can_host(item, day.date, meal):
            yield day.date, meal.name, item


def with_every_meal(days: Sequence[Day], stops: Sequence[Stop]) -> tuple[Day, ...]:
    """A quick meal goes in a gap. Otherwise the journey, or the travellers' own time, says to eat then."""
    fed = [item for day in days for item in day.items]
    dates = {(item.start, item.title): day.date for day in days for item in day.items}
    for day, meal in list(missed(fed, [day.date for day in days])):
        busy = [item for item in fed if item.title not in SPARE or _away(item, day, meal) > 60]
        hosts = [n for n, item in enumerate(fed) if _can_host(item, day, meal)]
        is_own_time = any(_is_own_time(fed[n], day, meal) for n in hosts)
        if not is_own_time and (gaps := list(_gaps(busy, day, meal, stops))):
            index, start = min(gaps, key=lambda gap: abs(minute_of(gap[1], day) - meal.usual))
            quick = Item(
                start=start, end=start + minutes(QUICK_MINUTES), kind="meal", title=meal.name, note=QUICK_MEAL
            )
            fed = [*busy[:index], quick, *busy[index:]]
        elif hosts:
            index = min(hosts, key=lambda n: _away(fed[n], day, meal))
            fed[index] = fed[index].but(note=f"{fed[index].note} {meal.during(fed[index])}".strip())
            if meal.name == "Dinner" and fed[index].kind == "travel" and index + 1 < len(fed):
                arrival = fed[index + 1]
                if arrival.kind == "stay" and meal.usual < minute_of(arrival.start, day) < clock(24):
                    fed[index + 1] = arrival.but(note=f"{arrival.note} {TOO_LATE}".strip())
    return tuple(
        day.but(items=tuple(i for i in fed if dates.get((i.start, i.title), i.start.date()) == day.date))
        for day in days
    )


def _away(item: Item, day: dt.date, meal: Mealtime) -> int:
    return max(0, minute_of(item.start, day) - meal.usual, meal.usual - minute_of(item.end, day))


def _gaps(
    items: Sequence[Item], day: dt.date, meal: Mealtime, stops: Sequence[Stop]
) -> Iterator[tuple[int, dt.datetime]]:
    for index, (a, b) in enumerate(pairwise(items), 1):
        way = UNKNOWN_WAY_MINUTES if b.kind in ("visit", "event") or a.kind in ("visit", "event") else 0
        earliest = max(minute_of(a.end, day) + UNPACKING_MINUTES * (a.kind == "stay"), meal.first + 30)
        latest = min(minute_of(b.start, day) - way - QUICK_MINUTES, meal.last - 45)
        if earliest <= latest:
            start = at(day, min(max(meal.usual, earliest), latest), a.end.tzinfo or dt.UTC)
            if any(stop.arrives <= start <= stop.leaves - minutes(QUICK_MINUTES) for stop in stops):
                yield index, start
