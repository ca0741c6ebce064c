"""A teacher's view of a whole exam: each student, each question, and what stands before publishing."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from datetime import datetime, timedelta
from decimal import Decimal

from pydantic import BaseModel
from sqlalchemy import func, select
from sqlalchemy.orm import undefer

from studyhall.core.actor import Actor
from studyhall.core.language import Language
from studyhall.db import Database
from studyhall.db.tenancy import SchoolSession
from studyhall.exams import store
from studyhall.exams.review.checks.report import CheckReport, check_reports
from studyhall.exams.review.service import obstacle_to_publishing
from studyhall.exams.schemas import Exam, Progress, Score, State
from studyhall.exams.sheets.schema import Answer, Sheet
from studyhall.exams.sitting import submissions
from studyhall.exams.sitting.intake import StudentFinder
from studyhall.exams.sitting.late import late_sheets
from studyhall.exams.sitting.standing import standing_of
from studyhall.exams.tables import AnswerRow, ExamRow, Extension, SheetStatus, Submission
from studyhall.jobs.subjects import unfinished_job


class StudentLine(BaseModel):
    id: str
    student_number: str | None
    name: str
    handed_in_at: datetime | None
    source: str | None
    """The file's name; empty if it was typed online."""
    extension: datetime | None
    has_unsent_answers: bool
    total: Score | None
    """Of the teacher's marks and, where there is none, the drafts. None while an answer has neither."""
    progress: Progress


class QuestionLine(BaseModel):
    id: str
    mean: float | None
    progress: Progress
    returned: int
    """Answers that were marked by hand, and that are back in the caller's review since the key changed."""
    checks: CheckReport | None
    """None unless its drafts are estimates."""


class HeldSheet(BaseModel):
    id: str
    status: SheetStatus
    sheet: Sheet
    likely_user_id: str | None


class LateChange(BaseModel):
    question_id: str
    in_time: str
    late: Answer


class LateWork(BaseModel):
    id: str
    user_id: str
    student_number: str | None
    name: str
    source: str
    arrived_at: datetime
    minutes_late: int | None
    """None unless it came after the student's deadline."""
    after_keys: bool
    changes: list[LateChange]


class Overview(BaseModel):
    state: State
    is_open: bool
    """Whether some student can still hand in, or will be able to."""
    progress: Progress
    checks: CheckReport
    students: list[StudentLine]
    questions: list[QuestionLine]
    held: list[HeldSheet]
    late: list[LateWork]
    to_collect: int
    """Students whose time ran out with answers or changes saved, and not handed in."""
    shut_out: int
    """Students who have not handed in, and whose time publishing would end."""
    job_id: str | None
    """The latest grading job, unless it is done."""
    cannot_publish: str | None


def overview_of(db: Database, exam: Exam, students: Sequence[Actor], language: Language) -> Overview:
    with db.read(exam.tenant_id) as session:
        row = store.row_of(session, exam)
        lines = _student_lines(session, exam, students)
        obstacle = obstacle_to_publishing(session, row, exam.course)
        checks, checks_by_question = check_reports(session, exam)
        return Overview(
            state=exam.state(standing_of(session, row.id, "").phase),
            is_open=store.is_open(session, row),
            progress=store.progress_of(session, exam),
            checks=checks,
            students=lines,
            questions=_question_lines(session, exam, checks_by_question),
            held=_held_sheets(session, exam, StudentFinder(students)),
            to_collect=sum(
                line.has_unsent_answers and standing_of(session, row.id, line.id).is_over for line in lines
            ),
            late=_late_work(session, row, exam, students),
            shut_out=shut_out_by_publishing(session, exam, students),
            job_id=unfinished_job(session, exam.id),
            cannot_publish=obstacle.render(language) if obstacle else None,
        )


