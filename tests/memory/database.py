"""A world's database, reached without the Store, which would migrate it."""

from contextlib import contextmanager
from pathlib import Path

from alembic import command, config
from sqlalchemy import MetaData, create_engine, select, text

from backend.core.environment import Environment
from backend.memory.store import MIGRATIONS, Store


def open_store(world):
    return Store(Environment(world.variables).settings())


def sqlite_file(world):
    return Path(world.variables["VOUCH_DATA_DIR"]) / "vouch.db"


@contextmanager
def connected(world):
    sqlite_file(world).parent.mkdir(exist_ok=True)
    url = world.variables.get("DATABASE_URL", f"sqlite:///{sqlite_file(world)}")
    engine = create_engine(url.replace("postgresql:", "postgresql+psycopg:"))
    try:
        with engine.begin() as connection:
            yield connection
    finally:
        engine.dispose()


def execute(world, statement, **values):
    with connected(world) as connection:
        result = connection.execute(text(statement), values)
        return result.all() if result.returns_rows else None


def contents(world):
    """Every table's columns, indexes and rows."""
    with connected(world) as connection:
        (found := MetaData()).reflect(connection)
        return {
            name: (
                table.c.keys(),
                sorted(index.name for index in table.indexes),
                sorted(connection.execute(select(table)), key=repr),
            )
            for name, table in found.tables.items()
        }


def migrate_to(world, revision):
    with connected(world) as connection:
        alembic = config.Config(attributes={"connection": connection})
        alembic.set_main_option("script_location", str(MIGRATIONS))
        command.upgrade(alembic, revision)
