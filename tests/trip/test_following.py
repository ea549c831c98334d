"""A plan that a traveller would follow: what an edit displaces, what it cannot have, and how that is said."""

import datetime as dt

import pytest

from backend.domain.inquiry import Inquiry
from backend.domain.request import DayTrip, Pin, Window
from backend.trip.guides.towns import for_interests
from backend.trip.itinerary import tastes
from backend.trip.itinerary.budget import as_shown
from backend.trip.itinerary.notebook import Notebook
from backend.trip.itinerary.outcome import Edit, not_done, way_home
from backend.trip.itinerary.passages import ways_for
from backend.trip.itinerary.plan import Plan
from backend.trip.itinerary.research import Sight
from backend.trip.itinerary.route import most_bases, plan_route
from backend.trip.itinerary.versions import still_assumed
from backend.trip.itinerary.wishes import Wishes, dated
from backend.trip.itinerary.writeup import highlights, write_changed_days
from backend.trip.messages.answers import answer
from tests.trip.test_edits import Planned, day_of
from tests.trip.test_itinerary import NOW, items_of, place
from tests.trip.test_journeys import flown
from tests.trip.test_messages import tour

NEW_ORLEANS = "4 days in New Orleans in March for 4 from Chicago, live music and food"


def visits(day):
    return [item for item in day.items if item.kind == "visit"]


def asked(trip, **inquiry):
    return answer(Plan(run_id="r", session_id="s", trip=trip), Notebook(), Inquiry(**inquiry))[0].splitlines()


def test_a_free_day_sends_its_best_sight_to_another_day():
    planned = Planned(2)
    seen = {item.title for item in items_of(planned.trip, "visit")}
    top = tastes.best_known(sight for sight in planned.findings.sights["Rome"] if sight.name in seen)
    number = day_of(planned.trip, top.name)

    assert day_of(planned.change(free_days=(number,)), top.name) not in (None, number)


def test_a_limit_on_sights_holds_for_one_that_is_added():
    planned = Planned(2, most_sights=2)
    spare = (
        s for s in planned.findings.sights["Rome"] if s.kind == "see" and not day_of(planned.trip, s.name)
    )
    name = next(spare).name

    trip = planned.change(pinned=(Pin(name=name),))

    assert day_of(trip, name) and max(len(visits(day)) for day in trip.days) == 2


def test_a_day_that_a_move_empties_gets_another_sight():
    planned = Planned(2, most_sights=1)
    first, *_ = (
        n
        for n, day in enumerate(planned.trip.days, 1)
        if visits(day) and day.date > planned.trip.route[1].first_day
    )
    [sight] = visits(planned.trip.days[first - 1])

    trip = planned.change(pinned=(Pin(name=sight.title, days=(first + 1,)),))

    assert day_of(trip, sight.title) == first + 1 and visits(trip.days[first - 1])


def test_hours_that_no_flight_has_are_said_once_with_the_nearest():
    fares, noon = {(6, 17): 100, (11, 17): 100, (18, 17): 100}, Window(before=dt.time(12))
    before, was, _ = flown(fares, arrives=noon)
    after, now, findings = flown(fares, arrives=noon, departs=Window(after=dt.time(9), before=dt.time(10)))
    ways = ways_for(plan_route(now, [place("Rome")]).out, now, findings)

    [said] = not_done(Edit(was.request, now.request, before, after), [way[0] for way in ways])

    assert "that leaves 09:00–10:00 and arrives before 12:00. The nearest other leaves at 11:00" in said


@pytest.mark.parametrize(
    ("early", "later", "asked", "hour"),
    [(10, 110, {}, 13), (10, 900, {}, 10), (11, 125, {"pace": "slow"}, 13)],
)
def test_a_dawn_check_out_gives_way_to_a_later_one_at_a_similar_cost(early, later, asked, hour):
    trip, _, _ = flown({(10, early): 100, (10, 13): later}, fare_style="cheap", **asked)

    assert way_home(trip).start.hour == hour


def test_a_late_arrival_has_time_before_dinner_or_says_why_there_is_none():
    arrival, dinner = flown({(14, 17): 100})[0].days[0].items[1:3]
    assert dinner.kind == "meal" and dinner.start > arrival.start

    assert "too late for dinner" in flown({(17, 17): 100})[0].days[0].items[-1].note


def test_a_park_with_two_nights_is_one_base_and_leaves_the_title_short():
    park, towns = place("Kruger National Park"), [place("Cape Town"), place("Johannesburg")]
    wishes = Wishes().asking(destination=towns[0], also_visiting=(towns[1], park), days=13)
    wishes = dated(wishes.asking(nights_at={park.name: 2}), NOW.date())

    assert most_bases(park, wishes, 12) == 1 and wishes.title == "13 days in South Africa"
    bases = plan_route(wishes, [*towns, place("Hoedspruit")]).bases
    assert {base.place.name: base.nights for base in bases}["Hoedspruit"] == 2


def test_the_way_in_to_a_site_ranks_high_for_a_hiker():
    towns = [place(f"{name}, Peru") for name in ("Lima", "Arequipa", "Piura", "Cusco")]

    assert [town.name for town in for_interests(towns, ["hiking"])][:3] == ["Lima", "Cusco", "Arequipa"]
    assert for_interests(towns, ["food"]) == towns


