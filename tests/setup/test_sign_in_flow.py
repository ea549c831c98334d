"""Signing in, in real Chromium, against an OpenID Connect provider on loopback."""

import os
from pathlib import Path

import pytest
from playwright.sync_api import expect, sync_playwright

from backend.sources.browser.chromium import find_chromium
from tests.support.identity import SIGN_IN, Provider
from tests.support.replies import row, shopping
from tests.support.server import serving
from tests.support.workspace import TOKEN, workspace
from tests.support.world import PHONE, World

pytestmark = pytest.mark.slow
expect.set_options(timeout=60_000)


@pytest.fixture
def browser():
    if not (program := find_chromium()):
        pytest.skip("no Chromium")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(
            executable_path=program, args=["--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"]
        )


def keep_picture(page, name):
    if folder := os.environ.get("SCREENSHOTS"):
        page.screenshot(path=Path(folder) / f"{name}.png")


def test_each_person_sees_their_own_and_only_operators_see_more(tmp_path, serve, browser):
    world, provider = World(tmp_path, serve), Provider()
    world.variables |= SIGN_IN | {"SLACK_BOT_TOKEN": TOKEN, "VOUCH_PLATFORMS": "google_shopping"}
    world.env_file.write_text("VOUCH_ALLOWED_USERS=example.com\nVOUCH_OPERATORS=boss@example.org")
    world.service("google", provider)
    world.service("slack", workspace)
    world.service("serpapi", shopping(row(PHONE, "$499.00")))

    def signed_in(email, is_verified=True):
        provider.claims = {"email": email, "email_verified": is_verified}
        page = browser.new_page(viewport={"width": 1440, "height": 900}, base_url=str(server.base_url))
        page.set_default_timeout(60_000)
        page.goto("/setup")
        expect(page.get_by_text("This Vouch is private")).to_be_visible()
        keep_picture(page, "sign-in")
        page.get_by_role("button", name="Sign in with Google").click()
        expect(page.get_by_role("button", name="Sign out")).to_be_visible()
        return page

    def tabs(page):
        return page.get_by_test_id("stTopNavLink").locator("visible=true")

    with serving(world) as server:
        for email, is_verified, refusal in (
            ("eve@badexample.com", True, "is not on this Vouch's list"),
            ("ann@example.com", False, "no verified e-mail address"),
        ):
            with signed_in(email, is_verified) as stranger:
                expect(stranger.get_by_text(refusal)).to_be_visible()
                expect(stranger.get_by_role("textbox")).to_have_count(0)

        boss = signed_in("Boss@example.org")
        expect(tabs(boss)).to_have_text(
            ["Search", "Trips", "Watches", "History", "Slack", "Operations", "Setup"]
        )
        tabs(boss).get_by_text("Setup").click()
        boss.get_by_role("button", name="Test Google Shopping").click()
        expect(boss.get_by_text("1 listing for")).to_be_visible()
        keep_picture(boss, "setup")
        tabs(boss).get_by_text("Slack").click()
        expect(boss.get_by_role("button", name="Older")).to_be_visible()
        keep_picture(boss, "slack")
        boss.get_by_role("button", name="Search this").first.click()
        expect(boss.locator(".st-key-pick")).to_contain_text("$499")
        keep_picture(boss, "signed-in")
        run = boss.url
        tabs(boss).get_by_text("Slack").click()
        boss.get_by_role("button", name="Search this").nth(1).click()
        boss.wait_for_url("**/trips?trip=*")
        expect(boss.get_by_test_id("stChatMessage").first).to_contain_text("3 days in Lisbon")
        trip = boss.url

        ann = signed_in("ann@example.com")
        expect(tabs(ann)).to_have_text(["Search", "Trips", "Watches", "History"])
        for address, said in (
            (run, "There is no run with that id"),
            (trip, "There is no trip with that id"),
            *((path, "This page is for the operators") for path in ("/operations", "/setup", "/slack")),
        ):
            ann.goto(address)
            expect(ann.get_by_text(said)).to_be_visible()
        route = f"/api/runs/{run.rpartition('=')[2]}"
        assert boss.request.get(route).status == 401
        bearer = {"Authorization": f"Bearer {SIGN_IN['VOUCH_API_TOKEN']}"}
        assert server.get(route, headers=bearer).status_code == 404

        world.env_file.write_text("VOUCH_ALLOWED_USERS=example.net\nVOUCH_OPERATORS=boss@example.org")
        expect(ann.get_by_text("is not on this Vouch's list")).to_be_visible()
        keep_picture(ann, "refused")

        boss.goto(run)
        expect(boss.locator(".st-key-pick")).to_contain_text("$499")
        boss.get_by_role("button", name="Sign out").click()
        expect(boss.get_by_role("button", name="Sign in with Google")).to_be_visible()
