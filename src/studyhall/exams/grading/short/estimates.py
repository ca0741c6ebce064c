"""Each answer's share of the marks, and the risk in it, from its points, its class and the marks so far."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from statistics import fmean, median_high
from typing import Any, Literal

import numpy as np

from studyhall.core.text import words
from studyhall.evidence import JudgingTask
from studyhall.evidence.offline.statements import all_words
from studyhall.exams.grading.short.first_shares import MeasuredAnswer
from studyhall.exams.grading.short.fitted import FittedWeights, Traits, chance
from studyhall.exams.grading.short.learning import ClassLessons, Numbers, Sample
from studyhall.exams.grading.short.risk import MISS, is_partial, risk_traits, updated

Basis = Literal["points", "class", "marks", "same_as_marked"]

STEPS = 20
SMALL_RISK = 0.03
_AS_GOOD_AS_FULL = 0.9
_FEWEST_MARKS = 3
_FEWEST_IF_UNFITTED = 8
"""For a rubric, or models on which the risk was not fitted."""
_TWINS_RISK = 0.01
_REWORDED_RISK = 0.12
"""Graders who give all or nothing also tell "the terminal is" from "the terminals are"."""


@dataclass(frozen=True)
class Estimate:
    share: float = 0
    risk: float = 0.25
    """The chance of being off by half the points or more."""
    has_basis: bool = False
    """Enough is known for the risk to be believed."""
    first_share: float = 0
    """Before any mark."""
    by_points: float = 0
    """The share that the verdicts add up to."""
    basis: Basis = "points"
    """The last thing that had a say."""
    teaches: float = 0
    risk_traits: Traits = field(default_factory=dict)

    @property
    def is_sure(self) -> bool:
        return self.has_basis and self.risk <= SMALL_RISK


def estimate(
    task: JudgingTask,
    measured: Mapping[int, MeasuredAnswer],
    marks: Mapping[int, float],
    fitted: FittedWeights,
) -> dict[int, Estimate]:
    """`marks` are shares, by the keys of `measured`. A marked answer's estimate ignores its own mark."""
    if not (answers := list(measured.values())):
        return {}
    samples = [
        Sample(
            one.first_share(fitted),
            [verdict.closeness for verdict in one.judgement.verdicts],
            one.traits["entailment"],
            one.words,
        )
        for one in answers
    ]
    known = {place: marks[index] for place, index in enumerate(measured) if index in marks}
    lessons = ClassLessons(samples, known, {word.key for word in all_words(task.question)})
    changes = lessons.changes()
    shares = np.clip(lessons.first + changes, 0, [one.ceiling for one in answers])
    shares[_as_good_as_full(answers, shares, known)] = 1
    shown = np.round(shares * STEPS) / STEPS
    traits = risk_traits(answers, shown, lessons)
    weights = [fitted.risks["verdict" if one.judgement.whole else "entailment"] for one in answers]
    risks = updated(np.array(list(map(chance, traits, weights))), shown, lessons)
    worth = lessons.worth_of_marking()
    return {
        index: Estimate(
            float(shares[place]),
            float(risks[place]),
            _has_basis(one, len(known) - (place in known), fitted),
            float(lessons.first[place]),
            one.by_points,
            "marks" if abs(changes[place]) > 0.5 / STEPS else "points" if one.is_by_points else "class",
            float(worth[place]),
            traits[place],
        )
        for place, (index, one) in enumerate(measured.items())
    }


def _as_good_as_full(
    answers: Sequence[MeasuredAnswer], shares: Numbers, marks: Mapping[int, float]
) -> list[int]:
    """A mean this high is that of many full marks and a few low ones, unless the teacher gives none."""
    full = {place for place, mark in marks.items() if mark == 1}
    return [
        place
        for place, one in enumerate(answers)
        if shares[place] >= _AS_GOOD_AS_FULL and one.ceiling == 1 and not one.is_by_points
        if len(full) > (place in full) or len(marks) == (place in marks)
    ]


def _has_basis(answer: MeasuredAnswer, marks: int, fitted: FittedWeights) -> bool:
    """Likeness alone is never enough, since it cannot tell a statement from its denial."""
    judgement = answer.judgement
    if not answer.is_entailed and judgement.method != "model":
        return False
    is_fitted = (
        answer.is_entailed and not judgement.is_reasoned and set(judgement.models) <= set(fitted.models)
    )
    return marks >= (_FEWEST_MARKS if is_fitted and not answer.has_rubric else _FEWEST_IF_UNFITTED)


def follow_marked_twins(
    estimates: list[Estimate],
    texts: Sequence[str],
    groups: Sequence[Sequence[int]],
    marks: Mapping[int, float],
) -> None:
    """Gives each answer the mark of those that say the same. If those marks differ, it is for a person."""
    reworded_risk = _TWINS_RISK if any(map(is_partial, marks.values())) else _REWORDED_RISK
    for group in groups:
        marked = {index: words(texts[index]) for index in [one for one in group if one in marks][:20]}
        for index in group:
            if others := {other: said for other, said in marked.items() if other != index}:
                given = [marks[other] for other in others]
                risk = _TWINS_RISK if words(texts[index]) in others.values() else reworded_risk
                # A lone mark that is far from the judge's may be a slip, which a copy would multiply.
                is_odd = len(given) == 1 and abs(given[0] - estimates[index].first_share) >= MISS
                estimates[index] = replace(
                    estimates[index],
                    share=fmean(given),
                    risk=risk + min(0.5, max(given) - min(given)),
                    has_basis=not is_odd,
                    basis="same_as_marked",
                    teaches=0,
                )


def once_for_each_group(groups: Sequence[Sequence[int]], marks: Mapping[int, float]) -> dict[int, float]:
    """Answers that say the same take one look, so their marks are one piece of evidence."""
    marked = ([index for index in group if index in marks] for group in groups)
    return {twins[0]: fmean(marks[index] for index in twins) for twins in marked if twins}


def even_out(estimates: list[Estimate], groups: Sequence[Sequence[int]]) -> None:
    """Answers that say the same share a card, and so a draft. It is sure only if each of theirs is."""
    for group in groups:
        if len(own := [estimates[index] for index in group]) > 1:
            shared: dict[str, Any] = {
                "share": median_high(one.share for one in own),
                "risk": max(one.risk for one in own),
                "has_basis": all(one.has_basis for one in own),
                "teaches": max(one.teaches for one in own),
            }
            for index in group:
                estimates[index] = replace(estimates[index], **shared)
