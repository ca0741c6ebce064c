"""Reads each answer beside the others of its class.

A reference is one wording of many. The answers nearest to it show which other words a right answer uses, and
how near to it a right answer can be expected to come. Being common is not enough: classmates count by their
own closeness to the key, and a class in which nobody is near it shows nothing.
"""

import math
from collections import defaultdict
from collections.abc import Mapping, Sequence, Set
from dataclasses import dataclass
from statistics import fmean

import numpy as np

from studyhall.evidence import ramp
from studyhall.evidence.offline.statements import Word

_USUAL_CLOSENESS = 0.5
USUAL_COUNTS_AS = 6
"""So many answers, which keeps a handful from being measured only against each other."""


@dataclass(frozen=True)
class ClassStanding:
    agreement: float
    """How far it has the words of the answers nearest to the key. With no class, its own closeness."""
    lead: float
    """How much closer to the key it is than its class."""


def stand_in_class(
    closeness: Sequence[float], answers: Sequence[Sequence[Word]], asked: Set[str]
) -> list[ClassStanding]:
    """`closeness` is each answer's to the key. `asked` has the question's words."""
    if not answers:
        return []
    bags = [
        {word.key: 0.1 if word.key in asked else 3 if word.is_value else 1 for word in own} for own in answers
    ]
    near_the_key = ramp(float(np.quantile(closeness, 0.8)), 0.15, 0.3)
    say = near_the_key * ramp(len({frozenset(bag) for bag in bags}), 4, 12)
    weight = near_the_key * len(bags) / (len(bags) + USUAL_COUNTS_AS)
    usual = weight * fmean(closeness) + (1 - weight) * _USUAL_CLOSENESS
    agreements = _agreements(bags, [own**2 for own in closeness])
    return [
        ClassStanding(say * agreement + (1 - say) * own, own - usual)
        for own, agreement in zip(closeness, agreements, strict=True)
    ]


def _agreements(bags: Sequence[Mapping[str, float]], votes: Sequence[float]) -> list[float]:
    """How far each bag of weighted words is like the others, which count by their `votes`."""
    lengths = [math.hypot(*bag.values()) or 1 for bag in bags]
    use: dict[str, float] = defaultdict(float)
    centre: dict[str, float] = defaultdict(float)
    weights: dict[str, float] = {}
    for bag, vote, length in zip(bags, votes, lengths, strict=True):
        weights |= bag
        for key, weight in bag.items():
            use[key] += vote
            centre[key] += vote * weight / length
    # Squared, so that the words which most good answers share outweigh the many that few use.
    everything, all_votes = sum(weights[key] * used**2 for key, used in use.items()), sum(votes)

    agreements = []
    for bag, vote, length in zip(bags, votes, lengths, strict=True):
        shared = sum(weight * (use[key] - vote) ** 2 for key, weight in bag.items())
        unused = max(0, everything - sum(weight * use[key] ** 2 for key, weight in bag.items()))
        overlap = sum(weight / length * (centre[key] - vote * weight / length) for key, weight in bag.items())
        coverage, cosine = shared / max(shared + unused, 1e-9), overlap / max(all_votes - vote, 1e-9)
        agreements.append(math.sqrt(coverage) / 2 + cosine)
    return agreements
