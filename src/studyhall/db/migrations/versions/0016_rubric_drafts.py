"""Keeps the rubrics that a model has drafted, apart from the papers."""

import sqlalchemy as sa
from alembic import op

revision = "0016"
down_revision = "0015"

_NAME = "exam_rubric_drafts"


def upgrade() -> None:
    op.create_table(
        _NAME,
        sa.Column("id", sa.Text, nullable=False),
        _link("tenant_id", "tenants"),
        _link("course_id", "courses"),
        *(sa.Column(name, sa.Text, nullable=False) for name in ("digest", "text", "reference", "state")),
        sa.Column("points", sa.Numeric(12, 7), nullable=False),
        sa.Column("lines", sa.JSON, nullable=False),
        sa.Column("error", sa.JSON),
        sa.Column("created_at", sa.DateTime, nullable=False),
        sa.PrimaryKeyConstraint("id", name=f"pk_{_NAME}"),
        sa.UniqueConstraint("course_id", "digest", name=f"uq_{_NAME}_course_id_digest"),
    )
    op.create_index(f"ix_{_NAME}_course_id", _NAME, ["course_id"])


def _link(name: str, target: str) -> sa.Column[str]:
    link = sa.ForeignKey(f"{target}.id", name=f"fk_{_NAME}_{name}", ondelete="CASCADE")
    return sa.Column(name, sa.Text, link, nullable=False)
