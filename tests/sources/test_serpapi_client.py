"""SerpApi's client blocks, and sends the key in the URL."""

import asyncio
import logging
import socket
import threading
import traceback
from dataclasses import replace

import pytest

from backend.core.failure import SourceFailure
from backend.sources.suppliers.serpapi import SERPAPI
from backend.sources.suppliers.serpapi_client import search
from tests.support.loopback import Reply
from tests.support.world import KEY


async def ask(world, **settings):
    client = (await world.engine()).tool_context(demo=False).client(SERPAPI)
    return await search(
        replace(client, settings=client.settings.but(**settings)), {"engine": "google", "no_cache": True}
    )


async def test_fifty_calls_are_under_way_at_once(world):
    all_here = threading.Barrier(50, timeout=30)
    server = world.service("serpapi", lambda call: {"place": all_here.wait()})
    await world.engine()

    replies = await asyncio.gather(*(ask(world) for _ in range(50)))

    assert {reply.json()["place"] for reply in replies} == set(range(50))
    assert (server.calls[0].path, server.calls[0].params["no_cache"]) == ("/search.json", "true")


@pytest.mark.parametrize(
    ("reply", "says"),
    [
        (Reply(delay=120), "did not answer in time"),
        (Reply(b" " * 10_000_001), "over 10 MB"),
        (None, "could not be reached"),
    ],
)
async def test_a_failure_is_named_without_the_key(world, caplog, reply, says):
    caplog.set_level(logging.DEBUG)
    world.service("serpapi", reply)
    with socket.socket() as closed, pytest.raises(SourceFailure, match=says) as failure:
        closed.bind(("127.0.0.1", 0))
        if reply is None:
            world.variables["SERPAPI_BASE_URL"] = f"http://127.0.0.1:{closed.getsockname()[1]}"
        await ask(world, search_timeout_seconds=0.2 if reply and reply.delay else 30)

    assert KEY not in caplog.text + "".join(traceback.format_exception(failure.value))


async def test_a_redirect_is_not_followed(world, serve):
    elsewhere = serve({})
    world.service("serpapi", Reply("", 302, {"Location": elsewhere.url}))

    assert ((await ask(world)).status, elsewhere.calls) == (302, [])
