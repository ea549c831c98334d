"""Watches over HTTP and on the command line: their input, their owners and their secrets."""

import json
import logging

import httpx
import pytest
from fastapi import FastAPI
from typer.testing import CliRunner

from app.api.watches import watch_routes
from app.cli import vouch
from backend.core.guard import Guard
from backend.domain.request import ProductRequest
from backend.features.watches import WatchCommand
from backend.features.watches.addresses import vetted
from backend.features.watches.drafting import amount_in
from backend.runs.commands import NotFound, Refused
from tests.features.watches.conftest import TOKEN
from tests.support.loopback import Reply
from tests.support.world import PHONE


async def test_the_routes_add_check_list_and_remove(scene):
    api = FastAPI()
    api.include_router(watch_routes(await scene.world.engine(), demo=False))
    async with httpx.AsyncClient(transport=httpx.ASGITransport(api), base_url="http://vouch/api") as client:
        added = await client.post("/watches", json={"query": PHONE, "below": 450, "notify": scene.address})
        misspelt = await client.post("/watches", json={"query": PHONE, "bellow": "450"})
        scene.sell(400)
        checked, listed = await client.post("/watches/check"), await client.get("/watches")
        removed = await client.delete(f"/watches/{added.json()['id']}")

        assert (added.status_code, misspelt.status_code) == (201, 422)
        assert added.json()["wish"]["below"] == {"amount": "450", "currency": "USD"}
        assert checked.json()["alerts"][0]["offer"]["total"]["amount"] == "400.00"
        assert listed.json()["watches"][0]["notify"] == "json://…"
        assert not any(TOKEN in reply.text for reply in (added, checked, listed, removed))
        assert (await client.get("/watches")).json() == {"watches": []}


def test_the_commands_add_check_list_and_remove(scene, monkeypatch):
    from backend.core.environment import Environment

    monkeypatch.setattr("backend.engine.engine.Environment", lambda: Environment(scene.world.variables))

    def run(*arguments):
        ran = CliRunner().invoke(vouch, ["watch", *arguments], catch_exceptions=False)
        assert TOKEN not in ran.output
        return ran

    watch_id = json.loads(run("add", PHONE, "--below", "$450", "--notify", scene.address, "--json").stdout)[
        "id"
    ]
    scene.sell(400)
    assert "Checked 0 watches" in run("check", "--due").stdout
    assert "Below $450: $400 from Maple Store." in run("check").stdout
    assert f"{watch_id}  active" in run("list").stdout
    scene.shop.answer = Reply("", 503)
    assert run("check").exit_code == 1
    assert run("remove", watch_id).exit_code == 0
    assert "No watches yet" in run("list").stdout
    assert len(scene.heard) == 1


@pytest.mark.parametrize(
    ("text", "amount"),
    [
        ("499.99", "499.99"),
        ("₹1,29,900", "129900"),
        ("65k", "65000"),
        ("Rs 1.5 lakh", "150000"),
        ("500 INR", "500"),
        ("Rs. 1 299.00/-", "1299"),
    ],
)
def test_an_amount_is_read_as_people_write_it(text, amount):
    assert str(amount_in(text, ProductRequest(country="IN", currency="INR")).amount) == amount


@pytest.mark.parametrize(("text", "currency"), [("500 kr", "SEK"), ("500 kč", "CZK"), ("500KES", "KES")])
def test_a_currency_that_starts_with_k_is_not_thousands(text, currency):
    assert amount_in(text, ProductRequest(currency=currency)).amount == 500


