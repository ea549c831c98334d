"""What a tool does to the user's stored data, which an MCP client is told so that it can ask first."""

from collections.abc import Callable
from typing import Literal, TypeVar

Effect = Literal["reads", "adds", "alters"]
F = TypeVar("F", bound=Callable[..., object])


def with_effect(effect: Effect) -> Callable[[F], F]:
    def declare(tool: F) -> F:
        vars(tool)["effect"] = effect
        return tool

    return declare


def effect_of(tool: Callable[..., object]) -> Effect:
    return getattr(tool, "effect", "reads")
