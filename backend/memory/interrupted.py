"""Finds the runs whose process died on this machine, so that nobody waits out their deadline to be told."""

import os
import secrets
import socket
import time

from sqlalchemy import Connection, select, update

from backend.market.result import Status
from backend.memory.schema import queued, runs

# The last part tells this process from an earlier one with the same id, as in a restarted container.
THIS_PROCESS = f"{socket.gethostname()} {os.getpid()} {secrets.token_hex(4)}"


def mark_interrupted(connection: Connection) -> None:
    """A queued run is left alone, since another worker will take it up."""
    unended = (runs.c.status == Status.RUNNING.value) & (runs.c.due_at > (now := time.time()))
    unended &= runs.c.id.not_in(select(queued.c.run_id))
    processes = connection.scalars(select(runs.c.process).where(unended).distinct())
    if dead := [process for process in processes if process and _has_died(process)]:
        connection.execute(update(runs).where(unended, runs.c.process.in_(dead)).values(due_at=now))


def _has_died(process: str) -> bool:
    import psutil

    host, pid, _ = process.rsplit(" ", 2)
    if process == THIS_PROCESS or host != socket.gethostname():
        return False
    return int(pid) == os.getpid() or not psutil.pid_exists(int(pid))
