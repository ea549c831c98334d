"""Platforms' answers, served again for the same question."""

import asyncio
from collections.abc import Sequence
from contextlib import suppress
from datetime import timedelta
from typing import NamedTuple

from pydantic import ValidationError
from sqlalchemy import Connection, delete, insert, select

from backend.clock import Clock
from backend.market.listing import Report, Tier
from backend.market.request import BaseRequest
from backend.market.rules import rules_for
from backend.memory.index import WordingIndex
from backend.memory.schema import cached_reports as table
from backend.memory.store import Store, digest
from backend.threads import off_loop

# A source is sometimes empty by mistake, so "nothing there" is believed only briefly.
EMPTY_LIFETIME = timedelta(minutes=5)
INDEX_PATIENCE_SECONDS = 4


class Hit(NamedTuple):
    report: Report
    exact: bool
    """False if it was found by meaning, under other wording."""


class SearchCache:
    def __init__(self, store: Store, index: WordingIndex, clock: Clock, scope: str) -> None:
        self._store, self._index, self._clock, self._scope = store, index, clock, scope

    async def find(self, request: BaseRequest, platform: str) -> Hit | None:
        identity, now = rules_for(request).identity(request), self._clock.now().timestamp()
        query = select(table.c.wording, table.c.report).where(
            table.c.question == digest(self._scope, platform, identity.hard),
            table.c.expires_at > now,
            table.c.fetched_at <= now + 60,  # VOUCH_NOW can wind the clock back
        )
        saved: dict[str, str] = await self._store.run_or({}, lambda db: dict(db.execute(query).all()))
        wording: str | None = identity.wording
        if wording not in saved:
            wording = await self._same_meaning(identity.wording, [words for words in saved if words])
        if wording is None:
            return None
        try:
            report = Report.model_validate_json(saved[wording])
        except ValidationError:  # kept by a release whose reports had another shape
            return None
        standing = report.standing.but(cached=True, tier=Tier.CACHE)
        return Hit(report.but(standing=standing), exact=wording == identity.wording)

    async def keep(self, request: BaseRequest, reports: Sequence[Report]) -> None:
        """Failures, and what a source's terms forbid keeping, are passed over."""
        rules, now = rules_for(request), self._clock.now().timestamp()
        identity = rules.identity(request)

        def write(connection: Connection) -> None:
            connection.execute(delete(table).where(table.c.expires_at < now))
            for report in reports:
                standing = report.standing
                if (
                    standing.cached
                    or report.handed
                    or not (standing.outcome.answered and standing.fetched_at and report.storable)
                ):
                    continue
                question = digest(self._scope, standing.id, identity.hard)
                lifetime = rules.cache_lifetime if report.has_quotes else EMPTY_LIFETIME
                connection.execute(
                    delete(table).where(table.c.question == question, table.c.wording == identity.wording)
                )
                row = {
                    "question": question,
                    "wording": identity.wording,
                    "fetched_at": standing.fetched_at.timestamp(),
                    "expires_at": (standing.fetched_at + lifetime).timestamp(),
                    "report": report.but(rates=()).model_dump_json(),
                }
                connection.execute(insert(table), row)

        await self._store.run_or(None, write)

    async def _same_meaning(self, wording: str, candidates: Sequence[str]) -> str | None:
        if wording and candidates:
            with suppress(TimeoutError):
                async with asyncio.timeout(INDEX_PATIENCE_SECONDS):
                    return await off_loop(lambda: self._index.nearest(wording, candidates))
        return None
