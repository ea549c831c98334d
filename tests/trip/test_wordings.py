"""Ordinary wording is understood, and what is not understood does no harm."""

import re
from pathlib import Path
from random import Random
from typing import get_args

import pytest

from backend.domain.inquiry import Topic
from backend.domain.request import Buyer
from backend.language.claims import Shown, Situation
from backend.language.learned.parts import intents
from backend.language.plans.hints import advice_for
from backend.language.plans.proposer import COMMANDS, HANDLERS
from backend.language.reader import read
from backend.trip.messages.shown import situation_for
from backend.trip.messages.turn import turn_of
from scripts import marked_messages
from scripts.marked_messages import by_kind, parsed
from tests.trip.test_messages import TODAY, changed, first, tour, turn


@pytest.mark.parametrize(
    ("text", "plain"),
    [
        ("Take Barberini Palace out", "skip Barberini Palace"),
        ("Let's give the Barberini a miss, we've seen enough", "skip Barberini Palace"),
        ("The Barberini is a waste of money. Bin it.", "skip Barberini Palace"),
        ("Cross Barberini Palace and Tony Grill off the list", "skip Barberini Palace. skip Tony Grill"),
        ("Cut it down to a week", "make it 7 days"),
        ("Can Barberini Palace go on Friday rather than Thursday?", "move Barberini Palace to Friday"),
        ("Early dinners please, we've got a toddler", "early dinners"),
        ("Knock a day off", "a day shorter"),
        ("Take Florence out", "skip Florence"),
        ("Cut Florence down to two nights", "2 nights in Florence"),
        ("Shorten Florence by a night", "1 fewer night in Florence"),
        ("Give Rome one night from Florence", "move a night from Florence to Rome"),
        ("We can't go to Italy and miss Venice. Put it in place of Florence.", "swap Florence for Venice"),
        ("I'd rather have Venice than Florence", "swap Florence for Venice"),
        ("Could we fly back from Rome instead of Florence?", "finish in Rome"),
        ("We'd rather not fly inside Italy", "go to Florence by train"),
        ("let's take the train between the cities rather than fly", "go to Florence by train"),
        ("I hate getting up early", "no early starts"),
        ("Grandma is coming with us now and she'll need her own room", "3 adults, 2 rooms"),
        ("My budget just dropped to $550", "keep it under $550"),
        ("Keep 1pm to 3pm clear each day for her nap", "she naps from 1 to 3"),
        ("Nobody eats at 6:30 in Italy, make dinners 9pm", "dinner at 9pm"),
        ("The airline changed our flight, we now get in at 6:15pm", "we land at 6:15pm"),
        ("We have friends in Florence so no hotel needed there", "no hotel needed in Florence"),
    ],
)
def test_it_is_read_as_the_plain_wording_is(text, plain):
    assert changed(text) == changed(plain) != {}
    assert not any(change.startswith("not done") for change in turn(text).changes)


@pytest.mark.parametrize(
    ("text", "changes"),
    [
        ("My husband doesn't eat fish", "avoiding places to eat that mention fish"),
        ("We want a lie-in on Friday", "keeping day 4 free until 11:00"),
        ("Leave Friday evening open, we're seeing friends", "keeping day 4 free 18:00–23:00"),
        ("Meeting friends for brunch on Friday at 11", "your booking: Meeting friends for brunch, Fri 29 Oct at 11:00"),
        ("No more castles", "leaving out sights that mention “castle”"),
        ("We usually eat lunch at 1", "lunch after 13:00"),
        ("Can we leave Rome in the afternoon?", "leaving for Florence 12:00–17:00"),
        ("Switch Thursday and Friday", "Thu 28 Oct and Fri 29 Oct change places"),
    ],
)  # fmt: skip
def test_it_changes_what_it_names(text, changes):
    assert "; ".join(turn(text).changes) == changes


def test_a_wish_for_one_day_or_stop_does_not_spread():
    assert list(changed("Friday is too packed, lighten it up")) == ["most_on_day"]
    assert "dislikes" not in changed("No museums in Florence")


