"""A probe: one small real call, and its outcome."""

import re
from collections.abc import Awaitable, Callable
from dataclasses import dataclass
from enum import StrEnum

from backend.core.settings import Settings
from backend.domain.value import Value

# How adapters and tools word a reply that they no longer understand. Only the words cross the MCP boundary.
MISFIT = re.compile(r"could not be read|no longer has the tool|not of the expected shape")
NOTHING_FOUND = re.compile(r"No \w+ was found for|No place called")


class Verdict(StrEnum):
    WORKS = "works"
    COULD_NOT_ASK = "could not ask"
    NO_LONGER_FITS = "reply no longer fits"


@dataclass(frozen=True)
class Probe:
    name: str
    check: str
    """The name of the check that it tries out."""
    ask: Callable[[], Awaitable[str]]
    """Makes the call, and describes the reply or raises."""
    paid: str | None = None
    """The service whose paid allowance it spends one call of."""


class Finding(Value):
    name: str
    verdict: Verdict
    detail: str
    seconds: float


class UnexpectedReply(Exception):
    """The service answered, but not as its adapter expects."""

    verdict = Verdict.NO_LONGER_FITS


class Unanswered(Exception):
    verdict = Verdict.COULD_NOT_ASK


def trouble(detail: str) -> UnexpectedReply | Unanswered:
    # "Nothing found" counts as an unexpected reply only if the service did reply.
    is_empty = NOTHING_FOUND.search(detail) and "could not be asked" not in detail
    return UnexpectedReply(detail) if is_empty or MISFIT.search(detail) else Unanswered(detail)


def without_secrets(text: str, settings: Settings) -> str:
    return re.sub(r"(?<=://)[^/\s]*@", "", settings.redact(text))
