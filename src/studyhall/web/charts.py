"""The geometry of the charts in `templates/charts.html`."""

import itertools
import math
from collections.abc import Iterable, Sequence

from studyhall.core.display import width


def spoke(index: int, count: int, length: float) -> tuple[float, float]:
    """The point `length` from the centre on one of `count` axes, the first of which points up."""
    angle = 2 * math.pi * index / count
    return round(length * math.sin(angle), 1), round(-length * math.cos(angle), 1)


def outline(scores: Sequence[float | None]) -> str:
    """The points of a polygon through scores out of 100. It passes by an axis that has no score."""
    corners = (spoke(index, len(scores), score) for index, score in enumerate(scores) if score is not None)
    return " ".join(f"{x},{y}" for x, y in corners)


def ticks(highest: int) -> range:
    """At most six round counts, from zero to `highest` or just above it."""
    steps = (digit * 10**power for power in itertools.count() for digit in (1, 2, 5))
    step = next(step for step in steps if 5 * step >= highest)
    return range(0, max(highest, 1) + step, step)


def widest(labels: Iterable[str], most_cells: int) -> int:
    return min(max(map(width, labels), default=0), most_cells)


def clipped(text: str, most_cells: int) -> str:
    """SVG text neither wraps nor ends in an ellipsis by itself."""
    if width(text) <= most_cells:
        return text
    return text[: sum(width(text[:end]) < most_cells for end in range(1, most_cells))] + "…"


def spots(points: Iterable[tuple[str, float, float]]) -> dict[tuple[float, float], list[str]]:
    """The labels at each place of a scatter plot. Points that would hide each other share one."""
    found: dict[tuple[float, float], list[str]] = {}
    for label, x, y in points:
        near = (place for place in found if abs(place[0] - x) < 0.045 and abs(place[1] - y) < 0.2)
        found.setdefault(next(near, (x, y)), []).append(label)
    return found
