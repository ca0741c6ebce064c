"""How likely it is that the best passages answer the question."""

import numpy as np
from numpy.typing import NDArray

from studyhall.knowledge.candidates import Candidates
from studyhall.knowledge.results import Verdict

_ANSWER_FROM = 0.4
_SURE_FROM = 0.7


def confidence(candidates: Candidates, order: NDArray[np.intp]) -> float:
    overlap = candidates.overlap
    return float(overlap.best_stretch(overlap.weights / (overlap.weights.sum() or 1))[order[0]])


def verdict(confidence: float) -> Verdict:
    return "covered" if confidence >= _SURE_FROM else "weak" if confidence >= _ANSWER_FROM else "not_covered"
