"""What a kill, a full disk and a restart of the database leave of the record."""

import asyncio
import json
import sqlite3
import subprocess
import sys
from contextlib import closing, contextmanager, suppress
from pathlib import Path

import pytest
from sqlalchemy import event

from backend.core.settings import SettingsError
from backend.features.doctor import checkup
from backend.features.history import delete_run, past_runs
from backend.memory.runs import save_backlog
from backend.runs.commands import OPERATOR, NotFound, TripMessage
from tests.memory.database import contents, execute, open_store, sqlite_file
from tests.support import ROOT
from tests.support.loopback import Reply
from tests.support.replies import fare, flights, hop
from tests.support.world import FLIGHT, total

pytestmark = pytest.mark.usefixtures("one_shop")
FARES = flights(fare(150, hop("FJ 1")))
# Finishes some searches, and stops inside the transaction that ends the last, its rows written and not committed.
WRITER = """
import asyncio, sys, time
from backend.runs.commands import SearchCommand
from backend.engine.engine import Engine
from sqlalchemy import event

async def main():
    async with Engine() as engine:
        for _ in range(3):
            run = await engine.handle(SearchCommand(query=sys.argv[1], refresh=True))
            print((await run.finished()).model_dump_json(), flush=True)

        @event.listens_for(engine.store.engine, "after_cursor_execute")
        def stop(connection, cursor, statement, *_):
            if statement.startswith("UPDATE runs"):
                connection.info["ending"] = cursor.rowcount
            elif statement.startswith("INSERT INTO messages") and connection.info.get("ending"):
                print(run.id, flush=True)
                time.sleep(120)

        run = await engine.handle(SearchCommand(query=sys.argv[1], refresh=True))
        await run.finished()

asyncio.run(main())
"""


@pytest.mark.soak
async def test_a_kill_in_the_middle_of_a_write(world, either_database, caplog):
    world.service("serpapi", FARES)
    command = [sys.executable, "-c", WRITER, FLIGHT]
    writer = await asyncio.create_subprocess_exec(
        *command, cwd=ROOT, env=world.environ(), stdout=subprocess.PIPE
    )
    finished = [json.loads(await writer.stdout.readline()) for _ in range(3)]
    cut_short = (await writer.stdout.readline()).decode().strip()
    writer.kill()
    await writer.wait()

    http = await world.http()

    if "DATABASE_URL" not in world.variables:
        assert execute(world, "PRAGMA integrity_check") == [("ok",)]
    assert [(await http.get(f"/api/runs/{run['run_id']}")).json() for run in finished] == finished
    lost = (await http.get(f"/api/runs/{cut_short}")).json()
    assert (lost["status"], lost["offers"]) == ("failed", []) and "Vouch stopped before" in lost["summary"]
    listed = (await http.get("/api/runs")).json()["runs"]
    assert [run["status"] for run in listed] == ["failed", *(run["status"] for run in finished)]
    assert listed[0]["summary"] == "Vouch stopped before it ended."
    assert "1 run unfinished" in caplog.text


async def test_a_run_that_is_alive_in_another_process_is_not_marked(world):
    serpapi = world.service("serpapi", Reply(delay=120))
    world.variables["SEARCH_TIMEOUT_SECONDS"] = "120"
    run = await world.start(FLIGHT)
    while not serpapi.calls:  # noqa: ASYNC110
        await asyncio.sleep(0.05)

    other = await asyncio.to_thread(world.vouch, "watch", "list")

    assert other.returncode == 0 and "unfinished" not in other.stderr
    assert (await (await world.http()).get("/api/runs")).json()["runs"][0]["status"] == "running"
    await run.cancel()


@pytest.fixture
def fill_disk(world, sqlite_only):
    """Puts the data folder on a small disk of its own. Gives a function that fills it, and returns the filler."""
    (disk := world.folder / "data").mkdir()
    if (
        sys.platform != "linux"
        or subprocess.run(["mount", "-t", "tmpfs", "-osize=4m", "tmpfs", disk]).returncode
    ):
        pytest.skip("they fill a small disk, which only root on Linux can mount")

    def fill():
        with suppress(OSError), (disk / "filler").open("wb", buffering=0) as filler:
            while True:
                filler.write(bytes(4096))
        return disk / "filler"

    yield fill
    subprocess.run(["umount", "--lazy", disk], check=True)


async def test_on_a_full_disk_the_answer_comes_and_is_saved_once_there_is_room(world, fill_disk, caplog):
    world.service("serpapi", FARES)
    earlier = await world.search(FLIGHT)
    engine = await world.engine()
    filler = fill_disk()

    run = await world.run(FLIGHT, refresh=True)
    command = await asyncio.to_thread(world.vouch, "search", "--json", "--refresh", FLIGHT)

    assert total(run.result) == "150.00 USD"
    for summary in (run.result.summary, json.loads(command.stdout)["summary"]):
        assert "could not be saved: the disk is full" in summary
    assert command.returncode == 0 and "Traceback" not in command.stderr + caplog.text
    assert any("is full" in check.detail for check in await checkup(engine) if check.state == "unusable")
    filler.unlink()
    await until_saved(run)
    await world.restart()
    assert execute(world, "PRAGMA integrity_check") == [("ok",)]
    assert (await (await world.engine()).find(earlier.run_id)).result == earlier
    assert total((await (await world.engine()).find(run.id)).result) == "150.00 USD"


