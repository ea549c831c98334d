"""Spans, the control panel's state, and a mark on runs with injected faults."""

import sqlalchemy as sa
from alembic import op

revision = "0002"
down_revision = "0001"


def upgrade() -> None:
    op.add_column("runs", sa.Column("injected", sa.Boolean, nullable=False, server_default=sa.false()))
    op.create_index("runs_by_owner", "runs", ["owner", "started_at"])
    op.create_index("runs_by_age", "runs", ["started_at"])
    op.create_table(
        "spans",
        sa.Column("trace_id", sa.String, primary_key=True),
        sa.Column("span_id", sa.String, primary_key=True),
        sa.Column("parent_id", sa.String),
        sa.Column("name", sa.String, nullable=False),
        sa.Column("kind", sa.String, nullable=False),
        sa.Column("actor", sa.String, nullable=False),
        sa.Column("started_at", sa.Float, nullable=False, index=True),
        sa.Column("seconds", sa.Float, nullable=False),
        sa.Column("error", sa.String),
        sa.Column("attributes", sa.Text, nullable=False),
        sa.Index("spans_by_kind", "kind", "started_at"),
    )
    op.create_table(
        "controls",
        sa.Column("name", sa.String, primary_key=True),
        sa.Column("value", sa.Text, nullable=False),
        sa.Column("due_at", sa.Float, nullable=False),
    )
