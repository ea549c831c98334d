"""Puts a trip together from the route and the findings: journeys, stays, days and costs."""

import datetime as dt
from collections import Counter
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace

from backend.domain.offer import Offer
from backend.domain.place import Place, point_of
from backend.domain.request import Pin, Window
from backend.trip.itinerary.bookings import journey, moment_of_travel, with_the_stay
from backend.trip.itinerary.budget import costs_of
from backend.trip.itinerary.choosing import Chooser, pins_by_town, spared_of
from backend.trip.itinerary.clocks import at, clock, each_day, local, minute_of, minutes
from backend.trip.itinerary.days import DayPlanner
from backend.trip.itinerary.findings import Findings
from backend.trip.itinerary.fixtures import fixed_slots, hour_meant, minute_at, stretched
from backend.trip.itinerary.items import items_of
from backend.trip.itinerary.meals import with_meals
from backend.trip.itinerary.mealtimes import with_every_meal
from backend.trip.itinerary.outings import Outing, base_for, outing_for
from backend.trip.itinerary.passages import Passage
from backend.trip.itinerary.plan import Day, Item, Stop, Trip
from backend.trip.itinerary.research import Sight
from backend.trip.itinerary.route import Base, Route, zone_of
from backend.trip.itinerary.searches import car_for, label
from backend.trip.itinerary.stays import choose_stay, position
from backend.trip.itinerary.timetable import Frame, lay_out
from backend.trip.itinerary.travel import choose_travel
from backend.trip.itinerary.unmet import unmet_in
from backend.trip.itinerary.versions import AFRESH, Saving, Version, saving
from backend.trip.itinerary.wishes import Wishes

SETTLING_MINUTES, SLEEP_MINUTES, SLACK_MINUTES = 30, 9 * 60, 45
AFTER_ARRIVING, BEFORE_LEAVING = minutes(90), minutes(180)
"""Between the door and a journey that the travellers have booked themselves."""
LONG_JOURNEY = dt.timedelta(hours=10)
DAYS_TO_A_LIGHT_ONE = 5
AFTER_SITTING_DOWN_MINUTES = 135


def assemble(
    route: Route,
    wishes: Wishes,
    findings: Findings,
    now: dt.datetime,
    savings: Collection[Saving] = (),
    kept: Version = AFRESH,
) -> Trip:
    kept, wishes = kept.with_savings(savings), wishes.but(request=saving(wishes.request, savings))
    travel = choose_travel(route, wishes, findings, kept.journeys)
    ways = (travel.out, *travel.transfers, travel.home)
    stops = [
        _stop(base, way_in, way_on, wishes, now).but(stay=_stay(base, wishes, findings, kept))
        for base, way_in, way_on in zip(route.bases, ways, ways[1:], strict=False)
    ]
    paid_visits = 0 if Saving.NO_TICKETS in savings else 2 if Saving.FEWER_TICKETS in savings else None
    filler = _Filler(route, wishes, findings, kept, paid_visits, pins_by_town(wishes, findings))
    car = (
        next(iter(findings.offers.get(label(car_for(route, wishes)), ())), None)
        if wishes.request.hire_car
        else None
    )
    light, items = _light_days(stops, wishes), [*journey(travel.out, from_home=True)]
    for base, stop, way_in, way_on in zip(route.bases, stops, ways, ways[1:], strict=False):
        usual = _frames(stop, way_in, wishes, findings.sights.get(stop.name, ()))
        frames = [replace(frame, is_light=frame.day in light) for frame in usual]
        items += _arriving(stop, way_in, wishes, car) if stop is stops[0] else ()
        filled = sorted(filler.fill(base, stop, frames), key=lambda item: item.start)
        is_settled = wishes.request.is_there and stop is stops[0] and not way_in and bool(stop.own_stay)
        items += with_the_stay(stop, filled, frames, is_settled=is_settled)
        items += _leaving(stop, way_on, wishes, car) if stop is stops[-1] else ()
        items += journey(way_on)
    days = with_every_meal(_by_day(items, stops, filler.outings, wishes), stops)
    trip = Trip(
        stops=tuple(stop.name for stop in stops),
        route=tuple(stops),
        days=days,
        budget=costs_of(stops, days, travel, filler.outings, car, wishes, findings),
    )
    return trip.but(unmet=(*filler.unmet, *unmet_in(trip, travel, wishes, findings)))


