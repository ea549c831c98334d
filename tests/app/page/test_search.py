"""The page, in real Chromium."""

import pytest
from playwright.sync_api import expect

from tests.app.conftest import (
    MARKUP,
    button,
    open_tab,
    search,
    submit,
    tick,
    wait_until_drawn,
)
from tests.support.loopback import Loopback
from tests.support.server import serving
from tests.support.shops import card
from tests.support.world import FLIGHT, HOTEL, PHONE, World

WATCH_COUNT = """selector => {
    window.most = 0
    new MutationObserver(() => most = Math.max(most, document.querySelectorAll(selector).length))
        .observe(document.body, {childList: true, subtree: true})
}"""


def test_from_a_sentence_to_a_pick_with_its_receipt(page, server):
    pick = search(page, server, f"{PHONE} under $900")

    expect(pick).to_contain_text("1 of 1 platform answered")
    expect(pick.get_by_role("heading")).to_have_text("$499")
    expect(pick).to_be_in_viewport(ratio=1)
    expect(pick).to_contain_text(MARKUP)
    assert page.locator("img[src=x], a[href*=trap]").count() == 0
    expect(page.locator(".st-key-feed")).to_contain_text("intent → coordinator")
    button(pick, "Receipt").click()
    expect(page.get_by_test_id("stPopoverBody")).to_contain_text("Read: “$499.00”")


@pytest.mark.soak
def test_a_result_is_reloaded_refreshed_and_overruled_with_one_pick_in_view(page, server):
    pick = search(page, server, f"{PHONE} under $900")
    expect(pick).to_contain_text("1 of 1 platform answered")

    page.reload()
    expect(pick.get_by_role("heading")).to_have_text("$499")
    expect(page.get_by_label("What are you looking for?")).to_have_value(f"{PHONE} under $900")

    page.evaluate(WATCH_COUNT, ".st-key-pick")
    button(page, "Search").click()
    expect(pick).to_contain_text("⚡ Cached")
    button(pick, "Refresh").click()
    expect(pick).to_contain_text("answered · seen")

    open_tab(page, "Left out")
    expect(page.get_by_role("tabpanel")).to_contain_text("Left out: wrong variant")
    button(page, "Rank it anyway").click()
    expect(pick.get_by_role("heading")).to_have_text("$399")
    assert page.evaluate("most") == 1


def test_an_example_heeds_the_demo_switch(page, server):
    page.goto(str(server.base_url))

    page.get_by_text("Demo", exact=True).click()
    button(page, "iPhone 15 under").click()

    expect(page.get_by_text("Every offer here is invented.")).to_be_visible()
    expect(page.locator(".st-key-pick")).to_contain_text("₹")
    expect(page.get_by_test_id("stHeaderLogo")).to_be_visible()


def test_a_question_then_a_live_pick_and_cancel(page, server):
    pick = search(page, server, FLIGHT.replace("from OSL ", ""))

    submit(page.get_by_label("Your answer"), "from OSL")
    expect(pick).to_contain_text("Best so far")
    page.evaluate(WATCH_COUNT, "[role=tablist]")
    button(page, "Cancel").click()

    expect(pick).to_contain_text("Cancelled before")
    expect(pick.get_by_role("heading")).to_have_text("$120")
    wait_until_drawn(page)
    assert page.evaluate("most") == 1


def test_with_no_source_in_reach_the_demo_is_one_click_away_on_a_phone(page, server):
    page.set_viewport_size({"width": 390, "height": 844})
    page.emulate_media(color_scheme="dark")
    pick = search(page, server, HOTEL)

    expect(page.get_by_text("No platform answered").first).to_contain_text("Google Hotels")
    button(page, "Try it on the demo market").click()

    expect(pick).to_contain_text("platforms answered")
    expect(page.get_by_text("Every offer here is invented.")).to_be_visible()
    assert page.get_by_test_id("stMain").evaluate("main => main.scrollWidth <= main.clientWidth")


