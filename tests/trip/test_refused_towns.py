import pytest

from backend.runs.commands import TripMessage


@pytest.mark.slow
async def test_a_town_that_the_user_refused_is_not_on_the_route(world):
    engine = await world.engine()

    async def stops(message):
        return (await (await engine.handle(TripMessage(message=message, demo=True))).finished()).trip.stops

    usual, refused = await stops("a week in Italy in July"), await stops("a week in Italy in July, not Rome")

    assert "Rome" in usual
    assert "Rome" not in refused
    assert len(refused) > 1