@dataclass
class _Filler:
    """Fills each stop in turn, with what they share: the sights that are used, and the day trips."""

    route: Route
    wishes: Wishes
    findings: Findings
    kept: Version
    paid_visits: int | None
    pins: Mapping[str, Mapping[str, Pin]]
    used: set[str] = field(default_factory=set)
    seen: Counter[str] = field(default_factory=Counter)
    outings: list[Outing] = field(default_factory=list)
    unmet: list[str] = field(default_factory=list)

    def fill(self, base: Base, stop: Stop, frames: Sequence[Frame]) -> Iterator[Item]:
        earlier, wishes = self.kept.items_at(stop), self.wishes
        frames, pinned = (
            list(frames),
            {day for pin in wishes.request.pinned for day in wishes.dates_of(pin.days)},
        )
        pinned |= {each.date for each in wishes.request.appointments}
        shift = found[1] if (found := self.kept.stop_like(stop)) else dt.timedelta()
        for trip in (each for each in wishes.request.day_trips if base_for(each, self.route) is base):
            was_on = (day := self.kept.day_trips.get(trip.place.name)) and day + shift
            preferred = [was_on] if was_on else [frame.day for frame in frames if frame.day not in pinned]
            outing = outing_for(trip, base, frames, wishes, self.findings, preferred)
            if isinstance(outing, str):
                self.unmet.append(outing)
                continue
            self.outings.append(outing)
            frame = next(each for each in frames if each.day == outing.frame.day)
            frames.remove(frame)
            yield from self._outing(outing, frame, earlier, was_on)
        yield from self._planner(base.place, earlier).fill(frames, self.kept.days_at(stop))

    def _outing(
        self, outing: Outing, frame: Frame, earlier: Sequence[Item], was_on: dt.date | None
    ) -> Iterator[Item]:
        shift = frame.day - (was_on or frame.day)
        there = [
            item.but(start=item.start + shift, end=item.end + shift)
            for item in earlier
            if item.start.date() == was_on and minute_of(item.start, was_on) < outing.frame.closes
        ]
        yield from journey(outing.there)
        yield from replace(self._planner(outing.place, there), is_away=True).fill(
            [outing.frame], {frame.day: False} if there else {}
        )
        yield from journey(outing.back)
        evening = replace(frame, opens=minute_of(outing.back.arrives, frame.day))
        booked = fixed_slots(evening, self.wishes.request, (), may_rest=False)
        asked = self.wishes.request.dinner
        hour = self.wishes.request.meal_time("Dinner", frame.day) or (asked and asked.after)
        dinner = minute_at(hour) if hour else clock(18, 30)
        dinner = max(dinner, evening.opens + SETTLING_MINUTES)
        booked = booked and with_meals(booked, evening, self.wishes)
        if booked and (layout := lay_out(booked, evening)):
            yield from items_of(booked, layout, evening, outing.back.hop.destination, self.wishes)
        elif dinner + 75 <= frame.closes:
            start = at(frame.day, dinner, outing.back.arrives.tzinfo or dt.UTC)
            yield Item(start=start, end=start + minutes(75), kind="meal", title="Dinner")

    def _planner(self, place: Place, earlier: Sequence[Item]) -> DayPlanner:
        names = {item.title for item in earlier}
        # A sight that another stop has kept is not this one's to take.
        others = {item.title.casefold() for item in self.kept.items if item.url and item.title not in names}
        towns = {stop.name for stop in self.kept.stops} - {place.name}
        theirs = {s.name.casefold() for town in towns for s in self.findings.sights.get(town, ())} & others
        listed = self.findings.sights.get(place.name, ())
        spared = spared_of(listed, earlier, self.wishes.request, self.kept.planned_for)
        chooser = Chooser(
            place, self.wishes, self.findings, self.pins.get(place.name, {}), names, self.seen, theirs, spared
        )
        return DayPlanner(chooser, self.used, self.paid_visits, earlier, self.kept.planned_for)


def _stay(base: Base, wishes: Wishes, findings: Findings, kept: Version) -> Offer | None:
    is_needed = base.nights and not wishes.request.at_stop(base.place.name).own_stay
    return choose_stay(base, wishes, findings, kept.stays.get(base.place.name)) if is_needed else None


