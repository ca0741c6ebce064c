"""Holds sure estimates in review, and lets them go, as the sample and the checks require.

Where each belongs is worked out afresh from the stored rows, so it does not matter who asks, or how often.
"""

from collections import defaultdict
from collections.abc import Collection, Iterator, Mapping, Sequence
from decimal import Decimal
from functools import partial
from typing import Any, NamedTuple

from sqlalchemy import Row, select

from studyhall.db import Database
from studyhall.db.tenancy import SchoolSession
from studyhall.exams import store
from studyhall.exams.grading.drafts import PROVERS, DraftMark
from studyhall.exams.kinds.common.question import Question
from studyhall.exams.kinds.registry import kind_of
from studyhall.exams.review.checks import withdrawal
from studyhall.exams.review.checks.findings import CheckedDraft, by_question, changes_in, checks_of
from studyhall.exams.review.checks.sampling import draw
from studyhall.exams.schemas import Exam
from studyhall.exams.sheets.schema import Answer
from studyhall.exams.tables import AnswerRow


class _Place(NamedTuple):
    in_sample: bool
    is_held: bool


def estimated_questions(exam: Exam) -> list[str]:
    return [question.id for question in exam.paper.questions if kind_of(question).is_estimated]


def is_sure_estimate(question: Question, answer: Answer, draft: DraftMark) -> bool:
    """Sure by a judge's opinion, unlike a blank's zero or whatever a rule has proved."""
    is_opinion = kind_of(question).is_estimated and draft.judged_by not in PROVERS
    return is_opinion and not draft.needs_review and bool(answer.text.strip()) and question.points > 0


def lots_of(question: Question, answers: Mapping[str, Answer]) -> dict[str, str]:
    """Answers that say the same share the lowest of their ids, and so are drawn together."""
    if not kind_of(question).is_estimated:
        return {}
    texts = {key: one.text for key, one in answers.items() if not (one.pictures or one.doubts)}
    meanings = kind_of(question).alike(question, texts)
    lowest: dict[object, str] = {}
    return {key: lowest.setdefault(meanings[key], key) if key in texts else key for key in sorted(answers)}


def place_sure_drafts(db: Database, exam: Exam) -> None:
    """Call it after drafts or marks have changed. It waits for a correction or a publication under way."""
    if not estimated_questions(exam):
        return
    with db.read(exam.tenant_id) as session:
        exam = store.as_exam(store.row_of(session, exam), exam.course)
        moves = _moves(session, exam, estimated_questions(exam))

    def move(question_id: str, session: SchoolSession, share: Iterator[Sequence[str]]) -> None:
        row, current = store.lock(session, exam)
        may_move = not (row.correction or row.decided)
        due = _moves(session, current, [question_id]).get(question_id, {}) if may_move else {}
        for some in share:
            for answer in session.scalars(select(AnswerRow).where(AnswerRow.id.in_(due.keys() & some))).all():
                _put(session, answer, due[answer.id])

    for question_id, places in moves.items():
        # The sample goes first, since it is what keeps the others from being accepted.
        ids = sorted(places, key=places.__getitem__, reverse=True)
        db.write_in_turns(exam.tenant_id, store.handfuls(ids), partial(move, question_id))


def has_misplaced(session: SchoolSession, exam: Exam) -> bool:
    return bool(_moves(session, exam, estimated_questions(exam)))


def _put(session: SchoolSession, answer: AnswerRow, place: _Place) -> None:
    answer.in_sample, answer.needs_review = place
    if place.is_held and answer.decision == "accepted":
        store.record(session, answer, "withdrawn", None, (answer.score, None))
        # The version stays: a mark from a page that shows it as accepted overrules nobody.
        answer.decision, answer.score = None, None


def _moves(session: SchoolSession, exam: Exam, question_ids: Collection[str]) -> dict[str, dict[str, _Place]]:
    """By question and answer, the places of the sure estimates that are not where they belong."""
    answers = store.answers_of(
        exam,
        AnswerRow.id,
        AnswerRow.question_id,
        AnswerRow.lot,
        AnswerRow.decision,
        AnswerRow.score,
        AnswerRow.sure_score,
        AnswerRow.in_sample,
        AnswerRow.needs_review,
        (AnswerRow.draft.is_not(None) & ~store.is_published(exam)).label("is_movable"),
    ).where(AnswerRow.question_id.in_(question_ids), store.SURE_ESTIMATE | (AnswerRow.decision == "marked"))
    rows: dict[str, list[Row[Any]]] = defaultdict(list)
    for row in session.execute(answers):
        rows[row.question_id].append(row)
    checks = checks_of(session, exam)
    of_exam = withdrawal.of_exam(changes_in(checks))
    moves = {}
    for question_id, own in by_question(checks, question_ids).items():
        is_withdrawn = bool(of_exam or withdrawal.of_question(changes_in(own)))
        if misplaced := dict(_misplaced(rows[question_id], own, is_withdrawn=is_withdrawn)):
            moves[question_id] = misplaced
    return moves


def _misplaced(
    rows: Sequence[Row[Any]], checks: Sequence[CheckedDraft], *, is_withdrawn: bool
) -> Iterator[tuple[str, _Place]]:
    marks: dict[str, set[Decimal]] = defaultdict(set)
    for row in rows:
        if row.decision == "marked":
            marks[row.lot].add(row.score)
    sure = [row for row in rows if row.decision != "marked"]
    guesses = [row for row in sure if row.lot not in marks]
    sample = draw(
        {row.lot for row in guesses} | {check.lot for check in checks},
        drawn={row.lot for row in guesses if row.in_sample} | {one.lot for one in checks if one.in_sample},
        accepted={row.lot for row in guesses if row.decision},
    )
    for row in sure:
        if row.lot in marks:  # it says the same as a marked answer, so it is right only if it has that mark
            place = _Place(row.in_sample, marks[row.lot] != {row.sure_score})
        else:
            place = _Place(row.lot in sample, row.lot in sample or is_withdrawn)
        if row.is_movable and place != (row.in_sample, row.needs_review):
            yield row.id, place
