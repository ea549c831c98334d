"""Nothing large is lost unasked, and what the travellers named is kept."""

import datetime as dt
from dataclasses import replace

import pytest

from backend.domain.request import Buyer, Pin, Window
from backend.language.plans.hints import granted_by
from backend.language.reader import read
from backend.trip.itinerary import tastes
from backend.trip.itinerary.fixtures import REST
from backend.trip.itinerary.losses import losses
from backend.trip.itinerary.outcome import Edit, way_home
from backend.trip.itinerary.research import Sight
from backend.trip.messages.shown import situation_for
from tests.trip.test_edits import Planned
from tests.trip.test_itinerary import items_of
from tests.trip.test_messages import TODAY, changed, first, tour, turn


def lost(text, after=None, was=None, listed=(), **asked):
    plan = tour()[1]
    was = was or plan.request
    edit = Edit(was, was.but(**asked), plan.trip, after or plan.trip)
    return "; ".join(losses(edit, granted_by(text), listed))


def with_items(change):
    trip = tour()[1].trip
    return trip.but(days=tuple(d.but(items=tuple(filter(None, map(change, d.items)))) for d in trip.days))


@pytest.mark.parametrize(
    ("text", "is_asked_about"),
    [("skip Florence", False), ("Not Florence, I meant Rome", True), ("don't drop Florence", True)],
)
def test_a_stop_goes_only_on_plain_words(text, is_asked_about):
    trip = tour()[1].trip
    after = trip.but(stops=trip.stops[:1], route=trip.route[:1])
    assert ("dropping Florence" in lost(text, after, avoided=("Florence",))) == is_asked_about


def test_a_night_goes_only_from_a_stop_that_is_named():
    trip = tour()[1].trip
    after = trip.but(route=(trip.route[0].but(nights=3), trip.route[1].but(nights=5)))
    assert lost("", after, extra_nights={"Florence": 1}) == "3 nights in Rome, not 4"
    assert lost("", after, extra_nights={"Florence": 1, "Rome": -1}) == ""


def test_a_traveller_goes_only_on_plain_words():
    assert lost("my sister and I love it", children=0, child_ages=()).startswith("going as 2 adults, not")
    assert lost("my wife can't come", adults=1) == ""


def test_a_pinned_sight_is_not_dropped_unasked():
    plan = tour()[1]
    name = items_of(plan.trip, "visit")[0].title
    after, was = with_items(lambda i: i.title != name and i), plan.request.but(pinned=(Pin(name=name),))
    listed = [Sight(name=name, kind="see", url="https://guide.example/")]
    assert lost("", after, was, listed, pace="slow") == f"dropping {name}, which you asked for"
    assert lost("", after, was, listed, skipped=(name,)) == ""


def test_a_red_eye_and_a_much_longer_journey_are_named():
    home = way_home(tour()[1].trip)
    late = home.but(start=home.start.replace(hour=23), end=home.end.replace(hour=7) + dt.timedelta(1))
    after = with_items(lambda item: late if item == home else item)
    assert "through the night" in lost("a later flight home", after)
    assert "from Florence to home, not" in lost("a later flight home", after)
    assert "through the night" not in lost("an overnight flight is fine", after)


@pytest.mark.parametrize("text", ["I wanted it longer, not less Florence", "Don't take nights off Florence"])
def test_a_denial_beside_a_stop_does_not_remove_it(text):
    assert changed(text) == {}


@pytest.mark.parametrize(
    ("text", "is_unchanged", "act", "unread"),
    [
        ("Actually she can't make it, undo that", False, "undo", ()),
        ("That was a mistake so undo it and add Venice", False, "undo", ("add Venice",)),
        ("Actually she can't make it, undo that", True, "chat", ()),
        ("undo", True, "undo", ()),
        ("No, leave it", False, "chat", ()),
    ],
)
def test_an_undo_is_one_in_a_longer_message(text, is_unchanged, act, unread):
    notebook, plan = tour()
    situation = situation_for(
        text, notebook, plan.but(question="?" if is_unchanged else None), Buyer(), TODAY
    )
    reading = read(text, replace(situation, dialogue=situation.dialogue.after(plan.request)))
    assert (reading.act, reading.unread) == (act, unread)


@pytest.mark.parametrize(
    ("text", "places"),
    [
        ("Plan a week in Morocco from Paris from 13 March, Marrakech and Fes", "MA Morocco, MA Marrakesh, MA Fes"),
        ("Plan a week in Croatia from Leeds in June, Split and Dubrovnik", "HR Croatia, HR Split, HR Dubrovnik"),
        ("Plan 9 days in Spain. We want to see Granada and Cordoba", "ES Spain, ES Granada, ES Córdoba"),
        ("Plan 12 days in Mexico from Chicago", "MX Mexico"),
        ("Plan 4 days in Mexico City from Chicago", "MX Mexico City"),
    ],
)  # fmt: skip
def test_a_new_trip_has_the_places_named(text, places):
    request = first(text)
    assert ", ".join(f"{p.country} {p.name}" for p in (request.destination, *request.also_visiting)) == places


@pytest.mark.parametrize(
    ("text", "changes"),
    [
        ("My husband has a bad knee so nothing with lots of stairs please", "avoiding steps and climbs"),
        ("Leave day 3 empty, I need to do laundry", "keeping day 3 free"),
        ("The little one needs to be in bed by 8, so dinner at 5:30 please", "dinner at 17:30"),
        ("we have karaoke on Friday at 9pm", "your booking: Karaoke, Fri 29 Oct at 21:00"),
        ("We're not going to a palace, remove Barberini Palace", "leaving out Barberini Palace"),
    ],
)
def test_what_was_done_is_not_also_called_undone(text, changes):
    assert "; ".join(turn(text).changes) == changes


def test_words_are_no_longer_unchecked_once_read():
    notebook, plan = tour()
    notebook = notebook.but(wishes=notebook.wishes.asking(unread=("Venice", "70s")))
    text = "add Venice"
    assert read(text, situation_for(text, notebook, plan, Buyer(), TODAY)).request.unread == ("70s",)


@pytest.mark.parametrize(
    ("name", "kind", "summary", "suits"),
    [
        ("Owls v Valley Foxes", "event", "Riverside Park, Sports", False),
        ("Town Hall", "see", "It stands opposite the park.", False),
        ("Splash Water Park", "do", "", False),
        ("Villa Rosa", "see", "Terraced gardens near the station.", True),
    ],
)
def test_a_sight_suits_an_interest_by_what_it_is(name, kind, summary, suits):
    sight = Sight(name=name, kind=kind, summary=summary, url="https://guide.example/")
    assert bool(tastes.suits(sight, ["nature"])) == suits


def test_a_rest_after_checking_out_says_to_ask_for_the_room():
    trip = Planned(1, rest=Window(after=dt.time(14), before=dt.time(16))).trip
    noted = {item.start.date() for item in trip.items if item.title == REST and "keep the room" in item.note}
    assert noted and noted <= {stop.last_day for stop in trip.route}


def test_the_last_sights_for_an_interest_are_named_together():
    planned = Planned(1, interests=("temples",))
    listed = [s for town in planned.findings.sights.values() for s in town if s.kind == "see"]
    temples = [s.but(kind="do") for s in listed if "Temple" in s.name]
    days = tuple(d.but(items=tuple(i for i in d.items if "Temple" not in i.title)) for d in planned.trip.days)
    request = planned.wishes.request

    [said] = losses(Edit(request, request, planned.trip, planned.trip.but(days=days)), (), temples)

    assert said.endswith("your only sights for temples")
