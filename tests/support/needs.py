"""What a test does when the machine lacks something that it needs."""

import os

import pytest


def missing(reason):
    """Skips the test. CI installs everything, so there it fails."""
    (pytest.fail if os.environ.get("CI") else pytest.skip)(reason)
