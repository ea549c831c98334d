"""The interface between the router and an adapter."""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, Literal, Protocol

from backend.core.network import tls
from backend.core.settings import is_local
from backend.domain.value import Value
from backend.providers.conversation import Json, ToolSpec, Turn, compact
from backend.providers.failures import Failure

# Cut as a tokeniser would, but finer, so that the estimate errs on the high side.
TOKEN = re.compile(r" ?[A-Za-z]{1,6}|\d{1,3}| ?[!-/:-@\[-`{-~]{1,2}|\s+|.")
TEMPLATE_TOKENS = 150
TURN_TOKENS = 8
QUOTA_HEADER = re.compile(r"x-ratelimit-remaining-(requests|tokens)(?:-(minute|hour|day))?")


@dataclass(frozen=True)
class Prompt:
    turns: tuple[Turn, ...]
    max_tokens: int
    tools: tuple[ToolSpec, ...] = ()
    schema: Json | None = None
    """For the provider to enforce."""
    json_mode: bool = False
    """Any JSON object; what it must hold is said in the turns."""

    def estimated_tokens(self) -> int:
        texts = [turn.text for turn in self.turns]
        texts += [call.name + compact(call.arguments) for turn in self.turns for call in turn.tool_calls]
        texts += [tool.model_dump_json() for tool in self.tools]
        texts.append(compact(self.schema))
        overhead = TEMPLATE_TOKENS + TURN_TOKENS * len(self.turns)
        return overhead + sum(len(TOKEN.findall(text)) for text in texts)


class Quota(Value):
    unit: Literal["requests", "tokens"]
    window: str | None
    """`minute`, `hour` or `day`, where the header names one."""
    remaining: int
    limit: int | None


class Completion(Value):
    """A reply that arrived as a success. It spent tokens even if it has a `flaw`."""

    turn: Turn
    flaw: Failure | None = None
    input_tokens: int = 0
    output_tokens: int = 0
    quotas: tuple[Quota, ...] = ()


class Adapter(Protocol):
    """One wire format. Built in a thread, since that imports an SDK. Refusals are `ProviderError`s."""

    async def complete(self, model: str, prompt: Prompt) -> Completion: ...

    async def aclose(self) -> None: ...


def quotas_in(headers: Mapping[str, str]) -> tuple[Quota, ...]:
    quotas = []
    for name, remaining in headers.items():
        if (found := QUOTA_HEADER.fullmatch(name.lower())) and remaining.isdecimal():
            limit = headers.get(found[0].replace("remaining", "limit"), "")
            known = int(limit) if limit.isdecimal() else None
            quotas.append(Quota(unit=found[1], window=found[2], remaining=int(remaining), limit=known))
    return tuple(quotas)


def http_options(address: str) -> dict[str, Any]:
    """Neither a redirect nor a proxy may carry a local request, or a key, to another host.

    There is no timeout because the router keeps the time.
    """
    return {"follow_redirects": False, "trust_env": not is_local(address), "timeout": None, "verify": tls()}
