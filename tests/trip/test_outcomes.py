"""What a reply says was done is true of the plan, and what a message does not name stays as it was."""

import datetime as dt
from dataclasses import replace
from random import Random

import pytest

from backend.domain.request import Window
from backend.domain.request.trip import MealTime
from backend.trip.itinerary.meals import meal_at
from backend.trip.itinerary.outcome import Edit, not_done, side_effects, way_home, way_out
from backend.trip.itinerary.route import arriving, plan_route
from backend.trip.itinerary.unmet import cautions
from tests.trip.test_edits import Planned, days_of, journeys_of, rehouse, skip, taking_in
from tests.trip.test_itinerary import items_of
from tests.trip.test_messages import changed, first, tour, turn


def whole_day(planned, dice):
    stop = dice.choice(planned.trip.route)
    return dice.choice(
        [n for n, d in enumerate(planned.trip.days, 1) if stop.first_day < d.date < stop.last_day]
    )


def dine(planned, dice):
    number, at = whole_day(planned, dice), dt.time(dice.randrange(18, 22), dice.choice((0, 30)))
    others = (each for each in planned.wishes.request.meal_times if each.day != number)
    before = planned.trip
    day = planned.change(meal_times=(*others, MealTime(day=number, meal="Dinner", at=at))).days[number - 1]
    assert [i.start.time() for i in day.items if i.kind == "meal" and meal_at(i.start) == "Dinner"] == [at]
    return {number, *taking_in(before, planned.trip, number)}


def lie_in(planned, dice):
    number, at = whole_day(planned, dice), dt.time(dice.randrange(10, 13))
    day = planned.change(starts_on={**planned.wishes.request.starts_on, number: at}).days[number - 1]
    assert all(item.start.time() >= at for item in day.items if item.kind != "free")
    return {number}


@pytest.mark.parametrize(
    "seed", [*range(6), *(pytest.param(n, marks=pytest.mark.soak) for n in range(6, 60))]
)
def test_the_hours_of_one_day_are_kept_and_change_no_other(seed):
    dice, planned = Random(seed), Planned(seed, children=seed % 2)
    for edit in dice.choices([dine, dine, lie_in, lie_in, skip, rehouse], k=6):
        was, before = planned.wishes.request, planned.trip
        touched = edit(planned, dice)

        outcome = Edit(was, planned.wishes.request, before, planned.trip)
        assert {n for n, day in days_of(planned.trip).items() if day != days_of(before)[n]} <= touched
        assert journeys_of(planned.trip) == journeys_of(before)
        assert [*not_done(outcome), *side_effects(outcome)] == []


@pytest.mark.parametrize("seed", range(12))
def test_as_many_nights_move_as_were_asked_for(seed):
    dice, (notebook, plan) = Random(seed), tour()
    (giver, taker), count = dice.sample(plan.trip.route, 2), dice.randint(1, 3)
    wording = dice.choice(
        ["Move {0} nights from {1} to {2}", "{0} fewer nights in {1}", "{0} more nights in {2}"]
    )

    wishes = turn(wording.format(count, giver.name, taker.name)).wishes
    route = arriving(plan_route(wishes, notebook.towns), plan.trip.route[0].first_day)

    nights = {base.place.name: base.nights for base in route.bases}
    assert nights == {giver.name: giver.nights - count, taker.name: taker.nights + count}


def test_an_hour_that_cannot_be_had_is_not_called_done():
    planned = Planned(1)
    was, before = planned.wishes.request, planned.trip

    after = planned.change(meal_times=(MealTime(day=9, meal="Dinner", at=dt.time(23, 30)),))

    [why] = not_done(Edit(was, planned.wishes.request, before, after))
    assert why.startswith("Dinner at 23:30 does not fit")


def test_a_flight_that_no_source_has_leaves_time_for_the_airport_and_fails_a_check():
    planned = Planned(1)
    planned.wishes = planned.wishes.asking(returns=Window(after=dt.time(13), before=dt.time(14)))
    planned.route = plan_route(planned.wishes, planned.route.places)
    planned.findings = replace(planned.findings, offers={})

    trip = planned.change()

    assert way_home(trip).start - items_of(trip, "visit", "meal")[-1].end >= dt.timedelta(hours=3)
    assert any(said.startswith("No source confirms a departure") for said in trip.unmet)


def test_an_interest_that_the_days_lack_is_named():
    planned = Planned(1, interests=("anime",))
    said = list(cautions(planned.trip, planned.wishes, planned.findings))
    assert "The sources list nothing for anime on this route." in said


def test_a_hotel_that_the_edit_does_not_name_is_a_side_effect():
    planned = Planned(1)
    was, before = planned.wishes.request, planned.trip
    after = planned.change(room_style="comfort")

    assert not list(side_effects(Edit(was, was.but(room_style="comfort"), before, after)))
    assert list(side_effects(Edit(was, was.but(skipped=("Zoo",)), before, after)))


