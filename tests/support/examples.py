"""How many examples a property test tries."""

import os

from hypothesis import settings


def examples(in_ci):
    return settings(max_examples=in_ci if os.environ.get("CI") else 40)
