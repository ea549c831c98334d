"""Days are planned around appointments, and within the limits that hold on every day."""

import datetime as dt
from random import Random

import pytest
from icalendar import Calendar

from backend.domain.details import Stay
from backend.domain.request import Appointment, Budget, Pin, Window
from backend.domain.request.trip import KeptFree
from backend.features.export.calendar import trip_calendar
from backend.trip.itinerary.findings import Findings
from backend.trip.itinerary.fixtures import KEPT_FREE, REST
from backend.trip.itinerary.plan import Plan
from backend.trip.itinerary.repair import struck_out
from backend.trip.itinerary.research import Sight
from backend.trip.itinerary.route import plan_route
from backend.trip.itinerary.searches import label, stay_for
from backend.trip.itinerary.unmet import cautions
from backend.trip.itinerary.verify import find_flaws
from backend.trip.itinerary.versions import Saving, kept_for, version_of
from backend.trip.itinerary.writeup import write_plan
from backend.trip.tools.client import ToolFailed
from tests.trip.test_edits import Planned, days_of
from tests.trip.test_itinerary import NOW, items_of, offer, place


def whole_days(trip):
    return [day for day in trip.days if any(s.arrives.date() < day.date < s.last_day for s in trip.route)]


@pytest.mark.parametrize("seed", range(8))
def test_an_appointment_is_kept_and_disturbs_no_other_day(seed):
    planned, dice = Planned(seed), Random(seed)
    before, day = days_of(planned.trip), dice.choice(whole_days(planned.trip)).date
    at, is_meal = dice.choice([(dt.time(7, 10), False), (dt.time(14), False), (dt.time(22, 15), True)])
    booked = Appointment(name="Ours", date=day, at=at, minutes=90, is_meal=is_meal)

    trip = planned.change(appointments=(booked,))

    assert [(item.start.date(), item.start.time()) for item in trip.items if item.is_own] == [(day, at)]
    number = (day - trip.days[0].date).days + 1
    assert {**days_of(trip), number: None} == {**before, number: None}
    assert sum(item.kind == "meal" and item.start.hour >= 17 for item in trip.days[number - 1].items) <= 1
    assert planned.change().days == trip.days
    assert not any(item.is_own for item in planned.change(appointments=()).items)


def test_an_appointment_outside_the_trip_is_an_unmet_wish():
    trip = Planned(1).change(
        appointments=(Appointment(name="Opera", date="2028-01-01", at="19:00", minutes=90),)
    )
    assert trip.unmet[-1].startswith("Opera, on Sat 1 Jan at 19:00, is not in the days")


@pytest.mark.parametrize("is_later", [False, True])
@pytest.mark.parametrize("seed", range(4))
def test_daily_limits_hold_on_every_day(seed, is_later):
    limits = {
        "rest": Window(after=dt.time(13), before=dt.time(15)),
        "most_sights": 2,
        "day_ends": dt.time(17),
        "dinner": Window(after=dt.time(20)),
        "free_sights": True,
    }
    planned = Planned(seed) if is_later else Planned(seed, **limits)
    trip = planned.change(**limits)
    paid = {s.name for town in planned.findings.sights.values() for s in town if s.price and s.price.amount}

    sights = items_of(trip, "visit", "event")
    assert sights
    assert all(item.end.time() <= dt.time(17) and item.title not in paid for item in sights)
    for day in whole_days(trip):
        assert sum(item in sights for item in day.items) <= 2
        if any(item in sights for item in day.items):
            assert [(i.start.hour, i.end.hour) for i in day.items if i.title == REST] == [(13, 15)]
            assert [i.start.hour >= 20 for i in day.items if i.kind == "meal"] == [False, True]


def museums(trip):
    return [item for item in items_of(trip, "visit") if "Museum" in item.title]


@pytest.mark.parametrize("seed", range(4))
def test_fewer_of_a_kind_keeps_some_and_empties_no_day(seed):
    planned = Planned(seed)
    before = planned.trip

    after = planned.change(dislikes=("museums",), fewer=("museums",))

    for town in before.stops:
        was, now = (sum(item.title.startswith(town) for item in museums(trip)) for trip in (before, after))
        assert was // 2 <= now <= was
    assert len(museums(after)) < len(museums(before))
    assert {i.start.date() for i in items_of(before, "visit")} <= {
        i.start.date() for i in items_of(after, "visit")
    }
    assert planned.change().days == after.days


def test_one_of_a_kind_is_enough_for_the_whole_trip():
    planned = Planned(0)
    assert len(museums(planned.trip)) > 1
    assert len(museums(planned.change(only_one=("museum",)))) == 1


