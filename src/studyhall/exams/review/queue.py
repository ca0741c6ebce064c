"""The teacher's queue: answers with their evidence and history, in the order in which to mark them."""

from collections import defaultdict
from collections.abc import Collection, Hashable, Iterable, Sequence
from datetime import datetime
from operator import itemgetter
from zlib import crc32

from pydantic import BaseModel
from sqlalchemy import ColumnElement, distinct, func, select

from studyhall.access.course_roles import Right
from studyhall.accounts.directory import name_of, people
from studyhall.db import Database
from studyhall.db.tenancy import SchoolSession
from studyhall.exams import store
from studyhall.exams.corrections import NEVER_ASKED, EarlierMark, change_between
from studyhall.exams.grading.drafts import DraftMark
from studyhall.exams.kinds.common.question import Question
from studyhall.exams.kinds.registry import kind_of
from studyhall.exams.schemas import Exam, Score
from studyhall.exams.sheets.schema import Answer
from studyhall.exams.tables import Action, AnswerRow, Appeal, Decision, MarkEvent, PublishedMark

GROUPS_ON_A_PAGE = 40
_ANSWERS_ON_A_PAGE = 600


class MarkChange(BaseModel):
    at: datetime
    by: str | None
    action: Action
    old: Score | None
    new: Score | None
    comment: str


class Reviewed(BaseModel):
    """One student's answer to one question."""

    id: str
    version: int
    question_id: str
    student_id: str
    student_number: str | None
    student_name: str
    answer: Answer
    draft: DraftMark | None
    """None while it is being graded."""
    decision: Decision | None
    score: Score | None
    comment: str
    earlier_score: Score | None
    """The teacher's mark from before the key changed, while the answer is back in review."""
    final_score: Score | None
    is_locked: bool
    """The mark is published, and the caller may not change it."""
    appeal: str | None
    """The student's reason, until the appeal is settled."""
    history: list[MarkChange]
    is_check: bool
    """It is in review as part of the random sample, which neither a page nor the API tells."""

    @property
    def needs_review(self) -> bool:
        return self.decision is None and (self.draft is None or self.draft.needs_review)

    @property
    def is_drafted_full(self) -> bool:
        return self.draft is not None and self.draft.score == self.draft.max

    @property
    def urgency(self) -> tuple[bool, bool, bool, float, float]:
        """Marks that teach come first, so that the redrafting goes on while the other doubts are settled."""
        teaches = self.draft.teaches if self.draft and self.needs_review else 0
        confidence = self.draft.confidence if self.draft else 1
        return self.is_locked, self.decision is not None, not self.needs_review, -teaches, confidence


Group = list[Reviewed]
"""Answers that take one mark together. The first stands for the rest."""


def review_queue(
    db: Database,
    exam: Exam,
    *,
    question_id: str | None = None,
    student_id: str | None = None,
    appeals: bool = False,
    uncertain: bool = False,
) -> list[Group]:
    """The answers that meet all the given conditions. Appeals are never grouped."""
    conditions: list[ColumnElement[bool]] = [store.APPEALED] if appeals else []
    if question_id is not None:
        conditions.append(AnswerRow.question_id == question_id)
    if student_id is not None:
        conditions.append(AnswerRow.student_id == student_id)
    with db.read(exam.tenant_id) as session:
        marked = store.answers_of(exam, func.count(distinct(AnswerRow.lot))).filter_by(decision="marked")
        done = session.scalars(marked.where(*conditions)).one()
        if uncertain:
            conditions += [store.TO_REVIEW, store.markable(exam)]
        answers = _read(session, exam, conditions)
        if appeals:
            answers = _as_appealed(answers, exam, store.as_exam(store.row_of(session, exam), exam.course))

    by_question: dict[str, list[Reviewed]] = defaultdict(list)
    for answer in sorted(answers, key=lambda answer: answer.urgency):
        by_question[answer.question_id].append(answer)
    groups = [
        members
        for question in exam.paper.questions
        for members in _alike(question, by_question[question.id], apart=appeals)
    ]
    return _with_checks_mixed_in(sorted(groups, key=lambda group: group[0].urgency), done)


def _with_checks_mixed_in(groups: list[Group], done: int) -> list[Group]:
    """Gives each card of the sample a random place among those that need review, the same on every load.

    Places count from the first of the `done` cards, or the sample would recede as the queue is worked off.
    """
    count = sum(group[0].needs_review and not group[0].is_locked for group in groups)
    checks = [group for group in groups[:count] if group[0].is_check]
    mixed = [group for group in groups[:count] if not group[0].is_check]
    for share, group in sorted(((_random_share(group), group) for group in checks), key=itemgetter(0)):
        mixed.insert(max(int(share * (done + count)) - done, 0), group)
    return mixed + groups[count:]


