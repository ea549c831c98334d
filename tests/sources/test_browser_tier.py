"""The browser tier, in real Chromium, with a scripted model."""

import asyncio
import json
import re
import shutil
import subprocess
import tempfile
import time
from pathlib import Path

import psutil
import pytest

from backend.runs.commands import Revision
from backend.sources.browser import session
from tests.support import ROOT
from tests.support.chromium import LIGHT
from tests.support.loopback import Reply
from tests.support.process import COMMAND
from tests.support.replies import completion
from tests.support.shops import CAPTCHA, SHELL, card, status
from tests.support.world import PHONE, outcomes, total

pytestmark = pytest.mark.usefixtures("chromium")
FORM = '<form method="post"><input name="wanted"> <button>Find</button></form>'


@pytest.fixture(autouse=True)
def scratch(world, monkeypatch):
    """A temporary folder of this test's own, in which any profile left behind would show."""
    folder = Path(tempfile.mkdtemp())  # Chromium cannot work under a path as long as pytest's
    monkeypatch.setattr(tempfile, "tempdir", str(folder))
    monkeypatch.setenv("TMPDIR", str(folder))
    world.variables["BROWSER_USE_CONCURRENCY"] = "2"
    yield folder
    shutil.rmtree(folder, ignore_errors=True)


@pytest.fixture(autouse=True)
def light_browser(monkeypatch):
    monkeypatch.setattr(session, "FLAGS", (*session.FLAGS, *LIGHT))


def browsers(scratch):
    """The main process of each Chromium that this test started."""
    commands = {
        process: " ".join(process.info["cmdline"] or ())
        for process in psutil.process_iter(["cmdline", "ppid"])
    }
    found = {
        process.pid: process
        for process, command in commands.items()
        if f"--user-data-dir={scratch}" in command and "--type=" not in command
    }
    # A child that has just been forked still has its parent's command.
    return [process for process in found.values() if process.info["ppid"] not in found]


def leftovers(scratch):
    return browsers(scratch) + [
        path.name for path in scratch.iterdir() if re.search("profile|browser.use", path.name)
    ]


def scripted(html):
    return f"{SHELL}<script>app.innerHTML = {json.dumps(html)}</script>"


def driver(*steps):
    """A model that takes these steps. INPUT and BUTTON stand for those elements' numbers on the page."""
    waiting = list(steps)

    def answer(call):
        screen = call.body["messages"][-1]["content"]
        if "browser_state" not in screen:
            return completion({"sentences": [], "offers": []})
        actions = json.dumps(
            waiting.pop(0) if waiting else [{"done": {"text": "It costs $1.00", "success": True}}]
        )
        for number, tag in re.findall(r"\[(\d+)\]<(input|button|a)\b", screen):
            actions = actions.replace(f'"{tag.upper()}"', number)
        return completion({"memory": "", "action": json.loads(actions)})

    return answer


def search_for(words):
    return [{"input": {"index": "INPUT", "text": words}}, {"click": {"index": "BUTTON"}}]


async def test_an_empty_shop_is_rendered_and_read_with_no_model_behind_the_guard(world, serve, scratch):
    private = serve("")
    styled = "<style>.was { text-decoration: line-through } .off { display: none }</style>"
    lures = f'<img src="{private.url}/pixel"><iframe src="/bounce"></iframe>'
    page = styled + scripted(
        card('<i class="was">$399.00</i> $499.00', more='<b class="off">Sold out</b>') + lures
    )
    world.shop(
        "shell", lambda call: Reply("", 302, {"Location": private.url}) if call.path == "/bounce" else page
    )

    run = await world.run(PHONE)

    assert (total(run.result), run.result.pick.receipt.tier, run.result.usage.rounds) == (
        "499.00 USD",
        "browser",
        2,
    )
    assert (private.calls, leftovers(scratch)) == ([], [])


