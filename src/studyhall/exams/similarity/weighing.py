"""How much a shared trait says: its weight by sort, times how rare it is in this class.

Rarity alone would excuse a program that half the class copied. So such sources are looked for first, and a
source's traits are as rare as they are among those who did not follow it.
"""

from dataclasses import dataclass

import numpy as np

from studyhall.exams.similarity import traits as sorts
from studyhall.exams.similarity.index import Chosen, Numbers, TraitIndex, Weights
from studyhall.exams.similarity.task import SetTask

_BY_SORT = {
    sorts.PHRASE: 0.5, sorts.SHAPE: 1.0, sorts.NESTING: 0.7, sorts.FLOW: 0.7,
    sorts.ORDER: 0.3, sorts.NAME: 0.7, sorts.COMMENT: 3.0, sorts.HEADER: 0.1,
}  # fmt: skip
_BY_LENGTH = {sorts.TEXT: (0.12, 2.5), sorts.STRING: (0.33, 8), sorts.LINE: (0.04, 2)}
"""For each character, and at most."""
_COMMON, _RARE = 0.6, 0.08
"""A trait of this share of the other programs counts for nothing; of that share, in full."""
_UNSEEN_SHARE, _UNSEEN_PROGRAMS = 0.26, 4
"""Where there are few others to go by, as with two files, the share is drawn towards this."""
_A_FEW_LINES = 30
"""The weight of five or six statements."""

_SMALLEST_SOURCE = 25
_FEWEST_WITNESSES, _WITNESS_SHARE = 6, 0.1
"""In a small class a third will do, if that is three."""
_WITNESS_CODE = 0.85
_WITNESS_HABITS, _WITNESS_HABIT_SHARE = 15, 0.3
"""At least this weight, and this share of the code's, since longer programs share more lines by chance."""
_TWIN_CODE, _TWIN_SIZE = 0.93, 55
"""That size is without strings, which a task may dictate."""
_EVERYONE = 0.85
_MOST_TRIED = 40
_FOLLOWER_CODE, _LEAST_TELLING, _ROUNDS = 0.5, 0.05, 2
_LEAST_RARITY_IN_A_SOURCE = 0.25


@dataclass(frozen=True)
class TraitWeights:
    code: Weights
    habits: Weights
    """Each is zero for the other's traits."""
    source_of: Numbers
    """For each program, the widely copied one that it follows, or -1."""
    is_short: bool
    """The usual answer is a few lines."""


def weigh(index: TraitIndex, task: SetTask) -> TraitWeights:
    plain = np.array([0 if task.gives(trait) else _by_sort(trait) for trait in index.traits], np.float64)
    is_habit = np.array([trait[0] in sorts.HABITS for trait in index.traits], np.bool_)
    rarity = _rarity(np.maximum(index.holders - 2, 0), max(index.count - 2, 0))
    source_of = _sources(index, plain * ~is_habit, plain * is_habit)
    for source in np.unique(source_of[source_of >= 0]):
        outside, own = source_of != source, index.of(source)
        among_others = _rarity(index.holders_among(outside)[own], int(outside.sum()))
        rarity[own] = np.maximum(rarity[own], np.maximum(among_others, _LEAST_RARITY_IN_A_SOURCE))
    is_short = not index.count or bool(np.median(index.totals(plain * ~is_habit)) < _A_FEW_LINES)
    return TraitWeights(plain * rarity * ~is_habit, plain * rarity * is_habit, source_of, is_short)


def _by_sort(trait: str) -> float:
    if trait[0] in _BY_LENGTH:
        each, most = _BY_LENGTH[trait[0]]
        return min(each * len(trait), most)
    if trait[0] == sorts.COMMENT and not trait.isascii():
        return _BY_SORT[sorts.COMMENT] / 2  # a Chinese character is about half a word
    return _BY_SORT[trait[0]] / (2 if sorts.AGAIN in trait else 1)


def _rarity(holders: Numbers, among: int) -> Weights:
    share = (holders + _UNSEEN_SHARE * _UNSEEN_PROGRAMS) / (among + _UNSEEN_PROGRAMS)
    rarity: Weights = np.clip(np.log(_COMMON / share) / np.log(_COMMON / _RARE), 0, 1)
    return rarity


def _sources(index: TraitIndex, code: Weights, habits: Weights) -> Numbers:
    """A source has many witnesses: programs with its code, and with more of it than any task dictates.

    That is its comments, names and very lines, or else a long program with next to no difference. Habits that
    nearly everyone has are no proof, since they may have been handed out.
    """
    source_of = np.full(index.count, -1, np.intp)
    fewest = max(3, min(_FEWEST_WITNESSES, index.count / 3), _WITNESS_SHARE * index.count)
    is_widespread = index.holders >= fewest
    habits = habits * (index.holders < max(_EVERYONE * index.count, _FEWEST_WITNESSES))
    sizes, everyone = index.totals(code), np.arange(index.count)
    is_text = np.array([trait[0] in (sorts.STRING, sorts.TEXT) for trait in index.traits], np.bool_)
    is_long = index.totals(code * ~is_text) >= _TWIN_SIZE
    widespread_code = index.totals(code * is_widespread)
    widespread_habits = index.totals(habits * is_widespread)
    is_typical = widespread_code / np.maximum(sizes, 1)
    could_be = (is_typical >= _WITNESS_CODE) & (widespread_habits >= _WITNESS_HABITS)
    could_be |= (is_typical >= _TWIN_CODE) & is_long
    could_be &= sizes >= _SMALLEST_SOURCE
    likeliest = np.lexsort((-widespread_habits, -is_typical.round(2)))
    found: list[tuple[int, int, Chosen]] = []
    for source in likeliest[could_be[likeliest]][:_MOST_TRIED]:
        same_code, same_habits = index.shared(source, everyone, code, habits)
        alike = same_code / np.maximum(sizes, sizes[source])
        witnesses = (alike >= _WITNESS_CODE) & (
            same_habits >= max(_WITNESS_HABITS, _WITNESS_HABIT_SHARE * sizes[source])
        )
        witnesses |= (alike >= _TWIN_CODE) & is_long[source]
        if witnesses.sum() >= fewest:
            found.append((int(witnesses.sum()), int(source), alike >= _WITNESS_CODE))
    for _, source, twins in sorted(found, key=lambda one: -one[0]):
        if source_of[source] < 0:
            source_of[_followers(index, source, twins, code) & (source_of < 0)] = source
    return source_of


def _followers(index: TraitIndex, source: int, twins: Chosen, code: Weights) -> Chosen:
    """Those who have what sets the source apart from the rest, and not merely what the task dictates."""
    followers = twins
    for _ in range(_ROUNDS):
        outside = index.holders_among(~followers) / ((~followers).sum() + 1)
        telling = np.maximum(index.holders_among(twins) / twins.sum() - outside, _LEAST_TELLING)
        [held] = index.shared(source, np.arange(index.count), code * telling)
        followers = twins | (held >= _FOLLOWER_CODE * held[source])
    return followers
