"""Opening a store of another format, on both databases."""

import shutil
import sqlite3
import subprocess
import sys
import time
from contextlib import closing

import pytest
from alembic.autogenerate import compare_metadata
from alembic.migration import MigrationContext

from backend.core.settings import SettingsError
from backend.domain.answer import Status
from backend.domain.result import Result
from backend.features.history import past_runs
from backend.memory import store
from backend.memory.schema import REVISION, metadata
from tests.memory.database import connected, contents, execute, migrate_to, open_store, sqlite_file
from tests.support import ROOT

NEXT = f"{int(REVISION) + 1:04}"
STARTER = """
import logging, sys
import alembic.command
from backend.core.environment import Environment
from backend.memory.store import Store
logging.basicConfig(level=logging.INFO, stream=sys.stdout)
print("ready", flush=True)
sys.stdin.read()
Store(Environment().settings()).close()
"""


def store_at_the_first_format(world):
    migrate_to(world, "0001")
    result = Result(run_id="r1", session_id="s1", query="a kettle", status=Status.EMPTY)
    execute(
        world,
        "INSERT INTO runs VALUES ('r1', 'operator', 's1', 'search', 'empty', false, :now, :now, :result, '{}')",
        now=time.time(),
        result=result.model_dump_json(),
    )
    return result


@pytest.fixture
def next_migration(tmp_path, monkeypatch):
    """Makes this a later release, whose migration is the given lines."""

    def add(*lines):
        folder = shutil.copytree(store.MIGRATIONS, tmp_path / "migrations")
        head = f"import sqlalchemy as sa\nfrom alembic import op\nrevision, down_revision = {NEXT!r}, {REVISION!r}\n"
        (folder / "versions" / f"{NEXT}_next.py").write_text("\n    ".join((f"{head}def upgrade():", *lines)))
        monkeypatch.setattr(store, "MIGRATIONS", folder)
        monkeypatch.setattr(store, "REVISION", NEXT)

    return add


def test_the_migrations_build_exactly_the_schema(world, either_database):
    open_store(world).close()

    with connected(world) as connection:
        migration = MigrationContext.configure(connection)
        assert migration.get_current_revision() == REVISION
        assert compare_metadata(migration, metadata) == []


async def test_a_store_of_the_first_format_is_upgraded_with_its_runs(world, either_database):
    result = store_at_the_first_format(world)

    engine = await world.engine()

    assert (await engine.find("r1")).result == result
    assert [entry.title for entry in (await past_runs(engine, "operator")).runs] == ["a kettle"]
    assert execute(world, "SELECT version_num FROM alembic_version") == [(REVISION,)]


@pytest.mark.parametrize("newer", [NEXT, "0002-of-a-fork"])
def test_a_newer_store_is_refused_untouched(world, either_database, newer):
    store_at_the_first_format(world)
    execute(world, "UPDATE alembic_version SET version_num = :newer", newer=newer)

    def state():
        if "DATABASE_URL" in world.variables:  # xmin is the transaction that last wrote a row
            return contents(world), execute(world, "SELECT xmin::text FROM alembic_version")
        return {path.name: path.read_bytes() for path in sqlite_file(world).parent.glob("vouch.db*")}

    before = state()
    with pytest.raises(SettingsError, match=f"newer Vouch .format {newer}"):
        open_store(world)
    assert state() == before


def test_a_newer_store_whose_process_was_killed_keeps_its_log_too(world, sqlite_only, tmp_path):
    open_store(world).close()
    with closing(sqlite3.connect(sqlite_file(world), isolation_level=None)) as database:
        database.execute("UPDATE alembic_version SET version_num = '9999'")
        left = shutil.copytree(sqlite_file(world).parent, tmp_path / "as a kill leaves it? #1")
    world.variables["VOUCH_DATA_DIR"] = str(left)
    before = {name: (left / name).read_bytes() for name in ("vouch.db", "vouch.db-wal")}

    with pytest.raises(SettingsError, match="newer Vouch"):
        open_store(world)
    assert {name: (left / name).read_bytes() for name in before} == before


@pytest.mark.parametrize("failure", ["op.execute('SELECT nothing FROM nowhere')", "raise KeyError('a bug')"])
def test_a_failed_migration_leaves_the_old_store_whole(world, either_database, next_migration, failure):
    store_at_the_first_format(world)
    before = contents(world)
    next_migration("op.execute('DELETE FROM runs')", "op.drop_table('memos')", failure)

    with pytest.raises(SettingsError, match="could not be upgraded from format 0001, and is as it was"):
        open_store(world)
    assert contents(world) == before


def test_a_migration_that_rebuilds_a_table_keeps_the_rows_that_refer_to_it(
    world, sqlite_only, next_migration
):
    store_at_the_first_format(world)
    execute(world, "INSERT INTO messages VALUES ('r1', 1, '{}')")
    next_migration(
        "with op.batch_alter_table('runs', recreate='always') as runs: runs.drop_column('process')"
    )

    with closing(open_store(world)) as opened:
        assert execute(world, "SELECT run_id FROM messages") == [("r1",)]
        opened.run_blocking(lambda connection: connection.exec_driver_sql("DELETE FROM runs"))
    assert execute(world, "SELECT run_id FROM messages") == []


@pytest.mark.soak
def test_processes_that_start_together_migrate_once(world, either_database):
    store_at_the_first_format(world)
    address = world.variables.get("DATABASE_URL", f"sqlite:///{sqlite_file(world)}")
    starters = [
        subprocess.Popen(
            [sys.executable, "-c", STARTER],
            cwd=ROOT,
            env=world.environ() | {"DATABASE_URL": address, "VOUCH_DATA_DIR": str(world.folder / name)},
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            text=True,
        )
        for name in "abcd"
    ]
    for starter in starters:
        starter.stdout.readline()
    for starter in starters:
        starter.stdin.close()

    said = "".join(starter.stdout.read() for starter in starters)

    assert [starter.wait() for starter in starters] == [0] * 4
    assert said.count("Running upgrade 0001 -> 0002") == 1
    assert execute(world, "SELECT id FROM runs") == [("r1",)]
