"""What the checks of an exam's sure drafts showed, as the pages and the API give it."""

from collections.abc import Sequence
from typing import Any, Self

from pydantic import BaseModel
from sqlalchemy import case, distinct, func

from studyhall.accounts.directory import people
from studyhall.db.tenancy import SchoolSession
from studyhall.exams import store
from studyhall.exams.grading.drafts import MISS
from studyhall.exams.review.checks import withdrawal
from studyhall.exams.review.checks.findings import CheckedDraft, by_question, changes_in, checks_of
from studyhall.exams.review.checks.holding import estimated_questions
from studyhall.exams.review.checks.withdrawal import Withdrawal
from studyhall.exams.schemas import Exam
from studyhall.exams.tables import AnswerRow


class CheckCounts(BaseModel):
    """Of sure estimates that were marked by hand. Answers that say the same count once."""

    checked: int
    sampled: int
    """Those that were drawn at random. The markers chose the others, or had them back in review."""
    changed: int
    missed: int
    """Those that were changed by half the points or more."""

    @classmethod
    def of(cls, checks: Sequence[CheckedDraft], **others: Any) -> Self:
        return cls(
            checked=len(checks),
            sampled=sum(check.in_sample for check in checks),
            changed=sum(check.change > 0 for check in checks),
            missed=sum(check.change >= MISS for check in checks),
            **others,
        )


class CheckedBy(BaseModel):
    id: str
    name: str


class CheckReport(CheckCounts):
    by: list[CheckedBy]
    waiting: int
    """Of the sample, still to be checked."""
    withdrawal: Withdrawal | None
    """A question's is by its own checks alone. The exam's holds for every question."""
    held: int
    """Answers with a sure estimate that are in review."""
    published: int
    """Answers whose sure estimate was published unread. No withdrawal takes those back."""


def check_reports(session: SchoolSession, exam: Exam) -> tuple[CheckReport, dict[str, CheckReport]]:
    """For the exam, and for each question whose drafts are estimates."""
    question_ids, checks = estimated_questions(exam), checks_of(session, exam)
    is_unread = store.SURE_ESTIMATE & (AnswerRow.decision == "accepted")
    counts = {
        "waiting": func.count(distinct(case((store.UNCHECKED_SAMPLE, AnswerRow.lot)))),
        "held": func.count(case((store.SURE_ESTIMATE & store.TO_REVIEW, 1))),
        "published": func.count(case((is_unread & store.is_published(exam), 1))),
    }
    counted = store.answers_of(exam, AnswerRow.question_id, *counts.values())
    counted = counted.where(AnswerRow.question_id.in_(question_ids)).group_by(AnswerRow.question_id)
    rows = {key: dict(zip(counts, figures, strict=True)) for key, *figures in session.execute(counted)}
    markers = people(session, {check.by_id for check in checks if check.by_id})

    def report(own: Sequence[CheckedDraft], of: Sequence[str], withdrawn: Withdrawal | None) -> CheckReport:
        ids = {check.by_id for check in own}
        by = [CheckedBy(id=key, name=marker.name) for key, marker in markers.items() if key in ids]
        sums = {name: sum(rows[key][name] for key in of if key in rows) for name in counts}
        return CheckReport.of(own, by=by, withdrawal=withdrawn, **sums)

    return report(checks, question_ids, withdrawal.of_exam(changes_in(checks))), {
        key: report(own, [key], withdrawal.of_question(changes_in(own)))
        for key, own in by_question(checks, question_ids).items()
    }
