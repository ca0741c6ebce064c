"""Weighs the offline measures of one point into its credit."""

import math

from studyhall.evidence.offline.encoder_likeness import Likeness, TokenLikeness
from studyhall.evidence.offline.term_coverage import TermCoverage
from studyhall.evidence.verdicts import State

WEIGHTS = (4.2, -5.6, -3.3, -1.3, -2.2)
"""Of `traits`, as log odds that the point is made. `benchmarks/answers/fit_points.py` fits them."""
_MET = 0.7
_PARTLY = 0.25


def ramp(value: float, low: float, high: float) -> float:
    """0 up to `low`, 1 from `high`, and a straight line between."""
    return min(1, max(0, (value - low) / (high - low)))


def state_of(credit: float) -> State:
    return "met" if credit >= _MET else "partly" if credit >= _PARTLY else "missed"


def traits(terms: TermCoverage, tokens: TokenLikeness) -> tuple[float, ...]:
    """The share of the key's words is left out: fluent wrong answers use them as much as right ones do."""
    return tokens.attention, tokens.echo, tokens.idle, terms.opposed, 1


def weigh(terms: TermCoverage, likeness: Likeness | None) -> tuple[float, float]:
    """The credit for a point, and the answer's closeness to it."""
    if likeness is None:
        return ramp(terms.share, 0.2, 0.7), 0.9 * terms.share**0.7
    passage, tokens = ramp(likeness.passage, 0, 1), likeness.tokens
    if tokens is None:
        closeness = 0.35 * terms.share + 0.65 * passage
        return ramp(closeness, 0.22, 0.47), closeness
    closeness = 0.25 * terms.share + 0.4 * passage + 0.15 * tokens.aligned + 0.2 * tokens.attention
    odds = sum(weight * trait for weight, trait in zip(WEIGHTS, traits(terms, tokens), strict=True))
    in_other_words = ramp(1 / (1 + math.exp(-odds)), 0.2, 0.7) * ramp(closeness, 0.15, 0.35)
    in_its_words = ramp(closeness - 0.08 * terms.opposed, 0.45, 0.7)
    return max(in_other_words, in_its_words), closeness
