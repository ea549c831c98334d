"""A change to a plan changes what was asked, and nothing else."""

import random

import pytest

from tests.trip.test_planning import items

TRIP = "10 days in Japan in October from Boston"


def visits(plan):
    return [(item.start, item.title) for item in items(plan, "visit")]


def stays(plan):
    return {stop.name: stop.stay.title for stop in plan.trip.route}


async def test_a_shorter_trip_keeps_its_towns_and_hotels(chat):
    plan = await chat.say(TRIP)

    shorter = await chat.say("shorten it to 8 days")

    assert (len(shorter.trip.days), stays(shorter)) == (8, stays(plan))
    assert shorter.changes[0].startswith("8 days")


async def test_a_cheaper_hotel_in_one_town_leaves_the_rest(chat):
    plan = await chat.say(TRIP)
    town = plan.trip.stops[0]

    cheaper = await chat.say(f"cheaper hotel in {town}")

    assert {name for name, stay in stays(cheaper).items() if stay != stays(plan)[name]} == {town}
    assert cheaper.trip.budget.total < plan.trip.budget.total
    assert visits(cheaper) == visits(plan)
    assert all(check.passed for check in cheaper.trip.checks)


async def test_a_question_lists_no_changes(chat):
    await chat.say(TRIP)
    assert (await chat.say("a slower pace")).changes

    assert (await chat.say("which hotel?")).changes == ()


@pytest.mark.parametrize("seed", [1, *(pytest.param(seed, marks=pytest.mark.soak) for seed in range(2, 6))])
async def test_edits_leave_what_they_do_not_name_and_undo_restores_each(chat, seed):
    rng, plans = random.Random(seed), [await chat.say(TRIP)]
    others = rng.sample(["a slower pace", "make it 9 days", "my passport is Irish", "more temples"], 2)

    for said in rng.sample([*others, None, None], 4):
        before = plans[-1]
        dropped = rng.choice(visits(before))
        plans.append(after := await chat.say(said or f"skip {dropped[1]}"))

        assert after.changes, after.message
        assert stays(after) == stays(before)
        assert all(check.passed for check in after.trip.checks)
        if said is None:
            assert visits(after) == [visit for visit in visits(before) if visit != dropped]
            assert not any(dropped[1] in item.title for item in items(after))

    for earlier in reversed(plans[:-1]):
        assert (await chat.say("undo")).trip.days == earlier.trip.days


async def test_a_sight_is_dropped_by_part_of_its_name_and_put_back(chat):
    plan = await chat.say("4 days in Lisbon from 9 July")
    name = next(title for _, title in visits(plan) if title.endswith("Botanical Garden"))

    without = await chat.say("drop the botanical garden")
    back = await chat.say(f"put {name} back")

    assert visits(without) == [visit for visit in visits(plan) if visit[1] != name]
    assert (back.trip.days, back.changes[0]) == (plan.trip.days, f"no longer leaving out {name}")


async def test_a_wish_that_cannot_be_planned_is_not_called_met(chat):
    await chat.say("4 days in Lisbon from Friday 9 July, from London")

    assert "could not act on “after 6pm”" in (await chat.say("leave Friday after 6pm")).question


async def test_a_kept_sight_follows_its_source_to_a_new_address(chat):
    plan = await chat.say("3 days in Porto from 11 June")
    await chat.world.restart()  # the demo market comes back on another port

    longer = await chat.say("make it 5 days")

    assert set(visits(plan)[:2]) <= set(visits(longer))
    assert all(check.passed for check in longer.trip.checks)
