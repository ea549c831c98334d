"""Ordinary wording is understood, and what is not understood does no harm."""

import pytest

from backend.language.rules.rewording import advice_for
from tests.trip.test_messages import changed, turn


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
        ("We'd rather not fly inside Italy", "by train"),
        ("Grandma is coming with us now and she'll need her own room", "3 adults, 2 rooms"),
        ("My budget just dropped to $550", "keep it under $550"),
        ("Keep 1pm to 3pm clear each day for her nap", "she naps from 1 to 3"),
        ("Nobody eats at 6:30 in Italy, make dinners 9pm", "dinner at 9pm"),
        ("The airline changed our flight, we now get in at 6:15pm", "we land at 6:15pm"),
        ("We need to leave by noon on Wednesday", "we fly home before noon"),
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
        "Zap the art museums",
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
        "Is the hotel any good? Also drop Barberini Palace",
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
