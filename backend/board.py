"""A run's answer so far. Parallel branches cannot see each other's state, so they meet here."""

from collections.abc import Iterable

from backend.bus import Bus
from backend.clock import Clock
from backend.market.decision import decide
from backend.market.listing import Report
from backend.market.result import Result, Status


class Board:
    def __init__(self, result: Result, bus: Bus, clock: Clock) -> None:
        self.result = result
        self.reports: dict[str, Report] = {}
        self.overruled: tuple[str, ...] = ()
        self._bus, self._clock = bus, clock
        self._announced: object = None

    def post(self, reports: Iterable[Report]) -> None:
        """Decides again on everything in hand, and announces the pick if it has changed."""
        self.reports |= {report.standing.id: report for report in reports}
        decided = decide(self.result, list(self.reports.values()), self._clock.now(), self.overruled)
        # With platforms still to answer, "nothing found" would be said too soon.
        unsaid = {} if decided.best else {"headline": "", "summary": ""}
        self.result = decided.but(status=Status.RUNNING, **unsaid)
        pick = decided.pick and (decided.pick.key, decided.pick.total)
        if pick != self._announced:
            self._announced = pick
            self._bus.verdict(self.result)
