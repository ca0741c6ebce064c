"""What a short answer is judged against: the rubric, or else the statements of the reference."""

import re

from studyhall.core.text import sentences
from studyhall.evidence import JudgingTask
from studyhall.evidence.offline.exact_results import result_is_enough, values_in
from studyhall.evidence.offline.statements import all_words
from studyhall.exams.kinds.short import ShortQuestion

_LABEL = re.compile(
    r"(?:^|(?<=[\s；;。：:]))(?:[(（]\d{1,2}[)）]|\d{1,2}(?:[)）、]|\.(?!\d))(?= ?\S)|[①-⑳])|^ *[-*•] ",
    re.MULTILINE,
)
_MOST_POINTS = 12
_WORKING = 0.2
"""The weight of a sentence that leads up to the result, when only the result is asked for."""


def scoring_points(question: ShortQuestion) -> tuple[JudgingTask, list[float]]:
    """The task, and each point's share of the marks."""
    if question.rubric:
        points = [item.point for item in question.rubric]
        weights = [float(item.points) for item in question.rubric]
    else:
        points = split_reference(question.reference)
        weights = _weights(question.text, points)
    total = sum(weights)
    task = JudgingTask(question.text, tuple(points), question.reference, bool(question.rubric))
    return task, [weight / total for weight in weights]


def split_reference(reference: str) -> list[str]:
    """A point for each sentence or list item. A long reference has neighbouring ones joined."""
    pieces = [
        part.strip(" ；;")
        for sentence in sentences(_LABEL.sub("\n", reference))
        for part in sentence.split("; ")
    ]
    points = [piece for piece in pieces if all_words(piece) and not piece.endswith((":", "："))]
    if not points:
        return [reference.strip()]
    step = -(-len(points) // _MOST_POINTS)
    return [" ".join(points[start : start + step]) for start in range(0, len(points), step)]


def _weights(question: str, points: list[str]) -> list[float]:
    weights = [max(1, len(all_words(point))) ** 0.5 for point in points]
    results = [values_in(point) - values_in(question) for point in points]
    if result_is_enough(question) and any(results):
        return [1 if result else _WORKING for result in results]
    return weights
