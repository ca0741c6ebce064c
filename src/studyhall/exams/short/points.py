"""What a short answer is judged against: the rubric, or else the statements of the reference."""

import re

from studyhall.core.text import sentences
from studyhall.evidence import Task
from studyhall.evidence.wording import all_words
from studyhall.exams.papers.schema import ShortQuestion

_LABEL = re.compile(
    r"(?:^|(?<=[\s；;。：:]))(?:[(（]\d{1,2}[)）]|\d{1,2}(?:[)）、]|\.(?!\d))|[①-⑳]|[-*•](?= [^\W\d]{2}))"
)
_MOST_POINTS = 12


def scoring_points(question: ShortQuestion) -> tuple[Task, list[float]]:
    """The task, and each point's share of the marks."""
    if question.rubric:
        points, weights = (
            [item.point for item in question.rubric],
            [float(item.points) for item in question.rubric],
        )
    else:
        points = split_reference(question.reference)
        weights = [1.0] * len(points)
    return Task(question.text, tuple(points), question.reference), [
        weight / sum(weights) for weight in weights
    ]


def split_reference(reference: str) -> list[str]:
    """A point for each sentence or list item. A long reference has neighbouring ones joined."""
    pieces = [
        part.strip(" ；;")
        for sentence in sentences(_LABEL.sub("\n", reference))
        for part in sentence.split("; ")
    ]
    points = [piece for piece in pieces if all_words(piece) and not piece.endswith((":", "："))] or [
        reference.strip()
    ]
    step = -(-len(points) // _MOST_POINTS)
    return [" ".join(points[start : start + step]) for start in range(0, len(points), step)]
