from datetime import UTC, date, datetime

import pytest

FLIGHT = "flight Porto to Berlin 2 July"
HOTEL = "hotel in Vienna 2-5 July"


def window(after, before):
    return {"after": after and f"{after}:00", "before": before and f"{before}:00"}


@pytest.mark.parametrize(
    ("text", "country", "expected"),
    [
        (
            "maa-hyd tmrw 3 pax",
            "IN",
            {"category": "flight", "origin": "Chennai", "start_date": "2027-06-10", "adults": 3},
        ),
        ("cheapest flihgt to mumbia from pune tommorow", "IN", {"origin": "Pune", "destination": "Mumbai"}),
        ("london to nice 04/07 back 11/07", "GB", {"destination": "Nice", "end_date": "2027-07-11"}),
        ("FLIGHT FROM SEA TO DEN ON JULY 2", "US", {"origin": "Seattle", "destination": "Denver"}),
        (
            "flight Sun Valley to Mar del Plata on 2 July",
            "US",
            {"start_date": "2027-07-02", "end_date": None},
        ),
        ("NRT to GOA 2 July", "US", {"destination": "Genoa"}),
        ("BOM to GOA 2 July", "IN", {"destination": "Goa"}),
        (f"{FLIGHT} for a week", "US", {"end_date": "2027-07-09"}),
        (f"{FLIGHT}, back on the 6th", "US", {"end_date": "2027-07-06"}),
        (f"{FLIGHT} returning Monday", "US", {"end_date": "2027-07-05"}),
        (f"fastest {FLIGHT} premium economy", "US", {"goal": "fastest", "cabin": "premium_economy"}),
        (f"direct {FLIGHT} with 2 bags each for 2", "US", {"max_stops": 0, "checked_bags": 4}),
        (f"{FLIGHT} max 1 stop, hand luggage only", "US", {"max_stops": 1, "checked_bags": 0}),
        (f"{FLIGHT} no Ryanair or easyJet", "US", {"carriers": [], "avoided_carriers": ["FR", "U2"]}),
        (f"{FLIGHT} on Air India", "US", {"carriers": ["AI"], "destination": "Berlin"}),
        (f"non-refundable {FLIGHT}", "US", {"refundable": False}),
        (f"{FLIGHT} between 6 and 9pm", "US", {"departs": window("18:00", "21:00")}),
        (f"red-eye {FLIGHT}", "US", {"departs": window("21:00", "05:00")}),
        (f"{FLIGHT} landing by noon", "US", {"departs": None, "arrives": window(None, "12:00")}),
        (f"{FLIGHT}, return 5 July after 4.30pm", "US", {"departs": None, "returns": window("16:30", None)}),
        (
            f"{HOTEL}, 2 rooms, 4 star, rated 8+",
            "US",
            {"rooms": 2, "adults": 2, "min_stars": 4, "min_rating": 4},
        ),
        (f"{HOTEL} with pool, free cancellation", "US", {"amenities": ["pool"], "refundable": True}),
        ("hostel near Wawel Castle in Krakow tonight", "US", {"lodging": "hostel", "area": "Wawel Castle"}),
        ("Novotel in Lyon 2 July", "US", {"category": "hotel", "name": "Novotel", "end_date": "2027-07-03"}),
        (f"{HOTEL}, not a hostel", "US", {"lodging": None}),
        ("Hamilton tickets NYC 2 July", "US", {"keyword": "Hamilton", "destination": "New York City"}),
        ("2 weeks in Europe", "US", {"category": "trip", "destination": "Europe", "days": 14}),
        ("flight to Rome from Oslo, need to be in by 9am Friday", "US", {"arrives": window(None, "09:00")}),
        ("hotel in Bali for 2 July 10-14", "US", {"adults": 2, "start_date": "2027-07-10"}),
        ("Goa resort 3N/4D from 2 July", "IN", {"category": "hotel", "end_date": "2027-07-05"}),
        ("hotel Rome arriving Friday leaving Monday", "US", {"end_date": "2027-06-14"}),
        (
            "SBC to MAS tomorrow 3AC",
            "IN",
            {"category": "train", "destination": "Chennai", "travel_class": "3A"},
        ),
        ("train to reading from bath on sat", "GB", {"origin": "Bath", "destination": "Reading"}),
        ("non-AC sleeper bus to Goa from Pune Friday", "IN", {"sleeper": True, "air_conditioned": False}),
        (
            "Dua Lipa concert at Wembley Arena in London",
            "GB",
            {"keyword": "Dua Lipa", "venue": "Wembley Arena"},
        ),
        (
            "cricket in Leeds this weekend",
            "GB",
            {"category": "event", "kind": "sports", "end_date": "2027-06-13"},
        ),
        (
            "Thai table for six in Austin tonight at 8",
            "US",
            {"cuisine": "thai", "adults": 6, "at": "20:00:00"},
        ),
        (
            "hire an automatic SUV in Faro 2 July 10am, drop off in Porto 9 July 6pm, driver aged 24",
            "GB",
            {
                "car_class": "suv",
                "dropoff": "Porto",
                "dropoff_time": "18:00:00",
                "driver_age": 24,
                "adults": 1,
            },
        ),
        (
            "car in Denver for 3 days from Friday",
            "US",
            {"start_date": "2027-06-11", "end_date": "2027-06-14"},
        ),
        (
            "Plan 12 days in Peru in August, we love hiking and museums",
            "US",
            {"category": "trip", "days": 12, "end_date": "2027-08-31", "interests": ["hiking", "museums"]},
        ),
        (
            "5-day itinerary from Boise to 2 cities in Washington, July 1-5. No flights. Budget is $3,000",
            "US",
            {
                "category": "trip",
                "origin": "Boise",
                "days": 5,
                "city_count": 2,
                "budget": "3000 USD total",
                "goal": "best_value",
            },
        ),
    ],
)
def test_travel(fields, text, country, expected):
    read = fields(text, country)
    assert {key: read[key] for key in expected} == expected


