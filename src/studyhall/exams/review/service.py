"""What markers and teachers decide: marks, accepted drafts, publishing and appeals."""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass

from sqlalchemy import ColumnElement, func, select

from studyhall.accounts.directory import name_of
from studyhall.core.actor import Actor
from studyhall.core.errors import Conflict, Forbidden, NotFound, Refused, StudyhallError
from studyhall.courses.schemas import Course
from studyhall.db import Database
from studyhall.db.tenancy import SchoolSession
from studyhall.exams import store
from studyhall.exams.corrections import EarlierMark, change_between, finish_correction, reopen
from studyhall.exams.grading.drafts import number
from studyhall.exams.kinds.common.question import Question
from studyhall.exams.kinds.registry import kind_of
from studyhall.exams.review.checks.findings import CheckRecorder
from studyhall.exams.review.checks.holding import has_misplaced, place_sure_drafts
from studyhall.exams.review.publishing import amend_mark, copy_mark, decide_to_publish, finish_publishing
from studyhall.exams.schemas import Exam, Mark
from studyhall.exams.sitting import submissions
from studyhall.exams.tables import (
    Action,
    AnswerRow,
    Appeal,
    ExamRow,
    MarkEvent,
    PublishedMark,
)
from studyhall.jobs.service import JobService


@dataclass(frozen=True)
class Marked:
    versions: dict[str, int]
    """Each answer's version now."""
    overtaken: StudyhallError | None
    """Set if somebody changed an answer first. That change stands, and this mark is in its history."""
    job_id: str | None
    """The job in which the other drafts learn from this mark."""


