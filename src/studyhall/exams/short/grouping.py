"""Groups answers that say the same thing, so that the teacher marks them once."""

from collections.abc import Hashable, Mapping
from typing import TypeVar

from studyhall.core.text import fold
from studyhall.exams.papers.schema import ShortQuestion

Key = TypeVar("Key", bound=Hashable)


def group_answers(question: ShortQuestion, answers: Mapping[Key, str]) -> list[list[Key]]:
    """Every key once, the largest group first."""
    groups: dict[str, list[Key]] = {}
    for key, answer in answers.items():
        groups.setdefault(" ".join(fold(answer).split()), []).append(key)
    return sorted(groups.values(), key=len, reverse=True)
