"""A change to a plan changes what was asked, and nothing else."""

import random

import pytest

from backend.trip.itinerary import stays as stays_module
from backend.trip.itinerary.stays import is_a_hostel
from tests.trip.test_planning import items

pytestmark = pytest.mark.soak

TRIP = "10 days in Japan in October from Boston"


def visits(plan):
    return [(item.start, item.title) for item in items(plan, "visit")]


def stays(plan):
    return {stop.name: stop.stay.title for stop in plan.trip.route}


async def test_a_shorter_trip_keeps_its_towns_and_hotels(chat):
    plan = await chat.say(TRIP)

    asked = await chat.say("shorten it to 8 days")
    shorter = await chat.say("yes")

    assert "the best known of your sights in Tokyo" in asked.question and asked.trip == plan.trip
    assert (len(shorter.trip.days), stays(shorter)) == (8, stays(plan))
    assert shorter.changes[0].startswith("8 days")


async def test_a_cheaper_hotel_in_one_town_leaves_the_rest(chat):
    plan = await chat.say(TRIP)
    town = plan.trip.stops[0]

    cheaper = await chat.say(f"cheaper hotel in {town}")

    assert cheaper.question is None and not any(is_a_hostel(stop.stay) for stop in cheaper.trip.route)
    assert {name for name, stay in stays(cheaper).items() if stay != stays(plan)[name]} == {town}
    assert cheaper.trip.budget.total < plan.trip.budget.total
    assert visits(cheaper) == visits(plan)
    assert all(check.passed for check in cheaper.trip.checks)


async def test_a_hostel_is_offered_when_no_private_room_is_cheaper(chat, monkeypatch):
    on_offer = stays_module.stays_on_offer

    def one_hotel_and_the_hostels(*search):
        offers = on_offer(*search)
        return [next(each for each in offers if not each.catches), *filter(is_a_hostel, offers)]

    monkeypatch.setattr(stays_module, "stays_on_offer", one_hotel_and_the_hostels)
    plan = await chat.say("3 days in Rome in October")

    asked = await chat.say("cheaper hotel")
    shared = await chat.say("yes")

    assert "No private room on offer is cheaper" in asked.question and asked.trip == plan.trip
    assert is_a_hostel(shared.trip.route[0].stay)


async def test_a_budget_offers_hostels_and_leaving_them_is_not_called_a_saving(chat):
    trip = "Krakow and Prague, 6 days from 12 March, leaving from Edinburgh, max £{}"
    least = (await chat.say(trip.format(100))).trip.budget.total
    await chat.say("start over")

    tight = await chat.say(trip.format(int(least) - 40))
    shared = await chat.say("yes")
    eased = await chat.say(f"raise the budget to £{int(least) + 60}")

    assert not any(is_a_hostel(stop.stay) for stop in tight.trip.route)
    assert tight.offer == "Stay in hostels" and all(is_a_hostel(stop.stay) for stop in shared.trip.route)
    assert not any(is_a_hostel(stop.stay) for stop in eased.trip.route)
    assert not any("private rooms" in change for change in eased.changes)


async def test_a_question_lists_no_changes(chat):
    await chat.say(TRIP)
    assert (await chat.say("a slower pace")).changes

    assert (await chat.say("which hotel?")).changes == ()


@pytest.mark.parametrize("seed", range(1, 6))
async def test_edits_leave_what_they_do_not_name_and_undo_restores_each(chat, seed):
    rng, plans = random.Random(seed), [await chat.say(TRIP)]
    others = rng.sample(["a slower pace", "make it 9 days", "my passport is Irish", "more temples"], 2)

    for said in rng.sample([*others, None, None], 4):
        before = plans[-1]
        dropped = rng.choice(visits(before))
        after = await chat.say(said or f"skip {dropped[1]}")
        if said and after.offer:  # it would cost a well-known sight
            assert after.trip == before.trip
            after = await chat.say("yes")
        plans.append(after)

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


