"""The searches and plans that this process runs or follows. It runs at most VOUCH_MAX_RUNS at once."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any
from weakref import WeakValueDictionary

from backend.core.settings import Settings
from backend.runs.commands import TooBusy
from backend.runs.lifecycle import Lifecycle, RunHandle


def check_count(count: int, settings: Settings) -> None:
    if count >= settings.vouch_max_runs:
        raise TooBusy(f"{count} searches and plans are running, the most that VOUCH_MAX_RUNS allows.")


class ActiveRuns:
    def __init__(self) -> None:
        self.running: set[Lifecycle[Any]] = set()
        self.followed: set[RunHandle[Any]] = set()
        # A finished run stays here while a page shows it, since the store may hold less.
        self._known: WeakValueDictionary[str, RunHandle[Any]] = WeakValueDictionary()
        self._unlisted = 0

    def check_room(self, settings: Settings) -> None:
        check_count(len(self.running) + self._unlisted, settings)

    def add(self, run: RunHandle[Any]) -> None:
        self._known[run.id] = run
        among: set[Any] = self.running if isinstance(run, Lifecycle) else self.followed
        among.add(run)
        run.task.add_done_callback(lambda _: among.discard(run))

    def get(self, run_id: str, owner: str) -> RunHandle[Any] | None:
        run = self._known.get(run_id)
        return run if run and run.owner == owner else None

    def forget(self, run_id: str) -> None:
        self._known.pop(run_id, None)

    @contextmanager
    def place(self, settings: Settings) -> Iterator[None]:
        """Takes a slot for work that counts towards the limit, but has no run id."""
        self.check_room(settings)
        self._unlisted += 1
        try:
            yield
        finally:
            self._unlisted -= 1
