"""What other packages may ask about exams and marks. No answer costs more queries for a larger class."""

from collections.abc import Sequence
from typing import Any

from sqlalchemy import ColumnElement, Float, cast, func, null, select

from studyhall.core.messages import Message
from studyhall.courses.schemas import Course
from studyhall.db import Database
from studyhall.db.tenancy import SchoolSession
from studyhall.exams import store
from studyhall.exams.gradebook.results import Result, result_of
from studyhall.exams.gradebook.schemas import (
    ClassScores,
    DecidedDrafts,
    Outstanding,
    SharedScore,
    WrongText,
)
from studyhall.exams.kinds.common.question import Question
from studyhall.exams.kinds.registry import kind_of
from studyhall.exams.review.checks.findings import checks_of
from studyhall.exams.review.checks.report import CheckCounts
from studyhall.exams.schemas import Exam
from studyhall.exams.sitting import submissions
from studyhall.exams.sitting.late import LATE, late_count
from studyhall.exams.tables import AnswerRow, ExamRow, PublicationRow, PublishedMark, Submission

_ITS_ANSWERS = AnswerRow.exam_id == ExamRow.id
# A version only rises, so the two sums are equal only if every answer is published as it stands.
_ANSWER_VERSIONS = select(func.sum(AnswerRow.version + 1)).where(_ITS_ANSWERS)
_PUBLISHED_VERSIONS = (
    select(func.coalesce(func.sum(PublishedMark.version + 1), 0))
    .join_from(PublicationRow, PublishedMark)
    .where(PublicationRow.exam_id == ExamRow.id, PublicationRow.revision == ExamRow.revision)
    .where(PublicationRow.stage == "shown")
)
_OPEN_APPEALS = select(AnswerRow.exam_id).where(store.APPEALED)
_MAY_NEED_A_TEACHER = (
    (_ANSWER_VERSIONS.scalar_subquery() != _PUBLISHED_VERSIONS.scalar_subquery())
    | ExamRow.id.in_(_OPEN_APPEALS)
    | ExamRow.id.in_(select(Submission.exam_id).where(submissions.HELD | LATE))
)


class Gradebook:
    """Exams come oldest first. Only `published_exams` and `result` are fit for a student."""

    def __init__(self, db: Database) -> None:
        self._db = db

    def exams(self, course: Course) -> list[Exam]:
        with self._db.read(course.tenant_id) as session:
            return [store.as_exam(row, course) for row in _rows(session, course)]

    def published_exams(self, course: Course) -> list[Exam]:
        """Each with the paper that its published marks are by."""
        with self._db.read(course.tenant_id) as session:
            rows = _rows(session, course, ExamRow.shown.has())
            return [store.as_exam(row, course, as_published=True) for row in rows]

    def sat_exams(self, course: Course) -> dict[str, str]:
        """The titles of the exams that have answers, by id."""
        answered = select(AnswerRow.id).where(_ITS_ANSWERS).exists()
        titles = select(ExamRow.id, ExamRow.title).where(ExamRow.course_id == course.id, answered)
        with self._db.read(course.tenant_id) as session:
            return dict(session.execute(titles.order_by(ExamRow.created_at)).all())

    def result(self, exam: Exam, student_id: str) -> Result | None:
        return result_of(self._db, exam, student_id)

    def published_scores(self, exam: Exam) -> list[SharedScore]:
        """Of the whole class."""
        alike = (
            PublishedMark.question_id,
            cast(PublishedMark.score, Float).label("earned"),
            PublishedMark.feedback["max"].as_float().label("most"),
        )
        marks = store.shown_marks(exam, *alike, func.aggregate_strings(PublishedMark.student_id, " "))
        with self._db.read(exam.tenant_id) as session:
            return [
                SharedScore(question_id, earned, most, students.split())
                for question_id, earned, most, students in session.execute(marks.group_by(*alike))
            ]

    def class_scores(self, exam: Exam) -> ClassScores:
        scores: dict[str, dict[str, float]] = {question.id: {} for question in exam.paper.questions}
        students = set()
        standing = cast(store.STANDING_SCORE, Float)
        answers = store.answers_of(exam, AnswerRow.question_id, AnswerRow.student_id, standing)
        with self._db.read(exam.tenant_id) as session:
            for question_id, student_id, score in session.execute(answers):
                students.add(student_id)
                if score is not None:
                    scores[question_id][student_id] = score
            is_published = not store.has_answers(session, exam, store.unpublished(exam))
            wrong = {one.id: _wrong_texts(session, exam, one) for one in exam.paper.questions}
        return ClassScores(len(students), is_published, scores, wrong)

    def decided_drafts(self, exam: Exam) -> list[DecidedDrafts]:
        """A draft is not redrawn once decided, so it is the one that the mark replaced."""
        alike = (
            AnswerRow.question_id,
            AnswerRow.draft["confidence"].as_float().label("confidence"),
            cast(AnswerRow.score - AnswerRow.draft_score, Float).label("change"),
            AnswerRow.decision,
            AnswerRow.draft["judged_by"].as_string().label("judged_by"),
        )
        decided = store.answers_of(exam, *alike, func.count())
        decided = decided.where(~store.UNDECIDED, AnswerRow.draft_score.is_not(None)).group_by(*alike)
        with self._db.read(exam.tenant_id) as session:
            return [
                DecidedDrafts(question_id, confidence, judge, change if decision == "marked" else None, count)
                for question_id, confidence, change, decision, judge, count in session.execute(decided)
            ]

    def checked_drafts(self, course: Course) -> CheckCounts:
        """What markers made of the sure estimates that they looked at, in all the course's exams."""
        with self._db.read(course.tenant_id) as session:
            exams = [store.as_exam(row, course) for row in _rows(session, course)]
            return CheckCounts.of([check for exam in exams for check in checks_of(session, exam)])

    def outstanding(self, course: Course) -> list[Outstanding]:
        """An exam that plainly needs nothing is left out."""
        with self._db.read(course.tenant_id) as session:
            return [_outstanding(session, row, course) for row in _rows(session, course, _MAY_NEED_A_TEACHER)]


def _rows(session: SchoolSession, course: Course, *conditions: ColumnElement[bool]) -> Sequence[ExamRow]:
    rows = select(ExamRow).where(ExamRow.course_id == course.id, *conditions)
    return session.scalars(rows.order_by(ExamRow.created_at)).all()


def _wrong_texts(session: SchoolSession, exam: Exam, question: Question) -> list[WrongText]:
    evidence = null() if kind_of(question).track == "objective" else AnswerRow.draft["evidence"]
    wrong = store.answers_of(exam, AnswerRow.content["text"].as_string(), evidence).where(
        AnswerRow.question_id == question.id, question.points > store.STANDING_SCORE
    )
    return [WrongText(text or "", _misses(found) if found else ()) for text, found in session.execute(wrong)]


def _misses(evidence: list[dict[str, Any]]) -> list[Message]:
    missed = (Message(**item["message"]) for item in evidence if item["outcome"] == "missed")
    return [message for message in missed if message.key != "exams.code_passed"]


def _outstanding(session: SchoolSession, row: ExamRow, course: Course) -> Outstanding:
    exam = store.as_exam(row, course)
    progress, held = store.progress_of(session, exam), submissions.held_count(session, exam)
    has_time_left = row.deadline is not None and store.is_open(session, row)
    must_wait = progress.grading or progress.to_review or held or has_time_left
    is_ready = progress.unpublished > 0 and not must_wait and row.decided is None
    return Outstanding(exam, progress.appeals, progress.to_review, held, late_count(session, exam), is_ready)