@pytest.mark.soak
def test_a_blocked_shops_page_is_handed_over_and_a_browser_is_watched(page, server):
    page.goto(str(server.base_url))
    page.get_by_text("Demo", exact=True).click()
    submit(page.get_by_label("What are you looking for?"), PHONE)
    pick, panel = page.locator(".st-key-pick"), page.get_by_role("tabpanel")

    open_tab(page, "Drawbridge")
    expect(panel).to_contain_text("It showed a CAPTCHA")
    for name, content, outcome in (
        ("scan.pdf", b"%PDF-1.7", "scan.pdf: "),
        ("saved.html", card("$555.00").encode(), "$555"),
    ):
        wait_until_drawn(page)
        panel.locator("input[type=file]").set_input_files(
            {"name": name, "mimeType": "text/html", "buffer": content}
        )
        expect(page.get_by_test_id("stMain")).to_contain_text(outcome)
    expect(pick).to_contain_text("From a page that you saved")

    open_tab(page, "Slowglass")
    expect(panel).to_contain_text("No offers could be read")
    button(panel, "Try again").click()
    page.get_by_role("tab", name="Live browser").click()
    expect(panel.get_by_role("img").first).to_be_visible()
    expect(panel).to_contain_text("Last seen: Slowglass")


@pytest.mark.soak
def test_a_trip_typed_into_search_is_planned_changed_and_found_again(page, server):
    page.goto(str(server.base_url))
    page.get_by_text("Demo", exact=True).click()
    submit(page.get_by_label("What are you looking for?"), "plan 3 days in Porto from Oslo, 11-13 June")
    glance, panel = page.locator(".st-key-glance"), page.get_by_role("tabpanel")

    expect(panel.get_by_role("heading", name="3 days in Porto")).to_be_visible()
    assert "/trips?trip=" in page.url
    page.get_by_test_id("stChatInputTextArea").fill("make it 4 days")
    page.keyboard.press("Enter")
    expect(glance).to_contain_text("Days4")

    trip = page.url
    for name in ("Watches", "Trips"):  # the conversation is still open after a visit to another page
        page.get_by_role("link", name=name).click()
        page.wait_for_url(f"**/{name.lower()}*")
    page.wait_for_url(trip)

    button(page, "New trip").click()
    expect(glance).to_be_hidden()
    button(page, "Earlier trips").click()
    button(page, "days in Porto ·").click()
    expect(glance).to_be_visible()
    page.wait_for_url("**/trips?trip=*")
    page.reload()
    expect(glance).to_contain_text("Days4")
    for tab, shown in (("Pictures", "img"), ("Budget and checks", ".st-key-budget a"), ("Map", "canvas")):
        page.get_by_role("tab", name=tab).click()
        expect(panel.locator(shown).first).to_be_visible()


def test_with_a_token_the_page_asks_for_it_first(page, tmp_path):
    world = World(tmp_path, Loopback)
    world.variables["VOUCH_API_TOKEN"] = "open-sesame"
    with serving(world) as server:
        page.goto(str(server.base_url))
        for guess, outcome in (("wrong", "That is not the token."), ("open-sesame", "For example:")):
            expect(page.get_by_label("What are you looking for?")).to_have_count(0)
            submit(page.get_by_label("VOUCH_API_TOKEN").first, guess)
            expect(page.get_by_text(outcome)).to_be_visible()
    world.rates.close()


def test_injected_faults_an_unchecked_wish_and_local_dates_are_shown(page, demo_server):
    fault = {"platforms": {"kiwi": {"type": "blocked"}}}
    query = "flight from OSL to FCO on 11 June with legroom"
    run = demo_server.post("/api/search", json={"query": query, "fault": fault}).json()
    page.goto(f"{demo_server.base_url.join('/')}?run={run['run_id']}")

    expect(page.get_by_text("faults were injected on purpose")).to_be_visible()
    expect(page.locator(".st-key-pick")).to_contain_text("Not checked: “legroom”.")
    expect(page.get_by_text("OSL → FCO · Fri, Jun 11").first).to_be_visible()


@pytest.mark.soak
def test_a_row_opens_to_its_other_sellers_each_with_its_link_and_commission(page, server):
    page.goto(str(server.base_url))
    page.get_by_text("Demo", exact=True).click()
    submit(page.get_by_label("What are you looking for?"), "cheapest flight from LIS to MAD on 11 June")
    offers = page.get_by_role("tabpanel")

    expect(page.get_by_label("Stops")).to_be_visible()
    expect(offers).not_to_contain_text("lastminute.com is an agency")
    tick(page, 0)

    expect(offers).to_contain_text("Also $")
    opened = offers.get_by_test_id("stExpander").first
    expect(opened).to_contain_text(
        "lastminute.com is an agency, and may earn a commission. Vouch earns nothing."
    )
    expect(opened.get_by_text("Go to seller").first).to_be_visible()
    opened.scroll_into_view_if_needed()
