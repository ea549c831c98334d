"""Setup, and a trip on a phone, in real Chromium."""

import pytest
from playwright.sync_api import expect

from tests.app.conftest import button, search, submit, wait_until_idle
from tests.support.loopback import Reply
from tests.support.replies import row, shopping
from tests.support.server import serving
from tests.support.world import KEY, PHONE, World

pytestmark = pytest.mark.soak


def test_a_key_and_a_profile_are_used_by_the_next_search(page, tmp_path, serve):
    world, offers = World(tmp_path, serve), shopping(row("Anker power bank", "$20.00"), row(PHONE, "$499.00"))
    world.service("serpapi", lambda call: offers if call.params["api_key"] == KEY else Reply("", 401))
    world.variables["VOUCH_PLATFORMS"] = "google_shopping"
    del world.variables["SERPAPI_KEY"]
    with serving(world) as server:
        page.goto(f"{server.base_url}/setup")
        keys = page.locator(".st-key-keys")
        expect(keys).to_contain_text(str(world.env_file))
        for currency, said in (("GBP", "Saved."), ("money", "not a currency code"), ("EUR", "Saved.")):
            submit(page.get_by_role("textbox", name="Currency"), currency)
            expect(page.get_by_text(said)).to_be_visible()
        keys.get_by_role("combobox").click()
        page.get_by_role("option", name="SerpApi").click()
        for key, said in (("wrong-key-1234", "Not saved"), (KEY, "is saved, and is used from now on")):
            keys.get_by_role("textbox", name="SERPAPI").fill(key)
            button(keys, "Test and save").click()
            expect(keys).to_contain_text(said)
            expect(keys.get_by_role("textbox", name="SERPAPI")).to_have_value("")
            assert key not in page.content()

        expect(search(page, server, PHONE)).to_contain_text("€")
        expect(page.get_by_text("prices in EUR, your currency").first).to_be_visible()
    assert not any(KEY in log.read_text() for log in tmp_path.glob("*.log"))


def test_on_a_phone_each_reply_comes_into_view_and_the_trip_can_be_shared(page, demo_server):
    plan = demo_server.post("/chat", json={"message": "6 days in Lisbon in October from London"}).json()
    page.set_viewport_size({"width": 390, "height": 640})
    page.goto(f"{demo_server.base_url}/trips?trip={plan['session_id']}")

    for message, reply in (
        ("make it 4 days", "Version 2"),
        ("blorp", "could not act on"),
        ("how much is it?", "It comes to"),
    ):
        page.get_by_test_id("stChatInputTextArea").fill(message)
        page.keyboard.press("Enter")
        expect(page.locator(".st-key-latest").get_by_text(reply)).to_be_in_viewport(ratio=0.9)

    button(page, "Share").click()
    button(page, "Make a link").click()
    link = page.locator("code").inner_text()
    assert "4 days in Lisbon" in demo_server.get(link).text
    page.goto(f"{demo_server.base_url}/history")
    page.get_by_text("Shared links").click()
    button(page, "Withdraw the link").click()
    expect(page.get_by_text("Shared links")).to_have_count(0)
    assert demo_server.get(link).status_code == 404


def test_an_open_offer_says_what_it_is_and_the_plan_is_a_tap_away(page, demo_server):
    session = {}
    for message in (
        "4 days in New Orleans in March for 4 from Chicago, live music and food",
        "dinner at 8pm",
    ):
        plan = demo_server.post("/chat", json={"message": message, **session}).json()
        session = {"session_id": plan["session_id"]}
    page.set_viewport_size({"width": 390, "height": 640})
    page.goto(f"{demo_server.base_url}/trips?trip={plan['session_id']}")
    expect(page.get_by_text("The days that changed")).to_be_visible()

    for message, reply in (("add the playhouse on Sunday", "is closed"), ("how much is it?", "It comes to")):
        wait_until_idle(page)
        (box := page.get_by_test_id("stChatInputTextArea")).fill(message)
        box.press("Enter")
        expect(page.locator(".st-key-latest")).to_contain_text(reply)
    wait_until_idle(page)
    expect(page.locator(".st-key-offer")).to_contain_text("It would fit on")
    expect(page.get_by_text("The days that changed")).to_have_count(0)

    page.get_by_role("link", name="See the plan").click()
    expect(page.locator(".st-key-glance")).to_be_in_viewport()
    page.locator(".st-key-offer").get_by_role("button", name="No", exact=True).click()
    expect(page.locator(".st-key-offer")).to_have_count(0)
