import pytest

from backend.demo.trip_wikis import _guide
from tests.support.replies import row, shopping
from tests.support.world import PHONE, total

pytestmark = pytest.mark.usefixtures("one_shop")


@pytest.mark.parametrize(
    "query",
    [
        "flight from Lima to Tokyo 11 June returning 25 June in business for 2 under $3000 each",
        "hotel in Tromsø 11-14 June under €90 a night",
        "Canon EOS R8 under ₹1.2 lakh",
    ],
)
async def test_the_demo_has_offers_on_both_sides_of_any_budget(world, query):
    result = await world.search(query, demo=True)

    assert result.demo
    assert result.pick
    assert result.summary.startswith("Demo market, invented prices.")
    assert "over_budget" in {offer.reason for offer in result.excluded}


async def test_the_demo_is_seeded_and_never_mixes_with_real_searches(world):
    google = world.service("serpapi", shopping(row(PHONE, "$1,499.00")))

    first = await world.search(PHONE, demo=True)
    real = await world.search(PHONE)
    second = await world.search(PHONE, demo=True, refresh=True)

    assert (total(real), real.pick.cached, real.demo, len(google.calls)) == ("1499.00 USD", False, False, 1)
    assert total(first) == total(second) != total(real)
    assert {"accessory", "instalment", "condition"} <= {offer.reason for offer in first.excluded}


def test_the_demos_guide_lists_a_countrys_own_towns_the_largest_first():
    guide = _guide("Japan", 2027)

    assert "Jaipur" not in guide
    assert guide.index("[[Tokyo") < guide.index("[[Fukuoka")
