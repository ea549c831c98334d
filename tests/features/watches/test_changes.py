"""Pausing, changing and restoring a watch, percentages, and adding the same search again."""

import asyncio
import json
import threading

import pytest
from typer.testing import CliRunner

from app.cli import vouch
from backend.core.environment import Environment
from backend.features.watches import WatchChange, WatchCommand
from backend.runs.commands import NotFound, Refused
from tests.features.watches.conftest import TOKEN
from tests.memory.database import execute
from tests.support.replies import shopping
from tests.support.world import FLIGHT, PHONE


async def change(scene, **fields):
    return await (await scene.watches()).change((await scene.watch()).id, WatchChange(**fields))


async def test_a_percentage_is_of_the_first_price_and_alerts_once(scene):
    await scene.add(drop="10%")

    assert [await scene.check(price) for price in (470, 451, 450, 449, 440, 480, 450)] == [
        [], [], ["drop"], [], ["drop"], [], ["drop"],
    ]  # fmt: skip
    assert [text.partition(":")[0] for text in scene.heard[:2]] == [
        "Down 10% from $500",
        "Down 12% from $500",
    ]


async def test_with_no_first_price_the_percentage_waits_for_one(scene):
    scene.shop.answer = shopping()
    await scene.add(drop=10)

    assert [await scene.check(price) for price in (400, 370, 360)] == [[], [], ["drop"]]


async def test_a_drop_does_not_hide_the_target_just_under_it(scene):
    await scene.add(drop=10, below="449")

    assert [await scene.check(price) for price in (450, 448)] == [["drop"], ["below"]]


async def test_a_paused_watch_asks_nothing_until_it_is_resumed(scene):
    watch, watches = await scene.add(below="450"), await scene.watches()
    paused = await watches.pause(watch.id)
    scene.shop.calls.clear()

    assert (await scene.check(400), (await scene.later(days=2)).watches, scene.shop.calls) == ([], (), [])
    assert (paused.status, paused.next_check_at) == ("paused", None)
    with pytest.raises(Refused, match="paused"):
        await watches.check(watch.id)
    assert (await watches.resume(watch.id)).status == "active"
    assert [alert.kind for alert in (await scene.later(seconds=1)).alerts] == ["below"]


async def test_a_watch_whose_date_passed_while_paused_is_not_resumed(scene):
    watch, watches = await scene.add(FLIGHT), await scene.watches()
    await watches.pause(watch.id)
    await scene.later(days=30)

    with pytest.raises(Refused, match="date has passed"):
        await watches.resume(watch.id)


async def test_a_check_under_way_cannot_undo_a_pause(scene):
    watch, watches = await scene.add(below="450"), await scene.watches()
    scene.sell(400)
    asked, go_on, cheap = threading.Event(), threading.Event(), scene.shop.answer

    def slowly(call):
        asked.set()
        go_on.wait(30)
        return cheap

    scene.shop.answer = slowly
    checking = asyncio.create_task(watches.check())
    await asyncio.to_thread(asked.wait, 30)
    await watches.pause(watch.id)
    go_on.set()

    assert ((await checking).alerts, (await scene.watch()).status, scene.heard) == ((), "paused", [])


async def test_a_change_keeps_what_it_does_not_name_and_replaces_only_the_defaults(scene):
    await scene.add()
    await scene.check(490)

    first, second = await change(scene, below="450"), await change(scene, drop=20)
    cleared = await change(scene, below=None, drop=None, notify=None)

    assert (first.wish.below.amount, first.wish.new_low, first.wish.in_stock) == (450, False, False)
    assert (second.wish.below.amount, second.wish.drop_to.amount, second.notify) == (450, 392, "json://…")
    assert (cleared.wish.is_any_news, cleared.notify, len(cleared.alerts), len(cleared.trail)) == (
        True,
        None,
        1,
        2,
    )


async def test_a_target_that_is_met_already_is_confirmed_and_told_at_once(scene):
    await scene.add(below="450")
    await scene.check(440)

    await change(scene, below="445")

    assert [alert.title[:10] for alert in (await scene.later(seconds=1)).alerts] == ["Below $445"]


