"""The semantic index when its folder is damaged, and as a server that comes and goes."""

import shutil
import signal
import sqlite3
import subprocess
import sys
import time
from contextlib import closing
from random import Random

import pytest
from filelock import FileLock

from backend.core.settings import Settings
from backend.features.doctor import checkup
from backend.memory import index as index_module
from backend.memory.chroma import ChromaFolder
from backend.memory.index import WordingIndex
from tests.memory.test_cache import HEADPHONES, REWORDING, WORDING
from tests.support import ROOT
from tests.support.chroma import Chroma
from tests.support.loopback import Reply

pytestmark = pytest.mark.usefixtures("one_shop")
CANDIDATES = [WORDING, "garden hose"]
LOOKER = """
import logging, sys
from backend.core.environment import Environment
from backend.memory import chroma
from backend.memory.index import WordingIndex
chroma.HEARTBEAT_SECONDS = chroma.CALL_SECONDS = 30
logging.basicConfig()
index = WordingIndex(Environment().settings())
assert index.prepare(download=False), index.problem
print("ready", flush=True)
sys.stdin.read()
print(*index.alike(sys.argv[1], sys.argv[2:])[:1])
index.close()
"""


def looker(world, *wordings, folder=ROOT):
    """Another process, which looks the first wording up among the rest once its input ends."""
    pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
    command = [sys.executable, "-c", LOOKER, *wordings]
    return subprocess.Popen(
        command, cwd=folder, env=world.environ() | {"PYTHONPATH": str(ROOT)}, text=True, **pipes
    )


def index_of(world, **settings):
    (folder := world.folder / "data").mkdir(exist_ok=True)
    return closing(WordingIndex(Settings(vouch_data_dir=folder, vouch_offline=True, **settings)))


def scramble(path):
    path.write_bytes(Random(7).randbytes(max(path.stat().st_size, 4096)))


