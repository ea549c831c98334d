"""Tours of one sight, where goods are sent, and changes of shop, game or ferry."""

import pytest

from tests.language.conftest import flat, talk


@pytest.mark.parametrize(
    ("messages", "expected"),
    [
        (["Edinburgh Castle guided tour in Edinburgh"], {"category": "event", "keyword": "Edinburgh Castle"}),
        (["private tour of the Uffizi on 3 July"], {"keyword": "Uffizi", "destination": "Florence"}),
        (["skip the queue tickets for Livraria Lello in Porto"], {"keyword": "Livraria Lello"}),
        (["tours in Lisbon"], {"category": "event", "keyword": "tours", "destination": "Lisbon"}),
        (["food tour in Madrid tomorrow"], {"category": "event", "keyword": "food tour"}),
        (["guided tour of Peru for 10 days"], {"category": "trip"}),
        (["a guided tour of Japan in April"], {"category": "trip"}),
        (["train from Paris to Tours on 3 July"], {"destination": "Tours"}),
        (["kettle delivered to Austin, Texas"], {"product": "kettle"}),
        (["desk lamp shipped to 10001, black"], {"product": "desk lamp black"}),
        (["Celeste PC game", "only on GOG"], {"product": "Celeste on GOG"}),
        (["Celeste PC game", "how about Hollow Knight instead"], {"product": "Hollow Knight PC game"}),
        (["kettle at birch.example", "try other stores as well"], {"product": "kettle", "sellers": []}),
    ],
)
def test_what_is_read(messages, expected):
    fields = flat(talk(*messages).request)

    assert {name: fields.get(name) for name in expected} == expected


def test_a_ferry_leaves_from_the_namesake_near_its_other_end():
    reading = talk("ferry Portsmouth to Caen on 3 July", "only evening departures")

    assert (reading.request.origin.country, reading.question, reading.request.unread) == ("GB", None, ())


def test_a_vehicle_on_a_ferry_is_said_not_to_be_priced():
    assert "Vehicles are not priced" in talk("ferry Dover to Calais on 3 July", "we have a campervan").refusal


def test_a_laptops_bounds_are_its_ram_and_its_screen():
    specs = talk("laptop with 32 GB or more, at least 15 inch").request.specs

    assert [spec.attribute for spec in specs] == ["ram", "screen"]


@pytest.mark.parametrize(
    ("question", "topic"), [("is it sold out?", "stock"), ("is that an affiliate link?", "commission")]
)
def test_a_question_about_stock_or_commission(question, topic):
    assert talk("kettle", question).inquiry.topic == topic