@pytest.mark.soak
async def test_the_agent_works_the_demo_markets_form_only_shop(world, scratch):
    groq = world.service("groq", driver(search_for(PHONE)))
    first, engine = await world.search(PHONE, demo=True), await world.engine()

    run = await engine.revise(first.run_id, Revision(retry="old_counter", hint="use the Find box"))
    await run.finished()

    assert (outcomes(first)["old_counter"], outcomes(first)["drawbridge"]) == ("empty", "captcha")
    assert (run.result.pick.platform, run.result.pick.receipt.tier) == ("old_counter", "browser")
    assert run.bus.screens["Old Counter (demo)"].startswith(b"\xff\xd8")
    asked = next(call.body for call in groq.calls if "use the Find box" in json.dumps(call.body))
    actions = re.findall(r'"(click|navigate|evaluate|write_file)"', json.dumps(asked["response_format"]))
    assert set(actions) == {"click"}
    assert leftovers(scratch) == []


@pytest.mark.soak
async def test_the_agent_cannot_write_a_price_or_reach_a_checkout(world):
    def answer(call):
        echoed = card("$77.00") if call.method == "POST" else ""
        return f'{FORM}<a href="/checkout">Pay</a>{echoed}'

    shop = world.shop("echo", answer)
    planted = [{"navigate": {"url": f"data:text/html,{card('$5.00')}"}}]
    world.service("groq", driver(planted, [{"click": {"index": "A"}}], search_for(f"{PHONE} $77.00")))

    result = await world.search(PHONE)

    assert (result.status, status(result, "echo").tier) == ("empty", "browser")
    assert [call.method for call in shop.calls].count("POST") == 1
    assert "/checkout" not in [call.path for call in shop.calls]


@pytest.mark.soak
async def test_a_captcha_ends_the_visit_before_the_model_sees_it(world):
    world.shop("walled", lambda call: CAPTCHA if call.method == "POST" else FORM)
    groq = world.service("groq", driver(search_for(PHONE)))

    result = await world.search(PHONE)

    assert (outcomes(result), status(result, "walled").tier, len(groq.calls)) == (
        {"walled": "captcha"},
        "browser",
        1,
    )


async def test_no_browser_is_sent_to_a_shop_that_blocked_us_or_when_the_env_file_turns_it_off(world):
    del world.variables["BROWSER_USE_CONCURRENCY"]
    walled = world.shop("walled", CAPTCHA)
    world.shop("shell", scripted(card("$499.00")))
    first = await world.search(PHONE, thorough=True)

    world.env_file.write_text("BROWSER_USE_CONCURRENCY=0")
    result = await world.search(PHONE, thorough=True, refresh=True)

    assert first.pick.receipt.tier == "browser"
    assert (len(walled.calls), status(result, "shell").tier, result.best) == (1, "page", None)


@pytest.mark.soak
async def test_browsers_keep_to_their_limit_across_searches_and_cancelling_leaves_nothing(world, scratch):
    world.variables["BROWSER_USE_CONCURRENCY"] = "1"
    shops = [world.shop(name, Reply(delay=120), tiers=["browser"]) for name in ("one", "two")]
    runs = [await world.start(PHONE), await world.start("room heater")]

    await asyncio.to_thread(wait_until, lambda: any(shop.calls for shop in shops))
    await asyncio.sleep(1.5)
    assert len(browsers(scratch)) == 1

    await asyncio.gather(*(run.cancel() for run in runs))
    await (await world.engine()).browsers.aclose()
    assert leftovers(scratch) == []


async def test_a_browser_that_dies_is_a_named_failure(world, scratch):
    shop = world.shop("slow", Reply(delay=120), tiers=["browser"])
    run = await world.start(PHONE)
    await asyncio.to_thread(wait_until, lambda: shop.calls)

    browsers(scratch)[0].kill()

    assert outcomes(await run.finished())["slow"] in ("error", "unreachable")
    assert leftovers(scratch) == []


@pytest.mark.soak
def test_killing_vouch_leaves_no_browser_and_no_profile(world, scratch):
    shop = world.shop("slow", Reply(delay=120), tiers=["browser"])
    with subprocess.Popen(
        [*COMMAND, "search", PHONE], cwd=ROOT, env=world.environ(), stderr=subprocess.DEVNULL
    ) as vouch:
        wait_until(lambda: shop.calls)
        assert leftovers(scratch)
        vouch.kill()

    wait_until(lambda: not leftovers(scratch))


def wait_until(condition):
    for _ in range(600):
        if condition():
            return
        time.sleep(0.1)
    pytest.fail("it did not happen within a minute")
