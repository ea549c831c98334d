"""Everyday words that are easily taken for something else, or passed over without a note."""

import pytest

STAY = "hotel in Austin 3-5 July"
FLIGHT = "flight Austin to Boston"


@pytest.mark.parametrize(
    ("text", "name", "area"),
    [
        ("a room at the St Regis in New York", "St Regis", None),
        ("a room at the st regis in new york", "st regis", None),
        ("a room at the Double Tree in Austin", "Double Tree", None),
        ("stay at the Savoy London", "Savoy", None),
        ("hotel at the Eiffel Tower in Paris", None, "Eiffel Tower"),
        ("hotel at the beach in Miami", None, "beach"),
        ("hotel at the Grand Canyon", None, None),
        ("hotel in Austin near the train station", None, "train station"),
    ],
)
def test_at_the_names_a_hotel_unless_it_is_a_place(fields, text, name, area):
    request = fields(f"{text} 3-5 July")
    assert (request["name"], request["area"]) == (name, area)


@pytest.mark.parametrize(
    ("text", "wish"),
    [
        (f"{STAY} with airport shuttle", "airport shuttle"),
        (f"{STAY} with vegan food", "vegan food"),
        (f"{STAY}, pay later", "pay later"),
        (f"{STAY}, Hilton or Marriott", "or Marriott"),
        ("hostel or apartment in Austin 3-5 July", "or apartment"),
        (f"{FLIGHT} 3 July with a meal", "meal"),
        (f"{FLIGHT} 3 July for 2, seats together", "seats together"),
        ("rental car in Austin 3-5 July with child seat", "child seat"),
        ("restaurant in Austin friday 7pm with jazz", "jazz"),
        (f"{FLIGHT} 3 July economy or business", "or business"),
        ("concerts in Austin for 3 days from friday", "for 3 days"),
    ],
)
def test_a_wish_that_no_field_holds_is_listed(fields, text, wish):
    assert f"not checked: {wish}" in fields(text)["assumptions"]


@pytest.mark.parametrize(
    ("words", "adults", "children"),
    [
        ("for 2, no make it 3", 3, 0),
        ("2 adults and 2 kids, sorry 3", 2, 3),
        ("2 adults and 2 kids aged 4 and 5, sorry 6", 2, 2),
        ("hen weekend 8 girls", 8, 0),
        ("hen do, me and 7 girls", 8, 0),
        ("2 adults 2 girls", 2, 2),
        ("me and 2 boys", 1, 2),
        ("family 2+2", 2, 2),
        ("5p", 5, 0),
    ],
)
def test_who_is_going(fields, words, adults, children):
    request = fields(f"{STAY} {words}")
    assert (request["adults"], request["children"]) == (adults, children)


@pytest.mark.parametrize(
    ("text", "day", "at", "adults"),
    [
        ("brunch sunday 11", "2027-06-13", "11:00:00", 1),
        ("dinner fri 11 at 7pm", "2027-06-11", "19:00:00", 1),
        ("table for 4 friday 7p", "2027-06-11", "19:00:00", 4),
        ("table friday at 5p", "2027-06-11", "17:00:00", 1),
    ],
)
def test_the_hour_of_a_meal(fields, text, day, at, adults):
    request = fields(f"{text} in Austin")
    assert (request["start_date"], request["at"], request["adults"]) == (day, at, adults)


@pytest.mark.parametrize(
    ("words", "start", "end"),
    [
        ("Thanksgiving week wed to sun", "2027-11-24", "2027-11-28"),
        ("Thanksgiving week, leave wed back sun", "2027-11-24", "2027-11-28"),
        ("fri-mon Labor Day weekend", "2027-09-03", "2027-09-06"),
    ],
)
def test_weekdays_beside_a_holiday_are_those_of_its_week(fields, words, start, end):
    request = fields(f"{FLIGHT} {words}")
    assert (request["start_date"], request["end_date"]) == (start, end)


@pytest.mark.parametrize(
    ("code", "name"), [("YYZ", "Toronto"), ("EZE", "Buenos Aires"), ("ISB", "Islamabad")]
)
def test_an_airport_goes_by_the_city_that_it_serves(read, code, name):
    place = read(f"flight Boston to {code} 3 July").request.destination
    assert (place.name, place.codes) == (name, (code,))
