"""Each provider's own ways of saying no, in replies made up in its shape."""

from datetime import timedelta

import pytest

from backend.llm import Failure
from tests.providers.wires import GOOD, VERDICT, says
from tests.support.loopback import Reply


def wrapped(status, message, **fields):
    """As Groq and OpenAI-compatible gateways send an error."""
    return Reply({"error": {"message": message, "type": "invalid_request_error", **fields}}, status)


def bare(status, message, **fields):
    """As Cerebras and Bedrock do."""
    return Reply({"message": message, **fields}, status)


def google(status, name, message, *details):
    return Reply({"error": {"code": status, "status": name, "message": message, "details": details}}, status)


def choice(finish_reason, **message):
    return {"choices": [{"finish_reason": finish_reason, "message": {"role": "assistant", **message}}]}


def candidate(finish_reason, *parts):
    return {"candidates": [{"finishReason": finish_reason, "content": {"parts": parts} if parts else {}}]}


REFUSALS = [
    ("groq", wrapped(400, "Not for use.", code="model_decommissioned"), Failure.MODEL_GONE),
    ("groq", wrapped(413, "Send less, org_kettle."), Failure.TOO_LARGE),
    ("groq", wrapped(429, "org_kettle has used its tokens per day."), Failure.DAY_LIMIT),
    ("groq", wrapped(400, "Bad.", code="json_validate_failed", failed_generation="{"), Failure.INVALID),
    ("groq", wrapped(400, "Bad.", code="tool_use_failed", failed_generation="too long"), Failure.INVALID),
    ("groq", wrapped(400, "Not with this model.", param="response_format"), Failure.FORMAT_REFUSED),
    ("gemini", google(400, "INVALID_ARGUMENT", "No.", {"reason": "API_KEY_INVALID"}), Failure.BAD_KEY),
    ("gemini", google(400, "INVALID_ARGUMENT", "Your input token count is too high."), Failure.TOO_LARGE),
    ("gemini", google(404, "NOT_FOUND", "No such model."), Failure.MODEL_GONE),
    ("gemini", google(503, "UNAVAILABLE", "Busy."), Failure.OVERLOADED),
    ("gemini", candidate("SAFETY"), Failure.BLOCKED),
    ("gemini", {"promptFeedback": {"blockReason": "OTHER"}}, Failure.BLOCKED),
    ("gemini", candidate("MAX_TOKENS"), Failure.CUT_OFF),
    ("gemini", candidate("MAX_TOKENS", {"text": "Kettles, then.", "thought": True}), Failure.CUT_OFF),
    ("cerebras", bare(402, "Top up first.", code="payment_required"), Failure.NO_CREDIT),
    ("cerebras", bare(404, "No such model.", code="model_not_found"), Failure.MODEL_GONE),
    ("cerebras", choice("length", reasoning="Kettles, then."), Failure.CUT_OFF),
    ("ollama", Reply({"error": "no model tiny:1b here"}, 404), Failure.MODEL_GONE),
    ("ollama", wrapped(400, "That prompt is too long."), Failure.TOO_LARGE),
    ("bedrock", bare(403, "Unknown token."), Failure.BAD_KEY),
    ("bedrock", bare(400, "Check the model identifier."), Failure.MODEL_GONE),
    ("bedrock", bare(400, "Name an inference profile."), Failure.MODEL_GONE),
    ("bedrock", bare(400, "Input tokens exceeded the cap."), Failure.TOO_LARGE),
    ("bedrock", says("bedrock", "Not that.") | {"stopReason": "guardrail_intervened"}, Failure.BLOCKED),
    ("gateway", wrapped(400, "Too much.", code="context_length_exceeded"), Failure.TOO_LARGE),
    ("gateway", wrapped(404, "No such model.", code="model_not_found"), Failure.MODEL_GONE),
    ("gateway", choice("content_filter", content=None), Failure.BLOCKED),
    ("gateway", choice("stop", content=None, refusal="Not that."), Failure.BLOCKED),
]


@pytest.mark.parametrize(("provider", "reply", "failure"), REFUSALS)
async def test_a_refusal_is_named_and_the_next_provider_answers(rig, provider, reply, failure):
    backup = "groq" if provider == "gateway" else "gateway"
    models = rig({provider: reply, backup: says(backup, GOOD)})

    assert await models.ask() == VERDICT
    assert set(models.failures()) == {(provider, failure), (backup, None)}
    assert "org_kettle" not in str(models.attempts)


async def test_gemini_rests_for_the_delay_in_its_errors_details(rig):
    models = rig({"gemini": google(429, "RESOURCE_EXHAUSTED", "Slow down.", {"retryDelay": "140s"})})

    await models.fail()

    left = models.state("gemini").rest.until - models.clock.now()
    assert timedelta(seconds=100) < left <= timedelta(seconds=140)


async def test_cerebras_quota_is_read_for_each_window(rig):
    headers = {"x-ratelimit-remaining-requests-day": 77, "x-ratelimit-remaining-tokens-minute": 4100}
    models = rig({"cerebras": Reply(says("cerebras", GOOD), headers=headers)})

    await models.ask()

    quotas = {(q.unit, q.window): q.remaining for q in models.state("cerebras").models[0].quotas}
    assert quotas == {("requests", "day"): 77, ("tokens", "minute"): 4100}
