"""Many searches at once."""

import asyncio

from backend.core.bus import Bus
from backend.core.clock import Clock
from backend.domain.result import Result
from tests.support.loopback import Reply
from tests.support.replies import fare, flights, hop


async def test_each_gets_its_own_answer_and_is_cached(world):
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


async def test_talk_waits_for_more_talk_but_a_verdict_and_the_end_do_not():
    bus, batches = Bus(Clock(None), str), []

    async def follow():
        async for batch in bus.batches(gather_seconds=3600):
            batches.append([getattr(event, "text", "verdict") for event in batch])

    following = asyncio.create_task(follow())
    for happen in (
        lambda: bus.say("a", "b", "order", "one"),
        lambda: bus.say("a", "b", "order", "two"),
        lambda: bus.verdict(Result(run_id="r")),
        lambda: bus.say("a", "b", "order", "three"),
        bus.close,
    ):
        await asyncio.sleep(0.01)
        happen()
    await asyncio.wait_for(following, 30)

    assert batches == [["one", "two", "verdict"], ["three"]]
