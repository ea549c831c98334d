"""A limit on how long a train or bus may take."""

import pytest


@pytest.mark.parametrize("mode", ["train", "bus"])
async def test_a_ride_that_takes_too_long_is_left_out(world, brisk_demo, mode):
    whole = await world.search(f"{mode} from Berlin to Munich on 11 June", demo=True)
    most = min(offer.details.minutes for offer in whole.offers)

    result = await world.search(f"{mode} from Berlin to Munich on 11 June under {most} minutes", demo=True)

    assert {offer.details.minutes for offer in result.offers} == {most}
    assert any(offer.detail.startswith("Takes ") for offer in result.excluded)
    assert not any("not checked" in said for said in result.request.assumptions)
