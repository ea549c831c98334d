"""The faults that a request may ask for. `injector.py` carries them out."""

from collections.abc import Collection, Mapping
from typing import Generic, Literal, TypeVar

from pydantic import ConfigDict, Field

from backend.domain.value import Value

Loud = Literal["error", "rate_limited", "high_latency", "timeout", "empty"]
OfTool = Literal[Loud, "tool_error", "wrong_city"]
OfWeather = Literal[OfTool, "hallucination", "token_limit_exceeded", "wrong_tool"]
OfPlatform = Literal[Loud, "blocked", "captcha", "wrong_city"]
OfProvider = Literal[Loud, "token_limit_exceeded"]
OfOrchestrator = Literal["partial_failure", "fan_out_timeout"]
Kind = TypeVar("Kind", bound=str)
EVERY = "*"


class Fault(Value, Generic[Kind]):
    model_config = ConfigDict(extra="forbid")

    type: Kind
    delay_ms: int = Field(default=2000, ge=0, le=120_000)
    """How long `high_latency` waits."""


class Faults(Value):
    model_config = ConfigDict(extra="forbid")

    weather: Fault[OfWeather] | None = None
    events: Fault[OfTool] | None = None
    orchestrator: OfOrchestrator | None = None
    platforms: Mapping[str, Fault[OfPlatform]] = Field(default_factory=dict)
    """By id. Here and below, `*` stands for every one."""
    tools: Mapping[str, Fault[OfTool]] = Field(default_factory=dict)
    providers: Mapping[str, Fault[OfProvider]] = Field(default_factory=dict)

    def __bool__(self) -> bool:
        return any(vars(self).values())


def aimed_at(name: str, faults: Mapping[str, Fault[Kind]]) -> Fault[Kind] | None:
    return faults.get(name) or faults.get(EVERY)


def unknown_targets(faults: Mapping[str, object], known: Collection[str]) -> list[str]:
    """The names in the faults that match no target."""
    return [name for name in faults if name not in known and not (name == EVERY and known)]
