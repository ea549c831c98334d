"""What each message changes."""

import datetime as dt

import pytest
from hypothesis import given
from hypothesis import strategies as st

from backend.domain.request import Buyer
from backend.language.reader import read
from backend.places import find_place
from backend.trip.itinerary import seasons
from backend.trip.itinerary.notebook import Notebook
from backend.trip.itinerary.plan import Costs, Option, Plan, Trip
from backend.trip.itinerary.route import plan_route
from backend.trip.messages.answers import NOT_SAID
from backend.trip.messages.names import place_in
from backend.trip.messages.shown import situation_for
from backend.trip.messages.turn import turn_of

TODAY = dt.date(2027, 6, 1)
BLANK = Plan(run_id="r", session_id="s")
TOWNS = (find_place("Tokyo", "US"), find_place("Kyoto", "US"))
COSTS = Costs(lines=(), total=0, currency="USD")
PLANNED = BLANK.but(trip=Trip(stops=("Tokyo", "Kyoto"), route=(), days=(), budget=COSTS))


def read_turn(text, notebook, last):
    situation = situation_for(text, notebook, last, Buyer(), TODAY)
    return turn_of(read(text, situation), situation, notebook, last)


def first(text):
    return read_turn(text, Notebook(), None)


def answering(text, answer):
    asked = first(text)
    assert asked.question
    notebook = Notebook(wishes=asked.wishes, dialogue=asked.dialogue)
    return read_turn(answer, notebook, BLANK.but(question=asked.question))


def then(text):
    """After 10 days in Japan, by way of Tokyo and Kyoto."""
    wishes = first("10 days in Japan from Boston starting 4 October, I love hiking").wishes
    return read_turn(text, Notebook(wishes=wishes, towns=TOWNS), PLANNED)


@pytest.mark.parametrize(
    ("text", "changes"),
    [
        ("Make it 6 days", "6 days, Mon 4 Oct – Sat 9 Oct"),
        ("can we do just one week?", "7 days, Mon 4 Oct – Sun 10 Oct"),
        ("two days shorter", "8 days, Mon 4 Oct – Mon 11 Oct"),
        ("add a day", "11 days, Mon 4 Oct – Thu 14 Oct"),
        ("a week later", "10 days, Mon 11 Oct – Wed 20 Oct"),
        ("start on 12 July instead", "10 days, Mon 12 Jul – Wed 21 Jul"),
        ("move it to November", "10 days, Sat 6 Nov – Mon 15 Nov"),
        ("5-9 July", "5 days, Mon 5 Jul – Fri 9 Jul"),
        ("cheaper hotel please", "cheaper rooms"),
        ("the hotels are too expensive", "cheaper rooms"),
        ("find me a nicer place to stay", "better rooms"),
        ("make it cheaper", "cheaper fares; cheaper meals; cheaper rooms"),
        ("hotels under $80 a night", "rooms: $80 a night"),
        ("swap Kyoto for Osaka", "Tokyo and Osaka"),
        ("let's do osaka instead of kyoto", "Tokyo and Osaka"),
        ("replace Kyoto with Osaka and make it 8 days", "Tokyo and Osaka; 8 days, Mon 4 Oct – Mon 11 Oct"),
        ("add Hiroshima", "Tokyo, Kyoto and Hiroshima"),
        ("skip Tokyo", "Kyoto"),
        ("more time in Kyoto", "more time in Kyoto"),
        ("what about Portugal?", "Portugal"),
        ("my wife is coming too", "2 adults"),
        ("2 adults and a child aged 7", "2 adults, 1 child (aged 7)"),
        ("keep it under $3000", "budget: $3,000"),
        ("leaving from Seattle", "from Seattle"),
        ("add museums", "more museums"),
        ("less hiking, more temples", "more temples; fewer hiking"),
        ("my passport is from Brazil", "passport: Brazil"),
        ("solo woman", "advice for a woman alone"),
        ("make it longer", "11 days, Mon 4 Oct – Thu 14 Oct"),
        ("make it luxury", "better rooms"),
        ("it is too busy", "a slow pace"),
        ("I have an Indian passport", "passport: India"),
    ],
)
def test_a_refinement_changes_what_it_says_and_nothing_else(text, changes):
    reading = then(text)

    assert (reading.kind, reading.question, "; ".join(reading.changes)) == ("refinement", None, changes)


