"""A journey's card on a results page."""

import pytest

from backend.pages.timetable import read_timetable


@pytest.mark.parametrize(
    ("written", "minutes"),
    [
        ("2h 45m", 165),
        ("2 hrs 45 mins", 165),
        ("2h45", 165),
        ("1d 2h 45m", 1605),
        ("+1 day 9h", 540),
        ("2h 12 seats", 120),
    ],
)
def test_a_duration(written, minutes):
    assert read_timetable(f"06:10 08:55 {written}").minutes == minutes