@pytest.mark.parametrize("is_new", [True, False])
async def test_starting_on_a_full_disk_says_so(world, fill_disk, is_new):
    if not is_new:
        await world.search(FLIGHT)
        await world.restart()
    before = {} if is_new else contents(world)
    filler = fill_disk()

    command = world.vouch("search", FLIGHT)

    assert command.returncode == 2
    assert (
        command.stderr == f"Error: VOUCH_DATA_DIR: {sqlite_file(world)} cannot be opened: the disk is full\n"
    )
    filler.unlink()
    assert not sqlite_file(world).exists() if is_new else contents(world) == before
    await world.search(FLIGHT)


async def test_a_store_that_cannot_grow_does_not_cost_the_answer(world, sqlite_only):
    """As on a full disk, for machines that cannot mount one."""
    world.service("serpapi", flights(*(fare(150 + number, hop(f"FJ {number + 1}")) for number in range(20))))
    earlier = await world.search(FLIGHT)
    store = (await world.engine()).store
    store.engine.dispose()
    event.listen(store.engine, "connect", lambda database, _: database.execute("PRAGMA max_page_count = 1"))

    result = await world.search(FLIGHT, refresh=True)

    assert total(result) == "150.00 USD" and "could not be saved: database or disk is full" in result.summary
    await world.restart()
    assert (await (await world.engine()).find(earlier.run_id)).result == earlier


async def test_doctor_finds_a_damaged_store(world, sqlite_only, monkeypatch):
    monkeypatch.setattr("backend.memory.index.WordingIndex.prepare", lambda self, download: True)
    await world.search(FLIGHT)
    await world.restart()
    ((page,),) = execute(world, "SELECT rootpage FROM sqlite_master WHERE name = 'messages'")
    with sqlite_file(world).open("r+b") as file:
        file.seek((page - 1) * 4096)
        file.write(b"\xff" * 4096)

    check = next(check for check in await checkup(await world.engine()) if check.name == "Store")

    assert check.state == "unusable" and "Restore it from a backup" in check.detail


async def test_a_restart_of_postgresql_with_no_queue(world, postgres, caplog):
    world.variables["DATABASE_URL"] = postgres.new_database()
    world.service("serpapi", FARES)
    earlier, http = await world.search(FLIGHT), await world.http()

    postgres.stop()
    try:
        during = await world.run(FLIGHT)
        listing = await http.get("/api/runs")
        starting = await asyncio.to_thread(world.vouch, "search", FLIGHT)
    finally:
        postgres.start()

    assert total(during.result) == "150.00 USD" and "could not be saved" in during.result.summary
    assert listing.status_code == 503 and "Traceback" not in caplog.text
    assert starting.returncode == 2 and starting.stderr.startswith("Error: DATABASE_URL cannot be opened")
    await until_saved(during)
    after = await world.search(FLIGHT)
    assert after.pick.cached and "saved" not in after.summary
    listed = [run["run_id"] for run in (await http.get("/api/runs")).json()["runs"]]
    assert listed == [after.run_id, during.id, earlier.run_id]


async def until_saved(run):
    async with asyncio.timeout(30):
        while run.record.is_unsaved:  # noqa: ASYNC110
            await asyncio.sleep(0.1)


@contextmanager
def locked(world):
    """As another program would hold SQLite's write lock."""
    with closing(sqlite3.connect(sqlite_file(world))) as other:
        other.execute("BEGIN IMMEDIATE")
        yield


@contextmanager
def unwritable(store):
    """As on a full disk: reads work, and neither the database nor the backlog's folder takes anything."""

    def refuse(database, *_):
        database.execute("PRAGMA query_only = ON")

    (folder := Path(f"{store.file}-unsaved")).touch()
    event.listen(store.engine, "checkout", refuse)
    yield
    event.remove(store.engine, "checkout", refuse)
    store.engine.dispose()
    folder.unlink()


async def test_a_locked_store_holds_up_no_answer_and_loses_none(world, sqlite_only, monkeypatch):
    monkeypatch.setattr("backend.memory.store.Store.run.__defaults__", (3600,))  # whatever waits, hangs
    serpapi = world.service("serpapi", FARES)
    engine = await world.engine()

    with locked(world):
        async with asyncio.timeout(60):
            first = await world.search(FLIGHT)
            second = await world.run("only nonstop", session_id=first.session_id)
            assert (await past_runs(engine, OPERATOR)).runs == ()
    await until_saved(second)

    assert total(second.result) == "150.00 USD" and "saved" not in first.summary and len(serpapi.calls) == 1
    assert execute(world, "SELECT id FROM runs ORDER BY started_at") == [(first.run_id,), (second.id,)]
    async with asyncio.timeout(30):
        while not execute(world, "SELECT 1 FROM price_observations"):  # noqa: ASYNC110
            await asyncio.sleep(0.05)


