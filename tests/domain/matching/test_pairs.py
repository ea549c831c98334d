import itertools
import json
import random

import pytest

from backend.domain.matching import groups
from backend.domain.matching.evidence import evidence
from backend.domain.matching.groups import group_products
from backend.domain.matching.pairs import WEIGHTS, Item, profile_of, same_product


def match(one, other):
    return same_product(Item(title=one), Item(title=other))


@pytest.mark.parametrize(
    ("one", "other"),
    [
        ("Apple iPhone 14 (128 GB) - Blue", "iPhone 14 128GB Blue Unlocked"),
        ("Apple iPhone 14 128GB", "iPhone 14 128GB Blue"),
        ("Sony WH-1000XM4 Headphones", "Sony WH1000XM4/B Wireless Noise Cancelling Headphones"),
        ("Samsung Galaxy S23 5G 8GB 256GB Green", "Galaxy S23 (Green, 256 GB)"),
        ('Hearthly 10" Cast Iron Skillet', "Hearthly Cast Iron Frying Pan, 10 inch"),
        ("Nintendo Switch OLED White", "Nintendo Switch – OLED Model (White)"),
        ("Wool Socks", "wool socks"),
    ],
)
def test_same(one, other):
    assert match(one, other).same


@pytest.mark.parametrize(
    ("one", "other", "why"),
    [
        ("iPhone 14 128GB", "iPhone 14 256GB", "One is 128 GB and the other 256 GB."),
        ("iPhone 14 128GB", "iPhone 14 Pro 128GB", "Only one is the Pro model."),
        ("iPhone 14 128GB Blue", "iPhone 13 128GB Blue", "They are different models of one line."),
        ("iPhone 14", "Case for iPhone 14", "One is an accessory and the other is not."),
        ("iPhone 14", "iPhone 14 Case", "One is an accessory and the other is not."),
        (
            "Sony WH-1000XM4 Headphones",
            "Sony WH-1000XM4 Headphones Case",
            "One is an accessory and the other is not.",
        ),
        ("Sony WH-1000XM4", "Sony WH-1000XM3", "The model numbers differ: WH1000XM4 and WH1000XM3."),
        ("Bosch Kettle 1.7L", "Philips Kettle 1.7L", "One is by Bosch and the other by Philips."),
        ("Stridez Men's Boots", "Stridez Women's Boots", "They are made for different wearers."),
        ("Wool Socks", "Garden Hose", "The titles have too little in common."),
        ("", "", "One of them has no title to compare."),
    ],
)
def test_different(one, other, why):
    result = match(one, other)
    assert (result.same, result.why) == (False, why)


@pytest.mark.parametrize(
    ("one", "other"),
    [
        ("Hearthly Kettle", "Hearthly Toaster"),
        ("Nimbo Leather Belt", "Nimbo Leather Wallet"),
        ("Nimbo Aria Earbuds", "Nimbo Tempo Earbuds"),
        ("iPhone 14 128GB Blue", "iPhone 14 128GB Red"),
    ],
)
def test_a_shared_maker_is_not_enough(one, other):
    assert not match(one, other).same


def test_a_model_field_is_found_in_the_other_title():
    a = Item(title="Torqa compact drill", brand="Torqa", model="TQ-4410B")
    result = same_product(a, Item(title="Torqa TQ4410B 18V drill driver"))
    assert (result.same, result.why) == (True, "Both give the model number TQ4410B.")


def test_the_weights_were_fitted_to_these_signs():
    offer = profile_of(Item(title="kettle"))
    assert set(json.loads(WEIGHTS.read_text(encoding="utf-8"))) == {"bias", *evidence(offer, offer)}


def grouped(*titles):
    return [group.members for group in group_products([Item(title=title) for title in titles])]


def test_groups():
    assert grouped() == []
    assert grouped(
        "Apple iPhone 14 128GB", "Kettle", "iPhone 14 (128 GB)", "iPhone 14 Case", "Kettle", ""
    ) == [
        (0, 2),
        (1, 4),
        (3,),
        (5,),
    ]


def test_a_title_without_a_size_does_not_join_two_sizes():
    for titles in itertools.permutations(
        ["Apple iPhone 14", "Apple iPhone 14 128GB", "Apple iPhone 14 256GB"]
    ):
        assert all(sum("GB" in titles[at] for at in members) < 2 for members in grouped(*titles))


def test_unbranded_lookalikes_and_multipacks_stay_apart():
    titles = ("Voltra Power Bank 10000mAh", "Zappo Power Bank 10000mAh", "Voltra Power Bank 10000mAh 2-Pack")
    assert grouped(*titles) == [(0,), (1,), (2,)]


def test_many_offers_are_grouped_without_comparing_every_pair(monkeypatch):
    products = list(itertools.product(range(11, 36), ("", "Pro", "Plus", "Pro Max"), (64, 128, 256, 512)))
    forms = ("Apple iPhone {} {} {}GB", "iPhone {} {} ({} GB) Unlocked")
    offers = [(product, form.format(*product)) for product in products for form in forms]
    random.Random(1).shuffle(offers)
    tried, belongs = [], groups._belongs
    monkeypatch.setattr(groups, "_belongs", lambda *pair: tried.append(pair) or belongs(*pair))

    found = grouped(*(title for _, title in offers))

    assert sorted(at for members in found for at in members) == list(range(len(offers)))
    assert all(len({offers[at][0] for at in members}) == 1 for members in found)
    assert len(found) == len(products)
    assert len(tried) < 10 * len(offers)
