"""The Prices tab and the Watches page, in real Chromium."""

import asyncio
import os
from concurrent.futures import ThreadPoolExecutor
from datetime import timedelta
from pathlib import Path
from random import Random

import pytest
from playwright.sync_api import expect

from tests.app.conftest import MARKUP, button, open_tab, search, wait_until_idle
from tests.features.watches.conftest import TOKEN
from tests.support.loopback import Loopback, Reply
from tests.support.replies import row, shopping
from tests.support.server import serving
from tests.support.world import PHONE, World

SELLERS = ("Maple Store", "Cedar", MARKUP)


def priced(*dollars):
    return shopping(*(row(PHONE, f"${n}.00", seller) for n, seller in zip(dollars, SELLERS, strict=True)))


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    """A Vouch that has searched for one phone on each of the last twelve days."""
    world = World(tmp_path_factory.mktemp("watching"), Loopback)
    world.variables["VOUCH_PLATFORMS"] = "google_shopping"
    shop, hook, rolls = world.service("serpapi", ""), Loopback(Reply("ok")), Random(3)

    async def twelve_days():
        clock = (await world.engine()).clock
        clock.advance(timedelta(days=-12))
        for _ in range(12):
            shop.answer = priced(*(rolls.randint(low, low + 25) for low in (510, 530, 560)))
            await world.search(PHONE)
            clock.advance(timedelta(days=1))
        await world.restart()

    with ThreadPoolExecutor() as thread:  # Playwright may hold this one's event loop
        thread.submit(asyncio.run, twelve_days()).result()
    shop.answer = priced(499, 540, 570)
    with serving(world) as client:
        client.shop, client.hook = shop, hook
        yield client
    for service in (shop, hook, world.rates):
        service.close()


def keep(page, name):
    if folder := os.environ.get("SCREENSHOTS"):
        for scheme, width in (("dark", 390), ("light", 1440)):
            page.emulate_media(color_scheme=scheme)
            page.set_viewport_size({"width": width, "height": 1700 if width < 500 else 1000})
            page.wait_for_timeout(1500)
            page.screenshot(path=Path(folder) / f"{name}-{scheme}.png")


@pytest.mark.soak
def test_from_a_search_to_its_history_a_watch_and_an_alert(page, server):
    expect(search(page, server, PHONE)).to_contain_text("the lowest in 12 days")
    open_tab(page, "Prices")
    expect(page.get_by_text("39 prices recorded on 13 days.")).to_be_visible()
    expect(page.get_by_test_id("stVegaLiteChart")).to_have_count(2)
    keep(page, "prices")

    button(page, "Watch").click()
    expect(page.get_by_text("Watching. An alert will show")).to_be_visible()
    page.goto(f"{server.base_url}/watches")
    page.get_by_label("What to watch").fill(PHONE)
    page.get_by_role("textbox", name="Below").fill("cheap")
    button(page, "Add watch").click()
    expect(page.get_by_text("must be an amount above zero")).to_be_visible()
    page.get_by_role("textbox", name="Below").fill("450")
    page.get_by_role("textbox", name="Send alerts to").fill(f"{server.hook.url}/{TOKEN}")
    button(page, "Add watch").click()
    button(page, "Add another").click()
    expect(page.get_by_text("2 watches, checked every 6 h.")).to_be_visible()

    server.shop.answer = priced(499, 540, 430)
    wait_until_idle(page)
    button(page, "Check all now").click()
    expect(page.get_by_text("Below $450: $430 from")).to_be_visible()
    expect(page.get_by_text("New low, down from $499: $430")).to_be_visible()
    assert len(server.hook.calls) == 1
    assert page.locator("img[src=x], a[href*=trap]").count() == 0
    keep(page, "watches")
    assert TOKEN not in page.content()

    wait_until_idle(page)
    button(page, "Remove").click()
    expect(page.get_by_text("1 watch, checked every 6 h.")).to_be_visible()
    wait_until_idle(page)
    button(page, "Undo").click()
    expect(page.get_by_text("Below $450: $430 from")).to_be_visible()

    wait_until_idle(page)
    button(page, "Pause").click()
    expect(page.get_by_text("1 paused.")).to_be_visible()
    wait_until_idle(page)
    button(page, "Change").click()
    form = page.get_by_test_id("stPopoverBody")
    form.get_by_label("Or a drop").fill("120")
    button(form, "Save").click()
    expect(form).to_contain_text("The drop must be a percentage")
    form.get_by_label("Or a drop").fill("5")
    button(form, "Save").click()
    expect(page.get_by_text("Alerts below $450, or down 5% from $430 · to http")).to_be_visible()
    wait_until_idle(page)
    button(page, "Resume").click()
    expect(page.get_by_text("2 watches, checked every 6 h.")).to_be_visible()


@pytest.mark.soak
def test_the_demos_prices_tab_shows_todays_spread_and_why_there_is_no_history(page, server):
    run = server.post("/api/search", json={"query": "hotel in Porto 11-14 June", "demo": True}).json()

    page.goto(f"{server.base_url}/?run={run['run_id']}")
    page.get_by_role("tab", name="Prices").click()

    expect(page.get_by_text("Demo prices are never recorded.")).to_be_visible()
    expect(page.get_by_test_id("stVegaLiteChart")).to_have_count(1)
    keep(page, "demo-prices")


@pytest.mark.soak
def test_a_demo_watch_alerts_when_the_demos_prices_are_dropped(page, server):
    run = server.post("/api/search", json={"query": "hotel in Porto 11-14 June", "demo": True}).json()
    page.goto(f"{server.base_url}/?run={run['run_id']}")

    button(page, "Alert at").click()
    page.get_by_text("Only the pick").click()
    keep(page, "alert-at")
    button(page, "Add watch").click()
    expect(page.get_by_text("Watching. An alert will show")).to_be_visible()
    page.goto(f"{server.base_url}/watches")
    button(page, "Drop demo prices").click()

    alert = page.get_by_text("Demo market, invented prices.")
    expect(alert).to_contain_text("New low")
    expect(alert).to_contain_text(run["offers"][0]["title"])


def test_going_past_the_allowance_takes_a_click(page, server):
    for watch in server.get("/api/watches").json()["watches"]:
        server.delete(f"/api/watches/{watch['id']}")
    for size in (32, 64, 256, 512):
        server.post("/api/watches", json={"query": f"Google Pixel 8 {size}GB"})
    server.shop.calls.clear()
    page.goto(f"{server.base_url}/watches")

    button(page, "Check all now").click()
    warning = page.get_by_text("1 watch was checked without SerpApi")
    expect(warning).to_be_visible()
    assert len(server.shop.calls) == 3
    keep(page, "allowance")
    button(page, "Go past the allowance").click()

    expect(warning).to_have_count(0)
    assert len(server.shop.calls) == 4