@pytest.mark.parametrize(
    ("text", "said"),
    [
        ("purple monkey dishwasher", "nothing has changed"),
        ("Pixel 9 under $600", "nothing has changed"),
        ("make it 10 days", "already"),
        ("make it 400 days", "1 to 30 days"),
        ("start on 3 March 2020", "in the past"),
        ("swap Osaka for Kobe", "not on this route"),
        ("swap Kyoto for Qwxzville", "do not know a place"),
    ],
)
def test_a_message_that_cannot_be_acted_on_changes_nothing(text, said):
    reading = then(text)

    assert said in reading.question
    assert reading.wishes == then("try again").wishes


def test_a_town_named_inside_a_country_is_a_stop_and_not_the_origin():
    wishes = first("9 days in Japan including Kyoto").wishes

    assert (wishes.request.origin, [place.name for place in wishes.places]) == (None, ["Japan", "Kyoto"])


def test_an_airport_stands_for_its_city():
    [place] = first("4 days at LGW").wishes.places

    assert (place.name, place.kind, place.codes) == ("London", "city", ("LGW",))


def test_a_new_trip_keeps_only_where_you_start():
    reading = then("plan 3 days in Lisbon")

    assert (reading.kind, reading.wishes.title) == ("new", "3 days in Lisbon")
    assert (reading.wishes.request.origin.name, reading.wishes.request.interests) == ("Boston", ())


@pytest.mark.parametrize(
    ("text", "answer", "title", "region"),
    [
        ("4 days in Springfield", "the one in Illinois", "4 days in Springfield", "Illinois"),
        ("4 days in Qwxzville", "Austin", "4 days in Austin", "Texas"),
        ("5 days in Georgia", "the country", "5 days in Georgia", None),
        ("400 days in Texas", "12", "12 days in Texas", "Texas"),
        ("5 days in Austin from 3 March 2020", "12 July", "5 days in Austin", "Texas"),
        ("hello", "Austin", "3 days in Austin", "Texas"),
    ],
)
def test_an_answer_completes_the_request_that_raised_the_question(text, answer, title, region):
    reading = answering(text, answer)

    assert (reading.question, reading.wishes.title, reading.wishes.places[0].region) == (None, title, region)


@pytest.mark.parametrize(
    ("text", "start", "days"),
    [
        ("a weekend in Lisbon in October", dt.date(2027, 10, 2), 2),
        ("long weekend in Lisbon", dt.date(2027, 7, 2), 3),
        ("Lisbon this weekend", dt.date(2027, 6, 5), 2),
        ("day trip to Sintra tomorrow", dt.date(2027, 6, 2), 1),
        ("Portugal in two weeks starting 9 July", dt.date(2027, 7, 9), 14),
        ("5 day trip to Lisbon on 9 July", dt.date(2027, 7, 9), 5),
    ],
)
def test_short_breaks(text, start, days):
    request = first(text).wishes.request

    assert (request.start_date, request.days) == (start, days)


@pytest.mark.parametrize(
    "answer", ["2", "option 2", "the second one", "Lisbon sounds good", "#2, from Boston"]
)
def test_an_option_is_chosen_by_number_or_name(answer):
    places = (("Boston", "US"), ("Lisbon", "PT"), ("Kyoto", "JP"))
    options = tuple(
        Option(name=name, country=country, domestic=country == "US", why="") for name, country in places
    )
    notebook = Notebook(wishes=first("a week in October").wishes)

    reading = read_turn(answer, notebook, BLANK.but(options=options))

    assert (reading.kind, reading.wishes.title, reading.wishes.span[0].month) == (
        "answer",
        "7 days in Lisbon",
        10,
    )


