"""What is said of an offer's stock, its commission and its shortcomings."""

import pytest

from backend.domain.answers import answer
from backend.domain.choices import losses
from backend.domain.inquiry import Inquiry
from backend.domain.listing import Tier
from backend.domain.offer import ScorePart
from tests.domain.test_pick_rules import CAMERA, cheapest, priced


def camera(**fields):
    return cheapest(CAMERA, priced("Canon EOS R50", 600, **fields))


@pytest.mark.parametrize(
    ("tier", "available", "is_said"),
    [(Tier.PAGE, None, True), (Tier.PAGE, True, False), (Tier.API, None, False)],
)
def test_a_page_that_is_silent_on_stock_is_said_to_be(tier, available, is_said):
    assert ("Stock not known" in camera(tier=tier, available=available).summary) == is_said


@pytest.mark.parametrize(("available", "said"), [(True, "listed as in stock"), (None, "does not say")])
def test_stock_is_answered(available, said):
    assert said in answer(camera(available=available), Inquiry(topic="stock")).text


def test_commission_is_answered_in_the_sources_words():
    result = camera()
    result = result.but(offers=(result.pick.but(commission="Birch may earn from this link."),))

    assert "Birch may earn" in answer(result, Inquiry(topic="commission")).text


@pytest.mark.parametrize(("hours", "is_behind"), [(2, False), (3, True)])
def test_an_offer_is_behind_on_a_cost_only_if_it_has_more_of_it(hours, is_behind):
    pick = camera().pick.but(score=(ScorePart(name="time", points=-20, detail="$40", burden=2),))
    other = pick.but(score=(ScorePart(name="time", points=-22, detail="$38", burden=hours),))

    assert bool(list(losses(CAMERA, other, pick))) == is_behind
