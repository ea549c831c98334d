"""Price history, watches, their alerts, and the count of their paid calls."""

import sqlalchemy as sa
from alembic import op

revision = "0003"
down_revision = "0002"


def upgrade() -> None:
    op.create_table(
        "price_items",
        sa.Column("id", sa.BigInteger, primary_key=True, autoincrement=False),
        sa.Column("family", sa.String, nullable=False),
        sa.Column("thing", sa.String, nullable=False),
        sa.Column("wording", sa.String, nullable=False),
        sa.Column("seller", sa.String, nullable=False),
        sa.Column("offer", sa.Text, nullable=False),
        sa.Column("seen_at", sa.Float, nullable=False),
        sa.Index("price_items_by_thing", "family", "thing"),
    )
    op.create_table(
        "price_observations",
        sa.Column("item", sa.BigInteger, primary_key=True, autoincrement=False),
        sa.Column("at_ms", sa.BigInteger, primary_key=True, autoincrement=False),
        sa.Column("thousandths", sa.BigInteger, nullable=False),
        sqlite_with_rowid=False,
    )
    op.create_table(
        "watches",
        sa.Column("id", sa.String, primary_key=True),
        sa.Column("owner", sa.String, nullable=False),
        sa.Column("sameness", sa.String, nullable=False),
        sa.Column("body", sa.Text, nullable=False),
        sa.Column("address", sa.Text),
        sa.Column("created_at", sa.Float, nullable=False),
        sa.Column("due_at", sa.Float, index=True),
        sa.Column("paid_at", sa.Float),
        sa.Column("claim", sa.String),
        sa.Column("claimed_until", sa.Float, nullable=False),
        sa.Index("watches_by_owner", "owner", "sameness", unique=True),
    )
    op.create_table(
        "alerts",
        sa.Column("watch_id", sa.String, sa.ForeignKey("watches.id", ondelete="CASCADE"), primary_key=True),
        sa.Column("number", sa.Integer, primary_key=True),
        sa.Column("at", sa.Float, nullable=False),
        sa.Column("body", sa.Text, nullable=False),
        sa.Column("due_at", sa.Float, index=True),
        sa.Column("claim", sa.String),
        sa.Column("claimed_until", sa.Float, nullable=False),
    )
    op.create_table(
        "paid_calls",
        sa.Column("day", sa.String, primary_key=True),
        sa.Column("calls", sa.Integer, nullable=False),
    )
