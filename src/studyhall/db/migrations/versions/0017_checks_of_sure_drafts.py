"""Makes room for the random sample of sure drafts, and for what teachers found when they checked one.

No row is rewritten: until now, no estimated draft that was still to be published was sure.
"""

import sqlalchemy as sa
from alembic import op

revision = "0017"
down_revision = "0016"

_SCORE = sa.Numeric(12, 7)


def upgrade() -> None:
    op.add_column("exam_answers", sa.Column("sure_score", _SCORE))
    op.add_column("exam_answers", sa.Column("lot", sa.Text()))
    op.add_column(
        "exam_answers", sa.Column("in_sample", sa.Boolean(), nullable=False, server_default=sa.false())
    )
    op.create_table(
        "exam_draft_checks",
        sa.Column("id", sa.Text(), nullable=False),
        _reference("tenant_id", "tenants", "CASCADE"),
        _reference("exam_id", "exams", "CASCADE"),
        sa.Column("question_id", sa.Text(), nullable=False),
        _reference("answer_id", "exam_answers", "SET NULL"),
        _reference("by_id", "users", "SET NULL"),
        sa.Column("lot", sa.Text(), nullable=False),
        sa.Column("in_sample", sa.Boolean(), nullable=False),
        sa.Column("drafted", _SCORE, nullable=False),
        sa.Column("given", _SCORE, nullable=False),
        sa.Column("points", _SCORE, nullable=False),
        sa.Column("created_at", sa.DateTime(), nullable=False),
        sa.PrimaryKeyConstraint("id", name="pk_exam_draft_checks"),
    )
    for column in ("exam_id", "answer_id", "by_id"):
        op.create_index(f"ix_exam_draft_checks_{column}", "exam_draft_checks", [column])


def _reference(column: str, table: str, ondelete: str) -> sa.Column[str]:
    key = sa.ForeignKey(f"{table}.id", name=f"fk_exam_draft_checks_{column}", ondelete=ondelete)
    return sa.Column(column, sa.Text(), key, nullable=ondelete == "SET NULL")
