"""Provider-neutral types for a conversation with a model."""

import json
import re
import secrets
from collections.abc import Sequence
from typing import Any, Literal

from pydantic import Field

from backend.domain.value import Value

Json = dict[str, Any]


class ToolSpec(Value):
    name: str
    description: str = ""
    parameters: Json = Field(default_factory=lambda: {"type": "object", "properties": {}})
    """A JSON Schema, as an MCP server lists it."""


class ToolCall(Value):
    id: str
    name: str
    arguments: Json
    signature: str | None = None
    """Gemini's record of its reasoning. It refuses a history that has lost it."""

    def result(self, text: str) -> "Turn":
        """The turn that answers this call."""
        return Turn(role="tool", text=text, answers=self)


class Turn(Value):
    role: Literal["system", "user", "assistant", "tool"]
    text: str = ""
    tool_calls: tuple[ToolCall, ...] = ()
    answers: ToolCall | None = None
    """On a `tool` turn, the call whose result this is."""

    def __init__(self, role: str, text: str = "", **fields: Any) -> None:
        # Half a surrogate pair, as pages and terminals can yield, cannot be sent as UTF-8.
        super().__init__(role=role, text=text.encode(errors="replace").decode(), **fields)
        if (self.role == "tool") != (self.answers is not None):
            raise ValueError("a tool turn, and no other, answers a call: make it with call.result(text)")


def call_id(given: object = None) -> str:
    """An id that every provider accepts back. Some send none, and Bedrock is strict about the form."""
    if isinstance(given, str) and re.fullmatch(r"[\w-]{1,40}", given, re.ASCII):
        return given
    return f"call_{secrets.token_hex(6)}"


def compact(value: Any) -> str:
    return json.dumps(value, ensure_ascii=False, separators=(",", ":"))


def system_text(turns: Sequence[Turn]) -> str:
    return "\n\n".join(turn.text for turn in turns if turn.role == "system" and turn.text)


def with_instruction(turns: Sequence[Turn], instruction: str) -> tuple[Turn, ...]:
    """Many chat templates take only one system turn, and only at the start."""
    system = Turn("system", f"{system_text(turns)}\n\n{instruction}".strip())
    return system, *(turn for turn in turns if turn.role != "system")


def without_tools(turns: Sequence[Turn]) -> tuple[Turn, ...]:
    """Tool turns retold as text: Bedrock refuses them in a request that offers no tools."""

    def retold(turn: Turn) -> Turn:
        if turn.answers:
            return Turn("user", f"Result of {turn.answers.name}:\n{turn.text}")
        calls = (f"I called {call.name} with {compact(call.arguments)}." for call in turn.tool_calls)
        return Turn(turn.role, "\n".join(filter(None, (turn.text, *calls))))

    return tuple(map(retold, turns))
