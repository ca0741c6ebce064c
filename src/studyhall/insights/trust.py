"""How often teachers changed the drafts."""

from collections import defaultdict
from collections.abc import Sequence
from statistics import fmean
from typing import Literal, NamedTuple

from pydantic import BaseModel

from studyhall.courses.schemas import Course
from studyhall.exams.gradebook.service import Gradebook
from studyhall.exams.grading.drafts import PROVERS
from studyhall.exams.kinds.registry import KINDS
from studyhall.exams.review.checks.report import CheckCounts
from studyhall.insights.statistics import wilson_interval

Confidence = Literal["certain", "high", "middling", "low"]
_CONFIDENT_FROM: dict[Confidence, float] = {"certain": 1, "high": 0.8, "middling": 0.6, "low": 0}


class TrustLine(BaseModel):
    key: str
    accepted: int
    """Drafts accepted in bulk. Nobody need have read them, so they are in no rate."""
    marked: int
    raised: int
    lowered: int
    changed_share: float | None
    """Of those that were marked by hand."""
    interval: tuple[float, float] | None
    mean_change: float | None
    """The size of a change, as a share of the question's points."""


class Trust(BaseModel):
    overall: TrustLine
    by_type: list[TrustLine]
    by_confidence: list[TrustLine]
    sure_estimates: CheckCounts


class _Decided(NamedTuple):
    change: float | None
    """As a share of the question's points. None for an accepted draft."""
    answers: int


def trust_in(gradebook: Gradebook, course: Course) -> Trust:
    groups: dict[str, list[_Decided]] = defaultdict(list)
    for exam in gradebook.exams(course):
        questions = {question.id: question for question in exam.paper.questions}
        for question_id, confidence, judged_by, change, count in gradebook.decided_drafts(exam):
            question = questions[question_id]
            share = None if change is None else change / (float(question.points) or 1)
            band = next(name for name, least in _CONFIDENT_FROM.items() if confidence >= least)
            if band == "certain" and judged_by not in PROVERS:  # an estimate's chance of error was rounded
                band = "high"
            for key in ("all", question.type, band):
                groups[key].append(_Decided(share, count))
    return Trust(
        overall=_line("all", groups["all"]),
        by_type=[_line(key, groups[key]) for key in KINDS if key in groups],
        by_confidence=[_line(key, groups[key]) for key in _CONFIDENT_FROM if key in groups],
        sure_estimates=gradebook.checked_drafts(course),
    )


def _line(key: str, decided: Sequence[_Decided]) -> TrustLine:
    marked = [change for change, answers in decided if change is not None for _ in range(answers)]
    changes = [change for change in marked if change]
    return TrustLine(
        key=key,
        accepted=sum(answers for change, answers in decided if change is None),
        marked=len(marked),
        raised=sum(change > 0 for change in changes),
        lowered=sum(change < 0 for change in changes),
        changed_share=len(changes) / len(marked) if marked else None,
        interval=wilson_interval(len(changes), len(marked)),
        mean_change=fmean(map(abs, changes)) if changes else None,
    )
