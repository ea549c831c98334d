"""Runs that have been handed to the workers, from then until they end."""

from typing import NamedTuple

from sqlalchemy import Connection, delete, func, insert, select, update

from backend.memory.interrupted import is_under_way
from backend.memory.schema import queued, runs


class Claim(NamedTuple):
    number: int
    """Each claim outdates those before it, so a worker that was only slow learns that it has been replaced."""
    kind: str
    job: str
    is_due: bool
    """False once the user has been told that the run ended, or was lost."""


def enqueue(connection: Connection, run_id: str, job: str) -> None:
    connection.execute(insert(queued), {"run_id": run_id, "job": job, "claims": 0})


def claim(connection: Connection, run_id: str) -> Claim | None:
    taking = update(queued).where(queued.c.run_id == run_id).values(claims=queued.c.claims + 1)
    if (taken := connection.execute(taking.returning(queued.c.claims, queued.c.job)).first()) is None:
        return None
    kind, is_due = connection.execute(select(runs.c.kind, is_under_way()).where(runs.c.id == run_id)).one()
    return Claim(taken.claims, kind, taken.job, is_due)


def latest_claim(connection: Connection, run_id: str) -> int | None:
    claims: int | None = connection.scalar(select(queued.c.claims).where(queued.c.run_id == run_id))
    return claims


def dequeue(connection: Connection, run_id: str) -> None:
    connection.execute(delete(queued).where(queued.c.run_id == run_id))


def count_under_way(connection: Connection) -> int:
    return connection.scalar(select(func.count()).select_from(runs).where(is_under_way())) or 0
