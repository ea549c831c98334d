"""Users' profiles, shared links, and removed watches that can still be restored."""

import sqlalchemy as sa
from alembic import op

revision = "0005"
down_revision = "0004"


def upgrade() -> None:
    op.add_column("watches", sa.Column("removed_at", sa.Float))
    op.create_table(
        "profiles",
        sa.Column("owner", sa.String, primary_key=True),
        sa.Column("body", sa.Text, nullable=False),
    )
    op.create_table(
        "shares",
        sa.Column("run_id", sa.String, sa.ForeignKey("runs.id", ondelete="CASCADE"), primary_key=True),
        sa.Column("token", sa.String, nullable=False),
        sa.Column("created_at", sa.Float, nullable=False),
        sa.Index("shares_by_token", "token", unique=True),
    )
