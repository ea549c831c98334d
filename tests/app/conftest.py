"""One server and one browser for the tests of Vouch's faces."""

import os
from pathlib import Path

import pytest
from playwright.sync_api import expect, sync_playwright

from tests.support.chromium import LIGHT
from tests.support.loopback import Loopback, Reply
from tests.support.replies import itinerary, kiwi, row, shopping
from tests.support.server import serving
from tests.support.world import PHONE, World

MARKUP = "**Bold** <img src=x onerror=alert(1)> [link](https://trap.example) $1$"
BROWSER_FLAGS = ["--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1", *LIGHT]
# On a busy machine a button can move between press and release, as its expander opens, and the click is then lost.
KEEP_POINTER = """addEventListener("pointerdown", event =>
    event.target.closest("button, summary")?.setPointerCapture(event.pointerId), true)"""
expect.set_options(timeout=30_000)


def serpapi(call):
    """Products answer. Flights hang, and hotels are down."""
    if call.params["engine"] == "google_shopping":
        other = row("Google Pixel 8a 128GB", "$399.00", "Elm")
        return shopping(row(PHONE, "$499.00", MARKUP), row(PHONE, "$520.00", "Cedar"), other)
    return Reply(delay=120) if call.params["engine"] == "google_flights" else Reply("", 503)


@pytest.fixture(scope="session")
def server(tmp_path_factory):
    """One running Vouch for every test of its routes and page, since it takes seconds to start."""
    world = World(tmp_path_factory.mktemp("server"), Loopback)
    world.variables["VOUCH_PLATFORMS"] = "google_shopping,google_flights,google_hotels,kiwi"
    world.variables["BROWSER_USE_CONCURRENCY"] = "1"
    world.variables["SEARCH_TIMEOUT_SECONDS"] = "120"  # a search for flights runs until a test cancels it
    services = [
        world.rates,
        world.service("serpapi", serpapi),
        world.service("kiwi", kiwi(itinerary(120, "FJ2"))),
    ]
    with serving(world) as client:
        client.world = world
        yield client
    for service in services:
        service.close()


@pytest.fixture
def demo_server(tmp_path):
    """A test's own `vouch serve --demo`. The `world` fixture is async, and cannot run beside Playwright."""
    world = World(tmp_path, Loopback)
    with serving(world, "--demo") as client:
        yield client
    world.rates.close()


@pytest.fixture(scope="module")
def browser(chromium):
    """While it lives, Playwright holds this thread's event loop, so a file that uses it can have no async test."""
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium, args=BROWSER_FLAGS)


@pytest.fixture
def page(browser, request):
    """A page in real Chromium. Set SCREENSHOTS to a folder to keep a picture of its last state."""
    with browser.new_page(viewport={"width": 1440, "height": 900}) as page:
        page.add_init_script(KEEP_POINTER)
        yield page
        if folder := os.environ.get("SCREENSHOTS"):
            page.screenshot(path=Path(folder) / f"{request.node.name}.png")


def submit(box, text):
    """Types into a form's box. Enter does nothing until the form has its button, and a redraw may replace the box."""
    form = box.locator("xpath=ancestor::*[@data-testid='stForm']")
    expect(form.get_by_test_id("stFormSubmitButton").get_by_role("button").first).to_be_visible()
    wait_until_idle(box.page)
    box.fill(text)
    box.press("Enter")


def search(page, server, text):
    page.goto(str(server.base_url))
    submit(page.get_by_label("What are you looking for?"), text)
    return page.locator(".st-key-pick")


def button(scope, name):
    return scope.get_by_role("button", name=name).first


def open_tab(page, name):
    wait_until_drawn(page)
    page.get_by_role("tab", name=name).click()


def wait_until_idle(page):
    """For a page on which something new has appeared: until it is whole, what is left of the old may move or go."""
    expect(page.get_by_test_id("stApp")).to_have_attribute("data-test-script-state", "notRunning")
    expect(page.locator("[data-stale=true]")).to_have_count(0)


def wait_until_drawn(page):
    """Until the search has ended and its page is whole, a table may be replaced, and a tick lost with it."""
    expect(button(page, "Follow up")).to_be_visible()
    wait_until_idle(page)


def tick(page, row, table=0):
    """Ticks a row of a table by keyboard. The grid is a canvas, with a hidden copy of its cells for screen readers."""
    wait_until_drawn(page)
    grid = page.get_by_test_id("stDataFrame").nth(table)
    expect(grid.get_by_test_id(f"glide-cell-1-{row}")).to_be_attached()
    grid.get_by_test_id(f"glide-cell-1-{row}").focus()
    expect(grid.get_by_test_id(f"glide-cell-1-{row}")).to_have_attribute("aria-selected", "true")
    page.keyboard.press("Shift+Space")


def column(page, heading, table=0):
    """A table's cells under that heading, as a screen reader has them."""
    grid = page.get_by_test_id("stDataFrame").nth(table)
    expect(grid.locator("th", has_text=heading).first).to_be_attached()
    at = int(grid.locator("th", has_text=heading).first.get_attribute("aria-colindex"))
    return grid.locator(f"td[aria-colindex='{at}']")
