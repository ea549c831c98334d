"""A message about a plan changes what it names, and nothing else."""

import datetime as dt
from functools import cache
from random import Random

import pytest

from backend.domain.request import REMARKS, Appointment, Buyer, Pin, Window
from backend.engine.routing import routed
from backend.language.claims import Situation
from backend.language.reader import read
from backend.runs.commands import TripMessage, UserMessage
from backend.trip.itinerary.notebook import Alternatives, Notebook
from backend.trip.itinerary.plan import Plan
from backend.trip.itinerary.research import Sight
from backend.trip.messages.shown import situation_for
from backend.trip.messages.turn import turn_of
from tests.trip.test_edits import Planned
from tests.trip.test_itinerary import place

TODAY = dt.date(2027, 6, 1)
CORE = {
    *(
        "adults",
        "children",
        "child_ages",
        "infants",
        "start_date",
        "end_date",
        "days",
        "origin",
        "destination",
    ),
    *("also_visiting", "stops", "departs", "arrives", "returns", "has_tickets", "own_stay"),
}
LISTED = (
    Sight(name="Barberini Palace", kind="see", url="https://guide.example/", hours="Tu-Su 09:00-18:00"),
    Sight(name="Tony Grill", kind="eat", url="https://guide.example/"),
    Sight(name="Akira", kind="eat", url="https://guide.example/", summary="A Japanese ramen counter."),
)


@cache
def tour():
    """A family's nine days in Italy, by way of Rome and Florence, from Tuesday 26 October."""
    opera = Appointment(name="Opera", date=dt.date(2027, 10, 28), at=dt.time(19), minutes=120)
    planned = Planned(14, adults=2, children=2, child_ages=(4, 9), appointments=(opera,))
    wishes = planned.wishes.asking(destination=place("Italy"))
    assert wishes.span[0] == dt.date(2027, 10, 26)
    notebook = Notebook(
        wishes=wishes, towns=tuple(planned.route.places), alternatives={"Rome": Alternatives(sights=LISTED)}
    )
    return notebook, Plan(run_id="r", session_id="s", request=wishes.request, trip=planned.trip)


def turn(text):
    notebook, plan = tour()
    situation = situation_for(text, notebook, plan, Buyer(), TODAY)
    return turn_of(read(text, situation), situation, notebook, plan)


def changed(text):
    before, after = tour()[1].request, turn(text).wishes.request
    return {name: value for name, value in after if name not in REMARKS and value != getattr(before, name)}


def first(text):
    return read(text, Situation(Buyer(), TODAY)).request


@pytest.mark.parametrize(
    ("text", "changes"),
    [
        ("We have Vatican tickets for 27 October at 9am", "your booking: Vatican, Wed 27 Oct at 09:00"),
        ("We've booked dinner at Roscioli on Friday at 8:30", "your booking: Dinner at Roscioli, Fri 29 Oct at 20:30"),
        ("The opera tickets got changed to 2pm", "your booking: Opera, Thu 28 Oct at 14:00"),
        ("cancel the opera", "dropped your booking: Opera, Thu 28 Oct at 19:00"),
        ("Keep day 4 free, it's our daughter's birthday", "keeping day 4 free"),
        ("This is far too much for her. Two sights a day at most.", "at most 2 sights a day"),
        ("We have to see Venice", "Rome, Florence and Venice"),
        ("2 days in Siena", "Rome, Florence and Siena; 2 nights in Siena"),
        ("Finish in Rome", "finishing in Rome"),
        ("Do Florence first", "starting in Florence"),
        ("The kids will be bored by art museums, take them out", "leaving out art"),
        ("We didn't come to Italy to eat at Tony Grill", "leaving out Tony Grill"),
        ("Fewer temples and shrines, more parks", "more nature; fewer temples"),
        ("Dinner before 8 is too early for us", "dinner after 20:00"),
        ("We'd like dinner at 8pm or later", "dinner after 20:00"),
        ("Can we fly out in the morning so we get Tuesday afternoon there?", "leaving in the morning"),
        ("Our flight home has been moved to 6pm", "leaving for home 17:00–19:00"),
        ("Book two rooms", "2 rooms at each stay"),
        ("We need separate rooms", "2 rooms at each stay"),
        ("Keep 2pm to 4pm free every day", "resting every day, 14:00–16:00"),
        ("The little one naps from 1 to 3", "resting every day, 13:00–15:00"),
        ("Mum needs a one hour rest after lunch", "resting every day, 14:00–15:00"),
        ("Only free sights", "only sights that list no fee"),
        ("nothing in the evening", "no sights after 18:00"),
        ("One aquarium is enough", "only one aquarium"),
        ("one base at most", "Rome"),
        ("We need a hotel with a pool in Florence", "a stay with pool in Florence"),
        ("ramen for dinner on Friday", "pinned Akira on day 4, for dinner"),
        ("Add Fushimi Inari early one morning", "pinned Fushimi Inari, before 10:00"),
        ("I'd love to see Doria Palace on Friday morning", "pinned Doria Palace on day 4, in the morning"),
        ("Do Barberini Palace at sunset on the last full day", "pinned Barberini Palace on day 8, 17:00–19:00"),
        ("Do I need a visa? I'm Malaysian", "passport: Malaysia"),
        ("No, the trip is 26 to 31 October", "6 days, Tue 26 Oct – Sun 31 Oct"),
        ("we need to be back by 6 on Friday", "keeping day 4 free 18:00–23:00"),
        ("we want to leave the hotel at 10", "starting the days at 10:00"),
        ("Three temples in one day is too many", "fewer temples"),
        ("The flight home must land before midnight", "landing at home before 23:59"),
        ("not Ryanair", "avoiding Ryanair"),
    ],
)  # fmt: skip
def test_it_changes_what_it_names(text, changes):
    assert "; ".join(turn(text).changes) == changes