async def test_an_answer_outlasts_a_process_that_ends_while_the_store_is_locked(world, sqlite_only):
    world.service("serpapi", FARES)
    await world.engine()

    with locked(world):
        first = await world.search(FLIGHT)
        await world.restart()
        second = await world.search("only nonstop", session_id=first.session_id)
        await world.restart()
    engine = await world.engine()

    assert execute(world, "SELECT id FROM runs ORDER BY started_at") == [(first.run_id,), (second.run_id,)]
    assert (await engine.find(first.run_id)).result == first
    assert not list(world.folder.glob("data/*-unsaved/*"))


async def test_a_run_deleted_before_it_could_be_saved_does_not_come_back(world, sqlite_only):
    world.service("serpapi", Reply(delay=60))
    engine = await world.engine()
    with locked(world):
        run = await world.start(FLIGHT)
        await run.cancel()
        other = open_store(world)  # a second process, which finds the answer's file

    await delete_run(engine, OPERATOR, run.id)
    for store in (other, engine.store):
        await save_backlog(store)
    other.close()

    assert execute(world, "SELECT id FROM runs") == []
    with pytest.raises(NotFound):
        await engine.find(run.id)


@pytest.mark.parametrize(
    "note", ["cache.SearchCache.keep", "prices.PriceHistory.record", "track_record.TrackRecords.add"]
)
async def test_the_answer_is_saved_before_what_is_learnt_from_it(world, monkeypatch, note):
    async def fail(*_):
        seen.extend(execute(world, "SELECT status FROM runs"))
        raise OverflowError

    seen = []
    monkeypatch.setattr(f"backend.memory.{note}", fail)
    world.service("serpapi", FARES)

    result = await world.search(FLIGHT)

    assert total(result) == "150.00 USD" and seen == [(result.status,)]


async def test_a_trip_that_cannot_be_saved_is_still_followed_up(world, sqlite_only):
    async def say(message, session_id=None):
        return await (
            await engine.handle(TripMessage(message=message, session_id=session_id, demo=True))
        ).finished()

    engine = await world.engine()
    with unwritable(engine.store):
        first = await say("4 days in Lisbon from London in July")
        second = await say("make it 3 days", first.session_id)
        assert len(await engine.conversation(first.session_id)) == 2
    third = await say("for 2 adults", first.session_id)

    assert "could not be saved" in first.response
    assert (second.trip.stops, len(third.trip.days), third.request.adults) == (("Lisbon",), 3, 2)
    assert execute(world, "SELECT id FROM runs ORDER BY started_at") == [
        (plan.run_id,) for plan in (first, second, third)
    ]


async def test_a_change_to_a_trip_that_is_gone_is_refused(world):
    async def say(message, session_id):
        return await http.post("/chat", json={"message": message, "session_id": session_id, "demo": True})

    http = await world.http()
    ideas = (await say("Where should I go for a week in March?", "my-own-id")).json()
    await http.delete(f"/api/runs/{ideas['run_id']}", params={"session": "true"})

    assert len(ideas["options"]) == 3
    for message in ("make it 3 days", "add Kyoto", "cheaper hotel", "in May"):
        reply = await say(message, "my-own-id")
        assert reply.status_code == 404 and "has been deleted" in reply.text
    assert (await say("make it 3 days", "never-seen")).status_code == 404
    assert (await say("Where should I go for a week in March?", "my-own-id")).json()["options"]


async def test_an_emptied_store_is_not_taken_for_a_new_one(world, sqlite_only):
    await world.engine()
    await world.restart()
    sqlite_file(world).write_bytes(b"")

    with pytest.raises(SettingsError, match=r"vouch\.db is empty.*Restore it"):
        await world.engine()

    assert sqlite_file(world).read_bytes() == b""
    sqlite_file(world).unlink()
    await world.engine()


@pytest.mark.skipif(sys.platform == "win32", reason="its files have no modes")
async def test_only_their_owner_can_read_the_stores_files_new_or_old(world, sqlite_only):
    def readable():
        return {path.name for path in folder.iterdir() if path.stat().st_mode & 0o077}

    (folder := world.folder / "data").mkdir(mode=0o755)
    await world.search(FLIGHT)
    assert readable() == set() and (folder / "vouch.db-wal").exists()

    (folder / "chroma").mkdir(exist_ok=True)
    (folder / "notes.txt").touch()
    for path in folder.iterdir():
        path.chmod(0o755)
    open_store(world).close()

    assert readable() == {"notes.txt"}


async def test_an_answer_is_on_the_disk_before_it_is_given(world, sqlite_only):
    def note(connection, cursor, statement, *_):
        if statement.startswith("UPDATE runs"):
            modes.extend(cursor.connection.execute("PRAGMA synchronous").fetchone())

    modes, full = [], 2
    event.listen((await world.engine()).store.engine, "after_cursor_execute", note)

    await world.search(FLIGHT)

    assert modes == [full]