def test_a_town_by_the_sea_ranks_high_for_beaches():
    towns = [place(f"{name}, Spain") for name in ("Madrid", "Toledo", "Seville", "Valencia")]

    assert [town.name for town in for_interests(towns, ["beaches"])][:2] == ["Madrid", "Valencia"]


def test_an_assumption_goes_when_its_subject_changes():
    before = dated(Wishes().asking(destination=place("Rome")), NOW.date())
    start, end = (day + dt.timedelta(10) for day in before.span)

    assert still_assumed(before.asking(start_date=start, end_date=end), before).request.assumptions == (
        "3 days",
    )


def test_highlights_have_each_interest_and_differ_in_kind():
    names = ("Old Palace", "New Palace", "Red Palace", "Sun Temple", "City Zoo", "Ridge Trail")
    sights = [
        Sight(name=n, kind="see", url="https://guide.example/", fame=1 - i / 10) for i, n in enumerate(names)
    ]

    assert [s.name for s in highlights(sights, ["hiking"])] == [
        "Ridge Trail",
        "Old Palace",
        "Sun Temple",
        "City Zoo",
    ]


def test_the_day_of_a_day_trip_and_the_longest_journey_are_answered():
    trip = Planned(1).change(day_trips=(DayTrip(place=place("Siena")),))

    for topic in ("nights", "rides", "times"):
        assert (
            "Siena is a day trip from Florence, on day 8"
            in asked(trip, topic=topic, places=(place("Siena"),))[0]
        )
    longest, *rides = asked(trip, topic="rides")
    assert longest.startswith("The longest is 5 h: Fly FLR") and all("It takes" in ride for ride in rides)


def test_a_changed_day_says_only_what_differs_and_estimates_are_whole():
    trip = tour()[1].trip
    day = trip.days[1]
    gone = visits(day)[0]
    days = (
        trip.days[0],
        day.but(items=tuple(item for item in day.items if item is not gone)),
        *trip.days[2:],
    )

    assert write_changed_days(trip, trip.but(days=days)) == f"- **Wed 27 Oct:** without {gone.title}"
    assert as_shown(trip.budget.lines) % 1 == 0


@pytest.mark.soak
async def test_a_sight_that_cannot_be_had_makes_no_version_and_is_offered_another_time(chat):
    await chat.say(NEW_ORLEANS)
    late = await chat.say("dinner at 8pm")

    closed = await chat.say("add the playhouse on Sunday")
    assert (
        closed.question.startswith("Saffronel Playhouse is closed") and "would fit on Sat" in closed.question
    )
    blocked = await chat.say("add the playhouse on Saturday")
    assert "around your dinner (20:00" in blocked.question
    assert not blocked.is_version and blocked.trip == late.trip and not blocked.request.pinned

    assert day_of((await chat.say("yes")).trip, "Saffronel Playhouse") == 2


@pytest.mark.soak
async def test_a_small_cut_in_the_budget_changes_few_hotels_and_a_deeper_one_more(chat):
    first = await chat.say("12 days in Japan from 3 April for 2 adults")

    def changed(plan):
        return sum(
            a.stay.title != b.stay.title for a, b in zip(first.trip.route, plan.trip.route, strict=True)
        )

    near = await chat.say(f"keep it under ${first.trip.budget.total - 20:.0f}")
    assert changed(near) == 1 and near.trip.budget.total <= near.trip.budget.limit
    deeper = await chat.say(f"keep it under ${near.trip.budget.total - 20:.0f}")
    assert changed(deeper) > 1 and deeper.trip.budget.total <= deeper.trip.budget.limit


@pytest.mark.soak
async def test_a_further_stop_leaves_the_first_stops_days_alone(chat):
    await chat.say("11 days in South Africa in September from Mumbai, Cape Town and Johannesburg")
    before = await chat.say("7 nights in Cape Town and 3 in Johannesburg")

    after = await chat.say("add Kruger National Park for 2 nights")

    assert [stop.nights for stop in after.trip.route] == [7, 3, 2]
    assert after.trip.days[:10] == before.trip.days[:10]
    assert after.reply.count("Hoedspruit") == 1


@pytest.mark.soak
async def test_rules_and_warnings_are_said_once_and_undo_keeps_the_assumptions(chat):
    first = await chat.say(NEW_ORLEANS)
    early = await chat.say("land before noon")
    assert "too early" in early.reply

    visa = await chat.say("do I need a visa? British passport")
    assert visa.reply.count("on a passport from") == 1 and "too early" not in visa.reply
    assert (await chat.say("undo")).request.assumptions == first.request.assumptions


@pytest.mark.soak
async def test_a_hiker_in_peru_gets_cusco_and_is_told_the_day_of_a_day_trip(chat):
    assert "Cusco" in (await chat.say("2 weeks in Peru in June, into hiking and ruins")).trip.stops
    await chat.say("day trip to Machu Picchu")

    assert "a day trip from Cusco, on day" in (await chat.say("which day is machu picchu now?")).answer
