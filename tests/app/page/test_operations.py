"""The Operations page, in real Chromium."""

import pytest
from playwright.sync_api import expect

from tests.support.world import FLIGHT, HOTEL, PHONE


@pytest.mark.soak
def test_a_fault_shows_in_the_waterfall_and_the_map_and_the_panel_keeps_its_state(page, demo_server):
    demo_server.post(
        "/api/search", json={"query": FLIGHT, "fault": {"platforms": {"kiwi": {"type": "blocked"}}}}
    )
    page.goto(str(demo_server.base_url.join("/operations")))
    expect(page.get_by_test_id("stVegaLiteChart")).to_contain_text("fault: blocked · caught: source_failed")

    page.get_by_role("tab", name="Service map").click()
    broken = page.locator("g.edge", has_text="platform->kiwi")
    expect(broken).to_contain_text("1 of 1 failed")
    expect(broken.locator("path")).to_have_attribute("stroke", "#d93025")
    for tab, shown in (
        ("Platforms", "No real platform"),
        ("Models", "No model is set up"),
        ("Canary", "Paused"),
    ):
        page.get_by_role("tab", name=tab).click()
        expect(page.get_by_role("tabpanel")).to_contain_text(shown)

    page.get_by_text("Real models").click()
    expect(page.get_by_role("tabpanel")).to_contain_text("348 calls to models")
    expect(page.get_by_role("button", name="Start and spend quota")).to_be_visible()
    page.get_by_text("Real models").click()
    page.get_by_text("Latency Spike").click()
    expect(page.get_by_role("tabpanel")).to_contain_text("240 runs an hour, with no quota spent")
    page.get_by_role("button", name="Start", exact=True).click()
    expect(page.get_by_role("tabpanel")).to_contain_text("Running: Latency Spike")

    page.reload()
    page.get_by_role("tab", name="Canary").click()
    expect(page.get_by_label("Seconds between runs")).to_have_value("15")
    page.get_by_role("button", name="Pause").click()
    expect(page.get_by_role("tabpanel")).to_contain_text("Paused")


@pytest.mark.soak
def test_the_waterfall_stays_with_the_ticked_row(page, demo_server):
    def ask(query):
        return demo_server.post("/api/search", json={"query": query}).json()

    def expect_ticked(row, query):
        cells = page.locator("table[role=grid] tbody").first.locator("tr").nth(row)
        expect(cells).to_contain_text(query)
        expect(page.get_by_test_id("stText").filter(has_text=query)).to_be_visible()

    flight, _ = ask(FLIGHT), ask(HOTEL)
    page.goto(f"{demo_server.base_url}/?run={flight['run_id']}")
    page.get_by_role("link", name="Trace").click()
    expect_ticked(1, FLIGHT)

    page.get_by_test_id("stDataFrame").first.click(position={"x": 16, "y": 52})
    expect_ticked(0, HOTEL)
    ask(PHONE)
    page.get_by_role("button", name="Refresh").click()
    expect_ticked(1, HOTEL)
    page.get_by_role("tab", name="Latency").click()
    expect(page.get_by_text("Tick a row above")).to_be_hidden()
    page.get_by_role("tab", name="Runs").click()
    expect_ticked(1, HOTEL)
    page.reload()
    expect_ticked(1, HOTEL)
