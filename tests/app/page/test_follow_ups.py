"""Follow-ups, the request's form and the price calendar, over HTTP and in real Chromium."""

import pytest
from playwright.sync_api import expect

from tests.app.conftest import button, submit, wait_until_drawn
from tests.support.world import PHONE


def test_over_http(server):
    first = server.post("/api/search", json={"query": PHONE}).json()

    def say(text):
        return server.post("/api/search", json={"query": text, "session_id": first["session_id"]})

    def edit(**fields):
        return server.post(f"/api/runs/{first['run_id']}/revise", json={"request": fields})

    refused, narrowed = say("zzz qqq"), say("under $510").json()
    assert (refused.status_code, "under $500" in refused.json()["error"]) == (422, True)
    assert ([offer["total"]["amount"] for offer in narrowed["offers"]], narrowed["follow_up"]) == (
        ["499.00"],
        "under $510",
    )
    assert "$10 over your $510" in say("why not Cedar?").json()["answer"]
    assert edit(sellers=["Cedar"]).json()["offers"][0]["seller"] == "Cedar"
    assert edit(budget="lots").status_code == 422


@pytest.mark.soak
def test_a_follow_up_the_form_and_a_date_from_the_calendar(page, server):
    page.goto(str(server.base_url))
    page.get_by_text("Demo", exact=True).click()
    submit(page.get_by_label("What are you looking for?"), "cheapest flight from OSL to FCO on 11 June")
    pick, reply = page.locator(".st-key-pick"), page.locator(".st-key-reply")

    def follow_up(text):
        submit(page.get_by_label("Follow-up"), text)

    follow_up("zzz qqq")
    expect(page.get_by_text("I could not read “zzz qqq”")).to_be_visible()
    follow_up("only nonstop")
    expect(reply).to_contain_text("stops → nonstop (was any). No source was asked again.")
    expect(page.get_by_label("Follow-up")).to_be_focused()
    expect(pick).to_be_in_viewport(ratio=1)
    expect(page.get_by_label("Follow-up")).to_be_in_viewport()

    wait_until_drawn(page)
    button(page, "Edit").click()
    page.get_by_label("Adults").fill("0")
    button(page, "Search with these").click()
    expect(page.get_by_role("dialog")).to_contain_text("1 to 9 people, not 0")
    page.get_by_label("Adults").fill("2")
    page.get_by_label("Give or take").fill("1")
    button(page, "Search with these").click()
    expect(reply).to_contain_text(
        "dates → Fri, Jun 11 ± 1 day (was Fri, Jun 11); party → 2 adults (was 1 adult)."
    )

    wait_until_drawn(page)
    button(page.locator(".st-key-calendar"), "Sat, Jun 12").click()
    expect(reply).to_contain_text("dates → Sat, Jun 12 (was")
    expect(page.locator(".st-key-calendar")).to_have_count(0)
