"""What the Operations page shows, worked out from spans."""

import math
from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any, Literal, NamedTuple, TypeVar

from pydantic import TypeAdapter

from backend.core import span_names
from backend.core.span_names import Step
from backend.llm import Quota
from backend.memory.spans import SpanRecord

Traffic = Literal["all", "real", "demo", "injected"]
K = TypeVar("K", bound=Hashable)


class Figures(NamedTuple):
    calls: int
    errors: int
    p50: float
    p95: float
    p99: float
    """In seconds."""

    @property
    def error_rate(self) -> float:
        return self.errors / self.calls


class ModelUse(NamedTuple):
    requests: int = 0
    failures: int = 0
    input_tokens: int = 0
    output_tokens: int = 0
    quotas: tuple[Quota, ...] = ()
    """As of the last reply that gave any."""


@dataclass(frozen=True)
class Report:
    spans: Sequence[SpanRecord]
    """Newest first."""

    def of(self, traffic: Traffic) -> "Report":
        return Report([span for span in self.spans if traffic in ("all", traffic_of(span))])

    def runs(self) -> list[SpanRecord]:
        """Those that somebody asked for, and not the searches inside a plan."""
        return [s for s in self._kind(Step.RUN) if s.attributes.get(span_names.CALLER) in (None, Step.CANARY)]

    def failures(self) -> dict[str, list[str]]:
        """The steps that failed, by trace."""
        failed: dict[str, list[str]] = defaultdict(list)
        for span in reversed(self.spans):
            is_step = span.kind not in (Step.RUN, Step.CANARY, Step.MCP)
            if span.error and is_step and span.actor not in failed[span.trace_id]:
                failed[span.trace_id].append(span.actor)
        return failed

    def cache_hit_rate(self) -> float | None:
        hits = _values(self.spans, span_names.CACHE_HIT)
        return sum(hits) / len(hits) if hits else None

    def steps(self) -> dict[tuple[str, str], Figures]:
        """By kind and name."""
        timed = (span for span in self.spans if span.kind not in (Step.MCP, Step.CANARY))
        return _grouped(timed, lambda span: (span.kind, label_of(span)))

    def edges(self) -> dict[tuple[str, str], Figures]:
        """By caller and callee. An agent that only calculates, and has not failed, is left off."""
        called = (span for span in self.spans if span_names.CALLER in span.attributes)
        calls = [span for span in called if span.attributes.get(span_names.TIER) != "cache"]
        busy = {*_values(calls, span_names.CALLER), *(span.actor for span in calls if span.error)}
        shown = (span for span in calls if span.kind != Step.AGENT or span.actor in busy)
        return _grouped(shown, lambda span: (str(span.attributes[span_names.CALLER]), span.actor))

    def model_use(self, provider: str) -> ModelUse:
        calls = [span for span in self._kind(Step.MODEL) if span.actor == provider]
        quotas = next(iter(_values(calls, span_names.QUOTAS)), "[]")
        return ModelUse(
            requests=len(calls),
            failures=sum(span.error is not None for span in calls),
            input_tokens=sum(_values(calls, span_names.INPUT_TOKENS)),
            output_tokens=sum(_values(calls, span_names.OUTPUT_TOKENS)),
            quotas=TypeAdapter(tuple[Quota, ...]).validate_json(quotas),
        )

    def _kind(self, step: Step) -> Iterator[SpanRecord]:
        return (span for span in self.spans if span.kind == step)


def traffic_of(span: SpanRecord) -> Traffic:
    if span.attributes.get(span_names.INJECTED):
        return "injected"
    return "demo" if span.attributes.get(span_names.DEMO) else "real"


def label_of(span: SpanRecord) -> str:
    if span.kind == Step.TIER:
        return f"{span.actor}: {span.attributes[span_names.TIER]}"
    if span.kind == Step.MODEL:
        return f"{span.actor}: {span.attributes[span_names.REQUEST_MODEL]}"
    return span.name if span.kind == Step.MCP else span.actor


def figures(spans: Sequence[SpanRecord]) -> Figures:
    """Percentiles are by nearest rank, so each is a time that was really taken."""
    times = sorted(span.seconds for span in spans)
    p50, p95, p99 = (times[math.ceil(len(times) * percent / 100) - 1] for percent in (50, 95, 99))
    return Figures(len(spans), sum(span.error is not None for span in spans), p50, p95, p99)


def in_call_order(trace: Sequence[SpanRecord]) -> list[tuple[int, SpanRecord]]:
    """Each span under its parent, with its depth. One whose parent is not here stands at the top."""
    known, children = {span.span_id for span in trace}, defaultdict(list)
    for span in sorted(trace, key=lambda span: span.started_at):
        children[span.parent_id if span.parent_id in known else None].append(span)

    def under(parent: str | None, depth: int) -> Iterator[tuple[int, SpanRecord]]:
        for span in children[parent]:
            yield depth, span
            yield from under(span.span_id, depth + 1)

    return list(under(None, 0))


def _grouped(spans: Iterable[SpanRecord], key: Callable[[SpanRecord], K]) -> dict[K, Figures]:
    groups = defaultdict(list)
    for span in spans:
        groups[key(span)].append(span)
    return {name: figures(group) for name, group in groups.items()}


def _values(spans: Iterable[SpanRecord], name: str) -> list[Any]:
    return [span.attributes[name] for span in spans if name in span.attributes]
