"""The searches and plans in this process, which together may not pass VOUCH_MAX_RUNS."""

from collections.abc import Iterator
from contextlib import contextmanager
from weakref import WeakValueDictionary

from backend.ask import TooBusy
from backend.run import Run
from backend.settings import Settings
from backend.trip_run import TripRun


class Roster:
    def __init__(self) -> None:
        self.running: set[Run | TripRun] = set()
        # A finished run stays here while a page shows it, since the record may hold less.
        self._known: WeakValueDictionary[str, Run | TripRun] = WeakValueDictionary()
        self._unlisted = 0

    def check_room(self, settings: Settings) -> None:
        if (count := len(self.running) + self._unlisted) >= settings.vouch_max_runs:
            raise TooBusy(f"{count} searches and plans are running, the most that VOUCH_MAX_RUNS allows.")

    def add(self, run: Run | TripRun) -> None:
        self._known[run.id] = run
        self.running.add(run)
        run.task.add_done_callback(lambda _: self.running.discard(run))

    def get(self, run_id: str, owner: str) -> Run | TripRun | None:
        run = self._known.get(run_id)
        return run if run and run.owner == owner else None

    def forget(self, run_id: str) -> None:
        self._known.pop(run_id, None)

    @contextmanager
    def place(self, settings: Settings) -> Iterator[None]:
        """For work that counts, but has no id."""
        self.check_room(settings)
        self._unlisted += 1
        try:
            yield
        finally:
            self._unlisted -= 1
