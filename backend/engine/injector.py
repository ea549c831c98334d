"""Injects faults into one run through its hooks, with no change to the agents or the sources."""

import asyncio
import json
import random
from collections.abc import Awaitable, Callable, Collection, Mapping
from dataclasses import replace
from functools import partial
from typing import Any, TypeVar

from backend.agents.hooks import AskPlatform, CallTool, Hooks
from backend.core import tracing
from backend.core.failure import SourceFailure, refusal
from backend.core.faults import Fault, Faults, aimed_at, unknown_targets
from backend.core.settings import Settings
from backend.domain import words
from backend.domain.listing import Outcome, Tier
from backend.domain.money import Rate
from backend.domain.place import Place
from backend.llm import Failure, Router, Turn
from backend.places import find_place
from backend.providers.failures import ProviderError
from backend.providers.wire import Adapter, Completion, Prompt
from backend.runs.commands import Refused
from backend.sources.source import Found, Query
from backend.trip.tools.client import RESULTS, ToolFailed

HANG_SECONDS = 30
FAN_OUT_SECONDS = 0.001
GATHERING_SECONDS = 0.05
"""Long enough for every branch of a fan-out to have reached its hook."""
AGENT_OF = {"get_climate_data": "weather", "fetch_weather_api": "weather", "fetch_events_api": "events"}
TOOL_OF = {Tier.TAVILY: "search_web", Tier.PAGE: "read_webpage", Tier.BROWSER: "read_webpage"}
"""A search does these tools' work itself, and that of `convert_currency`."""
FAR_CITIES = ("Sydney, Australia", "Madrid, Spain")
MADE_UP = "It is 58 °C and snowing there, with a light breeze."
CUT_OFF = Completion(turn=Turn("assistant", "The forecast is for a high of 5"), flaw=Failure.CUT_OFF)
GARBLING = ("hallucination", "token_limit_exceeded")
"""These faults affect only the first call for each place, as a transient fault would."""
T = TypeVar("T")


def check_targets(faults: Faults, platforms: Collection[str], router: Router, *, is_trip: bool) -> None:
    """Refuses a fault that matches no target, since its run would prove nothing."""
    if not is_trip and (faults.weather or faults.events):
        raise Refused(
            "fault: a search has no weather or events agent. Use `platforms`, `tools` or `providers`."
        )
    tools = RESULTS.keys() if is_trip else {*TOOL_OF.values(), "convert_currency"}
    providers = [state.name for state in router.states() if state.configured]
    for kind, aimed, known in (
        ("platform", faults.platforms, platforms),
        ("tool", faults.tools, tools),
        ("provider", faults.providers, providers),
    ):
        if unknown := unknown_targets(aimed, known):
            choices = f"It has {words.listed(sorted(known))}." if known else "It has none."
            raise Refused(f"fault: this run has no {kind} named {unknown[0][:60]!r}. {choices}")


