"""What differs between two plans, in words."""

from collections.abc import Collection, Iterator

from backend.domain import words
from backend.domain.money import Money
from backend.domain.request import TripRequest
from backend.trip.itinerary.mealtimes import meals_in_passing
from backend.trip.itinerary.passages import UNKNOWN_MEANS
from backend.trip.itinerary.plan import Item, Trip

MOST_NAMED, MOST_DAYS_NAMED = 5, 3
NEW_ROUTE = "the route is now"


def differences(before: Trip, after: Trip, request: TripRequest) -> Iterator[str]:
    """What the request names itself, such as a sight that it leaves out, is not said again."""
    if set(before.stops) != set(after.stops) and len(after.stops) > 1:
        yield f"{NEW_ROUTE} {words.listed(after.stops)}"
    if gone := [stop for stop in before.stops if stop not in after.stops]:
        yield f"no longer staying in {words.listed(gone)}"
    yield from _stops(before, after)
    yield from _journeys(before, after)
    yield from _sights(before, after, request.skipped)
    yield from _meals(before, after)
    was, now = before.budget, after.budget
    if (was.currency, was.lacks_essentials) == (now.currency, now.lacks_essentials) and round(
        now.total - was.total
    ):
        difference = Money(amount=round(abs(now.total - was.total), 0), currency=now.currency)
        yield f"{difference.written(request.country)} {'more' if now.total > was.total else 'less'} in all"


def _stops(before: Trip, after: Trip) -> Iterator[str]:
    earlier = {stop.name: stop for stop in before.route}
    pairs = [(earlier[stop.name], stop) for stop in after.route if stop.name in earlier]
    if nights := [
        f"{new.name} {words.count(new.nights, 'night')} (was {old.nights})"
        for old, new in pairs
        if old.nights != new.nights
    ]:
        yield from [words.listed(nights)] if len(after.route) > 1 else ()
    for old, new in pairs:
        if new.stay and old.stay and new.stay.title != old.stay.title:
            yield f"{new.stay.title} in place of {old.stay.title} in {new.name}"
        elif new.stay and not old.stay:
            yield f"{new.stay.title} in {new.name}"


def _journeys(before: Trip, after: Trip) -> Iterator[str]:
    earlier = {(item.title, item.start) for item in before.items}
    for item in after.items:
        if (
            item.kind == "travel"
            and item.url
            and item.start < item.end
            and (item.title, item.start) not in earlier
        ):
            yield journey_said(item)


def journey_said(item: Item) -> str:
    if item.title.startswith(UNKNOWN_MEANS):
        return f"{item.title} on {words.day(item.start)}, at a time that no source has confirmed"
    day = f" on {words.day(item.end)}" * (item.end.date() != item.start.date())
    return f"{item.title}, {_when(item)}, arriving{day} at {item.end:%H:%M}"


def _sights(before: Trip, after: Trip, skipped: Collection[str]) -> Iterator[str]:
    """Only in the towns that both plans have, since a new town's sights are all new."""
    shared, shift = set(before.stops) & set(after.stops), after.days[0].date - before.days[0].date

    def venues(trip: Trip) -> dict[str, Item]:
        stops = [stop for stop in trip.route if stop.name in shared]
        named = (item for item in trip.items if item.url and item.kind in ("visit", "event", "meal"))
        there = (item for item in named if any(s.arrives <= item.start < s.leaves for s in stops))
        # Sights come before places to eat, since a long list is cut short.
        return {item.title: item for item in sorted(there, key=lambda item: item.kind == "meal")}

    old, new = venues(before), venues(after)
    is_redated = [(s.name, s.first_day + shift) for s in before.route] != [
        (s.name, s.first_day) for s in after.route
    ]
    both = [(old[name], item) for name, item in new.items() if name in old and not is_redated]
    moved = [
        item for was, item in both if item.start.date() not in (was.start.date() + shift, was.start.date())
    ]
    retimed = [item for was, item in both if item not in moved and item.start.time() != was.start.time()]
    for verb, items, joint in (
        ("added", [i for n, i in new.items() if n not in old], "on"),
        ("moved", moved, "to"),
    ):
        if len(items) > 2:
            yield f"{verb} {words.first_few([item.title for item in items], MOST_NAMED)}"
        else:
            yield from (f"{verb} {item.title} {joint} {_when(item)}" for item in items)
    booked = [item.title for item in after.items if item.is_own]
    gone = (name for name in old if name not in new and name not in skipped)
    if dropped := [name for name in gone if not any(title.endswith(name) for title in booked)]:
        yield f"dropped {words.first_few(dropped, MOST_NAMED)}"
    if days := sorted({item.start.date() for item in retimed}):
        is_few = len(days) <= MOST_DAYS_NAMED
        yield f"new times on {words.listed(map(words.day, days)) if is_few else words.count(len(days), 'day')}"


def _meals(before: Trip, after: Trip) -> Iterator[str]:
    """Those that have lost their own time."""
    shift = after.days[0].date - before.days[0].date
    had = {(each, meal) for day, meal, _ in meals_in_passing(before.days) for each in (day, day + shift)}
    for day, meal, item in meals_in_passing(after.days):
        if (day, meal) not in had:
            own = f"during {item.title}" if item.is_own else "in the time kept free"
            during = "on the way" if item.kind == "travel" else own
            yield f"{meal.lower()} on {words.day(day)} is {during}"


def _when(item: Item) -> str:
    return f"{words.day(item.start)} at {item.start:%H:%M}"
