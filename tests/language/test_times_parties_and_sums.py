"""How people in many countries put times, parties, sums and changes of mind, and words that only look like them."""

import pytest

from tests.language.test_follow_ups import after, flat

TRAIN = "train York to Leeds"
HOTEL = "hotel in Rome 9-12 July"
FLIGHT = "flight from Boston to Denver 9-14 July for 2 adults under $900"
FAMILY = f"{HOTEL} 2 adults and 2 kids aged 5 and 9"
TABLE = "Thai restaurant in Austin on Friday at 7pm for 4"


def window(after=None, before=None):
    return {"departs": {"after": after and f"{after}:00", "before": before and f"{before}:00"}}


@pytest.mark.parametrize(
    ("country", "text", "expected"),
    [
        ("GB", f"{TRAIN} friday 18h30", window("17:30", "19:30")),
        ("GB", f"{TRAIN} friday before 6h", window(before="06:00")),
        ("GB", f"{TRAIN} tomorrow 7.30", window("06:30", "08:30")),
        ("GB", f"{TRAIN} sunday eve", window("17:00")),
        ("GB", f"{TRAIN} christmas eve", {"departs": None}),
        ("GB", f"{TRAIN} friday under 8h30", {"departs": None, "max_minutes": 510}),
        ("GB", f"{TRAIN} friday night 2 boletos", window("19:00")),
        ("GB", f"{TRAIN} 25.06 back 29.06", {"start_date": "2027-06-25", "end_date": "2027-06-29"}),
        ("GB", f"{TRAIN} friday 25.06", {"start_date": "2027-06-25", "end_date": None}),
        ("GB", f"the 17.03 {TRAIN} on Friday", {"start_date": "2027-06-11", "end_date": None}),
        ("GB", f"day return {TRAIN} saturday", {"start_date": "2027-06-12", "end_date": "2027-06-12"}),
        ("DE", "hotel in Wien from 3. to 6. July", {"start_date": "2027-07-03", "end_date": "2027-07-06"}),
        ("JP", "hotel Osaka 7/3-7/5", {"start_date": "2027-07-03", "end_date": "2027-07-05"}),
        ("DE", "ICE Berlin Hamburg tomorrow 8 Uhr", {"category": "train", **window("07:00", "09:00")}),
        ("GB", "table in Leeds saturday half 7", {"at": "19:30:00"}),
        ("US", "table in Boston tomorrow at seven thirty", {"at": "19:30:00"}),
        ("US", "table in Boston tomorrow at ten to eight", {"at": "19:50:00"}),
        ("US", "brunch in Boston sunday at 10", {"at": "10:00:00"}),
        ("GB", f"{HOTEL} rated 8.50", {"min_rating": 4.25}),
        ("GB", f"{TRAIN} friday x2", {"adults": 2}),
        ("GB", "X4 bus from Leeds to York tomorrow", {"adults": 1}),
        ("GB", f"{HOTEL} 2 adults kids aged 3/5", {"child_ages": [3, 5], "start_date": "2027-07-09"}),
        ("GB", f"{HOTEL} 2 adults and our 14 and 16 year olds", {"child_ages": [14, 16]}),
        ("GB", f"{HOTEL} 2 couples", {"adults": 4}),
        ("GB", f"{HOTEL} 3 rooms 2 adults per room", {"adults": 6}),
        ("GB", f"{HOTEL} 2 adults and my mother in law", {"adults": 3, "area": None}),
        ("GB", f"{HOTEL} for myself and my parents", {"adults": 3}),
        ("GB", f"{HOTEL} me my wife and our 3 kids", {"adults": 2, "children": 3}),
        ("GB", f"{HOTEL} for 5 max", {"adults": 5, "budget": None}),
        ("IN", "flight Mumbai to Dubai friday 2A 1C", {"adults": 2, "children": 1}),
        ("US", f"{HOTEL} can't go above $900", {"budget": "900 USD total"}),
        ("US", f"{HOTEL}, last time I paid $1400", {"budget": None}),
        ("CH", f"{HOTEL} under 300.- per night", {"budget": "300 CHF night"}),
        ("ZA", f"{HOTEL} under R1500", {"budget": "1500 ZAR total"}),
        ("CH", "macbook air under 1'200 CHF", {"budget": "1200 CHF total"}),
        ("US", "tv for under two fifty", {"product": "tv", "budget": "250 USD total"}),
        ("GB", "laptop under a grand", {"product": "laptop", "budget": "1000 GBP total"}),
        ("US", "lens for Canon R50", {"product": "lens for Canon R50", "budget": None}),
        ("US", "dyson v15 rn", {"product": "dyson v15"}),
        ("US", "nike free rn", {"product": "nike free rn"}),
        ("US", "ps5 slim asap", {"product": "ps5 slim"}),
        ("US", "flight from Boston to Chicago no wait to Detroit on June 20", {"destination": "Detroit"}),
        ("US", "flight to Rome on June 20, actually from Boston", {"destination": "Rome"}),
        ("US", "plan 4 days Rome 3 days Florence in May", {"days": 7, "origin": None}),
        ("US", "5 days in Iceland in March from Boston", {"category": "trip", "days": 5}),
        ("US", "hotel for a weekend in Tucson oct 8-10", {"start_date": "2027-10-08"}),
        ("US", "party weekend in Tucson oct 8-10 hotel", {"start_date": "2027-10-08"}),
        ("US", "bos-sfo 9/14 red eye ok", {"departs": None}),
        ("PL", "hotel Gdansk 14-18.07", {"start_date": "2027-07-14", "end_date": "2027-07-18"}),
        ("GB", f"{TRAIN} thursday morning, back same evening", {"end_date": "2027-06-10"}),
        ("GB", f"{HOTEL} with 2 kids and my wife", {"adults": 2, "children": 2}),
        ("GB", f"{HOTEL} for 2 couples", {"adults": 4}),
        ("US", "10 days in Italy with 3 days in Rome in May", {"days": 10}),
    ],
)
def test_a_request(fields, country, text, expected):
    found = fields(text, country)

    assert {name: found[name] for name in expected} == expected


