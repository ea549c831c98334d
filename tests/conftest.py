import os
from types import SimpleNamespace

import pytest
from hypothesis import settings

from backend.core.libraries import configure_libraries
from tests.support.loopback import Loopback

os.environ.update(VOUCH_OFFLINE="true", AWS_EC2_METADATA_DISABLED="true")
configure_libraries()

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")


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


def pytest_addoption(parser):
    parser.addoption("--postgres", action="store_true", help="Give each `world` a PostgreSQL database.")


@pytest.fixture(scope="session")
def postgres():
    from tests.support.postgres import running_postgres

    with running_postgres() as server:
        yield server


@pytest.fixture
async def world(tmp_path, serve, request):
    from tests.support.world import World  # the pure tests need none of what it imports

    world = World(tmp_path, serve)
    if request.config.getoption("postgres"):
        world.variables["DATABASE_URL"] = request.getfixturevalue("postgres").new_database()
    yield world
    await world.restart()


@pytest.fixture
def brisk_demo(monkeypatch):
    """The demo market answers at once, where it would take as long as a real source."""
    monkeypatch.setattr("backend.demo.server.time", SimpleNamespace(sleep=lambda seconds: None))


@pytest.fixture
def one_shop(world):
    """For tests that count SerpApi's calls: Amazon shares its key, and would be asked too."""
    world.variables["VOUCH_PLATFORMS"] = "google_flights,google_hotels,google_shopping,kiwi,trivago"


@pytest.fixture
def stage(tmp_path, serve):
    from tests.support.stage import Stage
    from tests.support.world import World

    stage = Stage(World(tmp_path, serve))
    yield stage
    stage.wait(stage.world.restart())
    stage.loop.call_soon_threadsafe(stage.loop.stop)