def halve(path):
    path.write_bytes(path.read_bytes()[: path.stat().st_size // 2])


def drop_table(path):
    with closing(sqlite3.connect(path)) as database:
        database.execute("DROP TABLE embeddings")


def replace_with_file(path):
    shutil.rmtree(path)
    path.write_text("not a folder")


DAMAGE = {
    "garbage database": ("chroma/chroma.sqlite3", scramble),
    "truncated database": ("chroma/chroma.sqlite3", halve),
    "missing table": ("chroma/chroma.sqlite3", drop_table),
    "missing segment": ("chroma/*-*", shutil.rmtree),
    "garbage segment header": ("chroma/*/header.bin", scramble),
    "garbage vectors": ("chroma/*/data_level0.bin", scramble),
    "truncated vectors": ("chroma/*/data_level0.bin", halve),
    "a file for a folder": ("chroma", replace_with_file),
}


@pytest.mark.parametrize(("pattern", "damage"), DAMAGE.values(), ids=DAMAGE)
@pytest.mark.soak
def test_a_damaged_folder_is_rebuilt_once(world, model, caplog, pattern, damage):
    with index_of(world) as index:
        index.alike(REWORDING, CANDIDATES)
    (path,) = (world.folder / "data").glob(pattern)
    damage(path)

    for _ in range(2):
        with index_of(world) as index:
            assert index.alike(REWORDING, CANDIDATES) == [WORDING]

    assert caplog.text.count("is being rebuilt, since its files were damaged") == 1


@pytest.mark.soak
def test_damage_that_would_crash_chroma_never_reaches_it(world, model):
    """Past 1,000 vectors it keeps a graph on disk, and a garbled one gives a segmentation fault."""
    (data := world.folder / "data").mkdir()
    dice = Random(7)
    vectors = {str(number): [dice.random() for _ in range(384)] for number in range(1100)}
    with closing(ChromaFolder(data)) as folder:
        folder.use(lambda wordings: wordings.add(ids=[*vectors], embeddings=[*vectors.values()]))
    scramble(next(data.glob("chroma/*/data_level0.bin")))

    with looker(world, REWORDING, *CANDIDATES) as process:
        said, logged = process.communicate()

    assert (process.returncode, said) == (0, f"ready\n{WORDING}\n") and "its files were damaged" in logged


async def test_damage_to_an_open_index_costs_no_hit_and_doctor_tells_of_it(world, model, caplog):
    world.service("serpapi", HEADPHONES)
    engine = await world.engine()
    assert engine.index.prepare(download=False)
    await world.search(WORDING)
    drop_table(world.folder / "data" / "chroma" / "chroma.sqlite3")

    assert (await world.search(REWORDING)).pick.cached

    checks = {check.name: check for check in await checkup(engine)}
    assert "is being rebuilt" in caplog.text and "was rebuilt on" in checks["Semantic cache"].detail


@pytest.mark.soak
def test_the_folder_of_a_killed_process_is_not_trusted_and_doctor_says_so(world, model):
    with looker(world) as process:
        process.stdout.readline()
        process.kill()
    world.variables["COLUMNS"] = "400"

    doctor = world.vouch("doctor")

    assert "is being rebuilt, since the process that had it did not close it" in doctor.stderr
    assert doctor.returncode == 0 and "The index was rebuilt on" in doctor.stdout


def test_chromas_own_settings_in_a_stray_env_file_are_not_used(world, model):
    world.env_file.write_text("CHROMA_API_IMPL=nowhere.Client\nCHROMA_SERVER_HOST=127.0.0.1")

    with looker(world, REWORDING, *CANDIDATES, folder=world.folder) as process:
        assert process.communicate() == (f"ready\n{WORDING}\n", "")


def test_an_env_file_that_chroma_cannot_decode_is_named_as_the_cause(world, model):
    world.env_file.write_text("VOUCH_HOME=Zürich", encoding="utf-16")

    with looker(world, REWORDING, *CANDIDATES, folder=world.folder) as process:
        assert ".env in the current folder is saved as UTF-8" in process.communicate()[1]


async def test_the_setup_page_tells_of_the_index_without_loading_it_or_holding_it(world, model, monkeypatch):
    async def detail():
        checks = await checkup(await world.engine(), download=False)
        return next(check.detail for check in checks if check.name == "Semantic cache")

    monkeypatch.delattr(index_module, "load_embedder")

    assert "Reworded product searches are served" in await detail()
    with FileLock(world.folder / "data" / "chroma.lock", timeout=0):
        assert "another Vouch process has the index" in await detail()
    monkeypatch.setattr("backend.memory.embeddings.ONNX_MODEL", "nobody/no-such-model")
    assert "model is not on this machine" in await detail()


@pytest.fixture
def chroma(world, model):
    server = Chroma(world.folder / "chroma-server")
    server.start()
    world.variables["CHROMA_URL"] = server.url
    yield server
    server.stop()


@pytest.mark.soak
async def test_processes_share_a_server_and_may_add_the_same_wordings_at_once(world, chroma, monkeypatch):
    import chromadb

    for limit in ("HEARTBEAT_SECONDS", "CALL_SECONDS"):  # four processes are busy at once
        monkeypatch.setattr(f"backend.memory.chroma.{limit}", 30)
    wordings = [WORDING, *(f"garden hose {metres} m" for metres in range(30))]
    others = [looker(world, REWORDING, *wordings) for _ in range(2)]
    for process in others:
        process.stdout.readline()
    for process in others:
        process.stdin.close()
    world.service("serpapi", HEADPHONES)
    assert (await world.engine()).index.prepare(download=False)
    await world.search(WORDING)

    assert (await world.search(REWORDING)).pick.cached
    assert [(p.stdout.read(), p.stderr.read(), p.wait()) for p in others] == [(f"{WORDING}\n", "", 0)] * 2
    held = chromadb.HttpClient(chroma.url).get_collection("wordings").get()["ids"]
    assert len(held) == len(set(held)) and {*map(index_module.digest, wordings)} <= set(held)
    assert not list((world.folder / "data").glob("chroma*"))


@pytest.mark.soak
def test_a_server_that_hangs_dies_or_is_emptied_is_used_again_once_it_is_back(world, chroma, monkeypatch):
    def recovers(index):
        deadline = time.monotonic() + 60
        while not (found := index.alike(REWORDING, CANDIDATES)) and time.monotonic() < deadline:
            time.sleep(0.1)
        return found == [WORDING]

    monkeypatch.setattr(index_module, "REST_SECONDS", 0.5)
    with index_of(world, chroma_url=chroma.url) as index:
        assert recovers(index)
        chroma.process.send_signal(signal.SIGSTOP)
        assert index.alike(REWORDING, CANDIDATES) == [] and "TimeoutError" in index.problem
        chroma.process.send_signal(signal.SIGCONT)
        assert recovers(index)

        chroma.stop()
        assert index.alike(REWORDING, CANDIDATES) == []
        chroma.start()
        assert recovers(index)

        chroma.stop()
        shutil.rmtree(chroma.folder)
        chroma.start()
        assert recovers(index)


@pytest.mark.parametrize("reply", [Reply(delay=120), Reply("", 503)], ids=["hangs", "fails"])
async def test_a_server_that_is_away_is_asked_once_and_exact_hits_carry_on(world, serve, reply, caplog):
    server, _ = serve(reply), world.service("serpapi", HEADPHONES)
    world.variables["CHROMA_URL"] = server.url.replace("//", "//me:hunter2@")
    await world.search(WORDING)

    reworded = [await world.search(words) for words in (REWORDING, f"{REWORDING} over-ear")]

    assert [result.pick.cached for result in reworded] == [False, False] and len(server.calls) == 1
    assert (await world.search(WORDING)).pick.cached
    assert caplog.text.count("Only exact repeats") == 1 and "hunter2" not in caplog.text
    check = next(check for check in await checkup(await world.engine()) if check.name == "Chroma server")
    assert check.state == "off" and "does not answer" in check.detail


def test_offline_no_server_beyond_loopback_is_asked(world, serve, monkeypatch):
    server = serve(Reply({}))
    monkeypatch.setattr("backend.core.settings.is_loopback", lambda host: False)

    with index_of(world, chroma_url=server.url) as index:
        assert index.alike(REWORDING, CANDIDATES) == []

    assert "VOUCH_OFFLINE" in index.problem and server.calls == []
