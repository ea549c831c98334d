"""Bad pages and forbidden addresses. Every address that is fetched here is a loopback server of the test's own."""

import asyncio
import gzip
from contextlib import closing, suppress

import pytest

from app.cli.pages import page_named
from app.cli.search import search_once
from backend.core.guard import is_public
from backend.core.handed_page import HandedPage
from backend.core.pace import Pace
from backend.runs.commands import SearchCommand
from backend.sources import fetcher
from tests.support.loopback import Reply
from tests.support.shops import card, status
from tests.support.world import PHONE, total


@pytest.mark.parametrize(
    ("reply", "says"),
    [
        (Reply(b"%PDF-1.7", headers={"Content-Type": "application/pdf"}), "PDF"),
        (Reply(b"\x89PNG\r\n\x1a\n" + bytes(50), headers={"Content-Type": "text/html"}), "image"),
        (Reply("x" * 11_000_000), "10 MB"),
        (
            Reply(
                gzip.compress(b" " * 50_000_000),
                headers={"Content-Type": "text/html", "Content-Encoding": "gzip"},
            ),
            "10 MB",
        ),
        (Reply("", 302, {"Location": "/find"}), "loop"),
        (Reply("", 302, {"Location": "ftp://127.0.0.1/"}), "not a usable web address"),
    ],
    ids=["pdf", "image", "huge", "bomb", "loop", "ftp"],
)
async def test_what_is_not_a_page_gets_a_named_refusal(world, reply, says):
    world.shop("odd", reply)

    found = status(await world.search(PHONE), "odd")

    assert found.outcome == "error"
    assert says in found.detail


@pytest.mark.parametrize(
    ("chunk", "pause", "says"),
    [(b" ", 0.05, "trickles"), (b" " * 500_000, 0, "no end")],
    ids=["slow", "fast"],
)
async def test_a_reply_that_never_ends_is_given_up(world, monkeypatch, chunk, pause, says):
    monkeypatch.setattr(fetcher, "GRACE_SECONDS", 0.5 if pause else 30)

    async def endless(reader, writer):
        writer.write(b"HTTP/1.1 200 OK\r\nContent-Type: text/html\r\n\r\n")
        while not writer.is_closing():
            writer.write(chunk)
            await asyncio.sleep(pause or 0.005)

    async with await asyncio.start_server(endless, "127.0.0.1", 0) as server:
        world.shop(
            "odd", "", search_url=f"http://127.0.0.1:{server.sockets[0].getsockname()[1]}/?q={{query}}"
        )
        assert says in status(await world.search(PHONE), "odd").detail


async def test_a_redirect_keeps_its_cookie_and_the_next_search_starts_without(world):
    def answer(call):
        return (
            card("$499.00")
            if call.headers.get("cookie")
            else Reply("", 302, {"Location": "/s", "Set-Cookie": "seen=1"})
        )

    shop = world.shop("maple", answer)

    assert total(await world.search(PHONE)) == total(await world.search(PHONE, refresh=True)) == "499.00 USD"
    assert [call.headers.get("cookie") for call in shop.calls] == [None, "seen=1"] * 2


async def test_neither_a_redirect_a_link_nor_a_caller_reaches_an_address_that_the_operator_did_not_write(
    world, serve
):
    private = serve(card("$1.00"))
    world.shop("bounces", Reply("", 302, {"Location": private.url}))
    world.shop("links", card("From $299.00", link=f"{private.url}/item"))
    by_name = private.url.replace("127.0.0.1", "localhost")

    result = await world.search(PHONE, pages=[HandedPage(url=private.url), HandedPage(url=by_name)])

    assert (private.calls, result.best) == ([], None)
    for platform in ("bounces", "links", "page_1", "page_2"):
        assert "private address" in status(result, platform).detail


@pytest.mark.parametrize("name", ["OTHER_PROGRAM", "OLLAMA"])
async def test_a_base_url_that_is_no_suppliers_does_not_open_the_guard(world, serve, name):
    private = serve(card("$1.00"))
    world.shop("maple", card("$499.00"))
    world.variables |= {f"{name}_BASE_URL": private.url, "VOUCH_MODELS": "false"}

    result = await world.search(PHONE, pages=[HandedPage(url=private.url)])

    assert private.calls == [] and "private address" in status(result, "page_1").detail


async def test_a_page_from_the_command_line_is_allowed_for_its_run_alone(world):
    asked = []

    async def keeping_alive(reader, writer):
        page = card("$1.00").encode()
        with suppress(asyncio.IncompleteReadError), closing(writer):
            while True:
                asked.append(await reader.readuntil(b"\r\n\r\n"))
                writer.write(b"HTTP/1.1 200 OK\r\nContent-Length: %d\r\n\r\n%b" % (len(page), page))

    world.variables["VOUCH_PLATFORMS"] = "google_shopping"
    async with await asyncio.start_server(keeping_alive, "127.0.0.1", 0) as server:
        url = f"http://127.0.0.1:{server.sockets[0].getsockname()[1]}/"
        command = SearchCommand(query=PHONE, pages=(page_named(url),))
        typed = await search_once(await world.engine(), command, as_json=True)
        later = await world.search(PHONE, pages=[HandedPage(url=url)])
        await world.restart()

    assert (total(typed), len(asked)) == ("1.00 USD", 1)
    assert "private address" in status(later, "page_1").detail


@pytest.mark.parametrize(
    "address",
    [
        *("127.0.0.9", "10.1.2.3", "192.168.0.1", "100.64.0.1", "0.0.0.0", "224.0.0.1"),
        *("::1", "fe80::1", "fd00::1", "::ffff:10.1.2.3", "64:ff9b::a01:203", "2002:a01:203::"),
    ],
)
def test_an_address_that_is_not_public(address):
    assert not is_public(address)


def test_a_public_address():
    assert all(map(is_public, ["93.184.216.34", "2606:2800:220:1::1", "64:ff9b::5db8:d822"]))


async def test_one_shops_turns_are_spaced_and_anothers_are_its_own():
    pace, started = Pace(), []

    async def visit(shop):
        async with pace.turn(shop, gap=0.05):
            started.append(shop)

    await asyncio.gather(visit("a"), visit("a"), visit("b"))

    assert started == ["a", "b", "a"]
