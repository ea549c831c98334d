"""An impatient user on the page, in real Chromium. WALK_SEEDS and WALK_STEPS set the walks of `-m soak`."""

import os
import random
from contextlib import suppress
from urllib.parse import parse_qs, urlsplit

import pytest
from playwright.sync_api import Error, expect
from playwright.sync_api import TimeoutError as NotThere

SEEDS = [int(seed) for seed in os.environ.get("WALK_SEEDS", "1").split(",")]
STEPS = int(os.environ.get("WALK_STEPS", "30"))
SEARCHES = (
    "cheapest flight from Bangalore to Delhi next Friday",
    "flight from Oslo to Rome on 11 June, give or take a day",
    "flight to Rome",
    "hotel in Lisbon 10-14 March for 2",
    "iPhone 15 under $900",
    "3 days in Porto in July",
    " ",
)
FOLLOW_UPS = (
    "only nonstop",
    "why this one?",
    "under $500",
    "a day later",
    "from Oslo",
    "in euros",
    "**$x$**",
)
TRIPS = ("10 days in Japan in April from Boston for 2", "March", "A weekend in Lisbon in May")
CHANGES = ("make it 8 days", "swap Sapporo for Osaka", "cheaper hotel", "2", "how much is it?", "start over")
PAGES = ("Search", "Search", "Trips", "Trips", "History", "History", "Watches", "Operations")
PAUSES_MS = (0, 0, 50, 150, 400, 900)
AREAS = ":is([data-testid=stMain], [data-testid=stPopoverBody], [role=dialog])"
CONTROLS = f"{AREAS} :is(button:enabled, [role=tab], [data-testid=stCheckbox] label, summary):visible"
# An error box may be gone by the next step, so the browser reports each one as it appears.
REPORT_ERROR_BOXES = """new MutationObserver(() => {
    const box = document.querySelector('[data-testid=stException]')
    if (box) window.reportErrorBox(box.innerText)
}).observe(document, {childList: true, subtree: true})"""


@pytest.fixture
def error_boxes(page):
    seen = []
    page.expose_function("reportErrorBox", lambda text: seen.append(text))
    page.add_init_script(REPORT_ERROR_BOXES)
    return seen


class Walker:
    def __init__(self, page, server, seed):
        self.page, self.server, self.random = page, server, random.Random(seed)
        self.done = []

    def step(self):
        moves = {
            self.converse: 3,
            self.type: 2,
            self.click: 10,
            self.change_page: 4,
            self.go_back: 1,
            self.reload: 1,
            self.delete_elsewhere: 1,
        }
        (move,) = self.random.choices(list(moves), list(moves.values()))
        with suppress(NotThere):  # the page may have moved on under the hand
            self.done.append((move.__name__, move()))
        self.pause()

    def pause(self):
        self.page.wait_for_timeout(self.random.choice(PAUSES_MS))

    def converse(self):
        """A first message and several more, with no waiting for the answers."""
        is_trip = self.random.random() < 0.5
        said = [self.random.choice(TRIPS if is_trip else SEARCHES)]
        said += self.random.choices(CHANGES if is_trip else FOLLOW_UPS, k=self.random.randint(1, 4))
        self.change_page("Trips" if is_trip else "Search")
        for number, text in enumerate(said):
            if is_trip:
                box = self.page.get_by_test_id("stChatInputTextArea")
            elif number:
                box = self.page.get_by_label("Follow-up").or_(self.page.get_by_label("Your answer"))
            else:
                box = self.page.get_by_label("What are you looking for?")
            self.send(box.first, text, timeout=3000)
            self.pause()
        return said

    def type(self):
        boxes = self.page.locator(f"{AREAS} :is(input[type=text], textarea):visible")
        self.send(self.one_of(boxes), text := self.random.choice(SEARCHES + FOLLOW_UPS + CHANGES))
        return text

    def click(self):
        control = self.one_of(self.page.locator(CONTROLS))
        label = control.inner_text()
        try:
            control.click(force=True, click_count=self.random.choice((1, 1, 2)), delay=30)
        except Error as error:  # a forced click does not wait for a control that has just gone
            raise NotThere(error.message) from error
        return label

    def change_page(self, name=None):
        name = name or self.random.choice(PAGES)
        self.page.keyboard.press("Escape")
        self.page.get_by_role("link", name=name, exact=True).click(timeout=3000)
        return name

    def go_back(self):
        self.page.go_back(wait_until="commit")
        if not self.page.url.startswith(str(self.server.base_url)):
            self.page.goto(str(self.server.base_url), timeout=30_000)

    def reload(self):
        self.page.reload(timeout=30_000)

    def delete_elsewhere(self):
        """As another tab would: what is on show, or else the newest entry."""
        shown = {value for values in parse_qs(urlsplit(self.page.url).query).values() for value in values}
        runs = self.server.get("/api/runs").json()["runs"]
        for run in [run for run in runs if shown & {run["run_id"], run["session_id"]}] or runs[:1]:
            self.server.delete(f"/api/runs/{run['run_id']}?session=true")

    def one_of(self, elements):
        share = self.random.random()
        return elements.nth(int(share * elements.count()))

    def send(self, box, text, timeout=None):
        box.fill(text, timeout=timeout)
        self.page.keyboard.press("Enter")


@pytest.mark.soak
@pytest.mark.parametrize("seed", SEEDS)
def test_no_walk_raises_an_exception(demo_server, page, error_boxes, seed):
    """`demo_server` fails the test if its log holds a traceback."""
    page.goto(str(demo_server.base_url))
    expect(page.get_by_label("What are you looking for?")).to_be_visible()
    page.set_default_timeout(700)
    walker = Walker(page, demo_server, seed)

    for _ in range(2 * STEPS):  # on a slow machine, more moves find nothing
        walker.step()
        assert not error_boxes, walker.done
        if len(walker.done) > STEPS * 3 / 4:
            break

    print(*walker.done, sep="\n")  # noqa: T201 (shown if the server's log fails the test)
    assert len(walker.done) > STEPS / 2, "most moves found nothing to act on"


@pytest.mark.soak
def test_a_long_conversation_about_a_trip_loses_no_message(demo_server, page, error_boxes):
    said = [TRIPS[0], *CHANGES[:3]]
    page.goto(str(demo_server.base_url.join("/trips")))
    box, turns = page.get_by_test_id("stChatInputTextArea"), page.get_by_label("Chat message from user")

    for number, text in enumerate(said, 1):
        box.fill(text)
        if number % 2 == 0:  # the plan arrives while this one is half typed
            expect(page.locator(".st-key-write-up")).to_be_visible()
            expect(page.get_by_role("button", name="Cancel")).to_have_count(0)
        box.press("Enter")
        expect(turns).to_have_count(number)

    expect(turns).to_have_text(said)
    assert not error_boxes
    (entry,) = demo_server.get("/api/runs").json()["runs"]
    assert (entry["steps"], entry["demo"]) == (len(said), True)
