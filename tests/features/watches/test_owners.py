"""Whose watches run, and who may see them, as sign-in's lists change."""

import pytest

from backend.features.watches import WatchCommand, Watches
from backend.runs.commands import NotFound
from tests.support.loopback import Reply
from tests.support.world import PHONE

ANN, BOB = "ann@example.org", "bob@example.org"


async def signed_in(scene, address, is_operator):
    return Watches(await scene.world.engine(), address, is_operator=is_operator)


async def test_a_user_taken_off_the_list_gets_no_alert_and_an_operator_can_remove_their_watch(scene):
    await scene.let_in(users=BOB, operators=ANN)
    hers = await (await signed_in(scene, ANN, True)).add(WatchCommand(query=PHONE, notify=scene.address))
    scene.sell(400)
    scene.hook.answer = Reply("", 500)
    await scene.later(hours=7)
    assert await (await scene.watches()).all() == []

    await scene.let_in(users=BOB)
    scene.sell(300)
    scene.shop.calls.clear()
    scene.hook.calls.clear()
    await scene.later(hours=20)
    await scene.check()

    assert (scene.shop.calls, scene.hook.calls) == ([], [])
    seen = await scene.watch()
    assert (seen.id, seen.status, ANN in seen.detail) == (hers.id, "suspended", True)
    with pytest.raises(NotFound):
        await (await signed_in(scene, BOB, False)).remove(hers.id)
    await (await scene.watches()).remove(hers.id)
    assert await (await signed_in(scene, ANN, False)).all() == []


async def test_a_watch_goes_on_when_its_owner_is_let_in_again(scene):
    await scene.let_in(users=ANN)
    await (await signed_in(scene, ANN, False)).add(WatchCommand(query=PHONE))
    await scene.let_in(users=BOB)
    await scene.later(hours=7)
    await scene.let_in(users=ANN)
    scene.sell(400)

    await scene.later(hours=14)

    (watch,) = await (await signed_in(scene, ANN, False)).all()
    assert (watch.status, [alert.kind for alert in watch.alerts]) == ("active", ["new_low"])


async def test_a_former_operator_loses_private_addresses_and_the_operators_own(scene):
    scene.world.variables["VOUCH_NOTIFY_URL"] = scene.address
    await scene.let_in(users=BOB, operators=ANN)
    for notify in (None, scene.address):
        await (await signed_in(scene, ANN, True)).add(WatchCommand(query=PHONE, notify=notify))
    await scene.let_in(users=ANN)
    scene.sell(400)

    await scene.later(hours=7)

    assert [len(watch.alerts) for watch in await (await signed_in(scene, ANN, False)).all()] == [1, 1]
    assert scene.hook.calls == []


async def test_turning_sign_in_on_or_off_hides_no_watch_from_the_operator(scene):
    earlier = await scene.add()
    await scene.let_in(users=BOB, operators=ANN)
    ann, bob = await signed_in(scene, ANN, True), await signed_in(scene, BOB, False)
    his = await bob.add(WatchCommand(query=PHONE))

    assert [[watch.id for watch in await each.all()] for each in (ann, bob)] == [[earlier.id], [his.id]]
    await ann.remove(earlier.id)
    await scene.let_in(users="")
    assert (await scene.watch()).id == his.id
