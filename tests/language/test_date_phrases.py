from datetime import date, timedelta

import pytest
from hypothesis import given
from hypothesis import strategies as st

from backend.language.dates.phrases import read_dates

TODAY = date(2027, 6, 9)  # a Wednesday


def days(text, country="US", today=TODAY):
    return [(str(phrase.first), str(phrase.last)) for phrase in read_dates(text, today, country)]


@pytest.mark.parametrize(
    ("text", "day"),
    [
        ("tonight", "2027-06-09"),
        ("day after tomorrow", "2027-06-11"),
        ("next Friday", "2027-06-11"),
        ("next Wednesday", "2027-06-16"),
        ("Friday next week", "2027-06-18"),
        ("a week on Friday", "2027-06-18"),
        ("the Friday after next", "2027-06-18"),
        ("the 5th", "2027-07-05"),
        ("the 31st", "2027-07-31"),
        ("Monday the 21st", "2027-06-21"),
        ("3 Feb", "2028-02-03"),
        ("July twenty-third", "2027-07-23"),
        ("23Jul27", "2027-07-23"),
        ("Jul/23/27", "2027-07-23"),
        ("2027-07-23", "2027-07-23"),
        ("23.07.2027", "2027-07-23"),
        ("on 7/ 23", "2027-07-23"),
        ("12th of next month", "2027-07-12"),
        ("last Sunday of August", "2027-08-29"),
        ("last day of February", "2028-02-29"),
        ("in a fortnight", "2027-06-23"),
        ("two days before 1 August", "2027-07-30"),
        ("the day after Boxing Day", "2027-12-27"),
        ("Easter Monday 2028", "2028-04-17"),
        ("Black Friday", "2027-11-26"),
        ("Diwali", "2027-10-29"),
    ],
)
def test_single_days(text, day):
    assert days(text) == [(day, day)]


@pytest.mark.parametrize(
    ("text", "first", "last"),
    [
        ("10-14 July", "2027-07-10", "2027-07-14"),
        ("July 10 to 14, 2028", "2028-07-10", "2028-07-14"),
        ("28-3 August", "2027-07-28", "2027-08-03"),
        ("28 Dec - 3 Jan", "2027-12-28", "2028-01-03"),
        ("30 December to 2 January 2029", "2028-12-30", "2029-01-02"),
        ("between the 12th and the 15th", "2027-06-12", "2027-06-15"),
        ("Friday to Monday", "2027-06-11", "2027-06-14"),
        ("Thursday to Saturday next week", "2027-06-17", "2027-06-19"),
        ("this weekend", "2027-06-12", "2027-06-13"),
        ("next weekend", "2027-06-19", "2027-06-20"),
        ("second weekend of July", "2027-07-10", "2027-07-11"),
        ("the weekend after Diwali", "2027-10-30", "2027-10-31"),
        ("Labor Day weekend", "2027-09-04", "2027-09-05"),
        ("in October", "2027-10-01", "2027-10-31"),
        ("late October", "2027-10-21", "2027-10-31"),
        ("Nov-Feb 2029", "2028-11-01", "2029-02-28"),
        ("in winter", "2027-12-01", "2028-02-29"),
    ],
)
def test_stretches(text, first, last):
    assert days(text) == [(first, last)]


@pytest.mark.parametrize(
    ("text", "country", "day"),
    [
        ("07/08", "US", "2027-07-08"),
        ("07/08", "GB", "2027-08-07"),
        ("07.08.", "US", "2027-08-07"),
        ("07/28", "GB", "2027-07-28"),
        ("Independence Day", "US", "2027-07-04"),
        ("Independence Day", "IN", "2027-08-15"),
        ("Thanksgiving", "CA", "2027-10-11"),
    ],
)
def test_the_country_settles_what_reads_two_ways(text, country, day):
    assert days(text, country) == [(day, day)]


def test_only_a_real_choice_of_order_is_noted():
    assert read_dates("07/08", TODAY, "GB")[0].notes == ("07/08 read as 7 August",)
    assert read_dates("27/08", TODAY, "GB")[0].notes == ()


@pytest.mark.parametrize("text", ["31 June", "February 30", "2027-13-45", "29 Feb 2029"])
def test_a_day_that_does_not_exist_is_found_but_has_no_date(text):
    assert days(text) == [("None", "None")]


@pytest.mark.parametrize(
    "text",
    [
        "iPhone 15",
        "May I ask",
        "sun hat",
        "the first flight",
        "2 to 4 people",
        "1st class",
        "open 24/7",
        "on 999999999999",
        "on 1.2.3.4",
        "on 10.1.12.40",
        "on 1.2.3",
        "on 1/2/3/4",
    ],
)
def test_other_numbers_and_words_are_no_dates(text):
    assert days(text) == []


FORMS = ["{d.day} {d:%B}", "{d:%b} {d.day}", "{d:%a} {d.day} {d:%b} {d.year}", "{d:%Y-%m-%d}", "{d:%m/%d}"]


@given(st.dates(date(2020, 1, 1), date(2040, 1, 1)), st.integers(0, 360), st.sampled_from(FORMS))
def test_any_day_of_the_coming_year_reads_back(today, ahead, form):
    day = today + timedelta(ahead)
    assert days("on " + form.format(d=day), today=today) == [(str(day), str(day))]


@given(st.integers(0, 340), st.integers(1, 20))
def test_any_range_reads_back(ahead, length):
    first = TODAY + timedelta(ahead)
    last = first + timedelta(length)
    assert days(f"{first.day} {first:%b} to {last.day} {last:%b}") == [(str(first), str(last))]
