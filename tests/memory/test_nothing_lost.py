"""What a kill, a full disk and a restart of the database leave of the record."""

import asyncio
import json
import subprocess
import sys
from contextlib import suppress

import pytest
from sqlalchemy import event

from backend.checkup import checkup
from tests.memory.database import contents, execute, sqlite_file
from tests.support import ROOT
from tests.support.loopback import Reply
from tests.support.replies import fare, flights, hop
from tests.support.world import FLIGHT, total

pytestmark = pytest.mark.usefixtures("one_shop")
FARES = flights(fare(150, hop("FJ 1")))
# Finishes some searches, and stops inside the transaction that ends the last, its rows written and not committed.
WRITER = """
import asyncio, sys, time
from backend.ask import Ask
from backend.engine import Engine
from sqlalchemy import event

async def main():
    async with Engine() as engine:
        for _ in range(3):
            run = await engine.search(Ask(query=sys.argv[1], refresh=True))
            print((await run.finished()).model_dump_json(), flush=True)

        @event.listens_for(engine.store.engine, "after_cursor_execute")
        def stop(connection, cursor, statement, *_):
            if statement.startswith("UPDATE runs"):
                connection.info["ending"] = cursor.rowcount
            elif statement.startswith("INSERT INTO messages") and connection.info.get("ending"):
                print(run.id, flush=True)
                time.sleep(120)

        run = await engine.search(Ask(query=sys.argv[1], refresh=True))
        await run.finished()

asyncio.run(main())
"""


@pytest.mark.slow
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


@pytest.mark.slow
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
        pytest.skip("a small disk cannot be mounted here")

    def fill():
        with suppress(OSError), (disk / "filler").open("wb", buffering=0) as filler:
            while True:
                filler.write(bytes(4096))
        return disk / "filler"

    yield fill
    subprocess.run(["umount", "--lazy", disk], check=True)


@pytest.mark.slow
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


@pytest.mark.slow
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
    assert contents(world) == before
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


@pytest.mark.slow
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
        while run.is_unsaved:  # noqa: ASYNC110
            await asyncio.sleep(0.1)
