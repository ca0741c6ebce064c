"""Which of a draft's findings a student may read beside a score."""

from decimal import Decimal

from studyhall.exams.grading.drafts import DraftMark, Evidence
from studyhall.exams.kinds.common.question import Question
from studyhall.exams.kinds.registry import kind_of


def evidence_beside(score: Decimal | None, draft: DraftMark, question: Question) -> list[Evidence]:
    """A draft's reasons go only with its own score, but test results are facts."""
    kind = kind_of(question)
    holds = score == draft.score and (not kind.is_estimated or _explains_its_score(draft))
    return [item for item in draft.evidence if not item.teacher_only and (holds or kind.findings_are_facts)]


def _explains_its_score(draft: DraftMark) -> bool:
    """An estimate also follows the teacher's marks for other answers, which may overrule its findings."""
    outcomes = {item.outcome for item in draft.evidence} & {"met", "partial", "missed"}
    is_full, is_zero = draft.score == draft.max, draft.score == 0
    return not outcomes or (is_full, is_zero) == (outcomes == {"met"}, outcomes == {"missed"})