@pytest.mark.parametrize(
    "text",
    [
        "Yeet Barberini Palace on Friday",
        "Swap Barberini Palace for a volcano",
        "Somewhere sunnier in place of Florence",
        "Skip Florence and find us a yacht",
        "Grandma can't come after all",
        "Let's do a day out to Qwxzville",
        "Friday and Saturday look dull",
        "My sister might come",
        "Food budget of 50 a day",
        "Skip Barberini Palace but not on Friday",
        "Three temples in Rome is too many",
    ],
)
def test_half_a_message_is_not_acted_on(text):
    reading = turn(text)

    assert changed(text) == {}
    assert "nothing has changed" in (reading.question or reading.answer).lower()
    assert "already" not in (reading.question or "")


def test_the_half_that_was_understood_is_offered():
    reading = turn("Skip Barberini Palace and find us a yacht")

    assert reading.dialogue.offered.skipped == ("Barberini Palace",)
    assert "yacht" in reading.question


def test_a_harmless_half_is_done_and_the_other_is_named():
    assert turn("We're vegan. Find us a yacht").changes == ("vegan meals", "not done: “Find us a yacht”")


@pytest.mark.parametrize(
    "text", ["Is it cheaper a week later?", "Should we skip Florence?", "Is there a cheaper hostel in Rome?"]
)
def test_a_change_that_is_wondered_about_is_only_priced(text):
    assert turn(text).is_trial


def test_the_advice_is_on_the_subject():
    assert advice_for(["a quieter hotel"]).startswith("For a stay")


def test_every_intent_that_the_model_gives_for_a_plan_has_a_reader():
    messages = by_kind(Path(marked_messages.__file__).with_name("sentences"))["trip"]
    marked = {intent for line in messages for intent in re.findall(r"\{(\S+) ", line)}
    topics = {f"?{topic}" for topic in (*get_args(Topic), "if", "flight", "sight", "day")}

    assert marked <= {*intents()}
    assert marked - topics == {*HANDLERS, *COMMANDS, "other"}


@pytest.mark.soak
def test_no_marked_message_raises_an_error():
    messages = by_kind(Path(marked_messages.__file__).with_name("sentences"))["trip"]

    for line in Random(1).sample(messages, 300):
        reading = turn(parsed(line)[0].text)
        assert reading.changes or reading.question or reading.answer or reading.kind == "new", line


def test_an_unsure_change_is_offered_and_not_made():
    reading = turn("Paris on Friday")

    assert reading.question.startswith("Do you mean this: a day trip to Paris on day 4?")
    assert changed("Paris on Friday") == {} and reading.dialogue.offered.day_trips


def test_an_unsure_change_is_made_on_yes():
    text = "We need to leave by noon on Wednesday"

    assert changed(text) == {}
    assert after(text, "yes").changes == turn("we fly home before noon").changes != ()


@pytest.mark.parametrize(
    "text",
    [
        "We'll walk everywhere, no taxis",
        "I don't love the look of the pensione but I don't want to spend more either",
        "Go with the cheaper one",
        "Revert the last two changes",
        "Can we come back into Luton, that's where the car will be",
    ],
)
def test_an_intent_that_no_word_bears_out_is_not_acted_on(text):
    assert changed(text) == {}


def test_a_sight_that_shares_a_name_with_its_town_never_drops_the_town():
    assert "stops" not in changed("Skip the Vatican")


def test_words_beyond_the_models_reach_are_not_lost():
    reading = turn("The weather here has been lovely all week. " * 30 + "Skip Florence")

    assert reading.question.startswith("I could not act on") and not reading.changes


@pytest.mark.parametrize(
    ("before", "text", "plain"),
    [
        ("What is Barberini Palace?", "take it out", "skip Barberini Palace"),
        ("What's on Friday?", "keep that day free", "keep Friday free"),
        ("We want a day off", "Friday", "keep Friday free"),
    ],
)
def test_a_message_may_lean_on_the_one_before(before, text, plain):
    assert after(before, text).changes == turn(plain).changes != ()


async def test_a_question_beside_a_change_is_answered_from_the_changed_plan(chat):
    await chat.say("3 days in Lisbon in October from London")

    plan = await chat.say("Make it 4 days. How many nights is that in Lisbon?")

    assert len(plan.trip.days) == 4 and "Lisbon: 3 nights" in plan.reply