@pytest.mark.parametrize(
    "text",
    [
        "Give us two more nights in Rome and take them from Florence",
        "Two more nights in Rome and two fewer in Florence",
        "move two nights from Florence to Rome",
    ],
)
def test_nights_move_between_stops(text):
    assert changed(text) == {
        "extra_nights": {"Rome": 2, "Florence": -2},
        "shares": {"Rome": 6, "Florence": 2},
    }


def test_those_who_join_an_outing_are_not_the_party():
    assert CORE.isdisjoint(changed("Only 2 of us want to do the hike"))


def test_a_restaurant_gives_its_day_to_another_kind():
    plan = tour()[1]
    number, meal = next(
        (n, i) for n, day in enumerate(plan.trip.days, 1) for i in day.items if i.kind == "meal" and i.url
    )

    assert changed(f"Skip {meal.title}. Can we have ramen instead?") == {
        "skipped": (meal.title,),
        "pinned": (Pin(name="Akira", days=(number,)),),
    }


def test_a_journey_between_stops_is_not_the_flight():
    ride = next(item for item in tour()[1].trip.items if "Rome to Florence" in item.title)
    later = Window(after=(ride.start + dt.timedelta(hours=1)).time())

    for text in (
        f"The {ride.start:%H:%M} train is too early with the kids, can we go later?",
        "a later train to Florence",
    ):
        assert changed(text) == {"sets_off_for": {"Florence": later}}
    by_bus = changed("Take the bus to Florence instead of flying")
    assert (list(by_bus), by_bus["at_stops"]["Florence"].travel_by) == (["at_stops"], "bus")


THINGS = (
    "the opera",
    "a cooking class",
    "lunch with my cousin",
    "the beach",
    "our daughter's party",
    "Uffizi tickets",
    "a table for 6",
)
WHENS = (
    "on Friday",
    "on 29 October",
    "at 3pm",
    "in the morning",
    "on Saturday at 10",
    "for a day",
    "before 8",
)
FRAMES = (
    "{} {}",
    "we have {} {}",
    "can we do {} {}?",
    "We've booked {} {}",
    "{} got moved, it is now {}",
    "I want {}, {}",
)


@pytest.mark.parametrize("seed", range(4))
def test_a_day_or_an_hour_of_something_else_is_never_the_trips(seed):
    dice = Random(seed)
    for _ in range(25):
        text = dice.choice(FRAMES).format(dice.choice(THINGS), dice.choice(WHENS))
        assert CORE.isdisjoint(changed(text)), text


