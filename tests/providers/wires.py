"""Replies in each provider's wire format, all made up, and the settings that point a provider at a server."""

import json

from pydantic import BaseModel, Field

from backend.llm import ToolSpec, Turn
from tests.support.loopback import Reply

KEY = "made-up-key-7f3a9c"
PROVIDERS = ("groq", "gemini", "cerebras", "gateway", "bedrock", "ollama")
ASK = (Turn("system", "Name the shop."), Turn("user", "Who sells the kettle?"))
GOOD = '{"shop": "Corner", "stars": 4}'
HANG = Reply(delay=60)
WEATHER = ToolSpec(
    name="weather",
    description="The forecast.",
    parameters={
        "type": "object",
        "properties": {
            "city": {"type": "string"},
            "days": {"anyOf": [{"type": "integer"}, {"type": "null"}]},
        },
        "required": ["city"],
    },
)


class Verdict(BaseModel):
    shop: str
    stars: int = Field(ge=1, le=5)


VERDICT = Verdict(shop="Corner", stars=4)


def settings_for(provider, url):
    """The settings, and the chain entry that needs no model list."""
    if provider == "gateway":
        return {"llm_gateway_v2_url": f"{url}/v1", "llm_gateway_api_key": KEY}, "gateway:house-model"
    if provider == "ollama":
        return {"ollama_host": url}, "ollama:tiny:1b"
    if provider == "bedrock":
        keys = {"aws_access_key_id": "MADEUPKEYID", "aws_secret_access_key": KEY}
        return {"bedrock_model_id": "global.some-model-v1:0", "aws_region": "eu-west-1", **keys}, provider
    return {f"{provider}_api_key": KEY}, provider


def says(provider, text="", calls=(), cut_off=False):
    """A reply that cost 30 tokens in and 12 out. `calls` are pairs of a tool's name and its arguments."""
    if provider == "gemini":
        parts = [{"text": "Let me see.", "thought": True}, *([{"text": text}] if text else [])]
        parts += [{"functionCall": {"id": f"c{n}", "name": f, "args": a}} for n, (f, a) in enumerate(calls)]
        if calls:
            parts[-len(calls)]["thoughtSignature"] = "c2lnbmVk"
        finish = "MAX_TOKENS" if cut_off else "STOP"
        return {
            "candidates": [{"content": {"role": "model", "parts": parts}, "finishReason": finish}],
            "usageMetadata": {"promptTokenCount": 30, "candidatesTokenCount": 7, "thoughtsTokenCount": 5},
        }
    if provider == "ollama":
        made = [{"function": {"name": f, "arguments": a}} for f, a in calls]
        return {
            "message": {"role": "assistant", "content": text, "tool_calls": made},
            "done": True,
            "done_reason": "length" if cut_off else "stop",
            "prompt_eval_count": 30,
            "eval_count": 12,
        }
    if provider == "bedrock":
        made = [{"toolUse": {"toolUseId": f"c{n}", "name": f, "input": a}} for n, (f, a) in enumerate(calls)]
        return {
            "output": {"message": {"role": "assistant", "content": [{"text": text}, *made]}},
            "stopReason": "max_tokens" if cut_off else "tool_use" if calls else "end_turn",
            "usage": {"inputTokens": 30, "outputTokens": 12, "totalTokens": 42},
        }
    made = [
        {"id": f"c{n}", "type": "function", "function": {"name": f, "arguments": json.dumps(a)}}
        for n, (f, a) in enumerate(calls)
    ]
    message = {"role": "assistant", "content": text or None, "tool_calls": made or None}
    return {
        "choices": [{"index": 0, "message": message, "finish_reason": "length" if cut_off else "stop"}],
        "usage": {"prompt_tokens": 30, "completion_tokens": 12},
    }


def refuses(status, message="No.", **headers):
    sent = {name.replace("_", "-"): value for name, value in headers.items()}
    return Reply({"message": message, "error": {"message": message}}, status, sent)


def in_turn(*replies):
    """Gives each reply once, and the last from then on."""
    left = list(replies)
    return lambda call: left.pop(0) if len(left) > 1 else left[0]


def enforced_schema(provider, body):
    if provider == "gemini":
        return body["generationConfig"].get("responseJsonSchema")
    if provider == "ollama":
        return body.get("format")
    if provider == "bedrock":
        config = body.get("toolConfig", {})
        return config["tools"][0]["toolSpec"]["inputSchema"]["json"] if "toolChoice" in config else None
    return body.get("response_format", {}).get("json_schema", {}).get("schema")
