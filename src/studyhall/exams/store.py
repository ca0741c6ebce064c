"""The reads and writes that the exam services share. One that is given a session runs in its transaction."""

from collections.abc import Callable, Iterator, Sequence
from decimal import Decimal
from threading import Lock
from typing import Any

from cachetools import LRUCache, cached
from sqlalchemy import ColumnElement, Select, SQLColumnExpression, and_, case, distinct, func, select, true
from sqlalchemy.orm import lazyload

from studyhall.access.course_roles import Right
from studyhall.accounts.directory import closed_accounts
from studyhall.core.actor import Actor
from studyhall.core.errors import Conflict, NotFound
from studyhall.courses.enrolments import studies_in
from studyhall.courses.schemas import Course
from studyhall.courses.service import CourseService
from studyhall.db import Database, now
from studyhall.db.tenancy import SchoolSession
from studyhall.exams.papers.schema import Paper
from studyhall.exams.schemas import Exam, Progress, Publication, Schedule
from studyhall.exams.tables import (
    Action,
    AnswerRow,
    Appeal,
    Decision,
    ExamRow,
    Extension,
    MarkEvent,
    PublicationRow,
    PublishedMark,
    SavedAnswer,
    Submission,
)
from studyhall.jobs.service import JobService

GRADING_JOB = "exam_grading"
_HANDFUL = 20
_CACHED_CHARACTERS = 40_000_000

UNDECIDED = AnswerRow.decision.is_(None)
GRADING = and_(UNDECIDED, AnswerRow.draft.is_(None))
TO_REVIEW = and_(UNDECIDED, AnswerRow.draft.is_not(None), AnswerRow.needs_review)
CONFIDENT = and_(UNDECIDED, AnswerRow.draft.is_not(None), ~AnswerRow.needs_review)
SURE_ESTIMATE = AnswerRow.sure_score.is_not(None)
UNCHECKED_SAMPLE = and_(AnswerRow.in_sample, GRADING | TO_REVIEW)
RETURNED = and_(TO_REVIEW, AnswerRow.earlier_mark.is_not(None))
"""Marked before the key changed, and back in review."""
APPEALED = AnswerRow.id.in_(select(Appeal.answer_id).where(Appeal.reply.is_(None)))
STANDING_SCORE = func.coalesce(AnswerRow.score, AnswerRow.draft_score)
"""The teacher's mark or, where there is none, the draft."""


@cached(
    LRUCache(_CACHED_CHARACTERS, getsizeof=lambda paper: len(paper.model_dump_json())),
    key=lambda exam_id, holder: (exam_id, holder.revision),
    lock=Lock(),
)
def _paper_in(exam_id: str, holder: ExamRow | PublicationRow) -> Paper:
    """Every save needs the paper, which with its pictures may take far longer to read than the save takes."""
    return Paper.model_validate(holder.paper)


def paper_of(row: ExamRow, *, as_published: bool = False) -> Paper:
    return _paper_in(row.id, row.shown if as_published and row.shown else row)


def with_paper(row: ExamRow, course: Course, paper: Paper) -> Exam:
    shown = row.shown
    publication = Publication(shown.id, shown.revision, shown.shown_at) if shown and shown.shown_at else None
    return Exam(row.id, course, paper, row.revision, row.released, Schedule.model_validate(row), publication)


def as_exam(row: ExamRow, course: Course, *, as_published: bool = False) -> Exam:
    return with_paper(row, course, paper_of(row, as_published=as_published))


def row_of(session: SchoolSession, exam: Exam, **options: Any) -> ExamRow:
    row = session.get(ExamRow, exam.id, **options)
    if row is None:  # deleted since the request began
        raise NotFound("exams.missing")
    return row


def lock(session: SchoolSession, exam: Exam) -> tuple[ExamRow, Exam]:
    """The exam's row, held until the transaction ends, and the exam as it stands now."""
    # PostgreSQL would give a joined row as it was before the wait for the lock.
    row = row_of(session, exam, with_for_update=True, options=[lazyload(ExamRow.shown)])
    return row, as_exam(row, exam.course)


def lock_answers(session: SchoolSession, exam: Exam) -> tuple[ExamRow, Exam]:
    """As `lock`, for whatever changes an answer. Call `finish_publishing` first, or it may refuse."""
    row, exam = lock(session, exam)
    if row.decided:
        raise Conflict("exams.being_published")
    return row, exam


def lock_marks(session: SchoolSession, exam: Exam) -> tuple[ExamRow, Exam]:
    """As `lock_answers`, for whatever changes a mark."""
    row, exam = lock_answers(session, exam)
    require_corrected(row)
    return row, exam


def require_corrected(row: ExamRow) -> None:
    if row.correction:
        raise Conflict("exams.being_corrected")


def is_open(session: SchoolSession, row: ExamRow) -> bool:
    """Whether any student has time left."""
    latest = session.scalar(select(func.max(Extension.deadline)).where(Extension.exam_id == row.id))
    published = row.shown is not None
    phase = Schedule.model_validate(row).phase(now(), latest, handed_in=False, published=published)
    return row.released and phase != "closed"


def is_studying(exam: Exam, student_id: SQLColumnExpression[Any]) -> ColumnElement[bool]:
    return studies_in(exam.course.id, student_id)


def counting(exam: Exam, table: type[AnswerRow | SavedAnswer] = AnswerRow) -> list[ColumnElement[bool]]:
    """Answers to a removed question, or of someone who no longer studies here, are kept but do not count."""
    return [
        table.exam_id == exam.id,
        table.question_id.in_([question.id for question in exam.paper.questions]),
        is_studying(exam, table.student_id),
    ]


