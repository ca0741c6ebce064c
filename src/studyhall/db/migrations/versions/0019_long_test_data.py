"""Keeps long test data outside papers. A stored paper keeps its own until it is next changed."""

import sqlalchemy as sa
from alembic import op

revision = "0019"
down_revision = "0018"


def upgrade() -> None:
    op.create_table(
        "exam_data_pieces",
        _link("tenant_id", "tenants"),
        sa.Column("digest", sa.Text(), nullable=False),
        sa.Column("position", sa.Integer(), nullable=False),
        sa.Column("wanted_at", sa.DateTime(), nullable=False),
        sa.Column("size", sa.Integer(), nullable=False),
        sa.Column("data", sa.LargeBinary(), nullable=False),
        sa.PrimaryKeyConstraint("tenant_id", "digest", "position"),
    )
    op.create_table(
        "exam_data_uses",
        _link("tenant_id", "tenants"),
        _link("exam_id", "exams"),
        sa.Column("digest", sa.Text(), nullable=False, index=True),
        sa.PrimaryKeyConstraint("exam_id", "digest"),
    )


def _link(name: str, table: str) -> sa.Column[str]:
    return sa.Column(name, sa.Text(), sa.ForeignKey(f"{table}.id", ondelete="CASCADE"), nullable=False)
