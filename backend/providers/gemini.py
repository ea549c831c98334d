"""Gemini's generateContent, through google-genai."""

import base64
from itertools import groupby

import httpx
from google import genai
from google.genai import errors, types

from backend.core.network import tls
from backend.core.settings import Settings, revealed
from backend.providers.conversation import ToolCall, Turn, call_id, system_text
from backend.providers.failures import Failure, ProviderError, refusal
from backend.providers.wire import Completion, Prompt, http_options

# Stands in for the signature of a call that another provider made. It reads as URL-safe base64.
FOREIGN_CALL = "skip_thought_signature_validator"
FLAWS = {
    "STOP": None,
    "MAX_TOKENS": Failure.CUT_OFF,
    **dict.fromkeys(("SAFETY", "RECITATION", "PROHIBITED_CONTENT", "BLOCKLIST", "SPII"), Failure.BLOCKED),
}


class Gemini:
    def __init__(self, settings: Settings, address: str) -> None:
        self._http = httpx.AsyncClient(**http_options(address))
        options = types.HttpOptions(
            base_url=address,
            api_version="v1beta",
            httpx_async_client=self._http,
            client_args={"verify": tls()},
            async_client_args={"verify": tls(), "ssl": tls()},
        )
        key = revealed(settings.gemini_api_key)
        self._client = genai.Client(vertexai=False, api_key=key, http_options=options)

    async def complete(self, model: str, prompt: Prompt) -> Completion:
        spoken = (turn for turn in prompt.turns if turn.role != "system")
        # The results of parallel calls must come back in one turn.
        contents: list[types.ContentUnion] = [
            types.Content(role=role, parts=[part for turn in turns for part in _parts(turn)])
            for role, turns in groupby(spoken, lambda turn: "model" if turn.role == "assistant" else "user")
        ]
        try:
            response = await self._client.aio.models.generate_content(
                model=model, contents=contents, config=_config(model, prompt)
            )
        except errors.APIError as error:
            raise refusal(error.code, error.details, getattr(error.response, "headers", {})) from None
        except httpx.TransportError:
            raise ProviderError(Failure.UNREACHABLE) from None
        return _completion(response)

    async def aclose(self) -> None:
        await self._http.aclose()
        self._client.close()


def _config(model: str, prompt: Prompt) -> types.GenerateContentConfig:
    declarations = [
        types.FunctionDeclaration(name=t.name, description=t.description, parameters_json_schema=t.parameters)
        for t in prompt.tools
    ]
    has_levels = model.startswith("gemini-") and not model.startswith(("gemini-1", "gemini-2"))
    return types.GenerateContentConfig(
        system_instruction=system_text(prompt.turns) or None,
        max_output_tokens=prompt.max_tokens,
        response_mime_type="application/json" if prompt.schema or prompt.json_mode else None,
        response_json_schema=prompt.schema,
        tools=[types.Tool(function_declarations=declarations)] if declarations else None,
        automatic_function_calling=types.AutomaticFunctionCallingConfig(disable=True),
        # MINIMAL is refused by several models; LOW by none.
        thinking_config=types.ThinkingConfig(thinking_level=types.ThinkingLevel.LOW) if has_levels else None,
    )


def _parts(turn: Turn) -> list[types.Part]:
    if call := turn.answers:
        result = types.FunctionResponse(id=call.id, name=call.name, response={"output": turn.text})
        return [types.Part(function_response=result)]
    parts = [types.Part(text=turn.text)] if turn.text else []
    for position, call in enumerate(turn.tool_calls):
        signature = call.signature or (FOREIGN_CALL if position == 0 else None)  # only the first is signed
        parts.append(
            types.Part(
                function_call=types.FunctionCall(id=call.id, name=call.name, args=call.arguments),
                thought_signature=base64.urlsafe_b64decode(signature) if signature else None,
            )
        )
    return parts


def _completion(response: types.GenerateContentResponse) -> Completion:
    flaw: Failure | None
    if response.candidates:
        candidate = response.candidates[0]
        parts = (candidate.content.parts if candidate.content else None) or []
        flaw = FLAWS.get(candidate.finish_reason.value, Failure.INVALID) if candidate.finish_reason else None
    else:
        is_blocked = response.prompt_feedback and response.prompt_feedback.block_reason
        parts, flaw = [], Failure.BLOCKED if is_blocked else Failure.UNREADABLE
    calls = tuple(
        ToolCall(
            id=call_id(call.id),
            name=call.name or "",
            arguments=call.args or {},
            signature=base64.urlsafe_b64encode(part.thought_signature or b"").decode() or None,
        )
        for part in parts
        if (call := part.function_call)
    )
    usage = response.usage_metadata or types.GenerateContentResponseUsageMetadata()
    return Completion(
        turn=Turn("assistant", "".join(p.text or "" for p in parts if not p.thought), tool_calls=calls),
        flaw=flaw,
        input_tokens=usage.prompt_token_count or 0,
        output_tokens=(usage.candidates_token_count or 0) + (usage.thoughts_token_count or 0),
    )
