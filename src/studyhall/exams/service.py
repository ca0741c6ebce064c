"""Making an exam, timing it, opening it and correcting its paper."""

from collections.abc import Collection, Iterator, Sequence
from datetime import datetime
from decimal import Decimal

from sqlalchemy import Select, bindparam, delete, select, update

from studyhall.access.course_roles import Right
from studyhall.core.actor import Actor
from studyhall.core.errors import Conflict, NotFound, Refused
from studyhall.core.messages import Message
from studyhall.courses.enrolments import courses_of
from studyhall.courses.schemas import Course
from studyhall.db import Database, Row, now
from studyhall.db.checkpoints import thread_id
from studyhall.db.tenancy import SchoolSession, prebuilt
from studyhall.exams import store
from studyhall.exams.corrections import correction_of, finish_correction
from studyhall.exams.grading.code.grading import CodeGrader, shows_fault
from studyhall.exams.long_data import LongData, note_uses
from studyhall.exams.papers.holding import refuse_unchecked
from studyhall.exams.papers.identities import Retired, with_identities
from studyhall.exams.papers.loading import paper_data
from studyhall.exams.papers.long_data import parted
from studyhall.exams.papers.schema import Paper
from studyhall.exams.review.publishing import erase_replaced, finish_publishing
from studyhall.exams.rubrics.service import RubricDrafts
from studyhall.exams.schemas import Exam, ExamListing, Schedule
from studyhall.exams.sitting.service import readmit_late
from studyhall.exams.sitting.standing import standing_of
from studyhall.exams.tables import (
    AnswerRow,
    ExamRow,
    Extension,
    MarkEvent,
    PublicationRow,
    PublishedMark,
    SavedAnswer,
    Submission,
)
from studyhall.jobs.service import JobService
from studyhall.jobs.subjects import forget_jobs

_BY_ID = prebuilt(select(ExamRow).filter_by(id=bindparam("id")))
_PAUSING = prebuilt(
    select(ExamRow).where(
        ExamRow.course_id == bindparam("course"), ExamRow.released, ExamRow.pause_qa, ~ExamRow.shown.has()
    )
)


