"""The chance that a draft is off by half the points or more."""

from collections.abc import Sequence

import numpy as np

from studyhall.exams.grading import drafts
from studyhall.exams.grading.short.first_shares import MeasuredAnswer
from studyhall.exams.grading.short.fitted import Traits
from studyhall.exams.grading.short.learning import ClassLessons, Numbers

MISS = float(drafts.MISS)
_USUAL_MISSES = 0.15
_USUAL_ERROR = 0.3
_LOOKED_SAFE = 0.1


def is_partial(share: float) -> bool:
    return 0.05 < share < 0.95


def risk_traits(answers: Sequence[MeasuredAnswer], shares: Numbers, lessons: ClassLessons) -> list[Traits]:
    """`shares` are the drafts as the teacher will see them. No answer's traits know of its own mark."""
    others = np.ones((len(answers), len(lessons.marked)))
    others[lessons.marked, range(len(lessons.marked))] = 0
    # Where a mark is all or nothing, every slip of the judge is a miss.
    partial = others @ np.array([is_partial(mark) for mark in lessons.marks])

    would_miss = np.abs(shares[:, None] - lessons.marks) >= MISS
    as_good = np.exp(-(((lessons.first[:, None] - lessons.first[lessons.marked]) / 0.2) ** 2))
    alike = others * (0.1 + as_good + 4 * lessons.word_cosines**4)
    misses = ((alike * would_miss).sum(axis=1) + _USUAL_MISSES) / (alike.sum(axis=1) + 1)
    errors = lessons.marks - shares[lessons.marked]
    side = np.where(shares >= 0.5, 1, -1)
    columns = {
        "base": np.ones(len(answers)),
        "any_partial_mark": partial > 0,
        "partial_marks": partial / (others.sum(axis=1) + 1),
        "misses_among_alike": np.log(misses / (1 - misses)),
        "spread": np.log((others @ errors**2 + 2 * _USUAL_ERROR**2) / (others.sum(axis=1) + 2)) / 2,
        "nearest_that_agrees": (others * lessons.word_cosines * ~would_miss).max(axis=1, initial=0),
        "extreme": np.abs(2 * shares - 1),
        # These speak for a high draft and against a low one.
        **{name: side * [one.traits[name] for one in answers] for name in ("entailment", "length", "right")},
    }
    return [dict(zip(columns, row, strict=True)) for row in np.column_stack([*columns.values()]).tolist()]


def updated(risks: Numbers, shares: Numbers, lessons: ClassLessons) -> Numbers:
    """Raises a question's risks if its marks show more misses than was foreseen where few were."""
    foreseen = risks[lessons.marked]
    looked_safe = foreseen <= _LOOKED_SAFE
    missed = np.abs(shares[lessons.marked] - lessons.marks) >= MISS
    factor = max(1, (1 + missed[looked_safe].sum()) / (1 + foreseen[looked_safe].sum()))
    raised: Numbers = 1 - (1 - risks) ** factor
    return raised
