"""Failures of a source: why it could not be asked, as distinct from having no results."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager

import httpx

from backend.core import network
from backend.domain.listing import Outcome


class SourceFailure(Exception):
    def __init__(self, outcome: Outcome, detail: str, retry_after: float | None = None) -> None:
        super().__init__(detail)
        self.outcome = outcome
        self.detail = detail
        self.retry_after = retry_after


class Rejected(SourceFailure):
    """The service understood the call and refused it. `detail` holds its reason."""


def unreadable(what: str) -> SourceFailure:
    return SourceFailure(Outcome.ERROR, f"Its reply could not be read: {what}.")


def changed(what: str) -> SourceFailure:
    """The failure for a reply that is well formed, but not in the shape that its adapter expects."""
    return SourceFailure(Outcome.ERROR, f"It could not be read, because its reply has changed: {what}.")


def refusal(status: int, headers: Mapping[str, str], said: str = "") -> SourceFailure:
    """The failure that an HTTP status means. `said` is the source's own explanation."""
    detail = f"HTTP {status}: {brief(said)}" if said else f"HTTP {status}."
    if status == 429:
        return SourceFailure(Outcome.RATE_LIMITED, detail, network.retry_after(headers))
    if status == 401:
        return SourceFailure(Outcome.ERROR, f"The key was refused. {detail}")
    if status in (403, 451):
        return SourceFailure(Outcome.BLOCKED, detail)
    return (Rejected if status in (400, 422) else SourceFailure)(Outcome.ERROR, detail)


def brief(text: str) -> str:
    return " ".join(text.split())[:200]


@contextmanager
def network_failures(url: str) -> Iterator[None]:
    """Turns network errors into failures that name only the host: httpx's messages can hold the URL, and with it a key."""
    try:
        yield
    except (httpx.InvalidURL, httpx.UnsupportedProtocol, UnicodeError):
        raise SourceFailure(Outcome.ERROR, "That is not a usable web address.") from None
    except httpx.TimeoutException:
        raise SourceFailure(Outcome.TIMEOUT, f"{httpx.URL(url).host} did not answer in time.") from None
    except (httpx.ConnectError, httpx.ProxyError):
        raise SourceFailure(Outcome.UNREACHABLE, f"{httpx.URL(url).host} could not be reached.") from None
    except httpx.HTTPError:
        raise SourceFailure(Outcome.ERROR, f"{httpx.URL(url).host} broke off its reply.") from None
