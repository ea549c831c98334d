"""What the control panel sets: whether the canary runs, how often, where, and with which faults."""

from collections.abc import Mapping
from enum import StrEnum
from typing import Annotated, NamedTuple, get_args

from pydantic import Field, ValidationError

from backend.core.faults import Faults, OfOrchestrator, OfPlatform, OfTool, OfWeather
from backend.domain.value import Value
from backend.memory.controls import read_control, write_control
from backend.memory.store import Store

CONTROL = "canary"
CUSTOM = "Custom"
BOTH_AGENTS = "both agents: error"
Percent = Annotated[int, Field(ge=0, le=100)]


class Depth(StrEnum):
    NORMAL = "normal"
    SHALLOW = "shallow"
    DEEP = "deep"


TROUBLES: Mapping[str, Mapping[str, object]] = {
    **{f"weather: {kind}": {"weather": {"type": kind}} for kind in get_args(OfWeather)},
    **{f"events: {kind}": {"events": {"type": kind}} for kind in get_args(OfTool)},
    BOTH_AGENTS: {"weather": {"type": "error"}, "events": {"type": "error"}},
    **{f"orchestrator: {kind}": {"orchestrator": kind} for kind in get_args(OfOrchestrator)},
    **{f"platform: {kind}": {"platforms": {"*": {"type": kind}}} for kind in get_args(OfPlatform)},
}
"""The faults that have a slider, by name. A platform fault is aimed at one platform of the case."""


class Mix(Value):
    interval_seconds: float = Field(default=30, ge=0, le=86400)
    faulty_percent: Percent = 0
    weights: Mapping[str, Percent] = Field(default_factory=lambda: dict.fromkeys(TROUBLES, 50))
    """How likely each of TROUBLES is in a faulty run, against the others."""
    depths: Mapping[Depth, Percent] = {Depth.NORMAL: 60, Depth.SHALLOW: 25, Depth.DEEP: 15}


PRESETS: Mapping[str, Mix] = {
    "All Clean": Mix(),
    "Default": Mix(faulty_percent=50),
    "Latency Spike": Mix(interval_seconds=15, faulty_percent=70, weights={"weather: high_latency": 100}),
    "Chaos": Mix(interval_seconds=10, faulty_percent=100),
    "Cascading Failure": Mix(interval_seconds=10, faulty_percent=100, weights={BOTH_AGENTS: 100}),
    "Deep Traces": Mix(interval_seconds=60, depths={Depth.DEEP: 100}),
}


class Calls(NamedTuple):
    paid: float
    """To a source that counts them, such as SerpApi or Tavily."""
    model: float


# The most that a case of each depth makes when nothing is cached.
CALLS = {Depth.SHALLOW: Calls(1, 2), Depth.NORMAL: Calls(4, 2), Depth.DEEP: Calls(24, 8)}


class Panel(Value):
    running: bool = False
    real_sources: bool = False
    real_models: bool = False
    mix: Mix = PRESETS["Default"]

    @property
    def preset(self) -> str:
        return next((name for name, mix in PRESETS.items() if mix == self.mix), CUSTOM)

    @property
    def spends(self) -> bool:
        return self.real_sources or self.real_models

    def spending(self) -> str:
        """The calls to expect in an hour, in a sentence."""
        depths, runs = self.mix.depths, 3600 / max(self.mix.interval_seconds, 1)
        runs_a_share = runs / (sum(depths.values()) or 1)
        spent = []
        if self.real_sources:
            paid = runs_a_share * sum(share * CALLS[depth].paid for depth, share in depths.items())
            spent.append(f"{paid:,.0f} calls to paid sources")
        if self.real_models:
            model = runs_a_share * sum(share * CALLS[depth].model for depth, share in depths.items())
            spent.append(f"{model:,.0f} calls to models")
        cost = f"up to {' and '.join(spent)}" if spent else "no quota spent"
        return f"{runs:,.0f} runs an hour, with {cost}."


def faults_of(trouble: str, platform: str | None) -> Faults:
    faults = Faults.model_validate(TROUBLES[trouble])
    return faults.but(platforms={platform or name: fault for name, fault in faults.platforms.items()})


async def load_panel(store: Store) -> Panel:
    try:
        return Panel.model_validate_json(await read_control(store, CONTROL) or "{}")
    except ValidationError:  # an unreadable panel leaves the canary off
        return Panel()


async def save_panel(store: Store, panel: Panel) -> None:
    await write_control(store, CONTROL, panel.model_dump_json())
