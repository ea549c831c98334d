"""Failover, rests, corrections and the time budget."""

import asyncio
import subprocess
import sys
from datetime import UTC, datetime, timedelta

import pytest

from backend.llm import Failure, Task, Turn
from tests.providers.wires import GOOD, HANG, KEY, PROVIDERS, VERDICT, WEATHER, in_turn, refuses, says
from tests.support import ROOT
from tests.support.loopback import Reply
from tests.support.waiting import skip_ahead, until

OK = says("groq", GOOD)
BIG, SMALL = "openai/gpt-oss-120b", "openai/gpt-oss-20b"


@pytest.mark.parametrize("status", [401, 402])
async def test_a_useless_key_is_tried_once(rig, status):
    models = rig({"groq": refuses(status), "cerebras": OK})
    assert await models.ask() == await models.ask() == VERDICT
    assert len(models.sent("groq")) == 1
    assert models.state("groq").rest.failure in (Failure.BAD_KEY, Failure.NO_CREDIT)


async def test_a_retired_model_gives_way_to_the_next_and_stays_out(rig):
    models = rig({"groq": in_turn(refuses(404), OK)})
    await models.ask()
    await models.ask()
    assert [attempt.model for attempt in models.attempts] == [BIG, SMALL, SMALL]


@pytest.mark.parametrize(
    ("limit", "seconds"),
    [
        (refuses(429, retry_after="200"), 200),
        (refuses(429, "Slow down and try again in 1h2m3.5s."), 3723),
        (refuses(429, retry_after="soon"), 60),
        (refuses(429, retry_after="9" * 400), 24 * 3600),
        (refuses(503, retry_after="90"), 90),
    ],
)
async def test_a_limited_model_rests_as_long_as_it_said(rig, limit, seconds):
    models = rig({"groq": in_turn(limit, OK)})
    for step in (0, seconds - 20, 21):
        models.clock.advance(timedelta(seconds=step))
        await models.ask()
    assert [attempt.model for attempt in models.attempts] == [BIG, SMALL, SMALL, BIG]


async def test_a_gateways_limit_covers_all_its_models(rig):
    models = rig({"gateway": refuses(429)}, llm_chain="gateway:a,gateway:b")
    await models.fail()
    again = await models.fail()
    assert len(models.sent("gateway")) == 1
    assert again.attempts == () and "is limiting requests" in str(again)


async def test_geminis_daily_limit_lasts_until_midnight_in_california(rig):
    details = [{"violations": [{"quotaId": "RequestsPerDayPerModel"}]}, {"retryDelay": "9s"}]
    models = rig({"gemini": Reply({"error": {"code": 429, "details": details}}, 429)})
    await models.fail()
    assert models.state("gemini").rest.until == datetime(2027, 2, 11, 8, tzinfo=UTC)


async def test_a_short_limit_is_waited_out_once_when_nobody_else_is_left(rig):
    brief = refuses(429, "Please try again in 50ms.")
    assert await rig({"cerebras": in_turn(brief, OK)}).ask() == VERDICT
    assert len((await rig({"cerebras": brief}).fail()).attempts) == 2


async def test_a_missing_field_is_retried_with_the_error(rig):
    models = rig({"groq": in_turn(says("groq", '{"shop": "Corner"}'), OK)})
    assert await models.ask() == VERDICT
    assert models.failures() == [("groq", Failure.INVALID), ("groq", None)]
    *_, said, correction = models.sent("groq")[1]["messages"]
    assert said["content"] == '{"shop": "Corner"}' and "stars: Field required" in correction["content"]


@pytest.mark.parametrize(
    "text",
    [
        '{"shop": "Corner", "stars": 9}',
        "I would rather not.",
        "",
        f"<think>perhaps {GOOD}",
        f'{{"draft": {GOOD}, "shop": ',
        '{"a":' * 5000,
    ],
    ids=["out of bounds", "prose", "empty", "only thought", "inside a broken object", "endless nesting"],
)
async def test_an_invalid_reply_is_retried_once_and_then_fails_over(rig, text):
    models = rig({"cerebras": says("cerebras", text), "groq": OK})
    assert await models.ask() == VERDICT
    assert models.failures() == [*[("cerebras", Failure.INVALID)] * 2, ("groq", None)]


@pytest.mark.parametrize(
    "text",
    [
        f"```json\n{GOOD}\n```",
        f'<think>not {{"shop": "Other", "stars": 1}}</think>\n{GOOD}',
        f'not {{"shop": "Other", "stars": 1}}</think>```\n{GOOD}```',
        f"Here is the {{answer}}: {GOOD} Enjoy!",
    ],
)
async def test_wrapping_around_valid_json_is_tolerated(rig, text):
    models = rig({"groq": says("groq", text)})
    assert await models.ask() == VERDICT
    assert len(models.attempts) == 1


@pytest.mark.parametrize(
    ("call", "told"),
    [(("rain", {}), "no tool named rain"), (("weather", {}), "lacks city"), (("weather", [1]), "malformed")],
)
async def test_a_broken_tool_call_is_corrected(rig, call, told):
    right = says("groq", calls=[("weather", {"city": "Oslo"})])
    models = rig({"groq": in_turn(says("groq", calls=[call]), right)})
    assert (await models.chat(tools=[WEATHER])).tool_calls[0].arguments == {"city": "Oslo"}
    assert told in models.sent("groq")[1]["messages"][-1]["content"]


