"""When a teacher's changes to sure drafts withdraw the sureness of the others, and when it returns.

A change is the distance between a sure draft and the mark, as a share of the question's points.
"""

from collections.abc import Sequence
from fractions import Fraction
from math import ceil
from typing import Literal

from pydantic import BaseModel

from studyhall.exams.grading.drafts import MISS

_NOTABLE = Fraction(1, 10)
_NOTABLE_IN_A_RUN, _RUN = 3, 5
_CHECKS_TO_RETURN = 10
_TOLERATED_MISSES = Fraction(1, 20)
_FEWEST_MISSES = 2
"""A judge that misses 3% of the time misses one of 15 checks in over a third of exams."""

WithdrawalCause = Literal["miss", "changes", "exam_misses"]


class Withdrawal(BaseModel):
    cause: WithdrawalCause
    checks_to_go: int
    """How many more checks bring sureness back, if they give no new cause."""


def of_question(changes: Sequence[Fraction]) -> Withdrawal | None:
    """`changes` are in the order of the checks. The latest cause is the one that counts."""
    for since, change in enumerate(reversed(changes[-_CHECKS_TO_RETURN:])):
        run = changes[: len(changes) - since][-_RUN:]
        if change >= MISS:
            return Withdrawal(cause="miss", checks_to_go=_CHECKS_TO_RETURN - since)
        if change >= _NOTABLE and sum(one >= _NOTABLE for one in run) >= _NOTABLE_IN_A_RUN:
            return Withdrawal(cause="changes", checks_to_go=_CHECKS_TO_RETURN - since)
    return None


def of_exam(changes: Sequence[Fraction]) -> Withdrawal | None:
    misses = sum(change >= MISS for change in changes)
    to_go = ceil(misses / _TOLERATED_MISSES) - len(changes)
    is_withdrawn = misses >= _FEWEST_MISSES and to_go > 0
    return Withdrawal(cause="exam_misses", checks_to_go=to_go) if is_withdrawn else None
