"""The History page and the Download menus, in real Chromium."""

import os
from pathlib import Path

import pytest
from playwright.sync_api import expect

from tests.app.conftest import MARKUP, button, search, wait_until_idle
from tests.features.history.conftest import TRIP
from tests.support.loopback import Loopback
from tests.support.replies import row, shopping
from tests.support.server import serving
from tests.support.world import PHONE, World


@pytest.fixture
def server(tmp_path):
    world = World(tmp_path, Loopback)
    world.variables["VOUCH_PLATFORMS"] = "google_shopping"
    shop = world.service("serpapi", shopping(row(PHONE, "$499.00", MARKUP)))
    with serving(world) as client:
        client.shop, client.world = shop, world
        yield client
    for service in (shop, world.rates):
        service.close()


def keep(page, name):
    if folder := os.environ.get("SCREENSHOTS"):
        for scheme, width in (("dark", 390), ("light", 1440)):
            page.emulate_media(color_scheme=scheme)
            page.set_viewport_size({"width": width, "height": 900})
            page.wait_for_timeout(1000)
            page.screenshot(path=Path(folder) / f"{name}-{scheme}.png")


def download(page, label):
    expect(button(page, "Download")).to_be_visible()
    wait_until_idle(page)
    button(page, "Download").click()
    with page.expect_download() as downloading:
        button(page.get_by_test_id("stPopoverBody"), label).click()
    return downloading.value.path().read_bytes()


@pytest.mark.soak
def test_download_reopen_repeat_and_delete(page, server):
    def history():
        page.get_by_role("link", name="History", exact=True).click()
        expect(page.get_by_text("Searches and trips are kept")).to_be_visible()
        wait_until_idle(page)

    def entry(words):
        return page.locator("[class*=st-key-run-]").filter(has_text=words)

    page.goto(f"{server.base_url}/history")
    expect(page.get_by_text("Nothing here yet")).to_be_visible()
    plan = server.post("/chat", json={"message": TRIP, "demo": True}).json()
    question = server.post("/api/search", json={"query": "flight to Rome"}).json()
    server.post("/api/search", json={"query": "from Oslo", "session_id": question["session_id"]})
    expect(search(page, server, PHONE)).to_contain_text("$499")
    assert download(page, "PDF").startswith(b"%PDF")
    keep(page, "download")
    page.keyboard.press("Escape")

    history()
    expect(entry(PHONE)).to_contain_text("**Bold**")
    assert page.locator("img[src=x], a[href*=trap]").count() == 0
    keep(page, "history")
    button(entry("Rome"), "2 steps").click()
    page.get_by_test_id("stPopoverBody").get_by_role("button").last.click()
    expect(page.get_by_label("What are you looking for?")).to_have_value("flight to Rome")

    history()
    button(entry("Lisbon"), "Open").click()
    assert download(page, "Calendar").startswith(b"BEGIN:VCALENDAR")
    assert f"trip={plan['session_id']}" in page.url
    keep(page, "trip")
    page.keyboard.press("Escape")

    history()
    server.shop.answer = shopping(row(PHONE, "$480.00"))
    button(entry(PHONE), "Repeat").click()
    expect(page.locator(".st-key-pick")).to_contain_text("$480")

    history()
    page.get_by_label("Filter").fill("pixel")
    page.keyboard.press("Enter")
    expect(entry("Lisbon")).to_have_count(0)
    wait_until_idle(page)
    button(entry("$499"), "Delete").click()
    keep(page, "delete")
    button(page, "Yes, delete").click()
    expect(entry("$499")).to_have_count(0)
    expect(entry("$480")).to_be_visible()
    assert len(server.get("/api/runs").json()["runs"]) == 3