def _random_share(group: Group) -> float:
    return crc32(min(answer.id for answer in group).encode()) / 2**32


def as_published(db: Database, exam: Exam) -> Exam:
    """The exam that students see, and so appeal against."""
    with db.read(exam.tenant_id) as session:
        return store.as_exam(store.row_of(session, exam), exam.course, as_published=True)


def _as_appealed(answers: list[Reviewed], published: Exam, current: Exam) -> list[Reviewed]:
    """Where the question has changed since, the draft and the mark are by an unpublished key."""
    changed = {
        asked.id
        for asked in published.paper.questions
        if change_between(asked, current.paper.question(asked.id) or asked)
    }
    return [
        answer.model_copy(update={"draft": None, "decision": "marked", "score": answer.final_score})
        if answer.question_id in changed
        else answer
        for answer in answers
    ]


def first_unseen(groups: Sequence[Group], start: int, seen: Collection[str]) -> int:
    """Where the page after the one at `start` begins.

    Groups that were marked have moved to the end or left the queue, so a page number would skip others.
    """
    while start < len(groups) and any(answer.id in seen for answer in groups[start]):
        start += 1
    return start


def page_of(groups: Sequence[Group], start: int) -> list[Group]:
    page: list[Group] = []
    for group in groups[start : start + GROUPS_ON_A_PAGE]:
        if page and sum(map(len, page)) + len(group) > _ANSWERS_ON_A_PAGE:
            break
        page.append(group)
    return page


def _alike(question: Question, answers: Sequence[Reviewed], *, apart: bool) -> Iterable[Group]:
    meanings = kind_of(question).alike(question, {answer.id: answer.answer.text for answer in answers})
    groups: dict[Hashable, list[Reviewed]] = defaultdict(list)
    for answer in answers:
        was_asked = answer.answer != NEVER_ASKED
        in_doubt = (was_asked and answer.answer.doubts) or (
            answer.answer.cautions and not answer.is_drafted_full
        )
        is_alone = apart or in_doubt or answer.answer.pictures
        # Answers that the teacher has marked differently stay apart.
        verdict = was_asked, answer.score, answer.earlier_score, answer.comment
        # A locked card shows the published mark, so it stands only for answers that have the same.
        locked_at = answer.final_score if answer.is_locked else None
        groups[answer.id if is_alone else (meanings[answer.id], verdict, locked_at)].append(answer)
    return groups.values()


def _draft_of(row: AnswerRow) -> DraftMark | None:
    """A sure draft that is held needs review like any other."""
    held = {"needs_review": True} if row.needs_review else {}
    return DraftMark.model_validate(row.draft | held) if row.draft else None


def _read(session: SchoolSession, exam: Exam, conditions: list[ColumnElement[bool]]) -> list[Reviewed]:
    ids = store.answers_of(exam, AnswerRow.id).where(*conditions)
    events = select(MarkEvent, name_of(MarkEvent.user_id))
    histories: dict[str, list[MarkChange]] = defaultdict(list)
    for event, name in session.execute(
        events.where(MarkEvent.answer_id.in_(ids)).order_by(MarkEvent.created_at)
    ):
        histories[event.answer_id].append(
            MarkChange(
                at=event.created_at,
                by=name,
                action=event.action,
                old=event.old,
                new=event.new,
                comment=event.comment,
            )
        )
    open_appeals = select(Appeal).where(Appeal.answer_id.in_(ids), Appeal.reply.is_(None))
    reasons = {appeal.answer_id: appeal.reason for appeal in session.scalars(open_appeals)}
    answers = select(AnswerRow, PublishedMark.score).outerjoin(PublishedMark, store.is_its_mark(exam))
    rows = session.execute(answers.where(AnswerRow.id.in_(ids))).all()
    students = people(session, {row.student_id for row, _ in rows})
    places = {student_id: place for place, student_id in enumerate(students)}
    return [
        Reviewed(
            id=row.id,
            version=row.version,
            question_id=row.question_id,
            student_id=row.student_id,
            student_number=students[row.student_id].student_number,
            student_name=students[row.student_id].name,
            answer=Answer.model_validate(row.content),
            draft=_draft_of(row),
            decision=row.decision,
            score=row.score,
            comment=row.comment,
            earlier_score=EarlierMark.model_validate(row.earlier_mark).score if row.earlier_mark else None,
            final_score=final_score,
            is_locked=final_score is not None and not exam.course.allows(Right.PUBLISH),
            appeal=reasons.get(row.id),
            history=histories[row.id],
            is_check=row.in_sample and row.sure_score is not None,
        )
        for row, final_score in sorted(rows, key=lambda found: places[found[0].student_id])
    ]
