"""Dates and times as each country writes them."""

import pytest

from backend.domain.local_times import localised

SAID = "Fri 1 Jan 2027, 00:05–12:30, back Sat 2 Jan at 17:45."


@pytest.mark.parametrize(
    ("country", "expected"),
    [
        ("US", "Fri, Jan 1, 2027, 12:05 am–12:30 pm, back Sat, Jan 2 at 5:45 pm."),
        ("IN", "Fri 1 Jan 2027, 12:05 am–12:30 pm, back Sat 2 Jan at 5:45 pm."),
        ("DE", SAID),
        ("GB", SAID),
        ("BR", SAID),
    ],
)
def test_each_country_reads_its_own(country, expected):
    assert localised(SAID, country).replace("\N{NO-BREAK SPACE}", " ") == expected


@pytest.mark.parametrize(
    "text",
    [
        "[Fly](https://x.example/?at=17:45)",
        "Read: “17:45 $9”",
        "2027-01-01 17:45 UTC",
        "2027-01-01T17:45+01:00",
        "10:30 PM",
    ],
)
def test_links_quotations_and_stamps_stay(text):
    assert localised(text, "US") == text