@pytest.mark.parametrize(
    ("party", "adults", "ages", "infants", "everyone"),
    [
        ("for me and my wife", 2, [], 0, 2),
        ("with 3 friends", 4, [], 0, 4),
        ("for 2 adults and kids aged 9 and 5", 2, [5, 9], 0, 4),
        ("for 2 adults, 2 children (1 and 7)", 2, [7], 1, 4),
        ("for a couple with an 18 month old", 2, [], 1, 3),
        ("for 2 and a baby", 2, [], 1, 3),
        ("for a family of 5 with 3 kids", 2, [], 0, 5),
        ("two one-way economy tickets", 2, [], 0, 2),
    ],
)
def test_party(fields, party, adults, ages, infants, everyone):
    read = fields(f"{FLIGHT} {party}")
    assert [read[key] for key in ("adults", "child_ages", "infants", "travellers")] == [
        adults,
        ages,
        infants,
        everyone,
    ]


@pytest.mark.parametrize(
    ("text", "country", "budget"),
    [
        ("fridge under ₹45k", "US", "45000 INR total"),
        ("laptop within 1.2 lakh", "US", "120000 INR total"),
        ("laptop under 1.5L", "IN", "150000 INR total"),
        ("4k monitor below Rs. 25,000", "IN", "25000 INR total"),
        ("camera max S$900", "US", "900 SGD total"),
        ("drone under $700", "AU", "700 AUD total"),
        ("drone under $700", "GB", "700 USD total"),
        ("kettle under 40", "GB", "40 GBP total"),
        (f"{HOTEL} €90-120 a night", "US", "120 EUR night"),
        (f"{FLIGHT} for 2, up to 200 pounds each", "US", "200 GBP total each"),
    ],
)
def test_budget(fields, text, country, budget):
    read = fields(text, country)
    assert (read["budget"], read["currency"]) == (budget, budget.split()[1])


