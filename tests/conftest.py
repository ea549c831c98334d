import gc
import os
import subprocess
import sys
from types import SimpleNamespace

import pytest
from hypothesis import HealthCheck, settings

from backend.core.libraries import configure_libraries
from backend.core.pace import Pace
from tests.support.examples import examples
from tests.support.loopback import Loopback
from tests.support.needs import missing

pytest_plugins = ["tests.support.selection"]

os.environ.update(VOUCH_OFFLINE="true", AWS_EC2_METADATA_DISABLED="true")
configure_libraries()
gc.set_threshold(50_000)  # the default keeps walking what the libraries have loaded

settings.register_profile(
    "seeded",
    examples(in_ci=100),
    derandomize=True,
    deadline=None,
    database=None,
    suppress_health_check=[HealthCheck.too_slow],
)
settings.load_profile("seeded")

# Vouch goes on without these answers after a few seconds, which a busy machine can spend on a healthy one.
BRIEF_LIMITS = (
    "backend.agents.rates.RATE_SECONDS",
    "backend.memory.index.PATIENCE_SECONDS",
    "backend.sources.fetcher.GRACE_SECONDS",
    "backend.sources.suppliers.budget.RATE_SECONDS",
    "backend.trip.tools.sights.VIEWS_SECONDS",
)


@pytest.fixture
def serve():
    """Starts a scripted loopback server: `serve(answer)`."""
    servers = []

    def start(answer):
        servers.append(Loopback(answer))
        return servers[-1]

    yield start
    for server in servers:
        server.close()


def pytest_collection_finish():
    gc.freeze()


def pytest_addoption(parser):
    parser.addoption("--postgres", action="store_true", help="Give each `world` a PostgreSQL database.")


@pytest.fixture(scope="session")
def postgres():
    from tests.support.postgres import running_postgres

    with running_postgres() as server:
        yield server


@pytest.fixture(scope="session")
def chromium():
    """The program's path."""
    from backend.sources.browser.chromium import find_chromium

    if not (program := find_chromium()):
        missing(
            "no browser was found; install Chrome or Chromium, or run `python run.py doctor --install-browser`"
        )
    # A downloaded one may lack system libraries. Elsewhere `--version` can open a window.
    if sys.platform == "linux" and subprocess.run([program, "--version"], capture_output=True).returncode:
        missing("the browser does not start; `.venv/bin/playwright install-deps chromium` adds its libraries")
    return program


@pytest.fixture(scope="session")
def empty_store(tmp_path_factory):
    """A store migrated once, of which each `world` gets a copy."""
    from backend.core.settings import Settings
    from backend.memory.store import Store

    store = Store(Settings(vouch_data_dir=tmp_path_factory.mktemp("empty-store")))
    store.close()
    return store.file


@pytest.fixture
async def world(tmp_path, serve, empty_store, monkeypatch, request):
    from tests.support.reuse import reuse_parts  # the pure tests need none of what these import
    from tests.support.world import World

    reuse_parts(monkeypatch)
    for limit in BRIEF_LIMITS:
        monkeypatch.setattr(limit, 30)
    if not request.node.get_closest_marker("paced"):
        request.getfixturevalue("brisk_demo")
        request.getfixturevalue("no_gaps")
    world = World(tmp_path, serve, empty_store)
    if request.config.getoption("postgres"):
        world.variables["DATABASE_URL"] = request.getfixturevalue("postgres").new_database()
    yield world
    await world.restart()


@pytest.fixture
def no_gaps(monkeypatch):
    """Calls to one host follow each other at once, where they would be up to a second apart."""
    turn = Pace.turn
    monkeypatch.setattr(Pace, "turn", lambda self, name, gap=1, at_once=None: turn(self, name, 0, at_once))


@pytest.fixture
def brisk_demo(monkeypatch):
    """The demo market answers at once, where it would take as long as a real source."""
    monkeypatch.setattr("backend.demo.server.time", SimpleNamespace(sleep=lambda seconds: None))


@pytest.fixture
def one_shop(world):
    """For tests that count SerpApi's calls: Amazon shares its key, and would be asked too."""
    world.variables["VOUCH_PLATFORMS"] = "google_flights,google_hotels,google_shopping,kiwi,trivago"


@pytest.fixture
def stage(tmp_path, serve, empty_store, monkeypatch):
    from tests.support.stage import Stage
    from tests.support.world import World

    # Streamlit leaves its script as the main module, which a process started later would run again.
    monkeypatch.setitem(sys.modules, "__main__", sys.modules["__main__"])
    stage = Stage(World(tmp_path, serve, empty_store))
    yield stage
    stage.wait(stage.world.restart())
    stage.loop.call_soon_threadsafe(stage.loop.stop)
