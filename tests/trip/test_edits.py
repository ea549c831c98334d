"""Sequences of edits on made-up research: what an edit does not name is unchanged, and undo restores."""

import datetime as dt
from dataclasses import replace
from itertools import pairwise
from random import Random

import pytest

from backend.domain import words
from backend.domain.details import Flight
from backend.domain.money import Rate
from backend.domain.request import Appointment, DayTrip, Pin, StopWishes, Window
from backend.domain.request.trip import KeptFree
from backend.trip.itinerary.assemble import assemble
from backend.trip.itinerary.changes import differences
from backend.trip.itinerary.clocks import minute_of
from backend.trip.itinerary.findings import Findings
from backend.trip.itinerary.fixtures import KEPT_FREE, REST, span_of
from backend.trip.itinerary.meals import meal_at
from backend.trip.itinerary.overland import overland
from backend.trip.itinerary.rests import time_not_kept
from backend.trip.itinerary.route import plan_route
from backend.trip.itinerary.searches import label, rides_for
from backend.trip.itinerary.verify import find_flaws
from backend.trip.itinerary.versions import kept_for, version_of
from backend.trip.itinerary.wishes import Wishes, dated
from tests.trip.test_itinerary import HOUR, NOW, items_of, leg, offer, place, researched, sights_in


class Planned:
    def __init__(self, seed, **asked):
        self.route, self.wishes, self.findings = researched(seed, days=9, count=24, **asked)
        siena = sights_in(place("Siena"), self.wishes.span[0], Random(seed), 6)
        self.findings += Findings(sights={"Siena": siena})
        self.versions, self.dropped_from = [], {}
        self.trip = self.change()

    def change(self, is_undo=False, **changes):
        self.wishes = wishes = self.wishes.asking(**changes)
        kept = kept_for(wishes.request, self.versions, is_undo=is_undo)
        self.trip = assemble(self.route, wishes, self.findings, NOW, kept=kept)
        self.versions.append(version_of(wishes.request, self.route.places, (), self.trip))
        self.flaws = find_flaws(self.trip, wishes, self.findings)
        is_hemmed_in = wishes.request.appointments and wishes.request.rest
        assert {flaw.check for flaw in self.flaws} <= ({"wishes", "meals"} if is_hemmed_in else {"wishes"})
        return self.trip


def days_of(trip):
    named = items_of(trip, "visit", "event", "meal")
    return {
        number: [(item.start, item.title) for item in named if item.url and item.start.date() == day.date]
        for number, day in enumerate(trip.days, 1)
    }


def journeys_of(trip):
    """Without their notes, which say to eat on the way when that day has no room for a meal."""
    return [item.but(note="") for item in items_of(trip, "travel")]


def day_of(trip, name):
    return next((number for number, day in days_of(trip).items() if name in dict(map(reversed, day))), None)


def taking_in(before, after, number):
    """The days that now have what that day had."""
    return {day_of(after, name) for _, name in days_of(before).get(number, ())}


def skip(planned, dice):
    name, request = dice.choice(items_of(planned.trip, "visit")).title, planned.wishes.request
    day, before = day_of(planned.trip, name), days_of(planned.trip)
    pinned = tuple(pin for pin in request.pinned if pin.name != name)
    after = planned.change(skipped=(*request.skipped, name), pinned=pinned)
    assert days_of(after)[day] == [each for each in before[day] if each[1] != name]
    planned.dropped_from[name] = day
    return {day}


def pin(planned, dice):
    """Adds a sight, moves one, or puts one back."""
    stop, request = dice.choice(planned.trip.route), planned.wishes.request
    name = dice.choice([sight for sight in planned.findings.sights[stop.name] if sight.kind == "see"]).name
    there = [n for n, day in enumerate(planned.trip.days, 1) if stop.first_day < day.date < stop.last_day]
    days, was_on = dice.choice([(), (dice.choice(there),)]), day_of(planned.trip, name)
    before = planned.trip
    # What it displaces may take the place that it was dropped from.
    dropped_from = planned.dropped_from.pop(name, None)
    after = planned.change(
        pinned=(*(each for each in request.pinned if each.name != name), Pin(name=name, days=days)),
        skipped=tuple(each for each in request.skipped if each != name),
    )
    now_on = day_of(after, name)
    if any(name in said for said in after.unmet):
        assert now_on == was_on
        planned.wishes = planned.wishes.asking(pinned=request.pinned, skipped=request.skipped)
        planned.versions.pop()
    else:
        assert now_on and now_on in (days or [now_on])
    return {was_on, now_on, dropped_from, *taking_in(before, after, now_on)}


def rehouse(planned, dice):
    town, before = dice.choice(planned.trip.stops), planned.trip.route
    wishes = {town: StopWishes(room_style=dice.choice(["cheap", "comfort"]))}
    after = planned.change(at_stops={**planned.wishes.request.at_stops, **wishes})
    assert [stop for stop in after.route if stop.name != town] == [
        stop for stop in before if stop.name != town
    ]
    return set()


def passport(planned, dice):
    planned.change(passport=dice.choice(["IE", "IN", "CA"]))
    return set()


