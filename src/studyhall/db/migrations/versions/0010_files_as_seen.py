"""Has every stored file read again: powers, struck words, symbols and some encodings were misread."""

from datetime import UTC, datetime
from uuid import uuid4

import sqlalchemy as sa
from alembic import op

revision = "0010"
down_revision = "0009"

_WITHOUT_A_JOB = """
SELECT DISTINCT tenant_id, course_id FROM materials WHERE is_file AND NOT EXISTS (
    SELECT 1 FROM jobs
    WHERE kind = 'material_reread' AND state = 'queued' AND jobs.course_id = materials.course_id
)
"""


def upgrade() -> None:
    op.execute("UPDATE materials SET needs_rereading = TRUE WHERE is_file")
    for tenant_id, course_id in op.get_bind().execute(sa.text(_WITHOUT_A_JOB)).all():
        job = {
            "id": uuid4().hex,
            "tenant_id": tenant_id,
            "kind": "material_reread",
            "subject_id": course_id,
            "course_id": course_id,
            "state": "queued",
            "attempt": 1,
            "dispatched": False,
            "done": 0,
            "total": 0,
        }
        jobs = sa.table("jobs", *map(sa.column, job), sa.column("created_at", sa.DateTime))
        op.execute(jobs.insert().values(**job, created_at=datetime.now(UTC).replace(tzinfo=None)))