@pytest.mark.parametrize(
    "text",
    [
        "a night out without the kids",
        "we've booked the train to Naples",
        "my sister lives in Paris",
        "I love Paris",
        "A week is too long in one hotel",
        "two nights in a ryokan",
        "Paris on Friday",
        "our friends are coming from Milan",
        "We couldn't get Uffizi tickets for Friday at 10am",
        "We have Uffizi tickets for 12 December at 9am",
        "sushi for dinner on Friday",
    ],
)
def test_in_doubt_nothing_changes(text):
    assert changed(text) == {}
    assert turn(text).question or turn(text).answer


@pytest.mark.parametrize(
    ("text", "answer"),
    [
        ("Which days are we on a train?", "Train from Rome to Florence"),
        ("How do we get from Rome to Florence?", "Train from Rome to Florence"),
        ("What have we already booked?", "You have arranged: Opera on Thu 28 Oct at 19:00."),
        ("What time is the opera?", "Opera: Thu 28 Oct, 19:00"),
        ("Do I need a visa?", "That depends on your passport."),
        ("What else can you cut?", "Travel, "),
        ("How much are we spending on hotels altogether?", "The stays come to $"),
        ("Is the hotel wheelchair accessible?", "That is not known"),
        ("Is Barberini Palace open on Monday?", "By its listed hours, it is closed"),
        ("Is Barberini Palace open on Friday?", "By its listed hours, it is open"),
        ("What can we do if it rains on Friday?", "Likely to be indoors in Rome"),
        ("Why these cities?", "Vouch chose Rome and Florence"),
        ("How much of our budget is left?", "You have set no budget."),
        ("What's my biggest expense?", "The most goes on "),
        ("Why is other food so expensive?", "Food comes to $"),
        ("Which nights are we in Florence?", "Florence: "),
        ("Is Venice on the route?", "Venice is not a stop"),
        ("How far will we walk on Wednesday?", "Wed 27 Oct: about "),
        ("Which day is the busiest?", "The fullest, with "),
        ("Is Barberini Palace OK with a pushchair?", "That is not known"),
        ("What can we do on Friday if it's pouring?", "Likely to be indoors in Rome"),
    ],
)
def test_a_question_gets_its_answer_first(text, answer):
    assert turn(text).answer.startswith(answer)


def test_a_first_message_gives_the_hour_of_leaving_on_the_last_day():
    request = first("Plan 5 days in Rome from 4 October, flights are booked, leaving at 7pm on the last day")

    assert request.returns.middle == dt.time(19)


def test_a_first_message_with_everything_arranged():
    request = first(
        "We're going to Rome 10-16 July, two of us. Flights are already booked: we land at 14:30 on the 10th and fly "
        "home at 11:00 on the 16th. We're staying at Hotel Artemide, already paid. We have Vatican tickets for the "
        "12th at 9am."
    )

    assert (request.destination.name, request.origin, request.adults, request.unread) == ("Rome", None, 2, ())
    assert (request.start_date, request.end_date) == (dt.date(2027, 7, 10), dt.date(2027, 7, 16))
    assert (request.arrives.middle, request.returns.middle) == (dt.time(14, 30), dt.time(11))
    assert (request.has_tickets, request.own_stay, request.departs) == (True, "Hotel Artemide", None)
    assert request.appointments == (Appointment(name="Vatican", date="2027-07-12", at="09:00", minutes=120),)


def test_a_tour_by_train_is_a_trip():
    request = first("Two weeks in Italy in September for me and my partner, first time, by train")
    assert (request.category, request.travel_by, request.adults, request.unread) == ("trip", "train", 2, ())


@pytest.mark.parametrize(("whose", "assumed"), [("our", "2 adults"), ("my", "1 adult")])
def test_the_adults_who_bring_the_children_are_an_assumption(whose, assumed):
    request = first(f"A week in Portugal in May with {whose} two kids")
    assert (request.adults, request.children, request.assumptions) == (int(assumed[0]), 2, (assumed,))


@pytest.mark.parametrize(
    ("text", "stays"),
    [
        ("One splurge sushi dinner in Tokyo please", True),
        ("How do we get from Kyoto to Tokyo?", True),
        ("sushi restaurant in Paris", False),
        ("flight from Kyoto to Tokyo on 3 July", False),
    ],
)
def test_a_meal_or_a_way_on_the_route_stays_with_the_plan(text, stays):
    message, alone = UserMessage(text=text, last="trip"), read(text, Situation(Buyer(), TODAY))
    assert isinstance(routed(message, alone, ("Tokyo", "Kyoto")), TripMessage) == stays
