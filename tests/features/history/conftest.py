"""A search and a trip to export, repeat or delete."""

import pytest

from backend.runs.commands import TripMessage
from tests.support.replies import row, shopping
from tests.support.world import PHONE

TRIP = "Plan 4 days in Lisbon from New York, 29 October to 1 November 2027, for 2, under $9000"


@pytest.fixture
def shop(world):
    world.variables["VOUCH_PLATFORMS"] = "google_shopping"
    return world.service("serpapi", shopping(row(PHONE, "$499.00"), row(f"{PHONE} case", "$9.00", "Elm")))


@pytest.fixture
def say(world):
    async def send(message, session_id=None):
        run = await (await world.engine()).handle(
            TripMessage(message=message, session_id=session_id, demo=True)
        )
        plan = await run.finished()
        assert run.error is None
        return plan

    return send