def test_a_family_is_not_sent_to_every_aquarium():
    planned = Planned(0, children=2)
    sights = {
        town: tuple(s.but(name=f"{town} Aquarium {n}", fame=1) if n < 3 else s for n, s in enumerate(listed))
        for town, listed in planned.findings.sights.items()
    }
    planned.findings, planned.versions = Findings(offers=planned.findings.offers, sights=sights), []

    assert 1 <= sum("Aquarium" in item.title for item in items_of(planned.change(), "visit")) <= 2


@pytest.mark.parametrize("seed", range(4))
def test_a_sight_that_is_put_back_has_its_old_time(seed):
    planned = Planned(seed)
    before, names = days_of(planned.trip), [item.title for item in items_of(planned.trip, "visit")]
    planned.change(skipped=(names[2], names[-2]))

    assert days_of(planned.change(skipped=())) == before


def test_nights_go_from_the_stop_that_was_named_and_the_route_ends_where_asked():
    wishes, towns = Planned(0).wishes, [place(name) for name in ("Rome", "Florence", "Venice")]

    def nights(**asked):
        return {base.place.name: base.nights for base in plan_route(wishes.asking(**asked), towns).bases}

    was = nights()
    assert nights(extra_nights={"Venice": 1, "Florence": -1}) == was | {
        "Venice": was["Venice"] + 1,
        "Florence": was["Florence"] - 1,
    }
    assert list(nights(first_stop="Florence", last_stop="Rome")) == ["Florence", "Venice", "Rome"]


def test_a_hotel_with_a_pool_is_chosen_and_its_commission_is_shown():
    planned = Planned(0)
    base = planned.route.bases[0]
    key = label(stay_for(base, planned.wishes))
    pool = offer("Lido", 900, Stay(amenities=("Outdoor pool",))).but(
        commission="The site may earn from this link."
    )
    planned.findings += Findings(offers={key: (*planned.findings.offers[key], pool)})

    trip = planned.change(amenities=("pool",))

    assert trip.route[0].stay.title == "Lido"
    assert list(cautions(trip, planned.wishes, planned.findings)) == [
        f"No source confirms pool at the stay in {trip.stops[1]}. Ask before you book."
    ]
    response = write_plan(Plan(run_id="r", session_id="s", trip=trip), planned.wishes, planned.findings)
    assert all(pool.commission in line for line in response.splitlines() if "Lido" in line and "](" in line)
    assert pool.commission in response


def test_a_free_day_with_a_journey_says_so():
    planned = Planned(0)
    day = (planned.trip.route[1].first_day - planned.wishes.span[0]).days + 1
    trip = planned.change(free_days=(day,))
    assert any(
        "is kept free, but it has a journey" in said
        for said in cautions(trip, planned.wishes, planned.findings)
    )


async def test_an_appointment_reaches_the_calendar_and_versions_are_compared(chat):
    await chat.say("3 days in Lisbon starting 12 July")
    plan = await chat.say("We have Oceanario tickets for 13 July at 9am")

    events = Calendar.from_ical(trip_calendar(plan, NOW)).walk("VEVENT")
    assert [f"{e['dtstart'].dt:%d %H:%M}" for e in events if "Oceanario" in e["summary"]] == ["13 09:00"]
    assert all(check.passed for check in plan.trip.checks)
    answer = (await chat.say("What's the difference between this and version 1?")).answer
    assert answer.startswith("Since version 1: your booking: Oceanario")
    assert "on a passport from Malaysia" in (await chat.say("Do I need a visa? I'm Malaysian")).reply


async def test_a_guide_with_only_towns_gives_a_route_with_open_days(chat, tamper):
    async def only_towns(call, name, arguments):
        if name == "fetch_events_api" and "start_date" not in arguments:
            return await call(name, arguments)
        raise ToolFailed("It is down.")

    tamper(only_towns)
    plan = await chat.say("Two weeks in Italy in September, staying with friends")

    assert (plan.status, len(plan.trip.stops), items_of(plan.trip, "visit")) == ("partial", 4, [])
    assert len((await chat.say(f"skip {plan.trip.stops[-1]}")).trip.stops) == 3


@pytest.mark.soak
async def test_a_plan_stands_when_nothing_can_be_had_for_a_change(chat, tamper):
    async def down(call, name, arguments):
        raise ToolFailed("It is down.")

    before = await chat.say("3 days in Lisbon in October, staying with friends")
    tamper(down)

    plan = await chat.say("swap Lisbon for Porto")

    assert (plan.trip, "stays as it is" in plan.question) == (before.trip, True)
    assert "Lisbon: 2 nights" in (await chat.say("Which nights are we in Lisbon?")).answer


