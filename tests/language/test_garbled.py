"""A short seeded run of what scripts/fuzz.py does for minutes."""

import pytest
from hypothesis import HealthCheck, given, settings

from backend.language.dates.phrases import read_dates
from backend.language.reader import read_request
from tests.language.conftest import NOW
from tests.support.fuzzing import TARGETS, buyer_in


@pytest.mark.parametrize("parser", TARGETS)
def test_garbled_input_is_read_soundly_or_refused(parser):
    check, inputs = TARGETS[parser]
    settings(max_examples=25, suppress_health_check=[HealthCheck.too_slow])(
        given(inputs)(lambda arguments: check(*arguments))
    )()


@pytest.mark.parametrize("text", ["the 1.299,50 € one", "at 1.299,50"])
def test_a_number_with_several_marks_is_no_date(text):
    assert read_dates(text, NOW.date()) == []


def test_an_unknown_place_to_avoid_is_owned_up_to():
    text = "no layover in Zorblatt flight BLR to DEL on 11 July"

    request = read_request(text, buyer_in("GB"), NOW).request

    assert (request.destination.codes, request.avoided_airports) == (("DEL",), ())
    assert any("not checked" in said and "Zorblatt" in said for said in request.assumptions)