def _student_lines(session: SchoolSession, exam: Exam, students: Sequence[Actor]) -> list[StudentLine]:
    current = select(Submission).where(Submission.exam_id == exam.id, Submission.status == "current")
    handed_in = {submission.student_id: submission for submission in session.scalars(current)}
    extensions = {
        extension.student_id: extension.deadline
        for extension in session.scalars(select(Extension).where(Extension.exam_id == exam.id))
        if exam.schedule.closes_at(extension.deadline) != exam.schedule.deadline
    }
    scores: dict[str, list[Decimal]] = defaultdict(list)
    judged = store.answers_of(exam, AnswerRow.student_id, store.STANDING_SCORE).where(
        store.STANDING_SCORE.is_not(None)
    )
    for student_id, score in session.execute(judged):
        scores[student_id].append(score)
    progress = store.progress_by(session, exam, AnswerRow.student_id)
    unsent = submissions.unsent_students(session, exam)
    lines = []
    for student in students:
        submission, own = handed_in.get(student.id), scores[student.id]
        lines.append(
            StudentLine(
                id=student.id,
                student_number=student.student_number,
                name=student.name,
                handed_in_at=submission.created_at if submission else None,
                source=submission.source if submission else None,
                extension=extensions.get(student.id),
                has_unsent_answers=student.id in unsent,
                total=sum(own, Decimal(0)) if len(own) == len(exam.paper.questions) else None,
                progress=progress.get(student.id, Progress()),
            )
        )
    return lines


def _question_lines(
    session: SchoolSession, exam: Exam, checks: Mapping[str, CheckReport]
) -> list[QuestionLine]:
    averages = store.answers_of(exam, AnswerRow.question_id, func.avg(store.STANDING_SCORE))
    means: dict[str, float | None] = dict(session.execute(averages.group_by(AnswerRow.question_id)).all())
    progress = store.progress_by(session, exam, AnswerRow.question_id)
    returns = store.answers_of(exam, AnswerRow.question_id, func.count())
    returns = returns.where(store.RETURNED, store.markable(exam))
    returned: dict[str, int] = dict(session.execute(returns.group_by(AnswerRow.question_id)).all())
    return [
        QuestionLine(
            id=question.id,
            mean=means.get(question.id),
            progress=progress.get(question.id, Progress()),
            returned=returned.get(question.id, 0),
            checks=checks.get(question.id),
        )
        for question in exam.paper.questions
    ]


def _held_sheets(session: SchoolSession, exam: Exam, roster: StudentFinder) -> list[HeldSheet]:
    held = select(Submission).where(Submission.exam_id == exam.id, submissions.HELD)
    found = []
    for row in session.scalars(held.options(undefer(Submission.sheet)).order_by(Submission.created_at)):
        sheet = Sheet.model_validate(row.sheet)
        guess = roster.guess(sheet)
        likely = row.student_id or (guess.id if guess else None)
        found.append(HeldSheet(id=row.id, status=row.status, sheet=sheet, likely_user_id=likely))
    return found


def _late_work(session: SchoolSession, row: ExamRow, exam: Exam, students: Sequence[Actor]) -> list[LateWork]:
    by_id = {student.id: student for student in students}
    sheets = [late for late in session.scalars(late_sheets(exam)) if late.student_id in by_id]
    keys_out = row.shown.first_shown_at if row.shown else None
    found = []
    for late in sheets:
        student, sheet = by_id[late.student_id or ""], Sheet.model_validate(late.sheet)
        in_time = submissions.working_texts(session, exam, student.id)
        delay = late.created_at - (standing_of(session, row.id, student.id).closes_at or late.created_at)
        found.append(
            LateWork(
                id=late.id,
                user_id=student.id,
                student_number=student.student_number,
                name=student.name,
                source=late.source,
                arrived_at=late.created_at,
                minutes_late=delay // timedelta(minutes=1) if delay > timedelta() else None,
                after_keys=keys_out is not None and late.created_at >= keys_out,
                changes=[
                    LateChange(
                        question_id=one.id, in_time=in_time.get(one.id, ""), late=sheet.answers[one.id]
                    )
                    for one in exam.paper.questions
                    if one.id in sheet.answers
                ],
            )
        )
    return found


def shut_out_by_publishing(session: SchoolSession, exam: Exam, students: Sequence[Actor]) -> int:
    if not store.is_open(session, store.row_of(session, exam)):
        return 0
    handed_in = select(Submission.student_id).filter_by(exam_id=exam.id, status="current")
    return len({student.id for student in students}.difference(session.scalars(handed_in)))


def sheet_of(db: Database, exam: Exam, student_id: str) -> Sheet | None:
    with db.read(exam.tenant_id) as session:
        submission = submissions.current_submission(session, exam.id, student_id)
        return Sheet.model_validate(submission.sheet) if submission else None
