"""Puts a trip together from the route and the findings: journeys, stays, days and costs."""

import datetime as dt
from collections.abc import Collection, Iterator, Sequence

from backend.domain import words
from backend.domain.address import web_link
from backend.domain.place import point_of
from backend.trip.itinerary.budget import costs_of
from backend.trip.itinerary.clocks import at, clock, each_day, local, minute_of, minutes
from backend.trip.itinerary.days import DayPlanner
from backend.trip.itinerary.findings import Findings
from backend.trip.itinerary.markup import plain
from backend.trip.itinerary.passages import Passage, choose_travel
from backend.trip.itinerary.plan import Day, Item, Stop, Trip
from backend.trip.itinerary.route import Base, Route, zone_of
from backend.trip.itinerary.stays import choose_stay, position
from backend.trip.itinerary.timetable import Frame
from backend.trip.itinerary.versions import AFRESH, Saving, Version
from backend.trip.itinerary.wishes import Wishes

MORNING, CHECK_OUT, CHECK_IN = clock(9), clock(11), clock(15)
SETTLING_MINUTES, SLEEP_MINUTES = 30, 9 * 60
LONG_JOURNEY = dt.timedelta(hours=10)


def assemble(
    route: Route,
    wishes: Wishes,
    findings: Findings,
    now: dt.datetime,
    savings: Collection[Saving] = (),
    kept: Version = AFRESH,
) -> Trip:
    kept = kept.with_savings(savings)
    wishes = wishes.asking(
        room_style="cheap" if Saving.ROOMS in savings else wishes.request.room_style,
        room_style_at={} if Saving.ROOMS in savings else wishes.request.room_style_at,
        meal_style="cheap" if Saving.MEALS in savings else wishes.request.meal_style,
    )
    travel = choose_travel(
        route, wishes, findings, "cheap" if Saving.FARES in savings else wishes.request.fare_style
    )
    paid_visits = 0 if Saving.NO_TICKETS in savings else 2 if Saving.FEWER_TICKETS in savings else None
    ways = (travel.out, *travel.transfers, travel.home)
    stops, items, used = [], list(_journey(travel.out, from_home=True)), set[str]()
    for base, way_in, way_on in zip(route.bases, ways, ways[1:], strict=False):
        stop = _stop(base, way_in, way_on, wishes, now)
        stop = stop.but(
            stay=choose_stay(base, wishes, findings, kept.stays.get(stop.name)) if base.nights else None
        )
        frames = list(_frames(stop, way_in, wishes))
        planner = DayPlanner(base.place, wishes, findings, used, paid_visits, kept.items_at(stop.name))
        there = planner.fill(frames, kept.days_unmoved(stop))
        items += _with_the_stay(stop, sorted(there, key=lambda item: item.start), frames)
        items += _journey(way_on, from_home=False)
        stops.append(stop)
    days = _by_day(items, stops, wishes)
    return Trip(
        stops=tuple(stop.name for stop in stops),
        route=tuple(stops),
        days=days,
        budget=costs_of(stops, days, travel, wishes, findings),
    )


def _stop(
    base: Base, way_in: Passage | None, way_on: Passage | None, wishes: Wishes, now: dt.datetime
) -> Stop:
    zone, (latitude, longitude) = zone_of(base.place), point_of(base.place)
    soonest = local(now.replace(minute=0, second=0, microsecond=0) + minutes(120), zone)
    arrives = way_in.gets_in if way_in else at(base.first_day, clock(9, 30), zone)
    return Stop(
        name=base.place.name,
        country=base.place.country,
        latitude=latitude,
        longitude=longitude,
        first_day=base.first_day,
        last_day=base.last_day,
        nights=base.nights,
        arrives=arrives if way_in and way_in.is_timed else max(arrives, soonest),
        leaves=way_on.sets_off if way_on else at(base.last_day, clock(18 if wishes.days > 1 else 21), zone),
    )


