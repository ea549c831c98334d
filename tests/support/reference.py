"""Other people's recordings and corpora, kept beside the checkout. Tests that read them skip without them."""

import json

import pytest

from tests.support import ROOT

FOLDER = ROOT.parent / "shared"


def reference_file(name):
    path = FOLDER / name
    if not path.exists():
        pytest.skip(
            "they replay other people's recordings, which are kept in ../shared and not in this repository"
        )
    return path


def recorded(name):
    return json.loads(reference_file(f"recorded/{name}").read_text(encoding="utf-8"))
