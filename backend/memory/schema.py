"""The record's tables as they stand. Any change here needs a migration, and a test holds the two together."""

from sqlalchemy import (
    Boolean,
    Column,
    Float,
    ForeignKey,
    Index,
    Integer,
    MetaData,
    String,
    Table,
    Text,
    false,
)

REVISION = "0002"
metadata = MetaData()

# Times are seconds since 1970, which mean the same in every database.
runs = Table(
    "runs",
    metadata,
    Column("id", String, primary_key=True),
    Column("owner", String, nullable=False),
    Column("session_id", String, nullable=False),
    Column("kind", String, nullable=False),
    Column("status", String, nullable=False),
    Column("demo", Boolean, nullable=False),
    Column("started_at", Float, nullable=False),
    Column("due_at", Float, nullable=False),
    Column("result", Text, nullable=False),
    Column("evidence", Text),
    Column("injected", Boolean, nullable=False, server_default=false()),
    Index("runs_by_session", "owner", "session_id", "started_at"),
    Index("runs_by_owner", "owner", "started_at"),
    Index("runs_by_age", "started_at"),
)

messages = Table(
    "messages",
    metadata,
    Column("run_id", String, ForeignKey("runs.id", ondelete="CASCADE"), primary_key=True),
    Column("number", Integer, primary_key=True),
    Column("body", Text, nullable=False),
)

cached_reports = Table(
    "cached_reports",
    metadata,
    Column("question", String, primary_key=True),
    Column("wording", String, primary_key=True),
    Column("fetched_at", Float, nullable=False),
    Column("expires_at", Float, nullable=False, index=True),
    Column("report", Text, nullable=False),
)

memos = Table(
    "memos",
    metadata,
    Column("key", String, primary_key=True),
    Column("expires_at", Float, nullable=False, index=True),
    Column("value", Text, nullable=False),
)

attempts = Table(
    "attempts",
    metadata,
    Column("id", Integer, primary_key=True),
    Column("platform", String, nullable=False),
    Column("tier", String, nullable=False),
    Column("outcome", String, nullable=False),
    Column("seconds", Float, nullable=False),
    Column("at", Float, nullable=False, index=True),
    Index("attempts_by_platform", "platform", "at"),
)

spans = Table(
    "spans",
    metadata,
    Column("trace_id", String, primary_key=True),
    Column("span_id", String, primary_key=True),
    Column("parent_id", String),
    Column("name", String, nullable=False),
    Column("kind", String, nullable=False),
    Column("actor", String, nullable=False),
    Column("started_at", Float, nullable=False, index=True),
    Column("seconds", Float, nullable=False),
    Column("error", String),
    Column("attributes", Text, nullable=False),
    Index("spans_by_kind", "kind", "started_at"),
)

controls = Table(
    "controls",
    metadata,
    Column("name", String, primary_key=True),
    Column("value", Text, nullable=False),
    Column("due_at", Float, nullable=False),
)
