"""Every provider through its real client."""

import json
import logging

import pytest

from backend.llm import Failure, ToolCall, Turn
from tests.providers.wires import (
    ASK,
    GOOD,
    KEY,
    PROVIDERS,
    VERDICT,
    WEATHER,
    enforced_schema,
    in_turn,
    refuses,
    says,
)
from tests.support.loopback import Reply

each_provider = pytest.mark.parametrize("provider", PROVIDERS)
TWO_CITIES = [("weather", {"city": "Oslo"}), ("weather", {"city": "Rome"})]
ROUTES = {
    "groq": ("/openai/v1/chat/completions", "authorization", f"Bearer {KEY}"),
    "cerebras": ("/v1/chat/completions", "authorization", f"Bearer {KEY}"),
    "gateway": ("/v1/chat/completions", "authorization", f"Bearer {KEY}"),
    "gemini": ("/v1beta/models/gemini-3.5-flash-lite:generateContent", "x-goog-api-key", KEY),
    "bedrock": ("/model/global.some-model-v1%3A0/converse", "authorization", "/eu-west-1/bedrock/"),
    "ollama": ("/api/chat", "user-agent", "ollama-python"),
}


@each_provider
async def test_a_typed_answer_costs_one_request(rig, provider):
    models = rig({provider: says(provider, GOOD)})
    assert await models.ask() == VERDICT
    [call] = models.servers[provider].calls
    path, header, value = ROUTES[provider]
    assert call.path == path and value in call.headers[header]
    assert enforced_schema(provider, call.body)["required"] == ["shop", "stars"]
    assert all(turn.text in json.dumps(call.body) for turn in ASK)
    [attempt] = models.attempts
    assert (attempt.failure, attempt.input_tokens, attempt.output_tokens) == (None, 30, 12)


@each_provider
async def test_tools_are_called_and_their_results_sent_back(rig, provider):
    models = rig({provider: in_turn(says(provider, calls=TWO_CITIES), says(provider, "Go to Rome."))})
    turn = await models.chat(tools=[WEATHER])
    assert [(call.name, call.arguments) for call in turn.tool_calls] == TWO_CITIES
    oslo, rome = turn.tool_calls
    assert oslo.id != rome.id
    stored = [each.model_dump_json() for each in (*ASK, turn, oslo.result("sleet"), rome.result("sun"))]
    final = await models.chat([Turn.model_validate_json(each) for each in stored], [WEATHER])
    assert final == Turn("assistant", "Go to Rome.")

    first, second = models.sent(provider)
    assert "The forecast." in json.dumps(first) and "integer" in json.dumps(first)
    if provider == "gemini":
        _, asked, answered = second["contents"]
        assert [part.get("thoughtSignature") for part in asked["parts"]] == ["c2lnbmVk", None]
        results = [
            (r["functionResponse"]["id"], r["functionResponse"]["response"]["output"])
            for r in answered["parts"]
        ]
    elif provider == "bedrock":
        _, asked, answered = second["messages"]
        assert [block["toolUse"]["input"] for block in asked["content"]] == [oslo.arguments, rome.arguments]
        results = [
            (r["toolResult"]["toolUseId"], r["toolResult"]["content"][0]["text"]) for r in answered["content"]
        ]
    else:
        assert len(second["messages"][2]["tool_calls"]) == 2
        results = [(r.get("tool_call_id") or r["tool_name"], r["content"]) for r in second["messages"][3:]]
    names = ["weather"] * 2 if provider == "ollama" else [oslo.id, rome.id]
    assert results == list(zip(names, ["sleet", "sun"], strict=True))


async def test_gemini_carries_on_from_another_providers_tool_call(rig):
    models = rig({"gemini": says("gemini", "Cold.")})
    call = ToolCall(id="c1", name="weather", arguments={"city": "Oslo"})
    await models.chat([*ASK, Turn("assistant", tool_calls=[call]), call.result("sleet")], [WEATHER])
    [part] = models.sent("gemini")[0]["contents"][1]["parts"]
    assert part["thoughtSignature"] == "skip_thought_signature_validator"


async def test_a_typed_answer_can_follow_tool_turns(rig):
    models = rig({"bedrock": says("bedrock", GOOD)})
    call = ToolCall(id="c1", name="weather", arguments={"city": "Oslo"})
    await models.ask(turns=[*ASK, Turn("assistant", tool_calls=[call]), call.result("sleet")])
    sent = json.dumps(models.sent("bedrock"))
    assert "Oslo" in sent and "sleet" in sent and "toolUse" not in sent and "toolResult" not in sent


