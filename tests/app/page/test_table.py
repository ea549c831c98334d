"""The table of offers and the parts of a search, in real Chromium."""

import pytest
from playwright.sync_api import expect

from tests.app.conftest import (
    button,
    column,
    search,
    submit,
    tick,
    wait_until_drawn,
)
from tests.support.world import FLIGHT


def demo(page, server, text):
    page.goto(str(server.base_url))
    page.get_by_text("Demo", exact=True).click()
    submit(page.get_by_label("What are you looking for?"), text)
    wait_until_drawn(page)


def choose(page, menu, option):
    page.get_by_role("combobox", name=menu).first.click()
    page.get_by_role("option", name=option).click()


def test_a_filter_is_a_change_to_the_request_and_rows_are_set_side_by_side(page, server):
    page.set_viewport_size({"width": 1440, "height": 1800})
    demo(page, server, "hotel in Porto 11-14 June")

    choose(page, "Stars", "5 stars")

    expect(page.locator(".st-key-reply")).to_contain_text(
        "fewest stars → 5 (was any). No source was asked again."
    )
    expect(column(page, "Stars")).to_have_text(["5", "5"])
    tick(page, 0)
    expect(page.locator("[class*=st-key-row-ticked]")).to_be_visible()
    tick(page, 1)
    expect(page.locator("[class*=st-key-side-o]")).to_have_count(2)
    assert page.locator("[class*=st-key-side-o] img").first.get_attribute("src").startswith("data:image/webp")


@pytest.mark.soak
def test_a_return_is_chosen_as_the_way_out_and_then_the_way_back(page, server):
    page.set_viewport_size({"width": 1440, "height": 1800})
    demo(page, server, "return flight LIS to MAD 11 to 14 June")

    expect(column(page, "Route").first).to_contain_text("LIS")
    tick(page, 0)

    expect(page.get_by_text("2. The way back")).to_be_visible()
    expect(column(page, "Route", table=1).first).to_have_text("MAD–LIS")


@pytest.mark.soak
def test_ways_there_stand_side_by_side_and_a_basket_links_each_thing(page, server):
    demo(page, server, "best way from London to Paris on 11 June")
    expect(page.locator("[class*=st-key-part-]", has_text="centre to centre")).to_have_count(3)

    demo(page, server, "a Pixel 9 and a Kindle Paperwhite")
    expect(page.locator(".st-key-pick").get_by_text("Go to seller").filter(visible=True)).to_have_count(2)


@pytest.mark.soak
def test_a_platforms_tab_is_there_while_it_works_and_stays_after_a_cancel(page, server):
    pick = search(page, server, FLIGHT)
    expect(pick).to_contain_text("Best so far")

    page.get_by_role("tab", name="Google Flights").click()
    expect(page.get_by_role("tabpanel")).to_contain_text("searching")
    button(page, "Cancel").click()

    expect(page.get_by_role("tabpanel")).to_contain_text("cancelled before it answered")
    expect(button(page.get_by_role("tabpanel"), "Try again")).to_be_visible()


@pytest.mark.soak
def test_on_a_phone_a_refusal_appears_beside_the_follow_up_box(page, server):
    page.set_viewport_size({"width": 390, "height": 700})
    demo(page, server, "hotel in Porto 11-14 June")

    page.get_by_label("Follow-up").evaluate("box => box.scrollIntoView({block: 'center'})")
    submit(page.get_by_label("Follow-up"), "xyzzy plugh")

    expect(page.get_by_text("I could not read")).to_be_in_viewport()


@pytest.mark.soak
def test_the_keyboard_can_skip_the_agents_messages(page, server):
    demo(page, server, "hotel in Porto 11-14 June")

    page.get_by_role("link", name="Skip to the offers").press("Enter")
    page.keyboard.press("Tab")

    expect(page.get_by_role("tab", name="All offers")).to_be_focused()
