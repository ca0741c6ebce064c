"""Records resets and which course made an account, and counts wrong passwords by browser.

No account that is already stored is credited to a course. An enrolment made a moment after the account looks
the same whether a roster, a command or a quick teacher made it, so nothing proves who created it.
"""

import sqlalchemy as sa
from alembic import op

revision = "0005"
down_revision = "0004"


def upgrade() -> None:
    op.add_column("login_attempts", sa.Column("source", sa.Text(), nullable=False, server_default=""))
    op.add_column("login_attempts", sa.Column("user_id", sa.Text(), nullable=True))
    op.create_index(op.f("ix_login_attempts_user_id"), "login_attempts", ["user_id"])

    op.create_table(
        "password_resets",
        sa.Column("id", sa.Text(), nullable=False),
        sa.Column("tenant_id", sa.Text(), nullable=False),
        sa.Column("user_id", sa.Text(), nullable=False),
        sa.Column("by_id", sa.Text(), nullable=True),
        sa.Column("by_name", sa.Text(), nullable=True),
        sa.Column("created_at", sa.DateTime(), nullable=False),
        sa.PrimaryKeyConstraint("id", name=op.f("pk_password_resets")),
        _reference("password_resets", "tenant_id", "tenants"),
        _reference("password_resets", "user_id", "users"),
        _reference("password_resets", "by_id", "users", "SET NULL"),
    )
    op.create_index(op.f("ix_password_resets_user_id"), "password_resets", ["user_id"])
    op.create_index(op.f("ix_password_resets_by_id"), "password_resets", ["by_id"])

    op.create_table(
        "account_origins",
        sa.Column("id", sa.Text(), nullable=False),
        sa.Column("tenant_id", sa.Text(), nullable=False),
        sa.Column("user_id", sa.Text(), nullable=False),
        sa.Column("course_id", sa.Text(), nullable=False),
        sa.Column("import_id", sa.Text(), nullable=True),
        sa.Column("created_at", sa.DateTime(), nullable=False),
        sa.PrimaryKeyConstraint("id", name=op.f("pk_account_origins")),
        _reference("account_origins", "tenant_id", "tenants"),
        _reference("account_origins", "user_id", "users"),
        _reference("account_origins", "course_id", "courses"),
    )
    op.create_index(op.f("ix_account_origins_user_id"), "account_origins", ["user_id"], unique=True)
    op.create_index(op.f("ix_account_origins_course_id"), "account_origins", ["course_id"])


def _reference(table: str, column: str, parent: str, ondelete: str = "CASCADE") -> sa.ForeignKeyConstraint:
    name = op.f(f"fk_{table}_{column}")
    return sa.ForeignKeyConstraint([column], [f"{parent}.id"], name=name, ondelete=ondelete)
