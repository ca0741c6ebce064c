"""Carries a change of the paper through to the answers and marks."""

from collections.abc import Iterator
from decimal import Decimal
from fractions import Fraction

from pydantic import BaseModel
from sqlalchemy import delete, select

from studyhall.core.messages import Message
from studyhall.db import Database
from studyhall.db.tenancy import SchoolSession
from studyhall.exams import store
from studyhall.exams.grading.drafts import HUNDREDTH, DraftMark, Evidence, number, share_of
from studyhall.exams.kinds.common.question import Question
from studyhall.exams.kinds.registry import kind_of
from studyhall.exams.papers.schema import Paper
from studyhall.exams.schemas import Exam
from studyhall.exams.sheets.schema import Answer
from studyhall.exams.tables import AnswerRow, DraftCheck

NEVER_ASKED = Answer(doubts=(Message("exams.added_after_hand_in"),))
_NO_BEARING_ON_MARKS = {"tags", "pictures", "explanation"}
_NO_BEARING_ON_KEY = _NO_BEARING_ON_MARKS | {"text", "points", "to_check"}


class QuestionChange(BaseModel):
    old_points: Decimal | None
    """None if the question is new."""
    has_new_key: bool


class Correction(BaseModel):
    """A change that has yet to reach every student's answers. It is done in the order of their ids."""

    by_id: str
    questions: dict[str, QuestionChange]
    done_up_to: str = ""


class EarlierMark(BaseModel):
    """A teacher's mark from before the key changed, which has yet to be held against the new key."""

    score: Decimal
    overruled: bool
    """Whether it differed from the draft of its day."""
    draft_share: float | None


def change_between(old: Question | None, new: Question) -> QuestionChange | None:
    """None if it has no bearing on marks."""
    if old is None:
        return QuestionChange(old_points=None, has_new_key=True)
    if _without(old, _NO_BEARING_ON_MARKS) == _without(new, _NO_BEARING_ON_MARKS):
        return None
    has_new_key = _without(old, _NO_BEARING_ON_KEY) != _without(new, _NO_BEARING_ON_KEY)
    return QuestionChange(old_points=old.points, has_new_key=has_new_key)


def _without(question: Question, fields: set[str]) -> dict[str, object]:
    return question.model_dump(exclude=fields | kind_of(question).unmarked(question))


def correction_of(old: Paper, new: Paper, by_id: str) -> Correction:
    changes = {one.id: change_between(old.question(one.id), one) for one in new.questions}
    return Correction(by_id=by_id, questions={name: change for name, change in changes.items() if change})


def finish_correction(db: Database, exam: Exam) -> None:
    """Any number of callers may run it at once, and after a crash it goes on where it stopped."""
    with db.read(exam.tenant_id) as session:
        row = store.row_of(session, exam)
        if row.correction is None:
            return
        revision = row.revision
        answered = select(AnswerRow.student_id).where(AnswerRow.exam_id == exam.id).distinct()
        students = sorted(session.scalars(answered))

    def correct(session: SchoolSession, share: Iterator[str | None]) -> None:
        row, current = store.lock(session, exam)
        is_ours = row.correction is not None and row.revision == revision
        correction = Correction.model_validate(row.correction) if is_ours else None
        for student_id in share:
            if correction and student_id is None:
                _forget_checks(session, exam, correction)
                row.correction = None
            elif correction and student_id and student_id > correction.done_up_to:
                _correct_sheet(session, current, student_id, correction)
                correction.done_up_to = student_id
        if correction and row.correction:
            row.correction = correction.model_dump(mode="json")

    db.write_in_turns(exam.tenant_id, [*students, None], correct)


def _forget_checks(session: SchoolSession, exam: Exam, correction: Correction) -> None:
    """What was found of the drafts by one key says nothing of those by another."""
    rekeyed = [question_id for question_id, change in correction.questions.items() if change.has_new_key]
    session.execute(delete(DraftCheck).filter_by(exam_id=exam.id).where(DraftCheck.question_id.in_(rekeyed)))


def _correct_sheet(session: SchoolSession, exam: Exam, student_id: str, correction: Correction) -> None:
    own = select(AnswerRow).where(AnswerRow.exam_id == exam.id, AnswerRow.student_id == student_id)
    unseen = NEVER_ASKED.model_dump(mode="json", exclude_defaults=True)
    answers = {answer.question_id: answer for answer in session.scalars(own)}
    for question in exam.paper.questions:
        answer, change = answers.get(question.id), correction.questions.get(question.id)
        if answer is None:
            session.add(
                AnswerRow(exam_id=exam.id, student_id=student_id, question_id=question.id, content=unseen)
            )
        elif change:
            reopen(session, answer, question, change, correction.by_id)


def reopen(
    session: SchoolSession, answer: AnswerRow, question: Question, change: QuestionChange, by_id: str
) -> None:
    """An accepted draft is made again. A teacher's mark is scaled, and with a new key it is set aside."""
    earlier = EarlierMark.model_validate(answer.earlier_mark) if answer.earlier_mark else None
    if answer.decision == "marked" and answer.score is not None:
        draft = DraftMark.model_validate(answer.draft) if answer.draft else None
        overruled = draft is not None and draft.score != answer.score
        earlier = EarlierMark(score=answer.score, overruled=overruled, draft_share=_share(draft))
    if earlier is None:
        store.record(session, answer, "redrafted", by_id, (answer.draft_score, None))
        store.forget_decision(answer)
    else:
        score = _scaled(earlier.score, change.old_points, question.points)
        if score != earlier.score:
            store.record(session, answer, "rescaled", by_id, (earlier.score, score))
        if answer.decision and not change.has_new_key:
            answer.score = score
        else:
            answer.decision, answer.score = None, None
            answer.earlier_mark = earlier.model_copy(update={"score": score}).model_dump(mode="json")
        answer.version += 1
    store.forget_draft(answer)


def _scaled(score: Decimal, old_points: Decimal | None, points: Decimal) -> Decimal:
    if old_points and old_points != points:
        score = share_of(points, Fraction(score) / Fraction(old_points))
    return min(score, points)


def _share(draft: DraftMark | None) -> float | None:
    return float(draft.score / draft.max) if draft and draft.score is not None and draft.max else None


def held_against_earlier_mark(answer: AnswerRow, draft: DraftMark, *, is_estimate: bool) -> DraftMark:
    """Gives the answer back its earlier mark if the new key leaves that standing, or else sends it to review.

    A mark stands if the new key gives the same, or if the teacher had overruled that very verdict.
    A draft that needs review proves neither, and nor does an estimate, however sure.
    """
    earlier = EarlierMark.model_validate(answer.earlier_mark)
    share = _share(draft)
    if share is None or earlier.draft_share is None:
        has_same_verdict = share == earlier.draft_share
    else:
        has_same_verdict = abs(share - earlier.draft_share) * float(draft.max) <= HUNDREDTH
    is_proof = not (draft.needs_review or is_estimate)
    if is_proof and (draft.score == earlier.score or (earlier.overruled and has_same_verdict)):
        store.decide(answer, "marked", earlier.score)
        return draft
    warning = Message("exams.marked_before_correction", {"score": number(earlier.score)})
    return draft.doubted(Evidence(outcome="warning", message=warning, teacher_only=True))