@pytest.mark.soak
async def test_one_part_can_be_put_back_and_an_undo_can_be_redone(chat):
    await chat.say("3 days in Lisbon in October from London")
    await chat.say("dinner at 9pm")
    await chat.say("a slower pace")

    restored = (await chat.say("put dinner back how it was")).request
    undone = (await chat.say("undo")).request
    redone = (await chat.say("I didn't mean to undo that, bring it back")).request

    assert (restored.dinner, restored.pace) == (None, "slow") == (redone.dinner, redone.pace)
    assert undone.dinner is not None


def after(before, text):
    """The turn of a message that follows another, which has been carried out if it could be."""
    (notebook, plan), earlier = tour(), turn(before)
    notebook = notebook.but(wishes=earlier.wishes, dialogue=earlier.dialogue)
    last = plan.but(message=before, question=earlier.question, request=earlier.wishes.request)
    situation = situation_for(text, notebook, last, Buyer(), TODAY)
    return turn_of(read(text, situation), situation, notebook, last)


@pytest.mark.parametrize(
    "text",
    [
        "I don't need Friday kept free any more, fill it with sights",
        "Cancel the free time on day 4",
        "Remove the 9 to 5 block on Friday",
    ],
)
def test_hours_that_were_kept_free_can_be_taken_back(text):
    assert turn("Keep Friday 9am to 5pm free").wishes.request.kept_free

    reading = after("Keep Friday 9am to 5pm free", text)

    request = reading.dialogue.offered or reading.wishes.request
    assert (request.kept_free, request.free_days) == ((), ())


def test_a_wish_for_a_day_keeps_its_date_when_only_the_first_day_moves():
    request = after("Keep Friday 9am to 5pm free", "Can we arrive a day earlier?").wishes.request

    assert (request.start_date.day, request.end_date.day, request.kept_free[0].day) == (25, 3, 5)


def test_the_flight_on_the_last_day_is_the_one_home():
    reading = turn("Wednesday's flight should be after 5pm")

    request = reading.dialogue.offered or reading.wishes.request
    assert (request.start_date, request.returns.after.hour) == (tour()[1].request.start_date, 17)


def test_an_offer_is_taken_up_by_a_yes_with_a_remark():
    assert after("Paris on Friday", "Yeah, football beats a palace").wishes.request.day_trips


def test_a_booking_may_be_on_several_days():
    booked = changed("I'm in the conference 9 to 5 on Thursday and Friday")["appointments"]

    assert [(each.date.day, each.minutes) for each in booked if "Conference" in each.name] == [
        (28, 480),
        (29, 480),
    ]


def test_a_diet_is_never_promised():
    assert (
        "cannot promise" in after("We're vegetarian", "Only properly vegetarian restaurants please").question
    )
    assert "Only a listing can confirm" in after("We're vegetarian", "Which restaurants are pure veg?").answer


def test_a_currency_may_be_named_by_its_people():
    assert changed("I can stretch to 3000 dollars Australian")["budget"].currency == "AUD"


@pytest.mark.parametrize(
    ("text", "plain"),
    [
        ("Keep the day after we land completely free", "keep day 2 free"),
        ("Keep the day before we leave free", "keep day 8 free"),
        ("one less night in Rome, one more in Florence", "Rome 3 nights, Florence 5 nights"),
        ("A hotel closer to the centre of Rome", "a central hotel in Rome"),
        ("we've already booked Riad Yasmine for the Florence nights", "we've booked Riad Yasmine in Florence"),
        ("Can we stay on till Friday? Extra nights in Florence", "come home on 5 November, 6 nights in Florence"),
        ("leave our last Tuesday afternoon open for shopping", "keep day 8 afternoon free"),
        ("we'll be hungover every day lol, nothing before 11", "start the days at 11"),
        ("He struggles with steps, so nothing with a climb, and the hotels need a lift",
         "step-free, and a hotel with a lift"),
        ("Florence is too short given we arrive jet-lagged. Take a night off Rome and give it to Florence",
         "move a night from Rome to Florence"),
        ("Priya doesn't eat pork", "We don't eat pork"),
        ("The Barberini Palace sounds dull. Could we have Akira in its place?", "swap Barberini Palace for Akira"),
        ("wait, no Venice?? swap Florence for Venice", "swap Florence for Venice"),
        ("We can't get two kids out the door at 6:25. Later train to Florence please", "a later train to Florence"),
        ("Add Siena for two nights, take them from Rome", "2 nights in Siena, 2 nights in Rome"),
        ("Four nights in Rome is too many. Make it 2 and give the other two to Florence", "Rome 2 nights, Florence 6"),
    ],
)  # fmt: skip
def test_a_reason_or_a_complaint_only_serves_its_wish(text, plain):
    reading, expected = turn(text), turn(plain)

    assert asked_for(reading) == asked_for(expected) != asked_for(turn("thanks"))


