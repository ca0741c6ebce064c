"""Saved answers become changes to a hand-in, and exams remember their corrections."""

from collections import defaultdict
from typing import Any
from uuid import uuid4

import sqlalchemy as sa
from alembic import op

revision = "0006"
down_revision = "0005"

_JSON = sa.JSON(none_as_null=True)


def _table(name: str, texts: str, **others: Any) -> sa.TableClause:
    columns = dict.fromkeys(texts.split(), sa.Text()) | others
    return sa.table(name, *(sa.column(column, kind) for column, kind in columns.items()))


_EXAMS = _table("exams", "id", paper=_JSON, retired=_JSON, published_at=sa.DateTime())
_ANSWERS = _table("exam_answers", "exam_id question_id")
_SAVED = _table("exam_saved_answers", "id exam_id student_id question_id text", created_at=sa.DateTime())
_SHEETS = _table(
    "exam_submissions",
    "id tenant_id exam_id student_id status source digest",
    sheet=_JSON,
    created_at=sa.DateTime(),
)


def upgrade() -> None:
    op.add_column("exams", sa.Column("retired", _JSON))
    op.add_column("exams", sa.Column("correction", _JSON))
    op.add_column("exam_answers", sa.Column("earlier_mark", _JSON))
    op.add_column("exam_saved_answers", sa.Column("writer", sa.Text()))
    op.add_column("exam_saved_answers", sa.Column("number", sa.Integer(), nullable=False, server_default="0"))
    op.create_index("ix_exam_submissions_exam_id_digest", "exam_submissions", ["exam_id", "digest"])
    op.create_index("ix_exam_submissions_exam_id_student_id", "exam_submissions", ["exam_id", "student_id"])
    connection = op.get_bind()
    for exam in connection.execute(sa.select(_EXAMS.c.id, _EXAMS.c.published_at)).all():
        _retire_removed_questions(connection, exam.id)
        _sort_saved_answers(connection, exam.id, is_published=exam.published_at is not None)


def _retire_removed_questions(connection: sa.Connection, exam_id: str) -> None:
    paper = connection.scalars(sa.select(_EXAMS.c.paper).where(_EXAMS.c.id == exam_id)).one()
    answered = sa.union(*(sa.select(t.c.question_id).filter_by(exam_id=exam_id) for t in (_ANSWERS, _SAVED)))
    if removed := set(connection.scalars(answered)) - {question["id"] for question in paper["questions"]}:
        retired: dict[str, Any] = {question_id: {} for question_id in sorted(removed)}
        connection.execute(_EXAMS.update().where(_EXAMS.c.id == exam_id).values(retired=retired))


def _sort_saved_answers(connection: sa.Connection, exam_id: str, *, is_published: bool) -> None:
    """Saved answers outlived a hand-in, and their last change has no date.

    One that differs from the hand-in stays saved if it is surely the newer, and the marks are not out.
    Otherwise it goes to the teacher as a late answer.
    """
    by_student = defaultdict(list)
    for saved in connection.execute(sa.select(_SAVED).filter_by(exam_id=exam_id)):
        by_student[saved.student_id].append(saved)
    for student_id, rows in by_student.items():
        current = sa.select(_SHEETS).filter_by(exam_id=exam_id, student_id=student_id, status="current")
        if (handed_in := connection.execute(current).first()) is None:
            continue
        late = {}
        for saved in rows:
            differs = saved.text != handed_in.sheet["answers"].get(saved.question_id, {}).get("text", "")
            is_newer = handed_in.source == "" or saved.created_at > handed_in.created_at
            if differs and is_newer and not is_published:
                continue
            if differs and saved.text.strip():
                late[saved.question_id] = {"text": saved.text}
            connection.execute(_SAVED.delete().where(_SAVED.c.id == saved.id))
        if late:
            sheet = {"source": "", "answers": late}
            changes = {"id": uuid4().hex, "status": "late", "source": "", "digest": "", "sheet": sheet}
            connection.execute(_SHEETS.insert().values(handed_in._asdict() | changes))
