"""When watches are checked, by which process, and at whose cost."""

import asyncio
import threading
from datetime import timedelta

import pytest

from backend.core.environment import Environment
from backend.engine.engine import Engine
from backend.features.watches import WatchCommand, Watches, keep_watch, record
from backend.runs.commands import Refused
from tests.features.watches.test_alerts import product_page
from tests.support.loopback import Reply
from tests.support.replies import fare, flights, hop
from tests.support.shops import card
from tests.support.waiting import until
from tests.support.world import FLIGHT, PHONE


async def test_the_schedule_survives_a_restart(scene):
    await scene.add(below="450")
    scene.sell(400)
    assert (await scene.later(hours=5)).watches == ()
    await scene.world.restart()
    engine = await scene.world.engine()
    engine.clock.advance(timedelta(hours=7))

    engine.in_background(keep_watch(engine))
    async with asyncio.timeout(30):
        while [alert.delivery for alert in (await scene.watch()).alerts] != ["sent"]:  # noqa: ASYNC110
            await asyncio.sleep(0.02)

    assert len(scene.heard) == 1


async def overlapping(scene, checks):
    """The shop answers once all but one of the checks have ended, so they all meet that one's claim."""
    scene.shop.answer = Reply(scene.shop.answer, gate=(gate := threading.Event()))
    tasks = [asyncio.create_task(check) for check in checks]
    await until(lambda: sum(not task.done() for task in tasks) <= 1)
    gate.set()
    return await asyncio.gather(*tasks)


async def test_two_engines_on_one_store_give_one_alert(scene):
    await scene.add(below="450")
    scene.sell(400)

    async with Engine(Environment(scene.world.variables)) as other:
        both = (await scene.watches(), Watches(other))
        checks = await overlapping(scene, [watches.check() for watches in both * 2])

    assert sum(checked.busy for checked in checks) == 3
    assert len(scene.heard) == 1


async def test_two_processes_give_one_alert(scene):
    await scene.add(below="450")
    scene.sell(400)
    scene.world.variables["SEARCH_TIMEOUT_SECONDS"] = "90"

    ran = await overlapping(scene, [asyncio.to_thread(scene.world.vouch, "watch", "check") for _ in range(2)])

    assert [(done.returncode, done.stderr) for done in ran] == [(0, "")] * 2
    assert len(scene.heard) == 1


async def test_a_dead_process_claim_is_taken_up_and_cannot_be_settled_late(scene):
    watch = await scene.add(below="450")
    store = (await scene.world.engine()).store
    lapsed = await store.run(lambda db: record.claim(db, watch.id, -1, None))

    assert await scene.check(400) == ["below"]
    assert not await store.run(lambda db: record.settle(db, lapsed.token, lapsed.kept, None))
    assert await scene.check() == []


async def test_a_failed_delivery_is_retried_after_longer_and_longer(scene):
    await scene.add(below="450")
    scene.hook.answer = Reply("", 500)
    await scene.check(400)

    tries = []
    for seconds in (30, 40, 70, 60):
        await scene.later(seconds=seconds)
        tries.append(len(scene.hook.calls))
    scene.hook.answer = Reply("ok")
    await scene.later(minutes=5)
    await scene.later(minutes=30)

    assert (tries, len(scene.hook.calls)) == ([1, 2, 2, 3], 4)
    assert [(alert.delivery, alert.problem) for alert in (await scene.watch()).alerts] == [("sent", None)]


async def test_watches_share_the_days_paid_calls_and_take_turns(scene):
    scene.world.variables["VOUCH_WATCH_PAID_CALLS"] = "3"
    for size in (64, 128, 256, 512):
        await scene.add(f"Google Pixel 8 {size}GB")
    scene.shop.calls.clear()

    await scene.later(hours=7)
    await scene.world.restart()
    spent = await scene.later(hours=13.5)
    assert len(scene.shop.calls) == 2
    assert all(w.status == "active" and "VOUCH_WATCH_PAID_CALLS" in w.detail for w in spent.watches)
    await scene.later(hours=7)

    assert len({call.params["q"] for call in scene.shop.calls}) == len(scene.shop.calls) == 4


async def test_the_last_paid_call_is_kept_for_confirming_a_drop(scene):
    scene.world.variables["VOUCH_WATCH_PAID_CALLS"] = "2"
    await scene.add()
    scene.sell(400)

    assert [alert.kind for alert in (await scene.later(hours=7)).alerts] == ["new_low"]


def with_robots(rules, page):
    return lambda call: Reply(rules.encode()) if call.path == "/robots.txt" else page


async def test_a_watch_obeys_robots_txt_and_a_persons_own_search_goes_on(scene):
    shop = scene.world.shop("corner", with_robots("User-agent: vouch\nDisallow: /find", card("$500.00")))

    watch = await scene.add()
    await scene.check()

    assert "robots.txt does not allow" in watch.detail
    assert [call.path for call in shop.calls] == ["/robots.txt"]
    assert (await scene.world.search(PHONE)).pick


async def test_robots_txt_holds_after_a_redirect_and_when_it_cannot_be_read(scene, serve):
    moved = serve(
        with_robots("User-agent: *\nDisallow: /private", Reply("", 302, {"location": "/private/1"}))
    )
    broken = serve(lambda call: Reply("", 503) if call.path == "/robots.txt" else product_page(500))

    for shop in (moved, broken):
        with pytest.raises(Refused, match=r"robots\.txt"):
            await scene.add(f"{shop.url}/p/1")

    assert [call.path for call in moved.calls + broken.calls] == ["/robots.txt", "/p/1", "/robots.txt"]


async def test_watching_a_run_costs_no_call_and_twice_is_once(scene):
    result, watches = await scene.world.search(PHONE), await scene.watches()
    scene.shop.calls.clear()

    first, second = [await watches.add(WatchCommand(run_id=result.run_id)) for _ in range(2)]

    assert (first.id, first.lowest.amount, scene.shop.calls) == (second.id, 500, [])
    assert await scene.check(490) == ["new_low"]
    assert (await scene.watch()).alerts[0].delivery == "none"


async def test_a_runs_pick_can_be_watched_alone(scene):
    def fares(first, second):
        return flights(fare(first, hop("FJ 1")), fare(second, hop("FJ 2")))

    scene.world.variables["VOUCH_PLATFORMS"], scene.shop.answer = "google_flights", fares(150, 200)
    await (await scene.watches()).add(
        WatchCommand(run_id=(await scene.world.search(FLIGHT)).run_id, pick=True)
    )

    heard = []
    for scene.shop.answer in (fares(150, 120), fares(140, 120)):
        heard.append(await scene.check())

    assert heard == [[], ["new_low"]]


async def test_a_round_trips_pick_is_found_again_though_a_check_does_not_open_it(scene):
    result = await scene.world.search("cheapest flight from OSL to FCO 11-18 June", demo=True)
    assert result.pick.details.inbound
    await (await scene.watches()).add(WatchCommand(run_id=result.run_id, pick=True))

    (await scene.world.engine()).demo.move(level=0.8)

    assert await scene.check() == ["new_low"]
    assert (
        await scene.watch()
    ).offer.details.outbound.first.number == result.pick.details.outbound.first.number
