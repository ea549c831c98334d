"""The tools keep to the limits of the services behind them."""

import pytest

from backend.trip.tools.client import ToolFailed
from tests.support.loopback import Reply


async def test_open_meteo_is_left_alone_once_it_says_that_an_allowance_is_spent(world, call):
    server = world.service("open_meteo", Reply({"error": True, "reason": "Daily limit is used up"}, 429))

    with pytest.raises(ToolFailed, match="Daily limit is used up"):
        await call("fetch_weather_api", place="Porto")
    with pytest.raises(ToolFailed, match="asked for a pause"):
        await call("fetch_weather_api", place="Oslo")

    assert len(server.calls) == 1


async def test_calls_to_the_foreign_office_are_paced(world, call, monkeypatch):
    world.service("fcdo", Reply("", 404))
    pace, gaps = (await world.engine()).tool_context(False).web.pace, []
    turn = pace.turn
    monkeypatch.setattr(pace, "turn", lambda name, gap: gaps.append(gap) or turn(name, gap))

    await call("get_travel_advice", country="PT")

    assert gaps == [0.1]
