"""The pairs and groups of a class whose programs are most alike."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cache
from itertools import compress

import numpy as np

from studyhall.exams.similarity.index import TraitIndex
from studyhall.exams.similarity.task import SetTask
from studyhall.exams.similarity.traits import MOST_CHARACTERS, traits_of
from studyhall.exams.similarity.weighing import TraitWeights, weigh

FLAGGED_FROM = 0.7
_SHOWN_FROM, _SHOWN_EACH = 0.3, 3
"""Below the flag, a program is shown with its few closest partners."""
_ENOUGH, _ENOUGH_IF_SHORT = 23, 39
"""The shared weight below which chance is a likely cause, and the score is cut in proportion."""
_MOST_HABITS = 0.25, 3
"""What shared habits may add to likeness and to evidence, as multiples of the shared code."""
_LARGER_COUNTS = 0.15
"""How far what only the larger program has counts against a pair. It may have been added as a disguise."""


@dataclass(frozen=True, slots=True)
class SimilarPair:
    a: str
    b: str
    score: float

    @property
    def flagged(self) -> bool:
        return self.score >= FLAGGED_FROM


@dataclass(frozen=True)
class SimilarGroup:
    """Three or more programs that flagged pairs connect."""

    members: tuple[str, ...]
    closest: SimilarPair
    is_widespread: bool
    """So many follow one source that it may have been handed out."""


@dataclass(frozen=True)
class ClassLikeness:
    compared: int
    pairs: tuple[SimilarPair, ...]
    """Closest first."""
    groups: tuple[SimilarGroup, ...]
    too_small: bool
    """A copy of the usual answer could not be told from honest work. Then no pair is flagged."""
    cut_short: tuple[str, ...]
    """Programs so long that only their start was compared."""
    common: frozenset[str]
    """The traits that did not count."""
    peculiar: frozenset[str]
    """The traits that just two programs have, of three or more."""


def compare_class(programs: Mapping[str, str], task: SetTask) -> ClassLikeness:
    """The result does not depend on the order of `programs`."""
    read = cache(lambda text: traits_of(task.passages(text)))
    with_code = [name for name, text in programs.items() if text.strip()]
    names = sorted(with_code, key=lambda name: (programs[name], name))
    index = TraitIndex([read(programs[name]) for name in names])
    weights = weigh(index, task)
    scores = {tuple(sorted((names[a], names[b]))): score for a, b, score in _scored(index, weights)}
    pairs = [SimilarPair(a, b, score) for (a, b), score in scores.items()]
    pairs.sort(key=lambda pair: (-pair.score, pair.a, pair.b))
    flagged = [pair for pair in pairs if pair.flagged]
    followers = {name for name, source in zip(names, weights.source_of, strict=True) if source >= 0}
    is_small = len(names) > 1 and np.median(index.totals(weights.code)) < _enough(weights) * FLAGGED_FROM
    counts = weights.code + weights.habits > 0
    return ClassLikeness(
        compared=len(names),
        pairs=tuple(pairs),
        groups=_groups(flagged, followers),
        too_small=bool(is_small and not flagged),
        cut_short=tuple(sorted(name for name in names if len(programs[name]) > MOST_CHARACTERS)),
        common=frozenset(compress(index.traits, ~counts)),
        peculiar=frozenset(compress(index.traits, counts & (index.holders == 2) & (index.count > 2))),
    )


def _enough(weights: TraitWeights) -> float:
    return _ENOUGH_IF_SHORT if weights.is_short else _ENOUGH


def _scored(index: TraitIndex, weights: TraitWeights) -> Iterator[tuple[int, int, float]]:
    sizes, both = index.totals(weights.code), weights.code + weights.habits
    for program in range(index.count):
        others = index.partners(program, both)
        code, habits = index.shared(program, others, weights.code, weights.habits)
        # Shared comments alone, such as a licence, make no two programs alike.
        shared, evidence = (code + np.minimum(habits, most * code) for most in _MOST_HABITS)
        smaller, larger = np.minimum(sizes[others], sizes[program]), np.maximum(sizes[others], sizes[program])
        different = smaller + _LARGER_COUNTS * (larger - smaller) - code
        # Once a source is known to have gone round, to hold its code is less likely to be chance,
        # and to differ from it is more likely to be a disguise.
        has_source = (weights.source_of[others] == weights.source_of[program]) & (
            weights.source_of[others] >= 0
        )
        different[has_source] /= 2
        certainty = np.where(has_source, 1, np.minimum(evidence / _enough(weights), 1))
        scores = (certainty * shared / np.maximum(shared + different, 1e-9)).round(3)
        for rank, at in enumerate(np.argsort(-scores, kind="stable")):
            if scores[at] < (_SHOWN_FROM if rank < _SHOWN_EACH else FLAGGED_FROM):
                break
            yield program, int(others[at]), float(scores[at])


def _groups(pairs: Sequence[SimilarPair], followers: set[str]) -> tuple[SimilarGroup, ...]:
    """Largest first."""
    partners: dict[str, list[str]] = defaultdict(list)
    for pair in pairs:
        partners[pair.a].append(pair.b)
        partners[pair.b].append(pair.a)
    groups = []
    for closest in pairs:
        members, waiting = [], [closest.a]
        while waiting:
            if (name := waiting.pop()) in partners:
                members.append(name)
                waiting += partners.pop(name)
        if len(members) > 2:
            groups.append(SimilarGroup(tuple(sorted(members)), closest, not followers.isdisjoint(members)))
    return tuple(sorted(groups, key=lambda group: -len(group.members)))
