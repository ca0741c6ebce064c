"""Making an exam, timing it, opening it and correcting its paper."""

from collections.abc import Sequence
from datetime import datetime
from decimal import Decimal
from fractions import Fraction

from sqlalchemy import delete, select
from sqlalchemy.orm import undefer

from studyhall.core.actor import Actor
from studyhall.core.errors import Conflict, NotFound, Refused
from studyhall.core.messages import Message
from studyhall.courses.schemas import Course
from studyhall.courses.service import CourseService
from studyhall.db import Database, now
from studyhall.db.checkpoints import thread_id
from studyhall.db.tenancy import SchoolSession
from studyhall.exams import store
from studyhall.exams.code.grading import CodeGrader
from studyhall.exams.drafts import share_of
from studyhall.exams.papers.loading import paper_data
from studyhall.exams.papers.schema import Paper, Question
from studyhall.exams.schemas import Exam, Listing, Schedule
from studyhall.exams.sittings import standing_of
from studyhall.exams.tables import AnswerRow, ExamRow, Extension
from studyhall.jobs.service import JobService
from studyhall.jobs.tables import Job

_NO_BEARING_ON_MARKS = {"tags", "pictures", "explanation", "solution"}


class ExamService:
    def __init__(self, db: Database, courses: CourseService, jobs: JobService, code: CodeGrader) -> None:
        self._db, self._courses, self._jobs, self._code = db, courses, jobs, code

    def create(self, course: Course, paper: Paper) -> Exam:
        row = ExamRow(course_id=course.id, title=paper.title, paper=paper_data(paper))
        with self._db.write(course.tenant_id) as session:
            session.add(row)
        return store.as_exam(row, course)

    def get(self, actor: Actor, exam_id: str) -> Exam:
        """For a student, a draft does not exist."""
        with self._db.read(actor.tenant_id) as session:
            row = session.get(ExamRow, exam_id, options=[undefer(ExamRow.paper)])
        if row is None or not (row.released or actor.is_staff):
            raise NotFound("exams.missing")
        try:
            course = self._courses.by_id(actor, row.course_id)
        except NotFound:
            raise NotFound("exams.missing") from None
        return store.as_exam(row, course, as_published=not actor.is_staff)

    def listed(self, actor: Actor, courses: Sequence[Course]) -> list[Listing]:
        """The exams of these courses that the actor may see, newest first."""
        by_id = {course.id: course for course in courses}
        rows = select(ExamRow).where(ExamRow.course_id.in_(by_id)).options(undefer(ExamRow.paper))
        with self._db.read(actor.tenant_id) as session:
            return [
                _listing(
                    session, store.as_exam(row, by_id[row.course_id], as_published=not actor.is_staff), actor
                )
                for row in session.scalars(rows.order_by(ExamRow.created_at.desc())).all()
                if row.released or actor.is_staff
            ]

    def qa_paused(self, course: Course, student: Actor) -> Message | None:
        """Why the course's Q&A will not answer this person now, if it will not."""
        if student.is_staff:
            return None
        pausing = select(ExamRow).where(
            ExamRow.course_id == course.id, ExamRow.released, ExamRow.pause_qa, ExamRow.published_at.is_(None)
        )
        with self._db.read(course.tenant_id) as session:
            for row in session.scalars(pausing).all():
                if standing_of(session, row, student.id).phase == "open":
                    return Message("exams.qa_paused", {"title": row.title})
        return None

    def set_schedule(self, exam: Exam, schedule: Schedule) -> None:
        if schedule.opens_at and schedule.deadline and schedule.deadline <= schedule.opens_at:
            raise Refused("exams.deadline_before_opening")
        with self._db.write(exam.tenant_id) as session:
            row, _ = store.lock(session, exam)
            for name, value in schedule:
                setattr(row, name, value)

    def release(self, exam: Exam) -> None:
        """Shows the exam to students, unless a reference solution fails its own tests."""
        for question_id, draft in self._code.check_solutions(exam.paper).items():
            if draft.cause and draft.cause.key == "sandbox.bad_flags":
                raise Refused.of(draft.cause)
            if draft.score is not None and draft.score < draft.max:
                raise Refused("exams.solution_fails", id=question_id)
        with self._db.write(exam.tenant_id) as session:
            row, _ = store.lock(session, exam)
            if row.revision != exam.revision:
                raise Conflict("exams.paper_changed_meanwhile")
            row.released = True

    def close(self, exam: Exam) -> None:
        """Ends everybody's time now."""
        with self._db.write(exam.tenant_id) as session:
            row, _ = store.lock(session, exam)
            row.deadline = min(row.deadline or now(), now())
            if row.opens_at and row.opens_at >= row.deadline:
                row.opens_at = None
            session.execute(delete(Extension).where(Extension.exam_id == exam.id, Extension.deadline > now()))

    def extend(self, exam: Exam, student: Actor, deadline: datetime | None) -> None:
        """Gives one student a later deadline, or with None takes it away."""
        with self._db.write(exam.tenant_id) as session:
            row, _ = store.lock(session, exam)
            if deadline and row.published_at:
                raise Conflict("exams.extension_after_publishing")
            if deadline and (row.deadline is None or deadline <= row.deadline):
                raise Refused("exams.extension_not_later")
            session.execute(
                delete(Extension).where(Extension.exam_id == exam.id, Extension.student_id == student.id)
            )
            if deadline:
                session.add(Extension(exam_id=exam.id, student_id=student.id, deadline=deadline))

    def change_paper(self, exam: Exam, paper: Paper, by: Actor, revision: int) -> Exam:
        """Regrades the questions that changed. The teacher's own marks stay; accepted drafts do not."""
        with self._db.write(exam.tenant_id) as session:
            row, exam = store.lock(session, exam)
            if paper == exam.paper:
                return exam
            if revision != row.revision:
                raise Conflict("exams.paper_changed_meanwhile")
            answers = session.scalars(select(AnswerRow).where(AnswerRow.exam_id == exam.id)).all()
            if answers:
                _refuse_renumbering(exam.paper, paper)
                _reopen_changed(session, exam, paper, answers, by)
                store.queue_grading(session, self._jobs, exam)
            if row.published_at:
                row.published_paper = row.published_paper or row.paper
                for answer in answers:  # even a change that regrades nothing is there to be published
                    answer.final_version = None
            row.paper, row.title, row.revision = paper_data(paper), paper.title, row.revision + 1
            return store.as_exam(row, exam.course)

    def remove(self, exam: Exam) -> None:
        with self._db.write(exam.tenant_id) as session:
            session.delete(store.lock(session, exam)[0])
            session.execute(delete(Job).where(Job.subject_id == exam.id, Job.state != "running"))
        self._db.checkpointer.delete_thread(thread_id(exam.tenant_id, "exam", exam.id))


