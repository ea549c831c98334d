"""The input and the result of one browser visit."""

from collections.abc import Callable, Coroutine, Sequence
from dataclasses import dataclass
from typing import Any

from pydantic import BaseModel

from backend.llm import Turn


@dataclass(frozen=True)
class Visit:
    url: str
    is_enough: Callable[[str, str], Coroutine[Any, Any, bool]]
    """Given the page's HTML and address. It may raise, which ends the visit."""
    task: str | None
    """For the agent, if the page as first rendered is not enough. None: there is no model to drive it."""
    think: Callable[[Sequence[Turn], type[BaseModel], float], Coroutine[Any, Any, BaseModel | None]]
    say: Callable[[str], None]
    show: Callable[[bytes], None]
    """Given each new JPEG of the screen."""


@dataclass(frozen=True)
class Seen:
    html: str
    url: str
    typed: tuple[str, ...] = ()
    """What the agent entered or chose."""
