"""A span for each request sent to a model, and a mark at each failover."""

import time
from collections.abc import Sequence
from dataclasses import dataclass

from opentelemetry.util.types import AttributeValue
from pydantic_core import to_json

from backend.core import span_names, tracing
from backend.core.span_names import Step
from backend.providers.catalogue import model_title
from backend.providers.conversation import Turn
from backend.providers.failover import NoAnswer
from backend.providers.failures import Failure
from backend.providers.health import Attempt

FINISH_REASONS = {None: "stop", Failure.CUT_OFF: "length", Failure.BLOCKED: "content_filter"}
CHECKS = {Failure.CUT_OFF: "cut_off", Failure.INVALID: "invalid_reply", Failure.TIMEOUT: "deadline"}


@dataclass
class ModelSpans:
    """The spans of one question to a model."""

    agent: str
    turns: Sequence[Turn]
    max_tokens: int
    output_type: str
    _success: Attempt | None = None

    def observe(self, attempt: Attempt) -> None:
        if attempt.failure:
            self._record(attempt, None)
        else:
            self._success = attempt  # its span waits for the answer, which follows at once

    def answered(self, answer: object) -> None:
        if self._success:
            self._record(self._success, answer)

    def unanswered(self, silence: NoAnswer) -> None:
        """Records that no model answered, so the agent falls back on its rules."""
        last = silence.attempts[-1] if silence.attempts else None
        tracing.note(_fallback(last.provider, last.failure) if last else _fallback("router", None))
        if not last:
            tracing.caught("model_failed")

    def _record(self, attempt: Attempt, answer: object) -> None:
        attributes: dict[str, AttributeValue] = {
            span_names.OPERATION: "chat",
            span_names.AGENT: self.agent,
            span_names.PROVIDER: span_names.PROVIDERS.get(attempt.provider, attempt.provider),
            span_names.REQUEST_MODEL: model_title(attempt.model),
            span_names.MAX_TOKENS: self.max_tokens,
            span_names.OUTPUT_TYPE: self.output_type,
            span_names.FINISH_REASONS: [FINISH_REASONS.get(attempt.failure, "error")],
        }
        if attempt.input_tokens or attempt.output_tokens:  # a count that was not reported is not zero
            attributes[span_names.INPUT_TOKENS] = attempt.input_tokens
            attributes[span_names.OUTPUT_TOKENS] = attempt.output_tokens
        if attempt.quotas:
            attributes[span_names.QUOTAS] = to_json(attempt.quotas).decode()
        if passed := attempt.passed_over:
            attributes |= _fallback(passed.provider, passed.failure)
        name, started = f"chat {model_title(attempt.model)}", time.time_ns() - int(attempt.seconds * 1e9)
        with tracing.span(name, Step.MODEL, attempt.provider, attributes, started):
            tracing.content(
                span_names.INPUT_MESSAGES, lambda: [tracing.message(t.role, t.text) for t in self.turns]
            )
            if attempt.failure is None:
                said = answer.text if isinstance(answer, Turn) and not answer.tool_calls else None
                tracing.content(
                    span_names.OUTPUT_MESSAGES,
                    lambda: [tracing.message("assistant", said or to_json(answer).decode())],
                )
            elif attempt.failure is not Failure.CANCELLED:
                tracing.failed(attempt.failure.value, attempt.detail)
                tracing.caught(CHECKS.get(attempt.failure, "model_failed"))


def _fallback(provider: str, failure: Failure | None) -> dict[str, AttributeValue]:
    reason = failure.value if failure else "unavailable"
    marks: dict[str, AttributeValue] = {
        span_names.MODEL_FALLBACK: True,
        span_names.FALLBACK_FROM: span_names.PROVIDERS.get(provider, provider),
        span_names.FALLBACK_REASON: reason,
    }
    if provider == "bedrock":
        marks |= {span_names.BEDROCK_FALLBACK: True, span_names.BEDROCK_FALLBACK_REASON: reason}
    return marks
