from datetime import datetime

import pytest
from hypothesis import given
from hypothesis import strategies as st
from opening_hours import OpeningHours, validate

from backend.trip.guides.fees import read_fee
from backend.trip.guides.hours import DAYS, read_hours
from backend.trip.guides.landmarks import is_landmark
from backend.trip.guides.text import shortened, text_of
from backend.trip.guides.wikitext import read_guide


@pytest.mark.parametrize(
    ("listed", "read"),
    [
        ("Tu-Su 9AM-5PM", "Tu-Su 09:00-17:00"),
        ("Th–Tu 09:15–17:45", "Mo-Tu,Th-Su 09:15-17:45"),
        ("M W F 1-4:30PM", "Mo,We,Fr 13:00-16:30"),
        ("9-5 p.m. daily", "09:00-17:00"),
        ("Mondays to Fridays noon-midnight", "Mo-Fr 12:00-24:00"),
        ("Daily 10:00-18:00, F 10:00-21:00", "Mo-Th,Sa-Su 10:00-18:00; Fr 10:00-21:00"),
        ("M-Sa 12:00-14:00, F Sa 19:00-22:00", "Mo-Th 12:00-14:00; Fr-Sa 12:00-14:00,19:00-22:00"),
        ("08:30-16:00 weekdays, 10:00-14:00 weekends", "Mo-Fr 08:30-16:00; Sa-Su 10:00-14:00"),
        ("09:00-17:00 (last entry 16:15), closed Mondays", "Tu-Su 09:00-17:00"),
        ("Daily except Tu 10:00-16:00", "Mo,We-Su 10:00-16:00"),
        ("09:00-17:00, closed M and Dec 29-Jan 3", "Tu-Su 09:00-17:00; Dec 29-Jan 03 off"),
        ("Apr-Oct: 08:00-19:00; Nov-Mar: 09:00-16:00", "Apr-Oct 08:00-19:00; Nov-Mar 09:00-16:00"),
        ("F Sa 21:00-04:00", "Fr-Sa 21:00-04:00"),
        ("Open 24 hours", "24/7"),
    ],
)
def test_hours_are_read(listed, read):
    assert read_hours(listed) == read
    assert validate(read)


@pytest.mark.parametrize(
    "listed",
    [
        "",
        "dawn to dusk",
        "9-5",
        "9:00-5:00",
        "10:00-12:00, 1:00-5:00",
        "Tu-Su",
        "10:00-17:00, closed on the second Monday",
        "10:00-17:00 by appointment",
        "closed M, Tu 10:00-18:00",
        "09:00-18:00 Apr-Oct, 09:00-16:00 Nov-Mar",
        "09:00-17:00, closed 31 Feb",
        "25:00-26:00",
        "10:00-17:00 M, Tu 11:00-15:00",
    ],
)
def test_doubtful_hours_are_not_guessed(listed):
    assert read_hours(listed) is None


@given(st.integers(0, 6), st.integers(0, 6), st.integers(5, 11), st.integers(13, 23), st.booleans())
def test_read_hours_are_open_on_the_listed_days_alone(first, length, opens, closes, twelve_hour):
    times = f"{opens}AM–{closes - 12}PM" if twelve_hour else f"{opens:02}:00–{closes}:00"
    hours = OpeningHours(read_hours(f"{DAYS[first]}–{DAYS[(first + length) % 7]} {times}"))
    for day in range(7):  # 7 June 2027 is a Monday
        assert hours.is_open(datetime(2027, 6, 7 + day, 12)) == ((day - first) % 7 <= length)
        assert not hours.is_open(datetime(2027, 6, 7 + day, closes, 1))


PIECES = [
    "M", "Sa", "daily", "closed", "except", "-", ", ", " ", "9", "09:30", "24:00", "5PM", "Apr", "Oct", "24h",
]  # fmt: skip


@given(st.lists(st.sampled_from(PIECES), max_size=12).map("".join) | st.text())
def test_any_text_gives_valid_hours_or_none(text):
    assert (hours := read_hours(text)) is None or validate(hours)
    read_fee(text, "FR")


@pytest.mark.parametrize(
    ("listed", "country", "fee"),
    [
        ("€14", "FR", "14 EUR"),
        ("Adults £9.50, under 16s free", "GB", "9.50 GBP"),
        ("€12/€6 (Mar 2026)", "IT", "12 EUR"),
        ("c. ¥1,800", "JP", "1800 JPY"),
        ("Around 1500¥ depending on the exhibition", "JP", "1500 JPY"),
        ("$15 per person", "AU", "15 AUD"),
        ("Free admission", "TH", "0 THB"),
        ("€8-15", "FR", None),
        ("From €8", "FR", None),
        ("€4/hour", "FR", None),
        ("Free for children", "FR", None),
        ("Free on Sundays, otherwise €9", "FR", None),
        ("₹40 (Indians), ₹600 (foreigners)", "IN", None),
        ("Under 18s €5", "FR", None),
        ("12", "FR", None),
    ],
)
def test_an_adults_fee_is_read_only_beyond_doubt(listed, country, fee):
    read = read_fee(listed, country)
    assert (read and f"{read.amount} {read.currency}") == fee


@pytest.mark.parametrize(
    ("title", "description", "is_sight"),
    [
        ("Serralves", "Art museum in Porto, Portugal", True),
        ("Crystal Gardens", "Park in the city of Porto", True),
        ("Bolhão Market", "", True),
        ("Torre Nova", "Torre Nova is a bell tower in the old city.", True),
        ("Old Gaol", "Former prison, now a museum", True),
        ("Porto", "Municipality in Portugal", False),
        ("Castle Hill University", "Public university in Porto", False),
        ("Park Lane station", "Metro station in Porto", False),
        ("Siege of the Castle", "1832 siege", False),
        ("Glass Palace", "The Glass Palace was an exhibition hall.", False),
        ("Tower Insurance", "Portuguese company", False),
    ],
)
def test_institutions_are_not_landmarks(title, description, is_sight):
    assert is_landmark(title, description, "Porto") is is_sight


def test_listings_survive_nested_templates_and_stray_markup():
    guide = read_guide(
        "Porto",
        """==See==
        ''an unclosed quote
        * {{see|name=[[Tile House|The '''Tile''' House]]|lat={{#invoke:x|y}}|long=1|price={{EUR|7}}
          |content=Blue, {{km|2}} out.}}
        <!-- {{see|name=Hidden}} -->
        * {{listing|name=Cork Hall|hours=Temporarily closed}}
        * {{listing|type=go|name=Ferry pier}}
==Go next==
        * {{see|name=Elsewhere}}""",
        "PT",
    )
    (sight,) = (entry.sight for entry in guide.entries)
    assert (sight.name, sight.latitude, sight.summary) == ("The Tile House", None, "Blue, 2 km out.")
    assert sight.price.written() == "€7"


@given(
    st.lists(
        st.sampled_from(["{{see|name=", "{{EUR|", "{{km}}", "}}", "[[", "]]", "|", "a", "=", "\n"]),
        max_size=30,
    )
)
def test_broken_wikitext_is_no_error(pieces):
    assert read_guide("Porto", "==See==\n" + "".join(pieces), "PT").title == "Porto"


@given(st.text(), st.integers(10, 80))
def test_shortened_text_fits(text, most):
    assert len(shortened(text, most)) <= most


def test_html_becomes_sentences():
    html = "<p>Avoid:</p>\n<ul><li>the north</li> <li>the <b>coast</b></li></ul><script>x()</script><p>&amp; so.</p>"
    assert text_of(html) == "Avoid: the north; the coast. & so."
