"""Identical searches that are under way together share one call."""

import asyncio
import threading

import pytest

from backend.sources.sharing import SharedCalls
from tests.support.loopback import Reply
from tests.support.replies import completion, row, shopping
from tests.support.waiting import count_calls, until
from tests.support.world import PHONE, total

pytestmark = pytest.mark.usefixtures("one_shop")
SHOPS = shopping(row(PHONE, "$499.00"), row("Google Pixel 9 128GB", "$699.00"))


@pytest.fixture
def joins(monkeypatch):
    return count_calls(monkeypatch, SharedCalls, "join")


@pytest.mark.parametrize("cache", ["true", "false"])
async def test_only_the_same_question_is_shared(world, joins, cache):
    world.variables["SEARCH_CACHE_ENABLED"] = cache
    serpapi = world.service("serpapi", Reply(SHOPS, gate=(gate := threading.Event())))
    await world.engine()

    searches = asyncio.gather(*map(world.search, [PHONE] * 5 + ["Google Pixel 9 128GB"]))
    await until(lambda: joins.begun == 6)
    gate.set()
    results = await searches

    assert [*map(total, results)] == ["499.00 USD"] * 5 + ["699.00 USD"]
    assert len(serpapi.calls) == 2


async def test_cancelling_the_search_that_asked_leaves_the_other_its_answer(world, joins):
    serpapi = world.service("serpapi", Reply(SHOPS, gate=(gate := threading.Event())))
    first = await world.start(PHONE)
    await until(lambda: serpapi.calls)
    second = await world.start(PHONE)
    await until(lambda: joins.begun == 2)

    await first.cancel()
    gate.set()

    assert (total(await second.finished()), len(serpapi.calls)) == ("499.00 USD", 1)


async def test_an_answer_is_shared_until_it_is_in_the_cache_but_not_with_a_refresh(world):
    serpapi = world.service("serpapi", SHOPS)
    groq = world.service("groq", Reply(completion({"sentences": []}), delay=120))
    await world.start(PHONE)
    await until(lambda: groq.calls)

    await world.start(PHONE)
    await until(lambda: len(groq.calls) == 2)
    assert len(serpapi.calls) == 1

    await world.start(PHONE, refresh=True)
    await until(lambda: len(groq.calls) == 3)
    assert len(serpapi.calls) == 2


async def test_a_failure_is_not_kept_for_the_next_search(world):
    serpapi = world.service("serpapi", Reply("", 503))
    assert (await world.search(PHONE)).status == "failed"

    serpapi.answer = SHOPS

    assert total(await world.search(PHONE)) == "499.00 USD"
