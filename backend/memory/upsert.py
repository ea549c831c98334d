"""Upserts (INSERT ... ON CONFLICT) for SQLite and PostgreSQL."""

from collections.abc import Mapping, Sequence
from typing import Any

from sqlalchemy import Connection, Table
from sqlalchemy.dialects import sqlite


def insert_into(connection: Connection, table: Table) -> sqlite.Insert:
    """SQLite and PostgreSQL write ON CONFLICT alike, but SQLAlchemy has a class for each."""
    if connection.dialect.name == "sqlite":
        return sqlite.insert(table)
    from sqlalchemy.dialects import postgresql

    return postgresql.insert(table)  # type: ignore[return-value]


def put_rows(connection: Connection, table: Table, rows: Sequence[Mapping[str, Any]]) -> None:
    """Inserts rows, replacing any with the same key, even one that another process is writing."""
    if not rows:
        return
    key, add = table.primary_key.columns.keys(), insert_into(connection, table)
    replacing = {name: add.excluded[name] for name in rows[0] if name not in key}
    # In the order of their keys, so that two writers cannot each wait for the other.
    in_order = sorted(rows, key=lambda row: [row[name] for name in key])
    connection.execute(add.on_conflict_do_update(index_elements=key, set_=replacing), in_order)
