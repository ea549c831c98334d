"""A search's provisional result, for live viewers. It follows the graph's stream, and no node reads it."""

from contextlib import suppress

from backend.agents.isolation import BROKEN_RULES
from backend.agents.state import Landed, SearchState, for_size
from backend.core.bus import Bus
from backend.core.clock import Clock
from backend.domain.answer import Status
from backend.domain.decision import decide
from backend.domain.listing import Report
from backend.domain.result import Result


class Progress:
    def __init__(self, state: SearchState, bus: Bus, clock: Clock) -> None:
        self.state, self.result = state, state.result
        self._bus, self._clock = bus, clock
        self._landed: dict[str, Report] = {}
        """Reports of the round under way. The graph adds them to its state only when the round ends."""
        self._platforms_done = 0
        self._is_splitting = False
        self._announced: object = None

    @property
    def reports(self) -> dict[str, Report]:
        known = self.state.reports | self._landed
        # With flexible dates, a platform's answers are filed under other ids than the one that held its place.
        answered = {name.partition("@")[0] for name in known if "@" in name}
        return {
            name: each for name, each in known.items() if not (each.status.unfinished and name in answered)
        }

    def reached(self, state: SearchState) -> None:
        """Records the state after a step of the graph."""
        before, self.state = self.state, state
        if state.reports is not before.reports:
            self._landed, self._platforms_done = {}, 0
        if state.round != before.round:
            self._is_splitting = state.has_split and not before.has_split
        if state.result is not before.result or not state.round:
            self._show(state.result)

    async def land(self, landed: Landed) -> None:
        """Makes a provisional pick, unless this ends the round and so the graph is about to make its own."""
        self._landed = self._landed | {report.status.id: report for report in landed.reports}
        self._platforms_done += landed.is_last
        if (
            not self.state.has_split
            and landed.reports
            and all(each.status.unfinished for each in landed.reports)
        ):
            waiting = (each.status for each in landed.reports)  # there is nothing new to decide
            self.result = self.result.but(platforms=(*self.result.platforms, *waiting))
        elif self._platforms_done < len(self.state.orders) + self._is_splitting:
            self._show(await for_size(self.reports.values(), self.decided))

    def decided(self) -> Result:
        """The result decided from every report that has come in."""
        state, reports = self.state, list(self.reports.values())
        with suppress(*BROKEN_RULES):  # the graph will find the platform at fault
            if reports:
                return decide(state.result, reports, self._clock.now(), state.overruled)
        return self.result

    def _show(self, result: Result) -> None:
        # With platforms still to answer, "nothing found" would be said too soon.
        unsaid = {} if result.best else {"headline": "", "summary": ""}
        self.result = result.but(status=Status.RUNNING, **unsaid)
        pick = result.pick and (result.pick.key, result.pick.total)
        if pick != self._announced:
            self._announced = pick
            self._bus.verdict(self.result)