def _hours(dice):
    start = dice.randrange(9 * 60, 20 * 60, 30)
    return start, min(dice.choice([60, 90, 150, 210, 300]), 23 * 60 - start)


def _window(start, length):
    return Window(after=dt.time(*divmod(start, 60)), before=dt.time(*divmod(start + length, 60)))


def _a_day_there(planned, dice):
    route = planned.trip.route
    return dice.choice(
        [d.date for d in planned.trip.days if any(s.first_day < d.date < s.last_day for s in route)]
    )


def book(planned, dice):
    day, (start, length), request = _a_day_there(planned, dice), _hours(dice), planned.wishes.request
    booking = Appointment(name=f"Tour {day}", date=day, at=dt.time(*divmod(start, 60)), minutes=length)
    planned.change(appointments=(*(each for each in request.appointments if each.date != day), booking))
    return {request.number_of(day)}


def keep_free(planned, dice):
    day, hours, request = _a_day_there(planned, dice), _window(*_hours(dice)), planned.wishes.request
    number = request.number_of(day)
    others = (each for each in request.kept_free if each.day != number)
    planned.change(kept_free=(*others, KeptFree(day=number, hours=hours)))
    return {number}


def nap(planned, dice):
    planned.change(rest=_window(dice.randrange(12 * 60, 15 * 60, 30), dice.choice([60, 90, 120])))


def a_later_train(planned, dice):
    hours = _window(dice.randrange(9 * 60, 19 * 60, 60), 60)
    first, second = planned.route.bases
    planned.route = replace(planned.route, bases=(first, replace(second, left_for=hours)))
    planned.change(sets_off_for={second.place.name: hours})


def meals_of(trip):
    return {(item.start.date(), meal_at(item.start)) for item in items_of(trip, "meal")}


@pytest.mark.parametrize(
    "seed", [*range(8), *(pytest.param(n, marks=pytest.mark.soak) for n in range(8, 80))]
)
def test_no_edit_costs_a_meal_a_rest_or_free_hours_without_saying_so(seed):
    dice, planned = Random(seed), Planned(seed, children=seed % 2)
    for edit in dice.choices([book, book, keep_free, keep_free, nap, a_later_train, pin], k=6):
        before = planned.trip
        edit(planned, dice)
        trip, request = planned.trip, planned.wishes.request
        told = " ".join((*differences(before, trip, request), *time_not_kept(trip, request)))

        for day, meal in meals_of(before) - meals_of(trip):
            failed = f"{words.day(day)} has no time for {meal.lower()}." in [f.detail for f in planned.flaws]
            assert failed or f"{meal.lower()} on {words.day(day)} is" in told
        for day in trip.days[1:-1] if request.rest else ():
            rests = any(item.title in (REST, KEPT_FREE) for item in day.items)
            is_idle = all(item.kind == "free" for item in day.items)
            assert rests or is_idle or words.day(day.date) in told.partition("daily rest")[2]
        for each in request.kept_free:
            (start, end), day = span_of(each.hours), trip.days[each.day - 1]
            for item in (item for item in day.items if item.kind != "free" and not item.is_own):
                assert minute_of(item.end, day.date) <= start or minute_of(item.start, day.date) >= end


@pytest.mark.parametrize("children", [0, 1])
def test_lunch_moves_for_a_booking_and_stays_there_through_other_edits(children):
    planned = Planned(1, children=children)
    day = planned.trip.days[2].date

    booked = planned.change(
        appointments=(Appointment(name="Prayers", date=day, at=dt.time(12), minutes=150),)
    )

    assert (day, "Lunch") in meals_of(booked)
    assert planned.change(passport="IE").days == booked.days


def test_a_day_whose_lunch_became_free_time_fails_the_check_on_meals():
    planned = Planned(1)
    day = planned.trip.days[2]
    noon = day.items[0].start.replace(hour=11, minute=0)
    idle = day.items[0].but(start=noon, end=noon + 5 * HOUR, kind="free", title="Free time", note="")
    days = tuple(each.but(items=(idle, day.items[-1])) if each is day else each for each in planned.trip.days)

    flaws = find_flaws(planned.trip.but(days=days), planned.wishes, planned.findings)

    assert f"{words.day(day.date)} has no time for lunch." in [flaw.detail for flaw in flaws]


@pytest.mark.parametrize(
    "seed", [*range(12), *(pytest.param(n, marks=pytest.mark.soak) for n in range(12, 80))]
)
def test_an_edit_changes_only_the_days_that_it_names_and_undo_restores_each(seed):
    dice, planned = Random(seed), Planned(seed, children=seed % 2)
    history = []
    for edit in dice.choices([skip, pin, pin, rehouse, passport, book, keep_free], k=8):
        before, request = planned.trip, planned.wishes.request
        touched = edit(planned, dice)

        changed = {number for number, day in days_of(planned.trip).items() if day != days_of(before)[number]}
        assert changed <= touched, edit.__name__
        assert journeys_of(planned.trip) == journeys_of(before)
        history += [(request, before)] if all(request != each for each, _ in history) else []

    for request, trip in reversed(history):
        if sum(version.request == request for version in planned.versions) == 1:
            assert days_of(planned.change(is_undo=True, **dict(request))) == days_of(trip)


