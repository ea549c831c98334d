"""A platform that keeps failing is left out for a while, and answers are whole without it."""

from datetime import UTC, datetime, timedelta

import pytest

from backend.agents.resting import after
from backend.domain.listing import Outcome, PlatformStatus
from backend.runs.commands import Revision
from tests.support.loopback import Reply
from tests.support.replies import fare, flights, hop, itinerary, kiwi
from tests.support.world import FLIGHT, outcomes

DOWN, GOOD = Reply("", 503), flights(fare(150, hop("FJ 1")))
START = datetime(2027, 6, 1, tzinfo=UTC)


def failed_at(*minutes):
    streaks, status = {}, PlatformStatus(id="a", name="A", outcome=Outcome.ERROR)
    for minute in minutes:
        streaks = after(streaks, [status], True, START + timedelta(minutes=minute))
    return streaks["a"]


@pytest.mark.parametrize(
    ("minutes", "until"),
    [
        ((0, 1), 1),
        ((0, 1, 2), 17),
        ((0, 1, 2, 2, 2, 3), 17),
        ((0, 1, 2, 60), 120),
        ((0, 9000, 18000), 18000 + 3 * 1440),
    ],
)
def test_a_rest_is_as_long_as_the_failures_have_lasted_within_bounds(minutes, until):
    assert failed_at(*minutes).rests_until == START + timedelta(minutes=until)


async def failing_thrice(world, reply=DOWN):
    google = world.service("serpapi", reply)
    world.service("kiwi", kiwi(itinerary(140, "FJ2")))
    assert [(await world.search(FLIGHT)).status for _ in range(3)] == ["partial"] * 3
    google.calls.clear()
    return google


@pytest.mark.parametrize("reply", [DOWN, Reply("", 403)], ids=["down", "blocking"])
async def test_the_fourth_answer_is_whole_and_says_who_was_left_out_even_after_a_restart(world, reply):
    google = await failing_thrice(world, reply)
    await world.restart()

    result = await world.search(FLIGHT)

    assert (result.status, outcomes(result), google.calls) == ("complete", {"kiwi": "ok"}, [])
    assert "Not asked, after repeated failures: Google Flights." in result.summary


async def test_it_is_asked_again_after_its_rest_and_one_answer_clears_its_count(world):
    google = await failing_thrice(world)
    (await world.engine()).clock.advance(timedelta(minutes=16))

    statuses = []
    for google.answer in (GOOD, DOWN, DOWN):
        statuses.append((await world.search(FLIGHT, refresh=True)).status)

    assert statuses == ["complete", "partial", "partial"]


async def test_the_user_can_ask_it_anyway(world):
    google = await failing_thrice(world)
    assert outcomes(await world.search(FLIGHT, thorough=True))["google_flights"] == "error"
    google.answer, resting = GOOD, await world.search(FLIGHT)

    retried = await (await world.engine()).revise(resting.run_id, Revision(retry="google_flights"))
    await retried.finished()

    assert outcomes(retried.result)["google_flights"] == "ok"
    assert outcomes(await world.search(FLIGHT))["google_flights"] == "ok"


async def test_failures_do_not_count_when_nobody_answers_or_nobody_is_asked(world):
    world.service("serpapi", DOWN)
    other = world.service("kiwi", DOWN)
    for _ in range(3):
        await world.search(FLIGHT)
    other.answer = kiwi(itinerary(140, "FJ2"))
    first = await world.search(FLIGHT)
    for words in ("why that one?", "under $900"):
        await world.search(words, session_id=first.session_id)

    assert outcomes(await world.search(FLIGHT))["google_flights"] == "error"
