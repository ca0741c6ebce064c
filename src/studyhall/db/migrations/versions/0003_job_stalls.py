"""Counts the starts of a job that led nowhere."""

import sqlalchemy as sa
from alembic import op

revision = "0003"
down_revision = "0002"


def upgrade() -> None:
    op.add_column("jobs", sa.Column("stalls", sa.Integer(), nullable=False, server_default="0"))