@pytest.mark.parametrize(
    ("first", "text", "changed"),
    [
        (TABLE, "an hour later", {"at": "20:00:00"}),
        (TABLE, "half an hour earlier", {"at": "18:30:00"}),
        (TABLE, "two more are coming", {"adults": 6}),
        (TABLE, "one dropped out", {"adults": 3}),
        (f"{TRAIN} friday after 6pm", "2 hours earlier", window("16:00")),
        (f"{TRAIN} friday after 6pm", "morning is fine too", window("05:00")),
        (FLIGHT, "my parents are coming too", {"adults": 4}),
        (FLIGHT, "my wife can't come", {"adults": 1}),
        (FLIGHT, "another $100 is ok", {"budget": "1000 total"}),
        (FLIGHT, "$100 less", {"budget": "800 total"}),
        (FLIGHT, "10% more", {"budget": "990 total"}),
        (FLIGHT, "back the sunday after", {"end_date": "2027-07-18"}),
        (HOTEL, "the weekend after", {"start_date": "2027-07-16", "end_date": "2027-07-19"}),
        (FAMILY, "just me and my wife", {"children": 0, "child_ages": []}),
        (FAMILY, "the kids aren't coming", {"children": 0, "child_ages": []}),
        ("iPhone 15 under $800", "50 bucks more is fine", {"budget": "850 total"}),
    ],
)
def test_a_change_is_counted_from_what_is_in_hand(read, first, text, changed):
    old = read(first).request
    edit = after(old, text)

    assert (flat(edit.request), edit.unread) == (flat(old) | changed, ())


@pytest.mark.parametrize(
    ("first", "text", "said"),
    [
        (TABLE, "make it 8", "the time or the party"),
        (TABLE, "6 hours later", "another day"),
        (HOTEL, "one more", "of what"),
        (HOTEL, "$50 more", "no budget"),
        (FLIGHT, "€100 more", "what the budget is to be"),
    ],
)
def test_a_change_that_could_mean_two_things_is_not_guessed(read, first, text, said):
    assert said in after(read(first).request, text).refusal