async def test_bad_input_is_refused_with_its_cause_and_changes_nothing(scene):
    watches = await scene.watches()
    amounts = ("", "0", "-5", "cheap", "NaN", "1e9", "12.3.4", "5 apples", "10%", "9" * 30)
    cases = [({"query": PHONE, "below": amount}, "amount above zero") for amount in amounts] + [
        ({"query": PHONE, "below": "€400"}, "in USD, not EUR"),
        ({"query": PHONE, "below": "$400 cad"}, "in USD, not CAD"),
        ({"query": PHONE, "notify": TOKEN}, "not a notification address"),
        ({"query": PHONE, "notify": f"nosuch://{TOKEN}"}, "not a notification address"),
        ({"query": "flight to Rome"}, "not enough to watch"),
        ({"query": "10 days in Japan in October"}, "trip cannot be watched"),
        ({"query": "http://[oops/p"}, "not a usable web address"),
        ({"query": f"{scene.hook.url}/p/1"}, "private address"),
        ({"run_id": "0" * 32}, "no run with that id"),
    ]
    for fields, cause in cases:
        with pytest.raises(Refused, match=cause) as refusal:
            await watches.add(WatchCommand(**fields))
        assert TOKEN not in str(refusal.value)

    assert (await watches.all(), scene.shop.calls, scene.hook.calls) == ([], [], [])


async def test_one_user_neither_sees_nor_changes_anothers_watch_nor_uses_the_operators_address(scene):
    scene.world.variables["VOUCH_NOTIFY_URL"] = scene.address
    await scene.let_in(users="ann@example.org")
    mine, ann = await scene.add(notify=None), await scene.watches("ann@example.org")

    assert await ann.all() == []
    for attempt in (ann.find, ann.check, ann.remove):
        with pytest.raises(NotFound):
            await attempt(mine.id)
    hers = await ann.add(WatchCommand(query=PHONE))
    scene.sell(400)

    assert [alert.watch_id for alert in (await scene.later(hours=7)).alerts] == [mine.id]
    assert [alert.delivery for alert in (await ann.find(hers.id)).alerts] == ["none"]
    assert len(scene.heard) == 1
    assert TOKEN.encode() not in scene.world.stored_bytes()


async def test_only_an_operator_may_give_a_private_address(scene, tmp_path):
    ann, here = await scene.watches("ann@example.org"), scene.hook.url.removeprefix("http://")
    for address in (
        f"jsons://{here}/x",
        f"https://{here}/x",
        f"ntfys://{here.replace('127.0.0.1', 'localhost')}/topic",
        f"mailtos://ann:pass@shop.example:{here.partition(':')[2]}?smtp=127.0.0.1",
        f"slack://T1/B2/C3?template={tmp_path}/file",
        "json://shop.example/in-the-clear",
        "syslog://",
        "dbus://",
    ):
        with pytest.raises(Refused, match="Only an operator"):
            await ann.add(WatchCommand(query=PHONE, notify=address))

    assert (await ann.all(), scene.hook.calls) == ([], [])


async def test_a_users_host_is_looked_up_and_refused_if_it_points_inwards(scene, monkeypatch):
    resolve, port = Guard.resolve, scene.hook.server_address[1]
    monkeypatch.setattr(Guard, "resolve", lambda guard, host, _: resolve(guard, "127.0.0.1", port))
    settings = (await scene.world.engine()).environment.settings().but(vouch_offline=False)

    with pytest.raises(Refused, match="Only an operator"):
        await vetted("jsons://shop.example/x", settings, by_operator=False)


async def test_offline_no_alert_leaves_the_machine(scene, monkeypatch):
    monkeypatch.setattr("backend.features.watches.delivery.send", lambda *_: pytest.fail("It was sent."))
    assert "VOUCH_OFFLINE" in (await scene.add(notify="jsons://shop.example/x")).detail

    await scene.check(400)

    assert "VOUCH_OFFLINE" in (await scene.watch()).alerts[0].problem


async def test_a_delivery_follows_no_redirect_and_logs_no_address(scene, serve, caplog):
    caplog.set_level(logging.INFO)
    elsewhere = serve("ok")
    scene.hook.answer = Reply("", 307, {"location": elsewhere.url})
    await scene.add(notify=f"{scene.hook.url}/{TOKEN}?redirect=yes")

    await scene.check(400)

    watch = await scene.watch()
    assert (len(scene.hook.calls), elsewhere.calls, watch.alerts[0].delivery) == (1, [], "pending")
    assert TOKEN not in caplog.text + watch.model_dump_json()