def asked_for(reading):
    """What is done or offered. The nights are compared as they are shared out."""
    request = reading.dialogue.offered or reading.wishes.request
    return request.but(nights_at={}, extra_nights={}, unread=(), assumptions=())


def test_a_wish_about_one_stops_room_is_for_that_stop():
    assert list(changed("no hostel in Rome")) == ["at_stops"] == list(changed("a central hotel in Rome"))


def test_a_booked_flat_may_be_named_by_its_district():
    request = first("4 days in New Orleans in March")
    shown = Shown(towns=(request.destination,))

    reading = read(
        "we got an airbnb in the Marigny so drop the hotel", Situation(Buyer(), TODAY, request, shown=shown)
    )

    assert reading.request.own_stay


def test_a_night_journey_is_declined_and_not_called_done():
    assert "only by day" in turn("night bus from Rome to Florence").question


def test_a_new_wish_does_not_take_up_an_open_offer():
    reading = after("Paris on Friday", "Could we stay on one more night and come home on the Thursday?")

    request = asked_for(reading)
    assert (request.day_trips, request.end_date.day) == ((), 4)


@pytest.mark.parametrize(
    "text",
    [
        "What are we supposed to do with our bags all day on the 3rd, drag them round Florence until 9pm?",
        "Is a day trip to Siena feasible on the 2nd?",
        "Direct flight home please",
        "Please change the train for the afternoon, so we have one morning more in Rome",
    ],
)
def test_more_is_not_changed_than_was_plainly_asked(text):
    assert set(changed(text)) <= {"sets_off_for"} and ("sets_off_for" in changed(text)) == ("train" in text)


def test_a_change_with_a_question_about_its_price_is_only_priced():
    assert turn("Could we go in February half term instead, would it be cheaper").is_trial


@pytest.mark.soak
async def test_sights_are_dropped_and_put_back_by_their_kind_and_number(chat):
    def visits(plan, kind):
        return {item.title for item in plan.trip.items if item.kind == "visit" and kind in item.title}

    before = await chat.say(
        "9 days in Tokyo and Osaka from 3 April from Sydney, 2 adults and kids aged 6 and 10"
    )
    assert len(visits(before, "Palace")) == 2

    without = await chat.say("Skip both palaces")
    without = await chat.say("yes") if without.offer else without
    assert without.request.dislikes == () and visits(without, "Palace").isdisjoint(visits(before, "Palace"))

    assert visits(await chat.say("put the two palaces back"), "Palace") >= visits(before, "Palace")


def test_words_that_repeat_what_is_read_are_not_called_unused():
    assert first("Family weekend in Prague 14-16 May, me and two kids aged 6 and 10").unread == ()


def test_a_room_is_wanted_again_where_they_say_that_they_still_need_one():
    request = asked_for(after("no hotel needed in Rome or Florence", "We still need a hotel in Rome"))

    assert [bool(request.at_stop(town).own_stay) for town in ("Rome", "Florence")] == [False, True]


@pytest.mark.soak
async def test_instead_replaces_the_sight_that_the_message_named(chat):
    before = await chat.say("3 days in Lisbon in October from London")
    old = next(item.title for item in before.trip.items if item.kind == "visit")

    plan = await chat.say(f"I'm worried about the stairs at {old}. Can we do the aquarium instead?")
    plan = await chat.say("yes") if plan.offer else plan

    assert plan.request.skipped == (old,)


def test_a_landing_is_the_one_on_the_way_there_unless_home_is_named():
    request = asked_for(turn("we land at 1pm and we fly home at 8pm"))

    assert (bool(request.arrives), bool(request.returns), request.lands_home) == (True, True, None)


def test_two_sights_of_one_day_are_not_said_to_have_changed_places():
    days = ([item.title for item in day.items if item.kind == "visit"] for day in tour()[1].trip.days)
    one, other, *_ = next(visits for visits in days if len(visits) > 1)

    assert turn(f"swap {one} for {other}").question.startswith("Both are on day")
