"""Spans for runs, agents, tiers, models and tools. `engine/exporters.py` exports them."""

import asyncio
import functools
from collections.abc import Awaitable, Callable, Iterator, Mapping
from contextlib import AbstractContextManager, contextmanager
from contextvars import ContextVar
from dataclasses import dataclass, field
from typing import ParamSpec, Protocol, TypeVar

from opentelemetry import context, trace
from opentelemetry.trace import Span, SpanKind, StatusCode
from opentelemetry.util.types import AttributeValue
from pydantic_core import to_json

from backend import __version__
from backend.core import span_names
from backend.core.settings import Settings
from backend.core.span_names import Step
from backend.domain.answer import Answer, Status

LONGEST_CONTENT = 16_000
LONGEST_DETAIL = 300
P = ParamSpec("P")
T = TypeVar("T")
Attributes = Mapping[str, AttributeValue]

_tracer = trace.get_tracer("vouch", __version__)


@dataclass(frozen=True)
class RunScope:
    """What the spans of one run have in common, and what they gather for its own span."""

    attributes: Attributes
    settings: Settings
    faults: set[str] = field(default_factory=set)
    checks: set[str] = field(default_factory=set)


_run: ContextVar[RunScope | None] = ContextVar("run", default=None)
_actor: ContextVar[str | None] = ContextVar("actor", default=None)


def run_attributes() -> Attributes:
    scope = _run.get()
    return scope.attributes if scope else {}


@contextmanager
def span(
    name: str, step: Step, actor: str, attributes: Attributes, started_ns: int | None = None
) -> Iterator[Span]:
    """`actor` is who does the work, as the service map shows it."""
    given = {span_names.STEP: step.value, span_names.ACTOR: actor, **run_attributes(), **attributes}
    if caller := _actor.get():
        given[span_names.CALLER] = caller
    kind = SpanKind.CLIENT if step in (Step.MODEL, Step.TIER) else SpanKind.INTERNAL
    current = _tracer.start_span(name, kind=kind, attributes=given, start_time=started_ns)
    attached, acting = context.attach(trace.set_span_in_context(current)), _actor.set(actor)
    try:
        yield current
    except asyncio.CancelledError:
        current.set_attribute(span_names.OUTCOME, "cancelled")
        raise
    except Exception as error:  # its own words may hold a key or a user's text, so only its type is kept
        failed(getattr(error, "check", type(error).__name__))
        raise
    finally:
        _actor.reset(acting)
        context.detach(attached)
        current.end()


class Traced(Protocol):
    """An answer, or a trip's brief, which is not stored and so has no ids."""

    @property
    def demo(self) -> bool: ...

    @property
    def injected(self) -> bool: ...


@contextmanager
def run_scope(run: Traced, owner: str, settings: Settings) -> Iterator[RunScope]:
    """Marks the spans made inside it as this run's. A run inside another, such as a plan's search, is a part of it."""
    common: dict[str, AttributeValue] = {
        span_names.USER: owner,
        span_names.DEMO: run.demo,
        span_names.INJECTED: run.injected,
    }
    if isinstance(run, Answer):
        common[span_names.RUN] = run.run_id
        if run.session_id:
            common |= {span_names.SESSION: run.session_id, span_names.CONVERSATION: run.session_id}
    scope = _run.get() or RunScope(common, settings)
    running = _run.set(scope)
    try:
        yield scope
    finally:
        _run.reset(running)


@contextmanager
def run_span(workflow: str, run: Traced, owner: str, settings: Settings) -> Iterator[Span]:
    operation = {span_names.OPERATION: "invoke_workflow"}
    with (
        run_scope(run, owner, settings) as scope,
        span(f"invoke_workflow {workflow}", Step.RUN, workflow, operation) as root,
    ):
        try:
            yield root
        finally:
            gathered = {span_names.FAULTS: sorted(scope.faults), span_names.CHECKS: sorted(scope.checks)}
            root.set_attributes(gathered)


def concluded(status: Status, category: str | None, asked: str, answer: str) -> None:
    """Records a run's outcome on its span."""
    note({span_names.STATUS: status.value, span_names.PARTIAL: status is Status.PARTIAL})
    note({span_names.CATEGORY: category or ""})
    content(span_names.INPUT_MESSAGES, lambda: [message("user", asked)])
    content(span_names.OUTPUT_MESSAGES, lambda: [message("assistant", answer)])
    if status is Status.FAILED:
        failed("failed")


def agent_span(name: str) -> AbstractContextManager[Span]:
    attributes = {span_names.OPERATION: "invoke_agent", span_names.AGENT: name}
    return span(f"invoke_agent {name}", Step.AGENT, name, attributes)


def tool_span(name: str) -> AbstractContextManager[Span]:
    attributes = {span_names.OPERATION: "execute_tool", span_names.TOOL: name}
    return span(f"execute_tool {name}", Step.TOOL, name, attributes)


def traced(node: Callable[P, Awaitable[T]]) -> Callable[P, Awaitable[T]]:
    """Wraps a graph node in a span named for its agent."""

    @functools.wraps(node)
    async def within_span(*args: P.args, **kwargs: P.kwargs) -> T:
        with agent_span(node.__name__):
            return await node(*args, **kwargs)

    return within_span


def trace_id() -> str | None:
    ids = trace.get_current_span().get_span_context()
    return trace.format_trace_id(ids.trace_id) if ids.is_valid else None


def note(attributes: Attributes) -> None:
    trace.get_current_span().set_attributes(attributes)


def content(name: str, value: Callable[[], object]) -> None:
    """Records message content on a span. It is computed and kept only if the operator has asked for it."""
    scope = _run.get()
    if scope and scope.settings.otel_instrumentation_genai_capture_message_content:
        note({name: scope.settings.redact(to_json(value(), fallback=str).decode())[:LONGEST_CONTENT]})


def message(role: str, text: str) -> dict[str, object]:
    return {"role": role, "parts": [{"type": "text", "content": text}]}


def failed(kind: str, detail: str = "") -> None:
    """Marks a span as failed. `detail` must be safe to show a user."""
    note({span_names.ERROR: kind} | ({span_names.DETAIL: detail[:LONGEST_DETAIL]} if detail else {}))
    trace.get_current_span().set_status(StatusCode.ERROR)


def caught(check: str) -> None:
    """Records that a check kept something out of the answer, or contained a failure."""
    note({span_names.CHECK: check})
    trace.get_current_span().add_event("check.caught", {span_names.CHECK: check})
    if scope := _run.get():
        scope.checks.add(check)


def injected(fault: str, target: str) -> None:
    attributes = {span_names.FAULT: fault, span_names.FAULT_TARGET: target}
    note(attributes)
    trace.get_current_span().add_event("fault.injected", attributes)
    if scope := _run.get():
        scope.faults.add(f"{target}:{fault}")
