"""The SQL store: opening it, migrating it, and running transactions off the event loop."""

import asyncio
import hashlib
import logging
import shutil
import sqlite3
import time
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, nullcontext, suppress
from pathlib import Path
from typing import Any, TypeVar

from filelock import FileLock
from sqlalchemy import URL, Connection, Engine, create_engine, event, inspect, make_url, text
from sqlalchemy.exc import SQLAlchemyError

from backend.core import extras
from backend.core.settings import Settings, SettingsError
from backend.memory.backlog import Backlog
from backend.memory.files import IN_DATA_FOLDER, make_private, sqlite_file
from backend.memory.schema import REVISION

MIGRATIONS = Path(__file__).with_name("migrations")
MIGRATION_LOCK = 0x766F75636801
FORMAT = "SELECT version_num FROM alembic_version"
CONNECT_SECONDS = 5
LOCK_SECONDS = 5
"""How long a transaction waits for SQLite's write lock."""
BRIEF_SECONDS = 0.25
"""How long a write that an answer waits on waits for the lock. It is enough for Vouch's own processes to take turns."""
BEHIND_SECONDS = 60
"""How long a background write waits for the lock."""
FULL_BYTES = 64 * 1024
T = TypeVar("T")
log = logging.getLogger(__name__)


class StoreError(Exception):
    """The store could not be read or written. The message says why."""


class StoreLocked(StoreError):
    """Another connection is writing to SQLite."""


class Store:
    def __init__(self, settings: Settings) -> None:
        folder = settings.vouch_data_dir
        self.file: Path | None = None
        """The database file, if the store is SQLite."""
        try:
            folder.mkdir(mode=0o700, parents=True, exist_ok=True)
            self.engine = _engine(settings)
            self.is_shared = self.engine.name == "postgresql"
            """Whether other machines may be using it."""
            if settings.vouch_queue and not self.is_shared:
                raise SettingsError("VOUCH_QUEUE needs DATABASE_URL, set to a PostgreSQL database.")
            if not self.is_shared:
                self.file = Path(self.engine.url.database or "").resolve()
            with (
                FileLock((self.file.parent if self.file else folder) / "migration.lock"),
                sqlite_file(self.file) if self.file else nullcontext(),
            ):
                self._bring_up_to_date()
            make_private(folder / name for name in IN_DATA_FOLDER)
        except OSError as error:
            raise SettingsError(f"VOUCH_DATA_DIR: {folder} cannot be used: {error.strerror}") from None
        except (SQLAlchemyError, sqlite3.Error, ImportError, ValueError) as error:
            where = "DATABASE_URL" if settings.database_url else f"VOUCH_DATA_DIR: {folder / 'vouch.db'}"
            raise SettingsError(f"{where} cannot be opened: {settings.redact(self._cause(error))}") from None
        # SQLite takes one writer at a time, so more threads would only wait on each other.
        self._threads = ThreadPoolExecutor(1 if self.engine.name == "sqlite" else 4, "store")
        self._behind: set[asyncio.Task[None]] = set()
        self._found_locked = False
        url = self.engine.url
        shared = folder / f"unsaved-{digest(url.host, url.port, url.database)}"
        self.backlog = Backlog(Path(f"{self.file}-unsaved") if self.file else shared)
        self.backlog.take_up_files()

    async def run(
        self, work: Callable[[Connection], T], patience: float = LOCK_SECONDS, *, durable: bool = True
    ) -> T:
        """Runs `work` as one transaction. The wait for a lock is spent off the store's thread, so that reads go on.

        Unless it is `durable`, it does not wait for SQLite's disk, and a power cut may undo it.
        A statement that every search runs is built once, in its module: building takes longer than running it.
        """
        loop = asyncio.get_running_loop()
        for pause in _pauses(patience):
            with suppress(StoreLocked):
                return await loop.run_in_executor(self._threads, self._attempt, work, durable)
            await asyncio.sleep(pause)
        return await loop.run_in_executor(self._threads, self._attempt, work, durable)

    def run_blocking(
        self, work: Callable[[Connection], T], patience: float = LOCK_SECONDS, *, durable: bool = True
    ) -> T:
        """For a thread that is not the event loop's."""
        for pause in _pauses(patience):
            with suppress(StoreLocked):
                return self._attempt(work, durable)
            time.sleep(pause)
        return self._attempt(work, durable)

    async def write_now(self, work: Callable[[Connection], object], *, durable: bool = True) -> None:
        """For a write that an answer waits on. While the store stays locked, only the first of them waits at all."""
        try:
            await self.run(work, 0 if self._found_locked else BRIEF_SECONDS, durable=durable)
        except StoreLocked:
            self._found_locked = True
            raise
        self._found_locked = False

    async def write_soon(self, work: Callable[[Connection], object]) -> None:
        """For an optional write. If the store is locked, it is written later, and the caller goes on."""

        async def later() -> None:
            with suppress(StoreError):
                await self.run(work, BEHIND_SECONDS, durable=False)

        try:
            await self.write_now(work, durable=False)
        except StoreLocked:
            self._behind.add(task := asyncio.create_task(later()))
            task.add_done_callback(self._behind.discard)
        except StoreError as error:
            log.warning("The store could not be used: %s", error)

    async def run_or(self, fallback: T, work: Callable[[Connection], T]) -> T:
        """Runs optional work, such as reading the cache, and returns the fallback if the store fails."""
        try:
            return await self.run(work)
        except StoreError as error:
            log.warning("The store could not be used: %s", error)
            return fallback

    def close(self) -> None:
        for task in self._behind:
            task.cancel()
        self._threads.shutdown()
        self.engine.dispose()

    def _attempt(self, work: Callable[[Connection], T], durable: bool) -> T:
        try:
            with self.engine.begin() as connection:
                if self.file and connection.info.get("durable") != durable:
                    connection.exec_driver_sql(f"PRAGMA synchronous = {'FULL' if durable else 'NORMAL'}")
                    connection.info["durable"] = durable
                return work(connection)
        except SQLAlchemyError as error:
            code = getattr(getattr(error, "orig", None), "sqlite_errorcode", 0)
            if code & 0xFF == sqlite3.SQLITE_BUSY:
                raise StoreLocked("another program has the database locked") from error
            raise StoreError(self._cause(error)) from error

    def _bring_up_to_date(self) -> None:
        if self.file:
            _refuse_if_newer(_format_of_file(self.file))
        try:
            with self.engine.begin() as connection:
                if self.is_shared:
                    connection.execute(text(f"SELECT pg_advisory_xact_lock({MIGRATION_LOCK})"))
                else:
                    connection.exec_driver_sql(f"PRAGMA busy_timeout = {LOCK_SECONDS * 1000}")
                self._migrate(connection)
                if not self.is_shared:
                    connection.exec_driver_sql("PRAGMA busy_timeout = 0")
        except BaseException:
            self.engine.dispose()
            raise

    def _migrate(self, connection: Connection) -> None:
        """Migrates in one transaction, so that a failure leaves the store as it was."""
        stamped = inspect(connection).has_table("alembic_version")
        found = connection.scalar(text(FORMAT)) if stamped else None
        if found == REVISION:
            return
        _refuse_if_newer(found)
        from alembic import command, config  # slow to import, and seldom needed

        if not self.is_shared:
            # SQLite alters a table by copying it and dropping the old one, which would cascade.
            connection.exec_driver_sql("PRAGMA foreign_keys = OFF")
            connection.detach()  # so nothing else gets this connection
            connection.exec_driver_sql("BEGIN IMMEDIATE")  # its driver would commit each CREATE on its own
        alembic = config.Config(attributes={"connection": connection})
        alembic.set_main_option("script_location", str(MIGRATIONS).replace("%", "%%"))
        try:
            command.upgrade(alembic, "head")
        except Exception as error:
            if found is None:
                raise
            raise SettingsError(
                f"The store could not be upgraded from format {found}, and is as it was: {self._cause(error)}"
            ) from None

    def _cause(self, error: Exception) -> str:
        """The driver's own words, without SQLAlchemy's copy of the statement and its values."""
        cause = str(getattr(error, "orig", None) or error).partition("\n")[0]
        # SQLite may call a full disk an I/O error, or a file that it cannot open.
        with suppress(OSError):
            if self.file and shutil.disk_usage(self.file.parent).free < FULL_BYTES:
                return "the disk is full"
        return cause


