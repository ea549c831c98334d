"""A page that the user hands over counts only for the party, cabin and ways that its address shows."""

import pytest

from backend.core.handed_page import HandedPage
from tests.support.shops import card
from tests.support.world import FLIGHT, HOTEL, total

TIMES = "<p>FJ 11</p> <p>07:00 – 10:00</p> <p>direct</p>"


async def total_of(world, query, html, url):
    result = await world.search(query, pages=[HandedPage(html=html, url=url)])
    assert result.offers or result.excluded[0].reason == "lead"
    return result.pick and total(result)


async def test_a_handed_fare(world):
    for wish, price, rest, expected in [
        ("for 3 adults", "$90 total", "", None),
        ("for 3 adults", "$90 total", "?adults=1", None),
        ("for 3 adults", "$90 per person", "", "270.00 USD"),
        ("for 3 adults", "$270 total", "/3adults", "270.00 USD"),
        ("for 2 adults and a child", "$270 total", "?paxType=A-2_C-1_I-0", "270.00 USD"),
        ("", "$270", "?adults=3", None),
        ("", "$270", "/2027-06-18", None),
        ("business class", "$90", "?cabin=economy", None),
        ("business class", "$400", "?cabin=business", "400.00 USD"),
    ]:
        html, url = card(price, "Fjord Air", more=TIMES), f"https://fares.example/OSL-FCO/2027-06-11{rest}"
        assert await total_of(world, f"{FLIGHT} {wish}", html, url) == expected, (wish, price, rest)


@pytest.mark.parametrize(
    ("query", "price", "rest", "expected"),
    [
        (HOTEL, "$270 for 3 nights", "", "270.00 USD"),
        (HOTEL, "$180 for 2 nights", "", None),
        (f"{HOTEL} adults, 2 rooms", "$270 total", "&group_adults=2&no_rooms=1", None),
        (f"{HOTEL} adults, 2 rooms", "$540 total", "&group_adults=2&no_rooms=2", "540.00 USD"),
    ],
)
async def test_a_handed_stay(world, query, price, rest, expected):
    url = f"https://stay.example/Porto?in=2027-06-11&out=2027-06-14{rest}"

    assert await total_of(world, query, card(price, "Ribeira Inn"), url) == expected
