"""What the gradebook tells other packages. Scores that are floats are for statistics, and make no total."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

from studyhall.core.messages import Message
from studyhall.exams.grading.drafts import Judge
from studyhall.exams.schemas import Exam


class SharedScore(NamedTuple):
    """The students who were given the same for one question."""

    question_id: str
    earned: float
    most: float
    student_ids: list[str]


class WrongText(NamedTuple):
    """An answer that lost marks."""

    text: str
    misses: Sequence[Message]
    """What the grader found amiss. Empty for an objective question, whose answers speak for themselves."""


@dataclass(frozen=True)
class ClassScores:
    """The teacher's marks and, where there is none, the drafts. An answer that has neither is left out."""

    handed_in: int
    is_published: bool
    """Whether students see every one of them as it stands."""
    scores: dict[str, dict[str, float]]
    """By question id, and then by student id."""
    wrong: dict[str, list[WrongText]]
    """By question id."""


class DecidedDrafts(NamedTuple):
    """Drafts of one question that were equally sure, and that a teacher treated alike."""

    question_id: str
    confidence: float
    judged_by: Judge
    change: float | None
    """The teacher's mark less the draft. None if they were accepted in bulk."""
    answers: int


@dataclass(frozen=True)
class Outstanding:
    """What an exam needs of its teachers."""

    exam: Exam
    appeals: int
    to_review: int
    held: int
    late: int
    is_ready_to_publish: bool