@each_provider
@pytest.mark.parametrize(
    ("reply", "failure"),
    [
        (refuses(401), Failure.BAD_KEY),
        (refuses(429), Failure.RATE_LIMITED),
        (Reply("<html>Bad gateway</html>", 502), Failure.OVERLOADED),
        (Reply("<html>Sign in to the Wi-Fi</html>"), Failure.UNREADABLE),
        (Reply({}), Failure.UNREADABLE),
    ],
)
async def test_a_failure_is_named_and_the_sdk_does_not_retry(rig, provider, reply, failure):
    models = rig({provider: reply})
    error = await models.fail()
    assert {attempt.failure for attempt in error.attempts} == {failure}
    asked = [attempt.model for attempt in error.attempts]
    assert len(models.sent(provider)) == len(asked) == len(set(asked))
    assert "<html>" not in str(error)


@each_provider
async def test_a_cut_off_reply_is_no_answer_even_if_it_parses(rig, provider):
    error = await rig({provider: says(provider, GOOD, cut_off=True)}).fail()
    assert (error.attempts[0].failure, error.attempts[0].output_tokens) == (Failure.CUT_OFF, 12)


@each_provider
async def test_a_server_that_is_down_is_unreachable(rig, provider):
    models = rig({provider: ""})
    models.servers[provider].close()
    await models.fail()
    assert models.failures() == [(provider, Failure.UNREACHABLE)]


@each_provider
async def test_a_redirect_is_not_followed(rig, serve, provider):
    elsewhere = serve(says(provider, GOOD))
    await rig({provider: Reply("", 307, {"location": elsewhere.url})}).fail()
    assert elsewhere.calls == []


@each_provider
async def test_a_local_provider_is_not_reached_through_a_proxy(rig, serve, monkeypatch, provider):
    proxy = serve(refuses(502))
    for name in ("http_proxy", "HTTP_PROXY"):
        monkeypatch.setenv(name, proxy.url)
    for name in ("no_proxy", "NO_PROXY"):
        monkeypatch.delenv(name, raising=False)
    assert await rig({provider: says(provider, GOOD)}).ask() == VERDICT
    assert proxy.calls == []


@each_provider
async def test_keys_and_accounts_stay_out_of_details_and_logs(rig, caplog, provider):
    caplog.set_level(logging.DEBUG)
    echo = refuses(400, f"Odd request with {KEY} in organization `org_01madeup`")
    models = rig({provider: echo}, aws_bearer_token_bedrock=KEY)
    error = await models.fail()
    shown = f"{error!r} {error.attempts} {models.router.states()} {caplog.text}"
    assert "Odd request" in error.attempts[0].detail
    assert KEY not in shown and "org_01madeup" not in shown
    assert error.__context__ is None


async def test_bedrock_takes_a_bearer_token_from_the_settings(rig):
    no_keys = {"aws_access_key_id": None, "aws_secret_access_key": None}
    models = rig({"bedrock": says("bedrock", GOOD)}, aws_bearer_token_bedrock=KEY, **no_keys)
    await models.ask()
    assert models.servers["bedrock"].calls[0].headers["authorization"] == f"Bearer {KEY}"


async def test_aws_variables_that_are_empty_are_unset(rig, monkeypatch):
    """As Compose passes on the blank lines of .env.example."""
    for name in ("AWS_PROFILE", "AWS_REGION", "AWS_SESSION_TOKEN", "AWS_BEARER_TOKEN_BEDROCK"):
        monkeypatch.setenv(name, "")
    models = rig({"bedrock": says("bedrock", GOOD)})
    assert await models.ask() == VERDICT
    assert "Credential=MADEUPKEYID/" in models.servers["bedrock"].calls[0].headers["authorization"]


async def test_an_unknown_aws_profile_is_named_and_passed_over(rig, monkeypatch, tmp_path):
    for name in ("AWS_CONFIG_FILE", "AWS_SHARED_CREDENTIALS_FILE"):
        monkeypatch.setenv(name, str(tmp_path / "absent"))
    models = rig({"bedrock": "", "groq": says("groq", GOOD)}, aws_profile="nobody")
    assert await models.ask() == VERDICT
    assert "ProfileNotFound" in models.state("bedrock").detail


