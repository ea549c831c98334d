"""The cache of platforms' answers."""

from collections.abc import Sequence
from datetime import timedelta
from typing import NamedTuple

from pydantic import ValidationError
from sqlalchemy import Connection, bindparam, delete, select

from backend.core.clock import Clock
from backend.domain.categories import rules_for
from backend.domain.listing import Report, Tier
from backend.domain.request import BaseRequest
from backend.memory.index import WordingIndex
from backend.memory.schema import cached_reports as table
from backend.memory.store import Store, digest
from backend.memory.upsert import put_rows

# A source is sometimes empty by mistake, so "nothing there" is believed only briefly.
EMPTY_LIFETIME = timedelta(minutes=5)
_UNEXPIRED = select(table.c.wording, table.c.report).where(
    table.c.question == bindparam("question"),
    table.c.expires_at > bindparam("now"),
    table.c.fetched_at - 60 <= bindparam("now"),  # VOUCH_NOW can wind the clock back
)


class Hit(NamedTuple):
    report: Report
    exact: bool
    """False if it was found by meaning, under other wording."""


class SearchCache:
    def __init__(self, store: Store, index: WordingIndex, clock: Clock, scope: str) -> None:
        self._store, self._index, self._clock, self._scope = store, index, clock, scope

    async def find(self, request: BaseRequest, platform: str) -> Hit | None:
        identity, now = rules_for(request).identity(request), self._clock.now().timestamp()
        which = {"question": digest(self._scope, platform, identity.hard), "now": now}
        saved: dict[str, str] = await self._store.run_or(
            {}, lambda db: dict(db.execute(_UNEXPIRED, which).all())
        )
        wording: str | None = identity.wording
        if wording not in saved:
            wording = next(iter(await self._index.alike_in_time(identity.wording, list(saved))), None)
        if wording is None:
            return None
        try:
            report = Report.model_validate_json(saved[wording])
        except ValidationError:  # kept by a release whose reports had another shape
            return None
        status = report.status.but(cached=True, tier=Tier.CACHE)
        return Hit(report.but(status=status), exact=wording == identity.wording)

    async def keep(self, request: BaseRequest, reports: Sequence[Report]) -> None:
        """Caches a report, unless it is a failure or its source's terms forbid storing it."""
        rules, now = rules_for(request), self._clock.now().timestamp()
        identity, usual = rules.identity(request), rules.cache_lifetime
        rows = [
            {
                "question": digest(self._scope, report.status.id, identity.hard),
                "wording": identity.wording,
                "fetched_at": fetched_at.timestamp(),
                "expires_at": (
                    fetched_at + report.good_for(usual if report.has_quotes else EMPTY_LIFETIME)
                ).timestamp(),
                "report": report.but(rates=()).model_dump_json(),
            }
            for report in reports
            if (fetched_at := report.status.fetched_at) and _is_worth_keeping(report)
        ]

        def write(connection: Connection) -> None:
            connection.execute(delete(table).where(table.c.expires_at < now))
            put_rows(connection, table, rows)

        await self._store.write_soon(write)


def _is_worth_keeping(report: Report) -> bool:
    status = report.status
    may_be_kept = report.storable and report.lifetime != timedelta(0)
    return status.outcome.answered and may_be_kept and not (status.cached or report.handed)
