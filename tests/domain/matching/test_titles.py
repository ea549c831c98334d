from decimal import Decimal

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from backend.domain.matching.condition import condition_of
from backend.domain.matching.judging import judge
from backend.domain.matching.pack import pack_of
from backend.domain.matching.pairs import Item, same_product
from backend.domain.matching.spec import describe, reword
from backend.domain.matching.vocabulary import vocabulary
from backend.domain.request import Condition
from tests.support.examples import examples


@pytest.mark.parametrize(
    ("title", "condition"),
    [
        ("Pixel 6 (Renewed)", Condition.REFURBISHED),
        ("Refurbished Pixel 6, Excellent Condition", Condition.REFURBISHED),
        ("Pixel 6 generalüberholt", Condition.REFURBISHED),
        ("Pre-Owned Pixel 6", Condition.USED),
        ("Pixel 6 - Open Box", Condition.USED),
        ("Pixel 6 Like New", Condition.USED),
        ("Pixel 6 for parts", Condition.USED),
        ("Pixel 6 gebraucht", Condition.USED),
        ("Used Pixel 6, brand new battery", Condition.USED),
        ("Pixel 6 - Grade B", Condition.USED),
        ("iPhone 13 128GB Grade A", Condition.USED),
        ("Sony WH-1000XM5 B-Grade", Condition.USED),
        ("Apple Watch Series 9 (Scratched)", Condition.USED),
        ("Organic Maple Syrup Grade B 32 oz", None),
        ("LiFePO4 Battery, Grade A Cells", None),
        ("15 in. Floor Model Drill Press", None),
        ("Pixel 6, customer return", Condition.USED),
        ("Pixel 6 Activation Locked", Condition.USED),
        ("Shampoo for damaged hair", None),
        ("Brand New Pixel 6", Condition.NEW),
        ("Pixel 6, never used", Condition.NEW),
        ("Pixel 6", None),
        ("New Balance 574", None),
        ("Steel tongs, used for grilling", None),
    ],
)
def test_condition(title, condition):
    assert condition_of(title) is condition


@pytest.mark.parametrize(
    ("title", "quantity", "unit"),
    [
        ("Fizzo Cola 24 x 330ml Cans", "7.92", "l"),
        ("Long Grain Rice 10kg Bag", "10", "kg"),
        ("Olive Oil 500ml Bottle (Pack of 2)", "1", "l"),
        ("Ketchup 0,5 l Bottle", "0.5", "l"),
        ("24g Protein Whey, 2 kg", "2", "kg"),
        ("Oats 1.5 kg (3 x 500 g)", "1.5", "kg"),
        ("AA Batteries 24 Count", "24", "item"),
        ("Wipes 60 Count (Pack of 4)", "240", "item"),
        ("Assam Tea, 100 Tea Bags, 200g", "100", "item"),
        ("Diapers 9-14 kg, 72 Count", "72", "item"),
        ("Water Bottle 750ml, 2-Pack", "2", "item"),
    ],
)
def test_pack(title, quantity, unit):
    assert pack_of(title).model_dump(mode="json") == {"quantity": quantity, "unit": unit}


@pytest.mark.parametrize(
    "title",
    [
        "Pixel 6 5G 128GB",
        '55" TV',
        "Kettle 1.7L",
        "Steel Water Bottle 750ml",
        "8kg Washing Machine",
        "Dumbbell 10kg",
        "Jigsaw Puzzle 1000 Pieces",
        "LEGO Castle 4514 Pieces",
        "Rice 0 kg",
    ],
)
def test_a_size_is_not_a_pack(title):
    assert pack_of(title) is None


@settings(derandomize=True, deadline=None)
@given(
    st.integers(2, 48),
    st.integers(10, 999),
    st.sampled_from(["{} x {}g", "{1} g (Pack of {0})", "{1}g x {0}"]),
)
def test_a_multipack_adds_up(count, grams, form):
    assert pack_of("Crackers " + form.format(count, grams)).quantity == Decimal(count * grams) / 1000


PIECES = """
    iphone switch ps5 case for with no not pro 15 2 0 128gb 0gb 8/128gb 55" 18-55mm x pack of size
    uk 9 ii gen sony laptop bag black men replacement , | - ( ) + / ² ½ ٣ 1.2.3 f/1.8 kg ml 手机
    notebook
"""
titles = st.text(max_size=40) | st.lists(st.sampled_from(PIECES.split()), max_size=9).map(" ".join)


@examples(in_ci=600)
@given(titles, titles)
def test_any_text_gets_an_answer(one, other):
    exclusion = judge(one, other).exclusion
    assert exclusion is None or exclusion.detail.endswith(".")
    a, b = Item(title=one), Item(title=other)
    assert same_product(a, b).same == same_product(b, a).same
    assert describe(one).identity == describe(f" {one} ").identity
    assert reword(one) != one
    assert (pack := pack_of(one)) is None or pack.quantity > 0


def test_kinds_refer_only_to_kinds():
    kinds = vocabulary().kinds
    assert {name for kind in kinds.values() for name in kind.has | kind.near | kind.doubles} - set(
        kinds
    ) == set()
