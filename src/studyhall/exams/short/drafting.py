"""Turns the judge's verdicts on a class's answers into drafts."""

from collections.abc import Mapping
from decimal import Decimal
from fractions import Fraction

from studyhall.core.language import Language
from studyhall.core.messages import Message
from studyhall.evidence import Example, Judge, Judgement, State
from studyhall.exams.drafts import Draft, Evidence, Outcome, share_of
from studyhall.exams.papers.schema import ShortQuestion
from studyhall.exams.short.grouping import Key
from studyhall.exams.short.points import scoring_points
from studyhall.llm import Caller

_OUTCOMES: dict[State, Outcome] = {
    "met": "met",
    "partly": "partial",
    "missed": "missed",
    "contradicted": "missed",
}


async def draft_short(
    question: ShortQuestion,
    answers: Mapping[Key, str],
    marks: Mapping[Key, Decimal],
    *,
    judge: Judge,
    caller: Caller,
    language: Language,
) -> dict[Key, Draft]:
    """A draft for each of a class's answers to one question, given the teacher's own marks so far."""
    if not question.has_key:
        return {key: Draft.unjudged(question.points, Message("exams.short_no_key")) for key in answers}
    task, weights = scoring_points(question)
    examples = [
        Example(answers[key], float(mark / question.points)) for key, mark in marks.items() if question.points
    ]
    judgements = await judge.judge(
        task, list(answers.values()), caller=caller, language=language, examples=examples
    )
    drafts = {}
    for key, judgement in zip(answers, judgements, strict=True):
        share = sum(
            weight * verdict.credit for weight, verdict in zip(weights, judgement.verdicts, strict=True)
        )
        drafts[key] = Draft(
            score=share_of(question.points, Fraction(round(20 * share), 20)),
            max=question.points,
            confidence=judgement.confidence,
            needs_review=judgement.confidence < 0.7,
            judged_by=judgement.method,
            evidence=_evidence(judgement),
        )
    return drafts


def _evidence(judgement: Judgement) -> tuple[Evidence, ...]:
    return tuple(
        Evidence(
            outcome=_OUTCOMES[verdict.state],
            message=Message(f"exams.short_{verdict.state}", {"point": verdict.point}),
            span=verdict.span,
            detail=verdict.reason,
        )
        for verdict in judgement.verdicts
    )
