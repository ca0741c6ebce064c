"""What a teacher decides: marks, accepted drafts, publishing and appeals."""

from dataclasses import dataclass

from sqlalchemy import select

from studyhall.core.actor import Actor
from studyhall.core.errors import Conflict, NotFound, Refused, StudyhallError
from studyhall.courses.service import CourseService
from studyhall.db import Database
from studyhall.db.tenancy import SchoolSession
from studyhall.exams import filing, store
from studyhall.exams.drafts import number
from studyhall.exams.papers.schema import Question, ShortQuestion
from studyhall.exams.publishing import finalise
from studyhall.exams.schemas import Exam, Mark
from studyhall.exams.tables import Action, AnswerRow, Appeal, ExamRow, MarkEvent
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
    def __init__(self, db: Database, courses: CourseService, jobs: JobService) -> None:
        self._db, self._courses, self._jobs = db, courses, jobs

    def mark(self, exam: Exam, mark: Mark, by: Actor) -> Marked:
        with self._db.write(exam.tenant_id) as session:
            _, exam = store.lock(session, exam)
            answers, question = _answers_to_mark(session, exam, mark)
            losers = [answer for answer in answers if not _apply(session, answer, mark, by, "marked")]
            teaches = isinstance(question, ShortQuestion)
            return Marked(
                {answer.id: answer.version for answer in answers},
                _overtaken(session, losers[0]) if losers else None,
                store.queue_grading(session, self._jobs, exam) if teaches else None,
            )

    def accept_confident(self, exam: Exam, by: Actor) -> int:
        with self._db.write(exam.tenant_id) as session:
            return _accept_confident(session, store.lock(session, exam)[1], by)

    def regrade(self, exam: Exam) -> str:
        """Drafts every undecided answer afresh, as after a sandbox or a model was mended."""
        with self._db.write(exam.tenant_id) as session:
            _, exam = store.lock(session, exam)
            for answer in session.scalars(store.answers_of(exam).where(store.UNDECIDED)):
                store.forget_draft(answer)
            return store.queue_grading(session, self._jobs, exam)

    def publish(self, exam: Exam, by: Actor) -> str:
        """Claims the decision, so that of two only one counts. The job that it gives resumes the graph."""
        students = {student.id for student in self._courses.students(exam.course)}
        with self._db.write(exam.tenant_id) as session:
            row, exam = store.lock(session, exam)
            if obstacle := obstacle_to_publishing(session, row, exam, students):
                raise obstacle
            _accept_confident(session, exam, by)
            row.publishing_by = by.id
            return store.queue_grading(session, self._jobs, exam)

    def appeal(self, exam: Exam, student: Actor, question_id: str, reason: str) -> None:
        with self._db.write(exam.tenant_id) as session:
            _, exam = store.lock(session, exam)
            answer_id = session.scalar(
                store.answers_of(exam, AnswerRow.id).where(
                    AnswerRow.student_id == student.id,
                    AnswerRow.question_id == question_id,
                    AnswerRow.final_score.is_not(None),
                )
            )
            if answer_id is None:
                raise NotFound("exams.no_mark_to_appeal")
            if session.scalar(select(Appeal.id).where(Appeal.answer_id == answer_id)):
                raise Conflict("exams.appealed_already")
            session.add(Appeal(answer_id=answer_id, reason=reason))

    def settle(self, exam: Exam, mark: Mark, by: Actor) -> Marked:
        """Answers appeals. The comment is the reply, and the student sees it and the mark at once."""
        with self._db.write(exam.tenant_id) as session:
            _, exam = store.lock(session, exam)
            answers, question = _answers_to_mark(session, exam, mark)
            overtaken = None
            for answer in answers:
                appeal = session.scalar(select(Appeal).where(Appeal.answer_id == answer.id))
                if appeal is None:
                    raise NotFound("exams.no_appeal")
                if _apply(session, answer, mark, by, "appeal_settled"):
                    appeal.reply = mark.comment
                    finalise(answer, question)
                else:
                    overtaken = _overtaken(session, answer)
            return Marked({answer.id: answer.version for answer in answers}, overtaken, None)


def _answers_to_mark(session: SchoolSession, exam: Exam, mark: Mark) -> tuple[list[AnswerRow], Question]:
    answers = list(session.scalars(store.answers_of(exam).where(AnswerRow.id.in_(mark.answers))))
    question_ids = {answer.question_id for answer in answers}
    question = exam.paper.question(question_ids.pop()) if len(question_ids) == 1 else None
    if question is None or len(answers) < len(mark.answers):
        raise NotFound("exams.no_such_answers")
    if not 0 <= mark.score <= question.points:
        raise Refused("exams.score_out_of_range", max=number(question.points))
    return answers, question


def _apply(session: SchoolSession, answer: AnswerRow, mark: Mark, by: Actor, action: Action) -> bool:
    """False if the answer has changed since the teacher saw it. The same mark twice is one mark."""
    is_repeat = (answer.decision, answer.score, answer.comment) == ("marked", mark.score, mark.comment)
    is_current = mark.answers[answer.id] == answer.version
    if is_repeat and not (is_current and action == "appeal_settled"):
        return True
    old = answer.draft_score if answer.score is None else answer.score
    store.record(
        session, answer, action if is_current else "overtaken", by.id, (old, mark.score), mark.comment
    )
    if is_current:
        answer.decision, answer.score, answer.comment = "marked", mark.score, mark.comment
        answer.version += 1
    return is_current


def _overtaken(session: SchoolSession, answer: AnswerRow) -> Conflict:
    if answer.score is None:
        return Conflict("exams.answer_changed")
    changes = select(MarkEvent.user_id).where(
        MarkEvent.answer_id == answer.id, MarkEvent.action.not_in(("overtaken", "published"))
    )
    user_id = session.scalar(changes.order_by(MarkEvent.created_at.desc()).limit(1))
    name = store.names_of(session, [user_id]).get(user_id, "")
    return Conflict("exams.marked_meanwhile", name=name, score=number(answer.score))


def _accept_confident(session: SchoolSession, exam: Exam, by: Actor) -> int:
    answers = session.scalars(store.answers_of(exam).where(store.CONFIDENT)).all()
    for answer in answers:
        store.record(session, answer, "accepted", by.id, (None, answer.draft_score))
        answer.decision, answer.score = "accepted", answer.draft_score
        answer.version += 1
    return len(answers)


def obstacle_to_publishing(
    session: SchoolSession, row: ExamRow, exam: Exam, students: set[str]
) -> Conflict | None:
    progress = store.progress_of(session, exam)
    if not progress.answers:
        return Conflict("exams.nothing_to_publish")
    if row.publishing_by or not progress.unpublished:
        return Conflict("exams.published_already")
    if progress.grading:
        return Conflict("exams.still_grading")
    if progress.to_review:
        return Conflict("exams.review_first", count=progress.to_review)
    if count := filing.held_count(session, exam):
        return Conflict("exams.held_first", count=count)
    if row.deadline and store.is_open(session, row):  # publishing shows the keys
        return Conflict("exams.close_first")
    if unsent := filing.unsent_students(session, exam) & students:
        return Conflict("exams.collect_first", count=len(unsent))
    return None