@pytest.mark.parametrize("seed", range(3))
def test_a_wish_for_one_day_changes_that_day_alone(seed):
    planned = Planned(seed)
    before, day = days_of(planned.trip), whole_days(planned.trip)[0].date
    number = planned.wishes.request.number_of(day)

    trip = planned.change(
        kept_free=(KeptFree(day=number, hours=Window(after=dt.time(6), before=dt.time(11))),),
        most_on_day={number: 1},
    )

    visits = [item for item in trip.days[number - 1].items if item.kind == "visit"]
    assert len(visits) <= 1 and all(item.start.hour >= 11 for item in visits)
    assert {**days_of(trip), number: None} == {**before, number: None}


def test_a_day_without_its_lunch_fails_a_check_and_is_given_one():
    planned = Planned(1)
    day = whole_days(planned.trip)[0]
    hungry = day.but(items=tuple(item for item in day.items if item.kind != "meal" or item.start.hour >= 17))
    trip = planned.trip.but(days=tuple(hungry if each is day else each for each in planned.trip.days))

    flaws = find_flaws(trip, planned.wishes, planned.findings)

    assert [flaw.check for flaw in flaws] == ["meals"]
    assert not find_flaws(struck_out(trip, flaws), planned.wishes, planned.findings)


@pytest.mark.parametrize(("amount", "is_kept"), [(50, True), (150, True), (10**6, False)])
def test_savings_stay_until_the_budget_has_room(amount, is_kept):
    planned = Planned(1)
    request = planned.wishes.request.but(budget=Budget(amount=100, currency="USD"))
    version = version_of(request, (), (Saving.NO_TICKETS,), planned.trip)

    kept = kept_for(request.but(budget=Budget(amount=amount, currency="USD")), [version])

    assert bool(kept.savings) == is_kept


NAP = Window(after=dt.time(13, 30), before=dt.time(15))


def pin_a_museum(planned, hour):
    """On a whole day. It takes most of a morning, and is shut before the afternoon has room for it."""
    day = whole_days(planned.trip)[0]
    town, listed = place(day.place), planned.findings.sights[day.place]
    museum = Sight(
        name="Science Museum",
        kind="see",
        url="https://guide.example/",
        hours="Mo-Su 10:00-17:00",
        latitude=town.latitude + 0.02,
        longitude=town.longitude,
    )
    planned.findings += Findings(sights={day.place: (*listed, museum)})
    number = planned.wishes.request.number_of(day.date)
    pin = Pin(name=museum.name, days=(number,), hours=hour and Window(after=hour, before=hour))
    return planned.change(pinned=(pin,)).days[number - 1]


@pytest.mark.parametrize("hour", [None, dt.time(10)])
@pytest.mark.parametrize("seed", range(3))
def test_lunch_moves_for_a_pin_and_still_comes_before_the_nap(seed, hour):
    planned = Planned(seed, children=2, rest=NAP)

    day = pin_a_museum(planned, hour)

    starts = {item.title: item.start.time() for item in day.items}
    lunch = next(item for item in day.items if item.kind == "meal")
    assert starts["Science Museum"] < lunch.start.time() < starts[REST] == NAP.after
    assert planned.change().days[planned.wishes.request.number_of(day.date) - 1] == day


def test_a_pin_in_the_hours_of_the_nap_is_refused_for_that_reason():
    planned = Planned(0, children=2, rest=NAP)
    pin_a_museum(planned, dt.time(14))
    assert any(
        said.endswith("at 14:00, around your daily rest (13:30–15:00).") for said in planned.trip.unmet
    )


@pytest.mark.parametrize("seed", range(4))
def test_a_free_afternoon_keeps_the_morning_and_covers_the_nap(seed):
    planned = Planned(seed, children=2, rest=NAP)
    day = whole_days(planned.trip)[0]
    number = planned.wishes.request.number_of(day.date)
    free = KeptFree(day=number, hours=Window(after=dt.time(14), before=dt.time(18)))

    items = planned.change(kept_free=(free,)).days[number - 1].items

    had = [item for item in day.items if item.kind == "visit"]
    visits = {item.title for item in items if item.kind == "visit"}
    assert {item.title for item in had if item.start.hour < 13} <= visits <= {item.title for item in had}
    assert [(i.start.time(), i.end.hour) for i in items if i.title == KEPT_FREE] == [(NAP.after, 18)]
