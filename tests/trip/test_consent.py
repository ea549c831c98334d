"""A change brings only what was asked for or agreed to, and the reply says what it was."""

import datetime as dt
from math import ceil

import pytest

from backend.trip.itinerary.changes import journey_said
from backend.trip.itinerary.outcome import way_home
from backend.trip.itinerary.plan import Item
from backend.trip.itinerary.stays import is_a_hostel
from tests.trip.test_itinerary import items_of


def sights(plan):
    return {item.title for item in items_of(plan.trip, "visit") if item.url}


@pytest.mark.soak
async def test_a_yes_to_another_time_gives_up_no_paid_sights_and_more_money_loses_none(chat):
    first = await chat.say("Backpacking Hoi An for 5 days in March, solo woman from Da Nang, 2000 AUD max")
    before = await chat.say(f"keep it under {ceil(first.trip.budget.total)} AUD")
    offered = await chat.say("add Dapplemere Cooking School on day 3 at 3pm")
    asked = await chat.say("yes")
    thinned = await chat.say("yes")
    raised = await chat.say("raise my budget to 2900 AUD")

    assert "It would fit on" in offered.question
    assert ", which drops" in asked.question and asked.trip == before.trip
    assert thinned.question is None and sights(before) - sights(thinned)
    assert raised.question is None and sights(raised) > sights(thinned)


@pytest.mark.soak
async def test_a_name_that_means_one_of_the_stops_adds_no_stop(chat):
    before = await chat.say("Buenos Aires and Mendoza, 8 days from 5 November, from Madrid")
    after = await chat.say("one more night in Bxq and one less in Mendoza")
    assert "Bxq" in after.question
    after = await chat.say("Buenos Aires")

    assert [(stop.name, stop.nights) for stop in after.trip.route] == [("Buenos Aires", 5), ("Mendoza", 2)]
    assert way_home(after.trip).start == way_home(before.trip).start


@pytest.mark.soak
async def test_a_woman_alone_gets_a_dorm_on_her_own_word_and_an_undo_says_that_it_is_one(chat):
    before = await chat.say("Backpacking Hanoi for 6 days in March, solo woman from Melbourne, 900 AUD max")
    shared = await chat.say("I'm fine with dorms")
    undone = await chat.say("undo")
    redone = await chat.say("redo that")

    plans = (before, shared, undone, redone)
    assert [is_a_hostel(plan.trip.route[0].stay) for plan in plans] == [False, True, False, True]
    assert undone.reply.startswith("Undone. Back to 6 days") and redone.reply.startswith("Back to 6 days")


@pytest.mark.soak
async def test_a_family_is_told_why_it_has_no_dorm(chat):
    await chat.say("Backpacking Rome for 4 days in March, 2 adults and a child aged 7 from London")
    assert "dorms are not chosen for children" in (await chat.say("I'm fine with dorms")).question


@pytest.mark.soak
async def test_an_evening_booking_leaves_the_morning_alone(chat):
    await chat.say("Family of four (kids 4 and 9) going to Chicago from Denver, June 11-14, around $3000")
    await chat.say("Our little one still naps, usually 1:30 to 3")
    before = await chat.say("Put the science museum back and lose the art museum")
    after = await chat.say("we have dinner booked at Luigi's on Saturday at 5:30pm")

    assert any(item.is_own for item in after.trip.items)
    assert items_of(after.trip, "visit") and sights(after) == sights(before)
    assert not any(change.startswith("new times") for change in after.changes)


@pytest.mark.parametrize(
    ("hours", "said"), [(1, "arriving at 23:00"), (14, "arriving on Wed 17 Mar at 12:00")]
)
def test_a_journey_that_lands_on_a_later_day_gives_that_day(hours, said):
    start = dt.datetime(2027, 3, 16, 22, tzinfo=dt.UTC)
    flight = Item(start=start, end=start + dt.timedelta(hours=hours), kind="travel", title="Fly HAN to MEL")
    assert journey_said(flight).endswith(said)
