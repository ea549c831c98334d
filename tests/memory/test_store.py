import pytest

from backend.core.settings import Settings, SettingsError
from backend.domain.answer import Status
from backend.memory.runs import load_run
from backend.memory.schema import metadata
from backend.memory.store import Store
from backend.runs.commands import NotFound
from tests.memory.database import execute
from tests.support.replies import fare, flights, hop
from tests.support.world import FLIGHT, total


def test_a_store_that_cannot_be_opened_names_the_setting(tmp_path):
    (tmp_path / "vouch.db").write_text("This is not a database. " * 100)

    with pytest.raises(SettingsError, match=r"VOUCH_DATA_DIR.*not a database"):
        Store(Settings(vouch_data_dir=tmp_path))
    with pytest.raises(SettingsError, match="VOUCH_DATA_DIR"):
        Store(Settings(vouch_data_dir=tmp_path / "vouch.db"))
    with pytest.raises(SettingsError, match="DATABASE_URL"):
        Store(Settings(vouch_data_dir=tmp_path, database_url="nonsense"))
    with pytest.raises(SettingsError, match="DATABASE_URL must name a file"):
        Store(Settings(vouch_data_dir=tmp_path, database_url="sqlite://"))


async def test_a_run_comes_back_whole_after_a_restart_and_only_to_its_owner(world):
    world.service("serpapi", flights(fare(150, hop("FJ 1")), fare(None, hop("FJ 2"))))
    run = await world.run(FLIGHT)
    await world.restart()
    engine = await world.engine()

    assert await engine.find(run.id) == run.saved()
    with pytest.raises(NotFound):
        await engine.find(run.id, owner="someone else")


async def test_a_run_whose_process_died_is_not_running_for_ever(world):
    run = await world.run(FLIGHT)
    await world.restart()
    running = run.result.but(status=Status.RUNNING).model_dump_json()
    execute(world, "UPDATE runs SET due_at = 0, result = :running", running=running)

    result = (await (await world.engine()).find(run.id)).result

    assert (result.status, result.summary) == (
        "failed",
        "Vouch stopped before this search ended. Search again.",
    )


async def test_a_broken_store_does_not_cost_the_answer(world):
    world.service("serpapi", flights(fare(150, hop("FJ 1"))))
    await world.engine()
    for table in reversed(metadata.sorted_tables):
        execute(world, f"DROP TABLE {table.name}")

    run = await world.run(FLIGHT)

    assert total(run.result) == "150.00 USD"
    assert "could not be saved" in run.bus.messages[-1].text


async def test_progress_saved_while_a_run_ends_does_not_replace_its_answer(world, monkeypatch):
    engine = await world.engine()
    run, write_now = await world.start("cheapest iPhone 15", demo=True), engine.store.write_now

    async def after_progress(work, *, durable=True):
        if durable:  # the answer's write
            run.bus.say("monitor", "you", "warning", "Some progress")
            await run.save_progress()
        await write_now(work, durable=durable)

    monkeypatch.setattr(engine.store, "write_now", after_progress)
    result = await run.finished()

    assert result.pick
    assert (await load_run(engine.store, run.owner, run.id)).result.status == result.status
