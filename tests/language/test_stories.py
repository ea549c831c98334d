"""First requests that are told as a story, or that name several things."""

import pytest

from scripts.train_reader import example_of
from tests.language.conftest import flat, talk


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (
            "Our blender started smoking on Sunday. Nothing over $60 for the next one",
            {"product": "blender", "budget": "60 USD total"},
        ),
        (
            "Off to Norway in July and need waterproof trousers",
            {"product": "waterproof trousers", "budget": None},
        ),
        (
            "The shop down the road has a Weber Q1200 for $219, is that any good?",
            {"product": "Weber Q1200", "budget": None},
        ),
        ("Can't pick between the Kobo Sage and the Kindle Scribe", {"category": "compare"}),
        ("I need a wheelbarrow along with a spade", {"category": "basket"}),
        ("I need a charger for my MacBook Air", {"product": "charger for my MacBook Air"}),
        ("Nikon Z50 with 16-50 lens", {"product": "Nikon Z50 with 16-50 lens", "quantity": 1}),
        ("Crucial P3 SSD M.2 1TB NVMe", {"product": "Crucial P3 SSD M.2 1TB NVMe", "quantity": 1}),
        (
            "bic round stic ball pens medium point blue 60 count",
            {"product": "bic round stic ball pens medium point blue 60 count"},
        ),
        ("20 gallon storage totes", {"product": "20 gallon storage totes", "quantity": 1}),
        ("salt and pepper mill", {"category": "product", "product": "salt and pepper mill"}),
        ("8 garden chairs for the club", {"quantity": 8}),
        ("wrangler jeans 32x34", {"quantity": 1}),
        ("a kettle, but not from Breville", {"avoided": ["Breville"]}),
        ("Denver to Boise on 3 July, any way at all that gets me there", {"category": "journey"}),
        ("where else could we fly from Tampa on 3 July?", {"category": "anywhere"}),
        ("flights from Tampa on 3 July", {"category": "flight", "destination": None}),
        (
            "The recital is at Carnegie Hall, so a hotel nearby on 3 July",
            {"near": "Carnegie Hall", "destination": "New York City"},
        ),
        ("hotel near the Sydney Opera House 3-5 July", {"near": "Sydney Opera House", "lodging": None}),
        (
            "My interview starts at 3pm, so I must land by noon. Boston to Chicago 2 July",
            {"start_date": "2027-07-02", "departs": None},
        ),
        ("flight to Denver, sorry I mean Dallas, from Boston on 3 July", {"destination": "Dallas"}),
        (
            "The race in Berlin is on 12 September so a room from the 10th to the 13th",
            {"start_date": "2027-09-10", "end_date": "2027-09-13"},
        ),
        (
            "Boston to Rome 3 July, no more than 3 hours between flights",
            {"max_layover_minutes": 180, "max_minutes": None},
        ),
        (
            "Boston to Rome 3 July. Lufthansa lost my luggage in May",
            {"avoided_carriers": ["LH"], "carriers": []},
        ),
        ("flights boston dublin 3 july aer lingus", {"avoided_carriers": [], "carriers": ["EI"]}),
        ("Honeymoon! My husband and I want 5 days in Lisbon", {"adults": 2}),
        ("room in Austin this Friday, one night", {"start_date": "2027-06-11", "end_date": "2027-06-12"}),
        ("hotel near the White House 3-5 July", {"destination": "Washington"}),
        ("Boston to Rome 3 July, layovers under two and a half hours", {"max_layover_minutes": 150}),
        (
            "Boston to Miami on 3 July, I must work the next day",
            {"start_date": "2027-07-03", "end_date": None},
        ),
        ("find tickets to Cirque du Soleil in Chicago", {"category": "event"}),
        ("Boston to Rome 3 July, at most one connection", {"max_stops": 1, "budget": None}),
        ("train home to Boston from Albany tonight", {"start_date": "2027-06-09", "end_date": None}),
        ("city break in Lisbon 3-6 December", {"start_date": "2027-12-03", "end_date": "2027-12-06"}),
        ("hotel on the Isle of Wight 3-5 July", {"destination": "Isle of Wight"}),
    ],
)
def test_what_is_asked_for(text, expected):
    found = flat(talk(text).request)

    assert {name: found.get(name) for name in expected} == expected


def test_a_price_that_was_seen_is_no_budget():
    request = talk("would $429 be about right for an Xbox Series X").request

    assert (request.seen_price.amount, request.budget) == (429, None)


@pytest.mark.parametrize(
    ("text", "bound"),
    [
        ("wardrobe, can't be taller than 190cm", "<= 190 cm"),
        ("bike light 800+ lumens", ">= 800 lumens"),
        ("desk fan 35 dB max", "<= 35 dB"),
        ("monitor 27 inch plus", ">= 27 inch"),
    ],
)
def test_a_bound_on_a_size(text, bound):
    (spec,) = talk(text).request.specs

    assert f"{spec.op} {spec.value} {spec.unit}" == bound


def test_a_bound_that_no_listing_is_checked_for_is_owned_up_to():
    request = talk("down jacket 700 fill or higher").request

    assert (request.product, request.unread) == ("down jacket", ("700 fill or higher",))


def test_each_leg_of_a_route_is_kept():
    legs = talk("fly Boston to Lisbon on 2 July, on to Rome on 9 July, and fly home on 16 July").request.legs

    assert [(leg.origin.name, leg.destination.name, leg.date.day) for leg in legs] == [
        ("Boston", "Lisbon", 2),
        ("Lisbon", "Rome", 9),
        ("Rome", "Boston", 16),
    ]


def test_a_training_sentence_labels_the_words_inside_its_marks():
    example = example_of("product [qty two] [item Sonos Era 100s] under [max $400]")

    assert example.labels == ["B-qty", "B-item", "I-item", "I-item", "I-item", "O", "B-max", "I-max"]


@pytest.mark.parametrize("again", ["what about $560?", "is $560 good?"])
def test_a_second_price_is_judged_too(again):
    request = talk("is $640 good for an iPhone 15?", again).request

    assert (request.seen_price.amount, request.budget) == (560, None)


def test_another_way_to_go_keeps_the_hours():
    before = talk("morning train from Boston to Albany on 3 July").request
    after = talk("morning train from Boston to Albany on 3 July", "what about the bus?").request

    assert (after.category, after.departs) == ("bus", before.departs)
    assert before.departs is not None


def test_ones_stands_for_the_thing_that_was_named():
    request = talk("my old earbuds died, looking for some waterproof ones").request

    assert request.product == "waterproof earbuds"


@pytest.mark.parametrize(
    ("change", "changed"),
    [
        ("On Sunday fly home around 2pm", {"end_date", "returns"}),
        ("put me back on the morning flight out", {"departs"}),
        ("an earlier flight home, landing before 7pm", set()),
    ],
)
def test_a_change_to_one_way_leaves_the_other(change, changed):
    first = "flight from Boston to Chicago 2 to 5 July"
    before, after = flat(talk(first).request), flat(talk(first, change).request)

    assert {
        name
        for name in ("start_date", "end_date", "departs", "arrives", "returns")
        if before[name] != after[name]
    } == changed
