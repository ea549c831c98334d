"""Rests a platform that keeps failing while others answer, so that it does not make every answer slow and partial."""

from collections.abc import Collection, Mapping
from datetime import datetime, timedelta

from backend.agents.context import Context
from backend.domain import words
from backend.domain.answer import Status
from backend.domain.listing import PlatformStatus
from backend.domain.result import Result
from backend.domain.value import Value

FAILURES_TO_REST = 3
SHORTEST_REST, LONGEST_REST = timedelta(minutes=15), timedelta(days=3)
REMEMBERED = timedelta(days=14)


class Streak(Value):
    """The searches in a row that one platform has failed."""

    failures: int
    first: datetime
    last: datetime
    detail: str

    @property
    def rests_until(self) -> datetime:
        """It rests for as long as it has been failing, so a brief outage costs little, and a dead source little more."""
        if self.failures < FAILURES_TO_REST:
            return self.last
        return self.last + min(max(self.last - self.first, SHORTEST_REST), LONGEST_REST)

    def is_resting(self, now: datetime) -> bool:
        return self.failures >= FAILURES_TO_REST and now < self.rests_until

    def explained(self, now: datetime) -> str:
        minutes = max(1, round((self.rests_until - now) / timedelta(minutes=1)))
        return (
            f"It failed {self.failures} searches in a row, and rests for another {words.duration(minutes)}. "
            f"A thorough search asks it anyway. Its last failure: {self.detail}"
        )


class Streaks(Value):
    by_platform: Mapping[str, Streak]


def after(
    streaks: Mapping[str, Streak], asked: Collection[PlatformStatus], is_partial: bool, now: datetime
) -> dict[str, Streak]:
    """A failure counts only in a partial answer. Where nobody answered, the fault may be our own connection's."""
    updated = {name: streak for name, streak in streaks.items() if now - streak.last < REMEMBERED}
    for status in asked:
        streak = updated.get(status.id)
        if status.outcome.answered and not status.cached:
            updated.pop(status.id, None)
        elif status.outcome.failed and is_partial and not (streak and streak.is_resting(now)):
            failures, first = (streak.failures + 1, streak.first) if streak else (1, now)
            updated[status.id] = Streak(failures=failures, first=first, last=now, detail=status.detail)
    return updated


async def resting(context: Context) -> dict[str, Streak]:
    now = context.clock.now()
    return {name: streak for name, streak in (await _recalled(context)).items() if streak.is_resting(now)}


async def note_outcomes(result: Result, asked: Collection[str], context: Context) -> None:
    statuses = [status for status in result.platforms if status.id in asked and not status.cached]
    if not statuses:
        return
    streaks = await _recalled(context)
    updated = after(streaks, statuses, result.status is Status.PARTIAL, context.clock.now())
    if updated != streaks:
        await context.memos.keep(Streaks(by_platform=updated), context.settings.secrets(), REMEMBERED)


async def _recalled(context: Context) -> Mapping[str, Streak]:
    # A new key may be the cure, so it starts a new count. Memos store only a digest of the keys.
    known = await context.memos.recall(Streaks, context.settings.secrets())
    return known.by_platform if known else {}
