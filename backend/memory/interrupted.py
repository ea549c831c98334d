"""Detects runs whose process died, and builds what the user is shown for them."""

import logging
import os
import secrets
import socket
import time

from sqlalchemy import ColumnElement, Connection, select, update

from backend.domain import words
from backend.domain.answer import Status
from backend.memory.schema import queued, runs

# The last part tells this process from an earlier one with the same id, as in a restarted container.
THIS_PROCESS = f"{socket.gethostname()} {os.getpid()} {secrets.token_hex(4)}"
RUN_STOPPED = "Vouch stopped before it ended."
log = logging.getLogger(__name__)


def is_interrupted(status: str, due_at: float) -> bool:
    """Whether a run is still marked as running past its deadline, which is the only sign that its process died."""
    return status == Status.RUNNING and due_at <= time.time()


def is_under_way() -> ColumnElement[bool]:
    """For a query: the runs that are marked as running, and are not interrupted."""
    return (runs.c.status == Status.RUNNING.value) & (runs.c.due_at > time.time())


def mark_interrupted(connection: Connection) -> None:
    """Marks the runs whose process died on this machine, so that nobody has to wait for their deadline.

    A queued run is left alone, since another worker will take it up.
    """
    unended = is_under_way() & runs.c.id.not_in(select(queued.c.run_id))
    processes = connection.scalars(select(runs.c.process).where(unended).distinct())
    if dead := [process for process in processes if process and _has_died(process)]:
        marking = update(runs).where(unended, runs.c.process.in_(dead)).values(due_at=time.time())
        if count := connection.execute(marking).rowcount:
            log.warning(
                "Vouch last stopped with %s unfinished, now marked as failed.", words.count(count, "run")
            )


def _has_died(process: str) -> bool:
    import psutil

    host, pid, _ = process.rsplit(" ", 2)
    if process == THIS_PROCESS or host != socket.gethostname():
        return False
    try:
        # A zombie has died, though its parent has yet to notice.
        return int(pid) == os.getpid() or psutil.Process(int(pid)).status() == psutil.STATUS_ZOMBIE
    except psutil.Error as error:
        return isinstance(error, psutil.NoSuchProcess)
