import tomllib

import pytest

from backend.language.vocabulary import PATTERNS
from backend.places import gazetteer

FLIGHT = "flight from Oslo to Rome on 2 July"
HOTEL = "hotel in Porto 2-5 July"


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (f"{FLIGHT}, not via Munich or Zurich", {"avoided_airports": ["MUC", "ZRH"]}),
        (f"{FLIGHT} with no layover in Munich", {"avoided_airports": ["MUC"], "max_stops": None}),
        (
            f"{FLIGHT} with no stops in the morning",
            {"max_stops": 0, "departs": {"after": "05:00:00", "before": "11:59:00"}},
        ),
        (f"{FLIGHT}, no Ryanair, Wizz", {"avoided_carriers": ["FR", "W6"], "carriers": []}),
        (f"{FLIGHT}, no Ryanair, KLM only", {"avoided_carriers": ["FR"], "carriers": ["KL"]}),
        (f"{FLIGHT}, I don't want a red eye", {"no_red_eye": True, "departs": None}),
        (f"{FLIGHT} in less than 4h 30m under €200", {"max_minutes": 270, "budget": "200 EUR total"}),
        (f"{FLIGHT} landing by 10am the next day", {"arrival_date": "2027-07-03", "end_date": None}),
        (f"{FLIGHT} landing 3 July by 10am", {"arrival_date": "2027-07-03", "end_date": None}),
        (f"{FLIGHT} after 8pm, landing by 7am", {"arrival_date": "2027-07-03"}),
        (f"{FLIGHT} landing by 10am", {"arrival_date": None}),
        ("Boston to Paris 2 July landing by 8am", {"start_date": "2027-07-02", "arrival_date": "2027-07-03"}),
        (
            "Boston to Paris landing by 8am on 2 July",
            {"start_date": "2027-07-01", "arrival_date": "2027-07-02"},
        ),
        (f"{FLIGHT}, Rome to Oslo on 9 July", {"origin": "Oslo", "end_date": "2027-07-09"}),
        (f"{HOTEL}, anything but Novotel", {"avoided_names": ["Novotel"], "name": None}),
        (f"{HOTEL}, not the Grand Ribeira Hotel", {"avoided_names": ["Grand Ribeira"], "name": None}),
        (f"{HOTEL}, no dorm or airbnb", {"avoided_lodging": ["apartment", "hostel"], "lodging": None}),
        (f"{HOTEL} less than 800m from the centre", {"max_km": 0.8, "budget": None, "area": None}),
        (
            "Sheraton Hotel Porto Boavista 2-5 July",
            {"name": "Sheraton Hotel Porto Boavista", "destination": "Porto"},
        ),
        (
            "blender except Ninja, Oster or Braun",
            {"product": "blender", "avoided": ["Ninja", "Oster", "Braun"]},
        ),
        ("Kindle Scribe not from Amazon", {"avoided_sellers": ["Amazon"], "avoided": [], "sellers": []}),
        ("Pixel 8 at Best Buy or Target", {"product": "Pixel 8", "sellers": ["Best Buy", "Target"]}),
        (f"{FLIGHT}, avoid red-eyes and Ryanair", {"no_red_eye": True, "avoided_carriers": ["FR"]}),
        (f"{FLIGHT}, no stops and KLM", {"max_stops": 0, "carriers": ["KL"]}),
        ("non-Sony earbuds", {"product": "earbuds", "avoided": ["Sony"]}),
        ("toaster with 4+ stars", {"product": "toaster", "min_rating": 4}),
        ("Pixel 8, not new", {"product": "Pixel 8", "condition": "used"}),
        ("LEGO Creator tram and train 10308", {"category": "product"}),
        ("Night Train to Lisbon DVD", {"category": "product"}),
        ("hotel near the Lego House in Billund 2-5 July", {"category": "hotel"}),
        ("Bruins at TD Garden", {"keyword": "Bruins", "venue": "TD Garden", "destination": "Boston"}),
    ],
)
def test_it_is_read_into_its_field(fields, text, expected):
    found = fields(text)
    assert {name: found[name] for name in expected} == expected


@pytest.mark.parametrize(
    ("text", "wish", "empty"),
    [
        (FLIGHT, "not via Germany", "avoided_airports"),
        (FLIGHT, "over 2 hours", "max_minutes"),
        (HOTEL, "not near Bolhao Market", "area"),
        (HOTEL, "not downtown", "area"),
        (HOTEL, "without breakfast", "amenities"),
        (HOTEL, "not 5 star", "min_stars"),
        ("restaurant in Porto tomorrow", "not sushi", "cuisine"),
        ("concerts in Porto tomorrow", "not Coldplay", "keyword"),
        ("desk lamp", "not too bright", "avoided"),
    ],
)
def test_what_no_field_holds_is_reported_and_never_reversed(fields, text, wish, empty):
    found = fields(f"{text}, {wish}")
    assert not found[empty]
    assert f"not checked: {wish}" in found["assumptions"]


@pytest.mark.parametrize(
    "name",
    [
        "no show socks",
        "non-stick pan",
        "forget-me-not seeds",
        "Chanel No 5",
        "slip on boots",
        "5 star fridge",
        "2 TB Samsung T7",
        "4 slice toaster",
    ],
)
def test_a_name_keeps_its_words(fields, name):
    assert fields(name)["product"] == name


def test_a_count_is_no_part_of_the_name(fields):
    found = fields("three Sony WH-1000XM5")
    assert found["product"] == "Sony WH-1000XM5"
    assert found["quantity"] == 3


@pytest.mark.parametrize(
    ("text", "codes"),
    [
        ("London to Oslo 2 July, not Stansted, Luton or Southend", ("LHR", "LGW", "LCY")),
        ("London to Oslo 2 July from Gatwick", ("LGW",)),
        ("Newark to Oslo 2 July, not New York", ("EWR",)),
        ("from SFO, OAK or SJC to Denver 2 July", ("SFO", "OAK", "SJC")),
    ],
)
def test_the_airports_to_leave_from(read, text, codes):
    assert read(text).request.origin.codes == codes


@pytest.mark.parametrize(
    "more",
    [
        " then Rome to Athens on 6 July",
        ", Rome to Athens on 6 July",
        " and on to Athens 6 July",
        ", back from Athens 6 July",
    ],
)
def test_several_journeys_are_legs(read, more):
    legs = read(FLIGHT + more).request.legs

    second = ("Athens", "Oslo") if "back" in more else ("Rome", "Athens")
    assert [(leg.origin.name, leg.destination.name, leg.date.day) for leg in legs] == [
        ("Oslo", "Rome", 2),
        (*second, 6),
    ]


def test_a_name_with_a_town_and_nights_is_taken_for_a_hotel(read):
    reading = read("the Pestana Vintage in Porto 2-5 July")
    assert (reading.request.name, reading.question, reading.is_whole) == ("Pestana Vintage", None, False)


@pytest.mark.parametrize(
    ("text", "code"),
    [("train Sealdah to Patna", "SDAH"), ("train from NZM to Agra", "NZM"), ("King's Cross to Leeds", "KGX")],
)
def test_a_named_station_comes_first(read, text, code):
    reading = read(f"{text} 2 July", "IN")
    assert (reading.request.category, reading.question, reading.request.origin.stations[0]) == (
        "train",
        None,
        code,
    )


def test_every_station_name_is_of_a_known_station():
    codes = tomllib.loads((PATTERNS / "places.toml").read_text("utf-8"))["station_name"]
    assert [code for code in codes if len(gazetteer.by_station(code.lower())) != 1] == []