class MarkingService:
    def __init__(self, db: Database, jobs: JobService) -> None:
        self._db, self._jobs = db, jobs

    def mark(self, exam: Exam, mark: Mark, by: Actor) -> Marked:
        finish_publishing(self._db, exam)
        with self._db.read(exam.tenant_id) as session:
            question = _question_marked(session, exam, mark)
            _require_markable(session, exam, mark.answers)
            checks = CheckRecorder(session, exam, question, mark, by.id)
        versions: dict[str, int] = {}
        overtaken: list[Conflict] = []

        def mark_some(session: SchoolSession, share: Iterator[Sequence[str]]) -> None:
            store.lock_marks(session, exam)
            for some in share:
                _require_markable(session, exam, some)
                for answer in session.scalars(select(AnswerRow).where(AnswerRow.id.in_(some))).all():
                    if not _apply(session, answer, mark, by, checks) and not overtaken:
                        overtaken.append(_overtaken(session, answer))
                    versions[answer.id] = answer.version

        self._db.write_in_turns(exam.tenant_id, store.handfuls(list(mark.answers)), mark_some)
        job_id = None
        if kind_of(question).is_estimated:
            place_sure_drafts(self._db, exam)
            job_id = self._queue(exam)
        return Marked(versions, overtaken[0] if overtaken else None, job_id)

    def accept_confident(self, exam: Exam, by: Actor) -> int:
        def accept(session: SchoolSession, answer: AnswerRow) -> None:
            store.record(session, answer, "accepted", by.id, (None, answer.draft_score))
            store.decide(answer, "accepted", answer.draft_score)

        place_sure_drafts(self._db, exam)  # a student may have left, and their place in the sample with them
        return store.change_answers(self._db, exam, store.acceptable(exam) & store.markable(exam), accept)

    def keep_earlier_marks(self, exam: Exam, question_id: str, by: Actor) -> str:
        """Says that a change of this question's key has no bearing on the marks that were given by hand."""

        def keep(session: SchoolSession, answer: AnswerRow) -> None:
            score = EarlierMark.model_validate(answer.earlier_mark).score
            store.record(session, answer, "marked", by.id, (answer.draft_score, score), answer.comment)
            store.decide(answer, "marked", score)

        returned = store.RETURNED & (AnswerRow.question_id == question_id)
        store.change_answers(self._db, exam, self._callers_part(exam, returned), keep)
        return self._queue(exam)

    def regrade(self, exam: Exam) -> str:
        """Drafts every undecided answer afresh, as after a sandbox or a model was mended."""
        finish_correction(self._db, exam)
        undecided = self._callers_part(exam, store.UNDECIDED)
        store.change_answers(self._db, exam, undecided, lambda _, answer: store.forget_draft(answer))
        return self._queue(exam)

    def publish(self, exam: Exam, by: Actor) -> str:
        """Stores the decision, so that of two only one counts. The job that it gives resumes the graph."""
        finish_publishing(self._db, exam)
        place_sure_drafts(self._db, exam)
        with self._db.read(exam.tenant_id) as session:
            if obstacle := obstacle_to_publishing(session, store.row_of(session, exam), exam.course):
                raise obstacle
        self.accept_confident(exam, by)
        with self._db.write(exam.tenant_id) as session:
            row, current = store.lock(session, exam)
            if current.revision != exam.revision:
                raise Conflict("exams.paper_changed_meanwhile")
            if obstacle := obstacle_to_publishing(session, row, exam.course):
                raise obstacle
            # Handed in and drafted this moment, or withdrawn by a mark that was given this moment.
            if store.has_answers(session, exam, store.UNDECIDED) or has_misplaced(session, exam):
                raise Conflict("exams.still_grading")
            decide_to_publish(session, row, by.id)
            return store.queue_grading(session, self._jobs, exam)

    def appeal(self, exam: Exam, student: Actor, question_id: str, reason: str) -> None:
        with self._db.write(exam.tenant_id) as session:
            _, exam = store.lock(session, exam)
            marks = store.shown_marks(exam, PublishedMark.answer_id)
            answer_id = session.scalar(marks.filter_by(student_id=student.id, question_id=question_id))
            if answer_id is None:
                raise NotFound("exams.no_mark_to_appeal")
            if session.scalar(select(Appeal.id).where(Appeal.answer_id == answer_id)):
                raise Conflict("exams.appealed_already")
            session.add(Appeal(answer_id=answer_id, reason=reason))

    def settle(self, exam: Exam, mark: Mark, by: Actor) -> Marked:
        """Answers appeals. The comment is the reply, and the student sees it and the mark at once.

        So the mark is out of the published points. Unpublished changes then act on it as on any other.
        """
        finish_publishing(self._db, exam)
        with self._db.write(exam.tenant_id) as session:
            row, exam = store.lock_marks(session, exam)
            asked = _question_marked(session, store.as_exam(row, exam.course, as_published=True), mark)
            corrected = exam.paper.question(asked.id) or asked
            change = change_between(asked, corrected)
            answers = session.scalars(select(AnswerRow).where(AnswerRow.id.in_(mark.answers))).all()
            checks = None if change else CheckRecorder(session, exam, asked, mark, by.id)
            overtaken = None
            for answer in answers:
                appeal = session.scalar(select(Appeal).where(Appeal.answer_id == answer.id))
                shown = session.scalar(store.shown_marks(exam).filter_by(answer_id=answer.id))
                if appeal is None or shown is None:
                    raise NotFound("exams.no_appeal")
                if mark.answers[answer.id] != answer.version and _is_settled_so(appeal, shown, mark):
                    continue
                if not _apply(session, answer, mark, by, checks, appealed=shown):
                    overtaken = _overtaken(session, answer)
                    continue
                appeal.reply = mark.comment
                if change:
                    amend_mark(shown, mark.score, mark.comment)
                    store.forget_draft(answer)  # it is by the new key, so it is not what the mark overruled
                    reopen(session, answer, corrected, change, by.id)
                else:
                    session.merge(copy_mark(answer, asked, shown.publication_id))
            job_id = store.queue_grading(session, self._jobs, exam) if change else None
            settled = Marked({answer.id: answer.version for answer in answers}, overtaken, job_id)
        place_sure_drafts(self._db, exam)
        return settled

    def _callers_part(self, exam: Exam, wanted: ColumnElement[bool]) -> ColumnElement[bool]:
        """Those of the wanted answers that the caller may change. Refuses if all of them are a teacher's."""
        part = wanted & store.markable(exam)
        with self._db.read(exam.tenant_id) as session:
            if not store.has_answers(session, exam, part) and store.has_answers(session, exam, wanted):
                raise Forbidden("exams.mark_is_published")
        return part

    def _queue(self, exam: Exam) -> str:
        with self._db.write(exam.tenant_id) as session:
            return store.queue_grading(session, self._jobs, store.lock(session, exam)[1])


