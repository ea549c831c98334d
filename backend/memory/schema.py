"""The store's current tables. Any change here needs a migration, and a test checks that the two agree."""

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

REVISION = "0004"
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
    Column("version", Integer, nullable=False, server_default="0"),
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
    Column("body", Text, nullable=False),
)

queued = Table(
    "queued",
    metadata,
    Column("run_id", String, ForeignKey("runs.id", ondelete="CASCADE"), primary_key=True),
    Column("job", Text, nullable=False),
    Column("claims", Integer, nullable=False),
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

# One seller's listing of one thing. backend/domain/subject.py says what a family and a thing are.
price_items = Table(
    "price_items",
    metadata,
    Column("id", BigInteger, primary_key=True, autoincrement=False),
    Column("family", String, nullable=False),
    Column("thing", String, nullable=False),
    Column("wording", String, nullable=False),
    Column("seller", String, nullable=False),
    Column("offer", Text, nullable=False),
    Column("seen_at", Float, nullable=False),
    Index("price_items_by_thing", "family", "thing"),
)

# Whole numbers, so that the key is exact and the database can take a minimum without rounding money.
price_observations = Table(
    "price_observations",
    metadata,
    Column("item", BigInteger, primary_key=True, autoincrement=False),
    Column("at_ms", BigInteger, primary_key=True, autoincrement=False),
    Column("thousandths", BigInteger, nullable=False),
    sqlite_with_rowid=False,
)

watches = Table(
    "watches",
    metadata,
    Column("id", String, primary_key=True),
    Column("owner", String, nullable=False),
    Column("sameness", String, nullable=False),
    Column("body", Text, nullable=False),
    Column("address", Text),
    Column("created_at", Float, nullable=False),
    Column("due_at", Float, index=True),  # null once it has ended
    Column("paid_at", Float),  # null unless it waits its turn for paid calls
    Column("claim", String),
    Column("claimed_until", Float, nullable=False),
    Index("watches_by_owner", "owner", "sameness", unique=True),
)

alerts = Table(
    "alerts",
    metadata,
    Column("watch_id", String, ForeignKey("watches.id", ondelete="CASCADE"), primary_key=True),
    Column("number", Integer, primary_key=True),
    Column("at", Float, nullable=False),
    Column("body", Text, nullable=False),
    Column("due_at", Float, index=True),  # null unless it is still to be delivered
    Column("claim", String),
    Column("claimed_until", Float, nullable=False),
)

paid_calls = Table(
    "paid_calls",
    metadata,
    Column("day", String, primary_key=True),
    Column("calls", Integer, nullable=False),
)