def is_shown(exam: Exam) -> ColumnElement[bool]:
    """Picks the marks of the publication that was shown when the exam was read, which go with its paper."""
    # For `IS NULL`, SQLite would go through every mark of every exam.
    return PublishedMark.publication_id == (exam.publication.id if exam.publication else "")


def shown_marks(exam: Exam, *columns: Any) -> Select[*tuple[Any, ...]]:
    """Where every read of marks for a student starts."""
    return select(*(columns or [PublishedMark])).where(
        is_shown(exam), is_studying(exam, PublishedMark.student_id)
    )


def is_its_mark(exam: Exam) -> ColumnElement[bool]:
    """Joins an answer to its shown mark."""
    return and_(
        is_shown(exam),
        PublishedMark.student_id == AnswerRow.student_id,
        PublishedMark.question_id == AnswerRow.question_id,
    )


def unpublished(exam: Exam) -> ColumnElement[bool]:
    """A change of the paper leaves every answer to be published, even if it regrades none."""
    if exam.publication is None or exam.publication.revision != exam.revision:
        return true()
    return ~is_published(exam)


def is_published(exam: Exam) -> ColumnElement[bool]:
    """Its student has been given its mark as it stands, even if the paper has changed since."""
    same_version = PublishedMark.version == AnswerRow.version
    return select(PublishedMark.version).where(is_its_mark(exam), same_version).exists()


def awaiting_sample(exam: Exam) -> ColumnElement[bool]:
    """Sure estimates that cannot be accepted yet, since their question's sample is still to be checked."""
    unchecked = answers_of(exam, AnswerRow.question_id).where(UNCHECKED_SAMPLE).correlate(None)
    return and_(CONFIDENT, SURE_ESTIMATE, AnswerRow.question_id.in_(unchecked))


def acceptable(exam: Exam) -> ColumnElement[bool]:
    """Drafts that may become marks with nobody looking."""
    return CONFIDENT & ~awaiting_sample(exam)


def markable(exam: Exam) -> ColumnElement[bool]:
    """A mark that its student has been given is changed only by someone who may publish."""
    given = select(PublishedMark.version).join(PublicationRow).where(PublicationRow.stage == "shown")
    is_given = given.where(PublishedMark.answer_id == AnswerRow.id).exists()
    return true() if exam.course.allows(Right.PUBLISH) else ~is_given


def change_answers(
    db: Database,
    exam: Exam,
    condition: ColumnElement[bool],
    change: Callable[[SchoolSession, AnswerRow], None],
) -> int:
    """Changes the answers that meet the condition, in short transactions. Returns how many."""
    with db.read(exam.tenant_id) as session:
        ids = session.scalars(answers_of(exam, AnswerRow.id).where(condition)).all()
    changed = 0

    def change_some(session: SchoolSession, share: Iterator[Sequence[str]]) -> None:
        nonlocal changed
        lock_marks(session, exam)
        for some in share:
            for answer in session.scalars(select(AnswerRow).where(AnswerRow.id.in_(some), condition)).all():
                change(session, answer)
                changed += 1

    db.write_in_turns(exam.tenant_id, handfuls(ids), change_some)
    return changed


def handfuls(ids: Sequence[str]) -> list[Sequence[str]]:
    return [ids[start : start + _HANDFUL] for start in range(0, len(ids), _HANDFUL)]


def answers_of(exam: Exam, *columns: Any) -> Select[*tuple[Any, ...]]:
    return select(*(columns or [AnswerRow])).where(*counting(exam))


def has_answers(session: SchoolSession, exam: Exam, *conditions: ColumnElement[bool]) -> bool:
    return session.scalar(answers_of(exam, AnswerRow.id).where(*conditions).limit(1)) is not None


def class_of(db: Database, courses: CourseService, exam: Exam) -> list[Actor]:
    """The course's students. One whose account is closed belongs to the exams that they worked on."""
    with db.read(exam.tenant_id) as session:
        absent = closed_accounts(session)
        for table in (Submission, SavedAnswer) if absent else ():
            absent -= set(session.scalars(select(table.student_id).filter_by(exam_id=exam.id).distinct()))
    return [student for student in courses.students(exam.course, closed_too=True) if student.id not in absent]


def progress_by(session: SchoolSession, exam: Exam, key: Any) -> dict[str, Progress]:
    """The progress for each value of the column `key`."""
    conditions = {
        "grading": GRADING,
        "to_review": TO_REVIEW & markable(exam),
        "confident": acceptable(exam) & markable(exam),
        "awaiting_sample": awaiting_sample(exam) & markable(exam),
        "for_teacher": (TO_REVIEW | CONFIDENT) & ~markable(exam),
        "decided": ~UNDECIDED,
        "unpublished": unpublished(exam),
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


def decide(answer: AnswerRow, decision: Decision | None, score: Decimal | None) -> None:
    answer.decision, answer.score, answer.earlier_mark = decision, score, None
    if decision != "accepted":
        answer.sure_score = None
    if decision == "marked":
        answer.in_sample = False
    answer.version += 1


def forget_decision(answer: AnswerRow) -> None:
    decide(answer, None, None)
    answer.comment = ""


def queue_grading(session: SchoolSession, jobs: JobService, exam: Exam) -> str:
    """The job that will bring the drafts up to date."""
    return jobs.submit_unless_queued(session, GRADING_JOB, exam.id, course_id=exam.course.id)
