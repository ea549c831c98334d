"""The store's current tables. Any change here needs a migration, and a test checks that the two agree."""

from functools import partial

from sqlalchemy import (
    BigInteger,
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

REVISION = "0005"
metadata = MetaData()
Required = partial(Column, nullable=False)

# Times are seconds since 1970, which mean the same in every database.
runs = Table(
    "runs",
    metadata,
    Column("id", String, primary_key=True),
    Required("owner", String),
    Required("session_id", String),
    Required("kind", String),
    Required("status", String),
    Required("demo", Boolean),
    Required("started_at", Float),
    Required("due_at", Float),
    Required("result", Text),
    Column("evidence", Text),
    Required("injected", Boolean, server_default=false()),
    Required("version", Integer, server_default="0"),
    Column("process", String),
    Index("runs_by_status", "status"),
    Index("runs_by_session", "owner", "session_id", "started_at"),
    Index("runs_by_owner", "owner", "started_at"),
    Index("runs_by_age", "started_at"),
)

messages = Table(
    "messages",
    metadata,
    Column("run_id", String, ForeignKey("runs.id", ondelete="CASCADE"), primary_key=True),
    Column("number", Integer, primary_key=True),
    Required("body", Text),
)

queued = Table(
    "queued",
    metadata,
    Column("run_id", String, ForeignKey("runs.id", ondelete="CASCADE"), primary_key=True),
    Required("job", Text),
    Required("claims", Integer),
)

cached_reports = Table(
    "cached_reports",
    metadata,
    Column("question", String, primary_key=True),
    Column("wording", String, primary_key=True),
    Required("fetched_at", Float),
    Required("expires_at", Float, index=True),
    Required("report", Text),
)

memos = Table(
    "memos",
    metadata,
    Column("key", String, primary_key=True),
    Required("expires_at", Float, index=True),
    Required("value", Text),
)

attempts = Table(
    "attempts",
    metadata,
    Column("id", Integer, primary_key=True),
    Required("platform", String),
    Required("tier", String),
    Required("outcome", String),
    Required("seconds", Float),
    Required("at", Float, index=True),
    Index("attempts_by_platform", "platform", "at"),
)

spans = Table(
    "spans",
    metadata,
    Column("trace_id", String, primary_key=True),
    Column("span_id", String, primary_key=True),
    Column("parent_id", String),
    Required("name", String),
    Required("kind", String),
    Required("actor", String),
    Required("started_at", Float, index=True),
    Required("seconds", Float),
    Column("error", String),
    Required("attributes", Text),
    Index("spans_by_kind", "kind", "started_at"),
)

controls = Table(
    "controls",
    metadata,
    Column("name", String, primary_key=True),
    Required("value", Text),
    Required("due_at", Float),
)

# One seller's listing of one thing. backend/domain/subject.py says what a family and a thing are.
price_items = Table(
    "price_items",
    metadata,
    Column("id", BigInteger, primary_key=True, autoincrement=False),
    Required("family", String),
    Required("thing", String),
    Required("wording", String),
    Required("seller", String),
    Required("offer", Text),
    Required("seen_at", Float),
    Index("price_items_by_thing", "family", "thing"),
)

# Whole numbers, so that the key is exact and the database can take a minimum without rounding money.
price_observations = Table(
    "price_observations",
    metadata,
    Column("item", BigInteger, primary_key=True, autoincrement=False),
    Column("at_ms", BigInteger, primary_key=True, autoincrement=False),
    Required("thousandths", BigInteger),
    sqlite_with_rowid=False,
)

watches = Table(
    "watches",
    metadata,
    Column("id", String, primary_key=True),
    Required("owner", String),
    Required("sameness", String),
    Required("body", Text),
    Column("address", Text),
    Required("created_at", Float),
    Column("due_at", Float, index=True),  # null while it is paused or removed, and once it has ended
    Column("paid_at", Float),  # null unless it waits its turn for paid calls
    Column("claim", String),
    Required("claimed_until", Float),
    Column("removed_at", Float),
    Index("watches_by_owner", "owner", "sameness", unique=True),
)

alerts = Table(
    "alerts",
    metadata,
    Column("watch_id", String, ForeignKey("watches.id", ondelete="CASCADE"), primary_key=True),
    Column("number", Integer, primary_key=True),
    Required("at", Float),
    Required("body", Text),
    Column("due_at", Float, index=True),  # null unless it is still to be delivered
    Column("claim", String),
    Required("claimed_until", Float),
)

paid_calls = Table(
    "paid_calls",
    metadata,
    Column("day", String, primary_key=True),
    Required("calls", Integer),
)

profiles = Table(
    "profiles",
    metadata,
    Column("owner", String, primary_key=True),
    Required("body", Text),
)

shares = Table(
    "shares",
    metadata,
    Column("run_id", String, ForeignKey("runs.id", ondelete="CASCADE"), primary_key=True),
    Required("token", String),
    Required("created_at", Float),
    Index("shares_by_token", "token", unique=True),
)