def _frames(stop: Stop, way_in: Passage | None, wishes: Wishes) -> Iterator[Frame]:
    base = position(stop.stay) or (stop.latitude, stop.longitude)
    needs_sleep = not 5 <= stop.arrives.hour < 22
    ready = stop.arrives + minutes(SLEEP_MINUTES if needs_sleep else SETTLING_MINUTES)
    was_hard = way_in is not None and (
        way_in.gets_in - way_in.sets_off >= LONG_JOURNEY or way_in.sets_off.hour < 5
    )
    bedtime = clock(21) if wishes.has_children else clock(22) if wishes.request.for_women else clock(23, 30)
    for day in each_day(stop.first_day, stop.last_day):
        opens, closes = max(MORNING, minute_of(ready, day)), min(bedtime, minute_of(stop.leaves, day))
        if closes - opens >= 60:
            yield Frame(day, opens, closes, base, is_tiring=was_hard and day == ready.date())


def _with_the_stay(stop: Stop, items: list[Item], frames: Sequence[Frame]) -> list[Item]:
    if not stop.nights:
        return items
    name = plain(stop.stay.title, 80) if stop.stay else f"your lodging in {stop.name}"
    point = position(stop.stay) or (None, None)

    def moment(when: dt.datetime, title: str, note: str = "") -> Item:
        url = web_link(stop.stay.url) if stop.stay else None
        return Item(
            start=when,
            end=when,
            kind="stay",
            title=title,
            url=url,
            note=note,
            latitude=point[0],
            longitude=point[1],
        )

    if minute_of(stop.arrives, stop.first_day) < CHECK_IN - 60:
        arrival = moment(
            stop.arrives, f"Leave your bags at {name}", "Rooms are usually ready from mid-afternoon."
        )
    else:
        is_late = minute_of(stop.arrives, stop.first_day) >= clock(22)
        arrival = moment(
            stop.arrives, f"Check in at {name}", "Tell them that you will be late." if is_late else ""
        )
    last_day = [item for item in items if item.start.date() == stop.last_day]
    if last_day:
        # Its offset is that day's own, which a change of the clocks may have moved.
        morning = at(stop.last_day, frames[-1].opens, last_day[0].start.tzinfo or dt.UTC)
        leaving = moment(morning, f"Check out of {name}", "Leave your bags there until you set off.")
    else:
        latest = at(stop.last_day, CHECK_OUT, stop.leaves.tzinfo or dt.UTC)
        leaving = moment(max(min(stop.leaves, latest), stop.arrives), f"Check out of {name}")
    return [arrival, *items[: len(items) - len(last_day)], leaving, *last_day]


def _journey(passage: Passage | None, from_home: bool) -> Iterator[Item]:
    if passage is None:
        return
    if passage.lead and not from_home:
        title = f"To {plain(passage.leaves_from, 80)}"
        yield Item(
            start=passage.sets_off,
            end=passage.departs,
            kind="travel",
            title=title,
            note="With time to spare.",
        )
    offer, length = passage.offer, words.duration((passage.arrives - passage.departs) // minutes(1))
    if passage.is_timed:
        notes = [f"{length}.", *(caveat.text for caveat in (offer.catches if offer else ()))]
        if from_home:
            notes.append(f"Set off by {passage.sets_off:%H:%M}.")
    elif offer:
        notes = [
            "The fare covers this flight, but you choose its time when you book, so the day is kept free."
        ]
    else:
        notes = [f"No suitable departure was found. Judging by the distance, allow about {length}."]
    yield Item(
        start=passage.departs,
        end=passage.arrives,
        kind="travel",
        title=plain(passage.title),
        url=web_link(offer.url) if offer else None,
        note=plain(" ".join(notes)),
    )


def _by_day(items: Sequence[Item], stops: Sequence[Stop], wishes: Wishes) -> tuple[Day, ...]:
    """The items are in time order. Across the date line, one may stay with the day before or after its own."""
    (start, end), by_date = wishes.span, dict[dt.date, list[Item]]()
    day = start
    for item in items:
        day = min(max(day, item.start.date()), end)
        by_date.setdefault(day, []).append(item)
    return tuple(
        Day(
            date=day,
            place=next((stop for stop in reversed(stops) if stop.first_day <= day), stops[0]).name,
            items=tuple(by_date.get(day, ())),
        )
        for day in each_day(start, end)
    )