async def test_one_journey_is_moved_and_the_rest_stay(chat):
    plan = await chat.say("4 days in Lisbon from Friday 9 July, from London")

    later = await chat.say("leave Friday after 6pm")

    assert later.trip.days[0].items[0].start.hour >= 18
    assert (later.trip.days[2], stays(later)) == (plan.trip.days[2], stays(plan))


async def test_a_day_trip_needs_a_whole_day_and_yes_gives_it_one(chat):
    await chat.say("A weekend in Lisbon in July from London for 2, we fly home at 2pm")

    short = await chat.say("Add a day trip to Sintra")
    longer = await chat.say("yes")

    assert (short.offer, short.request.adults) == ("Make it 3 days", 2)
    assert "no whole day free" in short.reply
    assert [day.day_trip for day in longer.trip.days] == [None, "Sintra", None]
    assert all(check.passed for check in longer.trip.checks)
    assert any("to Sintra and back" in line.label and line.url for line in longer.trip.budget.lines)


async def test_other_hotels_are_shown_and_one_is_taken_by_its_number(chat):
    plan = await chat.say("4 days in Lisbon from 9 July")

    shown = await chat.say("show other hotels")
    taken = await chat.say("the second one")

    assert shown.trip == plan.trip
    assert f"(2) {stays(taken)['Lisbon']}," in shown.answer
    assert visits(taken)[2:] == visits(plan)[2:]


async def test_a_new_trip_says_so_and_every_version_can_be_gone_back_to(chat):
    first = await chat.say("3 days in Porto from 11 June")
    second = await chat.say(f"skip {visits(first)[0][1]}")

    other = await chat.say("2 days in Rome in July")

    assert "“3 days in Porto” is kept" in other.reply and "is kept" in other.response
    assert (await chat.say("undo")).trip.days == second.trip.days
    assert (await chat.say("go back to version 1")).trip.days == first.trip.days
    assert (await chat.say("go back to version 9")).question == "This trip has no version 9."


async def test_what_is_booked_is_neither_searched_for_nor_counted(chat):
    plan = await chat.say(
        "4 days in Lisbon from 9 July from London, flights already booked, we land at 3pm, staying with friends"
    )

    assert "compare_prices" not in dict(chat.called)
    assert {line.category for line in plan.trip.budget.lines} == {"food", "local transport", "entry"}
    assert (plan.request.travellers, plan.request.unread, plan.status) == (1, (), "complete")
    assert f"{plan.trip.route[0].arrives:%H:%M}" == "16:30"


async def test_an_unclear_name_is_asked_about(chat):
    plan = await chat.say("5 days in Lisbon from 9 July")
    museums = [title for _, title in visits(plan) if "Museum" in title]

    asked = await chat.say("skip the museum")
    answered = await chat.say(museums[0].split()[0])

    assert all(name in asked.question for name in museums) and len(museums) > 1
    assert visits(answered) == [visit for visit in visits(plan) if visit[1] != museums[0]]


async def test_a_kept_sight_follows_its_source_to_a_new_address(chat):
    plan = await chat.say("3 days in Porto from 11 June")
    await chat.world.restart()  # the demo market comes back on another port

    longer = await chat.say("make it 5 days")

    assert set(visits(plan)[:2]) <= set(visits(longer))
    assert all(check.passed for check in longer.trip.checks)


async def test_a_question_is_priced_and_changes_nothing_until_yes(chat):
    before = await chat.say("3 days in Lisbon from 9 July for 2 from London")

    asked = await chat.say("Is it cheaper a week later?")
    after = await chat.say("yes")

    assert (asked.trip, asked.request, asked.changes) == (before.trip, before.request, ())
    assert f"${after.trip.budget.total:,.0f}" in asked.answer
    assert sum(change.startswith("Fly ") for change in after.changes) == 2


async def test_asking_whether_there_is_a_way_to_somewhere_begins_no_trip(chat):
    plan = await chat.say("3 days in Lisbon from 9 July")

    asked = await chat.say("Is there a night bus to Madrid?")

    assert (asked.trip, asked.changes) == (plan.trip, ())
