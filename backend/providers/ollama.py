"""Ollama's own chat format, which unlike its /v1 lets a request set the context length."""

import re
from collections.abc import Iterator
from contextlib import contextmanager

import httpx
import ollama

from backend.core.network import tls
from backend.core.settings import Settings
from backend.providers.conversation import Json, ToolCall, ToolSpec, Turn, call_id
from backend.providers.failures import Adjusted, Failure, ProviderError, refusal
from backend.providers.wire import Completion, Prompt, http_options

SMALLEST_CONTEXT = 8192
THINKING_TOKENS = 2048
FORMATS_WHEN_THINKING = re.compile(r"qwen-?[3-9]|gemma-?[4-9]", re.IGNORECASE)
COMFORTABLE_BYTES = 10 * 2**30
NOT_FOR_CHAT = re.compile(r"embed|bert|rerank|guard|minilm|\bbge\b|ocr", re.IGNORECASE)
CALLS_TOOLS = re.compile(r"qwen-?(2\.5|[3-9])|gemma-?[4-9]|llama-?(3\.[1-3]|4)|gpt-oss|mistral|granite", re.I)
IN_THE_CLOUD = re.compile(r"[:-]cloud$")


class Ollama:
    def __init__(self, settings: Settings, address: str) -> None:
        options = http_options(address)
        # This version of the SDK has no close(), so we keep hold of the connections.
        self._transport = httpx.AsyncHTTPTransport(verify=tls())
        self._client = ollama.AsyncClient(address, transport=self._transport, **options)
        self._offline = settings.vouch_offline
        self._must_think: set[str] = set()
        """Models that ignored `format` with thinking off, as qwen3.5 does. Thinking is slow, so it is not the default."""

    async def complete(self, model: str, prompt: Prompt) -> Completion:
        if self._offline and IN_THE_CLOUD.search(model):
            raise ProviderError(Failure.MODEL_GONE, "VOUCH_OFFLINE forbids a cloud model")
        wants_json = bool(prompt.schema or prompt.json_mode)
        thinks = wants_json and model in self._must_think
        most_tokens = prompt.max_tokens + THINKING_TOKENS * thinks
        # Overflow is cut silently. A change of length reloads the model, so it grows in few steps.
        context = SMALLEST_CONTEXT
        while context < prompt.estimated_tokens() + most_tokens:
            context *= 2
        with _errors_named():
            response = await self._client.chat(
                model,
                [_message(turn) for turn in prompt.turns],
                tools=[_tool(tool) for tool in prompt.tools],
                format=prompt.schema or ("json" if prompt.json_mode else None),
                think="low" if "gpt-oss" in model else thinks,
                options={"num_ctx": context, "num_predict": most_tokens, "temperature": 0},
            )
        text = response.message.content or ""
        ignored_format = wants_json and not text.lstrip().startswith("{")
        if ignored_format and not thinks and FORMATS_WHEN_THINKING.search(model):
            self._must_think.add(model)
            raise Adjusted(Failure.INVALID)
        calls = tuple(
            ToolCall(id=call_id(), name=call.function.name, arguments=dict(call.function.arguments))
            for call in response.message.tool_calls or ()
        )
        is_cut_off = response.done_reason == "length" or response.done is False
        return Completion(
            turn=Turn("assistant", text, tool_calls=calls),
            flaw=Failure.CUT_OFF if is_cut_off else None,
            input_tokens=response.prompt_eval_count or 0,
            output_tokens=response.eval_count or 0,
        )

    async def models(self) -> list[str]:
        with _errors_named():
            pulled = (await self._client.list()).models
        sizes = {
            row.model: int(row.size or 0)
            for row in pulled
            if row.model
            and not IN_THE_CLOUD.search(row.model)
            and not NOT_FOR_CHAT.search(f"{row.model} {row.details and row.details.family}")
        }
        if not sizes:
            raise ProviderError(Failure.REJECTED, "no chat model is pulled; run `ollama pull qwen3.5:2b`")
        return sorted(sizes, key=lambda name: _preference(name, sizes[name]))

    async def aclose(self) -> None:
        await self._transport.aclose()


def _preference(name: str, size: int) -> tuple[bool, bool, int]:
    """Small enough to answer in time on a laptop; then able to call tools; then the largest."""
    is_heavy = size > COMFORTABLE_BYTES
    return is_heavy, not CALLS_TOOLS.search(name), size if is_heavy else -size


@contextmanager
def _errors_named() -> Iterator[None]:
    try:
        yield
    except ollama.ResponseError as error:
        raise refusal(error.status_code, {"error": error.error}, {}) from None
    except (ConnectionError, httpx.TransportError):
        raise ProviderError(Failure.UNREACHABLE, "is `ollama serve` running?") from None


def _message(turn: Turn) -> Json:
    calls = [{"function": {"name": call.name, "arguments": call.arguments}} for call in turn.tool_calls]
    tool_name = turn.answers.name if turn.answers else None
    return {"role": turn.role, "content": turn.text, "tool_calls": calls, "tool_name": tool_name}


def _tool(tool: ToolSpec) -> Json:
    """The SDK drops `anyOf`, which would leave an optional argument with no type."""
    properties = {
        name: next((option for option in field.get("anyOf", ()) if option.get("type") != "null"), {}) | field
        for name, field in tool.parameters.get("properties", {}).items()
    }
    function = tool.model_dump() | {"parameters": tool.parameters | {"properties": properties}}
    return {"type": "function", "function": function}
