"""Bedrock's Converse, through boto3, which blocks and so runs in a thread."""

import logging
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import groupby
from typing import Any

import boto3
import botocore.session
from botocore import UNSIGNED, exceptions
from botocore.config import Config

from backend.core.settings import Settings, is_local, revealed
from backend.core.threads import off_loop
from backend.providers.conversation import Json, ToolCall, ToolSpec, Turn, call_id, compact, system_text
from backend.providers.failures import Failure, ProviderError, refusal
from backend.providers.wire import Completion, Prompt

ABANDONED_THREAD_SECONDS = 300
REPLY_TOOL = "reply"
CHECK_CREDENTIALS = "check the AWS_* settings"
# Left to read AWS_PROFILE itself, botocore takes an empty one for a name, and a container is given it empty.
PROFILE_FROM_SETTINGS = {"profile": (None, "AWS_DEFAULT_PROFILE", None, None)}
FLAWS = {
    **dict.fromkeys(("max_tokens", "model_context_window_exceeded"), Failure.CUT_OFF),
    **dict.fromkeys(("guardrail_intervened", "content_filtered"), Failure.BLOCKED),
    **dict.fromkeys(("malformed_tool_use", "malformed_model_output"), Failure.INVALID),
}


class Bedrock:
    def __init__(self, settings: Settings, address: str) -> None:
        # At DEBUG it prints each request's headers, tokens and all.
        logging.getLogger("botocore").setLevel(logging.WARNING)
        # botocore reads a bearer token only from the process's environment, and ours may be in `.env`.
        self._token = revealed(settings.aws_bearer_token_bedrock)
        config = Config(
            retries={"total_max_attempts": 1},
            read_timeout=ABANDONED_THREAD_SECONDS,
            signature_version=UNSIGNED if self._token else "v4",
            proxies={} if is_local(address) else None,
            defaults_mode="standard",  # "auto" would ask the instance metadata service
        )
        with _errors_named():
            session = boto3.Session(
                aws_access_key_id=revealed(settings.aws_access_key_id),
                aws_secret_access_key=revealed(settings.aws_secret_access_key),
                aws_session_token=revealed(settings.aws_session_token),
                profile_name=settings.aws_profile,
                botocore_session=botocore.session.Session(PROFILE_FROM_SETTINGS),
            )
            self._client = session.client(
                "bedrock-runtime",
                region_name=settings.aws_region or session.region_name or "us-east-1",
                endpoint_url=address if "bedrock" in settings.base_urls else None,
                config=config,
            )
        if self._token:
            self._client.meta.events.register("before-send", self._authorise)

    async def complete(self, model: str, prompt: Prompt) -> Completion:
        request = _request(model, prompt)
        with _errors_named():
            response = await off_loop(lambda: self._client.converse(**request))
        blocks, usage = response["output"]["message"]["content"], response.get("usage", {})
        calls = tuple(
            ToolCall(id=call_id(use.get("toolUseId")), name=use["name"], arguments=use.get("input") or {})
            for block in blocks
            if (use := block.get("toolUse"))
        )
        text = "".join(block.get("text", "") for block in blocks)
        if prompt.schema and calls:
            text, calls = compact(calls[0].arguments), ()
        return Completion(
            turn=Turn("assistant", text, tool_calls=calls),
            flaw=FLAWS.get(response.get("stopReason")),
            input_tokens=usage.get("inputTokens", 0),
            output_tokens=usage.get("outputTokens", 0),
        )

    async def aclose(self) -> None:
        self._client.close()

    def _authorise(self, request: Any, **_: Any) -> None:
        request.headers["Authorization"] = f"Bearer {self._token}"


@contextmanager
def _errors_named() -> Iterator[None]:
    try:
        yield
    except exceptions.ClientError as error:
        sent = error.response["ResponseMetadata"]
        said = {"message": error.response.get("Error", {}).get("Message", "")}
        refused = refusal(sent["HTTPStatusCode"], said, sent.get("HTTPHeaders", {}))
        if refused.failure is Failure.BAD_KEY:
            refused.note = CHECK_CREDENTIALS
        raise refused from None
    except (exceptions.ConnectionError, exceptions.HTTPClientError):
        raise ProviderError(Failure.UNREACHABLE) from None
    except (exceptions.ParamValidationError, exceptions.InvalidRegionError) as error:
        raise ProviderError(Failure.REJECTED, str(error)) from None
    except exceptions.BotoCoreError as error:  # no credentials, no such profile, a lapsed sign-in
        raise ProviderError(Failure.BAD_KEY, f"{type(error).__name__}; {CHECK_CREDENTIALS}") from None


def _request(model: str, prompt: Prompt) -> Json:
    spoken = (turn for turn in prompt.turns if turn.role != "system" and _blocks(turn))
    request: Json = {
        "modelId": model,
        # Roles must alternate.
        "messages": [
            {"role": role, "content": [block for turn in turns for block in _blocks(turn)]}
            for role, turns in groupby(spoken, lambda t: "assistant" if t.role == "assistant" else "user")
        ],
        "inferenceConfig": {"maxTokens": prompt.max_tokens},
    }
    if system := system_text(prompt.turns):
        request["system"] = [{"text": system}]
    if prompt.tools:
        request["toolConfig"] = {"tools": [_tool(tool) for tool in prompt.tools]}
    if prompt.schema:
        # Its own structured output can take minutes to compile a new schema, and a forced tool does not.
        reply = ToolSpec(name=REPLY_TOOL, description="Give your answer.", parameters=prompt.schema)
        request["toolConfig"] = {"tools": [_tool(reply)], "toolChoice": {"tool": {"name": REPLY_TOOL}}}
    return request


def _tool(tool: ToolSpec) -> Json:
    description = tool.description or tool.name  # it may not be empty
    schema = {"json": tool.parameters}
    return {"toolSpec": {"name": tool.name, "description": description, "inputSchema": schema}}


def _blocks(turn: Turn) -> list[Json]:
    """Blank text is refused anywhere."""
    if turn.answers:
        content = [{"text": turn.text.strip() or "(nothing)"}]
        return [{"toolResult": {"toolUseId": turn.answers.id, "content": content}}]
    text: list[Json] = [{"text": turn.text}] if turn.text.strip() else []
    return text + [
        {"toolUse": {"toolUseId": c.id, "name": c.name, "input": c.arguments}} for c in turn.tool_calls
    ]
