"""The geometry of the charts in `templates/charts.html`."""

import math
from collections.abc import Sequence


def spoke(index: int, count: int, length: float) -> tuple[float, float]:
    """The point `length` from the centre on one of `count` axes, the first of which points up."""
    angle = 2 * math.pi * index / count
    return round(length * math.sin(angle), 1), round(-length * math.cos(angle), 1)


def outline(scores: Sequence[float | None]) -> str:
    """The points of a polygon through scores out of 100. It passes by an axis that has no score."""
    corners = (spoke(index, len(scores), score) for index, score in enumerate(scores) if score is not None)
    return " ".join(f"{x},{y}" for x, y in corners)
