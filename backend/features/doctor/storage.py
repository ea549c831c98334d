"""Health checks of the store and the queue. Both functions block."""

import shutil

from sqlalchemy import text

from backend.memory.files import emptied
from backend.memory.store import Store, StoreError

LEAST_FREE_BYTES = 10 * 1024**2


def store_trouble(store: Store, thorough: bool) -> str | None:
    if store.file and shutil.disk_usage(store.file.parent).free < LEAST_FREE_BYTES:
        return f"The disk that holds {store.file} is full or nearly so. Free some space, or answers will not be saved."
    if store.file and (trouble := emptied(store.file)):
        return trouble
    question = "PRAGMA quick_check(1)" if store.file and thorough else "SELECT 'ok'"
    try:
        verdict = store.run_blocking(lambda connection: connection.scalar(text(question)))
    except StoreError as error:
        verdict = str(error)
    if verdict == "ok":
        return None
    if store.file:
        return f"{store.file} is damaged. Restore it from a backup, or move it away to start afresh."
    return f"The database at DATABASE_URL does not answer: {verdict}"


def count_workers(store: Store) -> int:
    from backend.engine.cluster.queue import A_WORKER  # slow to import, and seldom needed

    try:
        return store.run_blocking(lambda connection: len(connection.execute(text(A_WORKER)).all()))
    except StoreError:  # no server or worker has made the queue's tables yet
        return 0
