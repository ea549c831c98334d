"""Read-only links to a search or a trip. A link's token is all that it takes to read that one run, and nothing else."""

import re
import secrets
from collections.abc import Sequence
from datetime import UTC, datetime

from sqlalchemy import Connection, delete, select

from backend.domain.value import Value
from backend.engine.history_queries import titles_of
from backend.features.export import File, Format, export_run, obstacle_to, stored_answer
from backend.memory.schema import runs, shares
from backend.memory.store import Store
from backend.memory.upsert import insert_into
from backend.runs.commands import NotFound, Refused

PATH = "/shared"
TOKEN_BYTES = 24
NO_SUCH_LINK = "This link has been withdrawn, or never existed."


class Share(Value):
    run_id: str
    title: str
    url: str
    created_at: datetime


class Shares:
    """Some owners' links. `origin` is the address at which the reader reaches this Vouch."""

    def __init__(self, store: Store, owners: Sequence[str], origin: str) -> None:
        self._store, self._owners, self._origin = store, owners, origin.rstrip("/")

    async def add(self, run_id: str, now: datetime) -> Share:
        """Shares a run of the first owner, by its id or its session's. Sharing it again gives the same link."""
        answer = await stored_answer(self._store, self._owners[0], run_id)
        if obstacle := obstacle_to(answer):
            raise Refused(obstacle.replace("export", "share").replace("Export", "Share"))
        row = {
            "run_id": answer.run_id,
            "token": secrets.token_urlsafe(TOKEN_BYTES),
            "created_at": now.timestamp(),
        }
        await self._store.run(lambda db: db.execute(insert_into(db, shares).on_conflict_do_nothing(), row))
        return (await self.all(answer.run_id))[0]

    async def all(self, run_id: str | None = None) -> list[Share]:
        """Newest first."""
        query = select(shares).join(runs).where(runs.c.owner.in_(self._owners))
        query = query if run_id is None else query.where(runs.c.id == run_id)

        def read(connection: Connection) -> list[Share]:
            rows = connection.execute(query.order_by(shares.c.created_at.desc())).all()
            titles = titles_of(connection, self._owners, [row.run_id for row in rows])
            return [
                Share(
                    run_id=row.run_id,
                    title=titles.get(row.run_id, ""),
                    url=f"{self._origin}{PATH}/{row.token}",
                    created_at=datetime.fromtimestamp(row.created_at, UTC),
                )
                for row in rows
            ]

        return await self._store.run(read)

    async def withdraw(self, run_id: str) -> list[str]:
        """Ends the link to a run, or those to all of a session's, for good. Returns their runs' ids."""
        named = (runs.c.id == run_id) | (runs.c.session_id == run_id)
        theirs = select(runs.c.id).where(runs.c.owner.in_(self._owners), named)
        ending = delete(shares).where(shares.c.run_id.in_(theirs)).returning(shares.c.run_id)
        if run_id.isprintable() and (ended := await self._store.run(lambda db: list(db.scalars(ending)))):
            return ended
        raise NotFound("There is no shared run with that id.")


async def shared_page(store: Store, token: str) -> File:
    """The page as of when it was shared."""
    query = select(runs.c.id, runs.c.owner, shares.c.created_at).join(shares).where(shares.c.token == token)
    is_token = re.fullmatch(r"[\w-]{1,64}", token, re.ASCII)
    row = await store.run(lambda db: db.execute(query).first()) if is_token else None
    if row is None:
        raise NotFound(NO_SUCH_LINK)
    return await export_run(
        store, row.owner, row.id, Format.HTML, datetime.fromtimestamp(row.created_at, UTC)
    )
