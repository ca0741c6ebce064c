"""The reads and writes that the exam services share. Each runs in its caller's transaction."""

from collections.abc import Collection
from decimal import Decimal
from typing import Any

from sqlalchemy import ColumnElement, Select, and_, case, distinct, func, select

from studyhall.accounts.tables import User
from studyhall.core.errors import NotFound
from studyhall.courses.schemas import Course
from studyhall.courses.tables import Enrolment
from studyhall.db import now
from studyhall.db.tenancy import SchoolSession
from studyhall.exams.papers.schema import Paper
from studyhall.exams.schemas import Exam, Progress, Schedule
from studyhall.exams.tables import Action, AnswerRow, Appeal, ExamRow, Extension, MarkEvent
from studyhall.jobs.service import JobService
from studyhall.jobs.tables import Job

GRADING_JOB = "exam_grading"

UNDECIDED = AnswerRow.decision.is_(None)
GRADING = and_(UNDECIDED, AnswerRow.draft.is_(None))
TO_REVIEW = and_(UNDECIDED, AnswerRow.draft.is_not(None), AnswerRow.needs_review)
CONFIDENT = and_(UNDECIDED, AnswerRow.draft.is_not(None), ~AnswerRow.needs_review)
UNPUBLISHED = AnswerRow.final_version.is_distinct_from(AnswerRow.version)
APPEALED = AnswerRow.id.in_(select(Appeal.answer_id).where(Appeal.reply.is_(None)))
STANDING_SCORE = func.coalesce(AnswerRow.score, AnswerRow.draft_score)
"""The teacher's mark or, where there is none, the draft."""


def as_exam(row: ExamRow, course: Course, *, as_published: bool = False) -> Exam:
    paper = Paper.model_validate((as_published and row.published_paper) or row.paper)
    schedule = Schedule.model_validate(row)
    return Exam(row.id, course, paper, row.revision, row.released, schedule, row.published_at)


def lock(session: SchoolSession, exam: Exam) -> tuple[ExamRow, Exam]:
    """The exam's row, held until the transaction ends, and the exam as it stands now."""
    row = session.get(ExamRow, exam.id, with_for_update=True)
    if row is None:
        raise NotFound("exams.missing")
    return row, as_exam(row, exam.course)


def is_open(session: SchoolSession, row: ExamRow) -> bool:
    """Whether any student has time left."""
    latest = session.scalar(select(func.max(Extension.deadline)).where(Extension.exam_id == row.id))
    published = row.published_at is not None
    phase = Schedule.model_validate(row).phase(now(), latest, handed_in=False, published=published)
    return row.released and phase != "closed"


def _counting(exam: Exam) -> list[ColumnElement[bool]]:
    """Answers to a question that was removed, or of a student who has left, are kept but do not count."""
    students = select(User.id).join(Enrolment).where(Enrolment.course_id == exam.course.id, User.active)
    return [
        AnswerRow.exam_id == exam.id,
        AnswerRow.question_id.in_([question.id for question in exam.paper.questions]),
        AnswerRow.student_id.in_(students),
    ]


def answers_of(exam: Exam, *columns: Any) -> Select[*tuple[Any, ...]]:
    return select(*(columns or [AnswerRow])).where(*_counting(exam))


def progress_by(session: SchoolSession, exam: Exam, key: Any) -> dict[str, Progress]:
    """The progress for each value of the column `key`."""
    conditions = {
        "grading": GRADING,
        "to_review": TO_REVIEW,
        "confident": CONFIDENT,
        "decided": ~UNDECIDED,
        "unpublished": UNPUBLISHED,
        "appeals": APPEALED,
    }
    counts = [func.count(case((condition, 1))).label(name) for name, condition in conditions.items()]
    counts += [func.count(distinct(AnswerRow.student_id)).label("handed_in"), func.count().label("answers")]
    rows = session.execute(answers_of(exam, key.label("key"), *counts).group_by(key)).mappings()
    return {row["key"]: Progress.model_validate(dict(row)) for row in rows}


def progress_of(session: SchoolSession, exam: Exam) -> Progress:
    return progress_by(session, exam, AnswerRow.exam_id).get(exam.id, Progress())


def record(
    session: SchoolSession,
    answer: AnswerRow,
    action: Action,
    user_id: str | None,
    change: tuple[Decimal | None, Decimal | None],
    comment: str = "",
) -> None:
    old, new = change
    session.add(
        MarkEvent(answer_id=answer.id, user_id=user_id, action=action, old=old, new=new, comment=comment)
    )


def forget_draft(answer: AnswerRow) -> None:
    answer.draft, answer.draft_score, answer.needs_review = None, None, False


def forget_decision(answer: AnswerRow) -> None:
    answer.decision, answer.score, answer.comment = None, None, ""
    answer.version += 1


def queue_grading(session: SchoolSession, jobs: JobService, exam: Exam) -> str:
    """The job that will bring the drafts up to date. One that has not started yet serves for all."""
    waiting = select(Job.id).where(Job.kind == GRADING_JOB, Job.subject_id == exam.id, Job.state == "queued")
    queued = session.scalar(waiting.limit(1).with_for_update())
    return queued or jobs.submit(session, GRADING_JOB, exam.id, course_id=exam.course.id)


def names_of(session: SchoolSession, user_ids: Collection[str | None]) -> dict[str | None, str]:
    return {user.id: user.name for user in session.scalars(select(User).where(User.id.in_(user_ids)))}
