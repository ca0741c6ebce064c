"""Corrects first drafts by the teacher's marks, and finds the answers whose marks would teach most.

A Gaussian process is fitted to the teacher's differences from the drafts. With no marks it changes nothing,
and one mark moves the others only part of the way, which is why few marks do no harm on average.
"""

from collections.abc import Mapping, Sequence, Set
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from studyhall.evidence.offline.statements import Word

Numbers = NDArray[np.float64]

_MOST_MARKS = 400  # the cost is cubic, and more marks than these add nothing
_MOST_CANDIDATES = 400
_PLANNED = 25
"""How many of the next marks are chosen so as not to teach the same thing twice."""
_NOISE = 0.25
"""How much of a teacher's difference from a draft is chance, which no other answer shares."""


@dataclass(frozen=True)
class Sample:
    """What is known of an answer before any mark."""

    share: float
    points: Sequence[float]
    """Its closeness to each point."""
    entailment: float
    words: Sequence[Word]


class ClassLessons:
    """What the marks, which are shares by index in `samples`, teach. No answer learns from its own."""

    def __init__(self, samples: Sequence[Sample], marks: Mapping[int, float], asked: Set[str]) -> None:
        self._samples, self._asked = samples, asked
        self.marked = list(marks)[-_MOST_MARKS:]
        self.marks = np.array([marks[index] for index in self.marked])
        self.first = np.array([sample.share for sample in samples])
        self._traits = _traits(samples)
        self.word_cosines = _word_cosines(samples, self.marked, asked)
        self._kernel = self._alike(self.marked, self.word_cosines)
        # A lone mark may be for a slip or a stroke of luck, and nothing yet shows which.
        noise = _NOISE * (1 + 4 / max(len(self.marked), 1) ** 2)
        self._inverse = np.linalg.inv(self._kernel[self.marked] + noise * np.eye(len(self.marked)))

    def changes(self) -> Numbers:
        differences = self.marks - self.first[self.marked]
        pulls = self._inverse @ differences
        changes: Numbers = self._kernel @ pulls
        changes[self.marked] = differences - pulls / self._inverse.diagonal()
        return changes

    def worth_of_marking(self) -> Numbers:
        """For each answer, how much doubt about the unmarked ones its mark would remove, if taken in turn."""
        unmarked = sorted(set(range(len(self._samples))) - set(self.marked))
        step = -(-len(unmarked) // _MOST_CANDIDATES) or 1
        chosen = unmarked[::step]
        known = self._kernel[chosen]
        doubt = self._alike(chosen, _word_cosines(self._samples, chosen, self._asked))[chosen]
        doubt -= known @ self._inverse @ known.T
        worth, is_open = np.zeros(len(chosen)), np.ones(len(chosen), bool)
        for _ in range(min(_PLANNED, len(chosen))):
            gains = is_open * (doubt**2).sum(axis=0) / (doubt.diagonal() + _NOISE)
            best = int(gains.argmax())
            # Never more than an earlier one, so that sorting by worth gives the order of choice.
            worth[is_open] = np.minimum(gains, worth[~is_open].min(initial=np.inf))[is_open]
            is_open[best] = False
            doubt -= np.outer(doubt[best], doubt[best]) / (doubt[best, best] + _NOISE)
        everyone = np.zeros(len(self._samples))
        everyone[chosen] = step * worth
        return everyone

    def _alike(self, some: list[int], word_cosines: Numbers) -> Numbers:
        """How far the teacher's difference from each answer's draft goes with that from each of `some`."""
        kernel: Numbers = self._traits @ self._traits[some].T + 0.6 * word_cosines
        return kernel


def _traits(samples: Sequence[Sample]) -> Numbers:
    """What a teacher may be stricter or kinder about. The factors say how much teachers differ in each."""
    shares = np.array([sample.share for sample in samples])
    points = np.array([sample.points for sample in samples], dtype=float)
    points -= points.mean(axis=0)
    entailments = np.array([sample.entailment for sample in samples])
    lengths = np.log1p([len(sample.words) for sample in samples])
    traits = np.column_stack(
        [
            np.full(len(samples), 0.55),
            0.6 * (1 - shares),
            2.5 * shares * (1 - shares),
            shares - shares.mean(),
            1.4 * points / points.shape[1] ** 0.5,
            0.6 * (entailments - entailments.mean()),
            0.35 * (lengths - lengths.mean()),
        ]
    )
    # A teacher's leniency in general says little of an answer that has nothing of the key.
    traits *= np.clip(shares / 0.15, 0.3, 1)[:, None]
    return traits


def _word_cosines(samples: Sequence[Sample], some: list[int], asked: Set[str]) -> Numbers:
    """Between every answer and each of `some`. A word and its denial are different words."""
    bags = [
        {word.sense: 0.4 if word.key in asked else 2 if word.is_value else 1 for word in sample.words}
        for sample in samples
    ]
    columns = {sense: at for at, sense in enumerate({sense: 0 for index in some for sense in bags[index]})}
    rows = np.zeros((len(bags), len(columns)))
    for row, bag in zip(rows, bags, strict=True):
        length = np.linalg.norm(list(bag.values()))
        for sense in bag.keys() & columns.keys():
            row[columns[sense]] = bag[sense] / length
    return rows @ rows[some].T
