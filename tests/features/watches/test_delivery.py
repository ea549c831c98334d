"""What reaches a webhook, how often, and what is logged on the way."""

import pytest
import uvicorn

from backend.features.watches import addresses
from tests.features.watches.conftest import TOKEN
from tests.support.loopback import Reply
from tests.support.waiting import until


@pytest.mark.parametrize(
    ("scheme", "query", "heard"),
    [
        ("http", "token=a%2Bb%26c&method=get&Sig=x/y", {"token": "a+b&c", "method": "get", "Sig": "x/y"}),
        ("json", "Token=a%2Bb&method=post&-id=7&+X-Key=k", {"Token": "a+b", "id": "7"}),
    ],
)
async def test_a_webhook_keeps_its_query_string(scene, scheme, query, heard):
    await scene.add(notify=f"{scene.hook.url.replace('http', scheme)}/hooks/a%2Fb/?{query}")

    await scene.check(400)

    (call,) = scene.hook.calls
    assert (call.method, call.path, call.params) == ("POST", "/hooks/a%2Fb/", heard)


async def test_any_user_may_give_a_webhook_with_a_query_string(scene):
    settings = (await scene.world.engine()).environment.settings()

    with pytest.raises(addresses.Offline):  # the last of the checks
        await addresses.vetted("https://hooks.example/in?sig=1&api-version=2", settings, by_operator=False)


@pytest.mark.soak
async def test_a_webhook_that_takes_five_seconds_hears_an_alert_once(scene):
    await scene.add()
    scene.hook.answer = Reply("ok", delay=5)

    await scene.check(400)
    await scene.later(minutes=5)

    assert (len(scene.heard), (await scene.watch()).alerts[0].delivery) == (1, "sent")


async def test_a_webhook_that_never_answers_is_not_sent_the_alert_again(scene, monkeypatch):
    monkeypatch.setattr(addresses, "ANSWER_SECONDS", 0.3)
    monkeypatch.setattr("apprise.URLBase.socket_read_timeout", 0.1)
    await scene.add()
    scene.hook.answer = Reply("ok", delay=60)

    await scene.check(400)
    await until(lambda: scene.heard)
    await scene.later(minutes=5)
    await scene.check()

    assert (len(scene.heard), (await scene.watch()).alerts[0].delivery) == (1, "unconfirmed")


@pytest.mark.parametrize("answer", [Reply("", 500), Reply("", 500, {"not a header\r\nnor this": "x"})])
async def test_a_failed_delivery_logs_no_topic_once_a_server_has_set_up_its_logging(scene, caplog, answer):
    uvicorn.Config(None)
    scene.hook.answer = answer
    await scene.add(notify=f"{scene.hook.url.replace('http', 'ntfy')}/{TOKEN}?mode=private")
    await scene.add(notify=f"{scene.hook.url}/{TOKEN}")

    await scene.check(400)

    assert len(scene.hook.calls) == 2
    assert TOKEN not in caplog.text