WORDS = (
    "swap for Kyoto Tokyo Japan Europe add drop 0 3 999 days week longer shorter later earlier , in from to May "
    "until weekend kids $5 only Qwx ? cities"
)


@given(st.lists(st.sampled_from(WORDS.split()) | st.text(max_size=4), min_size=1, max_size=8).map(" ".join))
def test_any_message_ends_in_a_question_or_in_wishes_that_can_be_planned(text):
    for reading in (first(text), then(text)):
        if reading.question is None and reading.wishes.places:
            assert 1 <= reading.wishes.days <= 30
            assert reading.wishes.span[0] >= TODAY
            assert all(place.latitude is not None for place in reading.wishes.places)


@pytest.mark.parametrize(
    ("text", "changes"),
    [
        ("start on the 10th", ("10 days, Sun 10 Oct – Tue 19 Oct",)),
        ("come back on the 15th", ("12 days, Mon 4 Oct – Fri 15 Oct",)),
        ("the weekend after", ("10 days, Sat 9 Oct – Mon 18 Oct",)),
        (
            "add 2 days in Osaka",
            ("Tokyo, Kyoto and Osaka", "12 days, Mon 4 Oct – Fri 15 Oct", "2 nights in Osaka"),
        ),
        ("not Kyoto, Osaka", ("Tokyo and Osaka",)),
        ("my parents are joining", ("3 adults",)),
    ],
)
def test_a_change_is_counted_from_the_plan(text, changes):
    assert then(text).changes == changes


def test_a_trip_told_stop_by_stop_keeps_each_stay():
    wishes = first("5 nights in Rome, 2 nights in Florence from 4 October").wishes
    route = plan_route(wishes, wishes.places)

    assert {base.place.name: base.nights for base in route.bases} == {"Rome": 5, "Florence": 2}


WARM = "somewhere warm in feb for a wk w/ kids, from london"


def test_the_idea_at_home_says_when_it_is_not_what_was_wished():
    home, *_ = seasons.suggest(first(WARM).wishes, [2], place_in)

    assert (home.name, home.why.endswith("Not picked for beaches.")) == ("York", True)


def test_uncounted_children_are_still_mentioned_once_a_place_is_chosen():
    wishes = read_turn("Porto", Notebook(wishes=first(WARM).wishes), BLANK).wishes

    assert "no children, unless" in wishes.assumed["others"]


@pytest.mark.parametrize(
    ("asked", "answer"),
    [
        ("how much is it in total", "It comes to $0 for 1 adult."),
        ("What's the total?", "It comes to $0 for 1 adult."),
        ("how far is Nara from Kyoto", "Nara is about 38 km from Kyoto, as the crow flies."),
        ("how much is the museum?", "No line of the budget names that.\nIt comes to $0 for 1 adult."),
        ("what is the weather like in March?", NOT_SAID),
    ],
)
def test_a_question_is_answered_from_the_plan_and_changes_nothing(asked, answer):
    reading = then(asked)

    assert (reading.answer, reading.question, reading.wishes) == (answer, None, then("try again").wishes)


def test_not_wanting_to_skip_a_stop_keeps_it():
    assert "nothing has changed" in then("I don't want to skip Kyoto").question


def test_the_answer_about_a_new_stop_finishes_the_change():
    asked = then("swap Kyoto for Qwxzville")
    notebook = Notebook(wishes=asked.wishes, towns=TOWNS, dialogue=asked.dialogue, pending=asked.pending)

    assert read_turn("Osaka", notebook, PLANNED).changes == ("Tokyo and Osaka",)
    assert read_turn("make it 6 days", notebook, PLANNED).changes == ("6 days, Mon 4 Oct – Sat 9 Oct",)


def test_undo_goes_back_a_turn():
    shorter = then("make it 6 days")
    notebook = Notebook(wishes=shorter.wishes, towns=TOWNS, dialogue=shorter.dialogue)

    assert read_turn("undo", notebook, PLANNED).changes == ("10 days, Mon 4 Oct – Wed 13 Oct",)