@pytest.mark.parametrize(
    "text",
    [
        *(
            "oil room heater",
            "wooden train set",
            "flight simulator joystick",
            "car charger",
            "dining table for 6",
        ),
        *(
            "4k TV",
            "1.5L bottle",
            "flask under 1.5L",
            "$25 Steam gift card",
            "dumbbells under 10 kg",
            "Air Max 90",
        ),
        *("iPhone 15", "christmas lights", "3/4 inch hose", "gift for father's day", "AUX to RCA cable"),
        *(
            "Boston fern",
            "New Balance 574",
            "can opener",
            "A4 paper",
            "slippers for a hotel",
            "weather station",
        ),
    ],
)
def test_goods_keep_their_words(fields, text):
    read = fields(text, "IN")
    assert (read["category"], read["product"], read["budget"], read["start_date"]) == (
        "product",
        text,
        None,
        None,
    )


@pytest.mark.parametrize(
    ("text", "product", "condition"),
    [
        ("pixel 8 256 gb best price", "pixel 8 256 gb", "new"),
        ("Hi, I want to buy a used Nikon Z6, budget is $900, please", "Nikon Z6", "used"),
        ("how much is a refurbished ThinkPad T14 in the US today?", "ThinkPad T14", "refurbished"),
        ('cheapest LG 55" OLED (2026) new or used', 'LG 55" OLED (2026)', "any"),
    ],
)
def test_goods_lose_their_filler(fields, text, product, condition):
    read = fields(text)
    assert (read["product"], read["condition"], read["goal"]) == (product, condition, "cheapest")


@pytest.mark.parametrize(
    ("text", "product", "budget"),
    [
        ("dyson v15 $400 max", "dyson v15", "400 USD total"),
        ("pixel 9 - $500", "pixel 9", "500 USD total"),
        ("pixel 9 budget 500", "pixel 9", "500 USD total"),
        ("iPhone 15 Pro Max $900", "iPhone 15 Pro Max", "900 USD total"),
        ("Fire TV Stick 4K Max", "Fire TV Stick 4K Max", None),
        ("Ticket to Ride board game", "Ticket to Ride board game", None),
    ],
)
def test_a_model_number_is_not_money(fields, text, product, budget):
    read = fields(text)
    assert (read["product"], read["budget"]) == (product, budget)


def test_model_and_size_are_alike_however_written(fields):
    one, other = fields("Pixel 8 256GB"), fields("pixel 8 256 gb")
    assert one["model"] and one["size"]
    assert (one["model"].lower(), one["size"]) == (other["model"].lower(), other["size"])


def test_equal_meanings_give_equal_requests(read):
    def meaning(text):
        request = read(text, "IN").request
        ends = {end: getattr(request, end).but(text="") for end in ("origin", "destination")}
        return request.but(assumptions=(), **ends)

    wordings = [
        "cheapest flight from Madras to Calcutta on 2 July for 2 people",
        "MAA → CCU Jul 2, lowest fare, 2 pax",
        "cheap one way economy chennai-kolkata 02/07 me and my husband",
    ]
    assert len(set(map(meaning, wordings))) == 1


def test_today_is_the_buyers(read):
    late = datetime(2027, 6, 9, 20, tzinfo=UTC)
    assert read("hotel in Pune today", now=late, timezone="Asia/Kolkata").request.start_date == date(
        2027, 6, 10
    )


def test_home_is_the_origin_unless_another_is_given(fields):
    assert fields("flight to Miami on Friday", home="Boston")["origin"] == "Boston"
    assert fields("flight to Miami from Denver on Friday", home="Boston")["origin"] == "Denver"
    assert fields("sushi near me", home="Boston")["destination"] == "Boston"


@pytest.mark.parametrize(
    ("text", "assumption"),
    [
        (FLIGHT, "one way"),
        (FLIGHT, "1 adult"),
        ("hotel in Paris tomorrow", "1 night"),
        ("hotel in Paris tomorrow", "Paris, France"),
        (f"{HOTEL} with a sea view", "not checked: sea view"),
        (f"{HOTEL} under $500", "budget is for all 3 nights"),
        ("hotel in Paris on 1 June", "1 June is in 2028"),
        (f"{FLIGHT} via Madrid", "not checked: via Madrid"),
        ("flight Delhi to Ooty 2 July", "Ooty: nearest airport CJB, 57 km away"),
    ],
)
def test_assumptions_are_stated(fields, text, assumption):
    assert assumption in fields(text)["assumptions"]