def _pauses(seconds: float) -> Iterator[float]:
    """Growing pauses between retries, until `seconds` have passed."""
    ends, pause = time.monotonic() + seconds, 0.002
    while (left := ends - time.monotonic()) > 0:
        yield min(pause, left)
        pause = min(pause * 2, max(0.02, seconds / 100))


def digest(*parts: object) -> str:
    return hashlib.blake2s(repr(parts).encode(errors="replace"), digest_size=16).hexdigest()


def _engine(settings: Settings) -> Engine:
    default = URL.create("sqlite", database=str(settings.vouch_data_dir / "vouch.db"))
    url = make_url(settings.database_url.get_secret_value()) if settings.database_url else default
    if url.get_backend_name() in ("postgres", "postgresql"):
        extras.POSTGRES.require()
        # The ping finds the connections that a restart of the database has broken.
        url = url.set(drivername="postgresql+psycopg")
        return create_engine(url, pool_pre_ping=True, connect_args={"connect_timeout": CONNECT_SECONDS})
    if url.get_backend_name() != "sqlite":
        raise SettingsError("DATABASE_URL must start with postgresql:// or sqlite://.")
    if url.database in (None, "", ":memory:"):
        raise SettingsError("DATABASE_URL must name a file, as in sqlite:///vouch.db.")
    engine = create_engine(url)
    event.listen(engine, "connect", _tune_sqlite)
    return engine


def _tune_sqlite(connection: Any, _: object) -> None:
    for pragma in ("busy_timeout = 5000", "journal_mode = WAL", "foreign_keys = ON"):
        connection.execute(f"PRAGMA {pragma}")
    connection.execute("PRAGMA busy_timeout = 0")  # from here on, the Store does the waiting


def _format_of_file(file: Path) -> str | None:
    """Read without writing a byte: an ordinary connection sets the journal mode, and folds in the log."""
    has_log = any(Path(f"{file}-{log}").exists() for log in ("wal", "journal"))
    address = f"{file.as_uri()}?{'mode=ro' if has_log else 'mode=ro&immutable=1'}"
    with suppress(sqlite3.Error), closing(sqlite3.connect(address, uri=True)) as database:
        return next((str(found) for (found,) in database.execute(FORMAT)), None)
    return None  # it is new, or opening it will say what is wrong


def _refuse_if_newer(found: str | None) -> None:
    known = {path.name.partition("_")[0] for path in MIGRATIONS.glob("versions/*.py")}
    if found and found not in known:
        raise SettingsError(
            f"The store was written by a newer Vouch (format {found}). Upgrade Vouch to open it."
        )
