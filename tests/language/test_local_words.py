from datetime import UTC, datetime

import pytest

from backend.domain.request import Buyer
from backend.language.reader import read_request


@pytest.mark.parametrize(
    ("text", "fields"),
    [
        ("comedy in Leeds", {"category": "event", "kind": "comedy"}),
        ("stand up paddle board", {"category": "product"}),
        ("S$900 laptop", {"product": "laptop", "currency": "SGD"}),
        ("$50 Steam gift card", {"product": "$50 Steam gift card", "budget": None}),
        ("cafe in Lyon", {"category": "restaurant", "cuisine": "cafe"}),
        ("sleeper train Vienna to Venice on 11 June", {"category": "train", "travel_class": None}),
        ("sleeper train Pune to Nagpur on 11 June", {"category": "train", "travel_class": "SL"}),
    ],
)
def test_a_word_is_read_by_where_it_is_used(text, fields):
    request = read_request(text, Buyer(), datetime(2027, 6, 1, tzinfo=UTC)).request

    assert request.model_dump().items() >= fields.items()


@pytest.mark.parametrize(("town", "country"), [("Nara", "JP"), ("Suwon", "KR"), ("Darjeeling", "IN")])
def test_a_town_is_found_by_its_everyday_name(town, country):
    request = read_request(f"hotel in {town} tomorrow", Buyer(), datetime(2027, 6, 1, tzinfo=UTC)).request

    assert request.destination.country == country