def _require_markable(session: SchoolSession, exam: Exam, answer_ids: Collection[str]) -> None:
    if store.has_answers(session, exam, AnswerRow.id.in_(answer_ids), ~store.markable(exam)):
        raise Forbidden("exams.mark_is_published")


def _is_settled_so(appeal: Appeal, shown: PublishedMark, mark: Mark) -> bool:
    return (appeal.reply, shown.score) == (mark.comment, mark.score)


def _question_marked(session: SchoolSession, exam: Exam, mark: Mark) -> Question:
    found = session.scalars(
        store.answers_of(exam, AnswerRow.question_id).where(AnswerRow.id.in_(mark.answers))
    ).all()
    question = exam.paper.question(found[0]) if len(set(found)) == 1 else None
    if question is None or len(found) < len(mark.answers):
        raise NotFound("exams.no_such_answers")
    if not 0 <= mark.score <= question.points:
        raise Refused("exams.score_out_of_range", max=number(question.points))
    return question


def _apply(
    session: SchoolSession,
    answer: AnswerRow,
    mark: Mark,
    by: Actor,
    checks: CheckRecorder | None,
    appealed: PublishedMark | None = None,
) -> bool:
    """False if the answer has changed since the teacher saw it. The same mark twice is one mark."""
    is_repeat = (answer.decision, answer.score, answer.comment) == ("marked", mark.score, mark.comment)
    is_current = mark.answers[answer.id] == answer.version
    if is_repeat and not appealed:
        return True
    action: Action = "appeal_settled" if appealed else "marked"
    old = answer.draft_score if answer.score is None else answer.score
    old = appealed.score if appealed else old
    store.record(
        session, answer, action if is_current else "overtaken", by.id, (old, mark.score), mark.comment
    )
    if is_current:
        if checks:
            checks.note(session, answer)
        store.decide(answer, "marked", mark.score)
        answer.comment = mark.comment
    return is_current


def _overtaken(session: SchoolSession, answer: AnswerRow) -> Conflict:
    if answer.score is None:
        return Conflict("exams.answer_changed")
    changes = select(name_of(MarkEvent.user_id)).where(
        MarkEvent.answer_id == answer.id, MarkEvent.action.not_in(("overtaken", "published"))
    )
    name = session.scalar(changes.order_by(MarkEvent.created_at.desc()).limit(1)) or ""
    return Conflict("exams.marked_meanwhile", name=name, score=number(answer.score))


def obstacle_to_publishing(session: SchoolSession, row: ExamRow, course: Course) -> Conflict | None:
    exam = store.as_exam(row, course)
    if row.decided:
        return Conflict("exams.being_published")
    if not store.has_answers(session, exam):
        return Conflict("exams.nothing_to_publish")
    if row.correction or store.has_answers(session, exam, store.GRADING):
        return Conflict("exams.still_grading")
    unsent = submissions.unsent_students(session, exam)
    if not (unsent or store.has_answers(session, exam, store.unpublished(exam))):
        return Conflict("exams.published_already")
    if count := session.scalar(store.answers_of(exam, func.count()).where(store.TO_REVIEW)):
        return Conflict("exams.review_first", count=count)
    if count := submissions.held_count(session, exam):
        return Conflict("exams.held_first", count=count)
    if row.deadline and store.is_open(session, row):  # publishing shows the keys
        return Conflict("exams.close_first")
    if unsent:
        return Conflict("exams.collect_first", count=len(unsent))
    return None
