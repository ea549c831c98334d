"""Keeps the store's files readable only by their owner, and detects a database file that has been emptied."""

import logging
import stat
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from backend.core.settings import SettingsError

IN_DATA_FOLDER = ("chroma", "chroma.seal", "chroma.rebuilt", "chroma.lock", "browser-use", "migration.lock")
"""Named one by one, since the folder may hold the user's other files too."""
log = logging.getLogger(__name__)


def make_private(paths: Iterable[Path]) -> None:
    for path in paths:
        try:
            if (mode := stat.S_IMODE(path.stat().st_mode)) & 0o077:
                path.chmod(mode & ~0o077)
        except FileNotFoundError:
            pass
        except OSError as error:
            log.warning("%s can be read by other users, and stays so: %s", path, error.strerror)


def emptied(file: Path) -> str | None:
    """A message for the user, if the file has been emptied."""
    if file.is_file() and not file.stat().st_size:
        return (
            f"{file} is empty: what it held is gone. Restore it from a backup, or delete it to start afresh."
        )
    return None


@contextmanager
def sqlite_file(file: Path) -> Iterator[None]:
    """Wraps the file's first opening. SQLite gives its log and shared memory the mode that this file has."""
    if trouble := emptied(file):
        raise SettingsError(trouble)
    if not file.exists():
        file.touch(mode=0o600)
    make_private(Path(f"{file}{ending}") for ending in ("", "-wal", "-shm", "-journal"))
    try:
        yield
    finally:
        with suppress(OSError):
            if emptied(file):  # it was new, and could not be written
                file.unlink()
