"""Notes each mark that a person gives to a sure estimate, and reads back what those checks found."""

from collections import defaultdict
from collections.abc import Collection, Iterable
from dataclasses import dataclass
from fractions import Fraction

from sqlalchemy import select

from studyhall.db.tenancy import SchoolSession
from studyhall.exams.grading.drafts import share_of
from studyhall.exams.kinds.common.question import Question
from studyhall.exams.kinds.registry import kind_of
from studyhall.exams.schemas import Exam, Mark
from studyhall.exams.tables import AnswerRow, DraftCheck


@dataclass(frozen=True)
class CheckedDraft:
    """Answers that say the same take one look and one mark, so they are one check."""

    question_id: str
    lot: str
    change: Fraction
    """The distance between the draft and the mark, as a share of the points."""
    in_sample: bool
    by_id: str | None


class CheckRecorder:
    """For one mark. Make it before the mark is applied to any of its answers."""

    def __init__(
        self, session: SchoolSession, exam: Exam, question: Question, mark: Mark, by_id: str
    ) -> None:
        self._question, self._mark, self._by_id = question, mark, by_id
        self._is_estimated = kind_of(question).is_estimated and question.points > 0
        marked = select(AnswerRow.id, AnswerRow.lot).filter_by(
            exam_id=exam.id, question_id=question.id, decision="marked"
        )
        rows = session.execute(marked).all() if self._is_estimated else ()
        self._marked_lots = {lot for answer_id, lot in rows if answer_id not in mark.answers}

    def note(self, session: SchoolSession, answer: AnswerRow) -> None:
        """Call it while the answer is still as it was."""
        if not self._is_estimated:
            return
        earlier = session.scalar(select(DraftCheck).filter_by(answer_id=answer.id))
        if earlier and answer.decision == "marked":
            self._amend(earlier)
            return
        if earlier:  # of what the student had handed in before
            earlier.answer_id = None
        # Beside a marked answer that says the same, a draft is only a copy of that mark.
        if answer.sure_score is not None and answer.lot not in self._marked_lots:
            session.add(
                DraftCheck(
                    exam_id=answer.exam_id,
                    question_id=answer.question_id,
                    answer_id=answer.id,
                    by_id=self._by_id,
                    lot=answer.lot,
                    in_sample=answer.in_sample,
                    drafted=answer.sure_score,
                    given=self._mark.score,
                    points=self._question.points,
                )
            )

    def _amend(self, check: DraftCheck) -> None:
        """Only the mark that stands counts, so a corrected slip leaves nothing behind."""
        points = self._question.points
        if check.points != points:
            check.drafted = share_of(points, Fraction(check.drafted) / Fraction(check.points))
        check.given, check.points, check.by_id = self._mark.score, points, self._by_id


def checks_of(session: SchoolSession, exam: Exam) -> list[CheckedDraft]:
    """Oldest first. Of alike answers that ended with different marks, the furthest from the draft counts."""
    questions = DraftCheck.question_id.in_([question.id for question in exam.paper.questions])
    rows = select(DraftCheck).filter_by(exam_id=exam.id).where(questions)
    by_lot: dict[str, list[CheckedDraft]] = defaultdict(list)
    for row in session.scalars(rows.order_by(DraftCheck.created_at, DraftCheck.id)):
        change = Fraction(abs(row.given - row.drafted)) / Fraction(row.points)
        by_lot[row.lot].append(CheckedDraft(row.question_id, row.lot, change, row.in_sample, row.by_id))
    return [max(alike, key=lambda check: (check.change, check.in_sample)) for alike in by_lot.values()]


def changes_in(checks: Iterable[CheckedDraft]) -> list[Fraction]:
    return [check.change for check in checks]


def by_question(
    checks: Iterable[CheckedDraft], question_ids: Collection[str]
) -> dict[str, list[CheckedDraft]]:
    found: dict[str, list[CheckedDraft]] = {question_id: [] for question_id in question_ids}
    for check in checks:
        if check.question_id in found:
            found[check.question_id].append(check)
    return found
