"""Which program has which trait, to be looked up either way."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

Numbers = NDArray[np.intp]
Weights = NDArray[np.float64]
Chosen = NDArray[np.bool_]

_MOST_HOLDERS = 96
_MOST_LOOKUPS = 3000
MOST_PARTNERS = 72
"""These three bound the work for each program, whatever the size of the class."""


class TraitIndex:
    def __init__(self, programs: Sequence[Sequence[str]]) -> None:
        numbers: dict[str, int] = {}
        listed = [numbers.setdefault(trait, len(numbers)) for traits in programs for trait in traits]
        self.traits = list(numbers)
        self.count = len(programs)
        self._listed = np.array(listed, np.intp)
        self._sizes = np.array([len(traits) for traits in programs], np.intp)
        self._starts = np.cumsum(self._sizes) - self._sizes
        self._owners = np.repeat(np.arange(self.count), self._sizes)
        self.holders = np.bincount(self._listed, minlength=len(numbers))
        """How many programs have each trait."""
        by_trait = np.argsort(self._listed, kind="stable")
        self._postings = self._owners[by_trait]
        self._posting_starts = np.cumsum(self.holders) - self.holders
        self._posted_at = np.argsort(by_trait)
        self._scratch = np.zeros(len(numbers))

    def of(self, program: int) -> Numbers:
        return self._listed[self._span(program)]

    def holders_among(self, programs: Chosen) -> Numbers:
        return np.bincount(self._listed[programs[self._owners]], minlength=len(self.traits))

    def totals(self, weights: Weights) -> Weights:
        """The weight of each program."""
        return np.bincount(self._owners, weights[self._listed], self.count).astype(np.float64)

    def shared(self, program: int, others: Numbers, *weightings: Weights) -> list[Weights]:
        """For each weighting, the weight of what it has in common with each of the others."""
        own, sizes = self.of(program), self._sizes[others]
        theirs = self._listed[_ranges(self._starts[others], sizes)]
        self._scratch[own] = 1
        common = np.flatnonzero(self._scratch[theirs])
        self._scratch[own] = 0
        whose, traits = np.repeat(np.arange(len(others)), sizes)[common], theirs[common]
        return [np.bincount(whose, one[traits], len(others)).astype(np.float64) for one in weightings]

    def partners(self, program: int, weights: Weights) -> Numbers:
        """The programs that share most of its rarest traits. Of a trait's many holders, the nearest."""
        own = self.of(program)
        telling = np.flatnonzero((weights[own] > 0) & (self.holders[own] > 1))
        telling = telling[np.argsort(self.holders[own[telling]], kind="stable")]
        lengths = np.minimum(self.holders[own[telling]], _MOST_HOLDERS)
        affordable = np.cumsum(lengths) <= _MOST_LOOKUPS
        telling, lengths = telling[affordable], lengths[affordable]
        traits = own[telling]
        first = self._posting_starts[traits]
        around = self._posted_at[self._span(program)][telling] - lengths // 2
        starts = np.clip(around, first, first + self.holders[traits] - lengths)
        found, which = np.unique(self._postings[_ranges(starts, lengths)], return_inverse=True)
        votes = np.bincount(which, np.repeat(weights[traits], lengths), len(found))
        ranked = found[np.lexsort((abs(found - program), -votes))]
        best: Numbers = ranked[ranked != program][:MOST_PARTNERS]
        return best

    def _span(self, program: int) -> slice:
        return slice(self._starts[program], self._starts[program] + self._sizes[program])


def _ranges(starts: Numbers, lengths: Numbers) -> Numbers:
    """All the ranges, one after another."""
    shifts = np.repeat(starts - (np.cumsum(lengths) - lengths), lengths)
    joined: Numbers = shifts + np.arange(len(shifts))
    return joined
