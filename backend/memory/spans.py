"""Stores spans, for the Operations page."""

import json
from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

from sqlalchemy import Connection, Row, delete, select

from backend.memory.schema import spans
from backend.memory.store import Store
from backend.memory.upsert import insert_into


class SpanRecord(NamedTuple):
    trace_id: str
    span_id: str
    parent_id: str | None
    name: str
    kind: str
    """A `Step`."""
    actor: str
    started_at: float
    """By the machine's clock, which VOUCH_NOW does not move."""
    seconds: float
    error: str | None
    attributes: Mapping[str, Any]


def save_spans(connection: Connection, ended: Sequence[SpanRecord], keep_from: float = 0) -> None:
    """Also drops the spans that started before `keep_from`."""
    rows = [span._asdict() | {"attributes": json.dumps(span.attributes, default=str)} for span in ended]
    connection.execute(insert_into(connection, spans).on_conflict_do_nothing(), rows)
    connection.execute(delete(spans).where(spans.c.started_at < keep_from))


async def load_trace(store: Store, trace_id: str) -> list[SpanRecord]:
    query = select(spans).where(spans.c.trace_id == trace_id).order_by(spans.c.started_at)
    return await store.run(lambda connection: [*map(_record, connection.execute(query))])


def latest_spans(
    connection: Connection, since: float, most: int, kind: str | None = None
) -> list[SpanRecord]:
    query = select(spans).where(spans.c.started_at >= since).order_by(spans.c.started_at.desc()).limit(most)
    return [*map(_record, connection.execute(query.where(spans.c.kind == kind) if kind else query))]


def _record(row: Row[Any]) -> SpanRecord:
    return SpanRecord(**row._asdict() | {"attributes": json.loads(row.attributes)})
