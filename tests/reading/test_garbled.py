"""A short seeded run of what scripts/fuzz.py does for minutes."""

import pytest
from hypothesis import HealthCheck, given, settings

from tests.support.fuzzing import TARGETS


@pytest.mark.parametrize("parser", TARGETS)
def test_garbled_input_is_read_soundly_or_refused(parser):
    check, inputs = TARGETS[parser]
    settings(max_examples=40, suppress_health_check=[HealthCheck.too_slow])(
        given(inputs)(lambda arguments: check(*arguments))
    )()
