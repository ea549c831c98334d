"""Real replies of each provider, read in place. Skipped where they are absent."""

from datetime import timedelta

import pytest
from pydantic import BaseModel, ConfigDict

from backend.llm import Failure, NoAnswer, ToolSpec
from tests.providers.wires import GOOD, VERDICT, in_turn, says
from tests.support.loopback import Reply
from tests.support.reference import recorded, reference_file

FOLDERS = {name: name for name in ("groq", "gemini", "cerebras", "ollama", "bedrock")}
FOLDERS["openai-compatible"] = "gateway"


def spread(names_by_kind):
    return {name: kind for kind, names in names_by_kind.items() for name in names.split()}


FAILURES = spread(
    {
        Failure.BAD_KEY: """groq/401-bad-key gemini/400-bad-key cerebras/401-bad-key ollama/cloud-401-bad-key
            bedrock/403-bad-token openai-compatible/401-bad-key""",
        Failure.NO_CREDIT: "cerebras/402-payment-required",
        Failure.MODEL_GONE: """groq/404-model gemini/404-model cerebras/404-model ollama/404-model
            bedrock/400-bad-model bedrock/400-needs-profile bedrock/404-end-of-life
            openai-compatible/404-model""",
        Failure.RATE_LIMITED: """groq/429-per-minute gemini/429-per-minute cerebras/429-per-minute
            openai-compatible/openrouter-429""",
        Failure.DAY_LIMIT: "groq/429-per-day gemini/429-per-day",
        Failure.TOO_LARGE: """groq/413-over-minute-budget gemini/400-context ollama/cloud-400-context
            bedrock/400-context openai-compatible/400-context openai-compatible/openrouter-400-context""",
        Failure.INVALID: "groq/400-json-validate-failed groq/400-tool-use-failed",
        Failure.FORMAT_REFUSED: "groq/400-schema-unsupported groq/400-json-with-tools",
        Failure.OVERLOADED: "gemini/503-overloaded",
        Failure.BLOCKED: "gemini/safety-block bedrock/guardrail",
        Failure.CUT_OFF: """groq/truncated gemini/truncated-no-parts gemini/truncated-thought-only
            cerebras/truncated ollama/truncated bedrock/truncated""",
    }
)
VALUES = [*(f"{folder}/json-schema" for folder in FOLDERS), "ollama/v1-json-schema"]
TEXTS = [*(f"{folder}/text" for folder in list(FOLDERS)[:5]), "groq/tool-result", "gemini/tool-result"]
CALLS = {
    **{f"{folder}/tool-call": ("square_root", ["number"]) for folder in list(FOLDERS)[:4]},
    "bedrock/tool-call": ("knowledge_base", ["query"]),
    "openai-compatible/tool-call": ("get_user_country", []),
    "openai-compatible/tool-call-empty-id": ("get_current_time", []),
}
LISTS = {"ollama/tags": "gemma4:e2b", "groq/models": "openai/gpt-oss-120b", "cerebras/models": "zai-glm-4.7"}
NEVER_REQUESTED = ["gemini/models"]


class Anything(BaseModel):
    model_config = ConfigDict(extra="allow")


def replay(name):
    saved = recorded(f"{name}.json")
    return Reply(saved["body"], saved["status"], saved["headers"])


def provider_of(name):
    return "gateway" if "/v1-" in name else FOLDERS[name.partition("/")[0]]


def test_every_recording_is_accounted_for():
    saved = {
        f"{name}/{path.stem}" for name in FOLDERS for path in reference_file(f"recorded/{name}").iterdir()
    }
    assert saved == {*FAILURES, *VALUES, *TEXTS, *CALLS, *LISTS, *NEVER_REQUESTED}


@pytest.mark.parametrize("name", FAILURES)
async def test_each_failure_is_named_and_fails_over(rig, name):
    provider = provider_of(name)
    backup = "groq" if provider == "gateway" else "gateway"
    models = rig({provider: replay(name), backup: says(backup, GOOD)})
    assert await models.ask() == VERDICT
    assert set(models.failures()) == {(provider, FAILURES[name]), (backup, None)}
    assert "org_" not in str(models.attempts) and "invalid-key" not in str(models.attempts)


@pytest.mark.parametrize(
    ("name", "seconds"),
    [
        ("groq/429-per-minute", 1.985),
        ("groq/429-per-day", 385.776),
        ("gemini/429-per-minute", 48.94),
        ("gemini/429-per-day", 20 * 3600),
        ("cerebras/429-per-minute", 60),
    ],
)
async def test_each_limit_sets_its_rest(rig, name, seconds):
    models = rig({provider_of(name): replay(name), "gateway": says("gateway", GOOD)})
    before = models.clock.now() - timedelta(seconds=0.1)
    await models.ask()
    after = models.clock.now()
    models.clock.advance(before - after)
    assert before < models.state(provider_of(name)).rest.until - timedelta(seconds=seconds) < after


@pytest.mark.parametrize("name", VALUES)
async def test_each_typed_reply_is_read(rig, name):
    models = rig({provider_of(name): replay(name)})
    value = await models.ask(Anything)
    assert set(value.model_dump()) in ({"is_fruit"}, {"city", "country"}, {"name", "age"})
    assert models.attempts[0].input_tokens > 0 and models.attempts[0].output_tokens > 0


@pytest.mark.parametrize("name", TEXTS)
async def test_each_text_comes_without_its_reasoning(rig, name):
    turn = await rig({provider_of(name): replay(name)}).chat()
    assert len(turn.text.split()) == 1


@pytest.mark.parametrize("name", CALLS)
async def test_each_tool_call_is_read(rig, name):
    tool, arguments = CALLS[name]
    [call] = (await rig({provider_of(name): replay(name)}).chat(tools=[ToolSpec(name=tool)])).tool_calls
    assert (call.name, list(call.arguments)) == (tool, arguments) and call.id


@pytest.mark.parametrize("name", LISTS)
async def test_each_list_yields_a_chat_model(rig, name):
    provider = "ollama" if name == "ollama/tags" else "gateway"
    models = rig({provider: in_turn(replay(name), says(provider, ""))}, llm_chain=provider)
    with pytest.raises(NoAnswer):
        await models.chat()
    assert models.attempts[0].model == LISTS[name]


async def test_quota_is_read_from_the_headers(rig):
    reply = replay("cerebras/text")
    models = rig({"cerebras": reply})
    await models.chat()
    quotas = models.state("cerebras").models[0].quotas
    shown = {f"x-ratelimit-remaining-{q.unit}-{q.window}": str(q.remaining) for q in quotas}
    assert shown == {name: value for name, value in reply.headers.items() if "remaining" in name}
