"""Carries out a teacher's decision to publish: copies the marks unseen, then shows them all at once."""

from collections.abc import Iterator
from decimal import Decimal

from pydantic import BaseModel
from sqlalchemy import Delete, delete, select, update

from studyhall.db import Database, now
from studyhall.db.tenancy import SchoolSession
from studyhall.exams import store
from studyhall.exams.grading.drafts import DraftMark, Evidence
from studyhall.exams.grading.student_evidence import evidence_beside
from studyhall.exams.kinds.common.question import Question
from studyhall.exams.kinds.registry import kind_of
from studyhall.exams.schemas import Exam, Score
from studyhall.exams.sheets.schema import Answer
from studyhall.exams.tables import AnswerRow, ExamRow, PublicationRow, PublishedMark

_NO_VERSION = -1
"""Matches no answer's, so the mark counts as still to be published."""


class Feedback(BaseModel):
    """What was published with a mark. It stays as it is while the teacher regrades."""

    max: Score
    answer: str
    evidence: list[Evidence]
    comment: str


def copy_mark(answer: AnswerRow, question: Question, publication_id: str) -> PublishedMark:
    feedback = Feedback(
        max=question.points,
        answer=Answer.model_validate(answer.content).text,
        evidence=_published_evidence(answer, question),
        comment=answer.comment,
    )
    return PublishedMark(
        tenant_id=answer.tenant_id,
        publication_id=publication_id,
        student_id=answer.student_id,
        question_id=answer.question_id,
        answer_id=answer.id,
        version=answer.version,
        score=answer.score,
        feedback=feedback.model_dump(mode="json"),
    )


def _published_evidence(answer: AnswerRow, question: Question) -> list[Evidence]:
    """A judge's reading of free text needs a person behind it, and accepting drafts in bulk is not that."""
    if answer.draft is None:
        return []
    draft = DraftMark.model_validate(answer.draft)
    if kind_of(question).is_estimated and answer.decision != "marked" and draft.judged_by != "rule":
        return []
    return evidence_beside(answer.score, draft, question)


def amend_mark(mark: PublishedMark, score: Decimal, comment: str) -> None:
    """Changes the score and the comment alone, for an answer whose draft is by an unpublished key."""
    feedback = Feedback.model_validate(mark.feedback)
    evidence = feedback.evidence if score == mark.score else []
    amended = feedback.model_copy(update={"evidence": evidence, "comment": comment})
    mark.score, mark.feedback = score, amended.model_dump(mode="json")


def decide_to_publish(session: SchoolSession, row: ExamRow, by_id: str) -> None:
    session.add(
        PublicationRow(exam_id=row.id, stage="decided", by_id=by_id, revision=row.revision, paper=row.paper)
    )


def finish_publishing(db: Database, exam: Exam) -> None:
    """Does nothing unless a decision waits. Any number of callers may run it at once, and after a crash."""
    with db.read(exam.tenant_id) as session:
        row = store.row_of(session, exam)
        if row.decided is None:
            return
        publication_id, exam = row.decided.id, store.as_exam(row, exam.course)
        had_marks = select(PublishedMark.student_id).where(store.is_shown(exam))
        students = session.scalars(store.answers_of(exam, AnswerRow.student_id).union(had_marks)).all()
    erase_replaced(db, exam)

    def publish(session: SchoolSession, share: Iterator[str | None]) -> None:
        row, _ = store.lock(session, exam)
        ours = row.decided if row.decided and row.decided.id == publication_id else None
        for student_id in share:
            if ours and student_id:
                _copy_sheet(session, exam, student_id, ours)
            elif ours:
                _show(session, row, ours)

    db.write_in_turns(exam.tenant_id, [*students, None], publish)


def erase_replaced(db: Database, exam: Exam) -> None:
    """Not when they were replaced, since a page that had just read the exam would then find no marks."""
    marks = select(PublishedMark.publication_id, PublishedMark.student_id).distinct()
    with db.read(exam.tenant_id) as session:
        replaced = session.scalars(select(PublicationRow.id).filter_by(exam_id=exam.id, stage=None)).all()
        sheets = session.execute(marks.where(PublishedMark.publication_id.in_(replaced))).all()
    steps = [delete(PublishedMark).filter_by(**sheet._asdict()) for sheet in sheets]
    steps += [delete(PublicationRow).filter_by(id=one) for one in replaced]

    def erase(session: SchoolSession, share: Iterator[Delete]) -> None:
        store.lock(session, exam)
        for step in share:
            session.execute(step)

    db.write_in_turns(exam.tenant_id, steps, erase)


def _copy_sheet(session: SchoolSession, exam: Exam, student_id: str, publication: PublicationRow) -> None:
    copied = select(PublishedMark.version).filter_by(publication_id=publication.id, student_id=student_id)
    if session.scalar(copied.limit(1)) is not None:
        return
    own = store.answers_of(exam, AnswerRow, PublishedMark.score).where(AnswerRow.student_id == student_id)
    sheet = session.execute(own.outerjoin(PublishedMark, store.is_its_mark(exam))).all()
    if not sheet or any(answer.decision is None for answer, _ in sheet):
        _keep_earlier_marks(session, exam, student_id, publication)
        return
    questions = {question.id: question for question in exam.paper.questions}
    for answer, before in sheet:
        if before != answer.score:
            store.record(session, answer, "published", publication.by_id, (before, answer.score))
        session.add(copy_mark(answer, questions[answer.question_id], publication.id))


def _keep_earlier_marks(
    session: SchoolSession, exam: Exam, student_id: str, publication: PublicationRow
) -> None:
    """For a student who was out of the course when the teacher decided, and may return to their marks."""
    is_same_paper = exam.publication is not None and exam.publication.revision == publication.revision
    questions = PublishedMark.question_id.in_([question.id for question in exam.paper.questions])
    earlier = select(PublishedMark).filter_by(student_id=student_id).where(store.is_shown(exam), questions)
    for mark in session.scalars(earlier).all():
        kept = {column.key: getattr(mark, column.key) for column in PublishedMark.__table__.columns}
        version = mark.version if is_same_paper else _NO_VERSION
        session.add(PublishedMark(**kept | {"publication_id": publication.id, "version": version}))


def _show(session: SchoolSession, row: ExamRow, publication: PublicationRow) -> None:
    moment = now()
    first = row.shown.first_shown_at if row.shown else moment
    session.execute(update(PublicationRow).filter_by(exam_id=row.id, stage="shown").values(stage=None))
    publication.stage, publication.shown_at, publication.first_shown_at = "shown", moment, first
    row.released = True