@pytest.mark.soak
async def test_one_flight_moves_alone_or_not_at_all(chat):
    plan = await chat.say("4 days in Lisbon from Friday 9 July, from London")

    later = await chat.say("a later flight home")
    refused = await chat.say("fly home after 11:30pm")

    assert way_out(later.trip).but(url=None) == way_out(plan.trip).but(url=None)  # it is another ticket
    assert way_home(later.trip).start > way_home(plan.trip).start
    assert refused.question.startswith("I found nothing on offer") and refused.trip == later.trip


@pytest.mark.parametrize(
    ("text", "changes"),
    [
        ("We'll be tired on Friday so don't start till noon", "starting day 4 at 12:00"),
        ("Late start on Friday, from noon", "starting day 4 at 12:00"),
        ("Start Friday at 8:30am", "starting day 4 at 08:30"),
        ("Friday dinner is too early, make it 8:30", "dinner at 20:30 on day 4"),
        ("Dinner on our last night at 8pm", "dinner at 20:00 on day 8"),
        ("dinner at Tony Grill on Friday at 8pm", "dinner at 20:00 on day 4; pinned Tony Grill on day 4, at 20:00"),
        ("The kids won't get up before 10", "starting the days at 10:00"),
        ("no early starts", "starting the days at 10:30"),
        ("Stay two more days and fly back on the 5th", "11 days, Tue 26 Oct – Fri 5 Nov"),
        ("Go Saturday to Tuesday instead", "4 days, Sat 23 Oct – Tue 26 Oct"),
        ("Cut Rome to 2 nights and give the rest to Florence", "2 nights in Rome and 6 nights in Florence"),
        ("Put the return flight back to the evening one", "leaving for home after 17:00"),
        ("I have a client call on Friday from 4 to 5pm", "your booking: Client call, Fri 29 Oct at 16:00"),
        ("We can stretch to 8000 dollars, upgrade the Rome hotel as well", "budget: $8,000; a better room in Rome"),
        ("My daughter is vegetarian", "vegetarian meals"),
        ("No flights before 9am", "leaving after 09:00; leaving for home after 09:00"),
        ("Add a day at the end", "10 days, Tue 26 Oct – Thu 4 Nov"),
        ("Leave a day later but come home the same day", "8 days, Wed 27 Oct – Wed 3 Nov"),
        ("Don't start at 9 on Friday", "keeping day 4 free until 11:00"),
        ("Budget is $9000 now, the hotel could be nicer", "budget: $9,000; better rooms"),
        ("No hostels, Dad is 74", "no hostels"),
        ("Late dinners, this is Italy", "dinner after 20:00"),
    ],
)  # fmt: skip
def test_it_changes_what_it_names_once(text, changes):
    assert "; ".join(turn(text).changes) == changes


@pytest.mark.parametrize(
    "text",
    [
        "Stay two more days and fly back on the 8th",
        "Friday is going to be heavy. No early starts.",
        "Two of us will arrive on Thursday",
        "One of us is flying from Paris",
        "A direct flight home please",
        "Cheaper hotels except in Florence",
        "Make it cheaper but don't touch the flights",
        "Start and finish in Rome",
        "Skip Florence and shorten the trip",
        "We'll get a hotel for the last two nights",
        "She naps at 12 on travel days",
        "Make it cheaper but keep the flights",
    ],
)
def test_a_wish_is_not_widened_or_halved(text):
    assert changed(text) == {}
    assert "nothing has changed" in turn(text).question.lower()


def test_a_stop_that_is_added_at_the_end_comes_last():
    offered = turn("Two nights in Vienna at the end").dialogue.offered

    assert (offered.last_stop, offered.nights_at) == ("Vienna", {"Vienna": 2})


@pytest.mark.parametrize(
    ("text", "opening"),
    [
        ("How many rooms is that price for?", "Each stay is priced for 1 room"),
        ("Where can I leave my suitcase on Friday?", "No source says where bags"),
        ("Do people tip on Fridays?", "I cannot answer that"),
        ("Does the hotel have a casino?", "I cannot answer the part about “casino”"),
    ],
)
def test_a_question_gets_its_own_answer_or_an_admission(text, opening):
    assert turn(text).answer.startswith(opening)


def test_a_road_trip_tours_the_country_from_where_the_car_is():
    request = first(
        "Road trip round Ireland, 8 days from 5 July, picking up a hire car in Dublin, from Boston"
    )
    assert (request.destination.name, request.first_stop, request.hire_car) == ("Ireland", "Dublin", True)


def test_someone_who_wants_to_get_away_is_not_kept_where_they_are():
    assert not first("I'm in London for work. Plan a 5 day holiday in July").is_there


def test_spare_days_after_a_conference_are_planned_where_it_is():
    request = first(
        "Plan my trip: I am in Singapore for a conference that ends Thursday 17 June. My flight out is Saturday at 11pm."
    )
    assert (request.destination.name, request.is_there, request.departs) == ("Singapore", True, None)
    assert (request.start_date, request.end_date) == (dt.date(2027, 6, 18), dt.date(2027, 6, 19))