class ExamService:
    def __init__(
        self, db: Database, jobs: JobService, code: CodeGrader, rubrics: RubricDrafts, data: LongData
    ) -> None:
        self._db, self._jobs, self._code, self._rubrics = db, jobs, code, rubrics
        self.data = data

    def create(self, course: Course, paper: Paper) -> Exam:
        paper = self.data.keep(course.tenant_id, paper)
        row = ExamRow(course_id=course.id, title=paper.title, paper=paper_data(paper))
        with self._db.write(course.tenant_id) as session:
            session.add(row)
            session.flush()
            note_uses(session, row.id, paper)
            self._rubrics.follow(session, course, None, paper)
            return store.with_paper(row, course, paper)

    def get(self, actor: Actor, exam_id: str) -> Exam:
        """For a student, a draft does not exist."""
        with self._db.glance(actor.tenant_id) as session:
            row = session.scalar(_BY_ID, {"id": exam_id})
            courses = courses_of(session, actor, id=row.course_id) if row else []
            exam = _as_seen(row, courses[0]) if row and courses else None
        if exam is None:
            raise NotFound("exams.missing")
        return exam

    def listed(self, actor: Actor, courses: Sequence[Course]) -> list[ExamListing]:
        """The exams of these courses that the actor may see, newest first."""
        by_id = {course.id: course for course in courses}
        rows = select(ExamRow).where(ExamRow.course_id.in_(by_id))
        with self._db.read(actor.tenant_id) as session:
            newest_first = session.scalars(rows.order_by(ExamRow.created_at.desc())).all()
            seen = (_as_seen(row, by_id[row.course_id]) for row in newest_first)
            return [_listing(session, exam, actor) for exam in seen if exam]

    def qa_paused(self, course: Course, student: Actor) -> Message | None:
        """Why the course's Q&A will not answer this person now, if it will not."""
        title = self._pausing(course, student)
        return None if title is None else Message("exams.qa_paused", {"title": title})

    def refuse_if_paused(self, student: Actor, *, but_for: Exam | None = None) -> None:
        """Any program can be put in for a hint, so an exam in any of the student's courses pauses them."""
        with self._db.read(student.tenant_id) as session:
            courses = courses_of(session, student)
        for course in courses:
            if (title := self._pausing(course, student, but_for)) is not None:
                raise Conflict("exams.hint_paused", title=title)

    def _pausing(self, course: Course, student: Actor, but_for: Exam | None = None) -> str | None:
        """The title of an exam that pauses the course for this person."""
        if not course.allows(Right.STUDY):
            return None
        with self._db.read(course.tenant_id) as session:
            for row in session.scalars(_PAUSING, {"course": course.id}).all():
                is_other = but_for is None or row.id != but_for.id
                if is_other and standing_of(session, row.id, student.id).phase == "open":
                    return row.title
        return None

    def set_schedule(self, exam: Exam, schedule: Schedule) -> None:
        if schedule.opens_at and schedule.deadline and schedule.deadline <= schedule.opens_at:
            raise Refused("exams.deadline_before_opening")
        with self._db.write(exam.tenant_id) as session:
            row, _ = store.lock(session, exam)
            for name, value in schedule:
                setattr(row, name, value)
            readmit_late(session, exam)

    def release(self, exam: Exam) -> None:
        """Shows the exam to students, unless a question is unchecked or a solution fails its own tests."""
        refuse_unchecked(exam.paper)
        for question_id, draft in self._code.check_solutions(exam.paper, exam.tenant_id).items():
            if draft.cause and draft.cause.key == "sandbox.bad_flags":
                raise Refused.of(draft.cause)
            if shows_fault(draft):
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
            moment = now()
            row.deadline = min(row.deadline or moment, moment)
            if row.opens_at and row.opens_at >= row.deadline:
                row.opens_at = None
            # Cut short rather than removed, since a save that arrived within one may still be on its way.
            running = update(Extension).where(Extension.exam_id == exam.id, Extension.deadline > moment)
            session.execute(running.values(deadline=moment))

    def extend(self, exam: Exam, student: Actor, deadline: datetime | None) -> None:
        """Gives one student a later deadline, or with None takes it away."""
        with self._db.write(exam.tenant_id) as session:
            row, _ = store.lock(session, exam)
            if deadline and (row.shown or row.decided):
                raise Conflict("exams.extension_after_publishing")
            if deadline and (row.deadline is None or deadline <= row.deadline):
                raise Refused("exams.extension_not_later")
            session.execute(
                delete(Extension).where(Extension.exam_id == exam.id, Extension.student_id == student.id)
            )
            if deadline:
                session.add(Extension(exam_id=exam.id, student_id=student.id, deadline=deadline))
                readmit_late(session, exam)

    def change_paper(
        self, exam: Exam, paper: Paper, by: Actor, revision: int, reworded: Collection[str] = ()
    ) -> Exam:
        """Regrades the questions that changed. Marks that a teacher has just published come out first."""
        paper = self.data.keep(exam.tenant_id, paper)
        finish_correction(self._db, exam)
        finish_publishing(self._db, exam)
        with self._db.write(exam.tenant_id) as session:
            row, exam = store.lock_marks(session, exam)
            was, _ = parted(exam.paper)  # where its data is kept is no change to a question
            if paper == was:
                return exam
            if revision != row.revision:
                raise Conflict("exams.paper_changed_meanwhile")
            if row.released:  # even if it opens later: nothing runs at that moment
                refuse_unchecked(paper)
            if _is_in_use(session, row):
                paper, row.retired = with_identities(was, paper, row.retired or {}, reworded)
            if session.scalar(select(AnswerRow.id).filter_by(exam_id=exam.id).limit(1)):
                row.correction = correction_of(was, paper, by.id).model_dump(mode="json")
                store.queue_grading(session, self._jobs, exam)
            self._rubrics.follow(session, exam.course, exam.paper, paper)
            note_uses(session, exam.id, paper)
            row.paper, row.title, row.revision = paper_data(paper), paper.title, row.revision + 1
            exam = store.with_paper(row, exam.course, paper)
        finish_correction(self._db, exam)
        return exam

    def retired(self, exam: Exam) -> Retired | None:
        """None while no student has seen the paper, so that it may be numbered and lettered anew."""
        with self._db.read(exam.tenant_id) as session:
            row = store.row_of(session, exam)
            return (row.retired or {}) if _is_in_use(session, row) else None

    def remove(self, exam: Exam) -> None:
        """Students lose it at once. If the work is cut short, a draft is left, which can be deleted again."""
        with self._db.write(exam.tenant_id) as session:
            row, _ = store.lock(session, exam)
            row.released = False
            session.execute(update(PublicationRow).filter_by(exam_id=exam.id).values(stage=None))
        erase_replaced(self._db, exam)
        history = select(MarkEvent.id).join(AnswerRow).where(AnswerRow.exam_id == exam.id)
        self._empty(exam, MarkEvent, history)  # first, since an answer may have any amount of it
        for table in (AnswerRow, Submission, SavedAnswer):
            self._empty(exam, table, select(table.id).filter_by(exam_id=exam.id))
        with self._db.write(exam.tenant_id) as session:
            session.delete(store.lock(session, exam)[0])
            self._rubrics.follow(session, exam.course, exam.paper, None)
            forget_jobs(session, exam.id)
        self._db.checkpointer.delete_thread(thread_id(exam.tenant_id, "exam", exam.id))
        self.data.sweep(exam.tenant_id)

    def _empty(self, exam: Exam, table: type[Row], which: Select[str]) -> None:
        def remove_some(session: SchoolSession, share: Iterator[Sequence[str]]) -> None:
            store.lock(session, exam)
            for some in share:
                session.execute(delete(table).where(table.id.in_(some)))

        with self._db.read(exam.tenant_id) as session:
            ids = session.scalars(which).all()
        self._db.write_in_turns(exam.tenant_id, store.handfuls(ids), remove_some)


def _as_seen(row: ExamRow, course: Course) -> Exam | None:
    sees_hidden = course.allows(Right.SEE_HIDDEN)
    return store.as_exam(row, course, as_published=not sees_hidden) if row.released or sees_hidden else None


def _is_in_use(session: SchoolSession, row: ExamRow) -> bool:
    """Whether students may have answered it, if only on a page that has not saved yet."""
    if row.released and (row.opens_at is None or row.opens_at <= now()):
        return True
    work = (select(table.id).filter_by(exam_id=row.id).limit(1) for table in (Submission, SavedAnswer))
    return any(map(session.scalar, work))


def _listing(session: SchoolSession, exam: Exam, actor: Actor) -> ExamListing:
    standing = standing_of(session, exam.id, actor.id)
    listing = ExamListing(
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
    if exam.course.allows(Right.MARK):
        listing.progress = store.progress_of(session, exam)
        return listing
    own = store.shown_marks(exam, PublishedMark.score).where(PublishedMark.student_id == actor.id)
    finals = session.scalars(own).all()
    listing.url += "/results" if exam.published_at else "/sit"
    listing.handed_in = standing.handed_in_at is not None
    listing.total = sum(finals, Decimal(0)) if finals else None
    return listing