async def test_a_gateways_model_comes_from_its_list_which_is_read_once(rig):
    listed = {"data": [{"id": "text-embedding-small"}, {"id": "talker"}]}
    models = rig({"gateway": in_turn(listed, says("gateway", GOOD))}, llm_chain="gateway")
    await models.ask()
    await models.ask()
    assert [call.path for call in models.servers["gateway"].calls] == [
        "/v1/models",
        *["/v1/chat/completions"] * 2,
    ]
    assert [attempt.model for attempt in models.attempts] == ["talker"] * 2
    assert [model.name for model in models.state("gateway").models] == ["talker"]


async def test_a_gateway_with_no_list_says_how_to_name_a_model(rig):
    error = await rig({"gateway": refuses(404)}, llm_chain="gateway").fail()
    assert "gateway:MODEL" in str(error) and error.attempts == ()


async def test_a_gateway_that_wants_the_newer_name_for_the_cap_gets_it(rig):
    def answer(call):
        return (
            refuses(400, "Use max_completion_tokens.") if "max_tokens" in call.body else says("gateway", GOOD)
        )

    models = rig({"gateway": answer})
    assert await models.ask() == await models.ask() == VERDICT
    assert ["max_completion_tokens" in body for body in models.sent("gateway")] == [False, True, True]


async def test_an_error_sent_as_a_success_is_an_error(rig):
    error = await rig({"gateway": {"error": {"code": 429, "message": "Busy upstream"}}}).fail()
    assert error.attempts[0].failure is Failure.RATE_LIMITED


@pytest.mark.parametrize(
    ("gigabytes", "chosen"),
    [
        ({"nomic-embed-text:latest": 0.3, "phi:3b": 2}, "phi:3b"),
        ({"qwen3.5:2b": 2, "qwen3.5:9b": 6, "gemma3:12b": 8, "gpt-oss:120b": 65}, "qwen3.5:9b"),
        ({"gpt-oss:120b": 65, "gpt-oss:20b": 13, "gpt-oss:120b-cloud": 0}, "gpt-oss:20b"),
    ],
)
async def test_ollamas_model_is_chosen_from_what_is_pulled(rig, gigabytes, chosen):
    tags = {"models": [{"model": name, "size": int(size * 2**30)} for name, size in gigabytes.items()]}
    models = rig({"ollama": in_turn(tags, says("ollama", GOOD))}, llm_chain="ollama")
    await models.ask()
    assert models.sent("ollama")[0]["model"] == chosen


async def test_an_empty_ollama_says_what_to_pull_and_is_used_once_it_has(rig):
    replies = in_turn({"models": []}, {"models": [{"model": "new:1b"}]}, says("ollama", GOOD))
    models = rig({"ollama": replies}, llm_chain="ollama")
    assert "ollama pull" in str(await models.fail())
    assert await models.ask() == VERDICT


async def test_ollamas_context_holds_the_whole_prompt(rig):
    models = rig({"ollama": says("ollama", GOOD)})
    await models.ask(turns=[Turn("user", "word " * 9000)])
    assert models.sent("ollama")[0]["options"]["num_ctx"] == 16384


async def test_an_ollama_cloud_model_is_not_asked_offline(rig):
    models = rig({"ollama": says("ollama", GOOD)}, llm_chain="ollama:big:cloud")
    assert "VOUCH_OFFLINE" in str(await models.fail())
    assert models.sent("ollama") == []


async def test_bedrock_gives_a_typed_answer_through_a_forced_tool(rig):
    models = rig({"bedrock": says("bedrock", calls=[("reply", VERDICT.model_dump())])})

    assert await models.ask() == VERDICT
    assert models.sent("bedrock")[0]["toolConfig"]["toolChoice"] == {"tool": {"name": "reply"}}


@pytest.mark.parametrize(
    ("provider", "reply", "failure"),
    [
        ("bedrock", refuses(404, "Model use case details have not been submitted."), Failure.NOT_APPROVED),
        ("gemini", refuses(429, "Your prepayment credits are depleted."), Failure.NO_CREDIT),
    ],
)
async def test_an_account_that_needs_attention_is_not_taken_for_another_fault(rig, provider, reply, failure):
    assert {attempt.failure for attempt in (await rig({provider: reply}).fail()).attempts} == {failure}


async def test_an_ollama_model_that_ignores_the_format_is_asked_to_think_from_then_on(rig):
    def answer(call):
        return says("ollama", GOOD if call.body["think"] else "Corner, with four stars.")

    models = rig({"ollama": answer}, llm_chain="ollama:qwen3.5:2b")

    assert [await models.ask(), await models.ask()] == [VERDICT, VERDICT]
    assert [body["think"] for body in models.sent("ollama")] == [False, True, True]
