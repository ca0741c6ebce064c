"""Orders the candidates by a weighted sum of cheap evidence. docs/knowledge.md says how the weights were set."""

import numpy as np

from studyhall.knowledge.candidates import Candidates
from studyhall.knowledge.overlap import Scores

WEIGHTS = {"similarity": 1.0, "bm25": 0.5, "stretch": 0.2}


def evidence(candidates: Candidates) -> dict[str, Scores]:
    overlap = candidates.overlap
    shares = overlap.weights / (overlap.weights.sum() or 1)
    bm25 = overlap.frequency @ shares
    return {
        "similarity": _filled(candidates.similarity, bm25),
        "bm25": bm25,
        "sentence": overlap.best_sentence(shares),
        "stretch": overlap.best_stretch(shares),
        "headings": overlap.in_headings @ shares,
        "phrases": overlap.phrases,
    }


def score(candidates: Candidates) -> Scores:
    signals = evidence(candidates)
    return np.sum([weight * signals[name] for name, weight in WEIGHTS.items()], axis=0)


def _filled(similarity: Scores, bm25: Scores) -> Scores:
    """A passage that still lacks its vector is taken to be as near in meaning as it is in wording."""
    known = similarity[~np.isnan(similarity)]
    if not len(known):
        return np.zeros_like(bm25)
    guess = known.min() + np.ptp(known) * bm25 / (bm25.max() or 1)
    return np.where(np.isnan(similarity), guess, similarity)
