import pytest

from tests.support.chroma import need_model


@pytest.fixture
def empty_store():
    """These tests are of the store itself, so each makes its own."""


@pytest.fixture
def model():
    need_model()


@pytest.fixture(params=["sqlite", pytest.param("postgresql", marks=pytest.mark.postgres)])
def either_database(world, request):
    """The test runs once on each, with or without `--postgres`."""
    world.variables.pop("DATABASE_URL", None)
    if request.param == "postgresql":
        world.variables["DATABASE_URL"] = request.getfixturevalue("postgres").new_database()


@pytest.fixture
def sqlite_only(world):
    world.variables.pop("DATABASE_URL", None)
