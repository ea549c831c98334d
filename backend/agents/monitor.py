"""Monitor: says why a platform failed and what to do about it, and pauses calls to one that blocks or throttles."""

from datetime import datetime, timedelta

from backend.agents.context import Context
from backend.core.failure import SourceFailure
from backend.domain import words
from backend.domain.listing import Outcome, PlatformStatus
from backend.domain.value import Value

HAND_OFF = "Open its link in your own browser, save the page, and drop it on its tab."
ADVICE = {
    Outcome.CAPTCHA: f"It asks for proof that a person is there, which Vouch never fakes. {HAND_OFF}",
    Outcome.BLOCKED: f"It will not let a program in. {HAND_OFF}",
    Outcome.RATE_LIMITED: "It has had too many requests. Wait, then try again.",
    Outcome.TIMEOUT: "Try again, or raise SEARCH_TIMEOUT_SECONDS.",
    Outcome.UNREACHABLE: "Check your connection, then try again.",
    Outcome.ERROR: "Try again, or open its link. `vouch doctor` checks your keys.",
}
RESTS = {
    Outcome.CAPTCHA: timedelta(minutes=30),
    Outcome.BLOCKED: timedelta(minutes=30),
    Outcome.RATE_LIMITED: timedelta(minutes=1),
}
LONGEST_REST = timedelta(days=1)


class Rest(Value):
    outcome: Outcome
    until: datetime


async def check_rest(party: str, context: Context, *, by_request: bool) -> SourceFailure | None:
    """The user may try a blocked platform again at once, but not one that asked us to wait."""
    rest = await context.memos.recall(Rest, _who(party, context))
    if rest is None or (by_request and rest.outcome is not Outcome.RATE_LIMITED):
        return None
    minutes = max(1, round((rest.until - context.clock.now()).total_seconds() / 60))
    cause = rest.outcome.replace("_", " ")
    return SourceFailure(rest.outcome, f"Not asked: resting for another {words.duration(minutes)} ({cause}).")


async def note_failure(party: str, failure: SourceFailure, context: Context) -> None:
    if usual := RESTS.get(failure.outcome):
        asked = failure.retry_after
        span = usual if asked is None else timedelta(seconds=min(asked, LONGEST_REST.total_seconds()))
        await context.memos.keep(
            Rest(outcome=failure.outcome, until=context.clock.now() + span), _who(party, context), span
        )


def diagnosed(status: PlatformStatus, context: Context) -> PlatformStatus:
    if not status.outcome.failed:
        return status
    status = status.but(advice=ADVICE[status.outcome])
    text = f"{status.name}: {status.outcome.replace('_', ' ')}. {status.detail} {status.advice}"
    context.bus.say("monitor", "you", "diagnosis", text, status)
    return status


def _who(party: str, context: Context) -> object:
    # A new key has an allowance of its own. Memos store only a digest of this.
    return party, context.settings.secrets()
