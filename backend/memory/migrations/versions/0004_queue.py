"""Runs that wait for a worker, and what lets one process follow another's run or see that it has died."""

import sqlalchemy as sa
from alembic import op

revision = "0004"
down_revision = "0003"


def upgrade() -> None:
    op.add_column("runs", sa.Column("version", sa.Integer, nullable=False, server_default="0"))
    op.add_column("runs", sa.Column("process", sa.String))
    op.create_index("runs_by_status", "runs", ["status"])
    op.create_table(
        "queued",
        sa.Column("run_id", sa.String, sa.ForeignKey("runs.id", ondelete="CASCADE"), primary_key=True),
        sa.Column("job", sa.Text, nullable=False),
        sa.Column("claims", sa.Integer, nullable=False),
    )