async def test_a_removal_can_be_undone_for_a_day_and_then_nothing_is_left(scene):
    watch, watches = await scene.add(below="450"), await scene.watches()
    await scene.check(440)
    before = await watches.remove(watch.id)

    assert (await watches.all(), await scene.check(300)) == ([], [])
    with pytest.raises(NotFound):
        await (await scene.watches("ann@example.com")).restore(watch.id)
    assert await watches.restore(watch.id) == before
    assert (await scene.check(), len(scene.heard)) == (["below"], 2)

    await watches.remove(watch.id)
    await scene.later(hours=25)
    with pytest.raises(NotFound):
        await watches.restore(watch.id)
    assert execute(scene.world, "SELECT id FROM watches UNION SELECT watch_id FROM alerts") == []


async def test_a_removed_watch_can_be_added_again_and_is_then_not_restored_twice(scene):
    watches = await scene.watches()
    old = await watches.remove((await scene.add()).id)
    new = await scene.add()

    with pytest.raises(Refused, match=new.id):
        await watches.restore(old.id)


async def test_another_user_can_neither_change_a_watch_nor_send_theirs_to_a_private_address(scene):
    mine, ann = await scene.add(), await scene.watches("ann@example.com")
    hers = await ann.add(WatchCommand(query=PHONE, if_watched="ask"))

    with pytest.raises(NotFound):
        await ann.pause(mine.id)
    with pytest.raises(Refused):
        await ann.change(hers.id, WatchChange(notify=scene.address))
    assert (await ann.find(hers.id)).notify is None


async def test_the_routes_change_restore_and_offer_to_change(scene):
    async with await scene.world.http() as http:

        async def add(**fields):
            return await http.post("/api/watches", json={"query": PHONE} | fields)

        first = (await add(below=450, notify=scene.address)).json()["id"]
        route = f"/api/watches/{first}"
        paused = await http.patch(route, json={"paused": True, "drop": 7.5})
        scene.shop.calls.clear()
        asked, changed = await add(below=400, if_watched="ask"), await add(below=400, if_watched="change")
        assert scene.shop.calls == []
        another = await add(below=300)
        bad = [
            {},
            {"bellow": 1},
            {"below": "cheap"},
            {"paused": None},
            *({"drop": d} for d in (0, 100, "NaN", "x", True)),
        ]
        refused = {(await http.patch(route, json=body)).status_code for body in bad}
        await http.delete(route)
        gone, restored = await http.patch(route, json={"paused": True}), await http.post(f"{route}/restore")

    assert (paused.json()["status"], paused.json()["wish"]["drop"]) == ("paused", "7.5")
    assert (asked.status_code, asked.json()["same_as"], another.json()["same_as"]) == (409, first, first)
    watch = changed.json()
    assert (watch["id"], watch["status"], watch["notify"]) == (first, "active", "json://…")
    assert (watch["wish"]["below"]["amount"], watch["wish"]["drop"]) == ("400", None)
    assert (refused, gone.status_code, restored.json()) == ({422}, 404, watch)
    assert TOKEN not in paused.text + restored.text


def test_the_commands_change_restore_and_offer_to_change(scene, monkeypatch):
    monkeypatch.setattr("backend.engine.engine.Environment", lambda: Environment(scene.world.variables))

    def run(*arguments, typed=""):
        return CliRunner().invoke(vouch, ["watch", *arguments], input=typed, catch_exceptions=False)

    first = json.loads(run("add", PHONE, "--drop", "10", "--json").stdout)["id"]
    assert f"{first}  paused" in run("pause", first).stdout
    assert f"{first}  active" in run("resume", first).stdout
    assert "Alerts below $450 · " in run("change", first, "--below", "450", "--drop", "none").stdout
    assert f"vouch watch restore {first}" in run("remove", first).stderr
    assert f"{first}  active" in run("restore", first).stdout
    second = run("add", PHONE, "--below", "300", "--json")
    assert f"vouch watch change {first}" in second.stderr
    run("remove", json.loads(second.stdout)["id"])

    monkeypatch.setattr("app.cli.watch._can_ask", lambda: True)
    answered = run("add", PHONE, "--below", "420", typed="y\n").stdout
    assert f"{first}  active" in answered and "below $420" in answered
