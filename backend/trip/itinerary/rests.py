"""Says on which days a plan could not keep the daily rest, or the hours that were to be free."""

import datetime as dt
from collections.abc import Iterator

from backend.domain import words
from backend.domain.request import TripRequest, Window
from backend.trip.itinerary.clocks import minute_of
from backend.trip.itinerary.fixtures import REST, span_of
from backend.trip.itinerary.plan import Item, Trip


def time_not_kept(trip: Trip, request: TripRequest) -> Iterator[str]:
    for each in (each for each in request.kept_free if each.day <= len(trip.days)):
        day = trip.days[each.day - 1].date
        if item := _in_the_way(trip, day, each.hours):
            yield f"{words.day(day)} is not all free {words.window(each.hours)}: it has {_said(item)}."
    if request.rest is None:
        return
    rests, lost = {item.start.date(): item for item in trip.items if item.title == REST}, []
    for day in (each.date for each in trip.days):
        if rest := rests.get(day):
            if (minute_of(rest.start, day), minute_of(rest.end, day)) != span_of(request.rest):
                yield f"The rest on {words.day(day)} has to be from {rest.start:%H:%M} to {rest.end:%H:%M}."
        elif _in_the_way(trip, day, request.rest) or _is_between_stops(trip, day, request.rest):
            lost.append(day)
    if lost:
        yield (
            f"The daily rest does not fit on {words.listed(map(words.day, lost))}: "
            "you are travelling, away or booked then."
        )


def _in_the_way(trip: Trip, day: dt.date, hours: Window) -> Item | None:
    start, end = span_of(hours)
    busy = (item for item in trip.items if item.kind not in ("free", "stay"))
    return next((i for i in busy if minute_of(i.start, day) < end and start < minute_of(i.end, day)), None)


def _is_between_stops(trip: Trip, day: dt.date, hours: Window) -> bool:
    start, end = span_of(hours)
    if (
        not trip.items
        or end <= minute_of(trip.items[0].start, day)
        or start >= minute_of(trip.items[-1].end, day)
    ):
        return False
    return not any(minute_of(s.arrives, day) <= start and end <= minute_of(s.leaves, day) for s in trip.route)


def _said(item: Item) -> str:
    return f"“{item.title}” at {item.start:%H:%M}"
