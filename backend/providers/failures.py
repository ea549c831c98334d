"""Why a request failed, read from any provider's error reply."""

import json
import re
from collections.abc import Mapping
from enum import StrEnum
from typing import Any

from backend.core.network import retry_after


class Failure(StrEnum):
    """Each has our own words, since providers' messages echo keys and name accounts. They follow the provider's name."""

    wording: str

    def __new__(cls, value: str, wording: str) -> "Failure":
        failure = str.__new__(cls, value)
        failure._value_, failure.wording = value, wording
        return failure

    RATE_LIMITED = "rate_limited", "is limiting requests"
    DAY_LIMIT = "day_limit", "has reached its daily limit"
    NO_CREDIT = "no_credit", "has no credit left"
    BAD_KEY = "bad_key", "did not accept the credentials"
    NOT_APPROVED = "not_approved", "needs this model's use case form to be submitted in its console"
    MODEL_GONE = "model_gone", "does not serve this model"
    TOO_LARGE = "too_large", "found the request too large"
    FORMAT_REFUSED = "format_refused", "does not take this reply format"
    REJECTED = "rejected", "refused the request"
    OVERLOADED = "overloaded", "is overloaded or down"
    UNREACHABLE = "unreachable", "could not be reached"
    TIMEOUT = "timeout", "did not answer in time"
    CUT_OFF = "cut_off", "was cut off before it finished"
    BLOCKED = "blocked", "withheld its answer under a content filter"
    INVALID = "invalid", "gave an invalid reply"
    UNREADABLE = "unreadable", "sent something that is not a model's reply"
    CANCELLED = "cancelled", "was not waited for"


# The first that fits wins: the statuses it applies to, and what the error must say.
SIGNS = (
    (Failure.BAD_KEY, {401}, ""),
    (Failure.BAD_KEY, {400}, r"api_key_invalid|api key (not valid|expired)"),
    (Failure.NO_CREDIT, {402}, ""),
    (Failure.NO_CREDIT, {400, 403, 429}, r"insufficient_quota|credit balance|credits are depleted"),
    (Failure.NOT_APPROVED, {400, 403, 404}, r"use case details"),
    (Failure.MODEL_GONE, {403}, r"(access to|use) (the |this )?model|model_permission|model access"),
    (Failure.BAD_KEY, {403}, ""),
    (Failure.TOO_LARGE, {413}, ""),
    (Failure.TOO_LARGE, {429}, r"request too large"),
    (Failure.DAY_LIMIT, {429}, r"per[ -]?day|\([tr]pd\)|limit: 0\b"),
    (Failure.RATE_LIMITED, {429}, ""),
    (Failure.MODEL_GONE, {404, 410}, ""),
    (Failure.MODEL_GONE, {400}, r"model_(decommissioned|not_found)|model identifier|inference profile"),
    (Failure.INVALID, {400}, r"json_validate_failed|tool_use_failed|output_parse_failed"),
    (Failure.TOO_LARGE, {400}, r"context[ _](length|window)|reduce the length|(prompt|input)( is)? too long"),
    (Failure.TOO_LARGE, {400}, r"input token count|input tokens exceeded"),
    (Failure.FORMAT_REFUSED, {400, 422}, r"response.?format|schema|json.mode|tool.?choice|support tool use"),
    (Failure.OVERLOADED, {408, 424, 498, *range(500, 600)}, ""),
)
WAIT = re.compile(r'(?:try again in |retry in |"retrydelay": ")((?:\d+(?:\.\d+)?(?:ms|h|m|s))+)')
SECONDS_IN = {"ms": 0.001, "s": 1, "m": 60, "h": 3600}


class ProviderError(Exception):
    """`note` may hold a provider's own words, so it stays out of the message until it is redacted."""

    def __init__(self, failure: Failure, note: str = "", *, wait: float | None = None) -> None:
        super().__init__(failure.wording)
        self.failure = failure
        self.note = note
        self.wait = wait
        """The seconds that the provider asked us to stay away."""


class Adjusted(ProviderError):
    """A refusal that the adapter has adjusted to, so the same prompt is worth sending again."""


def refusal(status: int, body: Any, headers: Mapping[str, str]) -> ProviderError:
    """Reads an error in any envelope: wrapped in `error`, bare, plain text or HTML."""
    error = body.get("error", body) if isinstance(body, dict) else body
    if isinstance(error, dict):
        # The model's failed attempt could say anything, so it is no evidence of the cause.
        error = {key: value for key, value in error.items() if key != "failed_generation"}
    said = json.dumps(error, default=str).lower()
    fitting = (kind for kind, statuses, sign in SIGNS if status in statuses and re.search(sign, said))
    failure = next(fitting, Failure.REJECTED)
    message = str(error.get("message", "") if isinstance(error, dict) else error or "")
    note = ""
    if failure is Failure.REJECTED:
        note = f"HTTP {status}" if message.lstrip().startswith("<") else f"HTTP {status} {message}"
    elif failure is Failure.INVALID:
        note = message
    return ProviderError(failure, note, wait=_wait(said, headers))


def _wait(said: str, headers: Mapping[str, str]) -> float | None:
    waits = [
        sum(float(number) * SECONDS_IN[unit] for number, unit in re.findall(r"([\d.]+)(ms|h|m|s)", span))
        for span in WAIT.findall(said)
    ]
    if (asked := retry_after(headers)) is not None:
        waits.append(asked)
    return max(waits, default=None)
