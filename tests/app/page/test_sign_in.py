"""Signing in, in real Chromium, against an OpenID Connect provider on loopback."""

import os
from pathlib import Path

import pytest
from playwright.sync_api import expect

from tests.app.conftest import button, submit
from tests.support.identity import SIGN_IN, Provider
from tests.support.loopback import Reply
from tests.support.replies import row, shopping
from tests.support.server import free_port, serving
from tests.support.workspace import TOKEN, workspace
from tests.support.world import PHONE, World

expect.set_options(timeout=60_000)


@pytest.fixture(autouse=True)
def close_pages(browser):
    yield
    for context in browser.contexts:
        context.close()


def keep_picture(page, name):
    if folder := os.environ.get("SCREENSHOTS"):
        page.screenshot(path=Path(folder) / f"{name}.png")


@pytest.mark.soak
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
        expect(tabs(ann)).to_have_text(["Search", "Trips", "Watches", "History", "Profile"])
        for address, said in (
            (run, "There is no run with that id"),
            (trip, "There is no trip with that id"),
            *((path, "This page is for the operators") for path in ("/operations", "/setup", "/slack")),
        ):
            ann.goto(address)
            expect(ann.get_by_text(said)).to_be_visible()
        ann.goto("/profile")
        expect(ann.get_by_role("textbox", name="Home")).to_be_visible()
        expect(ann.locator("input[type=password]")).to_have_count(0)
        route = f"/api/runs/{run.rpartition('=')[2]}"
        assert boss.request.get(route).status == 401
        bearer = {"Authorization": f"Bearer {SIGN_IN['VOUCH_API_TOKEN']}"}
        assert server.get(route, headers=bearer).status_code == 404

        world.env_file.write_text("VOUCH_ALLOWED_USERS=example.net\nVOUCH_OPERATORS=boss@example.org")
        expect(ann.get_by_text("is not on this Vouch's list")).to_be_visible()
        keep_picture(ann, "refused")

        boss.goto(run)
        expect(boss.locator(".st-key-pick")).to_contain_text("$499")
        button(boss, "Share").click()
        button(boss, "Make a link").click()
        shared = server.get(boss.locator("code").inner_text())
        assert "$499" in shared.text and "boss" not in shared.text
        boss.keyboard.press("Escape")
        boss.get_by_role("button", name="Sign out").click()
        expect(boss.get_by_role("button", name="Sign in with Google")).to_be_visible()


@pytest.fixture
def private(tmp_path, serve):
    """A world with sign-in on, whose provider signs in an operator."""
    world = World(tmp_path, serve)
    world.provider = Provider()
    world.provider.claims = {"email": "boss@example.org", "email_verified": True}
    world.variables |= SIGN_IN | {"VOUCH_PLATFORMS": "google_shopping"}
    world.env_file.write_text("VOUCH_ALLOWED_USERS=example.com\nVOUCH_OPERATORS=boss@example.org")
    world.google = world.service("google", world.provider)
    world.service("serpapi", shopping(row(PHONE, "$499.00")))
    return world


def opened(context, path="/"):
    page = context.new_page()
    page.goto(path)
    return page


def enter(context):
    page = opened(context)
    button(page, "Sign in with Google").click()
    expect(button(page, "Sign out")).to_be_visible()
    return page


@pytest.mark.soak
def test_signing_out_closes_other_tabs_and_voids_the_cookie_for_good(private, browser):
    port = free_port()
    context, copy = (browser.new_context(base_url=f"http://127.0.0.1:{port}") for _ in range(2))
    with serving(private, port=port):
        page = enter(context)
        submit(page.get_by_label("What are you looking for?"), PHONE)
        expect(button(page, "Download")).to_be_visible()
        history, idle = opened(context, "/history"), opened(context, page.url)
        button(history, "Delete").click()
        expect(idle.locator(".st-key-pick")).to_contain_text("$499")
        copy.add_cookies(context.cookies())

        button(page, "Sign out").click()
        expect(button(page, "Sign in with Google")).to_be_visible()
        history.get_by_role("button", name="Yes, delete").evaluate_all("all => all.forEach(b => b.click())")

        for tab in (history, opened(copy, "/history"), idle):
            expect(button(tab, "Sign in with Google")).to_be_visible()
            expect(tab.get_by_text("$499")).to_have_count(0)
    with serving(private, port=port):
        expect(button(opened(copy, "/history"), "Sign in with Google")).to_be_visible()
        again = enter(copy)
        again.goto("/history")
        expect(again.locator("[class*=st-key-run-]")).to_contain_text("$499")


@pytest.mark.soak
def test_a_sign_in_that_fails_says_so(private, browser):
    def declining(call):
        if call.path != "/authorize":
            return private.provider(call)
        back = f"{call.params['redirect_uri']}?error=access_denied&state={call.params['state']}"
        return Reply(status=302, headers={"Location": back})

    def wrong_secret(call):
        return Reply('{"error": "invalid_client"}', 401) if call.path == "/token" else private.provider(call)

    with serving(private) as server:
        page = opened(browser.new_context(base_url=str(server.base_url)))
        for answer, said in (
            (Reply("", 503), "Google could not be reached"),
            (declining, "The sign-in was cancelled"),
            (wrong_secret, "The sign-in could not be completed"),
            (private.provider, "boss@example.org"),
        ):
            private.google.answer = answer
            button(page, "Sign in with Google").click()
            expect(page.get_by_text(said)).to_be_visible()
            keep_picture(page, said.replace(" ", "-"))


@pytest.mark.soak
def test_operators_alone_keep_what_was_made_without_sign_in(private, browser):
    bearer = {"Authorization": f"Bearer {SIGN_IN['VOUCH_API_TOKEN']}"}
    with serving(private) as server:
        run = server.post("/api/search", json={"query": PHONE}, headers=bearer).json()["run_id"]
        trip = server.post("/chat", json={"message": "March", "demo": True}, headers=bearer).json()
        boss = enter(browser.new_context(base_url=str(server.base_url)))
        entries = boss.locator("[class*=st-key-run-]")

        boss.goto(f"/trips?trip={trip['session_id']}")
        boss.get_by_test_id("stChatInputTextArea").fill("other ideas")
        boss.keyboard.press("Enter")
        expect(boss.get_by_label("Chat message from user")).to_have_text(["March", "other ideas"])
        boss.goto("/history")
        button(entries.filter(has_text=PHONE), "Open").click()
        submit(boss.get_by_label("Follow-up"), "why this one?")
        expect(boss.locator(".st-key-reply")).to_be_visible()
        button(boss, "Watch").click()
        expect(boss.get_by_text("An alert will show under Watches")).to_be_visible()
        boss.goto("/history")
        button(entries.filter(has_text=PHONE), "Repeat").click()
        expect(boss.locator(".st-key-pick")).to_contain_text("$499")
        boss.goto("/history")
        expect(entries).to_have_count(3)
        assert [entry["steps"] for entry in server.get("/api/runs", headers=bearer).json()["runs"]] == [2, 2]

        private.provider.claims["email"] = "ann@example.com"
        ann = enter(browser.new_context(base_url=str(server.base_url)))
        ann.goto(f"/?run={run}")
        expect(ann.get_by_text("There is no run with that id")).to_be_visible()
        private.env_file.write_text("VOUCH_ALLOWED_USERS=example.com")
        ann.goto("/history")
        expect(ann.get_by_text("Nothing here yet")).to_be_visible()
        expect(ann.get_by_text("VOUCH_OPERATORS")).to_be_visible()
