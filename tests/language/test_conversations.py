"""Things that people say part-way through a conversation, and all that each may change."""

from datetime import time

import pytest

from backend.language.claims import Shown
from tests.language.conftest import flat, talk

FLIGHT = "flight Boston to Chicago 12-15 July for 4 adults"
HOTEL = "hotel in Barcelona 3-8 July"
TRAIN = "train London to Paris 12 July in the morning, back 15 July"
PICK = Shown(times={"departs": time(19), "returns": time(18, 45)})


def changed(first, said):
    before, after = flat(talk(first).request), flat(talk(first, said, shown=PICK).request)
    same = ("assumptions", "unread", "travellers")
    return {
        name: value for name, value in after.items() if value != before.get(name, value) and name not in same
    }


@pytest.mark.parametrize(
    ("first", "said", "expected"),
    [
        (FLIGHT, "one of us is vegetarian", {}),
        (FLIGHT, "does that include baggage?", {}),
        (FLIGHT, "make the second leg 14 July", {}),
        (FLIGHT, "add a checked bag each", {"checked_bags": 4}),
        (FLIGHT, "I can't do mornings", {"departs": {"after": "12:00:00", "before": None}}),
        (FLIGHT, "a bit earlier", {"departs": {"after": "16:00:00", "before": "18:59:00"}}),
        (FLIGHT, "I'd like the later flight home", {"returns": {"after": "18:46:00", "before": "23:59:00"}}),
        (FLIGHT, "Spirit lost my bag last time so never again", {"avoided_carriers": ["NK"]}),
        (FLIGHT, "how much is that in euros?", {"currency": "EUR"}),
        (f"{FLIGHT} and 2 kids", "they're 6 and 9", {"child_ages": [6, 9]}),
        (HOTEL, "and flights from Boston for those dates", {"category": "flight", "origin": "Boston"}),
        (HOTEL, "can we bring a car?", {}),
        (TRAIN, "what about flying instead?", {"category": "flight"}),
        (TRAIN, "and a hotel there for that night", {"category": "hotel", "origin": None}),
    ],
)
def test_a_message_changes_what_it_asks_for_and_nothing_else(first, said, expected):
    assert changed(first, said) == expected


@pytest.mark.parametrize(
    ("said", "topic"),
    [
        ("ok I'll take it", "link"),
        ("thanks!", "link"),
        ("tell me if it drops below 200", "watch"),
        ("is hand luggage included?", "other"),
        ("which of the two is cheaper?", "why"),
    ],
)
def test_a_remark_gets_a_reply(said, topic):
    assert talk(FLIGHT, said).inquiry.topic == topic


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (
            "My niece gets married on 19 August so we're flying Bristol to Pisa on the 17th and home on the 22nd",
            {"start_date": "2027-08-17", "end_date": "2027-08-22"},
        ),
        ("Boston to Denver 2 July, layovers under 90 min", {"max_layover_minutes": 90, "budget": None}),
        ("Boston to Denver 2 July, no more than one change", {"max_stops": 1, "budget": None}),
        ("Jetstar cancelled on me twice. Adelaide to Cairns 17 July", {"carriers": []}),
        ("The mechanic wants $1800. Train from Albury to Melbourne on Friday", {"budget": None}),
        ("Las Vegas July 20-23. Four stars or better, with a gym", {"category": "hotel", "min_stars": 4}),
        ("We fly to Denver next week and I need a stroller", {"category": "product", "product": "stroller"}),
        ("I would like to go to Belem from Kobe on 2 July. I'm a student", {"category": "flight"}),
        (
            "flight Oslo to Rome 2 July, 2 adults, kids aged 6 and 9, 2 checked bags",
            {"children": 2, "checked_bags": 2},
        ),
        ("flight Oslo to Rome 2 July, window seat", {"unread": ["window seat"]}),
        ("flight to Denver on 31 February, 12 March, Boston", {"start_date": "2028-03-12", "end_date": None}),
    ],
)
def test_a_story_is_told_from_the_request(fields, text, expected):
    request = fields(text)

    assert {name: request[name] for name in expected} == expected


@pytest.mark.parametrize("text", ["one more night", "does the flight include bags?"])
def test_a_follow_up_with_nothing_before_it_is_no_product(text):
    assert talk(text).request.category != "product"
