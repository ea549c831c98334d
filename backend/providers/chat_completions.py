"""OpenAI's chat-completions format, as Groq, Cerebras and gateways speak it."""

import json
import re
from typing import Any

import httpx
from pydantic import SecretStr

from backend.core.settings import Settings, revealed
from backend.providers.conversation import Json, ToolCall, Turn, call_id, compact
from backend.providers.failures import Adjusted, Failure, ProviderError, refusal
from backend.providers.wire import Completion, Prompt, http_options, quotas_in

FLAWS = {"length": Failure.CUT_OFF, "content_filter": Failure.BLOCKED, "error": Failure.OVERLOADED}
NOT_FOR_CHAT = re.compile(
    r"embed|rerank|whisper|tts|speech|audio|transcribe|realtime|image|dall-e|moderation|guard|\*", re.I
)
NAME_A_MODEL = "it lists no chat model; name one in LLM_CHAIN, as gateway:MODEL"


class _Vendor:
    """Groq's and Cerebras's SDKs come from one generator, and differ only in how they are built."""

    def __init__(self, sdk: Any, build: Any, key: SecretStr | None, address: str, **options: Any) -> None:
        options |= {"http_client": sdk.DefaultAsyncHttpxClient(**http_options(address))}
        self._sdk = sdk
        self._client = build(api_key=revealed(key), base_url=address, max_retries=0, timeout=None, **options)
        self._create = self._client.chat.completions.with_raw_response.create  # imports on first access

    async def complete(self, model: str, prompt: Prompt) -> Completion:
        body = _request(model, prompt) | {"max_completion_tokens": prompt.max_tokens}
        if "gpt-oss" in model:
            body["reasoning_effort"] = "low"  # it cannot be turned off
        elif "qwen" in model:
            body["reasoning_effort"] = "none"
        try:
            response = (await self._create(**body)).http_response
        except self._sdk.APIStatusError as error:
            response = error.response
        except self._sdk.APIConnectionError:
            raise ProviderError(Failure.UNREACHABLE) from None
        return _completion(response)

    async def aclose(self) -> None:
        await self._client.close()


class Groq(_Vendor):
    def __init__(self, settings: Settings, address: str) -> None:
        import groq

        super().__init__(groq, groq.AsyncGroq, settings.groq_api_key, address)


class Cerebras(_Vendor):
    def __init__(self, settings: Settings, address: str) -> None:
        from cerebras.cloud import sdk

        key = settings.cerebras_api_key
        super().__init__(sdk, sdk.AsyncCerebras, key, address, warm_tcp_connection=False)


class Gateway:
    def __init__(self, settings: Settings, address: str) -> None:
        key = settings.llm_gateway_api_key
        headers = {"authorization": f"Bearer {key.get_secret_value()}"} if key else {}
        self._client = httpx.AsyncClient(base_url=address, headers=headers, **http_options(address))
        # Most servers know only `max_tokens`; OpenAI's reasoning models refuse it.
        self._wants_new_cap: set[str] = set()

    async def complete(self, model: str, prompt: Prompt) -> Completion:
        cap = "max_completion_tokens" if model in self._wants_new_cap else "max_tokens"
        body = _request(model, prompt) | {cap: prompt.max_tokens}
        response = await self._send("POST", "chat/completions", body)
        if response.status_code == 400 and cap == "max_tokens" and "max_completion_tokens" in response.text:
            self._wants_new_cap.add(model)
            raise Adjusted(Failure.REJECTED, "it wants max_completion_tokens")
        return _completion(response)

    async def models(self) -> list[str]:
        response = await self._send("GET", "models")
        listed = [] if response.status_code in (404, 405, 501) else _body(response)["data"]
        texts = (row["id"] for row in listed if "text" in row.get("output_modalities", ["text"]))
        if names := [name for name in texts if not NOT_FOR_CHAT.search(name)]:
            return names
        raise ProviderError(Failure.REJECTED, NAME_A_MODEL)

    async def aclose(self) -> None:
        await self._client.aclose()

    async def _send(self, method: str, path: str, body: Json | None = None) -> httpx.Response:
        try:
            return await self._client.request(method, path, json=body)
        except httpx.TransportError:
            raise ProviderError(Failure.UNREACHABLE) from None


def _request(model: str, prompt: Prompt) -> Json:
    body: Json = {"model": model, "messages": [_message(turn) for turn in prompt.turns]}
    if prompt.tools:
        body["tools"] = [{"type": "function", "function": tool.model_dump()} for tool in prompt.tools]
    if prompt.schema:
        enforced = {"name": "reply", "schema": prompt.schema, "strict": True}
        body["response_format"] = {"type": "json_schema", "json_schema": enforced}
    elif prompt.json_mode:
        body["response_format"] = {"type": "json_object"}
    return body


def _message(turn: Turn) -> Json:
    message: Json = {"role": turn.role, "content": turn.text}
    if turn.answers:
        message["tool_call_id"] = turn.answers.id
    if turn.tool_calls:
        message["tool_calls"] = [
            {"id": c.id, "type": "function", "function": {"name": c.name, "arguments": compact(c.arguments)}}
            for c in turn.tool_calls
        ]
    return message


def _body(response: httpx.Response) -> Any:
    try:
        body = json.loads(response.text)
    except ValueError:
        body = response.text
    if response.status_code != 200:
        raise refusal(response.status_code, body, response.headers)
    if not isinstance(body, dict):
        raise ProviderError(Failure.UNREADABLE)
    if error := body.get("error"):  # a gateway that has begun its reply can no longer change the status
        code = error.get("code") if isinstance(error, dict) else None
        raise refusal(code if isinstance(code, int) else 502, body, response.headers)
    return body


def _completion(response: httpx.Response) -> Completion:
    body = _body(response)
    choice, usage = body["choices"][0], body.get("usage") or {}
    message = choice["message"]
    flaw = Failure.BLOCKED if message.get("refusal") else FLAWS.get(choice.get("finish_reason"))
    content = message.get("content") or ""
    if isinstance(content, list):
        content = "".join(part["text"] for part in content if part.get("type") == "text")
    try:
        calls = tuple(_tool_call(call) for call in message.get("tool_calls") or ())
    except ValueError:
        calls, flaw = (), flaw or Failure.INVALID
    return Completion(
        turn=Turn("assistant", content, tool_calls=calls),
        flaw=flaw,
        input_tokens=usage.get("prompt_tokens") or 0,
        output_tokens=usage.get("completion_tokens") or 0,
        quotas=quotas_in(response.headers),
    )


def _tool_call(call: Json) -> ToolCall:
    arguments = call["function"].get("arguments") or {}
    parsed = json.loads(arguments) if isinstance(arguments, str) else arguments
    return ToolCall(id=call_id(call.get("id")), name=call["function"]["name"], arguments=parsed)
