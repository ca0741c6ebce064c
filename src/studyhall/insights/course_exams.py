from sqlalchemy import ColumnElement, select

from studyhall.courses.schemas import Course
from studyhall.db import Database
from studyhall.db.tenancy import SchoolSession
from studyhall.exams import store
from studyhall.exams.schemas import Exam
from studyhall.exams.tables import AnswerRow, ExamRow

PUBLISHED = ExamRow.published_at.is_not(None)


def exams_of(
    session: SchoolSession, course: Course, *conditions: ColumnElement[bool], as_published: bool = False
) -> list[Exam]:
    """Oldest first."""
    rows = select(ExamRow).where(ExamRow.course_id == course.id, *conditions)
    oldest_first = session.scalars(rows.order_by(ExamRow.created_at))
    return [store.as_exam(row, course, as_published=as_published) for row in oldest_first]


def sat_exams(db: Database, course: Course) -> dict[str, str]:
    """The titles of the exams that have answers, by id, the newest first."""
    answered = select(AnswerRow.id).where(AnswerRow.exam_id == ExamRow.id).exists()
    titles = select(ExamRow.id, ExamRow.title).where(ExamRow.course_id == course.id, answered)
    with db.read(course.tenant_id) as session:
        return dict(session.execute(titles.order_by(ExamRow.created_at.desc())).all())