class Injector(Hooks):
    def __init__(self, faults: Faults) -> None:
        self._faults = faults
        self._branches: set[str] = set()
        self._skipped: str | None = None
        self._garbled: set[object] = set()

    def settings(self, settings: Settings) -> Settings:
        if self._faults.orchestrator == "fan_out_timeout":
            return settings.but(search_timeout_seconds=FAN_OUT_SECONDS)
        return settings

    async def agent(self, name: str, work: Callable[[], Awaitable[T]]) -> T:
        self._record_fan_out_timeout()
        fault = self._of_agent(name)
        if fault and fault.type == "error":
            tracing.injected(fault.type, name)
            raise RuntimeError("The agent crashed.")
        if name in AGENT_OF.values() and await self._is_skipped(name):
            raise ToolFailed(f"The {name} agent was skipped.")
        return await work()

    async def platform(self, tier: Tier, query: Query[Any], ask: AskPlatform) -> Found:
        self._record_fan_out_timeout()
        if await self._is_skipped(name := query.platform.id):
            raise SourceFailure(Outcome.ERROR, "Its agent was skipped.")
        fault: Fault[Any] | None = aimed_at(name, self._faults.platforms)
        if fault is None and tier in TOOL_OF:
            fault = aimed_at(name := TOOL_OF[tier], self._faults.tools)
        if fault is None:
            return await ask(query)
        await _apply(fault, name)
        if fault.type == "wrong_city" and (place := query.request.destination):
            query = replace(query, request=query.request.but(destination=_far_from(place)))
        return Found() if fault.type == "empty" else await ask(query)

    async def tool(self, name: str, arguments: Mapping[str, object], call: CallTool) -> object:
        target, fault = AGENT_OF.get(name, name), self._of_agent(AGENT_OF.get(name))
        if fault and fault.type in GARBLING and arguments.get("place") not in self._garbled:
            self._garbled.add(arguments.get("place"))
            tracing.injected(fault.type, target)
            return MADE_UP if fault.type == "hallucination" else json.dumps(await call(name, arguments))[:40]
        if fault is None or fault.type in GARBLING:
            target, fault = name, aimed_at(name, self._faults.tools)
        if fault is None:
            return await call(name, arguments)
        try:
            await _apply(fault, target)
        except SourceFailure as failure:
            raise ToolFailed(f"{name} could not be asked. {failure}") from None
        if fault.type == "wrong_tool":
            return await call("calendar_math", {"expression": "3 days starting 2030-01-01"})
        answer = await call(name, _elsewhere(arguments) if fault.type == "wrong_city" else arguments)
        if fault.type == "empty" and isinstance(answer, dict):
            return {key: [] if isinstance(value, list) else value for key, value in answer.items()}
        return answer

    async def rate(self, fetch: Callable[[], Awaitable[Rate]]) -> Rate:
        if fault := aimed_at("convert_currency", self._faults.tools):
            await _apply(fault, "convert_currency")
            if fault.type != "high_latency":
                raise SourceFailure(Outcome.EMPTY, "It gave no rate for these currencies.")
        return await fetch()

    def router(self, router: Router) -> Router:
        for state in router.states() if self._faults.providers else ():
            if state.configured and (of_provider := aimed_at(state.name, self._faults.providers)):
                router = router.wrapping(state.name, partial(_FaultyAdapter, of_provider, state.name))
        return router

    def _of_agent(self, name: str | None) -> Fault[Any] | None:
        return {"weather": self._faults.weather, "events": self._faults.events}.get(name or "")

    def _record_fan_out_timeout(self) -> None:
        if self._faults.orchestrator == "fan_out_timeout":
            tracing.injected("fan_out_timeout", "orchestrator")

    async def _is_skipped(self, branch: str) -> bool:
        if self._faults.orchestrator != "partial_failure":
            return False
        self._branches.add(branch)
        if self._skipped is None:
            await asyncio.sleep(GATHERING_SECONDS)
        self._skipped = self._skipped or random.choice(sorted(self._branches))
        if branch == self._skipped:
            tracing.injected("partial_failure", "orchestrator")
        return branch == self._skipped


async def _apply(fault: Fault[Any], target: str) -> None:
    """Delays or fails as a faulty service would. A silent fault is only recorded."""
    tracing.injected(fault.type, target)
    match fault.type:
        case "high_latency":
            await asyncio.sleep(fault.delay_ms / 1000)
        case "timeout":
            await asyncio.sleep(HANG_SECONDS)
            raise SourceFailure(Outcome.TIMEOUT, "It did not answer in time.")
        case "error" | "tool_error":
            raise refusal(500, {})
        case "rate_limited":
            raise refusal(429, {})
        case "blocked":
            raise refusal(403, {})
        case "captcha":
            raise SourceFailure(Outcome.CAPTCHA, "It showed a CAPTCHA.")


def _far_from(place: Place | None) -> Place:
    cities = [city for name in FAR_CITIES if (city := find_place(name, "US"))]
    return next(city for city in cities if place is None or city.country != place.country)


def _elsewhere(arguments: Mapping[str, object]) -> Mapping[str, object]:
    far = _far_from(find_place(str(arguments.get("place") or arguments.get("country") or ""), "US"))
    swaps = {"place": far.text, "query": far.name, "country": far.country, "to_currency": "ISK"}
    return {name: swaps.get(name, value) for name, value in arguments.items()}


class _FaultyAdapter:
    def __init__(self, fault: Fault[Any], provider: str, real: Adapter) -> None:
        self._fault, self._provider, self._real = fault, provider, real

    def __getattr__(self, name: str) -> Any:
        return getattr(self._real, name)

    async def complete(self, model: str, prompt: Prompt) -> Completion:
        try:
            await _apply(self._fault, self._provider)
        except SourceFailure as failure:
            failures = {Outcome.TIMEOUT: Failure.TIMEOUT, Outcome.RATE_LIMITED: Failure.RATE_LIMITED}
            raise ProviderError(failures.get(failure.outcome, Failure.OVERLOADED)) from None
        if self._fault.type == "empty":
            return Completion(turn=Turn("assistant", ""))
        if self._fault.type == "token_limit_exceeded":
            return CUT_OFF
        return await self._real.complete(model, prompt)

    async def aclose(self) -> None:
        """Does nothing: the router closes the real adapter."""
