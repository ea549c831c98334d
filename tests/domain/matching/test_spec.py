import pytest

from backend.domain.matching.judging import judge
from backend.domain.matching.spec import describe, reword


@pytest.mark.parametrize(
    ("one", "other"),
    [
        ("iPhone 14 256GB", "iphone 14 256 gb"),
        ("iPhone 14 256GB", "Apple iPhone14, 256GB"),
        ("Sony WH-1000XM4", "sony wh1000xm4"),
        ("PS5", "PlayStation 5"),
        ("Galaxy S23+", "samsung galaxy s23 plus"),
        ("AirPods Pro 2", "airpods pro 2nd generation"),
        ("2TB SSD", "2000 GB SSD"),
    ],
)
def test_spellings_of_one_request_are_equal(one, other):
    assert (describe(one).identity, describe(one).wording) == (
        describe(other).identity,
        describe(other).wording,
    )


@pytest.mark.parametrize(
    ("one", "other"),
    [
        ("wireless noise cancelling headphones", "headphones with noise cancellation, wireless"),
        ("portable charger", "power bank"),
        ("case for iPhone 14", "iphone 14 cover"),
        ("quiet bedroom fan", "fan for the bedroom"),
    ],
)
def test_rewordings_differ_only_in_wording(one, other):
    assert describe(one).identity == describe(other).identity
    assert describe(one).wording != describe(other).wording


DISTINCT = """
    iPhone 14; iPhone 13; iPhone 14 Pro; iPhone 14 Pro Max; iPhone 14 case; iPhone 14 charger;
    iPhone 14 128GB; iPhone 14 256GB; iPhone 14 black; iPhone 14 blue; men's boots; women's boots;
    Nike shoes; Puma shoes; Zojirushi rice cooker; Cuckoo rice cooker; wired mouse; wireless mouse;
    laptop; tablet; laptop bag; bag; AA batteries 8 pack; AA batteries 24 pack; AAA batteries 8 pack;
    PS5; PS5 Slim; PS5 controller; Bose QuietComfort Ultra headphones; Bose QuietComfort Ultra earbuds;
    laptop 16GB RAM; laptop 512GB; dog bed; bed for cats; gloves; gloves for boxing; Canon R50;
    Canon R50 with lens; MacBook Pro M3; MacBook Pro M3 Pro
"""


def test_other_products_have_other_identities():
    by_identity = {}
    for request in map(str.strip, DISTINCT.split(";")):
        assert by_identity.setdefault(describe(request).identity, request) == request


@pytest.mark.parametrize(
    ("text", "model", "size"),
    [
        ("iPhone 14 Pro 1TB", "iPhone 14 Pro", "1 TB"),
        ("Sony WH-1000XM4 headphones", "WH-1000XM4", None),
        ('TCL Q6 55" TV', "Q6", "55 inch"),
        ("wool socks", None, None),
    ],
)
def test_model_and_size_for_display(text, model, size):
    assert (describe(text).model, describe(text).size) == (model, size)


@pytest.mark.parametrize(
    ("wanted", "expected"),
    [
        ("Pixel 6 128 GB", "google pixel 6 128gb"),
        ("Sony WH1000XM4", "sony wh 1000xm4"),
        ("Sony WH-1000XM4", "sony wh1000xm4"),
        ("a good kettle", "kettle"),
        ("Pixel 6 case", "case for pixel 6"),
        ("portable charger", "power bank"),
        ("hedphones", "headphone"),
        ("kettle", None),
        ("", None),
    ],
)
def test_reword(wanted, expected):
    assert reword(wanted) == expected
    assert expected is None or judge(wanted, expected).exclusion is None
