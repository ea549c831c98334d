"""Runs that the database has not saved yet, because it is locked, full or unreachable.

They are read from here meanwhile. One that has ended is also written to a file, which any process may then save.
"""

import logging
import os
from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from pydantic import TypeAdapter, ValidationError

from backend.core.bus import Message

log = logging.getLogger(__name__)


@dataclass(eq=False, kw_only=True)
class RunRow:
    """A run's columns, and its messages."""

    id: str
    owner: str
    session_id: str
    kind: str
    status: str
    demo: bool
    injected: bool
    started_at: float
    due_at: float
    result: str
    evidence: str | None
    messages: Sequence[Message]
    was_added: bool = False
    """Once true, a run that is missing from the database has been deleted, and must not be written again."""
    is_waiting: bool = False
    """The first try to write it has failed."""
    is_filed: bool = False


class Backlog:
    """The unsaved runs. It is changed only on the event loop."""

    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self._rows: dict[str, RunRow] = {}

    def get(self, owner: str, run_id: str) -> RunRow | None:
        row = self._rows.get(run_id)
        return row if row and row.owner == owner else None

    def in_session(self, owner: str, session_id: str, kind: str | None = None) -> list[RunRow]:
        """Oldest first."""
        ours = (row for row in self._rows.values() if (row.owner, row.session_id) == (owner, session_id))
        return sorted((row for row in ours if kind in (None, row.kind)), key=lambda row: row.started_at)

    def waiting(self) -> list[RunRow]:
        """Oldest first."""
        return sorted((row for row in self._rows.values() if row.is_waiting), key=lambda row: row.started_at)

    def hold(self, row: RunRow) -> None:
        """Adds a row, replacing the same run's earlier one."""
        if earlier := self._rows.get(row.id):
            row.started_at = earlier.started_at
        elif before := self.in_session(row.owner, row.session_id):
            row.started_at = max(row.started_at, before[-1].started_at + 0.001)  # a clock can be set back
        self._rows[row.id] = row

    def holds(self, row: RunRow) -> bool:
        """False once it is replaced, saved or deleted, by any process. Safe from any thread."""
        return self._rows.get(row.id) is row and (not row.is_filed or self._file(row).exists())

    def release(self, rows: Iterable[RunRow]) -> None:
        for row in rows:
            if self._rows.get(row.id) is row:
                del self._rows[row.id]
                if row.is_filed:
                    with suppress(OSError):
                        self._file(row).unlink()

    def file(self, row: RunRow) -> None:
        """Writes the row to a file, if the disk allows."""
        if row.is_filed or not self.holds(row):
            return
        draft = self._file(row).with_suffix(".part")
        with suppress(OSError):
            self._folder.mkdir(mode=0o700, exist_ok=True)
            try:
                with open(draft, "wb", opener=lambda path, flags: os.open(path, flags, 0o600)) as file:
                    file.write(TypeAdapter(RunRow).dump_json(row))
                    file.flush()
                    os.fsync(file.fileno())
                draft.replace(self._file(row))
            finally:
                draft.unlink(missing_ok=True)
            row.is_filed = True

    def take_up_files(self) -> None:
        """Loads the backlog files that other processes have left."""
        for path in self._folder.glob("*.json"):
            try:
                if path.stem not in self._rows:
                    row = TypeAdapter(RunRow).validate_json(path.read_bytes())
                    row.is_filed = row.is_waiting = True
                    self._rows[row.id] = row
            except (OSError, ValidationError):
                log.debug("%s could not be read", path, exc_info=True)

    def _file(self, row: RunRow) -> Path:
        return self._folder / f"{row.id}.json"