def _stop(
    base: Base, way_in: Passage | None, way_on: Passage | None, wishes: Wishes, now: dt.datetime
) -> Stop:
    """With no journey of ours at an end, the travellers' own times count."""
    request, zone, (latitude, longitude) = wishes.request, zone_of(base.place), point_of(base.place)

    def own(day: dt.date, window: Window) -> dt.datetime:
        return at(day, minute_at(hour_meant(window)), zone)

    starts = request.starts_on.get(1)
    soonest = local(now.replace(minute=0, second=0, microsecond=0) + minutes(120), zone)
    arrives = (
        own(base.first_day, request.arrives) + AFTER_ARRIVING
        if request.arrives
        else at(base.first_day, minute_at(starts) - SETTLING_MINUTES if starts else clock(9, 30), zone)
    )
    arrives = way_in.gets_in if way_in else arrives
    leaves = (
        own(base.last_day, request.returns) - BEFORE_LEAVING
        if request.returns
        else at(base.last_day, clock(18 if wishes.days > 1 else 21), zone)
    )
    return Stop(
        name=base.place.name,
        country=base.place.country,
        latitude=latitude,
        longitude=longitude,
        first_day=base.first_day,
        last_day=base.last_day,
        nights=base.nights,
        arrives=arrives if way_in and way_in.is_timed else max(arrives, soonest),
        leaves=way_on.sets_off if way_on else leaves,
        own_stay=request.at_stop(base.place.name).own_stay or None,
    )


def _arriving(stop: Stop, way_in: Passage | None, wishes: Wishes, car: Offer | None) -> Iterator[Item]:
    if way_in is None and wishes.request.arrives:
        yield moment_of_travel(stop.arrives - AFTER_ARRIVING, f"You arrive in {stop.name}")
    if wishes.request.hire_car:
        yield moment_of_travel(stop.arrives, f"Pick up the hire car{f': {car.title}' if car else ''}", car)


def _leaving(stop: Stop, way_on: Passage | None, wishes: Wishes, car: Offer | None) -> Iterator[Item]:
    if wishes.request.hire_car:
        yield moment_of_travel(stop.leaves, "Return the hire car", car)
    if way_on is None and wishes.request.returns:
        yield moment_of_travel(stop.leaves, "Set off for your journey home").but(
            end=stop.leaves + BEFORE_LEAVING
        )


def _frames(stop: Stop, way_in: Passage | None, wishes: Wishes, listed: Sequence[Sight]) -> Iterator[Frame]:
    base = position(stop.stay) or (stop.latitude, stop.longitude)
    needs_sleep = not 5 <= stop.arrives.hour < 22
    ready = stop.arrives + minutes(SLEEP_MINUTES if needs_sleep else SETTLING_MINUTES)
    was_hard = way_in is not None and (
        way_in.gets_in - way_in.sets_off >= LONG_JOURNEY or way_in.sets_off.hour < 5
    )
    bedtime = clock(21) if wishes.has_children else clock(22) if wishes.request.for_women else clock(23, 30)
    if (dinner := wishes.request.dinner) and dinner.after:
        bedtime = max(bedtime, minute_at(dinner.after) + AFTER_SITTING_DOWN_MINUTES)
    for day in each_day(stop.first_day, stop.last_day):
        starts = wishes.request.starts_on.get(wishes.request.number_of(day))
        late = wishes.request.meal_time("Dinner", day)
        opens = max(minute_at(starts) if starts else wishes.morning, minute_of(ready, day))
        closes = max(bedtime, minute_at(late) + AFTER_SITTING_DOWN_MINUTES if late else 0)
        closes = min(closes, minute_of(stop.leaves, day))
        slack = (
            SETTLING_MINUTES
            if day == stop.arrives.date()
            else 0
            if starts or wishes.request.day_starts
            else SLACK_MINUTES
        )
        is_tiring, has_a_room = was_hard and day == ready.date(), day < stop.last_day or bool(stop.own_stay)
        frame = Frame(day, opens, closes, base, is_tiring=is_tiring, slack=slack, has_a_room=has_a_room)
        there = minute_of(stop.arrives, day), minute_of(stop.leaves, day)
        if (frame := stretched(frame, there, wishes.request, listed)).closes - frame.opens >= 60:
            yield frame


def _light_days(stops: Sequence[Stop], wishes: Wishes) -> set[dt.date]:
    """About every fifth day, when it is not a day of travel and the trip has some way to go."""
    (last, end), light = wishes.span, set[dt.date]()
    for day in (day for stop in stops for day in each_day(stop.first_day, stop.last_day)[1:-1]):
        if (
            (day - last).days >= DAYS_TO_A_LIGHT_ONE - (not light)
            and (end - day).days >= 2
            and wishes.request.pace != "full"
        ):
            light.add(last := day)
    return light


def _by_day(
    items: Sequence[Item], stops: Sequence[Stop], outings: Sequence[Outing], wishes: Wishes
) -> tuple[Day, ...]:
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
            day_trip=next((outing.place.name for outing in outings if outing.frame.day == day), None),
        )
        for day in each_day(start, end)
    )
