"""A trip that no source answered for, in real Chromium."""

import pytest
from playwright.sync_api import expect

from tests.app.conftest import button
from tests.support.loopback import Loopback
from tests.support.server import serving
from tests.support.world import World


@pytest.mark.soak
def test_it_can_be_tried_on_the_demo_market(page, tmp_path):
    world = World(tmp_path, Loopback)
    with serving(world) as server:
        page.goto(str(server.base_url.join("/trips")))
        button(page, "A weekend in Lisbon").click()
        button(page, "Try it on the demo market").click()

        expect(page.locator(".st-key-write-up")).to_contain_text("2 days in Lisbon")
        expect(page.get_by_text("Every place and price here is invented.")).to_be_visible()
    world.rates.close()
