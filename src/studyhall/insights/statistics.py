"""Classical test statistics. A figure that the data cannot give is None, never a zero."""

import math
from collections.abc import Sequence
from statistics import correlation, fmean, median, pstdev, pvariance

from pydantic import BaseModel

BANDS = 10
FEWEST_SHEETS = 5
"""With fewer, a correlation is noise."""
_Z_95 = 1.96
_PLACES = 6
"""Marks are decimals, so sums of floats are rounded before they are compared."""


class Distribution(BaseModel):
    count: int
    mean: float
    median: float
    deviation: float
    lowest: float
    highest: float
    bands: list[int]
    """How many scores lie in each tenth of the points. Full marks count in the last."""


def distribution(scores: Sequence[float], most: float) -> Distribution | None:
    if not scores or not most:
        return None
    bands = [0] * BANDS
    for score in scores:
        bands[min(int(round(BANDS * score / most, _PLACES)), BANDS - 1)] += 1
    return Distribution(
        count=len(scores),
        mean=fmean(scores),
        median=median(scores),
        deviation=pstdev(scores),
        lowest=min(scores),
        highest=max(scores),
        bands=bands,
    )


def share_earned(scores: Sequence[float], most: float) -> float | None:
    """A question's difficulty index: the higher, the easier."""
    return round(fmean(scores) / most, _PLACES) if scores and most else None


def discrimination(scores: Sequence[float], totals: Sequence[float]) -> float | None:
    """The correlation with the rest of the paper, so that a question cannot agree with itself."""
    rest = [round(total - score, _PLACES) for score, total in zip(scores, totals, strict=True)]
    if len(scores) < FEWEST_SHEETS or len(set(scores)) == 1 or len(set(rest)) == 1:
        return None
    return round(correlation(scores, rest), _PLACES)


def reliability(questions: Sequence[Sequence[float]]) -> float | None:
    """Cronbach's alpha, from each question's scores in one order of students."""
    totals = [round(sum(sheet), _PLACES) for sheet in zip(*questions, strict=True)]
    if len(questions) == 1 or len(totals) < FEWEST_SHEETS or len(set(totals)) == 1:
        return None
    unshared = sum(map(pvariance, questions)) / pvariance(totals)
    return round(len(questions) / (len(questions) - 1) * (1 - unshared), _PLACES)


def wilson_interval(count: int, out_of: int) -> tuple[float, float] | None:
    """The 95% range of a rate. Unlike the normal one, it stays honest at 0 out of 3."""
    if not out_of:
        return None
    centre = count + _Z_95**2 / 2
    reach = _Z_95 * math.sqrt(count * (out_of - count) / out_of + _Z_95**2 / 4)
    scale = out_of + _Z_95**2
    return abs(round((centre - reach) / scale, _PLACES)), round((centre + reach) / scale, _PLACES)
