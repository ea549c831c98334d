"""A run's answer so far. Parallel branches cannot see each other's state, so they meet here."""

import asyncio
from collections.abc import Iterable, Mapping
from functools import partial

from backend.core.bus import Bus
from backend.core.clock import Clock
from backend.core.threads import off_loop_if
from backend.domain.answer import Status
from backend.domain.decision import Steps, answered, steps
from backend.domain.listing import Report
from backend.domain.request import BaseRequest
from backend.domain.result import Result

QUICK_TO_RANK = 100
"""More listings than this are ranked in a thread."""


class Board:
    def __init__(self, result: Result, bus: Bus, clock: Clock) -> None:
        self.result = result
        self.reports: dict[str, Report] = {}
        self.overruled: tuple[str, ...] = ()
        self._bus, self._clock = bus, clock
        self._announced: object = None
        self._posting = asyncio.Lock()
        self._last: tuple[object, Steps] | None = None

    async def steps(
        self, request: BaseRequest, reports: Mapping[str, Report], overruled: tuple[str, ...]
    ) -> Steps:
        """The graph's nodes usually ask about just what was last posted, and so find their work done."""
        given = request, dict(reports), overruled
        if self._last is None or self._last[0] != given:
            is_long = sum(len(report.listings) for report in reports.values()) > QUICK_TO_RANK
            work = partial(steps, request, list(reports.values()), self._clock.now(), overruled)
            self._last = given, await off_loop_if(is_long, work)
        return self._last[1]

    async def post(self, posted: Iterable[Report]) -> None:
        """Decides again on everything in hand, and announces the pick if it has changed."""
        async with self._posting:
            reports = self.reports | {report.status.id: report for report in posted}
            taken = await self.steps(self.result.request, reports, self.overruled)
            self.reports = reports
            decided = answered(self.result, taken.ranking, taken.insights, list(reports.values()))
        # With platforms still to answer, "nothing found" would be said too soon.
        unsaid = {} if decided.best else {"headline": "", "summary": ""}
        self.result = decided.but(status=Status.RUNNING, **unsaid)
        pick = decided.pick and (decided.pick.key, decided.pick.total)
        if pick != self._announced:
            self._announced = pick
            self._bus.verdict(self.result)

    async def lay_out(
        self, result: Result, reports: Mapping[str, Report], overruled: tuple[str, ...]
    ) -> None:
        """For a run that starts with reports in hand."""
        self.result, self.overruled = result, overruled
        if reports:
            await self.post(reports.values())