async def test_a_request_too_large_for_groq_is_not_sent_to_it(rig):
    models = rig({"groq": OK, "cerebras": OK})
    await models.ask(turns=[Turn("user", "word " * 7500)])
    assert models.sent("groq") == [] and models.failures() == [("cerebras", None)]
    assert "8,000 tokens" in str(await rig({"groq": OK}).fail(max_tokens=8000))


async def test_the_allowance_for_thinking_shrinks_to_fit(rig):
    models = rig({"groq": OK})
    await models.ask(max_tokens=1000)
    await models.ask(turns=[Turn("user", "word " * 6600)], max_tokens=1000)
    roomy, tight = (body["max_completion_tokens"] for body in models.sent("groq"))
    assert 1000 <= tight < 8000 - 6600 < roomy


async def test_a_paid_plan_shows_in_the_headers_and_lifts_the_size_limit(rig):
    headers = {"x-ratelimit-limit-tokens": 90_000, "x-ratelimit-remaining-tokens": 81_234}
    models = rig({"groq": Reply(OK, headers=headers)})
    await models.ask()
    assert await models.ask(turns=[Turn("user", "word " * 20_000)]) == VERDICT
    state = models.state("groq")
    assert [attempt.failure for attempt in models.attempts] == [None, None]
    assert [(q.unit, q.remaining, q.limit) for q in state.models[0].quotas] == [("tokens", 81_234, 90_000)]


@pytest.mark.parametrize("provider", PROVIDERS)
async def test_the_budget_ends_a_hang(rig, provider):
    models = rig({provider: HANG})
    await models.router.warm(Task.INTENT)
    await models.fail(timeout=0.2)
    assert models.failures() == [(provider, Failure.TIMEOUT)]


async def test_a_hang_leaves_time_for_the_next_and_is_asked_last_for_a_while(rig, monkeypatch):
    models = rig({"groq": in_turn(HANG, OK), "gateway": OK})
    await models.router.warm(Task.INTENT)
    asking = asyncio.create_task(models.ask(timeout=40))
    await until(lambda: models.sent("groq"))
    skip_ahead(monkeypatch, 20)
    assert await asking == VERDICT
    await models.ask()
    models.clock.advance(timedelta(minutes=2))
    await models.ask()
    assert models.failures() == [("groq", Failure.TIMEOUT), *[("gateway", None)] * 2, ("groq", None)]


async def test_a_spent_budget_sends_nothing(rig):
    models = rig({"groq": OK})
    assert "time ran out" in str(await models.fail(timeout=-1))
    assert models.sent("groq") == []


async def test_cancelling_is_not_held_against_the_provider(rig):
    models = rig({"groq": in_turn(HANG, OK), "gateway": OK})
    arrived, loop, answer = asyncio.Event(), asyncio.get_running_loop(), models.servers["groq"].answer
    models.servers["groq"].answer = lambda call: (answer(call), loop.call_soon_threadsafe(arrived.set))[0]
    asking = asyncio.create_task(models.ask())
    await arrived.wait()
    asking.cancel()
    with pytest.raises(asyncio.CancelledError):
        await asking
    await models.ask()
    assert models.failures() == [("groq", Failure.CANCELLED), ("groq", None)]


async def test_calls_at_once_keep_their_own_answers(rig):
    models = rig({"groq": lambda call: says("groq", call.body["messages"][0]["content"])})
    names = [f"shop {n}" for n in range(12)]
    turns = await asyncio.gather(*(models.chat([Turn("user", name)]) for name in names))
    assert [turn.text for turn in turns] == names


PROGRAM = """
import asyncio, sys, threading
from backend.core.clock import Clock
from backend.llm import NoAnswer, Router, Task, Turn
from backend.providers.questions import ChatQuestion
from backend.core.settings import Settings

def watch(event, arguments):
    if event == "import" and arguments[0] in ("boto3", "groq", "google.genai", "cerebras", "ollama"):
        print(arguments[0], "on the loop" if threading.current_thread() is threading.main_thread() else "aside")

async def main():
    router = Router(Settings(vouch_offline=True, bedrock_model_id="m", aws_bearer_token_bedrock=sys.argv[2],
                             base_urls={"bedrock": sys.argv[1]}), Clock())
    print("ready", router.has_model(Task.INTENT), {"boto3", "groq", "ollama"} & set(sys.modules))
    await router.warm(Task.INTENT)
    try:
        await router.answer(Task.INTENT, ChatQuestion([Turn("user", "hi")], (), 1024), timeout=0.3)
    except NoAnswer as error:
        print(error.attempts[0].failure)
    await router.aclose()

sys.addaudithook(watch)
asyncio.run(main())
"""


def test_an_sdk_is_imported_late_and_aside_and_its_hung_thread_lets_the_process_exit(serve):
    command = [sys.executable, "-c", PROGRAM, serve(Reply(delay=600)).url, KEY]
    done = subprocess.run(command, cwd=ROOT, capture_output=True, text=True, timeout=60, check=True)
    assert done.stdout.splitlines() == ["ready True set()", "boto3 aside", "timeout"]
