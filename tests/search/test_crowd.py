"""Many searches at once."""

import asyncio

from tests.support.loopback import Reply
from tests.support.replies import fare, flights, hop


async def test_each_gets_its_own_answer_and_what_was_put_off_is_still_done(world):
    def answer(call):
        day = call.params["outbound_date"]
        return Reply(flights(fare(100 + int(day[-2:]), hop("FJ 1", leaves=f"{day} 09:00"))), delay=0.6)

    world.variables["VOUCH_PLATFORMS"] = "google_flights"
    serpapi, days = world.service("serpapi", answer), range(5, 29)
    queries = [f"cheapest flight from OSL to FCO on {day} June" for day in days]
    await world.engine()

    results = await asyncio.gather(*map(world.search, queries))
    await world.restart()
    await world.engine()
    again = await asyncio.gather(*map(world.search, queries))

    assert [result.pick.total.amount for result in results] == [100 + day for day in days]
    assert all(result.pick.cached for result in again) and len(serpapi.calls) == len(days)