def _listing(session: SchoolSession, exam: Exam, actor: Actor) -> Listing:
    standing = standing_of(session, session.get_one(ExamRow, exam.id), actor.id)
    listing = Listing(
        id=exam.id,
        title=exam.paper.title,
        course=exam.course.slug,
        course_title=exam.course.title,
        state=exam.state(standing.phase),
        opens_at=exam.schedule.opens_at,
        closes_at=standing.closes_at,
        url=exam.url,
        points=exam.paper.points,
    )
    if actor.is_staff:
        listing.progress = store.progress_of(session, exam)
        return listing
    own = store.answers_of(exam, AnswerRow.final_score).where(AnswerRow.student_id == actor.id)
    finals = [score for score in session.scalars(own) if score is not None]
    listing.url += "/results" if exam.published_at else "/sit"
    listing.handed_in = standing.submission is not None
    listing.total = sum(finals, Decimal(0)) if finals else None
    return listing


def _refuse_renumbering(old: Paper, new: Paper) -> None:
    """Answers are tied to question ids, so a question under another id would get another's answers."""
    before = {(question.id, question.text) for question in old.questions}
    after = {(question.id, question.text) for question in new.questions}
    moved_from = {text: question_id for question_id, text in before - after}
    for question_id, text in sorted(after - before):
        if text in moved_from:
            raise Refused("exams.renumbered", old=moved_from[text], new=question_id)


def _reopen_changed(
    session: SchoolSession, exam: Exam, paper: Paper, answers: Sequence[AnswerRow], by: Actor
) -> None:
    students = {answer.student_id for answer in answers}
    by_place = {(answer.question_id, answer.student_id): answer for answer in answers}
    for question in paper.questions:
        old = exam.paper.question(question.id)
        if old and _marking_rules(old) == _marking_rules(question):
            continue
        for student_id in students:
            if answer := by_place.get((question.id, student_id)):
                _reopen(session, answer, old, question, by)
            else:
                session.add(
                    AnswerRow(exam_id=exam.id, student_id=student_id, question_id=question.id, content={})
                )


def _marking_rules(question: Question) -> dict[str, object]:
    return question.model_dump(exclude=_NO_BEARING_ON_MARKS)


def _reopen(
    session: SchoolSession, answer: AnswerRow, old: Question | None, new: Question, by: Actor
) -> None:
    if answer.decision == "marked" and answer.score is not None:
        score = min(answer.score, new.points)
        if old and old.points not in (0, new.points):
            score = min(share_of(new.points, Fraction(answer.score) / Fraction(old.points)), new.points)
        if score != answer.score:
            store.record(session, answer, "rescaled", by.id, (answer.score, score))
            answer.score = score
        answer.version += 1
    else:
        store.record(session, answer, "redrafted", by.id, (answer.draft_score, None))
        store.forget_decision(answer)
    store.forget_draft(answer)