def test_a_day_trip_takes_one_day_and_gives_it_back():
    planned = Planned(1)
    before = days_of(planned.trip)

    away = planned.change(day_trips=(DayTrip(place=place("Siena")),))
    [number] = [number for number, day in enumerate(away.days, 1) if day.day_trip]
    back = planned.change(day_trips=())

    assert away.days[number - 1].place == "Florence"
    assert all(title.startswith("Siena") for _, title in days_of(away)[number])
    assert {n for n in before if before[n] != days_of(away)[n]} == {number}
    assert days_of(back)[number] and not any("Siena" in item.title for item in items_of(back))


def test_two_days_change_places():
    planned = Planned(2)
    titles = {
        n: {title for _, title in day if "Concert" not in title} for n, day in days_of(planned.trip).items()
    }

    after = days_of(planned.change(swapped_days=((3, 4),)))

    assert titles[4] & {title for _, title in after[3]}
    assert titles[3] & {title for _, title in after[4]} and not titles[3] & {title for _, title in after[3]}


def test_a_move_that_overfills_a_day_sends_a_sight_the_other_way():
    planned = Planned(0, most_sights=2)
    moved = next(item for item in planned.trip.days[3].items if item.kind == "visit")

    after = planned.change(pinned=(Pin(name=moved.title, days=(3,)),))

    assert day_of(after, moved.title) == 3
    assert [sum(item.kind == "visit" for item in day.items) for day in after.days[2:4]] == [2, 2]


@pytest.mark.parametrize("seed", range(3))
def test_a_meal_is_near_only_a_sight_that_was_just_left(seed):
    route, wishes, findings = researched(seed)
    sights = {town: tuple(s for s in listed if s.kind != "eat") for town, listed in findings.sights.items()}

    items = assemble(route, wishes, replace(findings, sights=sights), NOW).items

    near = [(a, b) for a, b in pairwise(items) if " near " in b.title]
    assert near and all(b.title.endswith(a.title) and b.start - a.end < HOUR for a, b in near)


def test_a_long_trip_has_a_lighter_day():
    days = Planned(3).trip.days

    [light] = [
        day for day in days if day.items[0].title == "A slow morning" and day.items[1].start.hour >= 11
    ][:1]
    assert 1 <= sum(item.kind == "visit" for item in light.items) <= 2


@pytest.mark.parametrize(("hours", "taken", "is_said"), [((4, 13), 13, False), ((3, 4), None, True)])
def test_no_journey_sets_off_in_the_night_while_another_is_on_offer(hours, taken, is_said):
    route, wishes, findings = researched(1)
    [search] = [each for each in rides_for(route.out, wishes) if each.category == "flight"]
    fares = tuple(
        offer(f"at {hour}", hour**2, Flight(outbound=leg("LHR", "FCO", route.out.date, hour)))
        for hour in hours
    )
    route = plan_route(wishes, route.places)

    trip = assemble(route, wishes, replace(findings, offers=findings.offers | {label(search): fares}), NOW)

    assert items_of(trip, "travel")[0].start.hour in ([taken] if taken else hours)
    assert any("too early" in said for said in trip.unmet) is is_said


def test_tokyo_to_kyoto_is_a_train_with_a_link_and_an_estimate_though_a_flight_is_cheaper():
    towns = [place("Tokyo"), place("Kyoto")]
    wishes = dated(Wishes().asking(destination=towns[0], days=6, adults=2, currency="EUR"), NOW.date())
    route = plan_route(wishes, towns)
    [hop] = route.transfers
    [search] = [each for each in rides_for(hop, wishes, every_way=True) if each.category == "flight"]
    fare = offer("cheap", 60, Flight(outbound=leg("HND", "KIX", hop.date, 10)))
    rate = Rate(base="USD", quote="EUR", rate=1, date=NOW.date())
    findings = Findings(
        offers={label(search): (fare.but(total=fare.total.but(currency="EUR")),)}, rates=(rate,)
    )

    trip = assemble(route, wishes, findings, NOW)

    [train] = [item for item in items_of(trip, "travel") if item.url]
    [line] = [line for line in trip.budget.lines if line.category == "travel"]
    assert (train.title, line.basis, line.url) == ("Train from Tokyo to Kyoto", "estimate", train.url)
    assert 100 < line.amount < 250 and "estimated" in train.note


@pytest.mark.parametrize(
    ("origin", "destination", "mode"),
    [
        ("London", "Paris", "train"),
        ("Dublin", "Belfast", "train"),
        ("Lima", "Ica", "bus"),
        ("Naples, Italy", "Palermo", None),
        ("Barcelona", "Palma", None),
        ("Athens", "Santorini", None),
        ("London", "Dublin", None),
        ("Helsinki", "Tallinn", None),
        ("Manila", "Davao", None),
    ],
)
def test_no_train_is_estimated_over_water(origin, destination, mode):
    land = overland(place(origin), place(destination))
    assert (land and land.mode) == mode
