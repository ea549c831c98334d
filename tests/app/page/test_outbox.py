"""A message that the browser sends twice, as it does when a poll leaves at the same moment."""

import pytest
from playwright.sync_api import expect

from tests.app.conftest import button

pytestmark = pytest.mark.soak

# Each gap stops the first callback at another line.
GAPS_MS = (0, 2, 4, 7)
SEND_TWICE = """const send = WebSocket.prototype.send
WebSocket.prototype.send = function (data) {
    send.call(this, data)
    if (!window.twice || !new TextDecoder().decode(data).includes(twice.words)) return
    for (const until = performance.now() + twice.gap; performance.now() < until;);
    window.twice = null
    send.call(this, data)
}"""


def send_twice(page, box, words, gap):
    box.fill(words)
    page.evaluate("twice => { window.twice = twice }", {"words": words, "gap": gap})
    box.press("Enter")


def test_a_trip_takes_it_once(demo_server, page):
    page.add_init_script(SEND_TWICE)
    page.goto(str(demo_server.base_url.join("/trips")))
    box, turns = page.get_by_test_id("stChatInputTextArea"), page.get_by_label("Chat message from user")
    said = ["3 days in Lisbon in October from London", *(f"what is on day {day}?" for day in (1, 2, 3))]

    for number, (words, gap) in enumerate(zip(said, GAPS_MS, strict=True), 1):
        send_twice(page, box, words, gap)
        expect(turns).to_have_text(said[:number])
        expect(page.get_by_role("button", name="Cancel")).to_have_count(0)

    (entry,) = demo_server.get("/api/runs").json()["runs"]
    assert entry["steps"] == len(said)


def test_a_search_starts_once(demo_server, page):
    page.add_init_script(SEND_TWICE)
    page.goto(str(demo_server.base_url))
    expect(button(page, "Search")).to_be_visible()  # Enter does nothing until the form has its button

    send_twice(page, page.get_by_label("What are you looking for?"), "iPhone 15 128GB", GAPS_MS[1])

    expect(page.get_by_label("Follow-up")).to_be_visible()
    assert len(demo_server.get("/api/runs").json()["runs"]) == 1
